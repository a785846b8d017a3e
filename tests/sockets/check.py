#!/usr/bin/python3
"""Plays scenarios on real sockets, with the Python that the lab writes, and prints real beside simulated.

Usage: check.py PROGRAM
Success rates must agree within 5 points, and latencies within 10 %.
"""

import asyncio
import csv
import inspect
import io
import math
import os
import subprocess
import sys
import threading
import time
import types
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Callable

import requests
import servers

LOOP = asyncio.new_event_loop()


@dataclass
class Case:
    name: str
    scenario: list[str]
    dependencies: dict[str, object]
    arrivals: dict[str, tuple[float, float]]  # for each traffic, the first arrival and the gap
    figures: list[tuple[str, str]]
    duration: float = 5.5
    settings: list[str] = field(default_factory=list)

    def arguments(self) -> list[str]:
        settings = [*self.settings, f"duration={self.duration}s"]
        return self.scenario + [word for setting in settings for word in ("--set", setting)]


def lab(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True).stdout


def handler_for(case: Case, traffic: str) -> Callable[[float], object]:
    module = sys.modules[f"{case.name} {traffic}"] = types.ModuleType(f"{case.name} {traffic}")
    exec(lab("code", *case.arguments(), "--traffic", traffic), module.__dict__)
    for name, dependency in module.DEPENDENCIES.items():
        dependency.url = case.dependencies[name].url
    handle = getattr(module, f"handle_{traffic}")
    if not inspect.iscoroutinefunction(handle):
        return handle
    return lambda started: asyncio.run_coroutine_threadsafe(handle(started), LOOP).result()


def play(case: Case) -> dict[tuple[str, str], float]:
    entry = servers.pooled(8, 8, {traffic: handler_for(case, traffic) for traffic in case.arrivals})
    schedule = sorted((first + gap * index, traffic) for traffic, (first, gap) in case.arrivals.items()
                      for index in range(math.ceil((case.duration - first) / gap)))

    def send(traffic: str) -> tuple[str, int, float]:
        sent = time.monotonic()
        return traffic, requests.get(entry.url + traffic, timeout=30).status_code, 1000 * (time.monotonic() - sent)

    start = time.monotonic()
    with ThreadPoolExecutor(64) as clients:
        sent = []
        for at, traffic in schedule:
            time.sleep(max(0.0, start + at - time.monotonic()))
            sent.append(clients.submit(send, traffic))
    answers = [future.result() for future in sent]
    figures = {("orders", "reply_max"): max(took for _, _, took in answers)}
    figures["api", "reply_max"] = figures["orders", "reply_max"]
    for traffic in case.arrivals:
        served = sorted(took for name, status, took in answers if name == traffic and status == 200)
        figures[traffic, "success_rate"] = 100 * len(served) / sum(name == traffic for name, _, _ in answers)
        figures[traffic, "p99"] = served[math.ceil(0.99 * len(served)) - 1] if served else math.nan
    return figures


def cases() -> list[Case]:
    mercado = {"catalog": servers.working(servers.log_normal(0.021, 0.031)), "shipping": servers.working(lambda: 3)}
    shoppers = {"browse": (0, 0.033), "checkout": (0.085, 0.110)}
    bare = [f"call.orders.{callee}.{timeout}_timeout=none" for callee in mercado for timeout in ("read", "connect")]
    rates = [("browse", "success_rate"), ("checkout", "success_rate")]
    # Not a multiple of the quotes' gap: a thread freed just as a quote arrives would make 3 ms of overhead decide who gets it.
    drip = {"db": servers.working(servers.log_normal(0.015, 0.040)), "partner": servers.trickling(4.2, 0.2)}
    dripping = ["incident.drip.from=0s", "incident.drip.latency=4.2s", "service.partner.latency=0s"]
    quotes = {"pages": (0, 0.040), "quotes": (0.015, 0.250)}
    chain = {"catalog": servers.working(lambda: 0.09), "payments": servers.working(lambda: 0.6), "shipping": servers.Unreachable()}
    recipe = ["service.catalog.latency=90ms", "service.payments.latency=600ms", "incident.hang.kind=unreachable",
              "traffic.checkout.every=2s", "traffic.browse.start=1min"]
    slowest = [("checkout", "success_rate"), ("orders", "reply_max")]
    return [
        Case("capstone, no timeout", ["mercado"], mercado, shoppers, [*rates, ("browse", "p99")], settings=bare),
        Case("capstone, 300 ms", ["mercado"], mercado, shoppers, [*rates, ("orders", "reply_max")]),
        Case("trickle, read timeout", ["trickle"], drip, quotes, [("pages", "success_rate"), ("quotes", "success_rate"), ("quotes", "p99")],
             settings=[*dripping, "call.api.partner.total_timeout=none"]),
        Case("trickle, enforced", ["trickle"], drip, {"quotes": quotes["quotes"]}, [("quotes", "success_rate"), ("api", "reply_max")],
             settings=[*dripping, "call.api.partner.total_timeout=none", "traffic.quotes.deadline=1200ms", "service.api.budget=enforce"]),
        Case("recipe, clip_read", ["mercado-chain"], chain, {"checkout": (0.085, 2)}, slowest, settings=recipe),
        Case("recipe, enforce", ["mercado-chain"], chain, {"checkout": (0.085, 2)}, slowest, settings=[*recipe, "service.orders.budget=enforce"]),
    ]


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
    threading.Thread(target=LOOP.run_forever, daemon=True).start()
    disagreements = 0
    print(f"{'case':24}{'figure':24}{'real':>8}{'simulated':>11}")
    for case in cases():
        table = csv.DictReader(io.StringIO(lab("run", *case.arguments(), "--all", "--format", "csv")))
        simulated = {(row["subject"], row["metric"]): row["after"] for row in table}
        real = play(case)
        for figure in case.figures:
            expected = float(simulated[figure])
            agrees = abs(real[figure] - expected) <= (5 if figure[1] == "success_rate" else 0.1 * expected)
            disagreements += not agrees
            print(f"{case.name:24}{' '.join(figure):24}{real[figure]:8.1f}{expected:11.1f}{'' if agrees else '  DISAGREES'}")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
