"""A program's loops, reductions, field sizes, and files in and out."""

import io
import math

import numpy as np
import pytest
import yaml
from conftest import EXAMPLES
from PIL import Image

ADD = {"file": "add.h", "writes": "a"}
NOTHING = [{"set": "unused", "to": 0}]


@pytest.fixture
def run(texelflow, cpu):
    texelflow.write(
        "add.h",
        "FN void kernel(Cell cell, Parameters p) { store(cell, 0, load(cell, A, 0, 0, 0, 0) + p.k); }",
    )

    def run(kernels=NOTHING, on=cpu, status=0, ranks=0, **keys):
        program = {
            "fields": {"a": None},
            "parameters": {"k": 1},
            "output": {"arrays": "all"},
            "kernels": kernels,
            **keys,
        }
        texelflow.write("mine.yaml", yaml.safe_dump(program, sort_keys=False))
        result = on.run("mine.yaml", status=status, ranks=ranks)
        return result.stderr if status else np.load(texelflow.folder / "out/a.npy")

    return run


def from_file(name, **keys):
    return {"a": {"initial": {"file": name}, **keys}}


def test_loops_count_nest_and_end(run, texelflow):
    inner = {"repeat": "i", "counter": "j", "kernels": [{"set": "k", "to": "10 * i + j + step"}, ADD]}
    loop = {
        "repeat": 99,
        "counter": "i",
        "until": "top >= 100 * (step + 1)",
        "kernels": [inner, {"set": "top", "greatest": "a"}],
    }
    assert run([loop], lattice=[3], steps=2).tolist() == [10 + 41 + 93 + 11 + 43 + 96] * 3
    assert texelflow.summary("out")["parameters"] == {"k": 33, "i": 3, "j": 2, "top": 294}


@pytest.mark.parametrize("shape", [(70001,), (3, 300, 37), (600, 2)])
def test_a_sum_is_exact_on_any_ranks(run, texelflow, target, shape):
    rng = np.random.default_rng(2)
    values = (rng.normal(size=shape) * 10.0 ** rng.integers(-25, 37, shape)).astype(np.float32)
    flat = values.reshape(-1)
    flat[1::2] = np.where(abs(flat[:-1:2]) > 1, -flat[:-1:2], 0)[::-1]  # the large ones cancel
    flat[-1] *= len(flat) % 2 == 0
    np.save(texelflow.folder / "a.npy", values)
    totals = [{"set": name, name: "a"} for name in ("sum", "least", "greatest")]
    for ranks in (0, 3):
        run(totals, target, ranks=ranks, fields=from_file("a.npy", channels=1), parameters={})
        found = texelflow.summary("out")["parameters"]
        assert found["sum"] == pytest.approx(math.fsum(flat), rel=1e-9) and abs(found["sum"]) < 1e3
        assert (found["least"], found["greatest"]) == pytest.approx((flat.min(), flat.max()), rel=1e-9)


@pytest.mark.parametrize(
    ("faces", "shape"), [("periodic", (3, 70001)), ("nearest", (3, 70001)), ("periodic", (1027, 5))]
)
def test_folded_rows_and_coarsened_columns_have_no_seam(run, texelflow, target, faces, shape):
    texelflow.write(
        "add.h",
        "FN void kernel(Cell cell, Parameters p) {"
        "store(cell, 0, load(cell, A, 0, -2, 1, 0) - load(cell, A, 0, 1, 0, 0)); }",
    )
    values = np.random.default_rng(3).integers(0, 99, shape)
    np.save(texelflow.folder / "a.npy", values)
    found = run([ADD], target, fields=from_file("a.npy", ghost=2, faces=faces), steps=2)
    for _ in range(2):
        padded = np.pad(values, 2, "wrap" if faces == "periodic" else "edge")
        values = padded[3:-1, :-4] - padded[2:-2, 3:-1]
    assert (found == values).all()


@pytest.mark.parametrize(
    ("kernels", "status", "words"),
    [
        (
            [{"repeat": 5, "until": "k < 1e-12", "kernels": [ADD]}],
            4,
            "`k < 1e-12` does not hold after the 5 turns that `repeat` allows, with k = 1",
        ),
        ([{"repeat": 5, "until": "kk < 1", "kernels": [ADD]}], 2, "did you mean 'k'"),
        ([{"repeat": 5, "until": "p.k < 1", "kernels": [ADD]}], 2, "no 'p.'"),
        ([{"repeat": 5, "until": "k", "kernels": [ADD]}], 2, "comparison"),
        ([{"until": "k < 1", "kernels": [ADD]}], 2, "needs `repeat`"),
        ([{"repeat": "nx / 3", "kernels": [ADD]}], 4, "whole number"),
        ([{"set": "k", "to": "1 / (k - 1)"}], 4, "is not finite, with k = 1"),
        ([{"set": "k", "sum": "a", "to": 1}], 2, "either"),
        ([{"set": "k", "sum": "a", "channel": 1}], 2, "no channel 1"),
        ([{"set": "k", "sum": "b"}], 2, "no field 'b'"),
        ([{"set": "step", "to": 1}], 2, "another name"),
        ([{**ADD, "reads": {"a": "small"}}], 2, "another size"),
    ],
)
def test_a_bad_list_of_kernels_is_explained(run, kernels, status, words):
    message = run(kernels, status=status, lattice=[4], fields={"a": None, "small": {"cells": [2]}})
    assert words in message and ("mine.yaml:" in message or "add.h:1" in message)


@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8", "i1", ">i2", "<u4", "<i8", "?"])
def test_an_array_is_read_however_numpy_saved_it(run, texelflow, kind):
    values = (np.arange(2 * 5 * 6 * 3).reshape(2, 5, 6, 3) % 100 - 9 * ("u" not in kind)).astype(kind)
    np.save(texelflow.folder / "a.npy", np.asfortranarray(values) if ">" in kind else values)
    assert (run(fields=from_file("a.npy")) == values).all()
    assert texelflow.summary("out")["cells"] == [6, 5, 2]


@pytest.mark.parametrize(
    ("mode", "channels"), [("RGB", 3), ("RGBA", 0), ("P", 0), ("L", 3), ("LA", 1), ("I;16", 0), ("1", 0)]
)
def test_an_image_is_read_however_it_was_saved_and_stays_upright(run, texelflow, mode, channels):
    grey = np.where(np.arange(35).reshape(5, 7) < 9, 255, 0).astype(np.uint8)
    image = (
        Image.fromarray(grey.astype(np.uint16) * 257)
        if mode == "I;16"
        else Image.fromarray(grey).convert(mode)
    )
    image.save(texelflow.folder / "in.PNG", "png")
    found = run(
        fields=from_file("in.PNG", **({"channels": channels} if channels else {})),
        output={"arrays": ["a"], "images": ["a"]},
    )
    assert found.size == 35 * (channels or (3 if mode in ("RGBA", "P") else 1))
    assert (np.atleast_3d(found) == grey[::-1, :, None] / 255).all()
    assert (np.asarray(Image.open(texelflow.folder / "out/a.png").convert("L")) == grey).all()


def test_a_pattern_is_read_as_editors_save_it(run, texelflow):
    texelflow.write("a.cells", "\ufeff!Name: a glider\r\n!\r\n.O\r\n\r\n..O  \r\nOOO\r\n\r\n")
    assert run(fields=from_file("a.cells")).tolist() == [[1, 1, 1], [0, 0, 1], [0, 0, 0], [0, 1, 0]]
    assert run(fields=from_file("a.cells"), lattice=[7, 8])[2].tolist() == [0, 0, 1, 1, 1, 0, 0]


def saved(values):
    file = io.BytesIO()
    np.save(file, values)
    return file.getvalue()


PHOTO = (EXAMPLES / "filter.png").read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "keys", "words"),
    [
        (
            "a.npy",
            saved(np.zeros((6, 5))),
            {"cells": [6, 5]},
            "the shape (6, 5), and the field has 6 x 5 x 1 cells",
        ),
        ("a.npy", saved(np.zeros((6, 5, 3))), {}, "may be x or the channels"),
        ("a.npy", saved(np.zeros((6, 5, 3))), {"channels": 2}, "2 channels"),
        ("a.npy", saved(np.array(["text"])), {}, "its type, <U4,"),
        ("a.npy", saved(np.array([{}])), {}, "its type, |O,"),
        ("a.npy", saved(np.zeros(0)), {}, "none empty"),
        ("a.npy", saved(np.zeros(9))[:-1], {}, "cut short"),
        ("a.npy", PHOTO, {}, "not a .npy"),
        ("a.png", PHOTO[:999], {}, "cannot be read as a PNG"),
        ("a.png", b"\xff\xd8\xff\xe0 a JPEG by another name", {}, "cannot be read as a PNG"),
        ("a.png", PHOTO, {"channels": 1}, "needs 3 channels"),
        ("a.png", PHOTO, {"cells": [24, 15]}, "has 240 x 150 cells"),
        ("a.cells", b"!\n.O\n2o$b\n", {}, "line 3"),
        ("a.cells", b"OOO\n", {"cells": [2]}, "has 3 x 1 cells"),
        ("a.jpg", b"", {}, ".npy, .png or .cells"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_file_of_the_wrong_shape_or_type_is_explained(run, texelflow, name, content, keys, words):
    (texelflow.folder / name).write_bytes(content)
    message = run(status=2, fields=from_file(name, **keys))
    assert "mine.yaml:" in message and words in message
    assert not (texelflow.folder / "out").exists()


def test_a_nan_in_a_file_is_located(run, texelflow):
    np.save(texelflow.folder / "a.npy", [0, 1, np.nan])
    assert "not finite at the cell (2, 0, 0). Its file" in run(status=4, fields=from_file("a.npy"))


def test_a_row_is_plotted_as_a_line_and_a_film_has_every_frame(run, texelflow):
    output = {"arrays": "all", "images": ["a"], "films": ["a"], "every": 2, "fields": ["line"]}
    fields = {"a": None, "line": {"cells": [100000], "initial": "x == 77777"}}
    run([ADD], lattice=[4, 2], steps=5, parameters={"k": 0.2}, output=output, fields=fields)
    film = Image.open(texelflow.folder / "out/film_a.png")
    greys = [film.seek(i) or film.convert("L").getpixel((9, 9)) for i in range(film.n_frames)]
    assert greys == [0, 102, 204, 255]
    is_curve = (np.asarray(Image.open(texelflow.folder / "out/field_line.png")) == (0, 0x72, 0xB2)).all(-1)
    assert is_curve.any(0).sum() > 600 and is_curve.any(1).sum() > 150  # the line, and its one peak


def test_an_edited_array_is_neither_replaced_nor_removed(run, texelflow):
    edited = run([ADD], lattice=[600, 600], steps=1)
    edited[-1, -1] = 7  # beyond the file's first megabyte
    np.save(texelflow.folder / "out/a.npy", edited)
    assert "a.npy has been changed" in run([ADD], status=2, lattice=[600, 600], steps=1)
    assert (run([ADD], lattice=[4], steps=1, output={}) == edited).all()


def test_what_would_fail_later_is_refused_at_once(run):
    assert "macro" in run(status=2, lattice=[4], fields={"channels": {}})
    assert "pixels along a side" in run(
        status=2, lattice=[1100000], fields={"u": {}}, output={"images": "all"}
    )


def test_an_example_goes_to_a_folder_and_replaces_nothing(texelflow):
    assert texelflow("example", "life", "--out=game").stdout.split() == [
        f"game/life.{e}" for e in ("cells", "h", "yaml")
    ]
    texelflow.write("game/life.yaml", "mine")
    assert "--overwrite" in texelflow("example", "life", "--out=game", status=2).stderr
    assert texelflow.read("game/life.yaml") == b"mine"
