/* The simplex method with bounds that come and go (Dutertre and de Moura), in whole numbers: each row has one
 * denominator, and the variables that are not basic only ever take whole values. A slack variable has a row only while
 * it has a bound, so the tableau holds no more than the search needs. */
#include "smt/algebra/integers/int_solver.h"

/* After so many pivots in one check, Bland's rule takes over, under which the method ends. */
enum { FREE_PIVOTS = 64 };

static IntVariable *variable(IntSolver *p, Var var) { return &p->vars.items[var]; }
static uint64_t mask_of(Var var) { return (uint64_t)1 << var % 64; }

Form variable_new(IntSolver *p, BigInt low, BigInt high) {
  if (mpz_cmp(low, high) >= 0) return form_constant(p, low);
  Var var = p->vars.count;
  Form form = form_make(p, p->zero, &(FormEntry){var, p->one}, 1);
  BigInt value = mpz_sgn(low) > 0 ? low : mpz_sgn(high) < 0 ? high : p->zero;
  VEC_PUSH(&p->arena, &p->vars,
           (IntVariable){
               form, {low, high}, {{low, INT_LIT_TRUE}, {high, INT_LIT_TRUE}}, value, .degree = 1, .factors = {var}});
  form->slack = var;
  return form;
}

Var variable_for(IntSolver *p, Form direction) {
  if (direction->slack) return direction->slack;
  VEC_PUSH(&p->arena, &p->vars, (IntVariable){.form = direction});
  return direction->slack = p->vars.count - 1;
}

/* Cells past the count keep their numbers' memory for the next use. */
static TableauCell *cell_append(IntSolver *p, TableauRow *row, Var var) {
  if (row->count == row->cells.count) {
    VEC_PUSH(&p->arena, &row->cells, (TableauCell){0});
    mpz_init(VEC_LAST(&row->cells).coefficient);
  }
  TableauCell *cell = &row->cells.items[row->count++];
  cell->var = var;
  return cell;
}

static TableauCell *cell_of(const TableauRow *row, Var var) {
  if (!(row->mask & mask_of(var))) return NULL;
  for (TableauCell *cell = row->cells.items; cell < row->cells.items + row->count && cell->var <= var; cell++)
    if (cell->var == var) return cell;
  return NULL;
}

/* Brings the row to lowest terms, and works out its sum. */
static void settle_row(IntSolver *p, TableauRow *row) {
  TableauCell *end = row->cells.items + row->count;
  mpz_ptr divisor = p->scratch[0];
  mpz_set(divisor, row->denominator);
  for (TableauCell *cell = row->cells.items; cell < end && mpz_cmp_ui(divisor, 1); cell++, p->work--)
    mpz_gcd(divisor, divisor, cell->coefficient);
  bool divides = mpz_cmp_ui(divisor, 1);
  if (divides) mpz_divexact(row->denominator, row->denominator, divisor);
  mpz_set_ui(row->sum, 0);
  row->mask = 0;
  for (TableauCell *cell = row->cells.items; cell < end; cell++) {
    if (divides) mpz_divexact(cell->coefficient, cell->coefficient, divisor);
    mpz_addmul(row->sum, cell->coefficient, variable(p, cell->var)->value);
    row->mask |= mask_of(cell->var);
    p->work -= 1 + (int64_t)mpz_size(cell->coefficient);
  }
  row->unchecked = true;
}

/* Adds `factor` times the sum of the cells, over `denominator`, to the right side. Cells that come to 0 go. */
static void add_cells(IntSolver *p, TableauRow *row, mpz_srcptr factor, const TableauCell *cells, uint32_t count,
                      BigInt denominator) {
  TableauRow *result = &p->merged;
  result->count = 0;
  mpz_mul(row->denominator, row->denominator, denominator);
  bool scales = mpz_cmp_ui(denominator, 1);
  for (uint32_t i = 0, j = 0; i < row->count || j < count;) {
    Var x = i < row->count ? row->cells.items[i].var : UINT32_MAX, y = j < count ? cells[j].var : UINT32_MAX;
    mpz_ptr sum = cell_append(p, result, min_u32(x, y))->coefficient;
    if (x <= y)
      mpz_swap(sum, row->cells.items[i++].coefficient);
    else
      mpz_set_ui(sum, 0);
    if (scales) mpz_mul(sum, sum, denominator);
    if (y <= x) mpz_addmul(sum, factor, cells[j++].coefficient);
    result->count -= !mpz_sgn(sum);
  }
  Cells spare = row->cells;
  row->cells = result->cells, row->count = result->count, result->cells = spare;
  p->work -= row->count;
}

static void add_row(IntSolver *p, TableauRow *row, mpz_srcptr factor, const TableauRow *other) {
  add_cells(p, row, factor, other->cells.items, other->count, other->denominator);
}

static void open_row(IntSolver *p, Var slack) {
  if (p->row_count == p->rows.count) {
    VEC_PUSH(&p->arena, &p->rows, ARENA_NEW(&p->arena, TableauRow));
    mpz_inits(VEC_LAST(&p->rows)->denominator, VEC_LAST(&p->rows)->sum, NULL);
  }
  TableauRow *row = p->rows.items[p->row_count++];
  row->var = slack, row->count = 0;
  mpz_set_ui(row->denominator, 1);
  Form f = variable(p, slack)->form;
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++)
    if (!variable(p, e->var)->row) mpz_set(cell_append(p, row, e->var)->coefficient, e->coefficient);
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++) {
    if (!variable(p, e->var)->row) continue;
    mpz_mul(p->scratch[1], e->coefficient, row->denominator);
    add_row(p, row, p->scratch[1], variable(p, e->var)->row);
  }
  settle_row(p, row);
  variable(p, slack)->row = row;
}

/* Takes the row at `index` out if nothing bounds it. The last one moves there. */
static bool close_idle_row(IntSolver *p, uint32_t index) {
  TableauRow *row = p->rows.items[index];
  IntVariable *v = variable(p, row->var);
  if (v->bounds[0].value || v->bounds[1].value) return false;
  v->row = NULL, v->value = NULL;
  p->rows.items[index] = p->rows.items[--p->row_count];
  p->rows.items[p->row_count] = row;
  return true;
}

static bool beyond(int order, bool upper) { return upper ? order > 0 : order < 0; }

void simplex_bound(IntSolver *p, Var var, bool upper, IntBound bound) {
  IntVariable *v = variable(p, var);
  if (v->bounds[upper].value && !beyond(mpz_cmp(v->bounds[upper].value, bound.value), upper)) return;
  VEC_PUSH(&p->arena, &p->undos, (Undo){var, upper, v->bounds[upper]});
  v->bounds[upper] = bound;
  if (v->row) {
    v->row->unchecked = true;
  } else if (!v->value) {
    open_row(p, var);
  } else if (beyond(mpz_cmp(v->value, bound.value), upper)) {
    mpz_sub(p->scratch[0], bound.value, v->value);
    v->value = bound.value;
    for (TableauRow **row = p->rows.items; row < p->rows.items + p->row_count; row++) {
      const TableauCell *cell = cell_of(*row, var);
      if (!cell) continue;
      mpz_addmul((*row)->sum, cell->coefficient, p->scratch[0]);
      (*row)->unchecked = true;
    }
    p->work -= p->row_count / 4;
  }
}

void simplex_undo(IntSolver *p, uint32_t undos) {
  while (p->undos.count > undos) {
    Undo undo = VEC_POP(&p->undos);
    variable(p, undo.var)->bounds[undo.upper] = undo.old;
  }
}

/* Solves the row for the cell's variable. The row's own takes the given value. */
static void pivot(IntSolver *p, TableauRow *row, TableauCell *cell, BigInt value) {
  Var leaving = row->var, entering = cell->var;
  variable(p, leaving)->row = NULL, variable(p, leaving)->value = value;
  variable(p, entering)->row = row;
  row->var = entering, cell->var = leaving;

  bool positive = mpz_sgn(cell->coefficient) > 0;
  mpz_swap(row->denominator, cell->coefficient);
  mpz_abs(row->denominator, row->denominator);
  TableauCell *first = row->cells.items, *last = first + row->count - 1, moved;
  for (TableauCell *each = first; each <= last; each++)
    if ((each != cell) == positive) mpz_neg(each->coefficient, each->coefficient);
  for (moved = *cell; cell > first && cell[-1].var > leaving; cell--)
    cell[0] = cell[-1];
  for (; cell < last && cell[1].var < leaving; cell++)
    cell[0] = cell[1];
  *cell = moved;
  settle_row(p, row);

  for (uint32_t i = p->row_count; i-- > 0;) {
    TableauRow *other = p->rows.items[i];
    TableauCell *use = cell_of(other, entering);
    if (!use || close_idle_row(p, i)) continue;
    mpz_swap(p->scratch[1], use->coefficient);
    mpz_set_ui(use->coefficient, 0);
    add_row(p, other, p->scratch[1], row);
    settle_row(p, other);
  }
  p->work -= p->row_count / 4;
}

static bool breaks_bound(IntSolver *p, const TableauRow *row, bool upper) {
  BigInt bound = variable(p, row->var)->bounds[upper].value;
  if (!bound) return false;
  mpz_mul(p->scratch[0], bound, row->denominator);
  return beyond(mpz_cmp(row->sum, p->scratch[0]), upper);
}

static TableauRow *first_broken_row(IntSolver *p) {
  TableauRow *first = NULL;
  for (TableauRow **row = p->rows.items; row < p->rows.items + p->row_count; row++) {
    if (!(*row)->unchecked || (first && first->var < (*row)->var)) continue;
    (*row)->unchecked = breaks_bound(p, *row, false) || breaks_bound(p, *row, true);
    if ((*row)->unchecked) first = *row;
  }
  p->work -= p->row_count / 16;
  return first;
}

/* The bound that keeps the cell from moving the row's sum down (or else up); NULL if there is room. */
static const IntBound *obstacle(IntSolver *p, const TableauCell *cell, bool down) {
  const IntVariable *v = variable(p, cell->var);
  const IntBound *limit = &v->bounds[down != (mpz_sgn(cell->coefficient) > 0)];
  return limit->value && !mpz_cmp(limit->value, v->value) ? limit : NULL;
}

/* Small coefficients keep values whole, and a free slack variable's row can be closed afterwards. */
static bool is_better_pivot(IntSolver *p, const TableauCell *cell, const TableauCell *best) {
  const IntVariable *v = variable(p, cell->var);
  int order = mpz_cmpabs(cell->coefficient, best->coefficient);
  return order < 0 || (order == 0 && !v->bounds[0].value && !v->bounds[1].value);
}

const Clause *simplex_check(IntSolver *p) {
  TableauRow *row;
  for (uint32_t pivots = 0; p->work > 0 && (row = first_broken_row(p)); pivots++) {
    bool upper = breaks_bound(p, row, true);
    IntBound broken = variable(p, row->var)->bounds[upper];
    TableauCell *best = NULL;
    for (TableauCell *cell = row->cells.items; cell < row->cells.items + row->count; cell++)
      if ((!best || (pivots < FREE_PIVOTS && is_better_pivot(p, cell, best))) && !obstacle(p, cell, upper)) best = cell;
    if (best) {
      pivot(p, row, best, broken.value);
      continue;
    }
    Clause *clash = clause_new(p, NULL, row->count + 1);
    clash->lits[row->count] = broken.reason ^ 1;
    for (uint32_t i = 0; i < row->count; i++)
      clash->lits[i] = obstacle(p, &row->cells.items[i], upper)->reason ^ 1;
    return clash;
  }
  return NULL;
}

void simplex_value(IntSolver *p, Form f, mpq_t value) {
  mpz_ptr above = mpq_numref(value), below = mpq_denref(value);
  mpq_set_z(value, f->constant);
  for (const FormEntry *e = f->entries; e < f->entries + f->count; e++) {
    const IntVariable *v = variable(p, e->var);
    mpz_mul(p->scratch[0], e->coefficient, v->row ? v->row->sum : v->value);
    if (v->row) mpz_mul(above, above, v->row->denominator);
    mpz_addmul(above, p->scratch[0], below);
    if (v->row) mpz_mul(below, below, v->row->denominator);
  }
  if (mpz_cmp_ui(below, 1)) mpq_canonicalize(value);
  p->work -= 2 * (int64_t)f->count;
}

static void free_cells(Cells *cells) {
  VEC_EACH (cell, cells)
    mpz_clear(cell->coefficient);
}

void simplex_free(IntSolver *p) {
  VEC_EACH (row, &p->rows) {
    mpz_clears((*row)->denominator, (*row)->sum, NULL);
    free_cells(&(*row)->cells);
  }
  free_cells(&p->merged.cells);
}
