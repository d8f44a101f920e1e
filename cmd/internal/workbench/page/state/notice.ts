// What the page says to the user, and what it asks.
import { signal } from "@preact/signals";
import { messageOf } from "./live";

/** What came of the last thing that the user did, perhaps with a way to take it back. */
export const news = signal<{ text: string; undo?(): void } | undefined>(undefined);

export function tell(text: string, undo?: () => void) {
  const shown = (news.value = { text, undo });
  setTimeout(() => news.value === shown && (news.value = undefined), undo ? 10_000 : 5000);
}

export const trouble = signal<{ text: string; since: number } | undefined>(undefined);

export const complain = (error: unknown) => void (trouble.value = { text: messageOf(error), since: performance.now() });

/** Does something for the user, and says so if it fails. It clears an earlier failure that there has been time to read. */
export async function attempt(action: () => unknown): Promise<boolean> {
  const timeToRead = 1000;
  if (performance.now() - (trouble.peek()?.since ?? 0) > timeToRead) trouble.value = undefined;
  try {
    await action();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

export interface Query<Answer extends string = string> {
  title: string;
  text: string;
  /** The buttons. Enter takes the last. */
  answers: Answer[];
  /** A file's name to be typed, as it starts out. */
  name?: string;
  trouble?: string;
}

export const query = signal<(Query & { reply(given?: { answer: string; name: string }): void }) | undefined>(undefined);

/** Asks in a dialog. It gives undefined if the user cancels. */
export async function ask<Answer extends string>(asked: Query<Answer>) {
  const given = await new Promise<{ answer: string; name: string } | undefined>((reply) => (query.value = { ...asked, reply }));
  query.value = undefined;
  return given as { answer: Answer; name: string } | undefined;
}
