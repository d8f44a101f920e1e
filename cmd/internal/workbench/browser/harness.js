// Builds Clinch, hosts the workbench both ways on loopback, and opens it in a browser.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

export const repository = join(import.meta.dirname, "../../../..");
const scratch = mkdtempSync(join(tmpdir(), "clinch-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const onPath = (...names) => names.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find(existsSync);

/** The browsers that CHROMIUM and FIREFOX name, or those on the PATH. */
export const browserPaths = {
  Chromium: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  Firefox: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
};

/**
 * Playwright turns off each browser's background networking. It drives a stock Firefox over WebDriver BiDi, and is held at 1.64
 * in package.json because later versions send a command, emulation.setMediaFeaturesOverride, that Firefox ESR lacks.
 */
export const launch = (name = "Chromium") =>
  name === "Firefox"
    ? firefox.launch({ channel: "moz-firefox", executablePath: browserPaths.Firefox })
    : chromium.launch({ executablePath: browserPaths.Chromium, args: ["--disable-quic"] });

function built(name, ...command) {
  const path = join(scratch, name);
  if (!existsSync(path)) execFileSync("go", command.map((word) => word.replace("$OUT", path)), { cwd: repository, stdio: ["ignore", "ignore", "inherit"] });
  return path;
}

/** CLINCH and CLINCH_SITE may name builds to use in place of this clone's. */
export const buildClinch = () => process.env.CLINCH ?? built("clinch", "build", "-o", "$OUT", "./cmd/clinch");
export const buildSite = () => process.env.CLINCH_SITE ?? built("site", "run", "./cmd/clinch-site", "$OUT");

/** Runs "clinch serve" on a new folder that holds some texts. Its saved fights go in a new folder too. */
export async function serve(files = {}) {
  const folder = mkdtempSync(join(scratch, "campaign-"));
  const env = { ...process.env, XDG_STATE_HOME: mkdtempSync(join(scratch, "state-")) };
  let server;
  const host = {
    folder,
    read: (name) => readFileSync(join(folder, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    },
    /** Runs another command in the folder, and gives what it prints. */
    clinch: (args, input) => execFileSync(buildClinch(), args, { cwd: folder, env, input, encoding: "utf8", stdio: "pipe" }),
    async start(port = 0) {
      server = spawn(buildClinch(), ["serve", folder, "--port", port], { env, stdio: ["ignore", "pipe", "inherit"] });
      for await (const line of createInterface(server.stdout)) {
        if (line.includes("http://")) return Object.assign(host, { url: line.trim() });
      }
      throw new Error("clinch serve printed no address");
    },
    stop: () => server.kill() && once(server, "exit"),
    restart: () => host.stop().then(() => host.start(new URL(host.url).port)),
  };
  for (const [name, text] of Object.entries(files)) host.write(name, text);
  return host.start(await freePort());
}

/** The usual port is left alone, since another server would take it while this one restarts. */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Hosts the static site under a path, as a plain web host might. Files that are put in `missing` are not found. */
export async function hostSite() {
  const [site, missing] = [buildSite(), new Set()];
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://site").pathname.replace(/^\/club\//, "") || "index.html";
    if (missing.has(name) || !existsSync(join(site, name))) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(readFileSync(join(site, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/club/`, isStatic: true, missing, stop: () => void server.close().closeAllConnections() };
}

/** Opens the page in a fresh profile. `faults` gathers script errors, breaches of the policy and alerts, from any of its tabs. */
export async function open(browser, url, options = {}) {
  const profile = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const faults = [];
  profile.on("page", (page) => {
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load resource") && faults.push(message.text()));
    page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  });
  const page = await profile.newPage();
  await page.goto(url);
  return { page, faults };
}
