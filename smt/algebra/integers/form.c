/* Numbers and linear forms. */
#include "smt/algebra/integers/int_solver.h"
#include "support/hash.h"

BigInt number_copy(IntSolver *p, mpz_srcptr value) {
  size_t size = mpz_size(value);
  mpz_ptr copy = arena_alloc(&p->arena, sizeof(mpz_t) + (size + 1) * sizeof(mp_limb_t));
  mp_limb_t *limbs = memcpy(copy + 1, mpz_limbs_read(value), size * sizeof(mp_limb_t));
  p->work -= (int64_t)size + 1;
  return mpz_roinit_n(copy, limbs, mpz_sgn(value) * (mp_size_t)size);
}

BigInt number_of(IntSolver *p, long value) {
  mpz_set_si(p->scratch[0], value);
  return number_copy(p, p->scratch[0]);
}

BigInt number_power(IntSolver *p, uint32_t exponent) {
  mpz_mul_2exp(p->scratch[0], p->one, exponent);
  return number_copy(p, p->scratch[0]);
}

BigInt number_apply(IntSolver *p, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), BigInt a, BigInt b) {
  operation(p->scratch[0], a, b);
  return number_copy(p, p->scratch[0]);
}

static uint64_t hash_number(uint64_t hash, BigInt n) {
  for (size_t i = 0; i < mpz_size(n); i++)
    hash = hash_add(hash, mpz_getlimbn(n, (mp_size_t)i));
  return hash + (mpz_sgn(n) < 0);
}

static bool is_form(Form f, BigInt constant, const FormEntry *entries, uint32_t count) {
  if (f->count != count || mpz_cmp(f->constant, constant)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (f->entries[i].var != entries[i].var || mpz_cmp(f->entries[i].coefficient, entries[i].coefficient)) return false;
  return true;
}

Form form_make(IntSolver *p, BigInt constant, const FormEntry *entries, uint32_t count) {
  uint64_t hash = hash_number(0, constant);
  for (uint32_t i = 0; i < count; i++)
    hash = hash_number(hash_add(hash, entries[i].var), entries[i].coefficient);
  p->work -= count + 1;
  for (Form f; (f = map_get_pointer(&p->forms, hash)); hash++)
    if (is_form(f, constant, entries, count)) return f;
  Form f = arena_alloc(&p->arena, sizeof *f + count * sizeof(FormEntry));
  f->id = ++p->form_count, f->count = count, f->constant = constant;
  if (count) memcpy(f->entries, entries, count * sizeof(FormEntry));
  map_put_pointer(&p->arena, &p->forms, hash, f);
  return f;
}

static BigInt plus_product(IntSolver *p, BigInt a, BigInt factor, BigInt b) {
  if (!mpz_sgn(b)) return a;
  if (a == p->zero && factor == p->one) return b;
  mpz_set(p->scratch[0], a);
  mpz_addmul(p->scratch[0], factor, b);
  return number_copy(p, p->scratch[0]);
}

Form form_combine(IntSolver *p, Form a, BigInt factor, Form b) {
  FormEntry entries[MOST_ENTRIES];
  uint32_t count = 0;
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    Var x = i < a->count ? a->entries[i].var : UINT32_MAX, y = j < b->count ? b->entries[j].var : UINT32_MAX;
    BigInt sum = x <= y ? a->entries[i++].coefficient : p->zero;
    if (y <= x) sum = plus_product(p, sum, factor, b->entries[j++].coefficient);
    if (!mpz_sgn(sum)) continue;
    if (count == MOST_ENTRIES) return p->gave_up = true, a;
    entries[count++] = (FormEntry){min_u32(x, y), sum};
  }
  return form_make(p, plus_product(p, a->constant, factor, b->constant), entries, count);
}

Form form_direction(IntSolver *p, Form f) {
  if (f->direction) return f->direction;
  mpz_set_ui(p->scratch[1], 0);
  for (uint32_t i = 0; i < f->count; i++)
    mpz_gcd(p->scratch[1], p->scratch[1], f->entries[i].coefficient);
  if (mpz_sgn(f->entries[0].coefficient) < 0) mpz_neg(p->scratch[1], p->scratch[1]);
  f->scale = number_copy(p, p->scratch[1]);
  FormEntry entries[MOST_ENTRIES];
  for (uint32_t i = 0; i < f->count; i++)
    entries[i] = (FormEntry){f->entries[i].var, number_apply(p, mpz_divexact, f->entries[i].coefficient, f->scale)};
  return f->direction = form_make(p, p->zero, entries, f->count);
}

/* With `now`, of the solutions that meet the present bounds. */
static BigInt bound_of(const IntSolver *p, Var var, bool upper, bool now) {
  const IntVariable *v = &p->vars.items[var];
  return now && v->bounds[upper].value ? v->bounds[upper].value : v->known[upper];
}

static BigInt extreme(IntSolver *p, Form f, bool upper, bool now) {
  Var slack = f->count > 1 ? form_direction(p, f)->slack : NO_VAR;
  mpz_ptr sum = p->scratch[1], direct = p->scratch[2];
  mpz_set(sum, f->constant);
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++)
    mpz_addmul(sum, e->coefficient, bound_of(p, e->var, upper == (mpz_sgn(e->coefficient) > 0), now));
  BigInt bound = slack ? bound_of(p, slack, upper == (mpz_sgn(f->scale) > 0), now) : NULL;
  if (!bound) return number_copy(p, sum);
  mpz_set(direct, f->constant);
  mpz_addmul(direct, f->scale, bound);
  return number_copy(p, (mpz_cmp(direct, sum) < 0) == upper ? direct : sum);
}

void form_range(IntSolver *p, Form f, BigInt *low, BigInt *high) {
  *low = extreme(p, f, false, p->levels.count);
  *high = extreme(p, f, true, p->levels.count);
}

bool form_is_live(const IntSolver *p, Form f) {
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++)
    if (!p->vars.items[e->var].live) return false;
  return true;
}
