"""bench, compare and devices. No test here depends on how fast anything is."""

import json
import os
import re
from html.parser import HTMLParser

import pytest

pytestmark = pytest.mark.plain

SMALL = ["--size", 16]
SOFTWARE = ["--backend", "fragment", "--device", "software"]


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_bench_checks_what_it_times(texelflow):
    report = texelflow("bench", "--backend", "cpu", *SMALL).stdout
    assert "of the copy" in report and "of the exact one" in report


@pytest.mark.parametrize(
    ("options", "ranks", "update"),
    [(["--backend", "cpu"], 2, 153), ([*SOFTWARE, "--storage", "moments", "--precision", "fp16"], 0, 41)],
)
def test_bench_prints_json(texelflow, options, ranks, update):
    report = json.loads(texelflow("bench", *options, *SMALL, "--json", ranks=ranks).stdout)
    flow, copy = report["flow"], report["copy"]
    assert (flow["bytes_per_update"], copy["bytes_per_update"]) == (update, update - 1)
    assert 0 < flow["mlups_least"] <= flow["mlups"] <= flow["mlups_most"]
    assert flow["gb_s"] == pytest.approx(flow["mlups"] * update / 1000, rel=1e-4)
    assert report["share_of_copy"] == pytest.approx(flow["gb_s"] / copy["gb_s"], rel=1e-4)
    assert report["cells"] == [16, 16, 16] and len(report["devices"]) == max(ranks, 1)
    assert 0 < report["wave_error"] < 0.02


def test_compare_runs_each_storage_and_precision_beside_the_cpu(texelflow):
    texelflow("compare", *SOFTWARE, *SMALL)
    rows = {
        (r["backend"], r["storage"], r["precision"]): r for r in texelflow.table("compare", "compare.csv")
    }
    storages = ("populations", "moments")
    assert set(rows) == {("cpu", s, "fp32") for s in storages} | {
        ("fragment", s, p) for s in storages for p in ("fp32", "fp16")
    }
    assert all(float(row["mlups"]) > 0 and not row["note"] for row in rows.values())
    assert float(rows["cpu", "populations", "fp32"]["difference"]) == 0
    for storage in storages:
        floats, halves = rows["fragment", storage, "fp32"], rows["fragment", storage, "fp16"]
        assert float(floats["difference"]) < 1e-5 < float(halves["difference"]) < 0.02
        assert float(halves["bytes_per_cell"]) < 0.6 * float(floats["bytes_per_cell"])
        assert float(floats["compile_s"]) > 0 and "pipe" in floats["device"]
    assert float(rows["fragment", "populations", "fp32"]["readback_s"]) > 0

    page = Page(texelflow.read("compare/compare.html"))
    assert page.tags.count("figure") == 7 and "circle" in page.tags
    assert not page.attributes & {"src", "href"} and "script" not in page.tags
    assert "--backend asks for fragment" in page.text and not re.search(r"\b(nan|inf)\b", page.text)


@pytest.mark.parametrize("domain", [[], ["--set", "domain={centre: [30, -10], size: [80, 48, 24], cell: 2}"]])
def test_compare_coarsens_a_case_and_keeps_its_name_as_text(texelflow, domain):
    name = "<b>&amp;.yaml"
    texelflow.write(name, texelflow.read("town.yaml").decode())
    texelflow("compare", name, "--backend", "cpu", *domain)
    rows = texelflow.table("compare", "compare.csv")
    assert [(row["cells_x"], row["cells_z"]) for row in rows] == [("10", "3"), ("20", "6"), ("40", "12")] * 2
    assert all(float(row["difference"]) < 1e-5 for row in rows)
    page = Page(texelflow.read("compare/compare.html"))
    assert name in page.text and "b" not in page.tags


def test_compare_reports_a_case_that_diverges_and_a_storage_that_it_cannot_use(texelflow):
    unstable = [
        "--set",
        "fluid={turbulence: none, collision: bgk}",
        "--set",
        "geometry=[{box: {min: [16, -99, 0], max: [20, 99, 20]}}]",
    ]
    assert "diverged" in texelflow("compare", "town.yaml", "--backend", "cpu", *unstable, status=4).stderr
    rows = texelflow.table("compare", "compare.csv")
    assert "diverged" in rows[2]["note"] and "needs --storage populations" in rows[-1]["note"]
    assert not rows[2]["mlups"] and not rows[-1]["mlups"]


def test_a_comparison_is_replaced_only_when_asked(texelflow):
    (texelflow.folder / "compare").mkdir()
    texelflow.write("compare/compare.html", "mine")
    assert "--overwrite" in texelflow("compare", "--backend", "cpu", *SMALL, status=2).stderr
    assert texelflow.read("compare/compare.html") == b"mine"
    texelflow("compare", "--backend", "cpu", *SMALL, "--overwrite")
    assert b"<svg" in texelflow.read("compare/compare.html")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["bench", "--device", 99], 3, "no device '99'"),
        (["compare", "--device", 99], 3, "no device '99'"),
        (["compare", "town.yaml", "--size", 32], 2, "domain.cell"),
        (["compare", "--set", "domain.cell=2"], 2, "none is given"),
        (["bench", "--scaling", "--json"], 2, "no --json"),
        (["bench", "--backend", "cpu", "--precision", "fp16"], 2, "has no fp16"),
    ],
)
def test_nothing_is_substituted(texelflow, arguments, status, words):
    assert words in texelflow(*arguments, status=status).stderr
    assert not (texelflow.folder / "compare").exists()


def test_the_largest_cube_of_devices_is_the_one_that_check_accepts(texelflow):
    host = texelflow("devices").stdout.split("host processor")[1]
    side = int(re.search(r"fp32: passes the self-test; .* (\d+) with populations", host)[1])
    for share, status in ((0.9, 0), (1.1, 3)):  # the free memory changes meanwhile
        texelflow.write(
            "cube.yaml",
            {
                "domain": {"cell": 1, "cells": [int(share * side)] * 3},
                "faces": dict.fromkeys("xyz", "periodic"),
                "time": {"duration": 1},
                "output": {"fields": "none", "maps": "none"},
            },
        )
        texelflow("check", "cube.yaml", "--backend", "cpu", status=status)


def test_devices_names_a_driver_file_that_is_missing(texelflow):
    listing = texelflow("devices", env={**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "gone.json"}).stdout
    assert re.search(r"No fragment: .*gone\.json", listing)
