"""What a mismatch model is made of and how it is trained."""

from engine.backbones.pinned import SIGLIP
from engine.khicl.settings import DIRECT_BLOCKS, KhiclSettings
from engine.records import Record


class MismatchSettings(KhiclSettings):
    """Both backbones are SigLIP, whose text half gives the tokens."""

    warn_from: float = 0.5


SHIPPED = MismatchSettings(text_backbone=SIGLIP, off=DIRECT_BLOCKS)


class MismatchRecipe(Record):
    settings: MismatchSettings = SHIPPED
    epochs: int = 3
    batch: int = 32
    learning_rate: float = 3e-3
    pair_learning_rate: float = 1e-2
    query_learning_rate: float = 0.3
    """For the query's bias. Eq. 14 divides the scores by 10, so it has farther to go than other weights."""
    weight_decay: float = 0.01
    dropout: float = 0.3
    folds: int = 3
    false_warnings: float = 0.05
    """The share of held-out posts whose own picture is warned of. It sets `warn_from`."""
    seed: int = 0
