// A daemon, a sensor and a headless Chromium, all on loopback.

import { execSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const build = process.env.TARREAN_BUILD ?? fileURLToPath(new URL("../../../build", import.meta.url));

export function launchBrowser() {
  return chromium.launch({
    executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
}

/** Runs a configuration, and returns once its dashboard has an address. */
export async function startDaemon(configuration, ...options) {
  const folder = mkdtempSync(join(tmpdir(), "tarrean-test-"));
  writeFileSync(join(folder, "show.toml"), configuration);
  const daemon = spawn(join(build, "tarrean"), ["run", "show.toml", "--seed", "1", ...options], { cwd: folder });
  const ended = once(daemon, "exit").finally(() => rmSync(folder, { recursive: true }));
  let log = "";
  const address = await new Promise((resolve, reject) => {
    daemon.stderr.on("data", (text) => {
      const found = (log += text).match(/dashboard: (http:\S+)/);
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(log)));
  });
  return { address, folder, stop: () => (daemon.kill(), ended) };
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
  return { port, send };
}
