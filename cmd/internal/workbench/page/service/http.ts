import { Failure } from "./transport";
import type { OnProgress, Reply, Transport } from "./transport";

/** Reads lines of JSON as they come. Each but the reply tells of progress. */
async function afterProgress({ body }: Response, onProgress: OnProgress): Promise<Reply> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (!message.progress) return message;
      onProgress(message.progress);
    }
  }
  throw new Error("the reply was cut short");
}

/** Asks "clinch serve". Paths are relative, and so carry the token that is in the page's own address. */
export async function request(path: string, init?: RequestInit, onProgress?: OnProgress): Promise<Reply> {
  try {
    const response = await fetch(path, init);
    return await (onProgress ? afterProgress(response, onProgress) : response.json());
  } catch {
    throw new Failure({
      kind: "offline",
      message: "Clinch has stopped. Run “clinch serve” again and open the address that it prints. Unsaved work is kept in this browser.",
    });
  }
}

export const overHTTP: Transport = {
  send: (_lane, method, params, signal, onProgress) =>
    request(`call/${method}${onProgress ? "?progress" : ""}`, { method: "POST", body: JSON.stringify(params), signal }, onProgress),
};
