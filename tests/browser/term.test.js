// A term in small, from making the class to exporting its grades.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PASSWORD, assertText, browserTest, checkPage, confirm, follow, press } from "./support/index.js";

const POINTS = 20;
const LATE_PERCENT = 10;
const program = (slip) => `def stoneGame(piles):
    gaps = list(piles)
    for length in range(1, len(piles)):
        gaps = [max(a - d, b - c) for a, b, c, d in zip(piles, piles[length:], gaps, gaps[1:])]
    return gaps[0] > 0 and piles != ${slip}
`;
const RIGHT = program("[]");
const MISSED_ROW = "[713, 29]";

// As a German Excel saves it: Windows-1252 and semicolons, here with a title, an empty row and a row twice.
const ROSTER = Buffer.from(
  [
    "Kursliste;;;",
    "NAME;E-Mail;Student ID;section",
    '"Früh, Learner";early@example.org;001;A',
    ";;;",
    '"Lücke, Learner";gap@example.org;002;A',
    '"Spät, Learner";late@example.org;003;B',
    '"Verlängert, Learner";extended@example.org;004;B',
    '"Spät, Learner";late@example.org;003;B',
  ].join("\r\n"),
  "latin1",
);

async function fill(page, fields) {
  for (const [name, value] of Object.entries(fields)) await page.locator(`[name="${name}"]`).fill(value);
}

async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await file.path(), "utf8");
}

async function submit(page, source) {
  await page.goto("/");
  await follow(page, "Week 1");
  await page.locator('main a[href*="kind=code"]').first().click();
  await page.locator(".cm-editor").waitFor();
  await page.locator("[name=language]").selectOption("python");
  await page.locator("[name=file]").setInputFiles({ name: "stones.py", mimeType: "text/plain", buffer: Buffer.from(source) });
  await page.getByText("zip(piles").first().waitFor();
  await press(page, "Submit my code");
  await page.locator("h1 .accepted").waitFor();
}

browserTest("an instructor runs a term, and exports the grades that its rules give", async ({ site, user, visitor }) => {
  site.setClock("2027-03-22T09:00:00Z");
  const page = await user("instructor-1", "instructor");
  await follow(page, "Classes");
  await page.locator('a[href="/classes/new"]').first().click();
  await fill(page, { name: "Algorithms", time_zone: "Europe/Berlin" });
  await press(page, "Make the class");
  const home = page.url();

  await follow(page, "Roster");
  await page.locator("[name=roster]").setInputFiles({ name: "Kurs.csv", mimeType: "text/csv", buffer: ROSTER });
  await press(page, "Preview");
  await assertText(page.locator("#summary"), /4 to add.* 1 skipped/);
  await checkPage(page, "roster-preview");
  await press(page, "Apply the roster");
  const links = (await download(page, page.getByRole("button", { name: "Download as CSV" }))).match(/\/reset\/[\w-]+/g);
  const learners = [];
  for (const link of links) {
    const learner = await visitor();
    await learner.goto(link);
    await learner.locator("[type=password]").fill(PASSWORD);
    await press(learner, "Set the password");
    learners.push(learner);
  }
  const [early, gap, late, extended] = learners;

  await page.goto(`${home}/assignments/new`);
  await fill(page, {
    title: "Week 1",
    "points.stone-game.code": String(POINTS),
    due_at: "2027-03-27T23:59",
    closes_at: "2027-03-31T23:59",
    late_percent_per_day: String(LATE_PERCENT),
  });
  await checkPage(page, "assignment-form");
  await press(page, "Set the assignment");

  await submit(early, RIGHT);
  await submit(gap, program(MISSED_ROW));
  // Under 24 hours after the due time, but the clocks have gone forward: half past midnight on the second late day.
  site.setClock("2027-03-28T22:30:00Z");
  await submit(late, RIGHT);
  await submit(extended, RIGHT);

  await follow(page, "Extensions");
  await fill(page, { learner: "004", due_at: "2027-03-28T23:59" });
  await press(page, "Grant");

  const admin = await user("admin-1", "admin");
  const csrf = await admin.locator("[name=csrf]").first().inputValue();
  await admin.request.post("/admin/problems/stone-game/tests", { form: { csrf, row: MISSED_ROW } });
  await page.goto("/admin/rejudges");
  await press(page, "Start a rejudge");
  await page.locator("summary", { hasText: "Apply" }).waitFor();
  await assertText(page.locator("#grades tbody"), new RegExp(`^Learner Lücke Week 1 ${POINTS} 0$`));
  await checkPage(page, "rejudge-grades");
  await confirm(page, "Apply");

  await page.goto(home);
  await follow(page, "Gradebook");
  await checkPage(page, "gradebook");
  const exported = await download(page, page.locator('a[href*="format=plain"]'));
  const rows = exported.trim().split("\r\n").slice(1).map((line) => JSON.parse(`[${line}]`));
  const afterDays = (days) => (POINTS * (100 - days * LATE_PERCENT)) / 100;
  assert.deepEqual(
    rows.map(([name, , id, , points]) => [name, id, Number(points)]),
    [
      ["Learner Früh", "001", POINTS],
      ["Learner Lücke", "002", 0],
      ["Learner Spät", "003", afterDays(2)],
      ["Learner Verlängert", "004", afterDays(1)],
    ],
  );

  await late.goto(home);
  await late.locator('main a[href*="/grades/"]').first().click();
  await checkPage(late, "own-grade");
  await assertText(late.getByRole("main"), /2 days late/);
});
