"""Any text as a command's signature, a signed payload or a key's entry: only what fits holds."""

import json
from contextlib import suppress

from msgspec.structs import replace

from fuzz import run
from podium.domain.audit.findings import Fault
from podium.domain.audit.keys import EnclosedKeys
from podium.domain.matches.signatures import Known, check_signature
from podium.domain.refusals import Refusal
from podium.domain.signing import jws
from tests.support.signed_table import KEYS, SignedTable, enclosed
from tests.support.signing import base64url

TABLE = SignedTable().deal()
PLAYER, MOVE = TABLE.move()
KEY = KEYS[PLAYER]
KNOWN = Known([(PLAYER, KEY.hex)])
SIGNATURE = TABLE.signed(PLAYER, MOVE).signature
HONEST = jws.parse(SIGNATURE)
HEADER = SIGNATURE.partition(".")[0]
PAYLOAD = {name: getattr(HONEST.claim, name) for name in HONEST.claim.__struct_fields__}
SEEDS = [SIGNATURE, json.dumps(PAYLOAD), json.dumps(enclosed(PLAYER, KEY))]


def accepted(signature: str) -> bool:
    try:
        check_signature(TABLE.match, PLAYER, replace(MOVE, signature=signature), KNOWN)
    except Refusal:
        return False
    return True


def try_input(data: bytes) -> None:
    text = data.decode(errors="replace")
    assert accepted(text) == (text == SIGNATURE)
    with suppress(Refusal):
        assert len(bytes.fromhex(jws.key_in(base64url(data)))) == 32
    signed = f"{HEADER}.{base64url(data)}"
    if accepted(f"{signed}.{base64url(KEY.secret.sign(signed.encode()))}"):
        payload = json.loads(data)
        assert all(payload[name] == PAYLOAD[name] for name in PAYLOAD.keys() - {"sign_all"})
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return
    with suppress(Fault):
        assert list(EnclosedKeys([document], {}).leaves) == [(PLAYER, KEY.hex)]


if __name__ == "__main__":
    run(try_input, [seed.encode() for seed in SEEDS])
