"""Nothing that a user wrote or paid for is lost, nothing is spent unasked, and their process is left alone."""

import csv
import gc
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pairspec
from tests.runners.conftest import make_rows, stored, write_rows
from tests.runners.test_interruptions import start, wait_until
from tests.standin.wire import Said

SPEC = "family: f\nquestion: Q\noptions: [a, b]\npairs: [{state: x, gold: a, edit: {replace: x, with: y, gold: b}}]\n"
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and permissions")


@pytest.mark.parametrize(
    "command",
    [
        "run -m jev --format json --out items/set.jsonl",
        "run -m jev --format md --out pairs.yaml",
        "report --answers theirs.json --out theirs.json",
        "report --out theirs.json",
        "report --format text --out specs/f.yaml",
        "report --format json --out .pairs/calls.sqlite",
        "compare first theirs.json --out theirs.json",
        "plan --format md --out other.csv",
        "export --out specs/f.yaml",
        "export --out theirs.json",
        "export other.csv --out items/set.jsonl",
        "export -m first --out other.csv",
        "export -m first --out theirs.json",
        "generate specs/f.yaml --force --out specs/g.yaml",
        "import other.csv --state state --label gold --question Q --force --out specs/f.yaml",
    ],
)
def test_out_never_replaces_what_a_user_could_lose(server, pairs, command):
    Path("specs").mkdir()
    for name in ("specs/f.yaml", "specs/g.yaml"):
        Path(name).write_text(SPEC)
    Path("pairs.yaml").write_text("models: {}")
    Path("theirs.json").write_text('[{"item_id": "p0a", "key": "deny"}]')
    pairs("run", "-m", "first")
    pairs("export", "--out", "other.csv")
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert pairs(*command.split()).exit_code == 2
    assert target.read_bytes() == before and not server.requests


def test_an_output_replaces_an_earlier_one_of_its_kind(server, pairs):
    pairs("run", "-m", "first")
    for command in [
        "report --out r.json",
        "report --out r.html",
        "export --out i.csv",
        "export -m first --out b.csv",
    ] * 2:
        assert pairs(*command.split()).exit_code == 0
    with pytest.raises(pairspec.PairsError, match="holds items"):
        pairspec.make_report().save("i.csv", "json")


@pytest.mark.parametrize("command", ["report", "run", "runs", "runs history jev"])
def test_a_store_given_twice_is_refused(server, pairs, command):
    pairs("run", "-m", "jev", "--store", "b")
    result = pairs(*command.split(), "--store", "a", "--store", "b")
    assert result.exit_code == 2 and "--store is given 2 times" in result.stderr


@pytest.mark.parametrize(
    "flags", ["--by nosuch", "--no-worse-than nosuch", "--no-worse-than jev~1", "--out items/r.json"]
)
def test_a_wrong_option_is_refused_before_any_call(server, pairs, flags):
    assert pairs("run", "-m", "jev", *flags.split()).exit_code == 2 and not server.requests


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_end_keeps_the_calls_in_flight(server, name):
    write_rows(make_rows(100))
    server.delay = 0.2
    with start("-m", "jev") as process:
        wait_until(lambda: len(server.requests) > 10, process)
        process.send_signal(getattr(signal, name))
        process.communicate()
    assert process.returncode == 3
    assert stored("SELECT count(*) FROM calls WHERE status = 'answered'") == [(len(server.requests),)]


@posix
def test_a_store_that_goes_away_stops_further_calls(server, pairs):
    write_rows(make_rows(100))
    server.trouble = lambda request: shutil.rmtree(".pairs") if request.number == 5 else None
    result = pairs("run", "-m", "jev", "-m", "tev", "--concurrency", 2)
    assert result.exit_code == 3 and "deleted or replaced" in result.stderr and len(server.requests) <= 5 + 4


def without_write_access(*arguments):
    """Root may write anything, unless it gives that right up."""
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("needs setpriv to take root's rights away")
    drop = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    Path(".pairs/calls.sqlite").chmod(0o444)
    Path(".pairs").chmod(0o555)
    try:
        return subprocess.run([*drop, sys.executable, "-m", "pairspec", *arguments], capture_output=True, text=True)
    finally:
        Path(".pairs").chmod(0o755)


@posix
def test_a_read_only_store_can_be_reported_on_and_causes_no_call(server, pairs):
    pairs("run", "-m", "jev")
    assert "jev gets 100.0%" in without_write_access("report").stdout
    result = without_write_access("run", "-m", "jev", "--refresh")
    assert (result.returncode, len(server.requests), "Traceback" in result.stderr) == (2, 6, False)


@pytest.fixture
def wordy(server):
    """Each call costs $0.50, where the estimate for all 200 is under $1."""
    write_rows(make_rows(100))
    Path("pairs.yaml").write_text("models: {wordy: {model: 'openai:m', price: {input: 1, output: 10}}}")
    server.brain = lambda asked: Said("deny", input_tokens=0, output_tokens=50_000)
    return server


def test_spending_far_past_the_estimate_stops_unless_approved(wordy, scored):
    report = scored("run", "-m", "wordy", exit_code=3)
    assert 3 < report["new_spend"]["usd"] <= 4 and "--max-cost" in report["notes"][0]
    assert scored("run", "-m", "wordy", "--yes")["total_spend"]["usd"] == 100


def test_the_user_is_asked_once_with_the_cost_of_the_rest(wordy):
    class Agreeing(pairspec.Watcher):
        def approve(self, cost_usd):
            asked.append((len(wordy.requests), cost_usd))

    asked = []
    assert not pairspec.run("items", "wordy", watcher=Agreeing()).incomplete
    ((calls, rest),) = asked
    assert calls in (7, 8) and rest == 100 - calls / 2


def test_a_classifiers_buffered_writes_are_kept():
    write_rows(make_rows(3))
    Path("mine.py").write_text(
        "import gc\nLOG = open('log.txt', 'w')\n"
        "def classify(state):\n    print(gc.get_threshold(), gc.isenabled(), file=LOG)\n    return 'deny'\n"
    )
    subprocess.run([sys.executable, "-m", "pairspec", "run", "-m", "python:mine:classify"], capture_output=True)
    assert Path("log.txt").read_text().splitlines() == [f"{gc.get_threshold()} True"] * 6


def test_loading_changes_nothing_in_the_process_and_items_share_nothing(pairs):
    write_rows(make_rows(1))
    usual = csv.field_size_limit(1000)
    try:
        pairs("export", "--out", "i.csv")
        first, second = pairspec.load("i.csv")
        assert csv.field_size_limit() == 1000
    finally:
        csv.field_size_limit(usual)
    first.extra["mine"] = 1
    assert second.extra == {}


SECRET = "zq81HfkW0xPLm3TTa9"


@pytest.mark.parametrize(
    "code",
    [
        "def f(state): raise ValueError('refused ' + os.environ['GEMINI_APIKEY'])",
        "raise ValueError('refused ' + os.environ['GEMINI_APIKEY'])",
        "def f(state): return os.environ['GEMINI_APIKEY']",
        "def f(state): raise OSError('403 at https://ml.example.com/v1?key=' + os.environ.pop('GEMINI_APIKEY', ''))",
    ],
)
def test_a_key_in_a_functions_error_reaches_no_output(code):
    write_rows(make_rows(1))
    Path("mine.py").write_text(f"import os\n{code}\n")
    quick = (
        "import pairspec.runners.calls.health as h; h.FIRST_BACKOFF = 0.001; from pairspec.cli.main import main; main()"
    )
    command = [sys.executable, "-c", quick, "run", "-m", "python:mine:f", "--format", "html"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"GEMINI_APIKEY": SECRET})
    files = "".join(file.read_bytes().decode("latin-1") for file in Path().rglob("*") if file.is_file())
    assert "Traceback" not in result.stderr and SECRET not in result.stdout + result.stderr + files
    assert "[key]" in result.stderr or "?key=" in result.stderr
