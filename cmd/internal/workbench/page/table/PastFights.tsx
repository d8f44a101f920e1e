import { signal } from "@preact/signals";
import { Trouble } from "../parts/Card";
import { Dialog } from "../parts/Dialog";
import { someOf } from "../parts/words";
import { isStatic } from "../service/call";
import { perform } from "../state/commands";
import { fights } from "../state/fights";
import type { Summary } from "../state/fights";
import { download } from "../state/folder";
import { game, isUnderWay, resume } from "../state/game";
import { live } from "../state/live";
import { attempt } from "../state/notice";
import { encounter, view } from "../state/setup";

const isListing = signal(false);

const past = live({
  question: () => (view.value === "table" ? [isListing.value, isUnderWay.value] : undefined),
  answer: () => fights.list(),
});

const timeOf = ({ changed }: Summary) => new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function Row({ fight }: { fight: Summary }) {
  const { name, title, round, over } = fight;
  return (
    <li>
      <span>
        <strong>{title || name}</strong> {someOf(fight.combatants)}
        <br />
        <span class="hint">
          {over ? "Ended in round" : "Round"} {round} · {timeOf(fight)}
          {name === game.value?.kept?.name && " · at the table"}
        </span>
      </span>
      <button type="button" class="link" onClick={() => attempt(async () => download(name, JSON.stringify((await fights.read(name)).state)))}>
        Download
      </button>
      <button type="button" onClick={() => ((isListing.value = false), perform(() => resume(name)))}>
        Open
      </button>
    </li>
  );
}

export function PastFights() {
  const { value, error } = past.value;
  return (
    <>
      <button onClick={() => (isListing.value = true)}>Past fights…</button>
      {isListing.value && (
        <Dialog title="Past fights" cancel="Close" onClose={() => (isListing.value = false)}>
          <p class="hint">
            Every fight is saved after each step, {isStatic ? "in this browser. “clinch play” opens one that you download." : "along with those of “clinch play”."}
          </p>
          <Trouble text={error} />
          <ul class="listed">{value?.map((fight) => <Row key={fight.name} fight={fight} />)}</ul>
          {value?.length === 0 && <p>There are none yet.</p>}
        </Dialog>
      )}
    </>
  );
}

/** In another browser, or after "clinch play", the encounter's last fight may be waiting. */
export function Unfinished() {
  const last = past.value.value?.find(({ title }) => title === encounter.value);
  if (isUnderWay.value || !last || last.over) return null;
  return (
    <p class="row aside">
      <span>
        A fight of {someOf(last.combatants)} was left in round {last.round} on {timeOf(last)}.
      </span>
      <button onClick={() => perform(() => resume(last.name))}>Go on with it</button>
    </p>
  );
}
