/* Loads and stores that the source makes without the target, and memories that differ by such stores. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { MOST_LONE_STORES = 48 };

/* The target lacks the load, so it may have been forwarded past a store that only the facts keep apart from it. */
static void separate_from_stores(Matcher *m, Goal *goal) {
  enum { MOST_STORES = 3, LARGEST = 64 };
  Memory *memory = &m->proof->memory;
  Location load = access_of(m->proof, goal, SIDE_SOURCE).location;
  if (!load.pointer || !memory->longest_walk || load.type->store_size > LARGEST) return;
  Effort effort = m->effort;
  m->effort = EFFORT_BRIEF;
  for (uint32_t i = 0; i < MOST_STORES; i++) {
    Node value = memory_load_given(memory, goal->facts, goal->sides[SIDE_SOURCE].memory, load);
    if (graph_kind(m->graph, value) != NODE_LOAD) break;
    NodeInfo store = *graph_at(m->graph, graph_arg(m->graph, value, 0));
    if (store.kind != NODE_STORE) break;
    Address own = address_of(memory, load.pointer), other = address_of(memory, store.args[1]);
    uint64_t size = graph_type(m->graph, store.args[2])->store_size;
    if (own.base != other.base || own.terms == other.terms || size > LARGEST ||
        !step_separate(m->proof, goal, load.pointer, store.args[1], 1 - (int32_t)load.type->store_size,
                       (int32_t)size - 1))
      break;
  }
  m->effort = effort;
}

/* The target may lack a store because it writes what was loaded from there, and so has to know that it is still there.
 */
static void note_store_back(Matcher *m, const Goal *goal) {
  Memory *memory = &m->proof->memory;
  const Operand *stored = goal->sides[SIDE_SOURCE].at->operands[0];
  const Inst *load = stored->kind == OPERAND_REGISTER ? m->definitions[SIDE_SOURCE][stored->reg] : NULL;
  if (!load || inst_class(load) != CLASS_LOAD) return;
  Location place = access_of(m->proof, goal, SIDE_SOURCE).location;
  if (accesses_may_share_pointer(m, goal_operand(m->proof, goal, SIDE_SOURCE, load->operands[0]), place.pointer, true))
    loops_note_lone_load(m, load, memory_load(memory, goal->sides[SIDE_SOURCE].memory, place));
}

static uint32_t count_loads_of(const Function *f, const Type *type) {
  uint32_t count = 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      count += inst->opcode == INST_LOAD && inst->type == type;
  return count;
}

/* GVN turns a load of an integer into the `ptrtoint` of an earlier load, as for the payload of a Rust enum. */
static bool step_as_address(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (inst->opcode != INST_LOAD || inst->type->kind != TYPE_INT) return false;
  const Function *const *sides = m->proof->pair->functions;
  Node pointer = goal_operand(m->proof, goal, SIDE_SOURCE, inst->operands[0]);
  const SourceAccess *access = goal->accesses;
  for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++) {
    Location earlier = access->made.location;
    if (earlier.type->kind == TYPE_POINTER && accesses_may_share_pointer(m, earlier.pointer, pointer, true))
      return count_loads_of(sides[SIDE_TARGET], inst->type) < count_loads_of(sides[SIDE_SOURCE], inst->type) &&
             step_address_load(m->proof, goal, earlier.type);
  }
  return false;
}

/* The target may have made the load in each predecessor, through that arm of the pointer's phi. */
static void split_by_pointer(Matcher *m, const Goal *goal) {
  Proof *p = m->proof;
  Location load = access_of(p, goal, SIDE_SOURCE).location;
  if (load.pointer && p->memory.longest_walk && graph_at(m->graph, load.pointer)->has_phi &&
      !graph_at(m->graph, load.pointer)->is_private)
    memory_split_load(&p->memory, goal->facts, goal->sides[SIDE_SOURCE].memory, load, &p->target_loads);
}

/* GVN and EarlyCSE look past the start of a lifetime, whether or not the load may be of that alloca. */
static bool step_as_earlier_load(Matcher *m, Goal *goal) {
  Proof *p = m->proof;
  if (goal->sides[SIDE_SOURCE].at->opcode != INST_LOAD || !m->has_same_branches) return false;
  Node earlier = load_before_lifetimes(p, goal);
  bool is_available = earlier && (graph_kind(m->graph, earlier) != NODE_LOAD || map_get(&p->target_loads, earlier));
  return is_available && step_load_before_lifetimes(p, goal);
}

bool accesses_step_lone(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (inst->opcode == INST_LOAD) separate_from_stores(m, goal);
  if (inst->opcode == INST_LOAD) split_by_pointer(m, goal);
  if (step_as_earlier_load(m, goal)) return true;
  if (inst->opcode == INST_STORE) note_store_back(m, goal);
  if (step_punned_load(m->proof, goal) || step_as_address(m, goal)) return true;
  if (!step_source(m->proof, goal, NULL)) return false;
  if (inst->opcode == INST_LOAD) loops_note_lone_load(m, inst, goal->accesses->made.value);
  if (inst->opcode == INST_STORE) accesses_note_lone_store(m, (LoneStore){inst, goal->accesses->made.location});
  return true;
}

void accesses_note_lone_store(Matcher *m, LoneStore store) {
  VEC_EACH (known, &m->lone_stores)
    if (known->inst == store.inst) {
      *known = store;
      return;
    }
  VEC_PUSH(m->arena, &m->lone_stores, store);
}

LoneStoreVec accesses_unstored(Matcher *m, const Goal *goal) {
  Memory *memory = &m->proof->memory;
  LoneStoreVec found = {0};
  for (uint32_t i = m->lone_stores.count;
       memory->longest_walk && i-- && m->lone_stores.count - i <= MOST_LONE_STORES;) {
    LoneStore store = m->lone_stores.items[i];
    bool is_new = true;
    VEC_EACH (known, &found)
      is_new &= !address_same_place(memory, known->location, store.location);
    if (is_new && !goal_refines(m->proof, goal, memory_load(memory, goal->sides[SIDE_SOURCE].memory, store.location),
                                memory_load(memory, goal->sides[SIDE_TARGET].memory, store.location)))
      VEC_PUSH(m->arena, &found, store);
  }
  return found;
}

static ContentVec contents_of(Matcher *m, const Goal *goal, const LoneStoreVec *stores) {
  ContentVec unstored = {0};
  VEC_EACH (store, stores) {
    Location location = {store->location.pointer, store->location.type, NULL, false};
    VEC_PUSH(m->arena, &unstored,
             (Content){location, memory_load(&m->proof->memory, goal->sides[SIDE_SOURCE].memory, location)});
  }
  return unstored;
}

/* With dead stores to allocas on top of it, later loads find the same nodes on both sides. */
static void share_but_for_dead_stores(Matcher *m, Goal *goal) {
  m->effort = EFFORT_NO_QUERIES;
  LoneStoreVec stores = accesses_unstored(m, goal);
  VEC_EACH (store, &stores)
    if (!address_is_uncaptured(&m->proof->memory, store->location.pointer, goal->sides[SIDE_TARGET].memory)) return;
  ContentVec unstored = contents_of(m, goal, &stores);
  m->effort = EFFORT_IN_PASSING;
  if (unstored.count) step_share_memory(m->proof, goal, &unstored);
}

/* Sharing would forget the source's store of undef, which the target may be about to make too. */
static bool awaits_store_of_undef(const Matcher *m, const Goal *goal) {
  enum { MOST_STORES = 8 };
  Node memory = goal->sides[SIDE_SOURCE].memory;
  for (uint32_t i = 0; i < MOST_STORES && m->proof->given.slices[SIDE_TARGET].count; i++) {
    if (graph_kind(m->graph, memory) != NODE_STORE || memory == goal->sides[SIDE_TARGET].memory) break;
    if (graph_is_special(m->graph, graph_arg(m->graph, memory, 2), OPERAND_UNDEF)) return true;
    memory = graph_arg(m->graph, memory, 0);
  }
  return false;
}

void accesses_share_memory(Matcher *m, Goal *goal) {
  if (awaits_store_of_undef(m, goal)) return;
  Effort effort = m->effort;
  if (effort == EFFORT_FULL) m->effort = EFFORT_IN_PASSING;
  if (!step_share_memory(m->proof, goal, NULL) && m->has_same_blocks) share_but_for_dead_stores(m, goal);
  m->effort = effort;
}

bool accesses_step_choices(Matcher *m, Goal *goal) {
  if (step_choices(m->proof, goal, NULL)) return true;
  if (!goal->sides[SIDE_SOURCE].at->call || goal->sides[SIDE_SOURCE].memory == goal->sides[SIDE_TARGET].memory)
    return false;
  LoneStoreVec stores = accesses_unstored(m, goal);
  ContentVec unstored = contents_of(m, goal, &stores);
  return unstored.count && step_choices(m->proof, goal, &unstored);
}

bool accesses_step_effects(Matcher *m, Goal *goal) {
  if (step_effects(m->proof, goal, NULL)) {
    /* The end of a lifetime leaves the memories as different as they were. */
    if (!goal->is_reduced && goal->sides[SIDE_SOURCE].memory != goal->sides[SIDE_TARGET].memory)
      accesses_share_memory(m, goal);
    return true;
  }
  if (goal->sides[SIDE_SOURCE].memory == goal->sides[SIDE_TARGET].memory) return false;
  LoneStoreVec stores = accesses_unstored(m, goal);
  ContentVec unstored = contents_of(m, goal, &stores);
  return unstored.count && step_effects(m->proof, goal, &unstored);
}
