/* Anyone may load a place with !invariant.load, and then a store of another value is UB even if it is overwritten. So
 * the source's memory has to hold each value that the target stores, at some time before the next effect or cut.
 * Until that has been shown, the store is listed in the goal. That also answers for llvm.invariant.start, since only
 * an effect can begin or end its time. */
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

struct TransientStore {
  Location location;
  Node value;
  Node covering; /* what its cover has stored there; or NO_NODE */
  const TransientStore *earlier;
};

static void add(Proof *p, Goal *goal, TransientStore store) {
  store.earlier = goal->transient;
  goal->transient = arena_copy(p->arena, &store, sizeof store);
}

static bool may_start_invariance(Use use) {
  uint64_t length;
  const Inst *inst = use.inst;
  PointerUse access = use_at(use);
  return inst->call && (access.reads || access.writes) && !inst_is_lifetime_marker(inst) &&
         !inst_bulk_kind(inst, &length);
}

/* An alloca begins without a value, so whatever the source stores to it is a change already. It can become invariant
 * only by a call that may access it. */
static bool may_be_invariant(Proof *p, Node pointer) {
  Node base = address_of(&p->memory, pointer).base;
  if (p->has_invariant_loads || graph_kind(p->graph, base) != NODE_ALLOCA || !address_is_hidden(&p->memory, pointer))
    return true;
  UseVec uses = {0};
  use_of_pointer(p->arena, p->uses[SIDE_SOURCE], graph_at(p->graph, base)->inst->reg, &uses);
  VEC_EACH (use, &uses)
    if (may_start_invariance(*use)) return true;
  return false;
}

void transient_note(Proof *p, Goal *goal, Location location, Node value, const PlainAccess *cover) {
  Node covering = cover && cover->stores && cover->location.type == location.type ? cover->value : NO_NODE;
  if (covering != value && may_be_invariant(p, location.pointer))
    add(p, goal, (TransientStore){location, value, covering, NULL});
}

static bool is_held(Proof *p, const Goal *goal, const TransientStore *store, bool may_ask) {
  bool (*holds)(Lemmas *, const Fact *, Claim) = may_ask ? lemma_holds : lemma_is_known;
  Node memory = goal->sides[SIDE_SOURCE].memory;
  if (memory_load_is_exact(&p->memory, goal->facts, memory, store->location)) {
    Node held = memory_load_given(&p->memory, goal->facts, memory, store->location);
    if (holds(&p->lemmas, goal->facts, claim_refines(held, store->value))) return true;
  }
  return store->covering && holds(&p->lemmas, goal->facts, claim_refines(store->covering, store->value));
}

bool transient_settle(Proof *p, Goal *goal, bool may_ask) {
  const TransientStore *store = goal->transient;
  goal->transient = NULL;
  for (; store; store = store->earlier)
    if (!is_held(p, goal, store, may_ask)) add(p, goal, *store);
  return !goal->transient;
}

void transient_inherit(Proof *p, Goal *merged, const Goal *arm) {
  for (const TransientStore *store = arm->transient; store; store = store->earlier)
    add(p, merged, *store);
}
