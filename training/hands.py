"""Which hand plays each note: the log odds of the right one."""

from dataclasses import replace
from itertools import count

import torch
from network import Network, Recipe, mean_where
from torch import Tensor, nn

from examples import Batch, Examples, Fact, Kind

REAL = [Kind.ORIGINAL, Kind.CHANGED, Kind.DRILL]
# The network is told how music was twisted, so that it can learn from it without taking it for real.
TWISTS = [
    [Kind.THINNED],
    [Kind.BACKWARDS, Kind.MIRRORED_BACKWARDS],
    [Kind.MIRRORED, Kind.MIRRORED_BACKWARDS],
]
# After this share of the steps, only real music is shown.
TWISTED_SHARE = 0.85

WHOLE = Recipe(
    embedded=96,
    hidden=64,
    layers=2,
    steps=8_000,
    dropout=0.06,
    weight_decay=0.08,
    blanking=0.02,
    muon_rate=0.02,
    hints=len(TWISTS),
)
LIVE = replace(WHOLE, embedded=128, hidden=96)


def with_hints(batch: Batch) -> Tensor:
    hints = [torch.isin(batch[Fact.KIND], torch.tensor(kinds))[..., None] for kinds in TWISTS]
    return torch.cat([batch.inputs, *hints], -1)


def train(examples: Examples, live: bool, recipe: Recipe) -> Network:
    network = Network(examples.width, 1, recipe, live)
    every, real, steps = examples.rows(*Kind), examples.rows(*REAL), count()

    def next_loss() -> Tensor:
        rows = every if next(steps) < TWISTED_SHARE * recipe.steps else real
        batch = examples.batch(examples.windows(rows, 48, 64))
        odds = network(with_hints(batch))[..., 0]
        losses = nn.functional.binary_cross_entropy_with_logits(odds, batch[Fact.LABEL].float(), reduction="none")
        return mean_where(losses, batch.usable)

    network.fit("hands, live" if live else "hands", next_loss)
    return network
