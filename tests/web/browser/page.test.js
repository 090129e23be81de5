import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchBrowser, makeSender, startDaemon } from "./rig.js";

test("the dashboard, as a visitor uses it", async (t) => {
  const sender = await makeSender();
  const configuration = `
    music = {tempo = 200, energy = 0.9, register = 0}
    input.strap = {kind = "heart_rate", osc = ${sender.port}, address = "/hr", hold = "2s"}
    map = {from = "strap.heart_rate", to = "mood", in = [60, 160]}
    scene."<i>dusk</i>".tension = 0.9
    workout.run.phases = {name = "easy", length = "1h", zone = [100, 120]}
    web.listen = 0`;
  let daemon = await startDaemon(configuration);
  t.after(() => daemon.stop());
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  page.setDefaultTimeout(60_000);

  const faults = [];
  let pitches = [];
  let loudest = 0;
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || faults.push(request.url()));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      if (typeof payload === "string") {
        pitches.push(...(JSON.parse(payload).music?.notes ?? []).filter((note) => note[3] > 0).map((note) => note[2]));
      } else {
        for (let at = 0; at < payload.length; at += 2) loudest = Math.max(loudest, payload.readInt16LE(at));
      }
    }),
  );
  const until = async (holds) => {
    for (const end = Date.now() + 60_000; !(await holds()); await page.waitForTimeout(100)) {
      assert(Date.now() < end, `never came true: ${holds}`);
    }
  };
  const control = async (name) => (await (await fetch(`${daemon.address}api/status`)).json()).controls[name];
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.goto(daemon.address);

  await t.test("a slider, moved by keyboard, changes the notes and is handed back", async () => {
    const meanPitch = () => pitches.slice(-60).reduce((sum, pitch) => sum + pitch) / 60;
    await until(() => pitches.length >= 60);
    const low = meanPitch();
    await page.getByRole("slider", { name: "register" }).press("End");
    pitches = [];
    await until(() => pitches.length >= 60 && meanPitch() > low + 5);
    assert.deepEqual(await control("register"), { value: 1, held: true, limits: [0, 1] });
    await button("Hand register back").press("Enter");
    await until(async () => (await control("register")).value === 0);
  });

  await t.test("the piano roll is drawn, and the page fits a phone", async () => {
    const leadIsDrawn = (canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
        .some((red, at, all) => at % 4 === 0 && red > 250 && all[at + 2] < 120);
    await until(() => page.locator("#roll").evaluate(leadIsDrawn));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  await t.test("a sensor shows, and when it is pulled the page says so", async () => {
    await page.getByText("strap: nothing yet").waitFor();
    const beating = setInterval(sender.send, 100, "/hr", 123).unref();
    await page.getByText("123 bpm").waitFor();
    await page.getByText("All is well").waitFor();
    clearInterval(beating);
    await page.getByText(/strap: nothing for \d+ s; is its sender switched on/).waitFor();
  });

  await t.test("a sender's name is shown as text", async () => {
    sender.send("/<i>name</i>", 1);
    await page.locator("#unused .what", { hasText: "/<i>name</i>" }).waitFor();
    assert.equal(await page.locator("i").count(), 0);
  });

  await t.test("Listen brings sound, and Save MIDI a file", async () => {
    await button("Listen").click();
    await until(() => loudest > 1000);
    await button("Listening").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button("Save MIDI").click()]);
    assert.equal(readFileSync(await download.path(), "latin1").slice(0, 4), "MThd");
  });

  await t.test("a scene and a workout are chosen, and shown", async () => {
    await button("<i>dusk</i>").click();
    await page.getByRole("button", { name: "<i>dusk</i>", pressed: true }).waitFor();
    await until(async () => (await control("tension")).value === 0.9);
    await button("run").click();
    await page.getByText("1 of 1 · easy · 100–120 bpm").waitFor();
    await page.locator("#workouts").getByRole("button", { name: "none" }).click();
    await page.getByText("1 of 1").waitFor({ state: "detached" });
  });

  await t.test("style, tap pad and pause steer the daemon", async () => {
    await button("band").click();
    await until(async () => (await control("style")).value === "band");
    await until(async () => (await button("Tap a tempo").press("Space"), (await control("tempo")).held));
    await button("Panic").click();
    await button("Pause").click();
    await until(async () => (await control("playing")).value === 0);
    await button("Resume").click();
    await until(async () => (await control("playing")).value === 1);
  });

  await t.test("the page reconnects by itself, and asks for a token where one is needed", async () => {
    await daemon.stop();
    await page.getByText("trying again").waitFor();
    const web = `web={listen=${new URL(daemon.address).port}, hosts="show.example", token_file="token"}`;
    daemon = await startDaemon(configuration, "--set", web);
    await page.getByLabel("needs its token").fill(readFileSync(join(daemon.folder, "token"), "utf8").trim());
    await button("Open").click();
    await page.getByText("strap: nothing yet").waitFor();
  });

  assert.deepEqual(faults, []);
});
