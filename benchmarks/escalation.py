"""The tokens of `--escalate` against those of plain `--model`, on whole answers.

    python benchmarks/escalation.py PACK [--answers 100]

The server is a stand-in that counts with SmolLM2's tokenizer and settles every claim at its first request, which is
the cheapest that plain `--model` can be. Claims are found by the rules on both sides. It says nothing of accuracy.
"""

import argparse
import gzip
import json
import re
import sys
from itertools import islice
from pathlib import Path

from tokenizers import Tokenizer

from longcheck import Checker
from longcheck.models.hub import model_folder

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.chat import Raw, chat_server, completion, judged, last_message

TOKENS_AROUND_A_MESSAGE = 5


def reply(body: dict, tokenizer: Tokenizer) -> Raw:
    entries = [
        {"claim": int(number), "passages": [1, 2], "label": "false", "confidence": 0.9}
        for number in re.findall(r'<claim number="(\d+)">', last_message(body))
    ]
    text = json.dumps({"claims": entries}) if entries else judged("false", reason="The first passage says otherwise.")
    texts = [text, *(message["content"] for message in body["messages"])]
    raw = completion(text)
    raw.body["usage"] = {"total_tokens": sum(len(tokenizer.encode(each)) + TOKENS_AROUND_A_MESSAGE for each in texts)}
    return raw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--answers", type=int, default=100)
    given = parser.parse_args()
    with gzip.open(given.pack / "answers.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, islice(lines, given.answers)))
    folder = model_folder("HuggingFaceTB/SmolLM2-135M-Instruct", offline=False, notify=print)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    words = sum(len(row["response"].split()) for row in rows)
    with chat_server() as server:
        server.says(lambda body: reply(body, tokenizer))
        for escalate in (True, False):
            model = {"model": "stand-in", "base_url": server.url, "decomposer": "rules", "escalate": escalate}
            checker = Checker(**model, search="none", cache=False)
            reports = [checker.check(row["response"], question=row["prompt"], contexts=row["contexts"]) for row in rows]
            engines = [claim.engine for report in reports for claim in report.claims]
            tokens = sum(report.usage.tokens for report in reports)
            figures = {
                "escalate": escalate,
                "claims": len(engines),
                "share_sent": round(1 - engines.count("embedded") / len(engines), 3),
                "requests": sum(report.usage.model_calls for report in reports),
                "tokens": tokens,
                "tokens_a_word": round(tokens / words, 1),
            }
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
