import 'uplot/dist/uPlot.min.css';
import { useEffect, useEffectEvent, useRef } from 'react';
import uPlot from 'uplot';
import { useTheme } from '../shell/theme';
import { formatCompact, formatCount } from './values';

export interface Line {
  readonly name: string;
  readonly values: readonly (number | null)[];
}

interface PlotProps {
  readonly label: string;
  /** Rising. With `isTime`, they are epoch milliseconds. */
  readonly positions: readonly number[];
  readonly isTime: boolean;
  readonly lines: readonly Line[];
  /** Gets the index of the position under the pointer, or undefined once it has left. */
  readonly onPoint: (index: number | undefined) => void;
}

/** A canvas cannot read a design token, so the element resolves it. */
function colourOf(element: HTMLElement, token: string): string {
  element.style.color = `var(${token})`;
  const { color } = getComputedStyle(element);
  element.style.color = '';
  return color;
}

const CLOCK = new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', timeStyle: 'medium' });
const DAY_MS = 86_400_000;

function timeLabels(_plot: uPlot, times: number[], _axis: number, _space: number, step: number): string[] {
  if (step >= DAY_MS / 2) return times.map((time) => new Date(time).toISOString().slice(0, 10));
  return times.map((time) => CLOCK.format(time) + (step < 1000 ? new Date(time).toISOString().slice(19, 23) : ''));
}

function optionsOf(host: HTMLElement, count: number, isTime: boolean): uPlot.Options {
  const axis = {
    stroke: colourOf(host, '--text-muted'),
    font: '11px Inter, sans-serif',
    grid: { stroke: colourOf(host, '--line'), width: 1 },
    ticks: { show: false },
  };
  const lines = Array.from({ length: count }, (_, index) => {
    const stroke = colourOf(host, `--series-${index + 1}`);
    const fill = count === 1 ? stroke.replace('rgb(', 'rgba(').replace(')', ', 0.08)') : undefined;
    return { stroke, fill, width: 1.75, spanGaps: true, points: { fill: stroke, size: 5 } };
  });
  const valueLabels = (_plot: uPlot, values: number[]) =>
    values.map(values.some((value) => Math.abs(value) >= 1e6) ? formatCompact : formatCount);
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    ms: 1,
    padding: [12, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: isTime } },
    series: [{}, ...lines],
    axes: [
      { ...axis, size: 30, space: 110, grid: { show: false }, ...(isTime && { values: timeLabels }) },
      { ...axis, size: 60, values: valueLabels },
    ],
  };
}

export function Plot({ label, positions, isTime, lines, onPoint }: PlotProps) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const theme = useTheme();
  const data = [positions, ...lines.map(({ values }) => values)] as uPlot.AlignedData;
  const latest = useEffectEvent(() => data);

  // It is made anew for another theme, to read the colours again.
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const hooks = { setCursor: [({ cursor }: uPlot) => onPoint(cursor.idx ?? undefined)] };
    const made = new uPlot({ ...optionsOf(element, lines.length, isTime), hooks }, latest(), element);
    const observer = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    plot.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [lines.length, isTime, theme, onPoint]);

  useEffect(() => plot.current?.setData(data));

  return <div ref={host} className="plot" role="img" aria-label={label} />;
}
