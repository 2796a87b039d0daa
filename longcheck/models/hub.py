"""Finding a model's files: in a folder, in the hub's cache, or by downloading them once."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path

from longcheck.errors import InputError
from longcheck.settings import (
    ENGLISH_NLI_MODEL,
    MULTILINGUAL_NLI_MODEL,
    MULTILINGUAL_RERANK_MODEL,
    NESTED_MODEL,
    SENTENCE_MODEL,
)

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# Release 0.2.0 stored models without their subfolders. These two are known to need none, so they cost no new request.
MEAN_POOLED = (SENTENCE_MODEL, NESTED_MODEL)

# The shipped weights were trained over these very files.
REVISIONS = {
    ENGLISH_NLI_MODEL: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    MULTILINGUAL_NLI_MODEL: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    MULTILINGUAL_RERANK_MODEL: "1427fd652930e4ba29e8149678df786c240d8825",
    SENTENCE_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    NESTED_MODEL: "a50ef00143b4d5391434df20ae11632588ac25be",
}
_MEGABYTES = {ENGLISH_NLI_MODEL: 380, MULTILINGUAL_NLI_MODEL: 570, MULTILINGUAL_RERANK_MODEL: 490}

_COMPANIONS = ["*.json", "*.txt", "*.model", "*.jinja"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def model_folder(name: str, *, offline: bool, notify: Callable[[str], None]) -> Path:
    """A model that is already here costs no request."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    revision = REVISIONS.get(name)
    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if offline and not config:  # release 0.2.0 stored whichever revision was the newest
            config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _is_whole(Path(config).parent):
            folder = Path(config).parent
            if not offline and name not in MEAN_POOLED and missing_modules(folder):
                notify(f"downloading the rest of {name} from huggingface.co (once)")
                _download_modules(name, folder)
            return folder
        if offline:
            flags = " --languages zh" if name in (MULTILINGUAL_NLI_MODEL, MULTILINGUAL_RERANK_MODEL) else ""
            raise InputError(
                f"the model {name} is not on this machine: run `longcheck download{flags}` without --offline"
            )
        size = f" ({_MEGABYTES[name]} MB)" if name in _MEGABYTES else ""
        notify(f"downloading {name}{size} from huggingface.co (once)")
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=_COMPANIONS, ignore_patterns="*/*"))
        _download_modules(name, folder)
        # The weights come last, so that their presence shows the download to be whole.
        for wanted in _WEIGHTS:
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted, ignore_patterns="*/*"))
            if _is_whole(folder):
                return folder
    except InputError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f"cannot download the model {name}, and it is not a folder: {cause}") from error
    raise InputError(f"the model {name} has no PyTorch weights")


def sentence_modules(folder: Path) -> list[tuple[str, str]]:
    """The class and subfolder of each step of a sentence-transformers model. Other models have none."""
    listing = folder / "modules.json"
    modules = json.loads(listing.read_bytes()) if listing.is_file() else []
    return [(re.sub(r"^sentence_transformers\..*\.", "", module["type"]), module["path"]) for module in modules]


def missing_modules(folder: Path) -> list[str]:
    """The subfolders that a sentence-transformers model names, and that are not all here."""
    return [path for kind, path in sentence_modules(folder) if path and not _has_module(kind, folder / path)]


def _has_module(kind: str, folder: Path) -> bool:
    if kind == "Dense":
        return (folder / "config.json").is_file() and _is_whole(folder)
    return kind == "Normalize" or any(folder.glob("*.json"))  # Normalize needs no files


def _download_modules(name: str, folder: Path) -> None:
    from huggingface_hub import snapshot_download

    if paths := missing_modules(folder):
        wanted = [f"{path}/{pattern}" for path in paths for pattern in (*_COMPANIONS, *_WEIGHTS)]
        # A snapshot's folder is named for its revision, and a newer one would land in another.
        snapshot_download(name, revision=folder.name, allow_patterns=wanted)


def _is_whole(folder: Path) -> bool:
    for pattern in _WEIGHTS:
        if files := sorted(folder.glob(pattern)):
            shards = re.search(r"-of-(\d+)", files[0].name)
            return not shards or len(files) >= int(shards[1])
    return False
