// The workloads of `tarrean bench library`, composed and synthesised by the app's WebAssembly on one thread, in CPU time.
//   node tools/browser/features.js build/tarrean-tools

import { execFileSync } from "node:child_process";
import { inBrowser, median, serveSite, threadClock } from "./bench.js";

/** @typedef {{configuration: string, seconds: number}} Workload */

/** @type {Record<string, Workload>} */
const workloads = JSON.parse(execFileSync(process.argv[2], ["bench", "library", "--list"], { encoding: "utf8" }));

/** Runs in the page, and leaves there the two things to time. */
async function prepare() {
  const [{ Core }, { downloadCore }] = await Promise.all([import("./browser/app/core.js"), import("./browser/app/download.js")]);
  const files = await downloadCore(() => {});
  const core = new Core(await WebAssembly.compile(files.get("core.wasm")));
  const call = (/** @type {string} */ name, /** @type {unknown[]} */ ...values) => {
    const { succeeded, answer } = core.call(name, ...values.map((value) => (typeof value === "string" ? new TextEncoder().encode(value) : value)));
    if (!succeeded) throw new Error(new TextDecoder().decode(answer));
    return answer;
  };
  for (const [name, bytes] of files) if (name !== "core.wasm") call("add_file", name, bytes, true);
  const [rate, frames, exercising] = [48_000, 960, 1];
  const samples = core.functions.allocate(8 * frames);
  self.unpack = () => void call("prepare");
  self.play = (/** @type {Workload} */ { configuration, seconds }) => {
    call("forget");
    call("configure", configuration, "feature.toml", exercising, 1);
    call("begin_sound", rate);
    for (let frame = 0; frame < seconds * rate; frame += frames) {
      call("play_sound", call("advance", frame / rate + 0.1, 0));
      call("take_midi");
      core.functions.fill_sound(samples, frames);
    }
  };
}

await inBrowser(async (t, browser) => {
  const host = await serveSite((path, bytes) => (path === "index.html" ? "<!doctype html>" : bytes));
  t.after(host.stop);
  const page = await browser.newPage();
  await page.goto(host.address);
  await page.evaluate(prepare);
  const threadTime = await threadClock(page);
  const secondsOf = async (/** @type {string} */ work, /** @type {Workload=} */ workload) => {
    const before = await threadTime();
    await page.evaluate(([work, workload]) => self[work](workload), [work, workload]);
    return (await threadTime()) - before;
  };
  console.log(`Unpacking the network and the instruments: ${(await secondsOf("unpack")).toFixed(3)} s`);
  for (const [title, workload] of Object.entries(workloads)) {
    const times = [];
    for (let run = 0; run < 3; ++run) times.push(await secondsOf("play", workload));
    console.log(`${title}: ${median(times).toFixed(2)} s, the median of three runs`);
  }
});
