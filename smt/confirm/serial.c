/* A SAT solver needs most of a second for (x + y) - y = x at 64 bits, and cannot add three such numbers in two orders.
 * But sums and comparisons go from the lowest bit to the highest with only a few carries in between. So a claim about
 * them is proved as a chain of small ones, "if the carries into this bit are related so, then those out of it are", and
 * most bits have the same.
 *
 * The rule is that I1, I1 => I2, ..., Im => In give In, whatever those formulas are. The search supplies them. */
#include "smt/confirm/gates.h"
#include "smt/confirm/search/search.h"

typedef struct {
  Confirmer *confirmer;
  Arena arena;
  Smt *smt;        /* a store for this claim alone */
  Map bits;        /* a term -> its array of bits */
  Map names;       /* a truth value that is an operand of a word -> its variable */
  TermVec named;   /* the keys of that */
  Map replaced;    /* a truth value with words as operands -> its circuit */
  Term proved;     /* the last invariant of each chain */
  Map last_wires;  /* what those speak of */
  TermVec claims;  /* in the confirmer's store */
  TermVec carries; /* the operations whose circuits have to be confirmed */
} Serial;

/* A condition may depend on the highest bit of one word and select the lowest of another. So it gets a variable, which
 * the last claim defines. */
static Term *bits_of_operand(Serial *x, Term t, TermVec *wires) {
  if (!t || smt_width(x->smt, t) > 1) return map_get_pointer(&x->bits, t);
  Term name = smt_arity(x->smt, t) ? (Term)map_get(&x->names, t) : t;
  if (!name) {
    name = smt_var(x->smt, (VarInfo){.name = "condition", .width = 1, .kind = VAR_INPUT});
    map_put(&x->arena, &x->names, t, name);
    VEC_PUSH(&x->arena, &x->named, t);
  }
  VEC_PUSH(&x->arena, wires, name);
  return arena_copy(&x->arena, &name, sizeof name);
}

/* Returns the wires by which the rest of the claim sees the group. */
static TermVec build_circuits(Serial *x, const WordGroup *group) {
  TermVec wires = {0};
  VEC_EACH (t, &group->terms) {
    Term *operands[3];
    for (uint32_t i = 0; i < 3; i++)
      operands[i] = bits_of_operand(x, smt_arg(x->smt, *t, i), &wires);
    Term *bits = gates_of(x->smt, &x->arena, *t, operands);
    if (gates_have_carries(smt_op(x->smt, *t))) VEC_PUSH(&x->arena, &x->carries, *t);
    if (smt_width(x->smt, *t) > 1) {
      map_put_pointer(&x->arena, &x->bits, *t, bits);
    } else {
      map_put(&x->arena, &x->replaced, *t, bits[0]);
      VEC_PUSH(&x->arena, &wires, bits[0]);
    }
  }
  return wires;
}

static Term export_claim(Serial *x, Term claim, const Map *cut) {
  Arena scratch = {0};
  Term copy = copy_term(&(Copier){.from = x->smt, .to = &x->confirmer->store, .arena = &scratch, .cut = cut}, claim);
  arena_free(&scratch);
  return copy;
}

static bool prove_group(Serial *x, const WordGroup *group, uint64_t effort) {
  Smt *s = x->smt;
  TermVec wires = build_circuits(x, group);
  InvariantVec chain = invariants_find(s, &x->arena, group, &wires, effort);
  if (!chain.count) return false;
  Term known = smt_bool(s, true);
  VEC_EACH (invariant, &chain) {
    Term claim = export_claim(x, smt_and(s, known, smt_not(s, invariant->formula)), &invariant->inputs);
    VEC_PUSH(&x->arena, &x->claims, claim);
    known = invariant->formula;
  }
  x->proved = smt_and(s, x->proved, known);
  VEC_EACH (wire, &wires)
    if (!smt_is_const(s, *wire)) map_put(&x->arena, &x->last_wires, *wire, 1);
  return true;
}

/* The claim over the circuits' results, of which only the invariants are known. */
static Term last_claim(Serial *x, Term claim) {
  Smt *s = x->smt;
  Term last = smt_and(s, x->proved, smt_substitute(s, &x->arena, &x->replaced, claim, 0));
  VEC_EACH (t, &x->named) {
    Term value = smt_substitute(s, &x->arena, &x->replaced, *t, 0);
    last = smt_and(s, last, smt_eq(s, (Term)map_get(&x->names, *t), value));
  }
  return export_claim(x, last, &x->last_wires);
}

static void confirm_circuit(Serial *x, Term t) {
  Confirmer *c = x->confirmer;
  Op op = smt_op(x->smt, t);
  uint32_t width = smt_width(x->smt, smt_arg(x->smt, t, 0));
  uint64_t key = (uint64_t)op << 32 | width;
  if (map_get(&c->circuits, key)) return;
  map_put(c->arena, &c->circuits, key, 1);
  batch_add(c, export_claim(x, gates_differ(x->smt, &x->arena, op, width), NULL), width);
}

bool confirm_bit_by_bit(Confirmer *c, Term claim, uint64_t effort) {
  Serial x = {.confirmer = c};
  CopyStore store = {.smt = x.smt = smt_new(&x.arena, false)};
  x.proved = smt_bool(x.smt, true);
  claim = copy_term(&(Copier){.from = c->smt, .to = &store, .arena = &x.arena}, claim);
  claim = gates_expand_products(x.smt, &x.arena, claim);
  WordGroupVec groups = groups_find(x.smt, &x.arena, claim);
  bool found = groups.count;
  VEC_EACH (group, &groups)
    found = found && prove_group(&x, group, effort);
  if (found) {
    Term last = last_claim(&x, claim);
    VEC_PUSH(&x.arena, &x.claims, last);
    found = chain_pays(c, &x.claims, x.smt, claim);
  }
  if (found) {
    VEC_EACH (each, &x.claims)
      batch_add(c, *each, 0);
    VEC_EACH (t, &x.carries)
      confirm_circuit(&x, *t);
  }
  arena_free(&x.arena);
  return found;
}
