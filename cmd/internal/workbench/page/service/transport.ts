import type { Methods, Progress } from "clinch";

/**
 * Requests in one lane are answered in order, and no lane waits for another:
 * "typing" is for what follows a key or a click, "brief" for first estimates, and "tests" for tests.
 * "table" is for the steps of a fight, and whatever else may need the best play that its worker keeps.
 * The rest are for long calculations: the odds without the house rule and with it, and helpers that take parts of either.
 */
export type Lane = "typing" | "brief" | "tests" | "table" | "before" | "after" | `helper ${number}`;

export interface Problem {
  kind: string;
  message: string;
  diagnostics?: { file?: string; line?: number; message: string; hint?: string; warning?: boolean }[];
}

export type Reply = { result: unknown; error?: undefined } | { error: Problem };

export type OnProgress = (progress: Progress) => void;

/** A way to reach the JSON service. */
export interface Transport {
  send<M extends keyof Methods>(lane: Lane, method: M, params: Methods[M]["params"], signal?: AbortSignal, onProgress?: OnProgress): Promise<Reply>;
}

/** A request that was refused, in words for the user. */
export class Failure extends Error {
  readonly kind: string;

  constructor({ kind, message, diagnostics }: Problem) {
    const first = diagnostics?.find((diagnostic) => !diagnostic.warning);
    const place = first?.file?.includes(".") ? `${first.file.replace(/^@/, "")}${first.line ? `, line ${first.line}` : ""}: ` : "";
    super(first ? place + first.message + (first.hint ? ` (${first.hint})` : "") : message);
    this.kind = kind;
  }
}

export function resultOf<T>(reply: Reply): T {
  if (reply.error) throw new Failure(reply.error);
  return reply.result as T;
}
