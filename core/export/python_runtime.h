#pragma once

#include <string_view>

/// The parts of the generated module that are the same for every scenario.
namespace lab::python {

inline constexpr std::string_view requestsImports = R"(
import random
import time
import uuid
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

import requests

Reply = requests.Response | None  # None stands for a fallback
)";

inline constexpr std::string_view asyncImports = R"(#
# Nothing in requests can hold a deadline, so this uses httpx under asyncio.timeout (Python 3.11 or later).

import asyncio
import random
import time
import uuid
from dataclasses import dataclass

import httpx

Reply = httpx.Response | None  # None stands for a fallback
)";

inline constexpr std::string_view dependencyClass = R"(

@dataclass
class Dependency:
    """How to call one service. Times are in seconds, and None waits for ever."""

    url: str
    connect: float | None
    read: float | None
    total: float | None = None
    method: str = "GET"
    retries: int = 0
    backoff: float = 0.0
    backoff_cap: float = float("inf")
    jitter: str = "none"
    keyed: bool = False  # send an idempotency key
    optional: bool = False  # go on without it when it fails

    def headers(self, key: str) -> dict[str, str]:
        return {"Idempotency-Key": key} if self.keyed else {}

    def wait_before(self, retry: int, last_wait: float) -> float:
        if self.jitter == "decorrelated":
            return min(self.backoff_cap, random.uniform(self.backoff, 3 * max(last_wait, self.backoff)))
        longest = min(self.backoff_cap, self.backoff * 2 ** (retry - 1))
        return random.uniform({"none": longest, "equal": longest / 2, "full": 0.0}[self.jitter], longest)
)";

inline constexpr std::string_view requestsHelpers = R"(WORKERS = ThreadPoolExecutor(max_workers=64)


def attempt(target: Dependency, key: str, limit: float | None) -> requests.Response:
    read = target.read
    if limit is not None:
        remaining = limit - time.monotonic()
        if remaining <= 0:  # requests refuses a timeout of 0
            raise requests.Timeout(f"no time left to call {target.url}")
        read = remaining if read is None else min(read, remaining)
    response = requests.request(target.method, target.url, headers=target.headers(key), timeout=(target.connect, read))
    response.raise_for_status()
    return response


def call(name: str, key: str, limit: float | None) -> Reply:
    target = DEPENDENCIES[name]
    retry, wait = 0, 0.0
    while True:
        try:
            return attempt(target, key, limit)
        except requests.RequestException:  # a stall in mid-body is a ConnectionError, not a Timeout
            if retry == target.retries or (limit is not None and time.monotonic() >= limit):
                if target.optional:
                    return None
                raise
        retry += 1
        wait = target.wait_before(retry, wait)
        time.sleep(wait)


def call_together(names: list[str], key: str, limit: float | None) -> dict[str, Reply]:
    futures = {WORKERS.submit(call, name, key, limit): name for name in names}
    return {futures[future]: future.result() for future in as_completed(futures)}


def defer(name: str, key: str) -> None:
    WORKERS.submit(call, name, key, None)
)";

inline constexpr std::string_view asyncHelpers =
    R"(CLIENT = httpx.AsyncClient(limits=httpx.Limits(max_connections=None))
DEFERRED: set[asyncio.Task[Reply]] = set()


async def attempts(target: Dependency, key: str) -> httpx.Response:
    timeout = httpx.Timeout(None, connect=target.connect, read=target.read)
    retry, wait = 0, 0.0
    while True:
        try:
            async with asyncio.timeout(target.total):
                response = await CLIENT.request(target.method, target.url, headers=target.headers(key), timeout=timeout)
            response.raise_for_status()
            return response
        except (httpx.HTTPError, TimeoutError):
            if retry == target.retries:
                raise
        retry += 1
        wait = target.wait_before(retry, wait)
        await asyncio.sleep(wait)


async def call(name: str, key: str, limit: float | None) -> Reply:
    target = DEPENDENCIES[name]
    try:
        async with asyncio.timeout(None if limit is None else limit - time.monotonic()):
            return await attempts(target, key)
    except (httpx.HTTPError, TimeoutError):
        if target.optional:
            return None
        raise


async def call_together(names: list[str], key: str, limit: float | None) -> dict[str, Reply]:
    tasks = [asyncio.create_task(call(name, key, limit)) for name in names]
    try:
        return dict(zip(names, await asyncio.gather(*tasks)))
    finally:
        for task in tasks:  # the first failure abandons the others
            task.cancel()


def defer(name: str, key: str) -> None:
    task = asyncio.create_task(call(name, key, None))
    DEFERRED.add(task)  # the event loop keeps only a weak reference
    task.add_done_callback(DEFERRED.discard)
)";

} // namespace lab::python
