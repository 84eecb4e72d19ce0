"""The problem that an engine is given: the inputs, the target, and what hydrology knows of the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gwcore.errors import InputError
from gwcore.gp.algebra import total
from gwcore.gp.equation import Equation, variable
from gwcore.gp.evolve import evolve
from gwcore.gp.front import Front, Progress, Watch
from gwcore.gp.ridge import held_out, refit
from gwcore.gp.settings import NO_HINTS, Hints
from gwcore.wells.climate import climate_of
from gwcore.wells.hindcast import Columns, lagged, step_table
from gwcore.wells.inputs import DEPARTURE, SURPLUS, Input, catalogue, lag_name, suggested
from gwcore.wells.record import FEWEST_READINGS, LATEST, Record
from gwcore.wells.settings import Settings
from gwcore.wells.simulation import Simulation
from gwcore.wells.weather import RAIN, group_mean

STRETCH = 1.5
"""An equation is tried on inputs this many times as far from their means as any seen."""
WILDEST = 3.0
"""There its values may span this many times the target's range."""
HUBER = 1.9
"""A row whose error exceeds this many mean absolute errors counts for less."""
LEVEL_KEPT, DEPARTURE_KEPT = 0.93, 0.87
"""Before any data: what a month leaves of the distance from the mean level, and from the running mean."""
PRIOR = {SURPLUS: -0.1, LATEST: 0.8}
"""High water drains faster than low water recovers, and the last reading is the one to start from."""
LEVEL_SHRINKAGE, LOOSE = 10.0, 0.4
TINY = 1e-9
_SURPRISES = ("surprise in level", "surprise in rain")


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
class _Lesson:
    """A target cleared of its noise, whose variance was `noise`, and the hints that go with it."""

    target: np.ndarray
    hints: Hints
    noise: float = 0.0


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

    @property
    def _origin(self) -> np.ndarray | float:
        return self.columns[self.base] if self.base else 0.0

    @cached_property
    def target(self) -> np.ndarray:
        """The level or its change, where it was read. Steps after a gap count only if few others do."""
        record = self.simulation.record
        read = record.scored[: self.steps]
        in_a_row = read & np.append(False, np.isfinite(record.levels[: self.steps - 1]))
        rows = in_a_row if in_a_row.sum() >= max(FEWEST_READINGS, read.sum() / 2) else read
        return np.where(rows, record.levels[: self.steps], np.nan) - self._origin

    def _prior_hints(self, base: str) -> Hints:
        record = self.simulation.record
        months, levels = 12 / record.per_year, [i.name for i in self.inputs if i.column == record.level]
        prior = PRIOR | {base: LEVEL_KEPT ** (months - 1) - 1, DEPARTURE: DEPARTURE_KEPT**months - 1}
        loose = dict.fromkeys(("season_sin", "season_cos", *_SURPRISES), LOOSE)
        if len(levels) > 1:  # Further lags need the first one's weight to be free.
            return Hints(linear=tuple(levels), shrinkage=loose)
        return Hints(linear=(base,), prior=prior, shrinkage=loose | {base: LEVEL_SHRINKAGE})

    def _surprises(self) -> Mapping[str, np.ndarray]:
        """How each step's own weather departed from the usual, which no forecast can know."""
        simulation, record, rows = self.simulation, self.simulation.record, slice(self.steps)
        expected = simulation.expected(climate_of(record.weather, record.month[self.steps - 1]), 1)
        level = np.append(0, simulation.by_step[1:] - expected[:-1, 0])[rows]
        rain = (
            record.by_step(RAIN, record.weather.values[RAIN])[rows] if RAIN in record.drivers else 0 * level
        )
        rain = rain - group_mean(record.season[rows], rain, record.per_year)[record.season[rows]]
        return dict(zip(_SURPRISES, (level, rain), strict=True))

    @cached_property
    def _lesson(self) -> _Lesson:
        """A robust linear fit tells how much of the target the surprises made, and which rows are wild."""
        if self.base is None:
            return _Lesson(self.target, NO_HINTS)
        surprises, hints = self._surprises(), self._prior_hints(self.base)
        columns, used = self.columns | dict(surprises), np.isfinite(self.target + sum(self.columns.values()))
        for _ in range(2):
            linear = refit(total(map(variable, columns)), columns, self.target, hints)
            errors = (self.target - linear.evaluate(columns))[used]
            weights = np.zeros(self.steps)
            limit = HUBER * np.abs(errors).mean() + TINY
            weights[used] = limit / np.maximum(np.abs(errors), limit)
            hints = replace(hints, weights=weights)
        surprise = total(term for term in linear.terms if term.name in surprises).evaluate(surprises)
        # Wild rows are mostly floods, so trimming them alone would bias the forecast low.
        bias = errors.mean() - np.average(errors, weights=weights[used])
        noise = np.mean((errors + surprise[used]) ** 2) - np.average(errors**2, weights=weights[used])
        return _Lesson(self.target - surprise + bias, hints, max(float(noise), 0.0))

    def evolve(self, settings: Settings, watch: Watch | None) -> Front:
        """The front, with errors that count the noise again."""
        lesson = self._lesson

        def full(error: float) -> float:
            return float(np.sqrt(error**2 + lesson.noise))

        def follow(progress: Progress) -> bool | None:
            return watch and watch(replace(progress, error=full(progress.error)))

        front = evolve(
            self.columns,
            lesson.target,
            settings.evolution,
            settings.seed,
            hints=lesson.hints,
            accept=self.is_safe,
            watch=follow,
        )
        candidates = (replace(c, error=full(c.error), cv_error=full(c.cv_error)) for c in front.candidates)
        return Front(tuple(candidates), front.recommended, tuple(map(full, front.history)))

    def refit(self, equation: Equation) -> Equation:
        """The same terms, weighted for these rows."""
        return refit(equation, self.columns, self._lesson.target, self._lesson.hints)

    def held_out(self, equation: Equation) -> np.ndarray:
        """Each level as forecast with weights fitted outside its block of time."""
        return self._origin + held_out(equation, self.columns, self._lesson.target, self._lesson.hints)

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
        return bool(np.ptp(equation.evaluate(columns)) <= WILDEST * span + TINY)
