#include "validator/regions/graph.h"

#include <assert.h>
#include <string.h>

#include "ir/synthetic.h"
#include "support/hash.h"
#include "support/util.h"

static void note_integer_types(Graph *g, const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; i <= inst->operand_count; i++) {
        const Type *type = i < inst->operand_count ? inst->operands[i]->type : inst->type;
        for (uint32_t lane = 0; lane < (type->kind == TYPE_STRUCT ? type->lane_count : type->lane_count > 0); lane++)
          if (type->lanes[lane].type->kind == TYPE_INT && type->lanes[lane].type->bits <= WIDEST_MADE_INTEGER)
            g->integers[type->lanes[lane].type->bits] = type->lanes[lane].type;
      }
}

const Type *graph_integer_type(Graph *g, uint32_t bits) {
  assert(bits && bits <= WIDEST_MADE_INTEGER);
  if (g->integers[bits]) return g->integers[bits];
  Type *type = ARENA_NEW(g->arena, Type);
  uint32_t bytes = (bits + 7) / 8;
  *type = (Type){.kind = TYPE_INT,
                 .text = arena_printf(g->arena, "i%u", bits),
                 .bits = bits,
                 .store_size = bytes,
                 .alloc_size = bytes,
                 .abi_align = 1,
                 .lane_count = 1};
  type->lanes = arena_copy(g->arena, &(LaneType){.type = type, .span = bytes}, sizeof(LaneType));
  return g->integers[bits] = type;
}

Graph *graph_new(Arena *arena, const Pair *pair) {
  Graph *g = ARENA_NEW(arena, Graph);
  *g = (Graph){.arena = arena, .pair = pair};
  VEC_PUSH(arena, &g->nodes, (NodeInfo){0});
  VEC_PUSH(arena, &g->shapes, (WordVec){0});
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    note_integer_types(g, pair->functions[side]);
  g->boolean = graph_integer_type(g, 1);
  return g;
}

/* What tells nodes of one kind apart, beside their arguments. */
static uint64_t identity(const NodeInfo *info) {
  switch (info->kind) {
  case NODE_CONSTANT:
  case NODE_OPERATION: return (uint64_t)info->shape << 32 | info->flags;
  case NODE_GLOBAL: return (uintptr_t)info->operand->global;
  case NODE_PHI: return (uintptr_t)info->merge;
  case NODE_STORE:
  case NODE_HOLDS: return (uintptr_t)info->tag | info->shape;
  default: return 0;
  }
}

static bool are_same(const NodeInfo *a, const NodeInfo *b) {
  return a->kind == b->kind && a->type == b->type && a->count == b->count && identity(a) == identity(b) &&
         (!a->count || !memcmp(a->args, b->args, a->count * sizeof *a->args));
}

/* A variable, an alloca and a clobber are given their own bits. */
static uint32_t uncaptured_by(const Graph *g, const NodeInfo *info) {
  bool is_given = info->kind == NODE_VARIABLE || info->kind == NODE_ALLOCA || info->kind == NODE_CLOBBER;
  uint32_t bits = is_given ? info->uncaptured : UINT32_MAX;
  if (info->kind == NODE_OPERATION && info->inst->opcode == INST_INTTOPTR) return 0;
  for (uint32_t i = 0; i < info->count; i++) {
    const NodeInfo *arg = graph_at(g, info->args[i]);
    bool is_stored = info->kind == NODE_STORE && i == 2;
    bool flows = info->kind == NODE_OPERATION || info->kind == NODE_PHI || !i || is_stored;
    if (flows && (!arg->type || type_holds_pointer(arg->type))) bits &= arg->uncaptured;
  }
  return bits;
}

static Node append(Graph *g, NodeInfo info) {
  Node node = g->nodes.count;
  if (info.count) info.args = arena_copy(g->arena, info.args, info.count * sizeof *info.args);
  bool computed = info.kind == NODE_OPERATION || info.kind == NODE_PHI;
  for (uint32_t i = 0; i < info.count; i++) {
    assert(info.args[i]);
    const NodeInfo *arg = graph_at(g, info.args[i]);
    info.newest = max_u32(info.newest, arg->newest);
    info.may_be_undef |= computed && arg->may_be_undef;
    info.is_private |= computed && arg->is_private;
    info.has_phi |= computed && arg->has_phi;
    info.may_be_hidden |= computed && arg->may_be_hidden && info.type && type_holds_pointer(info.type);
  }
  info.has_phi |= info.kind == NODE_PHI;
  info.uncaptured = uncaptured_by(g, &info);
  if (!info.type || info.kind == NODE_LOAD) info.may_be_undef |= info.count && graph_at(g, info.args[0])->may_be_undef;
  if (info.kind == NODE_OPERATION && info.inst->opcode == INST_LOAD) info.may_be_undef |= g->constants_may_be_undef;
  if (info.kind == NODE_VARIABLE || info.kind == NODE_CLOBBER) info.newest = node;
  VEC_PUSH(g->arena, &g->nodes, info);
  return node;
}

Node graph_make(Graph *g, NodeInfo info) {
  if (info.kind == NODE_VARIABLE || info.kind == NODE_CLOBBER || info.kind == NODE_ALLOCA) return append(g, info);
  Node folded = info.kind == NODE_OPERATION ? graph_fold(g, &info) : NO_NODE;
  if (folded) return folded;
  uint64_t hash = hash_add(hash_add((uintptr_t)info.type, info.kind), identity(&info));
  for (uint32_t i = 0; i < info.count; i++)
    hash = hash_add(hash, info.args[i]);
  for (Node known; (known = (Node)map_get(&g->interned, hash)); hash++)
    if (are_same(graph_at(g, known), &info)) return known;
  Node node = append(g, info);
  map_put(g->arena, &g->interned, hash, node);
  return node;
}

Node graph_variable(Graph *g, const Type *type, bool may_be_undef) {
  return graph_make(g, (NodeInfo){.kind = NODE_VARIABLE, .type = type, .may_be_undef = may_be_undef});
}

Node graph_rebuild(Graph *g, Node node, const Node *args) {
  NodeInfo old = *graph_at(g, node);
  assert(old.kind == NODE_OPERATION);
  return graph_make(g, (NodeInfo){old.kind, old.type, old.count, args, old.shape, old.flags, .inst = old.inst});
}

/* ---- Constants ---- */

/* A bit for each OperandKind that the constant is made of. The importer limits how deeply constants nest. */
static uint32_t kinds_in(const Operand *operand) {
  uint32_t kinds = 1u << operand->kind;
  for (uint64_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    kinds |= kinds_in(operand->elements[i]);
  return kinds;
}

static Node plain_constant(Graph *g, const Operand *operand) {
  uint32_t kinds = kinds_in(operand);
  if (kinds & (1u << OPERAND_GLOBAL | 1u << OPERAND_EXPR | 1u << OPERAND_LABEL)) return NO_NODE;
  WordVec words = g->shapes.items[0];
  words.count = 0;
  shape_add_constant(g, &words, operand);
  g->shapes.items[0] = words;
  return graph_make(g, (NodeInfo){.kind = NODE_CONSTANT,
                                  .type = operand->type,
                                  .shape = shape_intern(g, &words),
                                  .operand = operand,
                                  .may_be_undef = kinds & 1u << OPERAND_UNDEF,
                                  .is_defined = !(kinds & (1u << OPERAND_UNDEF | 1u << OPERAND_POISON))});
}

/* The offset of a constant getelementptr, if each step goes forward within the global, so that no flag is broken. */
static bool offset_in_global(const Graph *g, const Inst *inst, const Node *args, uint64_t *offset) {
  if (graph_kind(g, args[0]) != NODE_GLOBAL || inst->type->index_bits != 64) return false;
  *offset = 0;
  for (uint32_t i = 1; i < inst->operand_count; i++) {
    GepStep step = inst->steps[i - 1];
    uint64_t index;
    if (!graph_get_integer(g, args[i], &index) || graph_type(g, args[i])->bits < 32) return false;
    if (index > UINT16_MAX || step.bytes > INT32_MAX || step.scalable) return false;
    *offset += step.is_field ? step.bytes : step.bytes * index;
  }
  const GlobalSide *sides = graph_at(g, args[0])->operand->global->sides;
  for (const GlobalSide *global = sides; global < sides + SIDE_COUNT; global++)
    if (global->present && (global->may_be_null || !global->sized || *offset > global->size)) return false;
  return true;
}

/* LangRef, 'getelementptr': `inrange` restricts what the pointer may access, as for a vtable. It becomes a variable of
 * which nothing is known, so only the same address with the same range is taken for it. */
static Node restricted_pointer(Graph *g, const Inst *inst, const Node *args) {
  uint64_t offset;
  if (inst->type->kind != TYPE_POINTER || !offset_in_global(g, inst, args, &offset)) return NO_NODE;
  Node address = graph_wrapping_step(g, args[0], graph_integer(g, graph_integer_type(g, 64), offset));
  uint64_t words[] = {address, (uint64_t)inst->inrange[0], (uint64_t)inst->inrange[1]};
  uint32_t key = shape_intern(g, &(WordVec){words, COUNT_OF(words), COUNT_OF(words)});
  Node node = (Node)map_get(&g->restricted, key);
  if (node) return node;
  node = graph_make(
      g, (NodeInfo){.kind = NODE_VARIABLE, .type = inst->type, .is_defined = true, .uncaptured = UINT32_MAX});
  g->nodes.items[node].newest = NO_NODE; /* it is the same throughout a run */
  map_put(g->arena, &g->restricted, key, node);
  map_put(g->arena, &g->unrestricted, node, address);
  return node;
}

static Node expression(Graph *g, const Inst *inst) {
  Node *args = ARENA_ARRAY(g->arena, Node, inst->operand_count);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!(args[i] = graph_constant(g, inst->operands[i]))) return NO_NODE;
  return inst->flags & FLAG_INRANGE ? restricted_pointer(g, inst, args) : graph_operation(g, inst, args);
}

Node graph_constant(Graph *g, const Operand *operand) {
  Node node = (Node)map_get(&g->constants, (uintptr_t)operand);
  if (node) return node;
  if (operand->kind == OPERAND_GLOBAL)
    node =
        graph_make(g, (NodeInfo){.kind = NODE_GLOBAL, .type = operand->type, .operand = operand, .is_defined = true});
  else
    node = operand->kind == OPERAND_EXPR ? expression(g, operand->expr) : plain_constant(g, operand);
  if (node) map_put(g->arena, &g->constants, (uintptr_t)operand, node);
  return node;
}

Node graph_integer(Graph *g, const Type *type, uint64_t value) {
  assert(type->kind == TYPE_INT);
  uint64_t *words = ARENA_ARRAY(g->arena, uint64_t, (type->bits + 63) / 64);
  words[0] = value & low_mask(type->bits);
  Operand operand = {.kind = OPERAND_BITS, .type = type, .words = words};
  return plain_constant(g, arena_copy(g->arena, &operand, sizeof operand));
}

Node graph_special(Graph *g, const Type *type, OperandKind kind) {
  if (kind == OPERAND_ZERO && type->kind == TYPE_INT) return graph_integer(g, type, 0);
  return plain_constant(g, arena_copy(g->arena, &(Operand){.kind = kind, .type = type}, sizeof(Operand)));
}

bool graph_is_special(const Graph *g, Node node, OperandKind kind) {
  return graph_kind(g, node) == NODE_CONSTANT && graph_at(g, node)->operand->kind == kind;
}

bool graph_get_integer(const Graph *g, Node node, uint64_t *value) {
  const Type *type = graph_type(g, node);
  if (!type || type->kind != TYPE_INT || type->bits > 64) return false;
  *value = graph_is_special(g, node, OPERAND_BITS) ? graph_at(g, node)->operand->words[0] : 0;
  return graph_is_special(g, node, OPERAND_BITS) || graph_is_special(g, node, OPERAND_ZERO);
}

/* ---- Operations ---- */

Node graph_operation(Graph *g, const Inst *inst, const Node *args) {
  return graph_operation_of(g, inst, &(NodeVec){(Node *)args, inst->operand_count, 0});
}

Node graph_operation_of(Graph *g, const Inst *inst, const NodeVec *args) {
  return graph_make(g, (NodeInfo){.kind = NODE_OPERATION,
                                  .type = inst->type,
                                  .count = args->count,
                                  .args = args->items,
                                  .shape = shape_of_inst(g, inst),
                                  .flags = shape_droppable_flags(inst),
                                  .inst = inst});
}

Node graph_phi(Graph *g, const Merge *merge, const Node *args) {
  uint32_t same = 1;
  while (same < merge->count && args[same] == args[0])
    same++;
  if (same == merge->count) return args[0];
  return graph_make(g, (NodeInfo){NODE_PHI, graph_type(g, args[0]), merge->count, args, .merge = merge});
}

static Node made_operation(Graph *g, Inst inst, const Node *args) {
  uint64_t key = (uint64_t)(uintptr_t)inst.type << 13 | (inst.flags ? 1u << 12 : 0) | inst.opcode << 4 | inst.predicate;
  const Inst *kept = map_get_pointer(&g->made_insts, key);
  if (!kept) {
    inst.result = synthetic_no_attributes();
    map_put_pointer(g->arena, &g->made_insts, key, kept = arena_copy(g->arena, &inst, sizeof inst));
  }
  return graph_operation(g, kept, args);
}

Node graph_binary(Graph *g, Opcode opcode, Node a, Node b) {
  assert(graph_type(g, a) == graph_type(g, b));
  return made_operation(g, (Inst){.opcode = opcode, .type = graph_type(g, a), .operand_count = 2}, (Node[]){a, b});
}

Node graph_not(Graph *g, Node condition) {
  return graph_binary(g, INST_XOR, condition, graph_integer(g, g->boolean, 1));
}

Node graph_compare(Graph *g, IntPredicate predicate, Node a, Node b) {
  assert(graph_type(g, a) == graph_type(g, b));
  Inst inst = {.opcode = INST_ICMP, .type = g->boolean, .operand_count = 2, .predicate = predicate};
  return made_operation(g, inst, (Node[]){a, b});
}

Node graph_select(Graph *g, Node condition, Node if_true, Node if_false) {
  assert(graph_type(g, condition) == g->boolean && graph_type(g, if_true) == graph_type(g, if_false));
  Inst inst = {.opcode = INST_SELECT, .type = graph_type(g, if_true), .operand_count = 3};
  return made_operation(g, inst, (Node[]){condition, if_true, if_false});
}

Node graph_constant_load(Graph *g, const Type *type, Node pointer) {
  return made_operation(g, (Inst){.opcode = INST_LOAD, .type = type, .operand_count = 1, .align = 1}, &pointer);
}

Node graph_extract_element(Graph *g, Node vector, uint64_t index) {
  Inst inst = {.opcode = INST_EXTRACTELEMENT, .type = graph_type(g, vector)->element, .operand_count = 2};
  return made_operation(g, inst, (Node[]){vector, graph_integer(g, graph_integer_type(g, 64), index)});
}

Node graph_insert_element(Graph *g, Node vector, Node element, uint64_t index) {
  Inst inst = {.opcode = INST_INSERTELEMENT, .type = graph_type(g, vector), .operand_count = 3};
  return made_operation(g, inst, (Node[]){vector, element, graph_integer(g, graph_integer_type(g, 64), index)});
}

static Node field_operation(Graph *g, Inst inst, uint32_t index, const Node *args) {
  inst.index_count = 1;
  inst.indices = arena_copy(g->arena, &(int32_t){(int32_t)index}, sizeof(int32_t));
  inst.result = synthetic_no_attributes();
  return graph_operation(g, arena_copy(g->arena, &inst, sizeof inst), args);
}

Node graph_extract_field(Graph *g, Node aggregate, uint32_t index) {
  Inst inst = {.opcode = INST_EXTRACTVALUE, .type = graph_type(g, aggregate)->fields[index], .operand_count = 1};
  return field_operation(g, inst, index, &aggregate);
}

Node graph_insert_field(Graph *g, Node aggregate, Node field, uint32_t index) {
  Inst inst = {.opcode = INST_INSERTVALUE, .type = graph_type(g, aggregate), .operand_count = 2};
  return field_operation(g, inst, index, (Node[]){aggregate, field});
}

static Node step_with_flags(Graph *g, Node pointer, Node bytes, Flags flags) {
  static const GepStep step = {.bytes = 1};
  Inst inst = {
      .opcode = INST_GETELEMENTPTR, .type = graph_type(g, pointer), .operand_count = 2, .steps = &step, .flags = flags};
  return made_operation(g, inst, (Node[]){pointer, bytes});
}

Node graph_step(Graph *g, Node pointer, Node bytes) {
  return step_with_flags(g, pointer, bytes, FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW);
}

Node graph_wrapping_step(Graph *g, Node pointer, Node bytes) { return step_with_flags(g, pointer, bytes, 0); }

Node graph_offset(Graph *g, Node pointer, uint64_t bytes) {
  return bytes ? graph_step(g, pointer, graph_integer(g, graph_integer_type(g, 64), bytes)) : pointer;
}

Node graph_cast(Graph *g, Opcode opcode, const Type *type, Node a) {
  bool undoes =
      opcode == INST_BITCAST && graph_opcode(g, a) == INST_BITCAST && graph_type(g, graph_arg(g, a, 0)) == type;
  if (undoes && type->lane_count == 1 && graph_type(g, a)->lane_count == 1) return graph_arg(g, a, 0);
  return made_operation(g, (Inst){.opcode = opcode, .type = type, .operand_count = 1}, &a);
}

Node graph_with_attributes(Graph *g, Node value, const ValueAttrs *attrs) {
  if (!synthetic_has_attributes(attrs)) return value;
  const Type *type = graph_type(g, value);
  Inst *inst = map_get_pointer(&g->attribute_insts, (uintptr_t)attrs);
  if (!inst || inst->type != type) {
    synthetic_attributes(g->arena, type, attrs, inst = ARENA_NEW(g->arena, Inst));
    map_put_pointer(g->arena, &g->attribute_insts, (uintptr_t)attrs, inst);
  }
  return graph_operation(g, inst, &value);
}

Node graph_nonnull(Graph *g, Node pointer) {
  static const ValueAttrs nonnull = {.flags = ATTR_NONNULL};
  return graph_with_attributes(g, pointer, &nonnull);
}
