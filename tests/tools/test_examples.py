"""The classic programs against NumPy or an exact answer, on every back end, and on three ranks of most."""

import os

import numpy as np
import pytest
from conftest import EXAMPLES
from PIL import Image

pytestmark = pytest.mark.plain

LONG = 2**20


@pytest.fixture
def example(texelflow, target, request):
    """Runs the example that the test is named after, and returns its arrays."""
    name = request.node.originalname.removeprefix("test_")
    texelflow("example", name, "--out=.")

    def run(*settings, **arrays):
        for field, values in arrays.items():
            np.save(texelflow.folder / f"{field}.npy", values)
        files = (f"fields.{field}.initial={{file: {field}.npy}}" for field in arrays)
        options = [
            f"--set={setting}" for setting in (*settings, *files, "output.arrays=all", "output.films=none")
        ]
        target.run(f"{name}.yaml", *options)
        alone = texelflow.summary("out")
        if os.environ.get("MPI") == "yes" and target.name in ("cpu", "fragment", "cuda"):
            target.run(f"{name}.yaml", *options, ranks=3)
            shared = texelflow.summary("out")
            assert shared["ranks"] == 3
            assert all(shared[key] == alone[key] for key in ("state_hash", "fields", "parameters"))
        return {path.stem: np.load(path) for path in texelflow.folder.glob("out/*.npy")}

    return run


def noise(*shape):
    return np.random.default_rng(1).random(shape, np.float32)


def around(a, mode):
    a = np.pad(a, 1, mode)
    return a[1:-1, :-2] + a[1:-1, 2:] + a[:-2, 1:-1] + a[2:, 1:-1]


def poisson(source):
    """The exact solution of the five-point scheme with zeros around, by its eigenvectors."""
    angles = [np.pi * np.arange(1, n + 1) / (n + 1) for n in source.shape]
    y, x = (np.sqrt(2 / (len(a) + 1)) * np.sin(np.outer(a, np.arange(1, len(a) + 1))) for a in angles)
    return y @ (y @ source @ x / np.add.outer(*(2 - 2 * np.cos(a) for a in angles))) @ x


def test_filter(example, texelflow):
    example()
    photo = np.asarray(Image.open(EXAMPLES / "filter.png")) / 255
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(photo, [(2, 2), (2, 2), (0, 0)], "edge"), (5, 5), (0, 1)
    )
    weights = np.array([1, 4, 6, 4, 1]) / 16
    sharp = np.clip(photo + 1.5 * (photo - windows @ weights @ weights), 0, 1)
    assert np.abs(np.asarray(Image.open(texelflow.folder / "out/sharp.png")) - 255 * sharp).max() < 0.501


def test_life(example):
    rows = (EXAMPLES / "life.cells").read_text().splitlines()[:0:-1]
    alive = np.zeros((64, 96), bool)
    alive[27:36, 30:66] = [[c == "O" for c in row.ljust(36)] for row in rows]
    for _ in range(100):
        count = sum(np.roll(alive, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        alive = (count == 3) | (alive & (count == 2))
    assert (example()["alive"] == alive).all() and alive.sum() > 50


def test_fft(example):
    signal = (noise(LONG, 2) - 0.5).view(np.complex64)[:, 0]
    found = example(f"lattice=[{LONG}]", data=signal)["data"].view(np.complex64)[:, 0]
    assert np.abs(found - np.fft.fft(signal)).max() < 2e-5 * LONG**0.5


def test_sort(example, target):
    size = LONG if target.name in ("cpu", "OpenGL 2.1", "cuda") else 2**16  # 210 passes are slow in software
    assert (example(f"lattice=[{size}]", keys=noise(size))["keys"] == np.sort(noise(size))).all()


def test_scan(example):
    steps = np.floor(16 * noise(LONG + 3))
    assert (example(f"lattice=[{LONG + 3}]", sum=steps)["sum"] == np.cumsum(steps)).all()


def test_matmul(example):
    out = example()
    assert out["right"].shape == (96, 96)
    assert (
        np.abs(out["product"] - out["left"].astype(float) @ out["right"]).max() < 1e-5 < out["product"].max()
    )


def test_nbody(example):
    star, velocity = noise(200, 4).astype(float) * [1, 1, 1, 0.01], np.zeros((200, 3))
    out = example("lattice=[200]", "steps=2", "fields.sky.cells=[16, 16]", star=star, velocity=velocity)
    for _ in range(10):
        gaps = star[None, :, :3] - star[:, None, :3]
        velocity += 0.01 * np.einsum("ijk,ij->ik", gaps, star[:, 3] * (0.01 + (gaps**2).sum(-1)) ** -1.5)
        star[:, :3] += 0.01 * velocity
    assert np.abs(out["star"] - star).max() < 1e-5 and np.abs(out["velocity"] - velocity).max() < 1e-5
    assert out["sky"][8:13, 8:13].min() > 5 * out["sky"][:6].max()


def test_multigrid(example):
    u, source = np.moveaxis(example()["u0"], -1, 0)
    assert np.abs(u - poisson(source)).max() < 2e-5 * u.max()


def test_cg(example, texelflow):
    y, x = np.indices((48, 64))
    exact = poisson((abs(x - 64 / 3) < 8) & (abs(y - 24) < 12))
    assert np.abs(example()["state"][..., 0] - exact).max() < 1e-5 * exact.max()
    assert 100 < texelflow.summary("out")["parameters"]["turn"] < 200


def test_level_set(example):
    y, x = np.indices((96, 128))
    exact = np.hypot(abs(x - 64) - 128 / 6, y - 48) - 128 / 12 - 40 * 0.4
    assert np.abs(example()["distance"] - exact)[abs(exact) < 3].max() < 0.5


def test_fluids(example):
    flow, dye, pressure = 3 * noise(24, 40, 2) - 1.5, noise(24, 40, 3), np.zeros((24, 40))
    out = example("lattice=[40, 24]", "steps=3", flow=flow, dye=dye)

    def advect(a):
        place = np.indices((24, 40)) - np.moveaxis(flow, -1, 0)[::-1]
        (y, x), (v, u) = np.floor(place).astype(int), place % 1
        corners = [(i, j, (v if i else 1 - v) * (u if j else 1 - u)) for i in (0, 1) for j in (0, 1)]
        return sum(weight[..., None] * a[(y + i) % 24, (x + j) % 40] for i, j, weight in corners)

    def slope(a, axis):
        return (np.roll(a, -1, axis) - np.roll(a, 1, axis)) / 2

    for _ in range(3):
        flow = advect(flow)
        for _ in range(30):
            pressure = (around(pressure, "wrap") - slope(flow[..., 0], 1) - slope(flow[..., 1], 0)) / 4
        flow = flow - np.stack([slope(pressure, 1), slope(pressure, 0)], -1)
        dye = advect(dye)
    assert np.abs(out["flow"] - flow).max() < 1e-4 and np.abs(out["dye"] - dye).max() < 1e-4


def test_beam(example):
    out = example("lattice=[32, 24]")
    directions = np.stack(np.meshgrid(np.arange(32) / 16 - 1, np.arange(24) / 12 - 1), -1)
    beams = np.exp(-2j * np.pi * directions @ out["place"].T) @ out["voltage"].view(np.complex64)[:, 0]
    assert np.abs(out["power"] - abs(beams / 256) ** 2).max() < 1e-5
    assert out["power"][6, 20] == pytest.approx(1, abs=1e-4)  # the source


def test_julia(example):
    y, x = np.indices((27, 48))
    z, turns = 3.2 * (x - 24 + 1j * (y - 13)) / 48, np.zeros((27, 48))
    for _ in range(30):  # later turns magnify rounding
        inside = abs(z) < 2
        z, turns = np.where(inside, z * z - 0.8 + 0.156j, z), turns + inside
    blue = example("lattice=[48, 27]")["julia"][..., 2]
    assert np.minimum(250 * blue**2, 30) == pytest.approx(turns, abs=1e-3)
    assert (EXAMPLES / "julia.h").read_text().partition("\n")[2] in (EXAMPLES / "../../README.md").read_text()
