// The live page. The server draws the picture and the plots; this sends it what the user does.
const $ = id => document.getElementById(id);
const sleep = milliseconds => new Promise(done => setTimeout(done, milliseconds));
const picture = $("picture"), usualHint = $("hint").textContent;

let status = null, view = null, ended = false, pressed = null, asking = 0;

function say(text) {
  $("message").textContent = text;
  $("message").hidden = !text;
}

async function post(route, body) {
  const headers = {"Content-Type": "application/json"};
  const reply = await fetch(route, {method: "POST", headers, body: JSON.stringify(body)});
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

async function ask(route, body) {
  asking++;
  try {
    showStatus(await post(route, body).finally(() => asking--));
    say("");
  } catch (error) {
    say(error.message);
  }
}

// ---- The run

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // a string becomes text, never markup
  return made;
}

function sourceRow(source) {
  const order = change => ask("steer", {source, ...change});
  const emits = element("input", {type: "checkbox", onchange: () => order({emits: emits.checked})});
  const rate = element("input", {type: "number", min: 0, step: "any", ariaLabel: "Rate",
                                 onchange: () => order({rate: `${rate.value} g/s`})});
  const move = element("button", {onclick: () => pick(`Click where ${source} should be.`, position => order({position}))},
                       "Move");
  return element("div", {}, element("label", {}, emits, source), rate, "g/s", move);
}

// A status never changes a control that is in use, or one whose own request is still on its way.
function setUnlessHeld(input, property, value) {
  const typedIn = document.activeElement === input && input.type !== "checkbox";
  if (!typedIn && pressed !== input && !asking) input[property] = value;
}

// Setting the same text would still replace it, and lose a click or a selection on it.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

addEventListener("pointerdown", event => pressed = event.target);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => pressed = null);

function showSources(sources) {
  sources.forEach((source, i) => {
    const row = $("sources").children[i] || $("sources").appendChild(sourceRow(source.name));
    const [emits, rate] = row.querySelectorAll("input");
    setUnlessHeld(emits, "checked", source.emits);
    setUnlessHeld(rate, "value", +(1000 * source.rate_kg_s).toPrecision(4));
  });
}

function labelWind() {
  $("speed-value").value = `${(+$("speed").value).toPrecision(3)} m/s`;
  $("from-value").value = `${(+$("from").value % 360 + 360) % 360}°`;
}

function showWind(wind) {
  $("wind").hidden = !wind;
  if (!wind) return;
  $("speed").max = wind.most_m_s;
  [$("from").min, $("from").max] = wind.range_deg;
  $("from").disabled = wind.range_deg[0] === wind.range_deg[1];
  setUnlessHeld($("speed"), "value", wind.speed_m_s);
  setUnlessHeld($("from"), "value", wind.from_deg);
  labelWind();
}

function showStatus(now) {
  if (status && now.requests < status.requests) return; // it was overtaken
  status = now;
  const seconds = steps => `${+((steps - now.spin_up_steps) * now.dt_s).toPrecision(4)} s`;
  setText($("name"), document.title = now.name);
  $("progress").value = now.step / now.steps;
  setText($("figures"), [
    now.dt_s && `${seconds(now.step)} of ${seconds(now.steps)}`,
    now.step < now.spin_up_steps && "the wind is spinning up",
    now.dt_s ? `step ${now.step}` : `step ${now.step} of ${now.steps}`,
    now.state === "running" ? `${Math.round(now.mlups).toLocaleString("en")} MLUPS` : now.state,
    now.temperature_c !== null && `GPU at ${now.temperature_c} °C`,
    now.checkpoint_step !== null && `saved at ${seconds(now.checkpoint_step)}`,
  ].filter(Boolean).join(" · "));
  setText($("pause"), now.state === "paused" ? "Resume" : "Pause");
  showWind(now.wind);
  showSources(now.sources || []);
}

$("pause").onclick = () => ask("control", {action: status.state === "paused" ? "resume" : "pause"});
$("step").onclick = () => ask("control", {action: "step"});
$("second").onclick = () => ask("control", {action: "step", steps: Math.ceil(1 / status.dt_s - 1e-6)});
$("checkpoint").onclick = () => ask("control", {action: "checkpoint"});
$("stop").onclick = () => confirm("Stop the run, and write its results?") && ask("control", {action: "stop"});
$("speed").oninput = $("from").oninput = labelWind;
$("speed").onchange = () => ask("steer", {wind: {speed: Math.min(+(+$("speed").value).toPrecision(3), status.wind.most_m_s)}});
$("from").onchange = () => ask("steer", {wind: {from: +$("from").value}});
$("place").onclick = () => pick("Click where the new source should be.", position => {
  let number = 1;
  while (status.sources.some(source => source.name === `source_${number}`)) number++;
  return ask("steer", {source: `source_${number}`, position, rate: (status.sources[0] || {}).rate_kg_s || 0.001});
});

// ---- The view

let picked = null, unsent = null, sending = false, drag = null;

// The next click on the picture gives its position to `use`.
function pick(hint, use) {
  picked = use;
  $("hint").textContent = hint;
  picture.classList.toggle("picking", Boolean(use));
}

function positionAt(event) {
  return post("pick", {x: event.offsetX / picture.clientWidth, y: event.offsetY / picture.clientHeight});
}

// One request at a time, with all the changes since the last.
async function look(change) {
  Object.assign(view, change);
  unsent = {...unsent, ...change};
  $("zoom").value = Math.log2(view.zoom);
  while (unsent && !sending) {
    const body = unsent;
    [unsent, sending] = [null, true];
    await post("view", body).catch(error => say(error.message));
    sending = false;
  }
}

function pixels() {
  const width = 8 * Math.round(Math.min(Math.max(picture.clientWidth * devicePixelRatio, 480), 1200) / 8);
  return {width, height: width * 5 / 8};
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

picture.onpointerdown = event => {
  drag = {x: event.clientX, y: event.clientY, moved: false};
  picture.setPointerCapture(event.pointerId);
};
picture.onpointermove = event => {
  if (!drag || view.fields) return;
  const dx = event.clientX - drag.x, dy = event.clientY - drag.y;
  if (!drag.moved && Math.hypot(dx, dy) < 4) return;
  drag = {x: event.clientX, y: event.clientY, moved: true};
  look({azimuth: (view.azimuth + dx / 3) % 360, elevation: clamp(view.elevation + dy / 3, 2, 90)});
};
picture.onpointercancel = () => drag = null;
picture.onpointerup = event => {
  const use = drag && !drag.moved && picked;
  drag = null;
  if (!use) return;
  pick(usualHint, null);
  positionAt(event).then(use, error => say(error.message));
};
picture.ondblclick = event => view.fields || positionAt(event).then(target => look({target}), error => say(error.message));
picture.onwheel = event => {
  if (view.fields) return;
  event.preventDefault();
  look({zoom: clamp(view.zoom * (event.deltaY < 0 ? 1.1 : 1 / 1.1), 0.5, 16)});
};
onkeydown = event => event.key === "Escape" && pick(usualHint, null);
onresize = () => look(pixels());
$("show").onchange = () => look({show: $("show").value});
$("axis").onchange = () => {
  $("share").value = $("axis").value === "z" ? 0.03 : 0.5;
  look({axis: $("axis").value, share: +$("share").value});
};
$("share").oninput = () => look({share: +$("share").value});
$("zoom").oninput = () => look({zoom: 2 ** $("zoom").value});
$("streamlines").onchange = () => look({streamlines: $("streamlines").checked ? 80 : 0});
$("frame").onclick = () => look({frame: true, zoom: 1});

// ---- Keeping up

let shown = 0;

// The server holds the request until it has a newer picture.
async function fetchPicture() {
  const reply = await fetch(`picture?after=${shown}`);
  if (reply.status === 200) {
    const last = picture.src;
    picture.src = URL.createObjectURL(await reply.blob());
    await picture.decode();
    URL.revokeObjectURL(last);
    shown = reply.headers.get("X-Picture");
    picture.dataset.requests = reply.headers.get("X-Requests");
  } else if (!reply.ok) {
    say(await reply.text());
    await sleep(2000);
  }
}

let plotted = "";

// The plots stay as they are while they are pointed at or selected.
async function fetchPlots() {
  const markup = await (await fetch("plots")).text(), plots = $("plots"), selection = getSelection();
  if (markup === plotted || plots.querySelector("circle:hover") || plots.contains(pressed)) return;
  if (!selection.isCollapsed && plots.contains(selection.anchorNode)) return;
  plots.innerHTML = plotted = markup; // the server escapes names
}

// A page that is not seen asks for nothing, and so costs the run nothing.
async function repeat(work, pause) {
  for (let failures = 0; !ended; await sleep(document.hidden || failures ? 300 : pause)) {
    if (!document.hidden) failures = await work().then(() => 0, () => failures + 1);
    if (failures < 3) continue;
    ended = true;
    say("The run has ended, or cannot be reached. Its folder will have the results.");
    for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = true;
  }
}

async function start() {
  view = await post("view", pixels());
  if (view.fields) { // a program has pictures of its fields, and no camera
    document.body.className = "program";
    $("show").replaceChildren(...view.fields.map(name => new Option(name)));
  }
  for (const id of ["show", "axis", "share"]) $(id).value = view[id];
  $("zoom").value = Math.log2(view.zoom);
  $("streamlines").checked = view.streamlines > 0;
  repeat(fetchPicture, 0);
  repeat(async () => showStatus(await (await fetch("status")).json()), 250);
  repeat(fetchPlots, 1000);
}

start();
