#include <string.h>

#include "support/hash.h"
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

/* Most samples are small and positive, so that a flag or a range that a pass relied on tends to hold. */
enum { WIDE_SAMPLES = 2 };

/* A vector is sampled by its first lane. */
static uint32_t width_of(const Type *type) {
  type = type ? type_scalar(type) : NULL;
  return type && (type->kind == TYPE_INT || type->kind == TYPE_POINTER) ? type->bits : 64;
}

static uint64_t arbitrary(Node node, const Type *type, uint32_t lane) {
  uint64_t hash = hash_add(node, lane);
  if (!type || type_scalar(type)->kind != TYPE_INT) return hash_add(hash, 1) >> 24 << 8;
  return lane < WIDE_SAMPLES ? hash : lane < 2 * WIDE_SAMPLES ? hash % 4 : hash % 100;
}

static bool compare(IntPredicate predicate, uint64_t a, uint64_t b, uint32_t width) {
  int64_t x = sign_extended(a, width), y = sign_extended(b, width);
  const bool results[] = {a == b, a != b, a > b, a >= b, a<b, a <= b, x> y, x >= y, x < y, x <= y};
  return results[predicate];
}

static uint64_t call(const char *name, const uint64_t *args, uint32_t width, uint64_t otherwise) {
  uint64_t a = args[0], b = args[1];
  int64_t x = sign_extended(a, width), y = sign_extended(b, width);
  if (!strncmp(name, "llvm.expect", strlen("llvm.expect"))) return a;
  if (!strcmp(name, "llvm.umin")) return min_u64(a, b);
  if (!strcmp(name, "llvm.umax")) return max_u64(a, b);
  if (!strcmp(name, "llvm.smin")) return x < y ? a : b;
  if (!strcmp(name, "llvm.smax")) return x > y ? a : b;
  if (!strcmp(name, "llvm.ctpop")) return (uint64_t)__builtin_popcountll(a);
  if (!strcmp(name, "llvm.ctlz")) return a ? (uint64_t)__builtin_clzll(a) + width - 64 : width;
  if (!strcmp(name, "llvm.cttz")) return a ? (uint64_t)__builtin_ctzll(a) : width;
  if (!strcmp(name, "llvm.abs")) return x < 0 ? -a : a;
  uint32_t amount = (uint32_t)(args[2] % width);
  if (!strcmp(name, "llvm.fshl")) return amount ? a << amount | b >> (width - amount) : a;
  if (!strcmp(name, "llvm.fshr")) return amount ? a << (width - amount) | b >> amount : b;
  if (!strcmp(name, "llvm.bswap")) return __builtin_bswap64(a) >> (64 - width);
  if (!strcmp(name, "llvm.ctpop")) return (uint64_t)__builtin_popcountll(a);
  if (!strcmp(name, "llvm.usub.sat")) return a > b ? a - b : 0;
  if (!strcmp(name, "llvm.uadd.sat")) return b > low_mask(width) - a ? low_mask(width) : a + b;
  if (!strcmp(name, "llvm.scmp")) return (uint64_t)((x > y) - (x < y));
  if (!strcmp(name, "llvm.ucmp")) return (uint64_t)((a > b) - (a < b));
  return otherwise;
}

static uint64_t offset_by(const Graph *g, const NodeInfo *gep, const uint64_t *args) {
  uint64_t address = args[0];
  for (uint32_t i = 1; i < gep->count; i++) {
    const GepStep *step = &gep->inst->steps[i - 1];
    address +=
        step->bytes * (step->is_field ? 1 : (uint64_t)sign_extended(args[i], width_of(graph_type(g, gep->args[i]))));
  }
  return address;
}

static uint64_t first_of_shuffle(const Graph *g, const NodeInfo *shuffle, const uint64_t *args) {
  uint64_t count = graph_type(g, shuffle->args[0])->count, index = (uint32_t)shuffle->inst->indices[0];
  return index % count ? hash_add(args[index >= count], index % count) : args[index >= count];
}

uint64_t samples_evaluate(const Graph *g, const NodeInfo *info, const uint64_t *args) {
  uint32_t width = min_u32(width_of(graph_type(g, info->args[0])), 64);
  uint64_t a = args[0], b = args[1], other = info->shape;
  int64_t x = sign_extended(a, width), y = sign_extended(b, width);
  for (uint32_t i = 0; i < info->count; i++)
    other = hash_add(other, args[i]);
  if (info->inst->opcode == INST_SELECT && type_scalar(graph_type(g, info->args[0])) == g->boolean)
    return a ? b : args[2];
  if (info->inst->opcode == INST_INSERTELEMENT) return args[2] ? a : b;
  if (info->inst->opcode == INST_EXTRACTELEMENT) return b ? hash_add(a, b) : a;
  if (info->inst->opcode == INST_SHUFFLEVECTOR) return first_of_shuffle(g, info, args);
  if (info->inst->opcode == INST_BITCAST) return a;
  if (type_scalar(info->type)->kind != TYPE_INT && type_scalar(info->type)->kind != TYPE_POINTER) return other;
  switch (info->inst->opcode) {
  case INST_ADD: return a + b;
  case INST_SUB: return a - b;
  case INST_MUL: return a * b;
  case INST_UDIV: return b ? a / b : 0;
  case INST_UREM: return b ? a % b : 0;
  case INST_SDIV: return y && y != -1 ? (uint64_t)(x / y) : -a;
  case INST_SREM: return y && y != -1 ? (uint64_t)(x % y) : 0;
  case INST_SHL: return a << b % width;
  case INST_LSHR: return a >> b % width;
  case INST_ASHR: return (uint64_t)(x >> b % width);
  case INST_AND: return a & b;
  case INST_OR: return info->flags & FLAG_DISJOINT ? a + b : a | b;
  case INST_XOR: return a ^ b;
  case INST_SEXT: return (uint64_t)x;
  case INST_ZEXT:
  case INST_TRUNC:
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_INTTOPTR:
  case INST_ATTRIBUTES: return a;
  case INST_ICMP: return compare(info->inst->predicate, a, b, width);
  case INST_GETELEMENTPTR: return offset_by(g, info, args);
  case INST_CALL: return call(inst_intrinsic(info->inst), args, width, other);
  default: return other;
  }
}

static bool is_word(const Type *type) {
  return (type->kind == TYPE_INT || type->kind == TYPE_POINTER) && type->bits <= 64;
}

bool samples_are_exact(const Graph *g, Node operation) {
  const NodeInfo *info = graph_at(g, operation);
  for (uint32_t i = 0; i < info->count; i++)
    if (!graph_type(g, info->args[i]) || !is_word(graph_type(g, info->args[i]))) return false;
  if (!is_word(info->type)) return false;
  if (!info->inst->call) return info->inst->opcode != INST_LOAD && inst_class(info->inst) == CLASS_FUNCTION;
  const uint64_t zeros[3] = {0};
  return call(inst_intrinsic(info->inst), zeros, info->type->bits, UINT64_MAX) != UINT64_MAX;
}

enum { MOST_ARGUMENTS = 16, MOST_CONDITIONS = 6 };

static const Samples *known(const Matcher *m, Node node) { return map_get_pointer(&m->samples, node); }

/* The latest conditions on the way to one arm. */
static uint32_t conditions_of(const Merge *merge, uint32_t arm, Node conditions[MOST_CONDITIONS]) {
  uint32_t count = 0;
  for (const Fact *fact = merge->arms[arm]; fact && fact != merge->fact->parent && count < MOST_CONDITIONS;
       fact = fact->parent)
    if (fact->claim.kind == CLAIM_TRUE) conditions[count++] = fact->claim.a;
  return count;
}

/* The arm whose conditions hold. Where there is none, any. */
static uint32_t arm_taken(Matcher *m, const Merge *merge, uint32_t lane) {
  uint64_t key = (uint64_t)merge->id * SAMPLE_COUNT + lane, taken = map_get(&m->arms_taken, key);
  uint32_t first = (uint32_t)(hash_add(merge->id, lane) % merge->count);
  for (uint32_t i = 0; !taken && i < merge->count; i++) {
    Node conditions[MOST_CONDITIONS];
    uint32_t arm = (first + i) % merge->count, count = conditions_of(merge, arm, conditions);
    while (count && known(m, conditions[count - 1])->values[lane])
      count--;
    if (!count) taken = arm + 1;
  }
  if (!taken) taken = first + 1;
  map_put(m->arena, &m->arms_taken, key, taken);
  return (uint32_t)taken - 1;
}

static uint64_t sample(Matcher *m, Node node, uint32_t lane) {
  const NodeInfo *info = graph_at(m->graph, node);
  Node frozen = info->kind == NODE_VARIABLE ? (Node)map_get(&m->frozen, node) : NO_NODE;
  if (frozen) return known(m, frozen)->values[lane];
  if (info->kind == NODE_PHI) return known(m, info->args[arm_taken(m, info->merge, lane)])->values[lane];
  if (info->kind == NODE_CONSTANT) {
    const Operand *first = info->operand;
    if (first->kind == OPERAND_AGGREGATE && info->type->kind == TYPE_VECTOR) first = first->elements[0];
    return first->kind == OPERAND_BITS ? first->words[0] : first->kind == OPERAND_AGGREGATE ? node : 0;
  }
  if (info->kind != NODE_OPERATION || !info->count || info->count > MOST_ARGUMENTS)
    return arbitrary(node, info->type, lane);
  uint64_t args[MOST_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < info->count; i++)
    args[i] = known(m, info->args[i])->values[lane];
  return samples_evaluate(m->graph, info, args);
}

static bool push_missing(Matcher *m, NodeVec *work, Node node) {
  const NodeInfo *info = graph_at(m->graph, node);
  uint32_t count = work->count;
  Node frozen = info->kind == NODE_VARIABLE ? (Node)map_get(&m->frozen, node) : NO_NODE;
  if (frozen && !known(m, frozen)) VEC_PUSH(m->arena, work, frozen);
  for (uint32_t i = 0; info->type && (info->kind == NODE_OPERATION || info->kind == NODE_PHI) && i < info->count; i++)
    if (!known(m, info->args[i])) VEC_PUSH(m->arena, work, info->args[i]);
  bool needs_arms =
      info->type && info->kind == NODE_PHI && !map_get(&m->arms_taken, (uint64_t)info->merge->id * SAMPLE_COUNT);
  for (uint32_t arm = 0; needs_arms && arm < info->count; arm++) {
    Node conditions[MOST_CONDITIONS];
    for (uint32_t i = conditions_of(info->merge, arm, conditions); i--;)
      if (!known(m, conditions[i])) VEC_PUSH(m->arena, work, conditions[i]);
  }
  return work->count > count;
}

/* Two loads of one place are likely to be one value. */
static uint64_t inputs_of(Matcher *m, Node node) {
  const NodeInfo *info = graph_at(m->graph, node);
  Node frozen = info->kind == NODE_VARIABLE ? (Node)map_get(&m->frozen, node) : NO_NODE;
  if (frozen) return known(m, frozen)->inputs;
  if (info->kind == NODE_CONSTANT || !info->type) return 0;
  if (info->kind != NODE_OPERATION && info->kind != NODE_PHI)
    return (uint64_t)1 << hash_add(info->kind == NODE_LOAD ? info->args[1] : node, 0) % 64;
  uint64_t inputs = 0;
  for (uint32_t i = 0; i < info->count; i++)
    inputs |= known(m, info->args[i])->inputs;
  return inputs || info->kind != NODE_PHI ? inputs : UINT64_MAX;
}

static uint8_t undefined_lanes(Matcher *m, Node node) {
  const NodeInfo *info = graph_at(m->graph, node);
  if (info->kind == NODE_CONSTANT) return info->is_defined ? 0 : UINT8_MAX;
  uint32_t lanes = 0;
  for (uint32_t i = 0; info->type && info->kind == NODE_OPERATION && i < info->count; i++)
    lanes |= known(m, info->args[i])->undefined;
  for (uint32_t lane = 0; info->type && info->kind == NODE_PHI && lane < SAMPLE_COUNT; lane++)
    lanes |= known(m, info->args[arm_taken(m, info->merge, lane)])->undefined & 1u << lane;
  return (uint8_t)lanes;
}

static bool is_from_lanes(Matcher *m, Node node) {
  const NodeInfo *info = graph_at(m->graph, node);
  for (uint32_t i = 0; info->kind == NODE_OPERATION && i < info->count; i++)
    if (known(m, info->args[i]) && known(m, info->args[i])->is_from_lanes) return true;
  return info->kind == NODE_OPERATION && info->type->kind == TYPE_VECTOR;
}

const Samples *samples_of(Matcher *m, Node root) {
  NodeVec work = {0};
  if (!known(m, root)) VEC_PUSH(m->arena, &work, root);
  while (work.count) {
    Node node = VEC_LAST(&work);
    if (!known(m, node) && push_missing(m, &work, node)) continue;
    work.count--;
    if (known(m, node)) continue;
    Samples *samples = ARENA_NEW(m->arena, Samples);
    const Type *type = graph_type(m->graph, node);
    for (uint32_t lane = 0; lane < SAMPLE_COUNT; lane++)
      samples->values[lane] = type ? sample(m, node, lane) & low_mask(width_of(type)) : 0;
    samples->inputs = inputs_of(m, node);
    samples->is_from_lanes = is_from_lanes(m, node);
    samples->undefined = undefined_lanes(m, node);
    map_put_pointer(m->arena, &m->samples, node, samples);
  }
  return known(m, root);
}

uint32_t samples_agreeing(Matcher *m, Node a, Node b) {
  const Samples *x = samples_of(m, a), *y = samples_of(m, b);
  uint64_t mask = low_mask(min_u32(width_of(graph_type(m->graph, a)), width_of(graph_type(m->graph, b))));
  uint32_t count = 0;
  for (uint32_t lane = 0; lane < SAMPLE_COUNT; lane++)
    count += !((x->values[lane] ^ y->values[lane]) & mask);
  return count;
}

bool samples_are_related(Matcher *m, Node a, Node b) {
  uint64_t x = samples_of(m, a)->inputs, y = samples_of(m, b)->inputs;
  return !x || !y || x & y;
}

bool samples_suggest_equal(Matcher *m, Node a, Node b) {
  bool is_boolean = graph_type(m->graph, a) == m->graph->boolean;
  if (a != b && is_boolean && !samples_are_related(m, a, b)) return false;
  return a == b || samples_agreeing(m, a, b) >= (is_boolean ? SAMPLE_COUNT - WIDE_SAMPLES : SAMPLE_COUNT / 2);
}

bool samples_suggest_refines(Matcher *m, Node source, Node target) {
  uint32_t undefined = (uint32_t)__builtin_popcount(samples_of(m, source)->undefined);
  return samples_suggest_equal(m, source, target) ||
         (undefined && samples_agreeing(m, source, target) + undefined >= SAMPLE_COUNT - WIDE_SAMPLES);
}
