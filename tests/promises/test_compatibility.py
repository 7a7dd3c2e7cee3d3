"""The API keeps what docs/openapi.json promises, and the check of that sees what it should."""

import copy
import json

import pytest
from click.testing import CliRunner

from scripts.breaking_changes import breaking_changes
from scripts.refresh_openapi import COPY, present_document, refresh

GONE = object()
TEXT, WHOLE, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


def struct(required, **fields):
    return {"type": "object", "properties": fields, "required": required}


def parameter(name, required=False):
    return {"name": name, "in": "query", "required": required, "schema": WHOLE | {"default": 5}}


SMALL = {
    "security": [{}, {"token": []}],
    "paths": {
        "/things": {
            "get": {
                "operationId": "list_things",
                "parameters": [parameter("limit")],
                "responses": {
                    "200": body({"type": "array", "items": ref("Thing")}),
                    "404": {"x-codes": ["not_found"], "headers": {"Retry-After": {}}},
                },
            },
            "post": {
                "security": [{"token": ["play"]}],
                "requestBody": {"required": False, **body(ref("NewThing"))},
                "responses": {"201": body(ref("Thing"))},
            },
        },
        "/stream": {"get": {"responses": {"200": body(TEXT | {"contentSchema": ref("Notice")})}}},
    },
    "components": {
        "schemas": {
            "NewThing": struct(
                ["name"],
                name=TEXT | {"maxLength": 40},
                size=WHOLE | {"minimum": 1},
                note={"anyOf": [TEXT, NULL]},
                colour=TEXT | {"enum": ["red", "blue"]},
                tags={"type": "object", "additionalProperties": TEXT},
            ),
            "Thing": struct(
                ["id", "shape"],
                id=TEXT,
                made=TEXT | {"format": "date-time"},
                status=TEXT | {"enum": ["new", "old"]},
                shape=ref("Shape"),
                parts={"type": "array", "items": ref("Thing")},
                pair={"type": "array", "prefixItems": [TEXT, WHOLE]},
                counts={"type": "object", "additionalProperties": WHOLE},
                anything={},
            ),
            "Shape": {
                "oneOf": [ref("Round"), ref("Square")],
                "discriminator": {"propertyName": "type"},
            },
            "Round": struct(["type"], type=TEXT | {"const": "round"}, radius=WHOLE),
            "Square": struct(["type"], type=TEXT | {"const": "square"}),
            "Oval": struct(["type"], type=TEXT | {"const": "oval"}),
            "Notice": struct(["seq"], seq=WHOLE),
        }
    },
}
GET, POST = "paths /things get", "paths /things post"
SCHEMAS = "components schemas"
ASKED, SENT = f"{SCHEMAS} NewThing properties", f"{SCHEMAS} Thing properties"


def changed(place, value):
    document = node = json.loads(json.dumps(SMALL))
    *steps, last = place.split()
    for step in steps:
        node = node[int(step) if isinstance(node, list) else step]
    if value is GONE:
        del node[last]
    else:
        node[last] = value
    return document


def test_the_api_keeps_its_promise():
    assert breaking_changes(json.loads(COPY.read_bytes()), present_document()) == []


@pytest.mark.parametrize(
    ("place", "value", "told"),
    [
        ("paths /stream", GONE, "GET /stream: the route is gone"),
        (POST, GONE, "POST /things: the route is gone"),
        (f"{GET} operationId", "things", "`operationId` changed"),
        (f"{GET} security", [{"token": []}], "needs more of the caller's token"),
        (f"{POST} security", [{"token": ["account"]}], "needs more of the caller's token"),
        (f"{GET} parameters", [], "the parameter `limit` is gone"),
        (f"{GET} parameters 0 required", True, "`limit` is newly required"),
        (f"{GET} parameters", [parameter("limit"), parameter("x", True)], "`x` is newly required"),
        (f"{GET} parameters 0 schema maximum", 9, "`limit`: `maximum` narrows"),
        (f"{GET} parameters 0 schema default", 9, "`limit`: the default changed"),
        (f"{GET} responses 404", GONE, "the status 404 is gone"),
        (f"{GET} responses 404 x-codes", [], "the error code `not_found` is gone"),
        (f"{GET} responses 404 headers", {}, "the header `Retry-After` is gone"),
        (f"{GET} responses 200 content", {}, "the media type application/json is gone"),
        (f"{POST} requestBody", GONE, "body: the media type application/json is gone"),
        (f"{POST} requestBody required", True, "a body is newly required"),
        (f"{ASKED} size", GONE, "NewThing.size: the field is gone"),
        (f"{ASKED} size", TEXT, "NewThing.size: the type changed from integer to string"),
        (f"{ASKED} size minimum", 2, "NewThing.size: `minimum` narrows"),
        (f"{ASKED} name maxLength", 39, "NewThing.name: `maxLength` narrows"),
        (f"{ASKED} name pattern", "^a", "NewThing.name: `pattern` narrows"),
        (f"{ASKED} name enum", ["a"], "NewThing.name: `enum` narrows"),
        (f"{ASKED} note", TEXT, "NewThing.note: the union member null is gone"),
        (f"{ASKED} colour enum", ["red"], "NewThing.colour: the value 'blue' is gone"),
        (f"{ASKED} tags additionalProperties", False, "`additionalProperties` narrows"),
        (f"{SCHEMAS} NewThing required", ["name", "size"], "size: the field is newly required"),
        (f"{SCHEMAS} Thing required", ["shape"], "Thing.id: the field is no longer always sent"),
        (f"{SENT} made", GONE, "Thing.made: the field is gone"),
        (f"{SENT} made format", GONE, "Thing.made: the type changed"),
        (f"{SENT} id", WHOLE, "Thing.id: the type changed from string to integer"),
        (f"{SENT} id", {}, "Thing.id: the type changed from string to any"),
        (f"{SENT} id", {"anyOf": [TEXT, NULL]}, "Thing.id: the type changed, and may now be null"),
        (f"{SENT} status enum", ["new"], "Thing.status: the value 'old' is gone"),
        (f"{SENT} parts items", ref("Round"), "the type changed from Thing to Round"),
        (f"{SENT} pair prefixItems", [TEXT, TEXT], "Thing.pair[1]: the type changed"),
        (f"{SENT} pair prefixItems", [TEXT], "a tuple of another length"),
        (f"{SENT} counts additionalProperties", TEXT, "Thing.counts{}: the type changed"),
        (f"{SCHEMAS} Shape oneOf", [ref("Round"), ref("Oval")], "the union member Square is gone"),
        (f"{SCHEMAS} Shape discriminator", GONE, "`type` no longer tells its members apart"),
        (f"{SCHEMAS} Round properties type const", "disc", "the value 'round' is gone"),
        (f"{SCHEMAS} Round properties radius", GONE, "Round.radius: the field is gone"),
        (f"{SCHEMAS} Notice properties seq", TEXT, "Notice.seq: the type changed"),
        (f"{SCHEMAS} Oval", GONE, "Oval: the schema is gone"),
    ],
)
def test_a_breaking_change_is_named_once(place, value, told):
    [change] = breaking_changes(SMALL, changed(place, value))
    assert told in change


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("paths /more", SMALL["paths"]["/stream"]),
        ("paths /things put", SMALL["paths"]["/things"]["post"]),
        (f"{GET} summary", "Other words."),
        (f"{GET} parameters", [parameter("limit"), parameter("offset")]),
        (f"{GET} responses 409", body(TEXT)),
        (f"{GET} responses 404 x-codes", ["not_found", "erased"]),
        (f"{POST} security", GONE),
        (f"{ASKED} weight", WHOLE),
        (f"{ASKED} name maxLength", 41),
        (f"{ASKED} size minimum", GONE),
        (f"{ASKED} size", {"anyOf": [WHOLE, NULL]}),
        (f"{ASKED} colour enum", ["red", "green", "blue"]),
        (f"{SCHEMAS} NewThing required", []),
        (f"{SCHEMAS} Thing required", ["id", "shape", "made"]),
        (f"{SENT} weight", WHOLE),
        (f"{SENT} id maxLength", 10),
        (f"{SENT} anything", ref("Round")),
        (f"{SENT} status enum", ["new", "worn", "old"]),
        (f"{SCHEMAS} Shape oneOf", [ref("Oval"), ref("Square"), ref("Round")]),
    ],
)
def test_an_addition_breaks_nothing(place, value):
    assert breaking_changes(SMALL, changed(place, value)) == []


def test_the_check_reaches_every_field_of_the_real_document():
    promised = json.loads(COPY.read_bytes())
    bare, fields = copy.deepcopy(promised), set()
    for name, schema in bare["components"]["schemas"].items():
        if "properties" in schema:
            promised["components"]["schemas"][name]["properties"]["marker"] = TEXT
            fields.add(f"{name}.marker: the field is gone")
    assert len(fields) > 100
    assert set(breaking_changes(promised, bare)) == fields


def test_refreshing_takes_additions_and_needs_force_for_a_break(tmp_path):
    path, present = tmp_path / "openapi.json", present_document()

    def refresh_over(paths, *flags):
        path.write_text(json.dumps(present | {"paths": paths}))
        done = CliRunner().invoke(refresh, [str(path), *flags])
        return done.exit_code, json.loads(path.read_text()) == present, done.output

    more = present["paths"] | {"/stream": {"get": {"responses": {}}}}
    assert refresh_over({})[:2] == (0, True)
    code, written, said = refresh_over(more)
    assert (code, written) == (1, False)
    assert "GET /stream: the route is gone" in said
    assert refresh_over(more, "--force")[:2] == (0, True)
