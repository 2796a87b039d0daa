"""How the embedded decomposer's time grows with the length of a text.

python benchmarks/extraction.py PACK

PACK is a folder whose pages.jsonl.gz supplies the prose, so that no sentence is parsed twice.
"""

import argparse
import gzip
import json
import time
from pathlib import Path

from longcheck.claims.rules import RuleDecomposer
from longcheck.documents.markdown import parse_markdown
from longcheck.models.parser import find_parser
from longcheck.settings import Settings

SHORT, LONG = 5_000, 50_000
PARTS = LONG // SHORT


def paragraphs_of(pack: Path, words: int) -> list[str]:
    found: dict[str, None] = {}
    with gzip.open(pack / "pages.jsonl.gz", "rt", encoding="utf-8") as pages:
        for page in pages:
            for line in json.loads(page)["text"].splitlines():
                if line not in found and 20 <= len(line.split()) <= 200:
                    found[line] = None
                    words -= len(line.split())
                if words <= 0:
                    return list(found)
    raise SystemExit(f"{pack} holds too little prose")


def seconds_for(decomposer: RuleDecomposer, paragraphs: list[str]) -> float:
    started = time.process_time()
    decomposer.extract(parse_markdown("\n\n".join(paragraphs)))
    return time.process_time() - started


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pack", type=Path)
    paragraphs = paragraphs_of(arguments.parse_args().pack, LONG)
    parser = find_parser(Settings(), print).load()
    decomposer = RuleDecomposer(parser)
    seconds_for(decomposer, paragraphs[:5])
    # Every tenth paragraph, so that the short text is as hard as the long one.
    short, long = seconds_for(decomposer, paragraphs[::PARTS]), seconds_for(decomposer, paragraphs)
    words = sum(len(paragraph.split()) for paragraph in paragraphs[::PARTS])
    short *= SHORT / words
    print(
        json.dumps({"seconds_5000": round(short, 1), "seconds_50000": round(long, 1), "ratio": round(long / short, 1)})
    )


if __name__ == "__main__":
    main()
