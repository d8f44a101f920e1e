// Bundles page/ into assets/, which is committed. With --check it only reports whether assets/ is up to date.
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const assets = join(here, "assets");

const { outputFiles, metafile } = await build({
  absWorkingDir: here,
  entryPoints: ["page/main.tsx", "page/index.html", "page/icon.svg"],
  outdir: assets,
  bundle: true,
  minify: true,
  lineLimit: 500,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  assetNames: "[name]",
  plugins: [{ name: "engine", setup: (b) => b.onResolve({ filter: /^clinch$/ }, () => ({ path: "./engine/clinch.js", external: true })) }],
  metafile: true,
  write: false,
});

/** The license of each package that is in the bundle. */
function licenses() {
  const folders = Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const license = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
    return `== ${folder.replace(/^.*node_modules\//, "")} ==\n\n${readFileSync(join(here, folder, license), "utf8").replaceAll("\r", "").trim()}\n`;
  });
}

const built = new Map(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]));
built.set("licenses.txt", Buffer.from(licenses().join("\n")));

if (process.argv.includes("--check")) {
  const committed = new Map(readdirSync(assets).map((name) => [name, readFileSync(join(assets, name))]));
  const stale = [...new Set([...built.keys(), ...committed.keys()])].filter((name) => !committed.get(name)?.equals(built.get(name) ?? Buffer.of()));
  if (stale.length > 0) {
    console.error(`The workbench's bundle doesn't match its source (${stale.join(", ")}). Run "npm run bundle" in cmd, and commit the result.`);
    process.exit(1);
  }
} else {
  rmSync(assets, { recursive: true, force: true });
  mkdirSync(assets);
  for (const [name, contents] of built) writeFileSync(join(assets, name), contents);
}
