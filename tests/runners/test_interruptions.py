"""Real processes that are killed, interrupted, run at once or starved of disk."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.runners.conftest import make_rows, stored, write_rows
from tests.standin.wire import Said

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")
RUN = [sys.executable, "-m", "pairspec", "run"]


def start(*arguments, **options):
    # A job that a shell runs in the background starts with SIGINT ignored.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return subprocess.Popen([*RUN, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition, process):
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.001)


def figures(report):
    return {
        name: value for name, value in report["runs"][0].items() if not name.startswith(("latency", "first_", "last_"))
    }


def test_fifty_kills_repeat_only_the_calls_in_flight(server, scored):
    write_rows(make_rows(750))
    server.brain = lambda asked: Said(random.Random(asked.state).choice(asked.keys))
    unbroken = scored("run", "-m", "jev", "--store", "unbroken")
    server.requests.clear()
    server.delay = 0.003
    draws, lost = random.Random(0), 0
    for _ in range(50):
        moment = len(server.requests) + draws.randint(1, 20)
        with start("-m", "jev", "--concurrency", "4") as process:
            wait_until(lambda moment=moment: len(server.requests) >= moment, process)
            time.sleep(draws.random() * 0.003)
            process.kill()
        time.sleep(0.02)
        lost, before = len(server.requests) - stored("SELECT count(*) FROM calls")[0][0], lost
        assert lost - before <= 4
    assert figures(scored("run", "-m", "jev")) == figures(unbroken)
    assert len(server.requests) == 1500 + lost


def test_ctrl_c_keeps_the_calls_in_flight_and_says_how_to_resume(server, scored):
    write_rows(make_rows(100))
    server.delay = 0.1
    with start("-m", "jev") as process:
        wait_until(lambda: len(server.requests) > 20, process)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
    assert process.returncode == 3 and "run the same command again" in said and "Traceback" not in said
    assert len(server.requests) < 200
    server.delay = 0
    scored("run", "-m", "jev")
    assert len(server.requests) == 200


def test_runs_at_once_share_a_store_and_pay_once(server, scored):
    write_rows(make_rows(100))
    server.delay = 0.02
    processes = [start("-m", model) for model in ("jev", "jev", "tev")]
    assert [(process.communicate()[1].count("Error"), process.returncode) for process in processes] == [(0, 0)] * 3
    assert len(server.requests) == scored("report")["total_spend"]["calls"] == 400


def test_a_full_disk_stops_the_calls_and_keeps_what_was_stored(server, scored):
    import resource

    write_rows(make_rows(1000))
    with start("-m", "jev", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000,) * 2)) as process:
        _, said = process.communicate()
    assert process.returncode == 3 and "Check free disk space" in said and "Traceback" not in said
    assert 0 < len(server.requests) < 1000
    assert scored("run", "-m", "jev")["runs"][0]["accuracy"] == 1
    assert len(server.requests) <= 2000 + 16


@pytest.mark.parametrize("flags", [["--batch"], []])
def test_an_interrupted_batch_is_collected_and_not_paid_for_again(server, scored, flags):
    server.batches_end = False
    with start("-m", "anthropic:claude-opus-5-5", "--batch") as process:
        while "waiting for batch" not in process.stderr.readline():
            assert process.poll() is None
        process.kill()
    server.batches_end = True
    report = scored("run", "-m", "anthropic:claude-opus-5-5", *flags)
    assert (report["runs"][0]["accuracy"], report["total_spend"]["calls"], len(server.requests)) == (1, 6, 1)


@pytest.mark.parametrize("more", [[], ["--until-settled"], ["--repeat", "2"], ["--batch"]])
def test_progress_is_drawn_on_a_terminal(server, more):
    ours, theirs = os.openpty()
    command = [*RUN, "-m", "anthropic:claude-haiku-5-5", "-m", "keyword", *more]
    drawn = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(theirs)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while more_drawn := os.read(ours, 4096):
                drawn += more_drawn
    os.close(ours)
    assert (run.returncode, b" left" in drawn, b"Traceback" in drawn) == (0, True, False), drawn
