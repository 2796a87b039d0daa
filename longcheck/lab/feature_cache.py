"""Encoder outputs kept on disk, so that training can stop, resume and be repeated at little cost."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load, save

from longcheck.models.encoders import Pair, PairEncoder, PairOutput

_FILE = "features-2.sqlite"


class CachedEncoder:
    def __init__(self, encoder: PairEncoder, name: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._encoder = encoder
        self._name = name
        self._store = sqlite3.connect(folder / _FILE, timeout=60)
        self._store.execute("create table if not exists outputs (key blob primary key, tensors blob not null)")

    def encode(self, pairs: Sequence[Pair]) -> list[PairOutput]:
        stored = {pair: self._get(pair) for pair in pairs}
        fresh = [pair for pair, tensors in stored.items() if not tensors]
        for pair, output in zip(fresh, self._encoder.encode(fresh), strict=True):
            stored[pair] = save({name: each.clone() for name, each in output._asdict().items() if each is not None})
        with self._store:
            rows = [(self._key(pair), stored[pair]) for pair in fresh]
            self._store.executemany("insert or replace into outputs values (?, ?)", rows)
        return [PairOutput(**load(stored[pair])) for pair in pairs]

    def _get(self, pair: Pair) -> bytes:
        row = self._store.execute("select tensors from outputs where key = ?", [self._key(pair)]).fetchone()
        return row[0] if row else b""

    def _key(self, pair: Pair) -> bytes:
        return hashlib.blake2b(json.dumps([self._name, *pair]).encode(), digest_size=16).digest()
