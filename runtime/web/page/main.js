import { connect, request, setToken } from "./connection.js";
import { offerStyles, setUpControls, showControls } from "./controls.js";
import { find, notify, showRows, write } from "./dom.js";
import { drawTraces, showInputs } from "./inputs.js";
import { setUpListening } from "./listen.js";
import { showMaps } from "./maps.js";
import { Past } from "./past.js";
import { drawRoll } from "./roll.js";
import { offerScenes, showScenes } from "./scenes.js";

let past = new Past();
/** Null while there is no connection. @type {Status | null} */
let latest = null;

/** @param {"well" | "unwell" | "away"} state @param {string} words @param {boolean} needsToken */
function showConnection(state, words, needsToken = false) {
  if (document.body.dataset.state !== state) document.body.dataset.state = state;
  write(find("#connection"), words);
  find("#login").hidden = !needsToken;
  find("main").hidden = needsToken;
}

/** What the ports that take commands have done. @param {Status} status */
function counts({ ports, streams, outputs }) {
  const isNews = (/** @type {string} */ text) => !outputs.some(({ state }) => state.includes(text));
  const rows = ports.map(({ name, good, ignored, refused, lost, complaint }) => ({
    name: `${name} messages`,
    state: `${good} taken · ${ignored} ignored · ${refused} refused · ${lost} lost${isNews(complaint) ? ` · last ${complaint}` : ""}`,
  }));
  if (streams) {
    rows.push({ name: "listeners", state: `${streams.open} of ${streams.limit} · ${streams.late_notes} late notes` });
  }
  return rows;
}

/** @param {Status} status */
function showStatus(status) {
  const count = status.problems.length;
  showConnection(count ? "unwell" : "well", count ? `${count} to look into` : "All is well");
  showRows("#problems", "#problem-row", status.problems, write);
  write(find("#chord"), status.chord || "–");
  write(find("#tempo"), status.tempo.toFixed(0));
  write(find("#tempo-title"), status.locked ? "In step" : "Tempo");
  write(find("#bar"), String(status.bar));
  write(find("#key"), status.key);
  write(find("#metre"), status.metre);
  showInputs(status);
  showMaps(status);
  showControls(status.controls);
  showScenes(status);
  showRows("#outputs", "#output-row", [...status.outputs, ...counts(status)], (row, output) => {
    write(find("b", row), output.name);
    write(find("span", row), output.state);
  });
}

/** @param {Message} message */
function hear(message) {
  if (message.type === "error") {
    notify(message.text);
  } else if (message.type === "greeting") {
    past = new Past();
    past.addMusic(message.music);
    offerStyles(message.styles);
    offerScenes(message);
  } else {
    past.addFrame(message);
    showStatus((latest = message.status));
  }
}

/** @param {boolean} needsToken */
function lost(needsToken) {
  latest = null;
  showConnection("away", needsToken ? "Locked" : "Tarrean does not answer; trying again…", needsToken);
}

function draw() {
  requestAnimationFrame(draw);
  if (!latest) return;
  drawRoll(past);
  drawTraces(latest.inputs, past);
}

async function download() {
  const answer = await request("api/recent.mid").catch(() => null);
  if (!answer?.ok) return notify("The music could not be fetched; is Tarrean running?");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await answer.blob());
  link.download = `tarrean ${new Date().toLocaleString("sv").replaceAll(":", ".")}.mid`; // Swedish dates sort
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

find("#download").onclick = download;
find("#login").onsubmit = (event) => {
  event.preventDefault();
  setToken(/** @type {HTMLInputElement} */ (find("#token")).value);
};
setUpControls(() => latest && past.marks.push([past.now(), -1, "tap"]));
setUpListening();
connect(hear, lost);
draw();
