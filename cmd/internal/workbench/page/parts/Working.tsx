import { figuring, workLonger } from "../state/best";
import type { Refined, Work } from "../state/best";
import type { Live } from "../state/live";

const tasks = { learning: "Learning best play", calculating: "Playing it out", weighing: "Weighing the moves" };

export function Working({ work }: { work: Work }) {
  const progress = work.progress.value;
  const label = progress ? tasks[progress.task] : "Looking for best play";
  return (
    <p class="row working">
      <span class="hint">{label}…</span>
      {progress ? <progress key="known" aria-label={label} value={progress.done} /> : <progress aria-label={label} />}
      <button onClick={() => work.stop()}>Stop</button>
    </p>
  );
}

/** The progress of some figures under best play or, once that has stopped short, a way to go on. */
export function Refining({ answers }: { answers: Live<Refined<object>>[] }) {
  if (answers.some(({ awaited, rough }) => awaited || rough)) return <Working work={figuring} />;
  if (!answers.some(({ value, error }) => value?.canImprove || error)) return null;
  return (
    <p class="row">
      <button onClick={workLonger}>{answers.some(({ error }) => error) ? "Try again" : "Work longer, for a smaller margin"}</button>
    </p>
  );
}
