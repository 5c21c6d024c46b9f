/* The first guess at a loop's relation: which registers are equal at its head, and what memory holds there. */
#include "support/util.h"
#include "validator/matcher/counted.h"
#include "validator/matcher/recurrences.h"
#include "validator/matcher/relation.h"
#include "validator/regions/bytes.h"
#include "validator/regions/operations.h"

static void set(Matcher *m, LoopCut *cut, const Varying *v, Node node) {
  if (!v->store) VEC_PUSH(m->arena, &cut->relation.settings, (Setting){v->side, v->reg, node});
  if (v->store && node) VEC_PUSH(m->arena, &cut->relation.unstored, (Content){v->location, node});
  map_put(m->arena, &cut->values, register_key(v->side, v->reg), (uint64_t)node + 1);
}

/* ---- Evaluating at the head ---- */

static bool is_in_loop(const Matcher *m, const LoopShape *shape, Side side, const Inst *inst) {
  uint32_t head = side == SIDE_SOURCE ? shape->source_loop : shape->at[SIDE_TARGET]->parent->index;
  return head != NO_BLOCK && cfg_in_loop(m->proof->cfgs[side], inst->parent->index, head);
}

static Node evaluate(Matcher *m, LoopCut *cut, Side side, const Operand *operand, uint32_t depth);

static Node compute(Matcher *m, LoopCut *cut, Side side, const Inst *inst, uint32_t depth) {
  Node *args = ARENA_ARRAY(m->arena, Node, inst->operand_count);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!(args[i] = evaluate(m, cut, side, inst->operands[i], depth + 1))) return NO_NODE;
  return graph_operation(m->graph, inst, args);
}

/* Recursion is bounded by `depth`. */
static Node evaluate(Matcher *m, LoopCut *cut, Side side, const Operand *operand, uint32_t depth) {
  enum { DEEPEST = 8 };
  if (operand->kind != OPERAND_REGISTER) return graph_constant(m->graph, operand);
  uint64_t known = map_get(&cut->values, register_key(side, operand->reg));
  if (known > 1) return (Node)(known - 1);
  const Inst *inst = m->definitions[side][operand->reg];
  Node on_entry = known ? NO_NODE : goal_operand(m->proof, cut->entry.goal, side, operand);
  if (on_entry && (!inst || inst->opcode == INST_PHI || !is_in_loop(m, cut->shape, side, inst))) return on_entry;
  /* A phi with one operand, as LCSSA puts at a loop's exit. */
  if (inst && depth < DEEPEST && inst->opcode == INST_PHI && inst->operand_count == 1)
    return evaluate(m, cut, side, inst->operands[0], depth + 1);
  return inst && depth < DEEPEST && inst_class(inst) == CLASS_FUNCTION ? compute(m, cut, side, inst, depth) : NO_NODE;
}

Node relation_evaluate(Matcher *m, LoopCut *cut, Side side, const Operand *operand) {
  return evaluate(m, cut, side, operand, 0);
}

/* ---- Classes ---- */

static void join(LoopCut *cut, Varying *v, uint32_t class) {
  v->class = class + 1;
  cut->classes.items[class].sources += v->side == SIDE_SOURCE;
  cut->classes.items[class].targets += v->side == SIDE_TARGET;
}

static void start_class(Matcher *m, LoopCut *cut, Varying *v, Node value) {
  VEC_PUSH(m->arena, &cut->classes,
           (EqualityClass){.on_entry = value, .first = (uint32_t)(v - cut->shape->varying.items)});
  join(cut, v, cut->classes.count - 1);
}

static bool join_equal(LoopCut *cut, Varying *v, Node value, bool only_lone_targets) {
  VEC_EACH (class, &cut->classes)
    if (class->on_entry == value && class_first(cut, class)->partition == v->partition &&
        (!only_lone_targets || class->targets > class->sources)) {
      join(cut, v, (uint32_t)(class - cut->classes.items));
      return true;
    }
  return false;
}

static void move_members(LoopCut *cut, uint32_t from, uint32_t to) {
  VEC_EACH (v, &cut->shape->varying)
    if (v->class == from + 1) join(cut, v, to);
  cut->classes.items[from].sources = cut->classes.items[from].targets = 0;
}

static bool all_are_members(Matcher *m, LoopCut *cut, const Goal *goal, uint32_t class, Node value) {
  VEC_EACH (v, &cut->shape->varying)
    if (v->class == class + 1 && !varying_is_member(m, goal, v, value)) return false;
  return true;
}

/* A phi of the target that has no equal in the source may be one that was widened, narrowed or simplified. */
static void join_similar(Matcher *m, LoopCut *cut, const Goal *entry, bool only_lone_sources) {
  for (uint32_t lone = 0; lone < cut->classes.count; lone++)
    for (uint32_t other = 0; other < cut->classes.count; other++) {
      EqualityClass *a = &cut->classes.items[lone], *b = &cut->classes.items[other];
      if (lone == other || a->targets <= a->sources || b->sources <= (only_lone_sources ? b->targets : 0) ||
          class_first(cut, a)->partition != class_first(cut, b)->partition)
        continue;
      if (all_are_members(m, cut, entry, lone, b->on_entry))
        move_members(cut, lone, other);
      else if (b->sources > b->targets && all_are_members(m, cut, entry, other, a->on_entry))
        move_members(cut, other, lone);
    }
}

/* A value that the source has computed before the cut, such as in the head of a loop that was rotated. */
static void join_computed(Matcher *m, LoopCut *cut, const Goal *entry) {
  VEC_EACH (v, &cut->shape->varying) {
    if (!v->computation || v->is_dropped || !varying_value(m, entry, v) ||
        join_equal(cut, v, varying_value(m, entry, v), true))
      continue;
    VEC_EACH (class, &cut->classes)
      if (!v->class && class->targets > class->sources && class_first(cut, class)->partition == v->partition &&
          varying_is_member(m, entry, v, class->on_entry))
        join(cut, v, (uint32_t)(class - cut->classes.items));
  }
}

/* The one operand from outside the loop, other than undef, that reaches the phi. Recursion is bounded by `*budget`. */
static Node only_input(Matcher *m, LoopCut *cut, const Operand *operand, uint32_t head, uint32_t *budget) {
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[SIDE_SOURCE][operand->reg] : NULL;
  if (operand->kind == OPERAND_UNDEF || operand->kind == OPERAND_POISON || !*budget) return NO_NODE;
  if (!inst || !is_in_loop(m, cut->shape, SIDE_SOURCE, inst))
    return goal_operand(m->proof, cut->entry.goal, SIDE_SOURCE, operand);
  --*budget;
  Node found = NO_NODE;
  for (uint32_t i = 0; inst->opcode == INST_PHI && inst->reg != head && !found && i < inst->operand_count; i++)
    found = only_input(m, cut, inst->operands[i], head, budget);
  return found;
}

/* A register of the source that the target lacks may never change, unless from undef. */
static void guess_fixed(Matcher *m, LoopCut *cut, const Goal *entry) {
  bool has_lone_target = false;
  VEC_EACH (class, &cut->classes)
    has_lone_target |= class->targets && !class->sources;
  VEC_EACH (v, &cut->shape->varying) {
    EqualityClass *class = v->class ? &cut->classes.items[v->class - 1] : NULL;
    if (!class || class->targets || v->is_never_constant || v->store || (has_lone_target && !v->is_never_fixed))
      continue;
    if (recurrence_of_class(m, cut, class).step) continue;
    v->fixed = varying_value(m, entry, v);
    const Inst *phi =
        v->reg < m->proof->pair->functions[SIDE_SOURCE]->reg_count ? m->definitions[SIDE_SOURCE][v->reg] : NULL;
    bool is_undef =
        graph_is_special(m->graph, v->fixed, OPERAND_UNDEF) || graph_is_special(m->graph, v->fixed, OPERAND_POISON);
    for (uint32_t i = 0, budget = 32; is_undef && phi && phi->opcode == INST_PHI && i < phi->operand_count; i++) {
      Node input = only_input(m, cut, phi->operands[i], phi->reg, &budget);
      if (input) v->fixed = input;
    }
    class->sources--;
    v->class = 0;
  }
}

static void find_classes(Matcher *m, LoopCut *cut, const Goal *entry) {
  VEC_EACH (v, &cut->shape->varying) {
    Node value = v->is_dropped ? NO_NODE : varying_value(m, entry, v);
    v->class = 0;
    v->fixed = NO_NODE;
    if (value && !v->computation && !graph_at(m->graph, value)->is_private && !join_equal(cut, v, value, false))
      start_class(m, cut, v, value);
  }
  join_similar(m, cut, entry, true);
  join_similar(m, cut, entry, false);
  join_computed(m, cut, entry);
  bool was_spliced = m->proof->pair->functions[SIDE_SOURCE]->is_spliced;
  if (cut->shape->invariants == INVARIANTS_ALL || cut->shape->is_split_off ||
      (cut->entry.source_has_lapped && !m->has_same_branches) || was_spliced)
    guess_fixed(m, cut, entry);
}

static void make_variables(Matcher *m, LoopCut *cut, const Goal *entry) {
  for (uint32_t i = 0; i < cut->classes.count; i++) {
    EqualityClass *class = &cut->classes.items[i];
    if (!class->sources && !class->targets) continue;
    bool may_be_undef = graph_at(m->graph, class_value(m, cut, entry, i))->may_be_undef &&
                        !(cut->shape->invariants >= INVARIANTS_COUNTERS &&
                          counted_is_one_value(m, entry, class_value(m, cut, entry, i)));
    bool may_be_hidden = graph_at(m->graph, class_value(m, cut, entry, i))->may_be_hidden;
    cut->relation.uncaptured = graph_at(m->graph, class_value(m, cut, entry, i))->uncaptured & m->proof->all_tracked;
    VEC_EACH (v, &cut->shape->varying) {
      if (v->class == i + 1) cut->relation.uncaptured &= ~v->captured;
      may_be_undef |= v->class == i + 1 && v->may_be_undef;
      may_be_hidden |= v->class == i + 1 && v->may_be_hidden;
    }
    class->variable =
        relation_variable(m->proof, &cut->relation, graph_type(m->graph, class->on_entry), may_be_undef, may_be_hidden);
  }
  VEC_EACH (v, &cut->shape->varying) {
    Node own = varying_value(m, entry, v), variable = v->class ? cut->classes.items[v->class - 1].variable : NO_NODE;
    if (variable || !v->computation || v->is_dropped)
      set(m, cut, v, variable ? varying_extend(m->graph, v->extension, graph_type(m->graph, own), variable) : v->fixed);
  }
  VEC_EACH (v, &cut->shape->varying)
    if (!v->class && v->computation && !v->is_dropped)
      set(m, cut, v, varying_value(m, entry, v) ? compute(m, cut, v->side, v->computation, 0) : NO_NODE);
}

static bool guess_computed_by(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values, Varying *v,
                              const Inst *inst) {
  Node own = varying_value(m, entry, v);
  if (inst_class(inst) != CLASS_FUNCTION || inst->type != graph_type(m->graph, own)) return false;
  Node general = compute(m, cut, !v->side, inst, 0);
  if (!general || graph_at(m->graph, general)->newest < cut->relation.first_variable) return false;
  Node first = relation_instance(m->proof, &cut->relation, values, general);
  if (!first || !samples_suggest_equal(m, own, first) || !varying_fits(m, entry, v->side, own, first)) return false;
  set(m, cut, v, v->fixed = general);
  return true;
}

static bool is_lone_phi(const LoopCut *cut, Side side, const Operand *operand) {
  VEC_EACH (v, &cut->shape->varying) {
    if (operand->kind != OPERAND_REGISTER || v->side != side || v->reg != operand->reg || !v->class) continue;
    const EqualityClass *class = &cut->classes.items[v->class - 1];
    return !class->sources || !class->targets;
  }
  return false;
}

/* A phi that one side alone has may be what the other computes, as when an operation moves through it. That is in the
 * head, or else from a phi that only the other side has. */
static bool guess_computed_by_other(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values, Varying *v) {
  enum { MOST_IN_HEAD = 16, MOST_BLOCKS = 64 };
  Side other = !v->side;
  const Inst *inst = cut->shape->at[other];
  for (uint32_t i = 0; i < MOST_IN_HEAD && inst < ir_terminator(inst->parent); i++, inst++)
    if (guess_computed_by(m, cut, entry, values, v, inst)) return true;
  const Cfg *cfg = m->proof->cfgs[other];
  const CfgBlock *head = &cfg->blocks[cut->shape->at[other]->parent->index];
  for (uint32_t i = 0; i < min_u32(head->loop_size, MOST_BLOCKS); i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    for (inst = block->insts; inst < ir_terminator(block); inst++)
      if (inst->operand_count && inst->opcode != INST_PHI && is_lone_phi(cut, other, inst->operands[0]) &&
          guess_computed_by(m, cut, entry, values, v, inst))
        return true;
  }
  return false;
}

/* A pointer that is stepped in the source may have become an offset from its first value. */
static bool guess_offset(Matcher *m, LoopCut *cut, const Goal *entry, Varying *v) {
  Node first = varying_value(m, entry, v);
  uint64_t start;
  VEC_EACH (class, &cut->classes) {
    bool is_lone_counter = class->targets && !class->sources && graph_get_integer(m->graph, class->on_entry, &start);
    if (!is_lone_counter || v->side != SIDE_SOURCE || graph_type(m->graph, first)->kind != TYPE_POINTER) continue;
    Node base = start && graph_opcode(m->graph, first) == INST_GETELEMENTPTR ? graph_arg(m->graph, first, 0) : first;
    if (!samples_suggest_equal(m, first, graph_step(m->graph, base, class->on_entry)) ||
        !varying_fits(m, entry, v->side, first, graph_step(m->graph, base, class->on_entry)))
      continue;
    set(m, cut, v, v->fixed = graph_step(m->graph, base, class->variable));
    return true;
  }
  return false;
}

/* A bitcast may have moved through the phi. The one with the wider lanes is then that of the other. */
static bool guess_bitcast(Matcher *m, LoopCut *cut, const Goal *entry, Varying *v) {
  Node own = varying_value(m, entry, v);
  const Type *type = graph_type(m->graph, own);
  for (uint32_t i = 0; i < cut->classes.count; i++) {
    const EqualityClass *class = &cut->classes.items[i];
    bool is_lone_opposite = class->variable && !(v->side == SIDE_SOURCE ? class->sources : class->targets);
    if (!is_lone_opposite || !bytes_has_finer_lanes(graph_type(m->graph, class->variable), type) ||
        !varying_fits(m, entry, v->side, own, graph_cast(m->graph, INST_BITCAST, type, class_value(m, cut, entry, i))))
      continue;
    set(m, cut, v, v->fixed = graph_cast(m->graph, INST_BITCAST, type, class->variable));
    return true;
  }
  return false;
}

static bool follow(Matcher *m, LoopCut *cut, const Goal *entry, Varying *v, const EqualityClass *leader) {
  Node first = varying_value(m, entry, v);
  Node leader_first = class_value(m, cut, entry, (uint32_t)(leader - cut->classes.items));
  if (!counted_is_one_value(m, entry, first) || !counted_is_one_value(m, entry, leader_first)) return false;
  Recurrence own = recurrence_of_class(m, cut, &cut->classes.items[v->class - 1]);
  v->fixed =
      recurrence_follow(m->graph, own, first, recurrence_of_class(m, cut, leader), leader_first, leader->variable);
  if (v->fixed) set(m, cut, v, v->fixed);
  return v->fixed;
}

/* A counter that one side alone has keeps step with one that both have. */
static bool guess_follower(Matcher *m, LoopCut *cut, const Goal *entry, Varying *v) {
  const EqualityClass *leader = recurrence_leader(m, cut);
  return leader && follow(m, cut, entry, v, leader);
}

/* Or with one that only the other side has, as when a loop is made to count down, or in bytes. */
static bool guess_replaced_counter(Matcher *m, LoopCut *cut, const Goal *entry, Varying *v) {
  if (m->has_unrolled_loops || recurrence_leader(m, cut)) return false;
  const Type *type = graph_type(m->graph, varying_value(m, entry, v));
  VEC_EACH (class, &cut->classes) {
    bool is_others = v->side == SIDE_SOURCE ? class->targets && !class->sources : class->sources && !class->targets;
    if (!is_others) continue;
    bool is_wider = type->kind == TYPE_INT && type->bits > graph_type(m->graph, class->variable)->bits;
    if (!is_wider && follow(m, cut, entry, v, class)) return true;
  }
  return false;
}

/* Where a call has been spread over the loop, a pointer that is stepped has to be based on the call's. An invariant
 * could only say that it has the same address. */
static void guess_stepped_pointers(Matcher *m, LoopCut *cut, const Goal *entry) {
  const EqualityClass *leader = recurrence_leader(m, cut);
  VEC_EACH (class, &cut->classes)
    if (!leader && class->targets && !class->sources && recurrence_of_class(m, cut, class).step == 1) leader = class;
  VEC_EACH (v, &cut->shape->varying)
    if (leader && v->class && !v->store && !v->fixed && !v->is_never_fixed &&
        graph_type(m->graph, varying_value(m, entry, v))->kind == TYPE_POINTER)
      follow(m, cut, entry, v, leader);
}

/* InstCombine gives 1 for any value other than 0 to a phi that is only compared with 0. */
static bool guess_same_zero(Matcher *m, LoopCut *cut, Varying *v) {
  Graph *g = m->graph;
  const Block *source = cut->shape->at[SIDE_SOURCE]->parent, *target = cut->shape->at[SIDE_TARGET]->parent;
  uint32_t index = v->reg - source->insts->reg, count = m->proof->cfgs[SIDE_SOURCE]->blocks[source->index].phi_count;
  if (v->side != SIDE_SOURCE || !cut->shape->pairs_phis || index >= count ||
      source->insts[index].type->kind != TYPE_INT)
    return false;
  bool takes_one = false;
  for (uint32_t i = 0; i < target->insts[index].operand_count; i++) {
    const Operand *input = target->insts[index].operands[i];
    takes_one |= input->kind == OPERAND_BITS && source->insts[index].operands[i]->kind == OPERAND_REGISTER;
  }
  if (!takes_one) return false;
  Node own = cut->classes.items[v->class - 1].variable;
  uint64_t known = map_get(&cut->values, register_key(SIDE_TARGET, target->insts[index].reg));
  Node other = known ? (Node)(known - 1) : NO_NODE;
  if (!other || graph_type(g, other) != graph_type(g, own)) return false;
  Node zero = graph_integer(g, graph_type(g, own), 0), one = graph_integer(g, graph_type(g, own), 1);
  Node nonzero = graph_select(g, graph_compare(g, ICMP_EQ, own, zero), one, own);
  set(m, cut, v, v->fixed = graph_select(g, graph_compare(g, ICMP_EQ, other, zero), zero, nonzero));
  return true;
}

static void guess_lone_phis(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  bool has_lone[SIDE_COUNT] = {0}, found = false;
  VEC_EACH (class, &cut->classes) {
    has_lone[SIDE_SOURCE] |= class->sources && !class->targets;
    has_lone[SIDE_TARGET] |= class->targets && !class->sources;
  }
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && !found && (has_lone[SIDE_TARGET] || m->has_same_blocks); side++)
    VEC_EACH (v, &cut->shape->varying) {
      const EqualityClass *class = v->class ? &cut->classes.items[v->class - 1] : NULL;
      if (class && v->side == side && !v->store && !v->fixed && !v->is_never_fixed &&
          !(side == SIDE_SOURCE ? class->targets : class->sources))
        found |= guess_same_zero(m, cut, v) || guess_computed_by_other(m, cut, entry, values, v) ||
                 guess_offset(m, cut, entry, v) || guess_bitcast(m, cut, entry, v) ||
                 guess_follower(m, cut, entry, v) || guess_replaced_counter(m, cut, entry, v);
    }
}

/* InstCombine may give a pointer an index of its own, and keep a phi of the pointer for other uses. Such a class is
 * what the target's head computes from the index. */
static void guess_indexed_pointers(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  const Inst *first = cut->shape->at[SIDE_TARGET];
  for (const Inst *gep = first; m->has_same_blocks && gep < ir_terminator(first->parent); gep++) {
    if (gep->opcode != INST_GETELEMENTPTR || gep->operand_count != 2 ||
        !is_lone_phi(cut, SIDE_TARGET, gep->operands[1]))
      continue;
    Node general = compute(m, cut, SIDE_TARGET, gep, 0);
    Node start = general ? relation_instance(m->proof, &cut->relation, values, general) : NO_NODE;
    VEC_EACH (v, &cut->shape->varying) {
      if (!start || !v->class || v->store || v->fixed || v->is_never_fixed) continue;
      Node own = varying_value(m, entry, v);
      if (graph_type(m->graph, own) == gep->type && samples_suggest_equal(m, own, start) &&
          varying_fits(m, entry, v->side, own, start))
        set(m, cut, v, v->fixed = general);
    }
  }
}

/* ---- Memory ---- */

static bool is_same_value(Matcher *m, const Goal *goal, Node a, Node b, bool may_ask) {
  if (a == b || !may_ask || graph_type(m->graph, a) != graph_type(m->graph, b)) return a == b;
  return samples_suggest_equal(m, a, b) && goal_refines(m->proof, goal, a, b) && goal_refines(m->proof, goal, b, a);
}

/* Of those that start with that value, it skips the ones that have been tried. */
static Node variable_like(Matcher *m, const LoopCut *cut, const Goal *entry, Node value, uint32_t tried) {
  for (bool wants_lone = true;; wants_lone = false) {
    for (uint32_t i = 0; i < cut->classes.count; i++) {
      const EqualityClass *class = &cut->classes.items[i];
      if (class->targets && wants_lone == (class->targets > class->sources) &&
          is_same_value(m, entry, class_value(m, cut, entry, i), value, wants_lone) && !tried--)
        return class->variable;
    }
    if (!wants_lone) break;
  }
  /* The target's head may have stored what it has computed from a phi. */
  VEC_EACH (v, &cut->shape->varying) {
    uint64_t general = map_get(&cut->values, register_key(v->side, v->reg));
    if (v->side == SIDE_TARGET && v->computation && general > 1 && varying_value(m, entry, v) == value && !tried--)
      return (Node)(general - 1);
  }
  return NO_NODE;
}

static const Content *content_at(Matcher *m, const Relation *relation, Location location) {
  VEC_EACH (content, &relation->contents)
    if (content->location.pointer == location.pointer && content->location.tag == location.tag &&
        content->location.is_aligned == location.is_aligned &&
        address_same_place(&m->proof->memory, content->location, location))
      return content;
  return NULL;
}

/* NO_NODE where there is nothing to say. A value that nobody has loaded is of no use, even if it does not change. */
static Node guess_content(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values, WantedLoad *wanted,
                          Location location) {
  Node first_new = m->graph->nodes.count, value = relation_content(m, cut, entry, values, location);
  if (!value || wanted->is_unknown) return NO_NODE;
  Node variable = variable_like(m, cut, entry, value, wanted->variables_tried);
  if (variable) return variable;
  if (value >= first_new && graph_kind(m->graph, value) == NODE_LOAD) map_put(m->arena, &m->unloaded, value, 1);
  /* A value may move along with the pointer, as when an element sinks in a heap. */
  bool is_moving = graph_at(m->graph, location.pointer)->newest >= cut->relation.first_variable;
  if (is_moving && !(cut->shape->has_hoisted_loads && map_get(&m->proof->target_loads, value))) return NO_NODE;
  return map_get(&m->unloaded, value) ? NO_NODE : value;
}

static bool is_unstored(Matcher *m, const Relation *relation, Location location) {
  VEC_EACH (store, &relation->unstored)
    if (address_same_place(&m->proof->memory, store->location, location)) return true;
  return false;
}

static void guess_contents(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  VEC_EACH (wanted, &cut->shape->loads) {
    const Inst *load = wanted->load;
    Location location = access_location(load, relation_evaluate(m, cut, SIDE_SOURCE, load->operands[0]));
    if (!location.pointer || graph_at(m->graph, location.pointer)->is_private) continue;
    if (is_unstored(m, &cut->relation, location)) continue;
    const Content *known = content_at(m, &cut->relation, location);
    Node value = known ? known->value : guess_content(m, cut, entry, values, wanted, location);
    if (!value) continue;
    if (!known) VEC_PUSH(m->arena, &cut->relation.contents, (Content){location, value});
    wanted->content = known ? (uint32_t)(known - cut->relation.contents.items) + 1 : cut->relation.contents.count;
    if (!map_get(&cut->values, register_key(SIDE_SOURCE, load->reg)))
      map_put(m->arena, &cut->values, register_key(SIDE_SOURCE, load->reg), (uint64_t)value + 1);
  }
}

static void locate_stores(Matcher *m, LoopCut *cut, const Goal *entry) {
  VEC_EACH (v, &cut->shape->varying) {
    if (!v->store) continue;
    v->location = access_location(v->store, relation_evaluate(m, cut, SIDE_SOURCE, v->store->operands[1]));
    if (!v->location.pointer || !v->location.tag) continue;
    if (cut->shape->forgets_accesses || !access_was_made(m->proof, entry->accesses, v->location))
      v->location.tag = NULL;
  }
}

void relation_guess(Matcher *m, LoopCut *cut, const Goal *entry) {
  LoopShape *shape = cut->shape;
  locate_stores(m, cut, entry);
  find_classes(m, cut, entry);
  cut->relation = relation_like(m->proof, entry);
  cut->relation.forgets_memory =
      shape->forgets_memory || entry->sides[SIDE_SOURCE].memory != entry->sides[SIDE_TARGET].memory;
  if (cut->relation.forgets_memory)
    cut->relation.memory_undef =
        max_u32(shape->memory_undef, memory_undef(&m->proof->lemmas, entry->facts, entry->sides[SIDE_TARGET].memory));
  if (shape->forgets_accesses) cut->relation.accesses = NULL;
  if (shape->forgets_facts) cut->relation.facts = facts_in_common(entry->facts, shape->kept_facts);
  make_variables(m, cut, entry);
  cut->relation.uncaptured = graph_at(m->graph, entry->sides[SIDE_TARGET].memory)->uncaptured & ~shape->captured;
  const Node *values = relation_values(m, cut, entry);
  guess_indexed_pointers(m, cut, entry, values);
  guess_lone_phis(m, cut, entry, values);
  if (shape->has_spread_calls) guess_stepped_pointers(m, cut, entry);
  VEC_EACH (wanted, &shape->loads)
    wanted->content = 0;
  if (cut->relation.forgets_memory) guess_contents(m, cut, entry, values);
  if (shape->invariants) invariants_guess(m, cut, entry, values);
}
