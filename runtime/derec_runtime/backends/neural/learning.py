"""The training loop: AdamW with warm-up and linear decay, keeping the best epoch."""

from collections.abc import Mapping
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from ...task import Task
from ..protocol import Training
from .checkpoint import Checkpoint, Standing, snapshot
from .export import export, quantised
from .lessons import Lessons, call
from .scorer import Scorer
from .starting import WEIGHTS, starting_point

if TYPE_CHECKING:
    from . import NeuralSettings

WARM_UP = 0.08
QUANTISATION_COST = 0.005


def learn(
    task: Task, training: Training, settings: "NeuralSettings", encoder: str, recurrent: bool
) -> dict[str, Any]:
    """Train, and return the model's state."""
    training.progress("loading the encoder")
    torch.manual_seed(training.seed)
    start = starting_point(task, training.examples.batch, encoder, recurrent, training.start_from)
    network = start.network.to("cuda" if torch.cuda.is_available() else "cpu")
    lessons = Lessons(training.examples, start.pieces, start.state["mask"])
    scorer = Scorer(task)

    def judge() -> float:
        network.eval()
        scorer.use(partial(run_torch, network), start.cutter, lessons.widest, lessons.crosses)
        return training.held_out_f1(scorer)

    # Large corpora need fewer passes, but more steps in all.
    passes = round((330 if recurrent else 190) / lessons.steps**0.5)
    epochs = settings.epochs or min(max(passes, 3), 60)
    optimiser = make_optimiser(network, recurrent, settings.learning_rate)
    checkpoint = Checkpoint(training, settings, network, optimiser)
    standing = checkpoint.restore()
    clock = Clock(training, epochs, lessons.steps, standing)
    while standing.epoch < epochs:
        run_epoch(network, optimiser, lessons, training.seed, clock)
        standing.epoch, standing.f1 = standing.epoch + 1, judge()
        if standing.f1 >= standing.best_f1:
            standing.best_f1, standing.best = standing.f1, snapshot(network)
        checkpoint.save(standing)

    training.progress("exporting")
    network.to("cpu").load_state_dict(standing.best)
    state: dict[str, Any] = start.state | {
        "widest": lessons.widest,
        "crosses": lessons.crosses,
        "int8": False,
    }
    state |= {WEIGHTS: safetensors.torch.save(standing.best), **export(network)}
    for graph in quantised(state["encoder.onnx"], recurrent) if settings.quantise else ():
        small = state | {"encoder.onnx": graph, "int8": True}
        scorer.use_exported(small)
        if training.held_out_f1(scorer) > standing.best_f1 - QUANTISATION_COST:
            return small
    return state


def run_torch(network: nn.ModuleDict, part: str, inputs: Mapping[str, Any]) -> list[Any]:
    with torch.no_grad():
        outputs = call(network, part, inputs)
    return [one.cpu().numpy() for one in ([outputs] if isinstance(outputs, Tensor) else outputs)]


def make_optimiser(network: nn.ModuleDict, recurrent: bool, rate: float) -> torch.optim.AdamW:
    trained = {name: one for name, one in network.named_parameters() if one.requires_grad}
    heads = 3e-3 if recurrent else 1e-3
    encoder: Any = network["encoder"]
    # Wider transformers stand less: 2e-4 at MiniLM's width, and 5e-5 at BERT-base's.
    rate = rate or (heads if recurrent else 2e-4 * min(384 / encoder.width, 1) ** 2)
    prefix = "encoder." if recurrent else "encoder.model."
    groups = [
        {
            "params": [one for name, one in trained.items() if name.startswith(prefix) == inner],
            "peak": peak,
        }
        for inner, peak in ((True, rate), (False, heads))
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


class Clock:
    """Where training stands, for the learning rate and for the user."""

    def __init__(self, training: Training, epochs: int, steps: int, standing: Standing) -> None:
        self.progress, self.epochs, self.steps, self.standing = (
            training.progress,
            epochs,
            steps,
            standing,
        )
        self.started, self.first = monotonic(), standing.epoch * steps

    def tick(self, step: int) -> float:
        """Report, and return the share of the peak learning rate for this step of the epoch."""
        done, total = self.standing.epoch * self.steps + step, self.epochs * self.steps
        text = f"epoch {self.standing.epoch + 1} of {self.epochs}"
        if self.standing.epoch:
            text += f", held-out F1 {100 * self.standing.f1:.1f}"
        left = (total - done) * (monotonic() - self.started) / max(done - self.first, 1)
        self.progress(text, done / total, left if done > self.first else None)
        return min((done + 1) / (WARM_UP * total), (total - done) / ((1 - WARM_UP) * total), 1)


def run_epoch(
    network: nn.ModuleDict, optimiser: torch.optim.AdamW, lessons: Lessons, seed: int, clock: Clock
) -> None:
    # Each epoch has its own random numbers, so a resumed run is the same as an unbroken one.
    random = np.random.default_rng([seed, clock.standing.epoch])
    torch.manual_seed(random.integers(2**31))
    network.train()
    for step, sentences in enumerate(lessons.epoch(random)):
        share = clock.tick(step)
        for group in optimiser.param_groups:
            group["lr"] = share * group["peak"]
        loss = lessons.loss(network, sentences, random)
        if loss.requires_grad:
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
            optimiser.step()
