/* The search for a next instance. Constants would rule out one candidate in 2^32, so it looks for terms, and prefers
 * those that also match other models in which no instance matches yet. It only evaluates; it asks no solver. */
#include "smt/forall/invert.h"
#include "support/clock.h"

enum { MAX_TRIES = 48, ENOUGH_MATCHES = 6, MAX_PASSES = 4, MAX_SAMPLES = 6, SAMPLE_TRIES = 16 };

typedef struct {
  Inverter w;
  const MatchProblem *problem;
  Model *samples[MAX_SAMPLES];
  uint32_t sample_count;
  Instance trial, best;
  uint32_t matches, best_score;
} MatchSearch;

static Term random_word(MatchSearch *m, Model *corners, Term var) {
  Smt *s = m->w.smt;
  if (smt_width(s, var) > 64 || random_below(&m->w.random, 3) == 0) return model_eval(corners, var);
  return smt_const(s, smt_width(s, var), random_next(&m->w.random));
}

/* Variations of the model that keep its flags, since those select the case that is being worked on. */
static void draw_samples(MatchSearch *m) {
  Smt *s = m->w.smt;
  TermVec vars = variables_of(s, m->w.arena, m->problem->goal, VAR_ALL & ~m->problem->start->kinds);
  for (uint32_t i = 0; i < SAMPLE_TRIES && m->sample_count < MAX_SAMPLES; i++) {
    Model *sample = model_copy(m->problem->model), *corners = model_seeded(s, random_next(&m->w.random));
    VEC_EACH (var, &vars) {
      Hint hint = smt_var_info(s, *var)->hint;
      bool is_flag = hint == HINT_RARE || hint == HINT_DRAW;
      if (!is_flag && (i < SAMPLE_TRIES / 4 || random_below(&m->w.random, 2)))
        model_set(sample, *var, random_word(m, corners, *var));
    }
    if (model_holds(sample, m->problem->open)) m->samples[m->sample_count++] = sample;
  }
}

static bool matches(MatchSearch *m, Model *model) {
  instance_assign(m->w.arena, &m->trial, model);
  return model_holds(model, m->problem->goal);
}

static void begin(MatchSearch *m, Smt *s, Arena *arena, const MatchProblem *problem) {
  *m = (MatchSearch){.w = {.smt = s, .arena = arena, .random = {problem->seed}, .model = problem->model},
                     .problem = problem,
                     .trial = instance_new(arena, problem->start)};
  m->w.instance = &m->trial;
  invert_prepare(&m->w, problem->goal);
  draw_samples(m);
}

static uint32_t earlier_count(const MatchSearch *m) { return m->problem->earlier ? m->problem->earlier->count : 0; }

/* The trial matches the model; keeps it if it is the most general so far. */
static void consider(MatchSearch *m) {
  uint32_t score = 1;
  for (uint32_t i = 0; i < m->sample_count; i++)
    score += matches(m, m->samples[i]);
  uint32_t recalled = 0;
  for (uint32_t i = 0; i < earlier_count(m); i++)
    recalled += matches(m, m->problem->earlier->items[i]);
  score += recalled;
  m->matches++;
  if (score <= m->best_score) return;
  m->best = instance_new(m->w.arena, &m->trial);
  m->best.supersedes = m->problem->earlier && recalled == earlier_count(m) && score > m->sample_count + recalled;
  m->best_score = score;
}

static bool is_finished(const MatchSearch *m) {
  return m->best_score > m->sample_count + earlier_count(m) || m->matches >= ENOUGH_MATCHES ||
         clock_now() > m->problem->deadline;
}

/* Gives variables other counterparts: the same one for a whole family, or each its own. */
static void shuffle(MatchSearch *m, bool by_family) {
  uint64_t dice = random_next(&m->w.random);
  for (uint32_t i = 0; i < m->trial.vars.count; i++) {
    Term var = m->trial.vars.items[i];
    if (map_get(&m->w.movable, var))
      m->trial.values[i] =
          invert_relative(&m->w, var, hash_add(dice, by_family ? variable_family(m->w.smt, var) : var));
  }
}

bool match_search(Smt *s, Arena *arena, const MatchProblem *problem, Instance *found) {
  MatchSearch m;
  begin(&m, s, arena, problem);
  for (uint32_t i = 0; i < MAX_TRIES && !is_finished(&m); i++) {
    m.trial = instance_new(arena, problem->start);
    if (i % 3) shuffle(&m, i % 3 == 1);
    bool matched = matches(&m, problem->model);
    for (uint32_t pass = 0; pass < MAX_PASSES && !matched; pass++) {
      invert_true(&m.w, problem->goal, false);
      matched = matches(&m, problem->model);
    }
    if (matched) consider(&m);
  }
  *found = m.best;
  return m.matches;
}

/* Puts a term in place of a constant, if the trial still matches then. */
static bool try_term(MatchSearch *m, uint32_t i, Term term) {
  Term before = m->trial.values[i];
  m->trial.values[i] = term;
  if (matches(m, m->problem->model)) return true;
  m->trial.values[i] = before;
  return false;
}

static void lift_constant(MatchSearch *m, uint32_t i) {
  Smt *s = m->w.smt;
  Term value = m->trial.values[i];
  if (try_term(m, i, m->problem->start->values[i])) return;
  Term var = m->trial.vars.items[i];
  bool is_draw = variable_is_draw(s, var);
  for (uint64_t element = 0; is_draw && element < 2; element++)
    if (try_term(m, i, smt_const(s, smt_width(s, var), element))) return;
  const TermVec *terms = is_draw ? map_get_pointer(&m->w.by_family, variable_family(s, var))
                                 : map_get_pointer(&m->w.by_width, smt_width(s, value));
  for (uint32_t k = 0; terms && k < terms->count; k++)
    if (model_eval(m->problem->model, terms->items[k]) == value) {
      m->trial.values[i] = terms->items[k];
      return;
    }
}

Instance match_generalise(Smt *s, Arena *arena, const MatchProblem *problem, Model *solution) {
  MatchSearch m;
  begin(&m, s, arena, problem);
  for (uint32_t i = 0; i < m.trial.vars.count; i++)
    if (map_get(&m.w.movable, m.trial.vars.items[i])) m.trial.values[i] = model_eval(solution, m.trial.vars.items[i]);
  Instance bases[2] = {instance_new(arena, &m.trial)};
  for (uint32_t i = 0; i < m.trial.vars.count && clock_now() < problem->deadline; i++)
    if (map_get(&m.w.movable, m.trial.vars.items[i])) lift_constant(&m, i);
  bases[1] = instance_new(arena, &m.trial);
  consider(&m);
  for (uint32_t i = 0; i < MAX_TRIES && !is_finished(&m); i++) {
    m.trial = instance_new(arena, &bases[i % 2]);
    instance_assign(arena, &m.trial, problem->model);
    if (i) invert_true(&m.w, problem->goal, true);
    if (matches(&m, problem->model)) consider(&m);
  }
  return m.best;
}
