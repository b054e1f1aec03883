ALTER TABLE sites
    ADD timezone text NOT NULL DEFAULT 'UTC',
    ADD goodput_target double precision NOT NULL DEFAULT 0.95,
    ADD summary_to text[] NOT NULL DEFAULT '{}';

ALTER TABLE alerts
    -- Shared by the groups of a rule that fired together.
    ADD incident uuid NOT NULL DEFAULT gen_random_uuid(),
    -- It fired while muted, and nobody has been told yet.
    ADD held boolean NOT NULL DEFAULT false;

CREATE INDEX alerts_by_incident ON alerts (incident);

CREATE TABLE alert_mutes (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    site_id integer NOT NULL REFERENCES sites ON DELETE CASCADE,
    -- Null for every rule.
    rule text,
    filters text[] NOT NULL,
    until timestamptz NOT NULL,
    note text
);

-- The latest week that a site's summary was due for, at each destination.
CREATE TABLE weekly_summaries (
    site_id integer REFERENCES sites ON DELETE CASCADE,
    destination text,
    week date NOT NULL,
    state text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
    due_at timestamptz NOT NULL,
    attempts integer NOT NULL DEFAULT 1,
    problem text,
    PRIMARY KEY (site_id, destination)
);
