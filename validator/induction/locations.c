/* Places in memory that an invariant can speak of: what is hoisted out of a loop, kept in a register during it, or
 * loaded an iteration early. Each gets variables that name what it holds. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "validator/induction/summary.h"
#include "validator/induction/terms.h"

/* The iterations of inner loops count too, so this is asked of the whole run. */
static void require_kept(Product *p, const ProductCut *cut, Side side) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  const CutSide *cut_side = &cut->sides[side];
  if (!cut_side->iteration.path) return;
  VEC_EACH (range, &mod_set->kept) {
    if (mod_set->calls || !term_is_fixed(p, cut, term_of_place(p->smt, &range->at)))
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
  location.at.block = term_at_edge(p, cut, loop_edge, &memo, location.at.block);
  location.at.offset = term_at_edge(p, cut, loop_edge, &memo, location.at.offset);
  location.at.tag = term_at_edge(p, cut, loop_edge, &memo, location.at.tag);
  return read_lane(p, &p->runs[side]->exec, &cut->sides[side].states[loop_edge], &location);
}

/* The source's shared memory may be more poisonous than the target's, and the cut gives it the target's. So it can be
 * watched only where it keeps its own bytes. */
static bool may_watch(const Product *p, const ProductCut *cut, Side side, const MemoryLocation *location) {
  if (!cut->sides[side].states[AT_BACK].path) return false;
  if (term_constancy(p, cut, term_of_place(p->smt, &location->at)) == TRANSIENT) return false;
  if (side == SIDE_TARGET) return true;
  if (location->at.local != NO_LOCAL) return !memory_has_twins(cut);
  VEC_EACH (apart, &cut->loop_pair->mod_set.apart)
    if (apart == location) return true;
  return false;
}

void product_watch(Product *p, ProductCut *cut, Side side, const MemoryLocation *location) {
  if (!may_watch(p, cut, side, location)) return;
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
  Term meaningful = smt_and(s, location->at.when, smt_not(s, term_excuse(p, cut, term_of_place(s, &location->at))));
  cut->defined = smt_and(s, cut->defined, smt_implies(s, meaningful, same));
}

void locations_finish(Product *p, const ProductCut *cut) {
  VEC_EACH (location, &cut->loop_pair->mod_set.apart)
    if (!term_is_fixed(p, cut, term_of_place(p->smt, &location->at)))
      product_refuse(p, "a place in memory is not fixed");
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    require_kept(p, cut, side);
}
