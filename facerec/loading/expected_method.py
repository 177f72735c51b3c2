"""Tell which method will probably run, so that its crops are cut while each photo is open."""

from facerec._support.threads import Progress, no_progress
from facerec.faces.crops import PORTRAIT, TEXTBOOK_FACE, Crop, CropKind
from facerec.faces.patches import Recipe
from facerec.faces.points import Align
from facerec.methods import AUTO, METHODS, method_class
from facerec.methods.recogniser import Recogniser
from facerec.settings import Settings


def methods_asked_for(settings: Settings) -> list[str]:
    """Give the chosen method, or for "auto" all that it may choose, the best first."""
    if settings.method == AUTO:
        return [name for name in METHODS if method_class(name).automatic]
    return [settings.method]


def known_obstacle(method: type[Recogniser], settings: Settings) -> str | None:
    """Say why a method cannot run, as far as that is known without the photos."""
    if method.crop.needs_points and settings.align is Align.NONE:
        return f"the {method.title} needs alignment, which is switched off"
    if method.asset and not method.asset.find():
        return method.asset.obstacle or f"{method.asset.title} is missing: {method.without_it}"
    return None


def expected_method(settings: Settings) -> Recogniser | None:
    methods = map(settings.method_class, methods_asked_for(settings))
    able = (method for method in methods if not known_obstacle(method, settings))
    return next((method.configured(settings, aligned=True) for method in able), None)


def needs_points(settings: Settings) -> bool:
    """Tell whether the expected method needs points even in ready-made crops."""
    method = expected_method(settings)
    return bool(method and method.crop.needs_points)


def obtain_assets(settings: Settings, progress: Progress = no_progress) -> None:
    """Download what the best of the methods asked for needs, if that can be done."""
    method = settings.method_class(methods_asked_for(settings)[0])
    if method.asset and settings.align is not Align.NONE:
        method.asset.obtain(download=True, progress=progress)


def recipes_for(settings: Settings) -> list[Recipe]:
    """Give what a run under these settings needs of each photo."""
    if settings.align is Align.NONE:
        return [Recipe(Crop(CropKind.PLAIN))]
    method = expected_method(settings)
    # Frames of a burst are recognised in the textbook's face, whatever the method.
    return [Recipe(TEXTBOOK_FACE), *([method.recipe()] if method else [])]


def recipes_for_the_app() -> list[Recipe]:
    """Give the cheap crops that the pages show or can switch to, so that no click has to wait."""
    methods = [method_class(name)().recipe() for name in METHODS]
    cheap = [recipe for recipe in methods if not recipe.features]
    return [*cheap, Recipe(Crop(CropKind.PLAIN)), Recipe(PORTRAIT)]
