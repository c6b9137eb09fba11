"""Prints the licences of the libraries that are built into one of the crates, on any platform."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def cargo(manifest: str, *arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--manifest-path", manifest]
    return subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def texts(folder: Path) -> list[str]:
    files = (file for file in sorted(folder.iterdir()) if file.name.lower().startswith(NOTICE_NAMES))
    return [file.read_text("utf-8", "replace").strip() for file in files if file.is_file()]


def notices(manifest: str, crate: str) -> str:
    tree = cargo(manifest, "tree", "-p", crate, "--edges=normal,no-proc-macro", "--target=all", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    users: defaultdict[str, list[str]] = defaultdict(list)
    for package in json.loads(cargo(manifest, "metadata", "--format-version=1"))["packages"]:
        name, folder = f"{package['name']} v{package['version']}", Path(package["manifest_path"]).parent
        if name not in linked:
            continue
        if package["source"] is None:
            found = [text for vendor in folder.glob("*/vendor") for text in texts(vendor)]
            name = f"What {package['name']} bundles"
        else:
            found = texts(folder) or [f"Under {package['license']}. The source is at {package['repository']}."]
        for text in found:
            users[text].append(name)
    sections = (f"{'=' * 80}\n{', '.join(names)}\n\n{text}\n\n" for text, names in users.items())
    return f"{crate} includes these libraries. Ship this file with it.\n\n{''.join(sections)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", help="the workspace's Cargo.toml, from the repository's root")
    parser.add_argument("crate")
    arguments = parser.parse_args()
    sys.stdout.buffer.write(notices(arguments.manifest, arguments.crate).encode())


if __name__ == "__main__":
    main()
