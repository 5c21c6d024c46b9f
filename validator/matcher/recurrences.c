#include "validator/matcher/recurrences.h"

#include <stdlib.h>

#include "support/util.h"
#include "validator/matcher/counted.h"

/* What lies on the ways from a phi's next values back to the phi. */
typedef struct {
  int64_t sum;
  bool rises, falls, has_branches, is_unsigned;
} StepSurvey;

static const Inst *definition_of(const Matcher *m, Side side, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
}

/* The small constant that the instruction adds to its first operand, or 0. */
static int64_t amount_added(const Inst *inst) {
  if (inst->operand_count != 2 || inst->operands[1]->kind != OPERAND_BITS || inst->operands[1]->type->bits > 64)
    return 0;
  int64_t amount = sign_extended(inst->operands[1]->words[0], inst->operands[1]->type->bits);
  if (amount < INT32_MIN || amount > INT32_MAX) return 0;
  if (inst->opcode == INST_GETELEMENTPTR)
    return inst->steps->is_field || inst->steps->bytes > INT16_MAX ? 0 : amount * (int64_t)inst->steps->bytes;
  if (inst->opcode == INST_ADD || (inst->opcode == INST_OR && inst->flags & FLAG_DISJOINT)) return amount;
  return inst->opcode == INST_SUB ? -amount : 0;
}

/* False if some next value is not the phi plus constants. */
static bool survey_steps(Matcher *m, Side side, const Inst *phi, StepSurvey *survey) {
  enum { MOST_VISITED = 48 };
  const Cfg *cfg = m->proof->cfgs[side];
  VEC(const Operand *) work = {0};
  Map seen = {0};
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (cfg_in_loop(cfg, phi->blocks[i]->index, phi->parent->index)) VEC_PUSH(m->arena, &work, phi->operands[i]);
  survey->has_branches = work.count > 1;
  while (work.count) {
    const Inst *inst = definition_of(m, side, VEC_POP(&work));
    if (!inst || !cfg_in_loop(cfg, inst->parent->index, phi->parent->index) || seen.count > MOST_VISITED) return false;
    if (inst == phi || map_get(&seen, inst->reg)) continue;
    map_put(m->arena, &seen, inst->reg, 1);
    int64_t amount = amount_added(inst);
    bool is_cast = inst->opcode == INST_TRUNC || inst->opcode == INST_SEXT || inst->opcode == INST_ZEXT;
    if (amount || is_cast) {
      survey->sum += amount;
      survey->rises |= amount > 0;
      survey->falls |= amount < 0;
      survey->is_unsigned |= amount && (inst->flags & (FLAG_NUW | FLAG_NSW)) == FLAG_NUW;
      VEC_PUSH(m->arena, &work, inst->operands[0]);
      continue;
    }
    if ((inst->opcode != INST_PHI && inst->opcode != INST_SELECT) ||
        (inst->opcode == INST_PHI && inst->parent == phi->parent))
      return false;
    survey->has_branches |= inst->operand_count > 1;
    for (uint32_t i = inst->opcode == INST_SELECT; i < inst->operand_count; i++)
      VEC_PUSH(m->arena, &work, inst->operands[i]);
  }
  return true;
}

static const Inst *shift_of(const Matcher *m, Side side, const Inst *phi) {
  for (uint32_t i = 0; phi->operand_count == 2 && i < 2; i++) {
    const Inst *next = definition_of(m, side, phi->operands[i]);
    if (next && (next->opcode == INST_SHL || next->opcode == INST_LSHR || next->opcode == INST_ASHR) &&
        definition_of(m, side, next->operands[0]) == phi && next->operands[1]->kind == OPERAND_BITS)
      return next;
  }
  return NULL;
}

Recurrence recurrence_of(Matcher *m, Side side, const Inst *phi) {
  Recurrence found = {.phi = phi};
  if ((phi->type->kind != TYPE_INT && phi->type->kind != TYPE_POINTER) || phi->type->bits > 64) return found;
  StepSurvey survey = {0};
  found.shift = shift_of(m, side, phi);
  if (!survey_steps(m, side, phi, &survey)) return found;
  found.step = survey.has_branches ? 0 : survey.sum;
  found.direction = found.step ? (found.step > 0 ? 1 : -1) : survey.rises - survey.falls;
  found.is_unsigned = survey.is_unsigned;
  return found;
}

Recurrence recurrence_of_class(Matcher *m, const LoopCut *cut, const EqualityClass *class) {
  const Varying *chosen = NULL;
  VEC_EACH (v, &cut->shape->varying) {
    if (v->class != class - cut->classes.items + 1 || v->reg >= m->proof->pair->functions[v->side]->reg_count) continue;
    const Inst *inst = m->definitions[v->side][v->reg];
    if (inst && inst->opcode == INST_PHI && (!chosen || v->side == SIDE_TARGET)) chosen = v;
  }
  return chosen ? recurrence_of(m, chosen->side, m->definitions[chosen->side][chosen->reg]) : (Recurrence){0};
}

const EqualityClass *recurrence_leader(Matcher *m, const LoopCut *cut) {
  const EqualityClass *leader = NULL;
  int64_t least = INT64_MAX;
  VEC_EACH (class, &cut->classes) {
    if (!class->sources || !class->targets || graph_type(m->graph, class->variable)->kind != TYPE_INT) continue;
    int64_t size = llabs(recurrence_of_class(m, cut, class).step);
    if (!size || size >= least) continue;
    leader = class;
    least = size;
  }
  return leader;
}

static Node converted(Graph *g, Node value, const Type *type, bool is_unsigned) {
  uint32_t bits = graph_type(g, value)->bits;
  if (bits == type->bits) return value;
  return graph_cast(g, bits > type->bits ? INST_TRUNC : is_unsigned ? INST_ZEXT : INST_SEXT, type, value);
}

Node recurrence_follow(Graph *g, Recurrence own, Node first, Recurrence leader, Node other_first, Node other) {
  if (!own.step || !leader.step || own.step % leader.step || graph_type(g, other)->kind != TYPE_INT) return NO_NODE;
  const Type *type = graph_type(g, first);
  if (type->kind == TYPE_POINTER) type = graph_integer_type(g, type->index_bits);
  uint64_t start;
  Node distance = converted(g, other, type, leader.is_unsigned);
  if (!graph_get_integer(g, other_first, &start) || start)
    distance = graph_binary(g, INST_SUB, distance,
                            converted(g, counted_without_flags(g, other_first), type, leader.is_unsigned));
  return counted_advance(g, first, distance, own.step / leader.step);
}
