"""Times our decode step in turn with ONNX Runtime, PyTorch and llama.cpp, each on one thread, and prints a table.

    scripts/build && python3 tools/peers/compare.py LLAMA_CPP_SOURCE

It needs npm, and the Python packages onnxruntime and torch. The first run builds llama.cpp for this processor, in
build-peers/. docs/performance.md has the method.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy
import onnxruntime
import torch

from pytorch_step import new_step
from timing import Sizes, median_milliseconds

ROOT = Path(__file__).resolve().parents[2]
TARGETS = {"shipped": 5, "paper": 3}  # times the speed of the fastest peer
OWN_FIGURES = {"ms": "Tarrean", "reading_ms": "Reading our weights alone", "wide_ms": "Tarrean, held to 7 bits"}
# Types of keys and values, and the kind of attention. Only flash attention reads quantised values.
LLAMA_MEMORIES = [("f16", "f16", "plain"), ("q8_0", "f16", "plain"), ("f16", "f16", "flash"), ("q8_0", "q8_0", "flash")]

Timer = Callable[[], float]


def output_of(*command: object, folder: Path = ROOT) -> str:
    return subprocess.run([str(word) for word in command], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_llama(source: Path) -> Path:
    folder = ROOT / "build-peers"
    output_of("cmake", "-S", "tools/peers", "-B", folder, "-G", "Ninja", "--log-level=WARNING", f"-DLLAMA_SOURCE={source}")
    output_of("cmake", "--build", folder, "--target", "llama_step")
    return folder / "llama_step"


def llama_timers(program: Path, sizes: Sizes, scratch: Path) -> dict[str, Timer]:
    def time(weights: str, memory: tuple[str, str, str]) -> float:
        return float(output_of(program, scratch / "step.gguf", *sizes, weights, *memory))

    memory = min(LLAMA_MEMORIES, key=lambda memory: min(time("q4_0", memory) for _ in range(2)))
    types = ["q8_0", "q5_0", "q4_0"] + ["q6_K", "q4_K"] * (sizes.width % 256 == 0)
    return {f"llama.cpp, {weights} ({' '.join(memory)})": partial(time, weights, memory) for weights in types}


def onnx_timer(sizes: Sizes, weights: str, scratch: Path) -> Timer:
    """The model is the one that the browser's comparison runs."""
    browser, model = ROOT / "tools/browser", scratch / "step.onnx"
    if not (browser / "node_modules").exists():
        output_of("npm", "ci", "--ignore-scripts", folder=browser)
    write = """import { writeFileSync } from "node:fs"; import { onnxStep } from "./onnx_step.js";
               const [, file, sizes, format] = process.argv; writeFileSync(file, onnxStep(JSON.parse(sizes), format));"""
    output_of("node", "--input-type=module", "--eval", write, model, json.dumps(sizes._asdict()), weights, folder=browser)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    runtime = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    word = {"word": numpy.random.default_rng(1).standard_normal((1, sizes.width), numpy.float32)}
    return partial(median_milliseconds, lambda: runtime.run(None, word))


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def compare(size: str, tools: Path, llama: Path, rounds: int, scratch: Path) -> None:
    def ours() -> dict[str, float]:
        return json.loads(output_of(tools, "bench", "decode", "--size", size, "--json"))[size]

    first = ours()
    sizes = Sizes(*(int(first[field]) for field in Sizes._fields))
    peers = llama_timers(llama, sizes, scratch)
    for weights in ("int4", "int8", "float"):
        peers[f"ONNX Runtime {onnxruntime.__version__}, {weights}"] = onnx_timer(sizes, weights, scratch)
    peers[f"PyTorch {torch.__version__}, float"] = partial(median_milliseconds, new_step(sizes, "cpu"))

    own: list[dict[str, float]] = []
    times: dict[str, list[float]] = {name: [] for name in peers}
    for _ in range(rounds):
        own.append(ours())
        for name, timer in peers.items():
            times[name].append(timer())

    print(f"\n{size}: {sizes}. The median of {rounds} rounds, then the lowest and highest. Target: {TARGETS[size]} times the fastest peer.\n")
    print("| | Milliseconds | Times as long as ours |\n|---|---|---|")
    rows = {name: [run[key] for run in own] for key, name in OWN_FIGURES.items() if key in first}
    for name, values in (rows | dict(sorted(times.items(), key=lambda row: statistics.median(row[1])))).items():
        print(f"| {name} | {spread(values, 3)} | {spread([ms / run['ms'] for ms, run in zip(values, own)], 2)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("llama", type=Path, help="a checkout of https://github.com/ggml-org/llama.cpp, tried at v0.9.0")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder that holds tarrean-tools")
    parser.add_argument("--size", choices=list(TARGETS), help="by default, both")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    torch.set_num_threads(1)
    llama = build_llama(options.llama.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        for size in [options.size] if options.size else TARGETS:
            compare(size, options.build.resolve() / "tarrean-tools", llama, options.rounds, Path(scratch))


if __name__ == "__main__":
    main()
