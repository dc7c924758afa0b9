"""Whole cases, in SI units, against published and exact values."""

import math

import pytest

pytestmark = pytest.mark.plain


def test_the_cavity_matches_ghia(texelflow):
    """Ghia, Ghia and Shin 1982, J. Comput. Phys. 48, at Re 100."""
    texelflow.write("cavity.yaml", texelflow("example", "cavity").stdout)
    texelflow("run", "cavity.yaml", "--backend", "cpu")
    centre = texelflow.table("cavity")[0]
    assert float(centre["u_m_s"]) == pytest.approx(-0.20581, abs=0.01)
    assert float(centre["v_m_s"]) == pytest.approx(0.05454, abs=0.01)


def test_a_plume_in_a_stream_matches_the_exact_one(texelflow):
    rate, diffusivity, speed = 2.0, 0.25, 1.0
    points = [(0.5, -20.5, 10.5), (3.5, -14.5, 10.5)]  # the wind is from the north
    source = (0.5, -0.5, 10.5)
    case = {
        "domain": {"centre": [0, -10], "size": [36, 20, 20], "cell": 1},
        "wind": {"speed": speed, "profile": "uniform", "from": "N"},
        "fluid": {"turbulence": "none", "viscosity": 0.1},
        "faces": {"z": "slip"},
        "tracer": {"diffusivity": diffusivity},
        "sources": [{"position": list(source), "rate": rate}],
        "probes": [{"position": list(point)} for point in points],
        "time": {"duration": 60, "average_from": 55},
    }
    texelflow.write("stream.yaml", case)
    texelflow("run", "stream.yaml", "--backend", "cpu")
    for point, row in zip(points, texelflow.table("stream")):
        r, downwind = math.dist(point, source), source[1] - point[1]
        exact = rate / (4 * math.pi * diffusivity * r) * math.exp(-speed * (r - downwind) / (2 * diffusivity))
        assert float(row["c_kg_m3"]) == pytest.approx(exact, rel=0.05)
        assert float(row["v_m_s"]) == pytest.approx(-speed, rel=1e-3)


def test_pressure_balances_a_body_force(texelflow):
    case = {
        "domain": {"cells": [1, 1, 20], "cell": 0.1},
        "fluid": {"viscosity": 0.2, "density": 1000, "acceleration": [0, 0, -0.01]},
        "faces": {"x": "periodic", "y": "periodic"},
        "probes": [{"position": [0, 0, 0.5]}, {"position": [0, 0, 1.5]}],
        "time": {"duration": 60},
    }
    texelflow.write("column.yaml", case)
    texelflow("run", "column.yaml", "--backend", "cpu")
    low, high = (float(row["p_pa"]) for row in texelflow.table("column"))
    assert low - high == pytest.approx(10, rel=1e-3)


def test_a_laminar_flow_has_no_unresolved_gusts(texelflow):
    case = {
        "domain": {"cells": [1, 1, 8], "cell": 0.125},
        "fluid": {"viscosity": 0.05, "acceleration": [0.4, 0, 0]},
        "faces": {"x": "periodic", "y": "periodic"},
        "probes": [{"position": [0, 0, 0.2]}],
        "time": {"duration": 40, "average_from": 30},
        "output": {"fields": ["speed", "speed_rms"]},
    }
    texelflow.write("duct.yaml", case)
    texelflow("run", "duct.yaml", "--backend", "cpu")
    (row,) = texelflow.table("duct")
    assert float(row["speed_rms_m_s"]) < 0.01 * float(row["speed_m_s"])


@pytest.mark.parametrize("nest", ["none", [{"centre": [0, 0], "size": [16, 12, 12]}]])
def test_the_rising_wind_leaves_a_narrow_courtyard_calm(texelflow, nest):
    """Air in a shaft one cell long changes direction with every step, so regular pushes could add up."""
    walls = [((-3, -3), (0, 4)), ((1, -3), (4, 4)), ((0, -3), (1, 0)), ((0, 1), (1, 4))]
    case = {
        "domain": {"cells": [176, 32, 24], "cell": 1, "centre": [0, 0], "nest": nest},
        "geometry": [{"box": {"min": [*lo, 0], "max": [*hi, 8]}} for lo, hi in walls],
        "wind": {"speed": 5, "gusts": "none"},
        "probes": [{"position": [0.5, 0.5, 1.5]}],
        "time": {"duration": 14, "average_from": 12},
        "output": {"report": "none", "maps": "none", "fields": "none", "checkpoint": "none"},
    }
    texelflow.write("yard.yaml", case)
    texelflow("run", "yard.yaml", "--backend", "cpu")
    assert float(texelflow.table("yard")[0]["speed_m_s"]) < 0.05
