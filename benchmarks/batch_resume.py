"""Kill a batch twice and compare it with an unbroken one; compare peak memory with a tenth of the rows.

python benchmarks/batch_resume.py [ROWS]
"""

import json
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from batch_common import finish, made_up_rows, read_lines, start_batch


def main(count: int) -> bool:
    rows = made_up_rows(count)
    with tempfile.TemporaryDirectory() as folder:
        small, whole, killed = (Path(folder, f"{name}.jsonl") for name in ("small", "whole", "killed"))
        small_peak, _ = finish(start_batch(rows[: count // 10], small))
        beside = start_batch(rows, whole)
        peaks, killed_at = [], []
        for lines in (count // 3, 2 * count // 3):
            process = start_batch(rows, killed)
            while not killed.exists() or killed.read_bytes().count(b"\n") < lines:
                if process.poll() is not None:
                    sys.exit("the batch ended before it could be killed")
                time.sleep(0.2)
            os.kill(process.pid, signal.SIGKILL)
            peaks.append(finish(process)[0])
            killed_at.append(killed.read_bytes().count(b"\n"))
        peaks.append(finish(start_batch(rows, killed))[0])
        whole_peak, _ = finish(beside)
        unbroken, resumed = ([(line["id"], line["claims"]) for line in read_lines(out)] for out in (whole, killed))

    growth = max(whole_peak, *peaks) / small_peak - 1
    figures = {
        "rows": len(resumed),
        "verdicts": Counter(claim["verdict"] for _, claims in resumed for claim in claims),
        "killed_at": killed_at,
        "same_claims_and_figures": unbroken == resumed,
        "peak_mb": {"tenth": round(small_peak), "unbroken": round(whole_peak), "killed": round(max(peaks))},
        "growth": round(growth, 3),
    }
    print(json.dumps(figures))
    return unbroken == resumed and growth <= 0.2


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1000))
