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

-- What makes the first admin. There is at most one, and none once there is an admin.
CREATE TABLE setup_tokens (
  digest TEXT NOT NULL PRIMARY KEY,
  expires_at BIGINT NOT NULL
);

-- Tries at a password that failed or are under way, once for each subject that they count against.
CREATE TABLE password_attempts (
  id TEXT NOT NULL,
  subject TEXT NOT NULL, -- a digest, since people type passwords where the name belongs
  allowance BIGINT NOT NULL, -- how many the subject may have
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (id, subject)
);
CREATE INDEX password_attempts_by_subject ON password_attempts (subject, expires_at);
CREATE INDEX password_attempts_by_expiry ON password_attempts (expires_at);

-- Where each user has given the right password from.
CREATE TABLE familiar_networks (
  user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  network TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (user_id, network)
);
CREATE INDEX familiar_networks_by_expiry ON familiar_networks (expires_at);
