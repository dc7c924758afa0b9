"""Buildings from GeoJSON, places on the Earth, and prepared cases."""

import json
import math

import pytest

LON, LAT = 24.94, 60.17

# Metres in a degree there, from the radii of curvature of WGS 84.
W = math.sqrt(1 - 0.00669438 * math.sin(math.radians(LAT)) ** 2)
EAST = math.radians(6378137 / W * math.cos(math.radians(LAT)))
NORTH = math.radians(6378137 * (1 - 0.00669438) / W**3)


def place(x, y):
    return [LON + x / EAST, LAT + y / NORTH]


def ring(x0, y0, x1, y1):
    return [place(x0, y0), place(x1, y0), place(x1, y1), place(x0, y1), place(x0, y0)]


def feature(kind, coordinates, height):
    return {
        "type": "Feature",
        "properties": {"tall": height},
        "geometry": {"type": kind, "coordinates": coordinates},
    }


@pytest.fixture
def city(texelflow):
    features = [
        feature("Polygon", [ring(-30, -20, 0, 20), ring(-20, -10, -10, 10)], "10"),  # a courtyard
        feature("Polygon", [ring(-6, -20, 0, 20)], "16 m"),  # over part of the first
        feature("MultiPolygon", [[ring(10, 0, 20, 10)], [ring(10, -20, 20, -10)]], "6"),
        feature("Polygon", [ring(24, 0, 30, 10)], None),
        feature("LineString", [place(0, 0), place(9, 9)], "50"),
    ]
    texelflow.write("city.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    texelflow.write("wind.csv", "z;U\n2;1,5\n20;4\n")
    texelflow.write("points.csv", "id,lon,lat,z\nyard,{},{},3\n".format(*place(-15, 4)))
    lon, lat = place(5, 0)
    case = {
        "domain": {"centre": {"lon": LON, "lat": LAT}, "cells": [44, 30, 14], "cell": 2},
        "geometry": [{"buildings": "city.geojson", "height": "tall"}],
        "wind": {"profile": "wind.csv"},
        "sources": [{"name": "van", "position": {"lon": lon, "lat": lat, "z": 1}, "rate": 1}],
        "probes": "points.csv",
        "time": {"duration": 4},
    }
    texelflow.write("city.yaml", case)
    return texelflow


def plan(texelflow, *settings):
    return json.loads(texelflow("check", "city.yaml", "--json", *(f"--set={s}" for s in settings)).stdout)


def test_footprints_stand_in_true_metres(city):
    found = plan(city)
    assert found["geometry"] == {"buildings": 4, "tallest_m": 16, "solid_volume_m3": 12640 + 60 * 10}
    assert "1 footprints have no height" in found["warnings"][0]
    assert (
        plan(city, "geometry.0.default_height=none")["geometry"]["solid_volume_m3"] == 10000 + 240 * 6 + 1200
    )
    assert plan(city, "geometry.0.default_height=4")["geometry"]["solid_volume_m3"] == 12640 + 240
    assert plan(city, "geometry.0.height_unit=ft")["geometry"]["tallest_m"] == 16  # it has its own unit
    city("run", "city.yaml", "--steps", 0)
    probe = city.table("city")[0]
    assert [float(probe["x_m"]), float(probe["y_m"])] == pytest.approx([-15, 4], abs=1e-3)


def test_a_position_may_be_in_the_cases_own_system(city):
    x = 6378137 * math.radians(place(5, 7)[0])  # web Mercator
    y = 6378137 * math.asinh(math.tan(math.radians(place(5, 7)[1])))
    probes = f"probes=[{{position: {{easting: {x}, northing: {y}, z: 1}}}}]"
    city("run", "city.yaml", "--steps", 0, "--set", "crs=EPSG:3857", "--set", probes)
    probe = city.table("city")[0]
    assert [float(probe["x_m"]), float(probe["y_m"])] == pytest.approx([5, 7], abs=1e-3)


def test_faults_in_the_footprints_are_explained(city):
    message = city("check", "city.yaml", "--set", "geometry.0.height=tal", status=2).stderr
    assert "city.yaml:" in message and "did you mean 'tall'?" in message
    city.write("city.geojson", (city.folder / "city.geojson").read_text()[:700])
    assert "geometry[0].buildings" in city("check", "city.yaml", status=2).stderr


def test_a_prepared_case_stands_alone_and_gives_the_same_run(city):
    turned = ["--set", "wind.from=200", "--set", "domain.cells=[40, 40, 14]"]
    city("run", "city.yaml", *turned)
    city("prepare", "city.yaml", "--out", "packed", *turned)
    assert "--overwrite" in city("prepare", "city.yaml", "--out", "packed", status=2).stderr
    for name in ("city.geojson", "wind.csv", "points.csv"):
        (city.folder / name).unlink()
    (city.folder / "packed").rename(city.folder / "moved")
    city("run", "moved/case.yaml", "--out", "there")
    for key in ("state_hash", "geometry", "tracer"):
        assert city.summary("there")[key] == city.summary("city")[key]
    assert city.table("there") == city.table("city")

    assert "another lattice" in city("check", "moved/case.yaml", "--set", "wind.from=N", status=2).stderr
    voxels = city.folder / "moved/voxels.h5"
    voxels.write_bytes(voxels.read_bytes()[:-50])
    assert "damaged" in city("check", "moved/case.yaml", status=2).stderr


def test_a_picture_of_heights_is_centred_with_north_at_its_top(texelflow):
    rows = [[0] * 8 for _ in range(6)]
    rows[0][1] = rows[0][2] = 150
    (texelflow.folder / "town.pgm").write_bytes(
        b"P5 8 6 255\n" + bytes(value for row in rows for value in row)
    )
    case = {
        "domain": {"cells": [20, 20, 4], "cell": 1, "centre": [0, 0]},
        "geometry": [{"heights": "town.pgm", "height_unit": "cm", "pixel": 2}],
        "time": {"duration": 1},
    }
    texelflow.write("heights.yaml", case)
    assert json.loads(texelflow("check", "heights.yaml", "--json").stdout)["geometry"]["tallest_m"] == 1.5
    inside = texelflow("check", "heights.yaml", "--set", "probes=[{position: [-4, 5, 0.5]}]", status=2)
    assert "inside a building" in inside.stderr
    assert (
        "give 'pixel'"
        in texelflow("check", "heights.yaml", "--set", "geometry.0.pixel=null", status=2).stderr
    )
