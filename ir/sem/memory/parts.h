/* A local of the source that the target has merged into another object, as MemCpyOpt's call slots are.
 *
 * The callee of the source can touch that local and nothing around it. So the target's run gives the callee a local of
 * that size in place of the larger object, copies the part into it before each call that can see it, and copies it
 * back afterwards. The two locals then pair like any others.
 *
 * That is the target's behaviour as long as the callee has no other way to the part. Where it may have one, the run
 * gets UB that no counterexample can rest on, so there is no verdict. The copy is dead between calls, and any use of
 * it that is not foreseen here fails the proof too. */
#pragma once

#include "ir/sem/call/event.h"

typedef struct {
  uint64_t size, align;
  const Type *type; /* of a pointer to it */
  uint32_t local;   /* its index in the source */
  bool is_copied;   /* the source copies it to other memory */
} Part;

enum { NO_ARGUMENT = UINT32_MAX };

/* A call of the target that can see a part, by an argument or by a pointer that an earlier callee kept. */
typedef struct {
  const Inst *call;
  uint32_t part, argument;
  uint64_t offset; /* of the argument in the part */

  /* For --exact-copies: the source's local is still undef, so what the part holds may pass for that even if it is
   * poison. */
  bool passes_for_undef;
} PartUse;

typedef struct PartPlan {
  VEC(Part) parts;
  VEC(PartUse) uses;
} PartPlan;

/* event_run(), with the parts that RunOptions.parts has for the current call. */
Value parts_run_call(Exec *x, Event call);

/* A copy has an address of its own, and its accesses no !tbaa tags in common with the larger object. */
typedef enum {
  PARTS_EXACT,    /* nobody can tell */
  PARTS_OF_COPY,  /* somebody may, but only for parts that the source copies, where LLVM does not ask */
  PARTS_DIFFERENT /* somebody may */
} PartFidelity;

PartFidelity parts_fidelity(const Run *source, const Run *target);

/* The write lies within a part that others can see, and whose fidelity is therefore not exact. */
Term parts_have(Run *target, const Write *write);
