"""A model run in this process, by transformers."""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any

from longcheck.errors import CheckError, InputError
from longcheck.models.chat.adapter import Adapter
from longcheck.models.chat.loading import context_length, encode_prompt, load_pretrained
from longcheck.models.chat.protocol import CONTEXT_OVERFLOW, TOP_TOKENS, ChatReply, ChatRequest, Message
from longcheck.models.chat.replies import first_word_at
from longcheck.settings import Settings

REMEMBERED_PROMPTS = 4
# Other architectures may reach into a layer for its weights.
_PLAIN_LINEAR_LAYERS = ("llama", "mistral", "qwen2", "qwen3")


class InProcessModel:
    """Decodes greedily, one request at a time, and reads again only what is new in a prompt."""

    def __init__(self, name: str, settings: Settings, notify: Callable[[str], None]) -> None:
        if not name:
            raise InputError("--model hf: needs a hub name or a folder after the colon")
        self._name = name
        self._settings = settings
        self._notify = notify
        self._adapter = Adapter(settings.adapter) if settings.adapter else None
        self._busy = threading.Lock()
        self._memories: dict[Message, tuple[list[int], Any]] = {}

    @cached_property
    def identity(self) -> str:
        folder = Path(self._name).expanduser()
        files = sorted(path for path in folder.iterdir() if path.is_file()) if folder.is_dir() else []
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        version = f" {hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]}" if stamps else ""
        adapted = f" with adapter {self._adapter.digest}" if self._adapter else ""
        return f"hf:{self._name}{version}{adapted} in {self._settings.precision} precision"

    def complete(self, request: ChatRequest) -> ChatReply:
        with self._busy:
            tokenizer, model = self._loaded
            prompt = encode_prompt(tokenizer, request.messages)
            room = context_length(model)
            if len(prompt) + request.max_tokens > room:
                raise CheckError(CONTEXT_OVERFLOW, f"the prompt is too long for the model's {room} tokens")
            output = self._generate(prompt, request)
            written = output.sequences[0, len(prompt) :].tolist()
            return ChatReply(
                text=tokenizer.decode(written, skip_special_tokens=True),
                cut_off=len(written) == request.max_tokens and written[-1] not in tokenizer.all_special_ids,
                first_tokens=self._first_tokens(written, output.logits) if request.probabilities else {},
                tokens=len(prompt) + len(written),
            )

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from longcheck.models.linear import quicken
        from longcheck.models.runtime import choose_runtime

        tokenizer, model = load_pretrained(self._name, self._settings, self._notify)
        if self._adapter:
            model = self._adapter.merged_into(model, self._name)
        runtime = choose_runtime(self._settings)
        if runtime.device == "cpu" and model.config.model_type in _PLAIN_LINEAR_LAYERS:
            quicken(model, int8=runtime.int8)
        return tokenizer, model

    def _generate(self, prompt: list[int], request: ChatRequest) -> Any:
        import torch

        tokenizer, model = self._loaded
        ids = torch.tensor([prompt], device=model.device)

        def has_first_word(so_far: Any, *_: Any, **__: Any) -> Any:
            written = tokenizer.decode(so_far[0, len(prompt) :], skip_special_tokens=True)
            return torch.tensor([first_word_at([written]) is not None], device=model.device)

        try:
            output = model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                cache=self._recall(request.messages[0], prompt),
                max_new_tokens=request.max_tokens,
                do_sample=False,
                pad_token_id=tokenizer.eos_token_id,
                return_dict_in_generate=True,
                output_logits=request.probabilities,
                stopping_criteria=[has_first_word] if request.probabilities else None,
            )
        except torch.OutOfMemoryError as error:
            raise CheckError(CONTEXT_OVERFLOW, "the prompt is too long for the device's memory") from error
        memory = output.cache
        if getattr(memory, "is_croppable", False) and not any(memory.is_sliding):
            self._memories[request.messages[0]] = prompt, memory
            self._memories = dict(list(self._memories.items())[-REMEMBERED_PROMPTS:])
        return output

    def _recall(self, instructions: Message, prompt: list[int]) -> Any:
        """The attention cache for as much of the prompt as the last one with these instructions shared."""
        read, memory = self._memories.pop(instructions, ([], None))
        shared = sum(takewhile(bool, map(eq, read, prompt[:-1])))
        if not shared:
            return None
        if surplus := memory.get_seq_length() - shared:
            memory.crop(-surplus)
        return memory

    def _first_tokens(self, written: list[int], logits: Any) -> dict[str, float]:
        tokenizer, _ = self._loaded
        place = first_word_at([tokenizer.decode([token], skip_special_tokens=True) for token in written])
        if place is None:
            return {}
        chances, tokens = logits[place][0].float().softmax(-1).topk(TOP_TOKENS)
        found: dict[str, float] = {}
        for token, chance in zip(tokens.tolist(), chances.tolist(), strict=True):
            text = tokenizer.decode([token])
            found[text] = found.get(text, 0.0) + chance
        return found
