// A daemon, a sensor and a headless Chromium, all on loopback.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

const build = process.env.TARREAN_BUILD ?? fileURLToPath(new URL("../../../build", import.meta.url));
const patience = Number(process.env.TARREAN_PATIENCE ?? 60_000);

export function launchBrowser(...more) {
  return chromium.launch({
    executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync", ...more],
  });
}

/** Runs a configuration from a folder, and returns once its dashboard has an address. */
export async function startIn(folder, { unprivileged = false, file = "show.toml" } = {}) {
  const uid = unprivileged && process.getuid() === 0 ? 65534 : undefined;
  const daemon = spawn(join(build, "tarrean"), ["run", file, "--seed", "1"], { cwd: folder, uid });
  const ended = once(daemon, "exit");
  let log = "";
  const address = await new Promise((resolve, reject) => {
    daemon.stderr.on("data", (text) => {
      const found = (log += text).match(/dashboard: https?(:\S+)/);
      if (found) resolve(`http${found[1]}`); // on loopback it is served beside TLS
    });
    ended.then(() => reject(new Error(log)));
  });
  const status = async () => {
    const answer = await fetch(`${address}api/status`);
    return answer.status === 503 ? status() : answer.json(); // during a reload
  };
  const stop = () => (daemon.kill(), daemon.kill("SIGCONT"), ended);
  return { address, folder, file: join(folder, file), status, stop, signal: (name) => daemon.kill(name) };
}

/** The same in a folder of its own, which goes when it is stopped. */
export async function startDaemon(configuration) {
  const folder = makeFolder(configuration);
  const daemon = await startIn(folder);
  return { ...daemon, stop: () => daemon.stop().finally(() => rmSync(folder, { recursive: true, force: true })) };
}

export function makeFolder(configuration) {
  const folder = mkdtempSync(join(tmpdir(), "tarrean-test-"));
  writeFileSync(join(folder, "show.toml"), configuration);
  return folder;
}

export const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

export async function until(holds) {
  for (const end = Date.now() + patience; !(await holds()); await sleep(100)) {
    assert(Date.now() < end, `never came true: ${holds}`);
  }
}

export const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

/** A page for the length of test `t`, which fails on an uncaught error or a request to another host. */
export async function openPage(t, browser, options = { viewport: { width: 1280, height: 900 } }) {
  const page = await browser.newPage(options);
  const faults = [];
  page.setDefaultTimeout(patience);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => /^(blob:)?https?:\/\/(127\.0\.0\.1|room\.test):/.test(request.url()) || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  // With TARREAN_PAGE, the page's scripts and styles come from that folder, so that a change to them needs no build.
  const folder = process.env.TARREAN_PAGE;
  const fileOf = (url) => join(folder, new URL(url).pathname);
  if (folder) await page.route(/\.(js|css)$/, (route) => route.fulfill({ path: fileOf(route.request().url()) }));
  page.button = (name) => page.getByRole("button", { name, exact: true });
  /** Waits for as long as a second press would be taken for a slip. */
  page.push = (name) => page.button(name).click().then(() => sleep(450));
  page.says = (text) => page.getByText(text).locator("visible=true").first().waitFor();
  return page;
}

/** A daemon and its page, once that is live. */
export async function openShow(t, browser, configuration, options) {
  const daemon = await startDaemon(`web.listen = 0\n${configuration}`);
  t.after(daemon.stop);
  const page = await openPage(t, browser, options);
  await page.goto(daemon.address);
  await page.locator("#cards:enabled").waitFor();
  return { daemon, page };
}

/** Puts a finger on the element at `from`, a fraction of its width, and moves it by so many pixels. */
export async function swipe(page, locator, from, across, down) {
  await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const box = await locator.boundingBox();
  const [x, y] = [box.x + from * box.width, box.y + box.height / 2];
  const tools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => tools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (let step = 1; step <= 8; ++step) await touch("touchMove", { x: x + (across * step) / 8, y: y + (down * step) / 8 });
  await sleep(150); // so that it is no fling
  await touch("touchEnd");
}

/** The page must not scroll sideways, and axe-core must find nothing serious. */
export async function checkAccess(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), []);
}

async function bindAny() {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  return socket.unref();
}

/** Sends OSC to a port that was free. */
export async function makeSender() {
  const [socket, placeholder] = [await bindAny(), await bindAny()];
  const { port } = placeholder.address();
  placeholder.close();
  const send = (address, value) => {
    const packet = Buffer.from(`${address}${"\0".repeat(4 - (address.length % 4))},f\0\0....`);
    packet.writeFloatBE(value, packet.length - 4);
    socket.send(packet, port, "127.0.0.1");
  };
  /** Sends all that `values` holds, by address, five times a second until test `t` ends. */
  const keepSending = (t, values) => {
    const timer = setInterval(() => Object.entries(values).forEach((entry) => send(...entry)), 200);
    t.after(() => clearInterval(timer));
    return values;
  };
  return { port, ownPort: socket.address().port, send, keepSending };
}
