// Writes the dashboard's types, and its table of fields, from the OpenAPI document on standard input.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import openapiTS, { astToString } from 'openapi-typescript';

interface Property {
  'x-unit'?: string;
  'x-more-is'?: string;
  'x-kind'?: string;
}

const HEADING = '// Made by scripts/build-api-types from the OpenAPI document.\n\n';

const [folder = '.'] = process.argv.slice(2);
const document = JSON.parse(await text(process.stdin));
const { Sample, Dimension } = document.components.schemas;

const types = await openapiTS({ ...document, paths: {} }, { rootTypes: true, rootTypesNoSchemaPrefix: true });
writeFileSync(join(folder, 'api.ts'), HEADING + astToString(types));

const numbers = Object.entries<Property>(Sample.properties)
  .filter(([, property]) => property['x-unit'])
  .map(
    ([name, one]) =>
      `  ${name}: { unit: '${one['x-unit']}', moreIs: '${one['x-more-is']}', isWait: ${one['x-kind'] === 'wait'} },\n`,
  );
const dimensions = Dimension.enum.map((name: string) => `  '${name}',\n`);
writeFileSync(
  join(folder, 'fields.ts'),
  `${HEADING}export const NUMBERS = {\n${numbers.join('')}} as const;\n\n` +
    `export const DIMENSION_NAMES = [\n${dimensions.join('')}] as const;\n`,
);
