ALTER TABLE sites
    ADD history_days integer,
    ADD history_tags text[] NOT NULL DEFAULT '{}',
    ADD allowed_tags text[] NOT NULL DEFAULT '{*}',
    ADD daily_cap integer;

-- Blocks whose rows are gone, which makes them the record. They have tables of their own, so that
-- neither a rebuild nor an older collector can touch them.
CREATE TABLE history_blocks (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    format smallint NOT NULL,
    site_id integer NOT NULL,
    day date NOT NULL,
    earliest timestamptz NOT NULL,
    latest timestamptz NOT NULL,
    samples integer NOT NULL,
    -- The tags that were kept. Of any other, it is not known whether a sample had it.
    tags text[] NOT NULL,
    -- So that a lost column is not taken for an empty one.
    columns text[] NOT NULL,
    CHECK ((earliest AT TIME ZONE 'UTC')::date = day AND (latest AT TIME ZONE 'UTC')::date = day)
);

CREATE INDEX history_blocks_by_day ON history_blocks (site_id, day);

CREATE TABLE history_columns (
    block_id uuid REFERENCES history_blocks ON DELETE CASCADE,
    name text,
    codes bytea NOT NULL,
    texts text[] NOT NULL,
    reals double precision[] NOT NULL,
    checksum bigint NOT NULL,
    PRIMARY KEY (block_id, name)
);

ALTER TABLE history_columns ALTER codes SET STORAGE EXTERNAL, ALTER reals SET STORAGE EXTERNAL;

-- How many rows have been deleted from a day's partition since it was last written afresh.
CREATE TABLE thinned_days (day date NOT NULL, removed bigint NOT NULL);

-- The samples that beacons have added to a site on its latest UTC day, for its cap.
CREATE TABLE daily_counts (
    site_id integer PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    day date NOT NULL,
    samples bigint NOT NULL
);
