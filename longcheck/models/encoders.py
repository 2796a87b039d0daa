"""The three pretrained encoders: entailment, relevance and sentence similarity."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from longcheck.errors import InputError
from longcheck.models.hub import model_folder
from longcheck.models.packed import PackedEncoder, can_pack
from longcheck.models.runtime import Runtime, choose_runtime
from longcheck.settings import Settings

Pair = tuple[str, str]
LONGEST_PAIR = 320
_TOKENS_PER_BATCH = 1024
_RESERVED_PIECES = 1950


class PairEncoder(Protocol):
    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """For each pair of texts, the classifier's logits and the vector that they were read from."""


class CrossEncoder:
    def __init__(self, folder: Path, runtime: Runtime, *, packed: bool = True) -> None:
        from transformers import AutoModelForSequenceClassification

        self._tokenizer, self._model = _load(AutoModelForSequenceClassification, folder, runtime)
        self.labels: list[str] = [label.lower() for _, label in sorted(self._model.config.id2label.items())]
        self._packed = None
        if packed and runtime.device == "cpu" and can_pack(self._model.config):
            self._packed = PackedEncoder(self._model.base_model, LONGEST_PAIR)
            # In bfloat16 the logits would come in steps coarse enough to tie.
            self._head = torch.nn.Sequential(
                getattr(self._model, "pooler", None) or self._model.base_model.pooler, self._model.classifier
            ).float()

    @torch.no_grad()
    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        if not pairs:
            return torch.empty(0, len(self.labels)), torch.empty(0, self._model.config.hidden_size)
        first, second = map(list, zip(*pairs, strict=True))
        # A page that spells out "[SEP]" must not get to pass for the claim.
        tokens = self._tokenizer(
            first,
            second,
            truncation=True,
            max_length=LONGEST_PAIR,
            return_token_type_ids=True,
            split_special_tokens=True,
        )
        parts = [
            self._forward({name: values[batch] for name, values in tokens.items()})
            for batch in _batches([len(ids) for ids in tokens["input_ids"]])
        ]
        logits, vectors = (torch.cat(column).float().cpu() for column in zip(*parts, strict=True))
        return logits, vectors

    def _forward(self, tokens: dict[str, list[list[int]]]) -> tuple[Tensor, Tensor]:
        if self._packed:
            vectors = self._packed.first_tokens(tokens["input_ids"], tokens["token_type_ids"]).float()
            return self._head(vectors[:, None]), vectors
        wanted = {name: values for name, values in tokens.items() if name in self._tokenizer.model_input_names}
        batch = self._tokenizer.pad(wanted, return_tensors="pt").to(self._model.device)
        output = self._model(**batch, output_hidden_states=True)
        return output.logits, output.hidden_states[-1][:, 0]


class Entailment:
    """Reads (premise, hypothesis), with logits in the order entailment, neutral, contradiction."""

    def __init__(self, name: str, encoder: CrossEncoder) -> None:
        self._encoder = encoder
        stems = ("entail", "neutral", "contradict")
        self._order = [at for stem in stems for at, label in enumerate(encoder.labels) if label.startswith(stem)]
        if len(self._order) != len(stems):
            raise InputError(f"{name} is no NLI model: its labels must be entailment, neutral and contradiction")

    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        logits, vectors = self._encoder.encode(pairs)
        return logits[:, self._order], vectors


class Embedder:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        from transformers import AutoModel

        self._tokenizer, self._model = _load(AutoModel, folder, runtime)
        table = self._model.get_input_embeddings().weight.cpu()
        self._words = Tokenizer.from_str(self._tokenizer.backend_tokenizer.to_str())
        self._words.no_padding()
        self._table = (table - table.mean(0)).numpy()

    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        """The word's unit vector, and its rarity: vocabularies list the commonest words first."""
        pieces = self._words.encode(word, add_special_tokens=False).ids or [0]
        vector = self._table[pieces].sum(0)
        rank = pieces[0] - _RESERVED_PIECES if len(pieces) == 1 else len(self._table)
        return vector / np.linalg.norm(vector), math.log(max(50, rank)) ** 2

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors, so that a dot product is a cosine."""
        batch = self._tokenizer(list(texts), padding=True, truncation=True, max_length=256, return_tensors="pt")
        hidden = self._model(**batch.to(self._model.device)).last_hidden_state.float()
        return torch.nn.functional.normalize((hidden * batch["attention_mask"][..., None]).sum(1)).cpu()


class Encoders:
    """Each is loaded when first used."""

    def __init__(self, settings: Settings, notify: Callable[[str], None]) -> None:
        self._settings = settings
        self._notify = notify
        self.runtime = choose_runtime(settings)

    @cached_property
    def entailment(self) -> PairEncoder:
        name = self._settings.nli_model
        return Entailment(name, CrossEncoder(self._folder(name), self.runtime))

    @cached_property
    def relevance(self) -> PairEncoder:
        """Reads (query, passage); the last logit is the relevance."""
        return CrossEncoder(self._folder(self._settings.rerank_model), self.runtime)

    @cached_property
    def _embedder(self) -> Embedder:
        # Its texts are few and short, and padding in float32 cannot move a cosine.
        return Embedder(self._folder(self._settings.embedding_model), Runtime(self.runtime.device, torch.float32))

    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        return self._embedder.word(word)

    def embed(self, texts: Sequence[str]) -> Tensor:
        return self._embedder.embed(texts)

    def load(self) -> None:
        _ = self.entailment, self.relevance, self._embedder

    def _folder(self, name: str) -> Path:
        return model_folder(name, offline=self._settings.offline, notify=self._notify)


def _load(kind: Any, folder: Path, runtime: Runtime) -> tuple[Any, Any]:
    from transformers import AutoTokenizer
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model, found = kind.from_pretrained(
            folder, dtype=runtime.dtype, local_files_only=True, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    except Exception as error:  # a damaged file can raise anything, from any of three libraries
        raise InputError(f"cannot load the model in {folder}: {error}") from error
    if any("classifier" in name for name in found["missing_keys"]):
        raise InputError(f"the model in {folder} is no cross-encoder: it has no trained classifier")
    return tokenizer, model.to(runtime.device).eval().requires_grad_(False)


def _batches(lengths: Sequence[int]) -> Iterator[slice]:
    start = tokens = 0
    for at, length in enumerate(lengths):
        if tokens + length > _TOKENS_PER_BATCH:
            yield slice(start, at)
            start, tokens = at, 0
        tokens += length
    yield slice(start, len(lengths))
