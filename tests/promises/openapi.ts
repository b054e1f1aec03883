// What today's OpenAPI document has lost of a release's.

import { type Schema, schemaComparer, type Use } from './schemas';

interface Body {
  required?: boolean;
  content?: Record<string, { schema?: Schema }>;
}

interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  schema: Schema;
}

export interface Operation {
  parameters?: Parameter[];
  requestBody?: Body;
  responses: Record<string, Body>;
  security?: object[];
}

export interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

type Compare = ReturnType<typeof schemaComparer>;

const isOpen = ({ security }: Operation): boolean =>
  security?.every((needs) => Object.keys(needs).length === 0) ?? false;

function parameterBreaks(released: Parameter[], today: Parameter[], compare: Compare): string[] {
  const among = (all: Parameter[], one: Parameter): Parameter | undefined =>
    all.find((other) => other.name === one.name && other.in === one.in);
  const changed = released.flatMap((was) => {
    const [is, path] = [among(today, was), `parameter ${was.name}`];
    return is ? compare(was.schema, is.schema, 'parameter', path) : [`${path} is gone`];
  });
  const needed = today.filter((is) => is.required && !among(released, is)?.required);
  return [...changed, ...needed.map(({ name }) => `parameter ${name} is now required`)];
}

function operationBreaks(released: Operation, today: Operation, compare: Compare): string[] {
  const bodyBreaks = (was: Body, is: Body | undefined, use: Use, path: string): string[] =>
    is
      ? Object.entries(was.content ?? {}).flatMap(([type, { schema = {} }]) => {
          const now = is.content?.[type];
          return now ? compare(schema, now.schema ?? {}, use, path) : [`${path} as ${type} is gone`];
        })
      : [`${path} is gone`];

  const breaks = parameterBreaks(released.parameters ?? [], today.parameters ?? [], compare);
  if (isOpen(released) && !isOpen(today)) breaks.push('a token is now required');
  if (today.requestBody?.required && !released.requestBody?.required) breaks.push('body is now required');
  if (released.requestBody)
    breaks.push(...bodyBreaks(released.requestBody, today.requestBody, 'request', 'body'));
  for (const [status, answer] of Object.entries(released.responses)) {
    breaks.push(...bodyBreaks(answer, today.responses[status], 'answer', `answer ${status}`));
  }
  return breaks;
}

export function apiBreaks(released: Document, today: Document): string[] {
  const compare = schemaComparer(released.components.schemas, today.components.schemas);
  // Generated clients name their types after these.
  const lost = Object.keys(released.components.schemas).filter((name) => !today.components.schemas[name]);
  const breaks = lost.map((name) => `the schema ${name} is gone`);
  for (const [path, operations] of Object.entries(released.paths)) {
    for (const [method, was] of Object.entries(operations)) {
      const [is, route] = [today.paths[path]?.[method], `${method.toUpperCase()} ${path}`];
      if (is) breaks.push(...operationBreaks(was, is, compare).map((line) => `${route}: ${line}`));
      else breaks.push(`${route} is gone`);
    }
  }
  return breaks;
}
