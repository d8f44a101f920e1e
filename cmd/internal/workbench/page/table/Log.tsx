import { useEffect, useRef, useState } from "preact/hooks";
import { Card } from "../parts/Card";
import { Lines } from "../parts/Lines";
import type { Moment } from "../state/game";

function Entry({ moment }: { moment: Moment }) {
  const [isOpen, setOpen] = useState(false);
  const lines = [...(isOpen ? moment.working : moment.account), ...(moment.soFar ?? [])];
  if (lines.length === 0) return null;
  return (
    <li>
      {moment.working.length > moment.account.length && (
        <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "less" : "why?"}
        </button>
      )}
      <Lines lines={lines} />
    </li>
  );
}

export function Log({ moments }: { moments: Moment[] }) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => list.current?.scrollTo({ top: list.current.scrollHeight }), [moments]);
  return (
    <Card title="What happened" class="log">
      <ol ref={list} class="scroll" tabIndex={0} aria-live="polite" aria-label="The fight so far">
        {moments.map((moment) => (
          <Entry moment={moment} />
        ))}
      </ol>
      {moments.length === 1 && <p class="hint">Pick a move, and every roll is told here.</p>}
    </Card>
  );
}
