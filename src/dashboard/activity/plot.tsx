import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import UPlot from 'uplot';
import { formatClock } from '../format/time.ts';
import { useTheme } from '../shell/theme.ts';
import type { Tone } from '../ui/badge.tsx';

export interface Scale {
  format: (value: number) => string;
  /** The distances between grid lines to choose from. */
  steps: number[];
}

interface PlotProps {
  /** Seconds since 1970, then two arrays of values for each tone: a solid line and a dotted one. */
  data: UPlot.AlignedData;
  tones: readonly Tone[];
  scale: Scale;
  onPoint: (index: number | null) => void;
}

function colourOf(tone: Tone, within: HTMLElement): string {
  const probe = within.appendChild(document.createElement('span'));
  probe.style.color = `var(--${tone})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function appearance(element: HTMLElement, tones: readonly Tone[], scale: Scale): Partial<UPlot.Options> {
  const { color, borderColor, fontFamily } = getComputedStyle(element);
  const axis = { stroke: color, font: `11px ${fontFamily}`, ticks: { show: false } };
  return {
    legend: { show: false },
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: 'activity' } },
    scales: { y: { range: (_, _min, max) => [0, (max || 1) * 1.1] } },
    axes: [
      { ...axis, size: 26, space: 64, grid: { show: false }, values: (_, times) => times.map(formatClock) },
      {
        ...axis,
        size: 48,
        space: 24,
        incrs: scale.steps,
        grid: { stroke: borderColor, width: 1 },
        values: (_, values) => values.map(scale.format),
      },
    ],
    series: [
      {},
      ...tones.flatMap((tone) => {
        const stroke = colourOf(tone, element);
        const fill = stroke.replace('rgb(', 'rgba(').replace(')', ', 0.08)');
        const line = {
          stroke,
          width: 1.5,
          points: { size: 4, fill: stroke, show: false, filter: lonePoints },
        };
        return [
          { ...line, fill },
          { ...line, dash: [2, 4] },
        ];
      }),
    ],
  };
}

/** A value between two gaps has no line, so it gets a dot. */
function lonePoints(plot: UPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? []);
  const isGap = (index: number): boolean => typeof values[index] !== 'number';
  return [...values.keys()].filter((index) => !isGap(index) && isGap(index - 1) && isGap(index + 1));
}

export function Plot({ data, tones, scale, onPoint }: PlotProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const theme = useTheme();

  const create = useEffectEvent((element: HTMLElement) => {
    const hooks = { setCursor: [({ cursor }: UPlot) => onPoint(cursor.idx ?? null)] };
    const options = { ...sizeOf(element), series: [], ...appearance(element, tones, scale), hooks };
    return new UPlot(options, data, element);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: a canvas must be drawn anew in another theme
  useEffect(() => {
    const element = container.current as HTMLElement;
    const created = create(element);
    const observer = new ResizeObserver(() => created.setSize(sizeOf(element)));
    observer.observe(element);
    plot.current = created;
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [theme]);

  useEffect(() => plot.current?.setData(data), [data]);

  return <div className="plot" ref={container} />;
}

const sizeOf = ({ clientWidth, clientHeight }: HTMLElement): { width: number; height: number } => ({
  width: clientWidth,
  height: clientHeight,
});
