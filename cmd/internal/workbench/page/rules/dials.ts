// The numbers of a ruleset that can be changed without typing a rule: its thresholds, and its modifiers of a fixed size.
import type { InspectDescription, InspectEntry, InspectType } from "clinch";
import { call } from "../service/call";
import { edit, files, textOf } from "../state/files";

export interface Dial extends InspectEntry {
  type: InspectType;
  text: string;
  /** A modifier is written with its sign. */
  isModifier: boolean;
  divisor?: boolean;
}

const whole = /^[-+]?\d+$/;

export function dialsOf(rules: InspectDescription | undefined): Dial[] {
  if (!rules) return [];
  return [
    ...rules.thresholds.map((threshold) => ({ ...threshold, isModifier: false })),
    ...rules.modifiers.map((modifier) => ({ ...modifier, type: { kind: "int" }, text: modifier.amount, isModifier: true })),
  ];
}

export const isFixed = (dial: Dial) => !dial.isModifier || whole.test(dial.text);

/** Reads 3, 1.5 or 1/3. Anything else is NaN. */
export function numberOf(text: string): number {
  const [, top, bottom = "1"] = /^([-+]?[\d.]+)(?:\s*\/\s*(\d+))?$/.exec(text) ?? [];
  return Number(top) / Number(bottom);
}

/** A slider counts in steps of 1/per. */
export interface Scale {
  min: number;
  max: number;
  per: number;
}

/** Keeps to the declared range, and where that is open, reaches about twice the usual value. A divisor stops short of 0. */
export function scaleOf({ type, text, isModifier, divisor }: Dial): Scale | undefined {
  const usual = numberOf(text);
  if (Number.isNaN(usual) || (type.kind !== "int" && type.kind !== "fraction")) return undefined;
  const denominator = [1, 2, 3, 4, 5, 6, 8, 10, 12, 20].find((d) => Math.abs(usual * d - Math.round(usual * d)) < 1e-9) ?? 100;
  const per = type.kind === "int" ? 1 : denominator * (denominator < 3 ? 4 / denominator : 2);
  const reach = Math.max(2 * Math.abs(usual), type.kind === "int" ? Math.abs(usual) + 4 : 0) || 1;
  const min = Number(type.min?.value ?? (usual < 0 ? -reach : 0));
  const max = Number(type.max?.value ?? (usual < 0 || (usual === 0 && isModifier) ? 0 : reach));
  const scale = { min: Math.ceil(min * per), max: Math.floor(Math.max(max, min + 1) * per), per };
  if (!divisor) return scale;
  return usual < 0 ? { ...scale, max: Math.min(scale.max, -1) } : { ...scale, min: Math.max(scale.min, 1) };
}

export function spell(steps: number, { per }: Scale, dial: Dial): string {
  if (1000 % per === 0) return (dial.isModifier && steps > 0 ? "+" : "") + steps / per;
  const divisor = (a: number, b: number): number => (b === 0 ? Math.abs(a) : divisor(b, a % b));
  const common = divisor(steps, per);
  return common === per ? String(steps / per) : `${steps / common}/${per / common}`;
}

/** The line that was last put back. A slider that is only passing the usual value gets that line again, with its comments. */
let putBack: { name: string; withLine: string; without: string } | undefined;

/** Writes a value into a file. If the file is typed in meanwhile, it starts over. */
export async function tune(path: string, name: string, value: string, usual: boolean): Promise<void> {
  const file = files.peek().get(path);
  if (!file) return;
  const text = putBack?.name === name && putBack.without === textOf(file) ? putBack.withLine : textOf(file);
  const tuned = await call("tune", { text, name, value, usual });
  if (files.peek().get(path) !== file) return tune(path, name, value, usual);
  putBack = usual ? { name, withLine: text, without: tuned.text } : undefined;
  edit(path, tuned.text);
}
