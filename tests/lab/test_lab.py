import gzip
import json
import os
from pathlib import Path

import pytest

from longcheck.cli import main
from longcheck.errors import InputError
from longcheck.graph.weights import load_weights
from longcheck.lab.figures import figures_of
from longcheck.lab.labelled import LabelledClaim, TrainingClaim, read_labelled, sample_by_class
from longcheck.records import CheckedClaim, Usage

MILLS = ["Arden", "Brack", "Colm", "Dray", "Esk", "Farrow"]


def write_lines(path, rows):
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "mills"
    folder.mkdir()
    pages = [{"url": name, "text": f"The {name} Mill opened in {1850 + at}."} for at, name in enumerate(MILLS)]
    claims = []
    for page in pages:
        for label, stance in {True: "completely-support", False: "refute"}.items():
            claim = page["text"] if label else page["text"].replace("185", "192")
            claims.append({"claim": claim, "label": label, "evidence": [page | {"stance": stance}]})
    write_lines(folder / "pages.jsonl.gz", pages)
    write_lines(folder / "claims.jsonl", claims)
    return str(folder)


def test_figures_match_a_count_by_hand_and_a_failure_is_a_miss():
    def said(p_true):
        return CheckedClaim(text="", verdict="unverifiable", label=p_true > 0.5, p_true=p_true)

    claims = [said(0.95), said(0.95), said(0.15), CheckedClaim(text="", verdict="failed"), said(0.15), said(0.95)]
    figures = figures_of([True] * 4 + [False] * 2, claims, Usage())
    assert (figures.true.precision, figures.true.recall, figures.false.f1) == pytest.approx((2 / 3, 0.5, 0.5))
    assert figures.macro_f1 == pytest.approx((4 / 7 + 0.5) / 2)
    assert figures.calibration_error == pytest.approx((0.85 + 0.7) / 5)
    assert figures.interval[0] < figures.macro_f1 < figures.interval[1]


def test_labels_are_read_as_the_field_writes_them():
    labels = [True, "true", "False", "SUPPORTED", "refuted", 0]
    write_lines(Path("c.jsonl"), [{"claim": "x", "label": label} for label in labels])
    assert [each.label for each in read_labelled(Path("c.jsonl"), LabelledClaim)] == [
        True,
        True,
        False,
        True,
        False,
        False,
    ]
    write_lines(Path("c.jsonl"), [{"claim": "x", "label": True}, {"claim": "x", "label": "half-true"}])
    with pytest.raises(InputError, match="line 2: label"):
        read_labelled(Path("c.jsonl"), LabelledClaim)


ROWS = [{"claim": "The café opened.", "label": True}, {"claim": "It’s shut.", "label": "Not supported"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
READ = [LabelledClaim(claim="The café opened.", label=True), LabelledClaim(claim="It’s shut.", label=False)]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("c.jsonl", LINES.replace("\n", "\r\n").encode("utf-16")),
        ("c.jsonl", LINES.replace("\n", "\r").encode()),
        ("c.jsonl", b"".join(line.encode("utf-8-sig") for line in LINES.splitlines(keepends=True))),
        ("c.jsonl", "\n".join(json.dumps(row, indent=2) for row in ROWS).encode()),
        ("c.json", json.dumps(ROWS, indent=2).encode()),
        ("c.jsonl.gz", gzip.compress(LINES.encode())),
    ],
    ids=["windows", "mac", "joined", "indented", "array", "gzip"],
)
def test_claims_are_the_same_however_the_file_is_saved(name, data):
    Path(name).write_bytes(data)
    assert read_labelled(Path(name), LabelledClaim) == READ


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="pipes have no path here")
def test_claims_can_come_through_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, LINES.encode())
    os.close(writing)
    assert read_labelled(Path(f"/dev/fd/{reading}"), LabelledClaim) == READ
    os.close(reading)


def test_stances_and_verdicts_are_read_however_they_are_typed():
    evidence = [{"text": "x", "stance": each} for each in ("Refute ", "Completely support", "IRRELEVANT", "supports")]
    write_lines(Path("c.jsonl"), [{"claim": "x", "label": False, "verdict": "Refuted ", "evidence": evidence}])
    (claim,) = read_labelled(Path("c.jsonl"), TrainingClaim)
    assert claim.verdict == "refuted"
    assert [each.stance for each in claim.evidence] == [
        "refute",
        "completely-support",
        "irrelevant",
        "completely-support",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"claim,label\nx,true\n", "line 1: not a JSON object like"),
        (LINES.encode() + b'{"claim": "x",}', "line 3: not valid JSON"),
        (b'{"claim": " ", "label": true}', "line 1: claim: it is empty"),
        (b'{"claim": "x", "claim_label": "Not sure"}', "line 1: claim_label: 'Not sure' is none of true, false"),
        (b'{"claim": "x", "label": true, "evidence": [{}]}', "line 1: evidence: text: Field required"),
        (
            b'{"claim": "x", "label": 1, "evidence": [{"text": "x", "stance": "for"}]}',
            "line 1: evidence: stance: 'for'",
        ),
        (gzip.compress(LINES.encode(), mtime=0), "it is binary"),
    ],
    ids=range(7),
)
def test_bad_claims_are_refused_with_their_file_and_cause(data, cause):
    Path("c.jsonl").write_bytes(data)
    with pytest.raises(InputError, match=f"^c.jsonl: {cause}"):
        read_labelled(Path("c.jsonl"), TrainingClaim)


def test_a_sample_is_seeded_and_drawn_by_class():
    claims = [LabelledClaim(claim="x", label=at % 4 > 0) for at in range(40)]
    first, again, other = (sample_by_class(claims, {True: 5, False: None}, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(claims[at].label for at in first) == [False] * 10 + [True] * 5


def test_eval_runs_its_ablations_and_resumes(pack, capsys):
    command = ["eval", pack, "--ablations", "--sample-true", "2", "--sample-false", "1", "--k", "1", "--out", "out"]
    assert main(command) == 0
    table = capsys.readouterr().out
    runs = json.loads(Path("out/figures.json").read_text())["runs"]
    assert {name: run["macro_f1"] for name, run in runs.items()} == pytest.approx(
        {"longcheck": 1, "no-search": 0.4, "no-graph": 1, "no-filter": 1, "always-true": 0.4}
    )
    assert (runs["longcheck"]["usage"]["searches"], runs["no-search"]["usage"]["searches"]) == (3, 0)
    assert len(Path("out/predictions.jsonl").read_text().splitlines()) == 12
    assert main(command) == 0
    resumed = capsys.readouterr()
    assert resumed.out == table
    assert "already holds 3 of 3" in resumed.err


def test_trained_weights_are_repeatable_and_decide_the_verdict(pack, capsys):
    for name in ("first", "again"):
        assert main(["train", f"{pack}=10", "--out", name]) == 0
    assert Path("first").read_bytes() == Path("again").read_bytes()
    capsys.readouterr()
    confidences = []
    for weights in ([], ["--weights", "first"]):
        main(["verify", "The Esk Mill opened in 1854.", "--sources", f"{pack}/pages.jsonl.gz", "--json", "-", *weights])
        confidences.append(json.loads(capsys.readouterr().out)["claims"][0]["confidence"])
    assert confidences[0] != confidences[1]


def test_nested_weights_are_trained_by_the_same_command_and_known_by_their_file(pack, capsys):
    assert main(["train", f"{pack}=4", "--graph-encoder", "nested", "--out", "mine"]) == 0
    capsys.readouterr()
    main(["verify", "The Esk Mill opened.", "--sources", f"{pack}/pages.jsonl.gz", "--json", "-", "--weights", "mine"])
    assert "nested" in json.loads(capsys.readouterr().out)["models"]
    assert load_weights(Path("mine"))[0].joining.mix.weight.any()
