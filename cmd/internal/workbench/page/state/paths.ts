// Paths inside the folder. They are written with slashes, from its top.

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const extensionOf = (path: string) => /\.[^./]*$/.exec(path)?.[0] ?? "";
export const stemOf = (path: string) => baseName(path).replace(/\.[^.]*$/, "");

/** A shipped ruleset or encounter has a name without a dot, such as gurps/duel. */
export const isShipped = (name: string) => !name.includes(".");

const foldersOf = (path: string) => path.split("/").slice(0, -1);

/** The path that a name stands for when a file mentions it. */
export function resolve(file: string, mention: string): string {
  const parts = foldersOf(file);
  for (const part of mention.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** How a file mentions a path: the inverse of resolve. */
export function mentionOf(file: string, path: string): string {
  const [from, to] = [foldersOf(file), path.split("/")];
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return ("../".repeat(from.length) || "./") + to.join("/");
}
