"""Makes the add-on's zip, or a Godot project of the arena that is ready to open."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
ADDON = "addons/modstack"

# Where each platform's library lies, and Godot's feature tags for it.
LIBRARIES = {
    "linux-x86_64/libmodstack_godot.so": "linux.x86_64",
    "linux-aarch64/libmodstack_godot.so": "linux.arm64",
    "windows-x86_64/modstack_godot.dll": "windows.x86_64",
    "macos-universal/libmodstack_godot.dylib": "macos",
}


def build(profile: str) -> dict[str, Path]:
    """Builds this platform's library."""
    machine = platform.machine().lower().replace("amd64", "x86_64")
    system = {"win32": f"windows-{machine}/", "darwin": "macos-"}.get(sys.platform, f"linux-{machine}/")
    place = next((place for place in LIBRARIES if place.startswith(system)), None)
    if place is None:
        sys.exit(f"error: the add-on has no place for a library of {system.rstrip('/')}")
    command = ["cargo", "build", "--locked", "--profile", profile, "--package", "modstack-godot"]
    command += ["--message-format", "json-render-diagnostics"]
    built = subprocess.run(command, cwd=HERE, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if built.returncode != 0:
        sys.exit("error: the library did not build")
    made = [Path(name) for line in built.stdout.splitlines() for name in json.loads(line).get("filenames", [])]
    return {place: next(file for file in made if file.name == Path(place).name)}


def addon_files(libraries: dict[str, Path]) -> dict[str, bytes]:
    sources = [*(HERE / "addon").iterdir(), *REPOSITORY.glob("LICENSE-*")]
    files = {f"{ADDON}/{file.name}": file.read_bytes() for file in sources}
    notices = [sys.executable, str(REPOSITORY / "release/notices.py"), "bindings/Cargo.toml", "modstack-godot"]
    files[f"{ADDON}/LICENSE-THIRD-PARTY"] = subprocess.check_output(notices)
    for place, library in libraries.items():
        files[f"{ADDON}/bin/{place}"] = library.read_bytes()
        files[f"{ADDON}/modstack.gdextension"] += f'{LIBRARIES[place]} = "bin/{place}"\n'.encode()
    return files


def write_zip(files: dict[str, bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in sorted(files.items()):
            # An entry made by hand has a fixed date, so the same files give the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED, compresslevel=1)


def write_demo(files: dict[str, bytes], folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"error: {folder} is there already; name a new folder")
    shutil.copytree(HERE / "demo", folder, dirs_exist_ok=True)
    shutil.copytree(REPOSITORY / "games/arpg", folder / "content/arpg")
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    # With this list the game runs at once, without the editor's first scan for extensions.
    (folder / ".godot").mkdir()
    (folder / ".godot/extension_list.cfg").write_text(f"res://{ADDON}/modstack.gdextension\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the add-on as this zip file")
    parser.add_argument("--demo", type=Path, metavar="FOLDER", help="write the arena's project into this new folder")
    parser.add_argument("--profile", default="release", help="Cargo's profile for the build (default: release)")
    parser.add_argument("libraries", type=Path, nargs="?", help=f"do not build; this folder has any of {[*LIBRARIES]}")
    arguments = parser.parse_args()
    if not arguments.out and not arguments.demo:
        parser.error("give --out, --demo or both")

    if arguments.libraries:
        libraries = {place: file for place in LIBRARIES if (file := arguments.libraries / place).is_file()}
        if not libraries:
            parser.error(f"{arguments.libraries} has none of {', '.join(LIBRARIES)}")
    else:
        libraries = build(arguments.profile)
    files = addon_files(libraries)
    try:
        if arguments.demo:
            write_demo(files, arguments.demo)
        if arguments.out:
            write_zip(files, arguments.out)
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
