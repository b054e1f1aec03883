const regions = new Intl.DisplayNames(['en'], { type: 'region' });

export function countryName(code: string | null | undefined): string {
  return code ? (regions.of(code) ?? code) : 'Unknown';
}

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export function formatValue(metric: string, value: number | null | undefined): string {
  if (value == null) return '–';
  const digits = (most: number): string => value.toLocaleString('en', { maximumFractionDigits: most });
  if (!metric.endsWith('_ms')) return digits(value < 1 ? 3 : 1);
  return `${digits(value < 100 ? 1 : 0)} ms`;
}
