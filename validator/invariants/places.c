#include "validator/invariants/places.h"

#include "ir/sem/memory/blocks.h"
#include "validator/induction/summary.h"
#include "validator/induction/terms.h"

enum { MOST_LOCATIONS = 12, MOST_MOVING_LOCATIONS = 4 };

static bool has_location(const MemoryLocationVec *locations, const MemoryLocation *location) {
  VEC_EACH (known, locations)
    if (known->at.block == location->at.block && known->at.offset == location->at.offset &&
        known->size == location->size && known->pointer == location->pointer)
      return true;
  return false;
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
    if (location_of(p, side, access, &location) && term_is_fixed(p, cut, term_of_place(p->smt, &location.at)) &&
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
        term_constancy(p, cut, term_of_place(p->smt, &location.at)) == STATEFUL && !has_location(&locations, &location))
      VEC_PUSH(p->arena, &locations, location);
  }
  return locations;
}

/* What is said of a place is said of the target's bytes, except where the source keeps its own. */
static void watch_all(Product *p, ProductCut *cut) {
  MemoryLocationVec locations = fixed_locations(p, cut, SIDE_TARGET, false),
                    more = fixed_locations(p, cut, SIDE_SOURCE, false), moving = moving_locations(p, cut);
  VEC_EACH (location, &more)
    if (location->at.local != NO_LOCAL)
      product_watch(p, cut, SIDE_SOURCE, location);
    else if (!has_location(&locations, location))
      VEC_PUSH(p->arena, &locations, *location);
  VEC_EACH (location, &locations)
    product_watch(p, cut, SIDE_TARGET, location);
  VEC_EACH (location, &moving)
    product_watch(p, cut, SIDE_TARGET, location);
  VEC_EACH (location, &cut->loop_pair->mod_set.apart)
    product_watch(p, cut, SIDE_SOURCE, location);
}

static bool both_come_back(const ProductCut *cut) {
  return cut->paired && cut->sides[SIDE_SOURCE].states[AT_BACK].path && cut->sides[SIDE_TARGET].states[AT_BACK].path;
}

void places_guess(Product *p) {
  VEC_EACH (cut, &p->joined) {
    idioms_guess(p, *cut);
    if (p->reshaped || !both_come_back(*cut)) continue;
    find_locations_apart(p, *cut);
    find_locations_kept(p, *cut);
  }
}

void places_watch(Product *p) {
  VEC_EACH (cut, &p->joined)
    if (both_come_back(*cut)) watch_all(p, *cut);
}
