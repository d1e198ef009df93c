import assert from "node:assert/strict";

import { browserTest, checkPage } from "./support/index.js";

browserTest("an instructor writes a general problem and publishes it", async ({ user }) => {
  const page = await user("instructor-1", "instructor");
  const open = (tab) => page.getByRole("navigation", { name: "This problem" }).getByRole("link", { name: tab }).click();
  await page.goto("/admin/problems");
  await page.getByRole("link", { name: "New problem" }).click();
  await checkPage(page, "new-game");
  await page.getByRole("link", { name: "General problem" }).click();
  await page.getByLabel("Statement").fill("Print twice the number.");
  await page.locator("[name=title]").fill("Twice");
  await page.getByRole("button", { name: "Create the draft" }).click();

  await page.getByLabel("File name").fill("twice.py");
  await page.locator("[name=source]").fill("print(2 * int(input()))");
  await page.getByRole("button", { name: "Compile and save" }).click();
  await page.getByRole("link", { name: "Edit twice.py" }).waitFor();
  await checkPage(page, "programs");

  await open("Tests");
  await page.locator("[name=input]").fill("no number");
  await page.getByLabel("Everyone, as a sample").first().check();
  await page.getByRole("button", { name: "Add the test" }).click();
  await page.getByText("The typed input has no answer.").waitFor();
  await open("Tests");
  await page.getByText("What you typed here earlier is back.").waitFor();
  assert.equal(await page.locator("[name=sample][value=true]:checked").count(), 0);
  await page.getByLabel("Test files").setInputFiles({ name: "a.in", mimeType: "text/plain", buffer: Buffer.from("21") });
  await page.getByRole("button", { name: "Upload the tests" }).click();
  assert.equal((await page.locator("#tests figure:last-child pre").textContent()).trim(), "42");
  await checkPage(page, "general-tests");

  await page.getByRole("link", { name: "Open test 1" }).click();
  await checkPage(page, "general-test");
  await page.locator("textarea[name=input]").fill("50");
  await page.locator("textarea[name=answer]").fill("99");
  await page.getByRole("button", { name: "Save the test" }).click();
  await page.getByText("Printed: 100").waitFor();
  await checkPage(page, "disputed-test");
  await page.getByRole("button", { name: "Take the solution's answer" }).click();
  await page.getByText("The test is saved.").waitFor();
  assert.equal((await page.locator("#tests figure:last-child pre").textContent()).trim(), "100");

  await open("Groups");
  await page.getByLabel("Group 1 name").fill("all");
  await page.getByLabel("Group 1 points").fill("10");
  await page.getByLabel("Test 1").selectOption("0");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("earns 10 points").waitFor();
  await checkPage(page, "groups");

  await open("Limits");
  await checkPage(page, "limits");
  await page.getByRole("button", { name: "Publish" }).click();
  await page.getByText("Twice is published.").waitFor();
});
