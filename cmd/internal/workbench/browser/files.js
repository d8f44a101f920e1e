// The page and the disk agree about files.
import assert from "node:assert/strict";
import { bout, button, editorOf, fieldOf, freshOdds, lacks, menu, openFiles, reopen, says, shows, slider, typeAtEnd } from "./page.js";
import { scenario } from "./scenario.js";

const houseRule = `ruleset "Ours"\nextends "./bout.rules"\n\n# Both hands count for less.\nreplace two_handed = +2 # by vote\n`;
const withHouseRule = { ...bout, "ours.rules": houseRule };
const ogre = (ST) => JSON.stringify({ version: 5, profile: { name: "Ogre", portrait: "AAAA" }, attributes: [{ attr_id: "st", calc: { value: ST } }] });

const save = (page) => page.keyboard.press("ControlOrMeta+s");
const chanceOf = (page, kind) => page.locator(`.wins ul:not(.stale) .${kind} data`).first();

async function nameIt(page, name) {
  await page.getByLabel("File name").fill(name);
  await page.keyboard.press("Enter");
}

export function fileTests() {
  scenario("Save writes all that is unsaved, and a number being typed", { files: withHouseRule, firefox: ["served"] }, async (page, host) => {
    await shows(editorOf(page), "by vote"); // the folder's one house rule is opened unasked
    await button(page, "bout.yaml").click();
    await shows(editorOf(page), "combatants");
    await typeAtEnd(page, "# a note");
    await shows(menu(page, "Fight"), "bout.yaml (unsaved)");
    await page.getByLabel("Two handed, as text").fill("+7");
    await save(page);
    await says(page, /(Saved|Downloaded) bout.yaml and ours.rules/);
    assert.match(await host.saved("ours.rules"), /two_handed = \+7 # by vote/);
    assert.match(await host.saved("bout.yaml"), /# a note$/);
    await lacks(page.locator(".top"), "unsaved");
  });

  scenario("a change at the Table before the first move is an edit of the encounter", { files: bout, firefox: ["served"] }, async (page, host) => {
    await freshOdds(page);
    const usual = await chanceOf(page, "after").textContent();
    await button(page, "Table").click();
    await (await fieldOf(page, "ada", "ST")).fill("19");
    await button(page, "Rules").click();
    await button(page, /^bout.yaml/).click();
    await shows(editorOf(page), /ada:\s*ST: 19/);
    await lacks(chanceOf(page, "after"), usual);

    await editorOf(page).press("ControlOrMeta+Home");
    for (const key of ["ArrowDown", "ArrowRight", "Delete"]) await page.keyboard.press(key);
    await menu(page, "Fight").selectOption("5e/duel");
    await menu(page, "Fight").selectOption("bout.yaml");
    await shows(editorOf(page), "cmbatants");
    await button(page, "Discard").click();
    await shows(chanceOf(page, "after"), usual);

    await typeAtEnd(page, "# again");
    await button(page, "our-bout.rules").click();
    await typeAtEnd(page, "stat grit = 1");
    await button(page, "Table").click();
    await (await fieldOf(page, "ada", "Grit")).fill("4");
    await button(page, "Odds").click();
    await shows(chanceOf(page, "before"), usual); // though the rules as written have no such stat
    await button(page, host.isStatic ? "Download" : "Save").click();
    if (!host.isStatic) await nameIt(page, "grit");
    await says(page, /bout.yaml and/);
    assert.match(await host.saved("bout.yaml"), /^ {4}grit: 4$[^]*# again/m);
  });

  scenario("opened files come in together, and a clash is asked about", { files: withHouseRule }, async (page, host) => {
    await freshOdds(page);
    const cave = "rules: [gurps, ./ours.rules]\ncombatants:\n  ada: {}\n  ogre: {sheet: ./ogre.gcs}\n";
    await openFiles(page, { "cave.yaml": cave, "ours.rules": "threshold his_own = 3\n", "ogre.gcs": ogre(21) });
    await shows(page.getByRole("dialog"), "already a different ours.rules");
    await button(page, "Keep both").click();
    await shows(page.locator(".numbers"), "His own");

    await button(page, "Table").click();
    const sheets = page.locator(".sheet summary");
    await shows(sheets, /ST\s21/);
    await openFiles(page, { "ogre.gcs": ogre(25) });
    await button(page, "Use the new").click();
    await shows(sheets, /ST\s25/);
    assert.equal(await sheets.count(), 2);
    await openFiles(page, { "ogre.gcs": ogre(25) });
    await sheets.nth(2).waitFor();
    assert.equal(new Set(await page.locator(".sheet h2").allTextContents()).size, 3);

    await save(page);
    await says(page, /(Saved|Downloaded) cave.yaml/);
    assert.match(await host.saved("cave.yaml"), /ours-2.rules[^]*ogre_2/);
    if (host.isStatic) return;
    assert.match(host.clinch(["show", "cave.yaml"]), /ST=25/);
    assert.deepEqual([host.read("ours.rules"), host.read("ogre.gcs")], [houseRule, ogre(25)]);
  });

  scenario("a slider is undone, put back with its comments, and stops short of a divisor of 0", { files: withHouseRule }, async (page) => {
    await shows(editorOf(page), "by vote");
    await slider(page, "Two handed").press("ArrowRight");
    await shows(editorOf(page), "two_handed = +3");
    await page.keyboard.press("ControlOrMeta+z");
    await shows(editorOf(page), "two_handed = +2");
    await button(page, "Reset two handed to +5").click();
    await lacks(editorOf(page), /two_handed|Both hands|vote/);
    await slider(page, "Two handed").press("ArrowRight");
    await shows(editorOf(page), /Both hands.*two_handed = \+6 # by vote/);

    await typeAtEnd(page, "threshold parts = 2\ndefine share(n: int) = floor(n / parts)\n");
    await slider(page, "Parts").press("Home");
    await shows(editorOf(page), "parts = 1");
    await openFiles(page, { "broken.rules": 'extends "./bout.rules"\nremove nothing_known\n' });
    await shows(page.locator(".numbers"), "once the mistake in the rules is mended");
    assert.equal(await page.locator(".dial").count(), 0);
  });

  scenario("a draft outlasts its tab, and can be discarded and brought back", { files: withHouseRule }, async (first, host) => {
    await shows(editorOf(first), "by vote");
    await typeAtEnd(first, "# mine");
    await shows(menu(first, "House rule"), "ours.rules (unsaved)");
    const page = await reopen(first, host);
    await shows(editorOf(page), "# mine");
    await button(page, "Files…").click();
    await button(page, "Discard ours.rules").click();
    await lacks(editorOf(page), "# mine");
    await button(page, "Bring it back").click();
    await shows(editorOf(page), "# mine");
  });

  scenario("Save never overwrites a change on disk, and Save as keeps paths working", { files: withHouseRule, hosts: ["served"] }, async (page, host) => {
    await shows(editorOf(page), "by vote");
    await typeAtEnd(page, "# one");
    await save(page);
    await save(page);
    await says(page, "Everything is saved already");

    await typeAtEnd(page, ", two");
    host.write("ours.rules", "# theirs\n");
    await save(page);
    await button(page, "Keep both…").click();
    await nameIt(page, "bout");
    await shows(page.getByRole("dialog"), "already a file called bout.rules");
    await nameIt(page, "club/mine");
    await says(page, "Saved club/mine.rules");
    assert.equal(host.read("ours.rules"), "# theirs\n");
    assert.match(host.read("club/mine.rules"), /extends "\.\.\/bout.rules"[^]*# one, two/);
    await shows(page.locator(".checks"), "No mistakes");
  });

  const cave = {
    "cave.rules": `extends "./bout.rules"\nshared state dark = false\nstat distance(a, b): 0..100 = 1\n`,
    "bout.rules": bout["bout.rules"],
    "cave.yaml": "rules: ./cave.rules\ncombatants:\n  ada: {}\n  bob: {}\n",
  };
  scenario("shared state and the stats of a pair are set at the Table too", { files: cave, hosts: ["served"] }, async (page, host) => {
    await button(page, "Table").click();
    await page.getByLabel("Dark").check();
    await page.getByLabel("Distance from ada to bob").fill("4");
    await save(page);
    await says(page, "Saved cave.yaml");
    assert.match(host.read("cave.yaml"), /shared:\s+dark: true\s+relations:\s+- \{distance: \[ada, bob\], value: 4\}/);
    await button(page, "Pass").click();
    await page.getByLabel("Distance from bob to ada").fill("7");
    await page.keyboard.press("Enter");
    await shows(page.locator(".log"), /distance.*7/);
  });

  const for5e = { "ours.rules": 'extends "5e"\nreplace unarmed_damage = 2\n' };
  scenario("a folder with only a house rule opens on that rule's system", { files: for5e, hosts: ["served"] }, async (page) => {
    await shows(editorOf(page), "unarmed_damage = 2");
    assert.equal(await menu(page, "Fight").inputValue(), "5e/duel");
  });
}
