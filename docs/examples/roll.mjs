// Plays a fight in which the host rolls the dice, and takes its time over them.
import { load } from "clinch";

/** Stands in for a virtual tabletop's dice tray, and gives faces, which suit a total and a pool alike. @param {string} dice */
async function roll(dice) {
  await new Promise((resolve) => setTimeout(resolve, 1));
  const [, count, sides] = dice.match(/^(\d+)d(\d+)([-+]\d+)?$/) ?? []; // such as "3d6" or "1d6-1"
  if (!count) return undefined; // Clinch rolls whatever the tray cannot
  return JSON.stringify(Array.from({ length: +count }, () => 1 + Math.floor(Math.random() * +sides)));
}

const clinch = await load();
let { fight, status } = clinch.call("start", { encounter: "gurps/duel" });
while (!status.over && status.round < 1000) {
  let step = clinch.call("auto", { fight, ask: ["dice"] });
  while (step.question?.dice) {
    step = clinch.call("answer", { fight, ask: ["dice"], answer: await roll(step.question.dice) });
  }
  for (const line of step.account) console.log("  ".repeat(line.depth) + line.text);
  status = step.status;
}
console.log("winner:", status.winner);
