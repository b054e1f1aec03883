-- Empty unless samples are kept in ClickHouse. An id's shard is worked out from out_of.
CREATE TABLE clickhouse_shards (
    position integer PRIMARY KEY,
    out_of integer NOT NULL CHECK (position < out_of),
    name text NOT NULL
);

-- So that retention can find what they have left in ClickHouse.
CREATE TABLE removed_sites (id integer PRIMARY KEY);
