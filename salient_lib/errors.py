"""The one error that bad input raises."""

from collections.abc import Collection


class InputError(ValueError):
    """An image, file or parameter cannot be used. The message says what to change."""


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the named choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")
