#include "ir/synthetic.h"

static const Type VOID = {.kind = TYPE_VOID, .text = "void"};
static const ValueAttrs NO_ATTRIBUTES;
static const char PIECE_SCOPE[] = "";

const Type *synthetic_void(void) { return &VOID; }
const ValueAttrs *synthetic_no_attributes(void) { return &NO_ATTRIBUTES; }
const char *synthetic_piece_scope(void) { return PIECE_SCOPE; }

Inst synthetic_requirement(Requirement requirement) {
  return (Inst){
      .opcode = INST_REQUIRE, .type = &VOID, .operand_count = 1, .predicate = requirement, .result = &NO_ATTRIBUTES};
}

bool synthetic_has_attributes(const ValueAttrs *attrs) {
  return attrs->flags & ATTR_NONNULL || attrs->align > 1 || attrs->nofpclass || attrs->range.count ||
         attrs->range_metadata.count;
}

bool synthetic_attributes(Arena *arena, const Type *type, const ValueAttrs *attrs, Inst *inst) {
  if (!synthetic_has_attributes(attrs)) return false;
  ValueAttrs kept = {.flags = attrs->flags & ATTR_NONNULL,
                     .nofpclass = attrs->nofpclass,
                     .align = attrs->align,
                     .range = attrs->range,
                     .range_metadata = attrs->range_metadata};
  *inst = (Inst){
      .opcode = INST_ATTRIBUTES, .type = type, .operand_count = 1, .result = arena_copy(arena, &kept, sizeof kept)};
  return true;
}
