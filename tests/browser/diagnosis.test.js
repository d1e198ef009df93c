// With SCREENSHOTS set, this also takes the README's picture.

import assert from "node:assert/strict";
import { assertText, browserTest, checkPage, follow } from "./support/index.js";
import { answer, dealtRow } from "./support/learner.js";

// Deals take the misconceptions in turn, so this is several rounds of them all.
const MAX_DEALS = 50;

function greedyMargin(row) {
  if (row.length === 0) return 0;
  return row[0] >= row.at(-1) ? row[0] - greedyMargin(row.slice(1)) : row.at(-1) - greedyMargin(row.slice(0, -1));
}

browserTest("a learner who always takes the larger end is told so", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto("/problems/stone-game");
  const diagnosis = page.locator(".diagnosis");
  for (let deals = 1; ; deals++) {
    await answer(page, greedyMargin(await dealtRow(page)));
    if (await diagnosis.isVisible()) break;
    assert.ok(deals < MAX_DEALS, `no mistake was named in ${MAX_DEALS} deals`);
    await follow(page, "Deal the next row");
  }
  await assertText(diagnosis, /Likely mistake: Greedy/);
  await checkPage(page, "diagnosis");
});
