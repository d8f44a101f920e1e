// Plays a fight in which the host rolls the dice, and takes its time over them.
import { load } from "clinch";

/** Stands in for a virtual tabletop's dice tray. @param {string} dice such as "3d6" or "1d6-1" */
async function roll(dice) {
  await new Promise((resolve) => setTimeout(resolve, 1));
  const [, count, sides, add = 0] = dice.match(/^(\d+)d(\d+)([-+]\d+)?$/) ?? [];
  if (!count) return undefined; // Clinch rolls whatever the tray cannot
  return Array.from({ length: +count }).reduce((/** @type {number} */ total) => total + 1 + Math.floor(Math.random() * +sides), +add);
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
