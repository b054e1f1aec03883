ALTER TABLE sites
    ADD COLUMN headline_metric text NOT NULL DEFAULT 'ttft_ms',
    ADD COLUMN trace_url text;
