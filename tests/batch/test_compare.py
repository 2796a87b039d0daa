import json
import random
import statistics
from itertools import pairwise
from pathlib import Path

import pytest
from support.batches import results_of

from longcheck.batch.bootstrap import interval_of_mean
from longcheck.batch.comparison import compare
from longcheck.cli import main

GOOD, BAD = "s1 s2 s3 s4", "s1 s2 s3 r5"


def run(old, new, *options):
    for name, results in (("old.jsonl", old), ("new.jsonl", new)):
        Path(name).write_bytes(b"".join(result.to_line() for result in results))
    return main(["compare", "old.jsonl", "new.jsonl", *options])


def test_identical_runs_pass_in_any_order():
    results = results_of(GOOD, BAD, "", "u1")
    assert run(results, results[::-1]) == 0


@pytest.mark.parametrize("size", [20, 50, 1000])
def test_a_tenth_of_the_answers_getting_worse_fails(size):
    assert run(results_of(*[GOOD] * size), results_of(*([BAD] + [GOOD] * 9) * (size // 10))) == 1


@pytest.mark.parametrize(
    ("old", "new", "options", "status"),
    [
        ([GOOD] * 10, [BAD] + [GOOD] * 9, [], 0),
        ([GOOD] * 6 + [BAD] * 4, [BAD] * 6 + [GOOD] * 4, [], 0),
        ([GOOD] * 20 + [BAD] * 4, [BAD] * 20 + [GOOD] * 4, [], 1),
        ([BAD] * 10, [GOOD] * 10, [], 0),
        ([GOOD] * 10, [BAD] * 10, ["--tolerance", "0.25"], 0),
        ([GOOD] * 10, [BAD] * 10, ["--tolerance", "0.2"], 1),
        ([GOOD] * 5 + [BAD] * 5, [GOOD] * 5 + [""] * 5, [], 1),
        ([GOOD, BAD], ["", ""], [], 1),
        ([GOOD, BAD], [GOOD, "f1"], [], 3),
        ([GOOD, "f1"], [GOOD, BAD], [], 3),
        ([GOOD, BAD], [GOOD], [], 3),
        ([GOOD, BAD], [GOOD], ["--allow-missing"], 0),
        ([GOOD], [GOOD, BAD], [], 0),
    ],
)
def test_neither_noise_nor_refusing_nor_failing_decides(old, new, options, status):
    assert run(results_of(*old), results_of(*new), *options) == status


def test_only_claims_that_got_worse_are_listed(capsys):
    old, new = results_of("s1 r2 u3 s4"), results_of("u1 r2 u3 u5 r6", run="other")
    claims = new[0].report.claims
    weakened = new[0].report.model_copy(update={"claims": (claims[0].model_copy(update={"text": "S1."}), *claims[1:])})
    run(old, [new[0].model_copy(update={"report": weakened})], "--json", "-")
    out, err = capsys.readouterr()
    comparison = json.loads(out)
    listed = [(each["claim"], each["verdict"], each["was"]) for each in comparison["new_failures"]]
    assert listed == [("r6", "refuted", None), ("S1.", "unverifiable", "supported"), ("u5", "unverifiable", None)]
    assert (comparison["schema"], comparison["score"]["difference"]) == (1, -0.5)
    assert 'Source: "About r6."' in err
    assert "different settings" in err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "cut off"),
        (lambda text: text + text, "id 1 is repeated"),
        (lambda text: text.replace('"id":1', '"id":"1"'), "no id in common"),
        (lambda text: text.replace('"score":0.75', '"score":1'), "does not agree"),
        (lambda text: '{"response": "rows"}\n', "not the output of"),
        (lambda text: "", "empty"),
    ],
)
def test_a_file_that_cannot_be_compared_is_bad_input(damage, message, capsys):
    run(results_of(BAD), results_of(BAD))
    Path("new.jsonl").write_text(damage(Path("new.jsonl").read_text()))
    assert main(["compare", "old.jsonl", "new.jsonl"]) == 2
    assert message in capsys.readouterr().err


def test_the_interval_agrees_with_the_normal_one_on_many_answers():
    values = random.Random(0).choices([0, 0.5, 0.75, 1], k=900)
    mean, reach = statistics.fmean(values), 1.96 * statistics.stdev(values) / 30
    assert interval_of_mean(values) == pytest.approx((mean - reach, mean + reach), abs=0.002)
    assert interval_of_mean(values) == interval_of_mean(sorted(values))


def test_a_noisy_system_that_has_not_changed_seldom_fails():
    dice = random.Random(0)
    runs = [results_of(*dice.choices([GOOD, BAD, "s1 u2"], k=40)) for _ in range(101)]
    assert sum(compare(old, new).regression for old, new in pairwise(runs)) <= 7
