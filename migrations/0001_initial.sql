CREATE TABLE sites (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    origins text[] NOT NULL,
    retention_days integer NOT NULL,
    location_precision text NOT NULL,
    dropped_fields text[] NOT NULL,
    simulated boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE tokens (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sha256 bytea NOT NULL UNIQUE,
    name text,
    role text NOT NULL CHECK (role IN ('read', 'admin')),
    site_id integer REFERENCES sites ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Steps that happen once in a database's life, such as making the first token.
CREATE TABLE milestones (
    name text PRIMARY KEY,
    reached_at timestamptz NOT NULL DEFAULT now()
);

-- There is no foreign key to sites, which would be checked for every row. A write locks its sites instead.
CREATE TABLE samples (
    time timestamptz NOT NULL,
    id uuid NOT NULL,
    site_id integer NOT NULL,
    hour smallint,
    ttft_ms double precision,
    first_byte_ms double precision,
    first_token_ms double precision,
    first_answer_ms double precision,
    answer_ms double precision,
    feedback_ms double precision,
    e2e_ms double precision,
    app_ms double precision,
    dns_ms double precision,
    connect_ms double precision,
    tls_ms double precision,
    setup_ms double precision,
    wait_ms double precision,
    render_ms double precision,
    queue_ms double precision,
    retrieval_ms double precision,
    tokenize_ms double precision,
    prefill_ms double precision,
    transit_ms double precision,
    itl_ms double precision,
    stall_ms double precision,
    tpot_ms double precision,
    tokens_per_s double precision,
    input_tokens integer,
    cached_tokens integer,
    output_tokens integer,
    reasoning_tokens integer,
    prompt_bytes integer,
    turn integer,
    steps integer,
    inflight integer,
    sample_rate double precision,
    outcome text NOT NULL,
    first_token_kind text,
    model text,
    route text,
    release text,
    backend text,
    backend_release text,
    cache text,
    connection text,
    protocol text,
    timezone text,
    trace_id text,
    page text,
    continent text,
    country text,
    subdivision text,
    city text,
    network text,
    geo_source text,
    browser text,
    os text,
    device text,
    hidden boolean,
    buffered boolean,
    streamed boolean,
    tags jsonb
) PARTITION BY RANGE (time);

CREATE INDEX samples_by_time ON samples (site_id, time);

-- A retried sample has another age, hence another time, so no key of samples could catch it.
CREATE TABLE recent_ids (
    id uuid NOT NULL,
    site_id integer NOT NULL,
    seen_on date NOT NULL DEFAULT (now() AT TIME ZONE 'UTC')::date,
    PRIMARY KEY (id, site_id)
);

-- A null site_id holds the drops whose site could not be told.
CREATE TABLE drops (
    site_id integer REFERENCES sites ON DELETE CASCADE,
    day date NOT NULL,
    reason text NOT NULL,
    count bigint NOT NULL,
    last_detail text NOT NULL,
    last_at timestamptz NOT NULL
);

CREATE UNIQUE INDEX drops_by_day ON drops (coalesce(site_id, 0), day, reason);

-- Attaching a ready table, unlike CREATE TABLE ... PARTITION OF, does not wait for running queries.
CREATE FUNCTION ensure_samples_partition(day date) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    name text := 'samples_' || to_char(day, 'YYYYMMDD');
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('ttft partitions'));
    IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = name) THEN
        EXECUTE format('CREATE TABLE %I (LIKE samples INCLUDING ALL)', name);
        EXECUTE format(
            'ALTER TABLE samples ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
            name, day::timestamp AT TIME ZONE 'UTC', (day + 1)::timestamp AT TIME ZONE 'UTC'
        );
    END IF;
END
$$;
