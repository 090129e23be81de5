// Run in Firefox and in Chromium, on the screen and then behind another tab. Playwright drives only its own build of
// Firefox, and keeps every page visible, so here a script in the page does the pressing, and reports back.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { serveSite, strideAt, watchApp } from "./app_rig.js";
import { until } from "./rig.js";

const cadence = 140;

/** Runs in the page. */
async function goRunning(strideAt, cadence) {
  const report = (findings) => fetch("report", { method: "POST", body: JSON.stringify(findings) });
  const until = async (holds) => {
    for (const end = performance.now() + 80_000; !holds(); await new Promise((resume) => setTimeout(resume, 100))) {
      if (performance.now() > end) throw new Error(`never came true: ${holds}; sound ${seen.context?.state}; ${document.visibilityState}; ${document.body.innerText}`);
    }
  };
  const says = (text) => document.body?.innerText.includes(text);
  addEventListener("error", ({ message }) => report({ fault: message }));
  try {
    await until(() => says("Ready to play offline"));
    setInterval(() => {
      const [x, y, z] = strideAt(performance.now() / 1000, cadence);
      dispatchEvent(Object.assign(new Event("devicemotion"), { accelerationIncludingGravity: { x, y, z } }));
    }, 16);
    document.querySelector("#choose-run").click();
    await until(() => says("In step") && Math.abs(seen.status.tempo - cadence) < 2 && seen.level() > 0.01);
    open("web/page/icon.svg", "_blank", "noopener");
    await until(() => document.hidden);
    const hiddenAt = seen.status.now;
    await until(() => document.hidden && seen.notes.at(-1).time > hiddenAt + 5 && seen.level() > 0.01);
    report({ notes: seen.notes.length, peak: seen.peak });
  } catch (error) {
    report({ fault: String(error) });
  }
}

/** Firefox plays nothing without a sound server. With no PulseAudio to start, the machine's own is left to serve. */
async function startSoundServer(t, folder) {
  if (spawnSync("pulseaudio", ["--version"]).error) return {};
  const socket = join(folder, "sound.socket");
  const modules = ["module-null-sink", `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const options = { stdio: "ignore", env: { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder } };
  const server = spawn("pulseaudio", ["-n", "--exit-idle-time=-1", "--use-pid-file=no", ...modules.map((module) => `--load=${module}`)], options);
  t.after(() => server.kill());
  await until(() => existsSync(socket));
  return { PULSE_SERVER: `unix:${socket}` };
}

/** Whatever it would fetch for itself goes to our own host, as its proxy, and no further. */
async function startFirefox(t, profile, host) {
  const preferences = { "network.proxy.type": 1, "network.proxy.failover_direct": false, "network.proxy.allow_bypass": false, "network.dns.disabled": true };
  for (const scheme of ["http", "ssl"]) Object.assign(preferences, { [`network.proxy.${scheme}`]: "127.0.0.1", [`network.proxy.${scheme}_port`]: host.port });
  for (const service of ["captive-portal-service", "connectivity-service"]) preferences[`network.${service}.enabled`] = false;
  Object.assign(preferences, { "media.autoplay.default": 0, "dom.disable_open_during_load": false }); // a script's click is no press
  preferences["media.volume_scale"] = "0"; // for whoever sits at the machine
  writeFileSync(join(profile, "user.js"), Object.entries(preferences).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`).join(""));
  const env = { ...process.env, HOME: profile, ...(await startSoundServer(t, profile)) };
  return spawn("firefox-esr", ["--headless", "--no-remote", "--profile", profile, host.address], { stdio: "ignore", detached: true, env });
}

function startChromium(_t, profile, host) {
  const alone = [`--proxy-server=127.0.0.1:${host.port}`, "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  const unpressed = ["--autoplay-policy=no-user-gesture-required", "--disable-popup-blocking", "--mute-audio"];
  return spawn("chromium", ["--headless", "--no-sandbox", "--disable-gpu", `--user-data-dir=${profile}`, ...alone, ...unpressed, host.address], { stdio: "ignore", detached: true });
}

for (const [name, start] of Object.entries({ Firefox: startFirefox, Chromium: startChromium })) {
  test(`in ${name}, Run locks to a walk, and plays on in a hidden tab`, { timeout: 240_000 }, async (t) => {
    let report;
    const reported = new Promise((resolve) => (report = resolve));
    const host = await serveSite(async (path, bytes, request) => {
      if (path === "report") return report(await json(request)), "";
      if (path === "runner.js") return `(${watchApp})(); (${goRunning})(${strideAt}, ${cadence});`;
      return path === "index.html" ? String(bytes).replace("<script", '<script src="runner.js"></script><script') : bytes;
    });
    t.after(host.stop);
    const profile = mkdtempSync(join(tmpdir(), "tarrean-test-"));
    const browser = await start(t, profile, host);
    const ended = once(browser, "exit");
    t.after(async () => {
      if (browser.exitCode === null) process.kill(-browser.pid, "SIGKILL"); // with its helpers, which write to the profile
      await ended;
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    });
    const { fault, notes, peak } = await Promise.race([reported, ended.then(() => ({ fault: `${name} has quit` }))]);
    assert.equal(fault, undefined);
    assert(notes > 30 && peak > 0.05 && peak <= 1, `${notes} notes, peak ${peak}`);
  });
}
