// Measures how soon the page answers a key, on each shipped duel: node browser/timing.js
import { hostSite, launch, open, serve } from "./harness.js";
import { editorOf, typeAtEnd } from "./page.js";

const tries = 7;

/** Presses a key, and gives the milliseconds until an element that wasn't there has appeared. */
async function time(page, key, selector) {
  const watch = await page.evaluateHandle((selector) => {
    const isThere = () => !!(document.querySelector(selector) ?? document.querySelector(".editor").shadowRoot.querySelector(selector));
    const elapsed = new Promise((resolve) => {
      const look = (start, wasGone) => (wasGone && isThere() ? resolve(performance.now() - start) : setTimeout(look, 0, start, wasGone || !isThere()));
      addEventListener("keydown", (event) => look(event.timeStamp, false), { once: true, capture: true });
    });
    return { elapsed };
  }, selector);
  await page.keyboard.press(key);
  return watch.evaluate(({ elapsed }) => elapsed);
}

const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

const browser = await launch();
for (const [name, host] of Object.entries({ server: serve, static: hostSite })) {
  const { url, stop } = await host();
  for (const [fight, setting] of Object.entries({ "gurps/duel": "size_bonus", "wrestling/duel": "lock_margin", "5e/duel": "unarmed_damage" })) {
    const { page } = await open(browser, url);
    const settled = () => page.locator(".method").filter({ hasText: /^(From|Exact)/ }).waitFor({ timeout: 120_000 });
    await page.getByRole("combobox", { name: "Fight" }).selectOption(fight);
    await editorOf(page).filter({ hasText: `extends "${fight.split("/")[0]}"` }).waitFor();
    await typeAtEnd(page, `replace ${setting} = 2`);
    await settled();
    const [marks, estimates] = [[], []];
    for (let i = 0; i < tries; i++) {
      await page.keyboard.press("Shift+ArrowLeft");
      estimates.push(await time(page, String(1 + i), ".wins ul:not(.stale)"));
      await page.waitForTimeout(600); // so that the next key comes during a long calculation
      marks.push(await time(page, "$", ".cm-lintRange-error"));
      await page.keyboard.press("Backspace");
      await page.waitForTimeout(700);
    }
    await page.keyboard.press("Shift+ArrowLeft");
    const start = performance.now();
    await time(page, "3", ".wins ul:not(.stale)");
    await settled();
    const final = `${((performance.now() - start) / 1000).toFixed(1)} s (${await page.locator(".method").textContent()})`;
    console.log(`${name} ${fight}: error mark ${median(marks)} ms, first estimate ${median(estimates)} ms, final odds ${final}`);
    await page.close();
  }
  stop();
}
await browser.close();
