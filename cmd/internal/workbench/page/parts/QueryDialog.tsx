import { useState } from "preact/hooks";
import { query } from "../state/notice";
import { Trouble } from "./Card";
import { Dialog } from "./Dialog";

type Asked = NonNullable<typeof query.value>;

function Asking({ asked: { title, text, answers, name, trouble, reply } }: { asked: Asked }) {
  const [typed, setTyped] = useState(name ?? "");
  const usual = answers.at(-1) ?? "";
  const buttons = answers.map((answer) =>
    answer === usual ? (
      <button class="primary" autofocus={name === undefined}>
        {answer}
      </button>
    ) : (
      <button type="button" onClick={() => reply({ answer, name: typed })}>
        {answer}
      </button>
    ),
  );
  return (
    <Dialog title={title} onClose={() => reply()} onSubmit={() => reply({ answer: usual, name: typed })} actions={buttons}>
      <p>{text}</p>
      {name !== undefined && <input type="text" aria-label="File name" required value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />}
      <Trouble text={trouble} />
    </Dialog>
  );
}

/** The question that a command is waiting on. */
export const QueryDialog = () => (query.value ? <Asking key={query.value} asked={query.value} /> : null);
