-- Times here are seconds since 1970.
CREATE TABLE users (
  id TEXT NOT NULL PRIMARY KEY, -- random, so that a namesake inherits nothing
  name TEXT NOT NULL UNIQUE, -- in lower case
  role TEXT NOT NULL, -- admin or user
  password_hash TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

CREATE TABLE grants (
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  database_name TEXT NOT NULL, -- or * for all
  PRIMARY KEY (user_id, database_name)
);

CREATE TABLE tokens (
  digest TEXT NOT NULL PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  kind TEXT NOT NULL, -- sign_in or api
  label TEXT,
  created_at BIGINT NOT NULL,
  expires_at BIGINT
);
CREATE INDEX tokens_by_user ON tokens (user_id);
CREATE INDEX tokens_by_expiry ON tokens (expires_at);
