"""Make the shipped classifier again from the packs that are named."""

import sys
from pathlib import Path

from longcheck.lab.kinds.training import train_classifier
from longcheck.models.embedder import load_embedder
from longcheck.models.sentence_classifier import SHIPPED_CLASSIFIER
from longcheck.settings import SENTENCE_MODEL

if __name__ == "__main__":
    embedder = load_embedder(SENTENCE_MODEL, "cpu", offline=False, notify=print)
    print(train_classifier([Path(name) for name in sys.argv[1:]], embedder, SHIPPED_CLASSIFIER))
