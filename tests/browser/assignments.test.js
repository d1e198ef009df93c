// Choosing an assignment, and a class's pages on the narrowest screen.

import assert from "node:assert/strict";
import { scriptless } from "./support/checks.js";
import { assertText, browserTestWithAndWithoutScripts, checkNoOverflow, checkPage, confirm, press, screenshot } from "./support/index.js";

const LONG = "Donaudampfschifffahrtsgesellschaftskapitaensanwaerterpruefung";

async function post(page, path, form) {
  const csrf = await page.locator("[name=csrf]").first().inputValue();
  const reply = await page.request.post(path, { form: { csrf, ...form } });
  assert.ok(reply.ok(), `${path} gave ${reply.status()}`);
  return new URL(reply.url()).pathname;
}

async function checkNarrow(page, path, name) {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto(path);
  for (const summary of await page.locator("main summary").all()) await summary.click();
  await screenshot(page, `narrow-${name}`);
  await checkNoOverflow(page);
  // A wide table may scroll, but each name in it must fit the screen by itself.
  for (const cell of await page.locator("main th:visible").all()) {
    assert.ok((await cell.boundingBox()).width <= 320, `${path} cuts off “${await cell.innerText()}”`);
  }
}

browserTestWithAndWithoutScripts("a learner chooses between an overdue assignment and its retake", async ({ site, user }) => {
  site.setClock("2027-03-04T09:00:00Z");
  const teacher = await user("instructor-1", "instructor");
  const home = await post(teacher, "/classes/new", { name: LONG, time_zone: "UTC" });
  const assign = (terms) => post(teacher, `${home}/assignments/new`, { opens_at: "2027-03-01T00:00", due_at: "2027-03-09T23:59", ...terms });
  const part = { "points.stone-game.tests": "10" };
  const late = { due_at: "2027-03-02T23:59", closes_at: "2027-03-09T23:59", late_percent_per_day: "15" };
  const overdue = await assign({ title: LONG, ...part, ...late, attempt_limit: "1" });
  await assign({ title: "Retake", ...part });
  const timed = await assign({ title: "Quiz", "points.take-three.code": "5", window_minutes: "30" });
  await teacher.goto(`${home}/people`);
  const name = LONG.slice(0, 32);
  const learner = await user(name, "learner");
  await post(learner, "/join", { code: await teacher.locator("#join-code").innerText() });

  await learner.goto("/problems/stone-game?kind=tests");
  assert.ok(await learner.getByRole("radio", { name: "Retake" }).isChecked());
  await assertText(learner.locator(".cost"), /2 days late and loses 30%, so it earns at most 7 of 10/);
  await checkPage(learner, "choice-of-assignment");
  await learner.getByLabel("Test cases", { exact: true }).fill("[1] => false");
  await learner.getByRole("radio", { name: /late/ }).check();
  if (!scriptless.has(learner.context())) await learner.reload();
  await press(learner, "Check my test cases");
  await assertText(learner.locator("#assignment"), new RegExp(LONG));
  await checkNarrow(learner, learner.url(), "result");

  await post(teacher, `${overdue}/extensions`, { learner: name, closes_at: "2027-03-10T23:59" });
  await teacher.goto(`${home}/gradebook`);
  const grade = await teacher.locator("#gradebook td a").first().getAttribute("href");
  await post(teacher, grade, { points: "1", reason: LONG });
  const staffPages = { list: home, gradebook: `${home}/gradebook`, grade, terms: overdue, delete: `${timed}/edit` };
  for (const tab of ["insight", "extensions", "edit"]) staffPages[tab] = `${overdue}/${tab}`;
  for (const [label, path] of Object.entries(staffPages)) await checkNarrow(teacher, path, label);
  const ownPages = { choice: "/problems/stone-game?kind=tests", list: home, terms: overdue, grade, timed };
  for (const [label, path] of Object.entries(ownPages)) await checkNarrow(learner, path, `own-${label}`);

  await learner.goto(timed);
  await confirm(learner, "Start");
  await assertText(learner.locator("#standing"), /Your time ends/);
});
