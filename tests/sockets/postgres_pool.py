"""PostgreSQL's statement_timeout behind psycopg's connection pool. postgres_pool.toml is the same system."""

import getpass
import glob
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from typing import Iterator

import psycopg
from psycopg_pool import ConnectionPool, PoolTimeout
from trials import Case, Figures, free_port, scenario, send_all


@contextmanager
def database() -> Iterator[str]:
    programs = max(glob.glob("/usr/lib/postgresql/*/bin"))
    owner = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        def run(program: str, *arguments: str) -> None:
            subprocess.run([f"{programs}/{program}", "-D", folder, *arguments], check=True, user=owner, cwd=folder,
                           stdout=subprocess.DEVNULL)

        if owner:
            shutil.chown(folder, owner)
        run("initdb", "--auth=trust", "--no-sync")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"host=127.0.0.1 port={port} dbname=postgres user={owner or getpass.getuser()}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def play(statement_timeout: str) -> Figures:
    with database() as address, ConnectionPool(address, min_size=4, timeout=0.5) as pool:
        pool.wait()
        with pool.connection() as connection:
            connection.execute("CREATE TABLE reports (made boolean)")

        def succeeds(traffic: str) -> bool:
            try:
                with pool.connection() as connection:
                    if traffic == "lookups":
                        connection.execute("SELECT pg_sleep(0.05)")
                    else:
                        connection.execute("SELECT set_config('statement_timeout', %s, true)", [statement_timeout])
                        connection.execute("INSERT INTO reports SELECT true FROM pg_sleep(2)")
            except (PoolTimeout, psycopg.errors.QueryCanceled):
                return False
            return True

        real = send_all({"lookups": (0.03, 0.07), "reports": (0, 0.4)}, 8, succeeds)
        with pool.connection() as connection:
            real["report", "writes"] = connection.execute("SELECT count(*) FROM reports").fetchone()[0]
        real["app", "reply_max"] = max(real["lookups", "reply_max"], real["reports", "reply_max"])
        return real


def cases() -> list[Case]:
    figures = [("lookups", "success_rate"), ("lookups", "p99"), ("report", "writes"), ("app", "reply_max")]
    return [
        Case("PostgreSQL, pool only", scenario("postgres_pool.toml"), figures, lambda: play("0")),
        Case("PostgreSQL, statement_timeout", scenario("postgres_pool.toml", "service.report.work_timeout=700ms"),
             figures, lambda: play("700ms")),
    ]
