import { dimensionName, keyName } from '../dimensions';
import type { Alert } from '../generated/api';

export function groupName(key: Alert['key']): string {
  const dimension = ['city', 'subdivision'].find((place) => place in key) ?? Object.keys(key)[0];
  return dimension ? `${dimensionName(dimension)}: ${keyName(dimension, key)}` : 'All turns';
}
