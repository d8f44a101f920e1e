import type { Bond, Standing, Status } from "clinch";
import { Card } from "../parts/Card";
import { words } from "../parts/words";
import { unrelate } from "../state/cast";
import { perform } from "../state/commands";
import { fightRules } from "../state/game";
import { nameOf } from "./actor";

const width = 400;
const radius = 24;
/** Beyond this many, only those who are in a relation are drawn, and the list alone says what each arrow is. */
const few = 3;
const mostDrawn = 8;

type Point = { x: number; y: number };

const shortened = (name: string) => ([...name].length > 16 ? [...name].slice(0, 15).join("") + "…" : name);

/** Bends to its own left, so that two who hold each other have an arrow each. */
function Arrow({ from, to, bonds, isLabeled }: { from: Point; to: Point; bonds: Bond[]; isLabeled: boolean }) {
  const distance = Math.hypot(to.x - from.x, to.y - from.y);
  const bend = bonds.every((bond) => bond.mutual) ? 0 : Math.min(44, distance / 5);
  const control = { x: (from.x + to.x) / 2 + (bend * (to.y - from.y)) / distance, y: (from.y + to.y) / 2 - (bend * (to.x - from.x)) / distance };
  const edge = ({ x, y }: Point) => {
    const share = (radius + 6) / Math.hypot(control.x - x, control.y - y);
    return `${x + share * (control.x - x)} ${y + share * (control.y - y)}`;
  };
  const verbOf = ({ name }: Bond) => words(fightRules.value.value?.relations.find((relation) => relation.name === name)?.verb ?? name);
  return (
    <g class="bond">
      <path d={`M ${edge(from)} Q ${control.x} ${control.y} ${edge(to)}`} marker-end={bend ? "url(#tip)" : undefined} />
      <text x={(from.x + to.x) / 5 + 0.6 * control.x} y={(from.y + to.y) / 5 + 0.6 * control.y}>
        {isLabeled && bonds.map(verbOf).join(", ")}
      </text>
    </g>
  );
}

function Picture({ status, drawn }: { status: Status; drawn: Standing[] }) {
  const height = drawn.length > 4 ? 340 : drawn.length > 2 ? 220 : 100;
  const placeOf = (id: string): Point => {
    // In a ring nobody is halfway up, so each name can go on the outside, clear of the arrows.
    const angle = (2 * Math.PI * drawn.findIndex((who) => who.id === id)) / drawn.length + (drawn.length > few ? Math.PI / drawn.length / (1 + (drawn.length % 2)) : 0);
    return { x: width / 2 - 130 * Math.cos(angle), y: height / 2 - 8 - (height / 2 - (drawn.length > few ? 46 : 36)) * Math.sin(angle) };
  };
  const pairs = drawn.flatMap((from) => drawn.map((to) => ({ from, to, bonds: status.relations.filter((bond) => bond.who === from.id && bond.with === to.id) })));
  return (
    <svg viewBox={`0 0 ${width} ${height}`} style={{ maxHeight: `${1.15 * height}px` }} aria-hidden="true">
      <marker id="tip" viewBox="0 0 10 10" refX="7" refY="5" markerWidth="5" markerHeight="5" orient="auto">
        <path d="M0 0L10 5L0 10z" />
      </marker>
      {pairs.map(({ from, to, bonds }) => bonds.length > 0 && from !== to && <Arrow from={placeOf(from.id)} to={placeOf(to.id)} bonds={bonds} isLabeled={drawn.length <= few} />)}
      {drawn.map(({ id, name, defeat }) => (
        <g class={`figure ${defeat ? "out" : ""} ${id === status.turn ? "acting" : ""}`} transform={`translate(${placeOf(id).x} ${placeOf(id).y})`}>
          <circle r={radius} />
          <text class="initial">{[...name][0]?.toUpperCase()}</text>
          <text y={drawn.length > few && placeOf(id).y < height / 2 - 9 ? -radius - 10 : radius + 13}>{shortened(nameOf(id))}</text>
        </g>
      ))}
    </svg>
  );
}

const detailsOf = (bond: Bond) =>
  bond.fields.flatMap(({ name, value, hidden }) => (value === false || hidden ? [] : [value === true ? words(name) : words(`${name} ${value}`)])).join(" · ");

/** Who stands in what relation to whom, as a picture and as a list. */
export function Diagram({ status }: { status: Status }) {
  const isRelated = ({ id }: Standing) => status.relations.some((bond) => bond.who === id || bond.with === id);
  const drawn = status.combatants.length > few ? status.combatants.filter(isRelated) : status.combatants;
  if (drawn.length === 0) return null;
  return (
    <Card title="Who has whom" class="diagram">
      {drawn.length <= mostDrawn && <Picture status={status} drawn={drawn} />}
      <ul>
        {status.relations.map((bond) => (
          <li>
            {bond.text} <span class="hint">{detailsOf(bond)}</span>
            <button class="link" aria-label={`End: ${bond.text}`} onClick={() => perform(() => unrelate(bond))}>
              end
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
