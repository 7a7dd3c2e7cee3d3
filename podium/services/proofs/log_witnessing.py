"""Asks the witnesses to cosign each log's head, in the background: no request waits for one."""

import asyncio
from functools import partial

import httpx

from podium.domain.log.notes import BadNote
from podium.domain.log.submissions import Submission, WitnessAt, size_in, witnesses_in
from podium.domain.log.tree import consistency_plan
from podium.services.proofs import log_cosigned
from podium.services.proofs.log_cosigned import Cosigned
from podium.services.proofs.log_tree import TREES, LogTree
from podium.services.runtime.background import repeat
from podium.services.runtime.database import Database
from podium.services.runtime.logs import log

PATIENCE_SECONDS = 5
MAX_REPLY_BYTES = 64 * 1024

_POLL_SECONDS = 1
_RETRY_SECONDS = 3


class _NoWord(Exception):
    """A witness gave no cosignature that holds."""


class Witnessing:
    def __init__(self, database: Database, setting: str) -> None:
        self._database = database
        self._witnesses = witnesses_in(setting)
        # A witness's trouble with a log is reported once, until it changes or ends.
        self._troubles: dict[tuple[str, str], str] = {}

    async def run(self) -> None:
        if not self._witnesses:
            await asyncio.Event().wait()
        # httpx would unpack a compressed body with no limit, so we ask for a plain one.
        headers = {"Accept-Encoding": "identity", "User-Agent": "podium"}
        async with (
            httpx.AsyncClient(headers=headers, timeout=None) as client,
            asyncio.TaskGroup() as group,
        ):
            for tree in TREES:
                step = partial(self._round, client, tree)
                group.create_task(repeat(f"witnesses of {tree.name}", step, _POLL_SECONDS))

    async def _round(self, client: httpx.AsyncClient, tree: LogTree) -> None:
        """It holds no connection to the database while it waits for a witness."""
        async with self._database.connection() as connection:
            state = await tree.read_state(connection)
            if state.stopped or not (state.key and state.checkpoint):
                return
            last = await log_cosigned.newest(connection, state.key)
            head = Cosigned(state.signed_size, state.checkpoint, ())
            if last and last.size >= head.size:
                head = last
            due = [each for each in self._witnesses if each.key.text not in head.witnesses]
            lease = 2 * PATIENCE_SECONDS
            if not (due and await log_cosigned.claim_round(connection, tree.name, lease)):
                return
        known = dict.fromkeys(last.witnesses, last.size) if last else {}
        lines = await asyncio.gather(
            *(self._word_of(client, tree, each, head, known.get(each.key.text, 0)) for each in due)
        )
        signed = {each.key.text: line for each, line in zip(due, lines, strict=True) if line}
        silent = [each.key.text for each in due if each.key.text not in signed]
        async with self._database.connection() as connection:
            if signed:
                note, witnesses = head.note + "".join(signed.values()), [*head.witnesses, *signed]
                cosigned = Cosigned(head.size, note, witnesses)
                await log_cosigned.save(connection, state.key, cosigned, silent)
            pause = _RETRY_SECONDS if silent else _POLL_SECONDS
            await log_cosigned.end_round(connection, tree.name, pause)

    async def _word_of(
        self, client: httpx.AsyncClient, tree: LogTree, witness: WitnessAt, head: Cosigned, old: int
    ) -> str | None:
        pair = tree.name, witness.key.text
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                line = await self._ask(client, tree, witness, head, old)
        except (_NoWord, BadNote, TimeoutError, httpx.HTTPError, httpx.InvalidURL) as error:
            trouble = str(error) or type(error).__name__
            if self._troubles.get(pair) != trouble:
                log.warning("log.no_witness", log=tree.name, name=witness.key.name, detail=trouble)
            self._troubles[pair] = trouble
            return None
        self._troubles.pop(pair, None)
        return line

    async def _ask(
        self, client: httpx.AsyncClient, tree: LogTree, witness: WitnessAt, head: Cosigned, old: int
    ) -> str:
        """`old` is a guess at the size that the witness has, which may put it right once."""
        for _ in range(2):
            async with self._database.connection() as connection:
                proof = await tree.prove(connection, consistency_plan(old, head.size))
            submission = Submission(old, tuple(map(bytes.fromhex, proof)), head.note)
            status, reply = await _post(client, witness.url, submission.body)
            size = size_in(reply) if status == httpx.codes.CONFLICT else None
            if size is None:
                break
            if size > head.size:
                raise _NoWord("It says that it has cosigned a longer log than this one.")
            old = size
        if status in (httpx.codes.CONFLICT, httpx.codes.UNPROCESSABLE_ENTITY):
            raise _NoWord(f"It answered {status}: it has cosigned another version of this log.")
        if status != httpx.codes.OK:
            raise _NoWord(f"It answered {status}.")
        line = witness.key.line_in(head.note + reply.decode(errors="surrogateescape"))
        # An empty line in the reply would have made it part of the text that was checked.
        if line and witness.key.line_in(head.note + line):
            return line
        raise _NoWord("Its reply has no cosignature by its key that holds.")


async def _post(client: httpx.AsyncClient, url: str, body: bytes) -> tuple[int, bytes]:
    reply = b""
    async with client.stream("POST", url, content=body) as response:
        async for chunk in response.aiter_raw():
            if len(reply := reply + chunk) > MAX_REPLY_BYTES:
                raise _NoWord(f"Its reply is over {MAX_REPLY_BYTES:,} bytes.")
    return response.status_code, reply
