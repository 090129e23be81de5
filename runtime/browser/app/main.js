import { send, sendBy } from "../../web/page/commands.js";
import { setUpControls } from "../../web/page/controls.js";
import { find, mark, notify, onPress, reveal, write } from "../../web/page/dom.js";
import { Past } from "../../web/page/past.js";
import { drawRoll, showReadouts } from "../../web/page/roll.js";
import { addSharedMarkup } from "../../web/page/shared_markup.js";
import { drawTraces } from "../../web/page/traces.js";
import { setUpWorkout, showWorkout } from "../../web/page/workout.js";
import { advise } from "./advice.js";
import { breathe } from "./breathe.js";
import { showDial } from "./dial.js";
import { showInputs } from "./input_rows.js";
import { routeMidi, sendMidi, setUpMidi, silenceMidi } from "./midi_port.js";
import { perform, setUpPerform, showOpened } from "./perform.js";
import { ask, listeners, load, stop } from "./player.js";
import { isPocketed, setUpPocket } from "./pocket.js";
import { run, setUpRun } from "./run.js";
import { disconnect } from "./sensors.js";
import { whyNoApp } from "./support.js";

/** @type {Record<string, Mode>} */
const modes = { run, breathe, perform };
/** Milliseconds between drawings, and between changes of the words. More would only cost battery. */
const drawingGap = 34;
const wordsGap = 250;
const obstacle = whyNoApp();

/** @type {Mode | undefined} */
let mode;
/** @type {Opened | undefined} */
let opened;
/** @type {Status | undefined} */
let latest;
let past = new Past();
let shownAt = 0;
let [isDrawing, isInterrupted] = [false, false];

/** @param {Mode} mode @param {Status} status @param {Opened} opened */
function show(mode, status, opened) {
  const paused = status.activity.state === "paused";
  write(find("#pause"), paused ? "Resume" : "Pause");
  write(find("#activity-why"), status.activity.why);
  showReadouts(status);
  showInputs(status.inputs.filter(mode.shows), opened, mode.feed);
  showWorkout(status, opened.message.setup);
  find("#workout").classList.toggle("idle", !status.workout);
  mode.show(status, opened.message.setup);
}

/** In a pocket, or while the sound is held up, it runs only once for each frame. */
function draw() {
  isDrawing = Boolean(mode) && !isPocketed() && !isInterrupted;
  if (isDrawing) setTimeout(requestAnimationFrame, drawingGap, draw);
  if (!mode || !latest || !opened) return;
  if (performance.now() - shownAt >= wordsGap) {
    shownAt = performance.now();
    show(mode, latest, opened);
    mark(document.body, "data-state", "playing");
  }
  if (isPocketed()) return;
  mode.draw?.(latest, past);
  drawRoll(past);
  drawTraces(latest.inputs.filter(mode.shows), past);
}

/** @param {string} name */
function showScreen(name) {
  mark(document.body, "data-mode", name);
  mark(document.body, "data-state", "starting");
  scrollTo(0, 0);
}

function goHome() {
  if (!mode) return;
  mode.end?.();
  disconnect();
  stop();
  mode = opened = latest = undefined;
  showScreen("home");
}

/** Nothing is awaited before `begin`, as sound and sensors start only in a press. @param {string} name */
function choose(name) {
  [mode, past, isInterrupted] = [modes[name], new Past(), false];
  history.pushState(null, ""); // so that a phone's Back leads to the three choices
  advise("");
  showDial(null, "", "Starting");
  write(find("#mode-name"), name);
  showScreen(name);
  find("#mode-name").focus();
  mode.begin().catch(({ message }) => listeners.failure(message));
}

/** @param {boolean} interrupted */
function showInterruption(interrupted) {
  if (interrupted === isInterrupted) return;
  isInterrupted = interrupted;
  advise(interrupted ? "The sound is held up. A call or another app may have it, or there may be no speaker." : "", [["Go on", () => {}]]); // any press resumes it
  if (interrupted) silenceMidi();
  else if (opened) routeMidi(true);
}

/** A workout waits with the music. */
function togglePause() {
  const pauses = latest?.activity.state !== "paused";
  send(pauses ? { set: "playing", value: 0 } : { release: "playing" });
  if (latest?.workout) send({ pause_workout: pauses });
}

function followSight() {
  if (!obstacle) ask("setDrawn", !document.hidden && !isPocketed());
}

/** @param {string} text */
function showLoading(text) {
  for (const note of document.querySelectorAll(".loading")) write(note, text);
}

async function loadAndKeep() {
  try {
    await load();
  } catch (error) {
    listeners.loaded = () => {}; // of the files that are still coming
    reveal(find("#retry"), true);
    return showLoading(`The music did not load. Is the network there? It is needed only once. (${/** @type {Error} */ (error).message})`);
  } finally {
    reveal(find("progress"), false);
  }
  showLoading("");
  const failed = "This browser will not keep the app, so it needs the network each time that it is opened.";
  const registration = await navigator.serviceWorker?.register("service_worker.js").catch(() => undefined);
  write(find("#offline"), registration ? "" : failed);
  if (registration) navigator.serviceWorker.ready.then(() => write(find("#offline"), "Ready to play offline."));
}

listeners.loaded = (share) => {
  mark(find("progress"), "value", share.toFixed(2));
  showLoading(`Loading the music, ${Math.floor(100 * share)}%`);
};
listeners.opened = (news) => mode === perform && showOpened(news);
listeners.frame = (frame, madeBy) => {
  past.addFrame(frame);
  if (madeBy !== opened) shownAt = -Infinity; // the rows must match the inputs before their traces are drawn
  [latest, opened] = [frame.status, madeBy];
  if (!isDrawing) draw();
};
listeners.midi = sendMidi;
listeners.interrupted = showInterruption;
listeners.failure = (why) => mode && advise(`The music has stopped: ${why}.`, [["Start again", () => location.reload()]]);

addSharedMarkup();
sendBy((command) => ask("command", command).catch(({ message }) => notify(message)));
setUpControls();
setUpWorkout();
setUpPocket(followSight);
setUpMidi();
setUpRun();
setUpPerform();
onPress(find("#stop"), () => history.back());
onPress(find("#retry"), () => location.reload());
onPress(find("#pause"), togglePause);
document.onvisibilitychange = followSight;
onpopstate = () => (isPocketed() ? history.pushState(null, "") : goHome());

if (obstacle) {
  showLoading(obstacle);
  reveal(find("progress"), false);
} else {
  for (const name in modes) onPress(find(`#choose-${name}`), () => choose(name));
  find("#choices").removeAttribute("disabled");
  loadAndKeep();
}
