"""Does `compare` pass a second run of the same answers, and fail one where a tenth had a number changed?

python benchmarks/batch_compare.py          100 made-up answers of three claims, with their own contexts
python benchmarks/batch_compare.py PACK     the pack's documents.jsonl, against its pages.jsonl.gz
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from batch_common import LONGCHECK, finish, made_up_rows, read_lines, start_batch

_NUMBER = re.compile(r"(?<= )\d{2,4}\b")


def with_changed_numbers(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """A tenth of the answers, each with one number changed, chosen without looking at any verdict."""
    dice = random.Random(0)
    changed = {}
    for row in dice.sample([row for row in rows if _NUMBER.search(row["response"])], round(len(rows) / 10)):
        text = row["response"]
        number = dice.choice(list(_NUMBER.finditer(text)))
        changed[row["id"]] = row | {"response": f"{text[: number.start()]}{int(number[0]) + 7}{text[number.end() :]}"}
    return changed


def compared(old: Path, new: Path) -> dict[str, Any]:
    done = subprocess.run([*LONGCHECK, "compare", str(old), str(new), "--json", "-"], stdout=subprocess.PIPE)
    comparison = json.loads(done.stdout)
    return {"status": done.returncode, "new_failures": len(comparison["new_failures"]), **comparison["score"]}


def main(pack: Path | None) -> bool:
    rows = read_lines(pack / "documents.jsonl") if pack else made_up_rows(100, claims=3)
    options = ["--sources", str(pack / "pages.jsonl.gz")] if pack else []
    changed = with_changed_numbers(rows)
    with tempfile.TemporaryDirectory() as folder:
        first, second, third = (Path(folder, f"{name}.jsonl") for name in ("first", "second", "third"))
        finish(start_batch(rows, first, *options))
        finish(start_batch(rows[::-1], second, *options))
        # The third run resumes from the second one's unchanged answers.
        third.write_text("".join(json.dumps(line) + "\n" for line in read_lines(second) if line["id"] not in changed))
        finish(start_batch([changed.get(row["id"], row) for row in rows], third, *options))
        same, worse = compared(first, second), compared(first, third)
    print(json.dumps({"answers": len(rows), "changed": len(changed), "same_reversed": same, "numbers_changed": worse}))
    return bool(same["status"] == 0 and worse["status"] == 1)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]) if sys.argv[1:] else None))
