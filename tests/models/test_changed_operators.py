"""A later torch may drop or change the operators that it does not document."""

import pytest
import torch

from longcheck import Checker
from longcheck.models.linear import works


def gone(*_):
    raise RuntimeError("no such overload")


@pytest.fixture
def asked_anew():
    works.cache_clear()
    yield
    works.cache_clear()


@pytest.mark.parametrize("operator", [gone, lambda rows, *_: torch.zeros(len(rows), 64)], ids=["gone", "wrong"])
def test_a_check_does_without_them(asked_anew, monkeypatch, operator):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator)
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator)
    claims = ["The Varn Bridge opened in 1932.", "The Varn Bridge opened in 1931."]
    report = Checker().check(claims=claims, contexts=["The Varn Bridge was opened in May 1932."])
    assert [claim.verdict for claim in report.claims] == ["supported", "refuted"]
    assert report.models["precision"] != "int8"
