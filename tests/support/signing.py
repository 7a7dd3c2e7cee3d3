"""A third party's way of signing, written from the manual with nothing of Podium's."""

import base64
import json
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.clients import ok


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class Key:
    def __init__(self, secret=None):
        self.secret = Ed25519PrivateKey.from_private_bytes(secret or secrets.token_bytes(32))
        self.hex = self.secret.public_key().public_bytes_raw().hex()

    def registration(self, player_id):
        proof = self.secret.sign(f"podium-key {player_id}".encode()).hex()
        return {"public_key": self.hex, "proof": proof}

    def jws(self, payload, **header):
        parts = ({"alg": "EdDSA", "kid": self.hex} | header, payload)
        signed = ".".join(base64url(json.dumps(part).encode()) for part in parts)
        return f"{signed}.{base64url(self.secret.sign(signed.encode()))}"

    def body(self, view, kind, sign_all=False, **fields):
        """A request's fields, with their signature."""
        head = {"stream": f"match:{view['id']}", "seq": view["seq"], "hash": view["hash"]}
        promise = {"sign_all": True} if sign_all else {}
        return fields | {"signature": self.jws(head | {"type": kind} | fields | promise)}


def register_key(player, **fields):
    key = Key()
    ok(player.post("/v1/me/keys", json=key.registration(player.id) | fields), 201)
    return key


def stir(player, key, match, **fields):
    body = key.body(player.match(match), "stir", entropy=secrets.token_hex(8), **fields)
    return player.do("stir", match, **body)


def resign(player, key, match):
    return player.do("resign", match, **key.body(player.match(match), "resign"))
