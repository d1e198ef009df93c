import assert from "node:assert/strict";
import { assertText, browserTest, checkNoOverflow, follow, press, screenshot } from "./support/index.js";
import { answer, submitCases } from "./support/learner.js";

const WIDE_ROW = "[1000000000, -999999999, 3, 1000000000, 77777777, -5]";

/** Fails if anything sticks out of the screen, unless it lies in a box that scrolls. */
async function checkFits(page, name) {
  await screenshot(page, `narrow-${name}`);
  await checkNoOverflow(page);
  const cutOff = await page.evaluate(() => {
    const scrolls = (box) => box && (/auto|scroll/.test(getComputedStyle(box).overflowX) || scrolls(box.parentElement));
    const sticksOut = (element) => element.getBoundingClientRect().right > innerWidth + 1;
    const found = [...document.querySelectorAll("main *")].filter((it) => sticksOut(it) && !scrolls(it.parentElement));
    return found.map((element) => element.outerHTML.slice(0, 80));
  });
  assert.deepEqual(cutOff, [], name);
}

browserTest("the explorer, a game, editorials and results fit a screen of 320 px", async ({ user }) => {
  const page = await user("admin-1", "admin");
  await page.goto("/admin/problems/stone-game-margin");
  await page.locator("[name=title]").fill("W".repeat(120));
  await press(page, /^Save/);
  await page.setViewportSize({ width: 320, height: 640 });

  await page.goto("/problems/stone-game-margin/explore");
  await page.locator("textarea[name=row]").fill("1000000, ".repeat(9000));
  await press(page, "Explore");
  await assertText(page.locator(".aside"), /9000 values/);
  await checkFits(page, "explorer-long");
  await page.locator("textarea[name=row]").fill(WIDE_ROW);
  await press(page, "Explore");
  await page.waitForURL(/row=/);
  await checkFits(page, "explorer");

  await follow(page, "Play this row");
  await checkFits(page, "start");
  await press(page, "Start the game");
  for (const revision of [1, 2, 3]) {
    await page.locator(`#board [name=revision][value="${revision}"]`).waitFor({ state: "attached" });
    await checkFits(page, `game-${revision}`);
    await page.locator("button.coin").first().click();
  }
  await page.locator("#summary").waitFor();
  await checkFits(page, "review");
  await page.goto("/problems/stone-game-margin/play");
  await checkFits(page, "games");

  await submitCases(page, "stone-game-margin", `${WIDE_ROW} => 1`);
  await checkFits(page, "result-tests");
  await page.goto("/problems/stone-game-margin?kind=answer");
  await answer(page, "1000000000000000000");
  await checkFits(page, "result-answer");
  await page.goto("/problems/stone-game-margin?kind=table");
  for (const cell of await page.locator("[name=cell]").all()) await cell.fill("-1000000000");
  await press(page, "Check my table");
  await checkFits(page, "result-table");

  const programs = [
    ["stone-game", "def stoneGame(piles):\n    print('debug' * 40)\n    return True\n"],
    ["beat-the-engine", "print('left\\n' * 30, flush=True)\nimport sys\nsys.stdin.read()\n"],
  ];
  for (const [slug, source] of programs) {
    await page.goto(`/problems/${slug}?kind=code`);
    await page.locator("[name=file]").setInputFiles({ name: "a.py", mimeType: "text/plain", buffer: Buffer.from(source) });
    await press(page, /^Submit/);
    await page.locator("#counterexample, #replay").waitFor();
    await checkFits(page, `result-${slug}`);
  }

  for (const slug of ["coins-in-a-line-ii", "stone-game-margin", "stone-game-linear", "two-ends"]) {
    await page.goto(`/problems/${slug}/editorial`);
    await checkFits(page, `editorial-${slug}`);
  }
});
