-- A dump of a store that version 1.0.0 wrote of format-1-corpus/. Like those files, it never changes.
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
INSERT INTO run VALUES(1,'ad7a04c20de258471adb4f6fe6e72abd','sweep','nightly',NULL,NULL,'2026-12-31 05:42:56','2026-12-31 05:42:56','1.0.0','22.1.8','boolector 1.5.118, cadical sc2021, z3 4.8.12','','','752b25c3c90e62f61eb2e97eed2a881d',NULL,'host',7689,NULL,0,2,4,0,0,0,0);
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
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','helper','correct','','','','identical','','',0.020000000000000000416,0,NULL);
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','calls','incorrect','value mismatch in an argument','','','simulate','','',1.6499999999999999111,0,1);
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','looks_up','incorrect','value mismatch','','','simulate','','',0.26000000000000000888,0,2);
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','_Z5fieldP4pair','incorrect','value mismatch','','','simulate','','',0.72999999999999998223,0,3);
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','stays_right','correct','','','','rewrite','','',0.19000000000000000222,0,NULL);
INSERT INTO result VALUES(1,'c/module.src.ll','c/module.tgt.ll','setting','incorrect','initialiser of an exported global changed','','','symbols','','',0.0,0,4);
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
INSERT INTO failure VALUES(1,'933e9c8460065519705b8ba36e631837','confirmed','note 1',1,1,'c/module.src.ll','c/module.tgt.ll','calls','value mismatch in an argument','','value mismatch in an argument: operands or attributes of add, call','calls','calls','{"inputs":[{"name":"%x","type":"i32","value":"0 (0x0)"}],"source":{"header":"define i32 @calls(i32 noundef %x) {","trace":[{"block":"0"},{"inst":"%h = call i32 @helper(i32 %x)","value":"1 (0x1)"},{"block":"@helper, 0"},{"inst":"%r = add i32 %x, 1","value":"1 (0x1)"},{"inst":"ret i32 %r","value":"1 (0x1)"},{"inst":"call void @report(i32 1)","differs":true},{"inst":"ret i32 %h","value":"1 (0x1)"}],"result":"1 (0x1)"},"target":{"header":"define i32 @calls(i32 noundef %x) {","trace":[{"block":"0"},{"inst":"%h = call i32 @helper(i32 %x)","value":"1 (0x1)"},{"block":"@helper, 0"},{"inst":"%r = add i32 %x, 1","value":"1 (0x1)"},{"inst":"ret i32 %r","value":"1 (0x1)"},{"inst":"call void @report(i32 9)","differs":true},{"inst":"ret i32 %h","value":"1 (0x1)"}],"result":"1 (0x1)"},"difference":{"text":"operand 1 of @report: source 1 (0x1), target 9 (0x9)"},"environment":[],"memory":[]}',replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n; Function Attrs: nounwind\ndeclare void @report(i32) #0\n\ndefine internal i32 @helper(i32 noundef %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n\ndefine i32 @calls(i32 noundef %x) {\n  %h = call i32 @helper(i32 %x)\n  call void @report(i32 1)\n  ret i32 %h\n}\n\nattributes #0 = { nounwind }\n','\n',char(10)),replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n; Function Attrs: nounwind\ndeclare void @report(i32) #0\n\ndefine internal i32 @helper(i32 noundef %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n\ndefine i32 @calls(i32 noundef %x) {\n  %h = call i32 @helper(i32 %x)\n  call void @report(i32 9)\n  ret i32 %h\n}\n\nattributes #0 = { nounwind }\n','\n',char(10)));
INSERT INTO failure VALUES(2,'749c302ba1549232a7cbc6bd821e45db','known','note 2',1,1,'c/module.src.ll','c/module.tgt.ll','looks_up','value mismatch','','value mismatch: operands or attributes of load','looks_up','looks_up','{"inputs":[],"source":{"header":"define i32 @looks_up() {","trace":[{"block":"0"},{"inst":"%v = load i32, ptr @table, align 4","value":"3 (0x3)","differs":true},{"inst":"ret i32 %v","value":"3 (0x3)"}],"result":"3 (0x3)"},"target":{"header":"define i32 @looks_up() {","trace":[{"block":"0"},{"inst":"%v = load i32, ptr @table, align 4","value":"0 (0x0)","differs":true},{"inst":"ret i32 5","value":"5 (0x5)"}],"result":"5 (0x5)"},"difference":{"text":"the result: source 3 (0x3), target 5 (0x5)"},"environment":[],"memory":[]}',replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n@table = constant [2 x i32] [i32 3, i32 5]\n\ndefine i32 @looks_up() {\n  %v = load i32, ptr @table, align 4\n  ret i32 %v\n}\n','\n',char(10)),replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n@table = constant [2 x i32] [i32 3, i32 5]\n\ndefine i32 @looks_up() {\n  %v = load i32, ptr @table, align 4\n  ret i32 5\n}\n','\n',char(10)));
INSERT INTO failure VALUES(3,'7ffee38b1b533ea7c289d2d12b42747f','false-alarm','note 3',1,1,'c/module.src.ll','c/module.tgt.ll','_Z5fieldP4pair','value mismatch','','value mismatch: llvm.smax -> llvm.smin','_Z5fieldP4pair','_Z5fieldP4pair','{"inputs":[{"name":"%p","type":"ptr","value":"block 1 + 32"}],"source":{"header":"define i32 @_Z5fieldP4pair(ptr noundef %p) {","trace":[{"block":"0"},{"inst":"%q = getelementptr %pair, ptr %p, i64 0, i32 1","value":"block 1 + 36"},{"inst":"%v = load i32, ptr %q, align 4, !tbaa !0","value":"65536 (0x10000)"},{"inst":"%w = call i32 @llvm.smax.i32(i32 %v, i32 0)","value":"65536 (0x10000)","differs":true},{"inst":"ret i32 %w","value":"65536 (0x10000)"}],"result":"65536 (0x10000)"},"target":{"header":"define i32 @_Z5fieldP4pair(ptr noundef %p) {","trace":[{"block":"0"},{"inst":"%q = getelementptr %pair, ptr %p, i64 0, i32 1","value":"block 1 + 36"},{"inst":"%v = load i32, ptr %q, align 4, !tbaa !0","value":"65536 (0x10000)"},{"inst":"%w = call i32 @llvm.smin.i32(i32 %v, i32 0)","value":"0 (0x0)","differs":true},{"inst":"ret i32 %w","value":"0 (0x0)"}],"result":"0 (0x0)"},"difference":{"text":"the result: source 65536 (0x10000), target 0 (0x0)"},"environment":[],"memory":[{"block":"block 1","about":"4096 bytes","contents":[{"offset":36,"value":"i32 65536 (0x10000)"}]}]}',replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n%pair = type { i32, i32 }\n\ndefine i32 @_Z5fieldP4pair(ptr noundef %p) {\n  %q = getelementptr %pair, ptr %p, i64 0, i32 1\n  %v = load i32, ptr %q, align 4, !tbaa !0\n  %w = call i32 @llvm.smax.i32(i32 %v, i32 0)\n  ret i32 %w\n}\n\ndeclare i32 @llvm.smax.i32(i32, i32)\n\n!0 = !{!1, !1, i64 0}\n!1 = !{!"int", !2, i64 0}\n!2 = !{!"root"}\n','\n',char(10)),replace('target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n\n%pair = type { i32, i32 }\n\ndefine i32 @_Z5fieldP4pair(ptr noundef %p) {\n  %q = getelementptr %pair, ptr %p, i64 0, i32 1\n  %v = load i32, ptr %q, align 4, !tbaa !0\n  %w = call i32 @llvm.smin.i32(i32 %v, i32 0)\n  ret i32 %w\n}\n\ndeclare i32 @llvm.smin.i32(i32, i32)\n\n!0 = !{!1, !1, i64 0}\n!1 = !{!"int", !2, i64 0}\n!2 = !{!"root"}\n','\n',char(10)));
INSERT INTO failure VALUES(4,'67bbadd9565a564d5fa65bf530646bf3','confirmed','note 4',1,1,'c/module.src.ll','c/module.tgt.ll','setting','initialiser of an exported global changed','','initialiser of an exported global changed','','','{}','','');
CREATE TABLE cache ( -- results that a sweep may reuse; deleting rows is harmless
  key TEXT PRIMARY KEY, -- a digest of both functions, the options and the program's build
  run INTEGER NOT NULL, -- the last one that used it
  timeout REAL,         -- set where more time could give another verdict
  records TEXT NOT NULL
);
INSERT INTO cache VALUES('de354ab8aabb1572a80b7c4a87515cb4',1,NULL,'[{"function":"calls","verdict":"incorrect","reason":"value mismatch in an argument","bounds":[],"decided_by":"simulate","ms":1.65,"counterexample":{"inputs":[{"name":"%x","type":"i32","value":"0 (0x0)"}],"source":{"header":"define i32 @calls(i32 noundef %x) {","trace":[{"block":"0"},{"inst":"%h = call i32 @helper(i32 %x)","value":"1 (0x1)"},{"block":"@helper, 0"},{"inst":"%r = add i32 %x, 1","value":"1 (0x1)"},{"inst":"ret i32 %r","value":"1 (0x1)"},{"inst":"call void @report(i32 1)","differs":true},{"inst":"ret i32 %h","value":"1 (0x1)"}],"result":"1 (0x1)"},"target":{"header":"define i32 @calls(i32 noundef %x) {","trace":[{"block":"0"},{"inst":"%h = call i32 @helper(i32 %x)","value":"1 (0x1)"},{"block":"@helper, 0"},{"inst":"%r = add i32 %x, 1","value":"1 (0x1)"},{"inst":"ret i32 %r","value":"1 (0x1)"},{"inst":"call void @report(i32 9)","differs":true},{"inst":"ret i32 %h","value":"1 (0x1)"}],"result":"1 (0x1)"},"difference":{"text":"operand 1 of @report: source 1 (0x1), target 9 (0x9)"},"environment":[],"memory":[]},"identity":"933e9c8460065519705b8ba36e631837","signature":"value mismatch in an argument: operands or attributes of add, call","source_function":"calls","target_function":"calls","source_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n; Function Attrs: nounwind\ndeclare void @report(i32) #0\n\ndefine internal i32 @helper(i32 noundef %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n\ndefine i32 @calls(i32 noundef %x) {\n  %h = call i32 @helper(i32 %x)\n  call void @report(i32 1)\n  ret i32 %h\n}\n\nattributes #0 = { nounwind }\n","target_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n; Function Attrs: nounwind\ndeclare void @report(i32) #0\n\ndefine internal i32 @helper(i32 noundef %x) {\n  %r = add i32 %x, 1\n  ret i32 %r\n}\n\ndefine i32 @calls(i32 noundef %x) {\n  %h = call i32 @helper(i32 %x)\n  call void @report(i32 9)\n  ret i32 %h\n}\n\nattributes #0 = { nounwind }\n"}]');
INSERT INTO cache VALUES('6ac5a5f79804b1bba338319f690e452a',1,NULL,'[{"function":"looks_up","verdict":"incorrect","reason":"value mismatch","bounds":[],"decided_by":"simulate","ms":0.26,"counterexample":{"inputs":[],"source":{"header":"define i32 @looks_up() {","trace":[{"block":"0"},{"inst":"%v = load i32, ptr @table, align 4","value":"3 (0x3)","differs":true},{"inst":"ret i32 %v","value":"3 (0x3)"}],"result":"3 (0x3)"},"target":{"header":"define i32 @looks_up() {","trace":[{"block":"0"},{"inst":"%v = load i32, ptr @table, align 4","value":"0 (0x0)","differs":true},{"inst":"ret i32 5","value":"5 (0x5)"}],"result":"5 (0x5)"},"difference":{"text":"the result: source 3 (0x3), target 5 (0x5)"},"environment":[],"memory":[]},"identity":"749c302ba1549232a7cbc6bd821e45db","signature":"value mismatch: operands or attributes of load","source_function":"looks_up","target_function":"looks_up","source_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n@table = constant [2 x i32] [i32 3, i32 5]\n\ndefine i32 @looks_up() {\n  %v = load i32, ptr @table, align 4\n  ret i32 %v\n}\n","target_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n@table = constant [2 x i32] [i32 3, i32 5]\n\ndefine i32 @looks_up() {\n  %v = load i32, ptr @table, align 4\n  ret i32 5\n}\n"}]');
INSERT INTO cache VALUES('6360686c0f94d36a573d47f371489cf9',1,NULL,'[{"function":"_Z5fieldP4pair","verdict":"incorrect","reason":"value mismatch","bounds":[],"decided_by":"simulate","ms":0.73,"counterexample":{"inputs":[{"name":"%p","type":"ptr","value":"block 1 + 32"}],"source":{"header":"define i32 @_Z5fieldP4pair(ptr noundef %p) {","trace":[{"block":"0"},{"inst":"%q = getelementptr %pair, ptr %p, i64 0, i32 1","value":"block 1 + 36"},{"inst":"%v = load i32, ptr %q, align 4, !tbaa !0","value":"65536 (0x10000)"},{"inst":"%w = call i32 @llvm.smax.i32(i32 %v, i32 0)","value":"65536 (0x10000)","differs":true},{"inst":"ret i32 %w","value":"65536 (0x10000)"}],"result":"65536 (0x10000)"},"target":{"header":"define i32 @_Z5fieldP4pair(ptr noundef %p) {","trace":[{"block":"0"},{"inst":"%q = getelementptr %pair, ptr %p, i64 0, i32 1","value":"block 1 + 36"},{"inst":"%v = load i32, ptr %q, align 4, !tbaa !0","value":"65536 (0x10000)"},{"inst":"%w = call i32 @llvm.smin.i32(i32 %v, i32 0)","value":"0 (0x0)","differs":true},{"inst":"ret i32 %w","value":"0 (0x0)"}],"result":"0 (0x0)"},"difference":{"text":"the result: source 65536 (0x10000), target 0 (0x0)"},"environment":[],"memory":[{"block":"block 1","about":"4096 bytes","contents":[{"offset":36,"value":"i32 65536 (0x10000)"}]}]},"identity":"7ffee38b1b533ea7c289d2d12b42747f","signature":"value mismatch: llvm.smax -> llvm.smin","source_function":"_Z5fieldP4pair","target_function":"_Z5fieldP4pair","source_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n%pair = type { i32, i32 }\n\ndefine i32 @_Z5fieldP4pair(ptr noundef %p) {\n  %q = getelementptr %pair, ptr %p, i64 0, i32 1\n  %v = load i32, ptr %q, align 4, !tbaa !0\n  %w = call i32 @llvm.smax.i32(i32 %v, i32 0)\n  ret i32 %w\n}\n\ndeclare i32 @llvm.smax.i32(i32, i32)\n\n!0 = !{!1, !1, i64 0}\n!1 = !{!\"int\", !2, i64 0}\n!2 = !{!\"root\"}\n","target_ir":"target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n\n%pair = type { i32, i32 }\n\ndefine i32 @_Z5fieldP4pair(ptr noundef %p) {\n  %q = getelementptr %pair, ptr %p, i64 0, i32 1\n  %v = load i32, ptr %q, align 4, !tbaa !0\n  %w = call i32 @llvm.smin.i32(i32 %v, i32 0)\n  ret i32 %w\n}\n\ndeclare i32 @llvm.smin.i32(i32, i32)\n\n!0 = !{!1, !1, i64 0}\n!1 = !{!\"int\", !2, i64 0}\n!2 = !{!\"root\"}\n"}]');
INSERT INTO cache VALUES('40124925a30d73bb606de683a651a051',1,NULL,'[{"function":"stays_right","verdict":"correct","reason":"","bounds":[],"decided_by":"rewrite","ms":0.19}]');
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
