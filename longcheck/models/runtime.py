"""Where the encoders run, and in what precision."""

from dataclasses import dataclass

import torch

from longcheck.errors import InputError
from longcheck.settings import Settings


@dataclass(frozen=True)
class Runtime:
    device: str
    dtype: torch.dtype


def choose_runtime(settings: Settings) -> Runtime:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    device = next(name for name in present if present[name]) if settings.device == "auto" else settings.device
    if not present[device]:
        raise InputError(f"--device {device}: this machine or this build of torch has no such device")
    wants_bfloat16 = settings.precision == "bfloat16" or (
        settings.precision == "auto" and device == "cpu" and _processor_has_bfloat16()
    )
    return Runtime(device, torch.bfloat16 if wants_bfloat16 else torch.float32)


def _processor_has_bfloat16() -> bool:
    # Emulated, bfloat16 is slower than float32.
    abilities = torch.cpu.get_capabilities()
    return bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
