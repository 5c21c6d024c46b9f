/* Places in memory that an invariant can speak of: what is hoisted out of a loop, kept in a register during it, or
 * loaded an iteration early. Each gets variables that name what it holds. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "validator/loops/candidates.h"
#include "validator/loops/summary.h"
#include "validator/loops/terms.h"

enum { MOST_LOCATIONS = 12, MOST_MOVING_LOCATIONS = 4 };

static bool has_location(const MemoryLocationVec *locations, const MemoryLocation *location) {
  VEC_EACH (known, locations)
    if (known->at.block == location->at.block && known->at.offset == location->at.offset &&
        known->size == location->size && known->pointer == location->pointer)
      return true;
  return false;
}

/* One term for all that says where a place is. */
static Term whereabouts(Smt *s, const Place *place) {
  return smt_concat(s, smt_concat(s, place->tag, place->block), place->offset);
}

/* False unless the access is a load or store of one scalar. */
static bool location_of(Product *p, Side side, const Access *access, MemoryLocation *location) {
  const Inst *inst = access->inst;
  if (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type;
  if (type->lane_count != 1 || !type->bits || type->bits % 8) return false;
  *location = (MemoryLocation){access->at, type->bits / 8, type->kind == TYPE_POINTER ? type : NULL};
  location->at.block = term_plain(p, location->at.block);
  location->at.offset = term_plain(p, location->at.offset);
  location->at.tag = term_plain(p, location->at.tag);
  /* The access may never be made, and then nothing says that the place is aligned. */
  location->at.when = block_is_aligned(&p->runs[side]->exec, &location->at,
                                       inst->operands[inst->opcode == INST_STORE]->type, location->at.align);
  return true;
}

static MemoryLocationVec fixed_locations(Product *p, const ProductCut *cut, Side side, bool written_only) {
  MemoryLocationVec locations = {0};
  Portion iteration = cut->sides[side].accesses;
  for (uint32_t i = iteration.begin; i < iteration.end && locations.count < MOST_LOCATIONS; i++) {
    const Access *access = &p->runs[side]->accesses.items[i];
    if ((written_only && !access->writes) || !memory_is_forgotten(cut, side, access->at.local)) continue;
    if (access->at.local != NO_LOCAL && (written_only || (side == SIDE_SOURCE && memory_has_twins(cut)))) continue;
    MemoryLocation location;
    if (location_of(p, side, access, &location) && term_is_fixed(p, cut, whereabouts(p->smt, &location.at)) &&
        !has_location(&locations, &location))
      VEC_PUSH(p->arena, &locations, location);
  }
  return locations;
}

/* Where one side writes at more fixed places than the other, a store has been moved out of the loop. */
static void find_locations_apart(Product *p, ProductCut *cut) {
  MemoryLocationVec *apart = &cut->loop_pair->mod_set.apart;
  MemoryLocationVec written[SIDE_COUNT] = {fixed_locations(p, cut, SIDE_SOURCE, true),
                                           fixed_locations(p, cut, SIDE_TARGET, true)};
  Side more = written[SIDE_SOURCE].count > written[SIDE_TARGET].count ? SIDE_SOURCE : SIDE_TARGET;
  if (written[SIDE_SOURCE].count == written[SIDE_TARGET].count) return;
  VEC_EACH (location, &written[more])
    if (!has_location(&written[1 - more], location) && !has_location(apart, location)) {
      VEC_PUSH(p->arena, apart, *location);
      p->reshaped = true;
    }
}

static bool is_kept(const WriteVec *kept, const MemoryLocation *location) {
  VEC_EACH (range, kept)
    if (range->at.block == location->at.block && range->at.offset == location->at.offset) return true;
  return false;
}

/* An invariant speaks of one value of a place, and not of all that its undef allows. So where a load has been moved out
 * of the loop, the place is not forgotten at all. */
static void find_locations_kept(Product *p, ProductCut *cut) {
  ModSet *mod_set = &cut->loop_pair->mod_set;
  if (!world_outside_may_be_undef(p->world) || !mod_set->writes || mod_set->calls) return;
  MemoryLocationVec read = fixed_locations(p, cut, SIDE_SOURCE, false),
                    written = fixed_locations(p, cut, SIDE_SOURCE, true),
                    still_used = fixed_locations(p, cut, SIDE_TARGET, false);
  VEC_EACH (location, &read) {
    if (location->at.local != NO_LOCAL || has_location(&written, location) || has_location(&still_used, location) ||
        is_kept(&mod_set->kept, location))
      continue;
    VEC_PUSH(p->arena, &mod_set->kept,
             (Write){.at = location->at, .length = smt_const(p->smt, p->world->offset_bits, location->size)});
    p->reshaped = true;
  }
}

/* The iterations of inner loops count too, so this is asked of the whole run. */
static void require_kept(Product *p, const ProductCut *cut, Side side) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  const CutSide *cut_side = &cut->sides[side];
  if (!cut_side->iteration.path) return;
  VEC_EACH (range, &mod_set->kept) {
    if (mod_set->calls || !term_is_fixed(p, cut, whereabouts(p->smt, &range->at)))
      product_refuse(p, "a place in memory is not fixed");
    Access kept = {.at = range->at, .length = range->length};
    kept.at.when = smt_bool(p->smt, true);
    kept.at.align = 1;
    for (uint32_t i = cut_side->iteration.write_count; i < cut_side->states[AT_BACK].write_count; i++) {
      const Write *write = &p->runs[side]->writes.items[i];
      Term hit = accesses_overlap(p->smt, &kept, &(Access){.at = write->at, .length = write->length});
      product_violation(p, &p->violations, hit, "the loop writes what only the source loads in it");
    }
  }
}

/* Forgotten memory can hold only a pointer to an external block, so an integer is given a block of another kind. */
static Lane read_lane(Product *p, Exec *x, const State *state, const MemoryLocation *location) {
  Cell cell = memory_read(x, state, location);
  if (location->pointer)
    cell.provenance = smt_ite(x->smt, cell_holds(x->smt, cell, HOLDS_INTEGER),
                              smt_const(x->smt, PROVENANCE_BITS, FIRST_SEALED), cell.provenance);
  return (Lane){term_first_element(p, cell.bits), term_first_element(p, cell.poison),
                term_first_element(p, cell.provenance)};
}

static Lane read_at(Product *p, const ProductCut *cut, Side side, MemoryLocation location, LoopEdge loop_edge) {
  Map memo = {0};
  location.at.block = candidate_at(p, cut, loop_edge, &memo, location.at.block);
  location.at.offset = candidate_at(p, cut, loop_edge, &memo, location.at.offset);
  location.at.tag = candidate_at(p, cut, loop_edge, &memo, location.at.tag);
  return read_lane(p, &p->runs[side]->exec, &cut->sides[side].states[loop_edge], &location);
}

static void watch(Product *p, ProductCut *cut, Side side, const MemoryLocation *location) {
  Smt *s = p->smt;
  Exec *x = &p->runs[side]->exec;
  Carried c = {
      .side = side, .storage = STORAGE_MEMORY, .index = cut->carried.count, .lane_count = 1, .location = *location};
  Lane back = read_at(p, cut, side, *location, AT_BACK),
       named = summary_carry(p, cut, x, c, read_at(p, cut, side, *location, AT_ENTRY));
  Carried *own = &VEC_LAST(&cut->carried);
  summary_observe(p, cut, own, AT_BACK, back);
  Lane held = read_lane(p, x, &cut->sides[side].iteration, location);
  Term same = smt_eq(s, own->bits.now, term_first_element(p, held.bits));
  if (location->pointer) {
    Term block = provenance_block(s, named.provenance);
    same = smt_implies(s, smt_ult(s, block, smt_const(s, BLOCK_BITS, FIRST_SEALED)),
                       smt_and(s, same, smt_eq(s, block, provenance_block(s, term_first_element(p, held.provenance)))));
  }
  Term as_poisonous = smt_eq(s, own->poison.now, term_first_element(p, held.poison));
  /* The variables describe the first element, and forgotten bytes are poison if any element is. */
  if (own->loose.now)
    as_poisonous = smt_or(s, own->loose.now, smt_and(s, as_poisonous, smt_not(s, lane_looseness(p, held))));
  same = smt_and(s, same, as_poisonous);
  Term meaningful = smt_and(s, location->at.when, smt_not(s, candidate_excuse(p, cut, whereabouts(s, &location->at))));
  cut->defined = smt_and(s, cut->defined, smt_implies(s, meaningful, same));
}

/* Whether the target may carry a loaded number of this size into the next iteration. */
static bool is_carried_over(const Product *p, const ProductCut *cut, uint32_t size) {
  const Run *target = p->runs[SIDE_TARGET];
  const Block *head = &target->exec.function->blocks[cut->sides[SIDE_TARGET].cut];
  for (const Inst *phi = head->insts; phi->opcode == INST_PHI; phi++)
    for (uint32_t k = 0; k < phi->operand_count && phi->type->bits == 8 * size; k++)
      VEC_EACH (access, &target->accesses)
        if (access->inst->opcode == INST_LOAD && phi->operands[k]->kind == OPERAND_REGISTER &&
            phi->operands[k]->reg == access->inst->reg && phi->type->kind != TYPE_POINTER)
          return true;
  return false;
}

/* What the source loads in an iteration, at an address that its variables give. */
static MemoryLocationVec moving_locations(Product *p, const ProductCut *cut) {
  MemoryLocationVec locations = {0};
  Portion iteration = cut->sides[SIDE_SOURCE].accesses;
  for (uint32_t i = iteration.begin; i < iteration.end && locations.count < MOST_MOVING_LOCATIONS; i++) {
    const Access *access = &p->runs[SIDE_SOURCE]->accesses.items[i];
    MemoryLocation location;
    if (!access->writes && access->at.local == NO_LOCAL && location_of(p, SIDE_SOURCE, access, &location) &&
        !location.pointer && is_carried_over(p, cut, location.size) &&
        term_constancy(p, cut, whereabouts(p->smt, &location.at)) == STATEFUL && !has_location(&locations, &location))
      VEC_PUSH(p->arena, &locations, location);
  }
  return locations;
}

/* The source's memory may be more poisonous than the target's, and the cut gives it the target's. So what is said of
 * a place is said of the target's bytes, except where the source keeps its own. */
static void watch_all(Product *p, ProductCut *cut) {
  MemoryLocationVec locations = fixed_locations(p, cut, SIDE_TARGET, false),
                    more = fixed_locations(p, cut, SIDE_SOURCE, false), moving = moving_locations(p, cut);
  VEC_EACH (location, &more)
    if (location->at.local != NO_LOCAL)
      watch(p, cut, SIDE_SOURCE, location);
    else if (!has_location(&locations, location))
      VEC_PUSH(p->arena, &locations, *location);
  VEC_EACH (location, &locations)
    watch(p, cut, SIDE_TARGET, location);
  VEC_EACH (location, &moving)
    watch(p, cut, SIDE_TARGET, location);
  VEC_EACH (location, &cut->loop_pair->mod_set.apart)
    watch(p, cut, SIDE_SOURCE, location);
}

void locations_finish(Product *p, ProductCut *cut) {
  VEC_EACH (location, &cut->loop_pair->mod_set.apart)
    if (!term_is_fixed(p, cut, whereabouts(p->smt, &location->at))) product_refuse(p, "a place in memory is not fixed");
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    require_kept(p, cut, side);
  if (!cut->paired || !cut->sides[SIDE_SOURCE].states[AT_BACK].path || !cut->sides[SIDE_TARGET].states[AT_BACK].path)
    return;
  find_locations_apart(p, cut);
  find_locations_kept(p, cut);
  watch_all(p, cut);
}
