import type { Position, Question } from "clinch";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Card } from "../parts/Card";
import { count, heading, sideName, words } from "../parts/words";
import { perform } from "../state/commands";
import { adjust, isUnderWay, restart, step } from "../state/game";
import { actor, declared, declaredActions, declaring, inRounds, nameOf, play, standing, take } from "./actor";
import { Advice } from "./Advice";
import { Moves } from "./Moves";

/** One line of text, which is cleared when it is entered and comes back if it is refused. */
function Entry(props: { label: string; button: string; isNumeric?: boolean; onEnter(text: string): Promise<boolean> }) {
  const [text, setText] = useState("");
  const field = useRef<HTMLInputElement>(null);
  async function submit(event: Event) {
    event.preventDefault();
    setText("");
    if (!text.trim() || (await props.onEnter(text.trim()))) return;
    setText((typed) => typed || text);
    if (props.isNumeric) requestAnimationFrame(() => field.current?.value === text && field.current.select()); // to be typed over
  }
  return (
    <form class="row entry" onSubmit={submit}>
      <input
        ref={field}
        type="text"
        inputMode={props.isNumeric ? "numeric" : undefined}
        autocapitalize="off"
        spellcheck={false}
        aria-label={props.label}
        placeholder={props.label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button>{props.button}</button>
    </form>
  );
}

function Asking({ question, position: { status, scores } }: { question: Question; position: Position }) {
  const answers = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => answers.current?.querySelector<HTMLElement>("input, .primary")?.focus({ preventScroll: true }), [question]);
  const answer = (given?: string) => play(() => step("answer", { answer: given }));
  const { dice, pool, min = 0, max = 0 } = question;
  const isOfAMove = isUnderWay.value && (inRounds.value || status.turn); // a roll that begins a turn would only be asked for again
  const cancel = isOfAMove && <button onClick={() => play(() => adjust("cancel", {}))}>Cancel</button>;
  return (
    <Card title={dice ? "Roll the dice" : "Choose"} class="turn" aside={cancel}>
      <p class="question">{question.text}</p>
      <div class="row" ref={answers}>
        {dice ? (
          <>
            <Entry label={`${pool ? `${count(pool, "face")}, each` : "Total,"} ${min} to ${max}`} button="Enter" isNumeric={!pool && min >= 0} onEnter={answer} />
            <button onClick={() => answer()}>Roll for me</button>
          </>
        ) : (
          question.answers?.map((choice) => (
            <button key={choice} class={choice === question.default ? "primary" : ""} onClick={() => answer(choice)}>
              {{ true: "Yes", false: "No" }[choice] ?? heading(choice)}
              {scores?.[choice] && <small>{`${words(scores[choice].name ?? "")} ${scores[choice].value}`}</small>}
            </button>
          )) ?? <Entry label="The answer" button="Enter" onEnter={answer} />
        )}
      </div>
    </Card>
  );
}

function Declarer() {
  const mostTabs = 8;
  if (standing.value.length > mostTabs) {
    return (
      <select aria-label="Who declares" value={actor.value?.id} onChange={(event) => (declaring.value = event.currentTarget.value)}>
        {standing.value.map(({ id }) => (
          <option value={id}>{nameOf(id)}</option>
        ))}
      </select>
    );
  }
  return standing.value.map(({ id }) => (
    <button class="tab" aria-pressed={id === actor.value?.id} onClick={() => (declaring.value = id)}>
      {nameOf(id)}
    </button>
  ));
}

const Declarations = () => (
  <>
    <div class="row">
      <Declarer />
      <span class="hint">Whoever declares nothing follows a tactic.</span>
    </div>
    <ul class="row declared" aria-label="Declared">
      {declared.value.map(({ who, action }, i) => (
        <li>
          <button title="Take it back" onClick={() => play(() => adjust("arrange", { declared: declared.value.toSpliced(i, 1) }))}>
            {action ? words(action) : `${nameOf(who)} follows a tactic`} ×
          </button>
        </li>
      ))}
    </ul>
  </>
);

/** What the fight is waiting for. */
export function Turn({ position }: { position: Position }) {
  const { status, question } = position;
  if (question) return <Asking question={question} position={position} />;
  if (status.over) {
    return (
      <Card title={status.winner ? `The winner is ${sideName(status.winner, status.combatants)}` : "Nobody is left"} class="turn">
        <div class="row">
          <button class="primary" onClick={() => perform(restart)}>
            Fight again
          </button>
        </div>
      </Card>
    );
  }
  const auto = (
    <button class="primary" onClick={() => play(() => step("auto", { actions: declaredActions.value }))}>
      {inRounds.value ? "Play the round" : "Follow the tactic"}
    </button>
  );
  return (
    <Card title={`Round ${status.round}: ${inRounds.value ? "declare actions" : `${nameOf(actor.value?.id ?? "")} to act`}`} class="turn" aside={auto}>
      {inRounds.value && <Declarations />}
      <Advice />
      <Moves />
      <Entry label={`Or type an action, such as ${actor.value?.id} pass`} button={inRounds.value ? "Declare" : "Do it"} onEnter={take} />
    </Card>
  );
}
