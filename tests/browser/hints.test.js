import assert from "node:assert/strict";

import { scriptless } from "./support/checks.js";
import { browserTest, browserTestWithAndWithoutScripts, checkPage } from "./support/index.js";

browserTestWithAndWithoutScripts("a learner finds a problem and opens its hints", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto("/problems");
  await checkPage(page, "problem-list");
  await page.getByLabel("Search").fill("stone linear");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByText("Showing 1 of").waitFor();
  await page.getByRole("link", { name: "Stone Game in Linear Time" }).click();
  const hinted = await openHint(await openHint(page, 1), 2);
  await hinted.locator("#hint-2:focus").waitFor();
  await checkPage(hinted, "hints");
});

/** Gives the page that shows it, which without scripts is a new one. */
async function openHint(page, number) {
  const opening = scriptless.has(page.context()) ? page.waitForEvent("popup") : page;
  await page.getByRole("button", { name: `Open hint ${number} of 4` }).click();
  const shown = await opening;
  await shown.locator(`#hint-${number}`).waitFor();
  return shown;
}

browserTestWithAndWithoutScripts("opening a hint keeps what the learner has typed", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto("/problems/stone-game?kind=tests");
  await page.locator("textarea[name=cases]").fill("[1, 2] => true");
  await openHint(page, 1);
  assert.equal(await page.locator("textarea[name=cases]").inputValue(), "[1, 2] => true");
});

browserTest("an admin adds a hint", async ({ user }) => {
  const page = await user("admin-1", "admin");
  await page.goto("/admin/problems/stone-game/hints");
  await page.getByLabel("Hint 5").fill("Draw the *triangle*.");
  await page.getByRole("button", { name: "Save" }).click();
  assert.equal(await page.locator("#saved .opened-hint:last-child em").textContent(), "triangle");
  await checkPage(page, "hint-editor");
});
