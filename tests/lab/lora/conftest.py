import json
from pathlib import Path

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast, Qwen3Config

from longcheck.cli import main
from longcheck.files import shipped_folder

# As Qwen3's does, it opens the reply with an empty thought when thinking is off.
TEMPLATE = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}{% endif %}"
)


@pytest.fixture(scope="session")
def tokenizer():
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=["<|im_start|>", "<|im_end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    prompts = [path.read_text(encoding="utf-8") for path in sorted(shipped_folder("prompts").glob("*.j2"))]
    pieces.train_from_iterator([*prompts, "True", "False", "Unknown"], trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=pieces, bos_token="<|im_start|>", eos_token="<|im_end|>", chat_template=TEMPLATE
    )


@pytest.fixture(scope="session")
def make_qwen(tokenizer, tmp_path_factory):
    """The folder of a tiny Qwen3 with random weights."""

    def made(seed=0, **changes):
        torch.manual_seed(seed)
        shape = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 16} | changes
        config = Qwen3Config(
            vocab_size=len(tokenizer),
            num_attention_heads=4,
            num_key_value_heads=2,
            initializer_range=0.15,
            eos_token_id=tokenizer.eos_token_id,
            **shape,
        )
        folder = tmp_path_factory.mktemp("qwen")
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return made


@pytest.fixture(scope="session")
def qwen(make_qwen):
    return make_qwen()


@pytest.fixture
def records_from(capsys):
    """The Alpaca records that the command makes of a path, or of rows that are first saved as JSON Lines."""

    def made(data, *options):
        if isinstance(data, list):
            Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in data))
            data = "rows.jsonl"
        assert main(["finetune", str(data), "--records", "-", *options]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return made


@pytest.fixture
def refusal(capsys):
    """The one line with which a command is refused."""

    def refused(*arguments):
        capsys.readouterr()
        assert main(list(map(str, arguments))) == 2
        last = capsys.readouterr().err.splitlines()[-1]
        assert last.startswith("longcheck: error: ")
        return last

    return refused
