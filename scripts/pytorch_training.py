"""Times training in eager PyTorch on one core, to set beside `tarrean bench train`.

The layers, the batch and the optimiser's matrix products are those of that benchmark. It is spared the making of examples, and has one
embedding and one head.
    python3 scripts/pytorch_training.py
"""

import time

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, rms_norm, scaled_dot_product_attention

LAYERS, WIDTH, HEADS, WINDOW, LANES, SEGMENT, VALUES = 4, 128, 4, 256, 8, 128, 256
HEAD = WIDTH // HEADS


class Gate(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gates, self.candidate = nn.Linear(2 * WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def forward(self, stream: Tensor, result: Tensor) -> Tensor:
        reset, update = self.gates(torch.cat((stream, result), -1)).sigmoid().chunk(2, -1)
        return stream.lerp(self.candidate(torch.cat((reset * stream, result), -1)).tanh(), update)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH, bias=False), nn.Linear(WIDTH, WIDTH, bias=False)
        self.feed = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.ReLU(), nn.Linear(4 * WIDTH, WIDTH, bias=False))
        self.distances = nn.Parameter(torch.randn(HEADS, HEAD, WINDOW) / HEAD)
        self.gates = nn.ModuleList((Gate(), Gate()))
        self.past = torch.zeros(2, LANES, HEADS, WINDOW - 1, HEAD)

    def forward(self, stream: Tensor) -> Tensor:
        parts = self.qkv(rms_norm(stream, [WIDTH])).view(LANES, SEGMENT, 3, HEADS, HEAD).permute(2, 0, 3, 1, 4)
        memory = torch.cat((self.past.to(parts.dtype), parts[1:]), 3)
        self.past = memory[:, :, :, SEGMENT:].detach()
        # Read back with shorter rows, each word's window lies one key further on.
        skewed = pad(parts[0] @ self.distances, (0, SEGMENT), value=-1e4).flatten(2)[..., :-SEGMENT]
        mixed = scaled_dot_product_attention(parts[0], memory[0], memory[1], skewed.view(LANES, HEADS, SEGMENT, -1))
        stream = self.gates[0](stream, self.out(mixed.transpose(1, 2).flatten(2)))
        return self.gates[1](stream, self.feed(rms_norm(stream, [WIDTH])))


def words_a_second(dtype: torch.dtype) -> float:
    layers = nn.Sequential(*(Layer() for _ in range(LAYERS)))
    network = nn.Sequential(nn.Embedding(VALUES, WIDTH), layers, nn.Linear(WIDTH, VALUES)).to(dtype)
    matrices = {weight for weight in layers.parameters() if weight.dim() == 2}
    optimisers = torch.optim.Muon(list(matrices)), torch.optim.AdamW(list(set(network.parameters()) - matrices), fused=True)
    words, times = torch.randint(VALUES, (LANES, SEGMENT + 1)), []
    for _ in range(20):
        start = time.process_time()
        cross_entropy(network(words[:, :-1]).flatten(0, 1), words[:, 1:].flatten()).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        times.append(time.process_time() - start)
    return LANES * SEGMENT / sorted(times)[len(times) // 2]


torch.set_num_threads(1)
for precision in torch.float32, torch.bfloat16:
    print(f"PyTorch {torch.__version__}, {precision}: {words_a_second(precision):.0f} words a second of processor time")
