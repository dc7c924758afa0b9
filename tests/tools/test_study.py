"""`texelflow study`: runs, climates, criteria and what it writes."""

import datetime
import html
import json
import shutil

import numpy as np
import pytest
from conftest import Shell
from osgeo import gdal

SITE = """\
domain: {cells: [36, 36, 10], cell: 2 m, centre: [0, 0]}
geometry:
  - {name: hall, box: {min: [-10, -6, 0], max: [-2, 6, 8]}}
  - {name: shed, box: {min: [4, -10, 0], max: [10, -6, 4]}}
  - {tree: [-4, 12], height: 8 m}
sources: [{name: vent, position: [1, 0, 1.5], rate: 1 g/s}]
probes:
  - {name: "door <east>", position: [-1, 2, 1.5]}
  - {name: corner, position: [-11, -8, 1.5]}
  - {name: plot, position: [7, 7, 1.5]}
  - {name: roof, position: [-6, 0, 12]}
time: {spin_up: 6 s, duration: 10 s, average_from: 2 s}
output: {maps: {extent: {centre: [0, 0], radius: 20}}}
climate: {file: hours.csv}
study:
  directions: 3
  comfort: [lawson_2001, city_of_london, nen_8100]
  scenarios:
    existing: {}
    proposed: {add: [{box: {min: [4, 4, 0], max: [10, 10, 12]}}], remove: shed}
  air_quality: {percentiles: [98], background: 20 ug/m3}
"""
HOURS = [datetime.datetime(2023, 1, 1) + datetime.timedelta(hours=i) for i in range(8760)]
SEASONS = np.array([("winter", "spring", "summer", "autumn")[hour.month % 12 // 3] for hour in HOURS])


def weather(scale=5.0):
    """A year of speeds and bearings, with windy winters, calms, and most wind from the south-west."""
    random = np.random.default_rng(7)
    speeds = scale * random.weibull(2, 8760) * np.where(SEASONS == "winter", 1.25, 0.95)
    speeds[random.random(8760) < 0.04] = 0
    return speeds.round(3), (np.degrees(random.vonmises(np.radians(225), 0.8, 8760)) % 360).round(1)


def as_csv(speeds, bearings, header="time,speed_m_s,from_deg", time="%Y-%m-%d %H:%M"):
    rows = (f"{hour:{time}},{speed},{bearing}" for hour, speed, bearing in zip(HOURS, speeds, bearings))
    return "\n".join([header, *rows, ""])


def as_epw(speeds, bearings, latitude=41.9):
    header = [
        f"LOCATION,Town,,,,0,{latitude},0,0,0",
        *["COMMENTS 1,"] * 6,
        "DATA PERIODS,1,1,Data,Sunday,1/1,12/31",
    ]
    rows = (
        f"{hour:%Y,%m,%d},{hour.hour + 1},0,?,{'0,' * 14}{bearing},{speed}{',0' * 13}"
        for hour, speed, bearing in zip(HOURS, speeds, bearings)
    )
    return "\n".join([*header, *rows, ""])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("study"))
    shell.write("site.yaml", SITE)
    shell.write("hours.csv", as_csv(*weather()))
    shell("study", "site.yaml", "--backend=cpu")
    return shell


@pytest.fixture
def study(finished, texelflow):
    """A copy of the finished study, which a test may change."""
    shutil.copytree(finished.folder, texelflow.folder, dirs_exist_ok=True)
    return texelflow


def again(shell, *settings, **options):
    return shell(
        "study", "site.yaml", "--backend=cpu", "--resume", *(f"--set={s}" for s in settings), **options
    )


# Of one scenario and the cheapest criterion, where only the climate matters.
BRIEF = ["study.comfort=[{name: own, classes: [{name: calm, speed: 3}]}]", "study.air_quality={}"]


def hourly(shell, scenario, receptor, speeds, bearings):
    """The mean speed, its RMS and the concentration at a receptor in each hour, from the runs' own tables."""
    runs = sorted((shell.folder / "site/runs" / scenario).iterdir())
    records = np.array([json.loads((run / "site.json").read_text())["receptors"][receptor] for run in runs])
    means = [next(r for r in shell.table(run) if r["name"] == NAMES[receptor]) for run in runs]
    assert records[:, 0] == pytest.approx([float(row["speed_m_s"]) for row in means])
    station = 5 / (0.1 / 0.03) ** 0.07 / np.log1p(10 / 0.1) * np.log1p(10 / 0.03)
    own = records[np.round(bearings / 360 * len(runs)).astype(int) % len(runs)]
    return (
        own[:, 0] * speeds / station,
        own[:, 1] * speeds / station,
        own[:, 3] * station / np.maximum(speeds, 0.75),
    )


NAMES = ["door <east>", "corner", "plot", "roof"]
LAWSON = {"sitting": (4, 0.05), "standing": (6, 0.05), "strolling": (8, 0.05), "walking": (10, 0.05)}
LONDON = {
    "frequent sitting": (2.5, 0.05),
    "occasional sitting": (4, 0.05),
    "standing": (6, 0.05),
    "walking": (8, 0.05),
}
NEN = {"A": (5, 0.025), "B": (5, 0.05), "C": (5, 0.1), "D": (5, 0.2)}
SAFETY = {
    "lawson_2001": ({"safe": (15, 0.00023), "unsafe for the frail": (20, 0.00023)}, "unsafe"),
    "city_of_london": ({"safe": (15, 0.00022)}, "unsafe"),
    "nen_8100": ({"safe": (15, 0.0005), "limited risk": (15, 0.003)}, "dangerous"),
}


def classes(speeds, table, last, margin):
    """By counting hours. There are two if the speeds lie within the margin of a limit."""
    return {
        next(
            (name for name, (limit, share) in table.items() if np.mean(factor * speeds > limit) <= share),
            last,
        )
        for factor in (1 - margin, 1, 1 + margin)
    }


@pytest.mark.plain
def test_classes_are_those_of_counting_the_hours(study):
    seen = set()
    for scale in (3, 6, 10):
        speeds, bearings = weather(scale)
        study.write("hours.csv", as_csv(speeds, bearings))
        assert "6 of the 6 runs are done" in again(study).stdout
        for row in study.table("site", "receptors.csv"):
            if row["scenario"] != "existing" or row["season"] == "worst":
                continue
            mean, rms, _ = hourly(study, "existing", NAMES.index(row["name"]), speeds, bearings)
            gusty = np.maximum(mean, (mean + 3.5 * rms) / 1.85)
            hours = (row["season"] == SEASONS) | (row["season"] == "year")
            assert float(row["speed_5_percent_m_s"]) == pytest.approx(
                np.quantile(mean[hours], 0.95), rel=0.02
            )
            assert float(row["share_over_5_m_s"]) == pytest.approx(np.mean(mean[hours] > 5), abs=0.005)
            for name, speed, table, last in (
                ("lawson_2001", gusty, LAWSON, "uncomfortable"),
                ("city_of_london", gusty, LONDON, "uncomfortable"),
                ("nen_8100", mean, NEN, "E"),
            ):
                assert row[name] in classes(speed[hours], table, last, 0.02)
                # Two hours of a year are a small sample.
                assert row[f"{name}_safety"] in classes(speed, *SAFETY[name], 0.12)
                seen |= {(name, row[name]), (name, row[f"{name}_safety"])}
    assert len(seen) >= 21  # of the 23


def test_the_worst_season_is_the_worst_of_four(finished):
    rows = [r for r in finished.table("site", "receptors.csv") if r["scenario"] == "existing"]
    order = [*LONDON, "uncomfortable"]
    for name in NAMES:
        own = {r["season"]: order.index(r["city_of_london"]) for r in rows if r["name"] == name}
        assert own["worst"] == max(own[season] for season in set(SEASONS))


def test_concentrations_are_those_of_counting_the_hours(finished):
    row = finished.table("site", "receptors.csv")[0]
    speeds, bearings = weather()
    concentration = hourly(finished, "existing", 0, speeds, bearings)[2]
    assert float(row["c_mean_kg_m3"]) == pytest.approx(concentration.mean() + 20e-9, rel=0.02)
    assert float(row["c_p98_kg_m3"]) == pytest.approx(np.quantile(concentration, 0.98) + 20e-9, rel=0.05)


@pytest.mark.plain
def test_an_open_field_has_the_stations_own_wind(texelflow):
    speeds, bearings = weather()
    speeds = (speeds / 0.5144).round() * 0.5144  # whole knots, and tens of degrees
    texelflow.write("station.epw", as_epw(speeds.round(1), bearings.round(-1)))
    texelflow.write(
        "field.yaml",
        """\
domain: {cells: [40, 24, 16], cell: 4 m, centre: [0, 0]}
wind: {roughness: 0.03 m}
probes: [{position: [0, 0, 10]}]
time: {duration: 150 s, average_from: 0 s}
climate: {file: station.epw}
study: {directions: 6}
""",
    )
    texelflow("study", "field.yaml", "--backend=cpu")
    year = texelflow.table("field", "receptors.csv")[0]
    assert float(year["speed_5_percent_m_s"]) == pytest.approx(np.quantile(weather()[0], 0.95), rel=0.03)
    assert float(year["share_over_5_m_s"]) == pytest.approx(np.mean(weather()[0] > 5), rel=0.03)


def test_maps_have_every_pixel_of_open_air_and_their_colours(finished):
    paths = list((finished.folder / "site/maps").glob("proposed_*.tif"))
    assert len(paths) == 15
    for path in paths:
        file = gdal.Open(str(path))
        band, (west, side, _, north, _, _) = file.GetRasterBand(1), file.GetGeoTransform()
        known = band.GetMaskBand().ReadAsArray() > 0
        y, x = (np.indices(known.shape) + 0.5) * side
        x, y = west + x, north - y
        built = (abs(x + 6) < 4) & (abs(y) < 6) | (abs(x - 7) < 3) & (abs(y - 7) < 3)
        built |= (abs(x - 7) < 3) & (abs(y + 8) < 2) & ("change" in path.name)
        assert (known == (np.hypot(x, y) <= 20) & ~built).all(), path.name
    band = (file := gdal.Open(str(finished.folder / "site/maps/existing_nen_8100.tif"))).GetRasterBand(1)
    assert band.GetColorTable().GetColorEntry(1) == (0x45, 0x75, 0xB4, 255)


def test_a_receptor_that_is_built_over_has_no_results(finished):
    plot = {r["scenario"]: r for r in finished.table("site", "receptors.csv") if r["name"] == "plot"}
    assert plot["existing"]["nen_8100"] in "ABCDE"
    assert plot["proposed"]["speed_5_percent_m_s"] == plot["proposed"]["nen_8100"] == ""
    page = finished.read("site/study.html").decode()
    assert "built over" in page
    assert "<east>" not in page
    assert "door <east>" in html.unescape(page)
    assert "not met" in page


@pytest.mark.plain
def test_ranks_take_whole_runs_and_resume_repeats_only_what_has_changed(study):
    before = study.read("site/receptors.csv")
    shutil.rmtree(study.folder / "site/runs/existing/120.0")
    (study.folder / "site/runs/proposed/000.0/site.npy").unlink()
    assert "4 of the 6 runs are done" in again(study, ranks=2).stdout
    assert study.read("site/receptors.csv") == before
    assert study.summary("site/runs/existing/120.0")["ranks"] == 1


@pytest.mark.plain
def test_runs_that_overlap_equal_those_that_do_not_and_a_longer_one_keeps_its_gusts(study):
    """Runs with checkpoints are taken one at a time."""
    alone = ["output.checkpoint={}", "study.scenarios={existing: {}}", *BRIEF]
    before = study.summary("site/runs/existing/120.0")["state_hash"]
    shutil.rmtree(study.folder / "site/runs/existing/120.0")
    again(study, alone[0], *BRIEF)
    assert study.summary("site/runs/existing/120.0")["state_hash"] == before
    again(study, *alone, "time.duration=11 s")
    periods = [study.read(f"site/runs/existing/{run}/case.yaml") for run in ("120.0", "240.0")]
    assert b"period: 8 s" in periods[0] and b"period: 9 s" in periods[1]


@pytest.mark.plain
def test_a_changed_scenario_is_run_again(study):
    taller = "study.scenarios.proposed.add=[{box: {min: [4, 4, 0], max: [10, 12, 12]}}]"
    assert "3 of the 6 runs are done" in again(study, taller, *BRIEF).stdout


@pytest.mark.plain
def test_a_run_that_fails_is_named_and_leaves_no_report(study):
    shutil.rmtree(study.folder / "site/runs/proposed/240.0")
    study.write("site/runs/proposed/240.0", "in the way")
    assert "proposed from 240°" in again(study, status=2).stderr
    assert study.summary("site")["status"] == "failed"
    (study.folder / "site/runs/proposed/240.0").unlink()
    assert "5 of the 6 runs are done" in again(study, *BRIEF).stdout


def test_a_finished_study_is_not_overwritten_unasked(study):
    assert "--overwrite" in study("study", "site.yaml", "--backend=cpu", status=2).stderr


def winds(shell, name, content):
    shell.write(name, content)
    again(shell, f"climate.file={name}", *BRIEF)
    rows = shell.table("site", "receptors.csv")
    return {
        r["season"]: float(r["speed_5_percent_m_s"])
        for r in rows
        if r["name"] == "roof" and r["scenario"] == "existing"
    }


@pytest.mark.plain
def test_each_form_of_a_climate_gives_the_same_wind(study):
    speeds, bearings = weather()
    clean = winds(study, "clean.csv", as_csv(speeds, bearings))
    assert clean["winter"] > 1.2 * clean["summer"]
    assert winds(study, "north.epw", as_epw(speeds, bearings)) == clean
    assert winds(study, "south.epw", as_epw(speeds, bearings, -33.9))["summer"] == clean["winter"]
    german = as_csv(3.6 * speeds, bearings, "Date,Wind speed (km/h),Direction", "%d/%m/%Y")
    assert winds(study, "german.csv", german.replace(",", ";").replace(".", ",")) == pytest.approx(
        clean, rel=2e-3
    )
    # Half of the winter is missing, and it still counts for a quarter of the year.
    gaps = np.where((SEASONS == "winter") & (np.arange(8760) % 2 == 0), 999, speeds)
    assert winds(study, "gaps.csv", as_csv(gaps, bearings))["year"] == pytest.approx(clean["year"], rel=0.015)


def test_weibull_sectors_give_their_own_quantile(study):
    found = winds(study, "sectors.csv", "from_deg,share,c_m_s,k\n120,90,6,2\n")["year"]
    ratio = hourly(study, "existing", 3, np.ones(1), np.full(1, 120))[0][0]
    assert found == pytest.approx(ratio * 6 * np.sqrt(np.log(0.9 / 0.05)), rel=2e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time,speed_m_s,from_deg\n2024-01-01,3,10\n2024-01-02,-3,10\n", "bad.csv:3"),
        ("time,speed_m_s,from_deg\n2024-01-01,3,400\n", "no bearing"),
        ("time,speed_m_s,from_deg\n01/02/2024,3,40\n", "ambiguous"),
        ("time,speed_m_s,from_deg\n2024-01-01,0,0\n", "no row has both"),
        ("from_deg,share,c_m_s,k\n0,0.2,5,2\n", "add up to 0.2"),
        ("a,b\n1,2\n", "no header row"),
        ("speed_m_s,from_deg\n3,10\n\uff13,10\n", "bad.csv:3"),
    ],
)
def test_a_bad_climate_gets_its_cause(texelflow, content, message):
    texelflow.write("site.yaml", SITE)
    texelflow.write("bad.csv", content)
    assert message in texelflow("study", "site.yaml", "--set=climate.file=bad.csv", status=2).stderr
    assert not (texelflow.folder / "site").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("study.comfort=[lawson]", "lawson_2001"),
        ("study.scenarios={a: {remove: barn}}", "no entry of 'geometry' has the name 'barn'"),
        ("study.scenarios={a/b: {}}", "part of files' names"),
        ("sources.0.end=3", "release all year"),
        ("sources.0.heat=1 MW", "rises or sinks"),
        ("probes.0.position=[-6, 0, 2]", "in every scenario"),
    ],
)
def test_a_bad_study_gets_its_cause(texelflow, setting, message):
    texelflow.write("site.yaml", SITE)
    texelflow.write("hours.csv", as_csv(*weather()))
    assert message in texelflow("study", "site.yaml", f"--set={setting}", status=2).stderr


@pytest.mark.plain
def test_each_gas_has_its_own_columns_maps_and_background(study):
    one = study.table("site", "receptors.csv")[0]
    vent = "position: [1, 0, 1.5], rate:"
    again(
        study,
        "gases={soot: {}, no2: {molar_mass: 46 g/mol, passive: true}}",
        f"sources=[{{gas: soot, {vent} 3 g/s}}, {{gas: no2, {vent} 1 g/s}}]",
        "study.air_quality.background={no2: 10.49 ppb}",
        "study.comfort=[]",
        "study.scenarios.proposed={add: [{box: {min: [4, 4, 0], max: [10, 10, 12]}}]}",
    )
    row = study.table("site", "receptors.csv")[0]
    assert float(row["no2_c_p98_kg_m3"]) == pytest.approx(float(one["c_p98_kg_m3"]), rel=1e-3)
    assert float(row["soot_c_mean_kg_m3"]) == pytest.approx(
        3 * (float(one["c_mean_kg_m3"]) - 20e-9), rel=1e-3
    )
    soot, no2 = (
        gdal.Open(str(study.folder / f"site/maps/existing_{gas}_c_mean.tif")).ReadAsArray()
        for gas in ("soot", "no2")
    )
    assert np.nanmax(soot) == pytest.approx(3 * (np.nanmax(no2) - 20e-9), rel=1e-3)
