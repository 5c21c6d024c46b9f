-- What a failure needs, who confirmed a proof, and disagreements. SQLite keeps no comment on an added column, so the
-- views explain them.

ALTER TABLE run ADD COLUMN confirmed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN disagreements INTEGER NOT NULL DEFAULT 0;

ALTER TABLE result ADD COLUMN needs TEXT NOT NULL DEFAULT '';
ALTER TABLE result ADD COLUMN confirmed_by TEXT NOT NULL DEFAULT '';
ALTER TABLE result ADD COLUMN disagreement INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN crashed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE result ADD COLUMN departure INTEGER NOT NULL DEFAULT 0;
UPDATE result SET crashed = 1 WHERE verdict = 'unknown' AND reason GLOB 'crash[: ]*';
CREATE INDEX result_by_disagreement ON result (run) WHERE disagreement;

ALTER TABLE failure ADD COLUMN needs TEXT NOT NULL DEFAULT '';
-- The build that computed `identity`. Another computes it again from the IR, before it adds a failure.
ALTER TABLE failure ADD COLUMN identified_by TEXT NOT NULL DEFAULT '';
CREATE INDEX failure_by_build ON failure (identified_by);

DELETE FROM cache; -- no key of format 1 will be asked for again

DROP VIEW runs;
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
  pruned,       -- 1 once `irvalidate prune` has dropped its results
  confirmed,    -- how many proofs a solver confirmed
  disagreements -- how many it refuted
FROM run;

DROP VIEW results;
CREATE VIEW results AS SELECT -- one row for each function in a run
  run, file,
  function, -- empty where the whole file could not be read
  verdict, reason, ms, bounds, decided_by, pass, warning, construct, cached, target_file,
  failure AS counterexample, -- its id in `counterexamples`
  needs,        -- as in `counterexamples`
  confirmed_by, -- the solver that checked the proof, or empty
  disagreement  -- 1 if it refuted the proof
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
  needs      -- the plainest input that shows it: values, poison, undef, copy or thread; empty if only 1.0.0 met it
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
