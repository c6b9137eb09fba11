"""A scenario under many seeds, here or on an executor's workers."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from modstack import _native
from modstack._errors import ScenarioError
from modstack._rules import Rules
from modstack.types import Row

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

MAX_THREADS = 1024
# Enough tasks to keep a cluster busy, each short enough that little is left running after Ctrl+C.
FEWEST_TASKS = 64
MOST_SEEDS_IN_A_TASK = 5_000


def simulate(
    rules: Rules,
    scenario: str,
    seeds: Iterable[int] = range(1000),
    *,
    executor: Executor | None = None,
    threads: int | None = None,
) -> list[Row]:
    """Plays a scenario under each seed, and gives a row for each, in their order.

    A row has each `print` line's value under its comment, or else its formula. The rows are the same whatever the
    `executor` and the number of `threads`. That is by default one for each core, or one for each task of an executor.
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"`rules`: expected Rules, not {type(rules).__name__}")
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ValueError(f"`threads`: it must be from 1 to {MAX_THREADS}")
    listed = _listed(seeds, _native.column_count(rules._compiled, scenario))
    if executor is None:
        return _play(rules, scenario, listed, threads)[0]

    size = min(math.ceil(len(listed) / FEWEST_TASKS), MOST_SEEDS_IN_A_TASK) or 1
    # Content that cannot be sent fails here, and not somewhere inside the executor.
    rules.__reduce__()
    tasks: list[Future[tuple[list[Row], int]]] = []
    try:
        for start in range(0, len(listed), size):
            tasks.append(executor.submit(_play, rules, scenario, listed[start : start + size], threads or 1))
        return _gathered(tasks)
    finally:
        for task in tasks:
            task.cancel()


def _listed(seeds: Iterable[int], columns: int) -> Sequence[int]:
    most = _native.MAX_VALUES // columns
    # Only as many are drawn as it takes to see that there are too many, and of a range none.
    is_long_range = isinstance(seeds, range) and bool(seeds[most:])
    try:
        listed = array("Q", () if is_long_range else islice(seeds, most + 1))
    except TypeError as error:
        raise TypeError(f"`seeds`: expected whole numbers, such as range(1000): {error}") from None
    except OverflowError:
        raise ValueError("`seeds`: each must be from 0 to 2**64 - 1") from None
    if is_long_range or len(listed) > most:
        raise ValueError(
            f"a simulation may give at most {_native.MAX_VALUES} values, which for this scenario is {most} seeds"
        )
    return listed


def _play(rules: Rules, scenario: str, seeds: Sequence[int], threads: int | None) -> tuple[list[Row], int]:
    return _native.simulate(rules._compiled, scenario, seeds, threads)


def _gathered(tasks: Iterable[Future[tuple[list[Row], int]]]) -> list[Row]:
    rows: list[Row] = []
    values = 0
    for task in tasks:
        some_rows, some_values = task.result()
        rows += some_rows
        values += some_values
        if values > _native.MAX_VALUES:
            raise ScenarioError(f"a simulation may give at most {_native.MAX_VALUES} values; use fewer seeds")
    return rows
