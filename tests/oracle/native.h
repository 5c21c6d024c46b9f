/* The compiled half of the oracle. Lanes travel in slots of a power of two bytes, in the target's byte order. */
#pragma once

#include "tests/oracle/oracle.h"

/* A case, and where its records lie. An input record has the parameters' lanes. An output record has a byte for UB,
 * a byte for each lane's poison, then the result's lanes. */
typedef struct {
  const OracleCase *text;
  const Pair *pair;
  size_t in, in_size, out, out_size;
} Placed;

size_t native_slot(const Type *lane);
size_t native_size(const Type *type);

/* "target ..." lines for a module. */
const char *native_header(OracleTarget target);

/* Runs each case on its `o->inputs` records, and gives all the output records. */
const uint8_t *native_run(const Oracle *o, const Placed *placed, const uint8_t *in, size_t in_size, size_t out_size);
