/* The two runs of a product. The target is walked first, and the source keeps step as the plan says. */
#include "validator/induction/product.h"

#include <assert.h>

#include "ir/sem/control.h"
#include "ir/sem/float/float.h"
#include "ir/sem/instruction.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/induction/summary.h"
#include "validator/induction/terms.h"

enum {
  DEEPEST_NEST = 12,
  MOST_WALKS = 16,
  MOST_CUTS = 64,
  MOST_TERMS = 3000000,
  KEY_ROOM = 128,           /* event numbers that are left free before each cut, for the look ahead */
  RUN_OUT_ITERATIONS = 300, /* of a loop that is not cut; those that depend on a condition are its alignment's tail */
};

typedef struct {
  Product *product;
  Exec *x;
  Frame *frame;
  const Cfg *cfg;
  const ProductCut *inside; /* the innermost cut whose iteration this is */
  Term last_cut;
  uint32_t depth, iterations;
  bool looking_ahead;
  uint32_t enough_events; /* a look ahead ends there */
} Walker;

/* An edge that is kept out of the frame for a while. */
typedef struct {
  uint32_t block;
  Edge edge;
} Held;

typedef VEC(Held) HeldVec;

static void walk_loop(void *walker, uint32_t head);

static uint32_t start_of(const Walker *w, uint32_t block) { return w->cfg->blocks[block].position; }
static uint32_t end_of(const Walker *w, uint32_t head) { return start_of(w, head) + w->cfg->blocks[head].loop_size; }
static bool stopped(const Walker *w) { return run_failed(w->x->run) || w->product->refusal; }

static bool is_done(const void *walker) {
  const Walker *w = walker;
  return stopped(w) || (w->looking_ahead && w->x->run->events.count > w->enough_events);
}

static void run_block(Walker *w, uint32_t block) {
  if (!w->frame->pending[block].count || is_done(w)) return;
  Edge entry = edges_merge(w->x, &w->frame->pending[block]);
  control_run_block(w->x, &w->cfg->function->blocks[block], &entry);
}

static void walk(Walker *w, uint32_t position, uint32_t end) {
  control_run_blocks(w->x, position, end, &(LoopHandler){walk_loop, is_done, w});
}

/* Takes every path that is in the loop on to the cut, or out. One that passes the cut by gets as far as the head. */
static void arrive(Walker *w, uint32_t head, uint32_t cut) {
  w->frame->instance = hash_add(w->frame->instance, ++w->iterations);
  walk(w, start_of(w, cut) + 1, end_of(w, head));
  if (cut == head) return;
  run_block(w, head);
  walk(w, start_of(w, head) + 1, start_of(w, cut));
  walk(w, start_of(w, cut) + 1, end_of(w, head));
}

static void iteration(Walker *w, uint32_t head, uint32_t cut) {
  w->frame->instance = hash_add(w->frame->instance, ++w->iterations);
  run_block(w, cut);
  arrive(w, head, cut);
}

static Term reaches(const Walker *w, const Edge *edge) {
  return smt_and(w->x->smt, edge->state.path->reached, smt_not(w->x->smt, w->x->run->halted));
}

/* No path may be lost: those that are still in the loop, and are not followed, have to be impossible. */
static void strand(Walker *w, uint32_t head, LoopPair *loop_pair) {
  for (uint32_t position = start_of(w, head); position < end_of(w, head); position++)
    for (EdgeVec *edges = &w->frame->pending[w->cfg->order[position]]; edges->count;) {
      Term when = reaches(w, &VEC_POP(edges));
      if (!w->looking_ahead)
        VEC_PUSH(w->x->arena, &w->product->unwinding_assertions, (UnwindingAssertion){when, loop_pair});
    }
}

/* By position. */
static const uint32_t *count_pending(const Walker *w) {
  uint32_t *counts = ARENA_ARRAY(w->x->arena, uint32_t, w->cfg->count);
  for (uint32_t i = 0; i < w->cfg->count; i++)
    counts[i] = w->frame->pending[w->cfg->order[i]].count;
  return counts;
}

static bool is_chosen(Product *p, const Access *access) {
  const Term parts[] = {access->at.when, access->at.block, access->at.offset, access->at.tag, access->length};
  for (uint32_t i = 0; i < COUNT_OF(parts); i++)
    if (smt_kinds(p->smt, term_plain(p, parts[i])) & VAR_SOURCE_CHOICE) return true;
  return false;
}

/* Keeps the accesses of a look ahead that do happen unless the run stops first: those to blocks that existed before,
 * but not one that rests on a choice, which the iteration itself may make otherwise. They are precedents for the
 * target's. They conflict with no later access, since the iteration that follows may be the same one. */
static void keep_accesses(Product *p, Exec *x, const Run *before) {
  AccessVec *accesses = &x->run->accesses;
  uint32_t count = before->accesses.count;
  for (uint32_t i = count; i < accesses->count; i++) {
    Access access = accesses->items[i];
    if (x->now->choices != before->now.choices && is_chosen(p, &access)) continue;
    access.at.when = smt_and(x->smt, access.at.when, smt_not(x->smt, x->run->halted));
    access.is_foreseen = true;
    if (access.at.local == NO_LOCAL || access.at.local < before->locals.count) accesses->items[count++] = access;
  }
  accesses->count = count;
}

static bool depends_on_new_local(const Run *run, const Run *before, Term t) {
  Smt *s = run->exec.smt;
  for (uint32_t k = before->locals.count; k < run->locals.count; k++) {
    const Local *local = &run->locals.items[k];
    if (!local->base_choice) continue;
    if (term_mentions(s, t, local->base_choice) || term_mentions(s, t, smt_trunc(s, local->name, EXTERNAL_BITS)))
      return true;
  }
  return false;
}

/* The locals that a look ahead makes are never placed, so their addresses and names may be impossible ones. */
static void drop_ub_of_new_locals(Run *run, const Run *before) {
  if (!depends_on_new_local(run, before, run->ub)) return;
  uint32_t count = before->ub_notes.count;
  run->ub = before->ub;
  for (uint32_t i = count; i < run->ub_notes.count; i++) {
    Note note = run->ub_notes.items[i];
    if (depends_on_new_local(run, before, note.when)) continue;
    run->ub = smt_or(run->exec.smt, run->ub, note.when);
    run->ub_notes.items[count++] = note;
  }
  run->ub_notes.count = count;
}

static PureCallMatch *copy_pure_matches(const Run *run) {
  if (!run->pure_matches) return NULL;
  return arena_copy(run->exec.arena, run->pure_matches, run->hints->pure_calls->count * sizeof *run->pure_matches);
}

/* Runs the source's next iteration for its UB alone. That is what allows a load to be hoisted, and what says that a
 * counter is not poison. */
static void look_ahead(Walker *w, uint32_t head, uint32_t cut, const Edge *from) {
  if (w->product->reshaped) return;
  Exec *x = w->x;
  Run *run = x->run, before = *run;
  Frame *frame = w->frame, frame_before = *frame;
  const uint32_t *waiting = count_pending(w);
  PureCallMatch *pure_matches = copy_pure_matches(run);

  w->looking_ahead = true;
  w->enough_events = run->events.count + KEY_ROOM / 4;
  VEC_PUSH(x->arena, &frame->pending[cut], *from);
  iteration(w, head, cut);
  w->looking_ahead = false;

  keep_accesses(w->product, x, &before);
  drop_ub_of_new_locals(run, &before);
  if (run->locals.count > before.locals.count) run->pure_matches = pure_matches;
  if (run->events.count - before.events.count >= KEY_ROOM)
    product_refuse(w->product, "an iteration makes too many calls");
  for (uint32_t i = 0; i < w->cfg->count; i++)
    frame->pending[w->cfg->order[i]].count = waiting[i];
  frame->returns.count = frame_before.returns.count;
  frame->unwinds.count = frame_before.unwinds.count;
  run->halted = before.halted;
  run->cut = before.cut;
  run->events.count = before.events.count;
  run->pure_calls.count = before.pure_calls.count;
  run->locals.count = before.locals.count;
  run->writes.count = before.writes.count;
  run->pointer_sites.count = before.pointer_sites.count;
  run->frees.count = before.frees.count;
  run->allocator_calls = before.allocator_calls;
  run->dereferenceable.count = before.dereferenceable.count;
  run->races.count = before.races.count;
}

/* Takes out of the frame the part of each path in the loop on which `condition` is false. */
static void hold_unless(Walker *w, uint32_t head, Term condition, HeldVec *held) {
  Exec *x = w->x;
  for (uint32_t position = start_of(w, head); position < end_of(w, head); position++) {
    uint32_t block = w->cfg->order[position];
    EdgeVec *edges = &w->frame->pending[block];
    if (!edges->count) continue;
    Edge edge = edges_merge(x, edges), rest = edge;
    edge.state.path = path_narrow(x, edge.state.path, condition);
    rest.state.path = path_narrow(x, rest.state.path, smt_not(x->smt, condition));
    if (!smt_is_false(x->smt, edge.state.path->reached)) VEC_PUSH(x->arena, edges, edge);
    if (!smt_is_false(x->smt, rest.state.path->reached)) VEC_PUSH(x->arena, held, (Held){block, rest});
  }
}

static void release(Walker *w, HeldVec *held) {
  VEC_EACH (h, held)
    VEC_PUSH(w->x->arena, &w->frame->pending[h->block], h->edge);
  held->count = 0;
}

static ProductCut *new_cut(Walker *w, LoopPair *loop_pair) {
  Product *p = w->product;
  ProductCut *cut = ARENA_NEW(p->arena, ProductCut);
  *cut = (ProductCut){
      .number = p->cuts.count + 1, .loop_pair = loop_pair, .outer = w->inside, .paired = w->x->side == SIDE_TARGET};
  cut->key = cut->paired ? w->x->run->events.count + KEY_ROOM * cut->number : FIRST_MEMORY_KEY;
  cut->defined = smt_bool(p->smt, true);
  for (CutSide *cut_side = cut->sides; cut_side < cut->sides + SIDE_COUNT; cut_side++)
    cut_side->reached[AT_ENTRY] = cut_side->reached[AT_BACK] = smt_bool(p->smt, false);
  VEC_PUSH(p->arena, &p->cuts, cut);
  if (p->cuts.count > MOST_CUTS || w->x->run->events.count > MOST_CUTS * KEY_ROOM / 2)
    product_refuse(p, "there are too many loops or calls");
  return cut;
}

static void pass(Walker *w, ProductCut *cut, LoopEdge loop_edge, const Edge *edge) {
  Smt *s = w->x->smt;
  CutSide *cut_side = &cut->sides[w->x->side];
  Term *last = &w->last_cut;
  cut_side->reached[loop_edge] = reaches(w, edge);
  if (loop_edge != AT_ENTRY || !cut->paired) return;
  cut_side->previous = *last;
  *last = smt_ite(s, cut_side->reached[loop_edge], smt_const(s, smt_width(s, *last), cut->number), *last);
}

/* The target's loops, right inside the current one, that answer to this one of the source and still wait for it. */
static ProductCutVec partners_of(const Walker *w, uint32_t head) {
  ProductCutVec cuts = {0};
  VEC_EACH (cut, &w->product->cuts)
    if ((*cut)->paired && !(*cut)->joined && (*cut)->outer == w->inside &&
        (*cut)->loop_pair->heads[SIDE_SOURCE] == head)
      VEC_PUSH(w->x->arena, &cuts, *cut);
  return cuts;
}

static Term compared_bits(const Walker *w, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_BITS && operand->kind != OPERAND_ZERO)
    return NO_TERM;
  Value value = operand->kind == OPERAND_REGISTER ? w->frame->values[operand->reg] : sem_operand(w->x, operand);
  return value.type ? term_plain(w->product, value.lanes[0].bits) : NO_TERM;
}

static void note_comparisons(const Walker *w, ProductCut *cut, uint32_t head) {
  for (uint32_t position = start_of(w, head); position < end_of(w, head); position++) {
    const Block *block = &w->cfg->function->blocks[w->cfg->order[position]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (inst->opcode != INST_ICMP) continue;
      LoopComparison comparison = {compared_bits(w, inst->operands[0]), compared_bits(w, inst->operands[1])};
      if (comparison.a && comparison.b) VEC_PUSH(w->x->arena, &cut->comparisons, comparison);
    }
  }
}

static void cut_loop(Walker *w, ProductCut *cut, uint32_t head, Alignment how, HeldVec *held);

/* The target may have made two nested loops of one with two latches. An iteration of the outer is then the last
 * iteration of the inner. */
static void take_iterations(Walker *w, uint32_t head, Alignment how) {
  ProductCutVec inner = w->x->side == SIDE_SOURCE ? partners_of(w, head) : (ProductCutVec){0};
  if (inner.count) {
    HeldVec held = {0};
    cut_loop(w, inner.items[0], head, (Alignment){.cut = how.cut, .iterations = 1}, &held);
    release(w, &held);
    return;
  }
  for (uint32_t i = 0; i < how.iterations; i++)
    iteration(w, head, how.cut);
}

/* The iteration that stands for all. With `held`, a path of the source's that comes back when the target's does not is
 * kept there, to go on later. */
static void cut_loop(Walker *w, ProductCut *cut, uint32_t head, Alignment how, HeldVec *held) {
  Exec *x = w->x;
  Run *run = x->run;
  CutSide *cut_side = &cut->sides[x->side];
  assert(cfg_in_loop(w->cfg, how.cut, head));
  EdgeVec *arrivals = &w->frame->pending[how.cut];
  Edge entry = edges_merge(x, arrivals);
  strand(w, head, cut->loop_pair);
  cut_side->cut = how.cut;
  cut_side->first_term = smt_term_count(x->smt);
  pass(w, cut, AT_ENTRY, &entry);
  if (x->side == SIDE_SOURCE) {
    cut->joined = true;
    VEC_PUSH(x->arena, &w->product->joined, cut);
    look_ahead(w, head, how.cut, &entry);
  }
  cut_side->ub[AT_ENTRY] = cut_side->ub[AT_BACK] = run->ub;
  Edge any = summary_enter(w->product, cut, x, &entry);
  cut_side->frees.begin = run->frees.count;
  cut_side->events.begin = run->events.count;
  cut_side->accesses.begin = run->accesses.count;

  const ProductCut *outer = w->inside;
  w->inside = cut;
  VEC_PUSH(x->arena, arrivals, any);
  take_iterations(w, head, how);
  w->inside = outer;
  cut_side->frees.end = run->frees.count;
  cut_side->events.end = run->events.count;
  cut_side->accesses.end = run->accesses.count;

  /* Threads meet in a convergent call by iteration, and the source's iterations are not the target's here. */
  for (uint32_t i = cut_side->events.begin; (how.iterations > 1 || how.peel) && i < cut_side->events.end; i++)
    if (run->events.items[i].own.flags & FN_CONVERGENT)
      product_refuse(w->product, "a convergent call changes iteration");

  note_comparisons(w, cut, head);
  if (held) hold_unless(w, head, cut->sides[SIDE_TARGET].reached[AT_BACK], held);
  if (!arrivals->count || stopped(w)) return;
  Edge back = edges_merge(x, arrivals);
  strand(w, head, cut->loop_pair);
  pass(w, cut, AT_BACK, &back);
  summary_come_back(w->product, cut, x, &any, &back);
  if (x->side == SIDE_SOURCE) look_ahead(w, head, how.cut, &back);
  cut_side->ub[AT_BACK] = run->ub;
  cut->joined_by_back = w->product->joined.count;
}

static void cut_target(Walker *w, uint32_t head) {
  LoopPair *loop_pair = loop_pair_at(&w->product->plan->pairs, SIDE_TARGET, head);
  arrive(w, head, head);
  if (w->frame->pending[head].count)
    cut_loop(w, new_cut(w, loop_pair), head, (Alignment){.cut = head, .iterations = 1}, NULL);
  strand(w, head, loop_pair);
}

/* One loop of the source may answer to several of the target's: unswitched twins, or a vector loop and its remainder.
 * Then it takes part in each where the target does. */
static void follow_target(Walker *w, uint32_t head, const ProductCutVec *cuts) {
  HeldVec held = {0};
  Alignment how = {0};
  VEC_EACH (cut, cuts) {
    how = (*cut)->loop_pair->alignment;
    bool selective = cuts->count > 1 || how.tail;
    if (selective) hold_unless(w, head, (*cut)->sides[SIDE_TARGET].reached[AT_ENTRY], &held);
    arrive(w, head, how.cut);
    for (uint32_t i = 0; i < how.peel; i++)
      iteration(w, head, how.cut);
    if (w->frame->pending[how.cut].count) cut_loop(w, *cut, head, how, selective ? &held : NULL);
    strand(w, head, (*cut)->loop_pair);
    release(w, &held);
  }
  arrive(w, head, how.cut);
  for (uint32_t i = 0; i < how.tail; i++)
    iteration(w, head, how.cut);
  strand(w, head, VEC_LAST(cuts)->loop_pair);
}

static void run_out(Walker *w, uint32_t head, uint32_t conditional_iterations) {
  EdgeVec *arrivals = &w->frame->pending[head];
  const Path *path = NULL;
  for (uint32_t i = 0; i < RUN_OUT_ITERATIONS && arrivals->count && !stopped(w); i++) {
    Edge entry = edges_merge(w->x, arrivals);
    VEC_PUSH(w->x->arena, arrivals, entry);
    if (path && entry.state.path != path && !conditional_iterations--) return;
    path = entry.state.path;
    iteration(w, head, head);
  }
}

static void go_alone(Walker *w, uint32_t head) {
  LoopPair *loop_pair = loop_pair_at(&w->product->plan->alone, SIDE_SOURCE, head);
  Alignment how = loop_pair->alignment;
  arrive(w, head, how.cut);
  if (!how.iterations)
    run_out(w, head, how.tail);
  else if (w->frame->pending[how.cut].count)
    cut_loop(w, new_cut(w, loop_pair), head, how, NULL);
  strand(w, head, loop_pair);
}

static void cut_source(Walker *w, uint32_t head) {
  ProductCutVec cuts = partners_of(w, head);
  if (cuts.count)
    follow_target(w, head, &cuts);
  else
    go_alone(w, head);
}

static void walk_loop(void *walker, uint32_t head) {
  Walker *w = walker;
  if (++w->depth > DEEPEST_NEST) {
    product_refuse(w->product, "the loops nest too deeply");
  } else if (w->looking_ahead) {
    iteration(w, head, head);
    strand(w, head, NULL);
  } else if (w->x->side == SIDE_TARGET) {
    cut_target(w, head);
  } else {
    cut_source(w, head);
  }
  w->depth--;
}

static void walk_side(Product *p, Side side, const RunLimits *limits) {
  const Hints *hints = side == SIDE_SOURCE ? run_hints(p->runs[SIDE_TARGET]) : NULL;
  Run *run = p->runs[side] = run_new(p->world, side, limits, NULL, hints);
  Walker w = {.product = p, .x = &run->exec, .frame = run->now.frame, .cfg = run->now.frame->cfg};
  w.last_cut = smt_zero(p->smt, 8);
  run_enter(w.x);
  Edge entry = {.state = state_snapshot(w.x)};
  VEC_PUSH(p->arena, &w.frame->pending[0], entry);
  walk(&w, 0, w.cfg->count);
  if (!stopped(&w)) run_leave(w.x);
  if (run_failed(run)) product_refuse(p, run->unsupported ? run->unsupported : run->exhausted);
}

LoopPair *loop_pair_at(const LoopPairVec *loop_pairs, Side side, uint32_t head) {
  VEC_EACH (loop_pair, loop_pairs)
    if ((*loop_pair)->heads[side] == head) return *loop_pair;
  return NULL;
}

/* A float's choice that is copied from the target could be one of a later iteration, so floats are exact. */
InductionGoal induction_goal(Check *c, const bool *undef_inputs, Term given, double deadline) {
  Modes modes = c->world->modes;
  modes.floats = FLOATS_EXACT;
  modes.undef_inputs = undef_inputs;
  Check *own = check_with_modes(c, modes);
  RunLimits limits = attempt_new(own, 2, 2).limits[SIDE_SOURCE];
  limits.deadline = deadline;
  return (InductionGoal){own, given, limits};
}

/* A proof with the fast-math flags traced is also one without, so it is the only one that is tried. */
static bool starts_tracing(Product *p, Check *c) {
  if (sem_float_check_flags(p->runs[SIDE_SOURCE], p->runs[SIDE_TARGET], NO_TERM) != FLAGS_TO_TRACE) return false;
  Modes modes = c->world->modes;
  modes.float_tracing = TRACING_WITHOUT_CHOICES;
  c->world = world_with_modes(c->world, modes);
  return true;
}

Product *product_build(InductionGoal *goal, const LoopPlan *plan) {
  for (uint32_t walks = 1;; walks++) {
    World *world = goal->check->world;
    Product *p = ARENA_NEW(world->arena, Product);
    *p = (Product){.smt = world->smt,
                   .arena = world->arena,
                   .world = world,
                   .plan = plan,
                   .first_term = smt_term_count(world->smt)};
    walk_side(p, SIDE_TARGET, &goal->limits);
    if (!p->refusal) walk_side(p, SIDE_SOURCE, &goal->limits);
    if (!p->refusal && !p->reshaped) summary_finish(p);
    if (!p->refusal && !p->reshaped) p->reshaped = starts_tracing(p, goal->check);
    /* The terms are shared with the bounded check, which needs room after this. */
    if (smt_term_count(p->smt) > MOST_TERMS) product_refuse(p, "the formula is too large");
    if (p->reshaped && walks == MOST_WALKS) product_refuse(p, "what the loops change does not settle");
    if (!p->reshaped || p->refusal) return p;
  }
}
