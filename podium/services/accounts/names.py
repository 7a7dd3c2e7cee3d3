"""What a player's name, or any other label that people choose, may be, and when two are the same.

Names are compared in three ways, each looser than the last: `name_key` ignores case and spacing,
`as_typed` also ignores what keyboards disagree on, and `likenesses` goes by looks alone.
"""

import re
import unicodedata
from functools import cache

import precis_i18n
from precis_i18n.unicode import UnicodeData

from podium.domain.lettering import FILLERS, first_control
from podium.domain.refusals import Malformed

MAX_NAME_LENGTH = 40
# Only the profile's mappings are used. Its refusals would turn away emoji and Korean's lone jamo.
_NICKNAME = precis_i18n.get_profile("NicknameCaseMapped")
_UNICODE = UnicodeData()

# A title is reserved as any word of a name, and the offices only where the name has nothing else.
_TITLES = ("admin", "administrator", "moderator")
_OFFICES = (*_TITLES, "podium", "mod", "official", "operator", "staff", "support", "system")


def check_name(name: str, field: str = "name") -> None:
    if not 1 <= len(name) <= MAX_NAME_LENGTH:
        raise Malformed(f"`{field}` must have 1 to {MAX_NAME_LENGTH} characters.")
    if first_control(name):
        raise Malformed(f"`{field}` must have no control characters.")
    if not any(unicodedata.category(c)[0] not in "ZM" for c in as_typed(name)):
        raise Malformed(f"`{field}` must not be blank.")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or encoding. It is stored, and unique."""
    shown = "".join(c for c in name if unicodedata.category(c) != "Cf" and c not in FILLERS)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())
    return " ".join(folded.split())


def as_typed(name: str) -> str:
    """Equal for one name from two keyboards, with curly or straight quotes and a Turkish i."""
    marks = (_skeleton(c) if _is_punctuation(c) else c for c in _visible(name_key(name)))
    return _mapped("".join(marks).replace("i\u0307", "i").replace("\u0131", "i"))


def likenesses(name: str) -> list[str]:
    """Two names that share one of these can be taken for each other.

    There is one for the name in small letters and one for it as written. So "Ian" is like both
    "ian" and "lan", though those two are not alike.
    """
    written = _mapped(_skeleton(_visible(name)))
    return sorted({_likeness(as_typed(name)), _likeness(as_typed(written))})


def is_reserved(name: str) -> bool:
    """Whether the name would pass for that of someone who runs the service."""
    titles = set(map(_likeness, _TITLES))
    only_offices = f"(the)?({'|'.join(map(_likeness, _OFFICES))})+({_likeness('team')})?"
    # A digit may stand for a letter, as in "m0derator", or only be a number, as in "admin1".
    for likeness in (*likenesses(name), *likenesses(re.sub(r"\d", " ", name))):
        words = re.findall(r"[^\W_]+", likeness)
        if titles.intersection(words) or re.fullmatch(only_offices, "".join(words)):
            return True
    return False


def _is_punctuation(character: str) -> bool:
    """Modifiers count too, since some keyboards type one for an apostrophe."""
    return unicodedata.category(character).startswith(("P", "Lm", "Sk"))


def _visible(text: str) -> str:
    return "".join(c for c in text if not _UNICODE.default_ignorable(ord(c)) and c not in FILLERS)


def _mapped(text: str) -> str:
    return _NICKNAME.apply_five_rules(text)


def _likeness(typed: str) -> str:
    # Some prototypes are capitals, such as the O of a zero, and their small letters have their own.
    return _skeleton(_mapped(_skeleton(typed)))


def _skeleton(text: str) -> str:
    """UTS 39's skeleton: each character is replaced by the prototype of all that look like it."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).translate(_prototypes()))


@cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways round, so a prototype is what has several partners."""
    from confusable_homoglyphs.confusables import confusables_data

    # It keeps right-to-left characters between two left-to-right marks.
    partners = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in alike]
        for text, alike in confusables_data.items()
    }
    return {
        ord(text): other
        for text, (other, *more) in partners.items()
        if len(text) == 1
        and not more
        and (len(other) > 1 or len(partners[other]) > 1 or other < text)
    }
