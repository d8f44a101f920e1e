// What best play shows about the fight, with the house rule and without it.
import type { BalanceFindings, BalanceParams, BalanceReply } from "clinch";
import { depth, figuring, refine } from "./best";
import type { Refined } from "./best";
import { files } from "./files";
import { live } from "./live";
import { after, encounter, rulesPath, view } from "./setup";

/** Even under solved play, the answers to choices are sampled. */
export const isExact = ({ best, choices }: BalanceFindings) => best.method === "solved" && choices.length === 0;

export const balance = live<{ params: BalanceParams }, Refined<BalanceReply>>({
  subject: () => encounter.value,
  question() {
    const [given, file] = [after.value, files.value.get(rulesPath.value ?? "")];
    if (view.value !== "balance" || !given) return undefined;
    const isBlank = !file?.saved && file?.draft === undefined; // comparing with a new house rule would take twice as long, to no end
    return { params: isBlank ? given : { ...given, rules: [], house: given.rules }, depth: depth.value };
  },
  answer({ params }, { signal }, meanwhile) {
    const ask = (effort: number) => figuring.call("balance", { ...params, effort }, "after", signal);
    return refine(ask, (report) => isExact(report) && isExact(report.before ?? report), meanwhile);
  },
});
