ALTER TABLE tokens ADD expires_at timestamptz, ADD last_used_at timestamptz;

-- People who have signed in by OpenID Connect.
CREATE TABLE sessions (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sha256 bytea NOT NULL UNIQUE,
    issuer text NOT NULL,
    name text NOT NULL,
    -- The groups and addresses of theirs that the operator had listed. What those may do is not stored.
    known_as text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    last_used_at timestamptz
);

-- There is no foreign key to sites, since an entry outlives its site.
CREATE TABLE audit_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    who text NOT NULL,
    via text NOT NULL,
    site_id integer,
    site text,
    what text NOT NULL,
    samples bigint
);
