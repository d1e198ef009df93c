// What every page must satisfy, whatever it shows.

import assert from "node:assert/strict";
import path from "node:path";
import axe from "axe-core";
import { layoutFaults } from "./layout.js";

export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 320, height: 740 };

/** Fails on any serious or critical axe-core finding. The page must have JavaScript on. */
export async function checkAccessible(page) {
  // Evaluated, because the site's Content-Security-Policy would rightly refuse a script tag.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    // Preloading fetches the style sheets again, which the policy need not allow.
    return (await window.axe.run({ preload: false, resultTypes: ["violations"] })).violations;
  });
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  assert.ok(findings.length === 0, `axe-core on ${page.url()}:\n${findings.join("\n")}`);
}

/** Fails if, at its present width, the page scrolls sideways or any of it is cut off or pushed out of its box. */
export async function checkNoOverflow(page) {
  const faults = await layoutFaults(page);
  assert.ok(faults.length === 0, `the layout of ${page.url()}:\n${faults.join("\n")}`);
}

/** Saves the whole page as NAME.png in the folder that SCREENSHOTS names, if it names one. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`), fullPage: true });
}

/**
 * Checks the page in the dark on a phone and in the light on a desktop, and leaves it in the latter.
 * Two views cover both themes and both layouts. axe-core needs scripts, so a page without them gets the rest.
 */
export async function checkPage(page, name) {
  for (const [view, colorScheme, size] of [["phone-dark", "dark", PHONE], ["desktop-light", "light", DESKTOP]]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await screenshot(page, `${name}-${view}${hasScripts(page) ? "" : "-no-scripts"}`);
    await checkNoOverflow(page);
    if (hasScripts(page)) await checkAccessible(page);
  }
}

/** The browser contexts that were opened with JavaScript off; Playwright has no way to ask. */
export const scriptless = new WeakSet();

function hasScripts(page) {
  return !scriptless.has(page.context());
}

const expectedErrors = new WeakMap();

/** Lets this user's console hold an error that the test itself brings about. */
export function expectConsoleError(page, pattern) {
  expectedErrors.set(page.context(), pattern);
}

/** Adds to `faults` each script error, policy violation, failed resource, server error and foreign request. */
export function watchForFaults(context, origin, faults) {
  context.on("weberror", (event) => faults.push(`script error: ${event.error()}`));
  context.on("console", (message) => {
    // Chromium logs every 4xx reply, but a refused form is no fault. Replies are judged below.
    const isRefusal = message.text().includes("the server responded with a status");
    if (message.type() === "error" && !isRefusal && !expectedErrors.get(context)?.test(message.text())) {
      faults.push(`console: ${message.text()}`);
    }
  });
  context.on("request", (request) => {
    const url = new URL(request.url());
    if (url.protocol.startsWith("http") && url.origin !== origin) faults.push(`request to another origin: ${url}`);
  });
  context.on("response", (response) => {
    const mayBeRefused = ["document", "fetch"].includes(response.request().resourceType());
    if (response.status() >= (mayBeRefused ? 500 : 400)) faults.push(`${response.status()} from ${response.url()}`);
  });
}
