"""Probes and maps under the centre of the lowest cell."""

import math

import numpy as np
import pytest
from osgeo import gdal


def log_law(height):
    return 5 * math.log1p(height / 0.3) / math.log1p(10 / 0.3)


def case(cell, heights, **more):
    return {
        "domain": {"cell": cell, "cells": [32, 16, 12], "centre": [0, 0]},
        "wind": {"speed": 5, "roughness": 0.3},
        "probes": [{"name": f"z{z}", "position": [0, 0, z]} for z in heights],
        "time": {"duration": 60 * cell},
        "output": {"maps": {"heights": heights}, "report": "none", "fields": ["speed", "speed_ratio"]},
        **more,
    }


def read_map(texelflow, name):
    return gdal.Open(str(texelflow.folder / f"flat/maps/{name}.tif")).ReadAsArray()


@pytest.mark.plain
@pytest.mark.parametrize("cell", [4, 20])
def test_they_follow_the_log_law(texelflow, cell):
    texelflow.write("flat.yaml", case(cell, [0.5, 1.5]))
    texelflow("run", "flat.yaml", "--backend=cpu")
    series = texelflow.table("flat", "probe_series.csv")
    for height, probe in zip([0.5, 1.5], texelflow.table("flat"), strict=True):
        assert np.nanmean(read_map(texelflow, f"speed_{height}m")) == pytest.approx(log_law(height), rel=0.1)
        assert np.nanmean(read_map(texelflow, f"speed_ratio_{height}m")) == pytest.approx(
            log_law(height) / 5, rel=0.1
        )
        assert float(probe["speed_m_s"]) == pytest.approx(log_law(height), rel=0.15)
        speeds = [float(row["speed_m_s"]) for row in series if row["name"] == probe["name"]]
        assert np.mean(speeds) == pytest.approx(float(probe["speed_m_s"]), rel=0.01)
    assert sum("cannot resolve" in warning for warning in texelflow.summary("flat")["warnings"]) == 1


def test_they_do_above_terrain_too(texelflow):
    rows = "\n".join(" ".join(["100"] * 8 + ["124"] * 16 + ["100"] * 8) for _ in range(4))
    texelflow.write("mesa.asc", f"ncols 32\nnrows 4\nxllcorner -192\nyllcorner -24\ncellsize 12\n{rows}\n")
    texelflow.write(
        "flat.yaml", case(12, [1.5, 6], geometry=[{"terrain": "mesa.asc"}], time={"duration": 30})
    )
    texelflow("run", "flat.yaml", "--backend=cpu")
    low, centre = (float(probe["speed_m_s"]) for probe in texelflow.table("flat"))
    ratio = log_law(1.5) / log_law(6)
    assert centre > 1 and low / centre == pytest.approx(ratio, rel=0.01)
    ratios = read_map(texelflow, "speed_1.5m") / read_map(texelflow, "speed_6m")
    assert [np.nanmin(ratios), np.nanmax(ratios)] == pytest.approx([ratio, ratio], rel=0.01)


def test_heights_that_the_cells_resolve_get_no_warning(texelflow):
    texelflow.write("flat.yaml", case(3, [1.5, 4]))
    assert "cannot resolve" not in texelflow("check", "flat.yaml", "--backend=cpu").stderr
