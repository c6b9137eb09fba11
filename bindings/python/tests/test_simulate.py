import itertools
import json
import multiprocessing
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import pandas
import pytest

from modstack import MAX_VALUES, ContentError, Rules, ScenarioError, UnknownNameError, simulate

DIE = "attributes.Face = 0\neffects.Cast.run = 'target.Face = roll(1, 6)'\n"


def dice(script):
    return Rules.parse(f"{DIE}scenarios.it = '''\nspawn die\napply Cast to die\n{script}'''")


def test_the_rows_are_the_runs_that_the_command_summarises(arpg, repository, command):
    runs = pandas.DataFrame(simulate(arpg, "two_swords", seeds=range(100)))
    arguments = [command, "sim", repository / "games/arpg", "two_swords", "--runs", "100", "--json"]
    summaries = map(json.loads, subprocess.check_output(arguments).splitlines())
    assert list(runs.mean().items()) == [(it["label"], it["mean"]) for it in summaries]
    assert (len(runs), set(map(str, runs.dtypes))) == (100, {"bool"})


def test_rows_follow_the_seeds_whatever_the_threads():
    rules = dice("print die.Face")
    rows = simulate(rules, "it", range(500), threads=1)
    assert {row["die.Face"] for row in rows} == {1, 2, 3, 4, 5, 6}
    assert simulate(rules, "it", range(500), threads=3) == rows
    assert simulate(rules, "it", iter([7, 3, 7])) == [rows[7], rows[3], rows[7]]
    assert simulate(rules, "it", []) == []


def test_no_print_is_lost_to_a_loop_or_a_shared_title():
    script = "print 1 # n (2)\nprint 2 # n\nrepeat 2\nrepeat 0\nprint 3\nend\nprint now # n\nwait 1\nend\nprint 4 # n"
    assert simulate(dice(script), "it", [0]) == [{"n (2)": 1, "n": 2, "3": [], "n (3)": [0, 1], "n (4)": 4}]


def test_the_first_seed_that_fails_is_named():
    faces = simulate(dice("print die.Face"), "it", range(10, 400))
    seed = 10 + faces.index({"die.Face": 6})
    with ThreadPoolExecutor(3) as pool:
        for options in ({"threads": 1}, {"threads": 4}, {"executor": pool}):
            with pytest.raises(ScenarioError, match=rf"(?s)with seed {seed}\n.*expect die.Face < 6"):
                simulate(dice("print 1\nexpect die.Face < 6"), "it", range(10, 400), **options)


@pytest.mark.parametrize("seeds", [range(MAX_VALUES // 100 + 1), range(10**30), itertools.count()])
def test_too_large_a_sweep_is_refused_before_any_run(seeds):
    with pytest.raises(ValueError, match=f"at most {MAX_VALUES} values, which for this scenario is 200000 seeds"):
        simulate(dice("expect 1 == 2\n" + "print 1\n" * 100), "it", seeds)


def test_prints_within_a_loop_count_against_the_limit_as_they_come(monkeypatch):
    # The other lines leave room for 200,000 values, which the first run passes.
    with pytest.raises(ScenarioError, match=f"at most {MAX_VALUES} values"):
        simulate(dice("print 1\n" * 99 + "repeat 300000\nprint 2\nend"), "it", range(200_000))

    monkeypatch.setattr("modstack._native.MAX_VALUES", 100)
    with ThreadPoolExecutor(1) as pool:
        assert len(simulate(dice("repeat 10\nprint 2\nend"), "it", range(10), executor=pool)) == 10
        with pytest.raises(ScenarioError, match="at most 100 values"):
            simulate(dice("repeat 10\nprint 2\nend"), "it", range(11), executor=pool)


def test_mistakes_are_named(arpg):
    with pytest.raises(UnknownNameError, match=r"^unknown scenario `two_sword`; did you mean `two_swords`\?$"):
        simulate(arpg, "two_sword")
    with pytest.raises(ContentError, match="no `print` line"):
        simulate(dice(""), "it")
    with pytest.raises(ContentError, match="did you mean `Face`"):
        simulate(dice("print die.Fase"), "it")
    with pytest.raises(TypeError, match=r"such as range\(1000\)"):
        simulate(arpg, "two_swords", 1000)
    with pytest.raises(ValueError, match="each must be from 0"):
        simulate(arpg, "two_swords", [-1])
    with pytest.raises(ValueError, match="from 1 to 1024"):
        simulate(arpg, "two_swords", threads=0)


@pytest.fixture
def rules_whose_files_are_gone(repository, tmp_path):
    games = shutil.copytree(repository / "games", tmp_path / "games")
    stronger = {"patch": {"kinds": {"warrior": {"base": {"Strength": 30}}}}}
    rules = Rules.load(games / "arpg", layers=[games / "mods/bestiary", stronger])
    shutil.rmtree(games)
    return rules


def test_a_pool_of_processes_gives_the_same_rows(rules_whose_files_are_gone):
    sweep = (rules_whose_files_are_gone, "ember_blade_alone", range(20))
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert simulate(*sweep, executor=pool) == simulate(*sweep)


def test_a_dask_cluster_gives_the_same_rows(rules_whose_files_are_gone):
    sweep = (rules_whose_files_are_gone, "ember_blade_alone", range(200))
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback) as cluster,
        distributed.Client(cluster) as client,
    ):
        rows = simulate(*sweep, executor=client.get_executor())
        tasks_done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert rows == simulate(*sweep)
    assert len({tuple(row.values()) for row in rows}) > 1
    assert [count > 0 for count in tasks_done.values()] == [True, True]
