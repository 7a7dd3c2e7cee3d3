"""What a player's name, or any other label that people choose, may be."""

import unicodedata

from podium.domain.refusals import Malformed

MAX_NAME_LENGTH = 40
_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# These would turn round the text that follows a name on a page.
_DIRECTION_CONTROLS = frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))))
# Unicode calls these letters and symbols, but they are blank on the screen.
_FILLERS = frozenset(map(chr, (0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0)))


def check_name(name: str, field: str = "name") -> None:
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Malformed(f"`{field}` must have 1 to {MAX_NAME_LENGTH} characters.")
    if any(
        c in _DIRECTION_CONTROLS or unicodedata.category(c) in _CONTROL_CATEGORIES for c in name
    ):
        raise Malformed(f"`{field}` must have no control characters.")
    if not any(unicodedata.category(c)[0] not in "ZM" for c in name_key(name)):
        raise Malformed(f"`{field}` must not be blank.")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible characters or encoding."""
    shown = "".join(c for c in name if unicodedata.category(c) != "Cf" and c not in _FILLERS)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())
    return " ".join(folded.split())
