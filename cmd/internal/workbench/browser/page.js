// What a user does on the page, and what the tests wait to see. Nothing here waits for a length of time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./harness.js";

export const example = (name) => [name, readFileSync(join(repository, "testdata/examples", name), "utf8")];

/** A small ruleset of the user's own with its encounter, whose odds are exact. */
export const bout = Object.fromEntries(["bout.yaml", "bout.rules"].map(example));

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const menu = (page, name) => page.getByRole("combobox", { name, exact: true });
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const editorOf = (page) => page.locator(".cm-content");

export const shows = (locator, hasText) => locator.filter({ hasText }).first().waitFor();
export const lacks = (locator, hasNotText) => locator.filter({ hasNotText }).first().waitFor();
export const says = (page, text) => shows(page.locator(".notice"), text);

/** Waits for odds that describe the text in the editor. */
export const freshOdds = (page) => page.locator(".wins ul:not(.stale) .after data").first().waitFor();

export async function typeAtEnd(page, text) {
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

/** Picks some texts, by their names, with Open…. */
export async function openFiles(page, files) {
  const picked = Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
  await page.locator(".top input[type=file]").setInputFiles(picked);
}

/** Opens a combatant's sheet at the Table, and gives one of its fields. */
export async function fieldOf(page, who, field) {
  const sheet = page.getByRole("region", { name: who, exact: true });
  if ((await sheet.locator("details").getAttribute("open")) === null) await sheet.locator("summary").click();
  return sheet.getByLabel(`${who}: ${field}`, { exact: true });
}

export const move = (page, name) => page.locator("div:not(.stale) > .moves .move", { hasText: name }).first();
export const turnOf = (page) => page.locator(".turn");

/** An encounter of two sides, whose combatants are f0, f1 and so on. */
export const crowd = (rules, size, keys) =>
  `rules: ${rules}\ncombatants:\n${Array.from({ length: size }, (_, i) => `  f${i}: {side: ${i % 2 ? "red" : "blue"}, ${keys}}\n`).join("")}`;

/** Opens the host's address in a new tab, and closes the old one. */
export async function reopen(old, host) {
  const page = await old.context().newPage();
  await page.goto(host.url);
  await old.close();
  return page;
}
