/* Loads and stores. The source's access is an assumption: it is UB unless the place can be accessed in that way. The
 * target's needs one of the source's to cover it. */
#include <string.h>

#include "ir/sem/memory/tbaa.h"
#include "ir/synthetic.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

Location access_location(const Inst *inst, Node pointer) {
  const Type *type = inst->opcode == INST_STORE ? inst->operands[0]->type : inst->type;
  uint64_t size = type->store_size;
  return (Location){pointer, type, inst->tbaa, !(size & (size - 1)) && inst->align >= size};
}

PlainAccess access_of(Proof *p, const Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  bool stores = inst->opcode == INST_STORE;
  Location location = access_location(inst, goal_operand(p, goal, side, inst->operands[stores]));
  Node value = stores ? goal_operand(p, goal, side, inst->operands[0]) : NO_NODE;
  return (PlainAccess){location, value, stores, inst->align, inst->flags, inst->result, NULL};
}

static bool is_complete(const PlainAccess *access) {
  return access->location.pointer && access->location.type->store_size && (access->value || !access->stores);
}

/* The source's load through an `inrange` pointer is UB, or finds what lies at that address. */
static Node without_inrange(Proof *p, Node pointer) {
  Graph *g = p->graph;
  Address address = address_of(&p->memory, pointer);
  Node plain = address.terms ? NO_NODE : (Node)map_get(&g->unrestricted, address.base);
  if (!plain || graph_type(g, pointer)->index_bits != 64) return pointer;
  return graph_wrapping_step(g, plain, graph_integer(g, graph_integer_type(g, 64), (uint64_t)address.offset));
}

static Node read_memory(Proof *p, Goal *goal, Side side, Location location) {
  if (address_constant(&p->memory, without_inrange(p, location.pointer), SIDE_SOURCE))
    location.pointer = without_inrange(p, location.pointer);
  if (!address_constant(&p->memory, location.pointer, SIDE_TARGET) &&
      !address_constant(&p->memory, location.pointer, SIDE_SOURCE))
    return memory_load_given(&p->memory, goal->facts, goal->sides[side].memory, location);
  Node load = graph_constant_load(p->graph, location.type, location.pointer);
  goal_assume(p, goal, CLAIM_SAFE, load);
  return load;
}

/* ---- The source ---- */

/* LangRef, 'getelementptr': the only pointer in bounds of null is null. */
void goal_assume_accessed(Proof *p, Goal *goal, Node pointer, bool is_nonnull) {
  Graph *g = p->graph;
  if (graph_kind(g, pointer) == NODE_GLOBAL || graph_kind(g, pointer) == NODE_ALLOCA) return;
  goal_assume(p, goal, CLAIM_DEFINED, is_nonnull ? graph_nonnull(g, pointer) : pointer);
  Address address = address_of(&p->memory, pointer);
  bool has_left_null =
      is_nonnull || (address.offset && !address.terms && !graph_null_is_valid(g, graph_type(g, pointer)));
  if (address.is_inbounds && has_left_null && address.base != pointer && graph_kind(g, address.base) > NODE_ALLOCA)
    goal_assume(p, goal, CLAIM_DEFINED, graph_nonnull(g, address.base));
}

static void record(Proof *p, Goal *goal, const PlainAccess *access) {
  Graph *g = p->graph;
  Node pointer = access->location.pointer;
  SourceAccess made = {*access, goal->accesses, goal->accesses ? goal->accesses->depth + 1 : 1};
  made.made.inst = goal->sides[SIDE_SOURCE].at;
  goal->accesses = arena_copy(p->arena, &made, sizeof made);
  goal_assume_accessed(p, goal, pointer, !graph_null_is_valid(g, graph_type(g, pointer)));
}

bool access_in_source(Proof *p, Goal *goal, PlainAccess *access) {
  Position *source = &goal->sides[SIDE_SOURCE];
  Location location = access->location;
  if (!is_complete(access)) return false;
  if (graph_at(p->graph, location.pointer)->is_private)
    return access->stores ? slices_store(p, goal, SIDE_SOURCE, location.pointer, access->value, access->align)
                          : (access->value = slices_load(p, goal, SIDE_SOURCE, location, access->align)) != NO_NODE;
  if (access->stores && graph_at(p->graph, access->value)->is_private) return false;
  if (access->stores)
    source->memory = memory_store(&p->memory, source->memory, location, access->value);
  else
    access->value = read_memory(p, goal, SIDE_SOURCE, location);
  record(p, goal, access);
  if (access->stores) transient_settle(p, goal, false);
  return true;
}

static void finish_source_load(Proof *p, Goal *goal, const PlainAccess *load) {
  Node value = graph_with_attributes(p->graph, load->value, load->promises);
  if (attributes_require_definition(load->promises)) goal_assume(p, goal, CLAIM_DEFINED, value);
  goal_define(p, goal, SIDE_SOURCE, value);
}

bool step_source_access(Proof *p, Goal *goal) {
  PlainAccess access = access_of(p, goal, SIDE_SOURCE);
  if (!access_in_source(p, goal, &access)) return false;
  if (access.stores)
    goal_define(p, goal, SIDE_SOURCE, NO_NODE);
  else
    finish_source_load(p, goal, &access);
  return true;
}

bool step_punned_load(Proof *p, Goal *goal) {
  if (goal->is_reduced || inst_class(goal->sides[SIDE_SOURCE].at) != CLASS_LOAD) return false;
  PlainAccess load = access_of(p, goal, SIDE_SOURCE);
  if (!is_complete(&load) || graph_at(p->graph, load.location.pointer)->is_private) return false;
  Node punned = memory_punned(&p->memory, memory_load(&p->memory, goal->sides[SIDE_SOURCE].memory, load.location));
  if (!punned || !access_in_source(p, goal, &load)) return false;
  load.value = punned;
  finish_source_load(p, goal, &load);
  return true;
}

/* Bytes that are a defined pointer are, as an integer, its address or poison. */
bool step_address_load(Proof *p, Goal *goal, const Type *pointer) {
  if (goal->is_reduced || inst_class(goal->sides[SIDE_SOURCE].at) != CLASS_LOAD) return false;
  PlainAccess load = access_of(p, goal, SIDE_SOURCE);
  if (!is_complete(&load) || graph_at(p->graph, load.location.pointer)->is_private) return false;
  Location location = load.location;
  if (pointer->kind != TYPE_POINTER || pointer->unstable || location.type->kind != TYPE_INT ||
      location.type->bits != pointer->bits)
    return false;
  location.type = pointer;
  Node held = memory_load_given(&p->memory, goal->facts, goal->sides[SIDE_SOURCE].memory, location);
  if (!lemma_is_known(&p->lemmas, goal->facts, (Claim){CLAIM_DEFINED, held, NO_NODE}) ||
      !access_in_source(p, goal, &load))
    return false;
  load.value = graph_cast(p->graph, INST_PTRTOINT, load.location.type, held);
  finish_source_load(p, goal, &load);
  return true;
}

Node load_before_lifetimes(Proof *p, const Goal *goal) {
  enum { MOST_MARKERS = 8 };
  Location location = access_of(p, goal, SIDE_SOURCE).location;
  if (!location.pointer || graph_at(p->graph, location.pointer)->is_private) return NO_NODE;
  Node value = memory_load_given(&p->memory, goal->facts, goal->sides[SIDE_SOURCE].memory, location), earlier = NO_NODE;
  for (uint32_t i = 0; i < MOST_MARKERS && graph_kind(p->graph, value) == NODE_LOAD; i++) {
    NodeInfo memory = *graph_at(p->graph, graph_arg(p->graph, value, 0));
    if (memory.kind != NODE_CLOBBER || strcmp(inst_intrinsic(memory.inst), "llvm.lifetime.start") != 0) break;
    /* A load that has passed a copy is of another place by now. */
    if (!address_equal(address_of(&p->memory, graph_arg(p->graph, value, 1)), address_of(&p->memory, location.pointer)))
      break;
    earlier = value = memory_load_given(&p->memory, goal->facts, memory.args[0], location);
  }
  return earlier;
}

/* The marker leaves the bytes as they are, or else makes them uninitialised. A defined value refines both. */
bool step_load_before_lifetimes(Proof *p, Goal *goal) {
  if (goal->is_reduced || inst_class(goal->sides[SIDE_SOURCE].at) != CLASS_LOAD || p->lemmas.keeps_provenance)
    return false;
  PlainAccess load = access_of(p, goal, SIDE_SOURCE);
  Node earlier = load_before_lifetimes(p, goal);
  if (!goal_shows(p, goal, CLAIM_DEFINED, earlier) || !access_in_source(p, goal, &load)) return false;
  load.value = earlier;
  finish_source_load(p, goal, &load);
  return true;
}

/* ---- The target ---- */

/* The source has made an access with that alignment, a multiple of it away. */
static bool has_aligned_neighbour(Proof *p, const Goal *goal, Node pointer, uint64_t align) {
  enum { MOST_SCANNED = 32 };
  Address own = address_of(&p->memory, pointer);
  const SourceAccess *access = goal->accesses;
  for (uint32_t scanned = 0; access && scanned < MOST_SCANNED; access = access->earlier, scanned++) {
    Address other = address_of(&p->memory, access->made.location.pointer);
    if (access->made.align >= align && other.base == own.base && other.terms == own.terms &&
        ((uint64_t)own.offset - (uint64_t)other.offset) % align == 0)
      return lemma_is_known(&p->lemmas, goal->facts, (Claim){CLAIM_DEFINED, pointer, NO_NODE});
  }
  return false;
}

static bool is_aligned(Proof *p, const Goal *goal, Node pointer, uint64_t align) {
  if (align <= 1 || has_aligned_neighbour(p, goal, pointer, align)) return true;
  const ValueAttrs *attrs = arena_copy(p->arena, &(ValueAttrs){.align = align}, sizeof *attrs);
  return goal_refines(p, goal, pointer, graph_with_attributes(p->graph, pointer, attrs));
}

static bool is_alive(const Proof *p, const Goal *goal, Node alloca) {
  return registers_get(&goal->sides[SIDE_SOURCE].registers, life_register(p, alloca));
}

static bool calls_invariant(const Inst *inst) {
  return inst->flags & (FLAG_INVARIANT_LOAD | FLAG_INVARIANT_GROUP) || (inst->tbaa && inst->tbaa->constant) ||
         !strcmp(inst_intrinsic(inst), "llvm.invariant.start");
}

/* No one else can see a store to an alloca that does not escape, so a load of the source may cover it. The load does
 * not show that the alloca is alive (LangRef, "Object Lifetime"), nor that a write agrees with other accesses' tags. */
static bool load_may_cover_store(Proof *p, const Goal *goal, const PlainAccess *load, const PlainAccess *store) {
  if (store->location.tag || !address_is_hidden(&p->memory, load->location.pointer)) return false;
  Node alloca = address_of(&p->memory, load->location.pointer).base;
  UseVec uses = {0};
  use_of_pointer(p->arena, p->uses[SIDE_SOURCE], graph_at(p->graph, alloca)->inst->reg, &uses);
  VEC_EACH (use, &uses)
    if (calls_invariant(use->inst)) return false;
  return is_alive(p, goal, alloca);
}

/* The same bytes through a pointer of the same provenance, with as many promises. That answers for all UB that relates
 * two accesses, for the function's attributes, and for what other threads can see. */
bool access_is_covered(Proof *p, const Goal *goal, const PlainAccess *given, const PlainAccess *access) {
  const TbaaTag *tag = access->location.tag, *given_tag = given->location.tag;
  if (access->location.type->store_size > given->location.type->store_size) return false;
  if (access->stores && !given->stores && !load_may_cover_store(p, goal, given, access)) return false;
  if (tag && tag != given_tag && !(given_tag && tbaa_generalises(tag, given_tag) && !tag->constant)) return false;
  if (access->flags & ~given->flags || (!access->stores && given->stores && !p->may_add_loads)) return false;
  return goal_refines(p, goal, given->location.pointer, access->location.pointer) &&
         (access->align <= given->align || is_aligned(p, goal, access->location.pointer, access->align));
}

static bool is_recorded(const Goal *goal, const SourceAccess *cover) {
  const SourceAccess *access = goal->accesses;
  while (access && access->depth > cover->depth)
    access = access->earlier;
  return access == cover;
}

bool step_assume_in_bounds(Proof *p, Goal *goal, const SourceAccess *access) {
  Location location = access->made.location;
  if (goal->is_reduced || !is_recorded(goal, access)) return false;
  goal_assume(p, goal, CLAIM_DEFINED, graph_offset(p->graph, location.pointer, location.type->store_size));
  return true;
}

/* The bytes that can be loaded from an object. */
static uint64_t loadable_size(const Proof *p, const Goal *goal, Node object) {
  const NodeInfo *info = graph_at(p->graph, object);
  if (info->kind == NODE_ALLOCA) return is_alive(p, goal, object) ? inst_alloca_size(info->inst) : 0;
  const Function *source = p->pair->functions[SIDE_SOURCE];
  if (object <= source->param_count)
    return !p->lemmas.parameters_stay_alive ? 0 : source->params[object - 1].attrs.dereferenceable;
  if (info->kind != NODE_GLOBAL) return 0;
  const GlobalSide *global = &info->operand->global->sides[SIDE_SOURCE];
  return global->present && !global->may_be_null && !global->function && !global->per_thread ? global->size : 0;
}

/* A plain load that breaks `noalias` gives poison. The source then never accesses those bytes in that way, so nothing
 * is known of the value. A piece has no such excuse: a copy or a masked load is UB, and the rest of a wider load may be
 * poison too. */
static bool may_speculate(const Proof *p, const Goal *goal, Location location) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  const Function *target = p->pair->functions[SIDE_TARGET];
  bool is_piece =
      inst->opcode != INST_LOAD || inst->type != location.type || inst->sync_scope == synthetic_piece_scope();
  for (uint32_t i = 0; is_piece && i < target->param_count; i++)
    if (target->params[i].attrs.flags & ATTR_NOALIAS) return false;
  return p->may_add_loads;
}

static bool is_harmless_load(Proof *p, Goal *goal, const PlainAccess *access) {
  Location location = access->location;
  if (access->stores || access->flags) return false;
  if (address_constant(&p->memory, location.pointer, SIDE_TARGET)) {
    Node load = graph_constant_load(p->graph, location.type, location.pointer);
    return goal_shows(p, goal, CLAIM_SAFE, load) && is_aligned(p, goal, location.pointer, access->align);
  }
  Address address = address_of(&p->memory, location.pointer);
  uint64_t size = loadable_size(p, goal, address.base);
  const NodeInfo *base = graph_at(p->graph, address.base);
  bool is_constant = base->kind == NODE_GLOBAL && base->operand->global->sides[SIDE_SOURCE].constant;
  bool may_load = may_speculate(p, goal, location) || address_is_hidden(&p->memory, location.pointer);
  if ((!is_constant && (!may_load || location.tag)) || address.terms || (uint64_t)address.offset > size) return false;
  return location.type->store_size <= size - (uint64_t)address.offset &&
         goal_shows(p, goal, CLAIM_DEFINED, location.pointer) && is_aligned(p, goal, location.pointer, access->align);
}

static bool note_private(Proof *p, const Goal *goal, const PlainAccess *access) {
  Address address = address_of(&p->memory, access->location.pointer);
  uint64_t begin = (uint64_t)address.offset;
  return exclusions_note(p, goal,
                         (ScopeWitness){.kind = WITNESS_PRIVATE,
                                        .writes = access->stores,
                                        .alloca = address.base,
                                        .begin = begin,
                                        .end = begin + access->location.type->store_size});
}

/* A load with alias scopes is better off with a cover, even if it is harmless otherwise. */
static bool may_go_uncovered(Proof *p, Goal *goal, const PlainAccess *access, Node *pointer) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  if (!inst->scopes.count && !inst->noalias.count)
    return is_harmless_load(p, goal, access) || lookahead_covers(p, goal, access, pointer);
  return lookahead_covers(p, goal, access, pointer) ||
         (is_harmless_load(p, goal, access) && exclusions_note_covered(p, goal, access, NULL));
}

bool access_in_target(Proof *p, Goal *goal, PlainAccess *access, const SourceAccess *cover) {
  Position *target = &goal->sides[SIDE_TARGET];
  Location location = access->location;
  if (!is_complete(access)) return false;
  if (graph_at(p->graph, location.pointer)->is_private) {
    if (access->flags || !slices_allow_tag(p, location) || !note_private(p, goal, access)) return false;
    return access->stores ? slices_store(p, goal, SIDE_TARGET, location.pointer, access->value, access->align)
                          : (access->value = slices_load(p, goal, SIDE_TARGET, location, access->align)) != NO_NODE;
  }
  if (access->stores && graph_at(p->graph, access->value)->is_private) return false;
  bool is_in_step = cover && target->memory == goal->sides[SIDE_SOURCE].memory;
  if (!access->stores && !p->may_move_loads && !is_in_step) return false;
  if (cover) {
    if (!is_recorded(goal, cover) || !access_is_covered(p, goal, &cover->made, access)) return false;
    if (!p->is_placing && !exclusions_note_covered(p, goal, access, &cover->made)) return false;
    location.pointer = cover->made.location.pointer;
    if (location.type->store_size == cover->made.location.type->store_size)
      location.is_aligned = cover->made.location.is_aligned;
    /* Two loads may overlap whatever their tags, so that of a load keeps nothing from a store. */
    location.tag = access->stores && !cover->made.stores ? NULL : cover->made.location.tag;
  } else if (!may_go_uncovered(p, goal, access, &location.pointer)) {
    return false;
  }
  if (access->stores) {
    target->memory = memory_store(&p->memory, target->memory, location, access->value);
    transient_note(p, goal, location, access->value, cover ? &cover->made : NULL);
  } else {
    access->value = read_memory(p, goal, SIDE_TARGET, location);
    map_put(p->arena, &p->target_loads, access->value, 1);
  }
  return true;
}

static bool keeps_promises(Proof *p, Goal *goal, const PlainAccess *load, const SourceAccess *cover, Node value) {
  const ValueAttrs *attrs = load->promises, *given = cover ? cover->made.promises : NULL;
  if ((attrs->dereferenceable || attrs->dereferenceable_or_null) &&
      (!given || cover->made.value != load->value || attrs->dereferenceable > given->dereferenceable ||
       attrs->dereferenceable_or_null > given->dereferenceable_or_null))
    return false;
  return !attributes_require_definition(attrs) || lookahead_shows(p, goal, (Claim){CLAIM_DEFINED, value, NO_NODE});
}

bool step_target_access(Proof *p, Goal *goal, const SourceAccess *cover) {
  PlainAccess access = access_of(p, goal, SIDE_TARGET);
  if (!access_in_target(p, goal, &access, cover)) return false;
  Node value = access.stores ? NO_NODE : graph_with_attributes(p->graph, access.value, access.promises);
  if (value && !keeps_promises(p, goal, &access, cover, value)) return false;
  goal_define(p, goal, SIDE_TARGET, value);
  return true;
}
