"""Each test waits for work that would take hours, unless Ctrl+C stops it."""

import signal
import subprocess
import sys
import time

import pytest

SETUP = """
import signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import modstack

signal.signal(signal.SIGINT, signal.default_int_handler)
rules = modstack.Rules.parse('''
    attributes.A = 0
    effects.Tick = { duration = "infinite", period = 1, run = "target.A += 1" }
    scenarios.long = "spawn a\\\\napply Tick to a\\\\nwait 5000000\\\\nprint a.A"
    scenarios.short = "spawn a\\\\napply Tick to a\\\\nwait 10\\\\nprint a.A"
''')
"""


def interrupted(arguments, cue):
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert cue in process.stdout.readline()
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[0], process.returncode
        finally:
            process.kill()


@pytest.mark.parametrize(
    "work",
    [
        "modstack.simulate(rules, 'long', range(100_000))",
        "modstack.simulate(rules, 'short', range(2_000_000), executor=ThreadPoolExecutor(1))",
        "world.advance(1e12)",
    ],
)
def test_ctrl_c_stops_it_and_leaves_all_usable(work):
    script = f"""{SETUP}
world = modstack.World(rules)
world.apply("Tick", ticker := world.spawn())
try:
    print("working", flush=True)
    {work}
except KeyboardInterrupt:
    print(world.value(ticker, "A") - world.now(), modstack.simulate(rules, "short", [0]))
"""
    assert interrupted([sys.executable, "-c", script], "working") == ("1.0 [{'a.A': 11.0}]\n", 0)


def test_other_threads_run_during_a_simulation():
    script = f"""{SETUP}
# With no forced switches, the main thread goes on only when the other lets go of the interpreter.
sys.setswitchinterval(1e5)
threading.Thread(target=modstack.simulate, args=(rules, "long", range(100_000)), daemon=True).start()
for _ in range(20):
    time.sleep(0.02)
print("still here")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "still here\n"


def test_ctrl_c_stops_the_command(command, repository):
    arguments = [command, "studio", repository / "games/cards", "--port", "0"]
    assert interrupted(arguments, "The studio is at")[1] == -signal.SIGINT
