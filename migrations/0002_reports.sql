ALTER TABLE sites ADD objectives jsonb NOT NULL DEFAULT '[{"metric": "ttft_ms", "at_most": 1000}]';

-- A random number, the same for all the rows of one commit.
ALTER TABLE samples ADD batch bigint;

-- The rows that no block holds yet: those of one batch, site and UTC hour. Written in the rows' own commit.
-- A null batch stands for all rows of the day, and means that the day's blocks are out of date.
CREATE TABLE unsealed (
    site_id integer NOT NULL,
    day date NOT NULL,
    batch bigint,
    earliest timestamptz,
    latest timestamptz,
    samples integer,
    made_at timestamptz NOT NULL DEFAULT now()
);

-- Some of one site's samples of one UTC day, copied into columns. A block never changes.
CREATE TABLE blocks (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    site_id integer NOT NULL,
    day date NOT NULL,
    earliest timestamptz NOT NULL,
    latest timestamptz NOT NULL,
    samples integer NOT NULL
);

CREATE INDEX blocks_by_day ON blocks (site_id, day);

-- A column in which no sample has a value is left out.
CREATE TABLE block_columns (
    block_id uuid REFERENCES blocks ON DELETE CASCADE,
    name text,
    codes bytea NOT NULL,
    texts text[] NOT NULL,
    reals double precision[] NOT NULL,
    PRIMARY KEY (block_id, name)
);

-- Packed bits do not compress, and trying is slow.
ALTER TABLE block_columns ALTER codes SET STORAGE EXTERNAL, ALTER reals SET STORAGE EXTERNAL;

-- Has every block made again. For after a change to samples that did not go through a collector.
CREATE FUNCTION ttft_rebuild_blocks() RETURNS void LANGUAGE sql AS $$
    INSERT INTO unsealed (site_id, day)
    SELECT site_id, (time AT TIME ZONE 'UTC')::date FROM samples UNION SELECT site_id, day FROM blocks
$$;

SELECT ttft_rebuild_blocks();

-- A migration that adds a column to samples calls this again.
CREATE FUNCTION refresh_samples_view() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE OR REPLACE VIEW ttft_samples AS SELECT sites.name AS site, sites.simulated, %s
         FROM samples JOIN sites ON sites.id = samples.site_id',
        (SELECT string_agg(format('samples.%I', attname), ', ' ORDER BY attnum) FROM pg_attribute
         WHERE attrelid = 'samples'::regclass AND attnum > 0 AND NOT attisdropped
             AND attname NOT IN ('site_id', 'batch'))
    );
END
$$;

SELECT refresh_samples_view();
