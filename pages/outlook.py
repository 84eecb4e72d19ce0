"""Where a well's level is going, what would change that, and the chance of a critical level."""

from dataclasses import replace

import streamlit as st

from gwcore.charts.outlook import fan_chart
from gwcore.ui import state
from gwcore.ui.evolving import result_of, worked_out
from gwcore.ui.scenario_controls import Controls
from gwcore.ui.widgets import chart, finding, plain, well_heading
from gwcore.wells.checks import lead_verdict
from gwcore.wells.critical import break_even_sentence, break_evens, crossing_sentence
from gwcore.wells.outlook import outlook_of
from gwcore.wells.whatif import Explorer, WhatIf


def critical_findings(answer: WhatIf) -> None:
    scenario = answer.scenario
    question = replace(scenario, changes={}, replay=None)
    margins = state.memo("break_evens", (explorer, question), lambda: break_evens(explorer, question))
    st.markdown(f"**{plain(crossing_sentence(answer))}**  \n{plain(break_even_sentence(margins, scenario))}")


def notes() -> str:
    given = explorer.outlook.dates[: explorer.outlook.given]
    own = f"The weather in your files is used up to {given[-1]:%B %Y}. " if len(given) else ""
    return own + (
        f"The model is refitted on the whole record, and run under the weather of {len(explorer.outlook.years)} "
        "past years with its own errors added. Pumping and other managed drivers stay at their recent seasonal "
        f"values. The normal range holds eight readings in ten for each month. {lead_verdict(result)}"
    )


@st.fragment
def outlook() -> None:
    controls, top = Controls(well, explorer), st.container(key="two-lines")
    figure, side = st.columns([7, 3], gap="medium")
    with side:
        if explorer.outlook.record.drivers:
            card = st.card("What if…", height="content", key="what-if")
            with card:
                scenario = controls.what_if()
            card.header_extras.button(
                "Reset", on_click=controls.reset, type="tertiary", disabled=not scenario.changed
            )
        else:
            scenario = controls.kept
            st.caption("Add rain or another driver on the Data page to try what-ifs.")
        with st.container(border=True):
            months = controls.months()
            critical, confidence = controls.critical()
    scenario = replace(scenario, months=months, critical=critical, confidence=confidence)
    if scenario != controls.kept:
        state.update(state.study().with_scenario(well, scenario))

    answer = explorer.what_if(scenario)
    with top:
        finding(answer.sentence)
    with figure:
        chart(fan_chart(answer), "fan")
        if critical is not None:
            critical_findings(answer)
        if answer.cautions:
            st.warning(plain(" ".join(answer.cautions)), icon=":material/warning:")
        st.caption(notes())


well = well_heading("Outlook")
result = result_of(well)
explorer = worked_out("explorer", result, lambda well, result: Explorer(outlook_of(well, result)))
outlook()
