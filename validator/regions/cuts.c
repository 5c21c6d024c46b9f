/* Where paths meet: merges, which lose nothing, and cuts, which stand for every arrival. */
#include <assert.h>

#include "ir/sem/memory/tbaa.h"
#include "support/util.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

struct Cut {
  Relation relation;
  Goal *goal;
};

static bool is_at(const Goal *a, const Goal *b) {
  return a->sides[SIDE_SOURCE].at == b->sides[SIDE_SOURCE].at && a->sides[SIDE_TARGET].at == b->sides[SIDE_TARGET].at;
}

static const SourceAccess *common_accesses(const SourceAccess *a, const SourceAccess *b) {
  while (a && b && a != b)
    if (a->depth >= b->depth)
      a = a->earlier;
    else
      b = b->earlier;
  return a == b ? a : NULL;
}

static void reduce_to(Proof *p, Goal *goal, Goal *next) {
  assert(!goal->is_reduced);
  goal->is_reduced = true;
  VEC_PUSH(p->arena, &goal->next, next);
}

/* ---- Merges ---- */

static void merge_side(Proof *p, const GoalVec *goals, const Merge *merge, Side side, Position *merged) {
  Node *arms = ARENA_ARRAY(p->arena, Node, goals->count);
  RegisterList differing = {0};
  for (uint32_t i = 1; i < goals->count; i++) {
    differing.count = 0;
    registers_changed(p->arena, &merged->registers, &goals->items[i]->sides[side].registers, &differing);
    VEC_EACH (reg, &differing) {
      Node node = registers_get(&merged->registers, *reg);
      if (graph_kind(p->graph, node) == NODE_PHI && graph_at(p->graph, node)->merge == merge) continue;
      bool complete = true;
      for (uint32_t k = 0; complete && k < goals->count; k++)
        complete = (arms[k] = registers_get(&goals->items[k]->sides[side].registers, *reg)) != NO_NODE;
      registers_set(p->arena, &merged->registers, *reg, complete ? graph_phi(p->graph, merge, arms) : NO_NODE);
    }
  }
  for (uint32_t k = 0; k < goals->count; k++)
    arms[k] = goals->items[k]->sides[side].memory;
  merged->memory = graph_phi(p->graph, merge, arms);
}

enum { MOST_ACCESSES_COMPARED = 24 };

/* Weakens `access` to what one of the arm's own accesses also gives. */
static bool is_made_on_arm(const Proof *p, const SourceAccess *arm, const SourceAccess *common, PlainAccess *access) {
  for (uint32_t i = 0; arm != common && i < MOST_ACCESSES_COMPARED; i++, arm = arm->earlier) {
    const PlainAccess *own = &arm->made;
    if (own->location.pointer != access->location.pointer || (access->stores && !own->stores)) continue;
    if (own->stores && !access->stores && !p->may_add_loads) continue;
    if (own->location.type->store_size < access->location.type->store_size) continue;
    access->align = min_u64(access->align, own->align);
    access->location.is_aligned &= access->align >= access->location.type->store_size;
    access->flags &= own->flags;
    if (own->inst != access->inst) access->inst = NULL;
    if (own->location.tag != access->location.tag) access->location.tag = NULL;
    return true;
  }
  return false;
}

/* An access that every arm makes has been made, as when a pass sinks it. */
static const SourceAccess *with_accesses_of_all_arms(Proof *p, const GoalVec *goals, const SourceAccess *common) {
  const SourceAccess *all = common, *first = goals->items[0]->accesses;
  for (uint32_t i = 0; first != common && i < MOST_ACCESSES_COMPARED; i++, first = first->earlier) {
    SourceAccess access = {first->made, all, all ? all->depth + 1 : 1};
    access.made.value = NO_NODE;
    uint32_t arm = 1;
    while (arm < goals->count && is_made_on_arm(p, goals->items[arm]->accesses, common, &access.made))
      arm++;
    if (arm == goals->count) all = arena_copy(p->arena, &access, sizeof access);
  }
  return all;
}

Goal *goals_merge(Proof *p, const GoalVec *goals) {
  Goal *merged = goal_copy(p, goals->items[0]);
  Merge *merge = ARENA_NEW(p->arena, Merge);
  *merge = (Merge){.id = ++p->merges, .count = goals->count, .arms = ARENA_ARRAY(p->arena, const Fact *, goals->count)};
  merged->transient = NULL;
  for (uint32_t i = 0; i < goals->count; i++) {
    Goal *goal = goals->items[i];
    assert(is_at(goal, merged));
    if (!transient_settle(p, goal, true)) transient_inherit(p, merged, goal);
    merge->arms[i] = goal->facts;
    merged->facts = facts_in_common(merged->facts, goal->facts);
    merged->accesses = common_accesses(merged->accesses, goal->accesses);
    reduce_to(p, goal, merged);
  }
  merged->accesses = with_accesses_of_all_arms(p, goals, merged->accesses);
  GoalVec arms = {arena_copy(p->arena, goals->items, goals->count * sizeof(Goal *)), goals->count, goals->count};
  map_put_pointer(p->arena, &p->merged_goals, merge->id, arena_copy(p->arena, &arms, sizeof arms));
  merged->facts = facts_add_merge(&p->lemmas, merged->facts, merge);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    merge_side(p, goals, merge, side, &merged->sides[side]);
  return merged;
}

/* An arm's accesses are covers only until the next effect, which empties a goal's list of accesses. So there has been
 * no effect if the list still has an access from before the arms parted. */
bool step_recall_arm(Proof *p, Goal *goal, const Merge *merge, uint32_t arm) {
  const GoalVec *arms = map_get_pointer(&p->merged_goals, merge->id);
  if (goal->is_reduced || arm >= arms->count || !facts_include(goal->facts, merge->fact)) return false;
  const SourceAccess *common = arms->items[0]->accesses;
  VEC_EACH (other, arms)
    common = common_accesses(common, (*other)->accesses);
  if (!common || common_accesses(goal->accesses, common) != common) return false;
  Claim absurd = {CLAIM_TRUE, graph_integer(p->graph, p->graph->boolean, 0), NO_NODE};
  for (uint32_t other = 0; other < merge->count; other++)
    if (other != arm && !lemma_holds(&p->lemmas, facts_in_case(&p->lemmas, goal->facts, merge, other), absurd))
      return false;
  goal->facts = facts_in_case(&p->lemmas, goal->facts, merge, arm);
  for (const SourceAccess *made = arms->items[arm]->accesses; made != common; made = made->earlier) {
    SourceAccess access = {made->made, goal->accesses, goal->accesses->depth + 1};
    goal->accesses = arena_copy(p->arena, &access, sizeof access);
  }
  return true;
}

/* ---- Cuts ---- */

Relation relation_like(Proof *p, const Goal *goal) {
  assert(goal->is_reduced);
  if (!p->first_cut) p->first_cut = p->graph->nodes.count;
  return (Relation){
      .like = goal, .first_variable = p->graph->nodes.count, .facts = goal->facts, .accesses = goal->accesses};
}

Node relation_variable(Proof *p, Relation *relation, const Type *type, bool may_be_undef, bool may_be_hidden) {
  Node variable = graph_make(p->graph, (NodeInfo){.kind = NODE_VARIABLE,
                                                  .type = type,
                                                  .may_be_undef = may_be_undef,
                                                  .may_be_hidden = may_be_hidden,
                                                  .uncaptured = relation->uncaptured});
  VEC_PUSH(p->arena, &relation->variables, variable);
  return variable;
}

/* Recursion is bounded by `depth`. */
static Node instance(Proof *p, const Relation *relation, const Node *values, Node node, Map *done, uint32_t depth) {
  enum { DEEPEST = 200 };
  Graph *g = p->graph;
  NodeInfo info = *graph_at(g, node);
  if (info.newest < relation->first_variable) return node;
  for (uint32_t i = 0; info.kind == NODE_VARIABLE && i < relation->variables.count; i++)
    if (relation->variables.items[i] == node) return values[i];
  if (info.kind != NODE_OPERATION || depth == DEEPEST) return NO_NODE;
  if (info.inst->parent && inst_class(info.inst) != CLASS_FUNCTION) return NO_NODE;
  Node known = (Node)map_get(done, node);
  if (known) return known;
  Node *args = ARENA_ARRAY(p->arena, Node, info.count);
  for (uint32_t i = 0; i < info.count; i++)
    if (!(args[i] = instance(p, relation, values, info.args[i], done, depth + 1))) return NO_NODE;
  known = graph_rebuild(g, node, args);
  map_put(p->arena, done, node, known);
  return known;
}

Node relation_instance(Proof *p, const Relation *relation, const Node *values, Node node) {
  return instance(p, relation, values, node, &(Map){0}, 0);
}

/* One of those accesses shows that the place lies within an object. */
static bool is_known_to_fit(Proof *p, const SourceAccess *access, Location place) {
  bool is_inbounds = address_of(&p->memory, place.pointer).is_inbounds;
  for (; access; access = access->earlier)
    if (address_same_place(&p->memory, access->made.location, place) &&
        (!is_inbounds || address_of(&p->memory, access->made.location.pointer).is_inbounds))
      return true;
  return false;
}

void proof_note_guessed_stores(Proof *p, const SourceAccess *accesses, const ContentVec *stores) {
  VEC_EACH (store, stores)
    if (!is_known_to_fit(p, accesses, store->location))
      map_put(p->arena, &p->memory.guessed_bases, address_of(&p->memory, store->location.pointer).base, 1);
}

/* The goal that it is like has no variable of the cut, since those are newer. */
Cut *cut_new(Proof *p, const Relation *relation) {
  assert(facts_include(relation->like->facts, relation->facts));
  Cut *cut = ARENA_NEW(p->arena, Cut);
  Goal *goal = goal_copy(p, relation->like);
  *cut = (Cut){.relation = *relation, .goal = goal};
  VEC_EACH (setting, &relation->settings)
    registers_set(p->arena, &goal->sides[setting->side].registers, setting->reg, setting->node);
  goal->is_cut = true;
  goal->transient = NULL;
  goal->facts = relation->facts;
  goal->accesses = relation->accesses;
  VEC_EACH (invariant, &relation->invariants)
    goal->facts = facts_add(&p->lemmas, goal->facts, *invariant);
  /* A trivial fact marks the goals that come from this cut. Only at those can the measure have become smaller. */
  if (relation->measure) goal_assume(p, goal, CLAIM_SAFE, graph_integer(p->graph, p->graph->boolean, 1));
  proof_note_guessed_stores(p, relation->accesses, &relation->unstored);
  if (relation->forgets_memory) {
    Node memory = graph_make(p->graph, (NodeInfo){.kind = NODE_VARIABLE,
                                                  .shape = relation->memory_undef,
                                                  .may_be_undef = relation->memory_undef != HOLDS_NO_UNDEF,
                                                  .uncaptured = relation->uncaptured});
    VEC_EACH (content, &relation->contents)
      memory = memory_holds(&p->memory, memory, content->location, content->value);
    goal->sides[SIDE_SOURCE].memory = memory_with(&p->memory, memory, &relation->unstored);
    goal->sides[SIDE_TARGET].memory = memory;
  }
  if (relation->forgets_source_memory) goal->sides[SIDE_SOURCE].memory = graph_variable(p->graph, NULL, true);
  goal_retry(p, goal);
  return cut;
}

Goal *cut_goal(const Cut *cut) { return cut->goal->next.items[0]; }

/* The source's value is refined by the cut's, and that by the target's. */
static bool fits(Proof *p, const Goal *goal, Side side, Node own, Node general) {
  return side == SIDE_SOURCE ? goal_refines(p, goal, own, general) : goal_refines(p, goal, general, own);
}

static bool registers_fit(Proof *p, const Goal *goal, const Cut *cut, const Node *values, Side side) {
  const Registers *general = &cut->goal->sides[side].registers, *own = &goal->sides[side].registers;
  RegisterList list = {0};
  registers_changed(p->arena, general, own, &list);
  VEC_EACH (setting, &cut->relation.settings)
    if (setting->side == side && registers_get(general, setting->reg)) VEC_PUSH(p->arena, &list, setting->reg);
  VEC_EACH (reg, &list)
    if (!fits(p, goal, side, registers_get(own, *reg),
              relation_instance(p, &cut->relation, values, registers_get(general, *reg))))
      return false;
  return true;
}

static bool content_fits(Proof *p, const Goal *goal, const Relation *relation, const Node *values,
                         const Content *content) {
  Location location = content->location;
  location.pointer = relation_instance(p, relation, values, location.pointer);
  Node value = relation_instance(p, relation, values, content->value);
  if (!location.pointer || !value) return false;
  Node held = memory_load(&p->memory, goal->sides[SIDE_TARGET].memory, location);
  return goal_refines(p, goal, held, value) && goal_refines(p, goal, value, held);
}

bool access_was_made(Proof *p, const SourceAccess *access, Location location) {
  while (access && !(access->made.location.tag == location.tag &&
                     address_same_place(&p->memory, access->made.location, location)))
    access = access->earlier;
  return access;
}

/* A load passes over the store if their tags conflict. That is right if the store changes nothing, or if the source has
 * written there under that tag: having loaded under it is not enough. Recursion is bounded by `*steps`. */
static bool is_written_under_tag(Proof *p, const Goal *goal, Node memory, Location place, uint32_t *steps) {
  enum { MOST_STEPS = 2000 };
  Graph *g = p->graph;
  for (; memory != goal->sides[SIDE_TARGET].memory; memory = graph_arg(g, memory, 0)) {
    NodeInfo info = *graph_at(g, memory);
    if (++*steps > MOST_STEPS) return false;
    for (uint32_t arm = 0; info.kind == NODE_PHI && arm < info.count; arm++)
      if (!is_written_under_tag(p, goal, info.args[arm], place, steps)) return false;
    if (info.kind != NODE_STORE && info.kind != NODE_KILL) break;
    if (info.kind == NODE_KILL || (info.tag && tbaa_generalises(place.tag, info.tag))) continue;
    Address own = address_of(&p->memory, info.args[1]), wanted = address_of(&p->memory, place.pointer);
    uint64_t size = graph_type(g, info.args[2])->store_size;
    if (own.base == wanted.base && own.terms == wanted.terms &&
        !address_apart(&p->memory, info.args[1], size, place.pointer, place.type->store_size))
      return false;
  }
  return true;
}

/* The target's memory with the stores that it lacks. NO_NODE if the relation is at fault. */
static Node with_unstored(Proof *p, const Goal *goal, const Relation *relation, const Node *values) {
  Node memory = goal->sides[SIDE_TARGET].memory;
  VEC_EACH (store, &relation->unstored) {
    Location location = store->location;
    Node value = relation_instance(p, relation, values, store->value);
    if (!value || graph_type(p->graph, value) != location.type ||
        graph_at(p->graph, location.pointer)->newest >= relation->first_variable)
      return NO_NODE;
    /* A tag keeps other accesses away from a place only if the source has used it there. */
    if (location.tag && !access_was_made(p, relation->accesses, location)) return NO_NODE;
    if (location.tag && !is_written_under_tag(p, goal, goal->sides[SIDE_SOURCE].memory, location, &(uint32_t){0}))
      return NO_NODE;
    memory = memory_with(&p->memory, memory, &(ContentVec){&(Content){location, value}, 1, 1});
  }
  return memory;
}

static bool memory_fits(Proof *p, const Goal *goal, const Cut *cut, const Node *values) {
  const Relation *relation = &cut->relation;
  if (relation->forgets_source_memory)
    return !relation->forgets_memory && goal->sides[SIDE_TARGET].memory == cut->goal->sides[SIDE_TARGET].memory;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && !relation->forgets_memory; side++)
    if (goal->sides[side].memory != cut->goal->sides[side].memory) return false;
  if (!relation->forgets_memory) return true;
  if (relation->memory_undef != HOLDS_ANY_UNDEF &&
      memory_undef(&p->lemmas, goal->facts, goal->sides[SIDE_TARGET].memory) > relation->memory_undef)
    return false;
  if (relation->uncaptured & ~graph_at(p->graph, goal->sides[SIDE_TARGET].memory)->uncaptured) return false;
  VEC_EACH (content, &relation->contents)
    if (!content_fits(p, goal, relation, values, content)) return false;
  return goal_refines(p, goal, goal->sides[SIDE_SOURCE].memory, with_unstored(p, goal, relation, values));
}

static bool values_fit(Proof *p, const Goal *goal, const Relation *relation, const Node *values) {
  for (uint32_t i = 0; i < relation->variables.count; i++) {
    if (!values[i]) return false;
    NodeInfo variable = *graph_at(p->graph, relation->variables.items[i]), value = *graph_at(p->graph, values[i]);
    if (value.type != variable.type || value.is_private || (value.may_be_hidden && !variable.may_be_hidden))
      return false;
    if (type_holds_pointer(value.type) && variable.uncaptured & ~value.uncaptured) return false;
    if (value.may_be_undef && !variable.may_be_undef && !goal_shows(p, goal, CLAIM_DEFINED, values[i])) return false;
  }
  return true;
}

static bool measure_descends(Proof *p, const Goal *goal, const Cut *cut, const Node *values) {
  Node before = cut->relation.measure;
  if (!before || graph_type(p->graph, before)->kind != TYPE_INT || !facts_include(goal->facts, cut->goal->facts))
    return false;
  Node after = relation_instance(p, &cut->relation, values, before);
  return after && goal_shows(p, goal, CLAIM_TRUE, graph_compare(p->graph, ICMP_ULT, after, before));
}

bool cut_arrive(Proof *p, Goal *goal, const Cut *cut, const Node *values) {
  const Relation *relation = &cut->relation;
  if (goal->is_reduced || !cut->goal->is_cut || !is_at(goal, cut->goal) || !values_fit(p, goal, relation, values))
    return false;
  if (!facts_include(goal->facts, relation->facts)) return false;
  if (common_accesses(goal->accesses, relation->accesses) != relation->accesses) return false;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    if (!registers_fit(p, goal, cut, values, side)) return false;
  VEC_EACH (invariant, &relation->invariants) {
    if (invariant->kind < CLAIM_TRUE || invariant->kind > CLAIM_SAFE) return false;
    if (!goal_shows(p, goal, invariant->kind, relation_instance(p, relation, values, invariant->a))) return false;
  }
  if (!memory_fits(p, goal, cut, values) || !transient_settle(p, goal, true)) return false;
  goal->descends = measure_descends(p, goal, cut, values);
  reduce_to(p, goal, cut->goal);
  return true;
}
