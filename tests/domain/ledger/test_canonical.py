import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from podium.domain.ledger.canonical import NotCanonical, canonical_json
from podium.domain.matches.commands import Create
from podium.domain.matches.seats import BotSeat
from tests.support.public_data import public_file

ALLOWED = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.text(st.characters(max_codepoint=127)), inner)
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(ALLOWED)
def test_every_allowed_value_encodes_as_rfc_8785_says(value):
    assert canonical_json(value) == rfc8785.dumps(value)


def test_a_structs_tag_is_sorted_among_its_fields():
    encoded = canonical_json(Create("g", 1, {"z": 1, "a": 2}, {}, (BotSeat(),), False, None))
    assert encoded == rfc8785.dumps(json.loads(encoded))


def test_the_published_arrays_vector():
    value = json.loads(public_file("vectors/rfc8785/input/arrays.json").read_bytes())
    assert canonical_json(value) == public_file("vectors/rfc8785/output/arrays.json").read_bytes()


@pytest.mark.parametrize("name", ["french", "values", "weird", "structures"])
def test_published_vectors_with_floats_or_other_keys_are_refused_not_misencoded(name):
    value = json.loads(public_file(f"vectors/rfc8785/input/{name}.json").read_bytes())
    with pytest.raises(NotCanonical):
        canonical_json(value)


@pytest.mark.parametrize(
    "bad", [1.0, 1e300, 1.5e300, -2.5e-9, -0.5, 2**53, -(2**53), 10**40, {"è": 1}]
)
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [x], lambda x: [0, x], lambda x: {"a": x}])
def test_what_the_ledger_forbids_is_refused_wherever_it_stands(bad, wrap):
    with pytest.raises(NotCanonical):
        canonical_json(wrap(bad))
