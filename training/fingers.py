"""Which finger plays each note.

Editors mark about one note in six, and differ. So several teachers learn from the marks by marginal
likelihood, and the networks that ship learn the teachers' joint opinion of every note, marked or not.
"""

import chain
import numpy as np
import torch
from network import Network, Recipe, mean_where
from torch import Tensor

from examples import Batch, Examples, Fact, Kind, Rows

TEACHERS = 10
TEACHER = Recipe(embedded=96, hidden=32, layers=1, steps=1500, dropout=0.3, weight_decay=1.0, blanking=0.5)
WHOLE = Recipe(embedded=96, hidden=48, layers=1, steps=7000, dropout=0.0, weight_decay=0.02)
LIVE = Recipe(embedded=96, hidden=64, layers=1, steps=7000, dropout=0.1, weight_decay=0.05)
# How much of the live network's lesson is about going on from its own choices, right or wrong.
RECOVERY = 0.3
WINDOW = 48


def marks(batch: Batch) -> Tensor:
    return batch[Fact.LABEL] * batch.usable


def teach(examples: Examples, strains: Tensor, recipe: Recipe) -> Network:
    network = Network(examples.width, chain.OUTPUTS, recipe, live=False)
    pieces, drills = examples.rows(Kind.ORIGINAL, Kind.CHANGED, marked=True), examples.rows(Kind.DRILL)

    def next_loss() -> Tensor:
        batch = examples.batch(
            np.concatenate([examples.windows(pieces, 44, WINDOW), examples.windows(drills, 4, WINDOW)])
        )
        scores = chain.scores(network(batch.inputs), batch, strains)
        marked = chain.beliefs(chain.obeying(scores, marks(batch)))
        return chain.loss_towards(scores, *marked) / (marks(batch) > 0).sum()

    network.fit("fingers, teacher", next_loss)
    return network


@torch.no_grad()
def lessons(examples: Examples, strains: Tensor, teachers: list[Network]) -> Tensor:
    """For every row, the teachers' belief in each triple of fingers. Drills keep their own fingers."""
    margin, stride, count = 32, 192, len(examples.table)
    parts = []
    for starts in np.array_split(np.arange(0, count, stride), count // (64 * stride) + 1):
        batch = examples.batch(np.clip(starts[:, None] + np.arange(-margin, stride + margin), 0, count - 1))
        # Outputs are averaged, not beliefs, which is nearly the same and far cheaper.
        outputs = torch.stack([teacher(batch.inputs) for teacher in teachers]).mean(0)
        scores = chain.obeying(chain.scores(outputs, batch, strains), marks(batch) * (batch[Fact.KIND] == Kind.DRILL))
        parts.append(chain.beliefs(scores)[0][:, margin:-margin].flatten(0, 1).half())
    return torch.cat(parts)[:count]


def study(examples: Examples, strains: Tensor, lessons: Tensor, live: bool, recipe: Recipe) -> Network:
    network = Network(examples.width, chain.OUTPUTS, recipe, live)
    shares: list[tuple[Rows, int]] = [
        (examples.rows(Kind.ORIGINAL, Kind.CHANGED), 22),
        (examples.rows(Kind.UNMARKED), 14),
        (examples.rows(Kind.DRILL), 8 if live else 12),
    ]

    def next_loss() -> Tensor:
        rows = np.concatenate([examples.windows(rows, count, WINDOW) for rows, count in shares])
        batch, target = examples.batch(rows), lessons[rows].float()
        scores = chain.scores(network(batch.inputs), batch, strains)
        if live:
            # Live advice is never taken back, so each finger is learned given the two before it.
            own_way = chain.greedy_histories(scores.detach())[..., None] * target.sum((2, 3), keepdim=True)
            target = torch.lerp(target, own_way, RECOVERY)
            return mean_where(-(target * (scores - scores.logsumexp(-1, keepdim=True))).sum((2, 3, 4)), batch.usable)
        return chain.loss_towards(scores, target, (target * scores.detach()).sum((1, 2, 3, 4))) / rows.size

    network.fit("fingers, live" if live else "fingers", next_loss)
    return network
