/* The simplex method with bounds that come and go (Dutertre and de Moura), in whole numbers: each row has one
 * denominator, and the variables of the columns only ever take whole values. */
#include "smt/algebra/integers/prover.h"

static Variable *variable(Prover *p, Var var) { return &p->vars.items[var]; }

Form variable_new(Prover *p, Number low, Number high) {
  if (mpz_cmp(low, high) >= 0) return form_constant(p, low);
  if (p->column_count == MOST_COLUMNS) return p->gave_up = true, form_constant(p, low);
  Var var = p->vars.count;
  Form form = form_make(p, p->zero, &(Entry){var, p->one}, 1);
  Number value = mpz_sgn(low) > 0 ? low : mpz_sgn(high) < 0 ? high : p->zero;
  VEC_PUSH(&p->arena, &p->vars,
           (Variable){form, {{low, LIT_TRUE}, {high, LIT_TRUE}}, false, p->column_count, value, {0}, 1, {var}});
  for (uint32_t i = 0; i < p->row_count; i++)
    mpz_init(p->rows[i]->cells[p->column_count]);
  p->columns[p->column_count++] = form->slack = var;
  return form;
}

/* Brings the row to lowest terms, and works out its sum. */
static void settle_row(Prover *p, Row *row) {
  mpz_ptr divisor = p->scratch[0];
  mpz_set(divisor, row->denominator);
  for (uint32_t j = 0; j < p->column_count && mpz_cmp_ui(divisor, 1); j++)
    if (mpz_sgn(row->cells[j])) mpz_gcd(divisor, divisor, row->cells[j]);
  bool divides = mpz_cmp_ui(divisor, 1);
  if (divides) mpz_divexact(row->denominator, row->denominator, divisor);
  mpz_set_ui(row->sum, 0);
  for (uint32_t j = 0; j < p->column_count; j++) {
    if (!mpz_sgn(row->cells[j])) continue;
    if (divides) mpz_divexact(row->cells[j], row->cells[j], divisor);
    mpz_addmul(row->sum, row->cells[j], variable(p, p->columns[j])->value);
    p->work -= 2 + (int64_t)mpz_size(row->cells[j]);
  }
  p->work -= p->column_count / 8;
  row->unchecked = true;
}

/* Adds `factor` times the other row's variable to the right side. */
static void add_row(Prover *p, Row *row, mpz_srcptr factor, const Row *other) {
  bool scales = mpz_cmp_ui(other->denominator, 1);
  if (scales) mpz_mul(row->denominator, row->denominator, other->denominator);
  for (uint32_t j = 0; j < p->column_count; j++) {
    if (scales && mpz_sgn(row->cells[j])) mpz_mul(row->cells[j], row->cells[j], other->denominator);
    if (mpz_sgn(other->cells[j])) mpz_addmul(row->cells[j], factor, other->cells[j]);
  }
}

Var variable_for(Prover *p, Form direction) {
  if (direction->slack) return direction->slack;
  if (p->row_count == MOST_ROWS) return p->gave_up = true, direction->entries[0].var;
  Row *row = ARENA_NEW(&p->arena, Row);
  mpz_init_set_ui(row->denominator, 1);
  mpz_init(row->sum);
  for (uint32_t j = 0; j < p->column_count; j++)
    mpz_init(row->cells[j]);
  for (const Entry *e = direction->entries; e < direction->entries + direction->count; e++) {
    const Variable *v = variable(p, e->var);
    mpz_mul(p->scratch[1], e->coefficient, row->denominator);
    if (v->basic)
      add_row(p, row, p->scratch[1], p->rows[v->place]);
    else
      mpz_add(row->cells[v->place], row->cells[v->place], p->scratch[1]);
  }
  settle_row(p, row);
  row->var = direction->slack = p->vars.count;
  VEC_PUSH(&p->arena, &p->vars, (Variable){.form = direction, .basic = true, .place = p->row_count});
  p->rows[p->row_count++] = row;
  return row->var;
}

static bool beyond(int order, bool upper) { return upper ? order > 0 : order < 0; }

void simplex_bound(Prover *p, Var var, bool upper, Bound bound) {
  Variable *v = variable(p, var);
  if (v->bounds[upper].value && !beyond(mpz_cmp(v->bounds[upper].value, bound.value), upper)) return;
  VEC_PUSH(&p->arena, &p->undos, (Undo){var, upper, v->bounds[upper]});
  v->bounds[upper] = bound;
  if (v->basic) {
    p->rows[v->place]->unchecked = true;
  } else if (beyond(mpz_cmp(v->value, bound.value), upper)) {
    mpz_sub(p->scratch[0], bound.value, v->value);
    v->value = bound.value;
    for (Row **row = p->rows; row < p->rows + p->row_count; row++) {
      if (!mpz_sgn((*row)->cells[v->place])) continue;
      mpz_addmul((*row)->sum, (*row)->cells[v->place], p->scratch[0]);
      (*row)->unchecked = true;
    }
    p->work -= p->row_count / 2;
  }
}

void simplex_undo(Prover *p, uint32_t undos) {
  while (p->undos.count > undos) {
    Undo undo = VEC_POP(&p->undos);
    variable(p, undo.var)->bounds[undo.upper] = undo.old;
  }
}

/* The row's variable goes to the column, with the given value, and the column's comes to the row. */
static void pivot(Prover *p, Row *row, uint32_t column, Number value) {
  Variable *leaving = variable(p, row->var), *entering = variable(p, p->columns[column]);
  entering->basic = true, entering->place = leaving->place;
  leaving->basic = false, leaving->place = column, leaving->value = value;
  Var var = row->var;
  row->var = p->columns[column], p->columns[column] = var;

  bool positive = mpz_sgn(row->cells[column]) > 0;
  mpz_swap(row->denominator, row->cells[column]);
  mpz_abs(row->denominator, row->denominator);
  for (uint32_t j = 0; j < p->column_count; j++)
    if ((j != column) == positive) mpz_neg(row->cells[j], row->cells[j]);
  settle_row(p, row);
  for (Row **other = p->rows; other < p->rows + p->row_count; other++) {
    if (*other == row || !mpz_sgn((*other)->cells[column])) continue;
    mpz_swap(p->scratch[1], (*other)->cells[column]);
    mpz_set_ui((*other)->cells[column], 0);
    add_row(p, *other, p->scratch[1], row);
    settle_row(p, *other);
  }
}

static bool breaks_bound(Prover *p, const Row *row, bool upper) {
  Number bound = variable(p, row->var)->bounds[upper].value;
  if (!bound) return false;
  mpz_mul(p->scratch[0], bound, row->denominator);
  return beyond(mpz_cmp(row->sum, p->scratch[0]), upper);
}

/* Taking the least variable each time, here and below, is Bland's rule, under which the method ends. */
static Row *first_broken_row(Prover *p) {
  Row *first = NULL;
  for (Row **row = p->rows; row < p->rows + p->row_count; row++) {
    if (!(*row)->unchecked || (first && first->var < (*row)->var)) continue;
    (*row)->unchecked = breaks_bound(p, *row, false) || breaks_bound(p, *row, true);
    if ((*row)->unchecked) first = *row;
  }
  p->work -= p->row_count / 8;
  return first;
}

const Clause *simplex_check(Prover *p) {
  for (Row *row; p->work > 0 && (row = first_broken_row(p));) {
    bool upper = breaks_bound(p, row, true);
    Bound broken = variable(p, row->var)->bounds[upper];
    Lit lits[MOST_COLUMNS + 1] = {broken.reason ^ 1};
    uint32_t count = 1, best = MOST_COLUMNS;
    for (uint32_t j = 0; j < p->column_count; j++) {
      if (!mpz_sgn(row->cells[j])) continue;
      const Variable *v = variable(p, p->columns[j]);
      Bound limit = v->bounds[upper != (mpz_sgn(row->cells[j]) > 0)];
      if (limit.value && !mpz_cmp(limit.value, v->value))
        lits[count++] = limit.reason ^ 1;
      else if (best == MOST_COLUMNS || p->columns[j] < p->columns[best])
        best = j;
    }
    if (best == MOST_COLUMNS) return clause_new(p, lits, count);
    pivot(p, row, best, broken.value);
  }
  return NULL;
}

void simplex_value(Prover *p, Form f, mpq_t value) {
  mpz_ptr above = mpq_numref(value), below = mpq_denref(value);
  mpq_set_z(value, f->constant);
  for (const Entry *e = f->entries; e < f->entries + f->count; e++) {
    const Variable *v = variable(p, e->var);
    const Row *row = v->basic ? p->rows[v->place] : NULL;
    mpz_mul(p->scratch[0], e->coefficient, row ? row->sum : v->value);
    if (row) mpz_mul(above, above, row->denominator);
    mpz_addmul(above, p->scratch[0], below);
    if (row) mpz_mul(below, below, row->denominator);
  }
  mpq_canonicalize(value);
  p->work -= 4 * (int64_t)f->count;
}

void simplex_free(Prover *p) {
  for (Row **row = p->rows; row < p->rows + p->row_count; row++) {
    mpz_clears((*row)->denominator, (*row)->sum, NULL);
    for (uint32_t j = 0; j < p->column_count; j++)
      mpz_clear((*row)->cells[j]);
  }
}
