// A small contest, from registration to the reveal.

import assert from "node:assert/strict";
import { PASSWORD, assertText, browserTest, checkNoOverflow, checkPage, confirm, follow, press, screenshot } from "./support/index.js";
import { register } from "./support/learner.js";

const program = (slip) => `def stoneGame(piles):
    gaps = list(piles)
    for length in range(1, len(piles)):
        gaps = [max(a - d, b - c) for a, b, c, d in zip(piles, piles[length:], gaps, gaps[1:])]
    return gaps[0] > 0 and ${slip} not in piles[:1 if len(piles) < 9 else 0]
`;
const RIGHT = program(0);
// No test has a short row that starts with this value.
const HACKABLE = program(7131);

async function fill(page, fields) {
  for (const [name, value] of Object.entries(fields)) await page.locator(`main [name="${name}"]`).fill(value);
}

async function submit(page, home, source) {
  await page.goto(home);
  await follow(page, "Stone Game");
  await page.locator("[name=language]").selectOption("python");
  await page.locator("[name=file]").setInputFiles({ name: "a.py", mimeType: "text/plain", buffer: Buffer.from(source) });
  await page.getByText("zip(piles").first().waitFor();
  await press(page, "Submit my code");
  await page.locator("h1 .accepted").waitFor();
}

/** Each row's name, problems solved and penalty. */
async function standings(page) {
  const rows = await page.locator("#standings tbody tr").all();
  return Promise.all(rows.map(async (row) => (await row.locator("th, .total, .penalty").allInnerTexts()).join(" ")));
}

browserTest("a contest runs from registration to the reveal, with a question and a hack", async ({ site, user, visitor }) => {
  const at = (time) => site.setClock(`2027-03-01T${time}:00Z`);
  at("09:00");
  const jury = await user("instructor-1", "instructor");
  await jury.goto("/contests/new");
  const terms = { starts_at: "2027-03-01T10:00", time_zone: "UTC", minutes: "120", freeze_minutes: "60" };
  await fill(jury, { title: "Spring round", ...terms, hack_minutes: "30", hack_points: "10" });
  await checkPage(jury, "contest-form");
  await press(jury, "Make the contest");
  const home = jury.url();
  await follow(jury, "Settings");
  await jury.locator("select[name=problem]").selectOption("stone-game");
  await press(jury, "Add the problem");

  const contestants = [];
  for (const name of ["learner-1", "learner-2", "learner-3"]) {
    const page = await visitor();
    await register(page, name);
    await follow(page, "Contests");
    await follow(page, "Spring round");
    await press(page, "Enter");
    contestants.push(page);
  }
  const [hacker, victim, closer] = contestants;
  assert.equal(await hacker.getByText("Stone Game").count(), 0);
  await checkPage(hacker, "contest-upcoming");
  at("10:05");
  await hacker.getByRole("link", { name: "Stone Game" }).waitFor();

  await follow(hacker, "Clarifications");
  await jury.goto(`${home}/clarifications`);
  await fill(hacker, { text: "Is a tie a win?" });
  await press(hacker, "Ask");
  await jury.locator("#clarifications textarea").fill("A tie is no win.");
  await jury.locator("[name=public]").check();
  await press(jury, "Send the answer");
  await hacker.locator("#clarifications").getByText("A tie is no win.").waitFor();
  await victim.locator("#contest-notice").getByText("A tie is no win.").waitFor();
  await checkPage(hacker, "contest-clarifications");

  const audience = await visitor();
  await audience.goto(`${home}/projector`);
  await submit(victim, home, HACKABLE);
  // On a result's page, and again after the same words were dismissed.
  for (let count = 0; count < 2; count++) {
    await jury.locator("#words").fill("Please be quiet.");
    await press(jury, "Announce");
    await victim.locator("#contest-notice").getByText("Please be quiet.").waitFor();
    await victim.getByRole("button", { name: "Dismiss" }).click();
  }
  await audience.getByRole("img", { name: /first/i }).waitFor();
  at("10:55");
  await submit(hacker, home, RIGHT);
  at("11:10");
  await submit(closer, home, RIGHT);
  await audience.getByRole("img", { name: /pending/i }).waitFor();
  assert.deepEqual(await standings(audience), ["learner-2 1 5", "learner-1 1 55", "learner-3 0 0"]);
  await checkPage(audience, "contest-projector");

  at("12:10");
  await hacker.goto(`${home}/hacks`);
  assert.equal(await hacker.locator("#targets").getByText("learner-3").count(), 0);
  await follow(hacker, "learner-2");
  await fill(hacker, { input: "[7131, 3, 4, 5]" });
  await checkPage(hacker, "contest-hack");
  await press(hacker, "Send the hack");
  await hacker.locator("h1 .accepted").waitFor();

  at("12:40");
  await victim.goto(`${home}/hacks`);
  await follow(victim, "Stone Game", victim.locator("#hacks"));
  await assertText(victim.locator("h1"), /Hacked/);
  await assertText(victim.locator("#counterexample pre"), /^\[7131\]$/);
  await checkPage(victim, "contest-hacked");
  await jury.goto(`${home}/hacks`);
  await press(jury, "Start the final judging");
  await confirm(jury, "Apply");
  await jury.goto(`${home}/scoreboard?view=public`);
  await checkPage(jury, "contest-frozen");
  await press(jury, "Reveal the next cell");
  await audience.locator("#freeze").waitFor({ state: "detached" });
  assert.deepEqual(await standings(audience), ["learner-1 1 45", "learner-3 1 70", "learner-2 0 0"]);
  await follow(jury, "Settings");
  await confirm(jury, "Declare the standings final");
  await assertText(jury.locator("#contest-stage"), /final standings/);
});

browserTest("a live page keeps an open question, and says when its session has ended", async ({ site, user }) => {
  const at = (time) => site.setClock(`2027-03-01T${time}:00Z`);
  at("09:00");
  const jury = await user("instructor-1", "instructor");
  await jury.goto("/contests/new");
  await fill(jury, { title: "Spring round", starts_at: "2027-03-01T10:00", time_zone: "UTC", minutes: "120", freeze_minutes: "60" });
  await press(jury, "Make the contest");
  const home = jury.url();
  const team = await user("learner-1", "learner");
  await team.goto(home);
  await press(team, "Enter");
  await follow(team, "Clarifications");
  await fill(team, { text: "Is a tie a win?" });
  await press(team, "Ask");

  const otherTab = await team.context().newPage();
  await otherTab.goto("/problems");
  await press(otherTab, "Sign out", otherTab);
  await jury.goto(`${home}/clarifications`);
  await jury.locator("#words").fill("Please be quiet.");
  await press(jury, "Announce");
  await team.getByText("Your session has ended.").waitFor();
  assert.equal(await team.getByRole("button", { name: "Sign out" }).count(), 0);
  await assertText(team.locator("#clarifications"), /Is a tie a win/);
  await checkPage(team, "contest-signed-out");
  await follow(team, "Sign in again");
  await fill(team, { name: "learner-1", password: PASSWORD });
  await press(team, "Sign in");
  await assertText(team.locator("#clarifications"), /Please be quiet/);

  at("12:10");
  await jury.goto(`${home}/projector`);
  await jury.getByText("Reveal everything").click();
  const teams = await jury.context().newPage();
  await teams.goto(`${home}/teams`);
  await press(teams, /Disqualify/);
  await jury.getByText("Nobody has entered.").waitFor();
  await press(jury, "Reveal it all now");
  assert.equal(await jury.locator("#freeze").count(), 0);
});

/** Fails if anything reaches past the right edge, apart from the standings, which scroll beside a fixed name. */
async function checkFitsNarrowPhone(page, address, name) {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto(address);
  for (const question of await page.locator("details.confirm > summary").all()) await question.click();
  await screenshot(page, `contest-narrow-${name}`);
  await checkNoOverflow(page);
  const cutOff = await page.locator("main .scroll:not(.standings)").evaluateAll((regions) =>
    regions.filter((region) => region.scrollWidth > region.clientWidth).map((region) => region.ariaLabel),
  );
  assert.deepEqual(cutOff, [], address);
}

browserTest("a contest's pages fit 320 px with long names, and what cannot be undone asks first", async ({ site, user }) => {
  const at = (time) => site.setClock(`2027-03-01T${time}:00Z`);
  const long = (start, length) => start.padEnd(length, "m");
  at("09:00");
  const jury = await user(long("instructor", 64), "instructor");
  await jury.goto("/contests/new");
  const terms = { starts_at: "2027-03-01T10:00", time_zone: "UTC", minutes: "120", freeze_minutes: "60" };
  await fill(jury, { title: long("Round", 100), ...terms, hack_minutes: "30", team_size: "2" });
  await press(jury, "Make the contest");
  const home = jury.url();
  await follow(jury, "Settings");
  await jury.locator("select[name=problem]").selectOption("stone-game");
  await press(jury, "Add the problem");
  const slug = (await jury.locator("#problems li a").getAttribute("href")).split("/").pop();
  await jury.goto(`/admin/problems/${slug}`);
  await fill(jury, { title: `Stone Game ${long("m", 70)}` });
  await press(jury, /^Save$/);

  const teams = [];
  for (const name of ["one", "two", "three"]) {
    const page = await user(long(name, 64), "learner");
    await page.goto(home);
    await fill(page, { team_name: long(`Team${name}`, 60) });
    await press(page, "Make the team");
    teams.push(page);
  }
  const [hacker, victim, leaver] = teams;
  await checkFitsNarrowPhone(leaver, home, "entry");
  await checkFitsNarrowPhone(jury, `${home}/settings`, "settings-before");
  await leaver.reload();
  await confirm(leaver, "Leave the contest");
  await press(leaver, "Enter alone");
  await jury.goto(`${home}/teams`);
  await confirm(jury, "Remove", jury.locator("tr", { hasText: "three" }));
  assert.equal(await jury.locator("tbody tr").count(), 2);

  at("10:05");
  await submit(victim, home, HACKABLE);
  await submit(hacker, home, RIGHT);
  await hacker.goto(`${home}/clarifications`);
  await fill(hacker, { text: long("Why", 200) });
  await press(hacker, "Ask");
  at("12:10");
  await hacker.goto(`${home}/hacks`);
  await follow(hacker, "Teamtwo");
  await checkFitsNarrowPhone(hacker, hacker.url(), "target");
  await fill(hacker, { input: "[7131, 3, 4, 5]" });
  await press(hacker, "Send the hack");
  await hacker.locator("h1 .accepted").waitFor();
  await checkFitsNarrowPhone(hacker, hacker.url(), "hack");
  await checkFitsNarrowPhone(hacker, home, "overview");
  await checkFitsNarrowPhone(hacker, `${home}/hacks`, "targets");

  at("12:40");
  await checkFitsNarrowPhone(jury, "/contests", "list");
  for (const page of ["clarifications", "submissions", "hacks", "teams", "settings", "projector", "scoreboard"]) {
    await checkFitsNarrowPhone(jury, `${home}/${page}`, page);
  }
  await jury.reload();
  await confirm(jury, "Reveal everything");
  assert.equal(await jury.locator("#freeze").count(), 0);
});
