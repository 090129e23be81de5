// Plays each walk in real time to Run, as motion events, and to the daemon, as OSC. The lock is the resultant length of
// the true steps' phases in the beat, from the tenth second on. Steps must be stamped on time, so keep the machine quiet.
//   node tools/browser/beat_lock.js DATA/steps_walk [WALKS AT ONCE]

import { createSocket } from "node:dgram";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inBrowser, lendMotion, makeSender, mean, openApp, recordingsIn, repeat, resultant, root, sleep, startDaemon, valueAt } from "./bench.js";

const clock = () => performance.timeOrigin + performance.now();

function oscOf(axes) {
  const packet = Buffer.from(`/accel\0\0,fff\0\0\0\0${".".repeat(12)}`);
  axes.forEach((axis, index) => packet.writeFloatBE(axis, 16 + 4 * index));
  return packet;
}

/** On Run's own configuration. */
async function startPeer(t) {
  const { port } = await makeSender();
  const configuration = readFileSync(join(root, "runtime/browser/app/run.toml"), "utf8")
    .replace("simulate = true", `osc = ${port}\naddress = "/accel"`)
    .replace("[input.strap]", `[input.strap]\nosc = ${port}\naddress = "/hr"`);
  const daemon = await startDaemon(`web.listen = 0\n${configuration}`);
  const socket = createSocket("udp4").unref();
  t.after(daemon.stop);
  const looks = [];
  const look = async () => {
    const { now, quarters } = await daemon.status();
    looks.push({ now, quarters, began: clock() - 1000 * now });
  };
  repeat(t, 10, () => look().catch(() => {}));
  const beats = () => {
    const began = Math.min(...looks.map(({ began }) => began)); // by the quickest answer
    return looks.map(({ now, quarters }) => [began + 1000 * now, quarters]).sort(([one], [other]) => one - other);
  };
  return { send: (axes) => socket.send(oscOf(axes), port, "127.0.0.1"), beats };
}

async function walk(t, browser, { name, rows, truth }) {
  const { page } = await openApp(t, browser);
  const [move, peer] = [await lendMotion(page), await startPeer(t)];
  await page.choose("run");
  await page.push("Lock for my pocket");
  const began = clock();
  for (const [time, ...axes] of rows) {
    const early = began + 1000 * time - clock();
    if (early > 0) await sleep(early);
    move(axes);
    peer.send(axes);
  }
  const steps = truth.map(([time]) => time).filter((time) => time >= 10);
  const lockOf = (beats) => resultant(steps.map((time) => valueAt(beats, began + 1000 * time)));
  const [app, daemon] = [lockOf(await page.evaluate(() => window.seen.beats)), lockOf(peer.beats())];
  const late = (((daemon.phase - app.phase + 1.5) % 1) - 0.5) * ((1000 * (steps.at(-1) - steps[0])) / (steps.length - 1));
  console.log(`${name}: app ${app.length.toFixed(3)}, daemon ${daemon.length.toFixed(3)}; the app's beat is ${late.toFixed(0)} ms later`);
  return [app.length, daemon.length];
}

const waiting = recordingsIn(process.argv[2]);
const locks = [];
async function work() {
  for (let next; (next = waiting.shift()); ) locks.push(await inBrowser((t, browser) => walk(t, browser, next)));
}
await Promise.all(Array.from({ length: Number(process.argv[3] ?? 2) }, work));
console.log(`Mean: app ${mean(locks.map(([app]) => app)).toFixed(3)}, daemon ${mean(locks.map(([, daemon]) => daemon)).toFixed(3)}`);
