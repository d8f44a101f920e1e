// Every figure says how it was got.
import assert from "node:assert/strict";
import { bout, button, editorOf, fieldOf, menu, move, shows, typeAtEnd } from "./page.js";
import { scenario } from "./scenario.js";

/** Each tries to be the first to roll a 1. As written, a counter gives the fight far too many states for exact odds. */
const race = {
  "race.rules": `play in turns
stat sides: 2..1000000 = 6
state done = false
state steps = 0
threshold stride = 1d1000
defeat beaten(who) when who.done
maneuver lunge(target) {
  outcome won when roll 1d100 by actor <= 100 / actor.sides { target.done = true }
  outcome ran otherwise { actor.steps += roll stride by actor }
}
tactic eager { lunge foe }
`,
  "race.yaml": "rules: ./race.rules\ncombatants:\n  ada: {tactic: eager}\n  bob: {tactic: eager}\n",
};

export function figureTests() {
  scenario("each side of a comparison gives its own method, and both say whose play they assume", { files: race, firefox: ["served"] }, async (page) => {
    const method = page.locator(".wins .method");
    await shows(method, /Sampled from [\d,]+ fights, give or take [\d.]+ points\. Tactics: ada and bob \(eager\)\.$/);
    await shows(editorOf(page), "extends");
    await typeAtEnd(page, "replace stride = 0d6\n");
    await shows(method, /As written: sampled from .* House rule: exact odds\./);
    await shows(page.locator(".length"), /As written: sampled, give or take .* House rule: exact/);

    await typeAtEnd(page, "amend maneuver lunge {\n  requires slow: actor.steps < 0 else \"no\"\n}\n");
    await shows(page.locator(".wins"), "It never ends");
  });

  scenario("what a house rule adds is named if nothing tried it", {}, async (page) => {
    await menu(page, "House rule").selectOption("/example/gurps/arm-lock");
    await shows(page.locator(".caveats"), "No tactic ever tried arm lock");
    await shows(page.locator(".movers"), "None of the maneuvers that these tactics try");
    await button(page, "Table").click();
    await shows(move(page, "Grapple"), "54%");
    await shows(page.locator(".turn .method"), "Exact chances, if each choice is left to the tactics");
  });

  scenario("the curve gives its method, both its ends, the even chance, and a stat that the house rule adds", { files: race }, async (page) => {
    const curve = page.locator(".curve");
    const tries = async (from, to, expected) => {
      await curve.getByLabel("from", { exact: true }).fill(from);
      await curve.getByLabel("to", { exact: true }).fill(to);
      await page.keyboard.press("Enter");
      await shows(curve.locator("tbody"), expected);
    };
    await shows(editorOf(page), "extends");
    await typeAtEnd(page, "stat luck = 0\n");
    await shows(page.locator(".caveats"), "Nobody has a value of their own for luck");
    await button(page, "Odds").click();
    await shows(curve, /Sampled from [\d,]+ fights at each value, give or take [\d.]+ points\. Tactics/);
    await curve.getByText("The figures").press("Enter");
    await tries("25", "20", /^20.*± .*25[\d.]+%/);
    await shows(curve, "Nearest to an even chance is sides 20");
    await tries("2", "31", /^2.*31[\d.]+% ± [\d.]+% ± [\d.]+$/);

    await menu(page, "Stat").selectOption("luck");
    await shows(curve.locator("tbody"), /^-4[\d.]+% ± [\d.]+% ±/);
    await button(page, "Table").click();
    await (await fieldOf(page, "ada", "Luck")).fill("2");
    await button(page, "Odds").click();
    await shows(page.locator(".caveats"), "As written, the rules have no luck");
  });

  const endless = { ...race, "race.yaml": race["race.yaml"].replaceAll("{tactic", "{sides: 1000, tactic") };
  scenario("fights that are cut off are shown as unfinished", { files: endless, hosts: ["served"], viewport: { width: 1280, height: 800 } }, async (page) => {
    await shows(page.locator(".caveats"), /still going after [\d,]+ rounds is unfinished/);
    const share = page.locator(".side", { hasText: "Unfinished" }).locator(".after data");
    await shows(share, "100.0%");
    assert.ok(await share.evaluate((figure) => figure.scrollWidth <= figure.clientWidth && figure.clientHeight < 30));
  });

  scenario("the browser's own Print gives the whole handout, without the toolbar", { files: bout, hosts: ["served"] }, async (page) => {
    await button(page, "Handout").click();
    await page.locator(".print-copy").waitFor({ state: "attached" });
    await page.emulateMedia({ media: "print" });
    await page.locator(".print-copy").getByText("Break free").first().waitFor();
    assert.equal(await page.locator(".top").isVisible(), false);
  });
}
