-- The readings offered with a request for clarification, kept until one is chosen.
CREATE TABLE choices (
  id TEXT NOT NULL,
  caller TEXT NOT NULL,
  artifact TEXT NOT NULL,
  question TEXT NOT NULL,
  reading TEXT NOT NULL,
  query TEXT,
  offered_at BIGINT NOT NULL,
  PRIMARY KEY (id, caller)
);
CREATE INDEX choices_by_age ON choices (offered_at);
