"""Reads JSON files as people save them, within limits of size, depth and memory."""

import json
import re
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from podium.domain.refusals import Malformed

MAX_DEPTH = 64
# A token is a key, a value or a bracket. Tiny ones cost far more memory when parsed than their
# bytes suggest.
MAX_TOKENS = 4_000_000

_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\x03\x04"
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},:'))
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_BYTE = re.compile(r"\(byte (\d+)\)")
_NOT_A_NUMBER = re.compile(rb"NaN|-?Infinity")
_STRING = re.compile(r'"[^"]*"')


def read_json(path: Path, max_bytes: int) -> Any:
    return parse_json(read_bytes(path, max_bytes), max_bytes)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return within_limit(file.read(max_bytes + 1), max_bytes)
    except OSError as error:
        raise Malformed(f"Cannot read {path}: {error.strerror}.") from error


def within_limit(data: bytes, max_bytes: int) -> bytes:
    if len(data) > max_bytes:
        raise Malformed(f"The file is larger than the limit of {max_bytes:,} bytes.")
    return data


def unpacked(data: bytes, max_bytes: int) -> bytes:
    if within_limit(data, max_bytes).startswith(_GZIP_MAGIC):
        data = _gunzip(data, max_bytes)
    if data.startswith(_ZIP_MAGIC):
        raise Malformed("The file is a zip archive: unpack it first.")
    return data


def parse_json(data: bytes, max_bytes: int) -> Any:
    data = as_utf8(unpacked(data, max_bytes))
    if not data or data.isspace():
        raise Malformed("The file is empty.")
    punctuation = _punctuation(data)
    _check_shape(punctuation)
    try:
        document = msgspec.json.decode(data)
    except RecursionError as error:
        raise _too_deep() from error
    except UnicodeError as error:
        raise Malformed("The file is not text in UTF-8, UTF-16 or UTF-32.") from error
    except msgspec.DecodeError as error:
        why = _BYTE.sub(lambda found: _line_and_column(data[: int(found[1])]), str(error))
        bulk = "trailing" in why and data.startswith(b'{"format":"podium-match')
        hint = " Give a bulk export to `podium verify --each`." if bulk else ""
        if (at := _BYTE.search(str(error))) and (word := _NOT_A_NUMBER.match(data, int(at[1]))):
            hint = f" JSON has no {word[0].decode()}: write a number or null there."
        raise Malformed(f"The file is not JSON: {why}.{hint}") from error
    # Parsers disagree on which of two equal keys counts. Ours drops one, and with it a string.
    if _without_escapes(msgspec.json.encode(document)).count(b'"') != punctuation.count(b'"'):
        json.loads(data, object_pairs_hook=_refuse_repeated_keys, parse_int=str)
    return document


def _line_and_column(before: bytes) -> str:
    line, column = before.count(b"\n"), len(before.rpartition(b"\n")[2].decode(errors="replace"))
    return f"at line {line + 1}, column {column + 1}"


def as_utf8(data: bytes) -> bytes:
    """The text may be in any Unicode encoding if it begins in ASCII. Its BOM is dropped."""
    encoding = json.detect_encoding(data)
    try:
        return data if encoding == "utf-8" else data.decode(encoding).encode()
    except UnicodeError as error:
        raise Malformed(f"The file begins as {encoding}, and is not valid as that.") from error


def _gunzip(data: bytes, max_bytes: int) -> bytes:
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    try:
        inside = within_limit(stream.decompress(data, max_bytes + 1), max_bytes)
    except zlib.error as error:
        raise Malformed("The gzip file is damaged.") from error
    if not stream.eof:
        raise Malformed("The gzip file is truncated.")
    if stream.unused_data.strip(b"\0"):
        raise Malformed("The gzip file has more after its first part: unpack it first.")
    return inside


def _punctuation(data: bytes) -> bytes:
    """Only the text's brackets, commas, colons and unescaped quotes are kept."""
    return _without_escapes(data).translate(None, _NOT_PUNCTUATION)


def _without_escapes(data: bytes) -> bytes:
    """Looking for one byte is far quicker than for two, so only what holds escapes is searched."""
    first, last = data.find(b"\\"), data.rfind(b"\\") + 2
    if first < 0:
        return data
    return data[:first] + data[first:last].replace(b"\\\\", b"").replace(b'\\"', b"") + data[last:]


def _check_shape(punctuation: bytes) -> None:
    """A document that would be too large or too deep is refused before it is parsed."""
    too_many = Malformed(f"The file has more than the limit of {MAX_TOKENS:,} keys and values.")
    if punctuation.count(b'"') > 2 * MAX_TOKENS:
        raise too_many
    # We substitute in text, because doing so in bytes takes some 80 bytes of memory for each match.
    outside_strings = _STRING.sub("", punctuation.replace(b'""', b"").decode()).encode()
    nesting = outside_strings.translate(_ONE_KIND_OF_BRACKET, b",:")
    closing = nesting.count(b"]")
    if max(closing, len(outside_strings) - closing) > MAX_TOKENS:
        raise too_many
    for _ in range(MAX_DEPTH):
        nesting = nesting.replace(b"[]", b"")
    if b"[]" in nesting:
        raise _too_deep()


def _too_deep() -> Malformed:
    return Malformed(f"The file's JSON is nested too deeply: the limit is {MAX_DEPTH} levels.")


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Malformed(f"The file has the key {key!a:.60} twice in one object.")
