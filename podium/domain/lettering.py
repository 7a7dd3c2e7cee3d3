"""The characters that no name may hold, whether it is a player's or a track's."""

import unicodedata

_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# These would turn round the text that follows a name on a page.
_DIRECTION_CONTROLS = frozenset(map(chr, (*range(0x202A, 0x202F), *range(0x2066, 0x206A))))
# Unicode calls these letters and symbols, but they are blank on the screen.
FILLERS = frozenset(map(chr, (0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0)))


def first_control(text: str) -> str | None:
    for character in text:
        category = unicodedata.category(character)
        if category in _CONTROL_CATEGORIES or character in _DIRECTION_CONTROLS:
            return character
    return None


def is_blank(text: str) -> bool:
    return all(c in FILLERS or unicodedata.category(c).startswith(("Z", "M", "Cf")) for c in text)
