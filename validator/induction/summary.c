#include "validator/induction/summary.h"

#include <string.h>

#include "ir/sem/float/environment.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "validator/induction/terms.h"
#include "validator/undef/samples.h"

enum { SET_BITS = 12 };

static uint64_t storage_key(const Carried *c) {
  return (uint64_t)c->storage << 60 | (uint64_t)c->index << 32 | c->lane;
}

uint32_t summary_traits(const ProductCut *cut, const Carried *carried) {
  return (uint32_t)map_get(&cut->loop_pair->mod_set.traits[carried->side], storage_key(carried));
}

void summary_add_traits(Product *p, ProductCut *cut, const Carried *carried, uint32_t traits) {
  uint32_t known = summary_traits(cut, carried);
  if (!(traits & ~known)) return;
  map_put(p->arena, &cut->loop_pair->mod_set.traits[carried->side], storage_key(carried), known | traits);
  p->reshaped = true;
}

void summary_set(Product *p, bool *flag) {
  p->reshaped |= !*flag;
  *flag = true;
}

/* A name gives the same variable in every walk, so a mod set can refer to it. */
static Term variable(Product *p, ProductCut *cut, const Carried *c, const char *part, uint32_t width, Hint hint) {
  const char *name =
      arena_printf(p->arena, "cut%u.%u.%u.%u.%u.%s", cut->number, c->side, c->storage, c->index, c->lane, part);
  VarInfo info = {.name = name, .width = width, .hint = hint, .typical = p->world->pair->global_count + 1};
  Term t = world_input(p->world, info, NO_TERM, NO_TERM, NO_TERM);
  map_put_pointer(p->arena, &p->owners, t, cut);
  return t;
}

static bool is_flag(const Carried *c) { return c->storage >= STORAGE_IDIOM; }

/* The lanes of one value share their undef, which sets of single lanes cannot say. Parting them adds behaviour, so
 * that is for the target alone; the source makes do with its first element. */
static uint32_t traits_needed(Product *p, const ProductCut *cut, const Carried *c, Lane lane) {
  Smt *s = p->smt;
  bool may_be_set = !is_flag(c) && (c->side == SIDE_TARGET || c->lane_count == 1);
  uint32_t traits = may_be_set && !smt_is_false(s, lane_looseness(p, lane)) ? TRAIT_LOOSE : 0;
  if (!lane.provenance || !(summary_traits(cut, c) & TRAIT_MOVES)) return traits;
  if (!smt_is_false(s, provenance_wild(s, lane.provenance))) traits |= TRAIT_WILD;
  if (!smt_is_false(s, smt_bit(s, lane.provenance, EXTERNAL_BITS))) traits |= TRAIT_SEALED;
  if (!smt_is_false(s, smt_bit(s, lane.provenance, BLOCK_BITS - 1))) traits |= TRAIT_LOCAL;
  return traits;
}

static void observe_provenance(Product *p, ProductCut *cut, Carried *c, LoopEdge loop_edge, Term provenance) {
  Smt *s = p->smt;
  if (c->side == SIDE_TARGET && c->storage != STORAGE_MEMORY) {
    Term fits =
        smt_or(s, smt_eq(s, provenance, term_first_element(p, provenance)), provenance_is_external(s, provenance));
    product_violation(p, &cut->violations[loop_edge], smt_not(s, fits), "a pointer's block depends on undef");
  }
  if (!c->block.now) {
    if (provenance != c->whole[AT_ENTRY].provenance) summary_add_traits(p, cut, c, TRAIT_MOVES);
    return;
  }
  provenance = term_first_element(p, provenance);
  c->block.at[loop_edge] = smt_trunc(s, provenance, smt_width(s, c->block.now));
  c->tag.at[loop_edge] = smt_extract(s, provenance, BLOCK_BITS, smt_width(s, c->tag.now));
  Term first_new = smt_const(s, BLOCK_BITS, FIRST_LOCAL + cut->sides[c->side].local_count);
  product_violation(p, &cut->violations[loop_edge], smt_ule(s, first_new, provenance_block(s, provenance)),
                    "a pointer to a block of an earlier iteration is kept");
}

void summary_observe(Product *p, ProductCut *cut, Carried *c, LoopEdge loop_edge, Lane lane) {
  c->whole[loop_edge] = lane;
  if (c->storage != STORAGE_MEMORY) summary_add_traits(p, cut, c, traits_needed(p, cut, c, lane));
  c->bits.at[loop_edge] = term_first_element(p, lane.bits);
  c->poison.at[loop_edge] = term_first_element(p, lane.poison);
  if (c->loose.now)
    c->loose.at[loop_edge] = c->side == SIDE_TARGET && samples_may_be_selected_by(p->world)
                                 ? lane_sampled_looseness(p, lane)
                                 : lane_looseness(p, lane);
  if (is_flag(c) && c->side == SIDE_TARGET)
    product_violation(p, &cut->violations[loop_edge], term_looseness(p, lane.bits), "a block's state depends on undef");
  if (lane.provenance) observe_provenance(p, cut, c, loop_edge, lane.provenance);
}

/* Any set of values is the range of some function. A pointer among them has the provenance of the first, or an
 * external one. */
static Lane any_element(Exec *x, const Carried *c, Lane first) {
  Smt *s = x->smt;
  uint32_t width = smt_width(s, first.bits);
  Term choice = undef_variable(x, (VarInfo){.name = "element", .width = width, .origin = hash_text("element")});
  Lane other = {exec_shared(x, "element", width, HINT_INT, c->set, choice, NO_TERM),
                exec_shared(x, "element.poison", 1, HINT_RARE, c->set, choice, NO_TERM), first.provenance};
  if (first.provenance) {
    Term tag = exec_shared(x, "element.tag", TAG_BITS, HINT_RARE, c->set, choice, NO_TERM);
    Term block = exec_shared(x, "element.block", EXTERNAL_BITS, HINT_BLOCK, c->set, choice, NO_TERM);
    Term is_external = exec_shared(x, "element.is_external", 1, HINT_RARE, c->set, choice, NO_TERM);
    other.provenance = smt_ite(s, is_external, provenance_of(s, smt_bool(s, false), tag, block), first.provenance);
  }
  return lane_select(s, smt_and(s, c->loose.now, smt_is_nonzero(s, choice)), other, first);
}

static uint32_t traits_of_memory(const ProductCut *cut, const Carried *c) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  bool loose =
      c->side == SIDE_TARGET && (c->location.at.local == NO_LOCAL ? mod_set->loose_shared : mod_set->loose_locals);
  return TRAIT_MOVES | TRAIT_LOCAL | TRAIT_WILD | (loose ? TRAIT_LOOSE : 0u);
}

Lane summary_carry(Product *p, ProductCut *cut, Exec *x, Carried c, Lane entry) {
  Smt *s = p->smt;
  uint32_t traits = c.storage == STORAGE_MEMORY ? traits_of_memory(cut, &c) : summary_traits(cut, &c);
  Lane any = entry;
  Hint hint = is_flag(&c) ? HINT_RARE : entry.provenance ? HINT_OFFSET : HINT_INT;
  any.bits = c.bits.now = variable(p, cut, &c, "bits", smt_width(s, entry.bits), hint);
  if (!is_flag(&c)) any.poison = c.poison.now = variable(p, cut, &c, "poison", 1, HINT_RARE);
  if (entry.provenance && traits & TRAIT_MOVES) {
    uint32_t width = traits & TRAIT_LOCAL ? BLOCK_BITS : EXTERNAL_BITS + (traits & TRAIT_SEALED ? 1 : 0);
    c.block.now = variable(p, cut, &c, "block", width, HINT_BLOCK);
    c.tag.now = variable(p, cut, &c, "tag", TAG_BITS + (traits & TRAIT_WILD ? 1 : 0), HINT_RARE);
    any.provenance = smt_concat(s, smt_zext(s, c.tag.now, TAG_BITS + 1), smt_zext(s, c.block.now, BLOCK_BITS));
  }
  if (traits & TRAIT_LOOSE) {
    c.loose.now = variable(p, cut, &c, "loose", 1, HINT_RARE);
    c.set = variable(p, cut, &c, "set", SET_BITS, HINT_INT);
    any = any_element(x, &c, any);
  }
  summary_observe(p, cut, &c, AT_ENTRY, entry);
  VEC_PUSH(p->arena, &cut->carried, c);
  return any;
}

static Carried register_lane(const Exec *x, const Edge *edge, uint32_t index, uint32_t lane) {
  const Type *type = edge->values[index].type, *scalar = type->lanes[lane].type;
  return (Carried){.side = x->side,
                   .storage = STORAGE_REGISTER,
                   .index = index,
                   .lane = lane,
                   .lane_count = type->lane_count,
                   .location.pointer = scalar->kind == TYPE_POINTER ? scalar : NULL};
}

static bool register_changes(const ProductCut *cut, const Exec *x, uint32_t index) {
  return index < x->now->frame->cfg->blocks[cut->sides[x->side].cut].phi_count ||
         summary_traits(cut, &(Carried){.side = x->side, .storage = STORAGE_REGISTER, .index = index}) & TRAIT_CHANGES;
}

static Value *carry_registers(Product *p, ProductCut *cut, Exec *x, const Edge *entry) {
  Value *values = ARENA_ARRAY(p->arena, Value, entry->value_count);
  for (uint32_t i = 0; i < entry->value_count; i++) {
    values[i] = entry->values[i];
    if (!values[i].type || !register_changes(cut, x, i)) continue;
    values[i] = exec_new_value(x, values[i].type);
    for (uint32_t k = 0; k < values[i].type->lane_count; k++)
      values[i].lanes[k] = summary_carry(p, cut, x, register_lane(x, entry, i, k), entry->values[i].lanes[k]);
  }
  return values;
}

/* The parts of a state that are plain terms. */
static Term flag_in(Exec *x, const State *state, StorageKind storage, uint32_t local) {
  if (storage == STORAGE_CAPTURED) return state->captured;
  if (storage == STORAGE_ALLOCATIONS) return state->allocations;
  if (storage == STORAGE_DEALLOCATIONS) return state->deallocations;
  Slot slot = state_slot(x, state, local);
  return storage == STORAGE_DEAD ? slot.dead : slot.escaped;
}

static Term *flag_to_edit(Exec *x, StorageKind storage, uint32_t local) {
  if (storage == STORAGE_CAPTURED) return &x->now->state.captured;
  if (storage == STORAGE_ALLOCATIONS) return &x->now->state.allocations;
  if (storage == STORAGE_DEALLOCATIONS) return &x->now->state.deallocations;
  return storage == STORAGE_DEAD ? &state_edit_slot(x, local)->dead : &state_edit_slot(x, local)->escaped;
}

static uint32_t flag_count(const CutSide *cut_side, StorageKind storage) {
  return storage >= STORAGE_CAPTURED ? 1 : cut_side->local_count;
}
static Lane flag_lane(Smt *s, Term flag) { return (Lane){.bits = flag, .poison = smt_bool(s, false)}; }

static void carry_flags(Product *p, ProductCut *cut, Exec *x) {
  for (StorageKind storage = STORAGE_DEAD; storage <= STORAGE_DEALLOCATIONS; storage++)
    for (uint32_t k = 0; k < flag_count(&cut->sides[x->side], storage); k++) {
      Carried c = {.side = x->side, .storage = storage, .index = k, .lane_count = 1};
      if (!summary_traits(cut, &c)) continue;
      Term *flag = flag_to_edit(x, storage, k);
      *flag = summary_carry(p, cut, x, c, flag_lane(p->smt, *flag)).bits;
    }
}

/* Both sides have had as many events, so both can number the iteration's from the same constant. */
static void renumber_events(ProductCut *cut, Exec *x) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  State *state = &x->now->state;
  Term key = smt_const(x->smt, EVENT_BITS, cut->key);
  if (mod_set->calls && cut->paired) state->events = key;
  if (mod_set->hidden_writes) state->last_hidden_write = key;
  if (mod_set->frees) state->last_free = key;
  if (cut->paired) float_env_forget(x, key);
  if (mod_set->syncs) state->last_sync = key;
}

static void require_same_events(Product *p, ProductCut *cut, LoopEdge loop_edge) {
  const State *a = &cut->sides[SIDE_SOURCE].states[loop_edge], *b = &cut->sides[SIDE_TARGET].states[loop_edge];
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  if (!cut->paired || !b->path) return;
  Term differ = smt_ne(p->smt, a->events, b->events);
  if (mod_set->hidden_writes)
    differ = smt_or(p->smt, differ, smt_ne(p->smt, a->last_hidden_write, b->last_hidden_write));
  if (mod_set->frees) differ = smt_or(p->smt, differ, smt_ne(p->smt, a->last_free, b->last_free));
  if (mod_set->syncs) differ = smt_or(p->smt, differ, smt_ne(p->smt, a->last_sync, b->last_sync));
  product_violation(p, &cut->violations[loop_edge], differ, "the calls are out of step");
  product_violation(p, &cut->violations[loop_edge],
                    float_env_differs(&p->runs[SIDE_SOURCE]->exec, a->float_env, b->float_env),
                    "the floating-point environment differs");
}

static void reach_cut(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge, const Edge *edge) {
  state_resume(x, &edge->state);
  x->now->inst = NULL;
  memory_reach_cut(p, cut, x, loop_edge);
  if (x->side == SIDE_SOURCE) require_same_events(p, cut, loop_edge);
}

Edge summary_enter(Product *p, ProductCut *cut, Exec *x, const Edge *entry) {
  Run *run = x->run;
  CutSide *cut_side = &cut->sides[x->side];
  if (x->function->blocks[cut_side->cut].insts[run->now.frame->cfg->blocks[cut_side->cut].phi_count].opcode ==
      INST_LANDINGPAD)
    product_refuse(p, "a loop begins with a landing pad");
  cut_side->local_count = run->locals.count;
  run->now.summaries++;
  reach_cut(p, cut, x, AT_ENTRY, entry);
  Edge any = {.values = carry_registers(p, cut, x, entry), .value_count = entry->value_count};
  carry_flags(p, cut, x);
  memory_summarise(p, cut, x);
  if (x->side == SIDE_SOURCE) idiom_summarise(p, cut, x);
  renumber_events(cut, x);
  /* Earlier iterations may have used any value, and declared any alias scope again. */
  memset(run->now.frame->used, true, x->function->reg_count * sizeof *run->now.frame->used);
  if (x->side == SIDE_SOURCE) scopes_renew_loop(x, cut->loop_pair->heads[SIDE_SOURCE]);
  any.state = cut_side->iteration = state_snapshot(x);
  return any;
}

static bool same_lanes(Value a, Value b) {
  return a.lanes == b.lanes || (a.type && b.type && !memcmp(a.lanes, b.lanes, a.type->lane_count * sizeof(Lane)));
}

static void find_changes(Product *p, ProductCut *cut, Exec *x, const Edge *any, const Edge *back) {
  const CutSide *cut_side = &cut->sides[x->side];
  const State *before = &cut_side->iteration, *after = &cut_side->states[AT_BACK];
  ModSet *mod_set = &cut->loop_pair->mod_set;
  for (uint32_t i = 0; i < any->value_count; i++)
    if (!register_changes(cut, x, i) && !same_lanes(any->values[i], back->values[i]))
      summary_add_traits(p, cut, &(Carried){.side = x->side, .storage = STORAGE_REGISTER, .index = i}, TRAIT_CHANGES);
  for (StorageKind storage = STORAGE_DEAD; storage <= STORAGE_DEALLOCATIONS; storage++)
    for (uint32_t k = 0; k < flag_count(cut_side, storage); k++)
      if (flag_in(x, before, storage, k) != flag_in(x, after, storage, k))
        summary_add_traits(p, cut, &(Carried){.side = x->side, .storage = storage, .index = k}, TRAIT_CHANGES);

  bool frees = before->last_free != after->last_free || cut_side->frees.begin < cut_side->frees.end;
  if (!cut->paired) {
    product_violation(p, &cut->violations[AT_BACK], smt_ne(p->smt, before->events, after->events),
                      "a loop that the target lacks makes calls");
    product_violation(p, &cut->violations[AT_BACK], float_env_differs(x, after->float_env, before->float_env),
                      "a loop that the target lacks changes the floating-point environment");
    for (uint32_t i = cut_side->frees.begin; i < cut_side->frees.end; i++)
      product_violation(p, &cut->violations[AT_BACK], x->run->frees.items[i].when,
                        "a loop that the target lacks frees memory");
    return;
  }
  /* Later iterations take the earlier ones' frees for a callee's, and those spare such blocks. */
  for (uint32_t i = cut_side->frees.begin; x->side == SIDE_TARGET && i < cut_side->frees.end; i++)
    product_violation(p, &cut->violations[AT_BACK],
                      smt_and(p->smt, x->run->frees.items[i].when, block_is_pinned(x, x->run->frees.items[i].block)),
                      "an iteration frees what a parameter promises to be dereferenceable");
  if (frees || before->events != after->events) summary_set(p, &mod_set->calls);
  if (before->last_hidden_write != after->last_hidden_write) summary_set(p, &mod_set->hidden_writes);
  if (frees) summary_set(p, &mod_set->frees);
  if (before->last_sync != after->last_sync) summary_set(p, &mod_set->syncs);
}

void summary_come_back(Product *p, ProductCut *cut, Exec *x, const Edge *any, const Edge *back) {
  reach_cut(p, cut, x, AT_BACK, back);
  find_changes(p, cut, x, any, back);
  memory_find_changes(p, cut, x);
  VEC_EACH (c, &cut->carried) {
    if (c->side != x->side || c->storage == STORAGE_IDIOM) continue;
    Lane lane = c->storage == STORAGE_REGISTER ? back->values[c->index].lanes[c->lane]
                : c->storage == STORAGE_CELL   ? memory_read_cell(p, cut, x, c, AT_BACK)
                                               : flag_lane(p->smt, flag_in(x, &x->now->state, c->storage, c->index));
    summary_observe(p, cut, c, AT_BACK, lane);
  }
}

void summary_finish(Product *p) {
  VEC_EACH (cut, &p->joined)
    memory_finish(p, *cut);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    product_violation(p, &p->violations, p->runs[side]->cut, "a callee's loop does not end within the bound");
    /* Whether an integer holds a local's address is read off its term, which a variable hides. */
    VEC_EACH (local, &p->runs[side]->locals)
      if (local->exposed && p->cuts.count) product_refuse(p, "the address of a local is taken as an integer");
  }
}
