"""What the OpenAPI document says, beyond fitting the replies."""

from dataclasses import replace

import msgspec
import pytest

from podium.api.app import ROUTERS
from podium.api.openapi import openapi_document
from podium.api.openapi.references import nodes
from podium.domain.registry import BUILT_IN
from podium.games import Record, Tagged
from podium.system.installed import BadGame, checked_registry
from scripts.breaking_changes import breaking_changes
from scripts.refresh_openapi import present_document
from tests.support import pig


@pytest.fixture(scope="module")
def document():
    return present_document()


@pytest.fixture(scope="module")
def schemas(document):
    return document["components"]["schemas"]


def with_games(*editions):
    return openapi_document(ROUTERS, checked_registry([*BUILT_IN, *editions]))


def pig_with(**schemas):
    return replace(pig.EDITION, schemas=replace(pig.EDITION.schemas, **schemas))


def test_every_operation_parameter_tag_and_schema_is_described(document, schemas):
    operations = [each for path in document["paths"].values() for each in path.values()]
    bare = [each["operationId"] for each in operations if not each["summary"]]
    bare += [p["name"] for each in operations for p in each["parameters"] if not p["description"]]
    bare += [name for name, schema in schemas.items() if not schema.get("description")]
    assert bare == []
    assert {each["tags"][0] for each in operations} == {tag["name"] for tag in document["tags"]}
    assert "/v1/matches/{match_id}/socket" in document["info"]["description"]


def test_a_reply_requires_its_defaults_and_a_request_does_not(schemas):
    assert schemas["SeatView"]["required"] == ["seat", "type", "player", "name"]
    assert schemas["PlayerPage"]["required"] == ["items", "next"]
    assert schemas["CfrCar"]["required"] == list(schemas["CfrCar"]["properties"])
    assert schemas["CfrNewMatch"]["required"] == ["game", "seats"]
    assert schemas["CfrOptions"]["required"] == []
    assert schemas["FullCfrOptions"]["required"] == list(schemas["CfrOptions"]["properties"])
    assert schemas["CfrMatchView"]["properties"]["options"]["$ref"].endswith("/FullCfrOptions")
    assert schemas["CfrPlot"]["required"] == ["type", "speed"]


def test_each_member_of_a_union_has_the_tag_that_leads_to_it(document, schemas):
    unions = [node for node in nodes(document) if "oneOf" in node]
    assert len(unions) > 10
    for union in unions:
        field, mapping = union["discriminator"].values()
        assert sorted(mapping.values()) == sorted(member["$ref"] for member in union["oneOf"])
        for tag, target in mapping.items():
            member = schemas[target.rpartition("/")[2]]
            assert member["properties"][field]["const"] == tag
            assert field in member["required"]


def test_another_game_and_its_next_rules_only_add_to_the_document(document):
    class PigOptions2(Record, frozen=True):
        goal: int = 30

    first = with_games(pig.EDITION)
    assert breaking_changes(document, first) == []
    second = with_games(pig.EDITION, replace(pig_with(options=PigOptions2), rules=2))
    assert breaking_changes(first, second) == []
    assert "FullPigOptions2" in second["components"]["schemas"]


def test_later_rules_may_give_an_event_other_fields():
    class PigRolledTwo(Tagged, frozen=True, tag="pig.rolled"):
        faces: tuple[int, int]

    later = replace(pig_with(event=PigRolledTwo | pig.PigLeft), rules=2)
    events = with_games(pig.EDITION, later)["components"]["schemas"]["AnyEventChoice"]
    names = {member["$ref"].rpartition("/")[2] for member in events["anyOf"]}
    assert names >= {"PigRolled", "PigRolledTwo", "MatchEnded"}


@pytest.mark.parametrize("name", ["Player", "Status", "PigMatchView", "FullElfOptions"])
def test_a_game_cannot_take_a_name_that_the_api_has(name):
    view = msgspec.defstruct(name, [], bases=(Record,), frozen=True)
    with pytest.raises(BadGame, match=f"have a type named {name}"):
        with_games(pig_with(view=view))


def test_methods_come_in_the_order_of_their_source(document):
    assert list(document["paths"]["/v1/me"]) == ["get", "patch", "delete"]
