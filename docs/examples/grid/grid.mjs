// The game of main.go, from Node. A function cannot cross into the engine, so it sends the distances when somebody has moved.
import { readFileSync } from "node:fs";
import { load } from "clinch";

/** @typedef {{id: string, side: string, x: number, y: number, reach: number, grit: number}} Unit */

/** Who comes in as each round begins. @type {Record<number, Unit[]>} */
const waves = {
  1: [
    { id: "archer", side: "town", x: 0, y: 0, reach: 5, grit: 3 },
    { id: "guard", side: "town", x: 1, y: 2, reach: 1, grit: 5 },
    { id: "orc-1", side: "horde", x: 6, y: 1, reach: 1, grit: 3 },
  ],
  3: [
    { id: "orc-2", side: "horde", x: 7, y: 0, reach: 1, grit: 3 },
    { id: "orc-3", side: "horde", x: 7, y: 3, reach: 3, grit: 2 },
  ],
};
const goal = "sum(x.wounds + (if down(x) then 2 else 0) for x in everyone if not allied(x, actor))";
const files = Object.fromEntries(["arena.rules", "fog.rules"].map((name) => [name, readFileSync(new URL(name, import.meta.url), "utf8")]));

const clinch = await load();
const started = clinch.call("start", { rules: "./arena.rules", files, seed: 7, hosted: true });
const fight = started.fight;
let status = started.status;
/** In the order of their turns. @type {Unit[]} */
let units = [];

/** @param {Unit} a @param {Unit} b */
const distance = (a, b) => Math.min(Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)), 20);
/** @param {Unit} unit */
const isDown = (unit) => status.combatants.some(({ id, defeat }) => id === unit.id && defeat);
const distances = () =>
  units.flatMap((a) => units.filter((b) => a !== b).map((b) => ({ set: { field: "distance", who: a.id, with: b.id, value: distance(a, b) } })));

/** Prints a step, and carries out what the rules ask of the map. @param {import("clinch").Stepped} step */
function tell(step) {
  status = step.status;
  for (const line of step.account) console.log("  ".repeat(line.depth) + line.text);
  for (const pushed of emitted(step.events)) {
    const [actor, target] = (pushed.args ?? []).map(({ value }) => units.find(({ id }) => id === value));
    if (actor && target) move(target, actor, -1);
  }
}

/** @param {import("clinch").Event[]} events @returns {import("clinch").Event[]} */
function emitted(events) {
  return events.flatMap((event) => (event.kind === "emit" ? [event] : emitted(event.parts ?? [])));
}

/** Takes a unit a square toward another, or with -1 away from it. @param {Unit} unit @param {Unit} other @param {number} direction */
function move(unit, other, direction) {
  const [x, y] = [unit.x + direction * Math.sign(other.x - unit.x), unit.y + direction * Math.sign(other.y - unit.y)];
  if (units.some((at) => at.x === x && at.y === y && !isDown(at))) return;
  Object.assign(unit, { x, y });
  console.log(`${unit.id} is now at ${x},${y}`);
  clinch.call("apply", { fight, changes: distances() });
}

/** Has a unit close in on the nearest foe, and then make its best move. @param {Unit} unit */
function play(unit) {
  const [nearest] = units.filter((other) => other.side !== unit.side && !isDown(other)).sort((a, b) => distance(unit, a) - distance(unit, b));
  if (isDown(unit) || !nearest) return;
  tell(clinch.call("beginTurn", { fight, who: unit.id }));
  if (distance(unit, nearest) > unit.reach) move(unit, nearest, 1);
  tell(clinch.call("act", { fight, actions: clinch.call("pick", { fight, who: unit.id, goal }).do }));
}

for (let round = 1; round <= 3 || new Set(units.filter((unit) => !isDown(unit)).map(({ side }) => side)).size > 1; round++) {
  tell(clinch.call("beginRound", { fight }));
  const wave = waves[round] ?? [];
  units = [...wave, ...units];
  const arrivals = wave.map((unit) => ({ add: { who: unit.id, sheet: unit, lenient: true } }));
  status = clinch.call("apply", { fight, changes: [...arrivals, ...distances()] }).status;
  if (round === 4) {
    const { dropped } = clinch.call("reload", { fight, files, rules: ["./arena.rules", "./fog.rules"] });
    console.log("Fog rolls in. Values dropped:", dropped.length);
  }
  units.forEach(play);
}
tell(clinch.call("end", { fight }));
console.log("winner:", status.winner);
