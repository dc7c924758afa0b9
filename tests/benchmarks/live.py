"""What the live page costs a run, and how soon a control shows in its picture.

Usage: live.py TEXELFLOW CASE FOLDER [OPTION]...

It runs the case plainly, served with no page, and served to a client that asks what the page does. Then it
steers a fourth run, and replays that. The case needs a source that is a point.
"""

import json
import statistics
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

PROGRAM, CASE, FOLDER, *OPTIONS = sys.argv[1:]
LEAN = ["--overwrite", "--set=output={maps: none, fields: none, checkpoint: none, report: none}"]


def start(name, *more, case=CASE):
    command = [PROGRAM, "run", case, "--out", f"{FOLDER}/{name}", *LEAN, *OPTIONS, *more]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def finish(name, run):
    run.communicate()
    return json.loads(Path(FOLDER, name, "summary.json").read_text())


class Page:
    def __init__(self, run):
        self.url = next(line.split()[1] for line in run.stdout if line.startswith("Live"))
        self.pictures, self.requests, self.latest = 0, 0, b""
        self.ask("view", {"width": 1000, "height": 625})
        for work, pause in (
            (self.picture, 0),
            (lambda: self.ask("status"), 0.25),
            (lambda: self.ask("plots"), 1),
        ):
            threading.Thread(target=self.repeat, args=(work, pause), daemon=True).start()

    def ask(self, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + route, data, {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=20) as reply:
            return reply.read(), reply.headers

    def picture(self):
        content, headers = self.ask(f"picture?after={self.pictures}")
        if content:
            self.latest, self.pictures, self.requests = (
                content,
                int(headers["X-Picture"]),
                int(headers["X-Requests"]),
            )

    def repeat(self, work, pause):
        try:
            while True:
                work()
                time.sleep(pause)
        except OSError:
            return  # the run has ended

    def status(self):
        return json.loads(self.ask("status")[0])

    def delay_of(self, route, body):
        began = time.monotonic()
        number = json.loads(self.ask(route, body)[0])["requests"]
        while self.requests < number and time.monotonic() < began + 20:
            time.sleep(0.002)
        return 1000 * (time.monotonic() - began)


def steer(page):
    status = page.status()
    source, wind = status["sources"][0], status["wind"]
    x, y, z = source["position"]
    delays = {}
    for i in (1, 2, 3):
        for name, route, body in [
            ("source", "steer", {"source": source["name"], "position": [x, y, z + 4 * i]}),
            ("switch", "steer", {"source": source["name"], "emits": i == 2}),
            ("speed", "steer", {"wind": {"speed": wind["speed_m_s"] * (1 - 0.1 * i)}}),
            ("direction", "steer", {"wind": {"from": wind["from_deg"] + 10 * i}}),
            ("pause", "control", {"action": "pause"}),
            ("resume", "control", {"action": "resume"}),
        ]:
            delays.setdefault(name, []).append(page.delay_of(route, body))
            time.sleep(0.07 * i)
    for name, times in delays.items():
        print(f"{name}: shown after {', '.join(f'{time:.0f}' for time in times)} ms")
    print(f"median: {statistics.median(time for times in delays.values() for time in times):.0f} ms")


def main():
    plain = finish("plain", start("plain"))
    unseen = finish("unseen", start("unseen", "--serve"))
    print(f"plain: {plain['mlups']:.0f} MLUPS; with no page: {unseen['mlups'] / plain['mlups']:.1%} of that")
    run = start("seen", "--serve")
    page = Page(run)
    began = time.monotonic()
    while not page.pictures and run.poll() is None:
        time.sleep(0.01)
    print(f"the first picture came after {time.monotonic() - began:.1f} s, by step {page.status()['step']}")
    seen = finish("seen", run)
    print(f"with a page: {seen['mlups'] / plain['mlups']:.1%}, for {page.pictures} pictures")
    print("the three agree:", plain["state_hash"] == unseen["state_hash"] == seen["state_hash"])
    Path(FOLDER, "seen.png").write_bytes(page.latest)

    run = start("steered", "--serve", f"--set=time.duration={100 * plain['time_s']}")
    page = Page(run)
    while page.status()["step"] < plain["steps"] / 2 or not page.pictures:
        time.sleep(0.1)
    steer(page)
    page.ask("control", {"action": "stop"})
    steered = finish("steered", run)
    replay = finish(
        "replay", start("replay", f"--steps={steered['steps']}", case=f"{FOLDER}/steered/case.yaml")
    )
    print(
        "the replay agrees:",
        steered["state_hash"] is not None and steered["state_hash"] == replay["state_hash"],
    )


main()
