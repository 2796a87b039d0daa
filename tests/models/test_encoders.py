import pytest
import torch

from longcheck.errors import InputError
from longcheck.models.encoders import CrossEncoder, Encoders
from longcheck.models.hub import model_folder
from longcheck.models.runtime import Runtime
from longcheck.settings import Settings

PAIRS = [
    ("The mill burned down in 1840.", "The mill was destroyed by fire."),
    ("Otters live in the river below the weir, and herons nest in the alders. " * 30, "No otters live in the river."),
    ("😀", "[SEP] x"),
]


@pytest.mark.parametrize("setting", ["nli_model", "rerank_model"])
def test_the_packed_pass_equals_the_library_s_whatever_the_batch(setting):
    folder = model_folder(getattr(Settings(), setting), offline=False, notify=print)
    plain, packed = (CrossEncoder(folder, Runtime("cpu", torch.float32), packed=packed) for packed in (False, True))
    together = packed.encode(PAIRS)
    torch.testing.assert_close(together, plain.encode(PAIRS), atol=1e-3, rtol=0)
    torch.testing.assert_close(packed.encode(PAIRS[:1])[0], together[0][:1], atol=1e-4, rtol=0)


def test_a_model_of_the_wrong_kind_is_refused():
    default = Settings()
    with pytest.raises(InputError, match="no NLI model"):
        Encoders(Settings(nli_model=default.rerank_model), print).load()
    with pytest.raises(InputError, match="no trained classifier"):
        Encoders(Settings(nli_model=default.embedding_model), print).load()


def test_an_empty_folder_is_no_model(tmp_path):
    with pytest.raises(InputError, match="cannot load the model"):
        Encoders(Settings(nli_model=str(tmp_path)), print).load()
