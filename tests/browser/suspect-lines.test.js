// From a slip to its failing input, its marked line, and the edit once the problem is solved.

import assert from "node:assert/strict";
import { scriptless } from "./support/checks.js";
import { assertText, browserTest, browserTestWithAndWithoutScripts, checkPage, press } from "./support/index.js";

// Only a mended program reaches the long rows, so only the search is slow, and the page has time to show each step.
const SLIP = `import time
def stoneGame(piles):
    time.sleep(0.8 * (len(piles) > 200))
    n = len(piles)
    gap = list(piles)
    for i in range(n - 2, -1, -1):
        for j in range(i + 1, n):
            gap[j] = max(piles[i] - gap[j], piles[j] - gap[j - 1])
    return gap[n - 1] >= 0
`;

async function send(page, source) {
  await page.goto("/problems/stone-game?kind=code");
  if (!scriptless.has(page.context())) await page.locator(".cm-editor").waitFor();
  await page.locator("[name=language]").selectOption("python");
  const box = page.getByRole("textbox", { name: "Source" });
  // Filling over a draft's coloured text can make the browser copy its colour into an inline style.
  await box.press("Control+a");
  await box.press("Backspace");
  await box.fill(source);
  await press(page, "Submit my code");
}

async function slipIsMarked({ user }) {
  const page = await user("learner-1", "learner");
  const staff = await user("admin-1", "admin");
  page.setDefaultTimeout(90_000);
  await send(page, SLIP);
  const address = page.url();
  await page.getByText("Suspect lines may follow").waitFor();
  await page.locator("#counterexample").waitFor();
  await staff.goto(address);
  await staff.getByLabel("Comment").fill("Half a thought");

  await page.locator("#suspect").waitFor();
  await assertText(page.locator("#suspect h2"), /^Look at line 9$/);
  await assertText(page.locator("#program .suspect"), /Suspect line 9: return gap/);
  await page.getByText("Suspect lines may follow").waitFor({ state: "detached" });
  assert.equal(await page.locator("#edit").count(), 0);
  await checkPage(page, "suspect-lines");
  if (!scriptless.has(staff.context())) await staff.locator("#edit").waitFor();
  assert.equal(await staff.getByLabel("Comment").inputValue(), "Half a thought");

  await send(page, SLIP.replace(">= 0", "> 0"));
  await page.getByRole("heading", { name: "Accepted" }).waitFor();
  await page.locator("#retest").waitFor();
  await page.goto(address);
  assert.equal(await page.locator("#edit .after").isVisible(), false);
  await page.getByText("Show the edit").click();
  await assertText(page.locator("#edit"), /Line 9, before return gap\[n - 1\] >= 0 After return /);
  await checkPage(page, "suspect-edit");
}

browserTest(
  "a search that finds nothing says so",
  async ({ user }) => {
    const page = await user("learner-1", "learner");
    page.setDefaultTimeout(90_000);
    await send(page, "import time\ndef stoneGame(piles):\n    time.sleep(0.01)\n    return True\n");
    await page.getByText("The judge found no small edit").waitFor();
    assert.equal(await page.locator("#suspect").count(), 0);
  },
  { args: ["--repair-seconds", "3"] },
);

browserTestWithAndWithoutScripts("a slip's line is marked after its failing input", slipIsMarked, {
  args: ["--repair-seconds", "60"],
});

const SMALLER_END = `def stoneGame(p):
    n = len(p)
    dp = [[0] * n for _ in p]
    for i in reversed(range(n)):
        dp[i][i] = p[i]
        for j in range(i + 1, n):
            dp[i][j] = min(p[i] - dp[i + 1][j], p[j] - dp[i][j - 1])
    return dp[0][n - 1] > 0
`;

browserTest(
  "the first wrong cell arrives with the lines, and leads to its step",
  async ({ user }) => {
    const page = await user("learner-1", "learner");
    page.setDefaultTimeout(90_000);
    await page.setViewportSize({ width: 360, height: 740 });
    await send(page, SMALLER_END);
    await page.locator("#wrong-cell").waitFor();
    await assertText(page.locator("#wrong-cell .message"), /^Line 7 sets dp\[0\]\[1\] to -1\. It should be 1/);
    await checkPage(page, "wrong-cell");
    await page.getByRole("link", { name: "See that step of the run" }).click();
    await assertText(page.locator("td.changed"), /-1/);
  },
  { args: ["--repair-seconds", "60"] },
);
