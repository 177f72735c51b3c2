"""The exceptions that are meant for users' eyes."""


class FacerecError(ValueError):
    """Something the user can put right. The message is one line that says what and how."""


class OutOfDateError(FacerecError):
    """What an action was meant for has changed or gone since it was shown."""


class DamagedError(FacerecError):
    """Part of a stored workspace cannot be read."""


class CancelledError(FacerecError):
    """Raised from a progress report, to stop the work that makes it."""
