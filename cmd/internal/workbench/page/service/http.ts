import { Failure } from "./transport";
import type { Reply, Transport } from "./transport";

/** Asks "clinch serve". Paths are relative, and so carry the token that is in the page's own address. */
export async function request(path: string, init?: RequestInit): Promise<Reply> {
  try {
    return await (await fetch(path, init)).json();
  } catch {
    throw new Failure({
      kind: "offline",
      message: "Clinch has stopped. Run “clinch serve” again and open the address that it prints. Unsaved work is kept in this browser.",
    });
  }
}

export const overHTTP: Transport = {
  send: (_lane, method, params, signal) => request(`call/${method}`, { method: "POST", body: JSON.stringify(params), signal }),
};
