/* Statements mostly use what was computed last, so that nearly all of them reach the result. */
#include "support/util.h"
#include "tests/differential/generator/program.h"

enum { MAX_NESTING = 2, RESERVE = 36 /* statements that open regions may still need */ };

typedef struct {
  Random *random;
  Program *program;
  uint32_t latest[SORT_NONE]; /* the slot that was written last */
  uint32_t filled[SORT_NONE]; /* how many slots hold more than a constant */
  Sort last_sort;
} Generator;

static bool chance(Random *random, uint32_t one_in) { return random_below(random, one_in) == 0; }

int64_t program_constant(const Program *program, Random *random) {
  uint64_t nearby = (uint64_t)random_below(random, 3) - 1, power = (uint64_t)1 << random_below(random, program->width);
  switch (random_below(random, 8)) {
  case 0: return (int64_t)nearby;
  case 1: return (int64_t)(((uint64_t)1 << (program->width - 1)) + nearby);
  case 2: return (int64_t)(power + nearby);
  case 3: return (int64_t)-power;
  case 4: return (int64_t)random_next(random);
  case 5: return random_below(random, program->width + 1);
  default: return 1 + random_below(random, 3);
  }
}

static Arg slot_arg(uint32_t slot) { return (Arg){.kinds = {ARG_SLOT}, .slot = slot}; }

static Arg constant_arg(Generator *g) {
  Arg arg = {0};
  for (uint32_t lane = 0; lane < 2; lane++) {
    bool odd = g->program->features & FEATURE_UNDEF && chance(g->random, 6);
    arg.kinds[lane] = !odd ? ARG_CONSTANT : chance(g->random, 3) ? ARG_POISON : ARG_UNDEF;
    arg.values[lane] = lane && chance(g->random, 2) ? arg.values[0] : program_constant(g->program, g->random);
  }
  return arg;
}

static Arg draw_arg(Generator *g, Sort sort, bool leading) {
  if (sort == SORT_POINTER) return slot_arg(chance(g->random, 2) ? g->latest[sort] : random_below(g->random, SLOTS));
  if (!g->filled[sort] || chance(g->random, leading ? 12 : 3)) return constant_arg(g);
  if (chance(g->random, 5)) return slot_arg(random_below(g->random, g->filled[sort]));
  if (leading) return slot_arg(g->latest[sort]);
  if (g->filled[sort] == 1) return constant_arg(g);
  return slot_arg((g->latest[sort] + 1 + random_below(g->random, g->filled[sort] - 1)) % g->filled[sort]);
}

static Statement *add(Generator *g, const Form *form, Sort sort) {
  Program *p = g->program;
  Statement *s = &p->statements[p->count + 1];
  p->count += 2;
  *s = (Statement){.form = form, .sort = sort, .constant = program_constant(p, g->random)};
  if (chance(g->random, 3)) s->flags = random_below(g->random, 8);
  for (uint32_t i = 0; i < form_arg_count(form); i++) {
    Sort wanted = statement_sort(p, s, i + 1);
    s->args[i] = draw_arg(g, wanted, i == 0 || wanted != statement_sort(p, s, i));
  }
  Sort result = statement_sort(p, s, 0);
  if (result == SORT_NONE) return s;
  s->slot = g->filled[result] < SLOTS ? g->filled[result] : random_below(g->random, SLOTS);
  g->filled[result] = max_u32(g->filled[result], s->slot + 1);
  g->latest[result] = s->slot;
  if (result != SORT_POINTER) g->last_sort = result;
  return s;
}

static bool fits_here(Generator *g, const Statement *s) {
  bool continues = false;
  for (uint32_t i = 0; i < form_arg_count(s->form); i++) {
    Sort sort = statement_sort(g->program, s, i + 1);
    if (!g->filled[sort]) return false;
    continues |= sort == g->last_sort || sort == SORT_POINTER;
  }
  return continues || chance(g->random, 6);
}

/* `result` is SORT_NONE for any. */
static void add_plain(Generator *g, Sort result) {
  enum { MAX_WEIGHT = 90 };
  for (;;) {
    Statement s = {.form = &forms[random_below(g->random, form_count)], .sort = g->last_sort};
    if (s.form->features & ~g->program->features || random_below(g->random, MAX_WEIGHT) >= s.form->weight) continue;
    if ((s.sort == SORT_BOOL || s.sort == SORT_BOOLS) && !chance(g->random, 8)) s.sort++;
    if (chance(g->random, 8)) s.sort = (Sort)random_below(g->random, SORT_POINTER);
    if (!fits_here(g, &s) || (result != SORT_NONE && statement_sort(g->program, &s, 0) != result)) continue;
    add(g, s.form, s.sort);
    return;
  }
}

static void add_region(Generator *g, uint32_t length, uint32_t depth);

static void add_branch(Generator *g, uint32_t depth) {
  if (!g->filled[SORT_BOOL] || chance(g->random, 2)) add_plain(g, SORT_BOOL);
  add(g, chance(g->random, 5) ? form_with_text("switch", "-i") : form_with_text("br", "-b"), SORT_NONE);
  add_region(g, 1 + random_below(g->random, 2), depth + 1);
  if (chance(g->random, 6)) add(g, form_with_text(chance(g->random, 2) ? "ret" : "unreachable", "-r"), SORT_NONE);
  add(g, form_with_text("else", "-"), SORT_NONE);
  add_region(g, random_below(g->random, 2), depth + 1);
  add(g, form_with_text("end", "-"), SORT_NONE);
}

/* A counter and its test. Other statements may write the counter, so the loop need not end. */
static void add_loop(Generator *g, uint32_t depth) {
  const Form *exit = forms;
  while (exit->role != ROLE_EXIT)
    exit++;
  add(g, form_with_text("loop", "-"), SORT_NONE);
  add_region(g, random_below(g->random, 3), depth + 1);
  Statement *step = add(g, form_with_text(chance(g->random, 6) ? "$r = lshr" : "$r = add", "ttt"), SORT_INT);
  step->args[0] = slot_arg(step->slot = SLOTS - 1);
  step->args[1] = (Arg){.kinds = {ARG_CONSTANT}, .values = {chance(g->random, 4) ? step->constant : 1}};
  g->filled[SORT_INT] = SLOTS;
  Statement *test = add(g, form_with_text("$r = icmp", "ctt") + random_below(g->random, 10), SORT_INT);
  test->args[0] = step->args[0];
  add(g, exit, SORT_NONE)->args[0] = slot_arg(test->slot);
  g->last_sort = SORT_INT;
  add_region(g, random_below(g->random, 2), depth + 1);
  add(g, form_with_text("end", "-"), SORT_NONE);
}

static void add_region(Generator *g, uint32_t length, uint32_t depth) {
  for (uint32_t i = 0; i < length && g->program->count + RESERVE < MAX_STATEMENTS; i++) {
    uint32_t features = depth < MAX_NESTING ? g->program->features : 0;
    if (features & FEATURE_LOOP && chance(g->random, depth ? 12 : 3))
      add_loop(g, depth);
    else if (features & FEATURE_BRANCH && chance(g->random, 4))
      add_branch(g, depth);
    else
      add_plain(g, SORT_NONE);
  }
}

static void choose_width(Program *p, Random *random) {
  static const uint32_t tiny[] = {2, 2, 2, 3, 3, 4}, bytes[] = {8, 8, 16, 32, 64}, odd[] = {5, 7, 13, 33};
  if (!(p->features & FEATURE_WIDE)) p->features &= ~(uint32_t)(FEATURE_FLOAT | FEATURE_TARGET);
  if (p->features & FEATURE_FLOAT) p->features &= ~(uint32_t)FEATURE_TARGET;
  if (p->features & FEATURE_FLOAT)
    p->width = chance(random, 3) ? 32 : 16;
  else if (p->features & FEATURE_TARGET)
    p->width = 64;
  else if (!(p->features & FEATURE_WIDE))
    p->width = tiny[random_below(random, COUNT_OF(tiny))];
  else if (p->features & FEATURE_MEMORY || !chance(random, 4))
    p->width = bytes[random_below(random, COUNT_OF(bytes))];
  else
    p->width = odd[random_below(random, COUNT_OF(odd))];
}

static Port draw_port(Generator *g, Sort sort, uint32_t noundef_one_in) {
  Port port = {.sort = sort, .noundef = g->program->features & FEATURE_UNDEF && chance(g->random, noundef_one_in)};
  port.ranged = sort == SORT_POINTER ? chance(g->random, 2) : sort == SORT_INT && chance(g->random, 12);
  port.low = program_constant(g->program, g->random);
  port.length = program_constant(g->program, g->random);
  return port;
}

static void add_param(Generator *g, Sort sort) {
  g->program->params[g->program->param_count++] = draw_port(g, sort, 5);
  g->filled[sort]++;
}

static void add_params(Generator *g) {
  uint32_t features = g->program->features;
  add_param(g, SORT_INT);
  if (features & FEATURE_VECTOR)
    add_param(g, g->last_sort = SORT_INTS);
  else if (!chance(g->random, 4))
    add_param(g, features & FEATURE_TARGET ? (g->last_sort = SORT_WIDE) : SORT_INT);
  if (features & FEATURE_MEMORY) {
    for (uint32_t count = random_below(g->random, 3); count > 0; count--)
      add_param(g, SORT_POINTER);
    g->filled[SORT_POINTER] = SLOTS; /* the others point to the local and the global */
  } else if (chance(g->random, 2)) {
    add_param(g, chance(g->random, 3) ? SORT_INT : SORT_BOOL);
  }
}

Program program_generate(Random *random, uint32_t features) {
  Program p = {.big_endian = chance(random, 4), .must_progress = chance(random, 4)};
  bool wants_all = __builtin_popcount(features % FEATURE_PASSES) <= 3;
  for (uint32_t feature = 1; feature < FEATURE_PASSES; feature <<= 1)
    if (features & feature && (chance(random, feature == FEATURE_WIDE ? 8 : 4) || wants_all)) p.features |= feature;
  if (!(p.features & FEATURE_MEMORY)) p.features &= ~(uint32_t)FEATURE_HEAP;
  if (p.features & FEATURE_HEAP || (p.features & FEATURE_MEMORY && chance(random, 4)))
    p.features |= features & FEATURE_CALL;
  choose_width(&p, random);
  Generator g = {.random = random, .program = &p, .last_sort = SORT_INT};
  add_params(&g);
  bool leaves_early = p.features & FEATURE_BRANCH; /* then the result's sort has to be known from the start */
  p.result = draw_port(&g, SORT_INT, 8);
  add_region(&g, (p.features & FEATURE_MEMORY ? 4 : 2) + random_below(random, 5), 0);
  if (!leaves_early) p.result = draw_port(&g, g.last_sort, 8);
  if (g.last_sort != p.result.sort) add_plain(&g, p.result.sort);
  add(&g, form_with_text("ret", "-r"), SORT_NONE)->args[0] = slot_arg(g.latest[p.result.sort]);
  return p;
}
