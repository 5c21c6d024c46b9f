/* Runs a flat formula on SIM_LANES inputs at once. A value takes a row of lanes for each of its 64-bit words. */
#pragma once

#include "smt/sim/draw.h"

enum { SIM_LANES = 32 };

typedef uint64_t Row[SIM_LANES];

typedef struct {
  const Flat *flat;
  ConstantPool pool;
  Row *rows;
  uint32_t *row_of;  /* by node. Unless all are kept, a row is used again once its value is dead; a variable's never */
  uint32_t *weights; /* by node: how often it is a root */
  IndexVec vars;
  uint64_t cost; /* of a run, roughly in nanoseconds */
  bool portable; /* do without AVX2, even where the processor has it */
  Row styles;    /* each lane's seed, which also picks its unknown functions */
  Row scores;    /* after a run: how many roots are true */
} Machine;

/* NULL if the formula is too large. It lives in the flat's arena. */
Machine *machine_new(const Flat *flat, bool keep_all);

/* The caller has filled the styles and the variables' rows. */
void machine_run(Machine *m);

static inline Row *machine_rows(const Machine *m, uint32_t node) { return m->rows + m->row_of[node]; }

/* A node's value in one lane as a constant, while its rows hold it. */
Term machine_value(const Machine *m, uint32_t node, uint32_t lane);

/* One lane's inputs, with an entry for each application. */
Model *machine_model(const Machine *m, uint32_t lane);
