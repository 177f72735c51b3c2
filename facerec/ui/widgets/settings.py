"""Show widgets for the settings. Each shows the stored value and stores a change at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from facerec.errors import FacerecError
from facerec.methods import AUTO, METHODS, method_class
from facerec.options import Choice, Number, Option, Share, Switch, Whole, options_of
from facerec.settings import Settings
from facerec.ui.state.context import Context
from facerec.ui.widgets.assets import offer_asset


def bound(
    context: Context, name: str, shown: Any, store: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """Give the arguments that tie a widget to a setting."""
    key = f"setting {name}"
    st.session_state[key] = shown

    def change() -> None:
        value = st.session_state[key]
        store(value) if store else context.workspace.change_settings(**{name: value})

    return {"key": key, "on_change": context.action(change)}


def choose_method(context: Context) -> None:
    st.segmented_control(
        "Method",
        [AUTO, *METHODS],
        required=True,
        format_func=partial(_short_title, context.settings),
        wrap=True,
        size="small",
        **bound(context, "method", context.settings.method),
    )


def _short_title(settings: Settings, name: str) -> str:
    return "Auto" if name == AUTO else settings.method_class(name).title.split()[0]


def explain_method(context: Context) -> str | None:
    """Say which method runs and why, and offer a missing file. Give its name, if one can run."""
    best = context.settings.method_class(
        next(iter(METHODS)) if context.settings.method == AUTO else context.settings.method
    )
    missing = best.asset if best.asset and not best.asset.find() else None
    with st.container():
        if missing:
            offer_asset(context, missing, f"Without {missing.title}, {best.without_it}.")
        try:
            choice = context.lab.choice
        except FacerecError:  # the results say why; the choices must stay in reach
            return None if context.settings.method == AUTO else context.settings.method
        if choice.reason and not missing:
            st.caption(choice.reason)
        return choice.name


def choose_options(context: Context, method: str) -> None:
    options = options_of(method_class(method))
    replaced = {o.replaces for o in options if getattr(context.settings, o.name) is not None}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option in options:
            choose_option(context, option, disabled=option.name in replaced)


def choose_option(context: Context, option: Option, shown: Any = None, **style: Any) -> None:
    """Show an option's widget. `shown` stands in for a value that is not set."""
    name, allowed, style = option.name, option.allowed, style | {"help": option.help}
    value = shown if (stored := getattr(context.settings, name)) is None else stored
    if isinstance(allowed, Switch):
        st.checkbox(option.label, **bound(context, name, value), **style)
        return
    style["width"] = 190
    if isinstance(allowed, Choice):
        style |= bound(context, name, value)
        st.selectbox(option.label, allowed.values, format_func=str.capitalize, **style)
    elif isinstance(allowed, Share):

        def store(percent: float) -> None:
            if allowed.take(percent / 100) is None:
                most = "at most 100%" if allowed.may_be_all else "below 100%"
                raise FacerecError(f"{option.label} must be above 0% and {most}, not {percent:g}%.")
            context.workspace.change_settings(**{name: percent / 100})

        style |= bound(context, name, round(value * 100, 6), store)
        st.number_input(f"{option.label} (%)", 0.0, 100.0, step=1.0, format="%g", **style)
    elif isinstance(allowed, Number | Whole):
        kind = float if isinstance(allowed, Number) else int
        style |= {"step": 0.1, "format": "%g"} if kind is float else {}
        if option.default is None:
            style = {"value": None, "placeholder": "Automatic"} | style
        style |= {"min_value": kind(allowed.least), "max_value": kind(allowed.most)}
        st.number_input(option.label, **bound(context, name, value), **style)
