"""A plain PyTorch trainer of the shape of `kibitzer train --kings squares`, to compare speed.

Features are worked out before the clock starts, so only the model and its optimiser are timed.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

FEATURES = 32 * 704
STACKS = 8


class Batch(NamedTuple):
    features: (
        Tensor  # Of every position from the side to move, then from the other side.
    )
    offsets: Tensor
    stacks: Tensor
    targets: Tensor


def read_batch(records: Tensor) -> Batch:
    """Takes a row of 32 bytes for each of bullet's records."""
    records = records.long()
    occupied = (records[:, :8, None] >> torch.arange(8) & 1).flatten(1)
    counts = occupied.sum(1)
    rows, squares = occupied.nonzero(as_tuple=True)
    places = occupied.cumsum(1)[rows, squares] - 1
    codes = records[rows, 8 + places // 2] >> places % 2 * 4 & 15
    views = []
    for side in (0, 1):
        kings = records[rows, 27 + side]
        mirror = (kings % 8 < 4) * 7
        buckets = 4 * (7 - kings // 8) + 7 - (kings ^ mirror) % 8
        planes = (2 * (codes & 7) + (codes >> 3 ^ side)).clamp(max=10)
        views.append(704 * buckets + 64 * planes + (squares ^ mirror ^ 56 * side))
    lengths = counts.repeat(2)
    scores = (records[:, 24] | records[:, 25] << 8).short()
    offsets = lengths.cumsum(0) - lengths
    return Batch(torch.cat(views), offsets, (counts - 1) // 4, (scores / 130).sigmoid())


class Model(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.transformer = nn.EmbeddingBag(FEATURES, width + STACKS, mode="sum")
        nn.init.normal_(self.transformer.weight, 0.01, 0.05)
        self.first = nn.Linear(width, STACKS * 16)
        self.second = nn.Linear(30, STACKS * 32)
        self.last = nn.Linear(32, STACKS)

    def forward(self, batch: Batch) -> Tensor:
        rows = torch.arange(len(batch.stacks))

        def own_stack(outputs: Tensor) -> Tensor:
            return outputs.view(len(rows), STACKS, -1)[rows, batch.stacks]

        both = self.transformer(batch.features, batch.offsets)
        sums, psqt = both.split([self.width, STACKS], 1)
        low, high = sums.clamp(0, 1).chunk(2, 1)
        first = own_stack(self.first(torch.cat((low * high).chunk(2), 1)))
        active, skip = first[:, :15], first[:, 15:]
        hidden = torch.cat([active * active, active], 1).clamp(0, 1)
        second = own_stack(self.second(hidden)).clamp(0, 1)
        ours, theirs = psqt.chunk(2)
        output = own_stack(self.last(second)) + skip + own_stack(ours - theirs) / 2
        return output.squeeze(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("--width", type=int, default=256)
    parser.add_argument("--batch", type=int, default=16384)
    parser.add_argument("--steps", type=int, default=30)
    args = parser.parse_args()

    records = np.memmap(args.records, np.uint8, "r").reshape(-1, 32)
    picks = np.random.default_rng(1).integers(
        len(records), size=(args.steps + 1, args.batch)
    )
    batches = [read_batch(torch.from_numpy(records[pick])) for pick in picks]
    model = Model(args.width)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    losses, start = [], 0.0
    for batch in batches:
        optimiser.zero_grad()
        loss = (model(batch).sigmoid() - batch.targets).square().mean()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        # The first step allocates, and is left out.
        start = start or time.perf_counter()
    speed = args.steps * args.batch / (time.perf_counter() - start)
    print(f"{speed:.0f} positions a second on {torch.get_num_threads()} threads")
    print(f"loss {losses[0]:.4f}, then {losses[-1]:.4f}")


if __name__ == "__main__":
    main()
