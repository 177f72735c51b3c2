"""Write an evaluation as a Python script that repeats it."""

from enum import Enum

from facerec.lab.comparison import settings_in_use
from facerec.lab.lab import Lab
from facerec.settings import Settings


def python_script(lab: Lab, export_name: str) -> str:
    usual = Settings().as_dict()
    used = {k: v for k, v in settings_in_use(lab).as_dict().items() if v != usual.get(k)}
    lines = [f"    {k}={v.value if isinstance(v, Enum) else v!r}," for k, v in used.items()]
    return "\n".join(
        [
            "from facerec import Lab, Settings",
            "",
            "settings = Settings(",
            *lines,
            ")",
            f"lab = Lab.from_path({export_name!r}, settings, download=True)",
            "result = lab.evaluation",
            'print(f"{result.correct} of {len(result.people)} right, top-1 {result.top(1):.1%}")',
        ]
    )
