/* Statements mostly use what was computed last, so that nearly all of them reach the result. */
#include <assert.h>

#include "support/util.h"
#include "tests/differential/generator/program.h"

/* No statement is begun once the body has this many, gaps included. */
enum { MAX_NESTING = 2, SMALL_LIMIT = 28, LARGE_LIMIT = 320 };

typedef struct {
  Random *random;
  Program *program;
  uint32_t latest[SORT_NONE]; /* the slot that was written last */
  uint32_t filled[SORT_NONE]; /* how many slots hold more than a constant */
  Sort last_sort;
  uint32_t limit;    /* of the program's count */
  uint32_t sparsity; /* attributes are so many times rarer than their table says */
} Generator;

static bool chance(Random *random, uint32_t one_in) { return random_below(random, one_in) == 0; }

static bool has(const Generator *g, uint32_t feature) { return g->program->features & feature; }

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
    bool odd = has(g, FEATURE_UNDEF) && chance(g->random, has(g, FEATURE_LARGE) ? 60 : 6);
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
  assert(p->count <= MAX_STATEMENTS);
  *s = (Statement){.form = form, .sort = sort, .constant = program_constant(p, g->random)};
  if (chance(g->random, has(g, FEATURE_LARGE) ? 20 : 3)) s->flags = random_below(g->random, 8);
  if (form_mentions(form, "$p") && chance(g->random, 2)) s->cell = random_below(g->random, CELLS);
  s->attributes = attribute_set_draw(p, g->random, attribute_set_of_statement(p, s), g->sparsity);
  for (uint32_t i = 0; i < form_arg_count(form); i++) {
    Sort wanted = statement_sort(p, s, i + 1);
    s->args[i] = draw_arg(g, wanted, i == 0 || wanted != statement_sort(p, s, i));
  }
  Sort result = statement_sort(p, s, 0);
  if (result == SORT_NONE) return s;
  s->slot = g->filled[result] < SLOTS ? g->filled[result] : random_below(g->random, SLOTS);
  /* A large function keeps its first parameter, to branch on. */
  if (has(g, FEATURE_LARGE) && result == SORT_INT && s->slot == 0) s->slot = 1;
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

static Statement *add_marker(Generator *g, const char *text) { return add(g, form_with_text(text, "-"), SORT_NONE); }

static Statement *add_access(Generator *g, bool stores) {
  return add(g, stores ? form_with_text("store ^v#m", "-ip") : form_with_text("load ^v#m", "ip"), SORT_NONE);
}

/* In a large function most conditions are defined, or few runs would get past its first blocks. */
static void add_condition(Generator *g) {
  if (!has(g, FEATURE_LARGE) || chance(g->random, 8)) {
    if (!g->filled[SORT_BOOL] || chance(g->random, 2)) add_plain(g, SORT_BOOL);
    return;
  }
  Arg tested = slot_arg(0);
  if (chance(g->random, 3)) tested = slot_arg(add(g, form_with_text("@get", "i"), SORT_NONE)->slot);
  Statement *test = add(g, form_with_text("$r = icmp", "ctt") + random_below(g->random, 10), SORT_INT);
  test->args[0] = tested;
  test->args[1] = (Arg){.kinds = {ARG_CONSTANT}, .values = {test->constant}};
  test->flags = 0;
}

static void add_if(Generator *g) {
  add(g, form_with_text("br", "-b"), SORT_NONE)->args[0] = slot_arg(g->latest[SORT_BOOL]);
}

static void add_branch(Generator *g, uint32_t depth) {
  add_condition(g);
  if (has(g, FEATURE_LARGE))
    add_if(g);
  else
    add(g, chance(g->random, 5) ? form_with_text("switch", "-i") : form_with_text("br", "-b"), SORT_NONE);
  if (has(g, FEATURE_MEMORY) && chance(g->random, 3)) add_access(g, true);
  add_region(g, 1 + random_below(g->random, 2), depth + 1);
  if (chance(g->random, has(g, FEATURE_LARGE) ? 16 : 6))
    add(g, form_with_text(has(g, FEATURE_LARGE) || chance(g->random, 2) ? "ret" : "unreachable", "-r"), SORT_NONE);
  add_marker(g, "else");
  add_region(g, random_below(g->random, 2), depth + 1);
  add_marker(g, "end");
}

/* Both arms access one place, each with attributes of its own. */
static void add_twin_accesses(Generator *g, Statement *twins[2], bool second_stores) {
  add_if(g);
  twins[0] = add_access(g, true);
  add_marker(g, "else");
  twins[1] = add_access(g, second_stores);
  twins[1]->args[second_stores] = twins[0]->args[1];
  twins[1]->cell = twins[0]->cell;
  add_marker(g, "end");
}

/* The same access in both arms, which a compiler would merge. */
static void add_diamond(Generator *g) {
  add_condition(g);
  add_if(g);
  Statement *first = add_access(g, chance(g->random, 2));
  add_marker(g, "else");
  Generator before = *g;
  Statement *second = add(g, first->form, SORT_NONE);
  AttributeSet own = second->attributes;
  *second = *first;
  second->attributes = own;
  *g = before;
  add_marker(g, "end");
}

static void add_try(Generator *g, uint32_t depth) {
  bool passes_pointer = has(g, FEATURE_MEMORY) && chance(g->random, 2);
  add(g, form_with_text("invoke", passes_pointer ? "-p" : "-i"), SORT_NONE);
  add_region(g, random_below(g->random, 2), depth + 1);
  if (chance(g->random, 3)) {
    add(g, form_with_text("typeid", "b") + random_below(g->random, 2), SORT_NONE);
    add_if(g);
    add_plain(g, SORT_INT);
    add_marker(g, "else");
    add(g, form_with_text("resume", "-r"), SORT_NONE);
    add_marker(g, "end");
  } else if (!chance(g->random, 3)) {
    add(g, form_with_text(chance(g->random, 3) ? "ret" : "resume", "-r"), SORT_NONE);
  }
  add_marker(g, "else");
  add_region(g, random_below(g->random, 2), depth + 1);
  add_marker(g, "end");
}

/* A counter and its test. Other statements may write the counter, so the loop need not end. */
static void add_free_loop(Generator *g, uint32_t depth) {
  const Form *exit = forms;
  while (exit->role != ROLE_EXIT)
    exit++;
  add_marker(g, "loop");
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
  add_marker(g, "end");
}

/* Two accesses whose scopes keep them apart, and that meet only in different iterations. */
static void add_scoped_accesses(Generator *g) {
  Statement *twins[2];
  add_marker(g, "scope.decl");
  add(g, form_with_text("$i", "b"), SORT_NONE);
  add_twin_accesses(g, twins, chance(g->random, 2));
  twins[0]->attributes = attribute_with_text("!alias.scope", 'a');
  twins[1]->attributes = attribute_with_text("!noalias", 'a');
}

/* It counts up to the first parameter. Some bodies act in one iteration only. */
static void add_counted_loop(Generator *g, uint32_t depth) {
  add_marker(g, "loop");
  add(g, form_with_text("icmp ult #0 $i", "-i"), SORT_NONE)->args[0] = slot_arg(0);
  if (has(g, FEATURE_SCOPE) && chance(g->random, 2)) {
    add_scoped_accesses(g);
  } else if (chance(g->random, 3)) {
    add(g, form_with_text("$i", "b"), SORT_NONE);
    add_if(g);
    add_region(g, 1, MAX_NESTING);
    add_marker(g, "else");
    add_marker(g, "end");
  }
  add_region(g, random_below(g->random, 3), depth + 1);
  add_marker(g, "end");
}

static void add_region(Generator *g, uint32_t length, uint32_t depth) {
  bool is_large = has(g, FEATURE_LARGE);
  for (uint32_t i = 0; i < length && g->program->count < g->limit; i++) {
    uint32_t features = depth < MAX_NESTING ? g->program->features : 0;
    if (features & FEATURE_UNWIND && chance(g->random, is_large || depth ? 10 : 3))
      add_try(g, depth);
    else if (features & FEATURE_LOOP && chance(g->random, depth ? 12 : is_large ? 8 : 3))
      (is_large || (has(g, FEATURE_MEMORY) && chance(g->random, 2)) ? add_counted_loop : add_free_loop)(g, depth);
    else if (features & FEATURE_BRANCH && features & FEATURE_MEMORY && chance(g->random, 8))
      add_diamond(g);
    else if (features & FEATURE_BRANCH && chance(g->random, 4))
      add_branch(g, depth);
    else
      add_plain(g, SORT_NONE);
  }
}

static void choose_width(Program *p, Random *random) {
  static const uint32_t tiny[] = {2, 2, 2, 3, 3, 4}, bytes[] = {8, 8, 16, 32, 64}, odd[] = {5, 7, 13, 33};
  if (p->features & FEATURE_LARGE) p->features &= ~(uint32_t)FEATURE_WIDE;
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

static void draw_port(Generator *g, uint32_t index, Sort sort) {
  Program *p = g->program;
  p->ports[index] = (Port){.sort = sort, .constant = program_constant(p, g->random)};
  p->ports[index].attributes = attribute_set_draw(p, g->random, attribute_set_of_port(p, index), g->sparsity);
}

static void add_param(Generator *g, Sort sort) {
  draw_port(g, g->program->param_count++, sort);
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
    uint32_t least = features & (FEATURE_ATTRIBUTE | FEATURE_LARGE) ? 1 : 0;
    for (uint32_t count = least + random_below(g->random, 3 - least); count > 0; count--)
      add_param(g, SORT_POINTER);
    g->filled[SORT_POINTER] = SLOTS; /* the others point to the local and the global */
  } else if (chance(g->random, 2)) {
    add_param(g, chance(g->random, 3) ? SORT_INT : SORT_BOOL);
  }
}

static const struct {
  const char *name;
  uint32_t one_in, implied;
} feature_table[] = {
#define FEATURE(id, name, one_in, implied) {name, one_in, implied},
#include "tests/differential/generator/features.def"
#undef FEATURE
};

const char *feature_name(uint32_t index) { return feature_table[index].name; }

static uint32_t choose_features(Random *random, uint32_t allowed) {
  bool wants_all = __builtin_popcount(allowed & ~(uint32_t)FEATURE_PASSES) <= 3;
  uint32_t chosen = 0;
  for (uint32_t i = 0; i < FEATURE_COUNT; i++)
    if (allowed >> i & 1 && (wants_all || chance(random, feature_table[i].one_in)))
      chosen |= 1u << i | feature_table[i].implied;
  if (chosen & FEATURE_LARGE) {
    const uint32_t extras = FEATURE_ATTRIBUTE | FEATURE_TBAA | FEATURE_SCOPE | FEATURE_UNWIND | FEATURE_ATOMIC;
    return chosen | (extras & (uint32_t)random_next(random));
  }
  /* The features from `pointer` on show best among branches, calls and stored pointers. */
  if (chosen >= FEATURE_POINTER)
    chosen |= (FEATURE_BRANCH | FEATURE_CALL | FEATURE_UNDEF) & (uint32_t)random_next(random);
  if (chosen >= FEATURE_POINTER && chance(random, 3)) chosen |= FEATURE_MEMORY | FEATURE_POINTER;
  if (chosen & FEATURE_SCOPE && chance(random, 3)) chosen |= FEATURE_LOOP;
  if (chosen & FEATURE_MEMORY && chance(random, 4)) chosen |= allowed & FEATURE_CALL;
  return chosen | FEATURE_RISKY;
}

/* A large function leaves the last cell undef. */
static void initialise_local(Generator *g) {
  for (uint32_t cell = 0; cell + has(g, FEATURE_LARGE) < CELLS; cell++) {
    Statement *store = add_access(g, true);
    store->args[1] = slot_arg(SLOTS - 1);
    store->cell = cell;
    store->attributes = 0;
  }
}

static void add_body(Generator *g) {
  bool is_large = has(g, FEATURE_LARGE);
  if (is_large) g->program->ports[0].attributes = attribute_with_text("noundef", 'y');
  if (is_large || (has(g, FEATURE_MEMORY) && !chance(g->random, 3))) initialise_local(g);
  g->limit = g->program->count + (is_large ? LARGE_LIMIT : SMALL_LIMIT);
  uint32_t least = is_large ? 16 : has(g, FEATURE_MEMORY) ? 4 : 2;
  add_region(g, least + random_below(g->random, is_large ? 16 : 5), 0);
}

Program program_generate(Random *random, uint32_t features) {
  Program p = {.big_endian = chance(random, 4), .features = choose_features(random, features)};
  choose_width(&p, random);
  Generator g = {.random = random, .program = &p, .last_sort = SORT_INT, .sparsity = 1u << random_below(random, 3)};
  add_params(&g);
  draw_port(&g, PORT_FUNCTION, SORT_NONE);
  if (has(&g, FEATURE_ATTRIBUTE) && chance(random, 3)) draw_port(&g, PORT_CALLEE, SORT_NONE);

  /* A function that may leave early has to know the result's sort from the start. */
  bool returns_pointer = has(&g, FEATURE_POINTER) && chance(random, 4);
  draw_port(&g, PORT_RESULT, returns_pointer ? SORT_POINTER : SORT_INT);
  add_body(&g);
  if (!returns_pointer && !has(&g, FEATURE_BRANCH | FEATURE_UNWIND)) draw_port(&g, PORT_RESULT, g.last_sort);

  Sort result = p.ports[PORT_RESULT].sort;
  if (!returns_pointer && g.last_sort != result) add_plain(&g, result);
  add(&g, form_with_text("ret", "-r"), SORT_NONE)->args[0] = slot_arg(g.latest[result]);
  return p;
}
