/* Places in memory that an invariant can speak of: what is hoisted out of a loop, kept in a register during it, or
 * loaded a turn early. Each gets variables that name what it holds. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "validator/loops/conjecture.h"
#include "validator/loops/summary.h"
#include "validator/loops/terms.h"

enum { MOST_SPOTS = 12, MOST_MOVING_SPOTS = 4 };

static bool has_spot(const SpotVec *spots, const Spot *spot) {
  VEC_EACH (known, spots)
    if (known->at.block == spot->at.block && known->at.offset == spot->at.offset && known->size == spot->size &&
        known->pointer == spot->pointer)
      return true;
  return false;
}

/* One term for all that says where a place is. */
static Term whereabouts(Smt *s, const Place *place) {
  return smt_concat(s, smt_concat(s, place->tag, place->block), place->offset);
}

/* False unless the access is a load or store of one scalar. */
static bool spot_of(Product *p, Side side, const Access *access, Spot *spot) {
  const Inst *inst = access->inst;
  if (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type;
  if (type->lane_count != 1 || !type->bits || type->bits % 8) return false;
  *spot = (Spot){access->at, type->bits / 8, type->kind == TYPE_POINTER ? type : NULL};
  spot->at.block = term_plain(p, spot->at.block);
  spot->at.offset = term_plain(p, spot->at.offset);
  spot->at.tag = term_plain(p, spot->at.tag);
  /* The access may never be made, and then nothing says that the place is aligned. */
  spot->at.when = block_is_aligned(&p->runs[side]->exec, &spot->at, inst->operands[inst->opcode == INST_STORE]->type,
                                   spot->at.align);
  return true;
}

static SpotVec fixed_spots(Product *p, const Cut *cut, Side side, bool written_only) {
  SpotVec spots = {0};
  Portion turn = cut->sides[side].accesses;
  for (uint32_t i = turn.begin; i < turn.end && spots.count < MOST_SPOTS; i++) {
    const Access *access = &p->runs[side]->accesses.items[i];
    if ((written_only && !access->writes) || !memory_is_forgotten(cut, side, access->at.local)) continue;
    if (access->at.local != NO_LOCAL && (written_only || (side == SIDE_SOURCE && memory_has_twins(cut)))) continue;
    Spot spot;
    if (spot_of(p, side, access, &spot) && term_is_fixed(p, cut, whereabouts(p->smt, &spot.at)) &&
        !has_spot(&spots, &spot))
      VEC_PUSH(p->arena, &spots, spot);
  }
  return spots;
}

/* Where one side writes at more fixed places than the other, a store has been moved out of the loop. */
static void find_spots_apart(Product *p, Cut *cut) {
  SpotVec *apart = &cut->link->shape.apart;
  SpotVec written[SIDE_COUNT] = {fixed_spots(p, cut, SIDE_SOURCE, true), fixed_spots(p, cut, SIDE_TARGET, true)};
  Side more = written[SIDE_SOURCE].count > written[SIDE_TARGET].count ? SIDE_SOURCE : SIDE_TARGET;
  if (written[SIDE_SOURCE].count == written[SIDE_TARGET].count) return;
  VEC_EACH (spot, &written[more])
    if (!has_spot(&written[1 - more], spot) && !has_spot(apart, spot)) {
      VEC_PUSH(p->arena, apart, *spot);
      p->reshaped = true;
    }
}

static bool is_kept(const WriteVec *kept, const Spot *spot) {
  VEC_EACH (range, kept)
    if (range->at.block == spot->at.block && range->at.offset == spot->at.offset) return true;
  return false;
}

/* An invariant speaks of one value of a place, and not of all that its undef allows. So where a load has been moved out
 * of the loop, the place is not forgotten at all. */
static void find_spots_kept(Product *p, Cut *cut) {
  Shape *shape = &cut->link->shape;
  if (!world_outside_may_be_undef(p->world) || !shape->writes || shape->calls) return;
  SpotVec read = fixed_spots(p, cut, SIDE_SOURCE, false), written = fixed_spots(p, cut, SIDE_SOURCE, true),
          still_used = fixed_spots(p, cut, SIDE_TARGET, false);
  VEC_EACH (spot, &read) {
    if (spot->at.local != NO_LOCAL || has_spot(&written, spot) || has_spot(&still_used, spot) ||
        is_kept(&shape->kept, spot))
      continue;
    VEC_PUSH(p->arena, &shape->kept,
             (Write){.at = spot->at, .length = smt_const(p->smt, p->world->offset_bits, spot->size)});
    p->reshaped = true;
  }
}

/* The turns of inner loops count too, so this is asked of the whole run. */
static void require_kept(Product *p, const Cut *cut, Side side) {
  const Shape *shape = &cut->link->shape;
  const Course *course = &cut->sides[side];
  if (!course->turn.path) return;
  VEC_EACH (range, &shape->kept) {
    if (shape->calls || !term_is_fixed(p, cut, whereabouts(p->smt, &range->at)))
      product_refuse(p, "a place in memory is not fixed");
    Access kept = {.at = range->at, .length = range->length};
    kept.at.when = smt_bool(p->smt, true);
    kept.at.align = 1;
    for (uint32_t i = course->turn.write_count; i < course->states[AT_BACK].write_count; i++) {
      const Write *write = &p->runs[side]->writes.items[i];
      Term hit = accesses_overlap(p->smt, &kept, &(Access){.at = write->at, .length = write->length});
      product_fault(p, &p->faults, hit, "the loop writes what only the source loads in it");
    }
  }
}

/* Forgotten memory can hold only a pointer to an external block, so an integer is given a block of another kind. */
static Lane read_lane(Product *p, Exec *x, const State *state, const Spot *spot) {
  Cell cell = memory_read(x, state, spot);
  if (spot->pointer)
    cell.provenance = smt_ite(x->smt, cell_holds(x->smt, cell, HOLDS_INTEGER),
                              smt_const(x->smt, PROVENANCE_BITS, FIRST_SEALED), cell.provenance);
  return (Lane){term_first_element(p, cell.bits), term_first_element(p, cell.poison),
                term_first_element(p, cell.provenance)};
}

static Lane read_at(Product *p, const Cut *cut, Side side, Spot spot, Moment moment) {
  Map memo = {0};
  spot.at.block = conjecture_at(p, cut, moment, &memo, spot.at.block);
  spot.at.offset = conjecture_at(p, cut, moment, &memo, spot.at.offset);
  spot.at.tag = conjecture_at(p, cut, moment, &memo, spot.at.tag);
  return read_lane(p, &p->runs[side]->exec, &cut->sides[side].states[moment], &spot);
}

static void watch(Product *p, Cut *cut, Side side, const Spot *spot) {
  Smt *s = p->smt;
  Exec *x = &p->runs[side]->exec;
  Carried c = {.side = side, .home = HOME_MEMORY, .index = cut->carried.count, .lane_count = 1, .spot = *spot};
  Lane back = read_at(p, cut, side, *spot, AT_BACK),
       named = summary_carry(p, cut, x, c, read_at(p, cut, side, *spot, AT_ENTRY));
  Carried *own = &VEC_LAST(&cut->carried);
  summary_observe(p, cut, own, AT_BACK, back);
  Lane held = read_lane(p, x, &cut->sides[side].turn, spot);
  Term same = smt_eq(s, own->bits.now, term_first_element(p, held.bits));
  if (spot->pointer) {
    Term block = provenance_block(s, named.provenance);
    same = smt_implies(s, smt_ult(s, block, smt_const(s, BLOCK_BITS, FIRST_SEALED)),
                       smt_and(s, same, smt_eq(s, block, provenance_block(s, term_first_element(p, held.provenance)))));
  }
  Term as_poisonous = smt_eq(s, own->poison.now, term_first_element(p, held.poison));
  /* The variables describe the first element, and forgotten bytes are poison if any element is. */
  if (own->loose.now)
    as_poisonous = smt_or(s, own->loose.now, smt_and(s, as_poisonous, smt_not(s, lane_looseness(p, held))));
  same = smt_and(s, same, as_poisonous);
  Term meaningful = smt_and(s, spot->at.when, smt_not(s, conjecture_excuse(p, cut, whereabouts(s, &spot->at))));
  cut->defined = smt_and(s, cut->defined, smt_implies(s, meaningful, same));
}

/* Whether the target may carry a loaded number of this size into the next turn. */
static bool is_carried_over(const Product *p, const Cut *cut, uint32_t size) {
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

/* What the source loads in a turn, at an address that its variables give. */
static SpotVec moving_spots(Product *p, const Cut *cut) {
  SpotVec spots = {0};
  Portion turn = cut->sides[SIDE_SOURCE].accesses;
  for (uint32_t i = turn.begin; i < turn.end && spots.count < MOST_MOVING_SPOTS; i++) {
    const Access *access = &p->runs[SIDE_SOURCE]->accesses.items[i];
    Spot spot;
    if (!access->writes && access->at.local == NO_LOCAL && spot_of(p, SIDE_SOURCE, access, &spot) && !spot.pointer &&
        is_carried_over(p, cut, spot.size) && term_constancy(p, cut, whereabouts(p->smt, &spot.at)) == STATEFUL &&
        !has_spot(&spots, &spot))
      VEC_PUSH(p->arena, &spots, spot);
  }
  return spots;
}

/* The source's memory may be more poisonous than the target's, and the cut gives it the target's. So what is said of
 * a place is said of the target's bytes, except where the source keeps its own. */
static void watch_all(Product *p, Cut *cut) {
  SpotVec spots = fixed_spots(p, cut, SIDE_TARGET, false), more = fixed_spots(p, cut, SIDE_SOURCE, false),
          moving = moving_spots(p, cut);
  VEC_EACH (spot, &more)
    if (spot->at.local != NO_LOCAL)
      watch(p, cut, SIDE_SOURCE, spot);
    else if (!has_spot(&spots, spot))
      VEC_PUSH(p->arena, &spots, *spot);
  VEC_EACH (spot, &spots)
    watch(p, cut, SIDE_TARGET, spot);
  VEC_EACH (spot, &moving)
    watch(p, cut, SIDE_TARGET, spot);
  VEC_EACH (spot, &cut->link->shape.apart)
    watch(p, cut, SIDE_SOURCE, spot);
}

void spots_finish(Product *p, Cut *cut) {
  VEC_EACH (spot, &cut->link->shape.apart)
    if (!term_is_fixed(p, cut, whereabouts(p->smt, &spot->at))) product_refuse(p, "a place in memory is not fixed");
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    require_kept(p, cut, side);
  if (!cut->paired || !cut->sides[SIDE_SOURCE].states[AT_BACK].path || !cut->sides[SIDE_TARGET].states[AT_BACK].path)
    return;
  find_spots_apart(p, cut);
  find_spots_kept(p, cut);
  watch_all(p, cut);
}
