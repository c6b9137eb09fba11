import importlib.metadata
import subprocess
import sys

import modstack


def test_it_is_installed_from_a_typed_abi3_wheel(repository):
    wheel = importlib.metadata.distribution("modstack")
    assert "Tag: cp310-abi3-" in wheel.read_text("WHEEL")
    assert {"modstack/py.typed", "modstack/_native.pyi"} <= set(map(str, wheel.files))
    assert not modstack.__file__.startswith(str(repository))


def test_it_has_the_engines_version(command):
    assert subprocess.check_output([command, "--version"], text=True) == f"modstack {modstack.__version__}\n"


def test_the_command_comes_with_it_and_gives_its_status(command, tmp_path):
    def status(*arguments):
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True).returncode

    assert status(command, "new", "spiel ä") == 0
    assert status(sys.executable, "-m", "modstack", "test", "spiel ä") == 0
    (tmp_path / "false.toml").write_text("scenarios.false = 'expect 1 == 2'")
    assert status(command, "test", "false.toml") == 1
    assert status(command, "test", "nowhere") == status(command, "tset") == 2
