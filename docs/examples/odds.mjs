// Works out a fight's odds in a worker, and gives up after a minute.
import { loadInWorker } from "clinch";

const clinch = await loadInWorker();
const odds = await clinch.call("odds", { encounter: "gurps/duel", sample: 1000 }, { signal: AbortSignal.timeout(60_000) });
for (const [side, chance] of Object.entries(odds.wins)) console.log(`${side} wins ${Math.round(100 * chance)}%`);
