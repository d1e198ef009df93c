// The harness of the browser tests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser } from "./browser.js";
import { DESKTOP, scriptless, watchForFaults } from "./checks.js";
import { PASSWORD, Site } from "./site.js";

export { checkAccessible, checkNoOverflow, checkPage, screenshot } from "./checks.js";
export { PASSWORD, counterplay } from "./site.js";

/**
 * A test with a server and a browser of its own. It also fails on anything that `watchForFaults` sees.
 *
 * `body` gets `site`; `visitor()`, which opens a page with no cookies; and `user(name, role)`, which adds that
 * user and opens a page where they are signed in.
 */
export function browserTest(name, body, { javaScript = true, args = [] } = {}) {
  test(name, { timeout: 600_000 }, async (context) => {
    const site = new Site(args);
    context.after(() => site.remove());
    await site.start();
    const browser = await launchBrowser();
    context.after(() => browser.close());
    const faults = [];

    async function visitor() {
      const options = { baseURL: site.origin, viewport: DESKTOP, reducedMotion: "reduce" };
      const profile = await browser.newContext({ ...options, javaScriptEnabled: javaScript });
      if (!javaScript) scriptless.add(profile);
      watchForFaults(profile, site.origin, faults);
      return profile.newPage();
    }

    async function user(userName, role) {
      site.addUser(userName, role);
      const page = await visitor();
      await signIn(page, userName);
      return page;
    }

    try {
      await body({ site, visitor, user, javaScript });
      assert.deepEqual(faults, []);
    } catch (error) {
      console.error(`---- server log ----\n${site.log.slice(-4000)}`);
      throw error;
    }
  });
}

/** The same test twice: every form must work with JavaScript and without. */
export function browserTestWithAndWithoutScripts(name, body, options = {}) {
  browserTest(`${name}, with JavaScript`, body, options);
  browserTest(`${name}, without JavaScript`, body, { ...options, javaScript: false });
}

export async function signIn(page, name, password = PASSWORD) {
  await page.goto("/login");
  await page.locator("input[name=name]").fill(name);
  await page.locator("input[name=password]").fill(password);
  await press(page, "Sign in");
}

/** Presses the button of this name and waits for the page that it leads to. */
export function press(page, name, within = page.getByRole("main")) {
  return navigate(page, within.getByRole("button", { name }));
}

/** Opens the question that `label` asks, and answers it with the button inside. */
export async function confirm(page, label, within = page.getByRole("main")) {
  const question = within.locator("details.confirm", { has: page.locator("summary", { hasText: label }) }).first();
  await question.locator("summary").click();
  await navigate(page, question.getByRole("button"));
}

/** Follows the first link of this name. */
export function follow(page, name, within = page) {
  return navigate(page, within.getByRole("link", { name }).first());
}

async function navigate(page, control) {
  await Promise.all([page.waitForEvent("load"), control.click()]);
}

/** Asserts that an element's visible text matches. */
export async function assertText(locator, pattern) {
  assert.match((await locator.innerText()).replace(/\s+/g, " "), pattern);
}
