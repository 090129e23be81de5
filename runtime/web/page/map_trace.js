// A map's signal, with its range laid over it. The value runs across and the time downward, so that the range
// is dragged sideways, and a finger that goes up or down only scrolls.

import { colours } from "./canvas.js";
import { shortNumber } from "./dom.js";

const seconds = 15;

/** @typedef {[time: number, value: number][]} Levels */

/** The values that the picture spans: the range and the trace, with room to drag. @param {Span} range @param {Levels} levels @returns {Span} */
export function axisFor(range, levels) {
  let [low, high] = [Math.min(...range), Math.max(...range)];
  for (const [, value] of levels) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low - 0.2 * (high - low), high + 0.2 * (high - low)];
}

/** As the map would smooth them. @param {Levels} levels @param {number} smooth @returns {Levels} */
function smoothed(levels, smooth) {
  let [before, level] = levels[0] ?? [];
  return levels.map(([time, value]) => {
    level = smooth > 0 ? value + (level - value) * Math.exp((before - time) / smooth) : value;
    return [(before = time), level];
  });
}

/** @param {import("./canvas.js").Sheet} sheet @param {Span} axis @param {Span} range @param {number} smooth @param {Levels} levels @param {number} now */
export function drawMapTrace({ pen, width, height, rem }, axis, range, smooth, levels, now) {
  const x = (/** @type {number} */ value) => (width * (value - axis[0])) / (axis[1] - axis[0]);
  const foot = height - 1.5 * rem;
  pen.fillStyle = colours.lead;
  pen.globalAlpha = 0.08;
  pen.fillRect(x(range[0]), 0, x(range[1]) - x(range[0]), foot);
  pen.globalAlpha = 1;

  for (const [colour, line] of /** @type {const} */ ([[colours.drums, levels], [colours.step, smoothed(levels, smooth)]])) {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = line === levels ? 1 : 2;
    pen.beginPath();
    for (const [time, value] of line) if (time > now - seconds - 1) pen.lineTo(x(value), foot * (1 - (now - time) / seconds));
    pen.stroke();
  }

  pen.font = `600 ${0.75 * rem}px system-ui, sans-serif`;
  pen.textAlign = "center";
  range.forEach((value, end) => {
    const label = `${end ? "full" : "rest"} ${shortNumber(value)}`;
    const half = pen.measureText(label).width / 2 + 0.4 * rem;
    const middle = Math.max(half, Math.min(width - half, x(value)));
    pen.fillStyle = colours.lead;
    pen.beginPath();
    pen.rect(x(value) - 1, 0, 2, foot);
    pen.roundRect(middle - half, foot, 2 * half, height - foot, 0.4 * rem);
    pen.fill();
    pen.fillStyle = colours.line;
    pen.fillText(label, middle, height - 0.45 * rem);
  });
}
