import { playOf } from "../odds/Basis";
import { Trouble } from "../parts/Card";
import { marginOf, percent, points, words } from "../parts/words";
import { advice, takeAll, wantsAdvice } from "./actor";

const mostShown = 5;

/** The moves that best play makes here, and the next best, each with the chance of winning after it. */
export function Advice() {
  const { value, stale, error } = advice.value;
  if (!wantsAdvice.value) return null;
  if (error) return <Trouble text={error} />;
  if (!value) return <p class="hint">Asking best play…</p>;
  const made = value.prospects.filter(({ share }) => share).length;
  const margin = Math.max(0, ...value.prospects.map(({ win, interval }) => marginOf({ value: win, interval })));
  return (
    <section class={stale ? "advice stale" : "advice"} aria-label="Advice">
      <ol>
        {value.prospects.slice(0, Math.max(made, mostShown)).map(({ do: actions, win, share }) => (
          <li>
            <button disabled={stale} onClick={() => takeAll(actions, value.who)}>
              <span>{words(actions.join(", "))}</span>
              {!!share && <strong>{made > 1 ? `${percent(share, 0)} of the time` : "best"}</strong>}
              <data>{percent(win, value.best === "solved" ? 1 : 0)}</data>
            </button>
          </li>
        ))}
      </ol>
      <p class="hint">
        The chance of winning after each, with a draw as half.{" "}
        {value.best === "solved" ? "Best play is solved." : `Best play is learned in brief: these are its own estimates, good to ±${points(margin)} for the moves that it makes.`}{" "}
        {playOf(value.players)}
      </p>
    </section>
  );
}
