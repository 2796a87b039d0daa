"""The loss on answer tokens, reading the instructions and examples that prompts share once for many of them."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

TOKENS_AT_ONCE = 1024
"""Bounds the memory, whatever the batch size. Only a longer record goes beyond it, alone."""

_IGNORED = -100


class SampleTokens(NamedTuple):
    prompt: tuple[int, ...]
    answer: tuple[int, ...]

    @property
    def size(self) -> int:
        return len(self.prompt) + len(self.answer)


def passes(batch: Sequence[SampleTokens], *, sharing: bool) -> Iterator[list[SampleTokens]]:
    """Groups that fit in memory, and in which padding and lost sharing cost less than a group more would."""

    def cost(group: Sequence[SampleTokens]) -> int:
        shared = _shared_length(group) if sharing else 0
        return shared + len(group) * (max(each.size for each in group) - shared)

    group: list[SampleTokens] = []
    for each in sorted(batch, key=lambda each: each.size):
        if group and cost([*group, each]) > min(TOKENS_AT_ONCE, cost(group) + each.size):
            yield group
            group = []
        group.append(each)
    yield group


def can_share(model: Any) -> bool:
    """Not where layers keep a window or a running state, rather than every token's keys and values."""
    memory = DynamicCache(config=model.config)
    return bool(memory.is_croppable and not any(memory.is_sliding))


def answer_loss(model: Any, group: Sequence[SampleTokens], *, sharing: bool) -> torch.Tensor:
    """Summed over the group's answer tokens."""
    shared = _shared_length(group) if sharing and len(group) > 1 else 0
    options: dict[str, Any] = {"use_cache": bool(shared)}
    if shared:
        # Gradients flow back through these keys and values, so the result is that of reading each prompt whole.
        opening = torch.tensor([group[0].prompt[:shared]], device=model.device)
        options["cache"] = model(opening, use_cache=True, logits_to_keep=1).cache
        options["cache"].batch_repeat_interleave(len(group))
    # Padding comes last, where no real token attends to it.
    read = [torch.tensor((prompt + answer)[shared:-1]) for prompt, answer in group]
    wanted = [torch.tensor((_IGNORED,) * (len(prompt) - shared - 1) + answer) for prompt, answer in group]
    ids = pad_sequence(read, batch_first=True).to(model.device)
    targets = pad_sequence(wanted, batch_first=True, padding_value=_IGNORED).to(model.device)
    places = (targets != _IGNORED).any(0).nonzero()[:, 0]
    logits = model(ids, logits_to_keep=places, **options).logits
    taught = targets[:, places] != _IGNORED
    return torch.nn.functional.cross_entropy(logits[taught].float(), targets[:, places][taught], reduction="sum")


def _shared_length(group: Sequence[SampleTokens]) -> int:
    """Short of a prompt's last token, which predicts the answer's first."""
    prompts = [each.prompt[:-1] for each in group]
    return sum(takewhile(bool, (a == b for a, b in zip(min(prompts), max(prompts), strict=False))))
