#include "ir/sem/memory/padding.h"

#include "ir/sem/memory/access.h"
#include "ir/sem/run.h"
#include "support/hash.h"
#include "support/util.h"

/* The bytes of a longer gap are not chosen one by one. */
enum { LONGEST_CHOSEN = 64 };

/* The first range of padding that ends after `from`, within `length` bytes. It is empty if there is none. */
static ByteRange padding_from(const Inst *copy, uint64_t from, uint64_t length) {
  for (bool moved = true; moved;) {
    moved = false;
    for (const TbaaField *field = copy->tbaa_fields; field < copy->tbaa_fields + copy->tbaa_field_count; field++)
      if (field->offset <= from && from - field->offset < field->size) {
        from = field->offset + field->size;
        moved = true;
      }
  }
  uint64_t end = length;
  for (const TbaaField *field = copy->tbaa_fields; field < copy->tbaa_fields + copy->tbaa_field_count; field++)
    if (from < field->offset) end = min_u64(end, field->offset);
  return (ByteRange){(int64_t)min_u64(from, end), (int64_t)end};
}

AccessVec padding_ranges(Exec *x, const Access *write) {
  Smt *s = x->smt;
  AccessVec ranges = {0};
  if (!write->writes || write->possible || !write->inst->tbaa_field_count) return ranges;
  uint64_t low, most;
  smt_bounds(s, write->length, &low, &most);
  most = min_u64(most, INT64_MAX);
  for (ByteRange gap = padding_from(write->inst, 0, most); gap.begin < gap.end;
       gap = padding_from(write->inst, (uint64_t)gap.end, most)) {
    Term begin = access_bytes(x, (uint64_t)gap.begin), end = access_bytes(x, (uint64_t)gap.end);
    Access range = *write;
    range.at.when = smt_and(s, write->at.when, smt_ult(s, begin, write->length));
    range.at.offset = smt_add(s, write->at.offset, begin);
    range.at.align = 1;
    range.length = smt_sub(s, smt_ite(s, smt_ult(s, write->length, end), write->length, end), begin);
    VEC_PUSH(x->arena, &ranges, range);
  }
  return ranges;
}

static bool has_padding(const Hints *hints) {
  VEC_EACH (access, hints->accesses)
    if (padding_ranges(hints->exec, access).count) return true;
  return false;
}

static Term choose(Exec *x, const char *name, uint32_t width, Hint hint) {
  return run_choose(x, (VarInfo){.name = name, .width = width, .hint = hint, .origin = hash_text(name)});
}

/* A long gap gets undef in the target, which covers all that it may hold, and is copied in the source. */
static void overwrite_gap(Exec *x, const Access *gap) {
  Smt *s = x->smt;
  uint64_t size;
  bool is_short = smt_get_u64(s, gap->length, &size) && size <= LONGEST_CHOSEN;
  if (!is_short && x->side == SIDE_SOURCE) return;
  Mem write = {.kind = is_short ? MEM_STORE : MEM_FILL, .at = gap->at, .length = gap->length};
  write.at.when = smt_and(s, gap->at.when, choose(x, "padding is overwritten", 1, HINT_RARE));
  if (is_short) write.value = (Lane){choose(x, "padding", 8 * (uint32_t)size, HINT_INT), smt_bool(s, false), NO_TERM};
  if (x->side == SIDE_TARGET)
    exec_approximate_if(x, write.at.when, "bytes that the target's !tbaa.struct calls padding");
  contents_write(x, write);
}

void padding_overwrite(Exec *x, const PlaceVec *places, Term length) {
  Run *run = x->run;
  if (!run->now.inst || !run->now.inst->tbaa_field_count) return;
  /* The source's choices only serve to match the target's. Leaving them out is safe for a proof. */
  if (x->side == SIDE_SOURCE && !(run->hints && has_padding(run->hints))) return;
  VEC_EACH (place, places) {
    AccessVec gaps =
        padding_ranges(x, &(Access){.at = *place, .length = length, .inst = run->now.inst, .writes = true});
    VEC_EACH (gap, &gaps)
      overwrite_gap(x, gap);
  }
}
