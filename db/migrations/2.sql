-- SQLite keeps no comment on an added column, so the views explain them.

ALTER TABLE run ADD COLUMN confirmed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN disagreements INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN instructions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN instructions_proved INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN opt TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN opt_version TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN opt_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN plugins TEXT NOT NULL DEFAULT '';

ALTER TABLE result ADD COLUMN needs TEXT NOT NULL DEFAULT '';
ALTER TABLE result ADD COLUMN confirmed_by TEXT NOT NULL DEFAULT '';
ALTER TABLE result ADD COLUMN disagreement INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN crashed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN departure INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN transient INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN symbol INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN instructions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN run_line INTEGER;
ALTER TABLE result ADD COLUMN demangled TEXT;
ALTER TABLE result ADD COLUMN advice TEXT NOT NULL DEFAULT '';
UPDATE result SET crashed = 1, transient = 1 WHERE verdict = 'unknown' AND reason GLOB 'crash[: ]*';
UPDATE result SET symbol = 1 WHERE failure IN (SELECT id FROM failure WHERE source_ir = '');
CREATE INDEX result_by_disagreement ON result (run) WHERE disagreement;

CREATE TABLE piece ( -- the text of one function, global, type, attribute group or metadata node
  digest TEXT PRIMARY KEY,
  text TEXT NOT NULL
);

CREATE TABLE entity ( -- a piece with what it refers to; `irvalidate show` joins them again
  digest TEXT PRIMARY KEY, -- of the piece and of all that it reaches
  piece TEXT NOT NULL REFERENCES piece,
  refs TEXT NOT NULL,      -- a JSON array of entities' digests
  run INTEGER NOT NULL     -- the last one that brought it
) WITHOUT ROWID;

ALTER TABLE failure ADD COLUMN needs TEXT NOT NULL DEFAULT '';
ALTER TABLE failure ADD COLUMN symbol INTEGER NOT NULL DEFAULT 0;
ALTER TABLE failure ADD COLUMN command TEXT NOT NULL DEFAULT '';
ALTER TABLE failure ADD COLUMN demangled TEXT;
-- The build that computed `identity`. Another computes it again from the IR, before it adds a failure whose source has
-- the same number of instructions. A `size` of 0 is not known.
ALTER TABLE failure ADD COLUMN identified_by TEXT NOT NULL DEFAULT '';
ALTER TABLE failure ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
CREATE INDEX failure_by_build ON failure (size, identified_by);
CREATE INDEX failure_by_place ON failure (file, function);

-- add_ir() is in db/ir.c. It stores the entities of a text, and gives their root.
UPDATE failure SET symbol = source_ir = '', source_ir = add_ir(source_ir, source_function),
  target_ir = add_ir(target_ir, target_function);
ALTER TABLE failure RENAME COLUMN source_ir TO source_root;
ALTER TABLE failure RENAME COLUMN target_ir TO target_root;

CREATE TABLE compared ( -- the files whose symbols a run compared; one that is in order has no result
  run INTEGER NOT NULL REFERENCES run,
  file TEXT NOT NULL,
  target_file TEXT NOT NULL,
  PRIMARY KEY (run, file, target_file)
) WITHOUT ROWID;

CREATE TABLE baseline ( -- each function's last real verdict, which the next run of the series is compared with
  series TEXT NOT NULL,    -- label, kind and shard
  file TEXT NOT NULL,
  target_file TEXT NOT NULL,
  function TEXT NOT NULL,  -- an empty one says that the file's symbols have been compared
  verdict TEXT NOT NULL,
  symbol INTEGER NOT NULL,
  run INTEGER NOT NULL,
  lapsed INTEGER NOT NULL, -- 1 if a later run could not check it, which has been listed as a regression
  PRIMARY KEY (series, file, target_file, function)
) WITHOUT ROWID;
REPLACE INTO baseline SELECT json_array(label, kind, shard), file, target_file, function, verdict, symbol, max(run), 0
FROM result JOIN run ON run.id = run WHERE finished IS NOT NULL AND function <> '' AND NOT transient GROUP BY 1, 2, 3, 4;

CREATE TABLE regression ( -- see the view `regressions`
  run INTEGER NOT NULL REFERENCES run,
  file TEXT NOT NULL,
  target_file TEXT NOT NULL,
  function TEXT NOT NULL,
  was TEXT NOT NULL,
  now TEXT NOT NULL,
  reason TEXT NOT NULL,
  failure INTEGER REFERENCES failure,
  lapse INTEGER NOT NULL -- 1 if the run could not check the function at all
);
CREATE INDEX regression_by_run ON regression (run);
INSERT INTO regression SELECT run, file, '', function, was, now, reason, counterexample, 0 FROM regressions;
DROP VIEW regressions;
ALTER TABLE run DROP COLUMN previous;

DELETE FROM cache; -- no key of format 1 will be asked for again

CREATE VIEW regressions AS SELECT -- functions that fare worse in a label's latest finished run than when last checked
  file, function, was, now, reason, run.label, run.id AS run,
  failure AS counterexample,
  coalesce((SELECT demangled FROM result INDEXED BY result_by_function
            WHERE file = regression.file AND function = regression.function), function) AS demangled
FROM run CROSS JOIN regression ON regression.run = run.id
WHERE run.id IN (SELECT max(id) FROM run WHERE finished IS NOT NULL GROUP BY label, kind, shard);

CREATE VIEW coverage AS SELECT -- how much of each file's code a run proved
  run, file,
  count(*) AS functions, sum(verdict = 'correct') AS functions_proved,
  sum(instructions) AS instructions, sum(instructions * (verdict = 'correct')) AS instructions_proved
FROM result WHERE function <> '' GROUP BY run, file;

CREATE VIEW blockers AS SELECT -- the passes at which a run's proofs stopped
  run, pass,
  count(*) AS functions, sum(instructions) AS instructions,
  sum(verdict = 'incorrect') AS incorrect, sum(verdict = 'bounded') AS bounded
FROM result WHERE verdict <> 'correct' AND pass <> '' GROUP BY run, pass;

DROP VIEW runs;
CREATE VIEW runs AS SELECT -- one row for each check or sweep
  id,
  started,  -- UTC
  finished, -- NULL while it runs, or if it was interrupted
  label, llvm_version, solver,
  correct, incorrect, bounded, unknown, unsupported, -- how many functions got each verdict
  cached,   -- how many of those results were reused
  kind,     -- 'check', 'sweep' or 'fuzz'
  shard || '/' || shards AS shard,
  options, version,
  pruned,       -- 1 once `irvalidate prune` has dropped its results
  confirmed,    -- how many proofs a solver confirmed
  disagreements, -- how many it refuted
  crashes,      -- of opt, a pass or a worker
  instructions, instructions_proved, -- in all functions, and in the correct ones
  opt,          -- the path of --opt, or in `cc` of clang; empty if neither ran
  opt_version,
  opt_hash,     -- a digest of that program and of the LLVM libraries that it loads
  plugins       -- the path and digest of each
FROM run;

DROP VIEW results;
CREATE VIEW results AS SELECT -- one row for each function in a run
  run, file,
  function, -- empty where the whole file could not be read
  verdict, reason, ms, bounds, decided_by, pass, warning, construct, cached, target_file,
  failure AS counterexample, -- its id in `counterexamples`
  needs,        -- as in `counterexamples`
  confirmed_by, -- the solver that checked the proof, or empty
  disagreement, -- 1 if it refuted the proof
  instructions, -- in the source function
  run_line,     -- the line of the RUN command, with --run-lines
  coalesce(demangled, function) AS demangled,
  advice        -- for an undecided function, where the check stuck and what to try
FROM result;

DROP VIEW counterexamples;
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
  signature, -- its row in `clusters`
  needs,     -- the plainest input that shows it: values, poison, undef, copy or thread; empty if only 1.0.0 met it
  coalesce(demangled, function) AS demangled
FROM failure;

CREATE TRIGGER triage INSTEAD OF UPDATE OF status, note ON counterexamples BEGIN
  UPDATE failure SET status = new.status, note = coalesce(new.note, '') WHERE id = old.id;
END;

DROP VIEW clusters;
CREATE VIEW clusters AS SELECT -- failures that look like one bug, without the fixed ones; the largest group first
  signature,          -- the reason, the pass and the operations that differ
  count(*) AS count,
  min(id) AS example, -- an id for `irvalidate show`
  sum(status = 'new') AS new,
  coalesce(group_concat(DISTINCT nullif(needs, '')), '') AS needs
FROM failure WHERE status <> 'fixed' GROUP BY signature ORDER BY count DESC, example;

CREATE VIEW disagreements AS SELECT -- proofs that a solver refuted in a label's latest finished run: bugs in irvalidate
  file, function, reason, pass, run.label, run.id AS run
FROM run CROSS JOIN result INDEXED BY result_by_disagreement ON result.run = run.id AND disagreement
WHERE run.id IN (SELECT max(id) FROM run WHERE finished IS NOT NULL GROUP BY label, kind, shard);
