import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { percent } from "../parts/words";
import { labels } from "../state/setup";
import { kinds } from "./Pair";
import type { Reading } from "./Pair";

interface Props {
  /** What it shows, for those who can't see it. */
  summary: string;
  across: string;
  xs: number[];
  before: (Reading | undefined)[];
  after: (Reading | undefined)[];
  /** The chances are parts of one whole, so they are filled in and scaled to fit. */
  isSpread?: boolean;
}

const lineColors = { before: "--base", after: "--accent" };

/** Draws the line of an even chance, and a whisker over each reading's interval. */
function annotate(plot: uPlot, props: Props, colorOf: (name: string) => string) {
  const { ctx, bbox } = plot;
  const stroke = (color: string, dashes: number[], from: [number, number], to: [number, number]) => {
    Object.assign(ctx, { strokeStyle: colorOf(color), lineWidth: devicePixelRatio });
    ctx.setLineDash(dashes.map((length) => length * devicePixelRatio));
    ctx.stroke(new Path2D(`M ${from} L ${to}`));
  };
  const yOf = (p: number) => plot.valToPos(p, "y", true);
  ctx.save();
  stroke("--muted", [5, 4], [bbox.left, yOf(0.5)], [bbox.left + bbox.width, yOf(0.5)]);
  for (const kind of kinds) {
    props.xs.forEach((value, i) => {
      const [x, [low, high] = []] = [plot.valToPos(value, "x", true), props[kind][i]?.interval ?? undefined];
      if (low !== undefined && high !== undefined) stroke(lineColors[kind], [], [x, yOf(low)], [x, yOf(high)]);
    });
  }
  ctx.restore();
}

function options(host: HTMLElement, latest: { current: Props }): uPlot.Options {
  const { across, isSpread } = latest.current;
  const color = (name: string) => () => getComputedStyle(host).getPropertyValue(name);
  const axis: uPlot.Axis = { stroke: color("--muted"), font: `11px ${getComputedStyle(host).fontFamily}`, ticks: { show: false } };
  const series = (kind: "before" | "after", line = lineColors[kind]): uPlot.Series => ({
    label: labels.peek()[kind],
    stroke: color(line),
    fill: isSpread ? color(`${line}-wash`) : undefined,
    width: 2,
    points: { show: !isSpread, size: 6, fill: color(line) },
    value: (_, p) => (p === null ? "" : percent(p)),
  });
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 10, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false }, y: { range: (_, __, most) => [0, isSpread ? (most || 1) * 1.05 : 1] } },
    axes: [
      { ...axis, size: 24, gap: 6, grid: { show: false }, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 10_000] },
      { ...axis, size: 40, space: 32, grid: { stroke: color("--line"), width: 1 }, values: (_, ticks) => ticks.map((p) => `${+(100 * p).toFixed(1)}%`) },
    ],
    series: [{ label: across }, series("before"), series("after")],
    hooks: { draw: isSpread ? [] : [(plot) => annotate(plot, latest.current, (name) => color(name)())] },
  };
}

/** Chances without the house rule and with it, over some whole numbers. */
export function Chart(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  useEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    const made = (plot.current = new uPlot(options(element, latest), [[], [], []], element));
    const fit = () => made.setSize({ width: element.clientWidth, height: element.clientHeight });
    const resizes = new ResizeObserver(fit);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    resizes.observe(element);
    scheme.onchange = fit;
    return () => {
      scheme.onchange = null;
      resizes.disconnect();
      made.destroy();
    };
  }, [props.across, labels.value]);
  useEffect(() => plot.current?.setData([props.xs, ...kinds.map((kind) => props[kind].map((reading) => reading?.value ?? null))]));
  return <div class="chart" ref={host} role="img" aria-label={props.summary} />;
}
