// A roster in another language, for a class that someone has already joined, on the narrowest phone.

import assert from "node:assert/strict";
import { assertText, browserTestWithAndWithoutScripts, checkNoOverflow, checkPage, confirm, follow, press, screenshot } from "./support/index.js";

const LONG = "Wolfeschlegelsteinhausenbergerdorff".repeat(2);
const ROSTER = [
  "Nome,Sobrenome,Número de identificação,Endereço de e-mail,Grupos",
  `Learner,${LONG},00123,${LONG}@students.example.edu,${LONG}`,
  `Learner,${LONG},00456,learner-2@example.edu,B`,
  "Learner,Three,00789,learner-3@example.edu,B",
  `Learner,Again,00123,${LONG}@example.org,B`,
].join("\n");

async function check(page, name) {
  await page.setViewportSize({ width: 320, height: 640 });
  await screenshot(page, `${name}-320`);
  await checkNoOverflow(page);
  const cutOff = await page.locator(".scroll:not(.gradebook)").evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
  assert.equal(cutOff, 0, `${name} cuts a table off`);
  await checkPage(page, name);
}

browserTestWithAndWithoutScripts("an instructor says which column and which learner is which", async ({ user }) => {
  const page = await user("instructor-1", "instructor");
  await page.goto("/classes/new");
  await page.locator("[name=name]").fill(LONG);
  await page.locator("[name=time_zone]").fill("UTC");
  await press(page, "Make the class");
  const home = page.url();
  await follow(page, "People");
  const link = await page.locator("[name=link]").inputValue();
  for (const name of [LONG.slice(0, 60), "nickname"]) {
    const learner = await user(name, "learner");
    await learner.goto(link);
    await press(learner, "Join");
  }

  await follow(page, "Roster");
  await page.locator("[name=roster]").setInputFiles({ name: "turma.csv", mimeType: "text/csv", buffer: Buffer.from(ROSTER) });
  await press(page, "Preview");
  await check(page, "roster-columns");
  await page.locator("[name='column.0']").selectOption("first-name");
  await page.locator("[name='column.1']").selectOption("last-name");
  await press(page, "Preview");
  await press(page, "Change the columns");
  await page.getByLabel("Grupos").selectOption("section");
  await press(page, "Preview");
  await check(page, "roster-questions");
  await page.locator("#questions select").first().selectOption("none");
  await page.locator("#questions select").last().selectOption("2");
  await press(page, "Apply the roster");
  await check(page, "roster-links");
  await follow(page, "Roster");
  await check(page, "roster");
  await confirm(page, "New link", page.locator("#newcomers"));
  assert.equal(await page.locator(".slips li").count(), 1);

  await follow(page, "People");
  await check(page, "people");
  await confirm(page, "New code");
  assert.notEqual(await page.locator("[name=link]").inputValue(), link);
  await follow(page, "nickname");
  await follow(page, "Merge with another account");
  await page.getByLabel("Their other account").selectOption({ label: `Learner ${LONG} (00456)` });
  await check(page, "merge-choose");
  await press(page, "Compare");
  await check(page, "merge");
  await confirm(page, "Merge");
  await assertText(page.locator("h1"), /\(00456\)$/);
  await check(page, "person");
  await confirm(page, "Remove");
  assert.equal(await page.locator("#learners tbody tr").count(), 2);

  for (const path of ["", "/settings", "/audit", "/gradebook/files?format=moodle"]) {
    await page.goto(home + path);
    await check(page, `class${path.replace(/\W/g, "-")}`);
  }
});
