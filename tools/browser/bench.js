// What the browser app's benchmarks share, beyond the tests' rigs.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../../tests/web/browser/rig.js";

export * from "../../tests/web/browser/app_rig.js";
export * from "../../tests/web/browser/rig.js";

/** Runs `work` with a Chromium, and with what the rigs take for a test. */
export async function inBrowser(work, flags = []) {
  const browser = await launchBrowser(...flags);
  const endings = [];
  try {
    return await work({ after: (ending) => endings.push(ending) }, browser);
  } finally {
    for (const ending of endings.reverse()) await ending();
    await browser.close();
  }
}

/** Gives a function that reads the seconds of CPU time that a page's main thread has used. @returns {Promise<() => Promise<number>>} */
export async function threadClock(page) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  return async () => (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** The rows of numbers under the header. */
const readRows = (file) => readFileSync(file, "utf8").trim().split("\n").slice(1).map((line) => line.split(",").map(Number));

/** Each NAME.csv of a folder that has a NAME.truth.csv. */
export function recordingsIn(folder) {
  return readdirSync(folder).filter((file) => file.endsWith(".truth.csv")).sort().map((file) => ({
    name: file.replace(".truth.csv", ""),
    rows: readRows(join(folder, file.replace(".truth", ""))),
    truth: readRows(join(folder, file)),
  }));
}

/** From pairs of a time and a value, in order. */
export function valueAt(pairs, time) {
  const next = Math.max(1, pairs.findIndex(([then], index) => then >= time || index === pairs.length - 1));
  const [[from, first], [to, second]] = [pairs[next - 1], pairs[next]];
  return first + ((second - first) * (time - from)) / (to - from || 1);
}
