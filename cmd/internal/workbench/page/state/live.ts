import { effect, signal, untracked } from "@preact/signals";
import type { ReadonlySignal } from "@preact/signals";

/** An answer that follows its question. While a new one is on its way, or after an error, the last one is kept as stale. */
export interface Live<T> {
  value?: T;
  stale: boolean;
  /** A new value is on its way. */
  awaited?: boolean;
  /** The value is a first one, and a better one is coming. */
  rough?: boolean;
  error?: string;
}

export interface Job {
  signal: AbortSignal;
  /** Waits, so that a run of edits starts only one long calculation. */
  pause(milliseconds: number): Promise<void>;
}

interface Source<P, T> {
  /** What the answer is about. When that changes, the old answer is dropped rather than shown as stale. */
  subject?: () => unknown;
  /** Gives undefined while there is nothing to ask. */
  question: () => P | undefined;
  /** It may give `meanwhile` a first answer, which is shown while a better one is worked out. */
  answer: (question: P, job: Job, meanwhile: (rough: T) => void) => Promise<T>;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Changes when something that the questions don't mention has changed, such as a file on disk. */
export const revision = signal("");

/** Waits for any value that is on its way. */
export async function settled<T>(answer: ReadonlySignal<Live<T>>): Promise<Live<T>> {
  let stop: (() => void) | undefined;
  const result = await new Promise<Live<T>>((resolve) => (stop = answer.subscribe((now) => now.awaited || resolve(now))));
  stop?.();
  return result;
}

/** Answers a question again whenever it changes, and cancels the work on the one before. */
export function live<P, T>({ subject, question, answer }: Source<P, T>): ReadonlySignal<Live<T>> {
  const current = signal<Live<T>>({ stale: true });
  let running: AbortController | undefined;
  let lastKey: string | undefined;
  let lastSubject: unknown;

  async function run(asked: P, { signal }: AbortController) {
    const show = (shown: Live<T>) => void (signal.aborted || (current.value = shown));
    const pause = (milliseconds: number) => new Promise<void>((resolve) => setTimeout(resolve, milliseconds));
    try {
      const meanwhile = (value: T) => show({ value, stale: false, rough: true });
      show({ value: await answer(asked, { signal, pause }, meanwhile), stale: false });
    } catch (error) {
      show({ value: current.peek().value, stale: true, error: messageOf(error) });
    }
    if (!signal.aborted) running = undefined;
  }

  effect(() => {
    const asked = question();
    const about = subject?.();
    const key = asked === undefined ? undefined : revision.value + JSON.stringify(asked);
    const isSame = about === lastSubject;
    if (isSame && (key === lastKey || (key === undefined && !running))) return;
    running?.abort();
    running = undefined;
    [lastKey, lastSubject] = [key, about];
    current.value = { value: isSame ? current.peek().value : undefined, stale: true, awaited: asked !== undefined };
    if (asked !== undefined) untracked(() => run(asked, (running = new AbortController())));
  });
  return current;
}
