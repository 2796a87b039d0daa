"""The embedding model: through the packed pass where that is the whole model, else through sentence-transformers."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from longcheck.errors import InputError
from longcheck.models.hub import MEAN_POOLED, missing_modules, model_folder, sentence_modules
from longcheck.models.packed import PackedTransformer, can_pack
from longcheck.models.runtime import Runtime

_LONGEST_SENTENCE = 256
_RESERVED_PIECES = 1950
_PLAIN_MODULES = ((), ("Transformer", "Pooling"), ("Transformer", "Pooling", "Normalize"))


class SentenceModel(Protocol):
    tokenizer: Tokenizer
    word_table: Tensor

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """One for each text, of any length."""


class Embedder:
    def __init__(self, model: SentenceModel) -> None:
        self._model = model
        table = model.word_table.float().cpu()
        self._table = (table - table.mean(0)).numpy()

    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        """The word's unit vector, and its rarity: vocabularies list the commonest words first."""
        pieces = self._model.tokenizer.encode(word, add_special_tokens=False).ids or [0]
        vector = self._table[pieces].sum(0)
        rank = pieces[0] - _RESERVED_PIECES if len(pieces) == 1 else len(self._table)
        return vector / np.linalg.norm(vector), math.log(max(50, rank)) ** 2

    def embed(self, texts: Sequence[str]) -> Tensor:
        """Unit vectors, so that a dot product is a cosine."""
        return torch.nn.functional.normalize(self._model.vectors(texts))


def load_embedder(name: str, device: str, *, offline: bool, notify: Callable[[str], None]) -> Embedder:
    folder = model_folder(name, offline=offline, notify=notify)
    model: SentenceModel
    try:
        missing = ", ".join(missing_modules(folder))
        lack = f"the model {name} lacks its {missing}: download it again, without --offline"
        if can_pack(folder, classifier=False) and _is_plain_mean(folder):
            if missing and name not in MEAN_POOLED:
                notify(f"{lack}. Until then it is mean-pooled")
            model = _PackedModel(folder)
        elif missing:
            raise InputError(lack)
        else:
            model = _LibraryModel(folder, device)
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise anything, from any of four libraries
        raise InputError(f"cannot load the model in {folder}: {error}") from error
    model.tokenizer.no_padding()
    model.tokenizer.enable_truncation(_LONGEST_SENTENCE)
    model.tokenizer.encode_special_tokens = True
    return Embedder(model)


class _PackedModel:
    def __init__(self, folder: Path) -> None:
        # Its texts are few and short, so neither a GPU nor a lower precision would pay.
        self._model = PackedTransformer(folder, Runtime("cpu", torch.float32), _LONGEST_SENTENCE)
        self.tokenizer = self._model.tokenizer
        self.word_table = self._model.word_table

    def vectors(self, texts: Sequence[str]) -> Tensor:
        return self._model.token_sums(list(map(self.tokenizer.encode, texts)))


class _LibraryModel:
    def __init__(self, folder: Path, device: str) -> None:
        # Imported late, since it takes seconds and the default model does without.
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._model: Any = SentenceTransformer(
            str(folder), device=device, local_files_only=True, model_kwargs={"dtype": torch.float32}
        )
        # A copy, because the library sets its own tokenizer's padding on every call.
        tokenizer = self._model.tokenizer
        self.tokenizer = Tokenizer.from_str(getattr(tokenizer, "backend_tokenizer", tokenizer).to_str())
        transformer: Any = self._model.transformers_model
        words: Any = transformer.get_input_embeddings() if transformer else self._model[0].embedding
        self.word_table: Tensor = words.weight.detach()

    def vectors(self, texts: Sequence[str]) -> Tensor:
        # Like is compared with like, so all get one prompt: the default, or else the one for queries.
        vectors: Tensor = self._model.encode_query(
            list(texts), prompt_name=self._model.default_prompt_name, convert_to_tensor=True, show_progress_bar=False
        )
        return vectors.float().cpu()


def _is_plain_mean(folder: Path) -> bool:
    """Whether its sentence-transformers files ask for no more than the mean of the tokens' vectors."""
    modules = sentence_modules(folder)
    if tuple(kind for kind, _ in modules) not in _PLAIN_MODULES:
        return False
    pooling = _config(folder / modules[1][1] / "config.json") if modules else {}
    # Older files have a switch for each mode.
    switches = [key for key, is_on in pooling.items() if key.startswith("pooling_mode_") and is_on]
    whole = _config(folder / "config_sentence_transformers.json")
    return (
        pooling.get("pooling_mode", switches) in ("mean", ["mean"], ["pooling_mode_mean_tokens"], [])
        and not any((whole.get("prompts") or {}).values())
        and not whole.get("truncate_dim")
        and not _config(folder / "sentence_bert_config.json").get("do_lower_case")
    )


def _config(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
