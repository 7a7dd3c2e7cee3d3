"""Turns the lines of a GPX or KML file into GeoJSON, which the rest of the compiler reads."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from podium.domain.games.cfr.circuits.geojson import NotACircuit, unread_format
from podium.domain.records import JsonObject

MAX_TAGS = 1_000_000
_OTHER_ROOTS = {"osm": "OpenStreetMap XML", "svg": "SVG", "TrainingCenterDatabase": "TCX"}


def geojson_from_xml(xml: bytes | str) -> JsonObject:
    root = _parse(xml)
    if root.tag == "gpx":
        features = list(_gpx_features(root))
    elif root.tag in ("kml", "Document"):
        features = list(_kml_features(root))
    else:
        raise unread_format(_OTHER_ROOTS.get(root.tag, f"XML that begins with {root.tag!a:.40}"))
    if not features:
        raise NotACircuit(
            "The file has no line: no GPX track or route, and no KML path or polygon."
        )
    return {"type": "FeatureCollection", "features": features}


def _parse(xml: bytes | str) -> Element:
    if (xml.count("<") if isinstance(xml, str) else xml.count(b"<")) > MAX_TAGS:
        raise NotACircuit(f"The file has more than {MAX_TAGS:,} tags. Keep only the circuit.")
    try:
        root = fromstring(xml)
    except DefusedXmlException as error:
        raise NotACircuit("The file declares XML entities, which are not read.") from error
    # The last two come from an encoding that the parser lacks.
    except (ParseError, ValueError, LookupError) as error:
        raise NotACircuit(f"The file is not readable XML: {error}.") from error
    # Each version of the two formats has its own namespace, and the same tags.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _gpx_features(root: Element) -> Iterator[JsonObject]:
    """Planners save one lap as both a track and a route, so routes count only without tracks."""
    segments = [(trk, seg) for trk in root.findall("trk") for seg in trk.findall("trkseg[trkpt]")]
    for owner, line in segments or [(route, route) for route in root.findall("rte")]:
        points = [[p.get("lon", ""), p.get("lat", "")] for p in line if p.tag in ("trkpt", "rtept")]
        yield _feature(points, {"name": owner.findtext("name")})


def _kml_features(root: Element) -> Iterator[JsonObject]:
    for placemark in root.iter("Placemark"):
        if placemark.find(".//Placemark") is not None:
            raise NotACircuit("This is not KML: one Placemark lies inside another.")
        labels = {data.get("name", ""): data.findtext("value") for data in placemark.iter("Data")}
        labels |= {data.get("name", ""): data.text for data in placemark.iter("SimpleData")}
        labels["name"] = placemark.findtext("name") or labels.get("name")
        holes = set(placemark.findall(".//innerBoundaryIs/LinearRing"))
        for shape in placemark.iter():
            if shape.tag == "Track":
                yield _feature([(c.text or "").split() for c in shape.findall("coord")], labels)
            elif shape.tag in ("LineString", "LinearRing") and shape not in holes:
                text = re.sub(" ?, ?", ",", " ".join(shape.findtext("coordinates", "").split()))
                points = [point.split(",") for point in text.split()]
                yield _feature(points + points[:1] if shape.tag == "LinearRing" else points, labels)


def _feature(points: Sequence[Sequence[str]], labels: dict[str, str | None]) -> JsonObject:
    coordinates = [[_number(text) for text in point[:2]] for point in points]
    geometry = {"type": "LineString", "coordinates": coordinates}
    return {"type": "Feature", "properties": labels, "geometry": geometry}


def _number(text: str) -> float | None:
    """What is no number is refused later, where the point and its line can be named."""
    try:
        return float(text)
    except ValueError:
        return None
