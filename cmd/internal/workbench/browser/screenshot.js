// Takes the picture for the README: node browser/screenshot.js
import { join } from "node:path";
import { launch, open, serve } from "./harness.js";

const houseRule = `# Pins are earned, and holds wear thin.
ruleset "Thursday night grappling"
extends "gurps"

replace two_handed_grip = +2

# A wounded holder can't keep his grip.
modifier hurt_holder on break_free.resistance: -3
  when holder.injury > 0

# Nobody is pinned while still fresh.
amend maneuver pin {
  requires worn: target.injury > 0
    else "{target} is too fresh to pin"
}

test "a fresh opponent can't be pinned" {
  given ada
  given bob with posture = prone
  start hold(ada, bob)
  expect refused ada pin bob by worn
}
`;

const browser = await launch();
const { url, stop } = await serve({ "thursday.rules": houseRule });
const { page } = await open(browser, url, { viewport: { width: 1360, height: 900 }, deviceScaleFactor: 2 });
await page.locator(".dial.changed").waitFor();
await page.getByRole("slider", { name: "Two handed pin", exact: true }).fill("4");
await page.locator(".dial", { hasText: "Neck wounding" }).evaluate((dial) => (dial.closest(".scroll").scrollTop = dial.offsetTop - 30));
await page.locator(".source .unsaved").waitFor();
await page.locator(".wins .method", { hasNotText: /^(Refining|Working)/ }).waitFor({ timeout: 120_000 });
await page.getByRole("heading", { name: "Clinch" }).click();
await page.screenshot({ path: join(import.meta.dirname, "../../../../docs/workbench.png"), animations: "disabled" });
stop();
await browser.close();
