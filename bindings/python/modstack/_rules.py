"""Content, checked and compiled."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, TypeAlias

from modstack import _native

Path: TypeAlias = str | os.PathLike[str]
Layer: TypeAlias = Path | Mapping[str, Any]
Source: TypeAlias = str | tuple[str, bytes | Mapping[str, Any]]
"""A path, the name and bytes of a file, or the name and dictionary of a layer."""
Packs: TypeAlias = tuple[tuple[str, bytes], ...]


class Rules:
    """Content, checked and compiled. It never changes, and a pickle of it holds all of its files.

    Make it with `load`, `parse` or `from_dict`. Each takes later `layers` as paths or dictionaries.
    """

    _compiled: _native.Rules
    _roots: list[str]

    def __init__(self) -> None:
        raise TypeError("make rules with `Rules.load`, `Rules.parse` or `Rules.from_dict`")

    @staticmethod
    def load(path: Path, *, layers: Iterable[Layer] = ()) -> "Rules":
        """Reads a content file, a folder of them, or a pack."""
        return _compile([_existing(path), *_sources(layers)])

    @staticmethod
    def parse(text: str, *, layers: Iterable[Layer] = ()) -> "Rules":
        """Compiles the text of one content file."""
        if not isinstance(text, str):
            raise TypeError(f"`text`: expected str, not {type(text).__name__}")
        return _compile([("content.toml", text.encode()), *_sources(layers)])

    @staticmethod
    def from_dict(content: Mapping[str, Any], *, layers: Iterable[Layer] = ()) -> "Rules":
        """Compiles a dictionary that has the keys of a content file."""
        if not isinstance(content, Mapping):
            raise TypeError(f"`content`: expected a dictionary, not {type(content).__name__}")
        return _compile([("base", content), *_sources(layers)])

    def names(self, table: str) -> list[str]:
        """Every name in a table such as `effects`, `items` or `attributes`."""
        return self._compiled.names(table)

    @property
    def scenarios(self) -> list[str]:
        """The names of its scenarios."""
        return self._compiled.scenarios()

    @property
    def layers(self) -> list[str]:
        """The names of its layers, in order."""
        return self._compiled.layers()

    @property
    def warnings(self) -> list[str]:
        """What is legal but probably wrong."""
        return self._compiled.warnings()

    @property
    def fingerprint(self) -> int:
        """A hash of all that bears on play."""
        return self._compiled.fingerprint()

    def __repr__(self) -> str:
        return f"<modstack.Rules of {', '.join(self.layers)}>"

    def __reduce__(self) -> tuple[Callable[[Packs], "Rules"], tuple[Packs]]:
        return _unpickle, (self._packs,)

    @functools.cached_property
    def _packs(self) -> Packs:
        # Each goes by the path that it came from, so that a worker's messages name the same files.
        return tuple(zip(self._roots, self._compiled.packs(), strict=True))


def _existing(path: Path) -> str:
    os.stat(os.fspath(path))
    return os.fsdecode(path)


def _sources(layers: Iterable[Layer]) -> list[Source]:
    if isinstance(layers, str | os.PathLike | Mapping):
        raise TypeError("`layers`: expected a list of paths or dictionaries, not one by itself")
    # With the first layer that is one too many, which the engine refuses.
    numbered = enumerate(islice(layers, _native.MAX_LAYERS), start=2)
    return [(f"layer{number}", it) if isinstance(it, Mapping) else _existing(it) for number, it in numbered]


def _compile(sources: list[Source]) -> Rules:
    rules = object.__new__(Rules)
    rules._compiled = _native.Rules(sources)
    rules._roots = [_root(source) for source in sources]
    return rules


def _root(source: Source) -> str:
    name = os.fsencode(source).decode(errors="replace") if isinstance(source, str) else source[0]
    return os.path.dirname(name) or "." if name.endswith(".toml") else name


# A worker is sent the same rules with each task, and compiles them once.
@functools.lru_cache(maxsize=4)
def _unpickle(packs: Packs) -> Rules:
    return _compile(list(packs))
