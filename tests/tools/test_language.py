"""A kernel gives one result on every back end, or one message with its line."""

import math
import random

import numpy as np
import pytest
from PIL import Image

MAIN = "FN void kernel(Cell cell, Parameters p) {{\n{}\n}}\n"
X = np.arange(8)
HERE = "load(cell, A, 0, 0, 0, 0)"


def wrapped(value):
    return (value + 2**31) % 2**32 - 2**31


def run(texelflow, target, body, before="", channels=1, lattice=(8, 4), steps=1, **how):
    """The body starts in line 2, unless something comes before. It writes b, and a is x + 10 y."""
    texelflow.write("mine.h", before + MAIN.format(body))
    fields = {"a": {"initial": "x + 10 * y"}, "b": {"channels": channels}}
    kernels = [{"file": "mine.h", "writes": "b"}]
    output = {"fields": "none", "arrays": ["b"]}
    texelflow.write(
        "mine.yaml",
        {"lattice": list(lattice), "fields": fields, "kernels": kernels, "steps": steps, "output": output},
    )
    result = target.run("mine.yaml", **how)
    return result.stderr if result.returncode else np.load(texelflow.folder / "out/b.npy")


# Statements that set v, and its values along x.
RESULTS = [
    ("int s = cell.x * 1103515245 + 12345; v = s > 0 ? 1.0 : 0.0;", wrapped(X * 1103515245 + 12345) > 0),
    ("float w[2]; w[0] = 2.0; w[1] = 1.0; order(w); v = w[0];", 2),
    ("float w[1]; w[0] = 1.0; if (cell.x < 3) set(w); v = w[0];", 1),
    ("float sum; for (int i = -1; i <= 1; i++) sum += FLOAT(cell.x + i); v = sum;", 3 * X),
    ("Pair q; float w[99]; w[cell.x] += 2.0; v = q.a + q.w[1] + w[cell.x] + w[98];", 2),
    ("for (int i = 0; i < 100000; i++) v += 1.0;", 100000),
    (
        "v = (cell.x - 4) / 3 + 10 * ((cell.x - 4) % 3) + 100 * mod(cell.x - 4, 3);",
        np.trunc((X - 4) / 3) + 10 * np.fmod(X - 4, 3) + 100 * ((X - 4) % 3),
    ),
    ("v = FLOAT(INT(1e30 * FLOAT(cell.x - 1)) / 1000000000);", 2 * np.sign(X - 1)),
    ("v = mod(FLOAT(cell.x - 4) * 1.5, 3.0) + mod(7.0, -2.0);", (X - 4) * 1.5 % 3 - 1),
    ("v = INT(pow(3.0, cell.x)) + INT(log2(pow(2, cell.x + 9))) + ceil(0.1);", 3**X + X + 10),
    ("const int n = INT(0.3 / 0.1); v = n;", 3),
    ("float no = load_at(A, 0, cell.x + 8, 0, 0); v = max(1.0, no) + max(no, 2.0) + min(4.0, no);", 7),
    ("float m = mod(1e9 + 64.0 * FLOAT(cell.x), 7.0); v = m >= 0.0 && m < 7.0 ? 1.0 : 0.0;", 1),
    ("int v2 = 1; { int v2 = v2 + cell.x; v = v2; }", X + 1),
    (
        "int i = 0, n = cell.x; float w[9]; do w[i++] = n--; while (n > 0); v = i + w[0];",
        np.maximum(X, 1) + X,
    ),
    ("for (int i = 0, j = 9; ; i++, j--) { if (i == 2) continue; if (i >= j) break; v += i; }", 8),
    ("float in = 1.0, gl_x = 2.0, _a = 3.0, a__b = 4.0; v = in + gl_x + _a + a__b;", 10),
    ("Cell same = cell; v = load(same, A, 0, 0, 0, 0) + load_at(A, 0, 7 - cell.x, 3, 0) + cells_y(A);", 41),
    ("v = TWICE(TWICE(SIDE)) + CHOICE + late(TAU) + random(2.0);", 32 + 2 + 1 + 3),
]
PREAMBLE = """STRUCT(Pair) { float a, w[2]; };
const float TAU = 2.0 * pi;
#define SIDE CELLS_X
#define TWICE(a) (2 * (a))
#if CELLS_Z > 1 || !defined(SIDE)
#define CHOICE 1
#elif UNKNOWN == 0
#define CHOICE 2
#else
$ is never read
#endif
FN float late(float);
FN void order(float w[2]) { float t = min(w[0], w[1]); w[1] = max(w[0], w[1]); w[0] = t; }
FN void set(float w[1]) { w[0] = 1000.0; }
FN float random(float x) { return x + 1.0; }
FN float late(float angle) { if (angle > 6.28) return 1.0; }
FN float late(float);
"""


def test_what_the_languages_leave_open_has_one_result(texelflow, target):
    body = "\n".join(
        f"{{ float v = 0.0; {text} store(cell, {i}, v); }}" for i, (text, _) in enumerate(RESULTS)
    )
    found = run(texelflow, target, body, PREAMBLE, len(RESULTS))[0]
    for i, (text, expected) in enumerate(RESULTS):
        assert (found[:, i] == expected).all(), text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "for (int k = 0; k < 100; k++) for (int i = 0; i < 50000; i++) { v += 1.0; if (i > 2) break; }",
            400,
        ),
        ("for (float k = 0.0; k < 5000.0; k++) if (k == p.step) v = long_sum();", 1000),
        ("float w[100]; w[7] = 2.0; for (int k = 0; k < 1000; k++) v += element(w, k / 10);", 20),
        ("float " + ", ".join(f"v{i} = {i}" for i in range(65)) + "; v = v0++ + v63 + v64;", 127),
    ],
    ids=["break", "branch", "array", "variables"],
)
def test_a_kernel_is_not_refused_for_what_it_does_not_do(texelflow, target, body, expected):
    before = """FN float element(float w[100], int i) { return w[i]; }
    FN float long_sum() { float s; for (int i = 0; i < 1000; i++) s += 1.0; return s; }
    """
    assert (run(texelflow, target, f"float v; {body} store(cell, 0, v);", before) == expected).all()


def random_int_expression(rng, depth):
    """Its text, and a function of x that follows C."""
    if not depth:
        value = rng.choice([None, None, 1, 2, 7, -3, 46341, 2**31 - 1])
        return ("cell.x", lambda x: x) if value is None else (f"({value})", lambda x: value)
    (a, f), (b, g) = (random_int_expression(rng, rng.randrange(depth)) for _ in range(2))

    def quotient(m, n):
        return abs(m) // abs(n) * (1 if (m < 0) == (n < 0) else -1)

    text, apply = rng.choice(
        [
            ("({} + {})", lambda m, n: m + n),
            ("({} - {})", lambda m, n: m - n),
            ("({} * {})", lambda m, n: m * n),
            ("({0} / ({1} == 0 ? 1 : {1}))", lambda m, n: quotient(m, n or 1)),
            ("({} % max({}, 2))", lambda m, n: m - quotient(m, max(n, 2)) * max(n, 2)),
            ("mod({}, min({}, -1))", lambda m, n: m % min(n, -1)),
            ("clamp(-{}, -5, abs({}))", lambda m, n: min(max(wrapped(-m), -5), wrapped(abs(n)))),
        ]
    )
    return text.format(a, b), lambda x: wrapped(apply(f(x), g(x)))


def test_random_expressions_of_ints_agree_with_python(texelflow, target):
    rng = random.Random(1)
    expressions = [random_int_expression(rng, 4) for _ in range(80)]
    body = "int sums[20];\n" + "\n".join(
        f"sums[{i % 20}] += {text};" for i, (text, _) in enumerate(expressions)
    )
    found = run(
        texelflow,
        target,
        body + "\nfor (int i = 0; i < 20; i++) store(cell, i, mod(sums[i], 999983));",
        channels=20,
    )
    expected = [
        [wrapped(sum(f(x) for _, f in expressions[i::20])) % 999983 for i in range(20)] for x in range(8)
    ]
    assert found[0].tolist() == expected


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            f"float w[4]; w[INT({HERE})] = 1.0; store(cell, 0, w[0]);",
            "the array w is outside 0 to 3, at the cell (4, 0, 0)",
        ),
        ("float w[3], s = 0.0; for (int i = 0; i <= 3; i++) s += w[i]; store(cell, 0, s);", "outside 0 to 2"),
        ("store(cell, 0, FLOAT(8 / (cell.x - 5)));", "divided by zero, at the cell (5, 0, 0)"),
        ("store(cell, 0, load(cell, A, 0, 0, 1000000 * cell.x, 0));", "beyond the ghost cells"),
        ("store(cell, 0, 1.0); store(cell, 99 + cell.x, 1.0);", "the channel of a store"),
        (
            "float m; for (int i = -2; i < 3; i++) m = max(m, load(cell, A, 0, i, 0, 0)); store(cell, 0, m);",
            "-1 to 1",
        ),
        ("float v = 1.0; while (v > 0.0) v = 0.5 * v + 1.0; store(cell, 0, v);", "not end within"),
    ],
)
def test_a_mistake_at_run_time_names_its_line_and_cell(texelflow, target, body, words):
    message = run(texelflow, target, body, status=4)
    assert "mine.h:2: " in message and words in message
    assert texelflow.summary("out")["status"] == "diverged"


def test_a_mistake_is_found_though_later_steps_overwrite_it(texelflow, target):
    body = "store(cell, 0, 1 / (INT(p.step) - 300 + abs(cell.x - 38) + abs(cell.y - 33)));"
    message = run(
        texelflow,
        target,
        body.replace("INT(p.step) - 300", "abs(INT(p.step) - 300)"),
        lattice=(50, 40),
        steps=302,
        status=4,
        ranks=2,
    )
    assert "mine.h:2: an int is divided by zero, at the cell (38, 33, 0)" in message


def test_an_endless_loop_does_not_wait_for_every_cell(texelflow, cpu):
    assert "mine.h:2: " in run(
        texelflow,
        cpu,
        "for (float v = 0.0; v >= 0.0; v += 1.0) store(cell, 0, v);",
        lattice=(256, 65536),
        status=4,
    )


@pytest.mark.parametrize("value", ["sqrt(-1.0 - p.step)", "load_at(A, 0, 8, 0, 0)"])
def test_a_nan_names_its_kernel_step_and_cell_and_leaves_a_picture(texelflow, target, value):
    there = "p.step == 6.0 && cell.x == 5 && cell.y == 2"
    body = f"store(cell, 0, 1.0); store(cell, 1, {there} ? {value} : load(cell, B, 1, 1, 0, 0));"
    message = run(texelflow, target, body, channels=2, steps=20, status=4, ranks=2)
    assert (
        "in step 7, mine.h: after this kernel, channel 1 of the field 'b' is not finite at the cell (5, 2, 0)"
        in message
    )
    colours = Image.open(texelflow.folder / "out/field_b.png").getcolors(1 << 16)
    assert [count for count, colour in colours if colour == (0xC8, 0xCC, 0xD0)] >= [50 * 50]


def test_random_numbers_are_uniform_independent_and_the_same_everywhere(texelflow, target, cpu):
    body = "".join(
        f"store(cell, {i}, random(cell, {seed}));" for i, seed in enumerate([1, "p.step + 2", 1.5])
    )
    values = run(texelflow, target, body, channels=3, lattice=(5000, 4, 5))
    assert (values == run(texelflow, cpu, body, channels=3, lattice=(5000, 4, 5))).all()
    assert 0 <= values.min() < values.max() < 1
    counts = np.histogram(values, 300, (0, 1))[0]
    assert counts.var() / counts.mean() == pytest.approx(1, abs=0.3)
    power = np.abs(np.fft.fftn(values - 0.5)) ** 2 * 12 / values.size
    assert power.max() < math.log(values.size) + 7  # no period or correlation along any axis


def test_angles_are_those_of_c(texelflow, target):
    found = run(texelflow, target, "store(cell, 0, atan2(cell.y - 2, cell.x - 4));", lattice=(8, 5))
    assert found == pytest.approx(np.arctan2(*(np.indices((5, 8)) - [[[2]], [[4]]])), abs=2e-5)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("int i = 0; float a = max(FLOAT(i++), FLOAT(i++));", "two statements"),
        ("int i = 0; float w[2]; w[i] = FLOAT(i++);", "two statements"),
        ("Cell other = cell; other.y = CELLS_Y - 1 - cell.y;", "load_at"),
        ("cell.y *= cell.x;", "load_at"),
        ("float w[3]; w[3] = 1.0;", "no element 3"),
        ("float w[99999999];", "at most"),
        ("float w[cell.x];", "constant length"),
        ("kernel(cell, p);", "recursion"),
        ("int i = cell.x & 1;", "bit operations"),
        ("float f = 1.0 % 2.0;", "mod(a, b)"),
        ("float f = (float)cell.x;", "FLOAT(x)"),
        ("float f = float(cell.x);", "FLOAT(x)"),
        (f"int i = {HERE};", "INT(x)"),
        ("if (cell.x) return;", "x != 0"),
        ("vec3 v;", "STRUCT(Vector)"),
        ("float *f;", "pointers"),
        ("float f = sqrtf(2.0f);", "did you mean 'sqrt'"),
        ("float total = 1.0, f = totl;", "did you mean 'total'"),
        ("float f = p.stpe;", "did you mean 'step'"),
        ("float f = 1.0", "expected ';'"),
        ("bool b = 2 < cell.x <= 5;", "do not chain"),
        ("float f = \u22121.0;", "ASCII"),
        ("int i = 4294967296;", "too large"),
        ("#include <math.h>", "includes no other"),
        ("#if 1", "no #endif"),
        ("/* never closed", "no */"),
        ("} float twice(float f) {", "FN"),
        ("float f = load(cell, a, 0, 0, 0, 0);", "in capitals"),
        ("float f = load(cell, A, 0, 0, -2, 0);", "`ghost: 1`"),
        ("float f = load(cell, A, 1, 0, 0, 0);", "no channel 1"),
        ("float f = load(cell, A, 0, 0, 0);", "dx, dy, dz"),
        ("float f = load_at(cell, A, 0, 0, 0, 0);", "there is no field cell"),
        ("store(cell, A, 0, 1.0);", "store(cell, channel, value)"),
        (f"float f = {'(' * 9000}1.0{')' * 9000};", "nested"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_in_the_text_is_refused_before_any_back_end_sees_it(texelflow, cpu, line, words):
    message = run(texelflow, cpu, line + "\nstore(cell, 0, 1.0);", status=2)
    assert "mine.h:2: " in message and words in message
    assert not (texelflow.folder / "out").exists()


@pytest.mark.parametrize(
    "level",
    ["#define f{i}(v) f{j}(v) + f{j}(v)\n", "FN float f{i}(float v) {{ return f{j}(v) + f{j}(v + 1.0); }}\n"],
)
def test_text_that_doubles_thirty_times_is_refused(texelflow, cpu, level):
    before = "FN float f0(float v) { return v; }\n" + "".join(level.format(i=i + 1, j=i) for i in range(30))
    assert "too long" in run(texelflow, cpu, "store(cell, 0, f30(1.0));", before, status=2)
