// The browser app on a plain static host, and the sensors and ports that a machine without any is lent.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { openPage, sleep } from "./rig.js";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const site = process.env.TARREAN_SITE ?? join(root, "build-web/site");
export const handset = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const types = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/**
 * Serves the site from a subfolder, with no header but the type, and no compression.
 * `change(path, bytes, request)` may give other contents. `bytes` is null for a file that is not there.
 */
export async function serveSite(change = (_path, bytes) => bytes) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const path = normalize(request.url.replace(/\?.*/, "").replace(/\/$/, "/index.html")).replace("/music/", "");
    const body = await change(path, await readFile(join(site, path)).catch(() => null), request);
    if (body === null) return response.writeHead(404).end();
    sent.push({ path, size: Buffer.byteLength(body) });
    response.writeHead(200, { "content-type": types[extname(path)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return { port, address: `http://127.0.0.1:${port}/music/`, sent, stop: () => void (server.close(), server.closeAllConnections()) };
}

/** Runs in the page before the app, and gathers in `window.seen` what is composed and what reaches the speakers. */
export function watchApp() {
  const seen = (window.seen = { notes: [], beats: [], status: null, pressedAt: NaN, soundAt: NaN, peak: 0, level: () => 0 });
  addEventListener("click", ({ timeStamp }) => (seen.pressedAt ||= timeStamp), true);

  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target) {
    if (this instanceof AudioWorkletNode) this.port.addEventListener("message", ({ data }) => (seen.origin = data));
    if (target instanceof AudioDestinationNode) {
      const meter = connect.call(this, new AnalyserNode(this.context, { fftSize: 2048 }));
      const wave = new Float32Array(meter.fftSize);
      seen.context = this.context;
      seen.level = () => {
        meter.getFloatTimeDomainData(wave);
        for (const sample of wave) seen.peak = Math.max(seen.peak, Math.abs(sample));
        return Math.sqrt(wave.reduce((sum, sample) => sum + sample * sample, 0) / wave.length);
      };
      const waiting = setInterval(() => seen.level() > 0.001 && ((seen.soundAt ||= performance.now()), clearInterval(waiting)), 5);
    }
    return connect.call(this, target);
  };

  /** When a second of the music is heard, in milliseconds since 1970, by the browser's own account. */
  const heardAt = (time) => {
    const { contextTime, performanceTime } = seen.context.getOutputTimestamp();
    return performance.timeOrigin + performanceTime + 1000 * (seen.origin + time - contextTime);
  };
  window.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", ({ data }) => {
        if (!data.frame) return;
        const { status, music } = JSON.parse(data.frame);
        seen.status = status;
        seen.beats.push([heardAt(status.now), status.quarters]);
        for (const [time, channel, pitch, velocity] of music.notes) if (velocity > 0) seen.notes.push({ time, channel, pitch, at: heardAt(time) });
      });
    }
  };
}

/** Runs in the page. `strap.send(bytes)` is then a notification of a strap, and `midi` gathers what a port is sent. */
function lendDevices() {
  const measurement = Object.assign(new EventTarget(), { startNotifications: async () => {} });
  const gatt = { connect: async () => {}, disconnect() {}, getPrimaryService: async () => ({ getCharacteristic: async () => measurement }) };
  const device = Object.assign(new EventTarget(), { name: "Strap 1", gatt });
  Object.defineProperty(navigator, "bluetooth", { value: { requestDevice: async () => device } });
  window.strap = {
    send(bytes) {
      measurement.value = new DataView(new Uint8Array(bytes).buffer);
      measurement.dispatchEvent(new Event("characteristicvaluechanged"));
    },
  };
  window.midi = [];
  const port = { id: "1", name: "To the DAW", state: "connected", send: (bytes, time) => window.midi.push({ bytes, time, sentAt: performance.now() }) };
  window.midiAccess = { outputs: new Map([[port.id, port]]) };
  navigator.requestMIDIAccess = async () => window.midiAccess;
}

/** The app, loaded and waiting for a choice, for the length of test `t`. */
export async function openApp(t, browser, { options = handset, devices = true, host, prepare } = {}) {
  host ??= await serveSite();
  t.after(host.stop);
  const page = await openPage(t, browser, options);
  await page.addInitScript(watchApp);
  if (devices) await page.addInitScript(lendDevices);
  await prepare?.(page);
  await page.goto(host.address);
  await page.says("Ready to play offline");
  page.choose = (mode) => page.click(`#choose-${mode}`);
  page.status = () => page.evaluate(() => window.seen.status);
  return { page, host };
}

/** Gives the page an accelerometer, through Chromium's own sensor service. Returns what sets its reading. */
export async function lendMotion(page) {
  const tools = await page.context().newCDPSession(page);
  const set = (type, [x, y, z]) => tools.send("Emulation.setSensorOverrideReadings", { type, reading: { xyz: { x, y, z } } }).catch(() => {});
  for (const type of ["accelerometer", "linear-acceleration", "gyroscope"]) {
    await tools.send("Emulation.setSensorOverrideEnabled", { enabled: true, type });
    await set(type, [0, 0, type === "accelerometer" ? 9.81 : 0]);
  }
  return (axes) => set("accelerometer", axes);
}

/** Calls `act` with the seconds since the start, so many times a second, until test `t` ends or `stop` is called. */
export function repeat(t, rate, act) {
  const began = Date.now();
  const timer = setInterval(() => act((Date.now() - began) / 1000), 1000 / rate);
  t.after(() => clearInterval(timer));
  return { began, stop: () => clearInterval(timer) };
}

/** A phone's axes on someone who takes so many steps a minute. Each foot lands at a whole step. */
export function strideAt(seconds, cadence) {
  const turn = (2 * Math.PI * seconds * cadence) / 60;
  return [Math.sin(turn / 2), 0.3 * Math.cos(turn), 9.81 + 5 * (Math.cos(turn) + 0.3 * Math.cos(2 * turn))];
}

/** Once a second, a Heart Rate Measurement with the intervals that have ended since the last. */
export function wearStrap(t, page, rate) {
  let beats = 0;
  return repeat(t, 1, (seconds) => {
    const bytes = [0x16, rate];
    for (; beats + 1 <= (seconds * rate) / 60; ++beats) {
      const interval = Math.round((1024 * 60) / rate) + (beats % 2 ? 8 : -8);
      bytes.push(interval & 255, interval >> 8);
    }
    page.evaluate((bytes) => window.strap.send(bytes), bytes).catch(() => {});
  });
}

/**
 * A Y4M film of a fingertip at 30 frames a second, for Chromium's stand-in camera. `pulses` are from 0 to 1. A pulse
 * darkens it by two levels of 255, under a sensor's noise.
 */
export function fingertipFilm(pulses) {
  const [width, height] = [64, 48];
  let state = 1;
  const noise = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const colour = Buffer.concat([Buffer.alloc((width * height) / 4, 100), Buffer.alloc((width * height) / 4, 200)]);
  const frames = pulses.flatMap((pulse) => {
    const light = Uint8Array.from({ length: width * height }, () => Math.round(90 - 2 * pulse + 8 * noise()));
    return [Buffer.from("FRAME\n"), light, colour];
  });
  return Buffer.concat([Buffer.from(`YUV4MPEG2 W${width} H${height} F30:1 Ip A1:1 C420jpeg\n`), ...frames]);
}

export const cameraFlags = (film) => ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream", `--use-file-for-fake-video-capture=${film}`];

/** Of phases in turns: their resultant's length, from 0 to 1, and its own phase. */
export function resultant(phases) {
  const [x, y] = [Math.cos, Math.sin].map((part) => phases.reduce((sum, phase) => sum + part(2 * Math.PI * phase), 0) / phases.length);
  return { length: Math.hypot(x, y), phase: Math.atan2(y, x) / (2 * Math.PI) };
}

/** The root mean square of the sound over some seconds. */
export async function loudness(page, seconds = 2) {
  const levels = [];
  for (let look = 0; look < 10 * seconds; ++look) levels.push(await page.evaluate(() => window.seen.level())), await sleep(100);
  return Math.sqrt(levels.reduce((sum, level) => sum + level * level, 0) / levels.length);
}
