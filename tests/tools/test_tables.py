"""Tables and YAML as people write them: read right, or refused with the cause."""

import pytest
import yaml

ON_EARTH = """\
origin: {lon: -73.9856, lat: 40.7580}
domain: {cell: 8 m, cells: [32, 16, 10]}
wind: {speed: 5 m/s}
time: {duration: 1 s}
"""


def prepare(texelflow, table, *settings, status=0):
    texelflow.write("earth.yaml", ON_EARTH)
    (texelflow.folder / "table.csv").write_bytes(table.encode())
    return texelflow(
        "prepare",
        "earth.yaml",
        "--out=out",
        "--overwrite",
        *(f"--set={each}" for each in settings),
        status=status,
    )


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("X,Y,Z,name\n-73.9850,40.7581,2,school\n", []),
        ("X,Y,Z,name\n585675.06,4512399.90,2,school\n", ["crs=EPSG:32618"]),
        ("name;Longitude (°);Latitude (°);Height (m AGL)\nschool;-73,9850;40,7581;2", []),
        ('\ufeff"name",x [ft],y [ft],z [cm]\r\nschool,166.2,36.4,200\r\n', []),
        ('name,x,y,z,note\nschool,50.67,11.1,2,"by the gate,\nat the back"\n', []),
        ('name,x,y,z,note\nschool,50.67,11.1,2,on a 5" pole\n', []),
    ],
)
def test_a_probe_is_found(texelflow, table, settings):
    prepare(texelflow, table, "probes=table.csv", *settings)
    (probe,) = yaml.safe_load(texelflow.read("out/case.yaml"))["probes"]
    assert probe["name"] == "school" and probe["position"] == pytest.approx([50.67, 11.1, 2], abs=0.05)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('name,x,y,z,note\na,10,10,2,"tall mast\nb,20,10,2,ok\nc,30,10,2,ok\n', "table.csv:2: a quote opens"),
        (
            'name,x,y,z,note\na,10,10,2,ok\nb,20,10,2,"5\nc,30,10,2,6"\nd,40,10,2,ok',
            "table.csv:3: a quote opens",
        ),
        (
            "name,x,y,z\na,10,10,2\nb,20,10,2\na,30,10,2\n",
            "table.csv:4: a.name: the name 'a' is already taken, on line 2",
        ),
        (
            "name,x,y,z\na,10,10,2\nb,20,10,2\nTotal,30,20,4\n",
            "table.csv:4: the row 'Total' looks like a summary",
        ),
        ("X,Y,Z\n40.7581,-73.9850,2\n", "look like degrees"),
        ("X,Y,Z\n2.35221,48.85661,2\n2.35301,48.85702,2\n", "look like degrees"),
        ("X,Y,Z\n585667,4512397,2\n", "look like map coordinates"),
        ("x,y,z (storeys)\n10,10,2\n", "'z (storeys)' has an unknown unit"),
    ],
)
def test_an_ambiguous_table_of_probes_is_refused(texelflow, table, words):
    assert words in prepare(texelflow, table, "probes=table.csv", status=2).stderr


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("z (m),U (m/s),TKE (m2/s2)", "10,5,1.3666"),
        ("z (m),U (m/s),k (m²/s²)", "10,5,1.3666"),
        ("Height [m],Wind speed [m s-1],k [m^2 s^-2]", "10,5,1.3666"),
        ("z,U,sigma_u (m/s)", "10,5,1.2"),
        ("z,U,\N{GREEK SMALL LETTER SIGMA}u", "10,5,1.2"),
        ("z (ft),U (km/h),u' (cm/s)", "32.8084,18,120"),
        ("z,U,TI (%)", "10,5,24"),
        ("z,U,Iu", "10,5,0.24"),
    ],
)
def test_a_profile_keeps_its_turbulence_and_its_units(texelflow, header, row):
    log = prepare(texelflow, f"{header}\n{row}\n", "wind={profile: table.csv}").stderr
    (point,) = texelflow.table("out", "profile.csv")
    assert [float(value) for value in point.values()] == pytest.approx([10, 5, 1.2, 0.95, 0.625], rel=1e-3)
    assert "gusts" not in log


def test_a_profile_says_which_columns_it_does_not_know(texelflow):
    assert (
        "does not use 'Turbulenz'"
        in prepare(texelflow, "z,U,Turbulenz\n10,5,1\n", "wind={profile: table.csv}").stderr
    )
    assert "put % in" in prepare(texelflow, "z,U,TI\n10,5,24\n", "wind={profile: table.csv}", status=2).stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wind:\n  speed: 5\n  from:\n", "empty.yaml:5: wind.from: has no value"),
        ("wind:\n", "empty.yaml:3: wind: has no value"),
        ("sources: [{position: [0, 0, 1], rate: 1, end: }]", "end: has no value"),
        ("sources:\n#  - {position: [0, 0, 1], rate: 1}\noutput:\n", None),
        ("wind: {speed: 5, from: null}", None),
    ],
)
def test_an_empty_value_is_refused_unless_it_is_a_list_or_section(texelflow, text, words):
    texelflow.write("empty.yaml", "domain: {cell: 1, cells: [8, 8, 8]}\ntime: {duration: 1}\n" + text)
    assert (words or "") in texelflow("check", "empty.yaml", "--backend=cpu", status=2 if words else 0).stderr
