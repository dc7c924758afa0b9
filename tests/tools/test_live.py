"""`run --serve`, through a browser and through plain requests."""

import contextlib
import http.client
import io
import json
import signal
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import chromium
import numpy as np
import pytest
import yaml
from conftest import EXAMPLES
from PIL import Image
from selenium import webdriver
from selenium.webdriver.support.select import Select

HOSTILE = "<img src=x onerror=alert(1)>"

YARD = {
    "domain": {"cells": [40, 40, 10], "cell": 2, "centre": [0, 0]},
    "geometry": [{"box": {"min": [-6, -6, 0], "max": [6, 6, 8]}}],
    "wind": {"speed": 4, "gusts": "none"},
    "sources": [{"name": "<b>vent", "position": [-20, 25, 3], "rate": "1 g/s"}],
    "probes": [{"name": HOSTILE, "position": [10, 25, 3]}],
    "time": {"duration": "100 h"},
    "output": {"probes": {"every": 1}, "report": "none"},
}


# Counts the changes to the controls' nodes while three more statuses come in.
WATCH_CONTROLS = """
const done = arguments[0], plainFetch = fetch;
let changes = 0, statuses = 0;
const observer = new MutationObserver(records => changes += records.length);
for (const node of document.querySelectorAll("button, #sources"))
  observer.observe(node, {childList: true, subtree: true});
window.fetch = (route, ...rest) => {
  if (route === "status" && ++statuses === 4) done(changes);
  return plainFetch(route, ...rest);
};
"""


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Live:
    def __init__(self, run):
        self.run = run
        self.url = next(line.split()[1] for line in run.stdout if line.startswith("Live"))
        self.address = urlsplit(self.url)

    def request(self, route, body=None, method=None, **headers):
        """A route that starts with / lacks the token."""
        with contextlib.closing(http.client.HTTPConnection(self.address.netloc, timeout=90)) as connection:
            path = route if route.startswith("/") else self.address.path + route
            text = json.dumps(body) if isinstance(body, dict) else body
            headers = {"Content-Type": "application/json", **headers}
            connection.request(method or ("GET" if body is None else "POST"), path, text, headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def __call__(self, route, body=None):
        code, text = self.request(route, body)
        assert code == 200, text
        return json.loads(text)

    def advance(self, steps):
        self("control", {"action": "step", "steps": steps})
        return until(lambda: (status := self("status"))["state"] == "paused" and status)

    def end(self):
        self.run.communicate(timeout=90)
        return self.run.returncode


@pytest.fixture
def serve(texelflow):
    runs = []

    def start(*options, case=YARD, ranks=0):
        texelflow.write("yard.yaml", case)
        arguments = ("run", "yard.yaml", "--serve", "--backend=cpu", *options)
        runs.append(texelflow.start(*arguments, ranks=ranks, stdout=subprocess.PIPE, text=True))
        return Live(runs[-1])

    yield start
    for run in runs:
        run.terminate()
        run.communicate()


@pytest.fixture
def browser():
    driver = chromium.start("--disable-gpu", "--window-size=1000,900")
    yield driver

    driver.quit()


def assert_replays(texelflow):
    summary = texelflow.summary("yard")
    texelflow("run", "yard/case.yaml", "--backend=cpu", "--out=replay", "--steps", summary["steps"])
    assert summary["status"] == "stopped"
    assert texelflow.summary("replay")["state_hash"] == summary["state_hash"]


@pytest.mark.plain
@pytest.mark.parametrize("ranks", [0, 2])
def test_a_source_is_moved_in_a_browser_and_the_plume_follows(texelflow, serve, browser, ranks):
    live = serve(ranks=ranks)
    live.advance(1500)  # the first picture sets the scale, so the plume must be steady by then
    live("control", {"action": "resume"})
    live("view", {"azimuth": 180, "elevation": 90, "target": [0, 0, 0], "zoom": 0.5})  # a map
    browser.get(live.url)

    def find(selector):
        return until(lambda: browser.find_elements("css selector", selector))[0]

    def plume_north_and_south():
        until(lambda: find("#picture").get_attribute("data-requests") == str(live("status")["requests"]))
        shot = np.asarray(Image.open(io.BytesIO(find("#picture").screenshot_as_png))).astype(int)
        warm = (shot[..., 0] > shot[..., 2] + 50)[:, : shot.shape[1] * 3 // 4]
        return [half.sum() for half in np.array_split(warm, 2)]

    until(lambda: "MLUPS" in find("#figures").text)
    find("#pause").click()
    until(lambda: find("#pause").text == "Resume")
    step = live("status")["step"]
    north, south = plume_north_and_south()
    assert north > 500 and south < north / 10
    assert live("status")["step"] == step

    assert browser.execute_async_script(WATCH_CONTROLS) == 0
    find("#sources button").click()
    picture = find("#picture")
    offset = (-picture.size["width"] // 10, picture.size["height"] // 6)
    webdriver.ActionChains(browser).move_to_element_with_offset(picture, *offset).click().perform()
    until(lambda: live("status")["sources"][0]["position"][1] < -10)
    find("#step").click()
    until(lambda: live("status")["step"] == step + 1)
    live.advance(1500)
    north, south = plume_north_and_south()
    assert south > 500 and north < south / 10

    until(lambda: HOSTILE in find("#plots").get_attribute("textContent"))  # its children are replaced
    assert "<b>vent" in find("#sources").text
    assert not browser.find_elements("css selector", "#plots img, #sources b")
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    find("#stop").click()
    browser.switch_to.alert.accept()
    assert live.end() == 0
    assert_replays(texelflow)


def test_a_steered_run_is_saved_resumed_and_replayed(texelflow, serve):
    bare = {key: value for key, value in YARD.items() if key != "sources"}
    live = serve(case=bare)
    live("steer", {"wind": {"speed": 5, "from": 300}})
    assert live.request("picture")[0] in (200, 204)
    live("view", {"show": "speed", "streamlines": 20, "width": 200, "height": 100})
    until(lambda: live.request("picture")[0] == 200)
    live("steer", {"source": "café: #1", "position": live("pick", {"x": 0.5, "y": 0.5}), "rate": "2 g/s"})
    step = live.advance(40)["step"]
    live("control", {"action": "checkpoint"})
    until(lambda: live("status")["checkpoint_step"] == step)
    live.run.send_signal(signal.SIGTERM)  # a pause does not make it deaf
    assert live.end() == 5

    live = serve("--resume", case=bare)
    status = live("steer", {"source": "café: #1", "emits": False})
    assert status["wind"]["from_deg"] == pytest.approx(300) and not status["sources"][0]["emits"]
    live.advance(30)
    live("control", {"action": "stop"})
    assert live.end() == 0
    assert len(yaml.safe_load(texelflow.read("yard/case.yaml"))["steering"]) == 3
    assert texelflow.summary("yard")["tracer"]["released_kg"] > 0
    assert_replays(texelflow)


def test_bad_requests_are_refused_and_change_nothing(texelflow, serve):
    live = serve()
    stop, port = {"action": "stop"}, live.address.port
    for code, route, body, headers in [
        (403, "/", None, {}),
        (403, "/control", stop, {}),
        (403, f"/{'0' * 32}/control", stop, {}),
        (403, "control", stop, {"Origin": "http://example.org"}),
        (403, "control", stop, {"Origin": "null"}),
        (403, "control", stop, {"Origin": f"http://127.0.0.1:{port + 1}"}),
        (403, "status", None, {"Host": f"localhost.example.org:{port}"}),
        (415, "control", stop, {"Content-Type": "text/plain"}),
        (413, "control", "", {"Content-Length": "100000000"}),
        (411, "control", "", {"Transfer-Encoding": "chunked"}),
        (404, "../summary.json", None, {}),
        (404, "control", None, {}),
        (400, "control", '{"action": "stop"', {}),
        (400, "control", "[" * 4000, {}),
        (400, "control", {"action": "step", "steps": -1}, {}),
        (400, "view", {"width": 100000}, {}),
        (400, "view", {"show": "all"}, {}),
        (400, "pick", {"x": 2, "y": 0}, {}),
        (400, "steer", {"wind": {"speed": 50}}, {}),
        (400, "steer", {"wind": {"from": "E"}}, {}),
        (400, "steer", {"source": "<b>vent", "position": [0, 0, 3]}, {}),
        (400, "steer", {"source": "<b>vent", "position": [1e300, 0, 3]}, {}),
        (400, "steer", {"source": "<b>vent", "rate": -1}, {}),
        (400, "steer", {"source": "<b>vent", "rate": 1e300}, {}),
        (400, "steer", {"source": ["a"], "geometry": 1}, {}),
    ]:
        assert live.request(route, body, **headers)[0] == code, (route, body, headers)
    assert live.request("status", method="DELETE")[0] == 405
    assert live.request("status", Host="localhost:9", Origin="http://localhost:9")[0] == 200  # a tunnel
    assert live("status")["state"] == "running"
    assert "steering" not in yaml.safe_load(texelflow.read("yard/case.yaml"))
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"] == [
        f"0100007F:{port:04X}"
    ]
    taken = texelflow("run", "town.yaml", "--backend=cpu", "--serve", "--port", port, status=2)
    assert "cannot listen" in taken.stderr and not (texelflow.folder / "town").exists()


def test_slow_and_idle_connections_neither_stall_the_solver_nor_lock_the_owner_out(serve):
    live = serve()
    path, address = live.address.path, ("127.0.0.1", live.address.port)
    first = live("status")["step"]
    head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 99"
    openings = [
        "",
        "GET /",
        f"GET {path}picture HTTP/1.1\r\nHost: localhost\r\n\r\n",
        f"POST {path}steer HTTP/1.1\r\n{head}\r\n\r\n{{",
    ]
    with contextlib.ExitStack() as stack:
        for opening in openings:
            for _ in range(40):
                connection = stack.enter_context(socket.create_connection(address, timeout=90))
                with contextlib.suppress(ConnectionError):  # it may have given way already
                    connection.sendall(opening.encode())
            assert live("status")["state"] == "running"
        until(lambda: live("status")["step"] > first + 200)
        live.run.send_signal(signal.SIGTERM)
        assert live.end() == 5


@pytest.mark.parametrize("ranks", [0, 2])
def test_a_program_is_shown_paused_and_stopped(texelflow, browser, ranks):
    options = [
        "--backend=cpu",
        "--serve",
        "--out=wave",
        "--set=steps=2000000000",
        "--set=output={fields: [height]}",
    ]
    with texelflow.start(
        "kernel", EXAMPLES / "wave.yaml", *options, ranks=ranks, stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            live = Live(run)
            step = live.advance(7)["step"]
            assert live.request("steer", {"wind": {}})[0] == live.request("view", {"show": "ink"})[0] == 400
            browser.get(live.url)
            picture = browser.find_element("id", "picture")
            until(
                lambda: picture.get_property("naturalWidth")
                and f"step {step} of" in browser.find_element("id", "figures").text
            )
            assert not browser.find_element("id", "checkpoint").is_displayed()
            first = picture.get_property("src")
            Select(browser.find_element("id", "show")).select_by_visible_text("velocity")
            until(lambda: live("view", {})["show"] == "velocity" and picture.get_property("src") != first)
            live("control", {"action": "stop"})
            assert live.end() == 0 and texelflow.summary("wave")["steps"] == step
        finally:
            run.terminate()
