#include "validator/matcher/suspect.h"

#include <inttypes.h>

#include "ir/llvm/import.h"
#include "support/util.h"
#include "validator/matcher/cone.h"

/* ---- Finding it ---- */

static bool seem_alike(Matcher *m, const Inst *user, Node a, Node b) {
  if (a == b || samples_agreeing(m, a, b) == SAMPLE_COUNT) return true;
  return user->opcode == INST_BR && !samples_agreeing(m, a, b) && !m->has_same_blocks;
}

void suspect_watch(Matcher *m, Task *task) {
  const Goal *goal = task->goal;
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (source->opcode != target->opcode || source->operand_count != target->operand_count) return;
  Mismatched first = {.facts = goal->facts};
  for (uint32_t i = source->operand_count; i--;) {
    const Type *type = source->operands[i]->type;
    if (type != target->operands[i]->type) return;
    Node a = goal_operand(m->proof, goal, SIDE_SOURCE, source->operands[i]);
    Node b = goal_operand(m->proof, goal, SIDE_TARGET, target->operands[i]);
    if (!a || !b || (type->kind != TYPE_INT && type->kind != TYPE_POINTER) || seem_alike(m, source, a, b)) continue;
    first.nodes[SIDE_SOURCE] = a;
    first.nodes[SIDE_TARGET] = b;
  }
  if (!first.nodes[SIDE_SOURCE] || !task->out_of_step.nodes[SIDE_SOURCE]) task->out_of_step = first;
}

static const WordGate *past_copies(const Cone *c, const WordGate *gate) {
  while (gate->kind == GATE_COPY)
    gate = &c->gates[gate->inputs[0]];
  return gate;
}

/* The operand in which two like operations differ, if there is just one; or UINT32_MAX. */
static uint32_t only_difference(const Cone *c, const WordGate *a, const WordGate *b) {
  const NodeInfo *x = graph_at(c->matcher->graph, a->node), *y = graph_at(c->matcher->graph, b->node);
  if (a->kind != GATE_OPERATION || b->kind != GATE_OPERATION || x->shape != y->shape || x->count != y->count)
    return UINT32_MAX;
  uint32_t found = UINT32_MAX;
  for (uint32_t i = 0; i < x->count; i++) {
    if (c->gates[a->inputs[i]].value == c->gates[b->inputs[i]].value) continue;
    if (found != UINT32_MAX) return UINT32_MAX;
    found = i;
  }
  return found;
}

static bool find_register(const Matcher *m, Side side, const WordGate *gate, SuspectValue *found) {
  const Registers *registers = &m->stuck_goal->sides[side].registers;
  for (uint32_t reg = 0; reg < m->proof->pair->functions[side]->reg_count; reg++)
    if (registers_get(registers, reg) == gate->node) {
      *found = (SuspectValue){side, reg, gate->value};
      return true;
    }
  return false;
}

static void add_inputs(const Matcher *m, Side side, const WordGate *gate, Suspect *suspect) {
  for (uint32_t i = 0; gate->kind == GATE_OPERATION && i < graph_at(m->graph, gate->node)->count; i++) {
    const WordGate *input = &m->cone->gates[gate->inputs[i]];
    if (suspect->input_count == MOST_SUSPECT_INPUTS || graph_kind(m->graph, input->node) == NODE_CONSTANT) continue;
    SuspectValue *next = &suspect->inputs[suspect->input_count];
    bool is_new = find_register(m, SIDE_SOURCE, input, next) || find_register(m, side, input, next);
    for (const SuspectValue *known = suspect->inputs; is_new && known < next; known++)
      is_new = known->side != next->side || known->reg != next->reg;
    suspect->input_count += is_new;
  }
}

/* The two values are followed down to the first instructions that differ. */
static Suspect trace_back(Matcher *m, Mismatched values) {
  Suspect suspect = {0};
  Claim claim = claim_refines(values.nodes[SIDE_SOURCE], values.nodes[SIDE_TARGET]);
  if (!claim.a || !models_refute(m, values.facts, claim)) return suspect;
  const Cone *c = m->cone;
  const WordGate *gates[] = {&c->gates[c->roots[SIDE_SOURCE]], &c->gates[c->roots[SIDE_TARGET]]};
  for (;;) {
    const WordGate *a = past_copies(c, gates[SIDE_SOURCE]), *b = past_copies(c, gates[SIDE_TARGET]);
    SuspectValue results[SIDE_COUNT];
    if (find_register(m, SIDE_SOURCE, a, &results[SIDE_SOURCE]) &&
        find_register(m, SIDE_TARGET, b, &results[SIDE_TARGET])) {
      const Function *const *functions = m->proof->pair->functions;
      suspect = (Suspect){.functions = {functions[SIDE_SOURCE], functions[SIDE_TARGET]},
                          .results = {results[SIDE_SOURCE], results[SIDE_TARGET]}};
      add_inputs(m, SIDE_SOURCE, a, &suspect);
      add_inputs(m, SIDE_TARGET, b, &suspect);
    }
    uint32_t operand = only_difference(c, a, b);
    if (operand == UINT32_MAX) return suspect;
    gates[SIDE_SOURCE] = &c->gates[a->inputs[operand]];
    gates[SIDE_TARGET] = &c->gates[b->inputs[operand]];
  }
}

Suspect suspect_find(Matcher *m) {
  if (!m->stuck_goal || m->work > m->most_work) return (Suspect){0};
  Suspect suspect = trace_back(m, m->stuck_since);
  return suspect.functions[SIDE_SOURCE] ? suspect : trace_back(m, m->refuted);
}

/* ---- Showing it ---- */

static const char *value_text(Arena *arena, const Function *f, SuspectValue value) {
  const Operand operand = {.kind = OPERAND_REGISTER, .reg = value.reg};
  const Type *type = value.reg < f->param_count ? f->params[value.reg].type : ir_definition(f, &operand)->type;
  if (type->kind == TYPE_POINTER) return arena_printf(arena, "0x%" PRIx64, value.value);
  if (type->kind != TYPE_INT) return "a value that is no integer";
  if (type->bits == 1) return value.value ? "true" : "false";
  return arena_printf(arena, "%" PRId64, sign_extended(value.value, type->bits));
}

const char *suspect_describe(Arena *arena, const Suspect *suspect) {
  static const char *const side_names[] = {"source", "target"};
  Listing listings[SIDE_COUNT];
  const char *text = "these may differ, but no input was found that leads here:\n";
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    listings[side] = ir_listing(arena, suspect->functions[side]);
    SuspectValue result = suspect->results[side];
    const char *line = listings[side].lines[result.reg];
    text = arena_printf(arena, "%s  %s: %s  ; %s\n", text, side_names[side],
                        *line ? line : listings[side].names[result.reg],
                        value_text(arena, suspect->functions[side], result));
  }
  for (const SuspectValue *input = suspect->inputs; input < suspect->inputs + suspect->input_count; input++)
    text = arena_printf(arena, "%s  with the %s's %s = %s\n", text, side_names[input->side],
                        listings[input->side].names[input->reg],
                        value_text(arena, suspect->functions[input->side], *input));
  return text;
}
