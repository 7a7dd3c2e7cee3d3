import asyncio

import httpx
import pytest

from podium.client.server_audit import remote
from podium.client.server_audit.remote import BadReply, NoVerdict, Remote


class Chunks(httpx.AsyncByteStream):
    def __init__(self, chunks):
        self._chunks = chunks

    async def __aiter__(self):
        for chunk in self._chunks:
            yield chunk


def reply(status, body=b"", **headers):
    return httpx.Response(status, stream=Chunks([body]), headers=headers)


def ask(answer, question):
    async def run():
        async with httpx.AsyncClient(transport=httpx.MockTransport(answer)) as client:
            return await question(Remote(client, "http://127.0.0.1"))

    return asyncio.run(run())


@pytest.fixture
def pauses(monkeypatch):
    taken = []

    async def pause(seconds):
        taken.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", pause)
    return taken


def test_it_waits_as_long_as_it_is_told(pauses):
    told = [reply(429, **{"retry-after": "7"}), reply(503, **{"retry-after": "soon"})]
    replies = iter([*told, reply(200, b"at last")])
    assert ask(lambda _: next(replies), lambda server: server.text("/")) == "at last"
    assert pauses == [7, 2]


@pytest.mark.parametrize("seconds", ["0", "60", "9" * 5000])
def test_it_does_not_wait_for_ever(pauses, seconds):
    with pytest.raises(NoVerdict, match="answered 503"):
        ask(lambda _: reply(503, **{"retry-after": seconds}), lambda server: server.text("/"))
    assert sum(pauses) <= remote.PATIENCE_SECONDS


def test_a_reply_without_end_is_cut_off():
    endless = httpx.Response(200, stream=Chunks(iter(lambda: b" " * 65536, None)))
    with pytest.raises(NoVerdict, match="larger than the limit"):
        ask(lambda _: endless, lambda server: server.page("/", str))


def test_a_list_without_end_is_cut_off():
    pages = iter(range(7))

    async def read_all(server):
        return [item async for item in server.items("/", str, 5000)]

    with pytest.raises(BadReply, match="goes on far longer"):
        ask(lambda _: reply(200, b'{"items": [], "next": "%d"}' % next(pages)), read_all)


@pytest.mark.parametrize("body", [b"", b"<html>", b"[" * 9999, b'{"items": [1]}', b"\xff"])
def test_a_reply_of_the_wrong_shape_is_a_bad_reply(body):
    with pytest.raises(BadReply):
        ask(lambda _: reply(200, body), lambda server: server.page("/", str))
