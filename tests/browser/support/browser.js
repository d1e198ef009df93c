// Finds and starts the machine's own Chromium; Playwright downloads none.

import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const NAMES = process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium", "chromium-browser", "google-chrome"];

export function launchBrowser() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`Found no ${NAMES.join(" or ")}. Install Chromium, or set CHROMIUM to its path.`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"] });
}
