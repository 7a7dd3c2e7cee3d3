import json
from functools import reduce

import pytest

from podium.domain.matches import chance
from podium.domain.refusals import Malformed
from tests.support.public_data import public_file


def test_the_worked_values():
    vectors = json.loads(public_file("vectors/chance.json").read_bytes())
    seed = bytes.fromhex(vectors["seed"])
    assert chance.commitment(seed) == vectors["seed_commitment"]
    for case in vectors["cases"]:
        mix = reduce(chance.stir, case["entropy"], chance.NO_MIX)
        assert mix.hex() == case["mix"]
        dice, large, deck = (chance.SeededChance(seed, mix, case["seq"]) for _ in range(3))
        assert [chance.roll_die(dice) for _ in range(12)] == case["twelve_dice"]
        assert [large.below(2**31 + 1) for _ in range(4)] == case["four_below_2147483649"]
        assert chance.shuffled(range(10), deck) == case["shuffle_0_to_9"]


def test_empty_entropy_leaves_the_mix_alone():
    assert chance.stir(chance.NO_MIX, "") == chance.NO_MIX != chance.stir(chance.NO_MIX, " ")


@pytest.mark.parametrize("text", ["\0", "a\nb", "\x7f", "\x85", "\ud800", "x" * 129, "🎲" * 33])
def test_entropy_with_controls_or_too_many_bytes_is_refused(text):
    with pytest.raises(Malformed):
        chance.check_entropy(text)
