// The pad on which a tempo is tapped.

import { send } from "./commands.js";
import { clamp, find } from "./dom.js";

const longestGap = 3000;
/** A gap that differs from those before by more than this factor begins a new count. */
const mostChange = 1.4;

/** @type {number[]} */
let taps = [];

const meanGap = () => (taps[taps.length - 1] - taps[0]) / (taps.length - 1);

/** @param {number} time */
function tap(time) {
  const gap = time - (taps.at(-1) ?? -Infinity);
  const breaks = taps.length > 1 && Math.abs(Math.log(gap / meanGap())) > Math.log(mostChange);
  taps = gap > longestGap || breaks ? [time] : [...taps.slice(-5), time];
  if (taps.length >= 3) send({ set: "tempo", value: Math.round(clamp(60_000 / meanGap(), 20, 300)) });
}

/** @param {() => void} tapped */
export function setUpTapping(tapped) {
  const pad = find("#tap");
  // A tap is timed when it lands. It counts only once it has become a click, which a scroll never does.
  let landedAt = -Infinity;
  pad.onpointerdown = ({ timeStamp }) => void (landedAt = timeStamp);
  pad.onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    if (event.repeat) event.preventDefault();
    else landedAt = event.timeStamp;
  };
  pad.onclick = ({ timeStamp }) => {
    tap(timeStamp - landedAt < 1000 ? landedAt : timeStamp);
    landedAt = -Infinity;
    tapped();
  };
}
