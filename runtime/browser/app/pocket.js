// A black screen that ignores a pocket. The real lock screen would stop the motion sensor.

import { field, find, onPress } from "../../web/page/dom.js";
import { onDrag } from "../../web/page/slider.js";

const screen = () => /** @type {HTMLDialogElement} */ (find("#pocket"));

export const isPocketed = () => screen().open;

/** @param {() => void} changed */
export function setUpPocket(changed) {
  const [track, slider] = [find("#pocket .track"), field("#pocket input")];
  onPress(find("#to-pocket"), async () => {
    // This hides the browser's own buttons too. An iPhone has no such thing.
    await document.documentElement.requestFullscreen?.().catch(() => {});
    screen().showModal();
    changed();
  });
  const slide = (/** @type {number} */ place) => {
    slider.valueAsNumber = place;
    if (place > 0.6) screen().close();
  };
  onDrag(track, () => 0, slide, () => slide(0));
  slider.oninput = () => slide(slider.valueAsNumber);
  screen().onclose = () => {
    slider.valueAsNumber = 0;
    changed();
    if (document.fullscreenElement) document.exitFullscreen();
  };
}
