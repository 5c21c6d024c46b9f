/* The oracle's values, and the instructions that only compute. */
#pragma once

#include "tests/differential/oracle/oracle.h"

enum { MAX_LANES = 4, MAX_OPERANDS = 3, MAX_SET = 300, MAX_PARAMETERS = 8, MAX_VARIABLES = 4, MAX_BLOCKS = 64 };

/* A block is an allocated object. Those below FIRST_LOCAL exist before the call, and are the same on both sides. */
enum {
  BLOCK_NULL,
  FIRST_PARAMETER_BLOCK,
  FIRST_VARIABLE = FIRST_PARAMETER_BLOCK + MAX_PARAMETERS,
  FIRST_LOCAL = FIRST_VARIABLE + MAX_VARIABLES,
};

static inline bool is_local(uint32_t block) { return block >= FIRST_LOCAL; }

/* The provenance of a pointer, or of an integer that is a pointer's address. It is zero for any other value. */
typedef struct {
  uint16_t block;
  uint8_t parameter; /* the one that it is based on, plus one */
  uint8_t lost;      /* the Capture bits that a callee's captures(...) took from this copy */
  uint8_t fragment;  /* in memory: which byte of a pointer this is, plus one */
  bool from_integer;
  bool address_only; /* it came through ptrtoaddr */
  bool is_distinct;  /* of an observed pointer: no live local can have its address */
} Origin;

/* One value. A poison lane has no bits. The bits of a pointer are its address. */
typedef struct {
  uint64_t bits[MAX_LANES];
  uint64_t poison; /* a bit for each lane */
  Origin origin;
} Datum;

#define POISON ((Datum){.poison = 1})

typedef struct {
  const Datum *items;
  uint32_t count;
} Set;

/* One value, without poison. */
static inline bool set_is_defined(Set set) { return set.count == 1 && !set.items[0].poison; }

static inline int64_t as_signed(uint64_t bits, uint32_t width) {
  return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* ---- compute.c: instructions without effects, on single values ---- */

typedef struct Operation Operation;

typedef enum { APPLIED, APPLIED_UB, APPLIED_UNKNOWN } Applied;

const Operation *operation_of(const Inst *inst); /* NULL if it is none of these */
Applied operation_apply(const Operation *op, const Inst *inst, bool big_endian, const Datum *args[], Datum *result);

const char *operation_name(const Inst *inst); /* the instruction's or the intrinsic's; "" for any other call */

/* ---- floats.c: the same for a scalar half or float. Where the LangRef leaves a choice, the result is unknown. ---- */

bool float_is_known(const Inst *inst);
Applied float_apply(const Inst *inst, const Datum *args[], Datum *result);
