// Where files are saved: the served folder or, for the static site, the user's downloads.
import { signal } from "@preact/signals";
import { isStatic } from "../service/call";
import { request } from "../service/http";
import { resultOf } from "../service/transport";
import { complain } from "./notice";
import { baseName } from "./paths";

export type Kind = "rules" | "encounter" | "sheet";

export interface Saved {
  text: string;
  /** Stands for the bytes on disk. */
  version: string;
}

interface Listing {
  folder: string;
  files: { path: string; kind: Kind; changed: number }[];
}

const address = (path: string) => `file?path=${encodeURIComponent(path)}`;

export const list = async (): Promise<Listing> =>
  isStatic ? { folder: new URL(".", location.href).pathname, files: [] } : resultOf(await request("files"));

export const listing = signal(
  await list().catch((error): Listing => {
    complain(error);
    return { folder: "", files: [] };
  }),
);

export const read = async (path: string) => resultOf<Saved>(await request(address(path)));

export function download(path: string, text: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = baseName(path);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Fails as "changed" unless the file is still at the given version. The empty version is that of no file. */
export async function write(path: string, saved: Saved): Promise<Saved> {
  if (!isStatic) return resultOf(await request(address(path), { method: "PUT", body: JSON.stringify(saved) }));
  download(path, saved.text);
  return saved;
}

/** Reads a file that the user picked or dropped. The service reports any bytes that aren't text. */
export async function textIn(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
