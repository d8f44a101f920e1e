// Imports the package in a browser by its relative path, with no bundler and no import map.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browserPaths, hostSite, launch } from "../internal/workbench/browser/harness.js";

const testdata = (name) => readFileSync(join(import.meta.dirname, "testdata", name), "utf8");

test("the package runs in a page and in a worker", { skip: !browserPaths.Chromium && "no browser is installed" }, async (t) => {
  const site = await hostSite(); // it has the package in engine/
  t.after(site.stop);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const script = `
    import * as clinch from "./engine/clinch.js";
    import { exercise } from "./exercise.js";
    const { text } = (await clinch.load()).call("format", { text: "stat  b=2" });
    const seen = await exercise(clinch);
    document.body.appendChild(document.createElement("pre")).textContent = text + seen + "\\n";`;
  await page.route("**/game.html", (route) => route.fulfill({ contentType: "text/html", body: `<script type="module">${script}</script>` }));
  await page.route("**/exercise.js", (route) => route.fulfill({ contentType: "text/javascript", body: testdata("worker.mjs") }));
  await page.goto(`${site.url}game.html`);
  assert.equal(await page.locator("pre").textContent({ timeout: 120_000 }), `stat b = 2\n${testdata("worker.txt")}`);
});
