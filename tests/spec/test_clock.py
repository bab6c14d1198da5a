from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.spec.templates.clock import add_business_days, business_days
from tests.spec.specs import fault_of, pairs_of, template

DAYS = st.dates(date(2026, 1, 1), date(2026, 3, 1))
FILL = {
    "at": {"times": ["2026-03-01T23:30+01:00"] * 2},
    "gap": {"durations": ["1d 1h 30m"] * 2},
    "day": ["2026-03-06"],
    "tz": ["-08:00"],
}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{{ at }} {{ at | zone('Z') }}", "2026-03-01T23:30:00+01:00 2026-03-01T22:30:00Z"),
        ("{{ at | date('%a %H:%M') }} {{ at | zone('+05:30') | date('%a %H:%M') }}", "Sun 23:30 Mon 04:00"),
        ("{{ at | zone(tz) | date('%-I:%M:%S %p %z %:z') }}", "2:30:00 PM -0800 -08:00"),
        ("{{ at + gap }} {{ (at + 45 | minutes).date }} {{ at.hour }}", "2026-03-03T01:00:00+01:00 2026-03-02 23"),
        (
            "{{ gap }}; {{ gap.hours }} {{ gap.minutes }}; {{ -gap }}; {{ gap - gap }}",
            "1d 1h 30m; 25.5 1530; -1d 1h 30m; 0m",
        ),
        ("{{ day | at('09:00', tz) - at }} {{ gap > 1 | days }}", "4d 18h 30m true"),
        ("{{ day | add_business_days(1) }} {{ day | business_days(day + 7, ['2026-03-09']) }}", "2026-03-09 4"),
    ],
)
def test_what_a_state_can_say_of_time(source, text):
    (pair,) = pairs_of(template("{{ days }} " + source, {"days": [30, 31]}, fill=FILL))
    assert pair.a.state[3:] == text


def test_an_edge_in_time_is_found_across_offsets():
    facts = {
        "opened": {"times": ["2026-03-01T00:00+09:00", "2026-03-09T00:00+09:00"]},
        "closed": {"times": ["2026-03-01T00:00-05:00", "2026-03-09T00:00-05:00"]},
    }
    for pair in pairs_of(template(["{{ opened }}", "{{ closed }}"], facts, "closed - opened > 4 | hours")):
        taken = {
            half.gold: datetime.fromisoformat(half.state[1]) - datetime.fromisoformat(half.state[0]) for half in pair
        }
        assert taken == {"refund": timedelta(hours=4), "deny": timedelta(hours=4, minutes=1)}
        assert (pair.a.edit, pair.a.extra["steps"]) == ("time", 2)


@given(DAYS, DAYS, st.lists(DAYS, max_size=8), st.integers(1, 30))
def test_business_days_agree_with_counting_them(start, end, holidays, number):
    def is_open(day):
        return day.weekday() < 5 and day not in holidays

    first, last = sorted((start, end))
    counted = sum(is_open(first + timedelta(n + 1)) for n in range((last - first).days))
    assert business_days(start, end, holidays) == (counted if start <= end else -counted)
    for sign in (1, -1):
        days = filter(is_open, (start + timedelta(sign * n) for n in range(1, 99)))
        assert add_business_days(start, sign * number, holidays) == list(days)[number - 1]


@pytest.mark.parametrize(
    ("source", "fill", "message"),
    [
        ("{{ x }}", {"times": ["2026-03-01T09:00", "2026-03-02T09:00"]}, "with an offset"),
        ("{{ x }}", {"durations": [5, 10]}, "a duration such as"),
        ("{{ x + 3 | hours }}", ["2026-03-01"], "no time of day"),
        ("{{ x | zone('Europe/Paris') }}", FILL["at"], "an offset is written as"),
        ("{{ x | business_days(x) }}", FILL["at"], "take `.date`"),
        ("{{ x == 90 }}", FILL["gap"], "`.hours` of a duration"),
    ],
)
def test_a_mistake_with_time_says_why(source, fill, message):
    assert message in fault_of(template("{{ days }} " + source, fill={"x": fill})).message
