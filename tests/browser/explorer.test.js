import assert from "node:assert/strict";
import { assertText, browserTest, browserTestWithAndWithoutScripts, checkNoOverflow, checkPage, press } from "./support/index.js";

const STONES = "/problems/stone-game/explore?row=[5,3,4,5]";

async function assertFilled(page, step, values) {
  await page.waitForURL(new RegExp(`step=${step}\\b`));
  assert.equal((await page.locator(".value:visible").allTextContents()).join(" "), values);
}

browserTestWithAndWithoutScripts("the table of 5, 3, 4, 5 fills by rising length", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto(`${STONES}&step=6`);
  const press = (name) => page.getByRole("link", { name, exact: true }).click();
  const values = ["5 3 4 5 2 1 1", "5 3 4 5 2 1 1 4", "5 3 4 5 2 1 1 4 4", "5 3 4 5 2 1 1 4 4 1"];
  for (const [index, filled] of values.entries()) {
    await press("Next");
    await assertFilled(page, 7 + index, filled);
  }
  await checkPage(page, "explorer");
  await press("Back");
  await assertFilled(page, 9, values[2]);
});

browserTest("keys, the slider and Play move the step, and the projector keeps it", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto(STONES);
  await page.keyboard.press("ArrowLeft");
  await assertFilled(page, 9, "5 3 4 5 2 1 1 4 4");
  await page.getByRole("slider").fill("12");
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForURL(/step=14/);
  await page.getByRole("link", { name: "Projector view" }).click();
  await page.waitForURL(/view=projector/);
  await assertText(page.locator(".scene:visible"), /First has 9, second has 8/);
  await checkPage(page, "explorer-projector");
  await page.goto("/problems/coins-margin/explore?row=[3,-9,1,2,7,4]&step=5");
  await checkPage(page, "explorer-strips");
  await page.goto("/problems/take-three/explore?row=[3,-9,1,2,7,4,1000000000000000000,5,6,2]&step=8");
  await page.setViewportSize({ width: 360, height: 740 });
  await checkNoOverflow(page);
});

browserTest("an editorial's explorer steps in place", async ({ user }) => {
  const page = await user("instructor-1", "instructor");
  await page.goto("/problems/two-ends/editorial");
  await page.getByRole("link", { name: "Next", exact: true }).click();
  await assertText(page.locator(".scene:visible"), /Best play, move 1/);
  assert.match(page.url(), /editorial$/);
  await checkPage(page, "explorer-editorial");
});

browserTestWithAndWithoutScripts("a typed grid is traced back to its cheapest path", async ({ visitor }) => {
  const page = await visitor();
  await page.goto("/problems/minimum-path-sum/explore");
  await page.getByLabel("Input").fill("grid = [[1, 3, 1], [2, 5, 1]]");
  await press(page, "Explore");
  const go = (name) => page.getByRole("link", { name, exact: true }).click();
  const marked = async (mark) => (await page.locator(`.tile[data-mark=${mark}]`).allTextContents()).join(" ");
  await go("Back");
  await assertFilled(page, 5, "1 4 5 3 8");
  assert.equal(await marked("consulted"), "5");
  await go("End");
  await assertFilled(page, 11, "1 4 5 3 8 6");
  assert.equal(await marked("chosen"), "1 3 1 1");
  assert.equal(await page.locator(".traced li:visible").count(), 4);
  await checkPage(page, "explorer-path");
});

browserTest("each shape of table and its maths fit a phone and a desktop", async ({ user }) => {
  const page = await user("instructor-1", "instructor");
  for (const slug of ["edit-distance", "coin-change", "burst-balloons", "house-robber-iii", "minimum-xor-sum"]) {
    await page.goto(`/problems/${slug}/explore`);
    await checkPage(page, `explorer-${slug}`);
  }
  await page.goto("/problems/edit-distance/editorial");
  await page.getByText("As text, to copy").click();
  await assertText(page.locator(".stated pre"), /answer =/);
  await checkPage(page, "editorial-recurrence");
});
