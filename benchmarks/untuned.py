"""longcheck beside itself without shortcuts: in float32, with the long shortlist, never stopping at fewer passages.

    python benchmarks/untuned.py PACK [--out untuned]

Stop it at any time and give the same command again: finished claims are kept in --out.
"""

import argparse
from pathlib import Path

from longcheck.cli.console import progress, tell
from longcheck.lab.evaluation import Evaluation, Trial
from longcheck.lab.labelled import LabelledClaim, read_labelled
from longcheck.lab.table import figure_tables
from longcheck.settings import Settings

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path, help="a folder with claims.jsonl and pages.jsonl.gz")
    parser.add_argument("--out", type=Path, default=Path("untuned"))
    given = parser.parse_args()
    settings = Settings.load(sources=given.pack / "pages.jsonl.gz").web_off_unless_named()
    trials = [
        Trial("longcheck", settings),
        Trial("untuned", settings.model_copy(update={"precision": "float32"}), shortcuts=False),
    ]
    claims = dict(enumerate(read_labelled(given.pack, LabelledClaim), start=1))
    figures, _ = Evaluation(claims, given.out, restart=False, k=None, notify=tell, progress=progress).run(trials)
    print(figure_tables(figures))
