"""Bring a result into view where it appears below the fold."""

from facerec.ui.components import show_component


def reveal(name: str, subject: object, pixels: int = 260) -> None:
    """Scroll the next so many pixels into view, once for each new subject that is not None."""
    data = {"name": name, "subject": "" if subject is None else str(subject), "pixels": pixels}
    show_component("reveal", f"reveal {name}", data, height=0)
