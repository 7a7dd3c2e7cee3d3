from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from podium.domain.matches.pairing import FIRST_GAP, acceptable_gap, tables


class Waiter(NamedTuple):
    name: object
    rating: int
    seconds_waited: float = 0


def names(waiters, seats=2):
    return [{waiter.name for waiter in table} for table in tables(waiters, seats)]


def test_the_gap_of_whoever_has_waited_longest_counts():
    newcomer = Waiter("new", 1500 + FIRST_GAP + 1)
    assert names([Waiter("old", 1500), newcomer]) == []
    assert names([Waiter("old", 1500, 1), newcomer]) == [{"old", "new"}]


def test_the_longest_wait_chooses_first_and_takes_the_nearest_rating():
    waiters = [Waiter("far", 1440), Waiter("old", 1500, 9), Waiter("near", 1550), Waiter("x", 1551)]
    assert names(waiters) == [{"old", "near"}]


def test_equal_ratings_are_seated_in_order_of_arrival():
    assert names([Waiter(n, 1500, n) for n in range(5)], seats=3) == [{4, 3, 2}]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 20)), max_size=30), st.integers(2, 4)
)
def test_tables_are_full_apart_and_within_the_gap(figures, seats):
    waiters = [Waiter(n, *each) for n, each in enumerate(figures)]
    found = list(tables(waiters, seats))
    seated = [waiter for table in found for waiter in table]
    assert len(set(seated)) == len(found) * seats
    for table in found:
        ratings = [waiter.rating for waiter in table]
        assert max(ratings) - min(ratings) <= acceptable_gap(max(w.seconds_waited for w in table))
    patient = [waiter._replace(seconds_waited=600) for waiter in waiters]
    assert len(names(patient, seats)) == len(waiters) // seats
