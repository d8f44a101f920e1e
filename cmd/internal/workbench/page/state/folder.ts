// Where files are kept: the served folder or, for the static site, the user's downloads.
import { signal } from "@preact/signals";
import { isStatic } from "../service/call";
import { request } from "../service/http";
import { resultOf } from "../service/transport";
import { complain } from "./notice";

export interface Stored {
  text: string;
  version: string;
}

interface Listing {
  folder: string;
  files: { path: string; editable: boolean; changed: number }[];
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

export const read = async (path: string) => resultOf<Stored>(await request(address(path)));

/** Fails as "changed" unless the file is still at the given version. */
export async function write(path: string, stored: Stored): Promise<Stored> {
  if (!isStatic) return resultOf(await request(address(path), { method: "PUT", body: JSON.stringify(stored) }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([stored.text], { type: "application/octet-stream" }));
  link.download = path;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return { text: stored.text, version: "downloaded" };
}

/** Reads a file that the user picked or dropped. The service reports any bytes that aren't text. */
export async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
