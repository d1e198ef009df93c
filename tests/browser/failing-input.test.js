// From a wrong answer on an ordinary package to its failing input, a run on that input, and the mended program.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { scriptless } from "./support/checks.js";
import { assertText, browserTestWithAndWithoutScripts, checkPage, follow, press } from "./support/index.js";

const RIGHT = "input()\nprint('Largest:', max(map(int, input().split())))\n";
const STARTS_AT_ZERO = "input()\nprint('Largest:', max(0, *map(int, input().split())), '')\n";
const CRASHES = `count = int(input())
values = list(map(int, input().split()))
largest = values[0]
for index in range(1, count + 1):
    largest = max(largest, values[index])
print('Largest:', largest)
`;
const PACKAGE = {
  "problem.yaml": "problem_format_version: 2025-09\nname: Largest\nlimits: {time_limit: 2}\n",
  "statement/problem.en.md": "Print the largest of some numbers.",
  "data/sample/1.in": "2\n1 2\n",
  "data/sample/1.ans": "Largest: 2\n",
  "data/secret/1.in": "4\n-7 -3 -9 -20\n",
  "data/secret/1.ans": "Largest: -3\n",
  "data/secret/2.in": "1\n30\n",
  "data/secret/2.ans": "Largest: 30\n",
  "submissions/accepted/max.py": RIGHT,
};

function publish(site) {
  const folder = mkdtempSync(path.join(tmpdir(), "package-"));
  for (const [name, text] of Object.entries(PACKAGE)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  site.command(["problem", "import", folder, "--slug", "largest", "--publish"]);
  rmSync(folder, { recursive: true });
}

async function write(page, source) {
  if (!scriptless.has(page.context())) await page.locator(".cm-editor").waitFor();
  await page.locator("[name=language]").selectOption("python");
  await page.getByRole("textbox", { name: "Source" }).fill(source);
}

browserTestWithAndWithoutScripts("a failing input is shown, run again and passed", async ({ site, user }) => {
  publish(site);
  const page = await user("learner-1", "learner");
  await page.goto("/problems/largest?kind=code");
  await write(page, CRASHES);
  await press(page, "Submit my code");
  await page.locator("#crash").waitFor();
  await assertText(page.locator(".at-fault"), /5 largest = max/);
  await checkPage(page, "failing-crash");

  await follow(page, "Edit this code");
  await write(page, STARTS_AT_ZERO);
  await press(page, "Submit my code");
  await page.locator("#failing-input").waitFor();
  assert.deepEqual(await page.locator("#failing-input mark").allInnerTexts(), ["-1", "0"]);
  await assertText(page.locator("#failing-input .actual pre"), /^Largest: 0·/);
  await checkPage(page, "failing-input");

  await follow(page, "Edit this code");
  await page.getByRole("button", { name: "Run on the failing input" }).click();
  await page.locator("#trial mark").first().waitFor();
  await checkPage(page, "failing-rerun");
  await write(page, RIGHT);
  await page.getByRole("button", { name: "Run on the failing input" }).click();
  await page.locator("#trial").getByText("Matches").waitFor();
  await press(page, "Submit my code");
  await page.locator("#retest.passes").waitFor();
  await assertText(page.locator("h1"), /Accepted/);
  await checkPage(page, "failing-passes");

  const author = await user("admin-1", "admin");
  await author.goto("/admin/problems/largest/explanations");
  await assertText(author.locator("#coverage"), /2 of 2 wrong submissions/);
  await checkPage(author, "failing-author");
});
