/* What a worker does. It answers each request with messages, one JSON object a line:
 *   {"records": [...], "pass": "...", "seconds": 10}   after outlet_step(); the request goes on
 *   {"records": [...]}                                 an item is finished
 *   {"records": [...], "items": [...], "notes": [...]} a unit is open, or its one record says why not;
 *                                                      it may also have the batch's "command"
 * An entry of "items" has a "name", and either the "records" that settle it at once or perhaps a cache "key".
 * If it "has_steps", records with "read_steps" go under its "steps_key" instead, or are not kept. */
#pragma once

#include "ir/llvm/digests.h"
#include "validator/work/record.h"

typedef struct {
  uint32_t unit;
  uint32_t item; /* of the unit that was opened last, or REQUEST_OPEN */
} WorkRequest;

#define REQUEST_OPEN UINT32_MAX

typedef struct {
  const Options *options;
  const Unit *units;
  const char *cache_salt;           /* what else the findings depend on; NULL if no keys are wanted */
  Batch batch;                      /* of the unit that was opened last */
  IrSurroundingsCache surroundings; /* of that batch */
  int channel;                      /* to the parent, or -1 in the parent itself */
} Server;

/* The last message of the answer. Steps are written to the channel at once. */
json_t *server_answer(Server *server, WorkRequest request);
/* Until the channel closes. */
void server_run(Server *server);
