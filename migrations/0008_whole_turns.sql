ALTER TABLE samples
    ADD final_answer_ms double precision,
    ADD silence_ms double precision,
    ADD reasoning_ms double precision,
    ADD tool_ms double precision,
    ADD tool_calls integer,
    ADD context_tokens integer,
    ADD previous_wait_ms double precision,
    ADD left_during text,
    ADD slowest_tool text,
    ADD requested_model text,
    ADD previous_model text,
    ADD inferred boolean,
    -- Not jsonb, which takes longer to write and more room.
    ADD timeline json;

SELECT refresh_samples_view();

-- Turns whose end has not come, each with the sample that it would be if it never did.
CREATE TABLE open_turns (
    site_id integer REFERENCES sites ON DELETE CASCADE,
    id uuid,
    -- Null for a while after its end, since word that it is open can come later than that.
    sample json,
    -- How long it had been open, which orders what was heard of it.
    open_ms double precision NOT NULL,
    is_waiting boolean NOT NULL,
    heard_at timestamptz NOT NULL,
    -- Set while its silence may be due to an outage of ours, to when that ended.
    doubted_at timestamptz,
    PRIMARY KEY (site_id, id)
);

-- One row: when a collector last found that a turn's end could have been stored.
CREATE TABLE last_listened (at timestamptz NOT NULL);
INSERT INTO last_listened VALUES ('-infinity');
