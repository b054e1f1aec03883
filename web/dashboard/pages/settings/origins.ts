import { Mistake } from '../../parts/form';

const EXAMPLE = 'such as https://shop.example';

/** One to a line, or between commas or spaces. */
export function readOrigins(typed: string): string[] {
  return typed.split(/[\n,;]+/).flatMap((entry) => {
    const origins = entry.split(/\s+/).filter(Boolean);
    // A bare word would be taken for a host, and then match no page.
    if (!origins.every((origin) => /[.:]|^(\*|localhost)$/i.test(origin)))
      throw new Mistake(
        'origins',
        `“${entry.trim()}” is not an address. Give the one in the browser’s address bar, ${EXAMPLE}.`,
      );
    const mistyped = origins.find((origin) => /^https?(:(?!\/\/)|\/)/i.test(origin));
    if (mistyped) throw new Mistake('origins', `Check the start of “${mistyped}”: it should be ${EXAMPLE}.`);
    return origins;
  });
}
