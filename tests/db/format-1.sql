-- A dump of a store that version 1.0.0 wrote. Later versions must keep it usable, so it never changes.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO run VALUES(1,'44678bf19d098da8bab4d7dd0e19b6bf','sweep','nightly',NULL,NULL,'2026-12-26 07:33:16','2026-12-26 07:33:16','1.0.0','22.1.8','boolector 1.5.118, cadical sc2021, z3 4.8.12','','','752b25c3c90e62f61eb2e97eed2a881d',NULL,'builder',1,NULL,0,2,2,0,0,1,0);
INSERT INTO run VALUES(2,'53297850dd1dcf80e036ad68429e37d6','sweep','nightly',NULL,NULL,'2026-12-26 07:33:16','2026-12-26 07:33:16','1.0.0','22.1.8','boolector 1.5.118, cadical sc2021, z3 4.8.12','','','752b25c3c90e62f61eb2e97eed2a881d',NULL,'builder',1,1,0,2,2,0,1,1,3);
INSERT INTO run VALUES(3,'0ed298b4a1750c0b29b03a7cc154e213','check','',NULL,NULL,'2026-12-26 07:33:17','2026-12-26 07:33:17','1.0.0','22.1.8','boolector 1.5.118, cadical sc2021, z3 4.8.12','--passes=wrong-half --opt=/usr/bin/opt-22 --opt-arg=-load-pass-plugin=./wrong_passes.so','--passes=wrong-half --opt=/usr/bin/opt-22 --opt-arg=-load-pass-plugin=./wrong_passes.so',NULL,NULL,'builder',1,NULL,0,0,1,0,0,0,0);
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
INSERT INTO result VALUES(1,'c/old.ll','','src','incorrect','value mismatch','','','simulate','','',0.2000000000000000111,0,1);
INSERT INTO result VALUES(1,'c/repaired.ll','','src','incorrect','value mismatch','','','simulate','','',0.089999999999999996669,0,2);
INSERT INTO result VALUES(1,'c/right.ll','','src','correct','','','','rewrite','','',0.029999999999999998889,0,NULL);
INSERT INTO result VALUES(1,'c/types.ll','','src','unsupported','function types that differ (target)','function types that differ','','','','',0.010000000000000000208,0,NULL);
INSERT INTO result VALUES(1,'c/worse.ll','','src','correct','','','','rewrite','','',0.020000000000000000416,0,NULL);
INSERT INTO result VALUES(2,'c/broken.ll','','','unknown','c/broken.ll:2:1: expected type','','','','','',0.27000000000000001776,0,NULL);
INSERT INTO result VALUES(2,'c/old.ll','','src','incorrect','value mismatch','','','simulate','','',0.2000000000000000111,1,1);
INSERT INTO result VALUES(2,'c/repaired.ll','','src','correct','','','','rewrite','','',0.089999999999999996669,0,NULL);
INSERT INTO result VALUES(2,'c/right.ll','','src','correct','','','','rewrite','','',0.029999999999999998889,1,NULL);
INSERT INTO result VALUES(2,'c/types.ll','','src','unsupported','function types that differ (target)','function types that differ','','','','',0.010000000000000000208,1,NULL);
INSERT INTO result VALUES(2,'c/worse.ll','','src','incorrect','value mismatch','','','simulate','','',0.11000000000000000055,0,3);
INSERT INTO result VALUES(3,'half.ll','','half','incorrect','value mismatch','','','simulate','wrong-half','',0.2000000000000000111,0,4);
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
INSERT INTO failure VALUES(1,'6443eb418f4069b2a363de7ae17b877b','confirmed','reported upstream',1,2,'c/old.ll','','src','value mismatch','','value mismatch: mul -> shl','src','tgt','{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 1","value":"1 (0x1)"},{"inst":"%r = mul i8 %a, 2","value":"2 (0x2)"},{"inst":"ret i8 %r","value":"2 (0x2)","differs":true}],"result":"2 (0x2)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 1","value":"1 (0x1)"},{"inst":"%r = shl i8 %a, 2","value":"4 (0x4)"},{"inst":"ret i8 %r","value":"4 (0x4)","differs":true}],"result":"4 (0x4)"},"difference":{"text":"the result: source 2 (0x2), target 4 (0x4)"},"environment":[],"memory":[]}',replace('\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 1\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)),replace('\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 1\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)));
INSERT INTO failure VALUES(2,'a881a3c53be2b23ee5dd67311b29d8ef','fixed','',1,1,'c/repaired.ll','','src','value mismatch','','value mismatch: mul -> shl','src','tgt','{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 2","value":"2 (0x2)"},{"inst":"%r = mul i8 %a, 2","value":"4 (0x4)"},{"inst":"ret i8 %r","value":"4 (0x4)","differs":true}],"result":"4 (0x4)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 2","value":"2 (0x2)"},{"inst":"%r = shl i8 %a, 2","value":"8 (0x8)"},{"inst":"ret i8 %r","value":"8 (0x8)","differs":true}],"result":"8 (0x8)"},"difference":{"text":"the result: source 4 (0x4), target 8 (0x8)"},"environment":[],"memory":[]}',replace('\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 2\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)),replace('\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 2\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)));
INSERT INTO failure VALUES(3,'3525ddc84d8c2c451e0a1672aacf8071','new','',2,2,'c/worse.ll','','src','value mismatch','','value mismatch: mul -> shl','src','tgt','{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 3","value":"3 (0x3)"},{"inst":"%r = mul i8 %a, 2","value":"6 (0x6)"},{"inst":"ret i8 %r","value":"6 (0x6)","differs":true}],"result":"6 (0x6)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 3","value":"3 (0x3)"},{"inst":"%r = shl i8 %a, 2","value":"12 (0xc)"},{"inst":"ret i8 %r","value":"12 (0xc)","differs":true}],"result":"12 (0xc)"},"difference":{"text":"the result: source 6 (0x6), target 12 (0xc)"},"environment":[],"memory":[]}',replace('\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 3\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)),replace('\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 3\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n','\n',char(10)));
INSERT INTO failure VALUES(4,'7835c7b7d8cbc0a3176259954d2e2dac','new','',3,3,'half.ll','','half','value mismatch','wrong-half','value mismatch in wrong-half: sdiv -> ashr','half','half','{"inputs":[{"name":"%x","type":"i8","value":"-1 (0xff)"}],"source":{"header":"define i8 @half(i8 %x) {","trace":[{"block":"0"},{"inst":"%h = sdiv i8 %x, 2","value":"0 (0x0)"},{"inst":"ret i8 %h","value":"0 (0x0)","differs":true}],"result":"0 (0x0)"},"target":{"header":"define i8 @half(i8 %x) {","trace":[{"block":"0"},{"inst":"%half = ashr i8 %x, 1","value":"-1 (0xff)"},{"inst":"ret i8 %half","value":"-1 (0xff)","differs":true}],"result":"-1 (0xff)"},"difference":{"text":"the result: source 0 (0x0), target -1 (0xff)"},"environment":[],"memory":[]}',replace('\ndefine i8 @half(i8 %x) {\n  %h = sdiv i8 %x, 2\n  ret i8 %h\n}\n','\n',char(10)),replace('\ndefine i8 @half(i8 %x) {\n  %half = ashr i8 %x, 1\n  ret i8 %half\n}\n','\n',char(10)));
CREATE TABLE cache ( -- results that a sweep may reuse; deleting rows is harmless
  key TEXT PRIMARY KEY, -- a digest of both functions, the options and the program's build
  run INTEGER NOT NULL, -- the last one that used it
  timeout REAL,         -- set where more time could give another verdict
  records TEXT NOT NULL
);
INSERT INTO cache VALUES('1691d7264b19c4bcef8bdeefc64b37e5',2,NULL,'[{"function":"src","verdict":"incorrect","reason":"value mismatch","bounds":[],"decided_by":"simulate","ms":0.2,"counterexample":{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 1","value":"1 (0x1)"},{"inst":"%r = mul i8 %a, 2","value":"2 (0x2)"},{"inst":"ret i8 %r","value":"2 (0x2)","differs":true}],"result":"2 (0x2)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 1","value":"1 (0x1)"},{"inst":"%r = shl i8 %a, 2","value":"4 (0x4)"},{"inst":"ret i8 %r","value":"4 (0x4)","differs":true}],"result":"4 (0x4)"},"difference":{"text":"the result: source 2 (0x2), target 4 (0x4)"},"environment":[],"memory":[]},"identity":"6443eb418f4069b2a363de7ae17b877b","signature":"value mismatch: mul -> shl","source_function":"src","target_function":"tgt","source_ir":"\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 1\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n","target_ir":"\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 1\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n"}]');
INSERT INTO cache VALUES('e52bdcb61c8b2fea63f11d6b575b1742',1,NULL,'[{"function":"src","verdict":"incorrect","reason":"value mismatch","bounds":[],"decided_by":"simulate","ms":0.09,"counterexample":{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 2","value":"2 (0x2)"},{"inst":"%r = mul i8 %a, 2","value":"4 (0x4)"},{"inst":"ret i8 %r","value":"4 (0x4)","differs":true}],"result":"4 (0x4)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 2","value":"2 (0x2)"},{"inst":"%r = shl i8 %a, 2","value":"8 (0x8)"},{"inst":"ret i8 %r","value":"8 (0x8)","differs":true}],"result":"8 (0x8)"},"difference":{"text":"the result: source 4 (0x4), target 8 (0x8)"},"environment":[],"memory":[]},"identity":"a881a3c53be2b23ee5dd67311b29d8ef","signature":"value mismatch: mul -> shl","source_function":"src","target_function":"tgt","source_ir":"\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 2\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n","target_ir":"\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 2\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n"}]');
INSERT INTO cache VALUES('2ef99617f3867bad7654fca8421f9189',2,NULL,'[{"function":"src","verdict":"correct","reason":"","bounds":[],"decided_by":"rewrite","ms":0.03}]');
INSERT INTO cache VALUES('9184d78b1bab935216167a85d0be3bd4',2,NULL,'[{"function":"src","verdict":"unsupported","reason":"function types that differ (target)","bounds":[],"decided_by":"","ms":0.01,"construct":"function types that differ"}]');
INSERT INTO cache VALUES('c290d5217dda89524ac64a557bbdbba4',1,NULL,'[{"function":"src","verdict":"correct","reason":"","bounds":[],"decided_by":"rewrite","ms":0.02}]');
INSERT INTO cache VALUES('12c7f9ff4392ca903fa14c079a80da37',2,NULL,'[{"function":"src","verdict":"correct","reason":"","bounds":[],"decided_by":"rewrite","ms":0.09}]');
INSERT INTO cache VALUES('4bd952d71b83bc664b702f817820289d',2,NULL,'[{"function":"src","verdict":"incorrect","reason":"value mismatch","bounds":[],"decided_by":"simulate","ms":0.11,"counterexample":{"inputs":[{"name":"%x","type":"i8","value":"0 (0x0)"}],"source":{"header":"define i8 @src(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 3","value":"3 (0x3)"},{"inst":"%r = mul i8 %a, 2","value":"6 (0x6)"},{"inst":"ret i8 %r","value":"6 (0x6)","differs":true}],"result":"6 (0x6)"},"target":{"header":"define i8 @tgt(i8 %x) {","trace":[{"block":"0"},{"inst":"%a = add i8 %x, 3","value":"3 (0x3)"},{"inst":"%r = shl i8 %a, 2","value":"12 (0xc)"},{"inst":"ret i8 %r","value":"12 (0xc)","differs":true}],"result":"12 (0xc)"},"difference":{"text":"the result: source 6 (0x6), target 12 (0xc)"},"environment":[],"memory":[]},"identity":"3525ddc84d8c2c451e0a1672aacf8071","signature":"value mismatch: mul -> shl","source_function":"src","target_function":"tgt","source_ir":"\ndefine i8 @src(i8 %x) {\n  %a = add i8 %x, 3\n  %r = mul i8 %a, 2\n  ret i8 %r\n}\n","target_ir":"\ndefine i8 @tgt(i8 %x) {\n  %a = add i8 %x, 3\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n"}]');
CREATE TABLE merged ( -- the shards' runs that a run was made of
  uid TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES run,
  PRIMARY KEY (uid, run)
);
CREATE INDEX run_by_series ON run (label, kind, shard);
CREATE INDEX result_by_run ON result (run, verdict);
CREATE INDEX result_by_function ON result (file, function, run, verdict);
CREATE INDEX result_by_construct ON result (construct, file, function, run) WHERE verdict = 'unsupported';
CREATE INDEX failure_by_signature ON failure (signature, status);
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
FROM run
;
CREATE VIEW results AS SELECT -- one row for each function in a run
  run, file,
  function, -- empty where the whole file could not be read
  verdict, reason, ms, bounds, decided_by, pass, warning, construct, cached, target_file,
  failure AS counterexample -- its id in `counterexamples`
FROM result
;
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
FROM failure
;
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
                   ELSE new.verdict = 'incorrect' END AND old.target_file = new.target_file
;
CREATE VIEW clusters AS SELECT -- failures that look like one bug, without the fixed ones; the largest group first
  signature,          -- the reason, the pass and the operations that differ
  count(*) AS count,
  min(id) AS example, -- an id for `irvalidate show`
  sum(status = 'new') AS new
FROM failure WHERE status <> 'fixed' GROUP BY signature ORDER BY count DESC, example
;
CREATE VIEW unsupported AS SELECT -- what blocked each function's latest check; the commonest first
  construct,
  count(*) AS count,
  file, function -- one of them
FROM result AS blocked INDEXED BY result_by_construct
WHERE verdict = 'unsupported' AND NOT EXISTS (
  SELECT 1 FROM result WHERE file = blocked.file AND function = blocked.function AND run > blocked.run)
GROUP BY construct ORDER BY count DESC, construct
;
COMMIT;
PRAGMA application_id = 1230141025; PRAGMA user_version = 1;
