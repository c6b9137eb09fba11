"""The exceptions that say more than the built-in one which each of them is."""


class ContentError(ValueError):
    """Content or one of its scenarios has mistakes. The message shows each with its line."""


class UnknownNameError(KeyError):
    """The rules have no such name. The message offers the nearest."""

    # `KeyError` would put the message in quotes.
    __str__ = Exception.__str__


class RefusedError(RuntimeError):
    """The game's rules say no. `reason` is a word such as `immune`, `cooldown` or `cost`."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message, reason)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[0])


class ScenarioError(RuntimeError):
    """A run of a scenario failed. The message names the seed and the line."""
