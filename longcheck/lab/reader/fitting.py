"""One pass of the adapter over its examples, from wherever an earlier run stopped."""

import io
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from longcheck.files import write_whole
from longcheck.lab.reader.examples import ReaderExample
from longcheck.lab.reader.trainable import TrainableReader

_PER_STEP = 12
# An example under this loss is learned from only now and then, and counts for more when it is.
_EASY_LOSS = 0.5
# The half of a low-rank pair that starts at zero, and the new heads, have further to go.
_RATES = {".down": 2e-4, ".up": 5e-4, "classifier.": 2e-4, "heads.": 2e-3}
_WARM_UP_STEPS = 20
_SHARE_OF_DECAY = 0.6
_STEPS_PER_CHECKPOINT = 5


def fit_reader(
    model: TrainableReader,
    examples: Sequence[ReaderExample],
    seed: int,
    checkpoint: Path,
    advance: Callable[[int, int], None],
) -> dict[str, float]:
    """Gives the mean stance loss by kind over the last fifth, each example's taken before it was learned from."""
    order = random.Random(seed).sample(examples, len(examples))
    steps = [order[start : start + _PER_STEP] for start in range(0, len(order), _PER_STEP)]
    groups = [[tensor for name, tensor in model.parameters.items() if part in name] for part in _RATES]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0, fused=True
    )
    losses: list[tuple[str, float]] = []
    if checkpoint.exists():
        stored = torch.load(checkpoint, weights_only=True)
        optimiser.load_state_dict(stored["optimiser"])
        losses = stored["losses"]
        for name, tensor in model.parameters.items():
            tensor.data.copy_(stored["parameters"][name])
    with _workers() as workers:
        for done in range(-(-len(losses) // _PER_STEP), len(steps)):
            share = min(1, (done + 1) / _WARM_UP_STEPS, (1 - done / len(steps)) / _SHARE_OF_DECAY)
            for group, rate in zip(optimiser.param_groups, _RATES.values(), strict=True):
                group["lr"] = rate * share
            chance = random.Random(f"{seed} {done}")
            longest_first = sorted(steps[done], key=lambda each: -len(each.premise))
            learned = workers.map(partial(_gradients, model), longest_first, [chance.random() for _ in steps[done]])
            for example, (stance, gradients) in zip(longest_first, learned, strict=True):
                losses.append((example.kind, stance))
                for tensor, gradient in zip(model.parameters.values(), gradients, strict=False):
                    if gradient is not None:
                        tensor.grad = gradient if tensor.grad is None else tensor.grad + gradient
            torch.nn.utils.clip_grad_norm_(model.parameters.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if (done + 1) % _STEPS_PER_CHECKPOINT == 0 or done + 1 == len(steps):
                state = io.BytesIO()
                stored = {"parameters": model.parameters, "optimiser": optimiser.state_dict(), "losses": losses}
                torch.save(stored, state)
                write_whole(checkpoint, state.getvalue())
            advance(done + 1, len(steps))
    by_kind: dict[str, list[float]] = {}
    for kind, stance in losses[len(losses) * 4 // 5 :]:
        by_kind.setdefault(kind, []).append(stance)
    return {kind: round(sum(values) / len(values), 3) for kind, values in sorted(by_kind.items())}


def _gradients(model: TrainableReader, example: ReaderExample, draw: float) -> tuple[float, Sequence[Tensor | None]]:
    """Its stance loss, and a gradient for each parameter if the draw has it learned from."""
    parts = model.losses(example)
    share_learned = min(1, parts.sum().item() / _EASY_LOSS)
    if draw >= share_learned:
        return parts[0].item(), []
    loss = parts.sum() / share_learned / _PER_STEP
    return parts[0].item(), torch.autograd.grad(loss, list(model.parameters.values()), allow_unused=True)


@contextmanager
def _workers() -> Iterator[ThreadPoolExecutor]:
    """An example for each thread is quicker than all threads on one example, and sums in the same order."""
    threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as workers:
            torch.set_num_threads(1)
            yield workers
    finally:
        torch.set_num_threads(threads)
