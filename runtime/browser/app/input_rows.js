// Each input's state and trace, and the way to feed it.

import { shortNumber, field, find, mark, onPress, reveal, showRows, write } from "../../web/page/dom.js";
import { setUpSlider } from "../../web/page/slider.js";
import { hear } from "./player.js";
import { disconnect, feedOf, sensorFor } from "./sensors.js";

/** @type {Record<string, string>} */
const cures = {
  accel: "The phone has stopped telling its motion. Keep this page in front, with the screen on.",
  ppg: "No pulse yet. Cover the lens and its light, press lightly, and keep still.",
  heart_rate: "No heart rate. Is the strap snug, and its contacts moist?",
  rr: "No heartbeats. Not every strap sends them.",
};

/** @param {Input} input @param {boolean} isSignal */
function facts({ name, kind, health, simulated }, isSignal) {
  const feed = feedOf(name);
  if (feed && !feed.stop) return "Starting…";
  if (feed) return [health === "good" && !simulated ? "" : cures[kind], feed.note].filter(Boolean).join(" ");
  return isSignal || sensorFor(kind) || kind === "onset" || kind === "value" ? "" : `A browser has no sensor of the kind ${kind}.`;
}

/** @param {Input} input */
function reading({ health, signals }) {
  if (health !== "good") return "";
  const { heart_rate, cadence } = signals;
  if (heart_rate) return `${shortNumber(heart_rate)} bpm`;
  return cadence === undefined ? shortNumber(Object.values(signals)[0] ?? "") : `${Math.round(cadence ?? 0)} a minute`;
}

/** @param {HTMLElement} row @param {Input} input @param {(input: Input) => void} feed */
function setUpRow(row, input, feed) {
  const { name } = input;
  onPress(find(".connect", row), () => (feedOf(name) ? disconnect(({ inputs }) => inputs.includes(name)) : feed(input)));
  const pad = find(".tap-pad", row);
  pad.onpointerdown = ({ timeStamp }) => hear(name, timeStamp, [1]);
  pad.onclick = ({ detail, timeStamp }) => void (detail === 0 && hear(name, timeStamp, [1])); // a key
  field("input", row).ariaLabel = name;
  setUpSlider(row, (value) => hear(name, performance.now(), [value]));
}

/** @param {Input[]} inputs @param {Opened} opened @param {(input: Input) => void} feed Starts its sensor. */
export function showInputs(inputs, opened, feed) {
  showRows(find("#inputs"), "#input-row", inputs, ({ name, kind }) => `${name} ${kind}`, (row, input, isNew) => {
    const { name, kind, health, simulated, note } = input;
    const isSignal = opened.inputs.find((written) => written.name === name)?.kind === "signal";
    const [sensor, isFed] = [sensorFor(kind), Boolean(feedOf(name))];
    if (isNew) setUpRow(row, input, feed);
    mark(row, "data-health", simulated ? "simulated" : isFed || health === "good" ? health : "waiting");
    write(find(".name", row), name);
    write(find(".tag", row), simulated ? "simulated" : health === "good" ? note || "live" : "");
    write(find(".signals", row), reading(input));
    write(find(".facts", row), facts(input, isSignal));
    write(find(".connect", row), isFed ? "Disconnect" : (sensor?.label ?? ""));
    reveal(find(".connect", row), sensor);
    reveal(find(".tap-pad", row), kind === "onset");
    reveal(find(".track", row), kind === "value" && !isSignal);
  });
}
