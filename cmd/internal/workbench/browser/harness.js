// Builds Clinch, hosts the workbench both ways on loopback, and opens it in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const repository = join(import.meta.dirname, "../../../..");
const scratch = mkdtempSync(join(tmpdir(), "clinch-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

/** The browser that CHROMIUM names, or one on the PATH. */
export const browserPath = process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

export const launch = () => chromium.launch({ executablePath: browserPath, args: ["--disable-quic"] });

const go = (...args) => execFileSync("go", args, { cwd: repository, stdio: ["ignore", "ignore", "inherit"] });

/** Runs "clinch serve" on a new folder that holds some texts and, with `examples`, a ruleset of the user's own. */
export async function serve({ files = {}, examples = false } = {}) {
  const clinch = join(scratch, "clinch");
  if (!existsSync(clinch)) go("build", "-o", clinch, "./cmd/clinch");
  const folder = mkdtempSync(join(scratch, "campaign-"));
  if (examples) cpSync(join(repository, "testdata/examples"), folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = spawn(clinch, ["serve", folder], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    if (line.includes("http://")) return { url: line.trim(), folder, stop: () => void server.kill() };
  }
  throw new Error("clinch serve printed no address");
}

/** Builds the static site, and hosts it under a path, as a plain web host might. */
export async function hostSite() {
  const site = join(scratch, "site");
  if (!existsSync(site)) go("run", "./cmd/clinch-site", site);
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const host = createServer((request, response) => {
    const file = join(site, new URL(request.url, "http://site").pathname.replace(/^\/club/, "").replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${host.address().port}/club/`, stop: () => void host.close().closeAllConnections() };
}

/** Opens the page in a fresh profile. `faults` gathers script errors, breaches of the policy and alerts. */
export async function open(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  await page.goto(url);
  return { page, faults };
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const editorOf = (page) => page.locator(".cm-content");

/** Waits for odds that describe the text in the editor. */
export const freshOdds = (page) => page.locator(".wins ul:not(.stale) .after data").first().waitFor();

export async function typeAtEnd(page, text) {
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}
