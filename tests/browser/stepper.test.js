// Stepping through a wrong program: by keyboard, on a phone, and without scripts.

import assert from "node:assert/strict";
import { scriptless } from "./support/checks.js";
import { assertText, browserTest, browserTestWithAndWithoutScripts, checkPage, follow, screenshot } from "./support/index.js";

const MEMOISED = `def stoneGame(piles):
    n = len(piles)
    memo = [[None] * n for _ in piles]
    names = {"<i>": "</script>"}
    def best(i, j):
        if i > j:
            return 0
        if memo[i][j] is None:
            left = piles[i] - best(i + 1, j)
            right = piles[j] - best(i, j - 1)
            memo[i][j] = max(left, right)
        return memo[i][j]
    return best(0, n - 1) >= 0
`;

async function post(page, path, fields) {
  const csrf = await page.locator("[name=csrf]").first().inputValue();
  const form = { csrf, language: "python", source: MEMOISED, ...fields };
  await page.goto((await page.request.post(path, { form, maxRedirects: 0 })).headers().location);
}

async function stepUntil(page, pattern) {
  while (!pattern.test(await page.locator("#step-news").innerText())) {
    assert.equal(await page.getByRole("button", { name: "Next" }).getAttribute("aria-disabled"), "false");
    await page.keyboard.press("ArrowRight");
  }
}

async function byKeyboard(page) {
  const current = page.locator("#program [aria-current]");
  const changed = page.locator("#variables td.changed");
  const calls = page.locator("#call-tree li:visible");
  await stepUntil(page, /memo\[1\]\[1\] = 1 \(was None\)/);
  await assertText(current, /^ ?return memo\[i\]\[j\]/);
  const place = (cell) => [cell.closest("table").caption.innerText, cell.parentElement.rowIndex, cell.cellIndex];
  assert.deepEqual(await changed.evaluate(place), ["memo", 2, 2]);
  await assertText(page.locator("#call-stack"), /^best\(1, 1\) line 12 best\(0, 1\) line 9 stoneGame\(\[1, 1\]\) line 13/);
  await checkPage(page, "stepper");

  await stepUntil(page, /left = 0/);
  assert.equal(await changed.count(), 0, "the callee's cell is not marked again");
  await assertText(calls.filter({ hasText: "best(1, 1)" }), /→ 1/);
  const before = await calls.count();
  await page.keyboard.press("Shift+ArrowRight");
  await assertText(current, /memo\[i\]\[j\] = max/);
  assert.equal(await calls.count(), before + 3);

  await page.getByRole("button", { name: "best(0, 0)" }).click();
  await assertText(page.locator("#step-news"), /best\(0, 0\) is called/);
  const step = await page.getByRole("slider").inputValue();
  await page.waitForURL(new RegExp(`#step-${step}$`));
  await page.reload();
  await assertText(page.locator("#call-tree [aria-current=true]"), /best\(0, 0\)/);
  await page.locator("#program .line").nth(10).click();
  await assertText(current, /memo\[i\]\[j\] = max/);
  await page.keyboard.press("End");
  await assertText(page.locator("#step-news"), /ran to its end/);
  await assertText(page.locator("#printed"), /true/);
  await assertText(page.locator("#variables"), /<i>.*<\/script>/);
  await page.keyboard.press("Home");
  await assertText(page.locator("#printed"), /nothing yet/);
  await page.goBack();
  await page.locator("#counterexample").waitFor();
}

/** At every step the controls, the line and any change are in sight together, and nothing moves. */
async function onPhone(page) {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.reload();
  await page.locator("#stepper").waitFor();
  const seen = await page.evaluate(() => {
    const next = document.querySelector("[data-move=next]");
    const isInSight = (part) => {
      const { left, top, width, height } = part.getBoundingClientRect();
      return part.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    };
    const views = new Set();
    while (next.ariaDisabled === "false") {
      next.click();
      const parts = [next, document.querySelector("#program .current"), document.querySelector("td.changed") ?? next];
      const { scrollWidth, scrollHeight } = document.documentElement;
      views.add(JSON.stringify({ inSight: parts.every(isInSight), scrollWidth, scrollHeight, top: window.scrollY }));
    }
    return [...views];
  });
  assert.equal(seen.length, 1, seen.join("\n"));
  assert.match(seen[0], /"inSight":true,"scrollWidth":360,/);
  await screenshot(page, "stepper-trial");
}

browserTestWithAndWithoutScripts("a learner steps through a recursion", async ({ user }) => {
  const page = await user("learner-1", "learner");
  const hasScripts = !scriptless.has(page.context());
  page.setDefaultTimeout(90_000);
  await post(page, "/problems/stone-game/code");
  await page.locator("#step-through").waitFor();
  await follow(page, "Step through it");
  await page.locator("#run-ending").waitFor();
  if (!hasScripts) {
    await assertText(page.locator("#steps"), /12 memo\[1\]\[1\] = 1 \(was None\)\..*best\(1, 1\) returns 1\./);
    return checkPage(page, "stepper");
  }
  await byKeyboard(page);
  await post(page, "/problems/stone-game/trials", { input: "[5,3,4,5,9,1,2,7]" });
  await follow(page, "Step through it");
  await page.locator("#stepper").waitFor();
  await onPhone(page);
});

browserTest("a slow trial arrives by itself, its crash is told, and Back keeps the next one", async ({ user }) => {
  const page = await user("learner-1", "learner");
  page.setDefaultTimeout(90_000);
  const slow = "import time\ndef stoneGame(piles):\n    time.sleep(6.5)\n";
  await post(page, "/problems/stone-game/trials", { source: slow, input: "[3, 7, 3]" });
  await page.locator("#trial [data-waiting]").waitFor();
  await page.locator("#trial #step-through").waitFor();

  await page.goto("/problems/stone-game?kind=code");
  await page.locator(".cm-editor").waitFor();
  await page.locator("[name=language]").selectOption("python");
  const box = page.getByRole("textbox", { name: "Source" });
  await box.press("Control+a");
  await box.press("Backspace");
  await box.fill("def stoneGame(piles):\n    return piles[99]\n");
  await page.locator("[name=input]").fill("[3, 7, 3]");
  await page.getByRole("button", { name: "Run on my input" }).click();
  await follow(page, "Step through it");
  await assertText(page.locator("#run-error"), /IndexError/);
  await page.goBack();
  await assertText(page.locator("#trial"), /IndexError/);
});
