"""One well from readings to result: calibrate, evolve, validate, refit and look ahead."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gwcore.gp import evolve as engines
from gwcore.gp.front import Front, Watch
from gwcore.gp.render import text
from gwcore.network import Well
from gwcore.wells import scores
from gwcore.wells.bands import band_offsets
from gwcore.wells.climate import climate_of
from gwcore.wells.hindcast import Hindcast, level_equation
from gwcore.wells.longrun import calibrate
from gwcore.wells.outlook import Outlook, normal_range, steps_within, summarise
from gwcore.wells.record import Record, record_of
from gwcore.wells.result import LEADS, Catchment, LongRun, Model, WellResult
from gwcore.wells.settings import Settings
from gwcore.wells.simulation import Simulation
from gwcore.wells.stores import run_stores
from gwcore.wells.training import Training, chosen_inputs
from gwcore.wells.weather import Grid

BASE_NODES = 2
"""Adding the last level to an equation of its change takes an input and an operator."""


def model_well(well: Well, settings: Settings = Settings(), watch: Watch | None = None) -> WellResult:  # noqa: B008
    """Model a well, or raise CannotModel with the reason. `watch` follows the evolution and may stop it."""
    record = record_of(well, settings.calibrate_until)
    inputs, base = chosen_inputs(record, settings)
    steps = len(record.month)
    split = Training(Simulation(record, calibrate(record, record.split)), inputs, base, record.split)
    front = split.evolve(settings, watch)
    return _finish(well, settings, split, calibrate(record, steps), front, front.recommended)


def with_equation(well: Well, result: WellResult, index: int) -> WellResult:
    """The result with another candidate of its front, scored and refitted, with no evolving."""
    record = record_of(well, result.settings.calibrate_until)
    inputs, base = chosen_inputs(record, replace(result.settings, inputs=result.inputs))
    split = Training(Simulation(record, result.split.long_run), inputs, base, record.split)
    return _finish(well, result.settings, split, result.whole.long_run, result.front, index)


def _forecasts(split: Training, hindcast: Hindcast, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Forecasts as [lead, (predicted, lower, upper), target step], and the widths past the last step."""
    record, simulation, leads = hindcast.record, hindcast.simulation, max(LEADS)
    steps = len(record.month)
    expected = simulation.expected(climate_of(record.weather, record.month[record.split - 1]), leads)
    months = np.lib.stride_tricks.sliding_window_view(record.ahead(leads)[1:], leads)
    fitted = hindcast.equation.evaluate(hindcast.columns)
    honest = np.append(split.held_out(model.equation), fitted[record.split :])
    shown, tested = (
        expected + simulation.joined(np.arange(steps), months, expected, first[1:])
        for first in (fitted, honest)
    )
    observed = np.where(record.scored, record.levels, np.nan)
    forecasts, widths = np.empty((leads, 3, steps)), np.empty(leads)
    for lead in range(1, leads + 1):
        predicted, blind = (
            np.append(np.full(lead, np.nan), table[:, lead - 1])[:steps] for table in (shown, tested)
        )
        band = band_offsets(record, observed - blind, lead)
        forecasts[lead - 1], widths[lead - 1] = (
            [predicted, *(predicted + band[:, :steps])],
            np.ptp(band[:, -1]),
        )
    return forecasts, widths


def _fit_table(hindcast: Hindcast, one_step: np.ndarray) -> pd.DataFrame:
    record = hindcast.record
    period = np.where(np.arange(len(record.month)) < record.split, "calibration", "validation")
    return pd.DataFrame({
        "date": record.dates,
        "period": period,
        "observed": record.levels,
        **dict(zip(("predicted", "lower", "upper"), one_step, strict=True)),
        "persistence": scores.persistence(record),
        "seasonal_mean": scores.seasonal_mean(record),
        "seasonal_linear": scores.seasonal_linear(record, hindcast.table),
        "scored": record.scored,
    })  # fmt: skip


def _validation_table(record: Record, forecasts: np.ndarray) -> pd.DataFrame:
    later = slice(record.split, None)
    kept = np.concatenate([forecasts[lead - 1][:, later] for lead in LEADS], axis=1)
    return pd.DataFrame({
        "date": np.tile(record.dates[later], len(LEADS)),
        "lead": np.repeat(LEADS, len(record.dates[later])),
        "observed": np.tile(record.levels[later], len(LEADS)),
        **dict(zip(("predicted", "lower", "upper"), kept, strict=True)),
    })  # fmt: skip


def _outlook_table(hindcast: Hindcast, widths: np.ndarray, seed: int) -> pd.DataFrame:
    """With the user's weather for as long as it runs, and then a year more."""
    record = hindcast.record
    months = record.weather.grid.count - 1 - record.month[-1] + 12
    outlook = Outlook(hindcast, widths, steps_within(record, months), seed)
    return summarise(outlook.dates, outlook.paths()).join(normal_range(record, outlook.dates))


def _equation_table(split: Model, whole: Model, base: str | None) -> pd.DataFrame:
    rows = []
    for use, model in (("validation", split), ("outlook", whole)):
        parts = {
            "one step": level_equation(model.equation, base),
            "long-run storage": model.long_run.storage,
            "long-run level": model.long_run.level,
        }
        rows += [(f"{use}: {role}", part.nodes, text(part, digits=12)) for role, part in parts.items()]
    return pd.DataFrame(rows, columns=["role", "nodes", "formula"])


def _finish(
    well: Well, settings: Settings, split: Training, long_run: LongRun, front: Front, index: int
) -> WellResult:
    record, base = split.simulation.record, split.base
    scored = Model(front.candidates[index].equation, split.simulation.long_run)
    hindcast = Hindcast(split.simulation, level_equation(scored.equation, base), split.inputs)
    forecasts, widths = _forecasts(split, hindcast, scored)
    whole = replace(split, simulation=Simulation(record, long_run), steps=len(record.month))
    refitted = Model(whole.refit(scored.equation), long_run)
    ahead = Hindcast(whole.simulation, level_equation(refitted.equation, base), split.inputs)
    fit, leads = _fit_table(hindcast, forecasts[0]), scores.lead_table(record, forecasts)
    return WellResult(
        well=well.name,
        level=well.level,
        fingerprint=well.fingerprint,
        settings=settings,
        calibrated_until=f"{record.dates[record.split - 1]:%Y-%m}",
        inputs=tuple(item.name for item in split.inputs),
        base=base,
        front=front,
        chosen=index,
        split=scored,
        whole=refitted,
        fit=fit,
        validation=_validation_table(record, forecasts),
        scores=scores.score_table(fit),
        leads=leads,
        outlook=_outlook_table(ahead, widths, settings.seed),
        equations=_equation_table(scored, refitted, base),
        widths=widths,
        skill=float(leads["skill"][0]) if np.isfinite(leads["skill"][0]) else None,
    )


def warm_up() -> None:
    """Compile every kernel, or load it from the cache."""
    engines.warm_up()
    run_stores(Catchment(1.0, 0.0, 0.0, cycle=(0.0, 0.0)), (), {}, Grid(0, 1, daily=False))
