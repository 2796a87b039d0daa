"""Rows, results and a checker without models, for testing what happens around the checks."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

import longcheck.checker
from longcheck.batch.results import Result, Stamp
from longcheck.errors import InputError
from longcheck.records import CheckedClaim, Counts, Evidence, Failure, Report
from longcheck.report.score import score_of

VERDICTS = {"s": "supported", "k": "supported", "r": "refuted", "u": "unverifiable", "f": "failed"}


def claim_of(word):
    """A word's first letter is its verdict; `k` is supported by the model's own knowledge."""
    verdict = VERDICTS[word[0]]
    if verdict == "failed":
        return CheckedClaim(text=word, verdict=verdict, error=Failure(code="search", message="the search is down"))
    if word[0] in "uk":
        return CheckedClaim(
            text=word, verdict=verdict, label=True, p_true=0.5, basis="knowledge" if word[0] == "k" else None
        )
    proof = Evidence(
        text=f"About {word}.",
        url="https://example.org/a",
        quality=1,
        stance=verdict[:-2] + "s" if word[0] == "s" else "refutes",
    )
    return CheckedClaim(
        text=word, verdict=verdict, label=word[0] == "s", p_true=0.5, basis="evidence", evidence=(proof,)
    )


def report_of(text, question=""):
    claims = tuple(map(claim_of, text.split()))
    counts = Counts.of(claims)
    return Report(
        text=text, question=question, score=score_of(counts), complete=not counts.failed, counts=counts, claims=claims
    )


def results_of(*texts, run="run"):
    return [Result(batch=Stamp(run=run), id=number, report=report_of(text)) for number, text in enumerate(texts, 1)]


@contextmanager
def checker_replaced_by(stand_in):
    real, longcheck.checker.Checker = longcheck.checker.Checker, stand_in
    yield
    # A module that was first imported meanwhile has bound the stand-in too.
    for name, module in list(sys.modules.items()):
        if name.startswith("longcheck.") and vars(module).get("Checker") is stand_in:
            module.Checker = real


class WordChecker:
    """Takes each word for a claim."""

    def __init__(self, settings=None, *, notify=None, outage=False):
        self.settings, self.outage, self.checked, self.loads = settings, outage, [], 0

    def fingerprint(self):
        return str(self.settings and self.settings.threshold)

    def load(self):
        self.loads += 1

    def check(self, text, *, question, contexts, claims):
        self.checked.append(text)
        if text == "huge":
            raise InputError("the text is too long")
        if text == "crash":
            raise ZeroDivisionError("oops")
        return report_of(text if self.outage else text.replace("flaky", "steady"), question)


def write_rows(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return Path(path)


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def findings(path):
    """A batch's lines, less the time that they took."""
    return [line | {"usage": line["usage"] | {"seconds": 0}} for line in read_lines(path)]
