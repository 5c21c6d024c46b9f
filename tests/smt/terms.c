#include "tests/smt/terms.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

#include "smt/term/big.h"
#include "support/util.h"

static VarKind kind_of(const char *name) {
  static const struct {
    const char *prefix;
    VarKind kind;
  } kinds[] = {{"sc_", VAR_SOURCE_CHOICE},
               {"su_", VAR_SOURCE_UNDEF},
               {"tc_", VAR_TARGET_CHOICE},
               {"tu_", VAR_TARGET_UNDEF},
               {"probe_", VAR_PROBE}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (!strncmp(name, kinds[i].prefix, strlen(kinds[i].prefix))) return kinds[i].kind;
  return VAR_INPUT;
}

Term scope_var(TermScope *scope, const char *name, uint32_t width) {
  Arena *arena = smt_arena(scope->smt);
  uint64_t key = hash_add(hash_text(name), width);
  if (!map_get(&scope->by_name, key)) {
    Term var = smt_var(scope->smt, (VarInfo){.name = arena_strdup(arena, name), .width = width, .kind = kind_of(name)});
    map_put(arena, &scope->by_name, key, var);
    VEC_PUSH(arena, &scope->vars, var);
  }
  return (Term)map_get(&scope->by_name, key);
}

static SmtFunction scope_function(TermScope *scope, const char *name) {
  uint64_t key = hash_text(name);
  if (!map_get(&scope->by_name, key)) {
    VarInfo info = {.name = name, .width = scope->width, .kind = VAR_FUNCTION};
    map_put(smt_arena(scope->smt), &scope->by_name, key, smt_function(scope->smt, info));
  }
  return (SmtFunction)map_get(&scope->by_name, key);
}

static Term uaddo(Smt *s, Term a, Term b) { return smt_add_overflows(s, a, b, false); }
static Term saddo(Smt *s, Term a, Term b) { return smt_add_overflows(s, a, b, true); }
static Term usubo(Smt *s, Term a, Term b) { return smt_sub_overflows(s, a, b, false); }
static Term ssubo(Smt *s, Term a, Term b) { return smt_sub_overflows(s, a, b, true); }
static Term umulo(Smt *s, Term a, Term b) { return smt_mul_overflows(s, a, b, false); }
static Term smulo(Smt *s, Term a, Term b) { return smt_mul_overflows(s, a, b, true); }

/* Operations that keep the width come first, then the predicates. */
enum { SAME_WIDTH_COUNT = 13, PREDICATE_COUNT = 12 };
static const struct {
  const char *name;
  Term (*build)(Smt *, Term, Term);
} binaries[] = {{"and", smt_and},   {"or", smt_or},         {"xor", smt_xor},        {"add", smt_add},
                {"sub", smt_sub},   {"mul", smt_mul},       {"shl", smt_shl},        {"lshr", smt_lshr},
                {"ashr", smt_ashr}, {"udiv", smt_udiv},     {"urem", smt_urem},      {"sdiv", smt_sdiv},
                {"srem", smt_srem}, {"eq", smt_eq},         {"ne", smt_ne},          {"ult", smt_ult},
                {"ule", smt_ule},   {"slt", smt_slt},       {"sle", smt_sle},        {"uaddo", uaddo},
                {"saddo", saddo},   {"usubo", usubo},       {"ssubo", ssubo},        {"umulo", umulo},
                {"smulo", smulo},   {"concat", smt_concat}, {"implies", smt_implies}};

/* ---- Reading ---- */

typedef struct {
  TermScope *scope;
  const char *at;
} Parser;

static char peek(Parser *p) {
  p->at += strspn(p->at, " \n");
  return *p->at;
}

static char *token(Parser *p) {
  peek(p);
  size_t length = strcspn(p->at, " \n()");
  assert(length);
  p->at += length;
  return arena_strndup(smt_arena(p->scope->smt), p->at - length, length);
}

static uint32_t width_formula(const Parser *p, const char *text) {
  char *end;
  long factor = strtol(text, &end, 10);
  if (*end != 'w') return (uint32_t)factor;
  return (uint32_t)((end == text ? 1 : factor) * p->scope->width + strtol(end + 1, NULL, 10));
}

static Term leaf(Parser *p, char *text) {
  Smt *s = p->scope->smt;
  char *colon = strchr(text, ':');
  if (colon) *colon = 0;
  uint32_t width = colon ? width_formula(p, colon + 1) : !text[1] && strchr("pqr", *text) ? 1 : p->scope->width;
  if (!strcmp(text, "true") || !strcmp(text, "false")) return smt_bool(s, *text == 't');
  if (!strcmp(text, "min")) return smt_int_min(s, width);
  if (!strcmp(text, "max")) return smt_int_max(s, width);
  if (strchr(text, 'w') && !text[strspn(text, "0123456789w+-")]) return smt_const(s, width, width_formula(p, text));
  if (!isdigit(*text) && *text != '-') return scope_var(p->scope, text, width);
  mpz_t value;
  if (mpz_init_set_str(value, text, 0)) assert(!"not a number");
  Term t = big_to_term(s, width, value);
  mpz_clear(value);
  return t;
}

static Term parse(Parser *p);

static Term operation(Parser *p, const char *name) {
  Smt *s = p->scope->smt;
  bool extract = !strcmp(name, "extract");
  if (extract || !strcmp(name, "trunc") || !strcmp(name, "zext") || !strcmp(name, "sext")) {
    uint32_t low = extract ? width_formula(p, token(p)) : 0, width = width_formula(p, token(p));
    return extract ? smt_extract(s, parse(p), low, width) : smt_resize(s, parse(p), width, *name == 's');
  }
  Term a = parse(p);
  for (size_t i = 0; i < COUNT_OF(binaries); i++) {
    if (strcmp(name, binaries[i].name) != 0) continue;
    while (peek(p) != ')')
      a = binaries[i].build(s, a, parse(p));
    return a;
  }
  Term b = peek(p) == ')' ? NO_TERM : parse(p), c = peek(p) == ')' ? NO_TERM : parse(p);
  if (!strcmp(name, "not")) return smt_not(s, a);
  if (!strcmp(name, "neg")) return smt_neg(s, a);
  if (!strcmp(name, "sign")) return smt_sign(s, a);
  if (!strcmp(name, "ite")) return smt_ite(s, a, b, c);
  assert(!name[1] && strchr("fgh", *name));
  return smt_apply(s, scope_function(p->scope, name), a, b, c);
}

static Term parse(Parser *p) {
  if (peek(p) != '(') return leaf(p, token(p));
  p->at++;
  Term t = operation(p, token(p));
  if (peek(p) != ')') assert(!"an operation has too many arguments");
  p->at++;
  return t;
}

Term term_parse(TermScope *scope, const char *text) {
  Parser p = {scope, text};
  Term t = parse(&p);
  if (peek(&p)) assert(!"text after the term");
  return t;
}

/* ---- Drawing ---- */

/* Rules need equal subterms to fire, so a draw often repeats an earlier one. */
typedef struct {
  TermScope *scope;
  Random *random;
  Term earlier[64];
  uint32_t earlier_count;
} Drawer;

static Term draw_constant(Drawer *d, uint32_t width) {
  Smt *s = d->scope->smt;
  Term bit = smt_shl(s, smt_const(s, width, 1), smt_const(s, width, random_below(d->random, width)));
  switch (random_below(d->random, 7)) {
  case 0: return bit;
  case 1: return smt_neg(s, bit);
  case 2: return smt_not(s, smt_neg(s, bit));
  case 3: return smt_const(s, width, random_below(d->random, width + 1));
  case 4: return smt_const_signed(s, width, (int64_t)random_next(d->random));
  default: return smt_const_signed(s, width, (int64_t)random_below(d->random, 3) - 1);
  }
}

static Term draw_leaf(Drawer *d, uint32_t width) {
  if (random_below(d->random, width == 1 ? 12 : 3) == 0) return draw_constant(d, width);
  Smt *s = d->scope->smt;
  Term var = d->scope->vars.items[random_below(d->random, d->scope->vars.count)];
  if (smt_width(s, var) < width) return smt_resize(s, var, width, random_below(d->random, 2));
  return smt_extract(s, var, random_below(d->random, smt_width(s, var) - width + 1), width);
}

static Term draw(Drawer *d, uint32_t width, uint32_t depth);

static Term draw_binary(Drawer *d, uint32_t index, uint32_t width, uint32_t depth) {
  Term a = draw(d, width, depth);
  Term b = width > 1 && random_below(d->random, 4) == 0 ? draw_constant(d, width) : draw(d, width, depth);
  return binaries[index].build(d->scope->smt, a, b);
}

static Term draw_operation(Drawer *d, uint32_t width, uint32_t depth) {
  Smt *s = d->scope->smt;
  Random *random = d->random;
  if (width == 1 && random_below(random, 2)) {
    uint32_t compared = smt_width(s, d->scope->vars.items[random_below(random, d->scope->vars.count)]);
    if (random_below(random, 4) == 0) compared += 1 + random_below(random, compared + 1);
    uint32_t index = random_below(random, random_below(random, 2) ? PREDICATE_COUNT : 6);
    return draw_binary(d, SAME_WIDTH_COUNT + index, compared, depth);
  }
  uint32_t part = 1 + random_below(random, width), choice = random_below(random, 16);
  if (choice == 0) return smt_not(s, draw(d, width, depth));
  if (choice == 1) {
    uint32_t low = random_below(random, 2) ? random_below(random, part + 1) : 0;
    return smt_extract(s, draw(d, width + part, depth), low, width);
  }
  if (choice == 2) {
    bool sign = random_below(random, 2);
    return smt_resize(s, draw(d, part, depth), width, sign);
  }
  if (choice == 3 && part < width) {
    Term high = draw(d, width - part, depth);
    return smt_concat(s, high, draw(d, part, depth));
  }
  if (choice <= 5) {
    Term condition = draw(d, 1, depth), a = draw(d, width, depth);
    return smt_ite(s, condition, a, draw(d, width, depth));
  }
  uint32_t limit = choice >= 11 ? SAME_WIDTH_COUNT : width == 1 ? 3 : 6;
  return draw_binary(d, random_below(random, limit), width, depth);
}

static Term draw(Drawer *d, uint32_t width, uint32_t depth) {
  if (d->earlier_count && random_below(d->random, 3) == 0) {
    Term again = d->earlier[random_below(d->random, min_u32(d->earlier_count, COUNT_OF(d->earlier)))];
    if (smt_width(d->scope->smt, again) == width) return again;
  }
  Term t = depth == 0 || random_below(d->random, 8) == 0 ? draw_leaf(d, width) : draw_operation(d, width, depth - 1);
  d->earlier[d->earlier_count++ % COUNT_OF(d->earlier)] = t;
  return t;
}

Term term_random(TermScope *scope, Random *random, uint32_t width, uint32_t depth) {
  return draw(&(Drawer){.scope = scope, .random = random}, width, depth);
}
