"""longcheck without its shortcuts: in float32, with the long shortlist, and never stopping at fewer passages.

    python benchmarks/untuned.py eval PACK --out untuned

It takes the arguments of `longcheck`. Set its figures beside those of the same command without it.
"""

import sys

import longcheck.cli
from longcheck.checker import engine
from longcheck.evidence import builder, scorer

if __name__ == "__main__":
    engine.QUICK_SHORTLIST = scorer.SHORTLIST
    builder._ALWAYS_READ_TOGETHER = sys.maxsize
    scorer._PLAIN = float("inf")
    scorer.EvidenceScorer._is_settled = lambda *_: False
    sys.exit(longcheck.cli.main([*sys.argv[1:], "--precision", "float32"]))
