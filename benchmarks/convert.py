"""A public set's own files to the folder that `longcheck eval` and `longcheck train` read.

    python benchmarks/convert.py ragtruth response.jsonl source_info.jsonl --out ragtruth
    python benchmarks/convert.py summedits summedits_*.json --out summedits
    python benchmarks/convert.py fm2 dev.jsonl test.jsonl --out fm2
    python benchmarks/convert.py factcheck-bench factcheck-GPT-benchmark.jsonl --out factcheck-bench

It keeps the rows behind the figures in docs/, which development_rows.json names. --all keeps every row, and with it
those that the shipped weights were trained on.
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import urlsplit

Files = dict[str, list[dict]]
Keep = Callable[[str], bool]
_PROMPTS = {"Summary": "Summarize the news article.", "Data2txt": "Write an overview of the business from its record."}


def ragtruth(rows: list[dict], keep: Keep) -> Files:
    sources = {row["source_id"]: row for row in rows if "source_info" in row}
    answers = []
    for row in (row for row in rows if "response" in row and keep(row["id"])):
        task, given = (sources[row["source_id"]][field] for field in ("task_type", "source_info"))
        if task == "QA":
            prompt, contexts = given["question"], re.split(r"(?m)^passage \d+:", given["passages"])[1:]
        else:
            prompt, contexts = _PROMPTS[task], [given if task == "Summary" else json.dumps(given, ensure_ascii=False)]
        errors = [
            {
                "span": [each["start"], each["end"]],
                "kind": "conflict" if "Conflict" in each["label_type"] else "unsupported",
            }
            for each in row["labels"]
        ]
        answer = {"id": row["id"], "source": row["source_id"], "prompt": prompt, "response": row["response"]}
        answers.append(answer | {"contexts": [each.strip() for each in contexts], "errors": errors})
    return {"answers.jsonl.gz": answers}


def summedits(rows: list[dict], keep: Keep) -> Files:
    sources = {text: number for number, text in enumerate(dict.fromkeys(row["doc"] for row in rows))}
    answers = [
        {
            "id": row["id"],
            "source": sources[row["doc"]],
            "response": row["summary"],
            "contexts": [row["doc"]],
            "errors": [] if row["label"] else list(_edits(row["original_summary"], row["summary"])),
        }
        for row in rows
        if keep(row["id"])
    ]
    return {"answers.jsonl.gz": answers}


def _edits(original: str, edited: str) -> Iterator[dict]:
    """People judged only the whole summary. A deletion is marked on the word that follows it."""
    words = list(re.finditer(r"\S+", edited))
    for change, _, _, start, end in SequenceMatcher(None, original.split(), edited.split(), False).get_opcodes():
        if change != "equal":
            marked = words[start:end] or words[start : start + 1] or words[-1:]
            yield {"span": [marked[0].start(), marked[-1].end()], "kind": None}


def fm2(rows: list[dict], keep: Keep) -> Files:
    pages, claims = [], []
    for row in (row for row in rows if keep(row["id"])):
        url = f"https://en.wikipedia.org/wiki/{row['wikipedia_page'].replace(' ', '_')}"
        pages += [
            (url, row["wikipedia_page"], each["text"]) for each in row["retrieved_evidence"] + row["gold_evidence"]
        ]
        is_true = row["label"] == "SUPPORTS"
        stance = "completely-support" if is_true else "refute"
        evidence = [{"url": url, "text": each["text"], "stance": stance} for each in row["gold_evidence"]]
        claims.append({"claim": row["text"], "label": is_true, "evidence": evidence})
    return {"claims.jsonl": claims, "pages.jsonl.gz": _joined(pages)}


def factcheck_bench(rows: list[dict], keep: Keep) -> Files:
    pages, claims = [], []
    for number, row in enumerate(rows):
        for sentence in row["sentences"].values() if keep(str(number)) else ():
            fields = ("claims", "claims_factuality_label", "auto_evidence_url", "auto_evidence")
            for claim, label, urls, texts in zip(*map(sentence.get, fields), strict=False):
                pages += [(url, _title(url), text) for url, text in zip(urls, texts, strict=False)]
                claims += [{"claim": claim, "label": label, "document": number}] if isinstance(label, bool) else []
    return {"claims.jsonl": claims, "pages.jsonl.gz": _joined(pages)}


def _title(url: str) -> str:
    return re.sub(r"[-_]+", " ", Path(urlsplit(url).path).stem)


def _joined(passages: list[tuple[str, str, str]]) -> list[dict]:
    pages: dict[tuple[str, str], list[str]] = {}
    for url, title, text in dict.fromkeys(passages):
        pages.setdefault((url, title), []).append(text)
    return [{"url": url, "title": title, "text": "\n\n".join(texts)} for (url, title), texts in pages.items()]


def _rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return json.load(file) if path.suffix == ".json" else [json.loads(line) for line in file if line.strip()]


def main() -> None:
    sets = {each.__name__.replace("_", "-"): each for each in (ragtruth, summedits, fm2, factcheck_bench)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=sets)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--all", action="store_true")
    given = parser.parse_args()
    wanted = json.loads(Path(__file__).with_name("development_rows.json").read_bytes())[given.set].split()
    files = sets[given.set](
        [row for path in given.files for row in _rows(path)], lambda key: given.all or key in wanted
    )
    given.out.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        with (gzip.open if name.endswith(".gz") else open)(given.out / name, "wt", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        print(f"{name}: {len(rows)} rows")


if __name__ == "__main__":
    main()
