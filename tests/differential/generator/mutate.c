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

/* ---- Operations and operands ---- */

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
  if (other->features & ~(m->program->features | FEATURE_RISKY)) return false;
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
  if (form_mentions(m->s->form, "$p") && m->arg_sort == SORT_POINTER) {
    m->s->cell = (m->s->cell + 1) % CELLS;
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

static void become_copy(Statement *s, Sort sort, Arg arg) {
  *s = (Statement){form_with_text("$r = bitcast", "tt"), sort, .slot = s->slot, .args = {arg}};
}

/* This also drops a freeze. */
static bool fold_to_operand(Site *m) {
  if (!m->arg || m->arg_sort != statement_sort(m->program, m->s, 0)) return false;
  become_copy(m->s, m->arg_sort, *m->arg);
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

/* ---- Code motion ---- */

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

/* ---- Memory ---- */

static bool is_store(const Statement *s) { return s->form == form_with_text("store ^v#m", "-ip"); }
static bool is_load(const Statement *s) { return s->form == form_with_text("load ^v#m", "ip"); }
static uint32_t pointer_slot(const Statement *s) { return s->args[form_arg_count(s->form) - 1].slot; }

/* The store that begins an arm is made on both paths. The other path stores what it has loaded. */
static bool speculate_store(Site *m) {
  Statement *store = &m->s[2];
  if (m->s->form != form_with_text("br", "-b") || !is_store(store) || m->s[-1].form) return false;
  m->s[-1] = *store;
  m->s[-1].form = form_with_text("select", "-bip");
  memcpy(m->s[-1].args, (Arg[]){m->s->args[0], store->args[0], store->args[1]}, sizeof m->s->args);
  store->form = NULL;
  return true;
}

/* The place of an access is loaded and stored back, anywhere in the function. */
static bool write_back(Site *m) {
  Statement *gap = &m->program->statements[random_below(m->random, m->program->count) & ~1u];
  if (!(is_store(m->s) || is_load(m->s)) || gap->form) return false;
  *gap = *m->s;
  gap->form = form_with_text("$r.o = load", "-p");
  gap->args[0] = (Arg){.kinds = {ARG_SLOT}, .slot = pointer_slot(m->s)};
  return true;
}

/* It takes in the next cell, and keeps its metadata. */
static bool widen_access(Site *m) {
  if (!is_store(m->s) && !is_load(m->s)) return false;
  m->s->form = form_with_text("<2 x #m>", m->s->form->sorts);
  return true;
}

/* Two arms begin with the same kind of access. One goes before the branch, with its own attributes or the shared ones.
 */
static bool merge_accesses(Site *m) {
  if (m->s->form->role != ROLE_IF || m->s[-1].form) return false;
  Statement *first = &m->s[2], *second = &m->program->statements[program_arm_end(m->program, m->at + 1) + 2];
  if (!is_plain(first) || first->form != second->form) return false;
  m->s[-1] = random_below(m->random, 2) ? *first : *second;
  if (random_below(m->random, 3) == 0) m->s[-1].attributes = first->attributes & second->attributes;
  first->form = second->form = NULL;
  return true;
}

/* A load takes the value that an earlier access of the same place had, whatever lies between them. */
static bool forward_value(Site *m) {
  for (const Statement *earlier = m->s - 1; is_load(m->s) && earlier > m->program->statements; earlier--) {
    if (!is_store(earlier) && !is_load(earlier)) continue;
    if (pointer_slot(earlier) != pointer_slot(m->s) || earlier->cell != m->s->cell) continue;
    become_copy(m->s, SORT_INT,
                is_store(earlier) ? earlier->args[0] : (Arg){.kinds = {ARG_SLOT}, .slot = earlier->slot});
    return true;
  }
  return false;
}

/* A load is made again further on, in place of keeping its value. */
static bool reload(Site *m) {
  uint32_t at = m->at + 3 + 2 * random_below(m->random, 2);
  if (!is_load(m->s) || at >= m->program->count || m->program->statements[at].form) return false;
  m->program->statements[at] = *m->s;
  return true;
}

static bool orders_memory(const Statement *s) {
  return form_mentions(s->form, "fence") || form_mentions(s->form, "^f") || form_mentions(s->form, "^u") ||
         attribute_set_features(s->attributes) & (FEATURE_ATOMIC | FEATURE_VOLATILE);
}

/* An access changes places with a fence, a call, an atomic or a volatile access next to it. */
static bool cross_barrier(Site *m) {
  if (!is_store(m->s) && !is_load(m->s)) return false;
  if (random_below(m->random, 2)) return m->at >= 3 && is_plain(&m->s[-2]) && orders_memory(&m->s[-2]) && hoist(m);
  return is_plain(&m->s[2]) && orders_memory(&m->s[2]) && sink(m);
}

static bool leave_region(Site *m) {
  uint32_t opener = program_opener(m->program, m->at);
  if (!is_plain(m->s) || opener == m->program->count || m->program->statements[opener - 1].form) return false;
  m->program->statements[opener - 1] = *m->s;
  m->s->form = NULL;
  return true;
}

static bool hoist_scope_declaration(Site *m) { return form_mentions(m->s->form, "scope.decl") && leave_region(m); }

/* ---- Attributes and exceptions ---- */

static bool add_one(Site *m, AttributeSet *set, AttributeSet candidates) {
  AttributeSet added = attribute_set_pick(m->random, candidates & ~*set);
  *set = attribute_set_add(*set, added);
  return added;
}

static bool drop_one(Site *m, AttributeSet *set, AttributeSet candidates) {
  AttributeSet dropped = attribute_set_pick(m->random, candidates & *set);
  *set &= ~dropped;
  return dropped;
}

/* A mistake may be risky even where the generator is not. */
static AttributeSet statement_candidates(const Site *m) {
  uint32_t features = m->program->features;
  m->program->features |= FEATURE_RISKY;
  AttributeSet candidates = attribute_set_of_statement(m->program, m->s);
  m->program->features = features;
  return candidates;
}

/* This also changes an ordering or a tag. */
static bool add_attribute(Site *m) { return add_one(m, &m->s->attributes, statement_candidates(m)); }
static bool drop_attribute(Site *m) { return drop_one(m, &m->s->attributes, statement_candidates(m)); }

static bool drop_clause(Site *m) {
  return m->s->form->role == ROLE_INVOKE && drop_one(m, &m->s->attributes, attribute_set_at_site('k', FEATURE_ALL));
}

static bool drop_landing_pad(Site *m) {
  if (m->s->form->role != ROLE_INVOKE) return false;
  m->s->form++;
  return true;
}

static bool change_signature(Site *m) {
  uint32_t port = random_below(m->random, PORT_CALLEE), features = m->program->features;
  AttributeSet *set = &m->program->ports[port].attributes;
  m->program->features |= FEATURE_RISKY | FEATURE_UNDEF;
  AttributeSet candidates = attribute_set_of_port(m->program, port);
  m->program->features = features;
  return random_below(m->random, 4) ? add_one(m, set, candidates) : drop_one(m, set, candidates);
}

static bool infer_attribute(Site *m) { return m->program->features & FEATURE_ATTRIBUTE && change_signature(m); }

#define MISTAKE(apply, weight)                                                                                         \
  { #apply, apply, weight }
static const struct {
  const char *name;
  bool (*apply)(Site *);
  uint32_t weight;
} mistakes[] = {
    MISTAKE(toggle_flag, 8),
    MISTAKE(confuse_operation, 8),
    MISTAKE(swap_operands, 4),
    MISTAKE(off_by_one, 6),
    MISTAKE(use_other_value, 2),
    MISTAKE(fold_to_undef, 6),
    MISTAKE(freeze_operand, 2),
    MISTAKE(fold_to_operand, 3),
    MISTAKE(duplicate_use, 2),
    MISTAKE(select_to_logic, 8),
    MISTAKE(hoist, 3),
    MISTAKE(sink, 2),
    MISTAKE(leave_region, 3),
    MISTAKE(delete_statement, 2),
    MISTAKE(repeat_statement, 2),
    MISTAKE(speculate_store, 32),
    MISTAKE(write_back, 3),
    MISTAKE(widen_access, 4),
    MISTAKE(merge_accesses, 32),
    MISTAKE(forward_value, 32),
    MISTAKE(reload, 6),
    MISTAKE(cross_barrier, 32),
    MISTAKE(hoist_scope_declaration, 64),
    MISTAKE(add_attribute, 24),
    MISTAKE(drop_attribute, 10),
    MISTAKE(drop_clause, 32),
    MISTAKE(drop_landing_pad, 16),
    MISTAKE(change_signature, 2),
    MISTAKE(infer_attribute, 32),
};

const char *program_mutate(Program *program, Random *random) {
  enum { MAX_WEIGHT = 64 };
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
    if (mistakes[which].apply(&m)) return mistakes[which].name;
  }
}

void program_drop_flags(Program *program, Random *random) {
  for (uint32_t i = 0; i < program->count; i++)
    program->statements[i].flags &= (uint32_t)random_next(random);
}

static bool same_statement(const Statement *a, const Statement *b) {
  for (uint32_t i = 0; i < MAX_ARGS; i++) {
    const Arg *x = &a->args[i], *y = &b->args[i];
    if (x->slot != y->slot || memcmp(x->kinds, y->kinds, sizeof x->kinds) != 0) return false;
    if (memcmp(x->values, y->values, sizeof x->values) != 0) return false;
  }
  return a->form == b->form && a->flags == b->flags && a->constant == b->constant;
}

static uint32_t statement_features(const Statement *s) {
  return s->form ? s->form->features | attribute_set_features(s->attributes) : 0;
}

uint32_t program_difference(const Program *a, const Program *b) {
  uint32_t features = 0;
  for (uint32_t i = 0; i < PORT_COUNT; i++)
    features |= attribute_set_features(a->ports[i].attributes ^ b->ports[i].attributes);
  for (uint32_t i = 0; i < a->count; i++) {
    const Statement *x = &a->statements[i], *y = &b->statements[i];
    features |= same_statement(x, y) ? attribute_set_features(x->attributes ^ y->attributes)
                                     : statement_features(x) | statement_features(y);
  }
  return features;
}
