import { signal } from "@preact/signals";
import { messageOf } from "./live";

/** What the page has to say about the last thing that the user did. */
export const notice = signal<{ text: string; isError: boolean } | undefined>(undefined);

export function tell(text: string) {
  const shown = (notice.value = { text, isError: false });
  setTimeout(() => notice.value === shown && (notice.value = undefined), 3000);
}

export function complain(error: unknown) {
  notice.value = { text: messageOf(error), isError: true };
}

/** Does something for the user, and says so if it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<boolean> {
  if (notice.peek()?.isError) notice.value = undefined;
  try {
    await action();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}
