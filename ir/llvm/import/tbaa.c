/* !tbaa and !tbaa.struct. The LangRef describes one format. Clang's -new-struct-path-tbaa writes another, with sizes,
 * which says the same of scalar accesses and can also tag the access to a whole struct. */
#include <inttypes.h>
#include <string.h>

#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"
#include "support/hash.h"

static bool same_type(const TbaaType *a, const TbaaType *b) {
  if (a->count != b->count || strcmp(a->name, b->name) != 0) return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (a->fields[i] != b->fields[i] || a->offsets[i] != b->offsets[i]) return false;
  return true;
}

static const TbaaType *intern_type(Importer *im, TbaaType type) {
  uint64_t hash = hash_text(type.name);
  for (size_t i = 0; i < type.count; i++)
    hash = hash_add(hash_add(hash, (uintptr_t)type.fields[i]), type.offsets[i]);
  for (const TbaaType *known; (known = map_get_pointer(&im->tbaa, hash)); hash++)
    if (same_type(known, &type)) return known;
  const TbaaType *copy = arena_copy(im->arena, &type, sizeof type);
  map_put_pointer(im->arena, &im->tbaa, hash, copy);
  return copy;
}

static const TbaaTag *intern_tag(Importer *im, TbaaTag tag) {
  uint64_t hash = hash_add(hash_add(hash_add((uintptr_t)tag.base, (uintptr_t)tag.access), tag.offset), tag.constant);
  for (const TbaaTag *known; (known = map_get_pointer(&im->tbaa_tags, hash)); hash++)
    if (known->base == tag.base && known->access == tag.access && known->offset == tag.offset &&
        known->constant == tag.constant)
      return known;
  const TbaaTag *copy = arena_copy(im->arena, &tag, sizeof tag);
  map_put_pointer(im->arena, &im->tbaa_tags, hash, copy);
  return copy;
}

/* ---- Types ---- */

enum { SIZED_HEADER = 3, SIZED_FIELD = 3 };

static bool has_sizes(LLVMValueRef *items, uint32_t count) {
  return count >= SIZED_HEADER && metadata_is_tuple(items[0]);
}

static const char *name_of_type(Importer *im, LLVMValueRef operand) {
  const char *name = metadata_string(im->arena, operand);
  if (!name) import_fail(im, "metadata !tbaa with a type that has no name");
  return name;
}

static const TbaaType *read_type(Importer *im, LLVMValueRef node);

/* !{name, type, offset, type, offset, ...}; a scalar may leave its offset out. */
static TbaaType read_plain_type(Importer *im, LLVMValueRef *items, uint32_t count) {
  const TbaaType **fields = ARENA_ARRAY(im->arena, const TbaaType *, count / 2);
  uint64_t *offsets = ARENA_ARRAY(im->arena, uint64_t, count / 2);
  for (size_t i = 0; i < count / 2; i++) {
    fields[i] = read_type(im, items[2 * i + 1]);
    offsets[i] = 2 * i + 2 < count ? import_number(im, items[2 * i + 2]) : 0;
  }
  return (TbaaType){count ? name_of_type(im, items[0]) : "", count / 2, fields, offsets};
}

/* !{parent, size, name, type, offset, size, ...}. The sizes only tell types apart, so they go into the name. So does a
 * struct's parent, which becomes a last field that no offset reaches. */
static TbaaType read_sized_type(Importer *im, LLVMValueRef *items, uint32_t count) {
  size_t members = (count - SIZED_HEADER) / SIZED_FIELD;
  const TbaaType **fields = ARENA_ARRAY(im->arena, const TbaaType *, members + 1);
  uint64_t *offsets = ARENA_ARRAY(im->arena, uint64_t, members + 1);
  const char *name =
      arena_printf(im->arena, "%s, size %" PRIu64, name_of_type(im, items[2]), import_number(im, items[1]));
  for (size_t i = 0; i < members; i++) {
    LLVMValueRef *member = items + SIZED_HEADER + i * SIZED_FIELD;
    fields[i] = read_type(im, member[0]);
    offsets[i] = import_number(im, member[1]);
    name = arena_printf(im->arena, "%s%s%" PRIu64, name, i ? "+" : "=", import_number(im, member[2]));
  }
  fields[members] = read_type(im, items[0]);
  offsets[members] = members ? UINT64_MAX : 0;
  return (TbaaType){name, (uint32_t)members + 1, fields, offsets};
}

static const TbaaType *read_type(Importer *im, LLVMValueRef node) {
  if (!metadata_is_tuple(node)) import_fail(im, "malformed metadata");
  const TbaaType *known = map_get_pointer(&im->here->tbaa, (uintptr_t)node);
  if (known) return known;
  uint32_t count;
  LLVMValueRef *items = metadata_operands(im->arena, node, &count);
  import_descend(im);
  known = intern_type(im, (has_sizes(items, count) ? read_sized_type : read_plain_type)(im, items, count));
  im->depth--;
  map_put_pointer(im->arena, &im->here->tbaa, (uintptr_t)node, known);
  return known;
}

/* ---- The access to a whole struct ---- */

/* Each comparison with the tag may visit all these. Recursion is bounded by their number. */
static void count_held_types(Importer *im, const TbaaType *type, uint32_t *count) {
  enum { MOST_HELD_TYPES = 1 << 13 };
  if (++*count > MOST_HELD_TYPES) import_fail(im, "metadata !tbaa of a struct that large");
  for (uint32_t i = 0; i < type->count; i++)
    count_held_types(im, type->fields[i], count);
}

/* The LangRef does not say what such a tag means, so no counterexample may rest on it. */
static void note_whole_struct(Importer *im, const TbaaType *type) {
  uint32_t count = 0;
  count_held_types(im, type, &count);
  im->pair->forgotten = "the !tbaa tag of a whole struct";
}

/* ---- Tags ---- */

/* !{base, access, offset, constant}, or with sizes !{base, access, offset, size, constant}. The last may be left out.
 */
const TbaaTag *import_tbaa_tag(Importer *im, LLVMValueRef node) {
  uint32_t count, access_count;
  LLVMValueRef *items = metadata_operands(im->arena, node, &count);
  if (count < 3 || !metadata_is_tuple(items[1])) import_fail(im, "malformed metadata");
  LLVMValueRef *access = metadata_operands(im->arena, items[1], &access_count);
  bool is_sized = has_sizes(access, access_count);
  uint32_t flag = is_sized ? 4 : 3;
  bool constant = count > flag && import_number(im, items[flag]) & 1;
  if (is_sized && access_count > SIZED_HEADER) note_whole_struct(im, read_type(im, items[1]));
  return intern_tag(im,
                    (TbaaTag){read_type(im, items[0]), read_type(im, items[1]), import_number(im, items[2]), constant});
}

/* !{offset, size, tag, offset, size, tag, ...} */
void import_tbaa_struct(Importer *im, LLVMValueRef *items, uint32_t count, Inst *inst) {
  if (count % 3) import_fail(im, "malformed metadata");
  TbaaField *fields = ARENA_ARRAY(im->arena, TbaaField, count / 3);
  for (size_t i = 0; i < count / 3; i++) {
    LLVMValueRef tag = items[3 * i + 2];
    fields[i] = (TbaaField){import_number(im, items[3 * i]), import_number(im, items[3 * i + 1]),
                            tag ? import_tbaa_tag(im, tag) : NULL};
    if (fields[i].offset > INT32_MAX || fields[i].size > INT32_MAX) import_fail(im, "metadata !tbaa.struct that large");
    if (tag && fields[i].tag->constant) import_forget(im, "a constant tag in !tbaa.struct");
  }
  inst->tbaa_fields = fields;
  inst->tbaa_field_count = count / 3;
}
