/* What tells one operation or constant from another, as a row of words. */
#include <assert.h>
#include <string.h>

#include "support/hash.h"
#include "validator/regions/operations.h"

/* A field that is added to one of these has to be added to its shape, or be shown not to matter. */
static_assert(sizeof(void *) != 8 || (sizeof(Inst) == 200 && sizeof(Call) == 184 && sizeof(ValueAttrs) == 104 &&
                                      sizeof(FunctionAttrs) == 80),
              "a shape may be incomplete");

static void add(Graph *g, WordVec *words, uint64_t word) { VEC_PUSH(g->arena, words, word); }

static void add_bytes(Graph *g, WordVec *words, const void *bytes, size_t size) {
  add(g, words, size);
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + i, size - i < sizeof word ? size - i : sizeof word);
    add(g, words, word);
  }
}

static void add_text(Graph *g, WordVec *words, const char *text) { add_bytes(g, words, text, text ? strlen(text) : 0); }

/* The importer limits how deeply types and constants nest. */
void shape_add_type(Graph *g, WordVec *words, const Type *type) {
  add(g, words, (uint64_t)type->kind << 56 | (uint64_t)type->real << 48 | (uint64_t)type->unstable << 40 | type->bits);
  if (type->kind == TYPE_POINTER) add(g, words, (uint64_t)type->address_space << 32 | type->index_bits);
  if (type->kind < TYPE_VECTOR) return;
  add(g, words, type->count);
  if (type->element) shape_add_type(g, words, type->element);
  for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    shape_add_type(g, words, type->fields[i]);
}

static size_t bytes_of_bits(const Type *type) { return (type_scalar(type)->bits + 63) / 64 * sizeof(uint64_t); }

void shape_add_constant(Graph *g, WordVec *words, const Operand *operand) {
  add(g, words, operand->kind);
  shape_add_type(g, words, operand->type);
  if (operand->kind == OPERAND_BITS) add_bytes(g, words, operand->words, bytes_of_bits(operand->type));
  if (operand->kind == OPERAND_ASM || operand->kind == OPERAND_METADATA) add_text(g, words, operand->text);
  for (uint64_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    shape_add_constant(g, words, operand->elements[i]);
}

static void add_ranges(Graph *g, WordVec *words, const Type *type, RangeList ranges) {
  add(g, words, ranges.count);
  for (uint32_t i = 0; i < ranges.count; i++) {
    add_bytes(g, words, ranges.items[i].low, bytes_of_bits(type));
    add_bytes(g, words, ranges.items[i].high, bytes_of_bits(type));
  }
}

static void add_value_attributes(Graph *g, WordVec *words, const Type *type, const ValueAttrs *attrs) {
  add(g, words,
      (uint64_t)attrs->flags << 32 | attrs->nofpclass << 16 | attrs->uncaptured << 8 | attrs->uncaptured_by_return);
  const uint64_t sizes[] = {attrs->align, attrs->dereferenceable, attrs->dereferenceable_or_null, attrs->pointee_size,
                            attrs->pointee_align};
  add_bytes(g, words, sizes, sizeof sizes);
  add_ranges(g, words, type, attrs->range);
  add_ranges(g, words, type, attrs->range_metadata);
  add_bytes(g, words, attrs->initializes, attrs->initializes_count * sizeof *attrs->initializes);
}

static void add_function_attributes(Graph *g, WordVec *words, const FunctionAttrs *attrs) {
  const uint32_t numbers[] = {attrs->flags,          attrs->excluded,           attrs->alloc_kind,
                              attrs->alloc_size[0],  attrs->alloc_size[1],      attrs->vscale_min,
                              attrs->vscale_max,     attrs->denormal.output,    attrs->denormal.input,
                              attrs->fast_math,      attrs->denormal_f32.input, attrs->denormal_f32.output,
                              attrs->hidden_excluded};
  add_bytes(g, words, numbers, sizeof numbers);
  add_text(g, words, attrs->not_builtin);
  add_text(g, words, attrs->alloc_family);
  add_text(g, words, attrs->alloc_zeroed);
}

static void add_header(Graph *g, WordVec *words, const Function *f) {
  add(g, words,
      (uint64_t)f->convention << 32 | (uint64_t)f->param_count << 2 | f->variadic << 1 | (f->libcall != NULL));
  add_function_attributes(g, words, &f->attrs);
  add_value_attributes(g, words, f->result, &f->result_attrs);
  for (uint32_t i = 0; i < f->param_count; i++)
    add_value_attributes(g, words, f->params[i].type, &f->params[i].attrs);
}

static void add_call(Graph *g, WordVec *words, const Inst *inst, bool is_bare) {
  const Call *call = inst->call;
  add(g, words, (uint64_t)call->convention << 32 | call->fixed_count);
  add_text(g, words, call->signature);
  add_text(g, words, call->unmodelled);
  add_text(g, words, call->stack_alignments);
  add_text(g, words, call->abi_mismatch);
  FunctionAttrs attrs = call->attrs;
  attrs.flags |= inst_source_call_flags(g, inst) & FN_NOUNWIND;
  if (is_bare) {
    attrs.flags &= ~(uint32_t)CALL_PROMISES;
    attrs.excluded = attrs.hidden_excluded = 0;
  }
  add_function_attributes(g, words, &attrs);
  for (uint32_t i = 0; i < inst->operand_count && !is_bare; i++)
    add_value_attributes(g, words, inst->operands[i]->type, &call->arg_attrs[i]);
  add(g, words, call->bundle_count);
  for (uint32_t i = 0; i < call->bundle_count; i++) {
    add_text(g, words, call->bundles[i].tag);
    add(g, words, call->bundles[i].count);
  }
  add_bytes(g, words, call->callees, call->callee_count * sizeof *call->callees);
  add_text(g, words, call->function ? call->function->name : NULL);
  if (call->function) add_header(g, words, call->function);
}

/* Alias scopes are left to exclusions.c. */
static void add_memory_operation(Graph *g, WordVec *words, const Inst *inst) {
  add(g, words, inst->align);
  add(g, words, (uint64_t)inst->order << 32 | inst->failure_order);
  add(g, words, inst->allocated ? inst->allocated->alloc_size : 0);
  add(g, words, (uintptr_t)inst->tbaa);
  add_bytes(g, words, inst->tbaa_fields, inst->tbaa_field_count * sizeof(TbaaField));
  add_text(g, words, inst->sync_scope);
  add_text(g, words, inst->rmw);
}

Flags shape_droppable_flags(const Inst *inst) {
  return inst->flags &
         (FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG | FLAG_SAMESIGN | FLAG_INBOUNDS | FLAG_NUSW |
          FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC);
}

uint32_t shape_intern(Graph *g, const WordVec *words) {
  size_t size = words->count * sizeof *words->items;
  uint64_t hash = hash_bytes(0, words->items, size);
  for (uint32_t known; (known = (uint32_t)map_get(&g->shapes_by_hash, hash)); hash++) {
    const WordVec *other = &g->shapes.items[known];
    if (other->count == words->count && !memcmp(other->items, words->items, size)) return known;
  }
  WordVec copy = {arena_copy(g->arena, words->items, size), words->count, words->count};
  VEC_PUSH(g->arena, &g->shapes, copy);
  map_put(g->arena, &g->shapes_by_hash, hash, g->shapes.count - 1);
  return g->shapes.count - 1;
}

/* `tail` and the progress of loops are checked for the whole function. */
uint32_t shape_of_inst(Graph *g, const Inst *inst) {
  uint32_t known = (uint32_t)map_get(&g->shapes_by_inst, (uintptr_t)inst);
  if (known) return known;
  WordVec row = g->shapes.items[0]; /* no shape has that number, and its room is used again */
  row.count = 0;
  Flags kept = inst->flags & ~shape_droppable_flags(inst) & ~(Flags)(FLAG_TAIL | FLAG_LOOP_PROGRESS);
  add(g, &row, (uint64_t)inst->opcode << 32 | kept);
  add(g, &row, (uint64_t)inst->predicate << 32 | inst->ulps);
  shape_add_type(g, &row, inst->type);
  if (inst->index_count) add_bytes(g, &row, inst->indices, inst->index_count * sizeof *inst->indices);
  for (uint32_t i = 0; inst->opcode == INST_GETELEMENTPTR && i + 1 < inst->operand_count; i++) {
    add(g, &row, inst->steps[i].is_field);
    add(g, &row, inst->steps[i].bytes);
  }
  if (inst->call) add_call(g, &row, inst, false);
  if (inst->call || inst->opcode == INST_ATTRIBUTES || inst_class(inst) > CLASS_CHOICE) {
    add_value_attributes(g, &row, inst->type, inst->result);
    add_memory_operation(g, &row, inst);
  }
  g->shapes.items[0] = row;
  known = shape_intern(g, &row);
  map_put(g->arena, &g->shapes_by_inst, (uintptr_t)inst, known);
  return known;
}

uint32_t shape_of_bare_call(Graph *g, const Inst *inst) {
  WordVec row = g->shapes.items[0];
  row.count = 0;
  add(g, &row, (uint64_t)inst->opcode << 32 | (inst->flags & ~(Flags)(FLAG_TAIL | FLAG_LOOP_PROGRESS)));
  add(g, &row, inst->ulps);
  add_call(g, &row, inst, true);
  g->shapes.items[0] = row;
  return shape_intern(g, &row);
}

uint32_t shape_of_type(Graph *g, const Type *type) {
  WordVec row = g->shapes.items[0];
  row.count = 0;
  shape_add_type(g, &row, type);
  g->shapes.items[0] = row;
  return shape_intern(g, &row);
}
