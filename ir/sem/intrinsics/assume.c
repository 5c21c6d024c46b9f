/* What the optimiser is told, and what it is asked. */
#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/instruction.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

/* LangRef, "Assume Operand Bundles": the address less the offset is a multiple of the alignment. If that is no power
 * of two, the pointer is null. */
static Term is_aligned(Exec *x, const Value *args, uint32_t count) {
  Smt *s = x->smt;
  const Type *type = args[0].type;
  Lane pointer = args[0].lanes[0];
  if (count > 2)
    pointer = pointer_move(x, type, pointer, smt_neg(s, smt_resize(s, args[2].lanes[0].bits, type->index_bits, true)));
  uint64_t known;
  if (smt_get_u64(s, args[1].lanes[0].bits, &known) && known && !(known & (known - 1)))
    return pointer_is_aligned(x, type, pointer, known);
  Term align = smt_resize(s, args[1].lanes[0].bits, type->index_bits, false),
       below = smt_add(s, align, smt_ones(s, type->index_bits));
  Term power = smt_and(s, smt_is_nonzero(s, align), smt_is_zero(s, smt_and(s, align, below)));
  return smt_is_zero(
      s, smt_and(s, pointer_address(x, type, pointer), smt_ite(s, power, below, smt_ones(s, type->index_bits))));
}

/* A pointer without a block, such as one made from an integer, may be based on any. */
static Term are_separate(Exec *x, Lane a, Lane b) {
  Smt *s = x->smt;
  Term first = provenance_block(s, a.provenance), second = provenance_block(s, b.provenance);
  Term unknown = smt_or(s, smt_is_zero(s, first), smt_is_zero(s, second));
  Term overlap = exec_shared(x, "addresses share storage", 1, HINT_RARE,
                             smt_add(s, a.bits, smt_resize(s, b.bits, smt_width(s, a.bits), false)), NO_TERM, NO_TERM);
  exec_approximate_if(x, unknown, "the storage of a pointer without a block");
  return smt_not(s, smt_ite(s, unknown, overlap, smt_eq(s, first, second)));
}

/* NO_TERM for a bundle that is not modelled. */
static Term bundle_holds(Exec *x, const char *tag, const Value *args, uint32_t count) {
  Smt *s = x->smt;
  if (!strcmp(tag, "noundef")) return smt_bool(s, true);
  if (!count || args[0].type->kind != TYPE_POINTER) return NO_TERM;
  const Type *type = args[0].type;
  Lane pointer = args[0].lanes[0];
  if (!strcmp(tag, "nonnull")) return smt_not(s, pointer_is_null(x, type, pointer));
  if (count < 2) return NO_TERM;
  if (!strcmp(tag, "align")) return is_aligned(x, args, count);
  if (!strcmp(tag, "separate_storage")) return are_separate(x, pointer, args[1].lanes[0]);
  if (strncmp(tag, "dereferenceable", strlen("dereferenceable")) != 0) return NO_TERM;
  Term size = access_length(x, args[1].lanes[0].bits);
  Term excused = strcmp(tag, "dereferenceable") != 0 ? pointer_is_null(x, type, pointer) : smt_bool(s, false);
  return smt_or(s, smt_or(s, excused, smt_is_zero(s, size)), attributes_dereferenceable(x, type, pointer, size));
}

/* LangRef, 'llvm.assume'. UB: a condition or a bundle that does not hold, or is not well defined. */
static Value assume(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Term always = smt_bool(s, true);
  run_ub_if(x, smt_not(s, undef_require_defined(x, args[0], always, "llvm.assume of poison or undef").lanes[0].bits),
            "an assumption is false");
  for (const Bundle *bundle = call->call->bundles; bundle < call->call->bundles + call->call->bundle_count; bundle++) {
    if (!strcmp(bundle->tag, "ignore") || !strcmp(bundle->tag, "cold")) continue;
    Value *operands = sem_operands(x, bundle->operands, bundle->count);
    for (uint32_t i = 0; i < bundle->count; i++)
      operands[i] = undef_require_defined(x, operands[i], always, "llvm.assume of poison or undef");
    Term holds = bundle_holds(x, bundle->tag, operands, bundle->count);
    if (!holds) return exec_unsupported(x, "assume bundle \"%s\"", bundle->tag);
    run_ub_if(x, smt_not(s, holds), "an assumption is false");
  }
  return exec_new_value(x, call->type);
}

/* Whether a check is wanted is the compiler's to decide. */
static Value compilers_choice(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  Value r = exec_new_value(x, call->type);
  r.lanes[0].bits = exec_choose(x, 1, call->call->function->intrinsic);
  return r;
}

/* LangRef, 'llvm.is.constant': true of a literal number. Of any other constant it depends on the passes, and of a value
 * that varies it is false, unless inlining into some caller makes that a constant. */
static Value is_constant(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  Smt *s = x->smt;
  const Operand *operand = call->operands[0];
  Value r = compilers_choice(x, call, args, variant);
  if (operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO) r.lanes[0].bits = smt_bool(s, true);
  if (operand->kind != OPERAND_REGISTER) return r;
  bool varies = false;
  for (const Lane *lane = args[0].lanes; lane < args[0].lanes + args[0].type->lane_count; lane++)
    varies |= smt_kinds(s, lane->bits) & ~(uint32_t)VAR_ANY_UNDEF;
  if (!varies) return r;
  Term inlined = exec_shared(x, "arguments become constants", 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  r.lanes[0].bits = smt_and(s, r.lanes[0].bits, inlined);
  exec_approximate_if(x, smt_not(s, inlined), "whether a value is known to be constant");
  return r;
}

/* LangRef, 'llvm.experimental.guard'. It may fail even where its condition holds. The function then goes on elsewhere,
 * with the other operands and the bundle: an unknown call, after which nothing here is run. */
static Value guard(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Term holds = undef_require_defined(x, args[0], smt_bool(s, true), "a guard on poison or undef").lanes[0].bits;
  Term fails = smt_or(s, smt_not(s, holds),
                      run_choose(x, (VarInfo){"guard fails", 1, .hint = HINT_RARE, .origin = hash_text("guard")}));
  Value *passed = arena_copy(x->arena, args, call->operand_count * sizeof *args);
  passed[0] = exec_new_value(x, args[0].type);
  Value result = call_unknown(x, call, passed, fails, "a guard that fails");
  x->run->halted = smt_or(s, x->run->halted, smt_and(s, x->now->state.path->reached, fails));
  return result;
}

static Value nothing(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  return exec_new_value(x, call->type);
}

const Intrinsic assume_intrinsics[] = {
    {"llvm.assume", assume, 0, false},
    {"llvm.is.constant", is_constant, 0, true},
    {"llvm.allow.runtime.check", compilers_choice, 0, false},
    {"llvm.allow.ubsan.check", compilers_choice, 0, false},
    {"llvm.experimental.widenable.condition", compilers_choice, 0, false},
    {"llvm.experimental.guard", guard, 0, true},
    {"llvm.donothing", nothing, 0, false},
    {"llvm.fake.use", nothing, 0, false},
    {0},
};
