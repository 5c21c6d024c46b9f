/* Products of forms. Each product of variables is a variable of its own, and what the simplex method learns about it
 * are lemmas of one kind: if a >= x and b >= y, then (a - x)(b - y) >= 0, and the same with other signs. */
#include <string.h>

#include "smt/algebra/integers/int_solver.h"

enum { MOST_SITES = 96, MOST_LEMMAS = 6 };

static void add_site(IntSolver *p, Form a, Form b) {
  VEC_EACH (site, &p->sites)
    if ((site->a == a && site->b == b) || (site->a == b && site->b == a)) return;
  if (p->sites.count < MOST_SITES) VEC_PUSH(&p->arena, &p->sites, (Site){a, b});
}

/* The number of a list of factors, built up one factor at a time. */
static uint64_t product_key(IntSolver *p, const Var *factors, uint32_t degree) {
  uint64_t list = 0;
  for (uint32_t i = 0; i < degree; i++) {
    uint64_t step = list << 32 | factors[i];
    list = map_get(&p->factor_lists, step);
    if (!list) map_put(&p->arena, &p->factor_lists, step, list = p->factor_lists.count + 1);
  }
  return list;
}

static bool is_bit(const IntVariable *v) { return !mpz_sgn(v->known[0]) && !mpz_cmp_ui(v->known[1], 1); }

static Form new_product(IntSolver *p, Var a, Var b, const Var *factors, uint32_t degree) {
  BigInt low = NULL, high = NULL;
  for (int corner = 0; corner < 4; corner++) {
    BigInt value = number_apply(p, mpz_mul, p->vars.items[a].known[corner & 1], p->vars.items[b].known[corner / 2]);
    if (!low || mpz_cmp(value, low) < 0) low = value;
    if (!high || mpz_cmp(value, high) > 0) high = value;
  }
  Form product = variable_new(p, a == b && mpz_sgn(low) < 0 ? p->zero : low, high);
  map_put_pointer(&p->arena, &p->products, product_key(p, factors, degree), product);
  if (!product->count) return product;
  VEC_LAST(&p->vars).degree = degree;
  memcpy(VEC_LAST(&p->vars).factors, factors, degree * sizeof(Var));
  return product;
}

/* Unless it may `create` one, NULL for a product that has no variable yet. */
static Form product_of(IntSolver *p, Var a, Var b, bool create) {
  const IntVariable *x = &p->vars.items[a], *y = &p->vars.items[b];
  if (create && a == b && is_bit(x)) return x->form;
  Var factors[2 * MOST_DEGREE];
  uint32_t degree = 0;
  for (uint32_t i = 0, j = 0; i < x->degree || j < y->degree;)
    factors[degree++] =
        j == y->degree || (i < x->degree && x->factors[i] <= y->factors[j]) ? x->factors[i++] : y->factors[j++];
  if (degree > MOST_DEGREE) return NULL;
  Form product = map_get_pointer(&p->products, product_key(p, factors, degree));
  if (!create) return product;
  add_site(p, x->form, y->form);
  return product ? product : new_product(p, a, b, factors, degree);
}

static Form expand(IntSolver *p, Form a, Form b, bool create) {
  Form sum = form_combine(p, form_scale(p, b->constant, a), a->constant, form_less(p, b, b->constant));
  for (const FormEntry *x = a->entries; x < a->entries + a->count; x++)
    for (const FormEntry *y = b->entries; y < b->entries + b->count && !p->gave_up; y++) {
      Form product = product_of(p, x->var, y->var, create);
      if (!product) return NULL;
      sum = form_combine(p, sum, number_apply(p, mpz_mul, x->coefficient, y->coefficient), product);
    }
  return sum;
}

Form form_mul(IntSolver *p, Form a, Form b) {
  if (a->count && b->count) add_site(p, a, b);
  Form product = expand(p, a, b, true);
  p->gave_up |= !product;
  return product ? product : a;
}

/* f / factor, or NULL unless every summand has that factor. */
static Form without_factor(IntSolver *p, Form f, Var factor) {
  if (mpz_sgn(f->constant)) return NULL;
  Form sum = form_constant(p, p->zero);
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++) {
    IntVariable v = p->vars.items[e->var];
    uint32_t at = 0;
    while (at < v.degree && v.factors[at] != factor)
      at++;
    if (at == v.degree) return NULL;
    Form rest = form_constant(p, e->coefficient);
    for (uint32_t i = 0; i < v.degree; i++)
      if (i != at) rest = form_mul(p, rest, p->vars.items[v.factors[i]].form);
    sum = form_add(p, sum, rest);
  }
  return sum;
}

bool cancel_common_factor(IntSolver *p, Form *a, Form *b) {
  if (!(*b)->count || !(*a)->count) return false;
  IntVariable first = p->vars.items[(*b)->entries[0].var];
  for (uint32_t i = 0; i < first.degree; i++) {
    Form above = without_factor(p, *a, first.factors[i]),
         below = above ? without_factor(p, *b, first.factors[i]) : NULL;
    if (below) return *a = above, *b = below, true;
  }
  return false;
}

/* ---- Lemmas ---- */

typedef struct {
  Site margins[MOST_LEMMAS]; /* both are at least 0 now, but their product is not */
  uint32_t count;
  mpq_t a, b, product, x, y;
} ProductLemmas;

typedef struct {
  BigInt at;
  bool upper;
} Point;

/* The bounds that f meets now: those next to 0, since signs matter most, and those that were asserted. */
static uint32_t points_of(IntSolver *p, Form f, mpq_srcptr value, Point points[6]) {
  uint32_t count = 0;
  if (mpq_cmp_si(value, 1, 1) >= 0) points[count++] = (Point){p->one, false};
  if (mpq_cmp_si(value, -1, 1) <= 0) points[count++] = (Point){p->minus_one, true};
  if (mpq_sgn(value) >= 0) points[count++] = (Point){p->zero, false};
  if (mpq_sgn(value) <= 0) points[count++] = (Point){p->zero, true};
  if (!mpz_cmpabs(mpq_numref(value), mpq_denref(value)))
    points[count++] = (Point){mpq_sgn(value) > 0 ? p->one : p->minus_one, mpq_sgn(value) > 0};
  points[count] = (Point){NULL, false}, points[count + 1] = (Point){NULL, true};
  form_range(p, f, &points[count].at, &points[count + 1].at);
  return count + 2;
}

static Form margin(IntSolver *p, Form f, Point point) {
  return form_scale(p, point.upper ? p->minus_one : p->one, form_less(p, f, point.at));
}

static void consider(IntSolver *p, ProductLemmas *l, Form a, Form b) {
  if (l->count == MOST_LEMMAS || !a->count || !b->count || !form_is_live(p, a) || !form_is_live(p, b)) return;
  for (uint32_t i = 0; i < a->count * b->count; i++)
    if (!product_of(p, a->entries[i / b->count].var, b->entries[i % b->count].var, false)) return;
  Form product = expand(p, a, b, false);
  if (!form_is_live(p, product)) return;
  simplex_value(p, product, l->product);
  simplex_value(p, a, l->a);
  simplex_value(p, b, l->b);
  mpq_mul(l->x, l->a, l->b);
  mpq_sub(l->product, l->product, l->x); /* the error, which is that of each (a - x)(b - y) too */
  if (!mpq_sgn(l->product)) return;

  Point xs[6], ys[6];
  uint32_t x_count = points_of(p, a, l->a, xs), y_count = points_of(p, b, l->b, ys);
  for (uint32_t i = 0; i < x_count * y_count; i++) {
    Point x = xs[i / y_count], y = ys[i % y_count];
    if ((x.upper == y.upper) != (mpq_sgn(l->product) < 0)) continue;
    mpq_set_z(l->x, x.at), mpq_sub(l->x, l->a, l->x);
    mpq_set_z(l->y, y.at), mpq_sub(l->y, l->b, l->y);
    mpq_mul(l->x, l->x, l->y), mpq_add(l->x, l->x, l->product);
    p->work -= 20;
    if (mpq_sgn(l->x) != mpq_sgn(l->product)) continue;
    l->margins[l->count++] = (Site){margin(p, a, x), margin(p, b, y)};
    return;
  }
}

/* a c and b c compare as a and b do. */
static void consider_pair(IntSolver *p, ProductLemmas *l, Site x, Site y) {
  for (int turn = 0; turn < 4; turn++) {
    Form shared = turn & 1 ? x.a : x.b, a = turn & 1 ? x.b : x.a, b = turn & 2 ? y.b : y.a;
    if (shared != (turn & 2 ? y.a : y.b)) continue;
    consider(p, l, form_sub(p, a, b), shared);
    consider(p, l, form_add(p, a, b), shared);
  }
}

static void collect(IntSolver *p, ProductLemmas *l) {
  uint32_t count = p->sites.count;
  const Site *sites = p->sites.items;
  for (uint32_t i = 0; i < count; i++)
    consider(p, l, sites[i].a, sites[i].b);
  for (uint32_t i = 0; i < count && !l->count; i++)
    for (uint32_t j = 0; j < i; j++)
      consider_pair(p, l, sites[i], sites[j]);
  for (Var var = 1; var < p->vars.count && !l->count; var++)
    for (uint32_t i = 0; i < count && !p->vars.items[var].degree && form_is_live(p, p->vars.items[var].form); i++) {
      consider(p, l, p->vars.items[var].form, sites[i].a);
      consider(p, l, p->vars.items[var].form, sites[i].b);
      p->work--;
    }
}

bool refine_products(IntSolver *p) {
  if (!p->sites.count) return false;
  ProductLemmas l = {0};
  mpq_inits(l.a, l.b, l.product, l.x, l.y, NULL);
  collect(p, &l);
  mpq_clears(l.a, l.b, l.product, l.x, l.y, NULL);
  if (l.count) search_leave(p);
  Form zero = form_constant(p, p->zero);
  for (const Site *site = l.margins; site < l.margins + l.count; site++) {
    IntLit a = lit_at_least(p, site->a, zero), b = lit_at_least(p, site->b, zero);
    REQUIRE(p, a ^ 1, b ^ 1, lit_at_least(p, expand(p, site->a, site->b, false), zero));
  }
  return l.count;
}
