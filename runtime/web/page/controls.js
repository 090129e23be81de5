// What steers the music by hand: scenes, styles and sliders.

import { send } from "./commands.js";
import { shortNumber, enable, field, find, onPress, reveal, showChoices, showRows, write } from "./dom.js";
import { labelOf } from "./options.js";
import { setUpSlider, showSlider } from "./slider.js";

/** @param {HTMLElement} row @param {string} name @param {Span} limits */
function setUpControl(row, name, [min, max]) {
  const slider = field("input", row);
  const release = find(".release", row);
  Object.assign(slider, { id: `${row.closest("section")?.id}-${name}`, ariaLabel: name, min, max, step: max > 2 ? 1 : 0.01 });
  Object.assign(find("label", row), { htmlFor: slider.id, textContent: row.closest(".part") ? name.replace(/.*\./, "") : name });
  release.ariaLabel = `Release ${name}`;
  setUpSlider(row, (value) => send({ set: name, value }));
  onPress(release, () => send({ release: name }));
}

/** @param {HTMLElement} list @param {[string, Control][]} controls */
export function showSliders(list, controls) {
  showRows(list, "#slider-row", controls, ([name]) => name, (row, [name, { value, held, limits }], isNew) => {
    if (isNew && limits) setUpControl(row, name, limits);
    showSlider(row, Number(value));
    write(find(".number", row), shortNumber(value));
    row.classList.toggle("held", held);
    enable(find(".release", row), held);
  });
}

/** @param {Status} status @param {string[]} scenes */
function showScenes({ scene, controls }, scenes) {
  reveal(find("#scene-box"), scenes.length > 0);
  showChoices(find("#scenes"), ["", ...scenes], scene, (name) => name || "No scene", (value) => send({ set: "scene", value }));
  for (const button of find("#scenes").querySelectorAll("button")) {
    button.classList.toggle("next", button.dataset.key === controls.scene.value && button.dataset.key !== scene);
  }
}

/** @param {Status} status @param {Setup} setup */
export function showControls(status, { styles, scenes }) {
  const { controls } = status;
  showScenes(status, scenes);
  showChoices(find("#styles"), styles, controls.style.value, labelOf, (value) => send({ set: "style", value }));
  enable(find("#release-style"), controls.style.held);
  showSliders(find("#sliders"), Object.entries(controls).filter(([name, { limits }]) => limits && name !== "playing"));
}

export function setUpControls() {
  onPress(find("#release-style"), () => send({ release: "style" }));
}
