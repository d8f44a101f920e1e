import type { Question, Status } from "clinch";
import { useEffect, useRef, useState } from "preact/hooks";
import { Card } from "../parts/Card";
import { heading, sideName, words } from "../parts/words";
import { declared, play, restart } from "../state/game";
import { actor, declaring, inRounds, standing, take } from "./actor";
import { Moves } from "./Moves";

/** One line of text, which is cleared once it has been taken. */
function Entry(props: { label: string; button: string; takesFocus?: boolean; onEnter(text: string): Promise<boolean> }) {
  const [text, setText] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void (props.takesFocus && input.current?.focus()), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (await props.onEnter(text)) setText("");
  };
  return (
    <form class="row entry" onSubmit={submit}>
      <input ref={input} type="text" required spellcheck={false} aria-label={props.label} placeholder={props.label} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      <button>{props.button}</button>
    </form>
  );
}

function Asking({ question }: { question: Question }) {
  const answer = (given?: string) => play("answer", { answer: given });
  return (
    <Card title={question.dice ? "Roll the dice" : "Choose"} class="turn">
      <p class="question">{question.text}</p>
      <div class="row">
        {question.dice ? (
          <>
            <Entry label={`The total, from ${question.min ?? 0} to ${question.max ?? 0}`} button="Enter" takesFocus onEnter={answer} />
            <button onClick={() => answer()}>Roll for me</button>
          </>
        ) : (
          question.answers?.map((choice) => (
            <button class={choice === question.default ? "primary" : ""} onClick={() => answer(choice)}>
              {{ true: "Yes", false: "No" }[choice] ?? heading(choice)}
            </button>
          )) ?? <Entry label="The answer" button="Enter" takesFocus onEnter={answer} />
        )}
      </div>
    </Card>
  );
}

function Declarations() {
  return (
    <>
      <div class="row">
        {standing.value.map(({ id, name }) => (
          <button class="tab" aria-pressed={id === actor.value?.id} onClick={() => (declaring.value = id)}>
            {name}
          </button>
        ))}
        <span class="hint">Whoever declares nothing follows a tactic.</span>
      </div>
      <ul class="row declared" aria-label="Declared">
        {declared.value.map((action, i) => (
          <li>
            <button title="Take it back" onClick={() => (declared.value = declared.value.toSpliced(i, 1))}>
              {words(action)} ×
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

/** What the fight is waiting for. */
export function Turn({ status, question }: { status: Status; question: Question | undefined }) {
  if (question) return <Asking question={question} />;
  if (status.over) {
    return (
      <Card title={status.winner ? `The winner is ${sideName(status.winner, status.combatants)}` : "Nobody is left"} class="turn">
        <div class="row">
          <button class="primary" onClick={restart}>
            Fight again
          </button>
        </div>
      </Card>
    );
  }
  const auto = (
    <button class="primary" onClick={() => play("auto", { actions: declared.value })}>
      {inRounds.value ? "Play the round" : "Follow the tactic"}
    </button>
  );
  const typed = (action: string) => (inRounds.value ? play("auto", { actions: [...declared.value, action] }) : take(action));
  return (
    <Card title={`Round ${status.round}: ${inRounds.value ? "declare actions" : `${actor.value?.name} to act`}`} class="turn" aside={auto}>
      {inRounds.value && <Declarations />}
      <Moves />
      <Entry label={`Or type an action, such as ${actor.value?.id} pass`} button="Do it" onEnter={typed} />
    </Card>
  );
}
