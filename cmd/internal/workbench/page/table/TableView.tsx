import type { Signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Trouble } from "../parts/Card";
import { askChoices, game, isOutOfDate, isUnderWay, now, opening, restart, typedDice, undo } from "../state/game";
import { base } from "../state/setup";
import { moves } from "./actor";
import { Diagram } from "./Diagram";
import { Log } from "./Log";
import { Sheets } from "./Sheets";
import { Turn } from "./Turn";

const Switch = ({ label, setting }: { label: string; setting: Signal<boolean> }) => (
  <label class="check">
    <input type="checkbox" checked={setting.value} onChange={(event) => (setting.value = event.currentTarget.checked)} />
    {label}
  </label>
);

export function TableView() {
  const moment = now.value;
  const middle = useRef<HTMLDivElement>(null);
  // The button that made a move is often gone afterward. The keyboard then goes on from the turn, not the top of the page.
  useEffect(() => {
    if (isUnderWay.value && document.activeElement === document.body) middle.current?.querySelector<HTMLElement>(".turn button")?.focus({ preventScroll: true });
  }, [moment, moves.value.value]);
  return (
    <main class="table">
      <Sheets combatants={moment?.status.combatants ?? []} acting={moment?.status.turn} />
      <div class="middle" ref={middle}>
        <Trouble text={isUnderWay.value ? undefined : (base.value.error ?? opening.value.error)} />
        {isOutOfDate.value && <p class="hint">This fight keeps the rules and sheets that it began with. Start again to use your changes.</p>}
        {moment && <Diagram status={moment.status} />}
        {moment && <Turn status={moment.status} question={moment.question} />}
      </div>
      <div class="record">
        <div class="row">
          <button disabled={!isUnderWay.value} onClick={undo}>
            Undo
          </button>
          <button disabled={!isUnderWay.value} onClick={restart}>
            Start again
          </button>
        </div>
        <div class="row">
          <Switch label="We roll real dice" setting={typedDice} />
          <Switch label="Ask us at each choice" setting={askChoices} />
        </div>
        <Log moments={game.value?.moments ?? []} />
      </div>
    </main>
  );
}
