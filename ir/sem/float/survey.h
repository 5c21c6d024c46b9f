/* What the two functions, and the bodies imported with them, ask of floating point. It is read off before they run. */
#pragma once

#include "ir/sem/world.h"

/* The flags that allow rewrites. !fpmath counts as one. */
enum { REWRITE_FLAGS = FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_FPMATH };

/* LangRef, 'Constrained Floating-Point Intrinsics': what an operation says of the exceptions that it raises. */
typedef enum { EXCEPT_IGNORE, EXCEPT_MAYTRAP, EXCEPT_STRICT } ExceptionBehavior;

typedef struct {
  bool rewrite_flags;
  /* By opcode, the !fpmath of instructions that only move floats, such as loads and selects. As in Inst. */
  uint32_t loosest[INST_COUNT], tightest[INST_COUNT];
  bool moves[INST_COUNT]; /* there is such an instruction */
  bool fences;
  bool exact_fmin; /* a call of C's fmin or fmax without nsz */
  bool strictfp;   /* the attribute anywhere, or a constrained intrinsic */
  bool ignores_exceptions;
  bool keeps_exceptions; /* an operation is maytrap or strict */
  bool assumes_rounding; /* an operation states its rounding mode, or is a plain instruction */
} FloatUse;

/* LangRef, 'Behavior of Floating-Point NaN values': the target's set of extra payloads. */
typedef enum { PAYLOADS_NONE, PAYLOADS_SPARC, PAYLOADS_WASM, PAYLOADS_UNKNOWN } ExtraPayloads;

typedef struct FloatSurvey {
  FloatUse sides[SIDE_COUNT];
  bool environment; /* the rounding mode is state */
  bool exceptions;  /* and so are the status flags */
  ExtraPayloads payloads;
} FloatSurvey;

const FloatSurvey *float_survey(World *world);

/* The text of the call's metadata operand that starts with `prefix`, after that; or NULL. */
const char *float_metadata(const Inst *inst, const char *prefix);

bool float_is_constrained(const Inst *inst);

/* Whether it is a call that has the attribute, itself or by its callee. */
bool float_is_strictfp_call(const Inst *inst);

/* For an instruction that computes with floats. LangRef, 'strictfp': such a call of the maths library keeps its effect
 * on the status flags. */
ExceptionBehavior float_exception_behavior(const Inst *inst);
