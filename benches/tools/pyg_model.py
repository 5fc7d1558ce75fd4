"""The graph network in PyTorch Geometric, to check `kibitzer-gnn`'s values and compare its speed.

Both commands take a folder from `kibitzer-gnn data --format hdf5`. Graphs are batched before the
clock starts, so only the model and its optimiser are timed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch_geometric.data import Batch, Data
from torch_geometric.nn import AttentionalAggregation, NNConv

FIXTURE = Path(__file__).parents[2] / "crates/lab/gnn/tests/gnn/pyg.tsv"


class Model(nn.Module):
    def __init__(
        self, node: int = 512, layer: int = 256, gate: int = 256, head: int = 128
    ) -> None:
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(19, node), nn.ReLU(), nn.LayerNorm(node))
        self.conv1, self.conv2, self.conv3 = (
            NNConv(
                inputs, layer, nn.Sequential(nn.Linear(5, inputs * layer), nn.ReLU())
            )
            for inputs in (node, layer, layer)
        )
        self.pool = AttentionalAggregation(
            nn.Sequential(nn.Linear(layer, gate), nn.ReLU(), nn.Linear(gate, 1))
        )
        self.head = nn.Sequential(
            nn.Linear(layer, head), nn.ReLU(), nn.LayerNorm(head), nn.Linear(head, 1)
        )

    def forward(self, batch: Batch) -> Tensor:
        state, states = self.encoder(batch.x), []
        for conv in (self.conv1, self.conv2, self.conv3):
            state = conv(state, batch.edge_index, batch.edge_attr).relu()
            states.append(state)
        return self.head(self.pool(sum(states), batch.batch)).squeeze(1)


def patterned_weights() -> dict[str, Tensor]:
    """Weights of the reference sizes from a formula, which the Rust tests repeat."""
    weights = {}
    for number, (name, tensor) in enumerate(sorted(Model().state_dict().items())):
        index = torch.arange(tensor.numel())
        values = (
            (index * index * 7919 + index * 104729 + number * 1299709) % 2003 - 1001
        ) / 1001
        is_small = name.endswith("bias") or ".nn." in name
        scale = 1 / 64 if is_small else 1 / tensor.dim() ** 3
        weights[name] = (values * scale).view(tensor.shape)
    return weights


def read_graphs(folder: Path, count: int) -> list[Data]:
    with h5py.File(folder / "training/graphs-00000.h5") as file:
        return [
            Data(
                fen=group["fen"][()].decode(),
                **{
                    name: torch.from_numpy(group[name][()])
                    for name in ("x", "edge_index", "edge_attr", "y")
                },
            )
            for group in (file[f"data_{index}"] for index in range(count))
        ]


def check(args: argparse.Namespace) -> None:
    graphs = read_graphs(args.folder, args.positions)
    weights = load_file(args.weights) if args.weights else patterned_weights()
    parts = ("encoder.0", "conv1", "pool.gate_nn.0", "head.0")
    model = Model(*(len(weights[f"{part}.bias"]) for part in parts))
    model.load_state_dict(weights)
    with torch.inference_mode():
        theirs = torch.cat([model(Batch.from_data_list([graph])) for graph in graphs])
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "weights.safetensors")
        save_file(weights, path)
        command = [args.program, "eval", "--raw", "--weights", path]
        text = subprocess.check_output(
            command, input="\n".join(g.fen for g in graphs), text=True
        )
    gap = (theirs - torch.tensor([float(line) for line in text.split()])).abs().max()
    print(f"{sum(tensor.numel() for tensor in model.parameters())} parameters")
    print(
        f"outputs from {theirs.min():.3f} to {theirs.max():.3f} differ by at most {gap:.1e}"
    )
    if args.write_fixture:
        rows = [
            f"{graph.fen}\t{value:.6f}\n"
            for graph, value in zip(graphs, theirs, strict=True)
        ]
        checks = [
            row
            for row, graph in zip(rows, graphs, strict=True)
            if graph.edge_attr[0, 4]
        ]
        FIXTURE.write_text("".join(dict.fromkeys(rows[:6] + checks[:2])))
    sys.exit(0 if gap <= 1e-4 else 1)


def speed(args: argparse.Namespace) -> None:
    graphs, model = read_graphs(args.folder, args.positions), Model()
    model.load_state_dict(patterned_weights())
    optimiser = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)

    def infer(batch: Batch) -> None:
        with torch.inference_mode():
            model(batch)

    def train(batch: Batch) -> None:
        optimiser.zero_grad()
        (model(batch) - batch.y).square().sum().backward()
        optimiser.step()

    def measure(name: str, work: Callable[[Batch], None], size: int) -> None:
        batches = [
            Batch.from_data_list(graphs[at : at + size])
            for at in range(0, len(graphs), size)
        ]
        # The first round allocates, and is left out.
        work(batches[0])
        start = time.perf_counter()
        for batch in batches:
            work(batch)
        rate = len(graphs) / (time.perf_counter() - start)
        print(f"{name} in batches of {size}: {rate:.1f} positions a second")

    # Its matrices take over 100 MB for each graph, which rules out large batches.
    for size in (1, 8):
        measure("inference", infer, size)
        measure("training", train, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["check", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--positions", type=int, default=32)
    parser.add_argument("--program", default="target/release/kibitzer-gnn")
    parser.add_argument(
        "--weights", help="check these, not patterned ones of the reference sizes"
    )
    parser.add_argument("--write-fixture", action="store_true")
    args = parser.parse_args()
    (check if args.command == "check" else speed)(args)


if __name__ == "__main__":
    main()
