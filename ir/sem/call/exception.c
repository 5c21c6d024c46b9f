#include "ir/sem/call/exception.h"

#include <assert.h>
#include <string.h>

#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"

/* A type is 0 for null, or its global's index plus one. */
enum { TYPE_BITS = 16, SELECTOR_BITS = 32 };

/* What a list of clauses makes of an exception. */
typedef struct {
  Term caught; /* a clause that is in sight matches */
  Term lands;  /* the pad is entered */
  Term selector;
} ClauseMatch;

const Type *exception_type(Exec *x) {
  uint32_t bits = x->world->offset_bits;
  return arena_copy(x->arena, &(Type){.kind = TYPE_POINTER, .text = "ptr", .bits = bits, .index_bits = bits},
                    sizeof(Type));
}

/* An input that depends on the exception, and on `detail` unless that is NO_TERM. */
static Term property(Exec *x, Lane exception, const char *name, uint32_t width, Hint hint, Term detail) {
  Term block = compare_public_block(x, exception_type(x), exception);
  return exec_shared(x, name, width, hint, exception.bits, block, detail);
}

static Term has_type(Exec *x, Lane exception, Term type) {
  Term is_catch_all = smt_is_zero(x->smt, type);
  if (smt_is_true(x->smt, is_catch_all)) return is_catch_all;
  return smt_or(x->smt, is_catch_all, property(x, exception, "exception has type", 1, HINT_RARE, type));
}

/* 'llvm.eh.typeid.for': a positive number, and another for each type. */
static Term type_id(Exec *x, Term type) {
  Smt *s = x->smt;
  Term high = exec_shared(x, "type id", SELECTOR_BITS - TYPE_BITS - 2, HINT_RARE, type, NO_TERM, NO_TERM);
  Term first = exec_shared(x, "first type id", TYPE_BITS, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  Term id = smt_zext(s, smt_concat(s, high, smt_add(s, type, first)), SELECTOR_BITS);
  return smt_add(s, id, smt_const(s, SELECTOR_BITS, 1));
}

static bool names_type(const Operand *operand) {
  return operand->kind == OPERAND_ZERO || (operand->kind == OPERAND_GLOBAL && operand->global->index < UINT16_MAX);
}

static Term type_of(Exec *x, const Operand *operand) {
  if (!names_type(operand)) exec_unsupported(x, "an exception type that is neither a global nor null");
  return smt_const(x->smt, TYPE_BITS, operand->kind == OPERAND_GLOBAL ? operand->global->index + 1 : 0);
}

/* A filter takes the exceptions that have none of its types. */
static Term is_filtered(Exec *x, Lane exception, const Operand *filter) {
  Smt *s = x->smt;
  Term listed = smt_bool(s, false);
  for (uint64_t i = 0; i < filter->type->count; i++) {
    const Operand *element = filter->kind == OPERAND_AGGREGATE ? filter->elements[i] : filter;
    listed = smt_or(s, listed, has_type(x, exception, type_of(x, element)));
  }
  return smt_not(s, listed);
}

/* Any negative number. It does not tell filters apart, since InstCombine reorders and merges them. */
static Term filter_selector(Exec *x, Lane exception) {
  Term magnitude = property(x, exception, "filter selector", SELECTOR_BITS - 1, HINT_RARE, NO_TERM);
  return smt_concat(x->smt, smt_bool(x->smt, true), smt_not(x->smt, magnitude));
}

static const Inst *landingpad_of(const Inst *invoke) {
  const Inst *inst = invoke->blocks[1]->insts;
  while (inst->opcode == INST_PHI)
    inst++;
  assert(inst->opcode == INST_LANDINGPAD);
  return inst;
}

static ClauseMatch no_match(Smt *s) {
  return (ClauseMatch){smt_bool(s, false), smt_bool(s, false), smt_zero(s, SELECTOR_BITS)};
}

/* The pad's clauses, followed by those that gave `rest`. The first that matches gives the selector. */
static ClauseMatch match_pad(Exec *x, Lane exception, const Inst *pad, ClauseMatch rest) {
  Smt *s = x->smt;
  ClauseMatch match = rest;
  if (pad->flags & FLAG_CLEANUP) match.lands = smt_bool(s, true);
  for (uint32_t i = pad->operand_count; i--;) {
    const Operand *clause = pad->operands[i];
    bool is_filter = clause->type->kind == TYPE_ARRAY;
    Term matches = is_filter ? is_filtered(x, exception, clause) : has_type(x, exception, type_of(x, clause));
    Term selector = is_filter ? filter_selector(x, exception) : type_id(x, type_of(x, clause));
    match.caught = smt_or(s, match.caught, matches);
    match.lands = smt_or(s, match.lands, matches);
    match.selector = smt_ite(s, matches, selector, match.selector);
  }
  return match;
}

/* The clauses of a caller that has inlined the checked function: a cleanup, or a catch of any type. */
static ClauseMatch match_caller(Exec *x, Lane exception) {
  Smt *s = x->smt;
  ClauseMatch match = no_match(s);
  match.lands = property(x, exception, "the caller has a landing pad", 1, HINT_RARE, NO_TERM);
  Term type = property(x, exception, "the caller catches", TYPE_BITS, HINT_RARE, NO_TERM);
  match.selector = smt_ite(s, smt_and(s, match.lands, has_type(x, exception, type)), type_id(x, type), match.selector);
  return match;
}

Term exception_callers_selector(Exec *x, Lane exception) { return match_caller(x, exception).selector; }

/* The clauses that inlining would append to the frame's. Frames nest no deeper than calls are inlined. */
static ClauseMatch match_outer_frames(Exec *x, Lane exception, const Frame *frame) {
  if (!frame->caller) return match_caller(x, exception);
  ClauseMatch outer = match_outer_frames(x, exception, frame->caller);
  return frame->call->opcode == INST_INVOKE ? match_pad(x, exception, landingpad_of(frame->call), outer) : outer;
}

/* A callee that the target still calls has its own clauses alone. */
static ClauseMatch appended_clauses(Exec *x, Lane exception) {
  const Frame *frame = x->now->frame;
  ClauseMatch outer = match_outer_frames(x, exception, frame);
  if (x->side == SIDE_SOURCE || !frame->caller) return outer;
  ClauseMatch none = no_match(x->smt);
  none.caught = outer.caught;
  return none;
}

void exception_throw_if(Exec *x, Term condition, Lane exception) {
  Run *run = x->run;
  if (smt_is_false(x->smt, condition)) return;
  Edge edge = {.state = state_snapshot(x)};
  edge.state.path = path_narrow(x, edge.state.path, condition);
  edge.state.exception = exception;
  VEC_PUSH(x->arena, &run->now.thrown, edge);
  run->now.state.path = path_narrow(x, run->now.state.path, smt_not(x->smt, condition));
}

/* ---- Resuming ---- */

static bool holds_exception(const Exec *x, const Type *type) {
  const Type *first = type->lane_count ? type->lanes[0].type : NULL;
  return first && first->kind == TYPE_POINTER && first->bits == x->world->offset_bits;
}

static bool holds_selector(const Type *type) {
  return type->lane_count > 1 && type->lanes[1].type->kind == TYPE_INT && type->lanes[1].type->bits == SELECTOR_BITS;
}

/* A value that is too narrow for the exception stands for the one in flight, if it is what the pad gave. */
static Lane resumed_in_part(Exec *x, Lane lane) {
  Smt *s = x->smt;
  Lane in_flight = x->now->state.exception;
  Term same = smt_eq(s, lane.bits, smt_resize(s, in_flight.bits, smt_width(s, lane.bits), false));
  Lane other = {smt_resize(s, lane.bits, x->world->offset_bits, false), lane.poison, smt_zero(s, PROVENANCE_BITS)};
  in_flight.poison = lane.poison;
  exec_approximate_if(x, smt_not(s, same), "a resumed value that holds no pointer");
  return lane_select(s, same, in_flight, other);
}

void exception_resume(Exec *x, Value operand) {
  Value value = undef_fix(x, operand);
  if (value.type->lane_count)
    x->now->state.exception = holds_exception(x, value.type) ? value.lanes[0] : resumed_in_part(x, value.lanes[0]);
  /* A callee that the target still calls hands the exception back to the unwinder. */
  if (!holds_selector(value.type) || (x->side == SIDE_TARGET && x->now->frame->caller)) return;
  x->now->state.resumed = smt_bool(x->smt, true);
  x->now->state.selector = value.lanes[1];
}

/* ---- Landing ---- */

static bool calls_type_id(const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  return callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.eh.typeid.for");
}

/* Whether the function looks like a front end's, whose pads resume what they do not list. */
static bool tests_selectors(const Function *f) {
  bool resumes = false, tests = false;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      resumes |= inst->opcode == INST_RESUME;
      tests |= calls_type_id(inst);
    }
  return resumes && tests;
}

static void approximate_if(Exec *x, Term when, const char *why) {
  if (!smt_is_false(x->smt, when)) VEC_PUSH(x->arena, &x->run->approximations, (Note){.when = when, .why = why});
}

Term exception_lands(Exec *x, const Inst *call, const State *thrown) {
  Smt *s = x->smt;
  Run *run = x->run;
  if (call->opcode != INST_INVOKE) return smt_bool(s, false);
  Term reached = smt_and(s, thrown->path->reached, smt_not(s, run->halted)), resumed = thrown->resumed;
  Lane exception = thrown->exception;
  const Inst *pad = landingpad_of(call);
  ClauseMatch own = match_pad(x, exception, pad, no_match(s));
  ClauseMatch all = match_pad(x, exception, pad, appended_clauses(x, exception));
  /* The inliner turns a callee's `resume` into a branch to the pad. */
  Term lands = smt_or(s, all.lands, resumed);
  Term by_inlining = smt_and(s, reached, smt_and(s, lands, smt_not(s, own.lands)));
  Term by_caller = smt_and(s, reached, match_caller(x, exception).lands);

  Landings *landings = &run->landings;
  landings->personality = x->function->personality;
  landings->uncaught = smt_or(s, landings->uncaught, smt_and(s, reached, smt_and(s, lands, smt_not(s, all.caught))));
  if (!run->now.frame->caller)
    landings->uninvited = smt_or(s, landings->uninvited, smt_and(s, by_inlining, smt_not(s, resumed)));

  approximate_if(x, smt_and(s, by_caller, smt_not(s, all.caught)), "the clauses of a caller that inlines the function");
  if (!smt_is_false(s, by_inlining) && !tests_selectors(x->function))
    approximate_if(x, by_inlining, "a landing pad that is not prepared for inlining");
  if (!smt_is_false(s, resumed)) {
    Term other = smt_or(s, thrown->selector.poison, smt_ne(s, thrown->selector.bits, all.selector));
    approximate_if(x, smt_and(s, reached, smt_and(s, resumed, other)), "the selector that an inlined callee resumes");
  }
  /* SimplifyCFG takes such a pad to say that the call does not unwind at all. */
  if (x->side == SIDE_SOURCE && pad[1].opcode == INST_UNREACHABLE)
    approximate_if(x, smt_and(s, reached, smt_not(s, lands)), "an exception that passes an unreachable landing pad");
  return lands;
}

/* The usual result is the exception and its selector. Any other lane is an unknown function of the two. */
Value sem_landingpad(Exec *x, const Inst *inst) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  Lane exception = state->exception;
  Lane selector = {.bits = match_pad(x, exception, inst, appended_clauses(x, exception)).selector,
                   .poison = smt_bool(s, false)};
  selector = lane_select(s, state->resumed, state->selector, selector);
  state->resumed = smt_bool(s, false);
  state->selector = (Lane){.bits = smt_zero(s, SELECTOR_BITS), .poison = smt_bool(s, false)};

  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    uint32_t bits = r.type->lanes[i].type->bits;
    if (i == 0 && holds_exception(x, r.type)) {
      r.lanes[i] = exception;
    } else if (i == 0) {
      r.lanes[i].bits = smt_resize(x->smt, exception.bits, bits, false);
    } else if (i == 1 && holds_selector(r.type)) {
      r.lanes[i] = selector;
    } else {
      r.lanes[i].bits =
          property(x, exception, arena_printf(x->arena, "landingpad%u", i), bits, HINT_INT, selector.bits);
    }
  }
  if (!holds_exception(x, r.type) || !holds_selector(r.type))
    exec_approximate_if(x, smt_bool(x->smt, x->world->options.inline_mode != INLINE_NONE),
                        "a landingpad of an unusual type");
  return r;
}

static Value type_id_for(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  if (!names_type(call->operands[0])) return intrinsic_decline(x, call, "of something that is no global");
  Value r = exec_new_value(x, call->type);
  r.lanes[0].bits = type_id(x, type_of(x, call->operands[0]));
  return r;
}

const Intrinsic exception_intrinsics[] = {
    {"llvm.eh.typeid.for", type_id_for, 0, false},
    {0},
};
