import assert from "node:assert/strict";

import { browserTest, checkPage, press } from "./support/index.js";

browserTest("an instructor exports a problem, imports it again and watches it being verified", async ({ user }) => {
  const page = await user("instructor-1", "instructor");
  const buffer = await (await page.request.get("/admin/problems/coins-in-a-line-ii/export")).body();

  await page.goto("/admin/import");
  await checkPage(page, "import");
  const choose = () => page.getByLabel("Package", { exact: true }).setInputFiles({ name: "coins-again.zip", mimeType: "application/zip", buffer });
  await choose();
  await page.getByLabel("Slug (optional)").fill("stone-game");
  await page.locator("[name=replace]").check();
  await press(page, "Import");
  await page.getByText("is not yours to replace").waitFor();
  await page.goto("/admin/import");
  assert.equal(await page.getByLabel("Slug (optional)").inputValue(), "");
  assert.equal(await page.locator("[name=replace]").isChecked(), false);

  await choose();
  await page.getByLabel("Slug (optional)").fill("coins-again");
  await press(page, "Import");
  await checkPage(page, "imported");
  await press(page, "Verify it");
  assert.match(await page.locator("#summary").innerText({ timeout: 300_000 }), /^Verified/);
  await checkPage(page, "verified");
});
