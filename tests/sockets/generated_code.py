"""HTTP servers whose handlers are the Python that the lab writes."""

import asyncio
import inspect
import sys
import threading
import types
from typing import Callable

import requests
import servers
from trials import Arrivals, Case, Figures, lab, scenario, send_all

DURATION = 5.5
LOOP = asyncio.new_event_loop()
threading.Thread(target=LOOP.run_forever, daemon=True).start()


def case(name: str, built_in: str, dependencies: dict[str, object], arrivals: Arrivals, figures: list[tuple[str, str]],
         settings: list[str] | None = None) -> Case:
    arguments = scenario(built_in, *(settings or []), f"duration={DURATION}s")

    def handler_for(traffic: str) -> Callable[[float], object]:
        module = sys.modules[f"{name} {traffic}"] = types.ModuleType(f"{name} {traffic}")
        exec(lab("code", *arguments, "--traffic", traffic), module.__dict__)
        for callee, dependency in module.DEPENDENCIES.items():
            dependency.url = dependencies[callee].url
        handle = getattr(module, f"handle_{traffic}")
        if not inspect.iscoroutinefunction(handle):
            return handle
        return lambda started: asyncio.run_coroutine_threadsafe(handle(started), LOOP).result()

    def play() -> Figures:
        entry = servers.pooled(8, 8, {traffic: handler_for(traffic) for traffic in arrivals})
        real = send_all(arrivals, DURATION, lambda traffic: requests.get(entry.url + traffic, timeout=30).ok)
        real["api", "reply_max"] = real["orders", "reply_max"] = max(real[traffic, "reply_max"] for traffic in arrivals)
        return real

    return Case(name, arguments, figures, play)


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
        case("capstone, no timeout", "mercado", mercado, shoppers, [*rates, ("browse", "p99")], settings=bare),
        case("capstone, 300 ms", "mercado", mercado, shoppers, [*rates, ("orders", "reply_max")]),
        case("trickle, read timeout", "trickle", drip, quotes, [("pages", "success_rate"), ("quotes", "success_rate"), ("quotes", "p99")],
             settings=[*dripping, "call.api.partner.total_timeout=none"]),
        case("trickle, enforced", "trickle", drip, {"quotes": quotes["quotes"]}, [("quotes", "success_rate"), ("api", "reply_max")],
             settings=[*dripping, "call.api.partner.total_timeout=none", "traffic.quotes.deadline=1200ms", "service.api.budget=enforce"]),
        case("recipe, clip_read", "mercado-chain", chain, {"checkout": (0.085, 2)}, slowest, settings=recipe),
        case("recipe, enforce", "mercado-chain", chain, {"checkout": (0.085, 2)}, slowest, settings=[*recipe, "service.orders.budget=enforce"]),
    ]
