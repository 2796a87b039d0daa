"""How the index of sources grows with their number.

    python benchmarks/index_scale.py PACK [--pages 1000 100000] [--check 20]

Pages are made of sentences drawn at random from the pack's own, a thousand pages to a file. That is a hard case: the
vocabulary does not grow, so every word becomes a hundred times as common. Times are CPU time.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from longcheck.cache import Cache
from longcheck.documents.pages import read_pages
from longcheck.retrieval.factory import RetrieverFactory
from longcheck.retrieval.index_store import IndexStore
from longcheck.settings import Settings
from longcheck.text.sentences import sentence_spans

SENTENCES_A_PAGE = 8
PAGES_A_FILE = 1000


def write_pages(folder: Path, sentences: list[str], count: int) -> None:
    chance = random.Random(0)
    folder.mkdir()
    for first in range(0, count, PAGES_A_FILE):
        path = folder / f"{first}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for number in range(first, min(first + PAGES_A_FILE, count)):
                text = " ".join(chance.sample(sentences, SENTENCES_A_PAGE))
                print(json.dumps({"url": f"https://example.org/{number}", "text": text}), file=file)
        os.utime(path, (1e9, 1e9))  # a file written this very second is never taken on trust


def open_factory(settings: Settings) -> tuple[RetrieverFactory, float]:
    start = time.process_time()
    factory = RetrieverFactory(settings, Cache(settings.cache_dir))
    factory.fingerprint()
    return factory, round(time.process_time() - start, 3)


def lookup_ms(factory: RetrieverFactory, claims: list[str]) -> float:
    times = []
    for claim in claims:
        start = time.process_time()
        factory.retriever("", None, None).search([claim], 20)
        times.append(time.process_time() - start)
    return round(1000 * statistics.mean(times), 1)


def claim_seconds(settings: Settings, claims: list[str]) -> float:
    from longcheck import Checker

    checker = Checker(settings)
    checker.check(claims=claims[:1])
    start = time.process_time()
    checker.check(claims=claims[1:])
    return round((time.process_time() - start) / len(claims[1:]), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--pages", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--check", type=int, default=0, help="also check this many claims with the encoders")
    arguments = parser.parse_args()
    texts = (paragraph.text for page in read_pages(arguments.pack / "pages.jsonl.gz") for paragraph in page.paragraphs)
    sentences = sorted({text[start:end] for text in texts for start, end in sentence_spans(text) if end - start > 40})
    with (arguments.pack / "claims.jsonl").open(encoding="utf-8") as lines:
        claims = [json.loads(line)["claim"] for line in lines]
    random.Random(0).shuffle(claims)

    for count in arguments.pages:
        with tempfile.TemporaryDirectory() as scratch:
            sources = Path(scratch, "sources")
            write_pages(sources, sentences, count)
            settings = Settings.load(sources=sources, search="none", cache_dir=Path(scratch, "cache"))
            figures = {"pages": count, "build_s": open_factory(settings)[1]}
            figures["disk_mb"] = round(sum(IndexStore(settings.cache_dir).sizes().values()) / 1e6)
            factory, figures["reopen_s"] = open_factory(settings)
            figures["lookup_ms"] = lookup_ms(factory, claims)
            if arguments.check:
                figures["claim_s"] = claim_seconds(settings, claims[: arguments.check + 1])
            with (sources / "0.jsonl").open("a", encoding="utf-8") as file:
                print(json.dumps({"url": "https://example.org/new", "text": "One more page."}), file=file)
            factory, figures["one_file_changed_s"] = open_factory(settings)
            figures["lookup_after_change_ms"] = lookup_ms(factory, claims)
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
