// Nothing typed is lost, in any way of solving or in an author's text, and nobody else is shown it.

import assert from "node:assert/strict";
import { PASSWORD, assertText, browserTest, checkPage, follow, press, signIn } from "./support/index.js";

const PROBLEM = "/problems/stone-game";
const PYTHON = "class Solution:\n    def stoneGame(self, piles):\n        return True\n";
const CPP = "bool stoneGame(std::vector<int>& piles) { return piles.size() % 2 == 0; } // pasted in one piece\n";

/** For each way of solving, a field and what is typed into it. */
const WAYS = [
  ["answer", "[name=margin]", "-12"],
  ["table", "[name=cell] >> nth=2", "41"],
  ["tests", "[name=cases]", "# mine\n[1, 1] => false"],
  ["code", "#source", PYTHON],
  ["play", "[name=row]", "[5, 3, 4, 5]"],
];

const value = (page, field) => page.locator(field).inputValue();
const source = (page) => value(page, "#source");
const click = (page, name) => page.getByRole("button", { name }).first().click();

async function type(page, field, text) {
  if (field !== "#source") return page.locator(field).fill(text);
  await page.locator(".cm-content").press("Control+a");
  await page.keyboard.insertText(text);
}

browserTest("a draft outlasts a reload, Back, going offline and signing out, in every way of solving", async ({ site, user }) => {
  const page = await user("learner-1", "learner");
  for (const [kind, field, text] of WAYS) {
    await page.goto(`${PROBLEM}?kind=${kind}`);
    await type(page, field, text);
    await page.reload();
    assert.equal(await value(page, field), text, `${kind} after a reload`);
    await follow(page, "Contests");
    await page.goBack();
    assert.equal(await value(page, field), text, `${kind} after Back`);

    await page.context().setOffline(true);
    const failed = page.waitForEvent("requestfailed", (request) => request.method() === "POST");
    await page.locator(field).evaluate((input) => {
      input.form.noValidate = true;
      input.form.requestSubmit();
    });
    await failed;
    await page.waitForURL(/^chrome-error:/).catch(() => {});
    await page.context().setOffline(false);
    await page.goto(`${PROBLEM}?kind=${kind}`);
    assert.equal(await value(page, field), text, `${kind} after sending offline`);
  }
  await checkPage(page, "draft-restored");

  site.addUser("learner-2", "learner");
  for (const [name, isOwner] of [["learner-2", false], ["learner-1", true]]) {
    await press(page, "Sign out", page);
    await signIn(page, name);
    for (const [kind, field, text] of WAYS) {
      await page.goto(`${PROBLEM}?kind=${kind}`);
      assert.equal((await value(page, field)) === text, isOwner, `${kind} as ${name}`);
    }
  }

  await page.goto("/account");
  await page.locator("[name=current_password]").fill(PASSWORD);
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(PASSWORD));
});

browserTest("a draft ends when its form is taken, and editing older work sets it aside", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const cases = "[name=cases]";
  await page.goto(`${PROBLEM}?kind=tests`);
  await type(page, cases, "[1, x] => false");
  await press(page, "Check my test cases");
  await page.goto(`${PROBLEM}?kind=tests`);
  assert.equal(await value(page, cases), "[1, x] => false", "a refusal keeps it");
  await type(page, cases, "[1, 1] => false # sent");
  await Promise.all([page.waitForURL(/submissions/), page.getByRole("button", { name: "Check my test cases" }).dblclick()]);
  const result = page.url();
  await page.goto(`${PROBLEM}?kind=tests`);
  assert.equal(await value(page, cases), "");
  assert.equal(await page.locator(".recent li").count(), 1, "a double click sends once");

  await type(page, cases, "[2, 2] => false # newer");
  await page.goto(result);
  await follow(page, "Edit these cases");
  assert.equal(await value(page, cases), "[1, 1] => false # sent");
  await checkPage(page, "draft-set-aside");
  await click(page, "Bring it back");
  assert.equal(await value(page, cases), "[2, 2] => false # newer");
});

browserTest("code outlasts choosing its language, editing an older submission and a reset", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const language = page.locator("[name=language]");
  await page.goto(`${PROBLEM}?kind=code`);
  await type(page, "#source", PYTHON);
  await press(page, "Submit my code");
  await page.locator("#score").waitFor();
  const result = page.url();

  await page.goto(`${PROBLEM}?kind=code`);
  await type(page, "#source", `${PYTHON}# newer\n`);
  await page.goto(result);
  await follow(page, "Edit this code");
  assert.equal(await source(page), PYTHON);
  await click(page, "Bring it back");
  assert.equal(await source(page), `${PYTHON}# newer\n`);

  await page.locator("#reset-code").click();
  await page.reload();
  assert.doesNotMatch(await source(page), /newer/);
  await checkPage(page, "code-set-aside");
  await click(page, "Bring it back");
  assert.equal(await source(page), `${PYTHON}# newer\n`);

  await type(page, "#source", CPP);
  await language.focus();
  await page.keyboard.press("Home");
  const passed = await language.inputValue();
  await page.keyboard.press("ArrowDown");
  assert.deepEqual([passed, await language.inputValue(), await source(page)], ["c", "cpp", CPP]);
  await language.blur();
  await language.selectOption("c");
  assert.match(await source(page), /int\* piles/, "a language that was only passed through is as it was");
  await language.selectOption("cpp");
  await page.reload();
  assert.equal(await source(page), CPP);
  await click(page, "Bring it back");
  assert.deepEqual([await language.inputValue(), await source(page)], ["python", `${PYTHON}# newer\n`]);
});

browserTest("a statement outlasts a change of tab, and is not restored over a colleague's", async ({ user }) => {
  const page = await user("admin-1", "admin");
  const colleague = await user("admin-2", "admin");
  const statement = "[name=statement]";
  await page.goto("/admin/problems/stone-game");
  await type(page, statement, "Previewed.");
  await press(page, "Preview");
  await type(page, statement, "Previewed, and more.");
  await follow(page, "Limits");
  await follow(page, /^Text$/);
  assert.equal(await value(page, statement), "Previewed, and more.");

  await colleague.goto("/admin/problems/stone-game");
  await type(colleague, statement, "Saved first.");
  await press(colleague, /^Save$/);
  await page.reload();
  assert.equal(await value(page, statement), "Saved first.");
  await click(page, "Bring it back");
  assert.equal(await value(page, statement), "Previewed, and more.");
});

browserTest(
  "without JavaScript, work outlasts Back and the end of its session, for its own user only",
  async ({ site, user }) => {
    const page = await user("learner-1", "learner");
    for (const [kind, field, text] of WAYS) {
      await page.goto(`${PROBLEM}?kind=${kind}`);
      await page.locator(field).fill(text);
      await follow(page, "Contests");
      await page.goBack();
      assert.equal(await value(page, field), text, `${kind} after Back`);
    }

    await page.goto(`${PROBLEM}?kind=table`);
    for (const cell of await page.locator("[name=cell]").all()) await cell.fill("41");
    await page.context().clearCookies();
    await press(page, "Check my table");
    await checkPage(page, "session-ended");
    await page.locator("[name=name]").fill("learner-1");
    await page.locator("[name=password]").fill(PASSWORD);
    await press(page, "Sign in");
    await checkPage(page, "send-again");
    await press(page, "Send it now");
    await assertText(page.locator("#first-wrong"), /41/);

    site.addUser("learner-2", "learner");
    await page.goto(`${PROBLEM}?kind=tests`);
    await page.locator("[name=cases]").fill("# mine");
    await press(page, "Sign out", page);
    await page.locator("[name=name]").fill("learner-2");
    await page.locator("[name=password]").fill(PASSWORD);
    await press(page, "Sign in");
    await page.goBack();
    await page.goBack();
    assert.equal(await value(page, "[name=cases]"), "");
  },
  { javaScript: false },
);
