import { Curve } from "./Curve";
import { Length } from "./Length";
import { Maneuvers } from "./Maneuvers";
import { Wins } from "./Wins";

export const OddsView = () => (
  <main class="odds">
    <Wins detailed />
    <Length />
    <Curve />
    <Maneuvers />
  </main>
);
