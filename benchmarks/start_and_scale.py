"""Start-up time, peak memory, and how time grows with the text.

    python benchmarks/start_and_scale.py PACK

PACK holds documents.jsonl and pages.jsonl.gz. The start-up yardstick needs sentence-transformers installed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from statistics import mean, median

from longcheck import Checker

LONGCHECK = Path(sys.executable).with_name("longcheck")
SAMPLE_SOURCES = Path(__file__).parent.parent / "samples" / "sources"


def run(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        sys.exit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def warm(*command: str | Path) -> float:
    run(*command)
    return median(run(*command)[0] for _ in range(3))


def peak_memory(answers: list[str], pages: Path) -> dict[str, float]:
    """Of one `check` on the first answers that make up 1,000 words."""
    text = next(text for text in accumulate(answers) if len(text.split()) >= 1000)
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer.md")
        answer.write_text(text, encoding="utf-8")
        seconds, peak = run(LONGCHECK, "check", answer, "--sources", pages, "--no-cache")
    return {"words": len(text.split()), "seconds": round(seconds, 1), "peak_gb": round(peak, 2)}


def growth(answers: list[str], pages: Path) -> dict[str, float]:
    """All answers as one text, against the mean tenth of them, with start-up taken out."""
    checker = Checker(sources=pages)

    def seconds(text: str) -> float:
        started = time.perf_counter()
        checker.check(text)
        return time.perf_counter() - started

    seconds(answers[0])
    whole = seconds("".join(answers))
    tenth = mean(seconds("".join(answers[first::10])) for first in range(10))
    words = len("".join(answers).split())
    return {"words": words, "whole_s": round(whole, 1), "tenth_s": round(tenth, 1), "times": round(whole / tenth, 1)}


def main(pack: Path) -> None:
    claim = "The Corrowen Tidal Barrage has 24 turbines."
    figures = {
        "help": round(warm(LONGCHECK, "--help"), 2),
        "verify": round(warm(LONGCHECK, "verify", claim, "--sources", SAMPLE_SOURCES), 2),
        "import sentence_transformers": round(warm(sys.executable, "-c", "import sentence_transformers"), 2),
    }
    print(json.dumps(figures), flush=True)
    with (pack / "documents.jsonl").open(encoding="utf-8") as lines:
        answers = [json.loads(line)["response"] + "\n\n" for line in lines]
    for measure in (peak_memory, growth):
        print(json.dumps(measure(answers, pack / "pages.jsonl.gz")), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
