#include "ir/sem/call/heap.h"

#include <string.h>

#include "ir/sem/run.h"
#include "support/util.h"

/* Of an address that is computed with, this many low bits are the environment's. */
enum { PAGE_ALIGN = 4096 };

#define WHICH_ALLOCATION "which allocation of the target's one of the source's stands for"

static Term failure_of(Exec *x, Term number) {
  return exec_shared(x, "allocation fails", 1, HINT_RARE, number, NO_TERM, NO_TERM);
}

static Term misalignment_of(Exec *x, const char *name, Term number) {
  return exec_shared(x, name, x->world->offset_bits, HINT_RARE, number, NO_TERM, NO_TERM);
}

/* Where this holds of none, it does not matter which allocation stands for which. */
static Term is_unusual(Exec *x, Term number) {
  return smt_or(x->smt, failure_of(x, number), smt_is_nonzero(x->smt, misalignment_of(x, "misalignment", number)));
}

/* ---- Numbering ---- */

static bool sides_allocate_alike(const World *world) {
  const uint32_t *sites = world->survey.allocation_sites;
  return sites[SIDE_SOURCE] == sites[SIDE_TARGET] && world->options.inline_mode == INLINE_NONE;
}

/* Whether the target's allocation of that number has the same size. A block that nobody sees is no match for one that
 * escapes. */
static Term target_makes(Exec *x, const Allocation *own) {
  Smt *s = x->smt;
  bool is_private = allocator_block_stays_private(x->arena, own->function, own->inst);
  Term makes = smt_bool(s, false);
  VEC_EACH (other, x->run->hints->allocations) {
    if (is_private && !allocator_block_stays_private(x->arena, other->function, other->inst)) continue;
    bool is_implied = smt_is_true(s, smt_implies(s, own->executed, other->executed));
    Term same = smt_and(s, smt_eq(s, own->number, other->number), smt_eq(s, own->size, other->size));
    makes = smt_or(s, makes, is_implied ? same : smt_and(s, other->executed, same));
  }
  return makes;
}

static void flag_spurious_guess(Exec *x, const Allocation *own, Term left_out) {
  Smt *s = x->smt;
  const AllocationVec *others = x->run->hints->allocations;
  bool has_rivals =
      x->world->survey.allocation_sites[SIDE_SOURCE] > 1 || (!sides_allocate_alike(x->world) && others->count > 1);
  if (has_rivals) exec_approximate_if(x, is_unusual(x, own->number), WHICH_ALLOCATION);
  if (smt_is_false(s, left_out)) return;
  Term matters = smt_bool(s, false);
  VEC_EACH (other, others)
    matters = smt_or(s, matters, smt_and(s, other->executed, is_unusual(x, other->number)));
  exec_approximate_if(x, smt_and(s, left_out, matters), WHICH_ALLOCATION);
}

HeapOutcome heap_allocate(Exec *x, const Allocator *a, Term size, Term overflows, Term too_large) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  Term number = smt_add(s, state->allocations, smt_const(s, EVENT_BITS, 1));
  Allocation own = {x->function, a->inst, run_reached(x), number, size};
  VEC_PUSH(x->arena, &x->run->allocations, own);
  Term left_out = smt_bool(s, false);
  if (x->run->hints) {
    if (!sides_allocate_alike(x->world)) left_out = smt_not(s, target_makes(x, &own));
    flag_spurious_guess(x, &own, left_out);
  }
  state->allocations = smt_ite(s, left_out, state->allocations, number);
  Term failed = smt_or(s, too_large, failure_of(x, number));
  if (smt_is_false(s, left_out)) return (HeapOutcome){failed, left_out};

  /* LLVM removes an allocation whatever its size, and takes it to succeed. */
  if (!smt_is_const(s, overflows)) exec_approximate_if(x, overflows, HEAP_TOO_LARGE);
  Term fails_anyway = smt_or(s, overflows, smt_and(s, too_large, exec_choose(x, 1, "allocation fails")));
  return (HeapOutcome){smt_ite(s, left_out, fails_anyway, failed), left_out};
}

Term heap_differs(Smt *s, const State *before, const State *after) {
  return smt_or(s, smt_ne(s, before->allocations, after->allocations),
                smt_ne(s, before->deallocations, after->deallocations));
}

/* ---- Addresses ---- */

/* The alignment that the instruction may count on, or test for. */
static uint64_t alignment_used(const Inst *inst) {
  if (inst->opcode == INST_PTRTOINT || inst->opcode == INST_PTRTOADDR) return PAGE_ALIGN;
  if (inst->opcode == INST_ALLOCA) return 1;
  const Call *call = inst->call;
  if (!call) return max_u64(inst->align, inst->result ? inst->result->align : 1);
  const Function *callee = call->function;
  const char *intrinsic = callee ? callee->intrinsic : NULL;
  if (intrinsic && (call->bundle_count || !strcmp(intrinsic, "llvm.ptrmask"))) return PAGE_ALIGN;
  uint64_t used = inst->result->align;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    used = max_u64(used, call->arg_attrs[i].align);
  for (uint32_t i = 0; callee && i < callee->param_count; i++)
    used = max_u64(used, callee->params[i].attrs.align);
  return used;
}

static uint64_t alignment_used_in(const Function *f) {
  if (!f || !f->blocks) return 1;
  uint64_t used = f->result_attrs.align;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      used = max_u64(used, alignment_used(inst));
  return used;
}

static uint64_t alignment_used_by_source(Exec *x) {
  uint64_t *used = &x->now->alignment_used;
  if (*used) return *used;
  *used = max_u64(alignment_used_in(run_source(x)), 1);
  for (uint32_t i = 0; x->world->options.inline_mode != INLINE_NONE && i < x->pair->global_count; i++)
    *used = max_u64(*used, alignment_used_in(x->pair->globals[i]->sides[SIDE_SOURCE].function));
  return *used;
}

static uint32_t log2_of(uint64_t align) { return (uint32_t)__builtin_ctzll(max_u64(align, 1)); }

static Term misalignment(Exec *x, const Allocator *a, const Local *local) {
  Smt *s = x->smt;
  const State *state = &x->now->state;
  Term bits = a->is_silent ? misalignment_of(x, "misalignment", state->allocations)
                           : misalignment_of(x, "misalignment of a call's block", state->events);
  if (x->side == SIDE_TARGET) return bits;
  if (!a->is_silent && x->world->survey.allocation_sites[SIDE_SOURCE] > 1)
    exec_approximate_if(x, smt_is_nonzero(s, bits), WHICH_ALLOCATION);
  if (smt_is_false(s, local->left_out)) return bits;

  Term index = smt_const(s, EVENT_BITS, (uint64_t)(local - x->run->locals.items));
  Term removed = misalignment_of(x, "misalignment of a removed block", index);
  /* The target may have put the block on the stack, or folded a test of its address. So a counterexample has to hold
   * where the source chooses it too. */
  if (alignment_used_by_source(x) >= PAGE_ALIGN) {
    const char *what = "the address of a block whose allocation was removed";
    Term is_given = exec_shared(x, what, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
    exec_approximate_if(x, smt_and(s, local->left_out, is_given), what);
    removed = smt_ite(s, is_given, removed, smt_resize(s, local->base, smt_width(s, removed), false));
  }
  return smt_ite(s, local->left_out, removed, bits);
}

/* An allocator that is not the library's owes only the alignment that it promises. The bits that the source does not
 * count on are left to validator/obligations/placement.c. */
void heap_place(Exec *x, const Allocator *a, Local *local) {
  Smt *s = x->smt;
  bool has_counterparts_address = local->base_variable != local->base_choice;
  if (has_counterparts_address) return;
  uint32_t width = local->type->bits;
  uint32_t zeros = log2_of(a->is_library || a->alignment ? local->align : a->promised_align);
  uint32_t used = min_u32(log2_of(alignment_used_by_source(x)), local->type->index_bits / 2);
  uint32_t low = min_u32(max_u32(log2_of(local->align), used), local->type->index_bits - 1);
  if (zeros >= low) return;
  Term base = smt_concat(s, smt_extract(s, local->base, low, width - low),
                         smt_extract(s, misalignment(x, a, local), zeros, low - zeros));
  local->base = zeros ? smt_concat(s, base, smt_zero(s, zeros)) : base;
}
