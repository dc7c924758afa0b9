"""Several gases, roads, heat and buoyancy."""

import json

import h5py
import numpy as np
import pytest
import yaml
from conftest import TOWN
from test_nested import TOWN as NESTED

RUN = ["run", "case.yaml", "--backend=cpu"]
CHLORINE = {"molar_mass": "70.9 g/mol"}
PPM = 1e-6 * 1.2 * 70.9 / 28.96


def town(**changes):
    return {**yaml.safe_load(TOWN), **changes}


@pytest.mark.plain
def test_two_passive_gases_equal_two_runs(texelflow):
    output = {**NESTED["output"], "fields": ["concentration", "concentration_rms", "dosage"]}
    case = {**NESTED, "steering": NESTED["steering"][1:], "output": output}
    sources = dict(zip(("soot", "nox"), NESTED["sources"]))
    both = [{**source, "gas": gas} for gas, source in sources.items()]
    texelflow.write("case.yaml", {**case, "gases": {"soot": {}, "nox": None}, "sources": both})
    texelflow(*RUN, "--out=both")
    for gas, source in sources.items():
        texelflow.write("case.yaml", {**case, "sources": [source]})
        texelflow(*RUN, f"--out={gas}")
        assert texelflow.summary("both")["gases"][gas] == texelflow.summary(gas)["tracer"]
        together = texelflow.fields("both")
        for (file, array), values in texelflow.fields(gas).items():
            assert together.get((file, f"{gas}_{array}"), together.get((file, array))) == values
        for table in ("probes.csv", "probe_series.csv"):
            for found, row in zip(texelflow.table("both", table), texelflow.table(gas, table), strict=True):
                assert row == {key: found.get(f"{gas}_{key}", found.get(key)) for key in row}


@pytest.mark.plain
def test_heat_and_dense_gas_have_the_same_bits_on_any_ranks_and_when_resumed(texelflow):
    stack = {"position": [-11, 4, 5], "exit": {"diameter": 0.5, "speed": 6, "temperature": "90 C"}}
    sources = [
        {**NESTED["sources"][0], "gas": "chlorine", "rate": 0.2, "temperature": "-20 C"},
        {
            "name": "road",
            "gas": "nox",
            "line": [[-14, -30, 1], [-12, 0, 1], [9, 25, 1]],
            "rate_per_length": [1e-4, 2e-4],
        },
        {**stack, "gas": "nox", "rate": "1 t/a"},
    ]
    gases = {"nox": {}, "chlorine": {**CHLORINE, "toxic_exponent": 2}}
    heat = {"ground": {"temperature": "35 C"}, "walls": {"heat_flux": "100 W/m2"}}
    texelflow.write("case.yaml", {**NESTED, **heat, "gases": gases, "sources": sources})
    texelflow(*RUN, "--out=whole")
    texelflow(*RUN, "--steps=151", ranks=3)
    assert (
        "gases.chlorine" in texelflow(*RUN, "--resume", "--set=gases.chlorine.passive=true", status=2).stderr
    )
    assert "ground" in texelflow(*RUN, "--resume", "--set=ground.temperature=36 C", status=2).stderr
    texelflow(*RUN, "--resume", ranks=2)
    texelflow.assert_same_results("case", "whole")
    assert texelflow.summary("case")["warnings"] == texelflow.summary("whole")["warnings"]
    for budget in texelflow.summary("case")["gases"].values():
        assert budget["in_domain_kg"] + budget["left_kg"] == pytest.approx(budget["released_kg"], rel=1e-4)


BOX = {
    "domain": {"cells": [12, 10, 8], "cell": 1, "centre": [0, 0]},
    "geometry": [{"box": {"min": [-2, -1, 0], "max": [1, 1, 3]}}],
    "time": {"duration": 20},
    "output": {"report": "none", "maps": "none"},
}


def final(texelflow, array):
    with h5py.File(texelflow.folder / "case/final.vtkhdf") as file:
        return file[f"VTKHDF/PointData/{array}"][...], file["VTKHDF/PointData/solid"][...] == 0


@pytest.mark.parametrize(
    ("given", "watts"),
    [
        ({"ground": {"heat_flux": 50}}, 50 * 114),
        ({"walls": {"heat_flux": "-0.1 kW/m2"}}, -100 * 36),
        ({"faces": {"y_max": {"wall": {"heat_flux": 50}}}}, 50 * 96),
        ({"sources": [{"box": {"min": [2, 2, 1], "max": [4, 4, 3]}, "heat": "3 kW"}]}, 3000),
        ({"sources": [{"box": {"min": [2, 2, 0], "max": [4, 4, 1]}, "heat": "10 kW"}]}, 1e4),
    ],
)
def test_a_closed_room_keeps_the_heat_that_it_gets(texelflow, given, watts):
    texelflow.write("case.yaml", {**BOX, **given, "fluid": {"temperature": "50 F"}})
    texelflow(*RUN)
    celsius, air = final(texelflow, "temperature")
    joules = 1.2 * 1005 * (celsius[air] - 10).sum()
    assert joules == pytest.approx(watts * texelflow.summary("case")["time_s"], rel=0.01)


@pytest.mark.plain
def test_heat_crosses_nested_levels(texelflow):
    domain = {
        "cells": [32, 32, 20],
        "cell": 1,
        "centre": [0, 0],
        "nest": [{"centre": [0, 0], "size": [12, 12, 8]}],
    }
    heater = {"box": {"min": [-2, -2, 3], "max": [2, 2, 5]}, "heat": "20 kW"}
    texelflow.write(
        "case.yaml", {**BOX, "domain": domain, "geometry": [], "sources": [heater], "time": {"duration": 40}}
    )
    texelflow(*RUN)
    with h5py.File(texelflow.folder / "case/final_level_1.vtkhdf") as file:
        warmth = file["VTKHDF/PointData/temperature"][...].astype(float) - 20
    assert warmth[4:].sum() > 0.3 * warmth.sum()
    assert 8 * 1.2 * 1005 * warmth.sum() == pytest.approx(2e4 * texelflow.summary("case")["time_s"], rel=0.03)


@pytest.mark.parametrize(
    ("gas", "source", "way"),
    [
        ({"molar_mass": "16 g/mol"}, {}, 1),
        (CHLORINE, {}, -1),
        ({**CHLORINE, "passive": True}, {}, 0),
        ({"molar_mass": "16 g/mol"}, {"temperature": "111 K"}, -1),
    ],
)
def test_a_puff_rises_or_sinks_by_its_density(texelflow, gas, source, way):
    puff = {"position": [3, 0, 4], "mass": 0.5, **source}
    texelflow.write("case.yaml", {**BOX, "gases": {"a": gas}, "sources": [puff], "time": {"duration": 6}})
    warned = "Boussinesq" in texelflow(*RUN, "--set=sources.0.mass=4").stderr
    assert warned == (way != 0)
    layers = final(texelflow, "a_concentration")[0].sum((1, 2))
    assert np.sign(round(np.average(np.arange(8) + 0.5, weights=layers) - 4)) == way


def test_toxic_load_and_its_contours(texelflow):
    contours = {"toxic_load": [100], "concentration_peak": ["20 ppm", "5000 ppb"]}
    gases = {"nox": {}, "cl2": {**CHLORINE, "passive": True, "toxic_exponent": 2, "contours": contours}}
    sources = [{"gas": "cl2", "position": [30, -10, 3], "rate": "20 g/s", "end": 4}]
    output = {"probes": {"every": 0.01}, "maps": {"heights": [3]}}
    probes = [{"position": [37, -5, 3]}]  # at a cell's centre, in a west wind
    texelflow.write(
        "case.yaml", town(gases=gases, sources=sources, output=output, probes=probes, wind={"speed": 4})
    )
    texelflow(*RUN)
    series = texelflow.table("case", "probe_series.csv")
    minutes = np.diff([0, *(float(row["time_s"]) / 60 for row in series)])
    ppm = np.array([float(row["cl2_c_kg_m3"]) for row in series]) / PPM
    (row,) = texelflow.table("case")
    assert float(row["cl2_toxic_load_ppmn_min"]) == pytest.approx((ppm**2 * minutes).sum(), rel=1e-3)
    assert "nox_toxic_load_ppmn_min" not in row
    lines = json.loads(texelflow.read("case/maps/cl2_concentration_peak_3m_contours.geojson"))["features"]
    assert sorted({line["properties"]["level"] for line in lines}) == pytest.approx([5 * PPM, 20 * PPM])
    assert "cl2_toxic_load_3m.png" in texelflow.read("case/report.html").decode()
    texelflow.backend("fragment")
    texelflow("render", "case", "--quantity=cl2_toxic_load", "--pixels=160x120")


def road(points, **properties):
    line = {"type": "LineString", "coordinates": [[500000 + x, 4500000 + y] for x, y in points]}
    return {"type": "Feature", "properties": properties, "geometry": line}


def write_roads(texelflow, *features):
    crs = {"type": "name", "properties": {"name": "EPSG:32618"}}
    texelflow.write(
        "roads.geojson", json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})
    )


ON_THE_MAP = {"crs": "EPSG:32618", "origin": {"easting": 500000, "northing": 4500000}}
ROADS = {"roads": "roads.geojson", "rate_per_length": {"field": "nox", "unit": "g/h/km"}}


def test_roads_release_what_lines_do_also_when_prepared(texelflow):
    high, side = [[22, -4], [30, -6], [34, 0]], [[32, -16], [34, -8]]
    write_roads(texelflow, road(high, nox=900), road([[0, 0], [9, 9]], nox=None), road(side, nox=300))
    texelflow.write("case.yaml", town(**ON_THE_MAP, sources=[ROADS]))
    assert "1 of the roads have nothing in 'nox'" in texelflow(*RUN).stderr
    texelflow("prepare", "case.yaml", "--out=cells")
    texelflow("run", "cells/case.yaml", "--backend=cpu", "--out=prepared")
    lines = [
        {"line": [[x, y, 1] for x, y in points], "rate_per_length": f"{rate} g/h/km"}
        for points, rate in ((high, 900), (side, 300))
    ]
    texelflow.write("case.yaml", town(sources=lines))
    texelflow(*RUN, "--out=lines")
    for run in ("case", "prepared"):
        found, expected = (texelflow.summary(name)["tracer"]["released_kg"] for name in (run, "lines"))
        assert found == pytest.approx(expected, rel=0.001)  # UTM's scale is 0.9996
        found, expected = (float(texelflow.table(name)[0]["c_kg_m3"]) for name in (run, "lines"))
        assert found == pytest.approx(expected, rel=0.02, abs=0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gases": {"nox": {}, "so2": {}}}, "the key 'gas' is missing"),
        (
            {"gases": {"nox": {}}, "sources": [{"gas": "nux", "position": [30, -10, 3], "rate": 1}]},
            "did you mean 'nox'",
        ),
        ({"sources": [{"gas": "nox", "position": [30, -10, 3], "rate": 1}]}, "names no gases"),
        ({"gases": {"=x": {}}}, "a gas's name"),
        ({"sources": [{"line": [], "rate_per_length": [1]}]}, "two or more positions"),
        ({"gases": {"cl2": {"molar_mass": 70.9}}}, "write the unit"),
        ({"tracer": {"threshold": "1 ppm"}}, "need the 'molar_mass'"),
        ({"gases": {"cl2": {"toxic_exponent": 2}}}, "needs the 'molar_mass'"),
        ({"fluid": {"temperature": 15}}, "needs a unit"),
        ({"fluid": {"temperature": "15 K"}}, "no temperature of"),
        ({"ground": {"temperature": "-300 C"}}, "no temperature of"),
        ({"walls": {"temperature": "30 C", "heat_flux": 5}}, "only one of"),
        ({**ON_THE_MAP, "sources": [ROADS]}, "has 'many' in 'nox', which is no rate"),
    ],
)
def test_bad_gases_and_temperatures_get_their_cause(texelflow, changes, message):
    write_roads(texelflow, road([[22, -4], [30, -6]], nox="many"))
    texelflow.write("case.yaml", town(**changes))
    assert message in texelflow("check", "case.yaml", "--json", status=2).stderr


@pytest.mark.plain
@pytest.mark.parametrize("study", ["heated_cavity_1e4", "lock_exchange"])
def test_buoyant_flows_meet_their_targets(texelflow, study):
    texelflow.write("de_vahl_davis1983.csv", "Ra,Nu_mean\n1e4,2.243\n")
    coarser = ["--resolution=24"] if "cavity" in study else []
    assert "passes" in texelflow("validate", study, "--data=.", "--backend=cpu", *coarser).stdout


@pytest.mark.plain
def test_a_plume_on_coarse_cells_rises_within_15_percent_of_briggs(texelflow):
    texelflow("validate", "plume_rise_coarse", "--backend=cpu", "--out=rise")
    rises = [float(row["value"]) for row in texelflow.table("rise", "scores.csv")]
    assert rises == pytest.approx([25.08, 38.40, 49.66], rel=0.15)


@pytest.mark.parametrize(("mouth", "diameter"), [(0, 1), (3, 1), (4, 1.6)])
def test_a_narrow_jet_releases_where_its_plume_is_three_cells_wide(texelflow, mouth, diameter):
    vent = {"position": [3.5, 2.5, mouth], "rate": 1, "exit": {"diameter": diameter, "speed": 5}}
    house = [{"box": {"min": [0, 0, 0], "max": [6, 5, 4]}}] if mouth == 4 else []
    texelflow.write("case.yaml", {**BOX, "geometry": house, "sources": [vent]})
    texelflow(*RUN, "--steps=1")
    gas, _ = final(texelflow, "concentration")
    rise, side = (3 - diameter) / (2 * 0.6), 3 * np.sqrt(np.pi / 4)
    for others, centre, size in ((1, 2), mouth + rise, min(side, 2 * rise)), ((0, 1), 6 + 3.5, side):
        shares = gas.sum(axis=others) / gas.sum()
        below = np.clip((np.arange(len(shares) + 1) - centre) / size + 0.5, 0, 1)
        assert shares == pytest.approx(np.diff(below), abs=1e-4)


def test_a_jet_beside_a_thin_wall_releases_nothing_behind_it(texelflow):
    vent = {"position": [3.95, 2.5, 0], "rate": 1, "exit": {"diameter": 1, "speed": 5}}
    wall = {"box": {"min": [4, -1, 0], "max": [5, 5, 7]}}
    texelflow.write("case.yaml", {**BOX, "geometry": [wall], "sources": [vent]})
    texelflow(*RUN, "--steps=1")
    gas, _ = final(texelflow, "concentration")
    assert gas[:, :, :10].sum() > 0
    assert not gas[:, :, 11].any()


def test_a_stack_whose_light_gas_is_cut_off_keeps_no_momentum_from_it(texelflow):
    vent = {"name": "a", "position": [3.5, 2.5, 1], "exit": {"diameter": 0.3, "speed": 3}}
    case = {**BOX, "gases": {"hydrogen": {"molar_mass": "2 g/mol"}}, "time": {"duration": 5}}
    updraughts = []
    for first, at, then in (0.02, 0, 0), (1e-9, 5, 0.02):  # the same greatest rate, and so the same time step
        steering = [{"at": at, "source": "a", "rate": then}]
        texelflow.write("case.yaml", {**case, "sources": [{**vent, "rate": first}], "steering": steering})
        texelflow(*RUN, "--overwrite")
        updraughts.append(final(texelflow, "velocity")[0][..., 2].max())
    assert updraughts[0] == pytest.approx(updraughts[1], rel=1e-3)


def test_steering_keeps_a_stacks_shape_and_the_time_step_allows_for_it(texelflow):
    stack = {"name": "a", "position": [24, -4, 9], "rate": 0.01, "exit": {"diameter": 5, "speed": 6}}
    flare = {"name": "b", "position": [44, -4, 5], "rate": 0.001, "temperature": "1000 C"}
    flares_up = {"at": 1, "source": "b", "rate": 20}
    for name, events in {
        "still": [],
        "moved": [{"at": 1, "source": "a", "position": stack["position"]}],
    }.items():
        texelflow.write(
            "case.yaml",
            town(sources=[stack, flare], steering=[flares_up, *events], time={"spin_up": 0, "duration": 3}),
        )
        assert "Mach" not in texelflow(*RUN, f"--out={name}").stderr
    assert texelflow.summary("moved")["state_hash"] == texelflow.summary("still")["state_hash"]
