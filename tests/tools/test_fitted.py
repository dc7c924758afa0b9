"""The fitted domain meets the guidelines in every wind, and holds the sources and probes."""

import json
import math

import h5py
import numpy as np
import pytest
import yaml

pytestmark = pytest.mark.plain

SHED = [{"box": {"min": [-15, -15, 0], "max": [15, 15, 15]}}]
TOWN = [{"blocks": {"count": [14, 14], "height": [12, 18], "street": 12}}]
FOCUS = {"centre": [0, 0], "radius": 30}


def fit(texelflow, geometry, cell, bearing, domain=(), **more):
    """The solid cells, the warnings, and a function from a position to its distance from each face."""
    case = {
        "domain": {"cell": cell, "nest": "none", **dict(domain)},
        "geometry": geometry,
        "wind": {"speed": 5, "from": bearing},
        "time": {"duration": "auto"},
        **more,
    }
    texelflow.write("plan.yaml", case)
    warnings = json.loads(texelflow("check", "plan.yaml", "--backend=cpu", "--json").stdout)["warnings"]
    solid = texelflow.solid()
    with h5py.File(texelflow.folder / "cells/voxels.h5") as file:
        centre, (c, s), size = file.attrs["centre_m"], file.attrs["along"], cell * file.attrs["cells"]

    def room(position):
        x, y = np.array([[c, s], [-s, c]]) @ (position[:2] - centre)
        return {
            "upwind": size[0] / 2 + x,
            "downwind": size[0] / 2 - x,
            "beside": size[1] / 2 - abs(y),
            "above": size[2] - position[2],
        }

    return (
        solid,
        [line for line in warnings if "cells across" not in line and "cannot resolve" not in line],
        room,
    )


@pytest.mark.parametrize("bearing", [270, 250, 225, 90, 13])
@pytest.mark.parametrize(
    ("geometry", "domain"),
    [
        (SHED, {}),
        ([{"box": {"min": [-5, -200, 0], "max": [5, 200, 9]}}], {}),
        ([{"blocks": {"count": [6, 4]}}], {}),
        (TOWN, {"focus": FOCUS}),
    ],
)
def test_it_meets_the_guidelines(texelflow, geometry, domain, bearing):
    solid, warnings, _ = fit(texelflow, geometry, 6, bearing, domain)
    assert warnings == []
    z, y, x = np.nonzero(solid)
    height = z.max() + 1
    assert 0.005 < solid.any(axis=2).mean() <= 0.03
    assert min(solid.shape[0] - height, x.min(), y.min(), solid.shape[1] - 1 - y.max()) >= 5 * height - 1
    assert solid.shape[2] - 1 - x.max() >= 15 * height - 1


def test_a_focus_keeps_the_buildings_that_matter_and_a_saved_case_does_too(texelflow):
    tower, hut = (
        {"box": {"min": [x, -10, 0], "max": [x + 20, 10, top]}} for x, top in ((-200, 40), (600, 8))
    )
    solid, _, _ = fit(texelflow, [*SHED, tower, hut], 5, 270, {"focus": FOCUS})
    assert solid.sum() * 125 == 30 * 30 * 15 + 20 * 20 * 40
    texelflow(
        "run",
        "plan.yaml",
        "--backend=cpu",
        "--steps=0",
        "--set=output={fields: none, checkpoint: none, report: none}",
    )
    again = json.loads(texelflow("check", "plan/case.yaml", "--backend=cpu", "--json").stdout)
    assert again["geometry"] == texelflow.summary("plan")["geometry"]
    solid, _, _ = fit(
        texelflow, [*SHED, tower, hut], 5, 270, {"focus": FOCUS}, probes=[{"position": [590, 0, 2]}]
    )
    assert solid.sum() == round((30 * 30 * 15 + 20 * 20 * 40 + 20 * 20 * 8) / 125)


@pytest.mark.parametrize("bearing", [270, 225, 180, 90])
def test_it_holds_a_distant_probe_and_its_maps_share_one_grid(texelflow, bearing):
    def extent(bearing):
        _, warnings, room = fit(
            texelflow,
            SHED,
            5,
            bearing,
            probes=[{"position": [150, 0, 1.5]}],
            sources=[{"position": [0, 0, 18], "rate": 1}],
        )
        assert warnings == [] and min(room(np.array([150, 0, 1.5])).values()) >= 29.9
        return yaml.safe_load(texelflow.read("cells/case.yaml"))

    case = extent(bearing)
    circle, domain = case["output"]["maps"]["extent"], case["domain"]
    assert circle == extent(0)["output"]["maps"]["extent"]
    assert circle["radius"] > math.hypot(*domain["cells"][:2]) * 5 / 2


@pytest.mark.parametrize("position", [[0, 0, 70], [-30, 140, 2], [400, -20, 2]])
def test_it_leaves_room_for_the_plume(texelflow, position):
    _, warnings, room = fit(texelflow, SHED, 5, 270, sources=[{"position": position, "rate": 1}])
    room = room(np.array(position))
    assert warnings == [] and room["upwind"] >= 75 and room["downwind"] >= max(225, 10 * position[2])
    assert room["beside"] > 0.24 * room["downwind"] and room["above"] > 0.14 * room["downwind"]


def test_a_point_in_map_coordinates_is_named_as_the_cause(texelflow):
    far = ["--set=domain={cell: 2}", "--set=probes.0.position=[585000, 4512000, 2]"]
    assert "km from the geometry" in texelflow("check", "town.yaml", *far, status=2).stderr
