"""Buildings in 3D: CityJSON, CityGML, DXF and layers of solids."""

import contextlib
import json
import sqlite3

import pytest
from osgeo import gdal
from test_buildings import drafted
from test_gis import ORIGIN, UTM, place, slope


def prism(outline, bottom, top, hole=()):
    """Its faces, each a list of rings."""
    caps = [[[(x, y, z) for x, y in r] for r in (outline, hole) if r] for z in (bottom, top)]
    walls = [
        [[(*r[i - 1], bottom), (*r[i], bottom), (*r[i], top), (*r[i - 1], top)]]
        for r in (outline, hole)
        for i in range(len(r))
    ]
    return caps + walls


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def gabled(x, z):
    """20 x 20 m, with eaves at 6 m and a ridge at 14 m."""
    faces = prism([(x, z), (x + 20, z), (x + 20, z + 6), (x + 10, z + 14), (x, z + 6)], 0, 20)
    return [[[(a, c, b) for a, b, c in r] for r in face] for face in faces]


ELL = [(0, 0), (30, 0), (30, 10), (10, 10), (10, 30), (0, 30)]
# Each building is a list of parts. They stand on a hill.
TOWN = [
    [prism(ELL, 500, 510)],
    [prism(rectangle(40, 0, 70, 30), 503, 511, rectangle(50, 10, 60, 20))],
    [gabled(80, 506)],
    [prism(rectangle(110, 0, 130, 20), 509, 515), prism(rectangle(114, 4, 124, 14), 515, 549)],
]
AREA, VOLUME = 500 + 800 + 400 + 400, 5000 + 6400 + 4000 + 2400 + 3400
EAST, NORTH = 500000, 5320000


def cityjson(town):
    vertices, objects = [], {"tree": {"type": "SolitaryVegetationObject"}}

    def boundaries(faces):
        def index(point):
            vertices.append([round(1000 * v) for v in point])
            return len(vertices) - 1

        return [[[index(p) for p in r] for r in face] for face in faces]

    for i, parts in enumerate(town):
        footprint = {"type": "MultiSurface", "lod": "0", "boundaries": boundaries(parts[0][:1])}
        objects[f"b{i}"] = {
            "type": "Building",
            "geometry": [footprint],
            "children": [f"b{i}-{j}" for j in range(len(parts))],
        }
        for j, faces in enumerate(parts):
            coarse = {"type": "Solid", "lod": "1.2", "boundaries": [boundaries(prism(ELL, 0, 99))]}
            fine = {"type": "Solid", "lod": "2.2", "boundaries": [boundaries(faces)]}
            objects[f"b{i}-{j}"] = {"type": "BuildingPart", "parents": [f"b{i}"], "geometry": [coarse, fine]}
    transform = {"scale": [0.001] * 3, "translate": [EAST, NORTH, 0]}
    metadata = {"referenceSystem": "https://www.opengis.net/def/crs/EPSG/0/25832"}
    return {
        "type": "CityJSON",
        "transform": transform,
        "metadata": metadata,
        "CityObjects": objects,
        "vertices": vertices,
    }


def cityjson_lines(town):
    lines = [cityjson([]), *({**cityjson([b]), "type": "CityJSONFeature"} for b in town)]
    return "".join(json.dumps(line).replace('"b0', f'"c{i}') + "\n" for i, line in enumerate(lines))


def citygml(town, crs="urn:adv:crs:ETRS89_UTM32*DE_DHHN2016_NH", to_map=lambda x, y: (x + EAST, y + NORTH)):
    def polygon(face):
        lists = [" ".join("{} {} {}".format(*to_map(x, y), z) for x, y, z in [*r, r[0]]) for r in face]
        rings = [f"<gml:LinearRing><gml:posList>{text}</gml:posList></gml:LinearRing>" for text in lists]
        holes = "".join(f"<gml:interior>{r}</gml:interior>" for r in rings[1:])
        polygon = f"<gml:Polygon><gml:exterior>{rings[0]}</gml:exterior>{holes}</gml:Polygon>"
        return f"<gml:surfaceMember>{polygon}</gml:surfaceMember>"

    def surfaces(faces):
        start = "<b:boundedBy><b:WallSurface><b:lod2MultiSurface><gml:MultiSurface>"
        end = "</gml:MultiSurface></b:lod2MultiSurface></b:WallSurface></b:boundedBy>"
        return "".join(start + polygon(face) + end for face in faces)

    def building(main, *parts):
        rest = "".join(
            f"<b:consistsOfBuildingPart><b:BuildingPart>{surfaces(p)}</b:BuildingPart></b:consistsOfBuildingPart>"
            for p in parts
        )
        return f"<cityObjectMember><b:Building>{surfaces(main)}{rest}</b:Building></cityObjectMember>"

    spaces = 'xmlns="http://www.opengis.net/citygml/2.0" xmlns:gml="http://www.opengis.net/gml" xmlns:b="http://www.opengis.net/citygml/building/2.0"'
    envelope = f'<gml:boundedBy><gml:Envelope srsName="{crs}"/></gml:boundedBy>'
    members = "".join(building(*b) for b in town)
    return f'<?xml version="1.0"?><CityModel {spaces}>{envelope}{members}</CityModel>'


def multipolygons(town):
    def shape(faces):
        return [[[(x + EAST, y + NORTH, z) for x, y, z in [*r, r[0]]] for r in face] for face in faces]

    features = [
        {
            "type": "Feature",
            "properties": {},
            "geometry": {"type": "MultiPolygon", "coordinates": shape(part)},
        }
        for b in town
        for part in b
    ]
    return json.dumps(
        {
            "type": "FeatureCollection",
            "crs": {"type": "name", "properties": {"name": "EPSG:25832"}},
            "features": features,
        }
    )


FILES = {
    "a.city.json": json.dumps(cityjson(TOWN)),
    "a.city.jsonl": cityjson_lines(TOWN),
    "a.gml": citygml(TOWN),
    "north_first.gml": citygml(
        TOWN, "http://www.opengis.net/def/crs/EPSG/0/4326", lambda x, y: place(x, y)[::-1]
    ),
    "a.geojson": multipolygons(TOWN),
}


def assert_town(texelflow, name):
    line = drafted(texelflow, name).stdout.split(" buildings on ")
    found = json.loads(drafted(texelflow, name, "--json").stdout)
    assert (int(line[0].split()[-1]), int(line[1].split()[0])) == (4, pytest.approx(AREA, rel=0.01))
    assert found["geometry"]["tallest_m"] == pytest.approx(40)
    assert found["voxelization"]["true_volume_m3"] == pytest.approx(VOLUME, rel=0.005)
    assert found["geometry"]["solid_volume_m3"] == pytest.approx(VOLUME, rel=0.03)


@pytest.mark.parametrize("name", FILES)
def test_a_model_has_its_own_heights_and_roofs(texelflow, name):
    (texelflow.folder / "in").mkdir()
    texelflow.write(f"in/{name}", FILES[name])
    assert_town(texelflow, f"in/{name}")
    assert [path.name for path in (texelflow.folder / "in").iterdir()] == [name]
    texelflow.write(f"in/{name}", FILES[name][:-200])
    assert "geometry[0].buildings" in texelflow("check", "first.yaml", status=2).stderr


def test_a_vertex_that_is_missing_is_named(texelflow):
    model = cityjson(TOWN)
    texelflow.write("a.json", json.dumps({**model, "vertices": model["vertices"][:-1]}))
    assert "missing" in texelflow("init", "a.json", status=2).stderr


def test_no_format_leaves_a_file_beside_its_input(texelflow):
    texelflow.write("a.geojson", FILES["a.geojson"])
    folder = texelflow.folder / "in"
    folder.mkdir()
    gdal.VectorTranslate(
        str(folder / "a.gml"), str(texelflow.folder / "a.geojson"), datasetCreationOptions=["XSISCHEMA=OFF"]
    )
    gdal.VectorTranslate(str(folder / "a.gpkg"), str(texelflow.folder / "a.geojson"))
    with contextlib.closing(sqlite3.connect(folder / "a.gpkg")) as database:
        database.execute("PRAGMA journal_mode=WAL")  # as QGIS leaves it
    before = sorted(folder.iterdir())
    for name in ("a.gml", "a.gpkg"):
        assert_town(texelflow, f"in/{name}")
    assert sorted(folder.iterdir()) == before


def test_a_model_stands_on_the_lowest_ground_under_it(texelflow):
    texelflow.write(
        "a.gml", citygml([[prism(rectangle(-5, -10, 5, 10), 30, 40)]], UTM, lambda x, y: place(x, y, UTM))
    )
    texelflow.plan([slope(texelflow)[0], {"buildings": "a.gml"}], origin=ORIGIN)
    solid = texelflow.solid()
    assert (solid[1:] <= solid[:-1]).all() and (solid.sum(0)[10:30, 15:25] == 2 + 10).all()


def dxf(units, entities):
    header = [0, "SECTION", 2, "HEADER", 9, "$INSUNITS", 70, units, 0, "ENDSEC"]
    return "".join(
        f"{word}\n" for word in [*header, 0, "SECTION", 2, "ENTITIES", *entities, 0, "ENDSEC", 0, "EOF"]
    )


@pytest.mark.parametrize(
    ("units", "per_metre"), [(4, 1000), (2, 1 / 0.3048), (1, 1 / 0.0254), (1, 1), (0, 1)]
)
def test_a_drawing_is_in_its_own_unit(texelflow, units, per_metre):
    entities = []
    for x in (0, 30):
        points = [
            word for a, b in rectangle(x, 0, x + 20, 20) for word in (10, a * per_metre, 20, b * per_metre)
        ]
        entities += [0, "LWPOLYLINE", 8, 0, 90, 4, 70, 1, *points]
    texelflow.write("a.dxf", dxf(units, entities))
    assert "2 buildings on 800 m2" in drafted(texelflow, "a.dxf").stdout


def faces_3d(faces, per_metre):
    entities = []
    for (corners,) in faces:
        entities += [0, "3DFACE", 8, 0]
        for i, point in enumerate(corners):
            entities += [word for axis in range(3) for word in (10 + 10 * axis + i, per_metre * point[axis])]
    return entities


def test_a_drawing_of_3d_faces(texelflow):
    canopy = prism(rectangle(60, 0, 70, 10), 5, 6)[:1]
    entities = faces_3d(
        prism(rectangle(0, 0, 20, 20), 0, 40) + prism(rectangle(30, 0, 50, 20), 0, 10) + canopy, 1000
    )
    texelflow.write("a.dxf", dxf(4, entities))
    found = json.loads(drafted(texelflow, "a.dxf", "--json").stdout)["geometry"]
    assert found == {"buildings": 3, "tallest_m": 40, "solid_volume_m3": 20000 + 200}
    texelflow.write("a.dxf", dxf(4, entities)[:-300])
    assert "cannot read" in texelflow("check", "first.yaml", status=2).stderr


def test_a_skybridge_keeps_its_height(texelflow):
    towers = prism(rectangle(0, 0, 20, 10), 0, 12) + prism(rectangle(40, 0, 60, 10), 0, 12)
    texelflow.write("a.dxf", dxf(6, faces_3d(towers + prism(rectangle(20, 2, 40, 6), 6, 10), 1)))
    texelflow.plan([{"buildings": "a.dxf"}], domain={"cell": 2, "cells": [70, 20, 10], "centre": [0, 0]})
    assert list(texelflow.solid().sum((1, 2))[:7]) == [100, 100, 100, 120, 120, 100, 0]


def test_entities_that_gdal_skips_are_named(texelflow):
    entities = [*faces_3d(prism(rectangle(0, 0, 20, 10), 0, 12), 1), 0, "MESH", 8, 0]
    texelflow.write("a.dxf", dxf(6, entities))
    assert "1 entities are left out" in drafted(texelflow, "a.dxf").stderr
