/* The intrinsics that have semantics of their own. Each family keeps one table, which serves dispatch and
 * --list-intrinsics. The attributes of the call site and the declaration are applied around the semantics. */
#pragma once

#include "ir/sem/exec.h"

/* `args` has a value for each operand of the call. `variant` is the table's, so that one function serves several. */
typedef Value (*IntrinsicFn)(Exec *x, const Inst *call, const Value *args, uint32_t variant);

typedef struct {
  const char *name; /* without the suffixes of overloaded types; NULL ends a table */
  IntrinsicFn run;
  uint32_t variant;
  bool approximate; /* it can leave a wrong pair `unknown` */
} Intrinsic;

typedef struct {
  const char *name;
  const Intrinsic *intrinsics;
} IntrinsicFamily;

/* Ends with a NULL name. */
extern const IntrinsicFamily intrinsic_families[];

const Intrinsic *intrinsic_find(const char *name);

/* For a call that the semantics do not cover, before they have had any effect: it becomes an unknown call.
 * The result has the call's type, so that the caller can return it. */
Value intrinsic_decline(Exec *x, const Inst *call, const char *circumstance);

/* Whether, on scalable vectors, each chunk of its result comes from the same chunk of its vectors, and from its
 * scalars. */
bool intrinsic_is_lanewise(const char *name);
