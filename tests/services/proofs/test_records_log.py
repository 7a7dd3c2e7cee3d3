import asyncio

import pytest

from podium.domain.log.notes import BadNote, Checkpoint, VerifierKey
from podium.domain.log.records import parse_record
from podium.domain.refusals import Malformed
from podium.domain.rulings.rulings import TakenOffCharts
from podium.services.moderation.rulings import rule
from podium.services.runtime.database import open_database
from podium.services.storage.ledger import Ledger
from tests.support.clients import ok
from tests.support.public_log import finished, head_of, key_of, root_of


def test_a_ruling_has_its_leaf_in_the_second_log_alone(common_service, ada, bea):
    async def rule_twice():
        async with (
            open_database(common_service.database_url) as database,
            Ledger(database).transaction() as transaction,
        ):
            return [await rule(transaction, TakenOffCharts(bea.id, "spam")) for _ in range(2)]

    before = head_of(ada).size
    finished(ada, bea)
    entry, repeat = asyncio.run(rule_twice())
    assert repeat is None
    assert before + 2 <= entry.command.log_size <= head_of(ada).size

    key = VerifierKey.parse(ada.get("/v1/log/key?log=records").text)
    note = ada.get("/v1/log/checkpoint?log=records").text
    leaves = ok(ada.get("/v1/log/leaves?log=records"))["items"]
    assert Checkpoint.open(note, key) == Checkpoint(len(leaves), root_of(leaves))
    assert leaves[-1].startswith(f"ruled rulings {entry.seq} ")
    with pytest.raises(BadNote):
        Checkpoint.open(note, key_of(ada))


def test_readers_skip_unknown_kinds_and_refuse_a_broken_known_one():
    assert parse_record("crowned anything at all") is None
    with pytest.raises(Malformed):
        parse_record(f"ruled match:a 1 {'0' * 64}")
