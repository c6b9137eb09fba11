"""Prints what the installed Python package offers: its names, members, parameters and fields, one to a line."""

import importlib
import inspect
import typing
from collections.abc import Callable, Iterator


def parameters(name: str, function: Callable[..., object]) -> Iterator[str]:
    """Each has its own line, so that one which is added changes no other."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        position = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        if parameter.name != "self":
            yield f"{name}({position}: {parameter.name}{default})"


def lines(name: str, thing: object) -> Iterator[str]:
    yield name
    if inspect.isfunction(thing):
        yield from parameters(name, thing)
    elif typing.is_typeddict(thing):
        yield from (f"{name}[{field!r}]" for field in typing.get_type_hints(thing))
    elif inspect.isclass(thing):
        built_in = next(base for base in thing.__mro__ if base.__module__ == "builtins")
        yield f"{name} is {built_in.__name__}"
        if inspect.isfunction(constructor := inspect.getattr_static(thing, "__init__")):
            yield from parameters(name, constructor)
        for member in dir(thing):
            if not member.startswith("_") and not hasattr(built_in, member):
                value = getattr(thing, member)
                yield from lines(f"{name}.{member}", getattr(value, "__func__", value))


package, types = importlib.import_module("modstack"), importlib.import_module("modstack.types")
shapes = [name for name, thing in vars(types).items() if typing.is_typeddict(thing)]
for module, names in ((package, package.__all__), (types, shapes)):
    for name in sorted(names):
        print(*lines(f"{module.__name__}.{name}", getattr(module, name)), sep="\n")
for alias in sorted(types.__annotations__):
    print(f"{types.__name__}.{alias}")
