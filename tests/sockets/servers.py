"""Small HTTP servers on loopback that misbehave to order, and a real pool of threads with a queue."""

import math
import random
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable

NORMAL_P99 = 2.3263478740408408


def log_normal(p50: float, p99: float) -> Callable[[], float]:
    luck = random.Random(1)
    return lambda: luck.lognormvariate(math.log(p50), math.log(p99 / p50) / NORMAL_P99)


class Server(ThreadingHTTPServer):
    """Answers each request with whatever `respond` writes."""

    request_queue_size = 256

    def __init__(self, respond: Callable[[BaseHTTPRequestHandler], None]) -> None:
        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                try:
                    respond(self)
                except ConnectionError:
                    pass  # The caller timed out and left.

            do_POST = do_GET

            def log_message(self, *_: object) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()


def reply(handler: BaseHTTPRequestHandler, status: int, length: int = 0) -> None:
    handler.send_response(status)
    handler.send_header("Content-Length", str(length))
    handler.end_headers()


def working(seconds: Callable[[], float]) -> Server:
    def respond(handler: BaseHTTPRequestHandler) -> None:
        time.sleep(seconds())
        reply(handler, 200)

    return Server(respond)


def trickling(seconds: float, gap: float) -> Server:
    def respond(handler: BaseHTTPRequestHandler) -> None:
        count = round(seconds / gap)
        reply(handler, 200, count)
        for _ in range(count):
            time.sleep(gap)
            handler.wfile.write(b".")

    return Server(respond)


class Unreachable:
    """Linux drops handshakes to a listening socket whose backlog is full."""

    def __init__(self) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=0)
        self.filler = socket.create_connection(self.listener.getsockname())
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"


def pooled(threads: int, queue: int, routes: dict[str, Callable[[float], object]]) -> Server:
    """Runs each route on a pool, giving it the time of arrival. 503 when the pool and queue are full, 504 on an error."""
    pool = ThreadPoolExecutor(threads)
    places = threading.Semaphore(threads + queue)

    def respond(handler: BaseHTTPRequestHandler) -> None:
        if not places.acquire(blocking=False):
            reply(handler, 503)
            return
        error = pool.submit(routes[handler.path[1:]], time.monotonic()).exception()
        places.release()
        reply(handler, 504 if error else 200)

    return Server(respond)
