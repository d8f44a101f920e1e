// The words of the Balance view.
import { sideName, words } from "../parts/words";
import { scene } from "../state/setup";

/** A maneuver, or one of its options. */
export interface Move {
  maneuver?: string;
  option?: string;
}

export const moveName = ({ maneuver = "", option }: Move) => words(option ? `${maneuver} (${option.replace("=", " ")})` : maneuver);

export const isSameMove = (a: Move, b: Move) => a.maneuver === b.maneuver && a.option === b.option;

export const nameOf = (side: string) => sideName(side, scene.value.value?.combatants);

/** What follows a figure that has a margin. */
export const giveOrTake = (margin: number | undefined, scale = 100, places = 1) =>
  margin ? ` ± ${Math.max(10 ** -places, scale * margin).toFixed(places)}` : "";

export const inPoints = (share: number, margin?: number) => (100 * share).toFixed(1) + giveOrTake(margin);

export const times = (perFight: number, margin?: number) => perFight.toFixed(2) + giveOrTake(margin, 1, 2);
