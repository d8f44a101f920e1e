// A fight at the table is a saved fight.
import assert from "node:assert/strict";
import { bout, button, crowd, fieldOf, lacks, menu, move, openFiles, reopen, says, shows, turnOf } from "./page.js";
import { scenario } from "./scenario.js";

const logOf = (page) => page.locator(".log");
const asks = (page, text) => shows(page.locator(".question"), text);

async function sitDown(page, fight, ...habits) {
  await button(page, "Table").click();
  if (fight) await menu(page, "Fight").selectOption(fight);
  for (const habit of habits) await page.getByLabel(habit).check();
}

async function roll(page, question, total) {
  await asks(page, question);
  await page.getByLabel(/^Total/).fill(total);
  await page.keyboard.press("Enter");
}

async function type(page, action) {
  await page.getByLabel(/^Or type an action/).fill(action);
  await page.keyboard.press("Enter");
}

export function fightTests() {
  scenario("one roll or choice is undone, after a closed tab and a restarted server too", { firefox: ["served", "static"] }, async (first, host) => {
    await sitDown(first, "gurps/duel", "We roll real dice");
    await move(first, "Grapple").click();
    await roll(first, "Ada rolls 3d6 for attack roll", " ");
    await roll(first, "Ada rolls 3d6 for attack roll", "19");
    await says(first, "3 to 18");
    await roll(first, "Ada rolls 3d6 for attack roll", "9");
    await button(first, /^No/).click();
    await shows(button(first, /^Dodge/), "defense score 8");
    // The second half of a double click neither answers this nor moves the focus. Firefox's driver can send only first clicks.
    if (first.context().browser().browserType().name() === "chromium") {
      await first.mouse.down({ clickCount: 2 });
      await first.mouse.up({ clickCount: 2 });
    }
    await first.keyboard.press("Enter"); // Parry is shown as the default
    await roll(first, /Bob rolls 3d6 .*defense score 10/, "4");
    await shows(logOf(first), "parried");

    await host.restart?.();
    const page = await reopen(first, host);
    await shows(turnOf(page), "Bob to act");
    await button(page, "Undo").click();
    await roll(page, "Bob rolls", "14");
    await shows(logOf(page), /Ada rolls 9.*Bob rolls 14.*seized/);
    await button(page, "Undo").click();
    await asks(page, "Bob rolls");
    await button(page, "Undo").click();
    await asks(page, "Bob chooses defense");
    await button(page, "Redo").click();
    await asks(page, "Bob rolls");
    await button(page, "Cancel").click();
    await shows(turnOf(page), "Ada to act");
  });

  scenario("real dice are asked for from the first roll, and a slip on the last loses nothing", {}, async (page) => {
    await sitDown(page, "gurps/choke", "We roll real dice");
    await roll(page, /Ada rolls 3d6 .*stay awake/, "18");
    await shows(turnOf(page), "The winner is Bob");
    await page.keyboard.press("Enter");
    await button(page, "Start again").click();
    await asks(page, "stay awake");
    await button(page, "Past fights…").click();
    await shows(page.getByRole("dialog"), "Ended in round 1");
    await button(page.getByRole("dialog"), "Open").click();
    await shows(turnOf(page), "The winner is Bob");
    await button(page, "Undo").click();
    await roll(page, "stay awake", "8");
    await shows(turnOf(page), "Ada to act");
  });

  scenario("declarations outlast an edit and a reload", { firefox: ["served"] }, async (page) => {
    const declared = page.getByRole("list", { name: "Declared" });
    await sitDown(page, "wrestling/duel");
    await move(page, "Wound").waitFor();
    await type(page, "bob break_free");
    await shows(declared, "bob break free");
    await move(page, "Immobilize › bob").click(); // it is still for ada to declare
    await shows(declared, "ada immobilize bob");
    await (await fieldOf(page, "ada", "Wrestling")).fill("9");
    await page.keyboard.press("Enter");
    await shows(page.locator(".sheet summary"), /wrestling\s9/);
    await page.reload();
    await shows(declared, /bob break free.*ada immobilize bob/);
    await shows(turnOf(page), "Round 1");
    await button(page, "Play the round").click();
    await shows(turnOf(page), "Round 2");
    await button(page, "Undo").click();
    await shows(declared, /bob break free.*ada immobilize bob/);
  });

  const goblin = { "goblin.yaml": "name: Goblin\nST: 7\n" };
  scenario("a fight keeps its cast and its rules, and can be downloaded and opened again", { files: bout }, async (page, host) => {
    await sitDown(page);
    await type(page, "ada grapple bob rolling 4");
    await move(page, "Grapple › ada").waitFor();
    await (await fieldOf(page, "bob", "Skill")).fill("20");
    await move(page, "Grapple › ada").click(); // both happen
    await shows(logOf(page), /bob: grapple ada.*to hit 13/);

    for (const foes of [1, 2]) {
      await openFiles(page, goblin);
      await page.locator(".sheet h2", { hasText: /goblin/i }).nth(foes - 1).waitFor();
    }
    await move(page, "Grapple › goblin_2").waitFor();
    await (await fieldOf(page, "goblin_2", "Name")).fill("Goblin");
    await page.keyboard.press("Enter");
    await move(page, "Grapple › Goblin (goblin_2)").waitFor();

    if (!host.isStatic) {
      host.write("bout.rules", "a typo");
      await page.reload();
      await button(page, "Follow the tactic").click();
      await shows(turnOf(page), "bob to act");
      host.write("bout.rules", bout["bout.rules"]);
      await page.reload();
    }

    await button(page, "Past fights…").click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(page.getByRole("dialog"), "Download").click()]);
    const saved = await host.downloaded(download.suggestedFilename());
    await button(page, "Close").click();
    await button(page, "Start again").click();
    await lacks(page.locator(".sheets"), "Goblin");
    await openFiles(page, { "night.json": saved });
    await shows(page.locator(".sheets"), "goblin_2");
  });

  scenario("the prompt and the page go on with each other's fight", { hosts: ["served"] }, async (page, host) => {
    host.clinch(["play", "gurps/duel", "--seed", "1"], "ada grapple bob rolling 4\n");
    await sitDown(page, "gurps/duel");
    await button(page, "Go on with it").click();
    await shows(logOf(page), "Ada rolls 4");
    await button(page, "Pass").click();
    await shows(turnOf(page), "Round 2");
    assert.match(host.clinch(["play"], "\n"), /Round 2, Ada's turn/);
  });

  scenario("a fight takes up new rules only when asked", {}, async (page) => {
    await sitDown(page, "gurps/duel");
    await button(page, "Pass").click();
    await shows(turnOf(page), "Bob to act");
    await menu(page, "House rule").selectOption("/example/gurps/arm-lock");
    await shows(page.locator(".aside"), "keeps its own rules");
    await lacks(turnOf(page), "Arm lock");
    await button(page, "Use the bench's rules").click();
    await shows(turnOf(page), /Bob to act.*Arm lock/);
  });

  const hardy = { "crowd.yaml": crowd("gurps", 8, "HP: 900, tactic: all_round") };
  scenario("a long fight of a crowd fits in the browser's storage", { files: hardy, hosts: ["static"] }, async (page) => {
    await sitDown(page);
    await button(page, "Follow the tactic").click();
    await shows(turnOf(page), "f1 to act");
    for (const who of [0, 2, 3, 4, 5, 6, 7]) await (await fieldOf(page, `f${who}`, "Automatic")).check();
    const rounds = 32;
    for (let round = 2; round <= rounds; round++) {
      await button(page, "Follow the tactic").click();
      await shows(turnOf(page), `Round ${round}: f1`);
    }
    await page.reload();
    await shows(turnOf(page), `Round ${rounds}: f1`);
  });

  scenario("on a phone, a move's result is in view", { viewport: { width: 375, height: 667 } }, async (page) => {
    await sitDown(page);
    await move(page, "Grapple").waitFor();
    await type(page, "ada grapple bob rolling 18");
    const result = logOf(page).locator(".line", { hasText: "missed" });
    await shows(turnOf(page), "Bob to act");
    const isOnTop = (element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 5, top + height / 2));
    };
    assert.ok(await result.evaluate(isOnTop));
    assert.ok((await page.locator(".top").boundingBox()).height < 60);

    await button(page, "Handout").click();
    const sheet = page.frameLocator("iframe").locator("html");
    await shows(sheet, "Grapple");
    assert.ok(await sheet.evaluate((root) => root.scrollWidth <= root.clientWidth));
  });
}
