"""The Outlook page's controls. Each starts from the well's stored scenario."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from gwcore.network import name_of, unit_of, wet_sign
from gwcore.steps import EVERY_MONTH
from gwcore.ui import state
from gwcore.ui.widgets import plain
from gwcore.wells.scenario import LONGEST_OUTLOOK, SHIFTED, Scenario
from gwcore.wells.weather import RAIN, TEMPERATURE
from gwcore.wells.whatif import Explorer
from gwcore.wells.words import capital, season_words

QUARTERS = ((12, 1, 2), (3, 4, 5), (6, 7, 8), (9, 10, 11))
CONFIDENCES = (0.5, 0.8, 0.9, 0.95)
SHIFTS = {TEMPERATURE: (4.0, 0.5)}
"""The reach and step of a shifted driver's slider, where they differ from USUAL_SHIFT."""
USUAL_SHIFT = (2.0, 0.1)
PERCENT = (100, 5)


class Controls:
    """The widgets of one well's scenario. Their keys hold the value, so that a button can set it."""

    def __init__(self, well: str, explorer: Explorer) -> None:
        self.well, self.explorer = well, explorer
        self.kept = state.study().scenarios.get(well, Scenario())

    def _key(self, name: str, start: Any) -> str:
        key = state.key(f"scenario-{self.well}-{name}")
        st.session_state.setdefault(key, start)
        return key

    def _change(self, driver: str) -> float:
        label, kept = plain(capital(name_of(driver))), self.kept.changes.get(driver, 0.0)
        if driver in SHIFTED:
            reach, step = SHIFTS.get(driver, USUAL_SHIFT)
            reach, form = max(reach, abs(kept)), f"%+.1f {unit_of(driver)}"
            return st.slider(
                label, -reach, reach, step=step, format=form, key=self._key(f"in-{driver}", kept)
            )
        reach, step = PERCENT
        key = self._key(f"in-{driver}", round(100 * kept))
        return (
            st.slider(label, -reach, max(reach, round(100 * kept)), step=step, format="%+d%%", key=key) / 100
        )

    def _rain_months(self) -> tuple[int, ...]:
        wet = self.explorer.wet_season
        names = {months: f"in {season_words(months)}" for months in (self.kept.rain_months, *QUARTERS)}
        names = {EVERY_MONTH: "", wet: ""} | names
        names |= {EVERY_MONTH: "all year", wet: f"in the wet season, {season_words(wet)}"}
        return st.selectbox(
            "When the rain changes",
            list(names),
            format_func=lambda months: f"Change rain {names[months]}",
            key=self._key("season", self.kept.rain_months),
            label_visibility="collapsed",
        )

    def _replay(self) -> Any:
        years = self.explorer.extreme_years
        names = {"usual": "All years"} | {name: f"{name.title()} ({year})" for name, year in years.items()}
        choice = st.segmented_control(
            "Weather",
            list(names),
            format_func=names.__getitem__,
            required=True,
            key=self._key("replay", self.kept.replay or "usual"),
            width="stretch",
            size="small",
            help="The outlook runs under every past year's weather. Or replay the driest or wettest year alone.",
        )
        return choice if choice in years else None

    def reset(self) -> None:
        """Undo every change."""
        st.session_state[self._key("replay", "usual")] = "usual"
        for driver in self.explorer.outlook.record.drivers:
            st.session_state[self._key(f"in-{driver}", 0)] = 0.0 if driver in SHIFTED else 0

    def what_if(self) -> Scenario:
        """The weather and the drivers."""
        drivers = sorted(
            self.explorer.outlook.record.drivers, key=lambda name: (name != RAIN, name in SHIFTED)
        )
        replay, changes, rain_months = self._replay() if RAIN in drivers else None, {}, EVERY_MONTH
        for driver in drivers:
            changes[driver] = self._change(driver)
            rain_months = self._rain_months() if driver == RAIN else rain_months
        changes = {driver: change for driver, change in changes.items() if change}
        return replace(self.kept, changes=changes, rain_months=rain_months, replay=replay)

    def months(self) -> int:
        """How far to look."""
        return st.slider("Months ahead", 1, LONGEST_OUTLOOK, key=self._key("months", self.kept.months))

    def critical(self) -> tuple[float | None, float]:
        """The critical level, and the confidence of the break-even."""
        record, key = self.explorer.outlook.record, self._key("critical", self.kept.critical)
        sign = wet_sign(record.level)
        lowest = round(float(sign * np.nanmin(sign * record.levels)), 2)
        row = st.container(horizontal=True, vertical_alignment="bottom")
        critical = row.number_input(
            "Critical depth (m)" if sign < 0 else "Critical head (m)",
            value=None,
            step=0.1,
            key=key,
            placeholder="None set",
            help="A level that the water should stay above, such as that of the pump's intake.",
        )
        if critical is None:
            row.button(
                "Use record low",
                on_click=st.session_state.update,
                args=({key: lowest},),
                help=f"The lowest that this well has been: {lowest:.2f} m.",
            )
            return None, self.kept.confidence
        return critical, row.selectbox(
            "Confidence",
            sorted({*CONFIDENCES, self.kept.confidence}),
            format_func="{:.0%}".format,
            key=self._key("confidence", self.kept.confidence),
            help="How sure the break-even must be that the water stays above the critical level.",
            width=110,
        )
