// The join page as a visitor's phone has it. With TARREAN_SHOTS set to a folder, each view is saved there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { checkAccess, launchBrowser, makeFolder, openPage, phone, sleep, startDaemon, until } from "./rig.js";

const folder = makeFolder("");
const [pem, film, tokenFile] = ["room.pem", "finger.y4m", "token"].map((name) => join(folder, name));
const token = "a".repeat(32);
writeFileSync(tokenFile, token);
execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=room.test", "-keyout", pem, "-out", pem], { stdio: "ignore" });

/** Ten beats of a red fingertip at 75 a minute, whose pulse is two levels deep under a camera's noise. */
function filmOfFinger() {
  const [width, height] = [64, 48];
  let seed = 1;
  const noise = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const frames = Array.from({ length: 240 }, (_, frame) => {
    const phase = (frame % 24) / 24;
    const level = 90 - 2 * (phase < 0.2 ? Math.sin((phase * Math.PI) / 0.4) ** 2 : ((1 - phase) / 0.8) ** 1.5);
    const luma = Uint8Array.from({ length: width * height }, () => level + 4 * noise());
    return [Buffer.from("FRAME\n"), luma, Buffer.alloc(luma.length / 4, 105), Buffer.alloc(luma.length / 4, 200)];
  });
  return Buffer.concat([Buffer.from(`YUV4MPEG2 W${width} H${height} F30:1 Ip A1:1 C420jpeg\n`), ...frames.flat()]);
}
writeFileSync(film, filmOfFinger());

// Under a name of its own, loopback is as insecure to Chromium as any other address.
const browser = await launchBrowser("--host-resolver-rules=MAP room.test 127.0.0.1", "--no-proxy-server",
  "--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${film}`);
after(() => browser.close().finally(() => rmSync(folder, { recursive: true })));

/** Passes connections on to a port. While it is `down` it swallows them, as a lost Wi-Fi does. */
async function makeWiFi(t, port) {
  const wifi = { down: false };
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    let broken = false;
    for (const [from, to] of [[near, far], [far, near]]) {
      from.on("data", (bytes) => (broken ||= wifi.down) || to.write(bytes));
      from.on("close", () => (broken ||= wifi.down) || to.end()).on("error", () => {}).unref();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => void server.close());
  return Object.assign(wifi, { port: server.address().port });
}

async function look(page, name) {
  if (process.env.TARREAN_SHOTS) await page.screenshot({ path: join(process.env.TARREAN_SHOTS, `${name}.png`), fullPage: true });
  await checkAccess(page);
}

/** A daemon with an input of each kind, and a phone that has opened its link. */
async function openRoom(t, { secure = true, prepare = async () => {} } = {}) {
  const daemon = await startDaemon(`
    web = {listen = 0, hosts = "room.test", token_file = "${tokenFile}"${secure ? `, certificate = "${pem}", key = "${pem}"` : ""}}
    input.feet = {kind = "accel", join = true}
    input.fingers = {kind = "ppg", join = true}
    input.taps = {kind = "onset", join = true}
    input.straps = {kind = "rr", join = true}`);
  t.after(daemon.stop);
  const status = () => fetch(`${daemon.address}api/status?token=${token}`).then((answer) => (answer.ok ? answer.json() : status()));
  const input = async (name) => (await status()).inputs.find((each) => each.name === name);
  const link = new URL((await status()).join_link);
  const wifi = await makeWiFi(t, link.port);
  link.host = `room.test:${wifi.port}`;
  const page = await openPage(t, browser, { ...phone, viewport: { width: 320, height: 568 }, ignoreHTTPSErrors: true });
  page.choice = (name) => page.getByRole("button", { name });
  await prepare(page);
  await page.goto(link.href);
  await page.says("Join the music");
  return { daemon, page, link, wifi, input };
}

test("over plain HTTP a phone taps, is told why it can do no more, and comes back by itself", async (t) => {
  const { daemon, page, link, wifi, input } = await openRoom(t, { secure: false });
  await page.says("only to a secure (https) page");
  for (const name of ["Move", "Your pulse", "Heart strap"]) assert(await page.choice(name).isDisabled());
  await look(page, "insecure");
  await page.choice("Tap").tap();
  const tapsCount = async (count) => {
    await page.locator("#pad").tap();
    await until(async () => (await input("taps")).device.good === count);
    await page.says("You are in the music");
  };
  await tapsCount(1);
  await look(page, "taps");

  wifi.down = true;
  await page.says("Reconnecting…");
  await page.locator("#pad").tap();
  wifi.down = false;
  await page.getByText("Reconnecting…").waitFor({ state: "detached" });
  await tapsCount(2);
  await page.reload();
  await tapsCount(3);
  assert.deepEqual((await input("taps")).people.map(({ name }) => name), ["phone 1"]);

  // Another [web] table is another server.
  const before = readFileSync(daemon.file, "utf8");
  writeFileSync(daemon.file, before.replace("listen = 0", `edit = false, listen = ${new URL(daemon.address).port}`));
  await page.says("Reconnecting…");
  await page.getByText("Reconnecting…").waitFor({ state: "detached" });
  await tapsCount(4);

  const stranger = await openPage(t, browser, phone);
  await stranger.goto(`${link.origin}/join/#0123456789ab`);
  await stranger.says("This link has expired");
  await look(stranger, "expired");
  await stranger.goto(link.href);
  await stranger.says("Join the music");
});

test("a walking phone gives its cadence over TLS, and one with no sensor is offered another way", async (t) => {
  const { page, link, input } = await openRoom(t);
  const dashboard = await openPage(t, browser, { ignoreHTTPSErrors: true });
  await dashboard.goto(`${link.origin}/#token=${token}`);
  await dashboard.getByRole("link", { name: link.hash }).waitFor();
  await look(page, "choice");
  await page.choice("Move").tap();
  await page.says("You can try “Your pulse” instead.");
  await look(page, "no-motion");

  const tools = await page.context().newCDPSession(page);
  await tools.send("Emulation.setSensorOverrideEnabled", { enabled: true, type: "accelerometer" });
  await page.reload();
  const walking = setInterval(() => {
    const xyz = { x: 0.3, y: 0.5, z: 9.8 + 4 * Math.cos((2 * Math.PI * 110 * performance.now()) / 60_000) };
    tools.send("Emulation.setSensorOverrideReadings", { type: "accelerometer", reading: { xyz } }).catch(() => {});
  }, 20);
  t.after(() => clearInterval(walking));
  await page.choice("Move").tap();
  await until(async () => Math.abs((await page.locator("#level").textContent()) - 110) <= 3);
  await look(page, "motion");
  await dashboard.locator("#inputs .people").getByText("phone 1").waitFor();
  await page.button("Stop").tap();
  await sleep(500);
  const { good, bad } = (await input("feet")).device;
  await sleep(500);
  assert.deepEqual([(await input("feet")).device.good, bad], [good, 0]);
});

test("an iPhone is asked for its motion, and its axes are turned round", async (t) => {
  const page = await openPage(t, browser, { ...phone, userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)" });
  const daemon = await startDaemon("web.listen = 0");
  t.after(daemon.stop);
  await page.goto(`${daemon.address}join/`);
  await page.says("Not open now");
  const outcomes = await page.evaluate(async () => {
    const { startMotion } = await import("../phone/motion.js");
    const ask = (answer) => {
      DeviceMotionEvent.requestPermission = async () => answer;
      return new Promise((tell) => startMotion((time, ...axes) => tell(axes)).catch(({ reason }) => tell(reason)));
    };
    setInterval(() => dispatchEvent(new DeviceMotionEvent("devicemotion", { accelerationIncludingGravity: { x: 1, y: -2, z: -9.75 } })), 20);
    return [await ask("denied"), await ask("granted")];
  });
  assert.deepEqual(outcomes, ["refused", [-1, 2, 9.75]]);
});

test("a fingertip on the camera gives its pulse, once the camera is allowed", async (t) => {
  const { page } = await openRoom(t, { prepare: (page) => page.context().grantPermissions([]) });
  await page.choice("Your pulse").tap();
  await page.says("The camera was not allowed");
  await page.context().grantPermissions(["camera"]);
  await page.choice("Your pulse").tap();
  await page.says("Hold it near a lamp");
  await until(async () => Math.abs((await page.locator("#level").textContent()) - 75) <= 3);
  await look(page, "camera");

  // As a locked screen does.
  const track = () => page.evaluateHandle(() => document.querySelector("video").srcObject.getTracks()[0]);
  await (await track()).evaluate((old) => (old.stop(), document.dispatchEvent(new Event("visibilitychange"))));
  await until(async () => (await track()).evaluate((each) => each.readyState === "live"));
  const last = await track();
  await page.button("Stop").tap();
  assert.equal(await last.evaluate((each) => each.readyState), "ended");
});

/** Stands in for Web Bluetooth, which Chromium lacks on Linux: a strap at 120 a minute, while `strap.near`. */
function pretendStrap() {
  const device = (window.strap = Object.assign(new EventTarget(), { name: "<b>Strap</b>", near: true }));
  let [measurement, beats] = [undefined, 0];
  const service = { getCharacteristic: async () => (measurement = Object.assign(new EventTarget(), { startNotifications: async () => {} })) };
  device.gatt = { connect: async () => device.near || Promise.reject(), disconnect() {}, getPrimaryService: async () => service };
  setInterval(() => {
    if (measurement && !device.near) (measurement = undefined), device.dispatchEvent(new Event("gattserverdisconnected"));
    if (!measurement) return;
    measurement.value = new DataView(Uint8Array.of(99, 0x16, 120, ++beats % 3, 2).buffer, 1);
    measurement.dispatchEvent(new Event("characteristicvaluechanged"));
  }, 500);
  Object.defineProperty(navigator, "bluetooth", { value: { requestDevice: async () => device } });
}

test("a strap's own bytes give its rate, and it is connected again after it drops out", async (t) => {
  const { page, input } = await openRoom(t, { prepare: (page) => page.addInitScript(pretendStrap) });
  await page.choice("Heart strap").tap();
  await page.locator("#level").getByText("120").waitFor();
  await page.evaluate(() => (window.strap.near = false));
  await page.says("<b>Strap</b> is out of reach");
  await look(page, "strap");
  const before = (await input("straps")).device.good;
  await page.evaluate(() => (window.strap.near = true));
  await page.says("Wear the strap snugly");
  await until(async () => (await input("straps")).device.good > before + 1);
});
