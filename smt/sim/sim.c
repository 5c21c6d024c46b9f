#include "smt/sim/sim.h"

#include "smt/term/store.h"

enum { FRESH_RUNS = 4, NEIGHBOURS = 8 };

static const VarInfo *info_of(const Machine *m, uint32_t var) {
  return smt_var_info(m->flat->smt, m->flat->nodes.items[m->vars.items[var]].term);
}

/* Equal and neighbouring values hardly ever come by chance, so a variable sometimes follows an earlier one. */
static bool follow(Machine *m, uint32_t var, uint32_t lane, uint64_t hash) {
  if (!var) return false;
  uint32_t leader = var - 1 - (uint32_t)(hash >> 32) % min_u32(var, NEIGHBOURS);
  const VarInfo *info = info_of(m, var), *other = info_of(m, leader);
  if (info->width != other->width || info->hint != other->hint || info->hint > HINT_FLOAT) return false;
  Row *to = machine_rows(m, m->vars.items[var]), *from = machine_rows(m, m->vars.items[leader]);
  for (uint32_t word = 0; word < word_count(info->width); word++)
    to[word][lane] = from[word][lane];
  uint64_t value = (*to)[lane];
  const uint64_t forms[] = {value, value, value, value, value + 1, value - 1, -value, ~value};
  (*to)[lane] = forms[hash >> 8 & 7] & low_mask(info->width);
  return true;
}

static void draw_variable(Machine *m, uint32_t var, uint32_t lane, uint64_t style, uint64_t hash) {
  if ((hash & 7) < (style >> 7 & 3) && follow(m, var, lane, hash)) return;
  Draw draw = {&m->pool, info_of(m, var), style, hash, 1};
  for (uint32_t word = 0; word < word_count(draw.info->width); word++)
    machine_rows(m, m->vars.items[var])[word][lane] = draw_word(&draw, word);
}

void sim_draw_inputs(Machine *m, Random *random) {
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    m->styles[lane] = random_next(random);
  for (uint32_t var = 0; var < m->vars.count; var++)
    for (uint32_t lane = 0; lane < SIM_LANES; lane++)
      draw_variable(m, var, lane, m->styles[lane], random_next(random));
}

static Model *run(Machine *m) {
  machine_run(m);
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    if (m->scores[lane] == m->flat->roots.count) return machine_model(m, lane);
  return NULL;
}

/* One word of a lane's inputs, and what it held before it was changed. */
typedef struct {
  uint64_t *place, value, score;
} Move;

static Move move(Machine *m, uint32_t lane, Random *random) {
  uint32_t var = random_below(random, m->vars.count + 1);
  uint64_t hash = random_next(random), *place = &m->styles[lane], value = hash;
  if (var < m->vars.count) {
    Draw draw = {&m->pool, info_of(m, var), random_next(random), hash, 1};
    uint32_t bit = random_below(random, draw.info->width);
    place = &machine_rows(m, m->vars.items[var])[bit / 64][lane];
    value = hash % 4 == 0 ? *place ^ (uint64_t)1 << bit % 64 : draw_word(&draw, bit / 64);
  }
  Move undo = {place, *place, m->scores[lane]};
  *place = value;
  return undo;
}

/* Each lane changes one input, and keeps the change unless fewer roots hold. */
static Model *climb(Machine *m, Random *random) {
  Move moves[SIM_LANES];
  for (uint32_t lane = 0; lane < SIM_LANES; lane++)
    moves[lane] = move(m, lane, random);
  Model *model = run(m);
  for (uint32_t lane = 0; lane < SIM_LANES; lane++) {
    if (m->scores[lane] >= moves[lane].score) continue;
    *moves[lane].place = moves[lane].value;
    m->scores[lane] = moves[lane].score;
  }
  return model;
}

Model *sim_search(const Flat *flat, uint64_t seed, uint64_t effort) {
  Machine *m = machine_new(flat, false);
  if (!m) return NULL;
  Random random = {seed};
  uint64_t runs = 1 + effort / (m->cost + 100), period = 4 * FRESH_RUNS + 64 * (uint64_t)m->vars.count;
  Model *model = NULL;
  for (uint64_t i = 0; i < runs && !model; i++) {
    if (i % period < FRESH_RUNS || i % period < min_u64(period, runs) / 4) {
      sim_draw_inputs(m, &random);
      model = run(m);
    } else {
      model = climb(m, &random);
    }
  }
  return model;
}
