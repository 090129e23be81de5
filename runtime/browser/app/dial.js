// The large figure of Run and Breathe, in rings that move.

import { find, write } from "../../web/page/dom.js";

const keepsStill = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number | null | undefined} figure @param {string} unit @param {string} state */
export function showDial(figure, unit, state) {
  write(find("#figure"), figure ? figure.toFixed(0) : "–");
  write(find("#unit"), unit);
  write(find("#dial-state"), state);
}

/** Both are from 0 to 1. @param {number} swell The outer ring's size. @param {number} pulse The inner one's. */
export function moveDial(swell, pulse) {
  if (keepsStill.matches) return;
  find("#outer-ring").style.transform = `scale(${(0.76 + 0.24 * swell).toFixed(3)})`;
  find("#inner-ring").style.transform = `scale(${(1 + 0.06 * pulse).toFixed(3)})`;
}
