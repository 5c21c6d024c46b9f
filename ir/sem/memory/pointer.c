#include "ir/sem/memory/pointer.h"

#include "ir/sem/instruction.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/exposure.h"
#include "ir/sem/memory/permission.h"

Lane pointer_null(Exec *x, const Type *type) {
  return (Lane){smt_zero(x->smt, type->bits), smt_bool(x->smt, false), smt_zero(x->smt, PROVENANCE_BITS)};
}

Lane pointer_to_global(Exec *x, const Global *global) {
  Smt *s = x->smt;
  Lane pointer = pointer_null(x, global->type);
  if (global->index >= FIRST_SEALED / 2) run_exhaust(x, "too many globals");
  Term provenance = smt_const(s, PROVENANCE_BITS, block_of_global(x->world, global));
  Term missing = smt_bool(s, false);
  if (block_global_side(x, global)->may_be_null)
    missing =
        exec_shared(x, arena_printf(x->arena, "@%s is missing", global->name), 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  pointer.provenance = smt_ite(s, missing, pointer.provenance, provenance);
  return pointer;
}

static Term part(Exec *x, const char *name, const char *suffix, VarInfo info, const Term key[3]) {
  info.name = arena_printf(x->arena, "%s.%s", name, suffix);
  return world_input(x->world, info, key[0], key[1], key[2]);
}

static Term tag_from_outside(Exec *x, const char *name, const Term key[3], Term parameters) {
  Smt *s = x->smt;
  Term tag = smt_zero(s, TAG_BITS);
  if (smt_is_true(s, smt_is_zero(s, parameters))) return tag;
  Term wanted = part(x, name, "tag", (VarInfo){.width = TAG_BITS, .hint = HINT_RARE}, key);
  for (uint32_t i = 0; i < run_source(x)->param_count; i++)
    if (permission_tracks(x, i))
      tag = smt_ite(s, smt_and(s, smt_bit(s, parameters, i), tag_is(s, wanted, i)), smt_const(s, TAG_BITS, i + 1), tag);
  return tag;
}

/* An empty local may have the name of another, which then comes later and prevails. Otherwise the order is that of the
 * blocks, which the two sides can have in common. */
static bool comes_after(Smt *s, const Local *a, const Local *b) {
  bool a_is_empty = smt_is_true(s, smt_is_zero(s, a->size)), b_is_empty = smt_is_true(s, smt_is_zero(s, b->size));
  return a_is_empty != b_is_empty ? b_is_empty : a->block > b->block;
}

static IndexVec locals_in(Exec *x, const Footprint *reach) {
  const Local *locals = x->run->locals.items;
  IndexVec found = {0};
  for (uint32_t k = 0; reach && k < reach->local_count; k++) {
    if (smt_is_false(x->smt, reach->locals[k])) continue;
    VEC_PUSH(x->arena, &found, k);
    for (uint32_t *at = &VEC_LAST(&found); at > found.items && comes_after(x->smt, &locals[at[-1]], &locals[k]); at--)
      at[0] = at[-1], at[-1] = k;
  }
  return found;
}

Lane pointer_from_outside(Exec *x, const Type *type, const char *name, const Term key[3], const Footprint *reach) {
  Smt *s = x->smt;
  uint64_t plain = x->pair->global_count + run_source(x)->param_count + 1;
  Term block = part(x, name, "block", (VarInfo){.width = EXTERNAL_BITS, .hint = HINT_BLOCK, .typical = plain}, key);
  Term offset = part(x, name, "offset", (VarInfo){.width = type->bits, .hint = HINT_OFFSET}, key);
  Term tag = reach ? tag_from_outside(x, name, key, reach->parameters) : smt_zero(s, TAG_BITS);
  Term provenance = provenance_of(s, smt_bool(s, false), tag, block);
  IndexVec locals = locals_in(x, reach);
  for (uint32_t i = 0; i < locals.count; i++) {
    uint32_t k = locals.items[i];
    Term wanted = part(x, name, "local", (VarInfo){.width = BLOCK_BITS, .hint = HINT_RARE}, key);
    /* The top bit is turned over, so that the names of locals are small numbers. */
    Term named = smt_eq(s, smt_xor(s, wanted, smt_int_min(s, BLOCK_BITS)), x->run->locals.items[k].name);
    provenance = smt_ite(s, smt_and(s, reach->locals[k], named),
                         smt_const(s, PROVENANCE_BITS, x->run->locals.items[k].block), provenance);
  }
  return (Lane){offset, smt_bool(s, false), provenance};
}

/* The constant blocks that a block term can come to, and whether it can be any external one. */
typedef struct {
  IndexVec constants;
  bool external;
} Targets;

static void add_target(Exec *x, Targets *targets, Map *seen, uint32_t id) {
  uint64_t key = (uint64_t)1 << 32 | id;
  if (map_get(seen, key)) return;
  map_put(x->arena, seen, key, 1);
  VEC_PUSH(x->arena, &targets->constants, id);
}

/* A term of no telling shape can be any block within its bounds. */
static void add_all_targets(Exec *x, Targets *targets, Map *seen, Term block) {
  uint64_t low, high;
  smt_bounds(x->smt, block, &low, &high);
  targets->external |= low < FIRST_SEALED;
  for (uint32_t i = 0; high >= FIRST_SEALED && low < FIRST_LOCAL && i < x->pair->global_count; i++)
    if (block_of_global(x->world, x->pair->globals[i]) >= FIRST_SEALED) add_target(x, targets, seen, FIRST_SEALED + i);
  if (high < FIRST_LOCAL) return;
  VEC_EACH (local, &x->run->locals)
    if (low <= local->block && local->block <= high && local->kind != LOCAL_SHADOW)
      add_target(x, targets, seen, local->block);
}

static const Targets *targets_of(Exec *x, Term provenance) {
  Smt *s = x->smt;
  Targets *targets = map_get_pointer(&x->run->caches.targets, provenance);
  if (targets) return targets;
  map_put_pointer(x->arena, &x->run->caches.targets, provenance, targets = ARENA_NEW(x->arena, Targets));
  Map seen = {0};
  TermVec work = {0};
  VEC_PUSH(x->arena, &work, provenance);
  while (work.count) {
    Term t = VEC_POP(&work);
    uint64_t id;
    if (map_get(&seen, t)) continue;
    map_put(x->arena, &seen, t, 1);
    if (smt_op(s, t) != OP_ITE) t = smt_trunc(s, t, BLOCK_BITS);
    if (smt_op(s, t) == OP_ITE) {
      VEC_PUSH(x->arena, &work, smt_arg(s, t, 2));
      VEC_PUSH(x->arena, &work, smt_arg(s, t, 1));
    } else if (smt_get_u64(s, t, &id)) {
      add_target(x, targets, &seen, (uint32_t)id);
    } else {
      add_all_targets(x, targets, &seen, t);
    }
  }
  return targets;
}

/* The external block, where the provenance names one. Which local the outside picks otherwise depends on the source's
 * choices, and nothing could be assumed of a block that did. */
static Term external_block(Smt *s, Term provenance) {
  for (Term t = provenance;;) {
    if (smt_op(s, t) != OP_ITE) t = smt_trunc(s, t, BLOCK_BITS);
    uint64_t id;
    uint32_t arm = smt_op(s, t) == OP_ITE ? 1 : 3;
    while (arm < 3 && !(smt_get_u64(s, smt_arg(s, t, arm), &id) && id & FIRST_LOCAL))
      arm++;
    if (arm == 3) return smt_zext(s, smt_trunc(s, t, EXTERNAL_BITS), BLOCK_BITS);
    t = smt_arg(s, t, 3 - arm);
  }
}

PlaceVec pointer_places(Exec *x, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  const Targets *targets = targets_of(x, pointer.provenance);
  Term block = provenance_block(s, pointer.provenance), elsewhere = smt_bool(s, true);
  Place place = {.offset = smt_resize(s, smt_trunc(s, pointer.bits, type->index_bits), x->world->offset_bits, false),
                 .tag = provenance_tag(s, pointer.provenance),
                 .align = 1};
  PlaceVec places = {0};
  VEC_EACH (id, &targets->constants) {
    place.local = *id >= FIRST_LOCAL ? (uint32_t)map_get(&x->run->locals_by_block, *id) - 1 : NO_LOCAL;
    if ((targets->external && *id < FIRST_SEALED) || (*id >= FIRST_LOCAL && place.local == NO_LOCAL)) continue;
    place.block = smt_const(s, BLOCK_BITS, *id);

    place.when = smt_eq(s, block, place.block);
    elsewhere = smt_and(s, elsewhere, smt_not(s, place.when));
    if (!smt_is_false(s, place.when)) VEC_PUSH(x->arena, &places, place);
  }
  if (targets->external || !places.count) {
    place.when = elsewhere;
    place.block = external_block(s, pointer.provenance);
    place.local = NO_LOCAL;
    VEC_PUSH(x->arena, &places, place);
  }
  return places;
}

Term pointer_is_in_frame(Exec *x, const Type *type, Lane pointer) {
  Term inside = smt_bool(x->smt, false);
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL && local_is_on_stack(&x->run->locals.items[place->local]) &&
        x->run->locals.items[place->local].frame == x->now->frame)
      inside = smt_or(x->smt, inside, place->when);
  return inside;
}

bool pointer_null_is_valid(const Exec *x, const Type *type) {
  return type->address_space || x->function->attrs.flags & FN_NULL_IS_VALID;
}

Term pointer_is_bare_address(Exec *x, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  Term has_no_block = smt_is_zero(s, provenance_block(s, pointer.provenance));
  return pointer_null_is_valid(x, type) ? has_no_block
                                        : smt_and(s, has_no_block, provenance_wild(s, pointer.provenance));
}

/* Without inttoptr or a valid null, every pointer keeps its block, and this adds nothing to the formula.
 * The block is the one that holds the byte at `distance` from the pointer. */
static Lane resolve(Exec *x, const Type *type, Lane pointer, Term distance, bool needs_life) {
  Smt *s = x->smt;
  Term loose = pointer_is_bare_address(x, type, pointer);
  if (smt_is_false(s, loose)) return pointer;

  Term address = smt_add(s, smt_trunc(s, pointer.bits, type->index_bits), distance);
  Term tag = provenance_tag(s, pointer.provenance);
  Place owner = {.block = external_owner(x->world, address, type), .local = NO_LOCAL};
  Lane found = {smt_sub(s, pointer.bits, block_base(x, &owner, type)), pointer.poison,
                provenance_of(s, smt_bool(s, true), tag, owner.block)};
  Term is_taken = smt_bool(s, false);
  for (uint32_t k = 0; k < x->run->locals.count; k++) {
    /* A callee that holds a pointer may hand its address back as an integer. */
    Term exposed = x->run->locals.items[k].exposed ? smt_bool(s, true)
                   : x->world->survey.has_inttoptr ? state_slot(x, &x->now->state, k).escaped
                                                   : smt_bool(s, false);
    if (smt_is_false(s, exposed)) continue;
    Place local = local_place(x, k, NO_TERM);
    Lane inside = {smt_sub(s, pointer.bits, block_base(x, &local, type)), pointer.poison,
                   provenance_of(s, smt_bool(s, true), tag, local.block)};
    Term offset = smt_add(s, smt_trunc(s, inside.bits, type->index_bits), distance);
    Term within = smt_ult(s, smt_zext(s, offset, x->world->offset_bits), block_size(x, &local, type));
    Term alive = block_is_alive(x, &x->now->state, &local), chosen = alive;
    /* A dead local may share its address with a live one, which comes first. */
    if (!needs_life) chosen = smt_or(s, alive, smt_and(s, x->run->locals.items[k].exists, smt_not(s, is_taken)));
    found = lane_select(s, smt_and(s, smt_and(s, within, exposed), chosen), inside, found);
    is_taken = smt_or(s, is_taken, smt_and(s, smt_and(s, within, exposed), alive));
  }
  return lane_select(s, loose, found, pointer);
}

PlaceVec pointer_resolve(Exec *x, const Type *type, Lane pointer) {
  return pointer_places(x, type, resolve(x, type, pointer, smt_zero(x->smt, type->index_bits), true));
}

Lane pointer_resolve_step(Exec *x, const Type *type, Lane pointer, Term lowest) {
  return resolve(x, type, pointer, lowest, false);
}

/* Replaces the address bits, and keeps any above them. */
static Term with_low_bits(Smt *s, Term bits, Term low) {
  uint32_t width = smt_width(s, low), spare = smt_width(s, bits) - width;
  return spare ? smt_concat(s, smt_extract(s, bits, width, spare), low) : low;
}

static Term base_of(Exec *x, const Type *type, Lane pointer) {
  Term base = NO_TERM;
  PlaceVec places = pointer_places(x, type, pointer);
  for (const Place *place = places.items + places.count; place-- > places.items;) {
    Term here = block_base(x, place, type);
    base = base ? smt_ite(x->smt, place->when, here, base) : here;
  }
  return base;
}

Term pointer_address(Exec *x, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  return smt_add(s, smt_trunc(s, base_of(x, type, pointer), type->index_bits),
                 smt_trunc(s, pointer.bits, type->index_bits));
}

Term pointer_bits(Exec *x, const Type *type, Lane pointer) {
  Term high = type->bits > type->index_bits ? smt_xor(x->smt, pointer.bits, base_of(x, type, pointer)) : pointer.bits;
  return with_low_bits(x->smt, high, pointer_address(x, type, pointer));
}

Lane pointer_move(Exec *x, const Type *type, Lane pointer, Term distance) {
  Smt *s = x->smt;
  pointer.bits = with_low_bits(s, pointer.bits, smt_add(s, smt_trunc(s, pointer.bits, type->index_bits), distance));
  return pointer;
}

/* No block is at address 0 or wraps, so a pointer within one is not null, wherever the block lies. */
Term pointer_is_null(Exec *x, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  Term null = smt_bool(s, false);
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places) {
    Term here = smt_is_zero(s, place->offset);
    Term in_null = smt_is_zero(s, place->block);
    bool inside = !type->address_space && !(run_source(x)->attrs.flags & FN_NULL_IS_VALID) &&
                  smt_is_true(s, smt_ule(s, place->offset, block_size(x, place, type)));
    if (inside)
      here = smt_and(s, here, in_null);
    else if (!smt_is_true(s, in_null))
      here = smt_is_zero(
          s, smt_trunc(
                 s, smt_add(s, smt_resize(s, block_base(x, place, type), x->world->offset_bits, false), place->offset),
                 type->index_bits));
    null = smt_or(s, null, smt_and(s, place->when, here));
  }
  return null;
}

Term pointer_is_aligned(Exec *x, const Type *type, Lane pointer, uint64_t align) {
  Term aligned = smt_bool(x->smt, true);
  PlaceVec places = align > 1 ? pointer_places(x, type, pointer) : (PlaceVec){0};
  VEC_EACH (place, &places)
    aligned = smt_and(x->smt, aligned, smt_implies(x->smt, place->when, block_is_aligned(x, place, type, align)));
  return aligned;
}

static bool is_literal_null(Smt *s, Lane pointer) {
  return smt_is_true(s, smt_is_zero(s, pointer.bits)) &&
         smt_is_true(s, smt_is_zero(s, provenance_block(s, pointer.provenance)));
}

static Term compare_offsets(Smt *s, const Type *type, IntPredicate predicate, Lane a, Lane b) {
  return sem_compare_bits(s, predicate, smt_trunc(s, a.bits, type->index_bits), smt_trunc(s, b.bits, type->index_bits));
}

Term pointer_compare(Exec *x, const Type *type, IntPredicate predicate, Lane a, Lane b) {
  Smt *s = x->smt;
  bool equality = predicate == ICMP_EQ || predicate == ICMP_NE;
  if (equality && (is_literal_null(s, a) || is_literal_null(s, b))) {
    Lane other = is_literal_null(s, b) ? a : b;
    permission_compare_with_null(x, type, other);
    Term null = pointer_is_null(x, type, other);
    /* The environment gives no other pointer at address 0 than null. Where null can be accessed, LLVM takes every
     * pointer that equals it for it. */
    Term strayed = smt_and(s, null, smt_is_nonzero(s, other.bits));
    exec_approximate_if(x, smt_and(s, strayed, compare_is_plain_null(x, type, other)),
                        "a pointer that has strayed to null");
    return predicate == ICMP_EQ ? null : smt_not(s, null);
  }
  permission_compare(x, type, predicate, a, b);
  if (equality && provenance_block(s, a.provenance) == provenance_block(s, b.provenance))
    return compare_offsets(s, type, predicate, a, b);
  Term left = pointer_address(x, type, a), right = pointer_address(x, type, b);
  VEC_PUSH(x->arena, &x->run->compared, left);
  VEC_PUSH(x->arena, &x->run->compared, right);
  return sem_compare_bits(s, predicate, left, right);
}

void pointer_expose(Exec *x, const Type *type, Lane pointer) {
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL) x->run->locals.items[place->local].exposed = x->run->exposes_locals = true;
}

/* A load hides how its value was computed. So such an integer is marked by an origin without bits. */
void pointer_note_stored(Exec *x, Value value) {
  static const Lane mixed = {0};
  const Inst *inst = x->now->inst;
  for (uint32_t i = 0; x->run->caches.round_trips.count && i < value.type->lane_count; i++) {
    Term bits = value.lanes[i].bits;
    if (value.lanes[i].provenance || smt_is_const(x->smt, bits) || !map_get(&x->run->caches.round_trips, bits))
      continue;
    if (inst->opcode == INST_STORE && exposure_mixes_values(x, inst))
      map_put_pointer(x->arena, &x->run->caches.round_trips, bits, &mixed);
  }
}

/* The pointer whose address the integer is, or NULL. A constant, as in a replay, may equal an address by chance. So it
 * stands only for a pointer into a live block, which is the block that it would find anyway. */
static const Lane *origin_of(Exec *x, const Inst *inst, const Type *type, Term bits) {
  Smt *s = x->smt;
  const Lane *origin = map_get_pointer(&x->run->caches.round_trips, bits);
  if (origin && !smt_is_const(s, bits) && (!origin->bits || exposure_mixes_values(x, inst))) {
    if (x->side == SIDE_SOURCE) exec_approximate_if(x, smt_bool(s, true), "addresses that cancel out");
    return NULL;
  }
  if (!origin || !smt_is_const(s, bits)) return origin;
  PlaceVec places = pointer_places(x, type, *origin);
  return places.count == 1 && smt_is_true(s, access_is_possible(x, type, places.items, access_bytes(x, 1))) ? origin
                                                                                                            : NULL;
}

/* LangRef, "Pointer Aliasing Rules": the result is based on the pointers that went into the integer. Where the
 * integer is exactly one pointer's address, that is the one; otherwise it is whichever block lies there, and it may be
 * based on any parameter whose address is out. */
static Lane from_integer(Exec *x, const Inst *inst, const Type *type, Term bits) {
  Smt *s = x->smt;
  const Lane *origin = origin_of(x, inst, type, bits);
  if (origin) {
    PlaceVec places = pointer_places(x, type, *origin);
    VEC_EACH (place, &places)
      if (place->local != NO_LOCAL) x->run->locals.items[place->local].shown = true;
    /* The result is based on that pointer alone, though here it may find a block where that one has none. */
    if (x->side == SIDE_SOURCE) {
      Term has_no_block = smt_is_zero(s, provenance_block(s, origin->provenance));
      Term finds_nothing = smt_and(s, has_no_block, smt_not(s, pointer_is_bare_address(x, type, *origin)));
      exec_approximate_if(x, smt_and(s, finds_nothing, smt_is_nonzero(s, origin->bits)),
                          "which objects an integer can point to");
    }
    return (Lane){origin->bits, smt_bool(s, false), smt_or(s, origin->provenance, smt_int_min(s, PROVENANCE_BITS))};
  }
  /* The integer 0 gives null, as the constant folder has it. */
  Term wild = pointer_null_is_valid(x, type) ? smt_bool(s, false) : smt_is_nonzero(s, bits);
  Term out = x->now->state.captured;
  out = smt_ite(s, smt_is_zero(s, bits), smt_zero(s, smt_width(s, out)), out);
  Term tag = tag_from_outside(x, "inttoptr", (Term[]){bits, NO_TERM, NO_TERM}, out);
  if (x->side == SIDE_TARGET && run_checked(x)->attrs.excluded & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER))
    exec_approximate_if(x, smt_and(s, smt_is_nonzero(s, out), smt_is_zero(s, tag)), "what an integer is based on");
  return (Lane){bits, smt_bool(s, false), provenance_of(s, wild, tag, smt_zero(s, BLOCK_BITS))};
}

/* LangRef, 'addrspacecast': the target says what it does, but both pointers refer to one location. */
static Lane cast_address_space(Exec *x, const Type *from, const Type *to, Lane pointer) {
  Smt *s = x->smt;
  /* An address without a block, such as null, may turn into any other. */
  Term loose = smt_is_zero(s, provenance_block(s, pointer.provenance));
  const char *name = arena_printf(x->arena, "addrspacecast.%u.%u", from->address_space, to->address_space);
  Term mapped = exec_shared(x, name, to->bits, HINT_RARE, pointer.bits, NO_TERM, NO_TERM);
  pointer.bits = smt_ite(s, loose, mapped, smt_resize(s, smt_trunc(s, pointer.bits, from->index_bits), to->bits, true));
  return pointer;
}

/* The two refer to one location only "if the address space conversion is legal". Not every object need lie in every
 * address space. The locals have one answer, since each side numbers its own. */
static Term cast_is_illegal(Exec *x, const Type *to, Lane pointer) {
  Smt *s = x->smt;
  Term block = provenance_block(s, pointer.provenance);
  Term object = smt_ite(s, smt_sign(s, block), smt_ones(s, BLOCK_BITS), block);
  const char *name = arena_printf(x->arena, "is outside address space %u", to->address_space);
  return smt_and(s, smt_is_nonzero(s, block), exec_shared(x, name, 1, HINT_RARE, object, NO_TERM, NO_TERM));
}

/* A legal cast of a pointer into a block leads to the same bytes, which is all that a counterexample may count on.
 * The target decides what the new address is, and whether a volatile access may change its address space. */
static Term cast_is_approximate(Exec *x, const Type *from, const Type *to, Lane pointer) {
  Smt *s = x->smt;
  const Survey *survey = &x->world->survey;
  if (survey->compares_addresses || survey->compares_with_null || survey->has_volatile) return smt_bool(s, true);
  Term approximate = cast_is_illegal(x, to, pointer);
  PlaceVec places = pointer_places(x, from, pointer);
  VEC_EACH (place, &places) {
    Term size = block_size(x, place, from);
    Term inside = smt_and(s, smt_is_nonzero(s, place->block), smt_ult(s, place->offset, size));
    Term fits = smt_eq(s, size, block_size(x, place, to));
    approximate = smt_or(s, approximate, smt_and(s, place->when, smt_not(s, smt_and(s, inside, fits))));
  }
  return approximate;
}

/* LangRef, "Unstable pointer representation": the bits may change, here at any event. */
static Term drift(Exec *x, Term bits) {
  Term change = exec_shared(x, "drift", smt_width(x->smt, bits), HINT_RARE, x->now->state.events, bits, NO_TERM);
  exec_approximate_if(x, smt_is_nonzero(x->smt, change), "the bits of a non-integral pointer");
  return change;
}

/* LangRef, 'inttoptr': a non-integral result "is not guaranteed to be dereferenceable". */
static Term is_unusable(Exec *x, const Type *type, Term bits) {
  if (!type->unstable) return smt_bool(x->smt, false);
  Term unusable = exec_shared(x, "inttoptr is unusable", 1, HINT_RARE, bits, NO_TERM, NO_TERM);
  exec_approximate_if(x, unusable, "inttoptr to a non-integral pointer");
  return unusable;
}

static Lane to_integer(Exec *x, const Inst *inst, const Type *from, Lane pointer) {
  Smt *s = x->smt;
  bool exposes = inst->opcode == INST_PTRTOINT;
  Term bits = exposes ? pointer_bits(x, from, pointer) : pointer_address(x, from, pointer);
  permission_capture(x, pointer, exposes ? CAPTURE_ALL : CAPTURE_ADDRESS, smt_bool(s, true));
  exposure_note_cast(x, inst, from, pointer);
  if (from->unstable) bits = smt_xor(s, bits, drift(x, bits));
  if (exposes) {
    pointer_expose(x, from, pointer);
    map_put_pointer(x->arena, &x->run->caches.round_trips, bits, arena_copy(x->arena, &pointer, sizeof pointer));
  }
  return (Lane){.bits = smt_resize(s, bits, type_scalar(inst->type)->bits, false), .poison = pointer.poison};
}

Value sem_pointer_cast(Exec *x, const Inst *inst, Value a) {
  const Type *from = type_scalar(a.type), *to = type_scalar(inst->type);
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    if (inst->opcode == INST_ADDRSPACECAST)
      r.lanes[i] = cast_address_space(x, from, to, a.lanes[i]);
    else if (inst->opcode == INST_INTTOPTR)
      r.lanes[i] = from_integer(x, inst, to, smt_resize(x->smt, a.lanes[i].bits, to->bits, false));
    else
      r.lanes[i] = to_integer(x, inst, from, a.lanes[i]);
    r.lanes[i].poison = a.lanes[i].poison;
    if (inst->opcode == INST_ADDRSPACECAST) {
      lane_poison_if(x->smt, &r.lanes[i], cast_is_illegal(x, to, a.lanes[i]));
      exec_approximate_if(x, cast_is_approximate(x, from, to, a.lanes[i]), "addrspacecast");
    }
    if (inst->opcode != INST_INTTOPTR) continue;
    lane_poison_if(x->smt, &r.lanes[i], is_unusable(x, to, a.lanes[i].bits));
    exposure_flag_spurious_integer(x, inst, to, r.lanes[i]);
  }
  return r;
}
