import { useEffect, useRef } from "preact/hooks";
import { Trouble } from "../parts/Card";
import { Working } from "../parts/Working";
import { coaching } from "../state/best";
import { perform } from "../state/commands";
import { download } from "../state/folder";
import { adjust, game, habits, hasOtherRules, isUnderWay, now, obstacle, restart, setHabits, takeUpRules } from "../state/game";
import { moves, wantsAdvice } from "./actor";
import { Diagram } from "./Diagram";
import { Log } from "./Log";
import { PastFights, Unfinished } from "./PastFights";
import { Sheets } from "./Sheets";
import { Turn } from "./Turn";

function Switch({ label, habit }: { label: string; habit: keyof typeof habits.value }) {
  const set = isUnderWay.value ? now.value?.table : habits.value;
  const isImplied = habit === "askChoices" && !!set?.realDice;
  const isOn = isImplied || !!set?.[habit];
  return (
    <label class="check">
      <input type="checkbox" checked={isOn} disabled={isImplied} onChange={() => perform(() => setHabits({ [habit]: !isOn }))} />
      {label}
    </label>
  );
}

const Asides = () => (
  <>
    <Trouble text={obstacle.value} />
    {coaching.progress.value?.task === "learning" && <Working work={coaching} />}
    <Unfinished />
    {game.value?.unsaved && (
      <p class="row aside trouble">
        <span>This fight is not saved: {game.value.unsaved}</span>
        <button onClick={() => download("fight.json", JSON.stringify(now.value?.state))}>Download it</button>
      </p>
    )}
    {hasOtherRules.value && (
      <p class="row aside">
        <span>This fight keeps its own rules, which differ from those on the bench.</span>
        <button onClick={() => perform(takeUpRules)}>Use the bench's rules</button>
      </p>
    )}
  </>
);

let beganOnButton = false;

/** The second click of a double click would land on whatever the first has brought up, and take the keyboard's focus from its default. */
function ignoreSecondClick(event: MouseEvent) {
  if (event.type === "mousedown" && event.detail === 1) beganOnButton = !!(event.target as Element).closest("button");
  if (event.detail !== 2 || !beganOnButton) return;
  event.stopPropagation();
  event.preventDefault();
}

export function TableView() {
  const position = now.value;
  const middle = useRef<HTMLDivElement>(null);
  // The button that made a move is often gone afterward. The keyboard then goes on from the turn, not the top of the page.
  useEffect(() => {
    if (isUnderWay.value && document.activeElement === document.body) middle.current?.focus({ preventScroll: true });
  }, [position, moves.value.value]);
  // On a narrow screen the move may have been far down the list, and what comes next is at its top.
  useEffect(() => middle.current?.closest("main")?.scrollTo({ top: 0 }), [position?.status.round, position?.status.turn, position?.question?.text]);
  return (
    <main class="table">
      <div class="record">
        <div class="row">
          <button disabled={!isUnderWay.value || !position?.table?.canUndo} onClick={() => perform(() => adjust("undo", {}))}>
            Undo
          </button>
          <button disabled={!position?.table?.canRedo} onClick={() => perform(() => adjust("redo", {}))}>
            Redo
          </button>
          <button disabled={!isUnderWay.value} onClick={() => perform(restart)}>
            Start again
          </button>
          <PastFights />
        </div>
        {game.value && <Log game={game.value} />}
      </div>
      <div class="middle" ref={middle} tabIndex={-1} onMouseDownCapture={ignoreSecondClick} onClickCapture={ignoreSecondClick}>
        <Asides />
        <div class="row habits">
          <Switch label="We roll real dice" habit="realDice" />
          <Switch label="Ask us at each choice" habit="askChoices" />
          <label class="check">
            <input type="checkbox" checked={wantsAdvice.value} onChange={() => (wantsAdvice.value = !wantsAdvice.value)} />
            Advise us
          </label>
        </div>
        {position ? <Turn position={position} /> : !obstacle.value && <p class="hint">Setting the table…</p>}
        {position && <Diagram status={position.status} />}
      </div>
      <Sheets combatants={position?.status.combatants ?? []} acting={position?.status.turn} />
    </main>
  );
}
