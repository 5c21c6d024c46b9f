#include "ir/sem/outside.h"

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
static Term variable_for(Exec *x, const char *name, const Term key[3], uint32_t width) {
  uint64_t origin = hash_text(name),
           hash = hash_bytes(hash_add(origin, 2 * (uint64_t)width + x->side), key, 3 * sizeof *key);
  Term variable = (Term)map_get(&x->world->inputs->outside_undefs, hash);
  if (variable) return variable;
  variable = undef_variable(x, (VarInfo){.name = "undef", .width = width, .origin = origin});
  map_put(x->arena, &x->world->inputs->outside_undefs, hash, variable);
  return variable;
}

Term outside_make_undef(Exec *x, const char *name, const Term key[3], Term bits, Term mask) {
  if (!may_be_set(x->smt, mask)) return bits;
  return undef_in_bits(x, bits, variable_for(x, name, key, smt_width(x->smt, bits)), mask);
}

Term outside_undef_bits(Exec *x, const char *name, uint32_t width, const Term key[3]) {
  World *world = x->world;
  if (!world->modes.undef_by_bit || !world_outside_may_be_undef(world))
    return smt_sext(x->smt, outside_is_undef(x, name, key), width);
  Term mask = flag(x, name, "undef_bits", width, key);
  if (world->modes.replay && may_be_set(x->smt, mask)) world->modes.replay->has_undef = true;
  return mask;
}

/* LangRef, "Pointer Aliasing Rules": undef is associated with no address. A pointer that is undef in some bits may
 * be an undef offset from one that is. */
Lane outside_lane_or_undef(Exec *x, const char *name, Lane lane, const Term key[3]) {
  Smt *s = x->smt;
  uint32_t width = smt_width(s, lane.bits);
  Term mask = outside_undef_bits(x, name, width, key);
  if (!may_be_set(s, mask)) return lane;
  if (lane.provenance && !x->world->modes.undef_by_bit)
    mask = smt_sext(s, smt_and(s, smt_sign(s, mask), smt_is_zero(s, lane.provenance)), width);
  lane.bits = outside_make_undef(x, name, key, lane.bits, mask);
  return lane;
}

Lane outside_lane(Exec *x, const char *name, Lane lane, const Term key[3]) {
  lane = outside_lane_or_undef(x, name, lane, key);
  lane.poison = outside_poison(x, name, 1, key);
  return lane;
}
