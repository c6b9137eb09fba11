"""How a declared method becomes the engine's call of that name."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

from modstack import _native

Method = TypeVar("Method", bound=Callable[..., Any])


class Base:
    _state: _native.World


def engine_call(declared: Method) -> Method:
    """Gives a method its body. An argument that is left out, or is `None`, takes the engine's default."""
    make = _native.CALLS[declared.__name__].make
    code = cast(FunctionType, declared).__code__
    names = code.co_varnames[1 : code.co_argcount]

    @functools.wraps(declared)
    def method(self: Base, /, *positional: object, **named: object) -> object:
        # The declaration does nothing but raise Python's own error for arguments that do not fit it.
        declared(self, *positional, **named)
        named.update(zip(names, positional, strict=False))
        return make(self._state, named)

    return cast(Method, method)
