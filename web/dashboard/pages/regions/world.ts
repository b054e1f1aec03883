import { geoEqualEarth, geoPath } from 'd3-geo';
import codes from 'i18n-iso-countries/codes.json';
import { feature } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
// The coarser atlas leaves out Singapore and Hong Kong.
import atlas from 'world-atlas/countries-50m.json';

export interface Shape {
  code?: string;
  outline: string;
  /** Where to put a dot, for a country too small to see. */
  dot?: [number, number];
}

const SMALL_AREA = 22;
const topology = atlas as unknown as Topology<{ countries: GeometryCollection<{ name: string }> }>;
const countries = feature(topology, topology.objects.countries);
countries.features = countries.features.filter(({ properties }) => properties.name !== 'Antarctica');

const path = geoPath(geoEqualEarth().fitSize([960, 440], countries)).digits(1);
const byNumber = new Map(codes.map(([code, , number]) => [number, code]));
const seen = new Set<string | undefined>();

export const SHAPES: Shape[] = countries.features.map((country) => {
  const code = country.properties.name === 'Kosovo' ? 'XK' : byNumber.get(String(country.id));
  // An outlying island can come second under its country's number.
  const isSmall = path.area(country) < SMALL_AREA && !seen.has(code);
  seen.add(code);
  return { code, outline: path(country) ?? '', dot: isSmall ? path.centroid(country) : undefined };
});
