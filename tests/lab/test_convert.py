"""Invented rows in each public set's shape, through the script, into the readers that `eval` uses."""

import json
import subprocess
import sys
from pathlib import Path

from longcheck.documents.pages import read_pages
from longcheck.lab.labelled import TrainingClaim, read_labelled, read_records
from longcheck.lab.packs import LabelledAnswer

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "convert.py"
RIGHT, WRONG = "The Varn Bridge opened in 1932.", "The Varn Bridge opened in 1931."


def converted(name, *rows):
    Path("rows.json").write_text(json.dumps(rows))
    subprocess.run([sys.executable, SCRIPT, name, "rows.json", "--out", "out", "--all"], check=True)
    if Path("out/claims.jsonl").exists():
        return read_labelled(Path("out"), TrainingClaim), list(read_pages(Path("out/pages.jsonl.gz")))
    return read_records(Path("out/answers.jsonl.gz"), LabelledAnswer)


def test_ragtruth():
    given = {"question": "When?", "passages": f"passage 1:{RIGHT}\n\npassage 2:It is long.\n\n"}
    label = {"start": 26, "end": 30, "label_type": "Evident Conflict"}
    [answer] = converted(
        "ragtruth",
        {"id": "1", "source_id": "7", "response": WRONG, "labels": [label]},
        {"source_id": "7", "task_type": "QA", "source_info": given},
    )
    assert (answer.prompt, answer.contexts) == ("When?", (RIGHT, "It is long."))
    assert [(error.span, error.kind) for error in answer.errors] == [((26, 30), "conflict")]


def test_summedits():
    row = {"id": "a", "doc": RIGHT, "original_summary": RIGHT}
    right, wrong = converted("summedits", row | {"summary": RIGHT, "label": 1}, row | {"summary": WRONG, "label": 0})
    assert (right.errors, [WRONG[slice(*error.span)] for error in wrong.errors]) == ((), ["1931."])


def test_fm2():
    evidence = {"gold_evidence": [{"text": RIGHT}], "retrieved_evidence": [{"text": "It is long."}, {"text": RIGHT}]}
    [claim], [page] = converted(
        "fm2", {"id": "a", "text": WRONG, "label": "REFUTES", "wikipedia_page": "Varn", **evidence}
    )
    assert (claim.label, claim.evidence[0].url) == (False, page.url)
    assert [each.text for each in page.paragraphs] == ["It is long.", RIGHT]


def test_factcheck_bench():
    evidence = {"auto_evidence": [[RIGHT], []], "auto_evidence_url": [["https://a.example/varn-bridge"], []]}
    sentence = {"claims": [WRONG, "It is loved."], "claims_factuality_label": [False, "unknown"], **evidence}
    [claim], [page] = converted("factcheck-bench", {"sentences": {"sentence1": sentence}})
    assert (claim.claim, claim.label, page.title) == (WRONG, False, "varn bridge")
