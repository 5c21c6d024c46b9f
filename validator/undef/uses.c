/* A forward data flow to a fixed point. It starts from the hope that no block is reached, so that what follows certain
 * UB never counts. An instruction that it does not know is taken to do the worst with its operands. */
#include "validator/undef/uses.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "validator/undef/mark.h"

typedef struct {
  bool entered, left;
  bool stored; /* on entry, memory may hold a value that derives from the parameter */
} Visit;

typedef struct {
  Arena arena;
  Side side;
  const Cfg *cfg;
  bool scalar_parameter, has_returned;
  Mark *marks;   /* by register */
  bool *marked;  /* by register */
  Visit *visits; /* by block */
  bool changed;
  Uses uses;

  /* The current instruction. */
  VEC(Mark) operands;
  bool stored, undefined;
} Flow;

static Mark mark_of(const Flow *f, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? f->marks[operand->reg] : (Mark){0};
}

static void show(Flow *f, Mark m) { f->uses.shown = draws_max(f->uses.shown, m.draws); }

/* Poison is UB here, and so is undef if it is no narrower than `enough`. */
static void trap(Flow *f, Mark m, Spread enough) {
  f->uses.milder |= m.spread > enough;
  f->undefined |= m.spread <= enough && m.always && f->scalar_parameter;
}

/* Past this point the value is the same for every draw. */
static Mark require(Flow *f, Mark m) {
  f->uses.required |= m.draws != DRAWS_NONE;
  trap(f, m, SPREAD_SEVERAL);
  return (Mark){0};
}

static Mark apply(Flow *f, const ValueAttrs *attrs, Mark m) {
  bool defined = attrs->flags & (ATTR_NOUNDEF | ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA) ||
                 attrs->dereferenceable || attrs->dereferenceable_or_null;
  return defined ? require(f, m) : m;
}

static Mark give_up(Flow *f) {
  f->uses = (Uses){DRAWS_MANY, DRAWS_MANY, DRAWS_MANY, true, true, true, true};
  return (Mark){0};
}

/* An instruction of which nothing is known does no harm as long as it cannot meet the parameter. */
static Mark opaque(Flow *f) {
  VEC_EACH (m, &f->operands)
    if (m->draws) return give_up(f);
  return f->stored ? give_up(f) : (Mark){0};
}

static bool has_kind(const Type *type, TypeKind kind) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].type->kind == kind) return true;
  return false;
}

static bool handles(const Inst *inst, TypeKind kind) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (has_kind(inst->operands[i]->type, kind)) return true;
  return has_kind(inst->type, kind);
}

/* Whether it may pick a NaN, the sign of a zero or a rounding. */
static bool picks_a_result(const Flow *f, const Inst *inst) {
  const FunctionAttrs *attrs = &f->cfg->function->attrs;
  if (inst->call) return handles(inst, TYPE_FLOAT) || strstr(inst->call->function->intrinsic, ".fix");
  if ((inst->flags | attrs->fast_math) & FLAG_NSZ) return handles(inst, TYPE_FLOAT);
  bool flushes = attrs->denormal.output != DENORMAL_IEEE || attrs->denormal_f32.output != DENORMAL_IEEE;
  bool rounds = inst->opcode == INST_FADD || inst->opcode == INST_FSUB || inst->opcode == INST_FMUL ||
                inst->opcode == INST_FDIV || inst->opcode == INST_FREM || inst->opcode == INST_FPTRUNC ||
                inst->opcode == INST_FPEXT;
  return rounds && (flushes || !(inst->flags & FLAG_NNAN));
}

static bool picked_by_parameter(const Flow *f, const Inst *inst) {
  switch (inst->opcode) {
  case INST_SELECT:
  case INST_INTTOPTR: return f->operands.items[0].draws;
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT: return VEC_LAST(&f->operands).draws;
  default: return false;
  }
}

/* An instruction with an undef operand picks again for each use of its result. */
static Mark compute(Flow *f, const Inst *inst) {
  Mark r = mark_result(inst, f->operands.items, f->scalar_parameter);
  f->uses.chooses |= !r.always && picks_a_result(f, inst);
  /* Which block the pointer gives away must not depend on the draw. */
  if (has_kind(inst->type, TYPE_POINTER) && picked_by_parameter(f, inst)) r.draws = DRAWS_MANY;
  return r;
}

static bool may_be_minus_one(const Operand *operand) {
  return operand->kind != OPERAND_BITS || operand->type->bits > 64 ||
         operand->words[0] == UINT64_MAX >> (64 - operand->type->bits);
}

static Mark divide(Flow *f, const Inst *inst) {
  Mark dividend = f->operands.items[0], divisor = f->operands.items[1];
  bool may_overflow = (inst->opcode == INST_SDIV || inst->opcode == INST_SREM) && may_be_minus_one(inst->operands[1]);
  f->uses.risked = draws_max(f->uses.risked, draws_add(divisor.draws, may_overflow ? dividend.draws : DRAWS_NONE));
  trap(f, divisor, SPREAD_FULL);
  f->uses.milder |= may_overflow && dividend.spread > SPREAD_FULL;
  return compute(f, inst);
}

static bool repeats(const Flow *f, const Block *block) {
  const CfgBlock *place = &f->cfg->blocks[block->index];
  return place->loop != NO_BLOCK || place->loop_size;
}

static Mark freeze(Flow *f, const Inst *inst) {
  Mark m = f->operands.items[0];
  f->uses.chooses = true;
  f->uses.frozen = draws_add(f->uses.frozen, m.draws && repeats(f, inst->parent) ? DRAWS_MANY : m.draws);
  f->uses.milder |= m.spread > (inst->type->lane_count == 1 ? SPREAD_FULL : SPREAD_ALIKE);
  return (Mark){0};
}

static bool is_plain_access(const Inst *inst) {
  return inst->order == ORDER_NONE && !(inst->flags & (FLAG_VOLATILE | FLAG_INVARIANT_LOAD)) &&
         !(inst->tbaa && inst->tbaa->constant);
}

/* A load may put together the bytes of several stores. */
static Mark load(Flow *f, const Inst *inst) {
  f->operands.items[0] = require(f, f->operands.items[0]);
  if (!is_plain_access(inst)) return opaque(f);
  return f->stored ? (Mark){DRAWS_MANY, SPREAD_UNKNOWN, false} : (Mark){0};
}

static Mark store(Flow *f, const Inst *inst) {
  f->operands.items[1] = require(f, f->operands.items[1]);
  if (!is_plain_access(inst)) return opaque(f);
  show(f, f->operands.items[0]);
  f->stored |= f->operands.items[0].draws != DRAWS_NONE;
  return (Mark){0};
}

static Mark intrinsic(Flow *f, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (strcmp(callee->intrinsic, "llvm.assume") == 0) {
    f->uses.risked = draws_max(f->uses.risked, f->operands.items[0].draws);
    trap(f, f->operands.items[0], SPREAD_SEVERAL);
    return (Mark){0};
  }
  bool is_marker = strncmp(callee->intrinsic, "llvm.lifetime.", strlen("llvm.lifetime.")) == 0;
  if (is_marker) return f->operands.items[inst->operand_count - 1].draws ? give_up(f) : (Mark){0};
  bool computes = callee->attrs.excluded == EFFECT_ALL && !(callee->attrs.flags & FN_CONVERGENT) &&
                  !handles(inst, TYPE_POINTER) && strcmp(callee->intrinsic, "llvm.is.constant") != 0;
  if (!computes || !intrinsic_find(callee->intrinsic)) {
    f->uses.chooses |= inst->type->lane_count > 0;
    return opaque(f);
  }
  Mark r = compute(f, inst);
  bool is_total = callee->attrs.flags & FN_SPECULATABLE && !strstr(callee->intrinsic, "llvm.vp.");
  if (r.draws && !is_total) {
    f->uses.risked = draws_max(f->uses.risked, r.draws);
    f->uses.milder = true;
  }
  return r;
}

/* Whether the call is an event and no more: the callee sees the arguments, and its answer is an input. */
static bool is_event(const Inst *inst, const Function *const *declarations) {
  uint32_t excluded = inst->call->attrs.excluded, allocates = inst->call->attrs.alloc_kind;
  for (const Function *const *d = declarations; *d; d++) {
    if ((*d)->blocks || (*d)->libcall) return false;
    excluded |= (*d)->attrs.excluded;
    allocates |= (*d)->attrs.alloc_kind;
  }
  return !allocates && (excluded & EFFECT_WRITES) != EFFECT_WRITES;
}

static Mark pass_arguments(Flow *f, const Inst *inst, const Function *const *declarations) {
  Mark result = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    uint32_t flags = inst->call->arg_attrs[i].flags;
    for (const Function *const *d = declarations; *d; d++)
      flags |= i < (*d)->param_count ? (*d)->params[i].attrs.flags : 0;
    Mark m = f->operands.items[i];
    show(f, m);
    if (flags & ATTR_RETURNED && m.draws) result = (Mark){m.draws, SPREAD_UNKNOWN, false};
  }
  return result;
}

static Mark call(Flow *f, const Inst *inst) {
  const Call *c = inst->call;
  const Function *declarations[3];
  promises_declarations(f->side, inst, declarations);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    Mark *m = &f->operands.items[i];
    *m = apply(f, &c->arg_attrs[i], *m);
    for (const Function **d = declarations; *d; d++)
      if (i < (*d)->param_count) *m = apply(f, &(*d)->params[i].attrs, *m);
  }
  require(f, mark_of(f, c->callee));
  for (const Bundle *bundle = c->bundles; bundle && bundle < c->bundles + c->bundle_count; bundle++)
    for (uint32_t i = 0; i < bundle->count; i++)
      if (mark_of(f, bundle->operands[i]).draws) return give_up(f);
  if (f->undefined) return (Mark){0};

  Mark r;
  if (c->function && c->function->intrinsic) {
    r = intrinsic(f, inst);
  } else if (is_event(inst, declarations)) {
    r = pass_arguments(f, inst, declarations);
  } else {
    f->uses.chooses = true;
    r = opaque(f);
  }
  for (const Function **d = declarations; *d; d++)
    r = apply(f, &(*d)->result_attrs, r);
  return r;
}

static Mark leave(Flow *f, const Inst *inst) {
  if (!inst->operand_count) return (Mark){0};
  const ValueAttrs *attrs = &f->cfg->function->result_attrs;
  Mark m = f->operands.items[0];
  if (m.draws && (f->has_returned || attrs->flags & ATTR_NOALIAS)) return give_up(f);
  show(f, apply(f, attrs, m));
  return (Mark){0};
}

static Mark phi(Flow *f, const Inst *inst) {
  Mark r = {.always = true};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (f->visits[inst->blocks[i]->index].left) r = mark_either(r, f->operands.items[i]);
  f->uses.chooses |= !r.always && picks_a_result(f, inst);
  return r;
}

static Mark execute(Flow *f, const Inst *inst) {
  switch (inst->opcode) {
  case INST_PHI: return phi(f, inst);
  case INST_BR:
  case INST_SWITCH:
  case INST_INDIRECTBR: return inst->operand_count ? require(f, f->operands.items[0]) : (Mark){0};
  case INST_ALLOCA: f->uses.allocates = true; return require(f, f->operands.items[0]);
  case INST_RET: return leave(f, inst);
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM: return divide(f, inst);
  case INST_FREEZE: return freeze(f, inst);
  case INST_LOAD: return load(f, inst);
  case INST_STORE: return store(f, inst);
  case INST_CALL:
  case INST_INVOKE: return call(f, inst);
  case INST_RESUME:
  case INST_CMPXCHG:
  case INST_ATOMICRMW:
  case INST_VA_ARG: return opaque(f);
  default: return compute(f, inst);
  }
}

static void define(Flow *f, uint32_t reg, Mark m) {
  Mark old = f->marks[reg];
  if (f->marked[reg]) m = mark_either(m, old);
  f->changed |= !f->marked[reg] || m.draws != old.draws || m.spread != old.spread || m.always != old.always;
  f->marks[reg] = m;
  f->marked[reg] = true;
}

static void run_block(Flow *f, const Block *block) {
  Visit *visit = &f->visits[block->index];
  f->stored = visit->stored;
  f->undefined = false;
  for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
    f->operands.count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
      VEC_PUSH(&f->arena, &f->operands, mark_of(f, inst->operands[i]));
    Mark m = execute(f, inst);
    if (f->undefined) return;
    define(f, inst->reg, apply(f, inst->result, m));
    f->undefined = false; /* a call may unwind before its result is looked at */
  }
  f->changed |= !visit->left;
  visit->left = true;
  const Inst *last = ir_terminator(block);
  for (uint32_t i = 0; i < last->block_count; i++) {
    Visit *next = &f->visits[last->blocks[i]->index];
    f->changed |= f->stored && !next->stored;
    next->entered = true;
    next->stored |= f->stored;
  }
}

Uses uses_of_undef(const Pair *pair, Side side, const Cfg *cfg, uint32_t parameter) {
  const Function *function = pair->functions[side];
  const Param *param = &function->params[parameter];
  Flow flow = {.side = side, .cfg = cfg, .scalar_parameter = param->type->lane_count == 1}, *f = &flow;
  f->marks = ARENA_ARRAY(&f->arena, Mark, function->reg_count);
  f->marked = ARENA_ARRAY(&f->arena, bool, function->reg_count);
  f->visits = ARENA_ARRAY(&f->arena, Visit, function->block_count);
  for (const Param *p = function->params; p < function->params + function->param_count; p++) {
    f->has_returned |= (p->attrs.flags & ATTR_RETURNED) != 0;
    f->uses.allocates |= (p->attrs.flags & ATTR_BYVAL) != 0;
  }
  f->marks[parameter] = apply(f, &param->attrs, (Mark){DRAWS_ONE, SPREAD_FULL, true});
  f->visits[0].entered = !f->undefined;
  for (f->changed = true; f->changed;) {
    f->changed = false;
    f->uses.frozen = DRAWS_NONE;
    for (uint32_t i = 0; i < cfg->count; i++)
      if (f->visits[cfg->order[i]].entered) run_block(f, &function->blocks[cfg->order[i]]);
  }
  arena_free(&f->arena);
  return f->uses;
}
