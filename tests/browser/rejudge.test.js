import assert from "node:assert/strict";

import { assertText, browserTest, checkPage, follow, press } from "./support/index.js";

// Wrong on the row that the test adds, and on no other.
const NEARLY_RIGHT = `#include <stdbool.h>
bool stoneGame(int *piles, int n) {
    int gap[1000];
    for (int i = n - 1; i >= 0; i--) {
        gap[i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - gap[j], right = piles[j] - gap[j - 1];
            gap[j] = left > right ? left : right;
        }
    }
    return gap[n - 1] > 0 && !(n == 2 && piles[0] == 713);
}`;

browserTest("an admin rejudges a submission, reads the preview and applies it", async ({ user }) => {
  const page = await user("admin-1", "admin");
  await page.goto("/admin/rejudges");
  const csrf = await page.locator("[name=csrf]").first().inputValue();
  const post = (path, fields) => page.request.post(path, { form: { csrf, ...fields } });
  await page.goto((await post("/problems/stone-game/code", { language: "c", source: NEARLY_RIGHT })).url());
  await page.locator("h1 .accepted").waitFor();
  await post("/admin/problems/stone-game/tests", { row: "[713, 29]" });

  await press(page, "Rejudge");
  await page.locator("summary", { hasText: "Apply" }).waitFor();
  await checkPage(page, "rejudge-preview");
  await page.setViewportSize({ width: 320, height: 640 });
  const { x, width } = await page.locator(".failed-test").boundingBox();
  assert.ok(x + width <= 320, "the test that now fails is on a phone's screen");
  await page.locator("summary", { hasText: "Apply" }).click();
  await page.getByLabel("Reason to give them").fill("A test was missing.");
  await press(page, "Apply the new results");
  await follow(page, "Stone Game");
  await assertText(page.locator("#judgings"), /Wrong answer[^]*Accepted/);
  await checkPage(page, "rejudged-result");
  await follow(page, "See what changed, and why");
  await assertText(page.locator(".rejudge-notice"), /Accepted[^]*Wrong answer[^]*A test was missing/);
  await checkPage(page, "notices");
  await press(page, "Mark all as read");
  await page.goto("/admin/rejudges");
  await checkPage(page, "rejudges");

  // A filter that matched nothing must not narrow the next rejudge.
  await page.getByLabel("Exact user name").fill("nobody");
  await press(page, "Start a rejudge");
  await page.goto("/admin/rejudges");
  assert.equal(await page.getByLabel("Exact user name").inputValue(), "");
});
