import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose(): void;
  onSubmit?(): void;
  /** What the button that closes it says. */
  cancel?: string;
  /** The buttons that follow that one. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, onSubmit, cancel = "Cancel", actions, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={(event) => (event.preventDefault(), onSubmit?.())}>
        <h2>{title}</h2>
        {children}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            {cancel}
          </button>
          {actions}
        </footer>
      </form>
    </dialog>
  );
}
