// Measures the page: how soon a sensor's change shows, and its memory over an hour's messages.

import { launchBrowser, makeSender, startDaemon } from "./rig.js";

const sender = await makeSender();
const daemon = await startDaemon(`
  music = {style = "band", energy = 0.9}
  input.knob = {kind = "value", osc = ${sender.port}, address = "/knob"}
  input.walk = {kind = "accel", osc = ${sender.port}, address = "/accel"}
  map = {from = "knob.value", to = "mood", in = [0, 1000]}
  web.listen = 0`);
const browser = await launchBrowser();

/** Returns the messages that the page got meanwhile. */
async function measureDelay() {
  const page = await browser.newPage();
  const messages = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => messages.push(payload)));
  await page.goto(daemon.address);
  await page.locator(".signals").first().waitFor({ state: "attached" });
  await page.evaluate(() => {
    const signals = document.querySelector(".signals");
    window.shownAt = {};
    const note = (value) => requestAnimationFrame(() => (window.shownAt[value] ??= Date.now()));
    new MutationObserver(() => note(parseInt(signals.textContent))).observe(signals, { childList: true });
  });
  const sentAt = {};
  for (let value = 100; value < 200; ++value) {
    sentAt[value] = Date.now();
    sender.send("/knob", value);
    await new Promise((resume) => setTimeout(resume, 120 + (value % 37)));
  }
  const shownAt = await page.evaluate(() => window.shownAt);
  const delays = Object.keys(sentAt).map((value) => (shownAt[value] ?? Infinity) - sentAt[value]).sort((a, b) => a - b);
  console.log(`OSC packet to the page's next paint: median ${delays[49]} ms, p95 ${delays[94]} ms, worst ${delays[99]} ms`);
  await page.close();
  return messages;
}

/** Feeds the page the same frames again and again, with their times moved on, as fast as it takes them. */
async function measureMemory([greeting, ...frames]) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    window.setInterval = () => 0; // the page's watch for a dead link
    window.WebSocket = class {
      constructor() {
        window.line = this;
      }
    };
  });
  await page.goto(daemon.address);
  await page.evaluate(([greeting, frames]) => {
    window.line.onmessage({ data: greeting });
    let count = 0;
    window.feed = async (minutes) => {
      for (; count < minutes * 60 * 25; ++count) {
        const frame = JSON.parse(frames[count % frames.length]);
        const shift = count / 25 - frame.status.now;
        frame.status.now += shift;
        frame.strokes.push([frame.status.now - shift, 1, Math.sin(count), Math.sin(count)]);
        for (const list of [frame.strokes, frame.marks, ...Object.values(frame.music)]) for (const item of list) item[0] += shift;
        window.line.onmessage({ data: JSON.stringify(frame) });
        if (count % 1500 === 0) await new Promise(requestAnimationFrame);
      }
    };
  }, [greeting, frames]);
  const tools = await page.context().newCDPSession(page);
  for (const minutes of [5, 30, 60]) {
    await page.evaluate((minutes) => window.feed(minutes), minutes);
    await tools.send("HeapProfiler.collectGarbage");
    const [{ usedSize }, { nodes }] = [await tools.send("Runtime.getHeapUsage"), await tools.send("Memory.getDOMCounters")];
    console.log(`After ${minutes} minutes' messages: ${(usedSize / 1e6).toFixed(2)} MB of heap, ${nodes} nodes`);
  }
}

try {
  await measureMemory(await measureDelay());
} finally {
  await browser.close();
  await daemon.stop();
}
