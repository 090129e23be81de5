// Each map as it works: its signal on the left, and what it gives its control on the right.

import { brief, find, showRows, write } from "./dom.js";

/** @param {HTMLElement} gauge @param {number | string | null} value @param {[number, number]} range */
function fill(gauge, value, [from, to] = [0, 1]) {
  const fraction = typeof value === "number" ? (value - from) / (to - from) : Number(value !== null);
  gauge.style.setProperty("--fill", `${Math.round(100 * Math.min(1, Math.max(0, fraction || 0)))}%`);
}

/** @param {Status} status */
export function showMaps({ maps, controls, locked }) {
  showRows("#maps", "#map-row", maps, (row, map) => {
    const isBeat = map.to === "beat";
    const control = controls[isBeat ? "tempo" : map.to];
    const overruled = control.held ? "held" : map.to === "tempo" && locked ? "overruled" : "";
    const working = isBeat ? locked : map.weight > 0;
    row.classList.toggle("idle", !working || overruled !== "");
    write(find(".from", row), map.from);
    write(find(".to", row), overruled ? `${map.to}, ${overruled}` : map.to);
    write(find(".heard", row), isBeat ? "\u00a0" : brief(map.heard));
    write(find(".value", row), isBeat ? (locked ? "locked" : "free") : brief(working ? map.value : null));
    fill(find(".signal", row), isBeat ? Number(locked) : map.heard, isBeat ? [0, 1] : map.in);
    fill(find(".control", row), working ? (isBeat ? control.value : map.value) : null, control.limits ?? [0, 1]);
  });
}
