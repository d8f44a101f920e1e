import type { Line } from "clinch";

/** A stretch of the GM's account. */
export const Lines = ({ lines }: { lines: Line[] }) => (
  <>
    {lines.map(({ kind, depth, text, place }) => (
      <p class="line" data-kind={kind} style={{ marginLeft: `${14 * depth}px` }} title={place}>
        {text}
      </p>
    ))}
  </>
);
