import { setUpConnecting, showConnecting } from "./connecting.js";
import { connect } from "./connection.js";
import { setUpControls, showControls } from "./controls.js";
import { notify } from "./dom.js";
import { setUpDraft, showDraft } from "./draft.js";
import { setUpHeader, showHeader, showLoss } from "./header.js";
import { showInputs } from "./inputs.js";
import { setUpListening } from "./listen.js";
import { setUpLogin, showLogin } from "./login.js";
import { drawMapEditors, showMapEditors } from "./map_editor.js";
import { showMaps } from "./maps.js";
import { showOutputs } from "./outputs.js";
import { Past } from "./past.js";
import { drawRoll, showReadouts } from "./roll.js";
import { addSharedMarkup } from "./shared_markup.js";
import { setUpSound, showSound } from "./sound.js";
import { setUpTapping } from "./tap.js";
import { drawTraces } from "./traces.js";
import { setUpVisits, showVisits } from "./visits.js";
import { setUpWorkout, showWorkout } from "./workout.js";

let past = new Past();
/** @type {Setup | undefined} */
let setup;
/** Null while there is no connection. @type {Status | null} */
let latest = null;
let isNews = false;

const isSettingUp = () => document.body.dataset.view === "setup";

/** @param {Message} message */
function hear(message) {
  if (message.type === "greeting" || message.type === "setup") showVisits();
  if (message.type === "error") {
    notify(message.text);
  } else if (message.type === "greeting") {
    past = new Past();
    if (message.music.notes.length > 0) past.addMusic(message.music);
    setup = message.setup;
  } else if (message.type === "setup") {
    setup = message.setup;
    latest = null; // its maps are the old ones
  } else if (message.type === "frame") {
    past.addFrame(message);
    latest = message.status;
    isNews = true;
  }
}

/** @param {boolean} needsToken */
function lost(needsToken) {
  latest = null;
  showLoss(needsToken);
  showLogin(needsToken);
}

/** @param {Status} status @param {Setup} setup */
function show(status, setup) {
  showLogin(false);
  showHeader(status);
  showDraft(status);
  showReadouts(status);
  showInputs(status, past);
  if (isSettingUp()) {
    showConnecting(setup);
    showMapEditors(status, setup, past);
    showSound(status, setup, past);
  } else {
    showWorkout(status, setup);
    showControls(status, setup);
    showMaps(status, setup);
    showOutputs(status, setup);
  }
}

/** The page changes only here, so frames that have piled up cost one drawing. */
function draw() {
  requestAnimationFrame(draw);
  if (!latest || !setup) return;
  if (isNews) show(latest, setup);
  isNews = false;
  drawRoll(past);
  drawTraces(latest.inputs, past);
  if (isSettingUp()) drawMapEditors();
}

addSharedMarkup();
setUpHeader();
setUpLogin();
setUpListening();
setUpWorkout();
setUpControls();
setUpVisits();
setUpDraft();
setUpConnecting(() => past);
setUpSound();
setUpTapping(() => latest && past.marks.push([past.now(), "", "tap"]));
connect(hear, lost);
draw();
