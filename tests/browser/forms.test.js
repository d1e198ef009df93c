// Forms and pages that the main journey does not reach.

import assert from "node:assert/strict";
import {
  PASSWORD,
  assertText,
  browserTest,
  browserTestWithAndWithoutScripts,
  checkPage,
  follow,
  press,
} from "./support/index.js";
import { submitCases } from "./support/learner.js";

browserTestWithAndWithoutScripts("a refused suite comes back filled in, and a file adds to it", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const typed = "[1, 1] => false\n[3, 0] => true";
  await submitCases(page, "stone-game", typed);
  await assertText(page.getByRole("alert"), /case 2/i);
  const cases = page.getByRole("textbox", { name: "Test cases" });
  assert.equal(await cases.inputValue(), typed);
  await checkPage(page, "refused-suite");

  await cases.fill("[1, 1] => false");
  const buffer = Buffer.from("\uFEFF1 5 2 => no\r\n", "utf16le");
  await page.getByLabel("Add cases from a file").setInputFiles({ name: "cases.txt", mimeType: "text/plain", buffer });
  await press(page, "Check my test cases");
  assert.deepEqual(await page.locator("#claims .verdict").allTextContents(), ["Confirmed", "Confirmed"]);
});

browserTestWithAndWithoutScripts("an admin previews an edit before learners see it", async ({ user, visitor }) => {
  const admin = await user("admin-1", "admin");
  const reader = await visitor();
  await admin.goto("/problems/stone-game");
  await follow(admin, /^Edit$/);
  await admin.locator("textarea[name=statement]").fill("Mind the gap $d_{i,j}$.");
  await press(admin, "Preview");
  await assertText(admin.locator("#preview"), /Mind the gap/);
  await checkPage(admin, "edit-preview");
  await reader.goto("/problems/stone-game");
  assert.equal(await reader.getByText("Mind the gap").count(), 0);

  await press(admin, "Save");
  await reader.reload();
  assert.equal(await reader.getByText("Mind the gap").locator("math").count(), 1);
});

browserTest("the first start's link makes an admin, whose pages are accessible", async ({ site, visitor }) => {
  const page = await visitor();
  await page.goto(site.setupPath);
  await checkPage(page, "setup");
  await page.locator("input[name=name]").fill("admin-1");
  await page.locator("input[name=password]").fill(PASSWORD);
  await press(page, "Make the admin");
  site.addUser("learner-1", "learner");

  await checkPages(page, {
    "teach-overview-empty": "/admin",
    "teach-problems": "/admin/problems",
    "teach-tests": "/admin/problems/stone-game/tests",
    "teach-users": "/admin/users",
    account: "/account",
  });
  await press(page, "Make a token");
  await checkPage(page, "new-token");
  const token = await page.locator("[name=token]").inputValue();
  await follow(page, "Back to your account");
  await page.goBack();
  assert.equal(await page.locator("[name=token]").inputValue(), token);

  await page.goto("/admin/users");
  await follow(page, "learner-1");
  await checkPage(page, "teach-user");
  await press(page, "Make a reset link");
  await checkPage(page, "reset-link");
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await checkPage(page, "reset");
});

browserTest("the public pages are accessible", async ({ visitor }) => {
  const page = await visitor();
  await checkPages(page, { home: "/", problems: "/problems", login: "/login", register: "/register" });
  assert.equal((await page.goto("/no-such-page")).status(), 404);
  await checkPage(page, "not-found");
});

browserTest("every statement and editorial is accessible and fits a phone", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const { items } = await (await page.request.get("/api/v1/problems")).json();
  assert.ok(items.length >= 40);
  for (const { slug } of items) {
    await checkPages(page, { [`statement-${slug}`]: `/problems/${slug}` });
    await follow(page, /^Editorial$/);
    await press(page, "Open the editorial");
    await assertText(page.locator(".prose"), /complexity/i);
    await checkPage(page, `editorial-${slug}`);
  }
});

/** `paths` is keyed by the names of the screenshots. */
async function checkPages(page, paths) {
  for (const [name, path] of Object.entries(paths)) {
    assert.equal((await page.goto(path)).status(), 200, path);
    await checkPage(page, name);
  }
}
