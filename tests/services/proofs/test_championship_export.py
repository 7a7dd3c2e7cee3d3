import asyncio

import msgspec
import pytest

from podium.client import files
from podium.client.exports import MAX_EXPORT_BYTES
from podium.domain.refusals import Malformed, NotNow
from podium.services.championships import championships
from podium.services.championships.championship_terms import NewChampionship


async def test_a_championship_is_exported_only_while_the_verifier_could_read_it(core, monkeypatch):
    assert championships.MAX_EXPORTED_VALUES < files.MAX_TOKENS
    assert championships.MAX_EXPORTED_BYTES < MAX_EXPORT_BYTES
    host = (await core.accounts.sign_in.register("Host", None, None, "")).id
    request = msgspec.convert(
        {"game": "florence", "entrants": [{"type": "bot"}] * 2}, NewChampionship
    )
    cups = core.championships
    cup = (await cups.writer.create(host, request, None)).championship
    async with asyncio.timeout(60):
        while not (await cups.writer.current(cup.id)).over:
            await asyncio.sleep(0.05)
    matches = msgspec.json.encode((await cups.export(core.exports, cup.id, True)).matches)

    few = 5000
    monkeypatch.setattr(files, "MAX_TOKENS", few)
    monkeypatch.setattr(championships, "MAX_EXPORTED_VALUES", few)
    with pytest.raises(Malformed, match="keys and values"):
        files.parse_json(matches, MAX_EXPORT_BYTES)
    with pytest.raises(NotNow, match="matches=false"):
        await cups.export(core.exports, cup.id, True)
    assert (await cups.export(core.exports, cup.id, False)).matches == {}
