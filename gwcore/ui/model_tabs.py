"""The Model page's closer looks at one result."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from gwcore.charts import model as charts
from gwcore.gp.tree import layout
from gwcore.gp.typeset import latex
from gwcore.network import name_of
from gwcore.report.equation_latex import PROTECTED, equation_latex
from gwcore.report.equation_python import equation_python
from gwcore.report.equation_workbook import equation_workbook
from gwcore.ui import state
from gwcore.ui.evolving import worked_out
from gwcore.ui.widgets import chart, plain
from gwcore.wells.checks import baseline_names
from gwcore.wells.explain import effects
from gwcore.wells.hindcast import Hindcast, hindcast_of, level_equation
from gwcore.wells.inputs import catalogue, lag_name
from gwcore.wells.job import with_equation
from gwcore.wells.result import WellResult
from gwcore.wells.words import capital, counted, step_of

SCORES = {
    "cc": ("CC", "Correlation: 1 means the same ups and downs. It ignores their size."),
    "nse": ("NSE", "Nash–Sutcliffe efficiency: 1 is perfect, and 0 is no better than the average level."),
    "rmse": ("RMSE (m)", "Root mean squared error: the typical miss. Smaller is better."),
    "mbe": ("MBE (m)", "Mean bias error, observed less forecast. Near 0 is best."),
}
DOWNLOADS = (
    ("LaTeX", equation_latex, "tex", "A document with the equation and its definitions."),
    ("Python function", equation_python, "py", "A script that works out the plotted forecasts."),
    ("Excel workbook", equation_workbook, "xlsx", "Live formulas that work out the plotted forecasts."),
)


def _hindcast(result: WellResult) -> Hindcast:
    return worked_out("hindcast", result, hindcast_of)


def _downloads(result: WellResult) -> None:
    study = state.study()
    given = study.network.well(result.well), result, study.synthetic
    stem = re.sub(r"\W+", "_", f"equation {result.well}").strip("_")
    with st.container(horizontal=True):
        for label, write, suffix, meaning in DOWNLOADS:
            st.download_button(
                label,
                partial(write, *given),
                f"{stem}.{suffix}",
                help=meaning,
                on_click="ignore",
                icon=":material/download:",
            )


def equation(result: WellResult) -> None:
    """The scored equation, typeset, with every symbol defined."""
    hindcast, step = _hindcast(result), step_of(result.fit["date"])
    used = [item for item in hindcast.chosen if item.name in hindcast.equation.inputs]
    left = catalogue(hindcast.record)[lag_name(result.level, 1)].symbol.replace("t-1", "t")
    symbols, sizes = {item.name: item.symbol for item in used}, hindcast.inputs.abs().median().to_dict()
    with st.container(key="equation"):
        st.latex(latex(hindcast.equation, symbols, left, sizes=sizes))
    rows = [(left, f"{capital(name_of(result.level))} forecast for {step} t", "m", "")]
    rows += [(item.symbol, item.label, item.unit, item.definition if item.derived else "") for item in used]
    with st.grid(3, gap=("xxsmall", "medium")):
        for symbol, label, unit, definition in rows:
            words = plain(label) + (f" :gray[{plain(unit)}]" if unit else "")
            st.markdown(f"${symbol}$ &ensp;{words}", help=plain(definition) or None)
    operators = dict.fromkeys(node.op for node in hindcast.equation.walk())
    notes = [f"{hindcast.equation.nodes} nodes. Constants are rounded here, and whole in the downloads."]
    st.caption(" ".join(notes + [PROTECTED[name] for name in operators if name in PROTECTED]))
    _downloads(result)


def tree(result: WellResult) -> None:
    """The same equation, drawn."""
    hindcast = _hindcast(result)
    nodes = layout(hindcast.equation, {item.name: item.label for item in hindcast.chosen})
    st.caption("Read from right to left: each box combines the branches on its right.")
    chart(charts.tree_chart(nodes), "tree")


def _score_table(result: WellResult, period: str, title: str) -> None:
    rows = result.scores[result.scores["period"] == period]
    step = step_of(result.fit["date"])
    names = {
        model: capital(name.removeprefix("the ").strip("“”")) for model, name in baseline_names(step).items()
    }
    st.dataframe(
        pd.DataFrame({"model": rows["model"].map(names).fillna("The equation"), **rows[list(SCORES)]}),
        hide_index=True,
        row_height=30,
        placeholder="–",
        column_config={
            "model": st.column_config.TextColumn(
                f"{title}, {counted(int(rows['n'].max()), step)}", width=230
            ),
            **{
                name: st.column_config.NumberColumn(label, help=meaning, format="%.3f")
                for name, (label, meaning) in SCORES.items()
            },
        },
    )


def scores(result: WellResult) -> None:
    """The four published scores beside the baselines', and predicted against observed."""
    tables, figure = st.columns([3, 2], gap="medium")
    with tables:
        _score_table(result, "validation", "Validation (unseen)")
        _score_table(result, "calibration", "Calibration")
        st.caption(" ".join(f"**{label.split()[0]}** {meaning}" for label, meaning in SCORES.values()))
    with figure:
        chart(charts.scatter_chart(result), "scatter")


def alternatives(result: WellResult) -> None:
    """The front of accuracy against size, from which another equation can be picked."""
    front, key = result.front, f"front-{id(result)}"

    def describe(index: int) -> str:
        one = front.candidates[index]
        size = level_equation(one.equation, result.base).nodes
        return f"{counted(size, 'node')}, off by {one.cv_error:.3f} m" + " (recommended)" * (
            index == front.recommended
        )

    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown(
            "**Accuracy against size**",
            help="Errors are measured on blocks of calibration years, each held out in turn. The recommended "
            "equation is the best once size has its price. Validation years play no part in the choice.",
        )
        clicked = chart(
            charts.front_chart(result), f"{key}-chart", on_select="rerun", selection_mode="points"
        )
        index = st.selectbox(
            "Equation in use", range(len(front.candidates)), result.chosen, describe, key=key
        )
    with right:
        st.markdown("**Fitness by generation**")
        chart(charts.fitness_chart(front.history, result.settings.evolution.generations), "fitness")
    index = next((point["point_index"] for point in clicked.selection.points), index)
    if index != result.chosen:
        study = state.study()
        state.update(study.with_outcomes([with_equation(study.network.well(result.well), result, index)]))
        st.rerun()


def drivers(result: WellResult) -> None:
    """Each input's importance, and its response curve."""
    found = worked_out("effects", result, lambda _well, result: effects(_hindcast(result), result))
    if not found:
        st.info("This equation only carries the last level forward or is a constant, so no input moves it.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(
            "**Importance**",
            help="How far the forecast moves when an input is held at its average. Merely carrying the last "
            "level forward does not count. Inputs that resemble each other share their effect.",
        )
        chart(charts.importance_chart(found), "importance")
    with right:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown("**Response to**", width="content")
        shown = row.selectbox(
            "Response to",
            range(len(found)),
            format_func=lambda i: found[i].input.label,
            label_visibility="collapsed",
        )
        chart(charts.response_chart(found[shown]), "response")
        st.caption(plain(found[shown].input.definition) + " The other inputs stay as they were.")
