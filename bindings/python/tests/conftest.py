import sys
from pathlib import Path

import pytest

import modstack


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def arpg(repository):
    return modstack.Rules.load(repository / "games/arpg")


@pytest.fixture
def world(arpg):
    return modstack.World(arpg, seed=1)


@pytest.fixture(scope="session")
def command():
    """The one that the wheel has installed beside this Python."""
    return Path(sys.executable).with_name("modstack")
