// Writing a recurrence: its preview, a wrong one's result, and mending it.

import assert from "node:assert/strict";
import { assertText, browserTest, browserTestWithAndWithoutScripts, checkPage, follow, press } from "./support/index.js";

const FORM = "/problems/house-robber?kind=recurrence";
const EVERY_OTHER = "run(i) = 0  if i >= len(nums)\n       = nums[i] + run(i+2)\nanswer = max(run(0), run(1))";
const RIGHT = "most(i) = 0  if i >= len(nums)\n        = max(most(i+1), nums[i] + most(i+2))\nanswer = most(0)";

const sourceOn = (page) => page.getByRole("textbox", { name: "Your recurrence" });

browserTestWithAndWithoutScripts("a recurrence is previewed, found wrong and mended", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto(FORM);
  await page.getByText("The notation").click();
  await checkPage(page, "recurrence-blank");
  await sourceOn(page).fill(EVERY_OTHER);
  await page.getByLabel("My input").fill("[5, 1, 1, 5]");
  await page.getByRole("button", { name: "Preview" }).click();
  await page.locator("#preview-input", { hasText: "nums = [5, 1, 1, 5]" }).waitFor();
  await assertText(page.locator(".own-answer"), /^6$/);
  await checkPage(page, "recurrence-preview");

  await press(page, "Submit my recurrence");
  await page.locator("#failing-input").waitFor();
  await assertText(page.locator("#report"), /nums = \[1, 0, 0, 1\].*Your table.*Likely mistake.*fits the constraints/);
  await checkPage(page, "recurrence-wrong");

  await follow(page, "Edit this recurrence");
  assert.equal(await sourceOn(page).inputValue(), EVERY_OTHER);
  await sourceOn(page).fill(RIGHT);
  await press(page, "Submit my recurrence");
  await page.locator("h1", { hasText: "Accepted" }).waitFor();
  await checkPage(page, "recurrence-accepted");
});

browserTest("the preview follows the typing, outlasts a half-typed line and a slow reply, and a draft is kept", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.goto(FORM);
  await sourceOn(page).fill(RIGHT);
  await page.locator("#preview-maths math").first().waitFor();

  await sourceOn(page).press("Control+End");
  await page.keyboard.type(" + (");
  await page.locator(".trouble", { hasText: "Line 3" }).waitFor();
  await assertText(page.locator("#preview-maths"), /answer|𝑎𝑛𝑠𝑤𝑒𝑟/);
  await checkPage(page, "recurrence-half-typed");

  // The reply to the first text is held until the second is typed.
  await page.route("**/preview", async (route) => {
    await sourceOn(page).fill("answer = 222");
    await route.continue();
  }, { times: 1 });
  await page.evaluate(() => {
    const seen = (globalThis.answersSeen = []);
    const note = () => seen.push(document.querySelector(".own-answer")?.textContent);
    new MutationObserver(note).observe(document.getElementById("preview-runs"), { childList: true });
  });
  await sourceOn(page).fill("answer = 111");
  await page.locator(".own-answer", { hasText: "222" }).waitFor();
  assert.deepEqual(await page.evaluate(() => globalThis.answersSeen), ["222"]);

  await page.goto("/problems");
  await page.goto(FORM);
  assert.equal(await sourceOn(page).inputValue(), "answer = 222");
  await page.locator(".own-answer", { hasText: "222" }).waitFor();
});
