import type { BalanceFindings, BalanceReply } from "clinch";
import { Card } from "../parts/Card";
import { listOf, percent, words } from "../parts/words";
import { labels } from "../state/setup";
import { inPoints, isSameMove, moveName, nameOf, times } from "./terms";
import type { Move } from "./terms";

const reasons = { worse: "Never worth it", tied: "Never needed, though at times as good as the best", unreached: "Never legal where best play goes" };

function notesOn({ crowding, never, uses, choices }: BalanceFindings, side: string): string[] {
  const own = <T extends { who: string }>(list: T[]) => list.filter(({ who }) => who === side);
  const listed = (title: string, moves: Move[]) => (moves.length > 0 ? [`${title}: ${listOf(moves.map(moveName))}.`] : []);
  const unused = own(never).filter((move) => !move.option || !own(never).some((other) => other.maneuver === move.maneuver && !other.option));
  return [
    ...own(crowding).map((move) => `Crowds out the rest: ${moveName(move)}, taken ${percent(move.share, 0)} of the times that there is a choice.`),
    ...listed("Never made, but having it holds the foe back", own(uses).filter(({ perFight, worth }) => perFight === 0 && worth > 0)),
    ...Object.entries(reasons).flatMap(([reason, title]) => listed(title, unused.filter((move) => move.reason === reason))),
    ...own(choices).map(({ choice, answer, perFight, perFightMargin }) => `Answers ${words(choice)} with ${words(answer)} ${times(perFight, perFightMargin)} times a fight.`),
  ];
}

/** How often a side makes each move under best play, and what it would lose without it. */
export function Uses({ report, side }: { report: BalanceReply; side: string }) {
  const columns = [...(report.before ? [report.before] : []), report].map(({ uses }) => uses.filter(({ who }) => who === side));
  const matters = columns.toReversed().flat().filter(({ perFight, worth }) => perFight > 0 || worth > 0);
  const moves = [...Map.groupBy(matters, ({ maneuver }) => maneuver).values()].flat().filter((move, i, all) => all.findIndex((other) => isSameMove(move, other)) === i);
  const isNew = (move: Move) => report.added?.some((added) => isSameMove(added, move));
  return (
    <Card title={`The moves of ${nameOf(side)}`} class="uses">
      <div class="wide">
        <table>
          <thead>
            {report.before && (
              <tr>
                <td />
                {[labels.value.before, labels.value.after].map((label) => (
                  <th scope="colgroup" colSpan={2}>{label}</th>
                ))}
              </tr>
            )}
            <tr>
              <td />
              {columns.flatMap(() => ["A fight", "Worth"]).map((title) => (
                <th scope="col" class="hint">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {moves.map((move) => (
              <tr>
                <th scope="row" class={move.option ? "option" : ""}>
                  {moveName(move)} {isNew(move) && <span class="change">new</span>}
                </th>
                {columns.flatMap((uses) => {
                  const use = uses.find((other) => isSameMove(move, other));
                  return [<td>{use ? times(use.perFight, use.perFightMargin) : "–"}</td>, <td>{use ? inPoints(use.worth, use.margin) : "–"}</td>];
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="notes">
        {notesOn(report, side).map((note) => (
          <p>{note}</p>
        ))}
      </div>
      <p class="hint">Worth is the points of its chance that the side would lose without the move, once both sides had adapted.</p>
    </Card>
  );
}
