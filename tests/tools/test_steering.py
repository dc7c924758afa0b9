"""The case's `steering`: changes to the wind and the sources during a run."""

import math

import pytest

FIELD = {
    "domain": {"cells": [32, 32, 8], "cell": 2, "centre": [0, 0]},
    "wind": {"speed": 4, "profile": "uniform"},
    "faces": {"z_min": "slip"},
    "probes": [{"name": "middle", "position": [0, 0, 8]}],
    "time": {"duration": 60, "average_from": 50},
    "output": {"maps": "none", "report": "none"},
}

ORDERS = """--set=steering=[{at: 1, wind: {from: 250, speed: 2.5}},
    {at: 1.5, source: stack, position: [-9, -5, 2]},
    {at: 2, source: new, position: [5, -6, 4], rate: 3 g/s}, {at: 3, wind: {from: 290}}]"""


@pytest.mark.parametrize("bearing", [225, 300])
def test_the_wind_turns_and_slows_and_no_tracer_is_lost(texelflow, bearing):
    events = [
        {"at": 8, "wind": {"speed": "3 m/s", "from": bearing}},
        {"at": 0, "source": "new", "position": [0, 0, 8], "rate": 1},
    ]
    texelflow.write("field.yaml", {**FIELD, "steering": events})
    texelflow("run", "field.yaml", "--backend=cpu")
    probe, tracer = texelflow.table("field")[0], texelflow.summary("field")["tracer"]
    expected = [-3 * math.sin(math.radians(bearing)), -3 * math.cos(math.radians(bearing))]
    assert [float(probe["u_m_s"]), float(probe["v_m_s"])] == pytest.approx(expected, abs=0.06)
    assert tracer["released_kg"] == pytest.approx(60)
    assert tracer["in_domain_kg"] + tracer["left_kg"] == pytest.approx(60, rel=1e-4)
    assert tracer["left_kg"] > 40


def test_a_source_is_switched_and_changes_its_rate(texelflow):
    sources = [{"name": "road", "line": [[-20, 0, 3], [0, 0, 3], [0, 9, 3]], "rate": 1}]
    events = [
        {"at": 6, "source": "road", "emits": False},
        {"at": 12, "source": "road", "emits": True, "rate": 2},
        {"at": 18, "source": "road", "position": [5, 5, 5]},
    ]
    texelflow.write("field.yaml", {**FIELD, "sources": sources, "steering": events, "time": {"duration": 24}})
    texelflow("run", "field.yaml", "--backend=cpu")
    assert texelflow.summary("field")["tracer"]["released_kg"] == pytest.approx(6 + 2 * 12, rel=0.02)


@pytest.mark.parametrize(
    ("source", "switches", "kilograms"),
    [
        ({"rate": 1, "end": 12}, [(3, False), (6, True)], 9),
        ({"rate": 1, "end": 12}, [(15, True)], 12),
        ({"mass": 5, "start": 3}, [(6, False), (9, True), (12, True)], 5),
        ({"mass": 5, "start": 9}, [(3, True)], 5),
        ({"mass": 5, "start": 9}, [(3, False)], 0),
        ({"mass": 5, "start": 9, "end": 15}, [(3, True)], 5),
    ],
)
def test_switching_keeps_a_sources_end_and_its_mass(texelflow, source, switches, kilograms):
    sources = [{"name": "leak", "position": [0, 0, 3], **source}]
    events = [{"at": at, "source": "leak", "emits": emits} for at, emits in switches]
    texelflow.write("field.yaml", {**FIELD, "sources": sources, "steering": events, "time": {"duration": 24}})
    texelflow("run", "field.yaml", "--backend=cpu")
    assert texelflow.summary("field")["tracer"]["released_kg"] == pytest.approx(kilograms, rel=0.02)


def test_it_is_the_same_on_ranks_and_after_a_resume(texelflow):
    run = ("run", "crossroads.yaml", "--backend=cpu", "--set=faces.y=slip")
    texelflow(*run, ORDERS, "--out=whole")
    texelflow(*run, ORDERS, "--out=ranks", "--decomposition=2x2x1", ranks=4)
    texelflow.assert_same_results("ranks", "whole")
    steps = texelflow.summary("whole")["steps"]
    texelflow(*run, ORDERS, "--out=parts", "--steps", steps // 2)
    texelflow(*run, ORDERS, "--out=parts", "--resume", "--steps", steps * 7 // 8)
    refused = texelflow(
        *run, "--set=steering=[{at: 1, wind: {speed: 1}}]", "--out=parts", "--resume", status=2
    )
    assert "had no such event" in refused.stderr
    texelflow(*run, "--out=parts", "--resume")  # the checkpoint has the events
    texelflow.assert_same_results("parts", "whole")


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("{at: 1, wind: {speed: 6}}", "5.333 m/s at most"),
        ("{at: 1, wind: {from: 290}}", "at most 45 degrees"),
        ("{at: 1, source: vemt, rate: 1}", "no source 'vemt'"),
        ("{at: 1, source: vent, position: [20, -20, 3]}", "inside a building"),
        ("{at: 1, source: vent}", "give 'position'"),
        ("{wind: {speed: 1}}", "'at' is missing"),
    ],
)
def test_a_bad_event_is_refused_before_the_run(texelflow, event, words):
    assert (
        words
        in texelflow("check", "town.yaml", "--backend=cpu", f"--set=steering=[{event}]", status=2).stderr
    )
