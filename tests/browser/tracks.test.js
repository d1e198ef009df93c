import assert from "node:assert/strict";
import { scriptless } from "./support/checks.js";
import { assertText, browserTestWithAndWithoutScripts, checkPage, follow, press } from "./support/index.js";

browserTestWithAndWithoutScripts("an instructor makes a track and sets it, and a learner follows it", async ({ user }) => {
  const teacher = await user("instructor-1", "instructor");
  const csrf = await teacher.locator("[name=csrf]").first().inputValue();
  const made = await teacher.request.post("/classes/new", { form: { csrf, name: "Algorithms", time_zone: "UTC" } });
  await teacher.goto(`${made.url()}/people`);
  const code = await teacher.locator("#join-code").innerText();
  const learner = await user("learner-1", "learner");
  await learner.request.post("/join", { form: { csrf: await learner.locator("[name=csrf]").first().inputValue(), code } });

  await teacher.goto("/admin/tracks");
  await follow(teacher, "New track");
  await teacher.getByLabel("Title").fill("Warm-up");
  await teacher.getByLabel("Step for Take Three").fill("1");
  await teacher.getByLabel("Step for Coins in a Line II").fill("2");
  await checkPage(teacher, "track-form");
  await press(teacher, "Make the track");
  await follow(teacher, "Set it for Algorithms");
  await teacher.getByLabel("Description").fill("Aim at $O(n)$ **time**.");
  if (!scriptless.has(teacher.context())) {
    const folded = teacher.getByLabel("Points for Two Ends: Code");
    await teacher.locator("summary", { hasText: "Games" }).click();
    await folded.fill("5");
    await teacher.reload();
    await folded.waitFor({ state: "visible" });
    assert.equal(await folded.inputValue(), "5");
    await folded.fill("");
  }
  await checkPage(teacher, "track-as-assignment");
  await press(teacher, "Set the assignment");
  await assertText(teacher.locator("#parts tbody"), /^Take Three.*15 Coins in a Line II.*10$/);

  await learner.goto("/");
  await assertText(learner.locator(".next-steps li").first(), /Assigned in Algorithms Take Three/);
  await checkPage(learner, "home-with-tracks");
  await follow(learner, "Warm-up", learner.locator("#due"));
  assert.equal(await learner.locator("#description math").count(), 1);
  await follow(learner, "Tracks");
  await checkPage(learner, "tracks");
  await follow(learner, "Warm-up");
  await checkPage(learner, "track");
  await follow(learner, "Start with Take Three");
  await follow(learner, "Coins in a Line II", learner.locator(".track-place").first());
  await assertText(learner.locator(".track-place").first(), /Warm-up · Step 2 of 2/);
});
