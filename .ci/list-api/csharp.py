"""Prints the public types and members in a folder of C# sources, one to a line."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

UNREAD = re.compile(r"""//.*|^\s*#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b(?:unsafe|partial) """, re.MULTILINE)
TYPE = re.compile(r"((?:\w+ )*?(class|struct|enum|interface) ([^ :]+))(?: : (.*))?")


class Scope(NamedTuple):
    """What a pair of braces holds. `sort` is empty if nothing in there is public."""

    sort: str
    name: str


def signature(head: str) -> str:
    """Without a body, a call of another constructor, or a value that callers are not compiled with."""
    head = re.split(r" ?=>| : (?:this|base)\(", head)[0]
    return head if " const " in head else re.sub(r"^([^(]*?) = .*", r"\1", head)


def enum_members(body: str) -> Iterator[str]:
    last, steps = "0", -1
    for member in filter(None, map(str.strip, body.split(","))):
        name, _, value = member.partition(" = ")
        last, steps = (value, 0) if value else (last, steps + 1)
        yield f"{name} = {int(last) + steps if last.isdigit() else f'{last} + {steps}'}"


def members(source: str) -> Iterator[str]:
    scopes = [Scope("", "")]
    for head, mark in re.findall(r"([^{};]*)([{};])", UNREAD.sub("", source)):
        head = re.sub(r"^(\[.*?\] ?)+", "", " ".join(head.split()))
        outer, inner = scopes[-1], Scope("", "")
        is_public = head.startswith(("public ", "protected ")) or outer.sort == "interface"
        if head.startswith("namespace "):
            inner = Scope("namespace", head.removeprefix("namespace "))
        elif outer.sort == "enum":
            yield from (f"{outer.name}: {member}" for member in enum_members(head))
        elif outer.sort == "member":
            yield from (f"{outer.name} {accessor}" for accessor in re.findall(r"^(set|init)\b", head))
        elif outer.sort and is_public and (found := TYPE.fullmatch(head)):
            inner = Scope(found[2], f"{outer.name}.{found[3]}")
            yield f"{outer.name}: {found[1]}"
            yield from (f"{inner.name} is {base}" for base in (found[4] or "").split(", ") if base)
        elif outer.sort and is_public and head:
            yield (line := f"{outer.name}: {signature(head)}")
            inner = Scope("" if "(" in head or "=" in head else "member", line)
        if mark == "{":
            scopes.append(inner)
        elif mark == "}":
            scopes.pop()


for file in sorted(Path(sys.argv[1]).rglob("*.cs")):
    for member in members(file.read_text(encoding="utf-8")):
        print(member)
