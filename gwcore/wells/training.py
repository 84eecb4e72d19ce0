"""The problem that an engine is given: the inputs, the target, and what hydrology knows of the answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gwcore.errors import InputError
from gwcore.gp.equation import Equation
from gwcore.gp.settings import Hints
from gwcore.wells.hindcast import Columns, lagged, step_table
from gwcore.wells.inputs import Input, catalogue, lag_name, suggested
from gwcore.wells.record import FEWEST_READINGS, Record
from gwcore.wells.settings import Settings
from gwcore.wells.simulation import Simulation

STRETCH = 1.5
"""An equation is tried on inputs this many times as far from their means as any seen."""
WILDEST = 3.0
"""There its change may be this many times the largest on record."""


def chosen_inputs(record: Record, settings: Settings) -> tuple[list[Input], str | None]:
    """The inputs of the equation, and the one whose change it gives, if any."""
    offered = catalogue(record)
    names = suggested(record, settings.as_published) if settings.inputs is None else settings.inputs
    if not names:
        raise InputError("No inputs are chosen. Choose at least one, or use the suggested set.")
    if unknown := [name for name in names if name not in offered]:
        raise InputError(
            f"This well's data give no input '{unknown[0]}'. Choose again, or use the suggested set."
        )
    last = lag_name(record.level, 1)
    return [
        offered[name] for name in dict.fromkeys(names)
    ], last if last in names and not settings.as_published else None


@dataclass(frozen=True, eq=False)
class Training:
    """The first `steps` steps of a record, as rows to fit."""

    simulation: Simulation
    inputs: list[Input]
    base: str | None
    steps: int

    @cached_property
    def columns(self) -> Columns:
        every = lagged(step_table(self.simulation), self.inputs)
        return {name: column[: self.steps] for name, column in every.items()}

    @cached_property
    def target(self) -> np.ndarray:
        """The level or its change, where it was read. Steps after a gap count only if few others do."""
        record = self.simulation.record
        read = record.scored[: self.steps]
        in_a_row = read & np.append(False, np.isfinite(record.levels[: self.steps - 1]))
        rows = in_a_row if in_a_row.sum() >= max(FEWEST_READINGS, read.sum() / 2) else read
        return np.where(rows, record.levels[: self.steps], np.nan) - (
            self.columns[self.base] if self.base else 0
        )

    @cached_property
    def hints(self) -> Hints:
        return Hints()

    @cached_property
    def _trial(self) -> tuple[Columns, float]:
        table = np.array(list(self.columns.values()))
        table = table[:, np.isfinite(table).all(axis=0)]
        mean = table.mean(axis=1, keepdims=True)
        stretched = np.hstack([table, mean + STRETCH * (table - mean)])
        return dict(zip(self.columns, stretched, strict=True)), float(
            np.nanmax(self.target) - np.nanmin(self.target)
        )

    def is_safe(self, equation: Equation) -> bool:
        """Whether an equation stays sane on extremes that the record does not hold."""
        columns, span = self._trial
        return bool(np.ptp(equation.evaluate(columns)) <= WILDEST * span + 1e-9)
