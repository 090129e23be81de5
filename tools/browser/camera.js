// Breathe's heart rate from a film of a fingertip, made of each PPG recording's first minute.
//   node tools/browser/camera.js DATA/ppg_rest

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cameraFlags, fingertipFilm, inBrowser, makeFolder, mean, openApp, recordingsIn, sleep, until, valueAt } from "./bench.js";

const [seconds, settling, frameRate] = [60, 16, 30];

/** From 0 to 1. Each frame is the mean over its exposure. */
function pulsesOf(rows) {
  const frames = Array.from({ length: (seconds + 5) * frameRate }, () => []);
  for (const [time, value] of rows) frames[Math.floor(time * frameRate)]?.push(value);
  const means = frames.map(mean);
  const [low, high] = [Math.min(...means), Math.max(...means)];
  return means.map((value) => (value - low) / (high - low));
}

/** The rates that the page shows, each with the seconds since the film began. */
async function shownRates(t, browser) {
  const { page } = await openApp(t, browser);
  await page.choose("breathe");
  await page.locator("#advice").getByText("Use the camera").click();
  await until(() => page.evaluate(() => document.querySelector("video").currentTime > 0));
  const rates = [];
  for (let time = 0; time < seconds; await sleep(500)) {
    const shown = await page.evaluate(() => [document.querySelector("video").currentTime, Number(document.querySelector("#figure").textContent)]);
    rates.push(shown);
    [time] = shown;
  }
  return rates;
}

const folder = makeFolder("");
const film = join(folder, "finger.y4m");
const errors = [];
for (const { name, rows, truth } of recordingsIn(process.argv[2])) {
  writeFileSync(film, fingertipFilm(pulsesOf(rows)));
  const rates = await inBrowser(shownRates, cameraFlags(film));
  const misses = truth.filter(([time]) => time >= settling && time < seconds).map(([time, rate]) => Math.abs(valueAt(rates, time) - rate));
  const known = misses.filter(Number.isFinite);
  if (known.length > 0) errors.push(mean(known));
  console.log(`${name}: ${mean(known).toFixed(2)} bpm off, with a rate shown at ${known.length} of ${misses.length} times`);
}
console.log(`Mean ${mean(errors).toFixed(2)} bpm, worst ${Math.max(...errors).toFixed(2)}; ${errors.filter((error) => error <= 3).length} recordings within 3`);
rmSync(folder, { recursive: true });
