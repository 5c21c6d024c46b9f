#include "support/util.h"
#include "tests/differential/generator/program.h"

typedef struct {
  Program *program;
  Random *random;
  uint32_t at; /* a statement, which has a gap or an inserted one before it */
  Statement *s;
  Arg *arg; /* one of its operands, or NULL */
  Sort arg_sort;
} Site;

static bool is_plain(const Statement *s) { return s->form && s->form->role == ROLE_PLAIN; }

static bool toggle_flag(Site *m) {
  uint32_t count = 0;
  for (const char *c = m->s->form->flags; *c; c++)
    count += *c == ' ';
  if (count) m->s->flags ^= 1u << random_below(m->random, count);
  return count;
}

static bool confuse_operation(Site *m) {
  ptrdiff_t index = m->s->form - forms + (random_below(m->random, 2) ? 1 : -1);
  if (index < 0 || index >= form_count) return false;
  const Form *other = &forms[index];
  if (strcmp(other->sorts, m->s->form->sorts) != 0 || other->role != m->s->form->role) return false;
  if (other->features & ~m->program->features) return false;
  m->s->form = other;
  return true;
}

static bool swap_operands(Site *m) {
  uint32_t count = form_arg_count(m->s->form);
  if (count < 2 || statement_sort(m->program, m->s, count) != statement_sort(m->program, m->s, count - 1)) return false;
  Arg last = m->s->args[count - 1];
  m->s->args[count - 1] = m->s->args[count - 2];
  m->s->args[count - 2] = last;
  return true;
}

static bool off_by_one(Site *m) {
  if (strstr(m->s->form->text, "$n") || strstr(m->s->form->text, "$k")) {
    m->s->constant ^= 1;
    return true;
  }
  if (!m->arg || m->arg->kinds[0] == ARG_SLOT) return false;
  uint32_t lane = m->arg_sort == SORT_INTS ? random_below(m->random, 2) : 0;
  m->arg->values[lane] = (int64_t)((uint64_t)m->arg->values[lane] + (random_below(m->random, 2) ? 1 : UINT64_MAX));
  m->arg->kinds[lane] = ARG_CONSTANT;
  return true;
}

static bool use_other_value(Site *m) {
  if (!m->arg) return false;
  *m->arg = (Arg){.kinds = {ARG_SLOT}, .slot = (m->arg->slot + 1 + random_below(m->random, SLOTS - 1)) % SLOTS};
  return true;
}

static bool fold_to_undef(Site *m) {
  if (!m->arg || m->arg->kinds[0] == ARG_SLOT || !(m->program->features & FEATURE_UNDEF)) return false;
  m->arg->kinds[random_below(m->random, 2)] = random_below(m->random, 2) ? ARG_UNDEF : ARG_POISON;
  return true;
}

static bool freeze_operand(Site *m) {
  if (!m->arg || m->arg->kinds[0] != ARG_SLOT || m->arg_sort == SORT_POINTER || m->s[-1].form) return false;
  m->s[-1] = (Statement){.form = form_with_text("$r = freeze", "tt"), .sort = m->arg_sort, .slot = m->arg->slot};
  m->s[-1].args[0] = *m->arg;
  return true;
}

/* This also drops a freeze. */
static bool fold_to_operand(Site *m) {
  if (!m->arg || m->arg_sort != statement_sort(m->program, m->s, 0)) return false;
  *m->s = (Statement){form_with_text("$r = bitcast", "tt"), m->arg_sort, .slot = m->s->slot, .args = {*m->arg}};
  return true;
}

/* x becomes x & x or x | x, which is x unless it is undef. */
static bool duplicate_use(Site *m) {
  if (!m->arg || m->arg->kinds[0] != ARG_SLOT || m->arg_sort == SORT_POINTER || m->s[-1].form) return false;
  const Form *form = form_with_text(random_below(m->random, 2) ? "$r = and" : "$r = or", "ttt");
  m->s[-1] = (Statement){form, m->arg_sort, .slot = m->arg->slot, .args = {*m->arg, *m->arg}};
  return true;
}

static bool select_to_logic(Site *m) {
  if (strcmp(m->s->form->sorts, "tctt") != 0 || m->s->sort != statement_sort(m->program, m->s, 1)) return false;
  bool conjunction = random_below(m->random, 2);
  m->s->form = form_with_text(conjunction ? "$r = and" : "$r = or", "ttt");
  m->s->args[1] = m->s->args[conjunction ? 1 : 2];
  return true;
}

/* Past another statement, or out of a branch or a loop. */
static bool hoist(Site *m) {
  if (!is_plain(m->s) || m->at < 3 || m->s[-3].form) return false;
  m->s[-3] = *m->s;
  m->s->form = NULL;
  return true;
}

static bool sink(Site *m) {
  if (!is_plain(m->s) || m->at + 3 >= m->program->count || m->s[3].form) return false;
  m->s[3] = *m->s;
  m->s->form = NULL;
  return true;
}

/* The copy may go elsewhere, as a store that was speculated or merged does. */
static bool repeat_statement(Site *m) {
  uint32_t at = random_below(m->random, m->program->count) & ~1u;
  if (!is_plain(m->s) || m->program->statements[at].form) return false;
  Statement *copy = &m->program->statements[at];
  *copy = *m->s;
  for (uint32_t i = 0; i < form_arg_count(copy->form); i++)
    if (statement_sort(m->program, copy, i + 1) == SORT_POINTER) copy->args[i].slot = random_below(m->random, SLOTS);
  return true;
}

static bool delete_statement(Site *m) {
  if (!is_plain(m->s)) return false;
  m->s->form = NULL;
  return true;
}

static bool change_attribute(Site *m) {
  Program *p = m->program;
  uint32_t which = random_below(m->random, p->param_count + 1);
  Port *port = which < p->param_count ? &p->params[which] : &p->result;
  if (p->features & FEATURE_LOOP && random_below(m->random, 2))
    p->must_progress = !p->must_progress;
  else if ((port->sort == SORT_INT || port->sort == SORT_POINTER) && random_below(m->random, 2))
    port->ranged = !port->ranged;
  else
    port->noundef = !port->noundef;
  return true;
}

static const struct {
  bool (*apply)(Site *);
  uint32_t weight;
} mistakes[] = {
    {toggle_flag, 8},
    {confuse_operation, 8},
    {swap_operands, 4},
    {off_by_one, 6},
    {use_other_value, 2},
    {fold_to_undef, 6},
    {freeze_operand, 2},
    {fold_to_operand, 3},
    {duplicate_use, 2},
    {select_to_logic, 8},
    {hoist, 3},
    {sink, 2},
    {delete_statement, 2},
    {change_attribute, 1},
    {repeat_statement, 2},
};

void program_mutate(Program *program, Random *random) {
  enum { MAX_WEIGHT = 8 };
  for (;;) {
    Site m = {.program = program, .random = random, .at = random_below(random, program->count) | 1};
    m.s = &program->statements[m.at];
    uint32_t which = random_below(random, COUNT_OF(mistakes));
    if (!m.s->form || random_below(random, MAX_WEIGHT) >= mistakes[which].weight) continue;
    if (form_arg_count(m.s->form)) {
      uint32_t i = random_below(random, form_arg_count(m.s->form));
      m.arg = &m.s->args[i];
      m.arg_sort = statement_sort(program, m.s, i + 1);
    }
    if (mistakes[which].apply(&m)) return;
  }
}

void program_drop_flags(Program *program, Random *random) {
  for (uint32_t i = 0; i < program->count; i++)
    program->statements[i].flags &= (uint32_t)random_next(random);
}

/* ---- Shrinking ---- */

/* Takes away the branch or loop that opens at `first` and leaves its statements. */
static void unwrap(Program *program, uint32_t first) {
  uint32_t depth = 0;
  for (Statement *s = &program->statements[first];; s++) {
    if (!s->form || s->form->role == ROLE_PLAIN || s->form->role == ROLE_LEAVE) continue;
    Role role = s->form->role;
    depth += role == ROLE_IF || role == ROLE_LOOP;
    if (depth == 1) s->form = NULL;
    if (role == ROLE_END && --depth == 0) return;
  }
}

static void remove_statement(Program *program, uint32_t i) {
  const Form *form = program->statements[i].form;
  if (!form || i == program->count - 1) return;
  if (form->role == ROLE_IF || form->role == ROLE_LOOP) unwrap(program, i);
  if (form->role == ROLE_PLAIN || form->role == ROLE_LEAVE) program->statements[i].form = NULL;
}

static void strip_port(Port *port) { port->noundef = port->ranged = false; }

bool program_simplify(Program *program, uint32_t step) {
  uint32_t i = step % program->count;
  switch (step / program->count) {
  case 0: remove_statement(program, i); return true;
  case 1: program->statements[i].flags = 0; return true;
  case 2:
    if (i < MAX_PARAMS) strip_port(&program->params[i]);
    if (i == MAX_PARAMS) strip_port(&program->result);
    if (i == MAX_PARAMS + 1) program->big_endian = program->must_progress = false;
    return true;
  default: return false;
  }
}
