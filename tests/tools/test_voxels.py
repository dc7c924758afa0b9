"""From solids to cells: thin walls block the wind, and a town keeps its volume."""

import json
import math
import random

import numpy as np
import pytest
from test_gis import ORIGIN, feature, place, ring, save
from test_meshes import box, entry


def boxes(corners):
    return [{"box": {"min": list(lo), "max": list(hi)}} for lo, hi in corners]


def as_kind(texelflow, kind, corners):
    """The same blocks as boxes, as footprints or as a mesh."""
    if kind == "boxes":
        return boxes(corners)
    if kind == "mesh":
        return entry(texelflow, np.concatenate([box(lo, hi) for lo, hi in corners]))
    rings = [
        [place(*p) for p in [lo[:2], (hi[0], lo[1]), hi[:2], (lo[0], hi[1]), lo[:2]]] for lo, hi in corners
    ]
    return save(
        texelflow, [feature(r, height=hi[2], min_height=lo[2]) for r, (lo, hi) in zip(rings, corners)]
    )


def lattice(cell, size=80, height=24):
    cells = [round(size / cell)] * 2 + [math.ceil(height / cell)]
    return {"domain": {"cell": cell, "cells": cells, "centre": [0, 0]}, "origin": ORIGIN}


KINDS = ["boxes", "footprints", "mesh"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_screen_and_a_canopy_are_one_cell_thick(texelflow, kind):
    house, canopy, screen = (
        ((0, -10, 0), (20, 10, 20)),
        ((-8, -10, 4), (0, 10, 4.3)),
        ((-20.1, -20, 0), (-19.9, 20, 6)),
    )
    found = texelflow.plan(as_kind(texelflow, kind, [house, canopy, screen]), **lattice(2))
    assert found["geometry"]["solid_volume_m3"] == 8000 + 8 * 20 * 2 + 40 * 6 * 2
    assert found["voxelization"]["true_volume_m3"] == pytest.approx(8000 + 48 + 48, rel=0.005)
    assert not texelflow.solid()[:2, 15:25, 16:20].any()


def reach(air, start):
    """The cells that the links of D3Q19 join to one."""
    reached = np.zeros_like(air)
    reached[start] = True
    while True:
        before = reached.sum()
        for axes in [(0, 1), (0, 2), (1, 2)]:
            padded = np.pad(reached, [(1, 1) if axis in axes else (0, 0) for axis in range(3)])
            reached = air & np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axes).any((3, 4))
        if reached.sum() == before:
            return reached


@pytest.mark.parametrize("thickness", [0.02, 0.6, 0.9, 1.2, 1.7])
def test_no_link_passes_through_a_wall_at_any_angle(texelflow, thickness):
    for bearing in (270, 259, 247, 225):
        wall = boxes([((0.4, -60, 0), (0.4 + thickness, 60, 6.4))])
        texelflow.plan(wall, wind={"speed": 1, "from": bearing})
        reached = reach(~texelflow.solid()[:6], (0, 20, 0))
        assert reached.sum() > 3000 and not reached[:, 20, -1].any(), bearing


def test_a_low_canopy_stays_open_below(texelflow):
    texelflow.plan(boxes([((-8, -8, 2.8), (8, 8, 3))]), **lattice(4))
    assert list(texelflow.solid().sum((1, 2))[:3]) == [0, 16, 0]


def low_town(seed):
    rng = random.Random(seed)
    corners = [
        (x + rng.uniform(0, 6), y + rng.uniform(0, 6))
        for x in range(-150, 150, 30)
        for y in range(-150, 150, 30)
    ]
    return [((x, y, 0), (x + rng.uniform(9, 14), y + rng.uniform(9, 14), 5.5)) for x, y in corners]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("cell", [2, 4, 8, 20])
def test_a_low_town_keeps_its_volume_and_frontal_area(texelflow, kind, cell):
    town = low_town(cell)
    sizes = np.array([np.subtract(hi, lo) for lo, hi in town])
    found = texelflow.plan(as_kind(texelflow, kind, town), **lattice(cell, 320, 40))
    assert found["voxelization"]["true_volume_m3"] == pytest.approx(sizes.prod(1).sum(), rel=0.005)
    assert found["geometry"]["solid_volume_m3"] == pytest.approx(sizes.prod(1).sum(), rel=0.05)
    solid = texelflow.solid()
    assert (solid[1:] <= solid[:-1]).all()  # nothing floats
    if cell <= 8:  # a cube of a larger cell holds more than a house behind each of its faces
        windward = (solid[..., 1:] > solid[..., :-1]).sum() * cell**2
        assert found["voxelization"]["frontal_area_m2"] == windward
        assert windward == pytest.approx(sizes[:, 1:].prod(1).sum(), rel=0.15)


def test_a_box_within_the_tolerance_stays_a_box(texelflow):
    assert texelflow.volume(boxes([((-5, -5, 0), (5, 5, 16.4))])) == 1600
    assert texelflow.volume(boxes([((-5, -5, 0), (5.4, 5.4, 10.4))])) == 1100


def test_a_new_building_leaves_the_cells_of_the_others(texelflow):
    town = [((x, -9.3, 0), (x + 7.3, 9, 4.6)) for x in (-18, -6)]
    texelflow.plan(boxes(town))
    before = texelflow.solid()
    texelflow.plan(boxes([*town, ((8, -3, 0), (13.5, 3.3, 9.4))]))
    assert (texelflow.solid()[..., :25] == before[..., :25]).all()


def test_check_names_what_gets_no_cell(texelflow):
    kiosk, kerb = ((21, 21, 0), (23, 23, 2.5)), ((-30.01, -9, 0), (-30, 9, 0.5))
    found = texelflow.plan(boxes([((-8, -8, 0), (8, 8, 16)), kiosk, kerb]), **lattice(8))
    (warning,) = found["warnings"]
    assert (
        "2 of the solids" in warning
        and "10 m3 at (22, 22) m in geometry[1]" in warning
        and "geometry[2]" in warning
    )
    assert "true volume: 4106 m3" in texelflow("check", "plan.yaml").stdout


def test_the_drafted_cell_keeps_the_volume(texelflow):
    corners = [((x, y, 0), (x + 40, y + 40, 10)) for x in (0, 340, 680) for y in (0, 300, 600)]
    as_kind(texelflow, "footprints", corners)
    texelflow.write("first.yaml", texelflow("init", "in.geojson", "--backend=cpu").stdout)
    found = json.loads(texelflow("check", "first.yaml", "--json", "--backend=cpu").stdout)
    assert found["geometry"]["solid_volume_m3"] == pytest.approx(144000, rel=0.05)


@pytest.mark.parametrize("thickness", [0.2, 1.5])
def test_no_link_passes_through_the_corners_of_a_yard(texelflow, thickness):
    rings = [ring(-size, -size, size, size) for size in (20, 20 - thickness)]
    outline = feature(rings[0], height=6)
    outline["geometry"]["coordinates"] = rings
    for bearing in (270, 250, 225):
        texelflow.plan(save(texelflow, [outline]), wind={"speed": 1, "from": bearing}, **lattice(2))
        inside = reach(~texelflow.solid()[:3], (0, 20, 20))
        assert inside.sum() > 800 and not inside[:, 0, 0].any(), bearing


@pytest.mark.parametrize(
    ("solid", "layers"),
    [
        ({"box": {"min": [0.2, -30, 0], "max": [0.9, 30, 1.3]}}, [30, 0, 0, 0]),
        ({"cylinder": {"base": [0, 0, 5.2], "radius": 10, "height": 0.2}}, [0, 0, 80, 0]),
    ],
    ids=["a low wall", "a round roof"],
)
def test_other_thin_solids_get_cells(texelflow, solid, layers):
    texelflow.plan([solid], **lattice(2))
    assert list(texelflow.solid().sum((1, 2))[:4]) == layers


@pytest.mark.parametrize("run", [2, 3])
def test_the_corner_of_a_building_beyond_the_domain_leaves_no_bump(texelflow, run):
    """Slanted slabs, some barely in the domain, have just the cells whose centres they hold."""
    slabs = np.concatenate([box((-99, y + 5.7, -3), (99, y + 14.7, 9)) for y in range(-40, 40, 20)])
    slabs[..., 1] += slabs[..., 0] / run
    texelflow.plan(entry(texelflow, slabs), domain={"cells": [20 * run, 20, 2], "cell": 1, "centre": [0, 0]})
    y, x = np.mgrid[-9.5:10, 0.5 - 10 * run : 10 * run]
    assert (texelflow.solid() == ((y - x / run - 5.7) % 20 < 9)).all()
