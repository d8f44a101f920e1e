import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose(): void;
  onSubmit?(): void;
  /** The buttons that follow Cancel. */
  actions: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, onSubmit, actions, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={(event) => (event.preventDefault(), onSubmit?.())}>
        <h2>{title}</h2>
        {children}
        <footer>
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          {actions}
        </footer>
      </form>
    </dialog>
  );
}
