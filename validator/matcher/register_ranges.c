/* The ranges of a function's integers, found much as SCCP finds them. A use of a register is narrowed by the branches
 * that dominate it. A phi that keeps growing is widened, and a few more rounds take back what that gave away. */
#include "support/util.h"
#include "validator/matcher/intervals.h"

enum { EXACT_ROUNDS = 4, MOST_ROUNDS = 24, NARROWING_ROUNDS = 2, MOST_BRANCHES = 24, DEEPEST_CONDITION = 4 };

static const SignedInterval NOT_YET_KNOWN = {INT64_MAX, INT64_MIN};

typedef struct {
  const Cfg *cfg;
  const Inst *const *definitions;
  uint32_t *dominators;   /* by block: the immediate one */
  uint32_t *guards;       /* by block: the nearest dominator, itself included, that one branch leads to; or NO_BLOCK */
  SignedInterval *ranges; /* by register */
} RangeAnalysis;

static bool is_known(SignedInterval x) { return x.low <= x.high; }

/* ---- Dominators (Cooper, Harvey and Kennedy) ---- */

static uint32_t common_dominator(const RangeAnalysis *r, uint32_t a, uint32_t b) {
  while (a != b)
    if (r->cfg->blocks[a].position > r->cfg->blocks[b].position)
      a = r->dominators[a];
    else
      b = r->dominators[b];
  return a;
}

/* Back edges are left out. That is exact unless a loop has several entries. */
static void find_dominators(RangeAnalysis *r) {
  const Cfg *cfg = r->cfg;
  r->guards[0] = NO_BLOCK;
  for (uint32_t position = 1; position < cfg->count; position++) {
    uint32_t block = cfg->order[position], dominator = NO_BLOCK;
    const IndexVec *predecessors = &cfg->blocks[block].predecessors;
    VEC_EACH (before, predecessors)
      if (cfg->blocks[*before].position < position)
        dominator = dominator == NO_BLOCK ? *before : common_dominator(r, dominator, *before);
    r->dominators[block] = dominator;
    bool is_guarded = predecessors->count == 1 && ir_terminator(&cfg->function->blocks[dominator])->block_count > 1;
    r->guards[block] = is_guarded ? block : r->guards[dominator];
  }
}

/* ---- Uses ---- */

static SignedInterval of_operand(const RangeAnalysis *r, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER) return r->ranges[operand->reg];
  if (operand->kind == OPERAND_UNDEF || operand->kind == OPERAND_POISON) return NOT_YET_KNOWN;
  if (operand->kind != OPERAND_BITS && operand->kind != OPERAND_ZERO) return interval_whole(operand->type->bits);
  int64_t value = operand->kind == OPERAND_BITS ? sign_extended(operand->words[0], operand->type->bits) : 0;
  return (SignedInterval){value, value};
}

static bool is_register(const Operand *operand, uint32_t reg) {
  return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}

static bool is_boolean_constant(const Operand *operand, bool value) {
  return operand->kind == OPERAND_ZERO ? !value : operand->kind == OPERAND_BITS && (operand->words[0] & 1) == value;
}

/* Recursion is bounded by `depth`. */
static SignedInterval given_condition(const RangeAnalysis *r, SignedInterval x, uint32_t reg, const Operand *condition,
                                      bool holds, uint32_t depth) {
  const Inst *inst = condition->kind == OPERAND_REGISTER && depth ? r->definitions[condition->reg] : NULL;
  if (!inst) return x;
  const Operand *const *operands = inst->operands;
  if (inst->opcode == INST_XOR && is_boolean_constant(operands[1], true))
    return given_condition(r, x, reg, operands[0], !holds, depth - 1);
  bool is_logical = inst->opcode == INST_SELECT && is_boolean_constant(operands[holds ? 2 : 1], !holds);
  if (is_logical || inst->opcode == (holds ? INST_AND : INST_OR)) {
    x = given_condition(r, x, reg, operands[0], holds, depth - 1);
    return given_condition(r, x, reg, operands[is_logical && !holds ? 2 : 1], holds, depth - 1);
  }
  for (uint32_t i = 0; inst->opcode == INST_ICMP && i < 2; i++) {
    if (!is_register(operands[i], reg) || !is_known(of_operand(r, operands[!i]))) continue;
    IntPredicate predicate = holds ? inst->predicate : predicate_opposite(inst->predicate);
    return interval_given(x, i ? predicate_swapped(predicate) : predicate, of_operand(r, operands[!i]));
  }
  return x;
}

static SignedInterval given_edge(const RangeAnalysis *r, SignedInterval x, uint32_t reg, uint32_t from, uint32_t to) {
  const Inst *branch = ir_terminator(&r->cfg->function->blocks[from]);
  if (branch->opcode == INST_BR && branch->block_count == 2 && branch->blocks[0] != branch->blocks[1])
    return given_condition(r, x, reg, branch->operands[0], branch->blocks[0]->index == to, DEEPEST_CONDITION);
  if (branch->opcode != INST_SWITCH || !is_register(branch->operands[0], reg) || branch->blocks[0]->index == to)
    return x;
  SignedInterval cases = NOT_YET_KNOWN;
  for (uint32_t i = 1; i < branch->block_count; i++)
    if (branch->blocks[i]->index == to) cases = interval_hull(cases, of_operand(r, branch->operands[i]));
  return interval_meet(x, cases);
}

/* Where it is used in that block. No branch before its definition can test it. */
static SignedInterval of_use(const RangeAnalysis *r, const Operand *operand, uint32_t block) {
  SignedInterval x = of_operand(r, operand);
  if (operand->kind != OPERAND_REGISTER || !is_known(x)) return x;
  const Inst *definition = r->definitions[operand->reg];
  uint32_t first = definition ? r->cfg->blocks[definition->parent->index].position : 0, guard = r->guards[block];
  for (uint32_t i = 0; i < MOST_BRANCHES && guard != NO_BLOCK && r->cfg->blocks[guard].position > first; i++) {
    x = given_edge(r, x, operand->reg, r->dominators[guard], guard);
    guard = r->guards[r->dominators[guard]];
  }
  return x;
}

/* ---- Definitions ---- */

static SignedInterval of_phi(const RangeAnalysis *r, const Inst *phi) {
  SignedInterval all = NOT_YET_KNOWN;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const Operand *input = phi->operands[i];
    uint32_t from = phi->blocks[i]->index;
    if (r->cfg->blocks[from].position == NO_BLOCK) continue;
    SignedInterval x = of_use(r, input, from);
    if (is_known(x) && input->kind == OPERAND_REGISTER) x = given_edge(r, x, input->reg, from, phi->parent->index);
    all = interval_hull(all, x);
  }
  return all;
}

static SignedInterval of_select(const RangeAnalysis *r, const Inst *select) {
  SignedInterval all = NOT_YET_KNOWN;
  for (uint32_t i = 1; i <= 2; i++) {
    const Operand *arm = select->operands[i];
    SignedInterval x = of_use(r, arm, select->parent->index);
    if (is_known(x) && arm->kind == OPERAND_REGISTER)
      x = given_condition(r, x, arm->reg, select->operands[0], i == 1, DEEPEST_CONDITION);
    all = interval_hull(all, x);
  }
  return all;
}

static SignedInterval of_instruction(const RangeAnalysis *r, const Inst *inst) {
  uint32_t bits = inst->type->bits;
  if (inst->opcode == INST_PHI) return of_phi(r, inst);
  if (inst->opcode == INST_SELECT) return of_select(r, inst);
  SignedInterval promised = interval_of_attributes(inst->result, bits);
  if (inst->call && inst->call->function)
    promised = interval_meet(promised, interval_of_attributes(&inst->call->function->result_attrs, bits));
  if (inst->call || !inst->operand_count) return promised;
  const Type *type = inst->operands[0]->type;
  if (inst->opcode == INST_ZEXT && type->bits == 1) return (SignedInterval){0, 1};
  if (!interval_fits_type(type)) return promised;
  SignedInterval a = of_use(r, inst->operands[0], inst->parent->index), b = a;
  if (inst->operand_count > 1 && inst->operands[1]->type == type) b = of_use(r, inst->operands[1], inst->parent->index);
  return is_known(a) && is_known(b) ? interval_of_operation(inst, inst->flags, type->bits, a, b) : NOT_YET_KNOWN;
}

typedef enum { RANGES_GROW, RANGES_WIDEN, RANGES_NARROW } RangeRound;

static bool update(RangeAnalysis *r, const Inst *inst, RangeRound round) {
  SignedInterval old = r->ranges[inst->reg], x = of_instruction(r, inst);
  bool is_at_head = inst->opcode == INST_PHI && r->cfg->blocks[inst->parent->index].loop_size;
  if (is_at_head && round != RANGES_NARROW) x = interval_hull(x, old);
  if (is_at_head && round == RANGES_WIDEN && is_known(old)) {
    if (x.low < old.low) x.low = x.low >= 0 ? 0 : interval_whole(inst->type->bits).low;
    if (x.high > old.high) x.high = interval_whole(inst->type->bits).high;
  }
  r->ranges[inst->reg] = x;
  return is_at_head && (x.low != old.low || x.high != old.high);
}

/* Whether a phi at the head of a loop has changed. */
static bool update_all(RangeAnalysis *r, RangeRound round) {
  bool changed = false;
  for (uint32_t position = 0; position < r->cfg->count; position++) {
    const Block *block = &r->cfg->function->blocks[r->cfg->order[position]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (interval_fits_type(inst->type)) changed |= update(r, inst, round);
  }
  return changed;
}

const SignedInterval *register_ranges(Arena *arena, const Cfg *cfg, const Inst *const *definitions) {
  const Function *f = cfg->function;
  RangeAnalysis r = {.cfg = cfg,
                     .definitions = definitions,
                     .dominators = ARENA_ARRAY(arena, uint32_t, f->block_count),
                     .guards = ARENA_ARRAY(arena, uint32_t, f->block_count),
                     .ranges = ARENA_ARRAY(arena, SignedInterval, f->reg_count)};
  find_dominators(&r);
  for (uint32_t reg = 0; reg < f->reg_count; reg++) {
    bool is_integer_parameter = reg < f->param_count && interval_fits_type(f->params[reg].type);
    r.ranges[reg] =
        is_integer_parameter ? interval_of_attributes(&f->params[reg].attrs, f->params[reg].type->bits) : NOT_YET_KNOWN;
  }
  for (uint32_t round = 0; round < MOST_ROUNDS && update_all(&r, round < EXACT_ROUNDS ? RANGES_GROW : RANGES_WIDEN);)
    round++;
  for (uint32_t round = 0; round < NARROWING_ROUNDS && update_all(&r, RANGES_NARROW);)
    round++;
  return r.ranges;
}
