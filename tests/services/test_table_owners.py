"""Each table's SQL sits in one module, so that a change to the table is made in one place.

A query that has to join two owners' tables embeds a query that the other owner exports.
"""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import podium

SOURCE = Path(podium.__file__).parent
CREATED = re.compile(r"create (?:unlogged )?table (?:if not exists )?(\w+)", re.IGNORECASE)
STATEMENT = re.compile(r"\b(?:select|insert|update|delete|truncate|where)\b", re.IGNORECASE)
NAMED = re.compile(r"\b(?:from|join|into|update|using|truncate|table)\s+(\w+)", re.IGNORECASE)


def tables_named_in(code):
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [
        ast.unparse(node) if isinstance(node, ast.JoinedStr) else node.value
        for node in nodes
        if isinstance(node, ast.JoinedStr | ast.Constant) and node not in docstrings
    ]
    queries = [text for text in texts if isinstance(text, str) and STATEMENT.search(text)]
    # Code that serves several sets of like tables is given their names as `tables=`.
    given = [
        name.value
        for node in nodes
        if isinstance(node, ast.keyword) and node.arg == "tables"
        for name in ast.walk(node.value)
        if isinstance(name, ast.Constant)
    ]
    return {*given, *(name.lower() for query in queries for name in NAMED.findall(query))}


def test_each_table_has_its_sql_in_one_module():
    schema = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.sql"))
    modules = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for table in tables_named_in(path.read_text("utf-8")):
            modules[table].append(path.relative_to(SOURCE).as_posix())
    dropped = re.findall(r"drop table (\w+)", schema)
    owners = {table: modules[table] for table in CREATED.findall(schema) if table not in dropped}
    assert owners["players"] == ["services/accounts/players.py"]
    assert {table: found for table, found in owners.items() if len(found) != 1} == {}


@pytest.mark.parametrize(
    ("code", "tables"),
    [
        ('run("select 1 from tokens" " join players on true")', {"tokens", "players"}),
        ('run(f"select {columns} from players")', {"players"}),
        ('run("DELETE FROM players USING tokens")', {"players", "tokens"}),
        ('run("insert into players values ($1)")', {"players"}),
        ('"""Users select names from players."""', set()),
        ('refuse("It takes no bets from players.")', set()),
    ],
)
def test_queries_are_told_from_prose(code, tables):
    assert tables_named_in(code) == tables
