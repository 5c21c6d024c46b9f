/* A record is a finding as a JSON object of valid UTF-8: the form in which it leaves a worker, is cached, printed and
 * stored. It has the fields of docs/output.md, and the flags "crashed", "departure" and "read_steps" of its Finding.
 * "timed_out" and "differs_in" are those of its Result.
 * "transient" says that it may come out otherwise the next time. Where it is to be stored, a failure also has
 * "signature", "source_ir", "target_ir", "source_function" and "target_function". A unit that could not be opened has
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
