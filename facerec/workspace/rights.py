"""Name what a workspace can allow. The store enforces it, and pages offer only what is allowed."""

from enum import Enum


class Right(Enum):
    """These are the rights. Each value is what a user who lacks it is told."""

    CHANGE_PHOTOS = "These are your class's photos. You can change your own on the Class page."
    WHOLE_PHOTOS = "A class shares its faces only. Only the lecturer can export its photos."
    DELETE = "To leave this class, withdraw on the Class page."
