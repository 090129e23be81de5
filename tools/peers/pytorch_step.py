"""Times one decode step in PyTorch, to set beside `tarrean bench decode`.

On a GPU it is in half precision and replayed as a CUDA graph. It is spared embeddings, the cache's update and sampling.
    python3 tools/peers/pytorch_step.py cuda|cpu    (at the paper's size; compare.py calls it for others)
"""

import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import linear, rms_norm

from timing import Sizes, median_milliseconds

Layer = dict[str, Tensor]


def noise(device: str, *shape: int) -> Tensor:
    return torch.randn(shape, device=device, dtype=torch.half if device == "cuda" else torch.float) / shape[-1] ** 0.5


def new_layer(sizes: Sizes, device: str) -> Layer:
    widths = {"qkv": (3, 1), "out": (1, 1), "up": (4, 1), "down": (1, 4)}
    widths |= {"gates0": (2, 2), "gates1": (2, 2), "candidate0": (1, 2), "candidate1": (1, 2)}
    shapes = {name: (rows * sizes.width, columns * sizes.width) for name, (rows, columns) in widths.items()}
    memory = dict.fromkeys(("keys", "distances", "values"), (sizes.heads, sizes.window, sizes.width // sizes.heads))
    return {name: noise(device, *shape) for name, shape in (memory | shapes).items()}


def gated(stream: Tensor, sublayer: Tensor, gates: Tensor, candidate: Tensor) -> Tensor:
    reset, update = linear(torch.cat((stream, sublayer), 1), gates).sigmoid_().chunk(2, 1)
    return stream.lerp(linear(torch.cat((reset * stream, sublayer), 1), candidate).tanh_(), update)


@torch.inference_mode()
def advance(stream: Tensor, layers: list[Layer]) -> Tensor:
    width = stream.shape[1]
    for layer in layers:
        query = linear(rms_norm(stream, [width]), layer["qkv"])[:, :width].view(len(layer["keys"]), 1, -1)
        scores = query.bmm(layer["distances"].mT).baddbmm_(query, layer["keys"].mT)
        mixed = scores.softmax(2).bmm(layer["values"]).view(1, width)
        stream = gated(stream, linear(mixed, layer["out"]), layer["gates0"], layer["candidate0"])
        inner = linear(rms_norm(stream, [width]), layer["up"]).relu_()
        stream = gated(stream, linear(inner, layer["down"]), layer["gates1"], layer["candidate1"])
    return stream


def new_step(sizes: Sizes, device: str) -> Callable[[], Tensor]:
    layers, word = [new_layer(sizes, device) for _ in range(sizes.layers)], noise(device, 1, sizes.width)
    if device == "cpu":
        return lambda: advance(word, layers)
    advance(word, layers)  # sets up cuBLAS, which a graph cannot
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = advance(word, layers)

    def replay(_weights: object = (word, layers)) -> Tensor:  # a graph does not keep its inputs alive
        graph.replay()
        return result.cpu()

    return replay


if __name__ == "__main__":
    step = new_step(Sizes(layers=12, width=512, heads=8, window=512), sys.argv[1])
    print(f"  PyTorch {torch.__version__} at the paper's size: {median_milliseconds(step, time.perf_counter):.3f} ms")
