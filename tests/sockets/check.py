#!/usr/bin/python3
"""Plays scenarios on real sockets, with real servers on loopback, and prints real beside simulated.

Usage: check.py PROGRAM [WORD]    With a word, only the cases whose names hold it.
Success rates must agree within 5 points, and any other figure within 10 %.
"""

import csv
import io
import os
import sys

import generated_code
import grpc_chain
import nginx_keepalive
import postgres_pool
from trials import lab


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
    cases = [case for part in (generated_code, postgres_pool, grpc_chain, nginx_keepalive) for case in part.cases()
             if "".join(sys.argv[2:]) in case.name]
    disagreements = 0
    print(f"{'case':32}{'figure':26}{'real':>8}{'simulated':>11}")
    for case in cases:
        table = csv.DictReader(io.StringIO(lab("run", *case.arguments, "--all", "--format", "csv")))
        simulated = {(row["subject"], row["metric"]): row["after"] for row in table}
        real = case.play()
        for figure in case.figures:
            expected = float(simulated[figure])
            agrees = abs(real[figure] - expected) <= (5 if figure[1] == "success_rate" else 0.1 * expected)
            disagreements += not agrees
            print(f"{case.name:32}{' '.join(figure):26}{real[figure]:8.1f}{expected:11.1f}{'' if agrees else '  DISAGREES'}")
    return 1 if disagreements or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
