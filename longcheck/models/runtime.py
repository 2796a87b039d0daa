"""Where local models run, and in what precision."""

from dataclasses import dataclass

import torch

from longcheck.errors import InputError
from longcheck.models.linear import Int8Linear, works
from longcheck.settings import Settings


@dataclass(frozen=True)
class Runtime:
    device: str
    dtype: torch.dtype
    int8: bool = False
    """Whether the linear layers multiply in 8 bits. All else stays in `dtype`."""

    @property
    def precision(self) -> str:
        return "int8" if self.int8 else str(self.dtype).removeprefix("torch.")


def choose_runtime(settings: Settings, *, prefers_int8: bool = False) -> Runtime:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    device = next(name for name in present if present[name]) if settings.device == "auto" else settings.device
    if not present[device]:
        raise InputError(f"--device {device}: this machine or this build of torch has no such device")
    if settings.precision in ("float32", "bfloat16"):
        return Runtime(device, getattr(torch, settings.precision))
    # Emulated, bfloat16 is slower than float32. With AVX-512 but no VNNI, int8 gains too little for its rounding.
    has_bfloat16, has_vnni = _has(device, "avx512_bf16", "amx_bf16"), _has(device, "avx512_vnni", "avx_vnni")
    dtype = torch.bfloat16 if has_bfloat16 else torch.float32
    has_int8 = (has_vnni or _has(device, "avx2")) and works(Int8Linear, dtype)
    if settings.precision == "int8" and not has_int8:
        raise InputError(
            "--precision int8 needs an x86 processor with AVX2, a torch with oneDNN's int8 operators, "
            "and --device cpu where there is a GPU"
        )
    int8_pays = has_int8 and (has_vnni or not _has(device, "avx512_f"))
    int8 = settings.precision == "int8" or (int8_pays and prefers_int8)
    return Runtime(device, dtype, int8)


def _has(device: str, *abilities: str) -> bool:
    return device == "cpu" and any(map(torch.cpu.get_capabilities().get, abilities))
