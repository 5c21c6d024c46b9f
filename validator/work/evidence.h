/* What a failure is shown and stored with: the diff, the signature and the IR of both sides.
 *
 * The IR comes in one of two forms. As text, it is the record's "source_ir" and "target_ir". But the failures of one
 * module may each reach all of it, and those texts would add up to the square of its size. So for the store, a record
 * can have an "identity", a "source_root", a "target_root", and the "entities" (db/entities.h) that no earlier record
 * of this worker had. */
#pragma once

#include "db/entities.h"
#include "validator/work/unit.h"

/* The two modules in which a worker has last found failures. A zeroed one is empty. */
typedef struct {
  uint64_t serials[SIDE_COUNT];
  uint32_t failures;
  Arena arena;
  IrModule *extracts[SIDE_COUNT]; /* of all their symbols, or NULL */
  EntityGraph *graphs[SIDE_COUNT];
} EvidenceCache;

/* `cache` is NULL if the IR is always wanted as text. */
void evidence_add(json_t *record, const Batch *batch, const Finding *finding, EvidenceCache *cache);
void evidence_cache_free(EvidenceCache *cache);

/* Whether the record's IR will be printed. */
bool evidence_is_printed(const Options *options, const json_t *record);
