"""What the batch benchmarks share: made-up answers with their contexts, and running the command."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

LONGCHECK = [sys.executable, "-c", "import sys; from longcheck.cli import main; sys.exit(main())"]

_SYLLABLES = ["al", "bor", "cas", "del", "en", "fal", "gar", "hol", "kir", "lun", "mor", "nes", "tor", "vik", "wen"]
_FACTS = [
    ("The {name} Bridge opened in {year}.", "The {name} Bridge was opened to traffic in {year}."),
    ("{name} College has {count} students.", "A total of {count} students attend {name} College."),
    ("The {name} Tower is {count} metres tall.", "The {name} Tower stands {count} metres tall."),
    ("The {name} Museum was founded in {year}.", "Founded in {year}, the {name} Museum lies by the river."),
]


def made_up_rows(count: int, *, claims: int = 1, wrong: float = 0.2) -> list[dict[str, Any]]:
    """Answers about invented places. A `wrong` share of the sentences give another number than their context."""
    dice = random.Random(0)
    rows = []
    for number in range(count):
        name = "".join(dice.choices(_SYLLABLES, k=3)).title()
        sentences, contexts = [], []
        for said, known in dice.sample(_FACTS, claims):
            year, amount, slip = dice.randint(1800, 2000), dice.randint(100, 900), 17 * (dice.random() < wrong)
            sentences.append(said.format(name=name, year=year + slip, count=amount + slip))
            contexts.append(known.format(name=name, year=year, count=amount))
        rows.append({"id": f"q{number}", "response": " ".join(sentences), "contexts": contexts})
    return rows


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def start_batch(rows: list[dict[str, Any]], out: Path, *options: str | Path) -> subprocess.Popen[bytes]:
    source = out.with_suffix(".rows.jsonl")
    source.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    command = [*LONGCHECK, "batch", str(source), "--out", str(out), "--search", "none", *map(str, options)]
    return subprocess.Popen(command, stdout=sys.stderr)


def finish(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Wait for a batch, and give its peak memory in MB and its CPU seconds."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, -9):
        sys.exit(f"longcheck batch exited with status {process.returncode}")
    return usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10), usage.ru_utime + usage.ru_stime
