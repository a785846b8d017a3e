"""What every comparison shares: a case, and sending its requests on time."""

import math
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

Figures = dict[tuple[str, str], float]
Arrivals = dict[str, tuple[float, float]]  # for each traffic, the first arrival and the gap


@dataclass
class Case:
    name: str
    arguments: list[str]  # the scenario, for `run`
    figures: list[tuple[str, str]]
    play: Callable[[], Figures]


def lab(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True).stdout


def scenario(name: str, *settings: str) -> list[str]:
    """A built-in, or a file beside this one."""
    source = str(Path(__file__).with_name(name)) if name.endswith(".toml") else name
    return [source] + [word for setting in settings for word in ("--set", setting)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def send_all(arrivals: Arrivals, duration: float, succeeds: Callable[[str], bool]) -> Figures:
    """Gives each traffic's success_rate and p99, and its slowest answer of any kind as reply_max."""
    schedule = sorted((first + gap * index, traffic) for traffic, (first, gap) in arrivals.items()
                      for index in range(math.ceil((duration - first) / gap)))

    def send(traffic: str) -> tuple[str, bool, float]:
        sent = time.monotonic()
        return traffic, succeeds(traffic), 1000 * (time.monotonic() - sent)

    start = time.monotonic()
    with ThreadPoolExecutor(64) as clients:
        sent = []
        for at, traffic in schedule:
            time.sleep(max(0.0, start + at - time.monotonic()))
            sent.append(clients.submit(send, traffic))
    figures = {}
    for traffic in arrivals:
        answers = [(ok, took) for name, ok, took in (future.result() for future in sent) if name == traffic]
        served = sorted(took for ok, took in answers if ok)
        figures[traffic, "success_rate"] = 100 * len(served) / len(answers)
        figures[traffic, "p99"] = served[math.ceil(0.99 * len(served)) - 1] if served else math.nan
        figures[traffic, "reply_max"] = max(took for _, took in answers)
    return figures
