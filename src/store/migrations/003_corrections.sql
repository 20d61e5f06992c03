-- A question has at most one accepted correction, whose proposer is '', and one from each proposer.
CREATE TABLE corrections (
  id TEXT NOT NULL PRIMARY KEY,
  database_key TEXT NOT NULL,
  question_key TEXT NOT NULL,
  proposer TEXT NOT NULL,
  terms TEXT NOT NULL, -- of the question, with a space between each
  question TEXT NOT NULL,
  author TEXT NOT NULL,
  made_at TEXT NOT NULL,
  accepted_by TEXT,
  period TEXT, -- the only one in which its fixed dates fit the question
  basis TEXT NOT NULL, -- JSON: the definitions under it
  overruled TEXT NOT NULL, -- JSON: the examples whose place it takes
  query TEXT NOT NULL,
  wrong_query TEXT,
  UNIQUE (database_key, question_key, proposer)
);

-- The terms of each question, and their neighbouring pairs, by which similar ones are found.
CREATE TABLE correction_terms (
  database_key TEXT NOT NULL,
  term TEXT NOT NULL,
  made_at TEXT NOT NULL,
  proposer TEXT NOT NULL,
  id TEXT NOT NULL REFERENCES corrections (id) ON DELETE CASCADE,
  PRIMARY KEY (database_key, term, made_at, proposer, id)
);
CREATE INDEX correction_terms_by_id ON correction_terms (id);
