"""Asking only for as long as the verdict is open."""

from statistics import median

import pytest

import pairspec
from tests.runners.conftest import make_rows, reads_the_day, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

BOTH = ("run", "-m", "jev", "-m", "tev", "--until-settled")


def misses_every(nth, model):
    def brain(asked):
        wrong = model in asked.model.lower() and int(str(asked.state).split("Order ")[1].split()[0]) % nth == 0
        return Said("wait") if wrong else reads_the_day(asked)

    return brain


@pytest.fixture
def unequal(server):
    write_rows(make_rows(300))
    server.brain = misses_every(4, "tev")
    return server


def test_it_stops_at_a_winner_says_what_that_saved_and_pays_for_nothing_twice(scored, unequal):
    report = scored(*BOTH)
    settled, calls = report["settled"], len(unequal.requests)
    assert (settled["winner"], report["pairs"], calls) == ("jev", settled["pairs"], 4 * settled["pairs"])
    assert settled["pairs"] < 60
    assert settled["calls_saved"] == 1200 - calls
    assert f"Stopping early saved {1200 - calls:,} calls, about $" in report["verdict"]
    low, high = report["comparisons"][0]["accuracy_difference_ci"]
    assert low < -0.25 < high <= 0
    assert (scored(*BOTH)["settled"], len(unequal.requests)) == (settled, calls)
    scored(*BOTH[:-1])
    assert len(unequal.requests) == 1200


def test_the_order_is_random_and_does_not_depend_on_the_files(scored, unequal):
    settled = scored(*BOTH)["settled"]
    assert max(int(str(request.body).split("Order ")[1].split()[0]) for request in unequal.requests) > 200
    write_rows(make_rows(300)[::-1])
    assert scored(*BOTH)["settled"] == settled
    assert len({scored(*BOTH, "--seed", seed)["settled"]["pairs"] for seed in range(4)}) > 1


def test_models_alike_settle_within_the_margin(scored, server):
    write_rows(make_rows(300))
    settled = scored(*BOTH)["settled"]
    assert (settled["winner"], settled["outcome"]) == (None, "within_margin")
    assert scored(*BOTH, "--margin", "20%")["settled"]["pairs"] < settled["pairs"] < 100


def test_a_model_that_is_behind_is_asked_no_more(scored, server):
    write_rows(make_rows(300))
    report = scored(*BOTH, "-m", "first")
    first = next(run for run in report["runs"] if run["name"] == "first")
    assert report["settled"]["left"] == ["jev", "tev"]
    assert first["pairs"] == report["settled"]["dropped"]["first"] < report["settled"]["pairs"]
    assert report["complete"]


def test_too_few_pairs_settle_nothing(scored, server):
    server.brain = misses_every(1, "tev")
    assert scored(*BOTH)["verdict"].startswith("Not settled after 3 of 3 pairs")


def test_an_outage_makes_no_winner(scored, server):
    write_rows(make_rows(40))
    server.trouble = lambda request: error(400) if "tev" in str(request.body["model"]).lower() else None
    assert scored(*BOTH, exit_code=3)["settled"]["winner"] is None


@pytest.mark.parametrize("more", [["--require", "accuracy=0.9"], ["--repeat", "2"], ["--margin", "5"]])
def test_what_does_not_go_with_it_is_refused_before_any_call(pairs, server, more):
    assert (pairs(*BOTH, *more).exit_code, server.requests) == (2, [])


def test_jev_against_tev_settles_in_about_a_third_of_the_public_set(public):
    items = public / "items"
    files = [public / "answers" / f"{name}.jsonl" for name in ("tev", "jev")]
    ends = [pairspec.run(items, models=[], answers=files, until_settled=True, seed=seed).settled for seed in range(101)]
    assert median(end.pairs for end in ends) <= 70
    assert {end.winner for end in ends} == {"jev"}
