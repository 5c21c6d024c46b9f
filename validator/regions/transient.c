/* Anyone may load a place with !invariant.load, and then a store of another value is UB even if it is overwritten. So
 * the source's memory has to hold each value that the target stores, at some time before the next effect or cut.
 * Until that has been shown, the store is listed in the goal. */
#include "validator/regions/proof.h"

struct TransientStore {
  Location location;
  Node value;
  Node covering; /* what its cover has stored or loaded there; or NO_NODE */
  const TransientStore *earlier;
};

static void add(Proof *p, Goal *goal, TransientStore store) {
  store.earlier = goal->transient;
  goal->transient = arena_copy(p->arena, &store, sizeof store);
}

/* An alloca begins without a value, so whatever the source stores to it is a change already. */
void transient_note(Proof *p, Goal *goal, Location location, Node value, const PlainAccess *cover) {
  Node covering = cover && cover->location.type == location.type ? cover->value : NO_NODE;
  bool is_alloca = graph_kind(p->graph, address_of(&p->memory, location.pointer).base) == NODE_ALLOCA;
  if (covering != value && (!is_alloca || p->has_invariant_loads))
    add(p, goal, (TransientStore){location, value, covering, NULL});
}

static bool is_held(Proof *p, const Goal *goal, const TransientStore *store, bool may_ask) {
  bool (*holds)(Lemmas *, const Fact *, Claim) = may_ask ? lemma_holds : lemma_is_known;
  Node held = memory_load_given(&p->memory, goal->facts, goal->sides[SIDE_SOURCE].memory, store->location);
  return holds(&p->lemmas, goal->facts, claim_refines(held, store->value)) ||
         (store->covering && holds(&p->lemmas, goal->facts, claim_refines(store->covering, store->value)));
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
