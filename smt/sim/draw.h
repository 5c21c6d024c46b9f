/* Input values for simulation. Each is a function of a hash, so an unknown function is a hash of its arguments. */
#pragma once

#include "smt/flat.h"

/* The constants of a formula. */
typedef VEC(uint64_t) ConstantPool;

ConstantPool draw_pool(const Flat *flat);

typedef struct {
  const ConstantPool *pool;
  const VarInfo *info;
  uint64_t style; /* shared by all the inputs of one run, which it makes alike now and then */
  uint64_t hash;
  uint64_t first_argument; /* 1 for a variable */
} Draw;

/* One word of the value, from the least significant. Bits beyond the width are 0. */
uint64_t draw_word(const Draw *draw, uint32_t word);
