"""Inputs at the stated limits run within 2 GB. tests/benchmarks/limits.py shows how their time grows."""

import json

import pytest

CAPPED = ["prlimit", f"--as={2 << 30}"]
QUIET = {"fields": "none", "maps": "none", "report": "none"}

pytestmark = pytest.mark.plain  # the sanitizers reserve terabytes


def many_probes(texelflow, **more):
    rows = (f"{i % 400 / 5 - 40},{i // 400 / 6 - 20},3" for i in range(100_000))
    texelflow.write("probes.csv", "x,y,z\n" + "\n".join(rows))
    domain = {"cell": 4, "cells": [24, 12, 8]}
    time = {"spin_up": "none", "duration": 80}
    texelflow.write(
        "many.yaml",
        {
            "domain": domain,
            "wind": {"speed": 5},
            "probes": "probes.csv",
            "time": time,
            "output": {**QUIET, **more},
        },
    )


def test_a_hundred_thousand_probes(texelflow):
    many_probes(texelflow)
    plan = json.loads(texelflow("check", "many.yaml", "--backend=cpu", "--json").stdout)
    texelflow("run", "many.yaml", "--backend=cpu", before=CAPPED)
    assert len(texelflow.table("many")) == 100_000
    rows = texelflow.read("many/probe_series.csv").count(b"\n") - 1
    assert plan["series_memory_bytes"] == pytest.approx(40 * rows, rel=0.1)
    assert plan["device_memory_bytes"] > 100_000 * 8 * 20


def test_a_series_that_would_not_fit_is_refused_at_once(texelflow):
    many_probes(texelflow, probes={"every": 0.01})
    assert (
        "output.probes.every of"
        in texelflow("run", "many.yaml", "--backend=cpu", before=CAPPED, status=3).stderr
    )


def test_ten_thousand_sources_added_by_steering(texelflow):
    orders = [
        {"at": (9999 - i) / 10_000, "source": f"s{i}", "position": [30, -10, 3], "rate": 1e-4}
        for i in range(10_000)
    ]
    texelflow.write("steered.yaml", texelflow.read("town.yaml").decode() + f"steering: {json.dumps(orders)}")
    texelflow(
        "run", "steered.yaml", "--backend=cpu", "--set=time.duration=2", "--set=sources=[]", before=CAPPED
    )
    assert texelflow.summary("steered")["tracer"]["released_kg"] == pytest.approx(1.5, rel=0.03)


def test_warnings_of_one_kind_are_counted(texelflow):
    texelflow.write("probes.csv", "x,y,z\n" + "0,0,2\n" * 50_000)
    alley = [{"box": {"min": [x, -4, 0], "max": [x + 7, 4, 12]}} for x in (-8, 1)]
    warnings = texelflow.plan(alley, "domain.cell=4", probes="probes.csv")["warnings"]
    assert len(warnings) == 11 and warnings[-1].startswith("49990 more of this kind")
