// Every page, on the narrowest phone, with the longest names.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { DESKTOP, PHONE } from "./support/checks.js";
import { browserTest, screenshot } from "./support/index.js";
import { layoutFaults } from "./support/layout.js";
import { fillWithLongNames } from "./support/long-names.js";

const TABLES = new URL("../site/routes/tables/", import.meta.url);
const NOT_A_PAGE = /^\/(api|static)\/|^\/(healthz|metrics)$|\.(csv|json)$|\/(events|export|download|files\/\{name\})$/;

/** The routes of the route test that are pages. Those with fewer parameters come first, as `/classes/new` must. */
function pageRoutes() {
  const rows = readdirSync(TABLES).flatMap((file) => readFileSync(new URL(file, TABLES), "utf8").split("\n"));
  const paths = rows.filter((row) => row.startsWith("GET")).map((row) => row.split(/\s+/)[1]);
  const routes = [...new Set(paths)].filter((path) => !NOT_A_PAGE.test(path));
  return routes.sort((one, other) => one.split("{").length - other.split("{").length);
}

browserTest("no page cuts a long name off on a phone", async (harness) => {
  const routes = pageRoutes();
  const routeOf = (path) => routes.find((route) => new RegExp(`^${route.replace(/\{\w+\}/g, "[^/]+")}$`).test(path));
  const unseen = new Set(routes);
  const faults = [];

  /** One page stands for all of its route, but each way of solving has a form of its own. */
  function kindOf(address) {
    const url = new URL(address, harness.site.origin);
    const route = url.origin === harness.site.origin && routeOf(url.pathname);
    return route && `${route} ${route === "/problems/{slug}" ? url.searchParams.get("kind") ?? "" : ""}`.trim();
  }

  async function look(page, address, name) {
    assert.equal((await page.goto(address)).status(), 200, `${name} at ${address}`);
    unseen.delete(routeOf(new URL(page.url()).pathname));
    await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
    for (const [view, size] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
      await page.setViewportSize(size);
      await screenshot(page, `long-${name.replace(/\W+/g, "-")}-${view}`);
      faults.push(...(await layoutFaults(page)).map((fault) => `${name}, ${view}: ${fault}`));
    }
  }

  await look(await harness.visitor(), harness.site.setupPath, "setup");
  for (const [reader, { page, starts, staysPut }] of Object.entries(await fillWithLongNames(harness))) {
    const queue = [...starts];
    const met = new Set(starts.map(kindOf));
    for (const [index, address] of queue.entries()) {
      await look(page, address, `${reader} ${index} ${kindOf(address)}`);
      if (staysPut) continue;
      for (const link of await page.locator("a[href]").evaluateAll((links) => links.map((link) => link.href))) {
        const kind = kindOf(link);
        if (kind && !met.has(kind)) queue.push(link);
        met.add(kind);
      }
    }
  }
  const missed = [...unseen].map((route) => `no link led to ${route}: give it an address in long-names.js`);
  assert.ok(faults.length + missed.length === 0, [...faults, ...missed].join("\n"));
});
