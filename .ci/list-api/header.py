"""Prints what a C header promises, one fact to a line: constants, functions, types and their layout on this machine."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# A later release may give these a meaning, and with it a name.
SPARE = re.compile(r"\b(reserved|padding)\b")


def own_text(header: Path) -> str:
    """The header with its conditions decided, and without comments or what it includes."""
    text = subprocess.check_output(["cc", "-std=c11", "-E", "-dD", header], text=True)
    parts = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
    return "".join(part for file, part in zip(parts[1::2], parts[2::2], strict=True) if file == str(header))


def plain(code: str) -> str:
    """On one line, and without the names of parameters."""
    code = " ".join(re.sub(r"\bstruct (?=Modstack)", "", code).split())
    return re.sub(r"(?<=[\w*]) ?(?<=[ *])\w+(?=,|\)$|\) \{)", "", code)


def facts(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each with the C expressions whose values stand for its `%lld`."""
    for name in re.findall(r"^#define (\w+) +\S", text, flags=re.MULTILINE):
        if name == "MODSTACK_ABI_VERSION":
            yield "major version %lld", [f"{name} >> 16"]
        elif f"#undef {name}" not in text:
            yield f"{name} = %lld", [name]
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    for head, body, tail in re.findall(r"\s*([^;{]+)(?:;|\{(.*?)^\}([^;\n]*);?)", text, flags=re.DOTALL | re.MULTILINE):
        if head.startswith("enum"):
            yield from (
                (f"{plain(head)}: {name} = %lld", [name]) for name in re.findall(r"MODSTACK_\w+(?= *[=,\n])", body)
            )
        elif head.startswith("typedef struct") and body:
            yield from layout(tail.strip(), [" ".join(field.split()) for field in body.split(";")[:-1]])
        else:
            yield plain(head.strip()) + (f" {{ {' '.join(body.split())} }}" if body else ""), []


def layout(struct: str, fields: list[str]) -> Iterator[tuple[str, list[str]]]:
    # One that starts with its own size may grow.
    if fields[0] != "uint32_t size":
        yield f"{struct}: %lld bytes, aligned to %lld", [f"sizeof({struct})", f"_Alignof({struct})"]
    for field in fields:
        if not SPARE.search(field):
            name = re.findall(r"(?<=\(\*)\w+|\w+(?=(?:\[\w+\])?$)", field)[0]
            yield f"{struct}: {plain(field)} at %lld", [f"offsetof({struct}, {name})"]


def main(header: Path) -> None:
    calls = "".join(
        f'printf("{words}\\n"{"".join(f", (long long)({value})" for value in values)});\n'
        for words, values in facts(own_text(header))
    )
    source = f'#include <stddef.h>\n#include <stdio.h>\n#include "{header}"\nint main(void) {{\n{calls}}}\n'
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "list")
        subprocess.run(["cc", "-std=c11", "-x", "c", "-", "-o", program], input=source, text=True, check=True)
        subprocess.run([program], check=True)


main(Path(sys.argv[1]).resolve())
