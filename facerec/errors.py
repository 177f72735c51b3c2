"""The one exception that is meant for users' eyes."""


class FacerecError(ValueError):
    """Something the user can put right. The message is one line that says what and how."""
