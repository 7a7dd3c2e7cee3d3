"""Any bytes as a submission, a witness's reply, a list of witnesses or a file of evidence."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from fuzz import run
from podium.client.files import parse_json
from podium.domain.log.evidence import Evidence, Fork, confirm
from podium.domain.log.notes import Checkpoint
from podium.domain.log.submissions import Submission, size_in, witnesses_in
from podium.domain.refusals import Malformed
from podium.system.witness import Witness
from tests.support.log import SIGNER
from tests.support.witnesses import COSIGNERS, cosigned, submission

COSIGNER = COSIGNERS[0]
HELD, LATER, FORKED = submission("abc"), submission("abcde", 3), submission("abXde", 3)
LINE = cosigned(HELD.note, COSIGNER).removeprefix(HELD.note)
HONEST = Fork(
    SIGNER.key.text, (HELD.note, LATER.note), "c", tuple(h.hex() for h in LATER.proof[1:])
)
SEEDS = [
    submission("abc", 3).body,
    FORKED.body,
    LINE.encode(),
    b"3\n",
    f"{COSIGNER.key.text}@https://witness.example:8100/w".encode(),
    msgspec.json.encode(Evidence("podium-evidence/1", HONEST)),
]
FOLDER = TemporaryDirectory()
WITNESS = Witness(Path(FOLDER.name), [SIGNER.key])
WITNESS.add_checkpoint(HELD.body)


def try_input(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    with suppress(Malformed):
        assert Submission.parse(data).body == data
    if WITNESS.add_checkpoint(data).status == 200:
        heads = (
            Checkpoint.open(each.note, SIGNER.key) for each in (Submission.parse(data), FORKED)
        )
        assert len(set(heads)) == 2
    with suppress(Malformed):
        assert COSIGNER.key.line_in(HELD.note + text) in (None, LINE)
    assert (size := size_in(data)) is None or data == b"%d\n" % size
    with suppress(Malformed):
        assert all(each.key.text in text for each in witnesses_in(text))
    with suppress(Malformed):
        confirm(parse_json(data, len(data)), SIGNER.key)
        # Only the seeds' own fork could be spliced in.
        assert FORKED.note.splitlines()[2] in text


if __name__ == "__main__":
    run(try_input, SEEDS)
