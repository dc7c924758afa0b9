"""The site that `make web` builds, in Chromium with WebGL in software."""

import base64
import functools
import http.server
import json
import re
import threading
import time
import zlib
from pathlib import Path

import chromium
import h5py
import numpy as np
import pytest
from conftest import EXAMPLES, PROGRAM
from selenium.webdriver import ActionChains, Keys

SITE = Path(PROGRAM).parent / "web"
CATALOGUE = {entry["name"]: entry for entry in json.loads((SITE / "catalogue.json").read_text())}
HOSTILE = "<img src=x onerror=alert(1)></script>"

# Opens the files in the page's worker, takes some steps, and draws a view.
RUN = """
const [example, steps, view, slice, done] = arguments;
(async () => {
  const {ask, inFolder} = await import("./engine.js");
  const files = await inFolder("/test", example, example.files);
  let reply = await ask({action: "open", files, path: `/test/${example.main}`});
  if (!reply.error) reply = await ask({action: "advance", steps});
  if (!reply.error) reply = await ask({action: "draw", view, slice});
  done(reply.error || reply.panels.map(p => [p.height, p.width, Array.from(p.values, String)]));
})();
"""


# What the worker's script begins with under these folders, which otherwise hold the same site.
MASKS = {
    "no-floats": "WebGL2RenderingContext.prototype.getSupportedExtensions = () => [];",
    "one-target": """WebGL2RenderingContext.prototype.checkFramebufferStatus = function (target) {
      return this.getParameter(this.DRAW_BUFFER1) ? this.FRAMEBUFFER_UNSUPPORTED : this.FRAMEBUFFER_COMPLETE;
    };""",
}


class Files(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        folder = self.path.split("/")[1]
        if folder in MASKS:
            self.path = self.path.removeprefix(f"/{folder}")
        if folder not in MASKS or self.path != "/worker.js":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.end_headers()
        return self.wfile.write(MASKS[folder].encode() + (SITE / "worker.js").read_bytes())

    def log_message(self, *arguments):
        pass


def until(condition):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Page:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(self.url + address)

    def open_idle(self):
        self.open("#nothing")
        until(lambda: "names no example" in self.text("#notice"))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.driver.execute_script(
            "const e = document.querySelector(arguments[0]); return !e || e.hidden ? '' : e.textContent",
            selector,
        )

    def code(self):
        return self.driver.execute_script(
            "return document.querySelector('.CodeMirror').CodeMirror.getValue()"
        )

    def type(self, text):
        self.driver.execute_script(
            "document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", text
        )

    def picture(self):
        return self.driver.execute_script("return document.querySelector('#panels canvas').toDataURL()")

    def wait_for_end(self):
        until(lambda: re.fullmatch(r"Step (\d+) of \1|Stopped", self.text("#status")))
        assert not self.text("#error") + self.text("#notice")

    def save(self, folder):
        self.driver.execute_cdp_cmd(
            "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.find("#save").click()
        (path,) = until(lambda: list(folder.glob("*.npy")))
        values = np.load(path)
        path.unlink()
        return values

    def run(self, example, steps, view=0, z=0):
        """Indexed y, x and channel."""
        panels = self.driver.execute_async_script(RUN, example, steps, view, z)
        assert isinstance(panels, list), panels
        return np.stack([np.array(values, float).reshape(h, w)[::-1] for h, w, values in panels], -1)


@pytest.fixture(scope="module")
def page():
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    driver = chromium.start(
        "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--window-size=1366,900"
    )
    yield Page(driver, f"http://127.0.0.1:{server.server_port}/")
    driver.quit()
    server.shutdown()


def link(files, main="mine.yaml", **rest):
    packed = zlib.compress(json.dumps({"format": 1, "main": main, "files": files, **rest}).encode())
    return "#code=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def program(kernel, lattice="[4, 3]"):
    yaml = f"lattice: {lattice}\nfields: {{a: {{}}}}\nkernels: [{{file: mine.h, writes: a}}]\n"
    return {"mine.h": kernel, "mine.yaml": yaml}


def native(texelflow, example, *options):
    for name, text in example["files"].items():
        texelflow.write(name, text)
    backend = f"--backend={texelflow.backend('fragment')}"
    texelflow("kernel", example["main"], backend, "--out=out", "--set=output.arrays=all", *options)
    return {path.stem: np.load(path) for path in texelflow.folder.glob("out/*.npy")}


# ---- The same results


@pytest.mark.parametrize(("name", "field"), [("level_set", "distance"), ("fft", "data"), ("multigrid", "u0")])
def test_an_example_matches_native(page, texelflow, tmp_path, name, field):
    page.open(f"#{name}")
    page.wait_for_end()
    found, expected = page.save(tmp_path), native(texelflow, CATALOGUE[name])[field]
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() < 1e-5 * np.abs(expected).max()


def test_the_wind_tunnel_matches_native(page, texelflow):
    texelflow("run", EXAMPLES / "tunnel.yaml", "--backend=cpu", "--steps=60", "--set=output.report=none")
    with h5py.File(texelflow.folder / "tunnel/final.vtkhdf") as file:
        data = file["VTKHDF/PointData"]
        solid, expected = data["solid"][0] > 0, data["concentration"][0]
    page.open_idle()
    found = page.run(CATALOGUE["tunnel"], 60, view=1)[..., 0]
    assert (np.isnan(found) == solid).all() and solid.any()
    assert np.abs(found - expected)[~solid].max() < 1e-5 * expected[~solid].max()


def test_every_program_compiles_and_takes_a_step(page):
    page.open_idle()
    for example in CATALOGUE.values():
        if example["group"] == "Programs":
            assert np.isfinite(page.run(example, 1)).all(), example["name"]


def test_nested_levels_run(page):
    case = """domain: {cells: [24, 24, 16], cell: 1, centre: [0, 0],
  nest: [{centre: [0, 0], size: [8, 8, 8]}]}
geometry: [{box: {min: [-2, -1, 0], max: [0, 1, 2]}}]
wind: {speed: 1}
sources: [{position: [1, 0, 1], rate: 1}]
time: {spin_up: none, duration: 9}"""
    page.open_idle()
    found = page.run({"main": "a.yaml", "files": {"a.yaml": case}, "data": {}}, 16, view=1)
    assert np.isnan(found).sum() == 4 and np.nanmax(found) > 0


def test_what_webgl_lacks_of_the_language_is_made_up_for(page):
    kernel = """STRUCT(Pair) { float a; float list[2]; };
FN Pair pair(float a) { Pair made; made.a = a; return made; }
FN void put(Cell cell, float value) { store(cell, 0, value); }
FN void kernel(Cell cell, Parameters p) {
    float webgl_a__b = 0.0;
    Pair chosen = cell.x > 1 ? pair(1.0) : cell.x > 0 ? pair(2.0) : pair(3.0);
    for (int i = 0; i < 2; webgl_a__b += 10.5, i++) put(cell, 9.0);
    put(cell, 5.0), store(cell, 0, chosen.a + webgl_a__b);
}"""
    page.open_idle()
    found = page.run({"main": "mine.yaml", "files": program(kernel), "data": {}}, 1)
    assert found[0, :, 0].tolist() == [24, 23, 22, 22]


# ---- The editor and the controls


def test_an_edit_and_a_slider_take_effect_and_outlast_a_reload(page, tmp_path):
    page.open("#lesson-1")
    page.wait_for_end()
    assert page.save(tmp_path).min() == -24
    page.type(CATALOGUE["lesson-1"]["solution"]["disc.h"])
    until(lambda: page.text("#panels .bottom") == "0")
    page.wait_for_end()
    assert page.save(tmp_path).sum() == 349
    before = page.picture()
    page.find("#sliders input").send_keys(Keys.HOME)
    until(lambda: page.picture() != before and page.text("#play") == "Run")
    assert page.save(tmp_path).sum() == 1
    page.find("#share").click()
    page.open("#" + until(lambda: page.find("#link").get_attribute("value")).partition("#")[2])
    page.wait_for_end()
    assert page.save(tmp_path).sum() == 1


@pytest.mark.parametrize(
    ("third_line", "words"),
    [("store(cell, 0, oops);", "oops"), ("store(cell, cell.x, 1.0);", "outside 0 to 0")],
)
def test_a_bad_kernel_shows_its_line(page, third_line, words):
    page.open("#lesson-1")
    page.wait_for_end()
    page.type(f"// one\nFN void kernel(Cell cell, Parameters p) {{\n{third_line}\n}}")
    assert words in until(lambda: page.text(".error-note"))
    assert "disc.h:3" in page.text("#error") and "/code" not in page.text("#error")
    assert page.text("div:has(> .error-line) .CodeMirror-linenumber") == "3"
    page.type(CATALOGUE["lesson-1"]["files"]["disc.h"])
    until(lambda: not page.text("#error") and not page.text(".error-note"))


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if "solution" in entry])
def test_an_exercise_fails_its_check_until_it_is_solved(page, name):
    def verdict():
        page.find("#check").click()
        return until(lambda: re.match("Right|Not yet.*", page.text("#verdict")))[0]

    page.open(f"#{name}")
    until(lambda: page.text("#status").startswith("Step"))
    assert "in the solution" in verdict()
    page.type(*CATALOGUE[name]["solution"].values())
    assert verdict() == "Right"
    page.find("#solve").click()
    texts = page.driver.execute_async_script("import('./editor.js').then(e => arguments[0](e.texts()))")
    assert "A solution" in page.code() and texts.keys() == CATALOGUE[name]["files"].keys()


def test_a_step_shows_its_draws_and_textures(page):
    page.open("#lesson-5")
    page.wait_for_end()
    page.find("#step").click()
    until(lambda: page.text("#capture"))
    last = "#capture > details:last-child"
    assert "stream.h computes 2304 cells of gas" in page.text(f"{last} summary")
    assert len(page.driver.find_elements("css selector", f"{last} .texture")) == 4  # two in, and two out
    assert len(page.driver.find_elements("css selector", f"{last} canvas")) == 10
    assert all(words in page.text(last) for words in ("2 triangles", "texelFetch", "gl_Position"))


def test_buildings_are_drawn_and_erased_while_the_wind_blows(page):
    def drag(start, end):
        canvas = page.find("#panels canvas")
        actions = ActionChains(page.driver).move_to_element_with_offset(canvas, *start).click_and_hold()
        actions.move_to_element_with_offset(canvas, *end).release().perform()

    def under_pointer(place):
        ActionChains(page.driver).move_to_element_with_offset(page.find("#panels canvas"), *place).perform()
        return page.text("#panels .value")

    def step():
        found = re.match(r"Step (\d+)", page.text("#status"))
        return int(found[1]) if found else 0

    page.open("")
    before, text = until(lambda: step() > 8 and step()), page.code()
    assert "mg/m³" in under_pointer((220, -100))
    drag((200, -120), (240, -80))
    assert page.code().count("- box") == text.count("- box") + 1
    until(lambda: "solid" in under_pointer((220, -100)))
    assert until(step) >= before
    page.find("[value=erase]").click()
    drag((220, -100), (222, -100))
    until(lambda: "mg/m³" in under_pointer((220, -100)))
    assert page.code() == text
    page.find("[value=source]").click()
    drag((220, -100), (220, -100))
    until(lambda: float(under_pointer((220, -100)).split()[-2]) > 1)
    fetched = page.driver.execute_script("return performance.getEntriesByType('resource').map(e => e.name)")
    assert fetched and all(address.startswith(page.url) for address in fetched)


BOX = "- box: {min: [0, 0, 0], max: [2, 2, 1]}\n"
FAR = "- box: {min: [7,7,0], max: [9,9,1]}\n"
ADD, ERASE, MOVE = (
    ("withBox", [0, 0, 0], [2, 2, 1]),
    ("withoutBoxes", [1, 1], [1, 1]),
    ("withSourceAt", [5, 6]),
)
EDITS = [
    (ADD, "a: 1", f"a: 1\ngeometry:\n  {BOX}"),
    (ADD, f"geometry:\n# far\n\n{FAR}a: 1\n", f"geometry:\n# far\n\n{BOX}{FAR}a: 1\n"),
    (ADD, "geometry: []\n", "Error"),
    (ADD, "geometry:\n  [{a: 1}]\n", "Error"),
    (ERASE, f"geometry:\n\n  {BOX}\n  {FAR}", f"geometry:\n\n  {FAR}"),
    (ERASE, f"geometry:\n  {BOX}    more: 1\nsources:\n  {BOX}", f"sources:\n  {BOX}"),
    (ERASE, f"geometry:\n  {FAR}", "Error"),
    (
        MOVE,
        "sources:\n# - position: [0, 0, 1]\n- position: [1, 1, 3]\n",
        "sources:\n# - position: [0, 0, 1]\n- position: [5, 6, 3]\n",
    ),
    (MOVE, f"sources:\n  {BOX}probes:\n  - position: [1, 1, 3]\n", "Error"),
]


def test_drawing_edits_only_its_own_entries(page):
    script = """const [edits, done] = arguments;
    import("./case_text.js").then(module => done(edits.map(([[name, ...rest], text]) => {
      try { return module[name](text, ...rest); } catch (error) { return error.name; }
    })));"""
    page.open_idle()
    assert page.driver.execute_async_script(script, EDITS) == [expected for *_, expected in EDITS]


def test_a_slider_restarts_a_program_that_has_diverged(page):
    files = program(
        "FN void kernel(Cell cell, Parameters p) { store(cell, 0, load(cell, A, 0, 0, 0, 0) * p.gain + 1); }"
    )
    files["mine.yaml"] += "parameters: {gain: 1e9}\nsteps: 9\n"
    page.open(link(files))
    assert "mine.h" in until(lambda: page.text("#error"))
    page.find("#sliders input").send_keys(Keys.HOME)
    until(lambda: page.text("#status") == "Step 9 of 9")
    assert not page.text("#error")


# ---- Links, and what goes wrong


def test_a_link_of_format_1_opens(page, tmp_path):
    page.open(link(program("FN void kernel(Cell cell, Parameters p) { store(cell, 0, cell.x); } // é")))
    page.wait_for_end()
    assert page.save(tmp_path).tolist() == [[0, 1, 2, 3]] * 3 and page.code().endswith("é")


def test_shared_text_stays_text(page):
    files = {"mine.yaml": f'# {HOSTILE}\nkernels: []\n"{HOSTILE}": 1\n'}
    page.open(link(files, example=HOSTILE, summary=HOSTILE, lesson="javascript:alert(1)"))
    assert "<img src=x" in until(lambda: page.text("#error"))
    assert page.code() == files["mine.yaml"]
    assert not page.driver.find_elements("css selector", "img, iframe:not([hidden])")


@pytest.mark.parametrize(
    ("address", "words"),
    [
        (link(program(""))[:-9], "cut short"),
        (link(program(" " * 2_000_000)), "over 1 MB"),
        (link({"../a": ""}, main="../a"), "damaged"),
        (link(program(""), format=2), "newer"),
    ],
    ids=["short", "large", "path", "newer"],
)
def test_a_bad_link_is_explained(page, address, words):
    page.open(address)
    until(lambda: words in page.text("#notice"))


@pytest.mark.parametrize(
    "files",
    [
        program("FN void kernel(Cell cell, Parameters p) { store(cell, 0, 1.0); }", "[2048, 2048, 1024]"),
        {"mine.yaml": "domain: {cell: 1, cells: [2048, 2048, 1024]}\ntime: {duration: 1}"},
    ],
    ids=["program", "case"],
)
def test_too_many_cells_are_refused(page, files):
    page.open(link(files))
    assert re.search(
        "GB|too many cells", until(lambda: page.text("#error") + page.text("#notice").partition("Loading")[0])
    )


def test_an_endless_program_can_be_left(page):
    loops = "{repeat: 2e9, kernels: [{repeat: 2e9, kernels: [{set: b, to: 1}]}]}"
    files = {"mine.yaml": f"lattice: [1]\nfields: {{a: {{}}}}\nkernels: [{loops}]"}
    page.open(link(files))
    until(lambda: page.text("#status") == "Step 0 of 1")
    page.driver.execute_script("location.hash = '#lesson-1'")
    until(lambda: page.text("#status") == "Step 1 of 1")


def test_a_browser_without_float_targets_is_told_so(page):
    page.open("no-floats/")
    until(lambda: "cannot draw into float textures" in page.text("#notice"))


def test_a_gpu_that_takes_fewer_targets_than_it_says_gets_more_passes(page):
    page.open("one-target/#lesson-5")
    page.wait_for_end()
    page.find("#step").click()
    assert "pass    2 of 2" in until(lambda: page.text("#capture"))


def test_every_link_in_the_site_leads_somewhere():
    for path in SITE.rglob("*.html"):
        for address in re.findall(r'(?:href|src)="(?!data:|#)([^"#]+)', path.read_text()):
            assert (path.parent / address).exists() or "https://" in address and "manual" in path.parts, (
                path,
                address,
            )
