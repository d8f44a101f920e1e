import type { Line } from "clinch";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Card } from "../parts/Card";
import { Lines } from "../parts/Lines";
import type { Game, Working } from "../state/game";

/** How many lines are shown at first, and how many more at each asking. */
const page = 200;

/** The log from some line on, cut where the page knows the working behind it. */
function stretchesOf(log: Line[], workings: Working[], start: number): Working[] {
  const stretches: Working[] = [];
  let at = start;
  const fillTo = (end: number) => at < end && stretches.push({ from: at, plain: log.slice(at, end), why: [] });
  for (const working of workings) {
    if (working.from < at || !working.plain.every(({ text }, i) => log[working.from + i]?.text === text)) continue;
    fillTo(working.from);
    stretches.push(working);
    at = working.from + working.plain.length;
  }
  fillTo(log.length);
  return stretches;
}

function Stretch({ plain, why }: Working) {
  const [isOpen, setOpen] = useState(false);
  const hasMore = why.length > plain.length;
  return (
    <li>
      {hasMore && (
        <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "less" : "why?"}
        </button>
      )}
      <Lines lines={isOpen && hasMore ? why : plain} />
    </li>
  );
}

export function Log({ game: { position, workings } }: { game: Game }) {
  const [shown, setShown] = useState(page);
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => list.current?.scrollTo({ top: list.current.scrollHeight }), [position]);
  const log = position.table?.log ?? [];
  const start = Math.max(0, Math.min(log.length - shown, ...workings.slice(-2).map(({ from }) => from)));
  return (
    <Card title="What happened" class="log">
      <ol ref={list} class="scroll" tabIndex={0} aria-live="polite" aria-label="The fight so far">
        {start > 0 && (
          <li>
            <button onClick={() => setShown(log.length - start + page)}>Show earlier</button>
          </li>
        )}
        {stretchesOf(log, workings, start).map((stretch) => (
          <Stretch key={stretch.from} {...stretch} />
        ))}
        {position.soFar && <Stretch from={log.length} plain={position.soFar} why={position.whySoFar ?? []} />}
        {log.length <= 1 && !position.soFar && <li class="hint">Pick a move, and every roll is told here.</li>}
      </ol>
    </Card>
  );
}
