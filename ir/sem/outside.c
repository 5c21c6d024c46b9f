#include "ir/sem/outside.h"

#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"
#include "ir/sem/world.h"
#include "support/hash.h"

static Term flag(Exec *x, const char *name, const char *suffix, uint32_t width, const Term key[3]) {
  return exec_shared(x, arena_printf(x->arena, "%s.%s", name, suffix), width, HINT_RARE, key[0], key[1], key[2]);
}

static bool may_be_set(Smt *s, Term flags) {
  return !smt_is_const(s, flags) || flags != smt_zero(s, smt_width(s, flags));
}

Term outside_poison(Exec *x, const char *name, uint32_t width, const Term key[3]) {
  World *world = x->world;
  if (world->options.no_outside_poison) return smt_zero(x->smt, width);
  Term poison = flag(x, name, "poison", width, key);
  if (world->modes.replay && may_be_set(x->smt, poison)) world->modes.replay->has_poison = true;
  return poison;
}

Term outside_is_undef(Exec *x, const char *name, const Term key[3]) {
  World *world = x->world;
  if (!world_outside_may_be_undef(world)) return smt_bool(x->smt, false);
  Term undef = flag(x, name, "undef", 1, key);
  if (world->modes.replay && may_be_set(x->smt, undef)) world->modes.replay->has_undef = true;
  return undef;
}

/* Reading the same thing twice gives the same terms. Each use of what was read renames the variable. */
static Term variable_for(Exec *x, const char *name, const Term key[3], uint32_t width, Hint hint) {
  uint64_t origin = hash_text(name),
           hash = hash_bytes(hash_add(origin, 2 * (uint64_t)width + x->side), key, 3 * sizeof *key);
  Term variable = (Term)map_get(&x->world->inputs->outside_undefs, hash);
  if (variable) return variable;
  variable = undef_variable(x, (VarInfo){.name = "undef", .width = width, .hint = hint, .origin = origin});
  map_put(x->arena, &x->world->inputs->outside_undefs, hash, variable);
  return variable;
}

/* With the exclusive or, the terms of addresses and branch conditions are those of the proof without undef. A replay
 * drops the bits under the mask, so that its trace can say "undef". */
Term outside_undef_in_mask(Exec *x, const char *name, const Term key[3], Term bits, Term mask) {
  Smt *s = x->smt;
  if (!may_be_set(s, mask)) return bits;
  if (x->world->modes.replay) bits = smt_and(s, bits, smt_not(s, mask));
  return smt_xor(s, bits, smt_and(s, variable_for(x, name, key, smt_width(s, bits), HINT_INT), mask));
}

/* LangRef, "Pointer Aliasing Rules": undef is associated with no address. */
static Lane wholly_undef_if(Exec *x, Term is_undef, const char *name, const Term key[3], Lane lane) {
  Smt *s = x->smt;
  if (lane.provenance) is_undef = smt_and(s, is_undef, smt_is_zero(s, lane.provenance));
  lane.bits = outside_undef_in_mask(x, name, key, lane.bits, smt_sext(s, is_undef, smt_width(s, lane.bits)));
  return lane;
}

/* The outside as a whole is a set of states, and one draw picks a state. So the bytes of one load, and the lanes of one
 * result, may depend on each other in any way. */
static Term draw_of_state(Exec *x) { return variable_for(x, "outside", (Term[3]){0}, DRAW_BITS, HINT_DRAW); }

static Term joined(Smt *s, const Term key[3]) {
  Term all = key[0];
  for (uint32_t i = 1; i < 3 && key[i]; i++)
    all = smt_concat(s, all, key[i]);
  return all;
}

static Term element_if(Exec *x, Term varies, const char *name, Hint hint, const Term key[3], Term first) {
  VarInfo info = {.name = name, .hint = hint};
  return smt_ite(x->smt, varies, undef_element(x->world, info, first, draw_of_state(x), joined(x->smt, key)), first);
}

Lane outside_lane_or_undef(Exec *x, const char *name, const Term key[3], Lane lane) {
  Smt *s = x->smt;
  Term varies = outside_is_undef(x, name, key);
  if (smt_is_false(s, varies)) return lane;
  if (x->world->modes.undef_kind == UNDEF_WHOLE) return wholly_undef_if(x, varies, name, key, lane);
  lane.bits = element_if(x, varies, name, HINT_INT, key, lane.bits);
  if (!lane.provenance) return lane;
  const char *flag_name = arena_printf(x->arena, "%s.has_no_block", name);
  Term has_no_block = element_if(x, varies, flag_name, HINT_RARE, key, smt_bool(s, false));
  lane.provenance = smt_ite(s, has_no_block, smt_zero(s, PROVENANCE_BITS), lane.provenance);
  return lane;
}

/* A set of several values can be listed so that its elements 0 and 1 differ. */
Term outside_scalar_or_undef(Exec *x, const char *name, const Term key[3], Term bits) {
  Smt *s = x->smt;
  if (x->world->modes.undef_kind == UNDEF_WHOLE) return outside_lane_or_undef(x, name, key, (Lane){.bits = bits}).bits;
  Term varies = outside_is_undef(x, name, key);
  if (smt_is_false(s, varies)) return bits;
  Term second = undef_element(x->world, (VarInfo){.name = name}, bits, smt_const(s, DRAW_BITS, 1), joined(s, key));
  return element_if(x, smt_and(s, varies, smt_ne(s, second, bits)), name, HINT_INT, key, bits);
}

static Term draw_of_byte(Exec *x, const Term key[3], bool has_own_draw) {
  return has_own_draw ? variable_for(x, "outside", key, DRAW_BITS, HINT_DRAW) : draw_of_state(x);
}

Term outside_byte_or_undef(Exec *x, const Term key[3], Term bits, bool has_own_draw) {
  Smt *s = x->smt;
  if (!has_own_draw || x->world->modes.undef_kind == UNDEF_WHOLE)
    return outside_lane_or_undef(x, "memory", key, (Lane){.bits = bits}).bits;
  Term draw = draw_of_byte(x, key, has_own_draw);
  Term element = undef_element(x->world, (VarInfo){.name = "memory"}, bits, draw, joined(s, key));
  return smt_ite(s, outside_is_undef(x, "memory", key), element, bits);
}

/* A set of scalars that holds poison is the same as poison. So a source that loads only scalars behaves as if the byte
 * were poison in every element, and a target can only do worse with that. */
Term outside_byte_poison(Exec *x, uint32_t width, const Term key[3], bool has_own_draw) {
  Smt *s = x->smt;
  World *world = x->world;
  Term poison = outside_poison(x, "memory", width, key);
  if (!world->survey.source_loads_lanes || world->modes.undef_kind == UNDEF_WHOLE || world->options.no_outside_poison)
    return poison;
  Term varies = outside_is_undef(x, "memory", key);
  if (smt_is_false(s, varies)) return poison;
  VarInfo info = {.name = "memory.poison", .hint = HINT_RARE};
  Term element = undef_element(world, info, poison, draw_of_byte(x, key, has_own_draw), joined(s, key));
  return smt_ite(s, varies, element, poison);
}

Lane outside_pointer_or_undef(Exec *x, const char *name, const Term key[3], const Type *type, const Footprint *known) {
  Smt *s = x->smt;
  Lane pointer = pointer_from_outside(x, type, name, key, known);
  const char *set_name = arena_printf(x->arena, "%s.pointer", name);
  if (x->world->modes.undef_kind == UNDEF_WHOLE) return outside_lane_or_undef(x, set_name, key, pointer);
  Term varies = outside_is_undef(x, set_name, key);
  if (smt_is_false(s, varies)) return pointer;
  Term draw = draw_of_state(x);
  Lane other = pointer_from_outside(x, type, set_name, (Term[3]){joined(s, key), draw}, known);
  Term is_other = smt_and(s, varies, smt_is_nonzero(s, draw));
  pointer.provenance = smt_ite(s, is_other, other.provenance, pointer.provenance);
  pointer.bits = element_if(x, varies, set_name, HINT_OFFSET, key, pointer.bits);
  return pointer;
}

Term outside_poison_by_draw(Exec *x, const char *name, const Term key[3]) {
  Term poison = outside_poison(x, name, 1, key);
  if (x->world->modes.undef_kind == UNDEF_WHOLE || x->world->options.no_outside_poison) return poison;
  Term varies = outside_is_undef(x, name, key);
  if (smt_is_false(x->smt, varies)) return poison;
  return element_if(x, varies, arena_printf(x->arena, "%s.poison", name), HINT_RARE, key, poison);
}
