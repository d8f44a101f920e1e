import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { browserPath, button, editorOf, freshOdds, hostSite, launch, open, serve, typeAtEnd } from "./harness.js";

const skip = !browserPath && "no browser is installed: put chromium on the PATH, or name one in CHROMIUM";

describe("the workbench", { skip }, () => {
  let browser;
  before(async () => void (browser = await launch()));
  after(() => browser?.close());

  /** A test on a page of its own, which also fails on any script error, alert or breach of the policy. */
  const scenario = (title, host, body) =>
    test(title, async () => {
      const { url, folder, stop } = await host();
      try {
        const { page, faults } = await open(browser, url);
        await body(page, folder).finally(() => page.close());
        assert.deepEqual(faults, []);
      } finally {
        stop();
      }
    });

  const pick = (page, name, value) => page.getByRole("combobox", { name, exact: true }).selectOption(value);
  const shows = (locator, hasText) => locator.filter({ hasText }).first().waitFor();
  const withBout = (files) => () => serve({ examples: true, files });

  async function playMove(page, name) {
    await page.locator("div:not(.stale) > .moves .move", { hasText: name }).filter({ hasText: "%" }).first().click();
  }

  scenario("a slider writes the house rule and moves the odds, which is saved", withBout(), async (page, folder) => {
    await shows(page.locator(".method"), "Exact odds");
    const chances = () => page.locator(".side").first().locator("data").allTextContents();
    const [usual, unchanged] = await chances();
    assert.equal(unchanged, usual);

    const slider = page.getByRole("slider", { name: "Two handed", exact: true });
    await slider.press("Home");
    await shows(editorOf(page), "replace two_handed = 0");
    await page.locator(".side .change:not(.none)").first().waitFor();
    const [still, moved] = await chances();
    assert.equal(still, usual);
    assert.notEqual(moved, usual);

    await page.keyboard.press("ControlOrMeta+s");
    await page.getByLabel("File name").fill("loose grips");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("status"), "Saved loose grips.rules");
    assert.match(readFileSync(join(folder, "loose grips.rules"), "utf8"), /extends "\.\/bout\.rules"\n\nreplace two_handed = 0\n$/);

    await button(page, "Odds").click();
    await shows(page.locator(".maneuvers"), "held fast");
    await shows(page.locator(".curve"), "The chance that ada wins, by ST");
    await button(page, "Rules").click();
    await button(page, "Reset two handed to +5").click();
    await editorOf(page).filter({ hasNotText: "two_handed" }).waitFor();
  });

  scenario("a mistake is marked, completion mends it, and tests are run", withBout(), async (page) => {
    await freshOdds(page);
    await typeAtEnd(page, "replace size_bonsu = 2");
    await shows(page.locator(".cm-lintRange-error"), /^size_bonsu$/);
    await shows(page.locator(".checks"), 'did you mean "size_bonus"?');
    await shows(page.locator(".wins"), "No odds until this is mended");

    await page.keyboard.press("Shift+Home");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("replace neck_w");
    await page.getByRole("option", { name: /^neck_wounding/ }).click();
    await page.keyboard.insertText('=2\ntest "necks are frail" {\ngiven ada\nexpect neck_wounding == 3\n}');
    await shows(page.locator(".checks"), "1 of 1 test failed");
    await button(page, "Tidy up").click();
    await shows(editorOf(page), "replace neck_wounding = 2");
    await button(page, "Handout").click();
    await shows(page.frameLocator("iframe").locator("tr"), /Neck wounding\s*1\.5\s*2/);
  });

  scenario("unsaved work survives a reload, and a change on disk is not overwritten", withBout(), async (page, folder) => {
    await freshOdds(page);
    await pick(page, "House rule", "bout-house.rules");
    await shows(editorOf(page), "Bout, our table");
    await typeAtEnd(page, "# mine");
    await page.reload();
    await shows(editorOf(page), "Bout, our table");
    await button(page, "Undo all").click();
    await page.locator(".unsaved").waitFor({ state: "detached" });
    await editorOf(page).press("ControlOrMeta+z");

    const file = join(folder, "bout-house.rules");
    writeFileSync(file, "# theirs\n");
    await button(page, "Save").click();
    await shows(page.getByRole("dialog"), "has changed on disk");
    assert.equal(readFileSync(file, "utf8"), "# theirs\n");
    await button(page, "Overwrite it").click();
    await shows(page.getByRole("status"), "Saved");
    assert.match(readFileSync(file, "utf8"), /# mine$/);
  });

  scenario("a round of each system is played", serve, async (page) => {
    const [log, turn] = [page.locator(".log"), page.locator(".turn")];
    await button(page, "Table").click();
    await shows(page.locator(".refused"), "Ada is not holding Bob");
    await page.getByLabel("We roll real dice").check();
    await playMove(page, "Grapple › Bob");
    await page.getByLabel("The total, from 3 to 18").fill("3");
    await page.keyboard.press("Enter");
    await shows(page.locator(".diagram li"), "Ada holds Bob");
    const lines = await log.locator(".line").count();
    await button(log, "why?").last().click();
    assert.ok((await log.locator(".line").count()) > lines);
    await page.getByLabel("We roll real dice").uncheck();
    await button(page, "Follow the tactic").click();
    await shows(turn, "Round 2");
    await page.reload();
    await button(page, "Undo").click();
    await shows(turn, "Round 1: Bob to act");

    await pick(page, "Fight", "wrestling/duel");
    await shows(turn, "Round 1: declare actions");
    await playMove(page, /bob/i);
    await shows(page.locator(".declared"), "ada");
    await button(page, "Play the round").click();
    await shows(turn, "Round 2");
    await shows(log, /bob rolls/i);

    await pick(page, "Fight", "5e/duel");
    await shows(turn, /Round 1: .* to act/);
    for (const who of ["bob", "ada"]) {
      await shows(turn, new RegExp(`${who} to act`, "i"));
      await button(page, "Follow the tactic").click();
    }
    await shows(turn, "Round 2");
  });

  const markup = "<img src=x onerror=alert(1)>";
  const hostile = {
    "a.rules": `extends "./bout.rules"\n# ${markup}\nthreshold luck = 1\n`,
    "a.yaml": `rules: ./a.rules\ncombatants:\n  "${markup}": {ST: 14}\n  bob: {}\n`,
  };
  scenario("names and comments stay text", withBout(hostile), async (page) => {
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
    await isShownIn(page.frameLocator("iframe").locator("body"));
  });

  scenario("a dropped sheet joins the fight, and an edit to a sheet counts in the odds", serve, async (page) => {
    await freshOdds(page);
    const sheet = { version: 5, profile: { name: "Ogre", portrait: "AAAA" }, attributes: [{ attr_id: "st", calc: { value: 21 } }] };
    await page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "ogre.gcs"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, JSON.stringify(sheet));
    const summary = page.getByRole("region", { name: "Ogre", exact: true }).locator("summary");
    await shows(summary, /ST\s21/);
    await summary.click();
    await page.getByLabel("Ogre: Side").fill("monsters");
    await page.keyboard.press("Enter");
    await shows(page.locator(".tag"), "monsters");
    await button(page, "Odds").click();
    await shows(page.locator(".side"), "monsters");
  });

  scenario("the static site does the same with no server", hostSite, async (page) => {
    await freshOdds(page);
    const examples = join(import.meta.dirname, "../../../../testdata/examples");
    await page.locator("input[type=file]").setInputFiles([join(examples, "bout.yaml"), join(examples, "bout.rules")]);
    await page.getByRole("slider", { name: "Two handed", exact: true }).press("Home");
    await page.locator(".side .change:not(.none)").first().waitFor();
    await shows(page.locator(".method"), "Exact odds");

    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    assert.match(readFileSync(await download.path(), "utf8"), /replace two_handed = 0/);
    await typeAtEnd(page, "remove nothing_known");
    await shows(page.locator(".cm-lintRange-error"), "nothing_known");
    await page.keyboard.press("ControlOrMeta+z");

    await button(page, "Table").click();
    await playMove(page, "Grapple › bob");
    await shows(page.locator(".log"), "ada rolls");
  });
});
