// The parts of the API's answers that the dashboard reads. /openapi.json has the rest.

export interface Grant {
  role: 'read' | 'admin';
  site: string | null;
}

export interface Site {
  name: string;
  simulated: boolean;
  snippet: string;
  origins: string[];
  retention_days: number;
  location_precision: string;
  dropped_fields: string[];
  headline_metric: string;
  trace_url: string | null;
}

export interface Status {
  warnings: string[];
  credits: { text: string; url: string | null }[];
  drops: Drop[];
}

export interface Drop {
  reason: string;
  count: number;
  last_detail: string;
}

export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
}

export interface Figures {
  samples: number;
  measured: number;
  errors: number;
  abandoned: number;
  hidden: number;
  goodput: number | null;
  estimated_turns: number;
  percentiles: Record<string, Estimate>;
  phases: Record<string, { mean: number | null }>;
  bands: Record<string, number> | null;
}

export interface Group extends Figures {
  key?: Record<string, string | null>;
  series?: (Figures & { time: string })[];
  histogram?: { low: number; high: number; count: number }[];
}

export interface Objective {
  metric: string;
  at_most?: number;
  at_least?: number;
  where?: string[];
}

export interface Report {
  metric: string;
  by: string[];
  exact: boolean;
  mixed_sample_rates: boolean;
  objectives: Objective[];
  total: Group;
  groups: Group[];
  other: Group | null;
  group_count: number;
}

export interface Sample {
  id: string;
  time: string;
  outcome: string;
  [field: string]: unknown;
}
