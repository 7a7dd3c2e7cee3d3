"""The registry of error codes, held against every refusal in the source."""

import ast
import importlib
import inspect

import pytest

from podium.api.problems import problem_for
from podium.domain.error_codes import ERROR_CODES
from podium.games import BadContent, IllegalAction, Malformed, Refusal
from tests.support.service import ROOT

REGISTERED = {
    (group.status, code) for group in ERROR_CODES for code in group.listed | group.unlisted
}
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in (ROOT / "podium").rglob("*.py")
    if path.stem not in ("__main__", "error_codes")
}


def texts_in(tree):
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return {value for value in constants if isinstance(value, str)}


def calls_in(tree, names):
    """Each call, what it calls, and what it makes. The last two differ for `super().__init__`."""
    for statement in tree.body:
        for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
            match ast.unparse(call.func).split("."):
                case ["super()", "__init__"] if isinstance(statement, ast.ClassDef):
                    yield call, names[statement.name].__base__, names[statement.name]
                case [name]:
                    yield call, names.get(name), names.get(name)
                case [module, name] if inspect.ismodule(names.get(module)):
                    called = getattr(names[module], name, None)
                    yield call, called, called


def codes_raised(tree, names):
    """The status and code of each refusal that a module makes."""
    for call, called, kind in calls_in(tree, names):
        if not (inspect.isclass(called) and issubclass(called, Refusal)):
            continue
        named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        arguments = inspect.signature(called).bind_partial(*call.args, **named)
        arguments.apply_defaults()
        match arguments.arguments.get("code"):
            case str(default):
                codes = {default}
            case ast.Name(id=variable):
                assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
                own = [each for each in assignments if ast.unparse(each.targets[0]) == variable]
                codes = {text for each in own for text in texts_in(each)}
            case ast.AST() as expression:
                codes = texts_in(expression)
            case None:
                codes = set()
        yield from ((kind.codes.status, code) for code in codes)


def test_every_code_that_we_raise_is_registered_under_its_kind():
    raised = set()
    for name, tree in SOURCES.items():
        module = importlib.import_module(name.removesuffix(".__init__"))
        raised.update(codes_raised(tree, vars(module)))
    assert raised - REGISTERED == set()
    # These are given in place, by default, through a variable and by a subclass.
    assert raised >= {
        (409, "match_full"),
        (401, "unauthorized"),
        (409, "match_not_started"),
        (413, "too_large"),
    }


def test_every_registered_code_is_used():
    texts = set().union(*map(texts_in, SOURCES.values()))
    assert {code for _, code in REGISTERED} - texts == set()


@pytest.mark.parametrize(
    ("refusal", "status", "code"),
    [
        (Refusal("out_of_chips", "Buy some."), 422, "out_of_chips"),
        (Malformed("Buy some.", code="no_chips"), 400, "no_chips"),
        (BadContent("Buy some."), 400, "bad_content"),
        (IllegalAction("P1", "Buy some."), 422, "illegal_action"),
    ],
)
def test_an_installed_game_may_refuse_with_any_code(refusal, status, code):
    problem = problem_for(refusal)
    assert (problem.status, problem.code) == (status, code)
    assert problem.detail.startswith("Buy some.")
