"""Loading a chat model and encoding its prompts, in the one way that checking and fine-tuning share."""

from collections.abc import Callable, Sequence
from typing import Any

from jinja2 import TemplateError

from longcheck.errors import InputError
from longcheck.models.chat.protocol import Message
from longcheck.models.chat.replies import one_line
from longcheck.models.hub import model_folder
from longcheck.settings import Settings


def load_pretrained(name: str, settings: Settings, notify: Callable[[str], None]) -> tuple[Any, Any]:
    """The tokenizer, and the frozen model on its device."""
    import torch
    from safetensors import SafetensorError
    from transformers import AutoModelForCausalLM, AutoTokenizer
    from transformers.utils import logging

    from longcheck.models.runtime import choose_runtime

    runtime = choose_runtime(settings)
    # Unlike the encoders, an LLM in float32 would not fit most GPUs.
    halved = settings.precision == "auto" and runtime.device == "cuda" and torch.cuda.is_bf16_supported()
    folder = model_folder(name, offline=settings.offline, notify=notify)
    logging.disable_progress_bar()
    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        if not tokenizer.chat_template:
            raise InputError(f"hf:{name} is not a chat model: its tokenizer has no chat template")
        dtype = torch.bfloat16 if halved else runtime.dtype
        model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
        return tokenizer, model.to(runtime.device).eval().requires_grad_(False)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"cannot load the model hf:{name}: {one_line(str(error), 200)}") from error


def context_length(model: Any) -> float:
    return getattr(model.config.get_text_config(), "max_position_embeddings", None) or float("inf")


def encode_prompt(tokenizer: Any, messages: Sequence[Message]) -> list[int]:
    turns = [message.model_dump() for message in messages]
    for turn in turns:
        for control in tokenizer.all_special_tokens:
            turn["content"] = turn["content"].replace(control, " ")
    try:
        encoded = tokenizer.apply_chat_template(turns, add_generation_prompt=True, enable_thinking=False)
    except TemplateError as error:
        raise InputError(f"the model's chat template rejects the prompt: {error}") from error
    return list(encoded["input_ids"])
