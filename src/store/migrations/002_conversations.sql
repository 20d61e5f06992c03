-- The turns of conversations, numbered from 1 in each.
CREATE TABLE turns (
  database_key TEXT NOT NULL,
  caller TEXT NOT NULL,
  conversation TEXT NOT NULL,
  turn BIGINT NOT NULL,
  asked TEXT NOT NULL,
  question TEXT NOT NULL, -- in a form that stands alone
  status TEXT NOT NULL,
  route TEXT NOT NULL,
  grade TEXT NOT NULL,
  query TEXT,
  asked_at TEXT NOT NULL,
  PRIMARY KEY (database_key, caller, conversation, turn)
);
