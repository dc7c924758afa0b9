"""The warnings that a case breaks good practice, or that its means have not settled."""

import json

import pytest

GOOD = """\
domain: {cell: 2 m}
geometry: [{box: {min: [-10, -10, 0], max: [10, 10, 20]}}]
wind: {speed: 4 m/s, at: 20 m}
time: {duration: 20 min, average_from: 3 min}
output: {maps: {heights: [2 m]}}
"""

CHANNEL = """\
domain: {cells: [1, 1, 12], cell: 0.1}
fluid: {viscosity: 0.01, turbulence: none, acceleration: [0.05, 0, 0]}
faces: {x: periodic, y: periodic}
output: {maps: none}
"""


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ([], None),
        (
            ["domain={cell: 2, centre: [100, 0], size: [400, 80, 120]}"],
            "block 4.2% of the domain's cross-section",
        ),
        (["domain={cell: 2, centre: [100, 0], size: [400, 400, 80]}"], "60 m of room above"),
        (["domain={cell: 2, centre: [0, 0], size: [300, 220, 120]}"], "140 m of room behind"),
        (["domain.cell=4"], "5 cells across, and guidelines ask for 10; that takes a cell of 2 m"),
        (["time.duration=5 min"], "an average of 120 s is too short"),
        (["time.average_from=20", "time.spin_up=none"], "to rise and cross the domain"),
        (["sources=[{position: [0, 0, 30], rate: 1, start: 3 min}]"], "the last plume needs until"),
        (["output.maps.heights=[0.5, 0.9]"], "cells of 2 m cannot resolve a height of 0.5 m"),
    ],
)
def test_check_names_the_one_guideline_that_is_broken(texelflow, settings, words):
    texelflow.write("good.yaml", GOOD)
    options = [word for setting in settings for word in ("--set", setting)]
    warnings = json.loads(texelflow("check", "good.yaml", "--backend", "cpu", "--json", *options).stdout)[
        "warnings"
    ]
    assert [words in warning for warning in warnings] == ([True] if words else [])


@pytest.mark.parametrize(
    ("time", "probes", "words"),
    [
        ("{duration: 20, average_from: 5}", "none", "more kinetic energy than its mean"),
        ("{duration: 100, average_from: 70}", "[{position: [0, 0, 0.6]}]", None),
    ],
)
def test_a_run_warns_if_the_flow_is_still_gathering_speed(texelflow, time, probes, words):
    texelflow.write("channel.yaml", CHANNEL + f"time: {time}\nprobes: {probes}")
    texelflow("run", "channel.yaml", "--backend", "cpu")
    assert [words in warning for warning in texelflow.summary("channel")["warnings"]] == (
        [True] if words else []
    )


def test_a_run_warns_if_the_plume_has_only_just_come(texelflow):
    texelflow("run", "town.yaml", "--backend", "cpu", "--set", "sources.vent.start=8")
    assert any(
        "concentrations have standard errors" in line for line in texelflow.summary("town")["warnings"]
    )
