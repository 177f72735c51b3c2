"""Put settings into the words that the Train page uses for them."""

from facerec.faces.points import Align
from facerec.methods import AUTO, method_options
from facerec.options import Option, Share
from facerec.settings import Settings, Split, general_options

ALIGNMENT_TITLES = {
    Align.AUTO: "Automatic",
    Align.BOTH: "Given points, else detected ones",
    Align.GIVEN: "Clicked and imported points only",
    Align.DETECT: "Detected points only",
    Align.NONE: "None: use the photos as they are",
}
_SPLIT_TITLES = {
    Split.AUTO: "Automatic",
    Split.FIRST: "The first of each person train",
    Split.RANDOM: "At random",
    Split.MARKED: "Chosen photo by photo",
    Split.ALL: "All train",
}


def settings_in_words(settings: Settings) -> dict[str, str]:
    """Give the label and the value of each setting that had a say in an evaluation."""
    options = general_options() | {name: option for name, (_, option) in method_options().items()}
    idle = (
        {"false_accept_rate"} if settings.split is Split.RANDOM else {"false_accept_rate", "seed"}
    )
    return {
        options[name].label: value_in_words(options[name], value, settings)
        for name, value in settings.without_paths().as_dict().items()
        if value is not None and name not in idle
    }


def value_in_words(option: Option, value: object, settings: Settings) -> str:
    if isinstance(value, Align):
        return ALIGNMENT_TITLES[value]
    if isinstance(value, Split):
        return _SPLIT_TITLES[value]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{100 * value:g}%" if isinstance(option.allowed, Share) else f"{value:g}"
    if option.name == "method" and value != AUTO:
        return settings.method_class(str(value)).title
    return str(value)
