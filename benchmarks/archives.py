"""Kiwix archives from a pack's pages.

    python benchmarks/archives.py PACK --out pages.zim    # to measure accuracy with --sources pages.zim
    python benchmarks/archives.py PACK                    # look-ups among 1,000 and 100,000 articles

The larger archives are filled up with articles of three sentences drawn from the pack.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from longcheck.retrieval.archive import Archive
from longcheck.retrieval.archived_pages import ArchivedPages

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.archives import write_archive


def seconds_each(path: Path, claims: list[str]) -> dict[str, float]:
    archive, start = Archive(path), time.process_time()
    for claim in claims:
        archive.find(claim)
    archive, middle = Archive(path), time.process_time()
    for claim in claims:
        ArchivedPages([archive]).find(claim, 64)
    spent = {"finding_articles": middle - start, "whole_look_up": time.process_time() - middle}
    return {name: round(seconds / len(claims), 4) for name, seconds in spent.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    with gzip.open(arguments.pack / "pages.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = {page["title"]: page["text"] for page in map(json.loads, lines)}
    if arguments.out:
        write_archive(arguments.out, articles)
        return
    with (arguments.pack / "claims.jsonl").open(encoding="utf-8") as lines:
        claims = [json.loads(line)["claim"] for line in lines][::6]
    chance = random.Random(0)
    sentences = [each for text in articles.values() for each in text.replace("\n", " ").split(". ")]
    for size in (1_000, 100_000):
        filling = {f"Filler {at}": ". ".join(chance.sample(sentences, 3)) for at in range(size - len(articles))}
        with tempfile.TemporaryDirectory() as folder:
            path = write_archive(Path(folder, "pages.zim"), articles | filling)
            print(json.dumps({"articles": size, **seconds_each(path, claims)}), flush=True)


if __name__ == "__main__":
    main()
