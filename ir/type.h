/* Types, with their layout. They are interned by structure across both sides of a pair, so == compares them.
 * A value is handled as a flat row of lanes: the scalars of its type, in order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  TYPE_VOID,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_POINTER,
  TYPE_VECTOR,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_OPAQUE, /* token, label, metadata: no lanes */
} TypeKind;

typedef enum { REAL_HALF, REAL_BFLOAT, REAL_FLOAT, REAL_DOUBLE, REAL_X86_FP80, REAL_FP128, REAL_PPC_FP128 } RealKind;

typedef struct Type Type;

typedef struct {
  const Type *type; /* an integer, a float or a pointer */
  /* Where the lane lies in memory: read `span` bytes at `offset` as one integer, in the target's byte order, and
   * take the lane from bit `shift` up. Only in vectors of odd-sized elements is `shift` ever other than 0. */
  uint64_t offset;
  uint32_t span, shift;
} LaneType;

struct Type {
  TypeKind kind;
  const char *text; /* as LLVM writes it */

  uint32_t bits; /* of a scalar */
  RealKind real;
  uint32_t address_space, index_bits;
  bool unstable; /* its bits can change, or are not all there is to it */

  uint64_t count; /* elements or fields; a scalable vector's count is already multiplied by vscale */
  bool scalable;
  const Type *element;       /* of a vector or an array */
  const Type *const *fields; /* of a struct */

  uint64_t store_size, alloc_size, abi_align;

  /* Filled for the type of every operand, parameter and result; a type that is only allocated may have none. */
  uint32_t lane_count;
  const LaneType *lanes;
};

/* Whether its size is a multiple of vscale. The importer limits how deeply types nest. */
static inline bool type_is_scalable(const Type *type) {
  for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    if (type_is_scalable(type->fields[i])) return true;
  return type->scalable || (type->kind == TYPE_ARRAY && type_is_scalable(type->element));
}

static inline const Type *type_scalar(const Type *type) { return type->kind == TYPE_VECTOR ? type->element : type; }

static inline bool type_holds_pointer(const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind == TYPE_POINTER) return true;
  return false;
}
