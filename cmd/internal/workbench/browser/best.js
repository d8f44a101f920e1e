// Best play: in the odds, in the Balance view and at the Table.
import assert from "node:assert/strict";
import { button, editorOf, example, fieldOf, shows, turnOf, typeAtEnd } from "./page.js";
import { scenario } from "./scenario.js";

/** A shot hits one time in two, and a throw one in six. By shooting, whoever is first wins 2/3 of the fights; by throwing, 6/11. */
const shootout = {
  "shootout.rules": `play in turns
state hit = false
defeat down(who) when who.hit
maneuver throw(target) {
  outcome struck when roll 1d6 by actor <= 1 { target.hit = true }
  outcome missed otherwise
}
maneuver shoot(target) {
  outcome struck when roll 1d6 by actor <= 3 { target.hit = true }
  outcome missed otherwise
}
tactic thrower { throw foe }
`,
  "shootout.yaml": "rules: ./shootout.rules\ncombatants:\n  ada: {tactic: thrower}\n  bob: {tactic: thrower}\n",
};

const blast = "maneuver blast(target) {\n  outcome struck otherwise { target.hit = true }\n}\n";

const sumo = Object.fromEntries([example("sumo.rules"), ["sumo.yaml", "rules: ./sumo.rules\ncombatants:\n  ada: {room: 2}\n  bob: {room: 2}\n"]]);

/** Each has two actions in a round, and a heave takes both. */
const tug = {
  "tug.rules": `play in rounds { actions = 2 }
state out = false
defeat fallen(who) when who.out
maneuver heave(target) {
  cost 2
  outcome fell when roll 1d6 by actor == 1 { target.out = true }
  outcome stood otherwise
}
`,
  "tug.yaml": "rules: ./tug.rules\ncombatants:\n  ada: {}\n  bob: {}\n",
};

const winsOf = (page, who) => page.locator("ul:not(.stale) > .side", { has: page.getByRole("heading", { name: who }) }).locator(".after data");

export function bestTests() {
  scenario("the odds switch to best play, which tries what the tactics never do", { files: shootout, firefox: ["served"] }, async (page) => {
    await shows(winsOf(page, "ada"), "54.5%");
    await button(page, "Best play").click();
    await shows(winsOf(page, "ada"), "66.7%");
    await shows(page.locator(".wins .method"), "Exact odds. Tactics: ada and bob (best). Best play is solved.");
    await typeAtEnd(page, blast);
    await shows(winsOf(page, "ada"), "100.0%");
    await button(page, "The tactics").click();
    await shows(page.locator(".caveats"), "No tactic ever tried blast");
    await shows(winsOf(page, "ada"), "54.5%");
  });

  scenario("best play in the Balance view weighs each move, and what a house rule adds", { files: shootout }, async (page) => {
    await shows(editorOf(page), "extends");
    await button(page, "Balance").click();
    await shows(winsOf(page, "ada"), "66.7%");
    await shows(page.locator(".wins"), "The usual tactic wins 28.6% against the best reply, so it gives away 38.1 points");
    await shows(page.getByRole("region", { name: "The moves of ada" }), /shoot 1\.3338\.1.*Never worth it: throw/);
    await shows(page.locator(".plans"), /tactic ada_plan {\s+shoot/);
    await button(page, "Rules").click();
    await typeAtEnd(page, blast);
    await button(page, "Balance").click();
    await shows(page.locator(".caveats"), "New: blast. ada uses it 1.00 times a fight");
  });

  scenario("best play advises at the Table, and is an opponent there", { files: shootout }, async (page) => {
    await button(page, "Table").click();
    await page.getByLabel("Advise us").check();
    await shows(page.locator(".advice:not(.stale) ol"), /^ada shoot bobbest66\.7%ada throw bob44\.4%/);
    await (await fieldOf(page, "bob", "Tactic")).selectOption("best");
    await shows(page.locator(".turn .method"), "best play for bob");
    await button(turnOf(page), "Pass").click();
    await shows(turnOf(page), "bob to act");
    await button(page, "Follow the tactic").click();
    await shows(page.locator(".log"), /shoot/);
  });

  scenario("best play mixes its advice in rounds, and has a curve where it is solved", { files: sumo, hosts: ["served"] }, async (page) => {
    await button(page, "Odds").click();
    await button(page, "Best play").click();
    await shows(page.locator(".curve .basis"), /^Exact odds\..*Best play is solved/);
    await button(page, "Table").click();
    await page.getByLabel("Advise us").check();
    await page.locator(".advice:not(.stale) button", { hasText: "of the time" }).first().click();
    await shows(page.locator(".declared"), "ada");
  });

  scenario("learning best play shows its progress, lets you type, and can be stopped", {}, async (page) => {
    await shows(editorOf(page), "extends");
    await button(page, "Best play").click();
    await page.locator(".working progress[value]").waitFor();
    await typeAtEnd(page, "threshold odd = 1\ntest \"typed meanwhile\" { expect odd == 1 }\n");
    await shows(page.locator(".checks"), "1 of 1 test passed");
    await button(page, "Stop").click();
    await button(page, /Try again|Work longer/).waitFor();
    assert.equal(await page.locator(".working").count(), 0);
  });

  scenario("in rounds, the next to declare goes by what the actions cost", { files: tug, hosts: ["served"] }, async (page) => {
    await button(page, "Table").click();
    await page.locator("div:not(.stale) > .moves .move").click();
    await shows(turnOf(page).locator("[aria-pressed=true]"), "bob");
  });
}
