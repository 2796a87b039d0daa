import shutil
import subprocess
import sys

import pytest
import torch

from longcheck.errors import InputError
from longcheck.models.encoders import LONGEST_READING, CrossEncoder, Encoders
from longcheck.models.hub import model_folder
from longcheck.models.linear import quick_linear
from longcheck.models.reader_adapter import reader_adapter_for
from longcheck.models.runtime import Runtime
from longcheck.settings import Settings

PAIRS = [
    ("The mill burned down in 1840.", "The mill was destroyed by fire."),
    ("Otters live in the river below the weir, and herons nest in the alders. " * 30, "No otters live in the river."),
    ("😀", "[SEP] x"),
]
needs_int8 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="this processor has no AVX2")


@pytest.mark.parametrize("setting", ["nli_model", "rerank_model"])
def test_the_packed_pass_equals_the_library_s_whatever_the_batch(setting):
    folder = model_folder(getattr(Settings(), setting), offline=False, notify=print)
    how = {"adapter": reader_adapter_for(Settings()), "longest": LONGEST_READING} if setting == "nli_model" else {}
    plain, packed = (CrossEncoder(folder, Runtime("cpu", torch.float32), packed=each, **how) for each in (False, True))
    together = packed.encode(PAIRS)
    torch.testing.assert_close(together, plain.encode(PAIRS), atol=1e-3, rtol=0)
    torch.testing.assert_close(packed.encode(PAIRS[:1])[0].logits, together[0].logits, atol=1e-4, rtol=0)


@needs_int8
def test_int8_stays_close_to_float32_whatever_the_batch():
    exact, rounded = (
        Encoders(Settings(precision=name, device="cpu"), print).entailment for name in ("float32", "int8")
    )

    def stances(encoder, pairs):
        return torch.stack([each.logits for each in encoder.encode(pairs)]).softmax(-1)

    together = stances(rounded, PAIRS[:2])
    torch.testing.assert_close(together, stances(exact, PAIRS[:2]), atol=0.02, rtol=0)
    torch.testing.assert_close(stances(rounded, PAIRS[:1]), together[:1], atol=1e-4, rtol=0)


@needs_int8
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_one_huge_input_does_not_drown_the_others_in_int8(dtype):
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(64, 128), torch.randn(64), torch.randn(16, 128)
    rows[:, 0], weight[:, 0], rows[1] = 40, 0, 0
    product = quick_linear(weight.to(dtype), bias.to(dtype), int8=True)(rows.to(dtype))
    exact = rows @ weight.T + bias
    # Without VNNI the weights have 7 bits, which doubles the error.
    has_vnni = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni")))
    assert (product - exact).norm() < (0.04 if has_vnni else 0.08) * exact.norm()


@pytest.mark.parametrize(
    ("abilities", "precision"),
    [
        ({}, "float32"),
        ({"avx512_bf16": True}, "bfloat16"),
        ({"avx_vnni": True}, "int8"),
        ({"avx2": True}, "int8"),
        ({"avx2": True, "avx512_f": True}, "float32"),
    ],
)
def test_the_precision_follows_the_processor(monkeypatch, abilities, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: abilities)
    assert Encoders(Settings(device="cpu"), print).runtime.precision == precision


def test_int8_is_refused_where_the_processor_cannot_do_it(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"neon": True})
    with pytest.raises(InputError, match="AVX2"):
        Encoders(Settings(precision="int8"), print)


def test_a_damaged_weights_file_is_named(tmp_path):
    shutil.copytree(model_folder(Settings().rerank_model, offline=False, notify=print), tmp_path / "model")
    (tmp_path / "model" / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot load the model"):
        _ = Encoders(Settings(rerank_model=str(tmp_path / "model")), print).relevance


def test_the_default_encoders_start_without_importing_transformers():
    code = "import sys, longcheck; longcheck.Checker(device='cpu', search='none').load(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "longcheck.models.packed" in modules
    assert "transformers" not in modules


def test_a_model_of_the_wrong_kind_is_refused():
    default = Settings()
    with pytest.raises(InputError, match="no NLI model"):
        Encoders(Settings(nli_model=default.rerank_model), print).load()
    with pytest.raises(InputError, match="no trained classifier"):
        Encoders(Settings(nli_model=default.embedding_model), print).load()


def test_an_empty_folder_is_no_model(tmp_path):
    with pytest.raises(InputError, match="cannot load the model"):
        Encoders(Settings(nli_model=str(tmp_path)), print).load()
