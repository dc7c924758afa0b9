"""Footprints as OpenStreetMap, Overture, Google and Microsoft give them."""

import gzip
import json

import pytest
from test_gis import ORIGIN, UTM, convert, feature, ring, save

WIDE = {"domain": {"cell": 2, "cells": [100, 60, 40], "centre": [0, 0]}, "origin": ORIGIN}


def osm_text(ways):
    """Each way is its corners and its tags."""
    nodes, lines = "", ""
    for i, (corners, tags) in enumerate(ways, 1):
        nodes += "".join(
            f'<node id="{10 * i + j}" lon="{p[0]}" lat="{p[1]}"/>' for j, p in enumerate(ring(*corners)[:4])
        )
        lines += f'<way id="{i}">' + "".join(f'<nd ref="{10 * i + j}"/>' for j in (0, 1, 2, 3, 0))
        lines += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()) + "</way>"
    return f'<?xml version="1.0"?><osm version="0.6">{nodes}{lines}</osm>'


def osm(texelflow, ways):
    texelflow.write("map.osm", osm_text(ways))
    return [{"buildings": "map.osm"}]


def geojson(texelflow, ways):
    return save(texelflow, [feature(ring(*corners), **tags) for corners, tags in ways])


def totals(texelflow, geometry, *settings):
    """Buildings, their area, and the volume of the cells."""
    found = texelflow.plan(geometry, *settings, **WIDE)["geometry"]
    lines = texelflow("check", "plan.yaml", "--backend=cpu").stdout.split(" buildings on ")
    return found["buildings"], sum(int(line.split()[0]) for line in lines[1:]), found["solid_volume_m3"]


def drafted(texelflow, name, *settings, status=0):
    texelflow.write("first.yaml", texelflow("init", name, "--backend=cpu").stdout)
    return texelflow("check", "first.yaml", "--backend=cpu", "--set=domain.cell=2", *settings, status=status)


BLOCK, TOWER, HOUSE = (0, 0, 40, 40), (10, 10, 20, 20), (-30, 0, -10, 20)


@pytest.mark.parametrize("writer", [osm, geojson])
def test_parts_replace_their_outline(texelflow, writer):
    outline, tower = (
        (BLOCK, {"building": "yes", "height": 60}),
        (TOWER, {"building:part": "yes", "height": 60}),
    )
    ways = [outline, (BLOCK, {"building:part": "yes", "height": 10}), tower]
    assert totals(texelflow, writer(texelflow, ways)) == (1, 1600, 21000)
    podium = (BLOCK, {"building": "yes", "height": 10})  # of which only the tower has been mapped
    assert totals(texelflow, writer(texelflow, [podium, tower])) == (1, 1600, 21000)


def test_a_raised_part_keeps_the_podium_under_it(texelflow):
    part = ((0, 0, 30, 40), {"building:part": "yes", "height": 20, "min_height": 6})
    geometry = osm(texelflow, [(BLOCK, {"building": "yes", "height": 6}), part])
    assert totals(texelflow, geometry) == (1, 1600, 1600 * 6 + 1200 * 14)


def test_tags_that_a_shapefile_has_cut_to_ten_letters(texelflow):
    ways = [(BLOCK, {"building": "yes", "height": 60}), (BLOCK, {"building_p": "yes", "building_l": 4})]
    assert totals(texelflow, geojson(texelflow, ways)) == (1, 1600, 1600 * 12)


def test_overture_has_its_parts_in_another_file(texelflow):
    common = {"is_underground": False}
    geojson(
        texelflow,
        [
            (BLOCK, {"building_id": "a", "num_floors": 4, **common}),
            (TOWER, {"building_id": "a", "height": 60, "min_floor": 4, **common}),
        ],
    )
    parts = convert(texelflow, "parts.gpkg", UTM)
    outlines = geojson(
        texelflow,
        [
            (BLOCK, {"id": "a", "height": 60, "has_parts": True, **common}),
            (HOUSE, {"id": "b", "height": 9, "is_underground": True}),
        ],
    )
    assert totals(texelflow, outlines + parts) == (1, 1600, 1600 * 12 + 100 * 48)


def test_an_id_of_zero_joins_no_buildings(texelflow):
    ways = [(corners, {"id": 0, "height": 10}) for corners in (BLOCK, HOUSE)]
    assert totals(texelflow, geojson(texelflow, ways)) == (2, 2000, 20000)


def test_overlaps_and_repeated_ids_count_once(texelflow):
    ways = [
        ((0, 0, 20, 20), {"id": 7, "height": 10}),
        ((10, 10, 30, 30), {"id": 7, "height": 10}),
        (HOUSE, {"id": 8, "height": 10}),
    ]
    assert totals(texelflow, geojson(texelflow, ways)) == (2, 1100, 11000)


@pytest.mark.parametrize(
    ("tags", "is_built"),
    [
        ({"building": "train_station", "location": "underground", "building:levels": 2}, False),
        ({"building": "yes", "layer": -1}, False),
        ({"building": "train_station", "level": -2, "underground": "yes"}, False),
        ({"building": "parking", "parking": "underground"}, False),
        ({"building": "yes", "building:levels": 0, "building:levels:underground": 2}, False),
        ({"building": "yes", "layer": -1, "building:levels": 2}, True),  # under a bridge
    ],
)
def test_what_is_underground_is_left_out(texelflow, tags, is_built):
    geometry = osm(texelflow, [(HOUSE, {"building": "yes", "height": 12}), (BLOCK, tags)])
    assert totals(texelflow, geometry) == ((2, 2000, 14400) if is_built else (1, 400, 4800))


@pytest.mark.parametrize(
    "tags",
    [
        {"building": "roof", "height": 8},
        {"building": "carport"},
        {"building": "yes", "wall": "no", "height": 5},
    ],
)
def test_a_roof_is_open_below(texelflow, tags):
    geometry = osm(texelflow, [(HOUSE, {"building": "yes", "height": 12}), (BLOCK, tags)])
    found = texelflow.plan(geometry, probes=[{"position": [15, 10, 1.5]}], **WIDE)
    assert found["geometry"]["solid_volume_m3"] == 4800 + 1600 * 2
    assert not texelflow.solid()[0, :, 50:].any()


def test_missing_heights_come_from_the_neighbours(texelflow):
    def street(x, height):
        return [((x, y, x + 10, y + 10), {"height": height if y else None}) for y in (-28, -14, 0, 14)]

    geometry = geojson(texelflow, street(-90, 6) + street(80, 30))
    found = texelflow.plan(geometry, **WIDE)
    assert found["geometry"] == {"buildings": 8, "tallest_m": 30, "solid_volume_m3": 400 * 36}
    assert "2 footprints have no height" in found["warnings"][0]
    assert totals(texelflow, geometry, "geometry.0.default_height=none")[::2] == (6, 300 * 36)
    result = drafted(texelflow, "in.geojson")
    assert "2 heights estimated" in result.stdout and "no height" not in result.stderr


def houses(texelflow, **fields):
    return geojson(texelflow, [((x, 0, x + 10, 10), fields) for x in range(-60, 60, 20)])


@pytest.mark.parametrize(
    ("fields", "crs", "tallest"),
    [
        ({"height": 25, "stories": 2}, UTM, 7.62),
        ({"height": 25, "stories": 8}, UTM, 25),
        ({"Height_ft": 25}, UTM, 7.62),
        ({"AVGHT_M": 25}, "+proj=utm +zone=34 +units=us-ft +datum=WGS84", 25),
        ({"BLDG_HT": 25}, "+proj=utm +zone=34 +units=us-ft +datum=WGS84", 7.62),
        ({"height": 25, "building": "yes"}, UTM, 25),
        ({"height": 8}, UTM, 8),
    ],
)
def test_the_unit_of_height_follows_the_evidence(texelflow, fields, crs, tallest):
    houses(texelflow, **fields)
    geometry = convert(texelflow, "a.gpkg", crs)
    found = texelflow.plan(geometry, f"geometry.0.height={next(iter(fields))}", **WIDE)
    assert found["geometry"]["tallest_m"] == pytest.approx(tallest)
    assert f"tallest solid: {tallest} m" in drafted(texelflow, "a.gpkg").stdout


@pytest.mark.parametrize("fields", [{"bldg_ht": 25}, {"height_m": 25, "floors": 2}])
def test_the_user_chooses_an_ambiguous_unit(texelflow, fields):
    houses(texelflow, **fields)
    assert "choose m or ft" in drafted(texelflow, "in.geojson", status=2).stderr
    assert (
        "metres or in feet"
        in drafted(texelflow, "in.geojson", "--set=geometry.0.height_unit=auto", status=2).stderr
    )
    assert "solid: 7.62 m" in drafted(texelflow, "in.geojson", "--set=geometry.0.height_unit=ft").stdout


def google(rings, header=True):
    rows = [
        '{},{},400,0.8,"POLYGON(({}))",code\n'.format(*r[0][::-1], ", ".join(f"{x} {y}" for x, y in r))
        for r in rings
    ]
    return header * "latitude,longitude,area_in_meters,confidence,geometry,full_plus_code\n" + "".join(rows)


def microsoft(rings):
    return "".join(json.dumps(feature(r, height=-1.0, confidence=0.9)) + "\n" for r in rings)


TILE = [ring(x, 0, x + 20, 20) for x in (0, 30, 60)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", google(TILE)),
        ("a.csv.gz", google(TILE)),
        ("a.csv.gz", google(TILE, header=False)),
        ("a.csv.gz", microsoft(TILE)),
        ("a.geojsonl", microsoft(TILE)),
    ],
    ids=["google", "gzipped", "no header", "microsoft", "unpacked"],
)
def test_a_download_is_read_as_it_comes(texelflow, name, text):
    folder = texelflow.folder / "downloads"
    folder.mkdir()
    data = gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
    (folder / name).write_bytes(data)
    assert "3 buildings on 1200 m2" in drafted(texelflow, f"downloads/{name}").stdout
    assert [path.name for path in folder.iterdir()] == [name]
    for missing in (50, 80):
        (folder / name).write_bytes(data[:-missing])
        assert "geometry[0].buildings" in texelflow("check", "first.yaml", "--backend=cpu", status=2).stderr
