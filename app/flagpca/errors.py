"""The exception for bad input."""


class InputError(ValueError):
    """A file, an option or a setting cannot be used. The message names the cause, and is meant for the user."""
