"""What an equation may be given: lags of the level and the drivers, and a few named quantities.

Every input is one column of the step table, some steps before the one forecast.
"""

from dataclasses import dataclass

from gwcore.network import name_of, unit_of
from gwcore.wells.record import LATEST, RISE, Record
from gwcore.wells.result import Store
from gwcore.wells.weather import EVAPORATION, PUMPING, RAIN, STAGE, TEMPERATURE

LONGEST_LAG = 24
SNOW, SOIL, RECHARGE = "snow_store", "soil_wetness", "recharge_flow"
CHANGE, DEPARTURE, SURPLUS = "last_change", "departure", "high_water"
_SPARE = (RISE, "recent_rain", "recharge_memory")
"""On offer but not suggested: the others already tell what they would."""
_LETTERS = {
    "depth_m": "d",
    "head_m": "h",
    RAIN: "P",
    EVAPORATION: "E",
    TEMPERATURE: "T",
    STAGE: "Z",
    PUMPING: "Q",
}


@dataclass(frozen=True)
class Input:
    """`column`, `lag` steps before the target. `symbol` is LaTeX and holds none of the user's text."""

    name: str
    symbol: str
    label: str
    unit: str
    definition: str
    column: str
    lag: int = 1
    derived: bool = True


def lag_name(variable: str, lag: int) -> str:
    """The name of a plain lag, such as "rain_mm_lag2"."""
    return f"{variable}_lag{lag}"


def _letter(record: Record, variable: str) -> str:
    unnamed = [driver for driver in record.drivers if driver not in _LETTERS]
    return _LETTERS.get(variable) or rf"X^{{({unnamed.index(variable) + 1})}}"


def _lags(record: Record) -> list[Input]:
    step, lags = "month" if record.per_year == 12 else "round", []
    for variable in (record.level, *record.drivers):
        for lag in range(1, LONGEST_LAG + 1):
            label = f"{name_of(variable)} {lag} {step}{'s' * (lag > 1)} earlier"
            symbol = f"{_letter(record, variable)}_{{t-{lag}}}"
            words = label[:1].upper() + label[1:]
            lags.append(
                Input(
                    lag_name(variable, lag),
                    symbol,
                    words,
                    unit_of(variable),
                    f"{words}.",
                    variable,
                    lag,
                    False,
                )
            )
    return lags


def memories(record: Record) -> list[Store]:
    """The running means of the weather that are on offer as inputs."""
    stores = []
    if RAIN in record.drivers:
        recent = 3 if record.weather.grid.daily else 15
        stores += [Store("recent_recharge", RECHARGE, recent), Store("recharge_memory", RECHARGE, 90)]
        stores += [Store("recent_rain", RAIN, 5 if record.weather.grid.daily else 15)]
        stores += [Store("rain_memory", RAIN, 90), Store("long_rain_memory", RAIN, 365)]
    others = [driver for driver in record.drivers if driver not in (RAIN, EVAPORATION, TEMPERATURE)]
    return stores + [Store(f"{driver}_memory", driver, 90) for driver in others]


def _memory(record: Record, store: Store) -> Input:
    source = "recharge" if store.source == RECHARGE else name_of(store.source)
    letter = "R" if store.source == RECHARGE else _letter(record, store.source)
    unit = "mm" if store.source == RECHARGE else unit_of(store.source)
    if store.source in (RECHARGE, RAIN, PUMPING):
        unit += " a day" if record.weather.grid.daily else " a month"
    days = round(store.half_life_days)
    span = f"{days} days" if days < 60 else f"{round(days / 30.4)} months"
    return Input(
        store.name,
        rf"\bar{{{letter}}}_{{{days}}}",
        f"Memory of {source} ({span})",
        unit,
        f"The running mean of {source} at the issue date, which forgets half in {span}.",
        store.name,
    )


def _derived(record: Record) -> list[Input]:
    h = _LETTERS[record.level]
    rows = [
        (CHANGE, rf"\Delta {h}", "Last change", "m", "The latest step's level less the one before."),
        (
            DEPARTURE,
            "A",
            "Departure from usual",
            "m",
            "The latest level less its running mean, which forgets half in a year.",
        ),
        (
            SURPLUS,
            "A^{+}",
            "High water",
            "m",
            "The departure where the water stands higher than usual, otherwise 0.",
        ),
        ("season_sin", "s_1", "Season (sine)", "", "sin(2π m / 12), for a forecast issued in month m."),
        ("season_cos", "c_1", "Season (cosine)", "", "cos(2π m / 12), for a forecast issued in month m."),
    ]
    if record.per_year > 3:
        rows += [
            (
                "season_sin2",
                "s_2",
                "Half-year season (sine)",
                "",
                "sin(4π m / 12), for a forecast issued in month m.",
            ),
            (
                "season_cos2",
                "c_2",
                "Half-year season (cosine)",
                "",
                "cos(4π m / 12), for a forecast issued in month m.",
            ),
        ]
    if record.within:
        rows += [
            (LATEST, "L", "Latest reading", "m", "The latest step's last reading less that step's mean."),
            (
                RISE,
                "V",
                "Latest slope",
                "m a day",
                "The change a day over the five days or more before the last reading.",
            ),
        ]
    if RAIN in record.drivers:
        rows += [
            (
                SOIL,
                "W",
                "Soil wetness",
                "",
                "How full the soil is, from 0 to 1. What it cannot hold is recharge.",
            )
        ]
        if TEMPERATURE in record.drivers:
            rows += [
                (
                    SNOW,
                    "N",
                    "Snow",
                    "mm",
                    "The water lying as snow: what fell in frost, less what has melted.",
                )
            ]
    return [Input(*row, column=row[0]) for row in rows] + [
        _memory(record, store) for store in memories(record)
    ]


def catalogue(record: Record) -> dict[str, Input]:
    """Every input on offer for a well, by name."""
    return {item.name: item for item in _lags(record) + _derived(record)}


def suggested(record: Record, as_published: bool = False) -> tuple[str, ...]:
    """The inputs used unless the user chooses: as published, lags alone."""
    lags = {record.level: 3, RAIN: 3} if as_published else {RAIN: 2, TEMPERATURE: 0, EVAPORATION: 0}
    names = [lag_name(v, k + 1) for v in (record.level, *record.drivers) for k in range(lags.get(v, 1))]
    return tuple(
        names if as_published else names + [item.name for item in _derived(record) if item.name not in _SPARE]
    )
