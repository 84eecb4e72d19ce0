"""What the user sets for one well's model."""

from dataclasses import dataclass, field

from gwcore.gp.settings import Evolution


@dataclass(frozen=True)
class Settings:
    """How a well is modelled.

    `calibrate_until` is the last month of calibration, as "2011-12"; without it the first 70% of the
    months with a reading calibrate. `inputs` names what the equation may use; without it, the
    suggested set. `as_published` evolves the level itself, not its change, and suggests lags alone.
    """

    evolution: Evolution = field(default_factory=Evolution)
    seed: int = 0
    calibrate_until: str | None = None
    inputs: tuple[str, ...] | None = None
    as_published: bool = False
