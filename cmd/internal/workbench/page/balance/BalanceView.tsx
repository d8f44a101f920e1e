import type { BalanceFindings, BalanceReply } from "clinch";
import { bestOf, ofBoth } from "../odds/Basis";
import { Bar, Key, kinds } from "../odds/Pair";
import { Card, Trouble } from "../parts/Card";
import { count, listOf, percent, words } from "../parts/words";
import { Refining } from "../parts/Working";
import { balance, isExact } from "../state/balance";
import { base, labels } from "../state/setup";
import { giveOrTake, inPoints, isSameMove, moveName, nameOf, times } from "./terms";
import { Uses } from "./Uses";

function Side({ report, who }: { report: BalanceReply; who: string }) {
  const findings = { before: report.before, after: report };
  const usual = report.sides.find((side) => side.who === who)?.usual;
  return (
    <li class="side">
      <h3>{nameOf(who)}</h3>
      {kinds.map((kind) => {
        const side = findings[kind]?.sides.find((side) => side.who === who);
        return (
          side && (
            <div class={`reading ${kind}`}>
              {report.before && <span class="unseen">{labels.value[kind]}</span>}
              <Bar kind={kind} reading={side} />
              <data>{percent(side.value)}</data>
            </div>
          )
        );
      })}
      {usual && (
        <p class="hint">
          The usual tactic wins {percent(usual.value)} against the best reply, so it gives away {inPoints(usual.givesAway, usual.margin)} points.
        </p>
      )}
    </li>
  );
}

/** What each side makes of what the house rule adds. */
const additionsOf = ({ added = [], sides, uses, choices }: BalanceReply) =>
  added.map((addition) => {
    const ofSide = ({ who }: { who: string }) => {
      const use = uses.find((use) => use.who === who && isSameMove(use, addition));
      const answered = choices.some((given) => given.who === who && given.choice === addition.choice);
      if (addition.choice) return `${nameOf(who)} ${answered ? "makes use of it" : "keeps to its default"}`;
      if (!use?.perFight && !use?.worth) return `${nameOf(who)} never uses it`;
      return `${nameOf(who)} uses it ${times(use.perFight, use.perFightMargin)} times a fight, for ${inPoints(use.worth, use.margin)} points`;
    };
    return `New: ${addition.choice ? `the choice ${words(addition.choice)}` : moveName(addition)}. ${sides.map(ofSide).join("; ")}.`;
  });

function methodOf(findings: BalanceFindings): string {
  const { best, fights } = findings;
  const sampled = ` ${best.method === "solved" ? "Answers to choices" : "Counts"} are sampled from ${count(fights, "fight")}.`;
  return bestOf(best).trim() + (isExact(findings) ? "" : sampled);
}

function Summary({ report }: { report: BalanceReply }) {
  const notes = [...additionsOf(report), ...(report.warnings ?? []).slice(0, 3).map(({ message }) => message)];
  return (
    <>
      <ul>
        {report.sides.map(({ who }) => (
          <Side report={report} who={who} />
        ))}
      </ul>
      {notes.length > 0 && <div class="caveats">{notes.map((note) => <p>{note}</p>)}</div>}
      <p class="hint">
        {report.undecided >= 0.0005 && `${percent(report.undecided)} of the fights are drawn or never end, and count as half a win. `}
        {ofBoth((kind) => methodOf((kind === "before" && report.before) || report))}
      </p>
    </>
  );
}

const opponents: Record<string, string> = { usual: "the usual tactics", plans: "the other side's plan", best: "the best reply" };

function Plans({ report: { plans = [], fares = [], situations = [] } }: { report: BalanceReply }) {
  if (plans.length + situations.length === 0) return null;
  return (
    <Card title="How to play" class="plans">
      {plans.map(({ name, lines }) => (
        <pre tabIndex={0}>{`tactic ${name} {\n${lines.map((line) => `  ${line}\n`).join("")}}`}</pre>
      ))}
      {[...Map.groupBy(fares, ({ who }) => who)].map(([who, own]) => (
        <p>
          By plan, {nameOf(who)} wins {listOf(own.map(({ against, value, margin }) => `${percent(value)}${giveOrTake(margin)} against ${opponents[against]}`))}.
        </p>
      ))}
      {situations.map(({ facts, perFight, mixes }) => (
        <div>
          <h3>
            {facts.length > 0 ? `When ${listOf(facts)}` : "As at the start"} <span class="hint">{times(perFight)} times a fight</span>
          </h3>
          {mixes.map(({ who, moves }) => (
            <p>
              {nameOf(who)}: {moves.map(({ actions, p }) => `${words(actions.join(" and ")) || "pass"} ${percent(p, 0)}`).join(" · ")}
            </p>
          ))}
        </div>
      ))}
      <p class="hint">
        {plans.length > 0 ? "A plan is a short tactic that comes near best play, for these sheets. Paste it into a house rule to use it." : "In rounds, good play draws lots."}
      </p>
    </Card>
  );
}

export function BalanceView() {
  const { value: report, stale, rough, error } = balance.value;
  const dimming = stale ? "stale" : "";
  return (
    <main class="balance">
      <Card title="Who wins under best play" class="wins" aside={report?.before && <Key />}>
        <Trouble text={base.value.error ?? error} />
        <div class={`stack ${dimming}`}>{report && <Summary report={report} />}</div>
        {rough && <p class="hint">These are early figures.</p>}
        <Refining answers={[balance.value]} />
      </Card>
      {report && (
        <div class={`findings ${dimming}`}>
          {report.sides.map(({ who }) => report.uses.some((use) => use.who === who) && <Uses report={report} side={who} />)}
          <Plans report={report} />
        </div>
      )}
    </main>
  );
}
