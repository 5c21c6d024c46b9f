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
  UndefKind kind;
  bool scalar_parameter, has_returned;
  bool returns_input;     /* the input is marked `returned`, so callers may use it in place of the result */
  const bool *is_private; /* by register */
  AbstractValue *marks;   /* by register */
  bool *marked;           /* by register */
  Visit *visits;          /* by block */
  bool changed;
  Uses uses;

  /* The stores of draws. */
  uint64_t unit;
  uint64_t grain;       /* each of their lanes covers whole, aligned multiples of this many bytes */
  UseCount most_stored; /* in one lane */
  UseCount all_stored;  /* the sum over a run, without those to private allocas */
  bool splits_unit;     /* one of them covers a unit in part */

  /* The current instruction. */
  VEC(AbstractValue) operands;
  bool stored, undefined, picks_followed;
} UndefFlow;

static AbstractValue mark_of(const UndefFlow *f, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? f->marks[operand->reg] : (AbstractValue){0};
}

static void show(UndefFlow *f, AbstractValue m) {
  f->uses.shown = use_count_max(f->uses.shown, m.draws);
  f->uses.tells |= m.spread != VALUES_ALIKE;
}

/* Poison is UB here, and so is undef if it is no narrower than `enough`. */
static void trap(UndefFlow *f, AbstractValue m, ValueSet enough) {
  f->uses.milder |= m.spread > enough;
  f->undefined |= m.spread <= enough && m.always && f->scalar_parameter;
}

/* Past this point the value is the same for every draw. */
static AbstractValue require(UndefFlow *f, AbstractValue m) {
  f->uses.required |= m.draws != USES_NONE;
  trap(f, m, VALUES_SEVERAL);
  return (AbstractValue){0};
}

static AbstractValue apply(UndefFlow *f, const ValueAttrs *attrs, AbstractValue m) {
  bool defined = attrs->flags & (ATTR_NOUNDEF | ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA) ||
                 attrs->dereferenceable || attrs->dereferenceable_or_null;
  return defined ? require(f, m) : m;
}

static AbstractValue give_up(UndefFlow *f) {
  f->uses = (Uses){USES_MANY, USES_MANY, USES_MANY, true, true, true, true, true, true};
  return (AbstractValue){0};
}

/* An instruction of which nothing is known does no harm as long as it cannot meet the input. */
static AbstractValue opaque_operands(UndefFlow *f) {
  VEC_EACH (m, &f->operands)
    if (m->draws) return give_up(f);
  return f->stored ? give_up(f) : (AbstractValue){0};
}

/* The same for one that may also read the outside's memory. */
static AbstractValue opaque(UndefFlow *f) { return f->outside ? give_up(f) : opaque_operands(f); }

/* Lanes of one bit may be tied in a set, and then cannot be anything together. */
static ValueSet spread_of_input(const UndefFlow *f, const Type *type) {
  bool may_be_tied = f->kind == UNDEF_SETS && type->lane_count > 1;
  return may_be_tied || (f->kind != UNDEF_WHOLE && type_has_wide_lane(type)) ? VALUES_SEVERAL : VALUES_FULL;
}

static AbstractValue returned_by_callee(const UndefFlow *f, const Inst *inst, AbstractValue otherwise) {
  if (!f->outside || !inst->type->lane_count) return otherwise;
  return mark_either(otherwise, (AbstractValue){USES_ONE, USES_ONE, .spread = spread_of_input(f, inst->type)});
}

static void follow_picks(UndefFlow *f, const Inst *inst, AbstractValue *r) {
  f->uses.chooses |= !mark_picks(f->cfg->function, inst, f->operands.items, r);
  f->picks_followed = true;
}

static bool picked_by_parameter(const UndefFlow *f, const Inst *inst) {
  switch (inst->opcode) {
  case INST_SELECT:
  case INST_INTTOPTR: return f->operands.items[0].draws;
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT: return VEC_LAST(&f->operands).draws;
  default: return false;
  }
}

static AbstractValue compute(UndefFlow *f, const Inst *inst) {
  AbstractValue r = mark_result(inst, f->operands.items, f->scalar_parameter);
  follow_picks(f, inst, &r);
  /* Which block the pointer gives away must not depend on the draw. */
  if (type_has(inst->type, TYPE_POINTER) && picked_by_parameter(f, inst)) r = mark_of_anything();
  return r;
}

static bool may_be_minus_one(const Operand *operand) {
  return operand->kind != OPERAND_BITS || operand->type->bits > 64 ||
         operand->words[0] == UINT64_MAX >> (64 - operand->type->bits);
}

static AbstractValue divide(UndefFlow *f, const Inst *inst) {
  AbstractValue dividend = f->operands.items[0], divisor = f->operands.items[1];
  bool may_overflow = (inst->opcode == INST_SDIV || inst->opcode == INST_SREM) && may_be_minus_one(inst->operands[1]);
  f->uses.risked =
      use_count_max(f->uses.risked, use_count_add(divisor.draws, may_overflow ? dividend.draws : USES_NONE));
  trap(f, divisor, VALUES_FULL);
  f->uses.milder |= may_overflow && dividend.spread > VALUES_FULL;
  return compute(f, inst);
}

static bool repeats(const UndefFlow *f, const Block *block) {
  const CfgBlock *place = &f->cfg->blocks[block->index];
  return place->loop != NO_BLOCK || place->loop_size;
}

static AbstractValue freeze(UndefFlow *f, const Inst *inst) {
  AbstractValue m = f->operands.items[0];
  f->uses.chooses = true;
  f->uses.frozen = use_count_add(f->uses.frozen, m.draws && repeats(f, inst->parent) ? USES_MANY : m.draws);
  f->uses.milder |= m.spread > (inst->type->lane_count == 1 ? VALUES_FULL : VALUES_ALIKE);
  return (AbstractValue){0};
}

static bool is_private(const UndefFlow *f, const Operand *address) {
  return address->kind == OPERAND_REGISTER && f->is_private[address->reg];
}

/* A load gets the draws of one store if it lies within one grain. Otherwise it may put several together. */
static AbstractValue loaded_from_stores(const UndefFlow *f, const Inst *inst) {
  uint64_t size = inst->type->store_size;
  UseCount draws = size <= f->grain && size <= inst->align ? f->most_stored : USES_MANY;
  return (AbstractValue){draws, draws, .spread = f->uses.tells ? VALUES_UNKNOWN : VALUES_ALIKE};
}

/* The bytes of one load are different bytes, so they make one draw. Some of them may be undef, and others not. */
static AbstractValue load(UndefFlow *f, const Inst *inst) {
  f->operands.items[0] = require(f, f->operands.items[0]);
  bool is_invariant = inst->flags & FLAG_INVARIANT_LOAD || (inst->tbaa && inst->tbaa->constant);
  if (is_invariant) return opaque(f);
  AbstractValue m = f->stored ? loaded_from_stores(f, inst) : (AbstractValue){0};
  if (!f->outside || is_private(f, inst->operands[0])) return m;
  if (inst->order) return give_up(f);
  ValueSet spread = inst->type->store_size == 1 ? spread_of_input(f, inst->type) : VALUES_SEVERAL;
  return mark_either(m, (AbstractValue){USES_ONE, USES_ONE, .spread = spread});
}

static uint64_t lowest_bit(uint64_t n) { return n & -n; }

/* `grain` is as in UndefFlow, and `whole_grain` is the same for the value as a whole. */
static void write_out(UndefFlow *f, const Inst *inst, AbstractValue value, uint64_t grain, uint64_t whole_grain) {
  if (!value.draws) return;
  show(f, (AbstractValue){grain >= f->unit ? value.lane_draws : value.draws, .spread = value.spread});
  f->changed |= grain < f->grain || value.lane_draws > f->most_stored;
  f->grain = min_u64(f->grain, grain);
  f->most_stored = use_count_max(f->most_stored, value.lane_draws);
  f->stored = f->uses.stores = true;
  if (inst->opcode == INST_STORE && is_private(f, inst->operands[1])) return;
  bool is_one_value = inst->opcode == INST_STORE && !repeats(f, inst->parent);
  f->all_stored = use_count_add(f->all_stored, is_one_value ? value.draws : USES_MANY);
  f->splits_unit |= whole_grain < f->unit;
}

static void write_bytes(UndefFlow *f, const Inst *inst, AbstractValue value) { write_out(f, inst, value, 1, 1); }

static AbstractValue store(UndefFlow *f, const Inst *inst) {
  require(f, f->operands.items[1]);
  const Type *type = inst->operands[0]->type;
  AbstractValue value = f->operands.items[0];
  uint64_t whole_grain = min_u64(max_u64(inst->align, 1), lowest_bit(type->store_size)), grain = whole_grain;
  if (type->kind == TYPE_VECTOR && type->element->bits % 8 == 0)
    grain = min_u64(grain, lowest_bit(type->element->bits / 8));
  else
    value.lane_draws = value.draws;
  write_out(f, inst, value, grain, whole_grain);
  return (AbstractValue){0};
}

/* With a length of 0 the pointers are not looked at. A copy moves each byte with the draws that it has. */
static AbstractValue fill_or_copy(UndefFlow *f, const Inst *inst) {
  uint64_t length = 0, is_volatile = 0;
  if (!operand_constant(inst->operands[3], &is_volatile) || is_volatile) return opaque(f);
  require(f, f->operands.items[2]);
  for (uint32_t i = 0; i < 2; i++) {
    AbstractValue m = f->operands.items[i];
    m.always &= operand_constant(inst->operands[2], &length) && length;
    if (inst->operands[i]->type->kind == TYPE_POINTER)
      require(f, m);
    else
      write_bytes(f, inst, m);
  }
  UseCount copied = use_count_max(f->outside ? USES_ONE : USES_NONE, f->stored ? f->most_stored : USES_NONE);
  if (inst->operands[1]->type->kind == TYPE_POINTER)
    write_bytes(f, inst, (AbstractValue){copied, copied, .spread = f->outside ? VALUES_SEVERAL : VALUES_ALIKE});
  return (AbstractValue){0};
}

/* A mask decides whether an address is looked at and what stays in memory. */
static AbstractValue access_masked(UndefFlow *f, const Inst *inst) {
  if (type_has(inst->type->lane_count ? inst->type : inst->operands[0]->type, TYPE_POINTER)) return opaque(f);
  UseCount draws = f->stored || f->outside ? USES_MANY : USES_NONE, own = USES_NONE;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    AbstractValue m = f->operands.items[i];
    m.always = false;
    if (type_has(inst->operands[i]->type, TYPE_POINTER))
      require(f, m);
    else
      own = use_count_add(own, m.draws);
  }
  f->uses.risked = use_count_max(f->uses.risked, own);
  f->uses.milder |= own != USES_NONE;
  draws = use_count_add(draws, own);
  AbstractValue m = {draws, draws, .spread = draws ? VALUES_UNKNOWN : VALUES_ALIKE};
  if (!inst->type->lane_count && own) write_bytes(f, inst, m);
  return m;
}

static AbstractValue intrinsic(UndefFlow *f, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (inst_calls_intrinsic(inst, "llvm.assume")) {
    f->uses.risked = use_count_max(f->uses.risked, f->operands.items[0].draws);
    trap(f, f->operands.items[0], VALUES_SEVERAL);
    return (AbstractValue){0};
  }
  if (inst_calls_intrinsic(inst, "llvm.lifetime."))
    return VEC_LAST(&f->operands).draws ? give_up(f) : (AbstractValue){0};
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
  AbstractValue r = compute(f, inst);
  bool is_total = callee->attrs.flags & FN_SPECULATABLE && !inst_calls_intrinsic(inst, "llvm.vp.");
  if (r.draws && !is_total) {
    f->uses.risked = use_count_max(f->uses.risked, r.draws);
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
static bool is_maths(UndefFlow *f, const Inst *inst) {
  const char *name = call_library_name(&(Exec){.arena = &f->arena, .function = f->cfg->function}, inst);
  return name && sem_float_libcall(name) && !(inst->call->attrs.flags & FN_STRICTFP) && !inst->call->bundle_count &&
         !inst_handles(inst, TYPE_POINTER);
}

static AbstractValue pass_arguments(UndefFlow *f, const Inst *inst, const Function *const *declarations) {
  AbstractValue result = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    uint32_t flags = inst->call->arg_attrs[i].flags;
    for (const Function *const *d = declarations; *d; d++)
      flags |= i < (*d)->param_count ? (*d)->params[i].attrs.flags : 0;
    AbstractValue m = f->operands.items[i];
    show(f, m);
    if (flags & ATTR_RETURNED && m.draws) result = mark_of_anything();
  }
  return result;
}

static AbstractValue call(UndefFlow *f, const Inst *inst) {
  const Call *c = inst->call;
  const Function *declarations[3];
  call_attrs_declarations(f->side, inst, declarations);
  /* A condition that varies is false for some draw, so noundef adds nothing to an assume. */
  for (uint32_t i = 0; i < inst->operand_count && !inst_calls_intrinsic(inst, "llvm.assume"); i++) {
    AbstractValue *m = &f->operands.items[i];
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
  if (f->undefined) return (AbstractValue){0};

  AbstractValue r;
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

static AbstractValue leave(UndefFlow *f, const Inst *inst) {
  if (!inst->operand_count) return (AbstractValue){0};
  const ValueAttrs *attrs = &f->cfg->function->result_attrs;
  AbstractValue m = f->operands.items[0];
  if (f->returns_input || (m.draws && (f->has_returned || attrs->flags & ATTR_NOALIAS))) return give_up(f);
  show(f, apply(f, attrs, m));
  return (AbstractValue){0};
}

static AbstractValue phi(UndefFlow *f, const Inst *inst) {
  AbstractValue r = {.always = true, .any_nan = true};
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

static AbstractValue execute(UndefFlow *f, const Inst *inst) {
  switch (inst->opcode) {
  case INST_PHI: return phi(f, inst);
  case INST_BR:
  case INST_SWITCH:
  case INST_INDIRECTBR: return inst->operand_count ? require(f, f->operands.items[0]) : (AbstractValue){0};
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
  case INST_FENCE: return (AbstractValue){0};
  case INST_RESUME: return opaque_operands(f);
  default: return only_computes(inst->opcode) ? compute(f, inst) : opaque(f);
  }
}

static void define(UndefFlow *f, uint32_t reg, AbstractValue m) {
  AbstractValue old = f->marks[reg];
  if (f->marked[reg]) m = mark_either(m, old);
  f->changed |= !f->marked[reg] || !marks_equal(m, old);
  f->marks[reg] = m;
  f->marked[reg] = true;
}

static void run_block(UndefFlow *f, const Block *block) {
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
    AbstractValue m = execute(f, inst);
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

static void mark_parameter(UndefFlow *f, uint32_t parameter) {
  const Param *param = &f->cfg->function->params[parameter];
  AbstractValue undef = {USES_ONE, USES_ONE, spread_of_input(f, param->type), .always = true};
  undef.any_nan = param->type->kind == TYPE_FLOAT && f->kind == UNDEF_WHOLE;
  f->scalar_parameter = param->type->lane_count == 1;
  f->marks[parameter] = apply(f, &param->attrs, undef);
}

Uses uses_of_undef(World *world, Side side, uint32_t input, uint64_t unit) {
  const Function *function = world->pair->functions[side];
  const Cfg *cfg = world_cfg(world, function);
  UndefFlow flow = {.side = side,
                    .cfg = cfg,
                    .outside = input == function->param_count,
                    .unit = unit,
                    .grain = UINT64_MAX},
            *f = &flow;
  f->kind = world->modes.undef_kind;
  f->is_private = stores_private_allocas(&f->arena, function);
  f->marks = ARENA_ARRAY(&f->arena, AbstractValue, function->reg_count);
  f->marked = ARENA_ARRAY(&f->arena, bool, function->reg_count);
  f->visits = ARENA_ARRAY(&f->arena, Visit, function->block_count);
  for (const Param *p = function->params; p < function->params + function->param_count; p++) {
    f->has_returned |= (p->attrs.flags & ATTR_RETURNED) != 0;
    f->uses.allocates |= (p->attrs.flags & ATTR_BYVAL) != 0;
  }
  f->returns_input = !f->outside && function->params[input].attrs.flags & ATTR_RETURNED;
  if (!f->outside) mark_parameter(f, input);
  f->visits[0].entered = !f->undefined;
  for (f->changed = true; f->changed;) {
    f->changed = false;
    f->uses.frozen = f->all_stored = USES_NONE;
    bool told = f->uses.tells;
    for (uint32_t i = 0; i < cfg->count; i++)
      if (f->visits[cfg->order[i]].entered) run_block(f, &function->blocks[cfg->order[i]]);
    f->changed |= f->uses.tells != told;
  }
  /* The rest of a unit may hold another store's draw, or the outside's own. */
  if (f->splits_unit && (f->outside || f->all_stored == USES_MANY)) f->uses.shown = USES_MANY;
  arena_free(&f->arena);
  return f->uses;
}
