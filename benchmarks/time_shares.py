"""Where a claim's time goes, and how near the encoders come to this processor's best matrix product.

    python benchmarks/time_shares.py PACK [--precision float32]

It checks the pack's first 100 claims, an answer at a time.
"""

import argparse
import json
import time
from collections import Counter
from itertools import groupby, islice
from pathlib import Path

import torch

from longcheck import Checker
from longcheck.evidence.readout import NetworkReadout
from longcheck.evidence.shortlist import Shortlist
from longcheck.models.linear import Int8Linear, PreparedLinear
from longcheck.models.packed import PackedTransformer
from longcheck.retrieval.document_retriever import DocumentRetriever

seconds, operations, tokens = Counter(), Counter(), Counter()


def timed(owner, method, name_of):
    original = getattr(owner, method)

    def run(self, *arguments):
        name, started = name_of(self, *arguments), time.perf_counter()
        result = original(self, *arguments)
        seconds[name] += time.perf_counter() - started
        return result

    setattr(owner, method, run)


def encoder_name(model: PackedTransformer, texts) -> str:
    name = {3: "NLI model", 1: "reranker", 0: "embedder"}[len(model.labels)]
    count, depth = sum(map(len, texts)), len(model.layers)
    tokens[name] += count
    # A layer has 12 width² weights. In a classifier's last one, only 3 of the 12 meet every token.
    operations[name] += 2 * model.width**2 * count * (12 * depth - (9 if model.labels else 0))
    return name


def best_rate(multiply, rows: torch.Tensor) -> float:
    """Operations a second on a product with a square matrix, at the best of 30 tries."""
    times = []
    for _ in range(30):
        started = time.perf_counter()
        multiply(rows)
        times.append(time.perf_counter() - started)
    return 2 * len(rows) * rows.shape[1] ** 2 / min(times)


def limits(size: int = 2048) -> dict[str, float]:
    square = torch.randn(size, size)
    rates = {
        name: best_rate(PreparedLinear(square.to(dtype), None), square.to(dtype))
        for name, dtype in (("float32", torch.float32), ("bfloat16", torch.bfloat16))
    }
    layer = Int8Linear(square, None)
    bare = (1.0, 128, layer._weight, layer._scales, layer._zeros, None, 1.0, 0, torch.float32, "none", [], "")
    levels = torch.randint(255, (size, size), dtype=torch.uint8)
    return rates | {"int8": best_rate(lambda rows: torch.ops.onednn.qlinear_pointwise(rows, *bare), levels)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--precision", default="auto")
    given = parser.parse_args()
    with (given.pack / "claims.jsonl").open(encoding="utf-8") as lines:
        rows = list(map(json.loads, islice(lines, 100)))
    checker = Checker(sources=given.pack / "pages.jsonl.gz", precision=given.precision)
    checker.check(claims=[rows[0]["claim"]])

    timed(PackedTransformer, "classify", encoder_name)
    timed(PackedTransformer, "token_sums", encoder_name)
    timed(NetworkReadout, "score", lambda *_: "graph network")
    timed(Shortlist, "matches", lambda *_: "shortlist")
    timed(DocumentRetriever, "search", lambda *_: "index")
    started = time.perf_counter()
    for _, answer in groupby(rows, key=lambda row: row.get("document", row["id"])):
        checker.check(claims=[row["claim"] for row in answer])
    total = time.perf_counter() - started
    seconds["all else"] = total - seconds.total()

    print(f"{total / len(rows):.3f} s a claim")
    for name, spent in seconds.most_common():
        work = f"{tokens[name] / len(rows):.0f} tokens and {operations[name] / len(rows) / 1e9:.1f} GOP a claim"
        rate = f", {work}, {operations[name] / spent / 1e9:.0f} GOP/s" if tokens[name] else ""
        print(f"{name}: {spent / total:.0%}{rate}")
    print("best GOP/s:", {name: round(rate / 1e9) for name, rate in limits().items()})


if __name__ == "__main__":
    main()
