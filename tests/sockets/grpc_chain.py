"""A client's deadline that cancels down a chain of two gRPC servers. grpc_chain.toml is the same system.

No deadline is sent on, so only the cancellation can stop the second server.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Callable

import grpc
from trials import Case, Figures, scenario, send_all

Handler = Callable[[bytes, grpc.ServicerContext], bytes]


def serve(handle: Handler, threads: ThreadPoolExecutor) -> tuple[grpc.Server, grpc.UnaryUnaryMultiCallable]:
    methods = grpc.method_handlers_generic_handler("lab", {"ask": grpc.unary_unary_rpc_method_handler(handle)})
    server = grpc.server(threads, handlers=[methods])
    channel = grpc.insecure_channel(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}")
    server.start()
    grpc.channel_ready_future(channel).result()
    return server, channel.unary_unary("/lab/ask")


def play(cancels: bool) -> Figures:
    writes = []

    def at_back(traffic: bytes, context: grpc.ServicerContext) -> bytes:
        # gRPC does not interrupt a handler, which has to listen for the end of its call.
        ended = threading.Event()
        if cancels and not context.add_callback(ended.set):
            ended.set()
        if not ended.wait(1.5 if traffic == b"slow" else 0.08) and traffic == b"slow":
            writes.append(traffic)
        return b""

    def at_front(traffic: bytes, context: grpc.ServicerContext) -> bytes:
        call = ask_back.future(traffic)
        if cancels:
            context.add_callback(call.cancel)
        try:
            return call.result()
        except grpc.FutureCancelledError:
            return b""

    def succeeds(traffic: str) -> bool:
        return ask_front.future(traffic.encode(), timeout=0.4).code() == grpc.StatusCode.OK

    with ThreadPoolExecutor(4) as back_threads, ThreadPoolExecutor(128) as front_threads:
        back, ask_back = serve(at_back, back_threads)
        front, ask_front = serve(at_front, front_threads)
        real = send_all({"quick": (0.04, 0.13), "slow": (0, 0.3)}, 6, succeeds)
    for server in (front, back):
        server.stop(None)
    real["write", "writes"] = len(writes)
    return real


def cases() -> list[Case]:
    figures = [("quick", "success_rate"), ("quick", "p99"), ("write", "writes")]
    return [
        Case("gRPC, working on", scenario("grpc_chain.toml"), figures, lambda: play(False)),
        Case("gRPC, cancelling", scenario("grpc_chain.toml", "service.front.cancels=true", "service.back.cancels=true"),
             figures, lambda: play(True)),
    ]
