/* Which registers are equal at the head of a loop, and what memory holds there. */
#include "support/util.h"
#include "validator/matcher/loops.h"
#include "validator/regions/operations.h"

static uint64_t register_key(Side side, uint32_t reg) { return (uint64_t)side << 32 | reg; }

static Node held(Matcher *m, const Goal *goal, const Varying *v) {
  if (!v->store) return registers_get(&goal->sides[v->side].registers, v->reg);
  return v->location.pointer ? memory_load(&m->proof->memory, goal->sides[SIDE_SOURCE].memory, v->location) : NO_NODE;
}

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

static Node extend(Graph *g, Opcode extension, const Type *type, Node value) {
  return graph_type(g, value) == type ? value : graph_cast(g, extension, type, value);
}

static bool fits(Matcher *m, const Goal *goal, Side side, Node own, Node general) {
  return side == SIDE_SOURCE ? goal_refines(m->proof, goal, own, general) : goal_refines(m->proof, goal, general, own);
}

/* The samples know nothing of the facts, which may rule out the arms in which two phis differ. */
static bool may_fit(Matcher *m, Side side, Node own, Node general) {
  bool are_phis = graph_kind(m->graph, own) == NODE_PHI && graph_kind(m->graph, general) == NODE_PHI;
  if (are_phis && graph_type(m->graph, own)->kind != TYPE_FLOAT) return true;
  return side == SIDE_SOURCE ? samples_suggest_refines(m, own, general) : samples_suggest_refines(m, general, own);
}

/* Whether the register is the value, or an extension of it. It notes which. */
static bool is_member(Matcher *m, const Goal *goal, Varying *v, Node value) {
  Graph *g = m->graph;
  Node own = held(m, goal, v);
  if (own == value) return true;
  if (!own || !value) return false;
  const Type *type = graph_type(g, own), *narrow = graph_type(g, value);
  if (type == narrow) return may_fit(m, v->side, own, value) && fits(m, goal, v->side, own, value);
  if (type->kind != TYPE_INT || narrow->kind != TYPE_INT || type->bits < narrow->bits ||
      !samples_suggest_equal(m, own, value))
    return false;
  for (Opcode extension = v->extension == INST_ZEXT ? INST_ZEXT : INST_SEXT;; extension = INST_ZEXT) {
    if (fits(m, goal, v->side, own, extend(g, extension, type, value))) {
      v->extension = extension;
      return true;
    }
    if (extension == INST_ZEXT) return false;
  }
}

static void join(LoopCut *cut, Varying *v, uint32_t class) {
  v->class = class + 1;
  cut->classes.items[class].sources += v->side == SIDE_SOURCE;
  cut->classes.items[class].targets += v->side == SIDE_TARGET;
}

static Varying *first_of(const LoopCut *cut, const EqualityClass *class) {
  return &cut->shape->varying.items[class->first];
}

static void start_class(Matcher *m, LoopCut *cut, Varying *v, Node value) {
  VEC_PUSH(m->arena, &cut->classes,
           (EqualityClass){.on_entry = value, .first = (uint32_t)(v - cut->shape->varying.items)});
  join(cut, v, cut->classes.count - 1);
}

static bool join_equal(LoopCut *cut, Varying *v, Node value, bool only_lone_targets) {
  VEC_EACH (class, &cut->classes)
    if (class->on_entry == value && first_of(cut, class)->partition == v->partition &&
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
    if (v->class == class + 1 && !is_member(m, goal, v, value)) return false;
  return true;
}

/* A phi of the target that has no equal in the source may be one that was widened, narrowed or simplified. */
static void join_similar(Matcher *m, LoopCut *cut, const Goal *entry, bool only_lone_sources) {
  for (uint32_t lone = 0; lone < cut->classes.count; lone++)
    for (uint32_t other = 0; other < cut->classes.count; other++) {
      EqualityClass *a = &cut->classes.items[lone], *b = &cut->classes.items[other];
      if (lone == other || a->targets <= a->sources || b->sources <= (only_lone_sources ? b->targets : 0) ||
          first_of(cut, a)->partition != first_of(cut, b)->partition)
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
    if (!v->computation || v->is_dropped || !held(m, entry, v) || join_equal(cut, v, held(m, entry, v), true)) continue;
    VEC_EACH (class, &cut->classes)
      if (!v->class && class->targets > class->sources && first_of(cut, class)->partition == v->partition &&
          is_member(m, entry, v, class->on_entry))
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
    v->fixed = held(m, entry, v);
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
    Node value = v->is_dropped ? NO_NODE : held(m, entry, v);
    v->class = 0;
    v->fixed = NO_NODE;
    if (value && !v->computation && !graph_at(m->graph, value)->is_private && !join_equal(cut, v, value, false))
      start_class(m, cut, v, value);
  }
  join_similar(m, cut, entry, true);
  join_similar(m, cut, entry, false);
  join_computed(m, cut, entry);
  bool was_spliced = m->proof->pair->functions[SIDE_SOURCE]->is_spliced;
  if (cut->shape->invariants == INVARIANTS_ALL || cut->shape->is_split_off || was_spliced) guess_fixed(m, cut, entry);
}

/* The source's value is the weakest that can lie between the two sides. Where it has several, only the target's can. */
static Node value_of_class(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class) {
  const Type *type = graph_type(m->graph, cut->classes.items[class].on_entry);
  Node values[SIDE_COUNT] = {0};
  bool differ = false;
  VEC_EACH (v, &cut->shape->varying) {
    Node own = v->class == class + 1 ? held(m, goal, v) : NO_NODE;
    if (!own || graph_type(m->graph, own) != type) continue;
    differ |= v->side == SIDE_SOURCE && values[SIDE_SOURCE] && values[SIDE_SOURCE] != own;
    if (!values[v->side]) values[v->side] = own;
  }
  bool is_undef = values[SIDE_SOURCE] && graph_at(m->graph, values[SIDE_SOURCE])->may_be_undef;
  return values[SIDE_TARGET] && (differ || is_undef || !values[SIDE_SOURCE]) ? values[SIDE_TARGET]
                                                                             : values[SIDE_SOURCE];
}

Node *relation_values(Matcher *m, const LoopCut *cut, const Goal *goal) {
  Node *values = ARENA_ARRAY(m->arena, Node, cut->classes.count);
  for (uint32_t i = 0, next = 0; i < cut->classes.count; i++)
    if (cut->classes.items[i].variable) values[next++] = value_of_class(m, cut, goal, i);
  return values;
}

static void make_variables(Matcher *m, LoopCut *cut, const Goal *entry) {
  for (uint32_t i = 0; i < cut->classes.count; i++) {
    EqualityClass *class = &cut->classes.items[i];
    if (!class->sources && !class->targets) continue;
    bool may_be_undef = graph_at(m->graph, value_of_class(m, cut, entry, i))->may_be_undef;
    bool may_be_hidden = graph_at(m->graph, value_of_class(m, cut, entry, i))->may_be_hidden;
    cut->relation.uncaptured = graph_at(m->graph, value_of_class(m, cut, entry, i))->uncaptured & m->proof->all_tracked;
    VEC_EACH (v, &cut->shape->varying) {
      if (v->class == i + 1) cut->relation.uncaptured &= ~v->captured;
      may_be_undef |= v->class == i + 1 && v->may_be_undef;
      may_be_hidden |= v->class == i + 1 && v->may_be_hidden;
    }
    class->variable =
        relation_variable(m->proof, &cut->relation, graph_type(m->graph, class->on_entry), may_be_undef, may_be_hidden);
  }
  VEC_EACH (v, &cut->shape->varying) {
    Node own = held(m, entry, v), variable = v->class ? cut->classes.items[v->class - 1].variable : NO_NODE;
    if (variable || !v->computation || v->is_dropped)
      set(m, cut, v, variable ? extend(m->graph, v->extension, graph_type(m->graph, own), variable) : v->fixed);
  }
  VEC_EACH (v, &cut->shape->varying)
    if (!v->class && v->computation && !v->is_dropped)
      set(m, cut, v, held(m, entry, v) ? compute(m, cut, v->side, v->computation, 0) : NO_NODE);
}

static bool guess_computed_by(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values, Varying *v,
                              const Inst *inst) {
  Node own = held(m, entry, v);
  if (inst_class(inst) != CLASS_FUNCTION || inst->type != graph_type(m->graph, own)) return false;
  Node general = compute(m, cut, !v->side, inst, 0);
  if (!general || graph_at(m->graph, general)->newest < cut->relation.first_variable) return false;
  Node first = relation_instance(m->proof, &cut->relation, values, general);
  if (!first || !samples_suggest_equal(m, own, first) || !fits(m, entry, v->side, own, first)) return false;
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
  Node first = held(m, entry, v);
  uint64_t start;
  VEC_EACH (class, &cut->classes) {
    bool is_lone_counter = class->targets && !class->sources && graph_get_integer(m->graph, class->on_entry, &start);
    if (!is_lone_counter || v->side != SIDE_SOURCE || graph_type(m->graph, first)->kind != TYPE_POINTER) continue;
    Node base = start && graph_opcode(m->graph, first) == INST_GETELEMENTPTR ? graph_arg(m->graph, first, 0) : first;
    if (!samples_suggest_equal(m, first, graph_step(m->graph, base, class->on_entry)) ||
        !fits(m, entry, v->side, first, graph_step(m->graph, base, class->on_entry)))
      continue;
    set(m, cut, v, v->fixed = graph_step(m->graph, base, class->variable));
    return true;
  }
  return false;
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
      if (class && v->side == side && !v->store && !v->is_never_fixed &&
          !(side == SIDE_SOURCE ? class->targets : class->sources))
        found |= guess_computed_by_other(m, cut, entry, values, v) || guess_offset(m, cut, entry, v);
    }
}

/* ---- Memory ---- */

static Node held_in_memory(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values, Location location) {
  location.pointer = relation_instance(m->proof, &cut->relation, values, location.pointer);
  return location.pointer ? memory_load(&m->proof->memory, goal->sides[SIDE_TARGET].memory, location) : NO_NODE;
}

static bool is_same_value(Matcher *m, const Goal *goal, Node a, Node b, bool may_ask) {
  if (a == b || !may_ask || graph_type(m->graph, a) != graph_type(m->graph, b)) return a == b;
  return samples_suggest_equal(m, a, b) && goal_refines(m->proof, goal, a, b) && goal_refines(m->proof, goal, b, a);
}

static Node variable_like(Matcher *m, const LoopCut *cut, const Goal *entry, Node value) {
  for (bool wants_lone = true;; wants_lone = false) {
    for (uint32_t i = 0; i < cut->classes.count; i++) {
      const EqualityClass *class = &cut->classes.items[i];
      if (class->targets && (!wants_lone || class->targets > class->sources) &&
          is_same_value(m, entry, value_of_class(m, cut, entry, i), value, wants_lone))
        return class->variable;
    }
    if (!wants_lone) return NO_NODE;
  }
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
  Node first_new = m->graph->nodes.count, value = held_in_memory(m, cut, entry, values, location);
  if (!value || wanted->guess == CONTENT_IS_UNKNOWN) return NO_NODE;
  Node variable = wanted->guess == CONTENT_VARIES ? variable_like(m, cut, entry, value) : NO_NODE;
  if (variable) return variable;
  if (value >= first_new && graph_kind(m->graph, value) == NODE_LOAD) map_put(m->arena, &m->unloaded, value, 1);
  if (graph_at(m->graph, location.pointer)->newest >= cut->relation.first_variable) return NO_NODE;
  return map_get(&m->unloaded, value) ? NO_NODE : value;
}

static void guess_contents(Matcher *m, LoopCut *cut, const Goal *entry, const Node *values) {
  VEC_EACH (wanted, &cut->shape->loads) {
    const Inst *load = wanted->load;
    Location location = access_location(load, relation_evaluate(m, cut, SIDE_SOURCE, load->operands[0]));
    if (!location.pointer || graph_at(m->graph, location.pointer)->is_private) continue;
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
  cut->relation.memory_may_be_undef =
      shape->memory_may_be_undef || graph_at(m->graph, entry->sides[SIDE_TARGET].memory)->may_be_undef;
  if (shape->forgets_accesses) cut->relation.accesses = NULL;
  if (shape->forgets_facts) cut->relation.facts = facts_in_common(entry->facts, shape->kept_facts);
  make_variables(m, cut, entry);
  cut->relation.uncaptured = graph_at(m->graph, entry->sides[SIDE_TARGET].memory)->uncaptured & ~shape->captured;
  const Node *values = relation_values(m, cut, entry);
  guess_lone_phis(m, cut, entry, values);
  VEC_EACH (wanted, &shape->loads)
    wanted->content = 0;
  if (cut->relation.forgets_memory) guess_contents(m, cut, entry, values);
  if (shape->invariants) invariants_guess(m, cut, entry, values);
}

/* ---- Weakening ---- */

static bool is_varying(const LoopShape *shape, Side side, uint32_t reg) {
  VEC_EACH (v, &shape->varying)
    if (v->side == side && v->reg == reg) return true;
  return false;
}

static bool find_more_varying(Matcher *m, LoopCut *cut, const Goal *goal) {
  bool found = false;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    RegisterList changed = {0};
    registers_changed(m->arena, &cut->entry.goal->sides[side].registers, &goal->sides[side].registers, &changed);
    VEC_EACH (reg, &changed) {
      if (is_varying(cut->shape, side, *reg)) continue;
      bool is_gone = !registers_get(&goal->sides[side].registers, *reg);
      VEC_PUSH(m->arena, &cut->shape->varying, (Varying){side, *reg, .extension = INST_COUNT, .is_dropped = is_gone});
      found = true;
    }
  }
  return found;
}

static bool drop_lost(Matcher *m, LoopCut *cut, const Goal *goal) {
  bool dropped = false;
  VEC_EACH (v, &cut->shape->varying) {
    Node own = held(m, goal, v);
    if (map_get(&cut->values, register_key(v->side, v->reg)) <= 1 || v->is_dropped) continue;
    dropped |= v->is_dropped = !own || (v->class && graph_at(m->graph, own)->is_private);
  }
  return dropped;
}

/* The members of a class go to new partitions, by which of them are still equal. That two of the source's are
 * matters only if they equal one of the target's. */
static bool split_class(Matcher *m, LoopCut *cut, const Goal *goal, uint32_t class) {
  LoopShape *shape = cut->shape;
  VEC(Varying *) leaders = {0};
  bool changed = false, has_extensions = false;
  uint32_t parts = 0;
  VEC_EACH (v, &shape->varying)
    has_extensions |= v->class == class + 1 && v->extension != INST_COUNT;
  for (bool is_narrow = true;; is_narrow = false) {
    VEC_EACH (v, &shape->varying) {
      if (v->class != class + 1 || (graph_type(m->graph, held(m, goal, v)) ==
                                    graph_type(m->graph, cut->classes.items[class].on_entry)) != is_narrow)
        continue;
      Opcode extension = v->extension;
      Varying **leader = leaders.items;
      while (leader < leaders.items + leaders.count && !is_member(m, goal, v, held(m, goal, *leader)))
        leader++;
      changed |= v->extension != extension;
      if (leader < leaders.items + leaders.count) {
        v->partition = (*leader)->partition;
        continue;
      }
      if (parts++) v->partition = ++shape->partitions;
      if (v->side == SIDE_TARGET || has_extensions) VEC_PUSH(m->arena, &leaders, v);
    }
    if (!is_narrow) return changed || parts > 1;
  }
}

static bool looks_equal(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class, Node value) {
  VEC_EACH (v, &cut->shape->varying)
    if (v->class == class + 1 && !samples_suggest_equal(m, held(m, goal, v), value)) return false;
  return true;
}

/* Few proofs need the variable to be one value. Those that do get an invariant that says so. */
static bool gains_undef(Matcher *m, const Goal *goal, Node variable, Node value) {
  if (!value || !graph_at(m->graph, value)->may_be_undef || graph_at(m->graph, variable)->may_be_undef) return false;
  Effort effort = m->effort;
  m->effort = EFFORT_NO_QUERIES;
  bool is_defined = goal_shows(m->proof, goal, CLAIM_DEFINED, value);
  m->effort = effort;
  return !is_defined;
}

bool relation_gains_undef(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values) {
  for (uint32_t i = 0; i < cut->relation.variables.count; i++)
    if (gains_undef(m, goal, cut->relation.variables.items[i], values[i])) return true;
  return false;
}

/* Each of the class's registers in the target has the very node of one in the source, so a split loses no pair. */
static bool pairs_up(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class) {
  VEC_EACH (v, &cut->shape->varying) {
    bool has_partner = v->class != class + 1 || v->side == SIDE_SOURCE;
    VEC_EACH (other, &cut->shape->varying)
      has_partner = has_partner || (other->class == class + 1 && other->side == SIDE_SOURCE &&
                                    held(m, goal, other) == held(m, goal, v));
    if (!has_partner) return false;
  }
  return true;
}

static bool weaken_classes(Matcher *m, LoopCut *cut, const Goal *goal) {
  LoopShape *shape = cut->shape;
  bool weakened = false, needs_facts = false;
  for (uint32_t i = 0; i < cut->classes.count; i++) {
    const EqualityClass *class = &cut->classes.items[i];
    Node value = class->variable ? value_of_class(m, cut, goal, i) : NO_NODE;
    if (!value) continue;
    if (gains_undef(m, goal, class->variable, value)) weakened = first_of(cut, class)->may_be_undef = true;
    if (graph_at(m->graph, value)->may_be_hidden && !graph_at(m->graph, class->variable)->may_be_hidden)
      weakened = first_of(cut, class)->may_be_hidden = true;
    uint32_t captured = graph_at(m->graph, class->variable)->uncaptured & ~graph_at(m->graph, value)->uncaptured;
    if (captured && type_holds_pointer(graph_type(m->graph, value))) {
      first_of(cut, class)->captured |= captured;
      weakened = true;
    }
    bool holds = true;
    VEC_EACH (v, &shape->varying)
      if (holds && v->class == i + 1)
        holds = fits(m, goal, v->side, held(m, goal, v),
                     extend(m->graph, v->extension, graph_type(m->graph, held(m, goal, v)), value));
    if (holds) continue;
    if (shape->invariants < INVARIANTS_ALL && !pairs_up(m, cut, goal, i) &&
        (shape->pairs_phis || looks_equal(m, cut, goal, i, value)))
      needs_facts = true;
    else
      weakened |= split_class(m, cut, goal, i);
  }
  if (needs_facts && !weakened) shape->invariants++;
  return weakened || needs_facts;
}

static bool weaken_computed(Matcher *m, LoopCut *cut, const Goal *goal, const Node *values) {
  bool weakened = false;
  VEC_EACH (v, &cut->shape->varying) {
    uint64_t general =
        v->fixed || (v->computation && !v->class) ? map_get(&cut->values, register_key(v->side, v->reg)) : 0;
    if (general <= 1 || fits(m, goal, v->side, held(m, goal, v),
                             relation_instance(m->proof, &cut->relation, values, (Node)(general - 1))))
      continue;
    v->computation = NULL;
    *(v->class ? &v->is_never_fixed : &v->is_never_constant) |= v->fixed != NO_NODE;
    weakened = true;
  }
  return weakened;
}

static bool weaken_contents(Matcher *m, LoopCut *cut, const Goal *goal, const Node *values) {
  bool weakened = false;
  for (uint32_t i = 0; i < cut->relation.contents.count; i++) {
    const Content *content = &cut->relation.contents.items[i];
    Node found = held_in_memory(m, cut, goal, values, content->location),
         value = relation_instance(m->proof, &cut->relation, values, content->value);
    if (goal_refines(m->proof, goal, found, value) && goal_refines(m->proof, goal, value, found)) continue;
    weakened = true;
    bool is_fixed = graph_at(m->graph, content->value)->newest < cut->relation.first_variable, is_first = true;
    VEC_EACH (wanted, &cut->shape->loads) {
      if (wanted->content != i + 1) continue;
      /* An inner loop may only have forgotten it. */
      if (is_first && found && loops_note_lone_load(m, wanted->load, found)) break;
      is_first = false;
      wanted->guess = is_fixed ? CONTENT_IS_UNKNOWN : CONTENT_IS_FIXED;
    }
  }
  return weakened;
}

static bool weaken_history(Matcher *m, LoopCut *cut, const Goal *goal) {
  LoopShape *shape = cut->shape;
  const Relation *relation = &cut->relation;
  bool loses_facts = !facts_include(goal->facts, relation->facts), loses_memory = false;
  const SourceAccess *access = goal->accesses;
  while (access && access != relation->accesses)
    access = access->earlier;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && !relation->forgets_memory; side++)
    loses_memory |= goal->sides[side].memory != cut->entry.goal->sides[side].memory;
  if (loses_facts) shape->kept_facts = facts_in_common(goal->facts, relation->facts);
  shape->forgets_facts |= loses_facts;
  shape->forgets_memory |= loses_memory;
  shape->forgets_accesses |= access != relation->accesses;
  bool memory_gains_undef = relation->forgets_memory && !relation->memory_may_be_undef &&
                            graph_at(m->graph, goal->sides[SIDE_TARGET].memory)->may_be_undef;
  shape->memory_may_be_undef |= memory_gains_undef;
  uint32_t captured = relation->uncaptured & ~graph_at(m->graph, goal->sides[SIDE_TARGET].memory)->uncaptured;
  shape->captured |= captured;
  return captured || memory_gains_undef || loses_facts || loses_memory || access != relation->accesses;
}

static bool find_unstored(Matcher *m, LoopCut *cut, const Goal *goal) {
  if (goal_refines(m->proof, goal, goal->sides[SIDE_SOURCE].memory, goal->sides[SIDE_TARGET].memory)) return false;
  LoneStoreVec stores = accesses_unstored(m, goal);
  bool found = false;
  VEC_EACH (store, &stores) {
    bool is_new = graph_at(m->graph, store->location.pointer)->newest < cut->relation.first_variable;
    VEC_EACH (v, &cut->shape->varying)
      is_new &= v->store != store->inst && !(v->store && v->location.pointer &&
                                             address_same_place(&m->proof->memory, v->location, store->location));
    if (is_new)
      VEC_PUSH(m->arena, &cut->shape->varying,
               (Varying){SIDE_SOURCE, store->inst->reg, .extension = INST_COUNT, .store = store->inst});
    found |= is_new;
  }
  return found;
}

bool relation_weaken(Matcher *m, LoopCut *cut, const Goal *goal) {
  bool is_incomplete = drop_lost(m, cut, goal);
  is_incomplete |= find_more_varying(m, cut, goal);
  is_incomplete |= weaken_history(m, cut, goal);
  if (is_incomplete || find_unstored(m, cut, goal)) return true;
  const Node *values = relation_values(m, cut, goal);
  bool weakened = invariants_weaken(m, cut, goal, values);
  weakened |= weaken_contents(m, cut, goal, values);
  return weaken_classes(m, cut, goal) || weaken_computed(m, cut, goal, values) || weakened;
}
