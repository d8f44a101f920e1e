// Measures how soon the page answers a key on each shipped duel, and a turn at the Table: node browser/timing.js [keys | turns]
import { hostSite, launch, open, serve } from "./harness.js";
import { button, crowd, editorOf, menu, openFiles, typeAtEnd } from "./page.js";

const tries = 7;
const hosts = { server: serve, static: hostSite };

/** Presses a key, and gives the milliseconds until an element has gone and come again. */
async function time(page, key, selector) {
  const watching = await page.evaluateHandle((selector) => {
    const roots = [document, document.querySelector(".editor")?.shadowRoot].filter((root) => !!root);
    const isThere = () => roots.some((root) => root.querySelector(selector));
    const elapsed = new Promise((resolve) => {
      const watch = ({ timeStamp }) => {
        let wasGone = !isThere();
        const observer = new MutationObserver(() => {
          wasGone ||= !isThere();
          if (!wasGone || !isThere()) return;
          observer.disconnect();
          resolve(performance.now() - timeStamp);
        });
        for (const root of roots) observer.observe(root, { subtree: true, childList: true, attributeFilter: ["class"] });
      };
      addEventListener("keydown", watch, { once: true, capture: true });
    });
    return { elapsed };
  }, selector);
  await page.keyboard.press(key);
  return watching.evaluate(({ elapsed }) => elapsed);
}

const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

async function timeKeys(page, fight, setting) {
  const method = page.locator(".wins .method");
  const settled = () => method.filter({ hasNotText: /^(Refining|Working)/ }).waitFor({ timeout: 240_000 });
  await menu(page, "Fight").selectOption(fight);
  await editorOf(page).filter({ hasText: `extends "${fight.split("/")[0]}"` }).waitFor();
  await settled();
  await typeAtEnd(page, `replace ${setting} = 2`);
  await page.waitForTimeout(100);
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
  const final = `${((performance.now() - start) / 1000).toFixed(1)} s (${await method.textContent()})`;
  return `error mark ${median(marks)} ms, first estimate ${median(estimates)} ms, final odds ${final}`;
}

/** A turn lasts from the key that plays it until the next combatant's moves can be clicked. Their chances follow. */
async function timeTurns(page, size) {
  await button(page, "Table").click();
  await openFiles(page, { "crowd.yaml": crowd("gurps", size, "HP: 100, tactic: all_round") });
  await page.locator(".turn", { hasText: "f0 to act" }).waitFor();
  const times = [];
  for (let i = 0; i < 3 * tries; i++) {
    await page.locator(".turn", { hasNotText: "Working out" }).waitFor();
    await page.waitForTimeout(200);
    await button(page, "Follow the tactic").focus();
    times.push(await time(page, "Enter", ".turn div:not(.stale) > .moves .move"));
  }
  return `a turn ${median(times)} ms`;
}

const settings = { "gurps/duel": "size_bonus", "wrestling/duel": "lock_margin", "5e/duel": "unarmed_damage" };
const cases = {
  turns: [2, 20, 200].map((size) => [`${size} combatants`, (page) => timeTurns(page, size)]),
  keys: Object.entries(settings).map(([fight, setting]) => [fight, (page) => timeKeys(page, fight, setting)]),
};

const browser = await launch();
for (const [hostName, host] of Object.entries(hosts)) {
  const { url, stop } = await host();
  for (const [name, measure] of cases[process.argv[2]] ?? Object.values(cases).flat()) {
    const { page } = await open(browser, url);
    console.log(`${hostName}, ${name}: ${await measure(page)}`);
    await page.context().close();
  }
  await stop();
}
await browser.close();
