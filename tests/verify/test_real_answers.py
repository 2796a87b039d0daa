"""A floor on real LLM answers, which are labelled by people. It needs `--packs`, since they cannot be committed."""

import gzip
import json
from statistics import fmean

import pytest

import longcheck
from longcheck.text.sentences import sentence_spans

EVERY = 10


def touches(span, others):
    return any(span[0] < end and start < span[1] for start, end in others)


def test_right_sentences_pass_and_wrong_ones_are_flagged(pytestconfig):
    if not (packs := pytestconfig.getoption("--packs")):
        pytest.skip("no --packs folder was given")
    with gzip.open(packs / "dev/ragtruth/answers.jsonl.gz") as lines:
        answers = [json.loads(line) for line in lines][::EVERY]
    checker = longcheck.Checker(cache=False)
    flags = {True: [], False: []}
    for answer in answers:
        report = checker.check(answer["response"], question=answer["prompt"], contexts=answer["contexts"])
        flagged = [span for claim in report.claims if claim.verdict != "supported" for span in claim.spans]
        errors = [error["span"] for error in answer["errors"]]
        for sentence in sentence_spans(answer["response"]):
            flags[touches(sentence, errors)].append(touches(sentence, flagged))
    assert fmean(flags[False]) <= 0.17
    assert fmean(flags[True]) >= 0.55
