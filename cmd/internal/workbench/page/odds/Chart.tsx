import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { percent } from "../parts/words";
import { labels } from "../state/setup";

interface Props {
  /** What it shows, for those who can't see it. */
  summary: string;
  across: string;
  xs: number[];
  before: (number | null)[];
  after: (number | null)[];
  /** The chances are parts of one whole, so they are filled in and scaled to fit. */
  isSpread?: boolean;
}

function options(host: HTMLElement, { across, isSpread }: Props): uPlot.Options {
  const color = (name: string) => () => getComputedStyle(host).getPropertyValue(name);
  const axis: uPlot.Axis = { stroke: color("--muted"), font: `11px ${getComputedStyle(host).fontFamily}`, ticks: { show: false } };
  const series = (kind: "before" | "after", line: string): uPlot.Series => ({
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
    series: [{ label: across }, series("before", "--base"), series("after", "--accent")],
  };
}

/** Chances without the house rule and with it, over some whole numbers. */
export function Chart(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  useEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    const made = (plot.current = new uPlot(options(element, props), [[], [], []], element));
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
  useEffect(() => plot.current?.setData([props.xs, props.before, props.after]));
  return <div class="chart" ref={host} role="img" aria-label={props.summary} />;
}
