// The CPU time and the dropouts of Run, with a runner and a strap: half the time on the screen, and half in the pocket.
//   node tools/browser/playing.js [MINUTES]

import { readdirSync, readFileSync } from "node:fs";
import { inBrowser, lendMotion, openApp, repeat, sleep, strideAt, wearStrap } from "./bench.js";

const seconds = 60 * Number(process.argv[2] ?? 10);

/** Seconds of CPU so far, by the kind of process, and in the page's by the thread's name. */
async function cpuTimes(tools) {
  const times = {};
  for (const { type, id } of (await tools.send("SystemInfo.getProcessInfo")).processInfo) {
    for (const thread of readdirSync(`/proc/${id}/task`)) {
      const read = (file) => readFileSync(`/proc/${id}/task/${thread}/${file}`, "utf8").trim();
      const name = type === "renderer" ? `page: ${read("comm")}` : type;
      times[name] = (times[name] ?? 0) + parseInt(read("schedstat")) / 1e9;
    }
  }
  return times;
}

async function printShares(title, tools) {
  const before = await cpuTimes(tools);
  await sleep(500 * seconds);
  const shares = Object.entries(await cpuTimes(tools)).map(([name, time]) => [name, (200 * (time - (before[name] ?? 0))) / seconds]);
  const sum = (rows) => rows.reduce((sum, [, share]) => sum + share, 0).toFixed(1);
  console.log(`${title}: the page's process takes ${sum(shares.filter(([name]) => name.startsWith("page")))}% of a core, and all of Chromium ${sum(shares)}%`);
  for (const [name, share] of shares.sort((one, other) => other[1] - one[1])) if (share >= 0.1) console.log(`  ${share.toFixed(1)}% ${name}`);
}

/** Runs in the worker, and keeps what each of the worklet's ticks says that it had in hand. */
function watchMargins() {
  self.margins = [];
  addEventListener("message", ({ ports: [port] }) => port?.addEventListener("message", ({ data }) => self.margins.push(data.margin)));
}

await inBrowser(async (t, browser) => {
  const { page } = await openApp(t, browser);
  const [worker] = page.workers();
  await worker.evaluate(watchMargins);
  const move = await lendMotion(page);
  await page.choose("run");
  repeat(t, 60, (time) => move(strideAt(time, 170).map((axis) => 1.8 * axis)));
  await page.button("Connect a strap").click();
  wearStrap(t, page, 160);
  await page.evaluate(() => scrollTo(0, 0));
  await sleep(20_000);

  const tools = await browser.newBrowserCDPSession();
  const underruns = () => page.evaluate(() => window.seen.context.playbackStats?.underrunEvents);
  const early = await underruns();
  await printShares("On the screen", tools);
  await page.push("Lock for my pocket");
  await printShares("In the pocket", tools);

  const margins = await worker.evaluate(() => self.margins);
  const { now, notes, dropped_notes, controls } = await page.status();
  console.log(`${now.toFixed(0)} s, ${notes} notes at energy ${controls.energy.value.toFixed(2)}, ${dropped_notes} dropped`);
  console.log(`The composer was late at ${margins.filter((margin) => margin < 0).length} of ${margins.length} ticks; its least lead was ${(1000 * Math.min(...margins)).toFixed(0)} ms`);
  console.log(`Underruns of the audio device, as Chromium counts them: ${early} in the first 20 s, and ${(await underruns()) - early} after`);
});
