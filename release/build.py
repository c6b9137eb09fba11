"""Builds what a release holds for this platform, into one folder."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
VERSION = tomllib.loads((REPOSITORY / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]


@dataclass(frozen=True)
class Platform:
    name: str
    library: str
    command: str = "modstack"
    # If there are any, each binary is built for all of them, and joined into one.
    targets: tuple[str, ...] = ()


MACOS = Platform("macos-universal", "lib{}.dylib", targets=("aarch64-apple-darwin", "x86_64-apple-darwin"))
PLATFORMS = {
    ("Linux", "x86_64"): Platform("linux-x86_64", "lib{}.so"),
    ("Windows", "AMD64"): Platform("windows-x86_64", "{}.dll", "modstack.exe"),
    ("Darwin", "arm64"): MACOS,
    ("Darwin", "x86_64"): MACOS,
}


@dataclass(frozen=True)
class Engine:
    """A game engine, whose package holds the libraries of any number of platforms."""

    manifest: str
    crate: str
    archive: str


ENGINES = {
    "godot": Engine("bindings/Cargo.toml", "modstack-godot", f"modstack-godot-{VERSION}.zip"),
    "unity": Engine("Cargo.toml", "modstack-ffi", f"com.modstack.engine-{VERSION}.tgz"),
}
PARTS = [*ENGINES, "wheel", "command"]


def run(*command: str | Path) -> bytes:
    return subprocess.run(command, cwd=REPOSITORY, check=True, stdout=subprocess.PIPE).stdout


def write_notices(manifest: str, crate: str, folder: Path) -> Path:
    file = folder / "LICENSE-THIRD-PARTY"
    file.write_bytes(run(sys.executable, "release/notices.py", manifest, crate))
    return file


@dataclass(frozen=True)
class Build:
    platform: Platform
    profile: str
    out: Path

    def binary(self, manifest: str, crate: str, destination: Path) -> None:
        """Builds the file of the crate that has the destination's name."""
        cargo = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics"]
        targets = [f"--target={target}" for target in self.platform.targets]
        output = run(*cargo, *targets, "--profile", self.profile, "--manifest-path", manifest, "--package", crate)
        files = [Path(name) for line in output.splitlines() for name in json.loads(line).get("filenames", [])]
        built = [file for file in files if file.name == destination.name]
        if not built:
            raise FileNotFoundError(f"building {crate} made no {destination.name}")
        destination.parent.mkdir(parents=True, exist_ok=True)
        if targets:
            run("lipo", "-create", "-output", destination, *built)
        else:
            shutil.copy(built[0], destination)

    def library(self, engine: Engine) -> None:
        name = self.platform.library.format(engine.crate.replace("-", "_"))
        self.binary(engine.manifest, engine.crate, self.out / "libraries" / self.platform.name / name)

    def wheel(self) -> None:
        maturin = [sys.executable, "-m", "maturin", "build", "--locked", "--interpreter", sys.executable]
        targets = ["--target=universal2-apple-darwin"] if self.platform.targets else []
        # maturin takes licences only from the package's own folder.
        notices = write_notices("bindings/Cargo.toml", "modstack-python", REPOSITORY / "bindings/python")
        try:
            run(*maturin, *targets, "--profile", self.profile, "-m", "bindings/python/Cargo.toml", "--out", self.out)
        finally:
            notices.unlink()

    def command(self) -> None:
        name = f"modstack-{VERSION}-{self.platform.name}"
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(folder, self.platform.command)
            self.binary("Cargo.toml", "modstack-cli", binary)
            notices = write_notices("Cargo.toml", "modstack-cli", Path(folder))
            files = [binary, notices, REPOSITORY / "README.md", *sorted(REPOSITORY.glob("LICENSE-*"))]
            if binary.suffix == ".exe":
                with zipfile.ZipFile(self.out / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
                    for file in files:
                        zipped.write(file, f"{name}/{file.name}")
            else:
                with tarfile.open(self.out / f"{name}.tar.gz", "w:gz", compresslevel=6) as tarred:
                    for file in files:
                        tarred.add(file, f"{name}/{file.name}")

    def part(self, part: str) -> None:
        if part in ENGINES:
            self.library(ENGINES[part])
            package(part, self.out / "libraries", self.out)
        else:
            {"wheel": self.wheel, "command": self.command}[part]()


def package(engine: str, libraries: Path, out: Path) -> None:
    run(sys.executable, f"bindings/{engine}/package.py", "--out", out / ENGINES[engine].archive, libraries)


def make(parts: list[str], profile: str, joined: Path | None, out: Path) -> None:
    host = (platform.system(), platform.machine())
    for part in parts:
        print(f"== {part}", flush=True)
        if joined:
            package(part, joined.resolve(), out)
        elif host in PLATFORMS:
            Build(PLATFORMS[host], profile, out).part(part)
        else:
            raise OSError(f"there is no release for {' on '.join(host)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--parts", nargs="+", choices=PARTS, help="what to make; the default is all")
    parser.add_argument("--profile", choices=["release", "dev"], default="release", help="Cargo's profile")
    parser.add_argument(
        "--join",
        type=Path,
        metavar="LIBRARIES",
        help="build nothing, but make the engines' packages from this folder of several platforms' libraries",
    )
    arguments = parser.parse_args()
    parts = arguments.parts or (list(ENGINES) if arguments.join else PARTS)
    if arguments.join and not set(parts) <= set(ENGINES):
        parser.error(f"only {' and '.join(ENGINES)} can be joined")
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        # Nothing reaches the folder unless every part was made.
        with tempfile.TemporaryDirectory() as staged:
            make(parts, arguments.profile, arguments.join, Path(staged))
            for file in sorted(filter(Path.is_file, Path(staged).rglob("*"))):
                destination = arguments.out / file.relative_to(staged)
                destination.parent.mkdir(parents=True, exist_ok=True)
                print(shutil.copy(file, destination))
    except OSError as error:
        sys.exit(f"error: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: this failed: {' '.join(map(str, error.cmd))}")


if __name__ == "__main__":
    main()
