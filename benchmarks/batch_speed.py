"""Answers per hour on a pack's documents, and the machines that a million would need. Run it on a quiet machine.

python benchmarks/batch_speed.py PACK [OPTION...]     further options go to `longcheck batch`
"""

import json
import math
import os
import sys
import tempfile
import time
from pathlib import Path

from batch_common import finish, read_lines, start_batch


def main(pack: Path, options: list[str]) -> None:
    rows = read_lines(pack / "documents.jsonl")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.jsonl")
        started = time.perf_counter()
        peak, _ = finish(start_batch(rows, out, "--sources", pack / "pages.jsonl.gz", "--no-cache", *options))
        seconds = time.perf_counter() - started
        reports = read_lines(out)
    per_hour = 3600 * len(reports) / seconds
    figures = {
        "cores": os.cpu_count(),
        "answers": len(reports),
        "claims_per_answer": round(sum(len(report["claims"]) for report in reports) / len(reports), 1),
        "seconds_with_start_up": round(seconds),
        "peak_mb": round(peak),
        "answers_per_hour": round(per_hour),
        "machine_hours_for_a_million": round(1e6 / per_hour),
        "machines_for_a_million_in_a_day": math.ceil(1e6 / per_hour / 24),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
