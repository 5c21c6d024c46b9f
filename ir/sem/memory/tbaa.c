#include "ir/sem/memory/tbaa.h"

#include <assert.h>
#include <inttypes.h>

#include "ir/sem/memory/access.h"
#include "support/util.h"

/* The field that holds `*offset`, which becomes relative to it. A scalar's one field is its parent. */
static const TbaaType *immediate_parent(const TbaaType *type, uint64_t *offset) {
  if (!type->count) return NULL;
  uint32_t i = 0;
  while (i + 1 < type->count && type->offsets[i + 1] <= *offset)
    i++;
  *offset -= type->offsets[i];
  return type->fields[i];
}

static const TbaaType *root_of(const TbaaType *type) {
  while (type->count)
    type = type->fields[0];
  return type;
}

/* Only the format with sizes has such tags. A scalar has one field at most. */
static bool is_of_whole_struct(const TbaaTag *tag) { return tag->access->count > 1; }

/* `part` is the type, a member of it at any depth, or an ancestor of one. The import bounds the recursion. */
static bool type_holds(const TbaaType *type, const TbaaType *part) {
  bool holds = type == part;
  for (uint32_t i = 0; i < type->count && !holds; i++)
    holds = type_holds(type->fields[i], part);
  return holds;
}

/* The object that `inner` starts from may lie in that of `outer`, and the two paths do not part before one ends. */
static bool paths_may_meet(const TbaaTag *outer, const TbaaTag *inner) {
  const TbaaType *type = outer->base;
  uint64_t offset = outer->offset, inner_offset = inner->offset;
  while (type && type != inner->base && type != outer->access)
    type = immediate_parent(type, &offset);
  if (type != inner->base) return type && type_holds(type, inner->base);
  while (type && type != outer->access && type != inner->access) {
    uint64_t distance = inner_offset - offset;
    immediate_parent(type, &inner_offset);
    type = immediate_parent(type, &offset);
    if (inner_offset - offset != distance) return false;
  }
  return true;
}

bool tbaa_generalises(const TbaaTag *general, const TbaaTag *specific) {
  if (!general || !specific) return !general;
  if (is_of_whole_struct(general) || is_of_whole_struct(specific))
    return general->base == specific->base && general->access == specific->access &&
           general->offset == specific->offset;
  uint64_t offset = specific->offset;
  for (const TbaaType *type = specific->base; type; type = immediate_parent(type, &offset))
    if (type == general->base) return offset == general->offset || general->base == general->access;
  return false;
}

bool tbaa_conflict(const TbaaTag *a, const TbaaTag *b) {
  if (!a || !b || tbaa_generalises(a, b) || tbaa_generalises(b, a)) return false;
  if ((is_of_whole_struct(a) || is_of_whole_struct(b)) && (paths_may_meet(a, b) || paths_may_meet(b, a))) return false;
  return root_of(a->access) == root_of(b->access);
}

bool tbaa_is_topmost(const TbaaTag *tag) {
  const TbaaType *type = tag->base;
  return type == tag->access && (!type->count || !type->fields[0]->count);
}

const char *tbaa_text(Arena *arena, const TbaaTag *tag) {
  if (tag->base == tag->access) return arena_printf(arena, "\"%s\"", tag->access->name);
  return arena_printf(arena, "\"%s\" at offset %" PRIu64 " of \"%s\"", tag->access->name, tag->offset, tag->base->name);
}

uint32_t tbaa_range_count(const Access *access) {
  if (access->possible) return 0;
  return access->inst->tbaa_field_count + (access->inst->tbaa != NULL);
}

/* LangRef, "'tbaa.struct' Metadata". A pass that shortens a copy leaves the fields beyond its end in the list. */
Access tbaa_range(Exec *x, const Access *access, uint32_t index) {
  assert(index < tbaa_range_count(access));
  Smt *s = x->smt;
  Access range = *access;
  range.tbaa = access->inst->tbaa;
  if (index == access->inst->tbaa_field_count) return range;
  const TbaaField *field = &access->inst->tbaa_fields[index];
  Term start = access_bytes(x, field->offset), size = access_bytes(x, field->size);
  Term rest = smt_sub(s, access->length, start);
  range.tbaa = field->tag;
  range.at.when = smt_and(s, access->at.when, smt_and(s, smt_ult(s, start, access->length), smt_is_nonzero(s, size)));
  range.at.offset = smt_add(s, access->at.offset, start);
  if (field->offset) range.at.align = min_u64(range.at.align, field->offset & -field->offset);
  range.length = smt_ite(s, smt_ult(s, rest, size), rest, size);
  return range;
}
