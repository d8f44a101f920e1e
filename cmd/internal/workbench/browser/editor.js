// Typing and reading.
import assert from "node:assert/strict";
import { bout, button, editorOf, freshOdds, shows, typeAtEnd } from "./page.js";
import { scenario } from "./scenario.js";

export function editorTests() {
  scenario("mistakes are marked, completion waits to be asked, and a failed test is explained", { files: bout, firefox: ["served"] }, async (page) => {
    await shows(editorOf(page), "extends");
    await typeAtEnd(page, "define both = size_bonsu + nekc");
    await shows(page.locator(".cm-lintRange-error"), /^size_bonsu$/);
    await shows(page.locator(".cm-lintRange-error"), /^nekc$/);
    await shows(page.locator(".checks"), 'did you mean "size_bonus"?');
    await shows(page.locator(".wins"), "No odds until this is mended");

    await page.keyboard.press("ControlOrMeta+/"); // the line becomes a comment
    await page.keyboard.type("\nreplace neck_w");
    await page.getByRole("option", { name: /^neck_wounding/ }).click();
    await page.keyboard.type('=2\ntest "grabs miss" {\ngiven ada\ngiven bob\ndo ada grapple bob rolling 3\nexpect not hold(ada, bob)\n');
    await page.keyboard.type("do ada takedown bob");
    await page.getByRole("option", { name: /^bob/ }).waitFor();
    await page.keyboard.type("\nexpect true");
    await shows(editorOf(page).locator(".cm-line"), /^\s*expect true$/);
    await shows(page.locator(".checks"), "1 of 1 test failed");
    await shows(page.locator(".checks .failed"), /Line \d+: grabs miss.*ada rolls/);
    await button(page, "Tidy up").click();
    await shows(editorOf(page), "replace neck_wounding = 2");
    await button(page, "Handout").click();
    await shows(page.frameLocator("iframe").locator("body"), /neck wounding/i);
  });

  const markup = "<img src=x onerror=alert(1)>";
  const hostile = {
    "a.yaml": `rules: ./a.rules\ncombatants:\n  "${markup}": {ST: 14}\n  bob: {}\n`,
    "a.rules": `extends "./bout.rules"\n# ${markup}\nthreshold luck = 1\n`,
    "bout.rules": bout["bout.rules"],
  };
  scenario("names and comments stay text", { files: hostile, hosts: ["served"] }, async (page) => {
    const isShownIn = async (locator) => {
      await shows(locator, markup);
      assert.equal(await locator.locator("img").count(), 0);
    };
    await isShownIn(page.locator(".wins"));
    await isShownIn(page.locator(".numbers"));
    await button(page, "Odds").click();
    await isShownIn(page.locator(".curve"));
    await button(page, "Table").click();
    await button(page, "Follow the tactic").click();
    await isShownIn(page.locator(".log"));
    await isShownIn(page.locator("main"));
    await button(page, "Handout").click();
    await page.getByLabel("Each fighter's chances").check();
    await isShownIn(page.frameLocator("iframe").locator("body"));
  });

  scenario("the site says when its engine doesn't arrive, and tries again", { hosts: ["static"] }, async (page, host) => {
    host.missing.add("engine/clinch.wasm");
    await page.reload();
    await shows(page.locator(".loading"), /could not be loaded.*404/);
    host.missing.clear();
    await button(page, "Try again").click();
    await freshOdds(page);
  });
}
