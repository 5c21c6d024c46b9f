/* A record is a finding as a JSON object of valid UTF-8: the form in which it leaves a worker, is cached, printed and
 * stored. It has the fields of docs/output.md. Where it is to be stored, a failure also has "identity", "signature",
 * "source_ir", "target_ir", "source_function" and "target_function". A unit that could not be opened has one record,
 * with an empty "function". */
#pragma once

#include "ir/llvm/shrink/shrink.h"
#include "support/json.h"
#include "validator/work/unit.h"

json_t *record_new(const Options *options, const Finding *finding, double seconds);
Verdict record_verdict(const json_t *record);
bool record_is_crash(const json_t *record);
IrText record_ir(const json_t *failure, Side side);

/* 32 hexadecimal digits that stand for `text` and the fingerprints of those handles that are set. */
const char *record_digest(Arena *arena, const char *text, IrHandle source, IrHandle target);
