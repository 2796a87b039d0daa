"""Whole checks over a loopback web on which requests fail at random.

    python benchmarks/web_faults.py PACK [--answers 20] [--rate 0.3]

The pack's answers are checked three times with one cache: with faults, with the server healthy, and once more.
The limits are the shipped ones, so each stall takes its real time.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from longcheck import Checker
from longcheck.records import CheckedClaim

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.web import FAULTS, Asked, Web


class Saboteur:
    """Fails a share of requests. Its choices follow from the request and the attempt, not from their timing."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.attempts: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.delivered: set[str] = set()
        self.repeats = 0

    def __call__(self, asked: Asked) -> str | None:
        name = asked.params.get("q", asked.path)
        self.attempts[name] += 1
        self.repeats += name in self.delivered
        chance = random.Random(f"{name} {self.attempts[name]}")
        if chance.random() >= self.rate:
            self.delivered.add(name)
            return None
        self.faults[fault := chance.choice(FAULTS)] += 1
        return fault


def is_accounted_for(claim: CheckedClaim, web: Web) -> bool:
    """A failure says why, a verdict has evidence, and all evidence stands in the page that it names."""
    if claim.verdict == "failed":
        return bool(claim.error and claim.error.message)
    pages = ("".join(web.pages[evidence.url.removeprefix(web.url)][1]) for evidence in claim.evidence)
    verbatim = all(
        _visible(evidence.text) in _visible(page) for evidence, page in zip(claim.evidence, pages, strict=True)
    )
    return verbatim and (claim.verdict == "unverifiable" or bool(claim.evidence))


def _visible(text: str) -> str:
    return "".join(filter(str.isprintable, "".join(text.split())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--answers", type=int, default=20)
    parser.add_argument("--rate", type=float, default=0.3)
    arguments = parser.parse_args()
    with (arguments.pack / "documents.jsonl").open(encoding="utf-8") as lines:
        answers = random.Random(0).sample([json.loads(line)["response"] for line in lines], arguments.answers)

    with Web() as web, tempfile.TemporaryDirectory() as cache_dir:
        with gzip.open(arguments.pack / "pages.jsonl.gz", "rt", encoding="utf-8") as lines:
            for number, page in enumerate(map(json.loads, lines)):
                web.page(f"/page/{number}", *filter(str.strip, page["text"].split("\n")), title=page["title"])
        web.fault = saboteur = Saboteur(arguments.rate)
        earlier: list[str] = []
        for run in ("faulty", "healthy", "again"):
            checker = Checker(**web.settings, cache_dir=cache_dir)
            checker.load()
            claims: list[CheckedClaim] = []
            seconds = []
            for answer in answers:
                start = time.monotonic()
                claims += checker.check(answer).claims
                seconds.append(round(time.monotonic() - start))
            verdicts = [str(claim.verdict) for claim in claims]
            figures = {
                "run": run,
                "requests": len(web.paths) - web.paths.count("/loop"),
                "faults": dict(saboteur.faults),
                "requests_for_what_was_delivered": saboteur.repeats,
                "verdicts": Counter(verdicts),
                "unaccounted_for": sum(not is_accounted_for(claim, web) for claim in claims),
                "verdicts_changed": sum(old != new for old, new in zip(earlier or verdicts, verdicts, strict=True)),
                "seconds_each_answer": seconds,
            }
            print(json.dumps(figures), flush=True)
            earlier, saboteur.rate, saboteur.repeats = verdicts, 0, 0
            saboteur.faults.clear()
            web.asked.clear()


if __name__ == "__main__":
    main()
