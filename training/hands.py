"""Which hand plays each note: the log odds of the right one."""

from network import Network, Recipe, mean_where
from torch import Tensor, nn

from examples import Examples, Fact, Kind

WHOLE = Recipe(embedded=96, hidden=64, layers=2, steps=11_000, dropout=0.12, weight_decay=0.08, blanking=0.04)
LIVE = Recipe(embedded=128, hidden=96, layers=2, steps=11_000, dropout=0.12, weight_decay=0.08, blanking=0.04)


def train(examples: Examples, live: bool, recipe: Recipe) -> Network:
    network = Network(examples.width, 1, recipe, live)
    rows = examples.rows(*Kind)

    def next_loss() -> Tensor:
        batch = examples.batch(examples.windows(rows, 48, 64))
        odds = network(batch.inputs)[..., 0]
        losses = nn.functional.binary_cross_entropy_with_logits(odds, batch[Fact.LABEL].float(), reduction="none")
        return mean_where(losses, batch.usable)

    network.fit("hands, live" if live else "hands", next_loss)
    return network
