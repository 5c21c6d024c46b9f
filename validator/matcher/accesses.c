/* Which of the source's accesses covers one of the target's, and how an instruction is cut into pieces. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { MOST_COVERS = 96, MOST_RECENT = 6, MOST_TRIED = 3, MOST_PIECES = 64, MOST_LONE_STORES = 48 };

bool accesses_may_share_pointer(Matcher *m, Node a, Node b, bool exactly) {
  if (!a || !b || graph_type(m->graph, a) != graph_type(m->graph, b)) return false;
  if (a == b || address_equal(address_of(&m->proof->memory, a), address_of(&m->proof->memory, b))) return true;
  if (exactly) return false;
  Node x = address_of(&m->proof->memory, a).base, y = address_of(&m->proof->memory, b).base;
  bool are_objects = graph_kind(m->graph, x) <= NODE_ALLOCA && graph_kind(m->graph, y) <= NODE_ALLOCA;
  return (x == y || !are_objects) && samples_suggest_equal(m, a, b);
}

/* Recursion is bounded by `depth`. */
static Node without_decided_selects(Matcher *m, const Fact *facts, Node node, uint32_t depth) {
  enum { MOST_ARGUMENTS = 4 };
  Graph *g = m->graph;
  NodeInfo info = *graph_at(g, node);
  if (!depth || info.kind != NODE_OPERATION || info.count > MOST_ARGUMENTS || operation_may_trap(g, node)) return node;
  if (info.inst->opcode == INST_SELECT && graph_type(g, info.args[0]) == g->boolean) {
    for (uint32_t arm = 1; arm <= 2; arm++) {
      Claim taken = {CLAIM_TRUE, arm == 1 ? info.args[0] : graph_not(g, info.args[0]), NO_NODE};
      if (lemma_is_known(&m->proof->lemmas, facts, taken))
        return without_decided_selects(m, facts, info.args[arm], depth - 1);
    }
    return node;
  }
  Node args[MOST_ARGUMENTS];
  for (uint32_t i = 0; i < info.count; i++)
    args[i] = without_decided_selects(m, facts, info.args[i], depth - 1);
  return graph_rebuild(g, node, args);
}

/* Two accesses that were sunk below their branch have become one through a select. The samples do not know which way
 * the source has gone. */
bool accesses_may_share_pointer_in(Matcher *m, const Goal *goal, Node source, Node target, bool exactly) {
  enum { DEEPEST = 4 };
  if (accesses_may_share_pointer(m, source, target, exactly)) return true;
  if (!source || !target || m->has_same_branches ||
      (!m->selected_by[SIDE_SOURCE].count && !m->selected_by[SIDE_TARGET].count))
    return false;
  Node a = without_decided_selects(m, goal->facts, source, DEEPEST);
  Node b = without_decided_selects(m, goal->facts, target, DEEPEST);
  return (a != source || b != target) && accesses_may_share_pointer(m, a, b, exactly);
}

/* A value that the target overwrites has to be one that the source stores too. */
static const SourceAccess *find_same_store(Matcher *m, const Goal *goal, const PlainAccess *own) {
  const SourceAccess *access = own->stores && own->value ? goal->accesses : NULL;
  for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
    if (access->made.stores && access->made.value == own->value &&
        accesses_may_share_pointer(m, access->made.location.pointer, own->location.pointer, true))
      return access_is_covered(m->proof, goal, &access->made, own) ? access : NULL;
  return NULL;
}

static const SourceAccess *find_cover(Matcher *m, const Goal *goal, const PlainAccess *own, bool exactly) {
  const SourceAccess *access = find_same_store(m, goal, own);
  if (access) return access;
  access = goal->accesses;
  for (uint32_t scanned = 0, tried = 0; access && scanned < MOST_COVERS && tried < MOST_TRIED;
       access = access->earlier, scanned++) {
    bool needs_store = own->stores && (exactly || !address_is_hidden(&m->proof->memory, access->made.location.pointer));
    if ((needs_store && !access->made.stores) ||
        own->location.type->store_size > access->made.location.type->store_size)
      continue;
    Node given = access->made.location.pointer;
    bool is_recent = scanned < MOST_RECENT;
    if (is_recent ? !accesses_may_share_pointer_in(m, goal, given, own->location.pointer, exactly)
                  : !accesses_may_share_pointer(m, given, own->location.pointer, exactly))
      continue;
    if (access_is_covered(m->proof, goal, &access->made, own)) return access;
    tried++;
  }
  return NULL;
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

bool accesses_step_covered(Matcher *m, Goal *goal, bool exactly) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  const SourceAccess *cover = find_cover(m, goal, &own, exactly);
  if (!cover || !step_target(m->proof, goal, cover)) return false;
  if (own.stores) accesses_share_memory(m, goal);
  return true;
}

bool accesses_store_is_sunk(Matcher *m, const Goal *goal) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  if (goal->sides[SIDE_SOURCE].memory == goal->sides[SIDE_TARGET].memory || !find_same_store(m, goal, &own))
    return false;
  return goal->sides[SIDE_SOURCE].at->opcode != INST_STORE || access_of(m->proof, goal, SIDE_SOURCE).value != own.value;
}

bool accesses_overwrites(Matcher *m, const Goal *goal) {
  Node pointer = access_of(m->proof, goal, SIDE_SOURCE).location.pointer;
  const SourceAccess *access = goal->accesses;
  for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
    if (access->made.stores && accesses_may_share_pointer(m, access->made.location.pointer, pointer, true)) return true;
  return false;
}

bool accesses_store_awaits_source(Matcher *m, const Goal *goal) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  if (!own.stores || !own.location.pointer || !m->has_same_branches) return false;
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  for (uint32_t scanned = 0; scanned < MOST_COVERS; scanned++) {
    InstClass class = inst_class(inst);
    if (class >= CLASS_BRANCH && inst->opcode != INST_PHI) break;
    Node pointer = class == CLASS_STORE ? accesses_foresee(m, goal, SIDE_SOURCE, inst->operands[1]) : NO_NODE;
    if (accesses_may_share_pointer(m, pointer, own.location.pointer, true)) return true;
    inst = class == CLASS_JUMP ? inst->blocks[0]->insts : inst + 1;
  }
  return false;
}

static uint32_t count_from(const Inst *inst, Opcode opcode) {
  uint32_t count = 0;
  for (; inst < ir_terminator(inst->parent); inst++)
    count += inst->opcode == opcode;
  return count;
}

uint32_t accesses_count(const Function *f) {
  uint32_t loads = 0, stores = 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++) {
    loads += count_from(block->insts, INST_LOAD);
    stores += count_from(block->insts, INST_STORE);
  }
  return stores + loads / 4;
}

static bool step_if_covered(Matcher *m, Goal *goal) {
  InstClass class = inst_class(goal->sides[SIDE_TARGET].at);
  if (class == CLASS_LOAD || class == CLASS_STORE)
    return accesses_step_covered(m, goal, true) || accesses_step_covered(m, goal, false);
  return class == CLASS_FUNCTION && step_target(m->proof, goal, NULL);
}

/* The same up to the next branch, since splicing or the pass may have cut a block in two. */
static int64_t count_to_branch(const Inst *inst, Opcode opcode) {
  enum { MOST_BLOCKS = 4 };
  int64_t count = count_from(inst, opcode);
  for (uint32_t i = 0; i < MOST_BLOCKS && inst_class(ir_terminator(inst->parent)) == CLASS_JUMP; i++) {
    inst = ir_terminator(inst->parent)->blocks[0]->insts;
    count += count_from(inst, opcode);
  }
  return count;
}

void accesses_run_sunk(Matcher *m, Goal *goal) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *first = goal->sides[SIDE_TARGET].at, *end = first;
  int64_t loads = count_to_branch(first, INST_LOAD) - count_to_branch(source, INST_LOAD);
  int64_t stores = count_to_branch(first, INST_STORE) - count_to_branch(source, INST_STORE);
  if (!goal->accesses || (loads <= 0 && stores <= 0)) return;
  Goal *trial = goal_copy(m->proof, goal);
  for (const Inst *inst = first; (loads > 0 || stores > 0) && step_if_covered(m, trial); inst++)
    if ((inst->opcode == INST_LOAD && loads-- > 0) || (inst->opcode == INST_STORE && stores-- > 0)) end = inst + 1;
  while (goal->sides[SIDE_TARGET].at < end && step_if_covered(m, goal))
    m->work++;
}

/* Recursion is bounded by `depth`. */
static Node foresee(Matcher *m, const Goal *goal, Side side, const Operand *operand, uint32_t depth) {
  enum { DEEPEST = 6, MOST_OPERANDS = 4 };
  const Inst *next = goal->sides[side].at;
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
  if (!inst || inst->parent != next->parent || inst < next) return goal_operand(m->proof, goal, side, operand);
  if (depth == DEEPEST || inst_class(inst) != CLASS_FUNCTION || inst->operand_count > MOST_OPERANDS) return NO_NODE;
  Node args[MOST_OPERANDS];
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!(args[i] = foresee(m, goal, side, inst->operands[i], depth + 1))) return NO_NODE;
  return graph_operation(m->graph, inst, args);
}

Node accesses_foresee(Matcher *m, const Goal *goal, Side side, const Operand *operand) {
  return foresee(m, goal, side, operand, 0);
}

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

/* ---- Pieces ---- */

static Node pointer_at(Matcher *m, const Goal *goal, Side side, uint32_t index) {
  Node node = goal_operand(m->proof, goal, side, goal->sides[side].at->operands[index]);
  return node && graph_type(m->graph, node)->kind == TYPE_POINTER ? node : NO_NODE;
}

Node accesses_private_pointer(Matcher *m, const Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  uint64_t length;
  bool is_bulk = inst_bulk_kind(inst, &length);
  if (!is_bulk && inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return NO_NODE;
  for (uint32_t i = inst->opcode == INST_STORE; i <= (inst->opcode != INST_LOAD); i++)
    if (pointer_at(m, goal, side, i) && graph_at(m->graph, pointer_at(m, goal, side, i))->is_private)
      return pointer_at(m, goal, side, i);
  return NO_NODE;
}

static PieceVec pieces_like_slices(Matcher *m, Side side, Node pointer, uint64_t length) {
  Address address = address_of(&m->proof->memory, pointer);
  const NodeInfo *base = graph_at(m->graph, address.base);
  PieceVec pieces = {0};
  VEC_EACH (slice, &m->proof->given.slices[side]) {
    uint64_t offset = slice->offset - (uint64_t)address.offset;
    if (base->kind == NODE_ALLOCA && slice->alloca == base->inst->reg && offset < length)
      VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = slice->type});
  }
  return pieces;
}

static PieceVec equal_pieces(Matcher *m, const Type *type, uint64_t length) {
  PieceVec pieces = {0};
  for (uint64_t offset = 0; type->store_size && offset < length && pieces.count < MOST_PIECES;
       offset += type->store_size)
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = type});
  return pieces;
}

/* As the source has accessed those bytes. */
static PieceVec pieces_like_source(Matcher *m, const Goal *goal, Node pointer, uint64_t length, bool stores) {
  PieceVec pieces = {0};
  for (uint64_t offset = 0; pointer && offset < length && pieces.count < MOST_PIECES;) {
    Node wanted = graph_offset(m->graph, pointer, offset);
    const SourceAccess *access = goal->accesses;
    for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
      if (access->made.stores == stores && accesses_may_share_pointer(m, access->made.location.pointer, wanted, false))
        break;
    if (!access || !access->made.location.type->store_size) break;
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = access->made.location.type});
    offset += access->made.location.type->store_size;
  }
  return pieces;
}

static bool step_source_in_fields(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = access_location(inst, NO_NODE).type;
  PieceVec pieces = {0};
  for (uint32_t i = 0, lane = 0; type->kind == TYPE_STRUCT && lane < type->lane_count;
       lane += type->fields[i++]->lane_count)
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = type->lanes[lane].offset, .type = type->fields[i]});
  return pieces.count && step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

/* The type with which the rest of the target's block first loads or stores at that address, or NULL. */
static const Type *type_in_target(Matcher *m, const Goal *goal, Node pointer, Opcode opcode) {
  enum { MOST_SCANNED = 64 };
  const Inst *first = goal->sides[SIDE_TARGET].at;
  for (const Inst *inst = first; inst < ir_terminator(first->parent) && inst - first < MOST_SCANNED; inst++) {
    Node own =
        inst->opcode == opcode ? foresee(m, goal, SIDE_TARGET, inst->operands[opcode == INST_STORE], 0) : NO_NODE;
    if (own && accesses_may_share_pointer(m, pointer, own, true)) return access_location(inst, NO_NODE).type;
  }
  return NULL;
}

/* One piece of that type takes the place of those that it covers, from `first` on. False if it would cut one. */
static bool join_pieces(PieceVec *pieces, uint32_t first, const Type *type) {
  uint64_t end = pieces->items[first].offset + type->store_size;
  uint32_t last = first;
  while (last + 1 < pieces->count && pieces->items[last + 1].offset < end)
    last++;
  if (pieces->items[last].offset + pieces->items[last].type->store_size != end) return false;
  pieces->items[first].type = type;
  for (uint32_t i = last + 1; i < pieces->count; i++)
    pieces->items[i - (last - first)] = pieces->items[i];
  pieces->count -= last - first;
  return true;
}

/* What is copied into or out of slices is best taken for what the target takes it. That may be several of them packed
 * into an integer, or an integer where a slice holds a pointer on other paths, as in a Rust enum. */
static PieceVec pieces_like_target(Matcher *m, const Goal *goal, PieceVec pieces, bool stores) {
  Node shared = pointer_at(m, goal, SIDE_SOURCE, !stores);
  pieces.items = arena_copy(m->arena, pieces.items, pieces.count * sizeof *pieces.items);
  for (uint32_t i = 0; i < pieces.count; i++) {
    Node pointer = graph_offset(m->graph, shared, pieces.items[i].offset);
    const Type *type = type_in_target(m, goal, pointer, stores ? INST_STORE : INST_LOAD);
    if (type && (type->kind == TYPE_INT || type->kind == TYPE_POINTER)) join_pieces(&pieces, i, type);
  }
  return pieces;
}

/* Each piece is made of whole slices at both ends. */
static PieceVec common_pieces(Matcher *m, PieceVec to, PieceVec from) {
  for (uint32_t i = 0, k = 0; i < to.count && k < from.count;) {
    Piece *piece = &to.items[i];
    uint64_t end = piece->offset + piece->type->store_size;
    uint64_t other_end = from.items[k].offset + from.items[k].type->store_size;
    if (other_end < end) {
      k++;
    } else if (other_end == end) {
      i++;
      k++;
    } else {
      uint64_t size = i + 1 < to.count ? piece->type->store_size + piece[1].type->store_size : 0;
      if (!size || 8 * size > WIDEST_MADE_INTEGER ||
          !join_pieces(&to, i, graph_integer_type(m->graph, 8 * (uint32_t)size)))
        break;
    }
  }
  return to;
}

/* At least one end of the copy is in slices. */
static bool step_sliced_copy(Matcher *m, Goal *goal, uint64_t length) {
  Node to = pointer_at(m, goal, SIDE_SOURCE, 0), from = pointer_at(m, goal, SIDE_SOURCE, 1);
  if (!to || !from) return false;
  bool stores = !graph_at(m->graph, to)->is_private;
  PieceVec pieces = pieces_like_slices(m, SIDE_SOURCE, stores ? from : to, length), wanted;
  if (stores || !graph_at(m->graph, from)->is_private)
    wanted = pieces_like_target(m, goal, pieces, stores);
  else
    wanted = pieces = common_pieces(m, pieces, pieces_like_slices(m, SIDE_SOURCE, from, length));
  return step_in_pieces(m->proof, goal, SIDE_SOURCE, &wanted) || step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

bool accesses_step_source_in_pieces(Matcher *m, Goal *goal, const Type *type) {
  if (step_source_in_fields(m, goal)) return true;
  uint64_t length;
  if (!inst_bulk_kind(goal->sides[SIDE_SOURCE].at, &length))
    length = access_of(m->proof, goal, SIDE_SOURCE).location.type->store_size;
  Node private = accesses_private_pointer(m, goal, SIDE_SOURCE);
  if (!length) return false;
  if (private && inst_bulk_kind(goal->sides[SIDE_SOURCE].at, &(uint64_t){0}) == BULK_COPY)
    return step_sliced_copy(m, goal, length);
  if (!type) type = graph_integer_type(m->graph, 8 * (uint32_t)min_u64(length & -length, sizeof(uint64_t)));
  PieceVec pieces = private ? pieces_like_slices(m, SIDE_SOURCE, private, length) : equal_pieces(m, type, length);
  return step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

bool accesses_step_target_in_pieces(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  uint64_t length;
  BulkKind kind = inst_bulk_kind(inst, &length);
  if (!kind && inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = kind ? NULL : access_of(m->proof, goal, SIDE_TARGET).location.type;
  if (type) length = type->store_size;
  Node private = accesses_private_pointer(m, goal, SIDE_TARGET),
       pointer = pointer_at(m, goal, SIDE_TARGET, inst->opcode == INST_STORE);
  PieceVec pieces = private ? pieces_like_slices(m, SIDE_TARGET, private, length)
                    : type && type->kind == TYPE_VECTOR
                        ? equal_pieces(m, type->element, length)
                        : pieces_like_source(m, goal, pointer, length, inst->opcode != INST_LOAD);
  VEC_EACH (piece, &pieces)
    for (int stores = kind == BULK_FILL || inst->opcode == INST_STORE; stores <= (inst->opcode != INST_LOAD);
         stores++) {
      PlainAccess own = access_of_piece(m->proof, goal, SIDE_TARGET, piece, stores);
      if (!own.location.pointer || graph_at(m->graph, own.location.pointer)->is_private) continue;
      if (!(piece->covers[stores] = find_cover(m, goal, &own, true)))
        piece->covers[stores] = find_cover(m, goal, &own, false);
    }
  if ((!kind && pieces.count < 2) || !step_in_pieces(m->proof, goal, SIDE_TARGET, &pieces)) return false;
  if (inst->opcode != INST_LOAD) accesses_share_memory(m, goal);
  return true;
}
