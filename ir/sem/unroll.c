/* The order of the walk: blocks in turn, and each loop again for as long as a path returns to its head. */
#include "ir/sem/control.h"
#include "ir/sem/cycle.h"
#include "ir/sem/float/environment.h"
#include "support/hash.h"

typedef struct {
  uint32_t head, end; /* the head's block, and the position after the loop */
  uint64_t iterations, outer_instance, outer_iteration;
  uint32_t conditional_iterations;
  const Path *path; /* on which the last iteration began */
  Term events;      /* by then */

  /* An earlier iteration's entry, moved up at each power of two, to notice a cycle of any length (Brent). */
  Arrival earlier;
} UnrolledLoop;

/* LLVM takes a loop's metadata only if all of its latches agree, and so does a source here. A target is held to the
 * promise of any latch. */
static bool marked_to_progress(const Cfg *cfg, uint32_t head, Side side) {
  bool any = false, all = true;
  VEC_EACH (latch, &cfg->blocks[head].predecessors) {
    if (!cfg_in_loop(cfg, *latch, head)) continue;
    bool marked = ir_terminator(&cfg->function->blocks[*latch])->flags & FLAG_LOOP_PROGRESS;
    any |= marked;
    all &= marked;
  }
  return side == SIDE_SOURCE ? all : any;
}

/* An inner loop that never ends keeps the outer ones from ending too, so their metadata binds it. */
bool control_must_progress(const Cfg *cfg, uint32_t head, Side side) {
  bool must = cfg->function->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN);
  for (; head != NO_BLOCK; head = cfg->blocks[head].loop)
    must |= marked_to_progress(cfg, head, side);
  return must;
}

static bool is_called_from_marked_loop(const Frame *frame) {
  for (; frame->caller; frame = frame->caller) {
    const Cfg *cfg = frame->caller->cfg;
    uint32_t block = frame->call->parent->index;
    for (uint32_t head = cfg->blocks[block].loop_size ? block : cfg->blocks[block].loop; head != NO_BLOCK;
         head = cfg->blocks[head].loop)
      if (marked_to_progress(cfg, head, SIDE_TARGET)) return true;
  }
  return false;
}

/* LangRef, 'mustprogress' and 'llvm.loop.mustprogress': an endless loop without an observable effect is UB. */
static void spin(Exec *x, const UnrolledLoop *loop, const Edge *entry) {
  bool must_progress = control_must_progress(x->now->frame->cfg, loop->head, x->side);
  state_resume(x, &entry->state);
  x->now->inst = NULL;
  /* A pass that merges latches which disagree may keep the promise or lose it. */
  if (must_progress != control_must_progress(x->now->frame->cfg, loop->head, 1 - x->side))
    exec_approximate_if(x, smt_bool(x->smt, true), "a loop that only some of its latches mark as mustprogress");
  /* The function attribute spares such a callee. The LangRef does not say whether the metadata does. */
  if (!must_progress && is_called_from_marked_loop(x->now->frame))
    run_disputed_ub_if(x, smt_bool(x->smt, true), "a callee that never returns to a mustprogress loop");
  if (must_progress) run_ub_if(x, smt_bool(x->smt, true), "a loop that must make progress never ends");
  float_env_note_endless_loop(x);
  run_halt_if(x, smt_bool(x->smt, true));
}

/* Whether the paths that came back to the head take another iteration. If not, they end here. */
static bool iteration_again(Exec *x, UnrolledLoop *loop) {
  Run *run = x->run;
  EdgeVec *back = &run->now.frame->pending[loop->head];
  if (!back->count) return false;
  Edge entry = edges_merge(x, back);
  if (cycle_repeats(x, loop->head, &loop->earlier, &entry)) {
    spin(x, loop, &entry);
    return false;
  }
  /* A loop without an exit cannot be run to its end, nor will it repeat a state while it makes calls. */
  bool in_vain = entry.state.events != loop->events && !cfg_has_exit(run->now.frame->cfg, loop->head);
  loop->conditional_iterations += entry.state.path != loop->path || in_vain;
  loop->events = entry.state.events;
  bool out_of_steps = run->steps > run->limits.steps && loop->iterations + 1 >= run->limits.unroll;
  if (loop->conditional_iterations >= run->limits.unroll || out_of_steps) {
    state_resume(x, &entry.state);
    run->cut = smt_or(x->smt, run->cut, run_reached(x));
    return false;
  }
  loop->iterations++;
  if (!(loop->iterations & (loop->iterations - 1))) loop->earlier = cycle_arrival(run, &entry);
  loop->path = entry.state.path;
  run->now.frame->instance = hash_add(loop->outer_instance, loop->iterations << 24 ^ loop->head);
  run->now.frame->iteration =
      hash_add(loop->outer_iteration, loop->iterations << 24 ^ cfg_loop_depth(run->now.frame->cfg, loop->head));
  VEC_PUSH(x->arena, back, entry);
  return true;
}

static bool is_entered(const Frame *frame, uint32_t head) {
  const CfgBlock *loop = &frame->cfg->blocks[head];
  for (uint32_t i = 0; i < loop->loop_size; i++)
    if (frame->pending[frame->cfg->order[loop->position + i]].count) return true;
  return false;
}

void control_run_blocks(Exec *x, uint32_t position, uint32_t end, const LoopHandler *handler) {
  Run *run = x->run;
  Frame *frame = run->now.frame;
  const Cfg *cfg = frame->cfg;
  VEC(UnrolledLoop) loops = {0};
  while (!run_failed(run) && !(handler && handler->is_done(handler->context))) {
    if (loops.count && position == VEC_LAST(&loops).end) {
      if (iteration_again(x, &VEC_LAST(&loops))) {
        position = cfg->blocks[VEC_LAST(&loops).head].position;
      } else {
        frame->iteration = VEC_LAST(&loops).outer_iteration;
        frame->instance = VEC_POP(&loops).outer_instance;
      }
      continue;
    }
    if (position >= end) break;
    uint32_t b = cfg->order[position], size = cfg->blocks[b].loop_size;
    if (size && handler) {
      if (is_entered(frame, b)) handler->run_loop(handler->context, b);
      position += size;
      continue;
    }
    Edge entry = frame->pending[b].count ? edges_merge(x, &frame->pending[b]) : (Edge){0};
    if (size && !(loops.count && VEC_LAST(&loops).head == b))
      VEC_PUSH(x->arena, &loops,
               (UnrolledLoop){.head = b,
                              .end = position + size,
                              .outer_instance = frame->instance,
                              .outer_iteration = frame->iteration,
                              .path = entry.state.path,
                              .events = entry.state.events});
    if (entry.state.path) control_run_block(x, &cfg->function->blocks[b], &entry);
    position++;
  }
}

void control_run_body(Exec *x) {
  Edge entry = {.state = state_snapshot(x)};
  VEC_PUSH(x->arena, &x->now->frame->pending[0], entry);
  control_run_blocks(x, 0, x->now->frame->cfg->count, NULL);
}
