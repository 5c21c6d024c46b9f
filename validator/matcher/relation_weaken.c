/* Takes out of a loop's relation whatever a back edge does not keep. */
#include "support/util.h"
#include "validator/matcher/relation.h"
#include "validator/regions/operations.h"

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
    Node own = varying_value(m, goal, v);
    if (map_get(&cut->values, register_key(v->side, v->reg)) <= 1 || v->is_dropped) continue;
    dropped |= v->is_dropped = !own || (v->class && graph_at(m->graph, own)->is_private);
  }
  return dropped;
}

/* Each of the class's registers in the target has the very node of one in the source, so a split loses no pair. */
static bool pairs_up(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class) {
  VEC_EACH (v, &cut->shape->varying) {
    bool has_partner = v->class != class + 1 || v->side == SIDE_SOURCE;
    VEC_EACH (other, &cut->shape->varying)
      has_partner = has_partner || (other->class == class + 1 && other->side == SIDE_SOURCE &&
                                    varying_value(m, goal, other) == varying_value(m, goal, v));
    if (!has_partner) return false;
  }
  return true;
}

typedef VEC(Varying *) LeaderVec;

/* One with the very same node is preferred. NULL if the register is equal to none of them. */
static const Varying *find_leader(Matcher *m, const Goal *goal, Varying *v, const LeaderVec *leaders, bool are_paired) {
  VEC_EACH (leader, leaders)
    if (varying_value(m, goal, *leader) == varying_value(m, goal, v)) return *leader;
  if (are_paired && v->side == SIDE_TARGET && v->extension == INST_COUNT) return NULL;
  VEC_EACH (leader, leaders)
    if (varying_is_member(m, goal, v, varying_value(m, goal, *leader))) return *leader;
  return NULL;
}

/* The members of a class go to new partitions, by which of them are still equal. That two of the source's are
 * matters only if they equal one of the target's. */
static bool split_class(Matcher *m, LoopCut *cut, const Goal *goal, uint32_t class) {
  LoopShape *shape = cut->shape;
  LeaderVec leaders = {0};
  bool changed = false, has_extensions = false;
  bool are_paired = pairs_up(m, cut, goal, class);
  uint32_t parts = 0;
  VEC_EACH (v, &shape->varying)
    has_extensions |= v->class == class + 1 && v->extension != INST_COUNT;
  for (bool is_narrow = true;; is_narrow = false) {
    VEC_EACH (v, &shape->varying) {
      if (v->class != class + 1 || (graph_type(m->graph, varying_value(m, goal, v)) ==
                                    graph_type(m->graph, cut->classes.items[class].on_entry)) != is_narrow)
        continue;
      Opcode extension = v->extension;
      const Varying *leader = find_leader(m, goal, v, &leaders, are_paired);
      changed |= v->extension != extension;
      if (leader) {
        v->partition = leader->partition;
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
    if (v->class == class + 1 && !samples_suggest_equal(m, varying_value(m, goal, v), value)) return false;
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

static bool weaken_classes(Matcher *m, LoopCut *cut, const Goal *goal) {
  LoopShape *shape = cut->shape;
  bool weakened = false, needs_facts = false;
  for (uint32_t i = 0; i < cut->classes.count; i++) {
    const EqualityClass *class = &cut->classes.items[i];
    Node value = class->variable ? class_value(m, cut, goal, i) : NO_NODE;
    if (!value) continue;
    if (gains_undef(m, goal, class->variable, value)) weakened = class_first(cut, class)->may_be_undef = true;
    if (graph_at(m->graph, value)->may_be_hidden && !graph_at(m->graph, class->variable)->may_be_hidden)
      weakened = class_first(cut, class)->may_be_hidden = true;
    uint32_t captured = graph_at(m->graph, class->variable)->uncaptured & ~graph_at(m->graph, value)->uncaptured;
    if (captured && type_holds_pointer(graph_type(m->graph, value))) {
      class_first(cut, class)->captured |= captured;
      weakened = true;
    }
    bool holds = true;
    VEC_EACH (v, &shape->varying)
      if (holds && v->class == i + 1)
        holds = varying_fits(
            m, goal, v->side, varying_value(m, goal, v),
            varying_extend(m->graph, v->extension, graph_type(m->graph, varying_value(m, goal, v)), value));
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
    if (general <= 1) continue;
    Node own = varying_value(m, goal, v),
         next = relation_instance(m->proof, &cut->relation, values, (Node)(general - 1));
    if (varying_fits(m, goal, v->side, own, next)) continue;
    /* A counter may fail only by its flags, which its range would justify. */
    if (v->fixed && v->class && own && next && cut->shape->invariants < INVARIANTS_ALL &&
        samples_suggest_equal(m, own, next)) {
      cut->shape->invariants++;
      return true;
    }
    v->computation = NULL;
    *(v->class ? &v->is_never_fixed : &v->is_never_constant) |= v->fixed != NO_NODE;
    weakened = true;
  }
  return weakened;
}

/* Once a class has been split, a place may hold the variable of one of its parts. */
static bool weaken_contents(Matcher *m, LoopCut *cut, const Goal *goal, const Node *values, bool classes_changed) {
  bool weakened = false;
  for (uint32_t i = 0; i < cut->relation.contents.count; i++) {
    const Content *content = &cut->relation.contents.items[i];
    bool is_fixed = graph_at(m->graph, content->value)->newest < cut->relation.first_variable, is_first = true;
    if (classes_changed && !is_fixed) continue;
    Node found = relation_content(m, cut, goal, values, content->location),
         value = relation_instance(m->proof, &cut->relation, values, content->value);
    if (goal_refines(m->proof, goal, found, value) && goal_refines(m->proof, goal, value, found)) continue;
    weakened = true;
    VEC_EACH (wanted, &cut->shape->loads) {
      if (wanted->content != i + 1) continue;
      /* An inner loop may only have forgotten it. */
      if (is_first && found && loops_note_lone_load(m, wanted->load, found)) break;
      is_first = false;
      wanted->is_unknown |= is_fixed;
      wanted->variables_tried++;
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
  MemoryUndef undef = memory_undef(&m->proof->lemmas, goal->facts, goal->sides[SIDE_TARGET].memory);
  bool memory_gains_undef = relation->forgets_memory && undef > relation->memory_undef;
  if (memory_gains_undef) shape->memory_undef = undef;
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
  bool classes_changed = weaken_classes(m, cut, goal);
  weakened |= weaken_contents(m, cut, goal, values, classes_changed);
  return classes_changed || weaken_computed(m, cut, goal, values) || weakened;
}
