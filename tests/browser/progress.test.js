import assert from "node:assert/strict";
import { assertText, browserTest, checkPage, follow, press } from "./support/index.js";
import { answer, answerDealtRow, dealtRow } from "./support/learner.js";

// Deals take the misconceptions in turn, so this is several rounds of them all.
const MAX_DEALS = 50;

function greedyMargin(row) {
  if (row.length === 0) return 0;
  return row[0] >= row.at(-1) ? row[0] - greedyMargin(row.slice(1)) : row.at(-1) - greedyMargin(row.slice(0, -1));
}

browserTest("a learner overcomes a mistake from their home page, and joins the leaderboard", async ({ user }) => {
  const page = await user("learner-1", "learner");
  for (let deals = 0; !(await page.locator(".diagnosis").isVisible()); deals++) {
    assert.ok(deals < MAX_DEALS, `no mistake was named in ${MAX_DEALS} deals`);
    await page.goto("/problems/stone-game");
    await answer(page, greedyMargin(await dealtRow(page)));
  }
  await page.goto("/");
  await assertText(page.locator(".mistakes h3"), /Greedy\s+Open/);
  await checkPage(page, "home-with-mistake");

  await follow(page, "Answer a row", page.locator(".next-steps li", { hasText: "Greedy" }));
  for (let answers = 0; answers < 3; answers++) {
    await answerDealtRow(page, "stone-game");
    await page.goto("/problems/stone-game");
  }
  await page.goto("/");
  await assertText(page.locator(".mistakes h3"), /Greedy\s+Overcome/);

  await follow(page, "Leaderboard");
  await press(page, "Join the leaderboard");
  await assertText(page.locator(".leaderboard [aria-current]"), /learner-1/);
  await checkPage(page, "leaderboard");
  await press(page, "Leave the leaderboard");
  await assertText(page.locator(".empty"), /Nobody is on the board/);
});
