#include "ir/sem/float/survey.h"

#include <string.h>

#include "ir/sem/float/math.h"
#include "support/util.h"

static bool starts_with(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

const char *float_metadata(const Inst *inst, const char *prefix) {
  for (uint32_t i = 0; inst->call && i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind == OPERAND_METADATA && starts_with(operand->text, prefix)) return operand->text + strlen(prefix);
  }
  return NULL;
}

bool float_is_constrained(const Inst *inst) { return float_metadata(inst, "fpexcept."); }

bool float_is_strictfp_call(const Inst *inst) {
  const Call *call = inst->call;
  return call && (call->attrs.flags | (call->function ? call->function->attrs.flags : 0)) & FN_STRICTFP;
}

static const Intrinsic *maths_function(const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  return callee && callee->libcall ? sem_float_libcall(callee->libcall) : NULL;
}

ExceptionBehavior float_exception_behavior(const Inst *inst) {
  const char *name = float_metadata(inst, "fpexcept.");
  if (!name) return float_is_strictfp_call(inst) && maths_function(inst) ? EXCEPT_STRICT : EXCEPT_IGNORE;
  if (!strcmp(name, "ignore")) return EXCEPT_IGNORE;
  return strcmp(name, "maytrap") ? EXCEPT_STRICT : EXCEPT_MAYTRAP;
}

static bool is_plain_arithmetic(Opcode opcode) {
  static const Opcode opcodes[] = {INST_FADD,   INST_FSUB,   INST_FMUL,   INST_FDIV,   INST_FREM,    INST_FCMP,
                                   INST_FPTOUI, INST_FPTOSI, INST_UITOFP, INST_SITOFP, INST_FPTRUNC, INST_FPEXT};
  for (size_t i = 0; i < COUNT_OF(opcodes); i++)
    if (opcodes[i] == opcode) return true;
  return false;
}

static void survey_call(FloatUse *use, const Inst *inst) {
  const char *intrinsic = inst->call->function ? inst->call->function->intrinsic : NULL;
  const char *rounding = float_metadata(inst, "round.");
  const Intrinsic *maths = maths_function(inst);
  bool constrained = float_is_constrained(inst);
  ExceptionBehavior behavior = float_exception_behavior(inst);

  use->fences |= intrinsic && !strcmp(intrinsic, "llvm.arithmetic.fence");
  use->exact_fmin |= maths && maths->variant & MATH_EITHER_ZERO && !(inst->flags & FLAG_NSZ);
  use->strictfp |= constrained || float_is_strictfp_call(inst);
  use->ignores_exceptions |= constrained && behavior == EXCEPT_IGNORE;
  use->keeps_exceptions |= behavior != EXCEPT_IGNORE;
  use->assumes_rounding |= constrained && rounding && strcmp(rounding, "dynamic") != 0;
}

static bool moves_floats(const Inst *inst) {
  if (!inst->type->lane_count || inst->type->lanes[0].type->kind != TYPE_FLOAT) return false;
  if (!inst->call) return !is_plain_arithmetic(inst->opcode);
  const Function *callee = inst->call->function;
  const Intrinsic *model = callee && callee->intrinsic ? intrinsic_find(callee->intrinsic) : maths_function(inst);
  return model && (model->run != math_lanewise || (model->variant & MATH_OP_MASK) >= MATH_NEG);
}

static void survey_move(FloatUse *use, const Inst *inst) {
  Opcode opcode = inst->opcode;
  use->loosest[opcode] = max_u32(use->loosest[opcode], inst->ulps);
  use->tightest[opcode] = use->moves[opcode] ? min_u32(use->tightest[opcode], inst->ulps) : inst->ulps;
  use->moves[opcode] = true;
}

static void survey_function(FloatUse *use, const Function *f) {
  use->strictfp |= (f->attrs.flags & FN_STRICTFP) != 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      use->rewrite_flags |= (inst->flags & REWRITE_FLAGS) != 0;
      if (moves_floats(inst)) survey_move(use, inst);
      if (inst->call)
        survey_call(use, inst);
      else if (is_plain_arithmetic(inst->opcode))
        use->ignores_exceptions = use->assumes_rounding = true;
    }
}

/* A module without a triple is for no target, so no target adds to its payloads. */
static ExtraPayloads payloads_of(const char *triple) {
  static const char *const without[] = {"x86", "i386",  "i486",    "i586",    "i686", "amd64",
                                        "arm", "thumb", "aarch64", "unknown", "-"};
  if (!triple || !*triple) return PAYLOADS_NONE;
  for (size_t i = 0; i < COUNT_OF(without); i++)
    if (starts_with(triple, without[i])) return PAYLOADS_NONE;
  if (starts_with(triple, "sparc")) return PAYLOADS_SPARC;
  return starts_with(triple, "wasm") ? PAYLOADS_WASM : PAYLOADS_UNKNOWN;
}

const FloatSurvey *float_survey(World *world) {
  if (world->caches->float_survey) return world->caches->float_survey;
  FloatSurvey *survey = ARENA_NEW(world->arena, FloatSurvey);
  const Pair *pair = world->pair;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    survey_function(&survey->sides[side], pair->functions[side]);
    for (uint32_t i = 0; world->options.inline_mode != INLINE_NONE && i < pair->global_count; i++) {
      const Function *callee = pair->globals[i]->sides[side].function;
      if (callee && callee->blocks) survey_function(&survey->sides[side], callee);
    }
  }

  /* LangRef, 'Floating-Point Environment': without strictfp the status flags are not observable. And a source that has
   * only "fpexcept.ignore" says that they are not read. */
  const FloatUse *source = &survey->sides[SIDE_SOURCE], *target = &survey->sides[SIDE_TARGET];
  bool all_ignored = source->ignores_exceptions && !source->keeps_exceptions && !target->keeps_exceptions;
  survey->environment = source->strictfp || target->strictfp;
  survey->exceptions = source->strictfp && !all_ignored;
  survey->payloads = payloads_of(pair->triple);
  return world->caches->float_survey = survey;
}
