#include "validator/regions/memory.h"

#include <string.h>

#include "ir/sem/memory/exact_copy.h"
#include "ir/sem/memory/tbaa.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/regions/bytes.h"
#include "validator/regions/escape.h"
#include "validator/regions/operations.h"
#include "validator/regions/separation.h"

static uint64_t address_hash(Address address) {
  return hash_add(hash_add((uint64_t)address.base << 32 | address.terms, (uint64_t)address.offset),
                  address.is_inbounds);
}

/* Equal addresses get one pointer, and so one node for what lies there. */
static Node first_with_address(Memory *m, Node pointer, bool with_range) {
  Address address = address_of(m, pointer);
  uint64_t hash = address_hash(address);
  for (Node known; (known = (Node)map_get(&m->pointers, hash)); hash++) {
    Address other = address_of(m, known);
    bool same_range = other.range.low == address.range.low && other.range.high == address.range.high;
    if (address_equal(other, address) && other.is_inbounds == address.is_inbounds && (same_range || !with_range))
      return known;
  }
  map_put(m->graph->arena, &m->pointers, hash, pointer);
  return pointer;
}

/* A range follows from flags, which may not hold where another pointer to that address is used. */
static Node representative(Memory *m, Node pointer) { return first_with_address(m, pointer, true); }

bool type_has_padding(const Type *type) { return type->kind > TYPE_VECTOR || type_scalar(type)->bits % 8; }

/* Memory holds a float as its bits. */
static const Type *stored_type(Graph *g, const Type *type) {
  return type->kind == TYPE_FLOAT && type->real <= REAL_DOUBLE ? graph_integer_type(g, type->bits) : type;
}

static Node retyped(Graph *g, Node value, const Type *type) {
  return graph_type(g, value) == type ? value : graph_cast(g, INST_BITCAST, type, value);
}

static Node write(Memory *m, NodeKind kind, Node memory, Location location, Node value) {
  value = retyped(m->graph, value, stored_type(m->graph, location.type));
  Node args[] = {memory, representative(m, location.pointer), value};
  return graph_make(
      m->graph, (NodeInfo){.kind = kind,
                           .count = 3,
                           .args = args,
                           .shape = location.is_aligned,
                           .tag = location.tag,
                           .may_be_undef = graph_at(m->graph, value)->may_be_undef || type_has_padding(location.type)});
}

Node memory_store(Memory *m, Node memory, Location location, Node value) {
  return write(m, NODE_STORE, memory, location, value);
}
Node memory_holds(Memory *m, Node memory, Location location, Node value) {
  return write(m, NODE_HOLDS, memory, location, value);
}

Node memory_with(Memory *m, Node memory, const ContentVec *stores) {
  for (uint32_t i = 0; stores && i < stores->count; i++) {
    Location location = stores->items[i].location;
    location.is_aligned = false;
    Node zero = graph_integer(m->graph, graph_integer_type(m->graph, 64), 0);
    if (address_of(m, location.pointer).terms) location.pointer = graph_wrapping_step(m->graph, location.pointer, zero);
    memory = memory_store(m, memory, location, stores->items[i].value);
  }
  return memory;
}

Node memory_kill(Memory *m, Node memory, Node alloca) {
  return graph_make(m->graph, (NodeInfo){.kind = NODE_KILL, .count = alloca ? 2 : 1, .args = (Node[]){memory, alloca}});
}

/* What an effect may write: everything, but that a load writes nothing visible unless it acquires, and a call has its
 * attributes. */
static uint32_t written_by(const Inst *inst) {
  if (inst->opcode == INST_LOAD && inst->order <= ORDER_MONOTONIC) return EFFECT_WRITE_INACCESSIBLE;
  if (!inst->call || inst_call_flags(inst) & FN_CONVERGENT) return EFFECT_WRITES;
  return ~inst_call_excluded(inst) & EFFECT_WRITES;
}

static bool may_write_through(const Inst *inst, uint32_t index) {
  if (!inst->call) return written_by(inst) & EFFECT_WRITE_ARG;
  if (index >= inst->operand_count) return index > inst->operand_count;
  return written_by(inst) & EFFECT_WRITE_ARG && !(inst_argument_attributes(inst, index).flags & ATTR_NOWRITE);
}

/* Some intrinsics leave lanes undef. Those of NEON do not, nor do those that belong to no family, like llvm.fmuladd. */
static bool may_leave_lanes_undef(const Inst *inst) {
  const char *name = inst_intrinsic(inst);
  bool is_general = *name && !strchr(name + strlen("llvm."), '.');
  return inst->type->kind == TYPE_VECTOR && !is_general &&
         strncmp(name, "llvm.aarch64.neon.", strlen("llvm.aarch64.neon.")) != 0;
}

bool effect_may_give_undef(Memory *m, const Inst *inst, const NodeVec *args) {
  const Graph *g = m->graph;
  const Function *callee = inst->call ? inst->call->function : NULL;
  if (inst_is_lifetime_marker(inst)) return false;
  bool gives_undef = g->outside_gives_undef,
       is_modelled = !inst->call || (callee && (callee->intrinsic || callee->libcall));
  gives_undef |= is_modelled && (may_leave_lanes_undef(inst) ||
                                 (!inst->call && inst->type->lane_count == 1 && type_has_padding(inst->type)));
  for (uint32_t i = 0; is_modelled && i < args->count && !gives_undef; i++) {
    const Type *type = graph_type(g, args->items[i]);
    gives_undef = graph_at(g, args->items[i])->may_be_undef ||
                  (type && i < inst->operand_count && type_holds_pointer(type) &&
                   (type->kind != TYPE_POINTER || address_may_find_undef(m, args->items[i], 0)));
  }
  return gives_undef;
}

/* The operands of a call are followed by the callee, and then by those of its bundles. */
static uint32_t left_uncaptured(const Graph *g, const Inst *inst, const NodeVec *args) {
  uint32_t bits = UINT32_MAX;
  for (uint32_t i = 0; i < args->count; i++) {
    const NodeInfo *arg = graph_at(g, args->items[i]);
    if (!arg->type || !type_holds_pointer(arg->type)) continue;
    if (i >= inst->operand_count || use_escapes(use_at((Use){inst, i}))) bits &= arg->uncaptured;
  }
  return bits;
}

Node memory_clobber(Memory *m, Node memory, const Inst *inst, const NodeVec *args) {
  Graph *g = m->graph;
  if (!written_by(inst)) return memory;
  NodeVec pointers = {0};
  VEC_PUSH(g->arena, &pointers, memory);
  uint64_t length;
  BulkKind kind = inst_bulk_kind(inst, &length);
  bool writes_undef = kind ? kind == BULK_COPY ? address_may_find_undef(m, args->items[1], length)
                                               : graph_at(g, args->items[1])->may_be_undef
                           : effect_may_give_undef(m, inst, args);
  if (kind)
    return graph_make(g, (NodeInfo){.kind = NODE_CLOBBER,
                                    .count = 3,
                                    .args = (Node[]){memory, args->items[0], args->items[1]},
                                    .shape = writes_undef,
                                    .inst = inst,
                                    .uncaptured = left_uncaptured(g, inst, args),
                                    .may_be_undef = writes_undef});
  for (uint32_t i = 0; i < args->count; i++) {
    const Type *type = graph_type(g, args->items[i]);
    if (!type || !type_holds_pointer(type) || !may_write_through(inst, i)) continue;
    if (type->kind != TYPE_POINTER) return graph_variable(g, NULL, writes_undef || graph_at(g, memory)->may_be_undef);
    VEC_PUSH(g->arena, &pointers, args->items[i]);
  }
  return graph_make(g, (NodeInfo){.kind = NODE_CLOBBER,
                                  .count = pointers.count,
                                  .args = pointers.items,
                                  .shape = writes_undef,
                                  .inst = inst,
                                  .uncaptured = left_uncaptured(g, inst, args),
                                  .may_be_undef = writes_undef});
}

/* ---- Loads ---- */

static Location location_of(const Graph *g, Node store) {
  const NodeInfo *info = graph_at(g, store);
  return (Location){info->args[1], graph_type(g, info->args[2]), info->tag, info->shape};
}

bool address_same_place(Memory *m, Location a, Location b) {
  return stored_type(m->graph, a.type) == stored_type(m->graph, b.type) &&
         address_equal(address_of(m, a.pointer), address_of(m, b.pointer));
}

static bool are_apart(Memory *m, Location a, Location b) {
  if (address_apart(m, a.pointer, a.type->store_size, b.pointer, b.type->store_size)) return true;
  return tbaa_conflict(a.tag, b.tag) || address_noalias_conflict(m, a.pointer, b.pointer);
}

bool memory_places_are_apart(Memory *m, Location a, Location b) { return are_apart(m, a, b); }

static bool are_apart_given(Memory *m, const Fact *facts, Location a, Location b) {
  return are_apart(m, a, b) || (facts && separations_keep_apart(m, facts->separations, a, b));
}

/* A call that writes only through its arguments leaves other objects alone, and any call leaves an alloca that has not
 * been captured. */
static bool call_spares(Memory *m, Node clobber, Location location) {
  NodeInfo info = *graph_at(m->graph, clobber);
  /* The call that has made an object has filled it too, as `realloc` does. */
  const NodeInfo *base = graph_at(m->graph, address_of(m, location.pointer).base);
  if (base->kind == NODE_VARIABLE && base->inst && base->newest > clobber && info.count > 1) return false;
  if (written_by(info.inst) & (EFFECT_WRITE_OTHER | EFFECT_WRITE_ERRNO) &&
      !address_is_uncaptured(m, location.pointer, clobber) && !address_is_written_only_if_given(m, location.pointer))
    return false;
  for (uint32_t i = 1; i < info.count; i++)
    if (!address_apart(m, info.args[i], 0, location.pointer, location.type->store_size) &&
        !address_noalias_conflict(m, info.args[i], location.pointer))
      return false;
  return true;
}

typedef struct {
  Memory *memory;
  const Separation *separations;
  uint32_t steps;
  uint32_t neighbours; /* stores that it has passed, and that do not count as steps */
} MemoryWalk;

typedef struct {
  Node memory, value;
  Location location;
  const Separation *separations;
} Found;

static Node look_up(MemoryWalk *walk, Node memory, Location location);

/* The pointer as it is on one path into a merge. */
static Node on_arm(Graph *g, Node node, const Merge *merge, uint32_t arm, uint32_t depth) {
  enum { DEEPEST = 6, MOST_ARGUMENTS = 8 };
  NodeInfo info = *graph_at(g, node);
  if (info.kind == NODE_PHI && info.merge == merge) return info.args[arm];
  if (info.kind != NODE_OPERATION || !info.has_phi || depth == DEEPEST || info.count > MOST_ARGUMENTS) return node;
  if (operation_may_trap(g, node)) return node;
  Node args[MOST_ARGUMENTS];
  for (uint32_t i = 0; i < info.count; i++)
    args[i] = on_arm(g, info.args[i], merge, arm, depth + 1);
  return graph_rebuild(g, node, args);
}

static Node look_up_arms(MemoryWalk *walk, Node phi, Location location) {
  Graph *g = walk->memory->graph;
  NodeInfo info = *graph_at(g, phi);
  Node *values = ARENA_ARRAY(g->arena, Node, info.count);
  for (uint32_t arm = 0; arm < info.count; arm++) {
    Location there = location;
    there.pointer = representative(walk->memory, on_arm(g, location.pointer, info.merge, arm, 0));
    values[arm] = look_up(walk, info.args[arm], there);
  }
  return graph_phi(g, info.merge, values);
}

static Node part_of_store(Memory *m, Node store, Location location, bool puns_pointers) {
  Address whole = address_of(m, graph_arg(m->graph, store, 1)), part = address_of(m, location.pointer);
  if (whole.base != part.base || whole.terms != part.terms) return NO_NODE;
  Node value = graph_arg(m->graph, store, 2);
  if (whole.offset == part.offset && bytes_has_finer_lanes(graph_type(m->graph, value), location.type))
    return graph_cast(m->graph, INST_BITCAST, location.type, value);
  return bytes_extract(m->graph, value, (uint64_t)part.offset - (uint64_t)whole.offset, location.type, puns_pointers);
}

Node memory_punned(Memory *m, Node loaded) {
  const Type *type = graph_type(m->graph, loaded);
  NodeInfo info = *graph_at(m->graph, graph_opcode(m->graph, loaded) == INST_BITCAST && type->kind == TYPE_FLOAT
                                          ? graph_arg(m->graph, loaded, 0)
                                          : loaded);
  if (info.kind != NODE_LOAD || graph_kind(m->graph, info.args[0]) != NODE_STORE || info.type->kind == TYPE_VECTOR)
    return NO_NODE;
  return part_of_store(m, info.args[0], (Location){info.args[1], type, NULL, false}, true);
}

/* How far into what a fill or a copy writes the location lies, if all of it does. */
static bool lies_in_bulk(Memory *m, const NodeInfo *bulk, uint64_t length, Location location, uint64_t *offset) {
  Address whole = address_of(m, bulk->args[1]), part = address_of(m, location.pointer);
  *offset = (uint64_t)part.offset - (uint64_t)whole.offset;
  return whole.base == part.base && whole.terms == part.terms && *offset < length &&
         location.type->store_size <= length - *offset;
}

static bool passes_over_call(Memory *m, Node clobber, Location location, Node *value) {
  NodeInfo info = *graph_at(m->graph, clobber);
  uint64_t length, offset;
  BulkKind kind = inst_bulk_kind(info.inst, &length);
  /* LangRef, "Volatile Memory Accesses": it changes no other memory that a load can reach. Its pointer comes last. */
  if (info.inst->opcode == INST_STORE && !info.inst->order)
    return are_apart(m, location,
                     (Location){info.args[info.count - 1], info.inst->operands[0]->type, info.inst->tbaa, false});
  if (!kind) return call_spares(m, clobber, location);
  if (kind == BULK_FILL && lies_in_bulk(m, &info, length, location, &offset))
    *value = bytes_repeat(m->graph, info.args[2], location.type);
  return !*value &&
         (address_apart(m, info.args[1], length, location.pointer, location.type->store_size) ||
          tbaa_conflict(info.inst->tbaa, location.tag) || address_noalias_conflict(m, info.args[1], location.pointer));
}

bool copy_may_skip(const Inst *copy, uint64_t offset, uint64_t size) {
  uint64_t next = offset;
  for (const TbaaField *field = copy->tbaa_fields; field < copy->tbaa_fields + copy->tbaa_field_count; field++)
    if (field->offset <= next && next - field->offset < field->size) next = field->offset + field->size;
  return copy->tbaa_field_count && next - offset < size;
}

/* What a load finds in a copy is what it would have found in the original. */
static Node look_up_original(MemoryWalk *walk, Node clobber, Location location) {
  Memory *m = walk->memory;
  NodeInfo info = *graph_at(m->graph, clobber);
  uint64_t length, offset;
  if (inst_bulk_kind(info.inst, &length) != BULK_COPY || !lies_in_bulk(m, &info, length, location, &offset))
    return NO_NODE;
  if (copy_may_skip(info.inst, offset, location.type->store_size)) return NO_NODE;
  Node original = graph_offset(m->graph, info.args[2], offset);
  if (address_constant(m, original, SIDE_SOURCE) || address_constant(m, original, SIDE_TARGET)) return NO_NODE;
  return look_up(walk, info.args[0], (Location){representative(m, original), location.type, NULL, false});
}

/* A load like that of the NODE_HOLDS is UB or finds its value. One that promises less may be neither. */
static bool is_held(Memory *m, Location held, Location load) {
  Address address = address_of(m, held.pointer);
  bool bounds_object = address.is_inbounds && !address.terms && address.offset > 0;
  return address_same_place(m, load, held) && (!held.tag || held.tag == load.tag) &&
         held.is_aligned <= load.is_aligned && (!bounds_object || address_of(m, load.pointer).is_inbounds) &&
         offsets_include(address.range, address_of(m, load.pointer).range);
}

/* Whether the load finds what it would in the memory before. If not, `value` may be set to what it finds. */
static bool passes_over(Memory *m, Node memory, Location location, Node *value) {
  Graph *g = m->graph;
  NodeInfo info = *graph_at(g, memory);
  switch (info.kind) {
  case NODE_STORE:
    *value = part_of_store(m, memory, location, false);
    return !*value && are_apart(m, location, location_of(g, memory));
  case NODE_HOLDS:
    if (is_held(m, location_of(g, memory), location)) *value = info.args[2];
    return !*value;
  case NODE_KILL:
    return info.count == 2 && address_apart(m, info.args[1], 0, location.pointer, location.type->store_size);
  case NODE_CLOBBER: return passes_over_call(m, memory, location, value);
  default: return false;
  }
}

static uint64_t found_key(const MemoryWalk *walk, Node memory, Location location) {
  return hash_add(hash_add((uint64_t)memory << 32 | location.pointer, (uintptr_t)location.type),
                  (uintptr_t)location.tag + location.is_aligned + (uintptr_t)walk->separations);
}

static Node found_before(const MemoryWalk *walk, Node memory, Location location) {
  const Found *found = map_get_pointer(&walk->memory->found, found_key(walk, memory, location));
  bool same = found && found->memory == memory && found->location.pointer == location.pointer &&
              found->location.type == location.type && found->location.tag == location.tag &&
              found->location.is_aligned == location.is_aligned && found->separations == walk->separations;
  return same ? found->value : NO_NODE;
}

static void remember(const MemoryWalk *walk, Node memory, Location location, Node value) {
  Arena *arena = walk->memory->graph->arena;
  Found found = {memory, value, location, walk->separations};
  map_put_pointer(arena, &walk->memory->found, found_key(walk, memory, location),
                  arena_copy(arena, &found, sizeof found));
}

static bool is_at_constant_distance(Memory *m, Node memory, Location location) {
  if (graph_kind(m->graph, memory) != NODE_STORE) return false;
  Address a = address_of(m, location.pointer), b = address_of(m, location_of(m->graph, memory).pointer);
  return a.base == b.base && a.terms == b.terms;
}

static Node load_node(Memory *m, Node memory, Node pointer, const Type *type) {
  Graph *g = m->graph;
  if (m->ignores_inbounds && address_of(m, pointer).is_inbounds)
    pointer = graph_wrapping_step(g, pointer, graph_integer(g, graph_integer_type(g, 64), 0));
  return graph_make(
      g, (NodeInfo){.kind = NODE_LOAD,
                    .type = type,
                    .count = 2,
                    .args = (Node[]){memory, first_with_address(m, pointer, false)},
                    .may_be_undef = type_has_padding(type) || address_may_find_undef(m, pointer, type->store_size)});
}

/* Recursion is bounded by `depth`. */
static bool seems_loaded_from(Memory *m, Node value, Location location, uint32_t depth) {
  NodeInfo info = *graph_at(m->graph, value);
  if (info.kind == NODE_LOAD) return address_equal(address_of(m, info.args[1]), address_of(m, location.pointer));
  for (uint32_t i = 0; depth && info.kind == NODE_PHI && i < min_u32(info.count, 4); i++)
    if (seems_loaded_from(m, info.args[i], location, depth - 1)) return true;
  return false;
}

/* Two places that are aligned to their size are the same or apart. So a store of what the place holds changes nothing.
 */
static Node look_up_same_value(MemoryWalk *walk, Node store, Location location) {
  Graph *g = walk->memory->graph;
  Location stored = location_of(g, store);
  Node value = graph_arg(g, store, 2);
  bool is_all_or_nothing = stored.type == location.type && !type_has_padding(stored.type) &&
                           (stored.type->store_size == 1 || (stored.is_aligned && location.is_aligned));
  if (!is_all_or_nothing || !seems_loaded_from(walk->memory, value, location, 2)) return NO_NODE;
  return look_up(walk, graph_arg(g, store, 0), location) == value ? value : NO_NODE;
}

/* Recursion is bounded by the length of the walk. */
static Node look_up(MemoryWalk *walk, Node start, Location location) {
  enum { MOST_NEIGHBOURS = 4096 };
  Memory *m = walk->memory;
  Graph *g = m->graph;
  if (address_is_unchanging(m, location.pointer)) return load_node(m, m->on_entry, location.pointer, location.type);
  Node memory = start, value = NO_NODE;
  while (!(value = found_before(walk, memory, location)) && walk->steps < m->longest_walk) {
    /* Stores to the neighbouring elements of an array are many, and quickly passed. */
    if (!is_at_constant_distance(m, memory, location) || ++walk->neighbours > MOST_NEIGHBOURS) walk->steps++;
    if (graph_kind(g, memory) == NODE_PHI) value = look_up_arms(walk, memory, location);
    if (graph_kind(g, memory) == NODE_CLOBBER) value = look_up_original(walk, memory, location);
    bool is_separated = graph_kind(g, memory) == NODE_STORE &&
                        separations_keep_apart(m, walk->separations, location, location_of(g, memory));
    if (value || !(is_separated || passes_over(m, memory, location, &value))) break;
    memory = graph_arg(g, memory, 0);
  }
  if (!value && graph_kind(g, memory) == NODE_STORE && walk->steps < m->longest_walk)
    value = look_up_same_value(walk, memory, location);
  if (!value) value = load_node(m, memory, location.pointer, location.type);
  remember(walk, start, location, value);
  return value;
}

static Location plain_location(Memory *m, Location location) {
  return (Location){representative(m, location.pointer), stored_type(m->graph, location.type), location.tag,
                    location.is_aligned};
}

Node memory_load(Memory *m, Node memory, Location location) { return memory_load_given(m, NULL, memory, location); }

Node memory_load_given(Memory *m, const Fact *facts, Node memory, Location location) {
  MemoryWalk walk = {.memory = m, .separations = facts ? facts->separations : NULL};
  return retyped(m->graph, look_up(&walk, memory, plain_location(m, location)), location.type);
}

/* The latest merge that has a phi among the operations that compute the pointer. Recursion is bounded by `depth`. */
static const Merge *merge_in_pointer(const Graph *g, Node node, uint32_t depth) {
  const NodeInfo *info = graph_at(g, node);
  const Merge *latest = info->kind == NODE_PHI ? info->merge : NULL;
  for (uint32_t i = 0; depth && info->kind == NODE_OPERATION && info->has_phi && i < info->count; i++) {
    const Merge *merge = merge_in_pointer(g, info->args[i], depth - 1);
    if (merge && (!latest || merge->id > latest->id)) latest = merge;
  }
  return latest;
}

/* NO_NODE unless each arm's load is a stored value or one of `wanted`. Recursion is bounded by `depth`. */
static Node look_up_by_pointer(MemoryWalk *walk, Node memory, Location location, const Map *wanted, uint32_t depth) {
  enum { MOST_OPERATIONS = 4, MOST_ARMS = 16 };
  Memory *m = walk->memory;
  Graph *g = m->graph;
  Node value = look_up(walk, memory, location);
  bool is_null = graph_kind(g, address_of(m, location.pointer).base) == NODE_CONSTANT;
  if (graph_kind(g, value) != NODE_LOAD || map_get(wanted, value) || is_null) return value;
  const Merge *merge = depth ? merge_in_pointer(g, location.pointer, MOST_OPERATIONS) : NULL;
  if (!merge || merge->count > MOST_ARMS) return NO_NODE;
  Node values[MOST_ARMS];
  for (uint32_t arm = 0; arm < merge->count; arm++) {
    Location there = location;
    there.pointer = representative(m, on_arm(g, location.pointer, merge, arm, 0));
    if (!(values[arm] = look_up_by_pointer(walk, memory, there, wanted, depth - 1))) return NO_NODE;
  }
  return graph_phi(g, merge, values);
}

void memory_split_load(Memory *m, const Fact *facts, Node memory, Location location, const Map *wanted) {
  enum { MOST_MERGES = 3 };
  MemoryWalk walk = {.memory = m, .separations = facts ? facts->separations : NULL};
  Location plain = plain_location(m, location);
  Node value = look_up_by_pointer(&walk, memory, plain, wanted, MOST_MERGES);
  if (value) remember(&walk, memory, plain, value);
}

/* ---- Refinement ----
 * Both chains are taken apart from the top. `hidden` lists what has been taken off, and so is overwritten. */

typedef struct Hidden Hidden;
struct Hidden {
  Node node;
  const Hidden *next;
};

typedef struct {
  Memory *memory;
  uint32_t steps;
} StoreComparison;

/* Each of the store's bytes is overwritten, or dies. */
static bool is_hidden(Memory *m, Location store, const Hidden *hidden) {
  enum { MOST_BYTES = 64 };
  Address a = address_of(m, store.pointer);
  uint64_t size = store.type->store_size, left = size <= MOST_BYTES ? low_mask((uint32_t)size) : 0;
  for (const Hidden *later = hidden; later; later = later->next) {
    const NodeInfo *info = graph_at(m->graph, later->node);
    if (info->kind == NODE_KILL) {
      if (info->count == 2 ? a.base == info->args[1] : graph_kind(m->graph, a.base) == NODE_ALLOCA) return true;
      continue;
    }
    Location other = location_of(m->graph, later->node);
    Address b = address_of(m, other.pointer);
    if (a.base != b.base || a.terms != b.terms || !left) continue;
    for (uint64_t i = 0; i < size; i++)
      if ((uint64_t)a.offset + i - (uint64_t)b.offset < other.type->store_size) left &= ~((uint64_t)1 << i);
    if (!left) return true;
  }
  return false;
}

/* The memory without the stores on top that do not show. */
static Node without_idle_stores(Memory *m, const Fact *facts, Node memory, const Hidden *hidden) {
  Graph *g = m->graph;
  for (;; memory = graph_arg(g, memory, 0)) {
    memory = facts_resolve(g, facts, memory);
    if (graph_kind(g, memory) != NODE_STORE) return memory;
    if (!is_hidden(m, location_of(g, memory), hidden)) return memory;
  }
}

/* The chain without its store to that place, if only stores to other places lie above it. */
static Node without_store(Memory *m, const Fact *facts, Node memory, Location place, Node *value) {
  enum { MOST_PASSED = 256 };
  Graph *g = m->graph;
  Node passed[MOST_PASSED];
  uint32_t count = 0;
  for (;; memory = graph_arg(g, memory, 0)) {
    memory = facts_resolve(g, facts, memory);
    if (graph_kind(g, memory) != NODE_STORE || count == MOST_PASSED) return NO_NODE;
    if (address_same_place(m, place, location_of(g, memory))) break;
    if (!are_apart_given(m, facts, place, location_of(g, memory))) return NO_NODE;
    passed[count++] = memory;
  }
  *value = graph_arg(g, memory, 2);
  for (memory = graph_arg(g, memory, 0); count--;)
    memory = memory_store(m, memory, location_of(g, passed[count]), graph_arg(g, passed[count], 2));
  return memory;
}

/* Only then does it change nothing to store what a load finds there: a poison byte would spread. Recursion is bounded
 * by `*steps`. */
static bool is_stored_whole(Memory *m, const Fact *facts, Node memory, Location place, uint32_t *steps) {
  enum { MOST_STEPS = 400 };
  Graph *g = m->graph;
  for (Node value = NO_NODE; ++*steps < MOST_STEPS; memory = graph_arg(g, memory, 0)) {
    memory = facts_resolve(g, facts, memory);
    if (graph_kind(g, memory) == NODE_PHI) {
      for (uint32_t arm = 0; arm < graph_at(g, memory)->count; arm++)
        if (!is_stored_whole(m, facts, graph_arg(g, memory, arm), place, steps)) return false;
      return true;
    }
    if (graph_kind(g, memory) == NODE_STORE && address_same_place(m, place, location_of(g, memory))) return true;
    if (!passes_over(m, memory, place, &value)) break;
  }
  return false;
}

bool memory_load_is_exact(Memory *m, const Fact *facts, Node memory, Location place) {
  if (m->lemmas->options->exact_copies && !type_has_padding(place.type)) return true;
  return is_stored_whole(m, facts, memory, place, &(uint32_t){0});
}

static bool chains_refine(StoreComparison *c, const Fact *facts, Node source, Node target, const Hidden *hidden);

static bool refines_in_each_case(StoreComparison *c, const Fact *facts, const Merge *merge, Node source, Node target,
                                 const Hidden *hidden) {
  if (!facts_include(facts, merge->fact)) return false;
  for (uint32_t arm = 0; arm < merge->count; arm++)
    if (!chains_refine(c, facts_in_case(c->memory->lemmas, facts, merge, arm), source, target, hidden)) return false;
  return true;
}

/* --exact-copies accepts that a store of undef is gone, and not that a load passes one which is still there. */
static bool may_drop_undef(Memory *m) {
  if (!m->undef_stores)
    m->undef_stores = exact_copy_keeps_undef(m->graph->arena, m->graph->pair) ? UNDEF_STORES_KEPT : UNDEF_STORES_LOST;
  return m->undef_stores == UNDEF_STORES_LOST;
}

/* One side's top store, against the other's store to that place, or else against what the other holds there. */
static bool refines_below_store(StoreComparison *c, const Fact *facts, Node sides[SIDE_COUNT], Side side,
                                const Hidden *hidden) {
  Memory *m = c->memory;
  Node store = sides[side], values[SIDE_COUNT], rest[SIDE_COUNT];
  Location place = location_of(m->graph, store);
  values[side] = graph_arg(m->graph, store, 2);
  rest[side] = graph_arg(m->graph, store, 0);
  rest[!side] = without_store(m, facts, sides[!side], place, &values[!side]);
  bool drops_undef = false;
  if (!rest[!side]) {
    /* LangRef, 'store': an aggregate's padding becomes undef, which the poison that may stay does not refine. */
    bool may_pad = place.type->kind > TYPE_VECTOR && !m->lemmas->options->exact_copies;
    if (side == SIDE_SOURCE && (may_pad || m->keeps_stores)) return false;
    if (side == SIDE_TARGET && !memory_load_is_exact(m, facts, sides[SIDE_SOURCE], place)) return false;
    drops_undef = side == SIDE_SOURCE && m->lemmas->options->exact_copies &&
                  graph_is_special(m->graph, values[side], OPERAND_UNDEF) && may_drop_undef(m);
    rest[!side] = sides[!side];
    values[!side] = memory_load(m, sides[!side], place);
  }
  if (drops_undef) return chains_refine(c, facts, rest[SIDE_SOURCE], rest[SIDE_TARGET], hidden);
  if (values[SIDE_SOURCE] != values[SIDE_TARGET] && map_get(&m->copied, values[SIDE_SOURCE])) return false;
  return lemma_holds(m->lemmas, facts, claim_refines(values[SIDE_SOURCE], values[SIDE_TARGET])) &&
         chains_refine(c, facts, rest[SIDE_SOURCE], rest[SIDE_TARGET], &(Hidden){store, hidden});
}

static const Merge *latest_merge(const Graph *g, Node a, Node b) {
  const Merge *x = graph_kind(g, a) == NODE_PHI ? graph_at(g, a)->merge : NULL;
  const Merge *y = graph_kind(g, b) == NODE_PHI ? graph_at(g, b)->merge : NULL;
  return !x || (y && y->id > x->id) ? y : x;
}

/* Recursion is bounded by the number of steps. */
static bool chains_refine(StoreComparison *c, const Fact *facts, Node source, Node target, const Hidden *hidden) {
  enum { MOST_STEPS = 600 };
  Memory *m = c->memory;
  Graph *g = m->graph;
  Node sides[] = {without_idle_stores(m, facts, source, hidden), without_idle_stores(m, facts, target, hidden)};
  if (lemma_is_known(m->lemmas, facts, claim_refines(sides[SIDE_SOURCE], sides[SIDE_TARGET]))) return true;
  if (++c->steps > MOST_STEPS) return false;
  NodeInfo a = *graph_at(g, sides[SIDE_SOURCE]), b = *graph_at(g, sides[SIDE_TARGET]);
  if (a.kind == NODE_KILL && b.kind == NODE_KILL && a.count == b.count && (a.count == 1 || a.args[1] == b.args[1]))
    return chains_refine(c, facts, a.args[0], b.args[0], &(Hidden){sides[SIDE_SOURCE], hidden});
  if (a.kind == NODE_STORE || b.kind == NODE_STORE) {
    /* The later of two stores is the likelier to be one that the other side lacks. */
    Side side = a.kind == NODE_STORE && (b.kind != NODE_STORE || sides[SIDE_SOURCE] > sides[SIDE_TARGET]) ? SIDE_SOURCE
                                                                                                          : SIDE_TARGET;
    if (refines_below_store(c, facts, sides, side, hidden)) return true;
    /* Either store may hide a part of the other. */
    if (a.kind == b.kind && !are_apart(m, location_of(g, sides[side]), location_of(g, sides[!side])) &&
        !address_same_place(m, location_of(g, sides[side]), location_of(g, sides[!side])) &&
        refines_below_store(c, facts, sides, !side, hidden))
      return true;
  }
  const Merge *merge = latest_merge(g, sides[SIDE_SOURCE], sides[SIDE_TARGET]);
  return merge && refines_in_each_case(c, facts, merge, sides[SIDE_SOURCE], sides[SIDE_TARGET], hidden);
}

bool lemma_by_stores(Memory *m, const Fact *facts, Claim claim) {
  if (claim.kind != CLAIM_REFINES || graph_type(m->graph, claim.a) || graph_type(m->graph, claim.b)) return false;
  return chains_refine(&(StoreComparison){.memory = m}, facts, claim.a, claim.b, NULL) &&
         lemma_record(m->lemmas, facts, claim);
}
