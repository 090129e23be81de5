"""Times one decode step of the paper's size in PyTorch, to set beside `tarrean bench decode`.

On a GPU it is in half precision and replayed as a CUDA graph. It is spared embeddings, the cache's update and sampling.
    python3 scripts/pytorch_step.py cuda|cpu
"""

import statistics
import sys
import time

import torch
from torch import Tensor
from torch.nn.functional import linear, rms_norm

LAYERS, WIDTH, HEADS, WINDOW = 12, 512, 8, 512
ON_GPU = sys.argv[1] == "cuda"


def noise(*shape: int) -> Tensor:
    return torch.randn(shape, device=sys.argv[1], dtype=torch.half if ON_GPU else torch.float) / shape[-1] ** 0.5


def new_layer() -> dict[str, Tensor]:
    widths = {"qkv": (3, 1), "out": (1, 1), "up": (4, 1), "down": (1, 4)}
    widths |= {"gates0": (2, 2), "gates1": (2, 2), "candidate0": (1, 2), "candidate1": (1, 2)}
    memory = {name: noise(HEADS, WINDOW, WIDTH // HEADS) for name in ("keys", "distances", "values")}
    return memory | {name: noise(rows * WIDTH, columns * WIDTH) for name, (rows, columns) in widths.items()}


def gated(stream: Tensor, sublayer: Tensor, gates: Tensor, candidate: Tensor) -> Tensor:
    reset, update = linear(torch.cat((stream, sublayer), 1), gates).sigmoid_().split(WIDTH, 1)
    return stream.lerp(linear(torch.cat((reset * stream, sublayer), 1), candidate).tanh_(), update)


def advance(stream: Tensor, layers: list[dict[str, Tensor]]) -> Tensor:
    for layer in layers:
        query = linear(rms_norm(stream, [WIDTH]), layer["qkv"])[:, :WIDTH].view(HEADS, 1, -1)
        scores = query.bmm(layer["distances"].mT).baddbmm_(query, layer["keys"].mT)
        mixed = scores.softmax(2).bmm(layer["values"]).view(1, WIDTH)
        stream = gated(stream, linear(mixed, layer["out"]), layer["gates0"], layer["candidate0"])
        inner = linear(rms_norm(stream, [WIDTH]), layer["up"]).relu_()
        stream = gated(stream, linear(inner, layer["down"]), layer["gates1"], layer["candidate1"])
    return stream


@torch.inference_mode()
def median_milliseconds() -> float:
    layers, word = [new_layer() for _ in range(LAYERS)], noise(1, WIDTH)
    result = advance(word, layers)  # sets up cuBLAS, which a graph cannot
    if ON_GPU:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = advance(word, layers)
    times = []
    for _ in range(300 if ON_GPU else 20):
        start = time.perf_counter()
        if ON_GPU:
            graph.replay()
        else:
            result = advance(word, layers)
        result.cpu()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


print(f"  PyTorch {torch.__version__} at the paper's size: {median_milliseconds():.3f} ms")
