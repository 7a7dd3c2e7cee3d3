"""The one rule for the names and other text in any kind of content.

It is applied when content is added, and never by `ContentKind.load`: what a match has pinned must
go on loading, whatever it is called.
"""

from podium.domain.lettering import first_control, is_blank
from podium.domain.refusals import BadContent

_LAYOUT = str.maketrans("\n\r\t", "   ")


def check_text(value: object, path: str = "$") -> None:
    """No text holds a control character. A `name` is also one line, and shows something."""
    if isinstance(value, dict):
        for key, member in value.items():
            check_text(key, path)
            check_text(member, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        for index, member in enumerate(value):
            check_text(member, f"{path}[{index}]")
    elif isinstance(value, str):
        is_name = path.endswith(".name")
        if control := first_control(value if is_name else value.translate(_LAYOUT)):
            raise BadContent(
                f"Remove the control character U+{ord(control):04X} from {value[:40]!r}, "
                f"at `{path}`."
            )
        if is_name and value and is_blank(value):
            raise BadContent(f"The name at `{path}` is blank.")
