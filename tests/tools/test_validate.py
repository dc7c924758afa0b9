"""`validate`: small versions of the studies that need no data, and the scoring of made-up measurements."""

import numpy as np
import pytest

VALIDATE = ["validate", "--backend", "cpu"]


def scores(texelflow):
    return {row["score"]: row for row in texelflow.table("validation", "scores.csv")}


@pytest.mark.parametrize(
    ("study", "resolution", "settings"),
    [
        ("poiseuille", 16, []),
        pytest.param("point_source", 32, [], marks=pytest.mark.plain),
        pytest.param("cylinder_20", 20, ["--set", "time={duration: 24}"], marks=pytest.mark.plain),
        pytest.param("log_law", 16, [], marks=pytest.mark.plain),
    ],
)
def test_small_studies_reach_their_targets(texelflow, study, resolution, settings):
    log = texelflow(*VALIDATE, study, "--resolution", resolution, *settings).stdout
    assert all(row["result"] == "passes" and name in log for name, row in scores(texelflow).items())
    assert b'<svg class="chart"' in texelflow.read("validation/validation.html")


def test_a_score_that_is_short_is_printed_and_fails_the_command(texelflow):
    result = texelflow(*VALIDATE, "taylor_green", "--resolution", 48, status=1, ranks=2)
    row = scores(texelflow)["peak dissipation"]
    assert row["result"] == "short" and 0.005 < float(row["value"]) < float(row["least"])
    printed = result.stdout.split("peak dissipation")[1].split()[0]
    assert float(printed) == pytest.approx(float(row["value"]), rel=1e-3)
    assert "1 of the scores fell short" in result.stderr
    assert "--overwrite" in texelflow(*VALIDATE, "taylor_green", status=2).stderr


def test_measurements_are_scored_by_the_usual_formulas(texelflow):
    texelflow.write("aij_H_inflow.csv", "z_m,U_m_s,k_m2_s2\n0.01,2,0.3\n0.6,4,0.2\n")
    known = np.array([40, 300, 2500, 900.0])
    rows = [f"0.{i + 1},0,0.02,1,{c},0" for i, c in enumerate(known)] + [
        "0.2,0.1,0.1,1,0.5,0",
        "0.1,0,0.02,1,9,1",
    ]
    texelflow.write("aij_H_points.csv", "\n".join(["x_m,y_m,z_m,U_m_s,C_ppm,is_duplicate", *rows]))
    short = ["--set", "time={duration: 1}", "--set", "domain.cells=[30, 12, 10]"]
    texelflow(
        *VALIDATE,
        "aij_h",
        "--data",
        ".",
        "--resolution",
        4,
        *short,
        "--set",
        "domain.centre=[0.1, 0]",
        status=1,
    )
    probes = texelflow.table("validation/aij_h")
    model = np.array([float(row["c_kg_m3"]) for row in probes[:4]]) * 1e6 * 5.83 / 6.8
    found = {name: float(row["value"]) for name, row in scores(texelflow).items()}
    assert len(probes) == 5
    assert found["FAC2"] == np.mean((model > known / 2) & (model < 2 * known))
    assert found["FB"] == pytest.approx(2 * (known - model).sum() / (known + model).sum(), rel=1e-4)
    assert found["NMSE"] == pytest.approx(
        np.mean((known - model) ** 2) / known.mean() / model.mean(), rel=1e-4
    )


@pytest.mark.plain
def test_speed_ratios_are_scored_for_their_own_wind(texelflow):
    texelflow.write("aij_C_inflow.csv", "z_m,U_m_s\n0.01,2\n0.02,2.4\n1.2,6\n")
    known = np.array([0.4, 1.1, 0.7])
    rows = [f"315,{x},0.2,0.1,{ratio}" for x, ratio in zip((-0.6, -0.2, 0.6), known)]
    header, other = "wind_from_deg,x_m,y_m,z_m,speed_ratio", "270,0.2,0.2,0.1,9"
    texelflow.write("aij_C_points.csv", "\n".join([header, other, *rows]))
    short = ["--resolution=4", "--set=time={spin_up: 0.25, duration: 0.25, average_from: 0}"]
    texelflow(*VALIDATE, "aij_c_45", "--data=.", *short, status=1)
    model = np.array([float(row["speed_m_s"]) / 2.4 for row in texelflow.table("validation/aij_c_45")])
    found = {name: float(row["value"]) for name, row in scores(texelflow).items()}
    assert found["correlation"] == pytest.approx(np.corrcoef(model, known)[0, 1], abs=1e-3)
    assert found["mean speed over the measured"] == pytest.approx(model.mean() / known.mean(), rel=1e-3)


@pytest.mark.plain
def test_the_askew_street_measures_the_drag_of_the_staircase(texelflow):
    """It misses its target of 10%. This keeps it from getting worse."""
    texelflow(*VALIDATE, "askew_street", status=1)
    (row,) = scores(texelflow).values()
    assert float(row["value"]) < 0.4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cavty_100"], "did you mean 'cavity_100'?"),
        (["aij_e"], "aij_e_north needs the measurements"),
        (["aij_a", "--data", "nowhere"], "there is no folder nowhere"),
        (["cavity", "--data", "."], "ghia1982_u.csv"),
    ],
)
def test_mistakes_are_explained(texelflow, arguments, words):
    assert words in texelflow(*VALIDATE, *arguments, status=2).stderr
