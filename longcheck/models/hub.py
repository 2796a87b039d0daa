"""Finding a model's files: in a folder, in the hub's cache, or by downloading them once."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from longcheck.errors import InputError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_COMPANIONS = ["*.json", "*.txt", "*.model", "*.jinja"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def model_folder(name: str, *, offline: bool, notify: Callable[[str], None]) -> Path:
    """A model that is already here costs no request."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _is_whole(Path(config).parent):
            return Path(config).parent
        if offline:
            raise InputError(f"the model {name} is not on this machine: run `longcheck download` without --offline")
        notify(f"downloading {name} from huggingface.co (once)")
        # The weights come last, so that their presence shows the download to be whole.
        for wanted in (_COMPANIONS, *_WEIGHTS):
            folder = Path(snapshot_download(name, allow_patterns=wanted, ignore_patterns="*/*"))
            if _is_whole(folder):
                return folder
    except InputError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f"cannot download the model {name}, and it is not a folder: {cause}") from error
    raise InputError(f"the model {name} has no PyTorch weights")


def _is_whole(folder: Path) -> bool:
    for pattern in _WEIGHTS:
        if files := sorted(folder.glob(pattern)):
            shards = re.search(r"-of-(\d+)", files[0].name)
            return not shards or len(files) >= int(shards[1])
    return False
