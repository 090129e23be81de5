// The browser app in Chromium. The walk, the strap and the fingertip are made up here, and take the browser's own
// ways in, but for Bluetooth and MIDI, which it cannot be lent.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  cameraFlags, fingertipFilm, handset, lendMotion, loudness, openApp, repeat, resultant, root, serveSite, strideAt, wearStrap,
} from "./app_rig.js";
import { checkAccess, launchBrowser, makeFolder, openPage, sleep, until } from "./rig.js";

const [drums, kicks] = [9, [35, 36]];
const audible = 0.01;
const laptop = { viewport: { width: 1280, height: 900 } };
const folder = makeFolder("");

let browser;
before(async () => {
  const pulse = (frame) => Math.exp(-((((frame / 25) % 1) - 0.3) ** 2) / 0.02); // 72 a minute
  writeFileSync(join(folder, "finger.y4m"), fingertipFilm(Array.from({ length: 250 }, (_, frame) => pulse(frame))));
  browser = await launchBrowser(...cameraFlags(join(folder, "finger.y4m")));
});
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

const notesOf = (page) => page.evaluate(() => window.seen.notes);
const inputOf = async (page, name) => (await page.status())?.inputs.find((input) => input.name === name);
const textOf = (page, selector) => page.locator(selector).textContent();
const openFiles = (page, ...files) =>
  page.setInputFiles("#files", files.map(([name, contents]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) })));

async function openPerform(t) {
  const { page } = await openApp(t, browser, { options: laptop });
  await page.choose("perform");
  await page.says("A simulated person stands in");
  return page;
}

async function apply(page, text) {
  await page.fill("#configuration", text);
  await page.push("Apply");
}

test("Run puts the kick under the foot, shows the strap, leads a workout and keeps the screen on", async (t) => {
  const cadence = 150;
  const { page } = await openApp(t, browser);
  await checkAccess(page);
  await page.evaluate(() => (navigator.wakeLock.request = async () => ((window.awake = true), { release: () => (window.awake = false) })));
  const move = await lendMotion(page);
  await page.choose("run");
  const { began } = repeat(t, 60, (seconds) => move(strideAt(seconds, cadence)));
  await page.button("Connect a strap").click();
  wearStrap(t, page, 141);
  await page.says(/^In step$/);
  const untilKicksAre = (early) =>
    until(async () => {
      const lately = (await notesOf(page)).filter(({ channel, pitch, at }) => channel === drums && kicks.includes(pitch) && at > Date.now() - 3000);
      const { length, phase } = resultant(lately.map(({ at }) => ((at + early - began) * cadence) / 60_000));
      return lately.length >= 4 && length > 0.8 && Math.abs(phase) < 0.2;
    });
  await untilKicksAre(0);
  await page.getByLabel("Earphone delay").fill("170");
  await untilKicksAre(170);
  assert((await loudness(page, 1)) > audible);
  assert((await page.evaluate(() => window.seen.peak)) <= 1);
  assert(new Set((await notesOf(page)).map(({ channel }) => channel)).size >= 3);
  assert.equal(await textOf(page, "#run-heart"), "141");
  assert.equal(await page.evaluate(() => window.awake), true);

  await page.push("Start intervals");
  await page.says("warm up");
  await checkAccess(page);
  await page.push("Lock for my pocket");
  await page.touchscreen.tap(40, 30); // where Stop is
  await page.evaluate(() => history.back());
  await page.locator("#pocket .track").tap();
  assert(await page.isVisible("#pocket"));
  await page.locator("#pocket .track").click({ position: { x: 280, y: 20 } });
  await page.locator("#stop").click();
  await page.locator("#choose-run").waitFor();
  await until(() => page.evaluate(() => !window.awake && window.seen.context.state === "closed"));
});

test("with no motion sensor and no Bluetooth, Run says so and the simulated person plays", async (t) => {
  const { page } = await openApp(t, browser, { devices: false, prepare: (page) => page.addInitScript(() => delete Navigator.prototype.bluetooth) });
  await page.choose("run");
  await page.says("A simulated runner plays instead");
  await until(async () => (await inputOf(page, "steps")).simulated);
  assert((await loudness(page, 1)) > audible);
  await page.push("Connect a strap");
  await page.says("This browser has no Bluetooth");
  await page.push("Pause");
  await until(async () => (await loudness(page, 0.3)) < audible / 5);
  await page.push("Resume");
  await until(async () => (await loudness(page, 0.3)) > audible);
});

/** Waits until the last five notes on a channel keep to a rate. */
function untilHeartbeats(page, channel, rate) {
  return until(async () => {
    const beats = (await notesOf(page)).filter((note) => note.channel === channel).slice(-5);
    return beats.length === 5 && Math.abs(240 / (beats[4].time - beats[0].time) - rate) < 3;
  });
}

test("Breathe finds the pulse of a fingertip on the camera, and sounds it", async (t) => {
  const { page } = await openApp(t, browser);
  await page.choose("breathe");
  await page.says("simulated beats a minute");
  await checkAccess(page);
  await page.locator("#advice").getByText("Use the camera").click();
  await page.says(/^beats a minute$/);
  await until(async () => Math.abs((await textOf(page, "#figure")) - 72) <= 3);
  await untilHeartbeats(page, 6, 72);
  assert.equal((await inputOf(page, "finger")).simulated, false);
  assert((await loudness(page, 1)) > audible);
});

test("when the camera is refused, Breathe offers a strap, and sounds its beats", async (t) => {
  const { page } = await openApp(t, browser);
  await page.evaluate(() => (navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"))));
  await page.choose("breathe");
  await page.locator("#advice").getByText("Use the camera").click();
  await page.says("The camera was not allowed");
  await sleep(450);
  await page.locator("#advice .primary").getByText("Connect a strap").click();
  wearStrap(t, page, 90);
  await untilHeartbeats(page, 7, 90);
  await until(async () => (await textOf(page, "#figure")) === "90");
});

test("Perform follows a strap, and sends MIDI ahead of its time, with clock, and leaves no note on", async (t) => {
  const page = await openPerform(t);
  await page.push("Connect a strap");
  wearStrap(t, page, 110);
  await page.push("Find MIDI ports");
  await page.selectOption("#ports", "1");
  await until(async () => Math.abs((await page.status()).tempo - 112) < 3);
  await checkAccess(page);

  const plug = (state) => page.evaluate((state) => ((window.midiAccess.outputs.get("1").state = state), window.midiAccess.onstatechange()), state);
  const sent = await page.evaluate(() => window.midi.slice());
  await plug("disconnected");
  await page.says("That port has gone");
  await page.evaluate(() => (window.midi.length = 0));
  await plug("connected");
  await until(() => page.evaluate(() => window.midi.some(({ bytes }) => bytes[0] === 0xfb)));
  await sleep(1000);
  await page.push("Stop");

  const ofType = (type) => sent.filter(({ bytes }) => (bytes[0] & (type < 0xf0 ? 0xf0 : 0xff)) === type);
  const median = (values) => values.sort((one, other) => one - other)[values.length >> 1];
  assert(ofType(0xc0).length > 0 && ofType(0x90).length > 10);
  assert.deepEqual([ofType(0xf2).length, ofType(0xfb).length], [1, 1]);
  assert(median(ofType(0x90).map(({ time, sentAt }) => time - sentAt)) > 50);
  const clocks = ofType(0xf8).slice(-25).map(({ time }) => time);
  const tempo = 60_000 / 24 / median(clocks.slice(1).map((time, index) => time - clocks[index]));
  assert(Math.abs(tempo - 112) < 5, `${tempo}`);

  const sounding = new Set();
  const later = await page.evaluate(() => window.midi.sort((one, other) => one.time - other.time));
  for (const { bytes: [status, pitch] } of later) {
    if (status >> 4 === 9) sounding.add(`${status & 15} ${pitch}`);
    if (status >> 4 === 8) sounding.delete(`${status & 15} ${pitch}`);
  }
  assert.deepEqual([...sounding], []);
  assert.deepEqual(later.at(-1).bytes, [0xfc]);
});

test("Perform plays every shipped configuration, and a mistake changes nothing", async (t) => {
  const page = await openPerform(t);
  for (const name of readdirSync(join(root, "configs")).filter((name) => name.endsWith(".toml"))) {
    await openFiles(page, [name, readFileSync(join(root, "configs", name))]);
    await until(async () => (await textOf(page, "#notice")) === `Opened ${name}.` || (await textOf(page, "#mistake")));
    assert.equal(await textOf(page, "#mistake"), "");
  }
  await apply(page, "[music]\ntempo = 77\n[web]\nlisten = 8484\n[input.pad]\nkind = 'onset'\nosc = 9000");
  await page.says("Not used in a browser: input.pad.osc, web.");
  await apply(page, "[music]\n\ntempo = 'fast'");
  await page.says(/:3: music.tempo/);
  await apply(page, "[music]\nstyle = 'models/mine.safetensors'");
  await page.says("mine.safetensors has not been opened");
  await openFiles(page, ["long.toml", "#".repeat(1 + (1 << 20))]);
  await page.says("larger than the limit of 1 MiB");
  writeFileSync(join(folder, "large.safetensors"), "");
  truncateSync(join(folder, "large.safetensors"), 1 + (256 << 20));
  await page.setInputFiles("#files", join(folder, "large.safetensors"));
  await page.says("larger than the limit of 256 MiB");
  await openFiles(page, ["photo.safetensors", "no model"]);
  await page.locator("#mistake").getByText("photo.safetensors").waitFor();
  await until(async () => (await page.status()).controls.tempo.value === 77);
});

test("Perform plays the user's own model and instrument, and saves the MIDI", async (t) => {
  const page = await openPerform(t);
  const configuration = "[music]\nenergy = 0.8\n[part.lead]\ninstrument = 'sounds/own.toml'";
  await openFiles(
    page,
    ["show.toml", configuration],
    ["own.toml", readFileSync(join(root, "runtime/synth/instruments/bell.toml"))],
    ["mine.safetensors", readFileSync(join(root, "tests/model/version_1/mine.safetensors"))],
  );
  await until(async () => (await page.status()).controls.style.value === "mine.safetensors");
  const { now } = await page.status();
  await until(async () => (await notesOf(page)).some(({ channel, time }) => channel === 0 && time > now + 3));
  await until(async () => (await loudness(page, 0.3)) > audible / 5);
  assert(await page.isHidden("#advice"));
  const [download] = await Promise.all([page.waitForEvent("download"), page.push("Save MIDI")]);
  assert.match(execFileSync("midicsv", [await download.path()], { encoding: "utf8" }), /Note_on_c/);
});

test("the sound goes on while the page's own thread stands still", async (t) => {
  const page = await openPerform(t);
  const { now } = await page.status();
  const levels = await page.evaluate(() =>
    [3000, 200, 200, 200, 200].map((milliseconds) => {
      for (const end = performance.now() + milliseconds; performance.now() < end; );
      return window.seen.level();
    }),
  );
  assert(Math.max(...levels) > audible);
  await until(async () => (await notesOf(page)).some(({ time }) => time > now + 2 && time < now + 3.5));
});

test("the app is under 15 MB, is fetched once, updates only what has changed, and opens offline", async (t) => {
  let isNew = false;
  const host = await serveSite((path, bytes, request) => {
    assert.equal(request.method, "GET");
    if (isNew && path === "service_worker.js") return String(bytes).replace("index.html?", "index.html?2");
    return isNew && path === "index.html" ? String(bytes).replace("as you move.</p>", "anew.</p>") : bytes;
  });
  const { page } = await openApp(t, browser, { host });
  assert(host.sent.reduce((sum, { size }) => sum + size, 0) <= 15e6);

  isNew = true;
  host.sent.length = 0;
  await page.evaluate(async () => {
    (await navigator.serviceWorker.ready).update();
    await new Promise((changed) => (navigator.serviceWorker.oncontrollerchange = changed));
  });
  assert.deepEqual([...new Set(host.sent.map(({ path }) => path))].sort(), ["index.html", "service_worker.js"]);

  host.stop();
  await page.reload();
  await page.says("Music composed anew.");
  await page.choose("breathe");
  await until(async () => (await loudness(page, 0.3)) > audible);
});

test("a download that fails, and a page that is not secure, are explained", async (t) => {
  let isBroken = true;
  const host = await serveSite((path, bytes) => (isBroken && path.includes("pulse") ? "<p>Welcome to the hotel" : bytes));
  t.after(host.stop);
  const page = await openPage(t, browser, handset);
  await page.goto(host.address);
  await page.says("The music did not load");
  isBroken = false;
  await page.button("Try again").click();
  await page.says("Ready to play offline");

  await page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await page.reload();
  await page.says("begins with https");
  assert(await page.isDisabled("#choose-run"));
});
