import json
import math
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM

from longcheck.batch.file_bundle import Unpacked, pack
from longcheck.cache import Cache
from longcheck.cli import main
from longcheck.errors import InputError
from longcheck.evidence.pool import Pool
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.lab.lora.finetuning import tokens_of
from longcheck.lab.lora.loss import TOKENS_AT_ONCE, SampleTokens, answer_loss, can_share, passes
from longcheck.models.chat import ChatRequest, Message, open_chat
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner
from longcheck.verify.reasoner import ReasonerInput

ANSWERS = {"The Harrow Bridge is green.": "True", "Mill Lane has no shops.": "False"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "alpaca.json"
    path.write_text(json.dumps([{"instruction": "Check.", "input": k, "output": v} for k, v in ANSWERS.items()]))
    return path


@pytest.fixture(scope="module")
def command(data, qwen):
    options = ["--epochs", "30", "--learning-rate", "0.01", "--precision", "float32"]
    return ["finetune", str(data), "--model", f"hf:{qwen}", *options]


@pytest.fixture(scope="module")
def adapter(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    assert main([*command, "--out", str(folder)]) == 0
    return folder


def chat_with(model, adapter=None, **more):
    settings = Settings.load(model=f"hf:{model}", adapter=adapter, **more)
    return open_chat(settings, Cache(settings.cache_dir))


def replies(chat):
    prompts = [(Message(role="user", content=f"Check.\n{claim}"),) for claim in ANSWERS]
    return [chat.ask(ChatRequest(messages=prompt, max_tokens=4), lambda reply: reply.text) for prompt in prompts]


def test_a_few_steps_lower_the_loss_and_survive_saving_and_loading(qwen, adapter):
    note = json.loads((adapter / "longcheck.json").read_text())
    assert (note["format"], note["steps"]) == (1, 30)
    assert note["last_loss"] < note["first_loss"] / 2
    # In this order, a reply cache that ignored the adapter would give the base model's replies twice.
    assert replies(chat_with(qwen)) != list(ANSWERS.values())
    assert replies(chat_with(qwen, adapter)) == list(ANSWERS.values())


def test_the_agent_needs_no_search_for_what_the_adapter_learned(command, qwen):
    Path("a.tsv").write_text("".join(f"1.json\t{label}\t{claim}\n" for claim, label in ANSWERS.items()))
    assert main(["finetune", "a.tsv", *command[2:], "--out", "out"]) == 0
    reasoner = LlmReasoner(chat_with(qwen, "out"), Settings(model=f"hf:{qwen}"), knowledge=True)
    said = reasoner.assess([ReasonerInput(claim, Pool(())) for claim in ANSWERS])
    assert [(each.p_true > 0.5, each.query) for each in said] == [(True, None), (False, None)]


@pytest.mark.parametrize(("taught", "learned"), [(None, "True, it is.<|im_end|>"), (4, "True")])
def test_only_the_taught_part_of_an_answer_is_learned(taught, learned, tokenizer):
    record = AlpacaRecord(instruction="Check.", output="True, it is.", taught_characters=taught)
    assert tokenizer.decode(tokens_of(record, tokenizer).answer) == learned


def test_a_real_model_learns_on_the_agents_prompt():
    Path("a.tsv").write_text("1.json\thalf-true\tThe Harrow Bridge is green.\n")
    Path("short_knowledge.j2").write_text("{{ claim }} True or False?")
    model = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
    assert main(["finetune", "a.tsv", "--model", model, "--prompts", ".", "--epochs", "3", "--out", "out"]) == 0
    note = json.loads(Path("out/longcheck.json").read_text())
    assert note["last_loss"] < note["first_loss"]


def test_a_stopped_run_resumes_to_the_same_adapter(command, adapter, qwen, monkeypatch, capsys, refusal):
    steps = []

    def advance(done, total):
        steps.append(done)
        if len(steps) == 23:
            raise KeyboardInterrupt

    monkeypatch.setattr("longcheck.cli.finetune.progress", lambda unit: nullcontext(advance))
    assert main([*command, "--out", "out"]) == 130
    with pytest.raises(InputError, match="unfinished"):
        chat_with(qwen, "out")
    assert "--restart" in refusal(*command, "--out", "out", "--seed", 1)
    assert main([*command, "--out", "out"]) == 0
    assert steps[23:] == list(range(21, 31))
    torch.testing.assert_close(*(load_file(Path(each, "adapter_model.safetensors")) for each in ("out", adapter)))
    assert not Path("out/checkpoint.pt").exists()


def test_a_finished_adapter_is_replaced_only_on_request(command, adapter, qwen, refusal):
    shutil.copytree(adapter, "out")
    identity = chat_with(qwen, adapter).identity
    assert main([*command, "--out", "out"]) == 0
    assert "--restart" in refusal(*command, "--out", "out", "--epochs", 1)
    assert chat_with(qwen, "out").identity == identity != chat_with(qwen).identity
    assert main([*command, "--out", "out", "--epochs", "1", "--restart", "--precision", "bfloat16"]) == 0
    assert chat_with(qwen, "out").identity != identity
    assert "a folder of its own" in refusal(*command, "--out", qwen)


def test_records_that_are_too_long_are_left_out(qwen, capsys):
    rows = [{"instruction": "word " * count, "output": "True"} for count in (1, 600)]
    Path("a.json").write_text(json.dumps(rows))
    assert main(["finetune", "a.json", "--model", f"hf:{qwen}", "--context-tokens", "512", "--out", "out"]) == 0
    assert "1 of the records are longer than 512" in capsys.readouterr().err
    assert json.loads(Path("out/longcheck.json").read_text())["records"] == 1


@pytest.mark.parametrize("window", [None, 8])
def test_loss_and_gradients_are_those_of_the_answers_in_whole_prompts(window, make_qwen):
    shape = {"use_sliding_window": True, "sliding_window": window, "max_window_layers": 1} if window else {}
    model = AutoModelForCausalLM.from_pretrained(make_qwen(**shape))
    opening = tuple(range(10, 40))
    batch = [SampleTokens((*opening, *range(50, 50 + at)), tuple(range(5, 9 - at))) for at in range(4)]
    batch += [SampleTokens((*opening, 7, 8, 9), (3, 4)), SampleTokens((2,), (3,))]

    def whole(prompt, answer):
        labels = torch.tensor([(-100,) * len(prompt) + answer])
        return model(torch.tensor([prompt + answer]), labels=labels).loss * len(answer)

    sharing = can_share(model)
    assert sharing == (window is None)
    ours = sum(answer_loss(model, group, sharing=sharing) for group in passes(batch, sharing=sharing))
    plain = sum(whole(*each) for each in batch)
    assert math.isclose(ours.item(), plain.item(), rel_tol=1e-5)
    gradients = [torch.autograd.grad(loss, list(model.parameters())) for loss in (ours, plain)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_a_large_batch_is_read_in_bounded_passes():
    batch = [SampleTokens((*range(300), at, *range(50)), (1,)) for at in range(100)]
    groups = list(passes(batch, sharing=True))
    assert sorted(each for group in groups for each in group) == batch
    assert max(map(len, groups)) == (TOKENS_AT_ONCE - 300) // 52


def test_an_adapter_is_refused_on_another_model(adapter, make_qwen, qwen):
    with pytest.raises(InputError, match="trained on other weights"):
        replies(chat_with(make_qwen(seed=1), adapter))
    shutil.copytree(adapter, "foreign", ignore=shutil.ignore_patterns("longcheck.json"))
    assert replies(chat_with(qwen, "foreign")) == list(ANSWERS.values())
    for shape in ({"hidden_size": 32}, {"num_hidden_layers": 1}):
        with pytest.raises(InputError, match="cannot put the adapter"):
            replies(chat_with(make_qwen(**shape), "foreign"))


def test_an_adapter_that_cannot_be_used_is_refused_in_one_line(adapter, command, qwen, refusal, monkeypatch):
    verify = ["verify", "A claim.", "--search", "none", "--adapter"]
    assert "a server loads" in refusal(*verify, adapter, "--model", "qwen3:8b", "--base-url", "http://127.0.0.1:9")
    assert "is not a folder with" in refusal(*verify, "missing", "--model", f"hf:{qwen}")
    shutil.copytree(adapter, "newer")
    Path("newer/longcheck.json").write_text('{"format": 2}')
    assert "newer longcheck" in refusal(*verify, "newer", "--model", f"hf:{qwen}")
    monkeypatch.setitem(sys.modules, "peft", None)
    assert ".[finetune]" in refusal(*verify, adapter, "--model", f"hf:{qwen}")
    assert ".[finetune]" in refusal(*command, "--out", "out")


def test_an_adapter_travels_to_workers_and_its_place_is_not_reported(adapter, qwen, tmp_path):
    settings = Settings(model=f"hf:{qwen}", adapter=adapter)
    copies = Unpacked(pack(settings), settings, str(tmp_path))
    assert copies.settings.adapter != adapter
    assert chat_with(qwen, copies.settings.adapter).identity == chat_with(qwen, adapter).identity
    assert settings.for_report() == Settings(model=f"hf:{qwen}").for_report()
