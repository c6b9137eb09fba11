"""Makes the Unity package from the folder `package`, the C# layer, and each platform's library."""

import argparse
import gzip
import io
import json
import subprocess
import sys
import tarfile
import tomllib
import uuid
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
SAMPLES = "Samples~"

Files = dict[PurePosixPath, bytes]


@dataclass(frozen=True)
class Plugin:
    """Where Unity may load a library, in the words of its import settings."""

    player: str
    cpu: str
    editor_os: str | None = None


PLUGINS = {
    "linux-x86_64/libmodstack_ffi.so": Plugin("Standalone: Linux64", "x86_64", "Linux"),
    "windows-x86_64/modstack_ffi.dll": Plugin("Standalone: Win64", "x86_64", "Windows"),
    "macos-universal/libmodstack_ffi.dylib": Plugin("Standalone: OSXUniversal", "AnyCPU", "OSX"),
    "android-arm64/libmodstack_ffi.so": Plugin("Android: Android", "ARM64"),
    "ios-arm64/libmodstack_ffi.a": Plugin("iPhone: iOS", "AnyCPU"),
}

IMPORTERS = {
    ".asmdef": "AssemblyDefinitionImporter",
    ".cs": "MonoImporter",
    ".json": "PackageManifestImporter",
    ".md": "TextScriptImporter",
}


def guid(path: PurePosixPath) -> str:
    """Users' scenes refer to a script by this, so a released script must keep its path."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"com.modstack.engine/{path}").hex


def platform_settings(platform: str, is_enabled: bool, **settings: str) -> str:
    lines = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
    return f"  - first:\n      {platform}\n    second:\n      enabled: {int(is_enabled)}\n      settings:{lines}\n"


def plugin_importer(plugin: Plugin) -> str:
    editor = {"CPU": plugin.cpu, "OS": plugin.editor_os} if plugin.editor_os else {}
    return (
        "PluginImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  isPreloaded: 0\n  platformData:\n"
        + platform_settings("Any: ", False)
        + platform_settings("Editor: Editor", bool(editor), DefaultValueInitialized="true", **editor)
        + platform_settings(plugin.player, True, CPU=plugin.cpu)
    )


def importer(path: PurePosixPath, is_folder: bool) -> str:
    if is_folder:
        return "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n"
    if path.parts[0] == "Plugins":
        return plugin_importer(PLUGINS[str(path.relative_to("Plugins"))])
    version = "  serializedVersion: 2\n" if path.suffix == ".cs" else ""
    return f"{IMPORTERS.get(path.suffix, 'DefaultImporter')}:\n  externalObjects: {{}}\n{version}"


def meta_files(files: Files) -> Files:
    """Unity ignores what has none in a package. It makes those of a sample when that is copied into a project."""
    assets = {asset for path in files if path.parts[0] != SAMPLES for asset in (path, *path.parents[:-1])}
    return {
        asset.with_name(f"{asset.name}.meta"): (
            f"fileFormatVersion: 2\nguid: {guid(asset)}\n{importer(asset, asset not in files)}".encode()
        )
        for asset in assets
    }


def read_files(folder: Path, pattern: str, into: str = "") -> Files:
    paths = (path for path in folder.glob(pattern) if path.is_file() and not path.name.startswith("."))
    return {PurePosixPath(into, path.relative_to(folder).as_posix()): path.read_bytes() for path in paths}


def pack(content: Files) -> bytes:
    """Any zip of a layer's files is a pack, so making one needs no build of the command."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in sorted(content.items()):
            archive.writestr(zipfile.ZipInfo(str(path)), data)
    return buffer.getvalue()


def package_files(libraries: Files) -> Files:
    layer = REPOSITORY / "crates/modstack-ffi/csharp"
    files = read_files(HERE / "package", "**/*") | read_files(REPOSITORY, "LICENSE-*") | libraries
    files |= read_files(layer, "*.cs", "Runtime/Core") | read_files(layer, "*.asmdef", "Runtime/Core")
    notices = [sys.executable, str(REPOSITORY / "release/notices.py"), "Cargo.toml", "modstack-ffi"]
    files[PurePosixPath("LICENSE-THIRD-PARTY")] = subprocess.check_output(notices)
    sample = PurePosixPath(SAMPLES, "Duel")
    files[sample / "duel.modstack"] = pack(read_files(HERE / "package" / sample / "content", "*"))
    version = tomllib.loads((REPOSITORY / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
    manifest = PurePosixPath("package.json")
    files[manifest] = json.dumps(json.loads(files[manifest]) | {"version": version}, indent=2).encode() + b"\n"
    return files | meta_files(files)


def tarball(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path, data in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(data)
            # The same files give the same bytes, with a date that every file system can hold.
            entry.mtime = 1_000_000_000
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the .tgz file to write")
    parser.add_argument("libraries", type=Path, help=f"a folder with any of {', '.join(PLUGINS)}")
    arguments = parser.parse_args()
    libraries = {
        path: data for name in PLUGINS for path, data in read_files(arguments.libraries, name, "Plugins").items()
    }
    if not libraries:
        parser.error(f"{arguments.libraries} has none of {', '.join(PLUGINS)}")
    try:
        arguments.out.write_bytes(tarball(package_files(libraries)))
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
