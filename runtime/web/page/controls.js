// What steers the daemon: sliders, styles, pause and the tap pad.

import { send } from "./connection.js";
import { brief, find, showRows, write } from "./dom.js";

/** After a move, a slider stays put for so many milliseconds: frames under way still bear the old value. */
const settling = 400;
const longestTap = 3000;

/** @type {Map<string, number>} */
const movedAt = new Map();

/** @param {HTMLElement} row @param {string} name @param {[number, number]} limits */
function setUpSlider(row, name, [min, max]) {
  const slider = /** @type {HTMLInputElement} */ (find("input", row));
  const release = find(".release", row);
  Object.assign(slider, { id: `slider-${name}`, min, max, step: max > 2 ? 1 : 0.01 });
  Object.assign(find("label", row), { htmlFor: slider.id, textContent: name });
  release.ariaLabel = `Hand ${name} back`;
  slider.oninput = () => {
    movedAt.set(name, performance.now());
    send({ set: name, value: slider.valueAsNumber });
  };
  release.onclick = () => {
    send({ release: name });
    slider.focus();
  };
}

/** @param {string[]} styles */
export function offerStyles(styles) {
  const buttons = styles.map((style) => {
    const button = document.createElement("button");
    button.value = style;
    button.textContent = style.replace(/.*\//, "").replace(".safetensors", "");
    button.onclick = () => send({ set: "style", value: style });
    return button;
  });
  find("#styles").replaceChildren(...buttons);
}

/** @param {Status["controls"]} controls */
export function showControls(controls) {
  const sliders = Object.entries(controls).filter(([name, control]) => control.limits && name !== "playing");
  showRows("#sliders", "#slider-row", sliders, (row, [name, { value, held, limits }]) => {
    const slider = /** @type {HTMLInputElement} */ (find("input", row));
    if (limits && slider.id !== `slider-${name}`) setUpSlider(row, name, limits);
    if (performance.now() - (movedAt.get(name) ?? -Infinity) > settling) slider.value = String(value);
    write(find(".number", row), brief(value));
    row.classList.toggle("held", held);
    find(".release", row).toggleAttribute("disabled", !held);
  });

  for (const button of find("#styles").querySelectorAll("button")) {
    button.ariaPressed = String(button.value === controls.style.value);
  }
  find("#release-style").toggleAttribute("disabled", !controls.style.held);

  const { value: playing, held } = controls.playing;
  write(find("#pause"), held ? (playing ? "Release" : "Resume") : playing ? "Pause" : "Play");
  find("#pause").onclick = () => send(held ? { release: "playing" } : { set: "playing", value: playing ? 0 : 1 });
}

/** @param {() => void} tapped */
export function setUpControls(tapped) {
  find("#panic").onclick = () => send({ panic: true });
  find("#release-style").onclick = () => send({ release: "style" });

  /** @type {number[]} */
  let taps = [];
  const tap = (/** @type {Event} */ { timeStamp }) => {
    taps = timeStamp - (taps.at(-1) ?? 0) > longestTap ? [timeStamp] : [...taps.slice(-5), timeStamp];
    tapped();
    if (taps.length < 3) return;
    const tempo = (60_000 * (taps.length - 1)) / (timeStamp - taps[0]);
    send({ set: "tempo", value: Math.round(Math.min(300, Math.max(20, tempo))) });
  };
  // A tap counts when it lands, not when it lifts.
  find("#tap").onpointerdown = tap;
  find("#tap").onkeydown = (event) => [" ", "Enter"].includes(event.key) && !event.repeat ? tap(event) : undefined;
}
