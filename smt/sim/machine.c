#include "smt/sim/machine.h"

#include "smt/float/float.h"
#include "smt/sim/wide.h"
#include "smt/term/words.h"
#include "support/hash.h"

enum { MAX_ROWS = 1 << 17 };

static bool is_wide(const Flat *flat, const FlatNode *node) {
  return node->width > 64 || flat_arg_width(flat, node, 0) > 64 || flat_arg_width(flat, node, 1) > 64;
}

static uint64_t cost_of(const Flat *flat, const FlatNode *node) {
  uint64_t words = word_count(max_u32(node->width, flat_arg_width(flat, node, 0))), lanes = SIM_LANES;
  switch (node->op) {
  case OP_VAR:
  case OP_APPLY: return 12 * lanes * words;
  case OP_FLOAT: return (words > 1 ? 1000 : 20) * lanes;
  case OP_CONST:
  case OP_CONCAT:
  case OP_EXTRACT:
  case OP_ITE:
  case OP_EQ: return 10 * words;
  default: return words > 1 ? 30 * lanes * words : node->op >= OP_UDIV && node->op <= OP_SREM ? 5 * lanes : 10;
  }
}

/* A result never shares a row with its arguments, so the loops over lanes need not allow for overlap. */
static uint64_t assign_rows(Machine *m, bool keep_all) {
  const Flat *flat = m->flat;
  uint32_t *last_user = ARENA_ARRAY(flat->arena, uint32_t, flat->nodes.count);
  for (uint32_t i = 1; i < flat->nodes.count && !keep_all; i++)
    for (uint32_t k = 0; k < flat->nodes.items[i].arity; k++)
      last_user[flat->nodes.items[i].args[k]] = i;
  IndexVec spare = {0};
  uint64_t count = 1;
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    if (node->op != OP_VAR && node->width <= 64 && spare.count) {
      m->row_of[i] = VEC_POP(&spare);
    } else {
      m->row_of[i] = (uint32_t)count;
      count += word_count(node->width);
    }
    for (const uint32_t *arg = node->args; arg < node->args + node->arity; arg++) {
      if (last_user[*arg] != i || flat->nodes.items[*arg].op == OP_VAR) continue;
      last_user[*arg] = 0;
      VEC_PUSH(flat->arena, &spare, m->row_of[*arg]);
    }
  }
  return count;
}

Machine *machine_new(const Flat *flat, bool keep_all) {
  Machine *m = ARENA_NEW(flat->arena, Machine);
  m->flat = flat;
  m->row_of = ARENA_ARRAY(flat->arena, uint32_t, flat->nodes.count);
  uint64_t row_count = assign_rows(m, keep_all);
  if (row_count > MAX_ROWS) return NULL;
  m->rows = ARENA_ARRAY(flat->arena, Row, row_count);
  m->pool = draw_pool(flat);
  m->weights = ARENA_ARRAY(flat->arena, uint32_t, flat->nodes.count);
  VEC_EACH (root, &flat->roots)
    m->weights[*root]++;
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    m->cost += cost_of(flat, &flat->nodes.items[i]);
    if (flat->nodes.items[i].op == OP_VAR) VEC_PUSH(flat->arena, &m->vars, i);
  }
  return m;
}

/* ---- Unknown functions ---- */

/* A function to bytes is memory, and its last argument an offset. Each run draws it in words of one size, so that a
 * load meets corner values as an argument does. */
static uint64_t memory_byte(Draw draw, uint64_t offset) {
  static const VarInfo words[] = {{.width = 8},
                                  {.width = 16},
                                  {.width = 32},
                                  {.width = 32},
                                  {.width = 64},
                                  {.width = 64},
                                  {.width = 32, .hint = HINT_FLOAT},
                                  {.width = 64, .hint = HINT_FLOAT}};
  draw.info = &words[draw.style >> 10 & 7];
  uint64_t within = offset % (draw.info->width / 8);
  if (draw.style >> 4 & 7) draw.hash = hash_add(draw.hash, offset - within);
  return draw_word(&draw, 0) >> 8 * within & 0xff;
}

/* The words of each argument lie `stride` apart, and so do the result's. In one run of eight, each function is a
 * constant: memory is then all zeros or all ones now and then. */
static void apply_once(const Machine *m, const FlatNode *node, uint64_t style, const uint64_t *const args[3],
                       uint64_t *result, size_t stride) {
  Draw draw = {&m->pool, smt_var_info(m->flat->smt, node->term), style, hash_add(style, node->aux), 1};
  bool memory = node->width == 8 && node->arity > 1 && draw.info->hint == HINT_INT;
  if (node->arity) draw.first_argument = *args[0];
  for (uint32_t k = 0; k + memory < node->arity && style >> 4 & 7; k++)
    for (uint32_t word = 0; word < word_count(flat_arg_width(m->flat, node, k)); word++)
      draw.hash = hash_add(draw.hash, args[k][word * stride]);
  if (memory) *result = memory_byte(draw, *args[node->arity - 1]);
  for (uint32_t word = 0; word < word_count(node->width) && !memory; word++)
    result[word * stride] = draw_word(&draw, word);
}

static void apply(const Machine *m, const FlatNode *node, Row *result) {
  for (uint32_t lane = 0; lane < SIM_LANES; lane++) {
    const uint64_t *args[3];
    for (uint32_t k = 0; k < 3; k++)
      args[k] = &(*machine_rows(m, node->args[k]))[lane];
    apply_once(m, node, m->styles[lane], args, &(*result)[lane], SIM_LANES);
  }
}

static Term apply_to_constants(const Machine *m, const FlatNode *node, const Term *values, uint32_t lane) {
  const uint64_t *args[3] = {NULL};
  for (uint32_t k = 0; k < node->arity; k++)
    args[k] = smt_const_words(m->flat->smt, values[node->args[k]]);
  uint64_t *words = ARENA_ARRAY(m->flat->arena, uint64_t, word_count(node->width));
  apply_once(m, node, m->styles[lane], args, words, 1);
  return smt_const_from_words(m->flat->smt, node->width, words);
}

/* ---- Running ---- */

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void fold_lanes(Op op, const Flat *flat, const FlatNode *node, const uint64_t *restrict a,
                              const uint64_t *restrict b, uint64_t *restrict result) {
  uint32_t aux = node->aux, a_width = flat_arg_width(flat, node, 0), b_width = flat_arg_width(flat, node, 1);
  uint64_t mask = low_mask(node->width);
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    result[lane] = fold_words(op, aux, a_width, a[lane], b_width, b[lane]) & mask;
}

ALWAYS_INLINE void select_lanes(const uint64_t *restrict condition, const uint64_t *restrict a,
                                const uint64_t *restrict b, uint64_t *restrict result) {
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    result[lane] = b[lane] ^ ((a[lane] ^ b[lane]) & -condition[lane]);
}

ALWAYS_INLINE void fill_lanes(uint64_t value, uint64_t *result) {
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    result[lane] = value;
}

/* Each case has a loop of its own, which the compiler vectorises. */
ALWAYS_INLINE void run_narrow(const Machine *m, const FlatNode *node, uint64_t *result) {
  const Flat *flat = m->flat;
  const uint64_t *a = *machine_rows(m, node->args[0]), *b = *machine_rows(m, node->args[1]);
  switch (node->op) {
  case OP_NOT: fold_lanes(OP_NOT, flat, node, a, b, result); break;
  case OP_AND: fold_lanes(OP_AND, flat, node, a, b, result); break;
  case OP_OR: fold_lanes(OP_OR, flat, node, a, b, result); break;
  case OP_XOR: fold_lanes(OP_XOR, flat, node, a, b, result); break;
  case OP_ADD: fold_lanes(OP_ADD, flat, node, a, b, result); break;
  case OP_SUB: fold_lanes(OP_SUB, flat, node, a, b, result); break;
  case OP_MUL: fold_lanes(OP_MUL, flat, node, a, b, result); break;
  case OP_SHL: fold_lanes(OP_SHL, flat, node, a, b, result); break;
  case OP_LSHR: fold_lanes(OP_LSHR, flat, node, a, b, result); break;
  case OP_CONCAT: fold_lanes(OP_CONCAT, flat, node, a, b, result); break;
  case OP_EXTRACT: fold_lanes(OP_EXTRACT, flat, node, a, b, result); break;
  case OP_SEXT: fold_lanes(OP_SEXT, flat, node, a, b, result); break;
  case OP_EQ: fold_lanes(OP_EQ, flat, node, a, b, result); break;
  case OP_ULT: fold_lanes(OP_ULT, flat, node, a, b, result); break;
  case OP_SLT: fold_lanes(OP_SLT, flat, node, a, b, result); break;
  case OP_FLOAT:
    float_fold_many(node->aux, SIM_LANES, a, node->arity > 1 ? b : NULL,
                    node->arity > 2 ? *machine_rows(m, node->args[2]) : NULL, result);
    break;
  default: fold_lanes(node->op, flat, node, a, b, result);
  }
}

ALWAYS_INLINE void run(Machine *m) {
  const Flat *flat = m->flat;
  fill_lanes(0, m->scores);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    Row *result = machine_rows(m, i);
    if (node->op == OP_CONST)
      for (uint32_t word = 0; word < word_count(node->width); word++)
        fill_lanes(smt_const_words(flat->smt, node->term)[word], result[word]);
    else if (node->op == OP_ITE)
      for (uint32_t word = 0; word < word_count(node->width); word++)
        select_lanes(*machine_rows(m, node->args[0]), machine_rows(m, node->args[1])[word],
                     machine_rows(m, node->args[2])[word], result[word]);
    else if (node->op == OP_APPLY)
      apply(m, node, result);
    else if (node->op != OP_VAR)
      is_wide(flat, node) ? wide_run(m, node, result) : run_narrow(m, node, *result);
    for (uint32_t lane = 0; m->weights[i] && lane < SIM_LANES; lane++)
      m->scores[lane] += m->weights[i] * (*result)[lane];
  }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void run_avx2(Machine *m) { run(m); }
#endif

void machine_run(Machine *m) {
#ifdef __x86_64__
  if (!m->portable && __builtin_cpu_supports("avx2")) {
    run_avx2(m);
    return;
  }
#endif
  run(m);
}

Term machine_value(const Machine *m, uint32_t node, uint32_t lane) {
  uint32_t width = m->flat->nodes.items[node].width;
  if (width <= 64) return smt_const(m->flat->smt, width, (*machine_rows(m, node))[lane]);
  uint64_t *words = ARENA_ARRAY(m->flat->arena, uint64_t, word_count(width));
  for (uint32_t word = 0; word < word_count(width); word++)
    words[word] = machine_rows(m, node)[word][lane];
  return smt_const_from_words(m->flat->smt, width, words);
}

Model *machine_model(const Machine *m, uint32_t lane) {
  const Flat *flat = m->flat;
  Model *model = model_new(flat->smt);
  Term *values = ARENA_ARRAY(flat->arena, Term, flat->nodes.count);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    Term key = values[i] = flat_fold(flat, node, values);
    if (node->op != OP_VAR && node->op != OP_APPLY) continue;
    values[i] = node->op == OP_VAR ? machine_value(m, i, lane) : apply_to_constants(m, node, values, lane);
    model_set(model, key, values[i]);
  }
  return model;
}
