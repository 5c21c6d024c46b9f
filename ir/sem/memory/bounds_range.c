#include "ir/sem/memory/bounds_range.h"

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "support/util.h"

/* From rest + low to rest + high, in a block of that size. */
struct BoundsRange {
  Term when; /* of an inbounds step: the base's poison */
  Term size, rest;
  int64_t low, high;
  bool grown;
  BoundsRange *older; /* of the same size and rest */
};

static uint64_t key_of(const BoundsRange *w) { return (uint64_t)w->size << 32 | w->rest; }

/* Two offsets in a block are less than half the address space apart, so a short distance between them is exact. */
static bool is_short(const Exec *x, int64_t distance) {
  int64_t limit = (int64_t)1 << (min_u32(x->world->offset_bits, 64) - 4);
  return -limit < distance && distance < limit;
}

static bool bounds_range_at(Exec *x, const Type *type, const Place *place, int64_t low, int64_t high, BoundsRange *w) {
  if (x->world->modes.replay || type->index_bits != x->world->offset_bits || !is_short(x, low) || !is_short(x, high))
    return false;
  uint64_t shift;
  *w = (BoundsRange){.rest = smt_split_constant(x->smt, place->offset, &shift), .size = block_size(x, place, type)};
  int64_t start = sign_extended(shift, x->world->offset_bits);
  if (!is_short(x, start) || (!w->rest && smt_is_const(x->smt, w->size))) return false;
  w->low = start + low;
  w->high = start + high;
  return true;
}

static bool widen(BoundsRange *w, const BoundsRange *by) {
  bool grows = by->low < w->low || w->high < by->high;
  if (by->low < w->low) w->low = by->low;
  if (w->high < by->high) w->high = by->high;
  return grows;
}

/* Widens `w` by the steps that led to the pointer, and gives the poison that is left. */
static Term absorb_steps(Exec *x, BoundsRange *w, Term poison) {
  const BoundsRange *step = map_get_pointer(&x->run->caches.steps_in_bounds, poison);
  if (!step || key_of(step) != key_of(w)) return poison;
  widen(w, step);
  return step->when;
}

void bounds_range_note_step(Exec *x, const Type *type, Lane base, const Place *place, int64_t low, int64_t high,
                            Term poison) {
  BoundsRange w;
  if (smt_is_const(x->smt, poison) || !bounds_range_at(x, type, place, low, high, &w)) return;
  w.when = absorb_steps(x, &w, base.poison);
  map_put_pointer(x->arena, &x->run->caches.steps_in_bounds, poison, arena_copy(x->arena, &w, sizeof w));
}

bool bounds_range_require(Exec *x, const Type *type, const Place *place, Term length, Lane *pointer) {
  enum { LOOK_BACK = 8 };
  Run *run = x->run;
  int64_t bytes;
  BoundsRange wanted;
  if (!smt_get_i64(x->smt, length, &bytes) || bytes <= 0 || !bounds_range_at(x, type, place, 0, bytes, &wanted))
    return false;
  pointer->poison = absorb_steps(x, &wanted, pointer->poison);
  wanted.when = smt_and(x->smt, run_reached(x), place->when);
  BoundsRange *w = wanted.older = map_get_pointer(&run->windows, key_of(&wanted));
  for (uint32_t i = 0; w && w->when != wanted.when; i++)
    w = i < LOOK_BACK ? w->older : NULL;
  bool grows = !w || widen(w, &wanted);
  if (!w) map_put_pointer(x->arena, &run->windows, key_of(&wanted), w = arena_copy(x->arena, &wanted, sizeof wanted));
  if (grows && !w->grown) VEC_PUSH(x->arena, &run->caches.grown_windows, w);
  w->grown |= grows;
  return true;
}

void bounds_range_flush(Exec *x) {
  Smt *s = x->smt;
  Run *run = x->run;
  VEC_EACH (grown, &run->caches.grown_windows) {
    BoundsRange *w = *grown;
    Term start = smt_const_signed(s, x->world->offset_bits, w->low);
    Term inside = access_fits(s, w->rest ? smt_add(s, w->rest, start) : start,
                              access_bytes(x, (uint64_t)(w->high - w->low)), w->size);
    w->grown = false;
    run_note_ub(x, (Note){.when = smt_and(s, w->when, smt_not(s, inside)),
                          .why = OUTSIDE_BLOCK,
                          .window = arena_copy(x->arena, w, sizeof *w)});
  }
  run->caches.grown_windows.count = 0;
}

static bool is_covered(const Run *source, const BoundsRange *w) {
  enum { LOOK_BACK = 64 };
  Smt *s = source->exec.smt;
  const BoundsRange *other = map_get_pointer(&source->windows, key_of(w));
  for (uint32_t i = 0; other && i < LOOK_BACK; other = other->older, i++)
    if (other->low <= w->low && w->high <= other->high &&
        (other->when == w->when || smt_is_true(s, smt_implies(s, w->when, other->when))))
      return true;
  return false;
}

Term bounds_range_new_ub(const Run *source, const Run *target) {
  Smt *s = source->exec.smt;
  Term ub = smt_bool(s, false);
  VEC_EACH (note, &target->ub_notes)
    if (!map_get(&source->noted_ub, note->when) && !(note->window && is_covered(source, note->window)))
      ub = smt_or(s, ub, note->when);
  return ub;
}
