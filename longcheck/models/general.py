"""Any cross-encoder that transformers can load, on any device."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from longcheck.errors import InputError
from longcheck.models.classified import Classified
from longcheck.models.reader_adapter import ReaderAdapter
from longcheck.models.runtime import Runtime


class GeneralTransformer:
    def __init__(self, folder: Path, runtime: Runtime, adapter: ReaderAdapter | None = None) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        model, found = AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=runtime.dtype, local_files_only=True, output_loading_info=True
        )
        if any("classifier" in name for name in found["missing_keys"]):
            raise InputError(f"the model in {folder} is no cross-encoder: it has no trained classifier")
        if adapter:
            for name, parameter in model.named_parameters():
                parameter.data.copy_(adapter.merged(name.removeprefix(f"{model.base_model_prefix}."), parameter.data))
        self._model = model.to(runtime.device).eval().requires_grad_(False)
        self._wrapper: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self.tokenizer: Tokenizer = self._wrapper.backend_tokenizer
        self.labels: list[str] = [label.lower() for _, label in sorted(model.config.id2label.items())]

    def classify(self, texts: Sequence[Encoding]) -> Classified:
        output = self._model(**self._inputs(texts), output_hidden_states=True)
        tokens = [rows[: len(text)] for rows, text in zip(output.hidden_states[-2].cpu(), texts, strict=True)]
        return Classified(output.logits.float().cpu(), output.hidden_states[-1][:, 0].float().cpu(), tokens)

    def _inputs(self, texts: Sequence[Encoding]) -> dict[str, Tensor]:
        columns = {
            "input_ids": ([text.ids for text in texts], self._wrapper.pad_token_id),
            "attention_mask": ([text.attention_mask for text in texts], 0),
        }
        if "token_type_ids" in self._wrapper.model_input_names:
            columns["token_type_ids"] = ([text.type_ids for text in texts], 0)
        return {
            name: pad_sequence(list(map(torch.tensor, rows)), True, filler).to(self._model.device)
            for name, (rows, filler) in columns.items()
        }
