/* Instructions, and the other ways in from the rest of the semantics. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/float/environment.h"
#include "ir/sem/float/exceptions.h"
#include "ir/sem/float/fast_math.h"
#include "ir/sem/memory/permission.h"
#include "support/util.h"

static const char *unmodelled(const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++) {
    const Type *lane = type->lanes[i].type;
    if (lane->kind == TYPE_FLOAT && lane->real == REAL_PPC_FP128) return "ppc_fp128";
    if (lane->bits > FLOAT_MAX_INT_WIDTH) return "a conversion between a float and so wide an integer";
  }
  return NULL;
}

bool math_supported(Exec *x, const Inst *inst) {
  const char *what = unmodelled(inst->type);
  for (uint32_t i = 0; !what && i < inst->operand_count; i++)
    what = unmodelled(inst->operands[i]->type);
  if (what) exec_unsupported(x, "%s", what);
  return !what;
}

MathCall math_call(const Inst *inst, const Value *args, uint32_t variant, uint32_t lane) {
  MathCall call = {.inst = inst, .variant = variant, .result = inst->type->lanes[lane].type};
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Type *type = inst->operands[i]->type;
    /* A complex number may come as an array of its two parts. */
    uint32_t first = type->kind == TYPE_VECTOR ? lane : 0,
             end = type->kind == TYPE_VECTOR ? lane + 1 : type->lane_count;
    for (uint32_t k = first; k < end && call.count < 3; k++, call.count++) {
      call.types[call.count] = type->lanes[k].type;
      call.lanes[call.count] = args[i].lanes[k];
      call.operands[call.count] = inst->operands[i];
    }
  }
  return call;
}

Value math_lanewise(Exec *x, const Inst *inst, const Value *args, uint32_t variant) {
  Value result = exec_new_value(x, inst->type);
  if (!math_supported(x, inst)) return result;
  for (uint32_t i = 0; i < inst->type->lane_count; i++) {
    MathCall call = math_call(inst, args, variant, i);
    result.lanes[i] = math_lane(x, &call);
  }
  return result;
}

static uint32_t instruction_variant(Opcode opcode) {
  switch (opcode) {
  case INST_FNEG: return MATH_NEG;
  case INST_FADD: return MATH_ADD;
  case INST_FSUB: return MATH_SUB;
  case INST_FMUL: return MATH_MUL;
  case INST_FDIV: return MATH_DIV;
  case INST_FREM: return MATH_REM;
  case INST_FCMP: return MATH_COMPARE;
  case INST_FPTOUI: return MATH_TO_INT;
  case INST_FPTOSI: return MATH_TO_INT | MATH_SIGNED;
  case INST_UITOFP: return MATH_FROM_INT;
  case INST_SITOFP: return MATH_FROM_INT | MATH_SIGNED;
  default: return MATH_CONVERT;
  }
}

Value sem_float_instruction(Exec *x, const Inst *inst, const Value *args) {
  return math_lanewise(x, inst, args, instruction_variant(inst->opcode));
}

static Value each_float(Exec *x, const Inst *inst, Value value, uint32_t variant) {
  if (unmodelled(value.type)) return exec_unsupported(x, "%s", unmodelled(value.type));
  Value result = exec_new_value(x, value.type);
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    const Type *type = value.type->lanes[i].type;
    MathCall call = {inst, variant, 1, type, {type}, {value.lanes[i]}, {NULL}};
    result.lanes[i] = type->kind == TYPE_FLOAT ? math_lane(x, &call) : value.lanes[i];
  }
  return result;
}

Value sem_float_result_flags(Exec *x, const Inst *inst, Value value) {
  Flags bearing =
      FLAG_NNAN | FLAG_NINF | FLAG_NSZ | (x->world->modes.floats >= FLOATS_SAMPLED ? (Flags)REWRITE_FLAGS : 0);
  return (inst->flags | x->function->attrs.fast_math) & bearing ? each_float(x, inst, value, MATH_COPY) : value;
}

/* Flags may allow an intrinsic or a library function to be approximated, though nothing else is known of it here. */
static bool may_be_approximated(Exec *x, const Inst *call) {
  const FloatUse *sides = float_survey(x->world)->sides;
  const Function *callee = call->call->function;
  if (!sides[SIDE_SOURCE].rewrite_flags && !sides[SIDE_TARGET].rewrite_flags) return false;
  if (unmodelled(call->type) && !(call->flags & REWRITE_FLAGS)) return false;
  return call->flags & FLAG_FPMATH || (callee && (callee->intrinsic || callee->libcall || callee->familiar));
}

/* Whether a lane that is not poison is what nnan or ninf rules out. */
static Term breaks_flags(Exec *x, Flags flags, Value value) {
  enum { NANS = 0x3, INFINITIES = 0x204 };
  uint32_t classes = (flags & FLAG_NNAN ? NANS : 0u) | (flags & FLAG_NINF ? INFINITIES : 0u);
  Term any = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    const Type *type = value.type->lanes[i].type;
    if (type->kind != TYPE_FLOAT) continue;
    Term in_class = sem_float_in_class(x, type, value.lanes[i].bits, classes);
    any = smt_or(x->smt, any, smt_and(x->smt, in_class, smt_not(x->smt, value.lanes[i].poison)));
  }
  return any;
}

/* LangRef, 'Fast-Math Flags'. Poison: an argument or a result that nnan or ninf rules out. It does not say which lanes
 * of the result a lane of an argument spoils, so a proof covers none and all, and a counterexample needs neither. */
Value sem_float_call_flags(Exec *x, const Inst *call, const Value *args, Value result, bool unknown) {
  Smt *s = x->smt;
  const FloatState *state = x->run->floats;
  if (!call->type->lane_count || call->type->lanes[0].type->kind != TYPE_FLOAT || (state && state->computed == call))
    return result;
  result = unknown && may_be_approximated(x, call) ? each_float(x, call, result, MATH_COPY | MATH_OPAQUE)
                                                   : sem_float_result_flags(x, call, result);
  for (uint32_t i = 0; i < call->operand_count && call->flags & (FLAG_NNAN | FLAG_NINF); i++) {
    Term broken = breaks_flags(x, call->flags, args[i]);
    if (smt_is_false(s, broken)) continue;
    if (args[i].type->lane_count > 1 || result.type->lane_count > 1) {
      const char *why = "the lanes that nnan or ninf on a call makes poison";
      Term spreads = smt_and(s, broken, exec_shared(x, why, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM));
      exec_approximate_if(x, x->side == SIDE_SOURCE ? broken : spreads, why);
      broken = spreads;
    }
    for (uint32_t k = 0; k < result.type->lane_count; k++)
      lane_poison_if(s, &result.lanes[k], broken);
  }
  return result;
}

/* LangRef, 'llvm.is.fpclass'. The bits of the mask: signalling NaN, quiet NaN, then from -infinity up to +infinity. */
Term sem_float_in_class(Exec *x, const Type *type, Term bits, uint32_t mask) {
  Smt *s = x->smt;
  Term result = smt_bool(s, false);
  type = type_scalar(type);
  if (!mask) return result;
  if (type->real == REAL_PPC_FP128) {
    exec_unsupported(x, "ppc_fp128");
    return result;
  }
  FloatFormat f = calc_format(type);
  Term a = calc_read(x, type, bits), nan = float_is_nan(s, f, a), quiet = smt_bit(s, a, f.fraction - 1u);
  Term negative = smt_sign(s, float_any_nan(s, f, a));
  result = smt_and(s, nan, smt_ite(s, quiet, smt_bool(s, mask & 2), smt_bool(s, mask & 1)));
  if ((mask & 0x3c) % 0x3c == 0 && (mask & 0x3c0) % 0x3c0 == 0) /* by the sign alone */
    return smt_or(s, result,
                  smt_and(s, smt_not(s, nan), smt_ite(s, negative, smt_bool(s, mask & 4), smt_bool(s, mask & 0x40))));
  Term (*const classes[])(Smt *, FloatFormat, Term) = {float_is_infinite, float_is_normal, float_is_denormal,
                                                       float_is_zero};
  for (uint32_t i = 0; i < COUNT_OF(classes); i++) {
    Term wanted = smt_ite(s, negative, smt_bool(s, mask >> (2 + i) & 1), smt_bool(s, mask >> (9 - i) & 1));
    if (!smt_is_false(s, wanted)) result = smt_or(s, result, smt_and(s, wanted, classes[i](s, f, a)));
  }
  return result;
}

Value sem_float_rmw(Exec *x, const Inst *inst, Value old, Value operand) {
  static const struct {
    const char *name;
    uint32_t variant;
  } operations[] = {{"fadd", MATH_ADD},         {"fsub", MATH_SUB},
                    {"fmin", MATH_MINNUM},      {"fmax", MATH_MINNUM | MATH_MAX},
                    {"fminimum", MATH_MINIMUM}, {"fmaximum", MATH_MINIMUM | MATH_MAX}};
  uint32_t found = 0;
  while (found < COUNT_OF(operations) && strcmp(operations[found].name, inst->rmw) != 0)
    found++;
  if (found == COUNT_OF(operations)) return exec_unsupported(x, "atomicrmw %s", inst->rmw);
  Value result = exec_new_value(x, old.type);
  const Type *type = type_scalar(old.type);
  for (uint32_t i = 0; i < old.type->lane_count && math_supported(x, inst); i++) {
    MathCall call = {inst, operations[found].variant, 2, type, {type, type}, {old.lanes[i], operand.lanes[i]}, {NULL}};
    result.lanes[i] = math_lane(x, &call);
  }
  return result;
}

/* The event says nothing of the function or its operands, so any call that fails in the same way matches it. */
static void set_errno(Exec *x, const char *error, Term when) {
  static const Type nothing = {.kind = TYPE_VOID, .text = "void"};
  Event event = {.kind = EVENT_CALL,
                 .name = error,
                 .label = error,
                 .type = &nothing,
                 .enabled = when,
                 .own = call_attrs_none(x, 0),
                 .approximate = "errno"};
  event.own.flags = FN_NOUNWIND | FN_WILLRETURN | FN_NOFREE | FN_NOSYNC;
  event.own.excluded = EFFECT_ALL & ~EFFECT_WRITE_ERRNO;
  event.promises = event.own;
  if (!smt_is_false(x->smt, when)) permission_call(x, EFFECT_WRITE_ERRNO);
  event_run(x, event);
}

/* A call that a rewrite has brought in has errors of its own, where it replaces a call that may set errno too. */
static Term is_excused(Smt *s, const FloatState *source, const Errors *errors) {
  Term excused = smt_bool(s, false);
  VEC_EACH (added, &source->introduced) {
    Term reached = (Term)map_get(&source->rewritable_calls, (uintptr_t)added->replaced);
    if (reached && added->key == errors->key) excused = smt_or(s, excused, reached);
  }
  return excused;
}

Term sem_float_disregards_more_errno(const Run *source, const Run *target) {
  Smt *s = source->exec.smt;
  const FloatState none = {0}, *own = source->floats ? source->floats : &none, *other = target->floats;
  Term more = smt_bool(s, false);
  if (!other) return more;
  VEC_EACH (errors, &other->errors)
    more = smt_or(s, more, smt_and(s, errors->disregarded, smt_not(s, is_excused(s, own, errors))));
  VEC_EACH (errors, &own->errors)
    more = smt_and(s, more, smt_not(s, errors->disregarded));
  return more;
}

void sem_float_set_errno(Exec *x, const Inst *call, const Value *args, const Intrinsic *function) {
  if (function->run != math_lanewise || !math_supported(x, call)) return;
  Errors errors = math_errors(x, call, args, function->variant);
  /* Setting errno to the value that it has is no event. */
  Smt *s = x->smt;
  FloatState *state = float_state(x);
  Term never = smt_bool(s, false), reached = run_reached(x);
  Errors holds = state->errno_holds.domain && state->after_errno == x->now->state.shared
                     ? state->errno_holds
                     : (Errors){never, never, never, NO_TERM};
  set_errno(x, "errno = EDOM", smt_and(s, errors.domain, smt_not(s, holds.domain)));
  set_errno(x, "errno = ERANGE",
            smt_and(s, errors.range, smt_not(s, smt_and(s, holds.range, smt_not(s, errors.domain)))));
  Term domain = smt_and(s, reached, errors.domain), range = smt_and(s, reached, errors.range);
  state->errno_holds.domain = smt_and(s, smt_or(s, holds.domain, domain), smt_not(s, range));
  state->errno_holds.range = smt_or(s, smt_and(s, holds.range, smt_not(s, domain)), range);
  state->after_errno = x->now->state.shared;
  bool rewritable = call->flags & (FLAG_AFN | FLAG_REASSOC) && call->flags & FLAG_NNAN && call->flags & FLAG_NINF;
  if (rewritable) {
    Term earlier = (Term)map_get(&state->rewritable_calls, (uintptr_t)call);
    map_put(x->arena, &state->rewritable_calls, (uintptr_t)call, earlier ? smt_or(s, earlier, reached) : reached);
  }
  errors.disregarded = smt_and(s, reached, errors.disregarded);
  VEC_PUSH(x->arena, &state->errors, errors);
}

bool sem_float_copied_in_part(const Run *source, const Run *target) {
  const FloatState *other = target->floats;
  return other && other->more_choices && (!source->floats || source->floats->picks_taken.count < other->picks.count);
}

bool sem_float_has_copied(const Run *run) { return run->floats && run->floats->copied; }
bool sem_float_is_approximate(const Run *run) { return run->floats && run->floats->approximated; }

bool sem_float_may_be_sampled(const Run *source, const Run *target) {
  const FloatState *own = source->floats, *other = target->floats;
  return (own && own->inexact) || (other && other->inexact);
}

FlagsCheck sem_float_check_flags(const Run *source, Run *target, Term formula) {
  return fast_math_check(source, target, formula);
}

bool sem_float_keeps_exceptions(World *world) {
  const FloatSurvey *survey = float_survey(world);
  return survey->exceptions &&
         (survey->sides[SIDE_SOURCE].keeps_exceptions || survey->sides[SIDE_TARGET].keeps_exceptions);
}

FloatFactVec sem_float_facts(const Run *run) { return run->floats ? run->floats->facts : (FloatFactVec){0}; }
FloatInputVec sem_float_inputs(const Run *run) { return run->floats ? run->floats->inputs : (FloatInputVec){0}; }

static bool fixes_dynamic_mode(DenormalMode source, DenormalMode target) {
  return (source.input == DENORMAL_DYNAMIC && target.input != DENORMAL_DYNAMIC) ||
         (source.output == DENORMAL_DYNAMIC && target.output != DENORMAL_DYNAMIC);
}

const char *sem_float_approximation(const Run *source, const Run *target) {
  World *world = source->exec.world;
  const FunctionAttrs *before = &run_source(&source->exec)->attrs, *after = &run_checked(&target->exec)->attrs;
  const FloatUse *sides = float_survey(world)->sides;
  if (after->fast_math & ~before->fast_math) return "the target has a fast-math attribute that the source lacks";
  if (before->flags & ~after->flags & FN_STRICTFP) return "the target is no longer strictfp";
  if (fixes_dynamic_mode(before->denormal, after->denormal) ||
      fixes_dynamic_mode(before->denormal_f32, after->denormal_f32))
    return "the target assumes a denormal mode that the source leaves dynamic";
  for (Opcode opcode = 0; opcode < INST_COUNT; opcode++)
    if (sides[SIDE_TARGET].loosest[opcode] > sides[SIDE_SOURCE].tightest[opcode])
      return "the target has an !fpmath that the source may lack";

  /* These compare terms, which undef inputs make differ. The run without those has been checked before. */
  if (world->modes.undef_inputs) return NULL;
  if (!fast_math_comparisons_agree(source, target))
    return "the target has reassoc on a comparison that the source may not have";
  return exceptions_ignored_alike(source, target)
             ? NULL
             : "the target ignores floating-point exceptions that the source does not";
}

static bool assumes_more(DenormalMode source, DenormalMode target) {
  return (source.input != target.input && source.input != DENORMAL_DYNAMIC && target.input != DENORMAL_DYNAMIC) ||
         (source.output != target.output && source.output != DENORMAL_DYNAMIC && target.output != DENORMAL_DYNAMIC);
}

/* LangRef, "denormal-fp-math": it says what the environment may be assumed to be, and the source's holds. */
void sem_float_enter(Exec *x) {
  float_env_enter(x);
  const FunctionAttrs *source = &run_source(x)->attrs, *own = &run_checked(x)->attrs;
  if (assumes_more(source->denormal, own->denormal) || assumes_more(source->denormal_f32, own->denormal_f32))
    run_ub_if(x, smt_bool(x->smt, true), "the function assumes another denormal mode than the source does");
}

char *sem_float_text(Smt *s, const Type *type, Term constant) {
  Arena *arena = smt_arena(s);
  FloatFormat f = calc_format(type);
  Term a = calc_decode(s, type, constant);
  double value;
  if (type->real == REAL_PPC_FP128 || !float_get_double(s, f, a, &value))
    return arena_printf(arena, "0x%s", smt_const_text(s, constant, 16, false));
  if (isnan(value)) return arena_printf(arena, "nan(0x%s)", smt_const_text(s, constant, 16, false));
  /* The fewest digits that read back as the same float. */
  for (int digits = 1;; digits++) {
    char *text = arena_printf(arena, "%.*g", digits, value);
    double again = strtod(text, NULL);
    if (again != value && float_from_double(s, f, again) != a) continue;
    if (again == trunc(again) && fabs(again) < 1e15) return arena_printf(arena, "%.1f", value);
    return text;
  }
}
