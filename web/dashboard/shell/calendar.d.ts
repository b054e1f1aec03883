import type { CalendarRangeProps } from 'cally';
import type { ComponentChildren } from 'preact';

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'calendar-range': CalendarRangeProps & { children: ComponentChildren };
      'calendar-month': object;
    }
  }
}
