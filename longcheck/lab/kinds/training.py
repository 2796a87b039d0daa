"""Fitting the classifier to written examples of talk, and to the packs' sentences as claims."""

import random
import re
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout

from longcheck.claims.draft import Draft
from longcheck.claims.framing import without_frame
from longcheck.claims.worthiness import MOST_DOUBT
from longcheck.files import write_whole
from longcheck.lab.packs import ANSWERS, answers_of, claims_of, kind_of
from longcheck.models.embedder import Embedder
from longcheck.models.sentence_classifier import KINDS, kind_logits, sentence_features
from longcheck.text.sentences import sentence_spans

_EXAMPLES = Path(__file__).with_name("examples.toml")
_PER_PATTERN, _PER_PACK = 26, 700
_WIDTH, _STEPS, _AT_ONCE = 64, 600, 32
# Nobody labelled the packs' talk, so their sentences that may be talk are left out.
_MAY_BE_TALK = re.compile(
    r"\b(?:I|me|here|passages?|documents?|provided|given|unable|information|mention\w*|hope|enjoy|sure|consult\w*)\b|[:?!]$",
    re.IGNORECASE,
)
_NOUN_PHRASE = re.compile(r"\b(?:about|of|for|on) ((?:the |a )?[\w-]{4,}(?: [\w-]{4,}){0,2})(?=[,.]|$| (?:and|in|to) )")
_ASKING = re.compile(r"(?:how|what|why|when|where|who) [\w ]{8,60}$")


@dataclass(frozen=True)
class _Example:
    text: str
    kind: str
    origin: str
    """Its pattern, or itself. Examples that share one are held out together."""


def train_classifier(packs: Sequence[Path], embedder: Embedder, out: Path) -> dict[str, float]:
    """Gives what a first fit does on the fifth that it was not shown. The weights are then fitted to all."""
    examples = _examples(packs, random.Random(0))
    texts = [each.text for each in examples]
    features = torch.cat(
        [sentence_features(embedder, texts[at : at + _AT_ONCE]) for at in range(0, len(texts), _AT_ONCE)]
    )
    kinds = torch.tensor([KINDS.index(each.kind) for each in examples])
    held = torch.tensor([zlib.crc32(each.origin.encode()) % 5 == 0 for each in examples])
    written = torch.tensor([each.origin != each.text for each in examples])
    is_skipped = kind_logits(_fit(features[~held], kinds[~held]), features).softmax(-1)[:, 0] <= MOST_DOUBT
    write_whole(out, save(_fit(features, kinds), metadata={"longcheck-sentence-kinds": '{"format": 1}'}))
    groups = {"talk": kinds > 0, "claims that sound like talk": (kinds == 0) & written, "the packs' claims": ~written}
    return {
        f"{name} skipped": round(is_skipped[held & among].float().mean().item(), 3) for name, among in groups.items()
    }


def _examples(packs: Sequence[Path], chance: random.Random) -> list[_Example]:
    sentences = [list(dict.fromkeys(_sentences(pack))) for pack in packs]
    plain = [each for found in sentences for each in chance.sample(found, min(_PER_PACK, len(found)))]
    prompts = [each.prompt for pack in packs if kind_of(pack) == ANSWERS for each in answers_of(pack, "reader", 0)]
    written = tomllib.loads(_EXAMPLES.read_text(encoding="utf-8"))
    slots = {
        "t": [phrase for found in sentences for each in found for phrase in _NOUN_PHRASE.findall(each)] or ["it"],
        "q": [prompt for prompt in prompts if _ASKING.match(prompt)] or ["how it works"],
        "s": written["sources"],
    }

    def filled(pattern: str) -> str:
        text = re.sub(r"\{([^{}]*)\}", lambda choice: chance.choice(choice[1].split("|")), pattern)
        text = re.sub(r"<(\w)>", lambda slot: chance.choice(slots[slot[1]]), text).replace(" '", "'")
        return text[0].upper() + text[1:]

    examples = [
        _Example(filled(pattern), kind, f"pattern {pattern}")
        for kind, patterns in written["kinds"].items()
        for pattern in patterns
        for _ in range(_PER_PATTERN)
    ]
    return list(dict.fromkeys([*examples, *(_Example(text, "claim", text) for text in plain)]))


def _sentences(pack: Path) -> Iterator[str]:
    if kind_of(pack) == ANSWERS:
        texts = [line for answer in answers_of(pack, "reader", 0) for line in answer.response.splitlines()]
    else:
        texts = [claim.claim for claim in claims_of(pack, "reader", 0)]
    for text in texts:
        for start, end in sentence_spans(text):
            sentence = re.sub(r"^(?:\d+\.|[-*•]) *| ?\([Pp]assage \d\)", "", text[start:end])
            if len(sentence.split()) > 1 and not _MAY_BE_TALK.search(sentence):
                yield without_frame(Draft.of(sentence).trimmed()).text


def _fit(features: Tensor, kinds: Tensor) -> dict[str, Tensor]:
    torch.manual_seed(0)
    layers = torch.nn.ModuleDict(
        {"hidden": torch.nn.Linear(features.shape[1], _WIDTH), "output": torch.nn.Linear(_WIDTH, len(KINDS))}
    )
    weights = dict(layers.named_parameters())
    optimiser = torch.optim.AdamW(weights.values(), lr=0.01, weight_decay=0.05)
    for _ in range(_STEPS):
        drawn = torch.randint(len(kinds), (256,))
        optimiser.zero_grad()
        cross_entropy(kind_logits(weights, dropout(features[drawn], 0.3)), kinds[drawn]).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return {name: weight.detach() for name, weight in weights.items()}
