"""Our forward pass of the NLI model against ONNX Runtime's and OpenVINO's, on one thread, in turns.

pip install onnx onnxruntime openvino
python benchmarks/runtimes.py FOLDER                         # FOLDER keeps the exported models
ONEDNN_MAX_CPU_ISA=AVX2 python benchmarks/runtimes.py FOLDER # ours and OpenVINO without VNNI or bfloat16
"""

import os
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from longcheck.models.encoders import LONGEST_READING, prepare_tokenizer
from longcheck.models.hub import model_folder
from longcheck.models.packed import PackedTransformer
from longcheck.models.runtime import Runtime
from longcheck.settings import ENGLISH_NLI_MODEL

# Or they report to their makers.
sys.modules["openvino_telemetry"] = None
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
onnxruntime, quantization, openvino = map(import_module, ("onnxruntime", "onnxruntime.quantization", "openvino"))

SAMPLES = Path(__file__).parent.parent / "samples"
CLAIMS = ["The barrage has 42 turbines.", "It was designed by Ansa Dravik.", "It opened in 1991.", "It is loved."]


def export(model: Path, folder: Path) -> None:
    network = AutoModelForSequenceClassification.from_pretrained(model, dtype=torch.float32)
    shape = {"input_names": ["ids"], "dynamic_axes": {"ids": {1: "tokens"}}}
    torch.onnx.export(network, (torch.ones(1, 300, dtype=torch.long),), folder / "float32.onnx", dynamo=False, **shape)
    quantization.quantize_dynamic(
        folder / "float32.onnx", folder / "int8.onnx", op_types_to_quantize=["MatMul"], per_channel=True
    )


def passes(model: Path, folder: Path) -> dict:
    """Each gives a text's logits. The first is the yardstick of error."""
    is_held_back = "ONEDNN_MAX_CPU_ISA" in os.environ
    if is_held_back:
        torch.cpu.get_capabilities = lambda: {"avx2": True}
    found = {}
    rest = torch.float32 if is_held_back else torch.bfloat16
    for runtime in (Runtime("cpu", torch.float32), Runtime("cpu", rest, int8=True)):
        ours = PackedTransformer(model, runtime, LONGEST_READING)
        found[f"ours, {runtime.precision}"] = lambda text, ours=ours: ours.classify([text]).logits.numpy()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    for name in ("float32", "int8"):
        if not is_held_back:  # ONNX Runtime has no such switch
            session = onnxruntime.InferenceSession(folder / f"{name}.onnx", options)
            found[f"ONNX Runtime, {name}"] = lambda text, run=session.run: run(None, {"ids": np.array([text.ids])})[0]
        hint = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32" if is_held_back else "bf16"}
        compiled = openvino.Core().compile_model(folder / f"{name}.onnx", "CPU", hint)
        label = f"OpenVINO, {name} weights in {hint['INFERENCE_PRECISION_HINT']}"
        found[label] = lambda text, compiled=compiled: compiled(np.array([text.ids]))[0]
    return found


@torch.no_grad()
def main(folder: Path) -> None:
    torch.set_num_threads(1)
    model = model_folder(ENGLISH_NLI_MODEL, offline=False, notify=print)
    if not (folder / "int8.onnx").exists():
        folder.mkdir(exist_ok=True)
        export(model, folder)
    tokenizer = PackedTransformer(model, Runtime("cpu", torch.float32), LONGEST_READING).tokenizer
    prepare_tokenizer(tokenizer, LONGEST_READING)
    source = (SAMPLES / "sources" / "barrage.md").read_text(encoding="utf-8")
    texts = [tokenizer.encode(source[: 500 + 200 * at], claim) for at, claim in enumerate(CLAIMS)]
    runs = passes(model, folder)
    logits = {name: np.concatenate([run(text) for text in texts]) for name, run in runs.items()}
    seconds = dict.fromkeys(runs, 0.0)
    for text in texts * 3:
        for name, run in runs.items():
            started = time.perf_counter()
            run(text)
            seconds[name] += time.perf_counter() - started
    for name, spent in seconds.items():
        error = np.sqrt(np.mean((logits[name] - next(iter(logits.values()))) ** 2))
        print(f"{name}: {1000 * spent / sum(map(len, texts * 3)):.2f} ms a token, logits off by {error:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
