"""Seconds a claim with each graph encoder, with a 95% bootstrap interval.

    python benchmarks/graph_encoders.py PACK

The encoders take turns on the pack's first 50 claims, five at a time, so that a busy machine slows both alike.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

from longcheck import Checker
from longcheck.batch.bootstrap import interval_of_mean

CLAIMS, AT_A_TIME = 50, 5

if __name__ == "__main__":
    pack = Path(sys.argv[1])
    claims = [json.loads(line)["claim"] for line in (pack / "claims.jsonl").read_bytes().splitlines()]
    checkers = {name: Checker(sources=pack / "pages.jsonl.gz", graph_encoder=name) for name in ("stacked", "nested")}
    seconds = {name: [] for name in checkers}
    for checker in checkers.values():
        checker.check(claims=claims[-AT_A_TIME:])
    for first in range(0, CLAIMS, AT_A_TIME):
        for name, checker in checkers.items():
            started = time.perf_counter()
            checker.check(claims=claims[first : first + AT_A_TIME])
            seconds[name].append((time.perf_counter() - started) / AT_A_TIME)
    for name, taken in seconds.items():
        low, high = interval_of_mean(taken)
        print(f"{name}: {np.mean(taken):.2f} ({low:.2f} to {high:.2f})")
