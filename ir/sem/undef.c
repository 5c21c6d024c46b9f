#include "ir/sem/undef.h"

#include "ir/sem/memory/bit_poison.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "support/hash.h"

/* Literal undef and frozen poison have one origin, since passes turn each into the other. */
static VarInfo anything(const char *name, uint32_t width) {
  return (VarInfo){.name = name, .width = width, .origin = hash_text("undef")};
}

Term undef_variable(Exec *x, VarInfo info) {
  info.kind = x->side == SIDE_SOURCE ? VAR_SOURCE_UNDEF : VAR_TARGET_UNDEF;
  return smt_var(x->smt, info);
}

Term exec_undef(Exec *x, uint32_t width) { return undef_variable(x, anything("undef", width)); }

/* In a model, the elements that nothing has looked at are the first one again. */
Term undef_element(World *world, VarInfo info, Term first, Term draw, Term key) {
  Smt *s = world->smt;
  info.name = arena_printf(world->arena, "%s.element", info.name);
  info.width = smt_width(s, first);
  info.plain_is_argument = true;
  return smt_ite(s, smt_is_zero(s, draw), first, world_input(world, info, first, draw, key));
}

/* The source's terms can hold the target's undefs, through the result of a pure call. Those are not its to rename. */
static uint32_t own_undefs(const Exec *x) { return x->side == SIDE_SOURCE ? VAR_SOURCE_UNDEF : VAR_TARGET_UNDEF; }

bool undef_in_lanes(const Smt *s, const Lane *lanes, uint32_t count) {
  uint32_t kinds = 0;
  for (const Lane *lane = lanes; lane < lanes + count; lane++)
    kinds |=
        smt_kinds(s, lane->bits) | smt_kinds(s, lane->poison) | (lane->provenance ? smt_kinds(s, lane->provenance) : 0);
  return kinds & VAR_ANY_UNDEF;
}

bool undef_ties_lanes(const Smt *s, Value value) {
  if (value.type->lane_count < 2 || !undef_in_lanes(s, value.lanes, value.type->lane_count)) return false;
  Arena scratch = {0};
  Map seen = {0};
  bool tied = false;
  for (uint32_t i = 0; i < value.type->lane_count && !tied; i++) {
    TermVec variables = smt_variables(s, &scratch, &value.lanes[i].bits, 1, VAR_ANY_UNDEF);
    VEC_EACH (variable, &variables) {
      tied |= map_get(&seen, *variable) != 0;
      map_put(&scratch, &seen, *variable, 1);
    }
  }
  arena_free(&scratch);
  return tied;
}

typedef enum { AS_UNDEF, AS_CHOICE, AS_SAMPLE, AS_ZERO, AS_ONES } Renaming;

static Term replacement(Exec *x, Term variable, Renaming how) {
  VarInfo info = *smt_var_info(x->smt, variable);
  if (how == AS_ZERO) return smt_zero(x->smt, info.width);
  if (how == AS_ONES) return smt_ones(x->smt, info.width);
  Term fresh = how == AS_CHOICE ? run_choose(x, info) : undef_variable(x, info);
  if (how == AS_SAMPLE) map_put(x->arena, &x->world->inputs->samples, fresh, 1);
  return fresh;
}

/* `renamed` grows in `arena`. */
static void rename_in(Exec *x, Arena *arena, Map *renamed, Term *const *terms, uint32_t count, Renaming how) {
  Smt *s = x->smt;
  Arena scratch = {0};
  TermVec roots = {0};
  for (uint32_t i = 0; i < count; i++)
    if (*terms[i] && smt_kinds(s, *terms[i]) & own_undefs(x)) VEC_PUSH(&scratch, &roots, *terms[i]);
  if (!roots.count) return;

  uint64_t known = renamed->count;
  /* In their order, by which the two sides' variables can be matched. */
  TermVec variables = smt_variables(s, &scratch, roots.items, roots.count, own_undefs(x));
  VEC_EACH (t, &variables)
    if (!map_get(renamed, *t)) map_put(arena, renamed, *t, replacement(x, *t, how));
  for (uint32_t i = 0; i < count; i++)
    if (*terms[i]) *terms[i] = smt_substitute(s, arena, renamed, *terms[i], own_undefs(x));
  /* Each use can double a value, so this is where a run outgrows any solver. */
  enum { LARGEST_UNDEF_VALUE = 20000, MOST_TERMS_WITH_UNDEF_INPUTS = 400000 };
  bool has_too_many_terms = x->world->modes.undef_inputs && smt_term_count(s) > MOST_TERMS_WITH_UNDEF_INPUTS;
  if (renamed->count - known > LARGEST_UNDEF_VALUE || has_too_many_terms) run_exhaust(x, "too many uses of undef");
  arena_free(&scratch);
}

static void rename_terms(Exec *x, Term *const *terms, uint32_t count, Renaming how) {
  Arena scratch = {0};
  rename_in(x, &scratch, &(Map){0}, terms, count, how);
  arena_free(&scratch);
}

void undef_rename(Exec *x, Term *const *terms, uint32_t count) { rename_terms(x, terms, count, AS_UNDEF); }

void undef_rename_with(Exec *x, Map *renaming, Term *const *terms, uint32_t count) {
  rename_in(x, x->arena, renaming, terms, count, AS_UNDEF);
}

static Lane element(Exec *x, Lane lane, Renaming how) {
  rename_terms(x, (Term *[]){&lane.bits, &lane.poison, &lane.provenance}, 3, how);
  return lane;
}

Lane undef_first_element(Exec *x, Lane lane) { return element(x, lane, AS_ZERO); }

static Term elements_differ(Exec *x, Lane a, Lane b, Renaming how) {
  Smt *s = x->smt;
  a = element(x, a, how);
  b = element(x, b, how);
  Term differ = smt_or(s, smt_ne(s, a.bits, b.bits), smt_ne(s, a.poison, b.poison));
  return a.provenance ? smt_or(s, differ, smt_ne(s, a.provenance, b.provenance)) : differ;
}

Term undef_lanes_differ(Exec *x, Lane a, Lane b) {
  return smt_or(x->smt, elements_differ(x, a, b, AS_ZERO), elements_differ(x, a, b, AS_ONES));
}

static Lane *rename_lanes(Exec *x, const Lane *lanes, uint32_t count, Renaming how) {
  Lane *copy = arena_copy(x->arena, lanes, count * sizeof *lanes);
  Term **terms = ARENA_ARRAY(x->arena, Term *, 3 * (size_t)count), **next = terms;
  for (Lane *lane = copy; lane < copy + count; lane++) {
    *next++ = &lane->bits;
    *next++ = &lane->poison;
    *next++ = &lane->provenance;
  }
  rename_terms(x, terms, 3 * count, how);
  return copy;
}

static Value rename_value(Exec *x, Value value, Renaming how) {
  if (!undef_in_lanes(x->smt, value.lanes, value.type->lane_count)) return value;
  return (Value){value.type, rename_lanes(x, value.lanes, value.type->lane_count, how)};
}

Value undef_use(Exec *x, Value value) {
  if (x->run->bit_poison.count && undef_in_lanes(x->smt, value.lanes, value.type->lane_count))
    return bit_poison_use(x, value);
  return rename_value(x, value, AS_UNDEF);
}

Lane undef_use_lane(Exec *x, Lane lane) {
  return undef_in_lanes(x->smt, &lane, 1) ? *rename_lanes(x, &lane, 1, AS_UNDEF) : lane;
}
Value undef_fix(Exec *x, Value value) { return rename_value(x, value, AS_CHOICE); }

Term undef_fix_term(Exec *x, Term t) {
  rename_terms(x, (Term *[]){&t}, 1, AS_CHOICE);
  return t;
}

/* A set has more than one element exactly when a sample of it can differ from its first element. A sample
 * occurs only in UB, so it may be picked last, as undef is. The source's can then follow the target's draws. */
Lane undef_require_defined_lane(Exec *x, Lane lane, Term enabled, const char *why) {
  Smt *s = x->smt;
  Term varies = smt_bool(s, false);
  if (undef_in_lanes(s, &lane, 1)) {
    Lane first = undef_first_element(x, lane), second = *rename_lanes(x, &lane, 1, AS_SAMPLE);
    varies = smt_op(s, lane.bits) == OP_VAR && first.bits != second.bits ? smt_bool(s, true)
                                                                         : smt_ne(s, first.bits, second.bits);
    /* Two pointers to one place are one value, whichever parameters they are based on. */
    if (lane.provenance)
      varies =
          smt_or(s, varies, smt_ne(s, provenance_block(s, first.provenance), provenance_block(s, second.provenance)));
    varies = smt_or(s, varies, smt_ne(s, first.poison, second.poison));
    x->run->unsteady = smt_or(s, x->run->unsteady, smt_and(s, smt_and(s, run_reached(x), enabled), varies));
    lane = first;
  }
  run_fail_if(x, smt_and(s, enabled, smt_or(s, lane.poison, varies)), why);
  lane.poison = smt_and(s, lane.poison, smt_not(s, enabled));
  return lane;
}

Value undef_require_defined(Exec *x, Value value, Term enabled, const char *why) {
  Value r = {value.type, ARENA_ARRAY(x->arena, Lane, value.type->lane_count)};
  for (uint32_t i = 0; i < value.type->lane_count; i++)
    r.lanes[i] = undef_require_defined_lane(x, value.lanes[i], enabled, why);
  return r;
}

/* LangRef, 'freeze': an arbitrary but fixed value in place of undef or poison, lane by lane.
 * A pointer made that way points to no block. */
Value sem_freeze(Exec *x, Value value) {
  Smt *s = x->smt;
  Value fixed = undef_fix(x, value), r = exec_new_value(x, value.type);
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    Lane lane = fixed.lanes[i];
    if (!smt_is_false(s, lane.poison)) r.lanes[i].bits = run_choose(x, anything("freeze", smt_width(s, lane.bits)));
    r.lanes[i] = lane_select(s, lane.poison, r.lanes[i], lane);
    r.lanes[i].poison = smt_bool(s, false);
  }
  return r;
}
