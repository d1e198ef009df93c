// Writing, running and submitting code, in the editor and in the plain text area.

import assert from "node:assert/strict";
import { expectConsoleError } from "./support/checks.js";
import { assertText, browserTest, browserTestWithAndWithoutScripts, checkPage, press } from "./support/index.js";

const PAGE = "/problems/stone-game?kind=code";
const ALWAYS_TRUE = "class Solution:\n    def stoneGame(self, piles):\n        return True\n";
const RIGHT = `#include <stdbool.h>
bool stoneGame(int* piles, int n) {
    int margin[1000];
    for (int i = n - 1; i >= 0; i--) {
        margin[i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - margin[j], right = piles[j] - margin[j - 1];
            margin[j] = left > right ? left : right;
        }
    }
    return margin[n - 1] > 0;
}
`;

const box = (page) => page.getByRole("textbox", { name: "Source" });
const language = (page) => page.locator("[name=language]");
const input = (page) => page.locator("[name=input]");
const source = (page) => page.locator("#source").inputValue();

function chooseFile(page, name, buffer) {
  return page.locator("[name=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
}

/** Chooses ALWAYS_TRUE as Windows tools save it. */
function chooseWrongSolution(page) {
  return chooseFile(page, "Mine.PY", Buffer.from(`\ufeff${ALWAYS_TRUE.replaceAll("\n", "\r\n")}`, "utf16le"));
}

async function checkTrial(page) {
  await page.locator("#trial").getByText("Reference result").waitFor();
  await assertText(page.locator("#trial"), /Your result true.*Reference result false/);
  await checkPage(page, "code-trial");
}

async function checkWrongResult(page) {
  await page.locator("#score").waitFor();
  await assertText(page.locator("h1"), /Wrong answer/);
  await assertText(page.locator("#counterexample"), /\[1, 1\].*Your result true.*Right result false/);
  assert.equal(await page.locator("pre.source").textContent(), ALWAYS_TRUE);
  await checkPage(page, "code-wrong");
}

async function checkAcceptedResult(page) {
  await page.locator("#score").waitFor();
  await assertText(page.locator("h1"), /Accepted/);
  await checkPage(page, "code-accepted");
}

async function checkDraftsAndKeys(page, ready) {
  await page.goto(PAGE);
  await ready();
  await language(page).selectOption("python");
  const starter = await source(page);
  assert.match(starter, /def /);
  await box(page).press("Control+a");
  await page.keyboard.type("mine");
  await page.keyboard.press("Home");
  await page.keyboard.press("Tab");
  assert.equal(await source(page), "    mine");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("[name=file]:focus").count(), 1, "Esc and then Tab moves on");
  await input(page).fill("1 1");

  await page.reload();
  await ready();
  const kept = [await language(page).inputValue(), await source(page), await input(page).inputValue()];
  assert.deepEqual(kept, ["python", "    mine", "1 1"]);
  await language(page).selectOption("java");
  assert.match(await source(page), /boolean stoneGame/);
  await language(page).selectOption("python");
  await page.locator("#reset-code").click();
  assert.equal(await source(page), starter);
  await page.keyboard.press("Control+z");
  assert.equal(await source(page), "    mine", "a reset can be undone");

  await chooseFile(page, "big.py", Buffer.alloc(256 * 1024 + 1, "#"));
  await assertText(page.getByRole("alert"), /at most 256 KiB/);
  await language(page).selectOption("java");
  await chooseWrongSolution(page);
  await page.waitForFunction((text) => document.querySelector("#source").value === text, ALWAYS_TRUE);
  assert.equal(await language(page).inputValue(), "python");
}

browserTest("code is drafted, run and submitted in the editor", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await checkDraftsAndKeys(page, () => page.locator(".cm-editor").waitFor());

  await input(page).fill("1.5");
  await page.locator("#run").click();
  await assertText(page.locator("#trial [role=alert]"), /1\.5/);
  await input(page).fill("1 1");
  await page.locator("#run").click();
  await checkTrial(page);
  assert.ok(page.url().endsWith(PAGE), "the run happens in place");

  await box(page).press("Control+Enter");
  await checkWrongResult(page);

  await page.goto(PAGE);
  await page.locator(".cm-editor").waitFor();
  await language(page).selectOption("c");
  await box(page).press("Control+a");
  await page.keyboard.insertText(RIGHT);
  await press(page, "Submit my code");
  await checkAcceptedResult(page);
});

browserTest("drafts, keys and files work when the editor does not load", async ({ user }) => {
  const page = await user("learner-1", "learner");
  await page.route("**/static/editor.js*", (route) => route.fulfill({ contentType: "text/javascript", body: "throw 0" }));
  await checkDraftsAndKeys(page, () => page.locator("#source:visible").waitFor());

  // Typed in, each line would be an edit of its own, and the tab would freeze.
  const long = "x = 1\n".repeat(3000);
  await page.locator("#source").evaluate((area) => {
    area.dataset.edits = "";
    area.addEventListener("input", (event) => (area.dataset.edits += event.isTrusted ? "typed " : "set "));
  });
  await chooseFile(page, "long.py", Buffer.from(long));
  await page.waitForFunction((text) => document.querySelector("#source").value === text, long);
  assert.equal(await page.locator("#source").getAttribute("data-edits"), "set ");
  await page.reload();
  await page.waitForFunction((text) => document.querySelector("#source").value === text, long);
});

browserTestWithAndWithoutScripts("the verdict comes first, and the page fills in why", async ({ user }) => {
  // The samples have no such row, so only the search for a failing one is slow.
  const slowToExplain = "import time\ndef stoneGame(piles):\n    time.sleep(2 * (piles == [1, 1]))\n    return len(piles) % 2 == 1\n";
  const page = await user("learner-1", "learner");
  await page.goto(PAGE);
  await chooseFile(page, "slow.py", Buffer.from(slowToExplain));
  await page.waitForFunction(() => document.querySelector("[name=file]").value || document.querySelector("#source").value.includes("sleep"));
  await press(page, "Submit my code");
  await page.getByText("An explanation is on its way").waitFor();
  await page.locator("#counterexample").waitFor();
  assert.equal(await page.getByText("An explanation is on its way").count(), 0);
  await assertText(page.locator(".diagnosis"), /The last move wins/);
  await checkPage(page, "code-explained");
});

browserTest("a result and a code form that outlive their session say so", async ({ user }) => {
  const slow = "import time # déjà vu\ndef stoneGame(piles):\n    time.sleep(3 * (piles == [1, 1]))\n    return True\n";
  const page = await user("learner-1", "learner");
  const form = await page.context().newPage();
  await form.goto(PAGE);
  await page.goto(PAGE);
  await chooseFile(page, "slow.py", Buffer.from(slow, "latin1"));
  await page.waitForFunction((text) => document.querySelector("#source").value === text, slow);
  await press(page, "Submit my code");
  await page.getByText("An explanation is on its way").waitFor();
  // The stream is sent to the sign-in page.
  expectConsoleError(page, /^EventSource's response has a MIME type/);
  await page.context().clearCookies();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.waitForURL(/\/login/);

  await chooseWrongSolution(form);
  await assertText(form.getByRole("alert"), /Your session has ended/);
});

browserTest("a waiting result gives up its connection while its tab is hidden", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const isStream = (message) => message.url().endsWith("/events");
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await page.goto(PAGE);
  await page.locator(".cm-editor").waitFor();
  await chooseFile(page, "asleep.py", Buffer.from("import time\ntime.sleep(999)\n"));
  await page.locator(".cm-editor").getByText("999").waitFor();
  await Promise.all([page.waitForResponse(isStream), press(page, "Submit my code")]);

  await Promise.all([page.waitForEvent("requestfailed", isStream), setHidden(true)]);
  assert.equal(await page.locator("#stage").count(), 1, "it is still waiting");
  await setHidden(false);
  await page.locator("#score").waitFor();
});

browserTest(
  "code is uploaded, run and submitted without JavaScript",
  async ({ user }) => {
    const page = await user("learner-1", "learner");
    await page.goto(PAGE);
    await language(page).selectOption("python");
    await chooseWrongSolution(page);
    await input(page).fill("1 1");
    await press(page, "Run on my input");
    await checkTrial(page);

    await press(page, "Submit my code");
    await checkWrongResult(page);

    await page.goto(PAGE);
    await language(page).selectOption("c");
    await box(page).fill(RIGHT);
    await press(page, "Submit my code");
    await checkAcceptedResult(page);
  },
  { javaScript: false },
);
