#include "validator/induction/terms.h"

#include "ir/sem/memory/pointer.h"

static Term zeroed(Product *p, Term t, uint32_t kinds) {
  Smt *s = p->smt;
  if (!t || !(smt_kinds(s, t) & kinds)) return t;
  Arena scratch = {0};
  Map zeros = {0};
  TermVec inside = smt_subterms(s, &scratch, &t, 1, kinds);
  VEC_EACH (u, &inside)
    if (smt_op(s, *u) == OP_VAR && (smt_kinds(s, *u) & VAR_ANY_UNDEF || map_get(&p->world->inputs->samples, *u)))
      map_put(&scratch, &zeros, *u, smt_zero(s, smt_width(s, *u)));
  if (zeros.count) t = smt_substitute(s, &scratch, &zeros, t, kinds);
  arena_free(&scratch);
  return t;
}

Term term_first_element(Product *p, Term t) { return zeroed(p, t, VAR_ANY_UNDEF); }
Term term_plain(Product *p, Term t) { return zeroed(p, t, VAR_ANY_SOURCE | VAR_ANY_TARGET); }

/* A selection is loose only through the arm that it takes, and a conjunction not at all where a firm part is false. */
static Term looseness_from(Smt *s, Term t, const Term loose[3], const Term first[3]) {
  if (smt_op(s, t) == OP_VAR) return smt_bool(s, true);
  if (smt_op(s, t) == OP_ITE) return smt_or(s, loose[0], smt_ite(s, first[0], loose[1], loose[2]));
  Term any = smt_or(s, loose[0], smt_or(s, loose[1], loose[2]));
  for (uint32_t i = 0; i < 2 && smt_op(s, t) == OP_AND; i++)
    if (!(smt_kinds(s, smt_arg(s, t, i)) & VAR_ANY_UNDEF)) return smt_and(s, any, smt_is_nonzero(s, smt_arg(s, t, i)));
  if (smt_width(s, t) != 1 || (smt_op(s, t) != OP_AND && smt_op(s, t) != OP_OR)) return any;
  for (uint32_t i = 0; i < 2; i++)
    any = smt_and(s, any, smt_or(s, loose[i], smt_op(s, t) == OP_AND ? first[i] : smt_not(s, first[i])));
  return any;
}

/* `sampled` has comparisons that count as loose only if they come out otherwise for one more draw. */
static Term looseness(Product *p, Term t, const Map *sampled) {
  Smt *s = p->smt;
  Term result = smt_bool(s, false);
  if (!t || !(smt_kinds(s, t) & VAR_ANY_UNDEF)) return result;
  Arena scratch = {0};
  Map looseness = {0}, zeros = {0}, draws = {0};
  TermVec inside = smt_subterms(s, &scratch, &t, 1, VAR_ANY_UNDEF);
  VEC_EACH (u, &inside) {
    if (smt_op(s, *u) == OP_VAR) map_put(&scratch, &zeros, *u, smt_zero(s, smt_width(s, *u)));
    if (smt_op(s, *u) == OP_VAR && sampled->count) map_put(&scratch, &draws, *u, smt_var(s, *smt_var_info(s, *u)));
    Term loose[3], first[3] = {0};
    for (uint32_t i = 0; i < 3; i++) {
      Term arg = smt_arg(s, *u, i), known = (Term)map_get(&looseness, arg);
      loose[i] = known ? known : smt_bool(s, false);
      if (arg && smt_width(s, arg) == 1) first[i] = smt_substitute(s, &scratch, &zeros, arg, VAR_ANY_UNDEF);
    }
    result = looseness_from(s, *u, loose, first);
    if (map_get(sampled, *u))
      result = smt_and(s, result,
                       smt_ne(s, smt_substitute(s, &scratch, &draws, *u, VAR_ANY_UNDEF),
                              smt_substitute(s, &scratch, &zeros, *u, VAR_ANY_UNDEF)));
    map_put(&scratch, &looseness, *u, result);
  }
  arena_free(&scratch);
  return result;
}

Term term_looseness(Product *p, Term t) { return looseness(p, t, &(Map){0}); }

Term lane_looseness(Product *p, Lane lane) {
  Term loose = smt_or(p->smt, term_looseness(p, lane.bits), term_looseness(p, lane.poison));
  return smt_or(p->smt, loose, term_looseness(p, lane.provenance));
}

Term provenance_is_external(Smt *s, Term provenance) {
  Term block = smt_trunc(s, provenance_block(s, provenance), EXTERNAL_BITS);
  return smt_eq(s, provenance, provenance_of(s, smt_bool(s, false), provenance_tag(s, provenance), block));
}

/* A set is given by comparing a bare draw with 0. That is no comparison of the program's. */
static bool compares_values(const Smt *s, Term t) {
  Op op = smt_op(s, t);
  if (op != OP_EQ && op != OP_ULT && op != OP_SLT && op != OP_FLOAT) return false;
  for (uint32_t i = 0; i < smt_arity(s, t); i++) {
    Term arg = smt_arg(s, t, i), bare = smt_op(s, arg) == OP_EXTRACT ? smt_arg(s, arg, 0) : arg;
    if (smt_op(s, bare) == OP_VAR && smt_kinds(s, bare) & VAR_ANY_UNDEF) return false;
  }
  return smt_width(s, t) == 1;
}

Term lane_sampled_looseness(Product *p, Lane lane) {
  Smt *s = p->smt;
  Arena scratch = {0};
  Map sampled = {0};
  TermVec inside = smt_subterms(s, &scratch, &lane.bits, 1, VAR_TARGET_UNDEF);
  VEC_EACH (u, &inside)
    if (compares_values(s, *u)) map_put(&scratch, &sampled, *u, 1);
  Term result = smt_or(s, looseness(p, lane.bits, &sampled), looseness(p, lane.poison, &sampled));
  arena_free(&scratch);
  return smt_or(s, result, term_looseness(p, lane.provenance));
}

Term term_at_edge(Product *p, const ProductCut *cut, LoopEdge loop_edge, Map *memo, Term t) {
  for (uint32_t i = 0, fresh = !memo->count; fresh && i < cut->carried.count; i++) {
    const Carried *c = &cut->carried.items[i];
    for (uint32_t k = 0; k < PART_COUNT; k++) {
      const LoopVariable *part = carried_part(c, k);
      if (part->now && part->at[loop_edge]) map_put(p->arena, memo, part->now, part->at[loop_edge]);
    }
  }
  return smt_substitute(p->smt, p->arena, memo, t, VAR_INPUT);
}

static Term or_false(Smt *s, Term flag) { return flag ? flag : smt_bool(s, false); }

/* The bits of poison mean nothing, on either side. The target's are kept all the same, so that equalities among them
 * hold without a condition. */
Term carried_is_idle(Smt *s, const Carried *c) {
  return c->side == SIDE_SOURCE && c->storage != STORAGE_MEMORY ? or_false(s, c->poison.now) : smt_bool(s, false);
}

Term term_excuse(Product *p, const ProductCut *cut, Term t) {
  Smt *s = p->smt;
  Arena scratch = {0};
  Map inside = {0};
  TermVec terms = smt_subterms(s, &scratch, &t, 1, VAR_INPUT);
  VEC_EACH (u, &terms)
    if (smt_op(s, *u) == OP_VAR) map_put(&scratch, &inside, *u, 1);
  Term excuse = smt_bool(s, false);
  VEC_EACH (c, &cut->carried) {
    if (c->side != SIDE_SOURCE) continue;
    bool valued = map_get(&inside, c->bits.now) || map_get(&inside, c->block.now) || map_get(&inside, c->tag.now);
    if (valued) excuse = smt_or(s, excuse, carried_is_idle(s, c));
    /* The provenance of a set's first element is kept even so, for invariant_inclusion(). */
    if (map_get(&inside, c->bits.now) || map_get(&inside, c->poison.now))
      excuse = smt_or(s, excuse, or_false(s, c->loose.now));
  }
  arena_free(&scratch);
  return excuse;
}

Term term_of_place(Smt *s, const Place *place) {
  return smt_concat(s, smt_concat(s, place->tag, place->block), place->offset);
}

static bool comes_before(const Product *p, const ProductCut *earlier, const ProductCut *cut) {
  if (!earlier->joined) return false;
  VEC_EACH (joined, &p->joined)
    if (*joined == earlier || *joined == cut) return *joined == earlier;
  return false;
}

static Constancy of_variable(const Product *p, const ProductCut *cut, Term t) {
  const ProductCut *owner = map_get_pointer(&p->owners, t);
  uint32_t kind = smt_kinds(p->smt, t);
  if (owner) return owner == cut ? STATEFUL : comes_before(p, owner, cut) ? STEADY : TRANSIENT;
  if (kind == VAR_INPUT) return STEADY;
  /* One that is made after the walk is the room for a local that the target has lost. */
  if (kind == VAR_TARGET_CHOICE)
    return t < cut->sides[SIDE_TARGET].first_term || (p->end_term && t >= p->end_term) ? STEADY : TRANSIENT;
  return kind == VAR_SOURCE_CHOICE && t < cut->sides[SIDE_SOURCE].first_term ? STEADY : TRANSIENT;
}

/* A block's size and address never change. What an event gave or left in memory is steady if it came before. */
static Constancy of_application(const Product *p, const ProductCut *cut, Term t) {
  Term first = smt_arg(p->smt, t, 0);
  if (smt_arity(p->smt, t) == 1 && smt_width(p->smt, first) == BLOCK_BITS) return STEADY;
  uint64_t low, high;
  smt_bounds(p->smt, first, &low, &high);
  if (smt_width(p->smt, first) != EVENT_BITS) return TRANSIENT;
  uint64_t index = (high - FIRST_MEMORY_KEY) / 2;
  bool earlier =
      low == high && index < p->cuts.count && p->cuts.items[index] != cut && comes_before(p, p->cuts.items[index], cut);
  return high < cut->key || earlier ? STEADY : TRANSIENT;
}

Constancy term_constancy(const Product *p, const ProductCut *cut, Term t) {
  return term_constancy_given(p, cut, t, &(Map){0});
}

Constancy term_constancy_given(const Product *p, const ProductCut *cut, Term t, const Map *steady) {
  Arena scratch = {0};
  Constancy worst = STEADY;
  TermVec inside = smt_subterms(p->smt, &scratch, &t, 1, VAR_ALL);
  VEC_EACH (u, &inside) {
    if (map_get(steady, *u)) continue;
    Op op = smt_op(p->smt, *u);
    Constancy own = op == OP_VAR ? of_variable(p, cut, *u) : op == OP_APPLY ? of_application(p, cut, *u) : STEADY;
    if (own > worst) worst = own;
  }
  arena_free(&scratch);
  return worst;
}

bool term_is_fixed(const Product *p, const ProductCut *cut, Term t) {
  return !(smt_kinds(p->smt, t) & (VAR_ANY_SOURCE | VAR_ANY_TARGET)) && term_constancy(p, cut, t) == STEADY;
}

bool term_mentions(const Smt *s, Term t, Term variable) {
  Arena scratch = {0};
  bool found = false;
  TermVec inside = smt_subterms(s, &scratch, &t, 1, smt_kinds(s, variable));
  VEC_EACH (u, &inside)
    found |= *u == variable;
  arena_free(&scratch);
  return found;
}
