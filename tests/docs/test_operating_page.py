"""docs/operating.md, held against the code."""

import re

import msgspec

from podium.cli.serve import command as serve
from podium.services.settings import Settings
from tests.support.docs import run_page
from tests.support.operating import scrape
from tests.support.service import ROOT

PAGE = (ROOT / "docs/operating.md").read_text(encoding="utf-8")
# Each name in a table's first column, with the cell beside it.
ROWS = {
    name: beside.strip(" `")
    for names, beside in re.findall(r"^\| (`[^|]*)\|([^|]*)\|", PAGE, re.MULTILINE)
    for name in re.findall(r"`([^`]+)`", names)
}


def listed(prefix):
    return {name for name in ROWS if name.startswith(prefix)}


def test_every_setting_is_listed_with_its_default():
    defaults = {
        f"PODIUM_{field.name.upper()}": str(field.default)
        for field in msgspec.structs.fields(Settings)
    }
    assert {name: ROWS.get(name) for name in defaults} == defaults
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("podium/**/*.py"))
    read_elsewhere = set(re.findall(r'environ\.get\(\s*"(PODIUM_\w+)"', source))
    assert listed("PODIUM_") == set(defaults) | read_elsewhere


def test_every_flag_is_listed_with_its_default():
    assert listed("--") == {name for o in serve.params for name in (*o.opts, *o.secondary_opts)}
    for option in serve.params:
        if option.show_default:
            assert ROWS[option.opts[0]] == str(option.default)


def test_every_metric_is_listed(node, ada):
    served = {re.sub(r"_(bucket|count|sum)$", "", name) for name, *_ in scrape(node)}
    # A counter with labels has no sample until it first counts.
    served.add("podium_due_work_failures_total")
    assert listed("podium_") == {name for name in served if name.startswith("podium_")}


def test_the_commands_work(common_service, node):
    printed = run_page("docs/operating.md", common_service, node)
    assert 'podium_due_work{state="overdue"}' in printed
    assert "Saved" in printed
