"""The little language of cards and notations: `W > 2c and third < 3`, `80+D+D`, `max(60, S)`."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import NoReturn

from podium.domain.refusals import BadContent

Values = Mapping[str, int]
Number = int | Fraction
# A comparison gives 1 or 0, and a condition holds unless it gives 0.
Expression = Callable[[Values], Number]
Operation = Callable[[Number, Number], Number]

_TOKEN = re.compile(r"[0-9]+|[A-Za-z]+|[<>!]=|\S")
_PRINTED_TOKEN = re.compile(r"[0-9]*(?:\.5(?![0-9])|½)|" + _TOKEN.pattern)
_PRINTED_SIGNS = {
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{MINUS SIGN}": "-",
}
_NUMBER = re.compile(r"(?=.)([0-9]*)(\.5|½)?")
_COMPARING, _MULTIPLYING = 3, 5
_OPERATORS: dict[str, tuple[int, Operation]] = {
    "or": (1, lambda a, b: bool(a or b)),
    "and": (2, lambda a, b: bool(a and b)),
    "<": (_COMPARING, operator.lt),
    "<=": (_COMPARING, operator.le),
    "=": (_COMPARING, operator.eq),
    "!=": (_COMPARING, operator.ne),
    ">=": (_COMPARING, operator.ge),
    ">": (_COMPARING, operator.gt),
    "+": (4, operator.add),
    "-": (4, operator.sub),
    "*": (_MULTIPLYING, operator.mul),
    "/": (_MULTIPLYING, lambda a, b: a // b if b else 0),
}
_FUNCTIONS: dict[str, Operation] = {"min": min, "max": max}


def parse(text: str, names: Collection[str], place: str, printed: bool = False) -> Expression:
    """The expression that `text` spells, over `names`. A mistake is reported at `place`.

    With `printed` it may be written as on a printed card: in either case, with `≥`, and in halves.
    """
    tokens = _printed_tokens(text, names) if printed else _TOKEN.findall(text)
    if not printed and "½" in tokens:
        raise BadContent(f"In {place}, {text!r} needs whole numbers.")
    parser = _Parser(tokens, names, f"In {place}, {text!r}")
    expression = parser.expression()
    parser.expect("")
    return expression


def _printed_tokens(text: str, names: Collection[str]) -> list[str]:
    spellings = _PRINTED_SIGNS | {word.lower(): word for word in (*names, *_OPERATORS, *_FUNCTIONS)}
    return [spellings.get(token.lower(), token) for token in _PRINTED_TOKEN.findall(text)]


def _joined(operation: Operation, left: Expression, right: Expression) -> Expression:
    return lambda values: operation(left(values), right(values))


class _Parser:
    def __init__(self, tokens: list[str], names: Collection[str], where: str) -> None:
        self._tokens = ["", *reversed(tokens)]
        self._names = names
        self._where = where

    def expression(self, above: int = 0) -> Expression:
        left, compared = self._operand(), False
        while (found := _OPERATORS.get(self._tokens[-1])) and found[0] > above:
            binding, operation = found
            if binding == _COMPARING and compared:
                self._refuse("'and' or 'or' between two comparisons")
            compared = binding == _COMPARING
            self._tokens.pop()
            left = _joined(operation, left, self.expression(binding))
        return left

    def expect(self, token: str) -> None:
        if self._tokens[-1] != token:
            self._refuse(repr(token) if token else "an operator")
        self._tokens.pop()

    def _operand(self) -> Expression:
        token = self._tokens[-1]
        if digits := _NUMBER.fullmatch(token):
            self._tokens.pop()
            number = int(digits[1] or 0) + (Fraction(1, 2) if digits[2] else 0)
            if self._tokens[-1] in self._names:
                name = self._tokens.pop()
                return lambda values: number * values[name]
            return lambda values: number
        if token in self._names:
            return operator.itemgetter(self._tokens.pop())
        if token in _FUNCTIONS:
            self._tokens.pop()
            self.expect("(")
            first = self.expression()
            self.expect(",")
            return _joined(_FUNCTIONS[token], first, self._up_to_bracket())
        if token != "(":
            names = ", ".join(self._names)
            self._refuse(f"a number or one of {names}" if names else "a number")
        self._tokens.pop()
        return self._up_to_bracket()

    def _up_to_bracket(self) -> Expression:
        inner = self.expression()
        self.expect(")")
        return inner

    def _refuse(self, wanted: str) -> NoReturn:
        token = self._tokens[-1]
        found = f"where it has {token!r}" if token else "at its end"
        raise BadContent(f"{self._where} needs {wanted} {found}.")
