"""Training the reader's adapter for the NLI model in the settings."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import JsonValue, TypeAdapter

from longcheck.checker import Checker
from longcheck.documents.pages import read_pages
from longcheck.errors import InputError
from longcheck.evidence.shortlist import Shortlist
from longcheck.files import write_whole
from longcheck.lab.packs import ANSWERS, PAGES, answers_of, kind_of
from longcheck.lab.reader.chinese import chinese_examples
from longcheck.lab.reader.constructed import constructed_examples
from longcheck.lab.reader.examples import ReaderExample, pack_examples
from longcheck.lab.reader.fitting import fit_reader
from longcheck.lab.reader.trainable import TrainableReader
from longcheck.lab.statements import extractor
from longcheck.lab.training import Progress
from longcheck.models.encoders import Encoders
from longcheck.models.hub import model_folder
from longcheck.models.parser import find_parser
from longcheck.models.reader_adapter import ReaderAdapter, ReaderMetadata, reader_adapter_for
from longcheck.records import Passage
from longcheck.retrieval.own import parsed_context
from longcheck.retrieval.passages import split_passages
from longcheck.settings import Settings

_EXAMPLES = TypeAdapter(list[ReaderExample])
_RUN_FORMAT = 1


@dataclass(frozen=True)
class ReaderOptions:
    packs: Mapping[Path, int]
    """How many examples to draw from each."""
    constructed: int = 0
    chinese: int = 0
    seed: int = 0


def train_reader(
    options: ReaderOptions, settings: Settings, out: Path, notify: Callable[[str], None], progress: Progress
) -> ReaderMetadata:
    """The examples and a checkpoint are kept in the cache folder, under a name that only the same run has."""
    earlier = reader_adapter_for(settings) if settings.reader else None
    folder = settings.cache_dir.expanduser() / f"reader-{_run_name(options, settings, earlier)}"
    name = settings.nli_model
    model = TrainableReader(name, model_folder(name, offline=settings.offline, notify=notify), options.seed)
    if earlier:
        model.start_from(earlier)
    if not (stored := folder / "examples.json").exists():
        write_whole(stored, _EXAMPLES.dump_json(_examples(options, settings, notify)))
    examples = _EXAMPLES.validate_json(stored.read_bytes())
    notify(f"training on {len(examples)} examples; the same command resumes from {folder}")
    with progress("training steps") as advance:
        losses = fit_reader(model, examples, options.seed, folder / "checkpoint.pt", advance)
    packs = Counter(earlier.metadata.packs if earlier else {})
    packs.update({pack.name: sum(each.kind == pack.name for each in examples) for pack in options.packs})
    training: dict[str, JsonValue] = {"seed": options.seed, "examples": len(examples), "late_loss": dict(losses)}
    if earlier:
        training["started_from"] = earlier.metadata.training
    metadata = ReaderMetadata(nli_model=settings.nli_model, packs=packs, training=training)
    ReaderAdapter(model.tensors(), metadata).save(out)
    return metadata


def _examples(options: ReaderOptions, settings: Settings, notify: Callable[[str], None]) -> list[ReaderExample]:
    shortlist, extract = Shortlist(Encoders(settings, notify)), extractor(Checker(settings, notify=notify))
    draw = partial(pack_examples, seed=options.seed, shortlist=shortlist, extract=extract)
    examples = chinese_examples(options.chinese, options.seed)
    for pack, size in options.packs.items():
        notify(f"drawing examples from {pack.name}")
        examples += draw(pack, size)
    if options.constructed:
        parser = find_parser(settings, notify).load()
        passages = (passage for pack in options.packs for passage in _passages(pack, options.seed))
        examples += constructed_examples(passages, options.constructed, options.seed, parser)
    if not examples:
        raise InputError("too few rows to train on: none is left once some are kept for the graph")
    return examples


def _passages(pack: Path, seed: int) -> Iterator[Passage]:
    if kind_of(pack) == ANSWERS:
        contexts = dict.fromkeys(each for answer in answers_of(pack, "reader", seed) for each in answer.contexts)
        yield from (passage for each in contexts for passage in split_passages(parsed_context(each, 1)))
    elif kind_of(pack) == PAGES:
        yield from (passage for page in read_pages(pack / PAGES) for passage in split_passages(page))


def _run_name(options: ReaderOptions, settings: Settings, earlier: ReaderAdapter | None) -> str:
    files = [file for pack in options.packs for file in sorted(pack.iterdir()) if file.is_file()]
    contents = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    recipe = [_RUN_FORMAT, contents, [*options.packs.values()], options.constructed, options.seed, settings.nli_model]
    return hashlib.sha256(json.dumps([recipe, options.chinese, earlier and earlier.digest]).encode()).hexdigest()[:16]
