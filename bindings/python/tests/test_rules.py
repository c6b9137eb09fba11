import itertools
import pickle
import shutil
from decimal import Decimal

import numpy
import pytest
import tomllib

from modstack import ContentError, Rules, ScenarioError, UnknownNameError, World, simulate


def spawned_value(rules, attribute):
    world = World(rules)
    return world.value(world.spawn(), attribute)


def test_a_file_its_text_and_its_dictionary_are_the_same_rules(repository):
    for path in (repository / "crates/modstack/tests/melee").glob("*.toml"):
        text = path.read_text()
        assert Rules.load(path).fingerprint == Rules.parse(text).fingerprint
        assert Rules.load(path).fingerprint == Rules.from_dict(tomllib.loads(text)).fingerprint


def test_layers_are_paths_or_dictionaries_and_count_in_order(tmp_path):
    (tmp_path / "hard.toml").write_text("patch.attributes.Attack = { times = 2 }")
    more = {"patch": {"attributes": {"Attack": {"plus": 1}}}}
    rules = Rules.parse("attributes.Attack = 10", layers=[tmp_path / "hard.toml", more])
    assert rules.layers == ["base", "hard", "layer3"]
    assert spawned_value(rules, "Attack") == 21
    assert spawned_value(Rules.parse("attributes.Attack = 10", layers=[more, tmp_path / "hard.toml"]), "Attack") == 22


@pytest.mark.parametrize("number", [0.1 + 0.2, numpy.float32(0.3), Decimal("0.3")])
def test_numbers_in_a_dictionary_are_rounded_to_six_places(number):
    assert spawned_value(Rules.from_dict({"attributes": {"A": number}}), "A") == 0.3


def test_text_in_a_dictionary_stays_text():
    name = 'a"\'\'\'""" \\ é\n[attributes]\nB = 1'
    rules = Rules.from_dict({"effects": {"Odd": {"name": name}}, "scenarios": {"a.b = 'c'": "print 1"}})
    assert World(rules).describe("effects.Odd")["name"] == name
    assert (rules.names("attributes"), rules.scenarios) == ([], ["a.b = 'c'"])


def test_a_mistake_in_a_dictionary_shows_its_key_path_and_the_nearest_name():
    with pytest.raises(ContentError, match=r"(?s)did you mean `duration`\?.*effects\.Burn\.duraton = 3"):
        Rules.from_dict({"effects": {"Burn": {"duraton": 3}}})
    with pytest.raises(TypeError, match=r"`effects\.Burn\.duration`: expected a number.*not nothing"):
        Rules.from_dict({"effects": {"Burn": {"duration": None}}})
    with pytest.raises(ValueError, match=r"`attributes\.A`: not a decimal number"):
        Rules.from_dict({"attributes": {"A": float("nan")}})


def test_content_without_end_is_refused():
    with pytest.raises(ContentError, match="at most 1000 layers"):
        Rules.parse("", layers=itertools.repeat({}))
    circular = {}
    circular["effects"] = circular
    with pytest.raises(ValueError, match="64 deep"):
        Rules.from_dict(circular)
    doubling = ["x" * 100_000]
    for _ in range(50):
        doubling = [doubling, doubling]
    with pytest.raises(ValueError, match="at most 4000000 values"):
        Rules.from_dict({"tags": doubling})


def test_wrong_sources_raise_pythons_own_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Rules.load(tmp_path / "nowhere")
    with pytest.raises(ContentError, match=r"no \.toml files"):
        Rules.load(tmp_path)
    for wrong in (Rules, lambda: Rules.load(1), lambda: Rules.parse({}), lambda: Rules.from_dict("")):
        with pytest.raises(TypeError):
            wrong()
    with pytest.raises(TypeError, match="not one by itself"):
        Rules.parse("", layers="mod")


def test_rules_list_their_names_and_warnings(arpg):
    assert "ogre" in arpg.names("kinds")
    assert "two_swords" in arpg.scenarios
    with pytest.raises(UnknownNameError, match=r"^unknown table `efects`; did you mean `effects`\?$"):
        arpg.names("efects")
    [warning] = Rules.parse("tags = ['Lonely']").warnings
    assert "Lonely" in warning


@pytest.mark.parametrize("game", [["arpg", "mods/bestiary"], ["cards"], ["cookbook/basics.toml"]])
def test_a_pickle_needs_no_files(repository, tmp_path, game):
    games = shutil.copytree(repository / "games", tmp_path / "games")
    rules = Rules.load(games / game[0], layers=[*(games / path for path in game[1:]), {}, {"attributes": {"Z": 1}}])
    shutil.rmtree(games)
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(rules))))
    assert again is not rules
    assert (again.fingerprint, again.layers, again.scenarios) == (rules.fingerprint, rules.layers, rules.scenarios)


def test_unpickled_rules_name_the_same_files(tmp_path):
    script = "print 1\nexpect 1 == 2"
    text = f"scenarios.false = '''{script}'''"
    (tmp_path / "game.toml").write_text(text)
    on_disk = [Rules.load(tmp_path), Rules.load(tmp_path / "game.toml")]
    for rules in [*on_disk, Rules.parse(text), Rules.parse("", layers=[{"scenarios": {"false": script}}])]:
        with pytest.raises(ScenarioError, match=r"\w\.toml:\d: expect") as here:
            simulate(rules, "false")
        with pytest.raises(ScenarioError) as there:
            simulate(pickle.loads(pickle.dumps(rules)), "false")
        assert str(there.value) == str(here.value)


def test_content_that_cannot_be_packed_says_so_when_pickled(tmp_path):
    (tmp_path / "curves.csv").write_text("Name,1,2\nHeal,10,20\n")
    (tmp_path / "game.toml").write_text(f"import.curves = ['{tmp_path}/curves.csv']")
    with pytest.raises(ContentError, match="give one relative to this file"):
        pickle.dumps(Rules.load(tmp_path))
