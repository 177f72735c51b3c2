"""Define the exceptions that are meant for users' eyes."""


class FacerecError(ValueError):
    """This is something that the user can put right. Its message says what and how, in one line."""


class OutOfDateError(FacerecError):
    """This says that what an action was meant for has changed or gone since it was shown."""


class DamagedError(FacerecError):
    """Part of a stored workspace cannot be read."""


class CancelledError(FacerecError):
    """This is raised from a progress report, to stop the work that makes it."""
