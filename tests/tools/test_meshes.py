"""Meshes as CAD programs and city models leave them."""

import base64
import itertools
import json
import struct

import numpy as np
import pytest

# West, east, south, north, bottom and top.
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def quad(a, b, c, d):
    return np.array([[a, b, c], [a, c, d]], float)


def box(lo, hi, without=()):
    corners = list(itertools.product(*zip(lo, hi)))
    return np.concatenate([quad(*(corners[i] for i in f)) for n, f in enumerate(FACES) if n not in without])


def stl(triangles):
    """Binary, with a header that starts as a text file does."""
    records = b"".join(struct.pack("<12fH", 0, 0, 0, *t.ravel(), 0) for t in triangles)
    return b"solid".ljust(80) + struct.pack("<I", len(triangles)) + records


def rows(pattern, array):
    return "".join(pattern.format(*row) for row in array)


def ascii_stl(triangles):
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex {} {} {}\n" * 3 + "endloop\nendfacet\n"
    return f"solid s\n{rows(facet, triangles.reshape(-1, 9))}endsolid s\n".encode()


def obj(triangles):
    faces = rows("f {} {} {}\n", np.arange(1, 1 + 3 * len(triangles)).reshape(-1, 3))
    return ("mtllib lost.mtl\n" + rows("v {} {} {}\n", triangles.reshape(-1, 3)) + faces).encode()


def ply(triangles):
    count = len(triangles)
    head = f"ply\nformat ascii 1.0\nelement vertex {3 * count}\n" + rows("property float {}\n", "xyz")
    head += f"element face {count}\nproperty list uchar int vertex_indices\nend_header\n"
    faces = rows("3 {} {} {}\n", np.arange(3 * count).reshape(-1, 3))
    return (head + rows("{} {} {}\n", triangles.reshape(-1, 3)) + faces).encode()


def gltf(triangles):
    """With y up, at half size under a node that doubles it."""
    points = (triangles.reshape(-1, 3)[:, [0, 2, 1]] * [0.5, 0.5, -0.5]).astype("<f4")
    uri = "data:application/octet-stream;base64," + base64.b64encode(points.tobytes()).decode()
    scene = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [2, 2, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": points.nbytes}],
        "buffers": [{"uri": uri, "byteLength": points.nbytes}],
    }
    return json.dumps(scene).encode()


def entry(texelflow, triangles, writer=stl, name="part.STL", **keys):
    (texelflow.folder / name).write_bytes(writer(triangles))
    return [{"mesh": name, **keys}]


LO, HI = (-4, -2, 0), (6, 6, 12)
HOUSE = box(LO, HI)
RAISED = box((-4, -2, 4), (6, 6, 16))
ARCH = np.concatenate([box((-6, 0, 0), (-4, 4, 6)), box((4, 0, 0), (6, 4, 6)), box((-6, 0, 6), (6, 4, 8))])
SHAPES = {
    "inside out": (HOUSE[:, ::-1], 960),
    "half inside out": (np.concatenate([HOUSE[::2], HOUSE[1::2, ::-1]]), 960),
    "doubled": (np.concatenate([HOUSE, HOUSE[:, ::-1], HOUSE]), 960),
    "overlapping": (np.concatenate([HOUSE, np.add(HOUSE, [5, 0, 0])]), 1440),
    "floorless": (box(LO, HI, [4]), 960),
    "roofless": (box(LO, HI, [5]), 960),
    "without a wall and a floor": (box(LO, HI, [0, 4]), 960),
    "doubled without a triangle": (np.concatenate([RAISED[1:], RAISED[1:]]), 960),
    "on cell centres": (RAISED + 0.5, 960),
    "hollow": (np.concatenate([HOUSE, box((-2, 0, 2), (4, 4, 10))[:, ::-1]]), 960),
    "on a ground plate": (
        np.concatenate([HOUSE, quad((-30, -30, 0), (30, -30, 0), (30, 30, 0), (-30, 30, 0))]),
        960,
    ),
    "through the side and top": (box((15, -2, 0), (50, 6, 40)), 800),
    "an arch": (ARCH, 192),
    "a canopy": (quad((0, 0, 5.2), (6, 0, 5.2), (6, 4, 5.2), (0, 4, 5.2)), 24),
    "a thin wall": (box((0.1, -5, 0), (0.2, 5, 4)), 40),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_mesh_gives_the_solid_that_a_person_sees(texelflow, name):
    triangles, volume = SHAPES[name]
    assert texelflow.volume(entry(texelflow, triangles)) == volume


def test_all_formats_give_the_same_cells(texelflow):
    texelflow.plan([{"box": {"min": list(LO), "max": list(HI)}}])
    expected = texelflow.solid()
    for writer, name in [(ascii_stl, "a.stl"), (obj, "a.obj"), (ply, "a.ply"), (gltf, "a.gltf")]:
        texelflow.plan(entry(texelflow, HOUSE, writer, name))
        assert (texelflow.solid() == expected).all(), name


def test_a_mesh_is_scaled_stood_up_turned_and_moved(texelflow):
    texelflow.plan([{"box": {"min": [-3, -3, 0], "max": [5, 7, 12]}}])
    expected = texelflow.solid()
    lying = 1000 * HOUSE[..., [0, 2, 1]] * [1, 1, -1]
    texelflow.plan(entry(texelflow, lying, scale="mm", up="y", rotation=90, offset=[3, 1, 0]))
    assert (texelflow.solid() == expected).all()


def test_a_turned_mesh_keeps_its_volume(texelflow):
    for rotation in (10, 22.5, 30, 70):
        cube = entry(texelflow, box((-10, -10, 0), (10, 10, 5)), rotation=rotation)
        assert texelflow.volume(cube) == pytest.approx(2000, rel=0.02)


def test_no_link_passes_through_a_slanted_sheet(texelflow):
    texelflow.plan(entry(texelflow, quad((-30, -24, 0), (30, 24.3, 0), (30, 24.3, 30), (-30, -24, 30))))
    air = ~texelflow.solid()[3]
    reached = np.zeros_like(air)
    reached[0, -1] = True
    for _ in range(80):
        reached = air & np.lib.stride_tricks.sliding_window_view(np.pad(reached, 1), (3, 3)).any((2, 3))
    assert not reached[-1, 0] and air.sum() > 1500


def test_open_ground_at_large_coordinates_is_solid_below(texelflow):
    corners = [(0, 0, 3), (20, 0, 5), (20, 20, 3), (0, 20, 5)]
    hill = np.add([[corners[i - 1], corners[i], (10, 10, 10)] for i in range(4)], [85000, 447000, 0])
    far = entry(texelflow, hill, obj, "hill.obj")
    assert texelflow.volume(far, "domain.centre=null") == pytest.approx(400 * 6, rel=0.02)
    assert any("outside the domain" in warning for warning in texelflow.plan(far)["warnings"])


@pytest.mark.parametrize(
    ("triangles", "words"),
    [
        (HOUSE * 1e-4, "'scale'"),
        (HOUSE * 1000 + [4010, 0, 0], "'scale'"),
        (np.add(HOUSE, [0, 0, 7]), "floats"),
        (box(LO, (9, 0, 12)), "'up'"),
    ],
)
def test_an_unlikely_mesh_is_warned_of(texelflow, triangles, words):
    assert any(words in warning for warning in texelflow.plan(entry(texelflow, triangles))["warnings"])


def test_a_damaged_mesh_is_explained(texelflow):
    texelflow.plan(entry(texelflow, HOUSE))
    for damaged in (stl(HOUSE)[:300], stl(HOUSE * np.nan), b""):
        (texelflow.folder / "part.STL").write_bytes(damaged)
        assert "geometry[0].mesh" in texelflow("check", "plan.yaml", status=2).stderr


def test_init_guesses_the_unit_and_the_up_axis(texelflow):
    entry(texelflow, 1000 * box((0, 0, 0), (80, 12, 60)), name="my: #1.stl")
    texelflow.write("first.yaml", texelflow("init", "my: #1.stl", "--backend=cpu").stdout)
    texelflow("run", "first.yaml", "--steps=1", "--backend=cpu", "--set=domain.cell=4")
    assert texelflow.summary("first")["geometry"] == {
        "buildings": 0,
        "tallest_m": 12,
        "solid_volume_m3": 57600,
    }


@pytest.mark.parametrize("floors", [(), [4]])
def test_the_floors_show_which_way_is_up(texelflow, floors):
    corners = [(-140, -175), (120, -95), (-140, 145)]
    town = np.concatenate([box((x, y, 0), (x + 20, y + 20, 3), floors) for x, y in corners])
    lying = entry(texelflow, town[..., [0, 2, 1]] * [1, 1, -1], obj, "a.obj")
    assert "up: y" in texelflow("init", "a.obj", "--backend=cpu").stdout
    assert texelflow.plan(lying)["geometry"]["tallest_m"] == 3
    slab = box((0, 0, 0), (90, 12, 60), floors)  # and a low wing, which shows that the slab is not lying down
    entry(
        texelflow,
        np.concatenate([slab, box((0, 16, 0), (30, 22, 9)), box((50, 24, 0), (90, 28, 9))]),
        obj,
        "a.obj",
    )
    assert "up: z" in texelflow("init", "a.obj", "--backend=cpu").stdout


def double_ply(triangles):
    count = len(triangles)
    head = f"ply\nformat binary_little_endian 1.0\nelement vertex {3 * count}\n" + rows(
        "property double {}\n", "xyz"
    )
    head += f"element face {count}\nproperty list uchar int vertex_indices\nend_header\n"
    faces = b"".join(struct.pack("<B3i", 3, i, i + 1, i + 2) for i in range(0, 3 * count, 3))
    return head.encode() + triangles.astype("<f8").tobytes() + faces


def moved_gltf(triangles):
    x, y, _ = corner = triangles.min((0, 1))
    scene = json.loads(gltf(triangles - corner))
    scene["nodes"][0]["translation"] = [x, 0, -y]
    return json.dumps(scene).encode()


@pytest.mark.parametrize(
    ("writer", "name"),
    [(obj, "a.obj"), (ascii_stl, "a.stl"), (ply, "a.ply"), (double_ply, "a.ply"), (moved_gltf, "a.gltf")],
)
def test_map_coordinates_keep_their_centimetres(texelflow, writer, name):
    corner = np.array([650000.13, 5320000.21, 0])
    geometry = entry(texelflow, box(corner, corner + 0.16), writer, name, offset=[-650000, -5320000, 0])
    texelflow.plan(geometry, domain={"cells": [80, 80, 20], "cell": 0.01, "centre": [0, 0]})
    assert texelflow.solid()[:16, 61:77, 53:69].all() and texelflow.solid().sum() == 16**3
