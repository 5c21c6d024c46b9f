#include "smt/model.h"

#include <assert.h>

#include "smt/term/store.h"
#include "support/hash.h"

struct Model {
  Smt *smt;
  VEC(ModelEntry) entries;
  Map positions;    /* key -> index in `entries`, plus 1 */
  IndexVec unusual; /* the entries of functions that have been given another value than the plain one */
  Map values;       /* term -> constant, for all that was evaluated since the last change */
  uint64_t seed;
  uint32_t seeded_kinds; /* what is drawn from the seed */
  bool numbers_only;
};

Model *model_new(Smt *s) {
  Model *model = ARENA_NEW(s->arena, Model);
  model->smt = s;
  return model;
}

Model *model_seeded(Smt *s, uint64_t seed) {
  Model *model = model_new(s);
  model->seed = seed;
  model->seeded_kinds = VAR_ALL;
  return model;
}

Model *model_varied(Smt *s, uint64_t seed) {
  Model *model = model_seeded(s, seed);
  model->numbers_only = true;
  return model;
}

Model *model_copy(const Model *model) {
  Model *copy = model_seeded(model->smt, model->seed);
  copy->seeded_kinds = model->seeded_kinds;
  copy->numbers_only = model->numbers_only;
  for (uint32_t i = 0; i < model->entries.count; i++)
    model_set(copy, model->entries.items[i].key, model->entries.items[i].value);
  return copy;
}

static Term plain_value(Smt *s, const VarInfo *info, Term first_argument);

static bool is_unusual(Smt *s, ModelEntry entry) {
  return op_of(s, entry.key) == OP_APPLY &&
         entry.value != plain_value(s, smt_var_info(s, entry.key), arg_of(s, entry.key, 0));
}

void model_set(Model *model, Term key, Term value) {
  Smt *s = model->smt;
  assert(is_const(s, value) && width_of(s, key) == width_of(s, value));
  uint64_t position = map_get(&model->positions, key);
  bool was_unusual = position && is_unusual(s, model->entries.items[position - 1]);
  if (!was_unusual && is_unusual(s, (ModelEntry){key, value}))
    VEC_PUSH(s->arena, &model->unusual, position ? (uint32_t)position - 1 : model->entries.count);
  if (!position) { /* nothing evaluated so far has met this key */
    VEC_PUSH(s->arena, &model->entries, (ModelEntry){key, value});
    map_put(s->arena, &model->positions, key, model->entries.count);
  } else if (model->entries.items[position - 1].value != value) {
    model->entries.items[position - 1].value = value;
    map_clear(&model->values);
  }
}

const ModelEntry *model_entries(const Model *model, uint32_t *count) {
  *count = model->entries.count;
  return model->entries.items;
}

/* ---- Values that were never set ---- */

static Term plain_value(Smt *s, const VarInfo *info, Term first_argument) {
  if (info->plain_is_argument) return first_argument;
  bool typical = info->hint == HINT_BLOCK || info->hint == HINT_SIZE || info->hint == HINT_BASE;
  Term value = smt_const(s, info->width, typical ? info->typical : 0);
  if (info->hint != HINT_BASE || !first_argument) return value;
  return smt_mul(s, value, smt_resize(s, first_argument, info->width, false));
}

static Term random_bits(Smt *s, Random *random, uint32_t width) {
  if (width <= 64) return smt_const(s, width, random_next(random));
  uint64_t *words = ARENA_ARRAY(s->arena, uint64_t, word_count(width));
  for (uint32_t i = 0; i < word_count(width); i++)
    words[i] = random_next(random);
  return smt_const_from_words(s, width, words);
}

static Term drawn_integer(Smt *s, Random *random, uint32_t width) {
  Term nearby = smt_const_signed(s, width, (int64_t)random_below(random, 3) - 1);
  switch (random_below(random, 8)) {
  case 0: return nearby;
  case 1: return smt_add(s, smt_int_min(s, width), nearby);
  case 2:
    return smt_add(s, smt_shl(s, smt_const(s, width, 1), smt_const(s, width, random_below(random, width))), nearby);
  case 3: return smt_const_signed(s, width, (int64_t)random_below(random, 33) - 16);
  case 4: return smt_const(s, width, random_below(random, width + 2));
  default: return random_bits(s, random, width);
  }
}

/* Every format starts with its sign and exponent, so short patterns at the top make zeros, infinities, NaNs and
 * numbers near 1 in all of them. */
static Term drawn_float(Smt *s, Random *random, uint32_t width) {
  if (width < 16 || random_below(random, 3) == 0) return random_bits(s, random, width);
  uint32_t run = random_below(random, 16), top = (uint32_t)low_mask(run) << (15 - run);
  if (random_below(random, 2)) top = (top >> 1 ^ (random_below(random, 2) ? 0x4000 : 0)) | random_below(random, 2) << 6;
  return smt_concat(s, smt_const(s, 16, top | random_below(random, 2) << 15), smt_zero(s, width));
}

static Term drawn_value(Smt *s, Random *random, const VarInfo *info, Term first_argument) {
  uint32_t width = info->width;
  bool seldom = random_below(random, 8) == 0;
  switch (info->hint) {
  case HINT_INT: return drawn_integer(s, random, width);
  case HINT_FLOAT: {
    Term bits = drawn_float(s, random, width);
    return smt_extract(s, bits, width_of(s, bits) - width, width);
  }
  case HINT_DRAW: return smt_const(s, width, random_below(random, 4));
  case HINT_RARE: return seldom && random_below(random, 2) ? drawn_integer(s, random, width) : smt_zero(s, width);
  case HINT_BLOCK: return smt_const(s, width, seldom ? random_below(random, 4) : info->typical);
  case HINT_OFFSET: return smt_const(s, width, random_below(random, 2) ? 0 : random_below(random, 4) * 16);
  case HINT_SIZE: return smt_const(s, width, seldom ? random_below(random, 65) : info->typical);
  default: return plain_value(s, info, first_argument);
  }
}

/* The draw depends on the key's meaning alone, and not on the order in which keys are met. */
static uint64_t seed_of(const Model *model, Term key) {
  const Smt *s = model->smt;
  uint64_t origin = smt_var_info(s, key)->origin, hash = hash_add(model->seed, origin ? origin : aux_of(s, key));
  for (uint32_t i = 0; i < smt_arity(s, key); i++)
    for (uint32_t word = 0; word < word_count(width_of(s, arg_of(s, key, i))); word++)
      hash = hash_add(hash, smt_const_words(s, arg_of(s, key, i))[word]);
  return hash;
}

static Term look_up(Model *model, Term key) {
  uint64_t position = map_get(&model->positions, key);
  if (position) return model->entries.items[position - 1].value;
  Smt *s = model->smt;
  const VarInfo *info = smt_var_info(s, key);
  Term first = arg_of(s, key, 0), value;
  bool drawn = !model->numbers_only || info->hint == HINT_INT || info->hint == HINT_FLOAT;
  if (drawn && model->seeded_kinds & (op_of(s, key) == OP_APPLY ? VAR_FUNCTION : info->kind))
    value = drawn_value(s, &(Random){seed_of(model, key)}, info, first);
  else
    value = plain_value(s, info, first);
  model_set(model, key, value);
  return value;
}

/* ---- Evaluation ---- */

static Term evaluate(void *context, Term t, const Term args[3]) {
  Model *model = context;
  Smt *s = model->smt;
  Op op = op_of(s, t);
  if (op == OP_CONST) return t;
  if (op == OP_VAR || op == OP_APPLY) return look_up(model, smt_remake(s, t, args));
  return fold_constants(s, op, width_of(s, t), aux_of(s, t), args[0], args[1], args[2]);
}

Term model_eval(Model *model, Term t) {
  return walk_rebuild(model->smt, model->smt->arena, &model->values, t, VAR_ALL, evaluate, model);
}

bool model_holds(Model *model, Term condition) { return model_eval(model, condition) == TERM_TRUE; }

typedef struct {
  Model *model;
  uint32_t kinds;
} Restriction;

/* Equal constants are one term. */
static bool has_other_constant(const Smt *s, Term key, const Term args[3]) {
  for (uint32_t i = 0; i < smt_arity(s, key); i++)
    if (op_of(s, args[i]) == OP_CONST && args[i] != arg_of(s, key, i)) return true;
  return false;
}

static Term function_table(Model *model, Term application, const Term args[3]) {
  Smt *s = model->smt;
  const VarInfo *info = smt_var_info(s, application);
  Term table = plain_value(s, info, args[0]);
  VEC_EACH (index, &model->unusual) {
    const ModelEntry *entry = &model->entries.items[*index];
    if (aux_of(s, entry->key) != aux_of(s, application) || has_other_constant(s, entry->key, args)) continue;
    Term here = TERM_TRUE;
    for (uint32_t i = 0; i < smt_arity(s, application); i++)
      here = smt_and(s, here, smt_eq(s, args[i], arg_of(s, entry->key, i)));
    table = smt_ite(s, here, entry->value, table);
  }
  return table;
}

static Term restrict_term(void *context, Term t, const Term args[3]) {
  const Restriction *r = context;
  Smt *s = r->model->smt;
  if (op_of(s, t) == OP_VAR) return look_up(r->model, t);
  if (op_of(s, t) != OP_APPLY || !(r->kinds & VAR_FUNCTION)) return smt_remake(s, t, args);
  bool symbolic = smt_kinds(s, args[0]) | smt_kinds(s, args[1]) | smt_kinds(s, args[2]);
  return symbolic ? function_table(r->model, t, args) : look_up(r->model, smt_remake(s, t, args));
}

Term model_restrict(Model *model, Term t, uint32_t kinds) {
  if (!kinds) return t;
  model->seeded_kinds &= ~(kinds & VAR_FUNCTION); /* later look-ups have to agree with the tables */
  Arena scratch = {0};
  Term result = walk_rebuild(model->smt, &scratch, &(Map){0}, t, kinds, restrict_term, &(Restriction){model, kinds});
  arena_free(&scratch);
  return result;
}
