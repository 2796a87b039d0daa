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
from pathlib import Path
from statistics import median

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


def check(pack: Path, words: int) -> dict[str, float]:
    """Check the pack's first answers as one text."""
    text = ""
    for line in (pack / "documents.jsonl").read_text(encoding="utf-8").splitlines():
        if len(text.split()) < words:
            text += json.loads(line)["response"] + "\n\n"
    with tempfile.TemporaryDirectory() as folder:
        answer, out = Path(folder, "answer.md"), Path(folder, "report.json")
        answer.write_text(text, encoding="utf-8")
        seconds, peak = run(LONGCHECK, "check", answer, "--sources", pack / "pages.jsonl.gz", "--json", out)
        claims = len(json.loads(out.read_text(encoding="utf-8"))["claims"])
    return {"words": len(text.split()), "claims": claims, "seconds": round(seconds, 1), "peak_gb": round(peak, 2)}


def main(pack: Path) -> None:
    claim = "The Corrowen Tidal Barrage has 24 turbines."
    figures = {
        "help": round(warm(LONGCHECK, "--help"), 2),
        "verify": round(warm(LONGCHECK, "verify", claim, "--sources", SAMPLE_SOURCES), 2),
        "import sentence_transformers": round(warm(sys.executable, "-c", "import sentence_transformers"), 2),
    }
    print(json.dumps(figures), flush=True)
    for words in (400, 1000, 4000):
        print(json.dumps(check(pack, words)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
