import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, StaticEmbedding, Transformer
from torch.nn.functional import normalize
from transformers import AutoConfig, AutoModel, AutoTokenizer

from longcheck.errors import InputError
from longcheck.models.embedder import load_embedder
from longcheck.models.hub import model_folder
from longcheck.settings import Settings

DEFAULT = Settings.model_fields["embedding_model"].default
TEXTS = ["The mill burned down in 1840.", "Otters live in the river below the weir. " * 40, "😀"]
PROMPTS = {"query": "query: ", "topic": "the topic of: "}
WIDTH = 16


@pytest.fixture(scope="module")
def default_folder():
    return model_folder(DEFAULT, offline=False, notify=print)


@pytest.fixture
def tiny(default_folder):
    """Saves a model with random weights in the folder `model`, and gives it."""

    def make(architecture="bert", pooling="mean", dense=False, **options):
        torch.manual_seed(0)
        sizes = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
        AutoModel.from_config(AutoConfig.for_model(architecture, **sizes)).save_pretrained("base")
        AutoTokenizer.from_pretrained(default_folder).save_pretrained("base")
        modules = [Transformer("base", max_seq_length=256), Pooling(WIDTH, pooling), *[Dense(WIDTH, 8)] * dense]
        model = SentenceTransformer(modules=modules, device="cpu", **options)
        model.save("model", create_model_card=False)
        return model

    return make


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The folder `model` stands in for a model on the hub. Gives the folder that downloads go to."""
    from huggingface_hub.utils import filter_repo_objects

    snapshot = tmp_path / "revision"

    def download(name, revision, **patterns):
        assert revision in (None, snapshot.name)
        files = [path.relative_to("model").as_posix() for path in Path("model").rglob("*") if path.is_file()]
        for file in filter_repo_objects(files, **patterns):
            (snapshot / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path("model", file), snapshot / file)
        return str(snapshot)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda name, file, **_: str(snapshot / file))
    return snapshot


def load(name="model", *, offline=False, notify=pytest.fail):
    return load_embedder(name, "cpu", offline=offline, notify=notify)


def assert_same(embedder, model, prompt=""):
    expected = normalize(model.encode(TEXTS, prompt=prompt, convert_to_tensor=True))
    torch.testing.assert_close(embedder.embed(TEXTS), expected, atol=1e-4, rtol=0)


def test_the_default_model_equals_the_library_s(default_folder):
    modules = [Transformer(str(default_folder), max_seq_length=256), Pooling(384, "mean")]
    assert_same(load(DEFAULT), SentenceTransformer(modules=modules, device="cpu"))


@pytest.mark.parametrize(
    ("options", "prompt"),
    [
        ({"architecture": "mpnet"}, ""),
        ({"pooling": "cls"}, ""),
        ({"pooling": ("mean", "max")}, ""),
        ({"dense": True}, ""),
        ({"prompts": PROMPTS}, "query: "),
        ({"prompts": PROMPTS, "default_prompt_name": "topic"}, "the topic of: "),
    ],
)
def test_a_model_is_run_as_its_own_files_say(tiny, options, prompt):
    model = tiny(**options)
    assert_same(load(), model, prompt)


def test_pooling_is_read_from_the_switches_of_older_files(tiny):
    model = tiny(pooling="cls")
    switches = {"word_embedding_dimension": WIDTH, "pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    Path("model/1_Pooling/config.json").write_text(json.dumps(switches))
    assert_same(load(), model)


def test_a_model_without_a_transformer_works(default_folder):
    words = StaticEmbedding(AutoTokenizer.from_pretrained(default_folder), embedding_dim=WIDTH)
    model = SentenceTransformer(modules=[words], device="cpu")
    model.save("model", create_model_card=False)
    assert_same(load(), model)


def test_a_plain_model_does_without_the_library_and_words_come_out_alike(tiny, monkeypatch):
    tiny(pooling="cls")
    library = load()
    library.embed(TEXTS)
    tiny()
    monkeypatch.delattr("sentence_transformers.SentenceTransformer")
    for word in ("otter", "barrages"):
        np.testing.assert_allclose(np.append(*load().word(word)), np.append(*library.word(word)), atol=1e-6)


def test_a_download_brings_the_subfolders_that_the_model_names_and_no_others(tiny, hub):
    model = tiny(pooling="cls", dense=True)
    shutil.copytree("base", "model/onnx")
    model_folder("some/model", offline=False, notify=print)
    assert_same(load("some/model", offline=True), model)
    assert not (hub / "onnx").exists()


def test_a_model_stored_without_subfolders_is_completed_once(tiny, hub):
    model = tiny(pooling="cls")
    shutil.copytree("model", hub, ignore=shutil.ignore_patterns("1_Pooling"))
    notices = []
    load("some/model", offline=True, notify=notices.append)
    assert_same(load("some/model", notify=notices.append), model)
    load("some/model")
    assumed, downloading = notices
    assert "mean-pooled" in assumed
    assert downloading.startswith("downloading")


@pytest.mark.parametrize("offline", [False, True])
def test_the_default_model_stored_without_subfolders_costs_no_request(tiny, hub, offline):
    model = tiny()
    shutil.copytree("model", hub, ignore=shutil.ignore_patterns("1_Pooling"))
    assert_same(load(DEFAULT, offline=offline), model)
    assert not (hub / "1_Pooling").exists()


def test_missing_or_damaged_files_are_named(tiny):
    tiny(dense=True)
    Path("model/2_Dense/model.safetensors").unlink()
    with pytest.raises(InputError, match="lacks its 2_Dense"):
        load()
    Path("model/modules.json").write_text("[")
    with pytest.raises(InputError, match="cannot load the model"):
        load()
