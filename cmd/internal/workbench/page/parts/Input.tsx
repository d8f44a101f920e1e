import type { InspectType } from "clinch";
import { useRef, useState } from "preact/hooks";
import { whileTyping } from "../state/commands";
import { words } from "./words";

interface Props {
  label: string;
  type: InspectType | undefined;
  value: string;
  /** What an empty value stands for. */
  placeholder?: string;
  /** Settles once the value has been taken or refused. Either way, the control then shows `value` again. */
  onChange(value: string): Promise<unknown> | void;
}

/** The control that suits a type of the rules. Whether a value is allowed is for the service to say. */
export function Input({ label, type, value, placeholder, onChange }: Props) {
  const [typed, setTyped] = useState<string>();
  const commit = async (next: string) => {
    setTyped(next);
    await onChange(next.trim());
    setTyped((latest) => (latest === next && !isTyping.current ? undefined : latest));
  };
  // Typing is finished by Enter, by leaving the field, or by any command, such as Ctrl-S.
  const isTyping = useRef(false);
  const finish = (field: HTMLInputElement) => {
    if (!isTyping.current) return;
    isTyping.current = false;
    whileTyping(undefined);
    void commit(field.value);
  };
  const onInput = ({ currentTarget: field }: { currentTarget: HTMLInputElement }) => {
    isTyping.current = true;
    whileTyping(() => finish(field));
    setTyped(field.value);
  };
  const shown = typed ?? value;
  if (type?.kind === "bool") {
    return <input type="checkbox" aria-label={label} checked={shown === "true"} onChange={(event) => commit(String(event.currentTarget.checked))} />;
  }
  if (type?.members) {
    return (
      <select aria-label={label} value={shown} onChange={(event) => commit(event.currentTarget.value)}>
        {!type.members.includes(value) && <option value={value}>{value || placeholder}</option>}
        {type.members.map((member) => (
          <option value={member}>{words(member)}</option>
        ))}
      </select>
    );
  }
  return (
    <input
      type="text"
      class={`value ${type?.kind ?? "text"}`}
      aria-label={label}
      spellcheck={false}
      placeholder={placeholder}
      value={shown}
      onInput={onInput}
      onKeyDown={(event) => event.key === "Enter" && finish(event.currentTarget)}
      onBlur={(event) => finish(event.currentTarget)}
    />
  );
}
