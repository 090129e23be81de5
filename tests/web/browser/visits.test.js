// A visitor takes their music home: from the kiosk's screen, through a scanner, to a phone.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { checkAccess, launchBrowser, makeFolder, makeSender, openPage, phone, startIn, until } from "./rig.js";

const browser = await launchBrowser();
after(() => browser.close());

const room = (port, visits) => `
  web.listen = 0
  music = {style = "piano", tempo = 140, energy = 0.7}
  input.door = {kind = "value", osc = ${port}, address = "/door"}
  presence = {from = "door.value", wake_after = "0s", empty_after = "2s", empty = "rest"}
  scene.rest.volume = 0.5
  ${visits}`;

/** The links that a scanner reads off the screen. */
async function scan(page) {
  const { stdout, error } = spawnSync("zbarimg", ["-q", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", "png:-"], { input: await page.screenshot(), encoding: "utf8" });
  assert.ifError(error);
  return stdout.split("\n").filter(Boolean).sort();
}

async function startRoom(t, visits) {
  const sender = await makeSender();
  const folder = makeFolder(room(sender.port, visits));
  const rig = { folder, sender, daemon: await startIn(folder), door: sender.keepSending(t, { "/door": 0 }) };
  t.after(() => rig.daemon.stop().finally(() => rmSync(folder, { recursive: true, force: true })));
  rig.get = (path, headers) => fetch(rig.daemon.address + path, { headers });
  rig.shown = async () => (await (await rig.get("api/kiosk")).json()).visit;
  return rig;
}

test("a visitor scans the kiosk, and hears and saves their music on a phone", async (t) => {
  const rig = await startRoom(t, `visits = {folder = "kept", show = "3s", title = "<b>Hall & Co</b>"}`);
  const kiosk = await openPage(t, browser, { viewport: { width: 1280, height: 720 } });
  await kiosk.goto(`${rig.daemon.address}kiosk`);
  await kiosk.says("kept for 24 hours");
  await kiosk.says("<b>Hall & Co</b>");
  assert.deepEqual(await scan(kiosk), []);

  rig.door["/door"] = 1;
  await kiosk.locator("#picture[src]").waitFor();
  const [link] = await scan(kiosk);
  assert.match(link, /^http:\/\/127\.0\.0\.1:\d+\/visit\/[0-9a-f]{32}$/);
  await checkAccess(kiosk);

  const page = await openPage(t, browser, phone);
  await page.goto(link);
  await page.says("Your visit is not over yet");
  await until(async () => (await rig.shown()).seconds > 3);
  rig.door["/door"] = 0;
  await page.says("This page will be deleted on");
  await checkAccess(page);
  const { seconds, notes } = await (await fetch(`${link}/visit.json`)).json();
  assert(notes > 0);
  await page.waitForFunction((seconds) => Math.abs(document.querySelector("audio").duration - (seconds + 2)) < 0.3, seconds);
  await page.locator("#save-picture[href^='blob:']").waitFor();
  for (const [name, ending, start] of [["Save the sound", "mp3", "\xff\xfb"], ["Picture", "png", "\x89PNG"], ["MIDI", "mid", "MThd"]]) {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
    assert(file.suggestedFilename().endsWith(`.${ending}`));
    assert(readFileSync(await file.path(), "latin1").startsWith(start));
  }
  await page.evaluate(() => document.querySelector("audio").play());
  await page.waitForFunction(() => document.querySelector("audio").currentTime > 0.3);

  await kiosk.says("Come closer");
  assert.deepEqual(await scan(kiosk), []);
  rig.door["/door"] = 1;
  await kiosk.says("Take your music home");
  assert.notEqual((await scan(kiosk))[0] ?? link, link);

  await page.goto(rig.daemon.address);
  await page.locator("#days td:nth-child(2)").first().waitFor();
  await checkAccess(page);
  const [table] = await Promise.all([page.waitForEvent("download"), page.button("Download all days").click()]);
  assert.match(readFileSync(await table.path(), "utf8"), /^date,visits,.*\n20\d\d-\d\d-\d\d,[12],/);

  await rig.daemon.stop();
  await kiosk.says("One moment");
  assert.deepEqual(await scan(kiosk), []);
});

test("a page outlasts a power cut and needs no token, and its count outlasts it", async (t) => {
  const rig = await startRoom(t, `visits.folder = "kept"`);
  rig.door["/door"] = 1;
  await until(async () => (await rig.shown())?.seconds > 2);
  const { id } = await rig.shown();
  rig.door["/door"] = 0;
  rig.daemon.signal("SIGKILL");
  await rig.daemon.stop();

  const token = "0123456789abcdef";
  const guarded = (keys) => writeFileSync(rig.daemon.file, room(rig.sender.port, `web.hosts = ["hall"]\nweb.token_file = "token"\n${keys}`));
  writeFileSync(join(rig.folder, "token"), token);
  guarded(`visits.folder = "kept"`);
  rig.daemon = await startIn(rig.folder);
  const sound = await rig.get(`visit/${id}/music.mp3`, { Range: "bytes=0-1" });
  assert.deepEqual([sound.status, sound.headers.get("Content-Type")], [206, "audio/mpeg"]);
  for (const path of ["api/kiosk", "api/visits", "api/visits.csv"]) assert.equal((await rig.get(path)).status, 401);
  for (const path of ["", "0".repeat(32), `${id}/visit.toml`, `${id}/..%2fdays.toml`, "visit.html"]) assert.equal((await rig.get(`visit/${path}`)).status, 404);
  assert.equal((await (await rig.get(`api/kiosk?token=${token}`)).json()).visit, null);

  guarded(`visits = {folder = "kept", keep = "1s"}`);
  await until(() => !existsSync(join(rig.folder, "kept", `visit-${id}`)));
  const page = await openPage(t, browser, phone);
  assert.equal((await page.goto(`${rig.daemon.address}visit/${id}`)).status(), 404);
  await page.says("This music is gone");
  const metrics = await (await rig.get(`metrics?token=${token}`)).text();
  assert.match(metrics, /^tarrean_visits_total 1$/m);
  assert.match(metrics, /^tarrean_day_visit_seconds\{day="20[\d-]+"\} [1-9]/m);
});

test("without [visits] nothing is stored, and the kiosk shows the link to join", async (t) => {
  const rig = await startRoom(t, `input.guests = {kind = "onset", join = true}`);
  rig.door["/door"] = 1;
  const kiosk = await openPage(t, browser, { viewport: { width: 720, height: 1280 } });
  await kiosk.goto(`${rig.daemon.address}kiosk`);
  await kiosk.says("Join with your phone");
  await until(async () => (await rig.daemon.status()).scene === "");
  assert.deepEqual(await scan(kiosk), [(await rig.daemon.status()).join_link]);
  assert.equal((await rig.get("api/visits.csv")).status, 404);
  assert.deepEqual(readdirSync(rig.folder), ["show.toml"]);
});
