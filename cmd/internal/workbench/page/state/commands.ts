// The user's commands take effect one at a time, in the order given. So Save, or a move, sees the number typed just before it.
import { attempt } from "./notice";

let last: Promise<unknown> = Promise.resolve();
let unfinished: (() => void) | undefined;

/** A field that is being typed in says how to finish that, or with undefined, that it is finished. */
export const whileTyping = (finish: (() => void) | undefined) => void (unfinished = finish);

/** Runs a command after those before it, and reports whether it worked. A command must not wait for a later one. */
export function perform(command: () => unknown): Promise<boolean> {
  const finish = unfinished;
  unfinished = undefined;
  finish?.();
  const done = last.then(() => attempt(command));
  last = done;
  return done;
}
