import { dimensionName, valueName } from '../dimensions';
import type { Alert } from '../generated/api';

export function groupName(key: Alert['key']): string {
  const [dimension, value] = Object.entries(key)[0] ?? [];
  return dimension ? `${dimensionName(dimension)}: ${valueName(dimension, value)}` : 'All turns';
}
