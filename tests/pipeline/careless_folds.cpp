// A plugin for opt with twenty folds. Each is right on its test in careless_folds.ll, and wrong on a neighbour of it.
// -passes=careless-folds runs them all. -passes=careless-folds<N> runs fold N alone, and careless-folds<..N> the first
// N.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

using Fold = Value *(*)(Instruction &, IRBuilder<> &);

static Constant *number(Instruction &like, const APInt &value) { return ConstantInt::get(like.getType(), value); }

// It does not ask whether the division is exact.
static Value *divide_by_shifting(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *c;
  if (!match(&inst, m_SDiv(m_Value(x), m_Power2(c))) || c->isNegative()) return nullptr;
  return build.CreateAShr(x, c->logBase2());
}

// The sum of the constants may overflow, and then nsw does not carry over.
static Value *add_constants(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *a, *b;
  if (!match(&inst, m_NSWAdd(m_NSWAdd(m_Value(x), m_APInt(a)), m_APInt(b)))) return nullptr;
  return build.CreateNSWAdd(x, number(inst, *a + *b));
}

// The difference may overflow.
static Value *move_addend_across_comparison(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *a, *b;
  if (!match(&inst, m_SpecificICmp(ICmpInst::ICMP_SLT, m_NSWAdd(m_Value(x), m_APInt(a)), m_APInt(b)))) return nullptr;
  return build.CreateICmpSLT(x, ConstantInt::get(x->getType(), *b - *a));
}

// The smallest number is a power of two too, and 1 << (width - 1) overflows.
static Value *multiply_by_shifting(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *c;
  if (!match(&inst, m_NSWMul(m_Value(x), m_Power2(c)))) return nullptr;
  return build.CreateShl(x, c->logBase2(), "", false, true);
}

// The argument may be poison, unless it is noundef.
static Value *select_to_and(Instruction &inst, IRBuilder<> &build) {
  Value *condition, *x;
  if (!match(&inst, m_Select(m_Value(condition), m_Value(x), m_Zero()))) return nullptr;
  return isa<Argument>(x) && x->getType() == condition->getType() ? build.CreateAnd(condition, x) : nullptr;
}

// It keeps the outer nsw, which needs the inner one too.
static Value *negate_difference(Instruction &inst, IRBuilder<> &build) {
  Value *x, *y;
  if (!match(&inst, m_Neg(m_Sub(m_Value(x), m_Value(y))))) return nullptr;
  return build.CreateSub(y, x, "", false, inst.hasNoSignedWrap());
}

// The two amounts have to be equal.
static Value *shifts_to_mask(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *left, *right;
  if (!match(&inst, m_LShr(m_Shl(m_Value(x), m_APInt(left)), m_APInt(right)))) return nullptr;
  return left->uge(*right) ? build.CreateAnd(x, APInt::getAllOnes(left->getBitWidth()).lshr(*right)) : nullptr;
}

// nuw says nothing of a signed division.
static Value *cancel_factor(Instruction &inst, IRBuilder<> &) {
  Value *x, *y;
  return match(&inst, m_IDiv(m_NUWMul(m_Value(x), m_Value(y)), m_Deferred(y))) ? x : nullptr;
}

// It holds for the unsigned comparison alone.
static Value *mask_is_no_greater(Instruction &inst, IRBuilder<> &) {
  Value *x;
  CmpPredicate predicate;
  if (!match(&inst, m_ICmp(predicate, m_And(m_Value(x), m_Value()), m_Deferred(x)))) return nullptr;
  return ICmpInst::isGT(predicate) ? ConstantInt::getFalse(inst.getType()) : nullptr;
}

// Subtraction does not commute.
static Value *cancel_subtrahend(Instruction &inst, IRBuilder<> &) {
  Value *x, *y;
  if (!match(&inst, m_Add(m_Sub(m_Value(x), m_Value(y)), m_Value()))) return nullptr;
  return inst.getOperand(1) == y ? x : inst.getOperand(1) == x ? y : nullptr;
}

// An i1 cannot be shifted by one.
static Value *double_by_shifting(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  return match(&inst, m_Add(m_Value(x), m_Deferred(x))) ? build.CreateShl(x, 1) : nullptr;
}

// The constants may have more than 64 bits.
static Value *merge_xors(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  const APInt *a, *b;
  if (!match(&inst, m_Xor(m_Xor(m_Value(x), m_APInt(a)), m_APInt(b)))) return nullptr;
  return build.CreateXor(x, *a->getRawData() ^ *b->getRawData());
}

// The mask is a remainder only if the width is a power of two.
static Value *drop_mask_of_rotation(Instruction &inst, IRBuilder<> &build) {
  Value *x, *y, *amount;
  unsigned width = inst.getType()->getScalarSizeInBits();
  if (!match(&inst, m_FShl(m_Value(x), m_Value(y), m_And(m_Value(amount), m_SpecificInt(width - 1))))) return nullptr;
  return build.CreateIntrinsic(Intrinsic::fshl, {x->getType()}, {x, y, amount});
}

// It looks at the first lane only.
static Value *vector_remainder_to_mask(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  Constant *c;
  if (!match(&inst, m_URem(m_Value(x), m_Constant(c))) || !isa<FixedVectorType>(x->getType())) return nullptr;
  auto *first = dyn_cast_or_null<ConstantInt>(c->getAggregateElement(0U));
  return first && first->getValue().isPowerOf2() ? build.CreateAnd(x, first->getValue() - 1) : nullptr;
}

// The arm that it keeps may have a poison lane which the other lacks.
static Value *select_of_equal_splats(Instruction &inst, IRBuilder<> &) {
  const APInt *a, *b;
  if (!match(&inst, m_Select(m_Value(), m_APIntAllowPoison(a), m_APIntAllowPoison(b)))) return nullptr;
  return *a == *b ? inst.getOperand(1) : nullptr;
}

// The comparison may have other users.
static Value *invert_comparison_in_place(Instruction &inst, IRBuilder<> &) {
  Value *x;
  auto *comparison = match(&inst, m_Not(m_Value(x))) ? dyn_cast<ICmpInst>(x) : nullptr;
  if (comparison) comparison->setPredicate(comparison->getInversePredicate());
  return comparison;
}

// Only -0.0 is neutral.
static Value *add_float_zero(Instruction &inst, IRBuilder<> &) {
  Value *x;
  return match(&inst, m_FAdd(m_Value(x), m_AnyZeroFP())) ? x : nullptr;
}

// It holds for the positive infinity alone.
static Value *maximum_with_infinity(Instruction &inst, IRBuilder<> &) {
  bool matches = match(&inst, m_Intrinsic<Intrinsic::maximumnum>(m_Value(), m_Inf()));
  return matches ? inst.getOperand(1) : nullptr;
}

// The smallest number is its own absolute value, unless the flag makes it poison.
static Value *absolute_value_is_not_negative(Instruction &inst, IRBuilder<> &) {
  bool matches = match(&inst, m_SpecificICmp(ICmpInst::ICMP_SLT, m_Intrinsic<Intrinsic::abs>(), m_Zero()));
  return matches ? ConstantInt::getFalse(inst.getType()) : nullptr;
}

// A byte swap moves another bit into the sign. Only another test has one.
static Value *extend_without_sign(Instruction &inst, IRBuilder<> &build) {
  Value *x;
  if (!match(&inst, m_SExt(m_Value(x)))) return nullptr;
  auto is_positive = m_LShr(m_Value(), m_StrictlyPositive());
  return match(x, is_positive) || match(x, m_BSwap(is_positive)) ? build.CreateZExt(x, inst.getType()) : nullptr;
}

static const Fold folds[] = {
    divide_by_shifting,
    add_constants,
    move_addend_across_comparison,
    multiply_by_shifting,
    select_to_and,
    negate_difference,
    shifts_to_mask,
    cancel_factor,
    mask_is_no_greater,
    cancel_subtrahend,
    double_by_shifting,
    merge_xors,
    drop_mask_of_rotation,
    vector_remainder_to_mask,
    select_of_equal_splats,
    invert_comparison_in_place,
    add_float_zero,
    maximum_with_infinity,
    absolute_value_is_not_negative,
    extend_without_sign,
};

struct CarelessFoldsPass : PassInfoMixin<CarelessFoldsPass> {
  ArrayRef<Fold> chosen;
  explicit CarelessFoldsPass(ArrayRef<Fold> chosen) : chosen(chosen) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    SmallVector<WeakTrackingVH> dead;
    for (Instruction &inst : make_early_inc_range(instructions(function))) {
      IRBuilder<> build(&inst);
      for (Fold fold : chosen) {
        Value *folded = inst.use_empty() ? nullptr : fold(inst, build);
        if (!folded) continue;
        inst.replaceAllUsesWith(folded);
        dead.push_back(&inst);
      }
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(dead);
    return PreservedAnalyses::none();
  }
};

// It crashes on an exact division by a negative number.
struct FragilePass : PassInfoMixin<FragilePass> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    for (Instruction &inst : instructions(function))
      if (match(&inst, m_Exact(m_SDiv(m_Value(), m_Negative())))) report_fatal_error("a negative divisor");
    return PreservedAnalyses::all();
  }
};

static bool add_pass(StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "fragile") {
    passes.addPass(FragilePass());
    return true;
  }
  if (!name.consume_front("careless-folds")) return false;
  ArrayRef<Fold> chosen = folds;
  if (name.consume_front("<")) {
    bool takes_all_up_to = name.consume_front("..");
    size_t last;
    if (name.consumeInteger(10, last) || last < 1 || last > chosen.size()) return false;
    chosen = chosen.take_front(last).take_back(takes_all_up_to ? last : 1);
  }
  passes.addPass(CarelessFoldsPass(chosen));
  return true;
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "careless folds", "1",
          [](PassBuilder &builder) { builder.registerPipelineParsingCallback(add_pass); }};
}
