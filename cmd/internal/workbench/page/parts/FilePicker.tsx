import { useRef } from "preact/hooks";
import { bringIn } from "../state/bringing";
import { perform } from "../state/commands";

export function FilePicker({ label, accept }: { label: string; accept: string }) {
  const input = useRef<HTMLInputElement>(null);
  const open = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const picked = [...(currentTarget.files ?? [])];
    currentTarget.value = ""; // so that the same file can be picked again
    if (picked.length > 0) void perform(() => bringIn(picked));
  };
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input ref={input} type="file" hidden multiple accept={accept} onChange={open} />
    </>
  );
}
