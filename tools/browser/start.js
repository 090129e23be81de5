// The download, and the time from a tap to the first sound, each in a fresh profile.
//   node tools/browser/start.js

import { inBrowser, lendMotion, median, openApp, until } from "./bench.js";

for (const mode of ["run", "breathe", "perform"]) {
  const delays = [];
  for (let round = 0; round < 5; ++round) {
    await inBrowser(async (t, browser) => {
      const { page, host } = await openApp(t, browser);
      if (mode === "run" && round === 0) console.log(`Download: ${(host.sent.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(2)} MB`);
      await lendMotion(page);
      await page.choose(mode);
      await until(() => page.evaluate(() => window.seen.soundAt));
      delays.push(await page.evaluate(() => window.seen.soundAt - window.seen.pressedAt + 1000 * window.seen.context.outputLatency));
    });
  }
  console.log(`Tap to sound above -60 dBFS, ${mode}: median ${median(delays).toFixed(0)} ms, worst ${Math.max(...delays).toFixed(0)} ms`);
}
