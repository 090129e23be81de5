// The curator's card: how many visits there were each day, and how long.

import { fetchFile } from "./connection.js";
import { clockFace, find, notify, onPress, reveal, saveAs, showRows, write } from "./dom.js";

/** @typedef {{date: string, visits: number, mean: number, longest: number}} Day */

let timer = 0;

/** Call when the configuration is new. With visits, it then keeps itself up to date. */
export async function showVisits() {
  const text = await fetchFile("visits").then((file) => file?.text()).catch(() => null);
  /** @type {{days: Day[], pages: number, bytes: number} | null} */
  const counts = JSON.parse(text ?? "null");
  clearTimeout(timer);
  if (text !== "null\n") timer = setTimeout(showVisits, 3000);
  if (text) reveal(find("#visits"), counts);
  if (!counts) return;
  const most = Math.max(1, ...counts.days.map(({ visits }) => visits));
  showRows(find("#days"), "#day-row", counts.days, ({ date }) => date, (row, { date, visits, mean, longest }) => {
    [date, String(visits), clockFace(Math.round(mean)), clockFace(Math.round(longest))].forEach((cell, index) => write(row.children[index], cell));
    row.style.setProperty("--fill", `${(100 * visits) / most}%`);
  });
  write(find("#visits-kept"), `Pages kept now: ${counts.pages}, in ${(counts.bytes / 1e6).toFixed(1)} MB`);
}

export function setUpVisits() {
  onPress(find("#fetch-visits"), async () => {
    const table = await fetchFile("visits.csv");
    if (table) saveAs(table, "visits.csv");
    else notify("The visits could not be fetched.");
  });
}
