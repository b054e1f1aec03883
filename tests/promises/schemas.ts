// Whether today's JSON Schema keeps a release's. It may say more of what the release left open.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  allOf?: Schema[];
  oneOf?: Schema[];
  anyOf?: Schema[];
}

/** A query's parameter is a request's field that cannot be null. */
export type Use = 'answer' | 'request' | 'parameter';
type Named = Record<string, Schema>;

/** A schema without references and combinations. What is undefined is left open. */
interface Shape {
  types?: string[];
  values?: unknown[];
  fields: Record<string, Schema>;
  required: string[];
  otherFields?: Schema;
  items?: Schema;
}

function allOf(shapes: Shape[]): Shape {
  return {
    types: shapes.find((shape) => shape.types)?.types,
    values: shapes.find((shape) => shape.values)?.values,
    fields: Object.assign({}, ...shapes.map((shape) => shape.fields)),
    required: shapes.flatMap((shape) => shape.required),
    otherFields: shapes.find((shape) => shape.otherFields)?.otherFields,
    items: shapes.find((shape) => shape.items)?.items,
  };
}

function anyOf(shapes: Shape[]): Shape {
  const filled = shapes.filter(({ types }) => `${types}` !== 'null');
  const merged = allOf(filled);
  return {
    ...merged,
    types: shapes.every(({ types }) => types) ? shapes.flatMap(({ types = [] }) => types) : undefined,
    values: filled.every(({ values }) => values) ? filled.flatMap(({ values = [] }) => values) : undefined,
    required: merged.required.filter((name) => filled.every(({ required }) => required.includes(name))),
  };
}

function shapeOf(schema: Schema, named: Named): Shape {
  const { $ref, type, properties = {}, required = [], additionalProperties, items } = schema;
  const shapes = (schemas: Schema[] = []): Shape[] => schemas.map((one) => shapeOf(one, named));
  const choices = schema.oneOf ?? schema.anyOf;
  const own: Shape = {
    types: type ? [type].flat() : undefined,
    values: 'const' in schema ? [schema.const] : schema.enum,
    fields: properties,
    required,
    otherFields: typeof additionalProperties === 'object' ? additionalProperties : undefined,
    items,
  };
  const referred = $ref ? [named[$ref.replace('#/components/schemas/', '')] ?? {}] : [];
  return allOf([
    own,
    ...shapes(referred),
    ...shapes(schema.allOf),
    ...(choices ? [anyOf(shapes(choices))] : []),
  ]);
}

/** An answer may have fewer types than it had, and a request more. */
function keepsTypes(was: string[] | undefined, is: string[] | undefined, use: Use): boolean {
  const covers = (wide: string[], narrow: string[]): boolean =>
    narrow.every((type) => wide.includes(type) || (type === 'integer' && wide.includes('number')));
  if (!was) return true;
  if (use === 'answer') return is !== undefined && covers(was, is);
  return !is || covers(use === 'parameter' ? [...is, 'null'] : is, was);
}

/** Gives the function that compares a schema of one document with a schema of the other. */
export function schemaComparer(released: Named, today: Named) {
  return function compare(old: Schema, now: Schema, use: Use, path: string, above: Schema[] = []): string[] {
    // A schema may contain itself.
    if (above.includes(old)) return [];
    const [was, is] = [shapeOf(old, released), shapeOf(now, today)];
    if (!keepsTypes(was.types, is.types, use)) {
      return [`${path} is ${is.types?.join(' or ') ?? 'anything'}, and was ${was.types?.join(' or ')}`];
    }
    const within = (inner: Schema, innerNow: Schema | undefined, step: string): string[] =>
      compare(inner, innerNow ?? {}, use, path + step, [...above, old]);

    const lost = (was.values ?? []).filter((value) => is.values && !is.values.includes(value));
    const breaks = lost.map((value) => `${path} has lost the value ${value}`);
    for (const [name, field] of Object.entries(was.fields)) {
      if (!is.fields[name]) breaks.push(`${path}.${name} is gone`);
      else if (use === 'answer' && was.required.includes(name) && !is.required.includes(name)) {
        breaks.push(`${path}.${name} is no longer required`);
      } else breaks.push(...within(field, is.fields[name], `.${name}`));
    }
    // Of a bare `object`, the release did not say what it needed.
    if (use !== 'answer' && Object.keys(was.fields).length > 0) {
      const added = is.required.filter((name) => !was.required.includes(name));
      breaks.push(...added.map((name) => `${path}.${name} is now required`));
    }
    if (was.items) breaks.push(...within(was.items, is.items, '[]'));
    if (was.otherFields) {
      // A map's keys may have been spelled out since.
      const spelled = Object.keys(is.fields).filter((name) => !was.fields[name]);
      const entries =
        is.otherFields || spelled.length === 0 ? [is.otherFields] : spelled.map((name) => is.fields[name]);
      for (const entry of entries) breaks.push(...within(was.otherFields, entry, '.*'));
    }
    return breaks;
  };
}
