"""The pacer against simulated limits, on a simulated clock."""

import random
from collections import Counter, deque

import pytest

from pairspec.runners.calls.pacing import Pacer

RATE = 20


def token_bucket(burst):
    tokens, then = burst, 0

    def wait_for(now):
        nonlocal tokens, then
        tokens, then = min(burst, tokens + (now - then) * RATE), now
        if tokens < 1:
            return 1
        tokens -= 1
        return 0

    return wait_for


def sliding_window(seconds):
    accepted = deque()

    def wait_for(now):
        while accepted and accepted[0] <= now - seconds:
            accepted.popleft()
        if len(accepted) >= RATE * seconds:
            return max(accepted[0] + seconds - now, 1)
        accepted.append(now)
        return 0

    return wait_for


def fixed_minute(sent):
    """It refuses for the rest of the minute, and always says to wait a second."""

    def wait_for(now):
        sent[now // 60] += 1
        return int(sent[now // 60] > 60 * RATE)

    return wait_for


def simulate(pacer, wait_for, wanted):
    """Accepted requests a second, and the share refused."""
    now, accepted, sent = 0, 0, 0
    while accepted < wanted:
        now += max(pacer.delay(now), 0.001)
        number, sent = pacer.send(now), sent + 1
        if wait := wait_for(now):
            pacer.refuse(number, wait, now)
        else:
            accepted += 1
    return accepted / now, 1 - accepted / sent


LIMITS = [(token_bucket, 2), (token_bucket, 20), (token_bucket, 1200), (sliding_window, 1), (sliding_window, 60)]


@pytest.mark.parametrize(("limit", "size"), LIMITS)
def test_a_given_limit_is_nearly_reached_and_never_passed(limit, size):
    rate, refused = simulate(Pacer(60 * RATE, 16), limit(size), 4000)
    assert rate >= 0.98 * RATE and refused == 0


@pytest.mark.parametrize("concurrency", [16, 64])
@pytest.mark.parametrize("wanted", [400, 6000])
@pytest.mark.parametrize(("limit", "size"), LIMITS)
def test_an_unknown_limit_is_found(limit, size, wanted, concurrency):
    rate, refused = simulate(Pacer(None, concurrency), limit(size), wanted)
    assert rate >= 0.85 * RATE and refused < 0.2


def test_scattered_refusals_do_not_slow_the_run():
    draws = random.Random(0)
    rate, _ = simulate(Pacer(None, 64), lambda now: 2 * (draws.random() < 0.1), 20_000)
    assert rate > 850


def test_a_full_window_is_not_taken_for_a_slow_rate():
    rate, _ = simulate(Pacer(None, 16), fixed_minute(Counter()), 6000)
    assert rate >= 0.85 * RATE


def test_probing_a_full_window_leaves_the_rate_as_it_was():
    pacer = Pacer(None, 16)
    simulate(pacer, token_bucket(20), 400)
    for now in range(100, 160, 4):
        numbers = [pacer.send(now, is_probe=True) for _ in range(2)]
        pacer.refuse(numbers[0], 4, now)
    pacer.send(160)
    assert pacer.delay(160) < 2 / RATE
