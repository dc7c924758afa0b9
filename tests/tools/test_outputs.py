"""The fields as VTK's own reader sees them, and the pictures."""

import math

import numpy as np
import pytest
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

ALONG = np.array([math.sin(math.radians(60)), math.cos(math.radians(60)), 0])  # the wind is from 240 degrees
ACROSS = np.array([-ALONG[1], ALONG[0], 0])


def read(path):
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.Update()
    image = reader.GetOutput()
    data = image.GetPointData()
    return image, {
        data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)) for i in range(data.GetNumberOfArrays())
    }


def test_vtk_reads_the_fields(texelflow):
    origin = np.array([30, -10, 1]) - 39 * ALONG - 23 * ACROSS
    index = (25, 12, 1)
    probe = origin + 2 * (index[0] * ALONG + index[1] * ACROSS + [0, 0, index[2]])
    texelflow(
        "run", "town.yaml", "--set", f"probes.wake.position={probe.tolist()}", "--set", "wind.gusts=none"
    )
    image, final = read(texelflow.folder / "town/final.vtkhdf")
    _, mean = read(texelflow.folder / "town/mean.vtkhdf")

    assert image.GetDimensions() == (40, 24, 12) and image.GetSpacing() == (2, 2, 2)
    assert image.GetOrigin() == pytest.approx(origin)
    direction = np.array(image.GetDirectionMatrix().GetData()).reshape(3, 3)
    assert direction == pytest.approx(np.column_stack([ALONG, ACROSS, [0, 0, 1]]))
    assert set(final) == {"velocity", "pressure", "concentration", "solid"}
    assert set(mean) == set(final) | {"speed", "k"}

    image.SetDirectionMatrix(
        np.eye(3).ravel()
    )  # VTK 9.1 reads the matrix, but applies it only when it changes
    image.SetDirectionMatrix(direction.ravel())
    points = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())])
    inside = np.all((points > [16, -24, 0]) & (points < [26, -14, 10]), axis=1)
    assert inside.any() and np.array_equal(final["solid"], inside)
    assert not final["velocity"][inside].any() and not final["concentration"][inside].any()
    in_domain = texelflow.summary("town")["tracer"]["in_domain_kg"]
    assert 8 * final["concentration"].sum(dtype=float) == pytest.approx(in_domain, rel=1e-6)

    at = image.ComputePointId(index)
    for fields, row in (
        (mean, texelflow.table("town")[0]),
        (final, texelflow.table("town", "probe_series.csv")[-1]),
    ):
        assert fields["velocity"][at] == pytest.approx([float(row[f"{c}_m_s"]) for c in "uvw"], abs=1e-5)
        assert fields["pressure"][at] == pytest.approx(float(row["p_pa"]), abs=1e-3)
        assert fields["concentration"][at] == pytest.approx(float(row["c_kg_m3"]), rel=1e-4)
    top_of_inflow = final["velocity"][image.ComputePointId((0, 20, 11))]
    assert top_of_inflow == pytest.approx(ALONG * 4 * math.log(231) / math.log(101), abs=0.15)


def test_a_map_is_north_up_with_the_plume_downwind(texelflow):
    texelflow("run", "town.yaml")
    pixels = np.array(Image.open(texelflow.folder / "town/concentration_1.5m.png")).astype(int)[
        88:-92, 28:-130
    ]

    def centre_of(mask):
        rows, columns = np.nonzero(mask)
        return np.array([columns.mean(), -rows.mean()])

    building = np.all(pixels == [0x9A, 0xA3, 0xAD], axis=2)
    metres = math.sqrt(100 / building.sum())  # in a pixel, from the building's area
    source = centre_of(np.all(pixels == [0xD6, 0x27, 0x28], axis=2))
    assert (centre_of(building) - source) * metres == pytest.approx([-9, -9], abs=1)
    plume = centre_of(pixels[..., 0] - pixels[..., 2] > 60)
    assert (plume - source) * metres @ ALONG[:2] > 2
