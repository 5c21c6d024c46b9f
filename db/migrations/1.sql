-- Comments stand inside the statements, where `.schema` shows them. Tables may change; the views' columns stay.

CREATE TABLE run ( -- see the view `runs`
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))), -- tells runs of different stores apart
  kind TEXT NOT NULL,
  label TEXT NOT NULL,
  shard INTEGER,
  shards INTEGER,
  started TEXT NOT NULL,
  finished TEXT,
  version TEXT NOT NULL,
  llvm_version TEXT NOT NULL,
  solver TEXT NOT NULL,
  options TEXT NOT NULL,
  question TEXT NOT NULL, -- the options that decide what the right verdict is
  command TEXT,           -- a digest; the same command takes up an unfinished run
  sweep TEXT,             -- a digest of the options and the corpus, which all shards of a sweep share
  host TEXT,
  pid INTEGER,
  previous INTEGER,       -- the finished run of the same label, kind and shard before this one
  pruned INTEGER NOT NULL DEFAULT 0,
  correct INTEGER NOT NULL DEFAULT 0,
  incorrect INTEGER NOT NULL DEFAULT 0,
  bounded INTEGER NOT NULL DEFAULT 0,
  unknown INTEGER NOT NULL DEFAULT 0,
  unsupported INTEGER NOT NULL DEFAULT 0,
  cached INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX run_by_series ON run (label, kind, shard);

CREATE TABLE result ( -- see the view `results`
  run INTEGER NOT NULL REFERENCES run,
  file TEXT NOT NULL,
  target_file TEXT NOT NULL,
  function TEXT NOT NULL,
  verdict TEXT NOT NULL,
  reason TEXT NOT NULL,
  construct TEXT NOT NULL,
  bounds TEXT NOT NULL,
  decided_by TEXT NOT NULL,
  pass TEXT NOT NULL,
  warning TEXT NOT NULL,
  ms REAL NOT NULL,
  cached INTEGER NOT NULL,
  failure INTEGER REFERENCES failure
);
CREATE INDEX result_by_run ON result (run, verdict);
CREATE INDEX result_by_function ON result (file, function, run, verdict);
CREATE INDEX result_by_construct ON result (construct, file, function, run) WHERE verdict = 'unsupported';

CREATE TABLE failure ( -- see the view `counterexamples`
  id INTEGER PRIMARY KEY,
  identity TEXT NOT NULL UNIQUE, -- a digest of both functions, without their names
  status TEXT NOT NULL DEFAULT 'new' CONSTRAINT "status is new, confirmed, known, false-alarm or fixed"
    CHECK (status IN ('new', 'confirmed', 'known', 'false-alarm', 'fixed')),
  note TEXT NOT NULL DEFAULT '',
  first_run INTEGER NOT NULL REFERENCES run,
  last_run INTEGER NOT NULL REFERENCES run,
  file TEXT NOT NULL,
  target_file TEXT NOT NULL,
  function TEXT NOT NULL,
  reason TEXT NOT NULL,
  pass TEXT NOT NULL,
  signature TEXT NOT NULL,
  source_function TEXT NOT NULL,
  target_function TEXT NOT NULL,
  witness TEXT NOT NULL, -- JSON, as --json prints "counterexample"
  source_ir TEXT NOT NULL,
  target_ir TEXT NOT NULL
);
CREATE INDEX failure_by_signature ON failure (signature, status);

CREATE TABLE cache ( -- results that a sweep may reuse; deleting rows is harmless
  key TEXT PRIMARY KEY, -- a digest of both functions, the options and the program's build
  run INTEGER NOT NULL, -- the last one that used it
  timeout REAL,         -- set where more time could give another verdict
  records TEXT NOT NULL
);

CREATE TABLE merged ( -- the shards' runs that a run was made of
  uid TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (uid, run)
);

CREATE VIEW runs AS SELECT -- one row for each check or sweep
  id,
  started,  -- UTC
  finished, -- NULL while it runs, or if it was interrupted
  label, llvm_version, solver,
  correct, incorrect, bounded, unknown, unsupported, -- how many functions got each verdict
  cached,   -- how many of those results were reused
  kind,     -- 'check' or 'sweep'
  shard || '/' || shards AS shard,
  options, version,
  pruned    -- 1 once `irvalidate prune` has dropped its results
FROM run;

CREATE VIEW results AS SELECT -- one row for each function in a run
  run, file,
  function, -- empty where the whole file could not be read
  verdict, reason, ms, bounds, decided_by, pass, warning, construct, cached, target_file,
  failure AS counterexample -- its id in `counterexamples`
FROM result;

CREATE VIEW counterexamples AS SELECT -- one row for each distinct failure; `status` and `note` can be updated
  id,
  file, function, -- where it was met last
  reason,
  coalesce((SELECT group_concat(json_extract(value, '$.type') || ' ' || json_extract(value, '$.name') || ' = ' ||
                                json_extract(value, '$.value'), ', ') FROM json_each(witness, '$.inputs')), '') AS inputs,
  coalesce(json_extract(witness, '$.source.result'), '') AS source_result,
  coalesce(json_extract(witness, '$.target.result'), '') AS target_result,
  pass,   -- the guilty pass, where a pipeline was checked
  status, -- new, confirmed, known, false-alarm or fixed
  note, first_run, last_run,
  coalesce(json_extract(witness, '$.difference.text'), '') AS difference,
  signature -- its row in `clusters`
FROM failure;

CREATE TRIGGER triage INSTEAD OF UPDATE OF status, note ON counterexamples BEGIN
  UPDATE failure SET status = new.status, note = coalesce(new.note, '') WHERE id = old.id;
END;

CREATE VIEW regressions AS SELECT -- functions that fare worse in a label's latest finished run than in the one before
  old.file, old.function, old.verdict AS was, new.verdict AS now, new.reason, run.label, run.id AS run,
  new.failure AS counterexample
FROM run
CROSS JOIN result AS new ON new.run = run.id AND new.verdict IN ('incorrect', 'unknown', 'unsupported', 'bounded')
CROSS JOIN result AS old INDEXED BY result_by_function ON old.file = new.file AND old.run = run.previous AND
  -- A file that can no longer be read takes all its functions with it.
  old.function BETWEEN new.function AND iif(new.function = '', x'', new.function)
WHERE run.id IN (SELECT max(id) FROM run WHERE finished IS NOT NULL GROUP BY label, kind, shard) AND
  -- From best to worst: correct; bounded; unknown and unsupported; incorrect.
  CASE old.verdict WHEN 'correct' THEN 1
                   WHEN 'bounded' THEN new.verdict <> 'bounded'
                   WHEN 'incorrect' THEN 0
                   ELSE new.verdict = 'incorrect' END AND old.target_file = new.target_file;

CREATE VIEW clusters AS SELECT -- failures that look like one bug, without the fixed ones; the largest group first
  signature,          -- the reason, the pass and the operations that differ
  count(*) AS count,
  min(id) AS example, -- an id for `irvalidate show`
  sum(status = 'new') AS new
FROM failure WHERE status <> 'fixed' GROUP BY signature ORDER BY count DESC, example;

CREATE VIEW unsupported AS SELECT -- what blocked each function's latest check; the commonest first
  construct,
  count(*) AS count,
  file, function -- one of them
FROM result AS blocked INDEXED BY result_by_construct
WHERE verdict = 'unsupported' AND NOT EXISTS (
  SELECT 1 FROM result WHERE file = blocked.file AND function = blocked.function AND run > blocked.run)
GROUP BY construct ORDER BY count DESC, construct;
