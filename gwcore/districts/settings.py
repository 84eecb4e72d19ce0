"""What the user may choose about a district study."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["default", "cgrnn"]

METHODS: tuple[Method, ...] = ("default", "cgrnn")
METHOD_NAMES = {
    "default": "Default",
    "cgrnn": "CGRNN",
    "grnn": "GRNN",
    "neighbours": "Neighbours' wells",
    "seasonal_mean": "Seasonal mean",
    "without_grace": "Default without GRACE",
}


@dataclass(frozen=True)
class DistrictSettings:
    """Spans are first and last year, both included.

    `period` limits the wells' readings and the map; None is all that the data cover. `baseline` is
    the span whose mean is zero change; None is the latest ten years of readings. `reference` is
    the round, "YYYY-MM", that percent is measured from; None is the first pre-monsoon round.
    `rounds` names each round and gives its calendar month; None finds them in the wells' dates.
    """

    period: tuple[int, int] | None = None
    baseline: tuple[int, int] | None = None
    reference: str | None = None
    rounds: dict[str, int] | None = None
