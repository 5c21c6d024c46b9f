/* What the environment did in a counterexample: the answers of callees, and what they and other threads wrote. */
#include <inttypes.h>
#include <string.h>

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/races.h"
#include "support/hash.h"
#include "support/json.h"
#include "validator/witness/printer.h"

enum { MOST_ENTRIES = 64 };

/* Whether the read happened, and is the first of those bytes. */
static bool is_news(WitnessPrinter *n, Map *seen, const OutsideRead *read) {
  if (!model_holds(n->choices, read->when)) return false;
  uint64_t key = hash_add(
      hash_add(words_number(n, read->event) << 16 | words_number(n, read->block), words_number(n, read->offset)),
      read->size);
  if (map_get(seen, key)) return false;
  map_put(n->arena, seen, key, 1);
  return true;
}

static void tell(json_t *facts, const char *fact) {
  JSON_EACH (known, facts)
    if (!strcmp(json_string_value(known), fact)) return;
  if (json_array_size(facts) < MOST_ENTRIES) json_array_append_new(facts, json_from_bytes(fact));
}

static void tell_of_allocation(WitnessPrinter *n, Side side, json_t *facts, const Event *event, const char *who) {
  if (model_holds(n->choices, event_allocation_fails(&n->runs[side]->exec, event->key)))
    tell(facts, arena_printf(n->arena, "%s fails to allocate", who));
}

static void tell_of_event(WitnessPrinter *n, Side side, json_t *facts, const Event *event) {
  if (!model_holds(n->choices, event->executed)) return;
  const char *who = event_is_pure(event)
                        ? event->name
                        : arena_printf(n->arena, "%s %" PRIu64 " (%s)", event->kind == EVENT_CALL ? "call" : "event",
                                       words_number(n, event->key), event->name);
  if (model_holds(n->choices, event->unwinds))
    tell(facts, arena_printf(n->arena, "%s unwinds", who));
  else if (model_holds(n->choices, event->halts))
    tell(facts, arena_printf(n->arena, "%s never returns", who));
  else if (event->is_allocation)
    tell_of_allocation(n, side, facts, event, who);
  else if (event->type->lane_count && !event_is_pure(event))
    tell(facts, arena_printf(n->arena, "%s returns %s", who, words_for_value(n, side, event->result)));
}

static const char *words_for_written(WitnessPrinter *n, Side side, Term block) {
  const LocalVec *locals = &n->runs[side]->locals;
  for (uint32_t k = 0; words_number(n, block) >= FIRST_LOCAL && k < locals->count; k++)
    if (words_number(n, locals->items[k].name) == words_number(n, block))
      return words_for_block(n, side, smt_const(n->smt, BLOCK_BITS, FIRST_LOCAL + k));
  return words_for_block(n, side, block);
}

static void tell_of_race(WitnessPrinter *n, Side side, json_t *facts, const Race *race) {
  const Place *at = &race->access.at;
  if (race->kind == RACE_OBSERVED || !model_holds(n->choices, at->when)) return;
  tell(facts, arena_printf(n->arena,
                           "another thread stores atomically to %s at offset %" PRId64 ", so a plain load gives undef",
                           words_for_block(n, side, at->block), words_signed_number(n, at->offset)));
}

static void tell_of_read(WitnessPrinter *n, Side side, json_t *facts, const OutsideRead *read) {
  uint64_t event = words_number(n, read->event);
  const char *when =
      races_is_key(event) ? "after a store by another thread" : arena_printf(n->arena, "after call %" PRIu64, event);
  tell(facts,
       arena_printf(n->arena, "%s, %s holds %s at offset %" PRId64, when, words_for_written(n, side, read->block),
                    words_for_read(n, side, read), words_signed_number(n, read->offset)));
}

json_t *witness_of_environment(WitnessPrinter *n) {
  json_t *facts = json_array();
  Map seen = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Run *run = n->runs[side];
    FloatFactVec floats = sem_float_facts(run);
    VEC_EACH (fact, &floats)
      if (model_holds(n->choices, fact->when)) tell(facts, witness_of_float_fact(n, side, fact));
    VEC_EACH (event, &run->events)
      tell_of_event(n, side, facts, event);
    VEC_EACH (call, &run->pure_calls)
      tell_of_event(n, side, facts, call);
    VEC_EACH (race, &run->races)
      tell_of_race(n, side, facts, race);
    VEC_EACH (read, &run->outside_reads)
      if (words_number(n, read->event) && is_news(n, &seen, read)) tell_of_read(n, side, facts, read);
    VEC_EACH (local, &run->locals)
      if (local->address_used && model_holds(n->choices, local->exists))
        tell(facts,
             arena_printf(
                 n->arena, "the %s has %s at address 0x%" PRIx64, side == SIDE_SOURCE ? "source" : "target",
                 words_for_block(n, side,
                                 smt_const(n->smt, BLOCK_BITS, FIRST_LOCAL + (uint64_t)(local - run->locals.items))),
                 words_number(n, local->base)));
  }
  return facts;
}
