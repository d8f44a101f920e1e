// Runs one test on each host, and the main paths in Firefox too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { browserPaths, hostSite, launch, open, serve } from "./harness.js";
import { openFiles, says } from "./page.js";

const browsers = new Map();

export const closeBrowsers = () => Promise.all([...browsers.values()].map(async (browser) => (await browser).close()));

async function run(browserName, hostName, { files = {}, viewport }, body) {
  if (!browsers.has(browserName)) browsers.set(browserName, launch(browserName));
  const host = await (hostName === "served" ? serve(files) : hostSite());
  try {
    const { page, faults } = await open(await browsers.get(browserName), host.url, viewport && { viewport });
    page.context().setDefaultTimeout(60_000);
    // What has been saved under a name: on disk or, on the static site, in the last download of it.
    const downloads = new Map();
    page.on("download", (download) => downloads.set(download.suggestedFilename(), download));
    const downloaded = async (name) => {
      const download = downloads.get(name) ?? (await page.waitForEvent("download", (download) => download.suggestedFilename() === name));
      downloads.delete(name);
      return readFileSync(await download.path(), "utf8");
    };
    try {
      if (host.isStatic && Object.keys(files).length > 0) await openFiles(page, files).then(() => says(page, "Opened"));
      await body(page, Object.assign(host, { downloaded, saved: host.isStatic ? downloaded : host.read }));
    } catch (error) {
      const said = await page.context().pages().at(-1)?.locator(".notice, .trouble, .checks, .turn").allInnerTexts();
      throw new Error(`${error.message}\nThe page says: ${said?.join(" | ").replace(/\s+/g, " ")}\n${faults.join("\n")}`, { cause: error });
    } finally {
      await page.context().close();
    }
    assert.deepEqual(faults, []);
  } finally {
    await host.stop();
  }
}

let lastInFirefox = Promise.resolve();

/** Only one of Firefox's windows has the focus, and Enter presses no button in the others. So its tests take turns. */
function runInTurn(browserName, ...rest) {
  if (browserName !== "Firefox") return run(browserName, ...rest);
  const done = lastInFirefox.then(() => run(browserName, ...rest));
  lastInFirefox = done.catch(() => {});
  return done;
}

/**
 * A test on a page of its own, which also fails on any script error, alert or breach of the policy.
 * `files` are in the served folder, or are opened on the static site. `hosts` and `firefox` name the hosts for each browser.
 */
export function scenario(title, { hosts = ["served", "static"], firefox = [], ...options }, body) {
  for (const [browser, names] of Object.entries({ Chromium: hosts, Firefox: firefox })) {
    const skip = !browserPaths[browser] && `${browser} is not installed: put it on the PATH, or name it in ${browser.toUpperCase()}`;
    for (const host of names) test(`${title} (${host}, ${browser})`, { skip }, () => runInTurn(browser, host, options, body));
  }
}
