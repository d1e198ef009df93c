// A bug is explained once, on a phone, and the note reaches an earlier and a later program.

import assert from "node:assert/strict";
import { assertText, browserTest, checkPage, follow, press } from "./support/index.js";

const NOTE = "One pile never gets its turn.\n    Which values of j does your inner loop reach?";
const SLIP = `import time
def stoneGame(piles):
    time.sleep(0.8 * (len(piles) > 200))
    n = len(piles)
    gap = list(piles)
    for i in range(n - 2, -1, -1):
        for j in range(i + 1, n - 1):
            gap[j] = max(piles[i] - gap[j], piles[j] - gap[j - 1])
    return gap[n - 1] > 0
`;

async function send(page, source) {
  await page.goto("/problems/stone-game?kind=code");
  const csrf = await page.locator("[name=csrf]").first().inputValue();
  const form = { csrf, language: "python", source };
  const sent = await page.request.post("/problems/stone-game/code", { form, maxRedirects: 0 });
  await page.goto(sent.headers().location);
}

browserTest(
  "a note on a bug reaches those who have it and those who come to it later",
  async ({ user }) => {
    const early = await user("learner-1", "learner");
    const late = await user("learner-2", "learner");
    const staff = await user("admin-1", "admin");
    for (const page of [early, late, staff]) page.setDefaultTimeout(90_000);
    await send(early, SLIP);
    await early.locator("#suspect").waitFor();

    await staff.setViewportSize({ width: 360, height: 740 });
    await staff.goto("/problems/stone-game");
    await follow(staff, "Common bugs");
    await assertText(staff.locator(".bug .suspect"), /for j in range\(i \+ 1, n - 1\)/);
    await staff.getByText("Write a note").click();
    await staff.getByLabel("Note").fill(NOTE);
    await press(staff, "Save the note");
    await press(staff, "Make this a test");
    await staff.getByRole("link", { name: "Rejudge earlier programs" }).waitFor();
    await checkPage(staff, "bug");
    await follow(staff, "Common bugs");
    await checkPage(staff, "bugs");

    await early.goto("/problems");
    await follow(early, "Read the note");
    assert.equal(await early.locator(".staff-note .comment-text").innerText(), NOTE);
    await send(late, SLIP.replaceAll("gap", "lead"));
    await late.getByRole("heading", { name: "A note from admin-1" }).waitFor();
    await checkPage(late, "staff-note");
  },
  { args: ["--repair-seconds", "60"] },
);
