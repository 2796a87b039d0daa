"""Stated against token-probability confidence, and the bias toward "true", on a seeded and balanced sample.

    python benchmarks/llm_confidence.py PACK --model hf:HuggingFaceTB/SmolLM2-1.7B-Instruct

Each claim is assessed once, on the passages that one search leaves in its pool. Replies are cached.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from longcheck import Checker
from longcheck.cache import Cache
from longcheck.errors import CheckError
from longcheck.evidence.pool import Pool
from longcheck.lab.labelled import LabelledClaim, read_labelled, sample_by_class
from longcheck.models.chat import Chat, open_chat
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner
from longcheck.verify.reasoner import Assessment, ReasonerInput

PLAIN_PROMPT = """<evidence>{{ passage.title }}: {{ passage.text }}</evidence>
<claim>{{ claim }}</claim>
Is the claim true or false? Answer with one word: True or False."""

Outcome = Assessment | CheckError


def with_pools(claims: Sequence[str], pack: Path) -> list[ReasonerInput]:
    report = Checker(sources=pack / "pages.jsonl.gz", max_searches=1).check(claims=claims)
    return [ReasonerInput(claim.text, Pool(claim.evidence), final=True) for claim in report.claims]


def assessed(chat: Chat, settings: Settings, reasoner_inputs: Sequence[ReasonerInput]) -> list[Outcome]:
    # At a threshold of 1 no time goes on naming the proof, or on corrections.
    judged = LlmReasoner(chat, settings.model_copy(update={"threshold": 1.0}), knowledge=True).assess(reasoner_inputs)
    return list(judged)


def row(name: str, outcomes: Sequence[Outcome], labels: Sequence[bool], threshold: float) -> str:
    read = [(each, label) for each, label in zip(outcomes, labels, strict=True) if not isinstance(each, CheckError)]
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
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    settings = Settings.load(
        model=given.model, base_url=given.base_url, precision=given.precision, confidence="probability"
    )
    chat = open_chat(settings, Cache(settings.cache_dir), print)
    labelled = read_labelled(given.pack, LabelledClaim)
    chosen = [labelled[at] for at in sample_by_class(labelled, {True: given.each, False: given.each}, given.seed)]
    labels = [each.label for each in chosen]
    reasoner_inputs = with_pools([each.claim for each in chosen], given.pack)

    def report(name: str, outcomes: Sequence[Outcome]) -> None:
        print(row(name, outcomes, labels, settings.threshold), flush=True)

    print('| confidence | replies read | AUC | macro-F1 | labelled "true" | true, shown green | false, shown green |')
    print("|---|---|---|---|---|---|---|")
    report("probability, as shipped", assessed(chat, settings, reasoner_inputs))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "short_passage.j2").write_text(PLAIN_PROMPT, encoding="utf-8")
        plain = assessed(chat, settings.model_copy(update={"prompts": Path(folder)}), reasoner_inputs)
    report('probability, plain "True or False" prompt', plain)
    report("stated", assessed(chat, settings.model_copy(update={"confidence": "stated"}), reasoner_inputs))


if __name__ == "__main__":
    main()
