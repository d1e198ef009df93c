// A site in which every name is as long as it may be, with nowhere to break.

import assert from "node:assert/strict";

const long = (start, length) => start.padEnd(length, "Wm");
const LEARNERS = ["Learner", "Mate", "Rival"].map((start) => long(start, 64));
const ZONE = { time_zone: "UTC" };
const RIGHT = `def stoneGame(piles):
    gaps = list(piles)
    for length in range(1, len(piles)):
        gaps = [max(a - d, b - c) for a, b, c, d in zip(piles, piles[length:], gaps, gaps[1:])]
    return gaps[0] > 0`;
const FLAWED = `${RIGHT} and piles != [713, 29]`;

/** Posts a form as the user of `page`, and gives the address that it leads to. */
async function post(page, path, form = {}) {
  const csrf = await page.locator("[name=csrf]").first().inputValue();
  const reply = await page.request.post(path, { form: { csrf, ...form }, maxRedirects: 0 });
  if (reply.status() >= 400) assert.fail(`${path}: ${(await reply.text()).match(/role="alert">([^<]*)/)?.[1]}`);
  return reply.headers().location;
}

function idOf(page) {
  return page.locator("body").getAttribute("data-user");
}

async function hrefOf(page, path, link) {
  await page.goto(path);
  return page.locator(link).first().getAttribute("href");
}

async function solve(learner, problem, source) {
  const result = await post(learner, `${problem}/code`, { language: "python", source });
  await learner.goto(result);
  await learner.locator("h1 .verdict:not(.pending)").waitFor({ timeout: 120_000 });
  return result;
}

async function copyProblem(instructor, slug) {
  const editor = `/admin/problems/${slug}-copy`;
  await post(instructor, `/admin/problems/${slug}/copy`);
  await instructor.goto(editor);
  const revision = await instructor.locator("[name=revision]").first().inputValue();
  await post(instructor, editor, { revision, title: long("Problem", 120), statement: "Play.", editorial: "Think." });
  await post(instructor, `${editor}/published`, { published: true });
  return `${slug}-copy`;
}

async function makeClass(instructor, learners) {
  const home = await post(instructor, "/classes/new", { name: long("Class", 100), ...ZONE });
  await instructor.goto(`${home}/people`);
  const code = await instructor.locator("#join-code").innerText();
  for (const [index, learner] of learners.entries()) {
    await post(learner, "/join", { code });
    await post(instructor, `${home}/people/${await idOf(learner)}`, {
      full_name: long(`Name${index}`, 200),
      email: `${long(`email${index}`, 242)}@example.org`,
      student_id: long(`Id${index}`, 100),
      section: long("Section", 200),
    });
  }
  await post(instructor, `${home}/hacking`, { allowed: true });
  return { home, code };
}

async function makeContest(jury, slug, starts_at, teams) {
  const terms = { entry: "open", team_size: 2, scoring: "icpc", penalty_minutes: 20, minutes: 120, freeze_minutes: 0 };
  const hacking = { hack_minutes: 60, hack_points: 10 };
  const home = await post(jury, "/contests/new", { title: long("Contest", 100), starts_at, ...terms, ...hacking, ...ZONE });
  await post(jury, `${home}/problems`, { problem: slug });
  await post(jury, `${home}/announcements`, { text: long("Announcement", 200) });
  for (const [index, learner] of teams.entries()) await post(learner, `${home}/enter`, { team_name: long(`Team${index}`, 60) });
  const problem = (await hrefOf(jury, home, "#problems a[href^='/problems/']")).split("?")[0];
  return { home, problem };
}

/**
 * Fills the site, and leaves its clock where one contest is being hacked and another runs.
 * Gives each kind of reader's page, with the addresses that they would not come to first by following links.
 */
export async function fillWithLongNames({ site, user, visitor }) {
  site.setClock("2027-03-01T08:00:00Z");
  const admin = await user(long("Admin", 64), "admin");
  const instructor = await user(long("Instructor", 64), "instructor");
  const learners = [];
  for (const name of LEARNERS) learners.push(await user(name, "learner"));
  const [learner, mate, rival] = learners;
  await post(learner, "/account/tokens", { label: long("Token", 64) });
  await post(learner, "/leaderboard/listed", { on: true });

  const stones = await copyProblem(instructor, "stone-game");
  const three = await copyProblem(instructor, "take-three");
  const general = long("general", 60).toLowerCase();
  await post(instructor, "/admin/problems/new", { general: true, slug: general, title: long("General", 120), statement: "Add." });
  await post(instructor, `/admin/problems/${stones}/sharing`, { name: long("Admin", 64) });
  const { home, code } = await makeClass(instructor, learners);
  const steps = { [`step.${stones}`]: 1, [`step.${three}`]: 2 };
  const track = await post(instructor, "/admin/tracks/new", { title: long("Track", 100), description: long("About", 300), ...steps });
  await solve(mate, `/problems/${stones}`, FLAWED);
  await post(learner, `/problems/${stones}/editorial`);
  const game = await post(learner, `/problems/${stones}/play`);

  const assign = (slug, due_at) => {
    const texts = { title: long("Assignment", 100), description: long("Description", 300) };
    const points = { [`points.${slug}.code`]: 10, [`points.${slug}.tests`]: 5 };
    return post(instructor, `${home}/assignments/new`, { ...texts, opens_at: "2027-03-01T07:00", due_at, ...points });
  };
  const closed = await assign(stones, "2027-03-01T09:00");
  const open = await assign(three, "2027-03-08T09:00");
  await post(instructor, `${open}/extensions`, { learner: LEARNERS[0], due_at: "2027-03-09T09:00" });
  const graded = await solve(learner, `/problems/${stones}`, RIGHT);
  await solve(mate, `/problems/${stones}`, RIGHT);
  const wrong = await solve(rival, `/problems/${stones}`, "def stoneGame(piles):\n    return True");
  const traced = `def ${long("call", 64)}(row):\n    ${long("name", 64)} = [row, "${long("Text", 200)}"]\n${long("call", 64)}(input())`;
  const trial = (await post(learner, "/problems/two-ends/trials", { language: "python", source: traced, input: "1" })).match(/trial=([\w-]+)/)[1];
  await post(instructor, `${graded}/comments`, { text: long("Comment", 300) });
  await instructor.goto(wrong);
  const bug = await instructor.locator("#same-bug a").getAttribute("href");
  await post(instructor, `${bug}/note`, { text: long("Note", 300) });
  const learnerId = await idOf(learner);
  const grade = `${closed}/grades/${learnerId}`;
  await post(instructor, grade, { points: 3, reason: long("Reason", 500) });
  const rejudge = await post(instructor, "/admin/rejudges", { submission: graded.split("/").at(-1), reason: long("Reason", 500) });

  const hacked = await makeContest(instructor, stones, "2027-03-01T10:00", [learner, rival]);
  const running = await makeContest(instructor, three, "2027-03-01T12:00", [learner]);
  site.setClock("2027-03-01T10:30:00Z");
  await solve(learner, hacked.problem, RIGHT);
  await solve(rival, hacked.problem, FLAWED);
  await post(learner, `${hacked.home}/clarifications`, { text: long("Question", 200) });
  site.setClock("2027-03-01T12:10:00Z");
  const hacks = [];
  for (const arena of [hacked.home, home]) {
    const target = await hrefOf(learner, `${arena}/hacks`, "#targets tbody a");
    hacks.push(target, await post(learner, target, { input: "713 29" }));
  }

  await admin.goto("/admin/users");
  await admin.locator("main form[method=post] [name=name]").fill(long("Newcomer", 64));
  await admin.getByRole("button", { name: "Add the user" }).click();
  const link = new URL(await admin.getByRole("textbox", { name: "Link" }).inputValue()).pathname;

  const problem = `/problems/${stones}`;
  const editors = [`/admin/problems/${stones}`, `/admin/problems/${general}`, "/admin/problems/house-robber/recurrence"];
  const problems = [track, problem, `/problems/${three}`, running.problem];
  const contests = [hacked.home, running.home];
  const ownWork = [closed, open, grade, graded, game, ...hacks, `/trials/${trial}/trace#step-4`];
  const othersWork = [closed, `${open}/extensions`, grade, wrong, `${wrong}/trace`, bug, rejudge];
  const person = `${home}/people/${learnerId}`;
  const people = [`/admin/users/${learnerId}`, person, `${person}/merge`, `${person}/merge?other=${await idOf(mate)}`];
  return {
    visitor: { page: await visitor(), starts: [problem, hacked.home, link, "/"] },
    learner: { page: learner, starts: [...problems, ...contests, ...ownWork, "/sent/forgotten"] },
    outsider: { page: await user(long("Outsider", 64), "learner"), starts: [running.home, `/join?code=${code}`], staysPut: true },
    admin: { page: admin, starts: [...editors, ...contests, ...othersWork, ...people] },
  };
}
