/* The C library functions whose meaning is modelled. */
#include "ir/sem/call/call.h"
#include "ir/sem/float/float.h"
#include "ir/sem/run.h"

/* The result is a function of the arguments. Setting errno is an event, which the call is only where it may. */
static Value call_maths(Exec *x, const Inst *inst, const Value *args, const Intrinsic *maths) {
  Value result = maths->run(x, inst, args, maths->variant);
  if (!(promises_of(x, inst).excluded & EFFECT_WRITE_ERRNO)) sem_float_set_errno(x, inst, args, maths);
  return result;
}

bool call_library(Exec *x, const Inst *inst, const Value *args, Value *result) {
  const char *name = call_library_name(x, inst);
  const Intrinsic *maths = name && !(inst->call->attrs.flags & FN_STRICTFP) ? sem_float_libcall(name) : NULL;
  if (maths) *result = call_maths(x, inst, args, maths);
  return maths;
}
