// The product's main job from end to end.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { assertText, browserTestWithAndWithoutScripts, checkPage, follow, press } from "./support/index.js";
import { answerDealtRow, register, submitCases } from "./support/learner.js";

const COINS = "coins-in-a-line-ii";
const STONES = "stone-game";

browserTestWithAndWithoutScripts("a learner's work is checked, kept and shown to an admin", async (tools) => {
  const learner = await tools.visitor();
  const results = new Map();
  const remember = async () => results.set(learner.url(), await learner.getByRole("main").innerText());
  const claims = () => learner.locator("#claims tbody tr");

  await register(learner, "learner-1");
  await checkPage(learner, "after-registering");

  await submitCases(learner, COINS, "[1,2,2] => true\n[1,2,4] => false");
  await assertText(claims().nth(0), /\[1,2,2\] true .*Confirmed/);
  await assertText(claims().nth(1), /\[1,2,4\] false .*Confirmed/);
  await checkPage(learner, "right-claims");
  await remember();

  await submitCases(learner, STONES, "[5,3,4,5] => true");
  await assertText(claims(), /\[5,3,4,5\] true .*Confirmed/);
  await remember();

  await submitCases(learner, COINS, "[1,2,4] => true");
  await assertText(learner.locator("h1"), /Wrong answer/);
  await assertText(learner.getByRole("main"), /You claimed true, but best play gives false/);
  await assertText(learner.getByRole("main"), /first player ends with 3 and the second with 4/);
  await checkPage(learner, "wrong-claim");
  await remember();

  await follow(learner, "Problems");
  await follow(learner, /^Stone Game$/);
  await checkPage(learner, "dealt-row");
  const margin = await answerDealtRow(learner, STONES, 1);
  await assertText(learner.locator("h1"), /Wrong answer/);
  await assertText(learner.getByRole("main"), new RegExp(`so the margin is ${margin}\\b`));
  await checkPage(learner, "wrong-answer");

  await follow(learner, "Deal the next row");
  await answerDealtRow(learner, STONES);
  await assertText(learner.locator("h1"), /Accepted/);
  await remember();

  await tools.site.restart();

  for (const [url, before] of results) {
    await learner.goto(url);
    assert.equal(await learner.getByRole("main").innerText(), before);
  }
  await follow(learner, "Submissions");
  const verdicts = (page) => page.locator("table.submissions .verdict").allTextContents();
  const history = await verdicts(learner);
  assert.match(history.join(), /^Accepted,Wrong answer,Wrong answer,Part[^,]*,Part[^,]*$/);
  await checkPage(learner, "history");

  const admin = await tools.user("admin-1", "admin");
  await follow(admin, "Teach");
  await checkPage(admin, "teach-overview");
  await follow(admin, /^Results$/);
  assert.deepEqual(await verdicts(admin), history);
  await checkPage(admin, "teach-results");

  await admin.getByRole("textbox", { name: "User" }).fill("learner-1");
  await admin.getByRole("combobox", { name: "Problem" }).selectOption(COINS);
  await press(admin, "Filter");
  assert.equal((await verdicts(admin)).length, 2);

  const [download] = await Promise.all([
    admin.waitForEvent("download"),
    admin.getByRole("link", { name: "CSV" }).click(),
  ]);
  const lines = (await readFile(await download.path(), "utf8")).split("\n");
  assert.equal(lines.filter((line) => line.includes("learner-1")).length, 2);

  await follow(admin, "Wrong answer", admin.locator("table.submissions"));
  await assertText(admin.getByRole("main"), /learner-1.*best play gives false/i);
});
