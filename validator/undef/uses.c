/* A forward data flow to a fixed point. It starts from the hope that no block is reached, so that what follows certain
 * UB never counts. An instruction that it does not know is taken to do the worst with its operands. */
#include "validator/undef/uses.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/float/float.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "support/util.h"
#include "validator/undef/mark.h"
#include "validator/undef/stores.h"

typedef struct {
  bool entered, left;
  bool stored; /* on entry, memory may hold a value that derives from the input */
} Visit;

typedef struct {
  Arena arena;
  Side side;
  const Cfg *cfg;
  bool outside; /* the input is the outside */
  bool by_bit;  /* as World.undef_by_bit */
  bool scalar_parameter, has_returned;
  const bool *is_private; /* by register */
  Mark *marks;            /* by register */
  bool *marked;           /* by register */
  Visit *visits;          /* by block */
  bool changed;
  Uses uses;

  /* The stores of draws. */
  uint64_t unit;
  uint64_t grain;    /* each of their lanes covers whole, aligned multiples of this many bytes */
  Draws most_stored; /* in one lane */
  Draws all_stored;  /* the sum over a run, without those to private allocas */
  bool splits_unit;  /* one of them covers a unit in part */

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
  f->uses = (Uses){DRAWS_MANY, DRAWS_MANY, DRAWS_MANY, true, true, true, true, true, true};
  return (Mark){0};
}

/* An instruction of which nothing is known does no harm as long as it cannot meet the input. */
static Mark opaque_operands(Flow *f) {
  VEC_EACH (m, &f->operands)
    if (m->draws) return give_up(f);
  return f->stored ? give_up(f) : (Mark){0};
}

/* The same for one that may also read the outside's memory. */
static Mark opaque(Flow *f) { return f->outside ? give_up(f) : opaque_operands(f); }

/* Of an input whose lanes are undef as a whole or not at all, unless its bits are so one by one. */
static Spread spread_of_input(const Flow *f, const Type *type) {
  return f->by_bit && type_has_wide_lane(type) ? SPREAD_SEVERAL : SPREAD_FULL;
}

static Mark returned_by_callee(const Flow *f, const Inst *inst, Mark otherwise) {
  if (!f->outside || !inst->type->lane_count) return otherwise;
  return mark_either(otherwise, (Mark){DRAWS_ONE, DRAWS_ONE, .spread = spread_of_input(f, inst->type)});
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

static bool is_private(const Flow *f, const Operand *address) {
  return address->kind == OPERAND_REGISTER && f->is_private[address->reg];
}

/* A load gets the draws of one store if it lies within one grain. Otherwise it may put several together. */
static Mark loaded_from_stores(const Flow *f, const Inst *inst) {
  uint64_t size = inst->type->store_size;
  Draws draws = size <= f->grain && size <= inst->align ? f->most_stored : DRAWS_MANY;
  return (Mark){draws, draws, .spread = f->uses.tells ? SPREAD_UNKNOWN : SPREAD_ALIKE};
}

/* The bytes of one load are different bytes, so they make one draw. Some of them may be undef, and others not. */
static Mark load(Flow *f, const Inst *inst) {
  f->operands.items[0] = require(f, f->operands.items[0]);
  bool is_invariant = inst->flags & FLAG_INVARIANT_LOAD || (inst->tbaa && inst->tbaa->constant);
  if (is_invariant) return opaque(f);
  Mark m = f->stored ? loaded_from_stores(f, inst) : (Mark){0};
  if (!f->outside || is_private(f, inst->operands[0])) return m;
  if (inst->order) return give_up(f);
  Spread spread = inst->type->store_size == 1 ? spread_of_input(f, inst->type) : SPREAD_SEVERAL;
  return mark_either(m, (Mark){DRAWS_ONE, DRAWS_ONE, .spread = spread});
}

static uint64_t lowest_bit(uint64_t n) { return n & -n; }

/* `grain` is as in Flow, and `whole_grain` is the same for the value as a whole. */
static void write_out(Flow *f, const Inst *inst, Mark value, uint64_t grain, uint64_t whole_grain) {
  if (!value.draws) return;
  show(f, (Mark){grain >= f->unit ? value.lane_draws : value.draws, .spread = value.spread});
  f->changed |= grain < f->grain || value.lane_draws > f->most_stored;
  f->grain = min_u64(f->grain, grain);
  f->most_stored = draws_max(f->most_stored, value.lane_draws);
  f->stored = f->uses.stores = true;
  if (inst->opcode == INST_STORE && is_private(f, inst->operands[1])) return;
  bool is_one_value = inst->opcode == INST_STORE && !repeats(f, inst->parent);
  f->all_stored = draws_add(f->all_stored, is_one_value ? value.draws : DRAWS_MANY);
  f->splits_unit |= whole_grain < f->unit;
}

static void write_bytes(Flow *f, const Inst *inst, Mark value) { write_out(f, inst, value, 1, 1); }

static Mark store(Flow *f, const Inst *inst) {
  require(f, f->operands.items[1]);
  const Type *type = inst->operands[0]->type;
  Mark value = f->operands.items[0];
  uint64_t whole_grain = min_u64(max_u64(inst->align, 1), lowest_bit(type->store_size)), grain = whole_grain;
  if (type->kind == TYPE_VECTOR && type->element->bits % 8 == 0)
    grain = min_u64(grain, lowest_bit(type->element->bits / 8));
  else
    value.lane_draws = value.draws;
  write_out(f, inst, value, grain, whole_grain);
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
      write_bytes(f, inst, m);
  }
  Draws copied = draws_max(f->outside ? DRAWS_ONE : DRAWS_NONE, f->stored ? f->most_stored : DRAWS_NONE);
  if (inst->operands[1]->type->kind == TYPE_POINTER)
    write_bytes(f, inst, (Mark){copied, copied, .spread = f->outside ? SPREAD_SEVERAL : SPREAD_ALIKE});
  return (Mark){0};
}

/* A mask decides whether an address is looked at and what stays in memory. */
static Mark access_masked(Flow *f, const Inst *inst) {
  if (type_has(inst->type->lane_count ? inst->type : inst->operands[0]->type, TYPE_POINTER)) return opaque(f);
  Draws draws = f->stored || f->outside ? DRAWS_MANY : DRAWS_NONE, own = DRAWS_NONE;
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
  if (!inst->type->lane_count && own) write_bytes(f, inst, m);
  return m;
}

static Mark intrinsic(Flow *f, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (inst_calls_intrinsic(inst, "llvm.assume")) {
    f->uses.risked = draws_max(f->uses.risked, f->operands.items[0].draws);
    trap(f, f->operands.items[0], SPREAD_SEVERAL);
    return (Mark){0};
  }
  if (inst_calls_intrinsic(inst, "llvm.lifetime.")) return VEC_LAST(&f->operands).draws ? give_up(f) : (Mark){0};
  if (inst_calls_intrinsic(inst, "llvm.mem") && !strstr(callee->intrinsic, "pattern") &&
      intrinsic_find(callee->intrinsic) && !strstr(callee->intrinsic, "atomic"))
    return fill_or_copy(f, inst);
  if (inst_calls_intrinsic(inst, "llvm.masked.") && intrinsic_find(callee->intrinsic)) return access_masked(f, inst);
  bool computes = callee->attrs.excluded == EFFECT_ALL && !(callee->attrs.flags & FN_CONVERGENT) &&
                  !inst_handles(inst, TYPE_POINTER) && !inst_calls_intrinsic(inst, "llvm.is.constant");
  if (!computes || !intrinsic_find(callee->intrinsic)) {
    f->uses.chooses |= inst->type->lane_count || inst->call->bundle_count;
    uint32_t reads = EFFECT_READ_ARG | EFFECT_READ_OTHER;
    bool may_read = (callee->attrs.excluded & reads) != reads && intrinsic_find(callee->intrinsic);
    return may_read ? opaque(f) : returned_by_callee(f, inst, opaque_operands(f));
  }
  Mark r = compute(f, inst);
  bool is_total = callee->attrs.flags & FN_SPECULATABLE && !inst_calls_intrinsic(inst, "llvm.vp.");
  if (r.draws && !is_total) {
    f->uses.risked = draws_max(f->uses.risked, r.draws);
    f->uses.milder = true;
  }
  return r;
}

typedef enum {
  CALLEE_EVENT,     /* it sees the arguments, and its answer is an input */
  CALLEE_PURE,      /* the same, but it writes nothing and fixes one draw of what it sees */
  CALLEE_ALLOCATOR, /* it makes or frees a block, and copies nothing */
  CALLEE_OTHER,     /* its body or a model of it is run. An indirect call may turn out to be any kind */
} CalleeKind;

static CalleeKind callee_kind(const Inst *inst, const Function *const *declarations) {
  uint32_t excluded = inst->call->attrs.excluded, allocates = inst->call->attrs.alloc_kind;
  bool is_library = false;
  for (const Function *const *d = declarations; *d; d++) {
    if ((*d)->blocks) return CALLEE_OTHER;
    is_library |= (*d)->libcall != NULL;
    excluded |= (*d)->attrs.excluded;
    allocates |= (*d)->attrs.alloc_kind;
  }
  if (allocates) return allocates & ALLOC_RESIZE ? CALLEE_OTHER : CALLEE_ALLOCATOR;
  if (!*declarations || is_library) return CALLEE_OTHER;
  return (excluded & EFFECT_WRITES) == EFFECT_WRITES ? CALLEE_PURE : CALLEE_EVENT;
}

/* Its result is a function of its arguments, and so is whether it sets errno. */
static bool is_maths(Flow *f, const Inst *inst) {
  const char *name = call_library_name(&(Exec){.arena = &f->arena, .function = f->cfg->function}, inst);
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
  call_attrs_declarations(f->side, inst, declarations);
  /* A condition that varies is false for some draw, so noundef adds nothing to an assume. */
  for (uint32_t i = 0; i < inst->operand_count && !inst_calls_intrinsic(inst, "llvm.assume"); i++) {
    Mark *m = &f->operands.items[i];
    *m = apply(f, &c->arg_attrs[i], *m);
    ValueAttrs declared[2];
    uint32_t count = call_attrs_of_parameter(f->side, inst, i, false, declared);
    for (uint32_t k = 0; k < count; k++)
      *m = apply(f, &declared[k], *m);
  }
  require(f, mark_of(f, c->callee));
  for (const Bundle *bundle = c->bundles; bundle && bundle < c->bundles + c->bundle_count; bundle++)
    for (uint32_t i = 0; i < bundle->count; i++)
      if (mark_of(f, bundle->operands[i]).draws) return give_up(f);
  if (f->undefined) return (Mark){0};

  Mark r;
  CalleeKind kind = callee_kind(inst, declarations);
  if (c->function && c->function->intrinsic) {
    r = intrinsic(f, inst);
  } else if (is_maths(f, inst)) {
    r = compute(f, inst);
    if (!((c->attrs.excluded | c->function->attrs.excluded) & EFFECT_WRITE_ERRNO)) show(f, r);
  } else if (kind == CALLEE_EVENT) {
    r = returned_by_callee(f, inst, pass_arguments(f, inst, declarations));
  } else {
    f->uses.chooses = true;
    r = kind == CALLEE_OTHER ? opaque(f) : returned_by_callee(f, inst, opaque_operands(f));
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

static bool only_computes(Opcode opcode) {
  static const Opcode opcodes[] = {INST_FNEG,          INST_ADD,
                                   INST_FADD,          INST_SUB,
                                   INST_FSUB,          INST_MUL,
                                   INST_FMUL,          INST_FDIV,
                                   INST_FREM,          INST_SHL,
                                   INST_LSHR,          INST_ASHR,
                                   INST_AND,           INST_OR,
                                   INST_XOR,           INST_GETELEMENTPTR,
                                   INST_TRUNC,         INST_ZEXT,
                                   INST_SEXT,          INST_FPTOUI,
                                   INST_FPTOSI,        INST_UITOFP,
                                   INST_SITOFP,        INST_FPTRUNC,
                                   INST_FPEXT,         INST_PTRTOINT,
                                   INST_PTRTOADDR,     INST_INTTOPTR,
                                   INST_BITCAST,       INST_ADDRSPACECAST,
                                   INST_ICMP,          INST_FCMP,
                                   INST_SELECT,        INST_EXTRACTELEMENT,
                                   INST_INSERTELEMENT, INST_SHUFFLEVECTOR,
                                   INST_EXTRACTVALUE,  INST_INSERTVALUE};
  for (uint32_t i = 0; i < COUNT_OF(opcodes); i++)
    if (opcodes[i] == opcode) return true;
  return false;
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
  case INST_UNREACHABLE:
  case INST_LANDINGPAD:
  case INST_FENCE: return (Mark){0};
  case INST_RESUME: return opaque_operands(f);
  default: return only_computes(inst->opcode) ? compute(f, inst) : opaque(f);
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

static void mark_parameter(Flow *f, uint32_t parameter) {
  const Param *param = &f->cfg->function->params[parameter];
  Mark undef = {DRAWS_ONE, DRAWS_ONE, spread_of_input(f, param->type), .always = true};
  undef.any_nan = param->type->kind == TYPE_FLOAT && !f->by_bit;
  f->scalar_parameter = param->type->lane_count == 1;
  f->marks[parameter] = apply(f, &param->attrs, undef);
}

Uses uses_of_undef(World *world, Side side, uint32_t input, uint64_t unit) {
  const Function *function = world->pair->functions[side];
  const Cfg *cfg = world_cfg(world, function);
  Flow flow = {.side = side, .cfg = cfg, .outside = input == function->param_count, .unit = unit, .grain = UINT64_MAX},
       *f = &flow;
  f->by_bit = world->undef_by_bit;
  f->is_private = stores_private_allocas(&f->arena, function);
  f->marks = ARENA_ARRAY(&f->arena, Mark, function->reg_count);
  f->marked = ARENA_ARRAY(&f->arena, bool, function->reg_count);
  f->visits = ARENA_ARRAY(&f->arena, Visit, function->block_count);
  for (const Param *p = function->params; p < function->params + function->param_count; p++) {
    f->has_returned |= (p->attrs.flags & ATTR_RETURNED) != 0;
    f->uses.allocates |= (p->attrs.flags & ATTR_BYVAL) != 0;
  }
  if (!f->outside) mark_parameter(f, input);
  f->visits[0].entered = !f->undefined;
  for (f->changed = true; f->changed;) {
    f->changed = false;
    f->uses.frozen = f->all_stored = DRAWS_NONE;
    bool told = f->uses.tells;
    for (uint32_t i = 0; i < cfg->count; i++)
      if (f->visits[cfg->order[i]].entered) run_block(f, &function->blocks[cfg->order[i]]);
    f->changed |= f->uses.tells != told;
  }
  /* The rest of a unit may hold another store's draw, or the outside's own. */
  if (f->splits_unit && (f->outside || f->all_stored == DRAWS_MANY)) f->uses.shown = DRAWS_MANY;
  arena_free(&f->arena);
  return f->uses;
}
