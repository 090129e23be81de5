// Each map as it works: its signal on the left, and what it gives its control on the right.

import { shortNumber, clamp, find, mark, showRows, write } from "./dom.js";

/** @param {HTMLElement} gauge @param {number | string | null} value @param {Span} range */
function fill(gauge, value, [from, to] = [0, 1]) {
  const fraction = typeof value === "number" ? (value - from) / (to - from) : Number(value !== null);
  gauge.style.setProperty("--fill", `${Math.round(100 * clamp(fraction || 0, 0, 1))}%`);
}

/** @param {MapSettings} map */
export const keyOfMap = ({ scene, from, to }) => `${scene} ${from} ${to}`;

/** Why a map has no say just now, or "". @param {MapSettings} map @param {Status} status */
export function hindrance({ index, scene, to }, status) {
  if (!status.maps.some((map) => map.index === index)) return scene ? `only in scene ${scene}` : `off in scene ${status.scene}`;
  if (status.controls[to === "beat" ? "tempo" : to]?.held) return "held by hand";
  return to === "tempo" && status.locked ? "overruled by the beat" : "";
}

/** @param {Status} status @param {Setup} setup */
export function showMaps(status, setup) {
  const { locked, controls } = status;
  mark(find("#maps"), "data-empty", setup.stream ? "None for the room's own music." : "No maps are configured.");
  showRows(find("#maps"), "#map-row", setup.maps, keyOfMap, (row, map) => {
    const { heard = null, value = null, weight = 0, in: span } = status.maps.find(({ index }) => index === map.index) ?? {};
    const isBeat = map.to === "beat";
    const control = controls[isBeat ? "tempo" : map.to];
    const hindered = hindrance(map, status);
    const working = isBeat ? locked && heard !== null : weight > 0;
    row.classList.toggle("idle", !working || hindered !== "");
    write(find(".from", row), map.from);
    write(find(".to", row), hindered ? `${map.to}, ${hindered}` : map.to);
    write(find(".heard", row), isBeat ? "\u00a0" : shortNumber(heard));
    write(find(".value", row), isBeat ? (working ? "locked" : "free") : shortNumber(working ? value : null));
    fill(find(".signal", row), isBeat ? Number(working) : heard, isBeat ? [0, 1] : span);
    fill(find(".control", row), working ? (isBeat ? control.value : value) : null, control?.limits);
  });
}
