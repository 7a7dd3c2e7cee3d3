import asyncio

import msgspec
import pytest

from podium.audit import verify
from podium.client import files
from podium.client.exports import MAX_EXPORT_BYTES
from podium.domain.refusals import Malformed, NotNow
from podium.services.championships import championship_exports as limits
from podium.services.championships.championship_terms import NewChampionship
from podium.services.proofs.exports import at_once


async def test_a_championship_is_exported_only_while_the_verifier_could_read_it(core, monkeypatch):
    assert limits.MAX_EXPORTED_VALUES < files.MAX_TOKENS
    assert limits.MAX_EXPORTED_BYTES < MAX_EXPORT_BYTES
    host = (await core.accounts.sign_in.register("Host", None, None, "")).id
    request = msgspec.convert(
        {"game": "florence", "entrants": [{"type": "bot"}] * 2}, NewChampionship
    )
    cups = core.championships
    cup = (await cups.writer.create(host, request, None)).championship
    async with asyncio.timeout(60):
        while not (await cups.writer.current(cup.id)).over:
            await asyncio.sleep(0.05)

    def outline(with_matches):
        return limits.outline_championship(cups.writer, core.exports, cup.id, with_matches, at_once)

    held = await outline(True)
    file = await core.exports.whole(held)
    assert verify(msgspec.json.decode(file)).ok
    assert len(held.text) < 2000 < max([len(p) async for p in core.exports.pieces(held)]) < 50_000

    few = 5000
    monkeypatch.setattr(files, "MAX_TOKENS", few)
    monkeypatch.setattr(limits, "MAX_EXPORTED_VALUES", few)
    with pytest.raises(Malformed, match="keys and values"):
        files.parse_json(file, MAX_EXPORT_BYTES)
    with pytest.raises(NotNow, match="matches=false"):
        await outline(True)
    assert msgspec.json.decode(await core.exports.whole(await outline(False)))["matches"] == {}
