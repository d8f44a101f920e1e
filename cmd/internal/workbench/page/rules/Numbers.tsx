import { useLayoutEffect, useState } from "preact/hooks";
import { Card } from "../parts/Card";
import { Input } from "../parts/Input";
import { heading, words } from "../parts/words";
import { perform } from "../state/commands";
import { wantsEncounter } from "../state/saving";
import { isEditingBase, rulesAfter, rulesBefore, rulesPath } from "../state/setup";
import { dialsOf, isFixed, numberOf, scaleOf, spell, tune } from "./dials";
import type { Dial } from "./dials";

interface Props {
  usual: Dial;
  text: string;
  /** The house rule declares it, so there is no value to go back to. */
  isOwn: boolean;
}

function Row({ usual, text, isOwn }: Props) {
  // What the user has just set, until the rules have been read again and say the same.
  const [pending, setPending] = useState<{ text: string; isWritten: boolean }>();
  const { stale, error } = rulesAfter.value;
  useLayoutEffect(() => void (pending?.isWritten && !stale && setPending(undefined)), [pending, stale, error]);
  const [first] = useState(usual);

  const shown = pending?.text ?? text;
  const isUsual = (value: string) => value === usual.text || numberOf(value) === numberOf(usual.text);
  async function set(value: string) {
    const path = rulesPath.value;
    const mine = { text: value || usual.text, isWritten: false };
    const isPutBack = !isOwn && !isEditingBase.value && isUsual(mine.text);
    setPending(mine);
    wantsEncounter.value = false; // so that the change is seen, and can be undone
    const worked = path && (await perform(() => tune(path, usual.name, mine.text, isPutBack)));
    setPending((latest) => (latest !== mine ? latest : worked ? { ...mine, isWritten: true } : undefined));
  }

  const scale = scaleOf(isOwn ? first : usual);
  const steps = scale && Math.round(numberOf(shown) * scale.per);
  const name = heading(usual.name);
  return (
    <li class={isUsual(shown) ? "dial" : "dial changed"}>
      <h4>{name}</h4>
      {!isUsual(shown) && (
        <button class="link" aria-label={`Reset ${words(usual.name)} to ${usual.text}`} title="Put it back" onClick={() => set(usual.text)}>
          was {usual.text}
        </button>
      )}
      <Input label={`${name}, as text`} type={usual.type} value={shown} onChange={set} />
      {usual.doc && <p class="hint">{usual.doc}</p>}
      {scale && steps !== undefined && !Number.isNaN(steps) && (
        <input
          type="range"
          aria-label={name}
          aria-valuetext={shown}
          min={Math.min(scale.min, steps)}
          max={Math.max(scale.max, steps)}
          value={steps}
          onInput={(event) => set(spell(event.currentTarget.valueAsNumber, scale, usual))}
        />
      )}
    </li>
  );
}

const lineOf = (dial: Dial) => Number(dial.place.split(":").at(-1));
const topicOf = (dial: Dial) => heading(dial.place.replace(/^.*[/@]|\.rules:.*$/gi, "").replaceAll("-", " "));

/** Fields and sliders that write the house rule, under the names of the files that they come from. */
export function Numbers() {
  const [search, setSearch] = useState("");
  const usual = new Map(dialsOf(rulesBefore.value.value).map((dial) => [dial.name, dial]));
  const { value: current, error } = rulesAfter.value;
  const rows = dialsOf(rulesBefore.value.value && current)
    .map((dial): Props => ({ usual: usual.get(dial.name) ?? dial, text: dial.text, isOwn: !usual.has(dial.name) }))
    .filter(({ usual }) => isFixed(usual) && `${words(usual.name)} ${usual.name} ${usual.doc} ${topicOf(usual)}`.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
  const topics = [...new Set(rows.map((row) => topicOf(row.usual)))];
  return (
    <Card title="Change a number" class="numbers">
      <input type="search" aria-label="Find a number" placeholder="Find a number" value={search} onInput={(event) => setSearch(event.currentTarget.value)} />
      <div class={error ? "scroll stale" : "scroll"}>
        {topics.map((topic) => (
          <div key={topic}>
            <h3>{topic}</h3>
            <ul>
              {rows
                .filter((row) => topicOf(row.usual) === topic)
                .sort((a, b) => lineOf(a.usual) - lineOf(b.usual))
                .map((row) => (
                  <Row key={`${rulesPath.value} ${row.usual.name}`} {...row} />
                ))}
            </ul>
          </div>
        ))}
        {error && !current && <p class="hint">The numbers will be here once the mistake in the rules is mended.</p>}
        {current && rulesBefore.value.value && rows.length === 0 && <p class="hint">{search ? "No number matches that." : "These rules name no numbers."}</p>}
      </div>
    </Card>
  );
}
