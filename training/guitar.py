"""Which string plays each note: a score for the string, plus one for the fret that it would take."""

import torch
from network import Network, Recipe, mean_where
from torch import Tensor, nn

from examples import Batch, Examples, Fact, Kind

OPEN_STRINGS = torch.tensor([64, 59, 55, 50, 45, 40])
FRETS = 25
RECIPE = Recipe(embedded=96, hidden=64, layers=1, steps=3000, dropout=0.3, weight_decay=0.8, blanking=0.3)


def string_scores(scores: Tensor, batch: Batch) -> Tensor:
    frets = batch[Fact.PITCH][..., None] - OPEN_STRINGS
    for_string, for_fret = scores.split([len(OPEN_STRINGS), FRETS], -1)
    return for_string + for_fret.gather(-1, frets.clamp(0, FRETS - 1)) - 20 * ((frets < 0) | (frets >= FRETS))


def train(examples: Examples, live: bool, recipe: Recipe) -> Network:
    network = Network(examples.width, len(OPEN_STRINGS) + FRETS, recipe, live)
    rows = examples.rows(*Kind)

    def next_loss() -> Tensor:
        batch = examples.batch(examples.windows(rows, 32, 64))
        scores = string_scores(network(batch.inputs), batch).transpose(1, 2)
        return mean_where(nn.functional.cross_entropy(scores, batch[Fact.LABEL] - 1, reduction="none"), batch.usable)

    network.fit("guitar, live" if live else "guitar", next_loss)
    return network
