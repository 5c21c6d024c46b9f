/* A forward data flow to a fixed point. It starts from the hope that no block is reached, so that what follows certain
 * UB never counts. An instruction that it does not know is taken to do the worst with its operands. */
#include "validator/undef/uses.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/float/float.h"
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
  bool stored, undefined, picks_followed;
} Flow;

static Mark mark_of(const Flow *f, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? f->marks[operand->reg] : (Mark){0};
}

static void show(Flow *f, Mark m) {
  f->uses.shown = draws_max(f->uses.shown, m.draws);
  f->uses.tells |= m.spread != SPREAD_ALIKE;
}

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
  f->uses = (Uses){DRAWS_MANY, DRAWS_MANY, DRAWS_MANY, true, true, true, true, true};
  return (Mark){0};
}

/* An instruction of which nothing is known does no harm as long as it cannot meet the parameter. */
static Mark opaque(Flow *f) {
  VEC_EACH (m, &f->operands)
    if (m->draws) return give_up(f);
  return f->stored ? give_up(f) : (Mark){0};
}

static void follow_picks(Flow *f, const Inst *inst, Mark *r) {
  f->uses.chooses |= !mark_picks(f->cfg->function, inst, f->operands.items, r);
  f->picks_followed = true;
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

static Mark compute(Flow *f, const Inst *inst) {
  Mark r = mark_result(inst, f->operands.items, f->scalar_parameter);
  follow_picks(f, inst, &r);
  /* Which block the pointer gives away must not depend on the draw. */
  if (type_has(inst->type, TYPE_POINTER) && picked_by_parameter(f, inst)) r = mark_of_anything();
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

/* A load may put together the bytes of several stores. */
static Mark loaded(const Flow *f) {
  return (Mark){DRAWS_MANY, DRAWS_MANY, .spread = f->uses.tells ? SPREAD_UNKNOWN : SPREAD_ALIKE};
}

static Mark load(Flow *f, const Inst *inst) {
  f->operands.items[0] = require(f, f->operands.items[0]);
  if (inst->flags & FLAG_INVARIANT_LOAD || (inst->tbaa && inst->tbaa->constant)) return opaque(f);
  return f->stored ? loaded(f) : (Mark){0};
}

/* Memory is looked at byte by byte. */
static void write_out(Flow *f, const Type *type, Mark value) {
  if (type->kind == TYPE_VECTOR && type->element->bits % 8 == 0) value.draws = value.lane_draws;
  show(f, value);
  f->stored |= value.draws != DRAWS_NONE;
}

static Mark store(Flow *f, const Inst *inst) {
  require(f, f->operands.items[1]);
  write_out(f, inst->operands[0]->type, f->operands.items[0]);
  return (Mark){0};
}

/* With a length of 0 the pointers are not looked at. A copy moves each byte with the draws that it has. */
static Mark fill_or_copy(Flow *f, const Inst *inst) {
  uint64_t length = 0, is_volatile = 0;
  if (!operand_constant(inst->operands[3], &is_volatile) || is_volatile) return opaque(f);
  require(f, f->operands.items[2]);
  for (uint32_t i = 0; i < 2; i++) {
    Mark m = f->operands.items[i];
    m.always &= operand_constant(inst->operands[2], &length) && length;
    if (inst->operands[i]->type->kind == TYPE_POINTER)
      require(f, m);
    else
      write_out(f, inst->operands[i]->type, m);
  }
  return (Mark){0};
}

/* A mask decides whether an address is looked at and what stays in memory. */
static Mark access_masked(Flow *f, const Inst *inst) {
  if (type_has(inst->type->lane_count ? inst->type : inst->operands[0]->type, TYPE_POINTER)) return opaque(f);
  Draws draws = f->stored ? DRAWS_MANY : DRAWS_NONE, own = DRAWS_NONE;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    Mark m = f->operands.items[i];
    m.always = false;
    if (type_has(inst->operands[i]->type, TYPE_POINTER))
      require(f, m);
    else
      own = draws_add(own, m.draws);
  }
  f->uses.risked = draws_max(f->uses.risked, own);
  f->uses.milder |= own != DRAWS_NONE;
  draws = draws_add(draws, own);
  Mark m = {draws, draws, .spread = draws ? SPREAD_UNKNOWN : SPREAD_ALIKE};
  if (!inst->type->lane_count && own) write_out(f, inst->operands[0]->type, m);
  return m;
}

static bool is_named(const Function *callee, const char *start) {
  return callee && callee->intrinsic && strncmp(callee->intrinsic, start, strlen(start)) == 0;
}

static Mark intrinsic(Flow *f, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (is_named(callee, "llvm.assume")) {
    f->uses.risked = draws_max(f->uses.risked, f->operands.items[0].draws);
    trap(f, f->operands.items[0], SPREAD_SEVERAL);
    return (Mark){0};
  }
  if (is_named(callee, "llvm.lifetime.")) return VEC_LAST(&f->operands).draws ? give_up(f) : (Mark){0};
  if (is_named(callee, "llvm.mem") && !strstr(callee->intrinsic, "pattern") && intrinsic_find(callee->intrinsic) &&
      !strstr(callee->intrinsic, "atomic"))
    return fill_or_copy(f, inst);
  if (is_named(callee, "llvm.masked.") && intrinsic_find(callee->intrinsic)) return access_masked(f, inst);
  bool computes = callee->attrs.excluded == EFFECT_ALL && !(callee->attrs.flags & FN_CONVERGENT) &&
                  !inst_handles(inst, TYPE_POINTER) && !is_named(callee, "llvm.is.constant");
  if (!computes || !intrinsic_find(callee->intrinsic)) {
    f->uses.chooses |= inst->type->lane_count || inst->call->bundle_count;
    return opaque(f);
  }
  Mark r = compute(f, inst);
  bool is_total = callee->attrs.flags & FN_SPECULATABLE && !is_named(callee, "llvm.vp.");
  if (r.draws && !is_total) {
    f->uses.risked = draws_max(f->uses.risked, r.draws);
    f->uses.milder = true;
  }
  return r;
}

/* Whether the call is an event and no more: the callee sees the arguments, and its answer is an input.
 * An indirect call may turn out to be any other kind. */
static bool is_event(const Inst *inst, const Function *const *declarations) {
  uint32_t excluded = inst->call->attrs.excluded, allocates = inst->call->attrs.alloc_kind;
  for (const Function *const *d = declarations; *d; d++) {
    if ((*d)->blocks || (*d)->libcall) return false;
    excluded |= (*d)->attrs.excluded;
    allocates |= (*d)->attrs.alloc_kind;
  }
  return *declarations && !allocates && (excluded & EFFECT_WRITES) != EFFECT_WRITES;
}

/* Its result is a function of its arguments, and so is whether it sets errno. */
static bool is_maths(const Flow *f, const Inst *inst) {
  const char *name = call_library_name(&(Exec){.function = f->cfg->function}, inst);
  return name && sem_float_libcall(name) && !(inst->call->attrs.flags & FN_STRICTFP) && !inst->call->bundle_count &&
         !inst_handles(inst, TYPE_POINTER);
}

static Mark pass_arguments(Flow *f, const Inst *inst, const Function *const *declarations) {
  Mark result = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    uint32_t flags = inst->call->arg_attrs[i].flags;
    for (const Function *const *d = declarations; *d; d++)
      flags |= i < (*d)->param_count ? (*d)->params[i].attrs.flags : 0;
    Mark m = f->operands.items[i];
    show(f, m);
    if (flags & ATTR_RETURNED && m.draws) result = mark_of_anything();
  }
  return result;
}

static Mark call(Flow *f, const Inst *inst) {
  const Call *c = inst->call;
  const Function *declarations[3];
  promises_declarations(f->side, inst, declarations);
  /* A condition that varies is false for some draw, so noundef adds nothing to an assume. */
  for (uint32_t i = 0; i < inst->operand_count && !is_named(c->function, "llvm.assume"); i++) {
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
  } else if (is_maths(f, inst)) {
    r = compute(f, inst);
    if (!((c->attrs.excluded | c->function->attrs.excluded) & EFFECT_WRITE_ERRNO)) show(f, r);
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
  Mark r = {.always = true, .any_nan = true};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (f->visits[inst->blocks[i]->index].left) r = mark_either(r, f->operands.items[i]);
  follow_picks(f, inst, &r);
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
  f->changed |= !f->marked[reg] || !marks_equal(m, old);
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
    Picks picks = 0;
    VEC_EACH (operand, &f->operands)
      picks |= operand->picks;
    f->picks_followed = false;
    Mark m = execute(f, inst);
    f->uses.chooses |= !f->picks_followed && picks;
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
  f->marks[parameter] =
      apply(f, &param->attrs,
            (Mark){DRAWS_ONE, DRAWS_ONE, SPREAD_FULL, .always = true, .any_nan = param->type->kind == TYPE_FLOAT});
  f->visits[0].entered = !f->undefined;
  for (f->changed = true; f->changed;) {
    f->changed = false;
    f->uses.frozen = DRAWS_NONE;
    bool told = f->uses.tells;
    for (uint32_t i = 0; i < cfg->count; i++)
      if (f->visits[cfg->order[i]].entered) run_block(f, &function->blocks[cfg->order[i]]);
    f->changed |= f->uses.tells != told;
  }
  arena_free(&f->arena);
  return f->uses;
}
