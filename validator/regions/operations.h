/* How the checker treats each instruction. Whatever is not named here is an effect, which both sides have to execute
 * together. */
#pragma once

#include "validator/regions/graph.h"

typedef enum {
  CLASS_FUNCTION, /* its result follows from its operands. It may have UB, as a division has */
  CLASS_CHOICE,   /* it has no side effect, but one of several results: freeze, float arithmetic, a pure call */
  CLASS_ASSUME,
  CLASS_ALLOCA, /* in the entry block, of a constant size */
  CLASS_LOAD,
  CLASS_STORE,
  CLASS_JUMP,
  CLASS_BRANCH,
  CLASS_EFFECT,
  CLASS_EXIT, /* ret, resume */
  CLASS_UNREACHABLE,
} InstClass;

/* The fast-math flags that allow more than one result. */
enum { FLAG_CHOICES = FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC | FLAG_FPMATH };

InstClass inst_class(const Inst *inst);

/* "" for an instruction that calls no intrinsic. */
const char *inst_intrinsic(const Inst *inst);

/* "" unless it calls a library function, and is sure to get the library's own. */
const char *inst_library_function(const Graph *g, const Inst *inst);

/* The bytes of an alloca of CLASS_ALLOCA; 0 if there are absurdly many. */
uint64_t inst_alloca_size(const Inst *alloca);

/* What the call site and the callee's declaration promise together. */
uint32_t inst_call_flags(const Inst *call);
uint32_t inst_call_excluded(const Inst *call);
ValueAttrs inst_argument_attributes(const Inst *call, uint32_t index);

/* An argument or the result is `dereferenceable`, so the call's UB depends on memory even if it reads none. */
bool inst_needs_live_object(const Inst *call);

/* The same as inst_call_flags(), if the source made the call: a function that may not unwind makes no call that does.
 */
uint32_t inst_source_call_flags(const Graph *g, const Inst *call);

/* The attributes of a call that only rule behaviour out. */
enum {
  CALL_PROMISES =
      FN_NOUNWIND | FN_WILLRETURN | FN_NORETURN | FN_MUSTPROGRESS | FN_NOFREE | FN_NOSYNC | FN_NORECURSE | FN_NOCALLBACK
};

static inline bool attributes_require_definition(const ValueAttrs *attrs) {
  return attrs->flags & ATTR_NOUNDEF || attrs->dereferenceable || attrs->dereferenceable_or_null;
}

typedef enum { BULK_NONE, BULK_FILL, BULK_COPY } BulkKind;

/* llvm.memset, or llvm.memcpy and llvm.memmove, where they are not volatile. `length` is 0 unless it is a constant. */
BulkKind inst_bulk_kind(const Inst *inst, uint64_t *length);

/* The source's is `noalias readonly`: no byte that is read through it changes while the function runs. */
bool parameter_is_constant(const Pair *pair, uint32_t index);

/* A call such as llvm.umin that would be of CLASS_FUNCTION but for `noundef`, which the inliner gives it. */
bool inst_is_defined_function(const Inst *inst);
const Inst *inst_without_noundef(Arena *arena, const Inst *call);

bool inst_returns_twice(const Inst *inst);
bool inst_is_empty_alloca(const Inst *alloca);
bool inst_asks_if_constant(const Inst *inst); /* llvm.is.constant */
bool inst_is_lifetime_marker(const Inst *inst);

/* Whether executing the node's instruction may be UB. */
bool operation_may_trap(const Graph *g, Node node);
