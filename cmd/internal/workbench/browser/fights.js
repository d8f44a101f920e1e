// A fight at the table is a saved fight.
import { button, menu, move, shows } from "./page.js";
import { scenario } from "./scenario.js";

export function fightTests() {
  scenario("a round is played", {}, async (page) => {
    await button(page, "Table").click();
    await menu(page, "Fight").selectOption("wrestling/duel");
    await move(page, /bob/i).click();
    await button(page, "Play the round").click();
    await shows(page.locator(".turn"), "Round 2");
  });
}
