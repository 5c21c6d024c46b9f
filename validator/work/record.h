/* A record is a finding as a JSON object of valid UTF-8: the form in which it leaves a worker, is cached, printed and
 * stored. It has the fields of docs/output.md, and the flags "crashed", "departure" and "read_steps" of its Finding.
 * "timed_out" and "differs_in" are those of its Result.
 * "transient" says that it may come out otherwise the next time. "symbol" says that it is about a symbol, and
 * is there only while something is wrong with that. A failure also has what evidence.h gives it: a "signature", the IR,
 * and unless it is a symbol's, "source_function" and "target_function". A unit that could not be opened has
 * one record, with an empty "function". */
#pragma once

#include "ir/llvm/shrink/shrink.h"
#include "support/json.h"
#include "validator/work/unit.h"

json_t *record_new(const Options *options, const Finding *finding, double seconds);
Verdict record_verdict(const json_t *record);
Needs record_needs(const json_t *record); /* NEEDS_COUNT if it does not say */
bool record_has_bound(const json_t *record, const char *bound);
bool record_is_error(const json_t *record); /* a crash, or a bug of ours */
IrText record_ir(const json_t *failure, Side side);

/* 32 hexadecimal digits that stand for `text` and a digest of IR. */
const char *record_digest(Arena *arena, const char *text, IrFingerprint ir);
