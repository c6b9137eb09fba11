"""Compiles each assembly of an unpacked package, with only the references that its definition gives it."""

import argparse
import json
import subprocess
from graphlib import TopologicalSorter
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("out", type=Path, help="where UnityEngine.dll and UnityEditor.dll are, and the assemblies go")
    parser.add_argument("compiler", nargs="+")
    arguments = parser.parse_args()
    found = ((path.parent, json.loads(path.read_bytes())) for path in arguments.package.rglob("*.asmdef"))
    assemblies = {definition["name"]: (folder, definition) for folder, definition in found}
    needs = {name: definition.get("references", []) for name, (_, definition) in assemblies.items()}

    for name in TopologicalSorter(needs).static_order():
        folder, definition = assemblies[name]
        uses_engine = not definition.get("noEngineReferences")
        command = [*arguments.compiler, "-target:library", *folder.rglob("*.cs")]
        command += [f"-r:{arguments.out / other}.dll" for other in needs[name] + ["UnityEngine"] * uses_engine]
        command += ["-unsafe"] * definition.get("allowUnsafeCode", False)
        editor = ["-define:UNITY_EDITOR"] + [f"-r:{arguments.out}/UnityEditor.dll"] * uses_engine
        subprocess.run([*command, *editor, f"-out:{arguments.out / name}.dll"], check=True)
        is_in_players = "includePlatforms" not in definition
        if is_in_players and any(b"#if" in source.read_bytes() for source in folder.rglob("*.cs")):
            subprocess.run([*command, "-define:UNITY_IOS", f"-out:{arguments.out / name}.iOS.dll"], check=True)


if __name__ == "__main__":
    main()
