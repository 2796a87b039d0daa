"""Stated against token-probability confidence, and the bias toward "true", on a seeded and balanced sample.

    python benchmarks/llm_confidence.py PACK --model hf:HuggingFaceTB/SmolLM2-1.7B-Instruct

Each claim is assessed once, on the one passage that the index and the reranker put first. Replies are cached.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from longcheck.agent.inquiry import Assessment, Inquiry
from longcheck.agent.llm import LlmReasoner
from longcheck.agent.llm_prompts import assessment_request, show
from longcheck.agent.llm_stated import Judgement, read_judgement
from longcheck.cache import Cache
from longcheck.documents.pages import read_pages
from longcheck.errors import CheckError
from longcheck.graph.pool import Pool
from longcheck.models.chat import Chat, open_chat
from longcheck.models.chat.prompts import Prompts
from longcheck.models.encoders import Encoders
from longcheck.records import Evidence
from longcheck.search.index import PassageIndex
from longcheck.settings import Settings

PLAIN_PROMPT = """<evidence>{{ passage.title }}: {{ passage.text }}</evidence>
<claim>{{ claim }}</claim>
Is the claim true or false? Answer with one word: True or False."""
# The label and the confidence come first, and on a CPU the rest of the reply would take three times as long.
STATED_TOKENS = 16

Outcome = Assessment | Judgement | CheckError


def sample(pack: Path, each: int, seed: int) -> list[tuple[str, bool]]:
    """True and false claims in turn, so that every even-sized beginning is balanced."""
    rows = [json.loads(line) for line in (pack / "claims.jsonl").read_text(encoding="utf-8").splitlines()]
    chance = random.Random(seed)
    halves = [chance.sample([row for row in rows if row["label"] is label], each) for label in (True, False)]
    return [(row["claim"], row["label"]) for pair in zip(*halves, strict=True) for row in pair]


def with_best_passage(claims: Sequence[str], pack: Path, settings: Settings) -> list[Inquiry]:
    index, reranker = PassageIndex(), Encoders(settings, print).relevance
    index.add(read_pages(pack / "pages.jsonl.gz"))
    inquiries = []
    for claim in claims:
        found = index.find(claim, 15)
        scores, _ = reranker.encode([(claim, passage.text) for passage in found])
        best = found[int(scores.argmax())]
        evidence = Evidence(text=best.text, url=best.url, title=best.title, stance="neutral", quality=0.5)
        inquiries.append(Inquiry(claim, Pool((evidence,)), final=True))
    return inquiries


def by_probability(chat: Chat, settings: Settings, inquiries: Sequence[Inquiry]) -> list[Outcome]:
    # At a threshold of 1 no time goes on corrections.
    judged = LlmReasoner(chat, settings.model_copy(update={"threshold": 1.0}), knowledge=True).assess(inquiries)
    return list(judged)


def as_stated(chat: Chat, inquiries: Sequence[Inquiry]) -> list[Outcome]:
    def judge(inquiry: Inquiry) -> Outcome:
        request = assessment_request(Prompts(), inquiry, show(inquiry.pool.evidence, extras=0), knowledge=False)
        shortened = request.model_copy(update={"max_tokens": STATED_TOKENS})
        return chat.ask(shortened, lambda reply: read_judgement(reply, shown=1))

    return chat.each(judge, inquiries)


def row(name: str, outcomes: Sequence[Outcome], labels: Sequence[bool], threshold: float) -> str:
    read = [(each, label) for each, label in zip(outcomes, labels, strict=False) if not isinstance(each, CheckError)]
    true, false = ([each for each, label in read if label is wanted] for wanted in (True, False))
    wins = [(a.p_true > b.p_true) + (a.p_true == b.p_true) / 2 for a in true for b in false]
    guesses = [(each.p_true >= 0.5, label) for each, label in read]
    wrong = sum(guess != label for guess, label in guesses)
    f1 = [2 * right / max(2 * right + wrong, 1) for right in (guesses.count((side, side)) for side in (True, False))]
    green = [sum(each.p_true > 0.5 and each.confidence >= threshold for each in side) for side in (true, false)]
    cells = [
        name,
        f"{len(read)} of {len(outcomes)}",
        f"{sum(wins) / max(len(wins), 1):.2f}",
        f"{sum(f1) / 2:.2f}",
        f"{sum(guess for guess, _ in guesses) / max(len(read), 1):.0%}",
        f"{green[0]} of {len(true)}",
        f"{green[1]} of {len(false)}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path, help="a folder with claims.jsonl and pages.jsonl.gz")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--each", type=int, default=20, help="claims of each label")
    parser.add_argument("--stated-each", type=int, default=8, help="how many of them get the slower stated assessment")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    settings = Settings.load(model=given.model, base_url=given.base_url, confidence="probability")
    chat = open_chat(settings, Cache(settings.cache_dir), print)
    claims, labels = zip(*sample(given.pack, given.each, given.seed), strict=True)
    inquiries = with_best_passage(claims, given.pack, settings)

    def report(name: str, outcomes: Sequence[Outcome]) -> None:
        print(row(name, outcomes, labels, settings.threshold), flush=True)

    print('| confidence | replies read | AUC | macro-F1 | labelled "true" | true, shown green | false, shown green |')
    print("|---|---|---|---|---|---|---|")
    shipped = by_probability(chat, settings, inquiries)
    report("probability, as shipped", shipped)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "short_passage.j2").write_text(PLAIN_PROMPT, encoding="utf-8")
        plain = by_probability(chat, settings.model_copy(update={"prompts": Path(folder)}), inquiries)
    report('probability, plain "True or False" prompt', plain)
    report("probability, as shipped", shipped[: 2 * given.stated_each])
    report("stated", as_stated(chat, inquiries[: 2 * given.stated_each]))


if __name__ == "__main__":
    main()
