/* Windows of growing depth on the two sides of a step, until the advisor finds that the step holds within one. */
#include "smt/confirm/search/search.h"
#include "smt/term/store.h"
#include "support/clock.h"

enum { LEFT = 1, RIGHT = 2, BOTH = LEFT | RIGHT, SIDE_BITS = 2, LARGEST_WINDOW = 4000 };

static const uint32_t depths[] = {0, 1, 3, 4, 6, 9, 13, 20, 40, 100, 1000};
static const double LONGEST_ADVICE = 0.01; /* seconds */

typedef struct {
  uint32_t depth;
  bool open_shared; /* it goes on below the terms that both sides have */
  bool logic_only;  /* it ends at comparisons */
} WindowReach;

typedef struct {
  const Smt *smt;
  Arena *arena;
  Map marks;       /* term -> its least depth, and the sides that it lies below */
  TermVec pending; /* ascending */
  Map cut;
  bool cut_shared; /* a term was cut only because both sides have it */
  bool cut_deep;   /* a term was cut for its depth */
} ConfirmWindow;

static bool is_connective(Op op, uint32_t width) {
  return width == 1 && ((op >= OP_NOT && op <= OP_XOR) || op == OP_ITE);
}

/* How much deeper a term's operands lie. Logic and wiring are cheap for the solver, so a window takes in more of them.
 */
static uint32_t thickness(const Smt *s, Term t) {
  Op op = op_of(s, t);
  bool wiring = op == OP_NOT || op == OP_CONCAT || op == OP_EXTRACT || op == OP_SEXT;
  return wiring || is_connective(op, width_of(s, t)) ? 1 : 3;
}

static void visit(ConfirmWindow *w, Term t, uint64_t depth, uint64_t sides) {
  if (!t || is_const(w->smt, t)) return;
  uint64_t known = map_get(&w->marks, t);
  if (known) depth = min_u64(depth, known >> SIDE_BITS);
  map_put(w->arena, &w->marks, t, depth << SIDE_BITS | sides | (known & BOTH));
  if (known) return;
  VEC_PUSH(w->arena, &w->pending, t);
  for (Term *at = &VEC_LAST(&w->pending); at > w->pending.items && at[-1] > t; at--)
    at[0] = at[-1], at[-1] = t;
}

/* The youngest term comes first, so all its users have been seen by then. */
static ConfirmWindow window_at(Arena *arena, const LoggedStep *step, WindowReach reach) {
  ConfirmWindow w = {.smt = step->smt, .arena = arena};
  for (uint32_t i = 0; i < 3; i++)
    visit(&w, step->operands[i], 0, LEFT);
  visit(&w, step->result, 0, RIGHT);
  for (uint32_t opened = 0; w.pending.count;) {
    Term t = VEC_POP(&w.pending);
    Op op = op_of(w.smt, t);
    uint64_t mark = map_get(&w.marks, t), depth = (mark >> SIDE_BITS) + thickness(w.smt, t);
    bool leaf = op == OP_VAR || op == OP_APPLY || opened == LARGEST_WINDOW;
    leaf |= reach.logic_only && !is_connective(op, width_of(w.smt, t));
    /* The result is built anew from the operands' parts, so it goes on until it meets them. */
    bool deep = !leaf && depth > ((mark & BOTH) == RIGHT ? 2 * reach.depth + 3 : reach.depth);
    bool shared = !leaf && !deep && !reach.open_shared && (mark & BOTH) == BOTH;
    w.cut_deep |= deep;
    w.cut_shared |= shared;
    if (leaf || deep || shared) {
      map_put(arena, &w.cut, t, 1);
      continue;
    }
    opened++;
    for (uint32_t i = 0; i < smt_arity(w.smt, t); i++)
      visit(&w, arg_of(w.smt, t, i), depth, mark & BOTH);
  }
  return w;
}

/* Widens the window until the step holds in it. False if it never does. */
static bool widen(Confirmer *c, Arena *arena, const LoggedStep *step, WindowReach reach, Map *cut) {
  for (size_t i = 0; i < COUNT_OF(depths) && clock_now() < c->deadline; i++) {
    reach.depth = depths[i];
    ConfirmWindow w = {.cut_shared = true};
    for (int open_shared = 0; open_shared < 2 && w.cut_shared; open_shared++) {
      reach.open_shared = open_shared;
      w = window_at(arena, step, reach);
      *cut = w.cut;
      if (advised_to_hold(c, step_claim(c, step, cut), LONGEST_ADVICE)) return true;
    }
    if (!w.cut_deep) break;
  }
  return false;
}

Map window_find(Confirmer *c, Arena *arena, const LoggedStep *step) {
  bool is_logic = step->kind == STEP_REWRITE && is_connective(step->op, width_of(step->smt, step->result));
  Map cut;
  if (is_logic && widen(c, arena, step, (WindowReach){.logic_only = true}, &cut)) return cut;
  return widen(c, arena, step, (WindowReach){0}, &cut) ? cut : (Map){0};
}
