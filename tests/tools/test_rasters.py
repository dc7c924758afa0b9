"""Packed values, units and holes in rasters, and telling roofs from terrain."""

import json

import numpy as np
import pytest
from osgeo import gdal, gdal_array
from test_buildings import drafted
from test_gis import UTM, system

HILL = 1600 + np.tile(np.linspace(0, 30, 20), (20, 1))


def geotiff(texelflow, values, crs=None, **band_settings):
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype)
    file = gdal.GetDriverByName("GTiff").Create(str(texelflow.folder / "a.tif"), *values.shape[::-1], 1, kind)
    file.SetGeoTransform([499960, 4, 0, 5000040, 0, -4] if crs else [-40, 4, 0, 40, 0, -4])
    if crs:
        file.SetSpatialRef(system(crs))
    band = file.GetRasterBand(1)
    for setting, value in band_settings.items():
        getattr(band, f"Set{setting}")(value)
    band.WriteArray(values)


def z_range(texelflow, *settings):
    texelflow.plan([{"terrain": "a.tif"}], "domain.cell=4")
    result = texelflow("check", "plan.yaml", "--backend=cpu", "--set=domain.cell=4", *settings)
    words = result.stdout.split("with z from ")[1].split()
    return [float(words[0]), float(words[2])], result.stderr


@pytest.mark.parametrize("crs", [None, UTM])
@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (np.round((HILL - 1615) * 32500 / 15).astype("i2"), {"Scale": 15 / 32500, "Offset": 1615}),
        (np.round(HILL * 1000).astype("i4"), {"Scale": 0.001}),
        (np.round(HILL * 100).astype("i4"), {"UnitType": "cm"}),
        ((HILL / 0.3048).astype("f4"), {"UnitType": "ft"}),
    ],
)
def test_scale_offset_and_unit_come_first(texelflow, values, settings, crs):
    geotiff(texelflow, values, crs, **settings)
    assert z_range(texelflow)[0] == pytest.approx([1600, 1630], abs=0.1)
    assert "z from 1600 to 1630 m" in drafted(texelflow, "a.tif").stdout


@pytest.mark.parametrize("value", [-9999, -32768, -999, 0, 32767])
def test_an_untagged_no_data_value_is_named(texelflow, value):
    values = HILL.astype("i2")
    values[:6, 5:9] = value
    geotiff(texelflow, values, UTM)
    found, warnings = z_range(texelflow)
    assert found == pytest.approx([1600, 1630], abs=0.1) and f"the value {value} " in warnings
    assert "no data" not in z_range(texelflow, f"--set=geometry.0.no_data={value}")[1]


def roofs(between):
    values = np.full((20, 20), between, "f4")
    values[2:8, 2:7], values[12:17, 10:18] = 12, 22
    return values


@pytest.mark.parametrize("values", [roofs(-9999), roofs(0), roofs(np.nan), roofs(np.tile([-0.1, 0.1], 10))])
def test_roofs_are_drafted_as_heights(texelflow, values):
    geotiff(texelflow, values, NoDataValue=-9999)
    found = json.loads(drafted(texelflow, "a.tif", "--json").stdout)
    assert b"- heights:" in texelflow.read("first.yaml")
    assert found["geometry"]["solid_volume_m3"] == pytest.approx(16 * (30 * 12 + 40 * 22), rel=0.02)


def test_a_coast_and_a_catchment_are_drafted_as_terrain(texelflow):
    inside = np.hypot(*np.mgrid[-9.5:10, -9.5:10]) < 8
    for values in (np.maximum(HILL - 1615, 0), np.where(inside, HILL - 1550, -9999)):
        geotiff(texelflow, values.astype("f4"), NoDataValue=-9999)
        assert "- terrain:" in texelflow("init", "a.tif", "--backend=cpu").stdout
