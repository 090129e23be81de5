// Each input's state and trace, and what arrives unused.

import { blank, brief, colours, find, showRows, write } from "./dom.js";
import { memory } from "./past.js";

/** @type {Record<string, string>} */
const units = { heart_rate: "bpm", hrv: "ms HRV", cadence: "steps/min", motion: "m/s²", breath_rate: "breaths/min" };
const healthWords = { waiting: "waiting", good: "live", doubted: "unclear", lost: "lost" };
const heartKinds = ["heart_rate", "rr", "ecg", "ppg"];
const quickKinds = ["ecg", "ppg", "accel"];

/** @param {Input} input */
function facts({ kind, quality, age, device, health, members }) {
  const parts = [kind.replace("_", " "), `quality ${Math.round(100 * quality)}%`];
  parts.push(age === null ? "no good sample yet" : `last good ${age.toFixed(age < 10 ? 1 : 0)} s ago`);
  if (members !== undefined) parts.push(members === 1 ? "1 member" : `${members} members`);
  if (device?.lost) parts.push(`${device.lost} lost`);
  if (device?.bad) parts.push(`${device.bad} unreadable`);
  if (device && health !== "good") parts.push(device.state);
  return parts.join(" · ");
}

/** @param {Status} status */
export function showInputs({ inputs, unused }) {
  showRows("#inputs", "#input-row", inputs, (row, input) => {
    row.dataset.health = input.simulated ? "simulated" : input.health;
    write(find(".name", row), input.name);
    write(find(".tag", row), input.simulated ? "simulated" : healthWords[input.health]);
    const signals = Object.entries(input.health === "good" ? input.signals : {});
    write(find(".signals", row), signals.map(([name, value]) => `${brief(value)}\u00a0${units[name] ?? name}`).join(" · "));
    write(find(".facts", row), facts(input));
  });
  find("#unused-box").hidden = unused.length === 0;
  showRows("#unused", "#unused-row", unused, (row, arrival) => {
    write(find(".what", row), arrival.what);
    write(find(".latest", row), arrival.latest);
    write(find(".why", row), `${arrival.count} from ${arrival.source}: ${arrival.why}`);
    write(find("pre", row), arrival.configuration);
  });
}

/** @param {Element} canvas @param {string} kind @param {Stroke[]} strokes @param {Mark[]} marks @param {number} now */
function drawTrace(canvas, kind, strokes, marks, now) {
  const { pen, width, height } = blank(canvas);
  const seconds = quickKinds.includes(kind) ? 6 : memory - 2;
  const shown = strokes.filter(([time]) => time > now - seconds - 1);
  const low = Math.min(...shown.map((stroke) => stroke[2]));
  const high = Math.max(...shown.map((stroke) => stroke[3]));
  // A steady heart rate should look steady, and not be blown up to fill the box.
  const span = Math.max(high - low, kind === "heart_rate" ? 20 : 1e-9);
  const x = (/** @type {number} */ time) => (width - 4) * (1 - (now - time) / seconds);
  const y = (/** @type {number} */ value) => height / 2 + 2 - ((value - (low + high) / 2) / span) * (height - 14);

  pen.fillStyle = colours.line;
  pen.fillRect(0, height - 1, width, 1);
  pen.strokeStyle = pen.fillStyle = heartKinds.includes(kind) ? colours.beat : colours.step;
  pen.lineWidth = 1.5;
  pen.lineJoin = "round";
  pen.beginPath();
  for (const [time, , least, most] of shown) {
    pen.lineTo(x(time), y(least));
    if (most !== least) pen.lineTo(x(time), y(most));
  }
  pen.stroke();
  const last = shown.at(-1);
  if (last) pen.fillRect(x(last[0]) - 2, y(last[3]) - 2, 4, 4);
  for (const [time, , signal] of marks) {
    pen.fillStyle = signal === "onset" ? colours.dim : colours.text;
    pen.fillRect(x(time) - 1, signal === "onset" ? height - 4 : 0, 2, 4);
  }
}

/** @param {Input[]} inputs @param {import("./past.js").Past} past */
export function drawTraces(inputs, past) {
  document.querySelectorAll("#inputs canvas").forEach((canvas, index) => {
    const own = (/** @type {Stroke | Mark} */ item) => item[1] === index;
    drawTrace(canvas, inputs[index].kind, past.strokes.filter(own), past.marks.filter(own), past.now());
  });
}
