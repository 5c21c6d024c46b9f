/* What a worker does. It answers each request with messages, one JSON object a line:
 *   {"records": [...], "goes_on": true}                after outlet_step(), if there are records
 *   {"records": [...]}                                 an item is finished
 *   {"records": [...], "items": [...], "notes": [...]} a unit is open, or its one record says why not
 * The last may also have the batch's "command", and is "compared" if all symbols of two modules are.
 * An entry of "items" has a "name" and its "instructions", and either the "records" that settle it at once or perhaps a
 * cache "key".
 * If it "has_steps", records with "read_steps" go under its "steps_key" instead, or are not kept. */
#pragma once

#include "ir/llvm/digests.h"
#include "validator/work/evidence.h"
#include "validator/work/record.h"

typedef struct {
  uint32_t unit;
  uint32_t item; /* of the unit that was opened last, or REQUEST_OPEN */
} WorkRequest;

#define REQUEST_OPEN UINT32_MAX

/* What a worker is at. It changes with every pass, so it is in memory that the parent shares, and needs no message. */
typedef struct {
  _Atomic double cpu_limit;  /* on the worker's CPU clock */
  _Atomic double wall_limit; /* the last stop */
  char pass[256];            /* to be read once the worker is gone; it may lack its final NUL */
} WorkerStatus;

/* Gives the worker `seconds`, and some grace, on top of the CPU time that it has `used`. `pass` may be NULL. */
void worker_status_set(WorkerStatus *status, const char *pass, double used, double seconds);

typedef struct {
  const Options *options;
  const Unit *units;
  const char *cache_salt;           /* what else the findings depend on; NULL if no keys are wanted */
  Batch batch;                      /* of the unit that was opened last */
  IrSurroundingsCache surroundings; /* of that batch */
  bool shares_ir;                   /* as in Observer */
  EvidenceCache evidence;
  int channel;          /* to the parent, or -1 in the parent itself */
  WorkerStatus *status; /* NULL in the parent */
} Server;

/* The last message of the answer. Earlier ones are written to the channel at once. */
json_t *server_answer(Server *server, WorkRequest request);
/* Until the channel closes. */
void server_run(Server *server);
