/* A pointer as a base and a linear sum, and which pointers cannot overlap. */
#include <stdlib.h>

#include "support/hash.h"
#include "support/util.h"
#include "validator/regions/memory.h"
#include "validator/regions/operations.h"

enum { MOST_TERMS = 8, MOST_STEPS = 32 };

/* How an index gets the index width. */
typedef enum { EXTEND_SIGNED, EXTEND_UNSIGNED } Extension;

typedef struct {
  Node index;
  Extension extension;
  uint64_t scale;
} ScaledIndex;

typedef struct {
  const Graph *graph;
  uint32_t width;
  ScaledIndex terms[MOST_TERMS];
  uint32_t count, steps;
  uint64_t offset;
  bool too_long;
} Sum;

static void add_term(Sum *sum, ScaledIndex term) {
  for (ScaledIndex *known = sum->terms; known < sum->terms + sum->count; known++)
    if (known->index == term.index && known->extension == term.extension) {
      known->scale += term.scale;
      return;
    }
  if (!(sum->too_long |= sum->count == MOST_TERMS)) sum->terms[sum->count++] = term;
}

static uint64_t extended(uint64_t value, uint32_t bits, Extension extension) {
  return extension == EXTEND_SIGNED ? (uint64_t)sign_extended(value, bits) : value;
}

/* The positive number that an `exact` division or shift divides by, or 0. */
static uint64_t exact_divisor(const Graph *g, Node index) {
  const NodeInfo *info = graph_at(g, index);
  Opcode opcode = graph_opcode(g, index);
  uint64_t constant;
  if (!(info->flags & FLAG_EXACT) || !graph_get_integer(g, info->args[1], &constant)) return 0;
  if (opcode == INST_ASHR || opcode == INST_LSHR) return constant < info->type->bits - 1 ? (uint64_t)1 << constant : 0;
  return sign_extended(constant, info->type->bits) > 0 ? constant : 0;
}

/* A narrow index is taken apart only where a flag says that it does not wrap. It is not poison, so the flag holds. */
static void add_index(Sum *sum, Node index, Extension extension, uint64_t scale) {
  const Graph *g = sum->graph;
  const NodeInfo *info = graph_at(g, index);
  uint32_t bits = info->type->bits;
  uint64_t constant;
  if (graph_get_integer(g, index, &constant)) {
    sum->offset += scale * extended(constant, bits, extension);
    return;
  }
  Opcode opcode = ++sum->steps < MOST_STEPS && bits <= sum->width ? graph_opcode(g, index) : INST_COUNT;
  bool is_exact = bits == sum->width || info->flags & (extension == EXTEND_SIGNED ? FLAG_NSW : FLAG_NUW);
  bool by_constant = opcode != INST_COUNT && info->count == 2 && graph_get_integer(g, info->args[1], &constant);
  uint64_t divisor = by_constant && bits == sum->width ? exact_divisor(g, index) : 0;
  if (divisor && scale % divisor == 0) {
    add_index(sum, info->args[0], extension, scale / divisor);
  } else if (opcode == INST_ZEXT) {
    add_index(sum, info->args[0], info->flags & FLAG_NNEG ? EXTEND_SIGNED : EXTEND_UNSIGNED, scale);
  } else if (opcode == INST_SEXT && (extension == EXTEND_SIGNED || bits == sum->width)) {
    add_index(sum, info->args[0], EXTEND_SIGNED, scale);
  } else if (by_constant && ((opcode == INST_ADD && is_exact) || (opcode == INST_OR && info->flags & FLAG_DISJOINT))) {
    add_index(sum, info->args[0], extension, scale);
    add_index(sum, info->args[1], extension, scale);
  } else if (by_constant && opcode == INST_XOR && bits == sum->width && constant == low_mask(bits)) {
    sum->offset -= scale;
    add_index(sum, info->args[0], extension, -scale);
  } else if (g->joins_steps && (opcode == INST_ADD || opcode == INST_SUB) && bits == sum->width) {
    add_index(sum, info->args[0], extension, scale);
    add_index(sum, info->args[1], extension, opcode == INST_ADD ? scale : -scale);
  } else if (by_constant && opcode == INST_MUL && is_exact) {
    add_index(sum, info->args[0], extension, scale * extended(constant, bits, extension));
  } else if (by_constant && opcode == INST_SHL && is_exact && constant + 1 < bits) {
    add_index(sum, info->args[0], extension, scale << constant);
  } else {
    add_term(sum, (ScaledIndex){index, bits >= sum->width ? EXTEND_SIGNED : extension, scale});
  }
}

static int by_index(const void *a, const void *b) {
  const ScaledIndex *x = a, *y = b;
  return x->index != y->index ? (x->index > y->index) - (x->index < y->index) : (int)x->extension - (int)y->extension;
}

static uint32_t intern_terms(Memory *m, Sum *sum) {
  uint64_t words[2 * MOST_TERMS];
  uint32_t count = 0;
  qsort(sum->terms, sum->count, sizeof *sum->terms, by_index);
  for (const ScaledIndex *term = sum->terms; term < sum->terms + sum->count; term++) {
    if (!(term->scale & low_mask(sum->width))) continue;
    words[count++] = (uint64_t)term->index << 1 | term->extension;
    words[count++] = term->scale & low_mask(sum->width);
  }
  return count ? shape_intern(m->graph, &(WordVec){words, count, count}) : 0;
}

/* Attributes do not change a value that is not poison. */
static Address compute(Memory *m, Node pointer) {
  const Graph *g = m->graph;
  Sum sum = {.graph = g, .width = graph_type(g, pointer)->index_bits};
  Node base = pointer;
  bool is_inbounds = true;
  OffsetRange range = {0, 0}, without_flags = {0, 0};
  for (uint32_t steps = 0; steps < MOST_STEPS && sum.width <= 64; steps++) {
    const NodeInfo *info = graph_at(g, base);
    if (graph_opcode(g, base) != INST_GETELEMENTPTR && !graph_is_attributes(g, base)) break;
    is_inbounds &= graph_is_attributes(g, base) || info->flags & FLAG_INBOUNDS;
    if (!graph_is_attributes(g, base)) {
      range = offsets_after(g, range, base);
      without_flags = offsets_after_any(g, without_flags, base);
    }
    for (uint32_t i = 1; i < info->count; i++)
      if (info->inst->steps[i - 1].is_field)
        sum.offset += info->inst->steps[i - 1].bytes;
      else
        add_index(&sum, info->args[i], EXTEND_SIGNED, info->inst->steps[i - 1].bytes);
    base = info->args[0];
  }
  if (sum.too_long) return (Address){.base = pointer};
  Address address = {base, intern_terms(m, &sum), sign_extended(sum.offset, sum.width), is_inbounds, ANY_OFFSET, 0};
  for (const ScaledIndex *term = sum.terms; term < sum.terms + sum.count; term++)
    address.stride |= term->scale & low_mask(sum.width);
  address.stride &= -address.stride;
  /* The bounds are small beside the address space, so two ranges that are apart do not meet by wrapping around. */
  if (sum.width >= 32 && address.terms) address.range = is_inbounds ? range : without_flags;
  if (sum.width >= 32 && !address.terms && llabs(address.offset >> 28) <= 1)
    address.range = (OffsetRange){address.offset, address.offset};
  return address;
}

Address address_of(Memory *m, Node pointer) {
  const Address *known = map_get_pointer(&m->addresses, pointer);
  if (known) return *known;
  Address address = compute(m, pointer);
  map_put_pointer(m->graph->arena, &m->addresses, pointer, arena_copy(m->graph->arena, &address, sizeof address));
  return address;
}

const GlobalSide *address_constant(Memory *m, Node pointer, Side side) {
  const NodeInfo *base = graph_at(m->graph, address_of(m, pointer).base);
  const GlobalSide *global = base->kind == NODE_GLOBAL ? &base->operand->global->sides[side] : NULL;
  if (!global || !global->constant || !global->initializer) return NULL;
  /* A label means something only in its own function, so a table of them is taken as unknown memory. */
  for (uint32_t i = 0; i < global->initializer->patch_count; i++)
    if (global->initializer->patches[i].value && global->initializer->patches[i].value->kind == OPERAND_LABEL)
      return NULL;
  return global;
}

bool address_is_hidden(Memory *m, Node pointer) {
  const NodeInfo *base = graph_at(m->graph, address_of(m, pointer).base);
  return base->kind == NODE_ALLOCA && !m->escapes[base->inst->reg];
}

bool address_is_uncaptured(Memory *m, Node pointer, Node memory) {
  const NodeInfo *base = graph_at(m->graph, address_of(m, pointer).base);
  return address_is_hidden(m, pointer) ||
         (base->kind == NODE_ALLOCA && ~base->uncaptured & graph_at(m->graph, memory)->uncaptured);
}

static bool is_parameter(const Memory *m, Node base) {
  return base <= m->graph->pair->functions[SIDE_SOURCE]->param_count;
}

/* An object that holds the access has at least this many bytes, since it holds the base too. */
static uint64_t least_object_size(const Memory *m, Address address, uint64_t size) {
  if (map_get(&m->guessed_bases, address.base)) return 0;
  return address.is_inbounds && !address.terms && address.offset > 0 && size <= INT32_MAX
             ? (uint64_t)address.offset + size
             : size;
}

static bool is_too_small(const Memory *m, Node object, uint64_t size) {
  const NodeInfo *info = graph_at(m->graph, object);
  if (info->kind == NODE_ALLOCA) return inst_alloca_size(info->inst) && inst_alloca_size(info->inst) < size;
  const GlobalSide *global = info->kind == NODE_GLOBAL ? &info->operand->global->sides[SIDE_SOURCE] : NULL;
  return global && global->present && global->definition == DEFINITION_EXACT && global->sized && !global->function &&
         global->size < size;
}

bool address_may_find_undef(Memory *m, Node pointer, uint64_t size) {
  Node base = address_of(m, pointer).base;
  const NodeInfo *info = graph_at(m->graph, base);
  if (info->kind == NODE_ALLOCA || info->may_be_hidden) return !m->lemmas->options->uninit_poison;
  if (info->kind == NODE_GLOBAL && !info->operand->global->sides[SIDE_SOURCE].constant) return false;
  if (m->graph->constants_may_be_undef) return true;
  uint64_t largest = m->largest_fresh_object;
  for (uint32_t bit = 0; bit < COUNT_OF(m->tracked_sizes) && m->tracked_sizes[bit]; bit++)
    if (!(info->uncaptured >> bit & 1)) largest = max_u64(largest, m->tracked_sizes[bit]);
  return largest && largest >= least_object_size(m, address_of(m, pointer), size) &&
         !m->lemmas->options->uninit_poison && info->kind != NODE_GLOBAL && !is_parameter(m, base);
}

/* LangRef, 'noalias': such a result points to storage that is disjoint from any that the caller could reach before. */
static bool is_allocated_after(const Memory *m, Node object, Node other) {
  const NodeInfo *result = graph_at(m->graph, object), *earlier = graph_at(m->graph, other);
  const Inst *inst = result->kind == NODE_VARIABLE ? result->inst : NULL;
  if (!inst || !inst->call || inst_class(inst) != CLASS_EFFECT) return false;
  if (!((inst->result->flags | (inst->call->function ? inst->call->function->result_attrs.flags : 0)) & ATTR_NOALIAS))
    return false;
  /* An offset from a bare address can lead into the new object, however old that address is. */
  bool may_be_bare = m->has_bare_addresses && earlier->kind != NODE_ALLOCA && earlier->kind != NODE_GLOBAL &&
                     (!is_parameter(m, other) || graph_null_is_valid(m->graph, earlier->type));
  return earlier->newest < object && !may_be_bare && !map_get(&m->guessed_bases, other);
}

/* LangRef, "Pointer Aliasing Rules": an access stays within the object that its pointer is based on. */
static bool is_other_object(Memory *m, Node object, Node other) {
  const NodeInfo *a = graph_at(m->graph, object), *b = graph_at(m->graph, other);
  if (a->kind == NODE_GLOBAL) return b->kind == NODE_GLOBAL;
  if (a->kind != NODE_ALLOCA) return is_allocated_after(m, object, other);
  if (b->kind == NODE_ALLOCA || b->kind == NODE_GLOBAL || is_parameter(m, other)) return true;
  return m->escapes[a->inst->reg] ? ~a->uncaptured & b->uncaptured : !b->may_be_hidden;
}

static bool ends_before(Address a, uint64_t size, Address b) {
  return a.range.high != INT64_MAX && size <= INT32_MAX / 4 && a.range.high + (int64_t)size <= b.range.low;
}

/* `near` is at a small offset from the start of an alloca or a global. `far` is a larger `inbounds` offset from some
 * pointer, so it lies at least that far from the start of whichever object it is in. */
static bool is_nearer_to_start(const Memory *m, Address near, uint64_t size, Address far) {
  const NodeInfo *base = graph_at(m->graph, near.base);
  const GlobalSide *global = base->kind == NODE_GLOBAL ? &base->operand->global->sides[SIDE_SOURCE] : NULL;
  bool is_start = base->kind == NODE_ALLOCA || (global && global->present && !global->function);
  return is_start && far.is_inbounds && far.range.low > 0 && !map_get(&m->guessed_bases, far.base) &&
         ends_before(near, size, far);
}

bool address_apart(Memory *m, Node a, uint64_t a_size, Node b, uint64_t b_size) {
  Address x = address_of(m, a), y = address_of(m, b);
  if (x.base != y.base && (is_other_object(m, x.base, y.base) || is_other_object(m, y.base, x.base) ||
                           is_too_small(m, x.base, least_object_size(m, y, b_size)) ||
                           is_too_small(m, y.base, least_object_size(m, x, a_size))))
    return true;
  /* They may be in one object. Without a size, as for a call's argument, the bytes before the pointer count too. */
  if (!a_size || !b_size) return false;
  if (x.base != y.base) return is_nearer_to_start(m, x, a_size, y) || is_nearer_to_start(m, y, b_size, x);
  if (ends_before(x, a_size, y) || ends_before(y, b_size, x)) return true;
  /* The distance is known modulo the address space, or where the terms differ, modulo what divides them all. */
  uint64_t strides = x.terms == y.terms ? 0 : x.stride | y.stride;
  uint64_t mask = ((strides & -strides) - 1) & low_mask(graph_type(m->graph, a)->index_bits);
  uint64_t distance = (uint64_t)y.offset - (uint64_t)x.offset;
  return (distance & mask) >= a_size && (-distance & mask) >= b_size;
}

static bool is_noalias(const Memory *m, Node base) {
  const Function *const *sides = m->graph->pair->functions;
  return is_parameter(m, base) && !map_get(&m->guessed_bases, base) &&
         sides[SIDE_SOURCE]->params[base - 1].attrs.flags & sides[SIDE_TARGET]->params[base - 1].attrs.flags &
             ATTR_NOALIAS;
}

static bool is_root(const Memory *m, Node base) {
  return (is_parameter(m, base) || graph_kind(m->graph, base) == NODE_GLOBAL) && !map_get(&m->guessed_bases, base);
}

/* Recursion is bounded by `depth`. */
static bool is_loaded_on_all_paths(const Graph *g, Node pointer, uint32_t depth) {
  const NodeInfo *info = graph_at(g, pointer);
  for (uint32_t i = 0; info->kind == NODE_PHI && i < info->count; i++)
    if (!depth || !is_loaded_on_all_paths(g, info->args[i], depth - 1)) return false;
  return info->kind == NODE_PHI || info->kind == NODE_LOAD;
}

/* No pointer in memory is based on a parameter that is never captured. */
static bool is_not_based_on(const Memory *m, Node base, Node parameter) {
  if (!is_noalias(m, parameter)) return false;
  bool is_loaded = is_loaded_on_all_paths(m->graph, base, 3) && !map_get(&m->guessed_bases, base);
  return is_root(m, base) || (is_loaded && !(m->captured[parameter - 1] & CAPTURE_PROVENANCE));
}

/* LangRef, 'noalias'. No parameter or global is based on another parameter. Where the target keeps the attribute, a
 * load that only it makes gives poison if it breaks this. */
bool address_noalias_conflict(Memory *m, Node a, Node b) {
  Node x = address_of(m, a).base, y = address_of(m, b).base;
  return x != y && (is_not_based_on(m, y, x) || is_not_based_on(m, x, y));
}

bool address_is_unchanging(Memory *m, Node pointer) {
  Node base = address_of(m, pointer).base;
  return is_parameter(m, base) && !map_get(&m->guessed_bases, base) && parameter_is_constant(m->graph->pair, base - 1);
}

/* LangRef, "Pointer Capture": a copy that has only `read_provenance` cannot be written through. */
bool address_is_written_only_if_given(Memory *m, Node pointer) {
  Node base = address_of(m, pointer).base;
  const NodeInfo *info = graph_at(m->graph, base);
  if (info->kind == NODE_ALLOCA ? info->is_private : !is_noalias(m, base)) return false;
  uint32_t reg = info->kind == NODE_ALLOCA ? info->inst->reg : base - 1;
  return !(m->captured[reg] & CAPTURE_PROVENANCE & ~CAPTURE_READ_PROVENANCE);
}

/* Two pointers that are not poison, with one base and one sum, have the same address and the same provenance. */
bool lemma_by_address(Memory *m, const Fact *facts, Claim claim) {
  const Type *type = graph_type(m->graph, claim.a);
  if (claim.kind != CLAIM_REFINES || !type || type->kind != TYPE_POINTER || type != graph_type(m->graph, claim.b))
    return false;
  return address_equal(address_of(m, claim.a), address_of(m, claim.b)) && !m->has_bare_addresses &&
         lemma_is_known(m->lemmas, facts, (Claim){CLAIM_DEFINED, claim.a, NO_NODE}) &&
         lemma_is_known(m->lemmas, facts, (Claim){CLAIM_DEFINED, claim.b, NO_NODE}) &&
         lemma_record(m->lemmas, facts, claim);
}
