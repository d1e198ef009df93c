import assert from "node:assert/strict";

import { browserTestWithAndWithoutScripts, checkPage } from "./support/index.js";

const SOURCE = `best(i) = 0  if i >= len(gifts)
        = max(best(i+1), gifts[i] + best(i+3))
answer = best(0)`;

browserTestWithAndWithoutScripts("an instructor makes a problem from a recurrence", async ({ user, javaScript }) => {
  const page = await user("instructor-1", "instructor");
  const field = (name) => page.locator(`[name=${name}]`).first();
  async function seeAnswer(answer) {
    if (!javaScript) await page.getByRole("button", { name: "Preview" }).click();
    await page.locator(".own-answer").getByText(answer, { exact: true }).waitFor();
  }
  await page.goto("/admin/problems/new");
  await page.getByRole("link", { name: "From a recurrence" }).click();
  await field("title").fill("Gifts");
  await field("constraints").fill("1 <= gifts.length <= 40\n0 <= gifts[i] <= 99");
  await field("source").fill(SOURCE);
  await field("example").fill("gifts = [5, 9, 1, 6]");
  await field("signature").fill("int most(int[] gifts)");
  await seeAnswer("11");
  await checkPage(page, "new-recurrence");
  await page.getByRole("button", { name: "Create the draft" }).click();

  await page.getByRole("navigation", { name: "This problem" }).getByRole("link", { name: "Recurrence" }).click();
  await field("source").fill(SOURCE.replace("i+3", "i+2"));
  await field("example").fill("gifts = [5, 9, 1, 6]");
  await field("mistake_name").fill("The largest alone");
  await field("mistake_explanation").fill("More may be taken.");
  await field("mistake_source").fill("answer = max(gifts)");
  await seeAnswer("15");
  await page.getByRole("button", { name: "Save", exact: true }).first().click();
  await page.getByText("sample-1 (15, not 11)").waitFor();
  await checkPage(page, "recurrence-tab");
  await page.getByRole("button", { name: "Save, and change those answers" }).click();
  await page.getByText("The recurrence is saved.").waitFor();
  assert.deepEqual(await page.locator("#mistakes legend").allTextContents(), ["Mistake 1", "A new mistake"]);
});
