/* Where the allocas that only one side has are cut into slices. The two ends of a copy have to be cut alike, and so do
 * the two sides' copies of the same bytes. So each access is passed on through the copies, and from one side to the
 * other through the objects that both have. */
#include "support/util.h"
#include "validator/matcher/allocas.h"
#include "validator/regions/operations.h"

enum { MOST_SPANS = 256, MOST_SLICES = 256, MOST_ROUNDS = 12 };

typedef struct {
  const Inst *alloca; /* NULL for an object that both sides have */
  Side side;
  AllocaSpanVec spans;
} SlicedObject;

typedef struct {
  SlicedObject *object;
  uint64_t offset;
} CopyEnd;

typedef struct {
  CopyEnd ends[2];
  uint64_t size;
} ObjectCopy;

typedef struct {
  Arena *arena;
  VEC(SlicedObject *) objects;
  VEC(ObjectCopy) copies;
  Map first_ends; /* by the instruction: the CopyEnd that was met first */
} AllocaSlicer;

static void add_accesses(AllocaSlicer *s, SlicedObject *object, const AllocaCandidate *c) {
  VEC_EACH (span, &c->spans) {
    VEC_PUSH(s->arena, &object->spans, *span);
    if (span->type) continue;
    CopyEnd end = {object, span->offset};
    const CopyEnd *other = map_get_pointer(&s->first_ends, (uintptr_t)span->inst);
    if (!other)
      map_put_pointer(s->arena, &s->first_ends, (uintptr_t)span->inst, arena_copy(s->arena, &end, sizeof end));
    else if (object->alloca || other->object->alloca)
      VEC_PUSH(s->arena, &s->copies, (ObjectCopy){{end, *other}, span->size});
  }
}

static void add_object(AllocaSlicer *s, Side side, const AllocaCandidate *c) {
  SlicedObject *object = ARENA_NEW(s->arena, SlicedObject);
  *object = (SlicedObject){.alloca = c->partner ? NULL : c->inst, .side = side};
  VEC_PUSH(s->arena, &s->objects, object);
  add_accesses(s, object, c);
  if (c->partner) add_accesses(s, object, c->partner);
}

/* ---- Passing accesses on ---- */

static bool is_pointer(AllocaSpan span) { return span.type && span.type->kind == TYPE_POINTER; }
static bool is_inside(uint64_t offset, AllocaSpan span) {
  return span.offset < offset && offset < span.offset + span.size;
}
static bool cuts(AllocaSpan a, AllocaSpan b) { return is_inside(a.offset, b) || is_inside(a.offset + a.size, b); }

/* A pointer has to stay in one slice. */
static bool adds_to(const SlicedObject *object, AllocaSpan span) {
  VEC_EACH (known, &object->spans) {
    if (known->offset == span.offset && known->size == span.size && (known->type == span.type || !span.type))
      return false;
    if (object->alloca && ((is_pointer(*known) && cuts(span, *known)) || (is_pointer(span) && cuts(*known, span))))
      return false;
  }
  return object->spans.count < MOST_SPANS;
}

static bool pass_on(Arena *arena, CopyEnd from, CopyEnd to, uint64_t size, bool only_pointers) {
  bool has_added = false;
  for (uint32_t i = 0, count = from.object->spans.count; i < count; i++) {
    AllocaSpan span = from.object->spans.items[i];
    uint64_t begin = max_u64(span.offset, from.offset), end = min_u64(span.offset + span.size, from.offset + size);
    if (begin >= end) continue;
    AllocaSpan copied = {begin - from.offset + to.offset, end - begin, end - begin == span.size ? span.type : NULL,
                         NULL};
    if ((only_pointers && !is_pointer(copied)) || !adds_to(to.object, copied)) continue;
    VEC_PUSH(arena, &to.object->spans, copied);
    has_added = true;
  }
  return has_added;
}

static void pass_all_on(AllocaSlicer *s, bool only_pointers) {
  bool has_added = true;
  for (uint32_t round = 0; round < MOST_ROUNDS && has_added; round++) {
    has_added = false;
    VEC_EACH (copy, &s->copies)
      for (uint32_t from = 0; from < 2; from++)
        has_added |= pass_on(s->arena, copy->ends[from], copy->ends[!from], copy->size, only_pointers);
  }
}

/* ---- Slices ---- */

static uint64_t next_boundary(const SlicedObject *c, uint64_t offset) {
  uint64_t next = UINT64_MAX;
  VEC_EACH (span, &c->spans) {
    if (span->offset > offset) next = min_u64(next, span->offset);
    if (span->offset + span->size > offset) next = min_u64(next, span->offset + span->size);
  }
  return next;
}

static bool has_finer_lanes(const Type *a, const Type *b) {
  return a->kind == TYPE_VECTOR && b->kind == TYPE_VECTOR && a->count > b->count;
}

/* NULL for bytes that nothing touches. A pointer needs a slice of its own type. */
static const Type *type_of_slice(Graph *g, const SlicedObject *c, uint64_t offset, uint64_t size) {
  const Type *exact = NULL, *lane = NULL;
  bool is_touched = false;
  VEC_EACH (span, &c->spans) {
    if (span->offset > offset || span->offset + span->size <= offset) continue;
    is_touched = true;
    if (span->type && span->size == size &&
        (!exact || span->type->kind == TYPE_POINTER || has_finer_lanes(span->type, exact)))
      exact = span->type;
    if (span->type && span->type->kind == TYPE_VECTOR && span->type->element->store_size == size)
      lane = span->type->element;
  }
  return exact ? exact : lane ? lane : is_touched ? graph_integer_type(g, (uint32_t)size * 8) : NULL;
}

static void add_slices(Graph *g, const SlicedObject *c, SliceVec *slices) {
  uint64_t offset = 0;
  for (uint32_t count = 0; count < MOST_SLICES && next_boundary(c, offset) != UINT64_MAX; count++) {
    uint64_t size = min_u64(next_boundary(c, offset) - offset, WIDEST_MADE_INTEGER / 8);
    const Type *type = type_of_slice(g, c, offset, size);
    if (type) VEC_PUSH(g->arena, slices, (Slice){c->alloca->reg, offset, type});
    offset = type ? offset + size : next_boundary(c, offset);
  }
}

void slicing_guess(Graph *g, const AllocaCandidateVec all[SIDE_COUNT], SliceVec slices[SIDE_COUNT]) {
  AllocaSlicer s = {.arena = g->arena};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (c, &all[side])
      if (side == SIDE_SOURCE || !c->partner) add_object(&s, side, c);
  pass_all_on(&s, true);
  pass_all_on(&s, false);
  VEC_EACH (object, &s.objects)
    if ((*object)->alloca) add_slices(g, *object, &slices[(*object)->side]);
}
