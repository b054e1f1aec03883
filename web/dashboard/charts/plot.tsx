// The frame of every chart: its size, axes, cursor and tip.

import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface Axis {
  /** From a value to a share of the axis, 0 to 1. */
  share: (value: number) => number;
  ticks: (count: number) => number[];
  format: (tick: number) => string;
}

/** From values to pixels. */
export interface Frame {
  x: (value: number) => number;
  y: (value: number) => number;
  left: number;
  right: number;
  top: number;
  /** Of the values. The strip lies beneath. */
  bottom: number;
  floor: number;
}

interface Props {
  /** Says in words what the chart shows. */
  label: string;
  xAxis: Axis;
  yAxis: Axis;
  /** Where the cursor can stand. */
  stops: number[];
  tip: (stop: number) => ComponentChildren;
  /** The height of a second chart, between the values and the axis. */
  strip?: number;
  /** Lets a stretch of stops be chosen, by dragging or with Shift and the arrow keys. */
  onStretch?: (stops: [number, number] | undefined, isDone: boolean) => void;
  children: (frame: Frame) => ComponentChildren;
}

const MARGIN = { left: 52, right: 8, top: 24, bottom: 24 };
const NARROW = 520;
const PIXELS_PER_TICK = 90;

export function Plot({ label, xAxis, yAxis, stops, tip, strip = 0, onStretch, children }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const anchor = useRef<number | undefined>(undefined);
  const [width, setWidth] = useState(0);
  const [cursor, setCursor] = useState<number>();
  useLayoutEffect(() => {
    const element = holder.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    setWidth(element.clientWidth);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const { left, top } = MARGIN;
  const [right, bottom] = [Math.max(left + 1, width - MARGIN.right), width < NARROW ? 180 : 230];
  const floor = bottom + strip;
  const x = (value: number): number => left + xAxis.share(value) * (right - left);
  const y = (value: number): number => bottom - yAxis.share(value) * (bottom - top);

  function moveTo(stop: number, isStretching: boolean, isDone: boolean): void {
    setCursor(stop);
    if (!isStretching) return;
    anchor.current ??= stop;
    onStretch?.([Math.min(anchor.current, stop), Math.max(anchor.current, stop)], isDone);
  }

  function onPointer(event: PointerEvent): void {
    const element = event.currentTarget as HTMLElement;
    const distances = stops.map((stop) =>
      Math.abs(x(stop) - event.clientX + element.getBoundingClientRect().left),
    );
    if (event.type === 'pointerdown' && event.button === 0) {
      anchor.current = undefined;
      element.setPointerCapture(event.pointerId);
    }
    const isDragging = element.hasPointerCapture(event.pointerId);
    moveTo(distances.indexOf(Math.min(...distances)), isDragging, event.type === 'pointerup');
    // The tip would cover the stretch. A finger has no other way to ask for it.
    if (isDragging && event.pointerType === 'mouse') setCursor(undefined);
  }

  function onKey(event: KeyboardEvent): void {
    const last = stops.length - 1;
    const from = cursor ?? last;
    const next = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: last, Enter: from }[event.key];
    if (event.key === 'Escape') onStretch?.(undefined, true);
    if (next === undefined) return;
    event.preventDefault();
    anchor.current = event.shiftKey ? (anchor.current ?? from) : undefined;
    moveTo(Math.max(0, Math.min(last, next)), event.shiftKey || event.key === 'Enter', true);
  }

  const stop = cursor === undefined ? undefined : stops[cursor];
  const xTicks = xAxis.ticks((right - left) / PIXELS_PER_TICK).filter((tick) => x(tick) < width - 18);
  return (
    // biome-ignore lint/a11y/useSemanticElements: no element is a chart with a cursor
    <div
      class={onStretch ? 'plot stretchable' : 'plot'}
      ref={holder}
      role="group"
      aria-label={`${label} Arrow keys read its values${onStretch ? ', and with Shift choose a stretch' : ''}.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: its cursor follows the keys
      tabIndex={0}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerUp={onPointer}
      onPointerLeave={() => setCursor(undefined)}
      // A finger that goes on to scroll has chosen nothing.
      onPointerCancel={() => onStretch?.(undefined, true)}
      onBlur={() => setCursor(undefined)}
      onKeyDown={onKey}
    >
      <svg width={width} height={floor + MARGIN.bottom} aria-hidden="true">
        {yAxis.ticks(4).map((tick) => (
          <g key={tick} class="y-tick">
            <line x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
            <text x={left - 8} y={y(tick) + 4}>
              {yAxis.format(tick)}
            </text>
          </g>
        ))}
        {xTicks.map((tick) => (
          <text key={tick} class="x-tick" x={x(tick)} y={floor + 18}>
            {xAxis.format(tick)}
          </text>
        ))}
        {width > 0 && children({ x, y, left, right, top, bottom, floor })}
        {stop !== undefined && <line class="cursor" x1={x(stop)} x2={x(stop)} y1={top} y2={floor} />}
      </svg>
      <div aria-live="polite">
        {cursor !== undefined && stop !== undefined && (
          <div
            class="tip"
            style={
              x(stop) > width / 2
                ? { right: `${Math.min(width - x(stop) + 12, width - 240)}px` }
                : { left: `${Math.min(x(stop) + 12, width - 240)}px` }
            }
          >
            {tip(cursor)}
          </div>
        )}
      </div>
    </div>
  );
}

/** A tip's figures, each with its name and perhaps a remark. */
export function Tip({ title, rows }: { title: string; rows: [string, string, string?][] }): VNode {
  return (
    <>
      <strong>{title}</strong>
      <dl>
        {rows.map(([name, value, remark]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {value} {remark && <small>{remark}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
