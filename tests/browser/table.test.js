// Filling in a table, as a triangle and as a strip.

import assert from "node:assert/strict";
import { assertText, browserTest, checkPage, follow, press } from "./support/index.js";

const stones = (row) =>
  row.length < 2 ? row[0] : Math.max(row[0] - stones(row.slice(1)), row.at(-1) - stones(row.slice(0, -1)));
const coins = (row) =>
  row.length < 2 ? (row[0] ?? 0) : Math.max(row[0] - coins(row.slice(1)), row[0] + row[1] - coins(row.slice(2)));

async function labelledRows(page) {
  const labels = await page.locator("label .sub-row").allTextContents();
  return labels.map((label) => label.trim().split(/\s+/).map(Number));
}

/** Types from the first cell on, with Tab between the cells. */
async function typeCells(page, cells) {
  await page.getByLabel("Cell 1, for").focus();
  for (const cell of cells) {
    await page.keyboard.type(String(cell));
    await page.keyboard.press("Tab");
  }
}

browserTest("a triangle is filled by keyboard, mended after a refusal, and its slip explained", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto("/problems/stone-game?kind=table");
  const rows = await labelledRows(page);
  const slip = rows.findIndex((row) => row.length === 2);
  const cells = rows.map(stones).map((margin, index) => (index === slip ? -50 : margin));
  const next = rows.findIndex((row) => row.length === 3);
  cells[next] = rows[next][2] + 50;

  await typeCells(page, ["one", ...cells.slice(1)]);
  await press(page, "Check my table");
  await assertText(page.getByRole("alert"), /Cell 1, for \[\d+\], must be one whole number/);
  await checkPage(page, "table-triangle");
  await page.locator("input[aria-invalid]").fill(String(cells[0]));
  await press(page, "Check my table");

  await assertText(page.locator("h1"), /Partial/);
  await assertText(page.locator("#first-wrong"), /-50\s+wrong/);
  assert.equal(await page.locator(".cell-mark.follows").count(), 1);
  await checkPage(page, "table-triangle-marked");
  await follow(page, "Explore this row", page.locator("#counterexample"));
  assert.deepEqual(JSON.parse(new URL(page.url()).searchParams.get("row")), rows[slip]);
  await assertText(page.locator("main"), /Stone Game/);
});

browserTest(
  "a strip is filled with JavaScript off",
  async ({ user }) => {
    const page = await user("learner-1", "learner");
    await page.goto("/problems/coins-margin?kind=table");
    await typeCells(page, (await labelledRows(page)).map(coins));
    await checkPage(page, "table-strip");
    await press(page, "Check my table");
    await assertText(page.locator("h1"), /Accepted/);
    await checkPage(page, "table-strip-marked");
  },
  { javaScript: false },
);

browserTest(
  "a recurrence's grid is filled by keyboard in the order of filling, and a slip costs one cell",
  async ({ user }) => {
    const page = await user("learner-1", "learner");
    await page.goto("/problems/minimum-path-sum?kind=table");
    const input = await page.locator("#dealt").innerText();
    const grid = JSON.parse(input.replace("grid =", "").replace(/,\s*]/, "]"));
    const cost = (i, j) => {
      if (i < 0 || j < 0) return Infinity;
      return grid[i][j] + (i + j === 0 ? 0 : Math.min(cost(i - 1, j), cost(i, j - 1)));
    };
    const names = await page.locator("label .cell-label code").allTextContents();
    const cells = names.map((name) => cost(...name.match(/\d+/g).map(Number)));

    await page.getByLabel(names[0]).focus();
    for (const cell of [...cells.slice(0, -1), "∞"]) {
      await page.keyboard.insertText(String(cell));
      await page.keyboard.press("Tab");
    }
    await checkPage(page, "table-grid");
    await press(page, "Check my table");
    await assertText(page.locator("#first-wrong"), new RegExp(`∞\\s+wrong\\s+it is ${cells.at(-1)}`));
    assert.equal(await page.locator(".cell-mark.right").count(), cells.length - 1);
    await checkPage(page, "table-grid-marked");

    for (const slug of ["house-robber", "burst-balloons"]) {
      await page.goto(`/problems/${slug}?kind=table`);
      await checkPage(page, `table-${slug}`);
    }
  },
  { javaScript: false },
);
