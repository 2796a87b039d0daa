"""From labelled claims to Alpaca records, by the reasoner's own request builders."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from longcheck.documents.jsonl import stored_pages
from longcheck.errors import InputError
from longcheck.evidence.pool import Pool
from longcheck.lab.labelled import TrainingClaim
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.lab.lora.reading import read_data
from longcheck.models.chat.opening import wants_short_replies
from longcheck.models.chat.prompts import Prompts
from longcheck.records import Evidence
from longcheck.settings import Settings
from longcheck.verify import llm_prompts, llm_short
from longcheck.verify.llm_prompts import assessment_request, passage_request, show
from longcheck.verify.reasoner import ReasonerInput

_SURE, _UNSURE = 0.9, 0.2
_GOLD_QUALITY = 0.9


@dataclass(frozen=True)
class _Sample:
    claim: str
    label: bool
    evidence: tuple[Evidence, ...]
    answer: bool | None
    """None when the evidence does not say."""


def records_of(path: Path, settings: Settings, sample: int | None, seed: int) -> list[AlpacaRecord]:
    items = read_data(path)
    claims = [item for item in items if isinstance(item, TrainingClaim)]
    titles = _titles(path.with_name("pages.jsonl.gz")) if path.name == "claims.jsonl" else {}
    found: list[_Sample | AlpacaRecord] = [item for item in items if isinstance(item, AlpacaRecord)]
    found += _samples(claims, titles)
    if not found:
        raise InputError(f"{path} holds nothing to train on: its claims are unverifiable, and have no evidence")
    prompts, worded = Prompts(settings.prompts), _short_record if wants_short_replies(settings) else _stated_record
    chosen = found if sample is None else _even_sample(found, sample, seed)
    return [worded(prompts, each) if isinstance(each, _Sample) else each for each in chosen]


def _titles(pages: Path) -> dict[str, str]:
    try:
        return {page.url: page.title for page in stored_pages(pages)} if pages.is_file() else {}
    except (InputError, OSError) as error:
        raise InputError(f"cannot read {pages}: {error}") from error


def _samples(claims: Sequence[TrainingClaim], titles: Mapping[str, str]) -> Iterator[_Sample]:
    pools = [_passages(claim, titles) for claim in claims]
    for at, (claim, evidence) in enumerate(zip(claims, pools, strict=True)):
        answer = None if claim.verdict == "unverifiable" else claim.label
        if answer is not None:
            yield _Sample(claim.claim, claim.label, (), answer)
        if not evidence:
            continue
        yield _Sample(claim.claim, claim.label, evidence, answer)
        # Taught on gold evidence alone, a model would forget that a search can miss.
        stray = pools[(at + len(pools) // 2) % len(pools)]
        if stray and {item.url or item.text for item in stray}.isdisjoint(item.url or item.text for item in evidence):
            yield _Sample(claim.claim, claim.label, stray, None)


def _passages(claim: TrainingClaim, titles: Mapping[str, str]) -> tuple[Evidence, ...]:
    """One for each page, so that a prompt's few places hold as much of the proof as they can."""
    pages = defaultdict(list)
    for gold in claim.evidence:
        if gold.stance != "irrelevant":
            pages[gold.url].append(gold.text)
    return tuple(
        Evidence(text=" ".join(texts), url=url, title=titles.get(url, ""), stance="neutral", quality=_GOLD_QUALITY)
        for url, texts in pages.items()
    )


def _even_sample(found: Sequence[_Sample | AlpacaRecord], size: int, seed: int) -> list[_Sample | AlpacaRecord]:
    """Takes each kind in turn while it lasts: from few records, a model would mostly learn which answer is common."""
    if size > len(found):
        raise InputError(f"cannot sample {size} records: there are {len(found)}")
    seen: Counter[object] = Counter()

    def turn(each: _Sample | AlpacaRecord) -> int:
        kind = (each.answer, bool(each.evidence)) if isinstance(each, _Sample) else None
        seen[kind] += 1
        return seen[kind]

    return sorted(random.Random(seed).sample(found, len(found)), key=turn)[:size]


def _short_record(prompts: Prompts, sample: _Sample) -> AlpacaRecord:
    passages = show([[each] for each in sample.evidence[: llm_short.MAX_PASSAGES]], extras=0)
    request = passage_request(prompts, sample.claim, llm_short.as_one(passages)._asdict() if passages else None)
    word = "Unknown" if sample.answer is None else str(sample.answer)
    # The reasoner reads one word. Learning to stop after it would also cut the model's queries short.
    return AlpacaRecord.answering(request.messages, word, len(word))


def _stated_record(prompts: Prompts, sample: _Sample) -> AlpacaRecord:
    passages = show([[each] for each in sample.evidence[: llm_prompts.MAX_PASSAGES]], extras=0)
    reasoner_input = ReasonerInput(sample.claim, Pool(sample.evidence))
    request = assessment_request(prompts, reasoner_input, passages, knowledge=not passages)
    settled = sample.answer is not None
    reply = {
        "label": "true" if sample.label else "false",  # the best guess, settled or not
        "confidence": _SURE if settled else _UNSURE,
        "passages": [passage["number"] for passage in passages if settled],
        "reason": "",
        "query": None if settled else sample.claim,
        "correction": None,
    }
    output = json.dumps(reply, ensure_ascii=False)
    # The data has no reasons, queries or corrections, so the model keeps its own.
    return AlpacaRecord.answering(request.messages, output, output.index(' "reason"'))
