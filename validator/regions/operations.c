#include "validator/regions/operations.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "support/util.h"

const char *inst_intrinsic(const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  return callee && callee->intrinsic ? callee->intrinsic : "";
}

const char *inst_library_function(const Graph *g, const Inst *inst) {
  const Function *callee = inst->call ? inst->call->function : NULL;
  if (!callee || !callee->libcall || inst->call->unmodelled || inst->call->bundle_count) return "";
  const FunctionAttrs *caller = &g->pair->functions[SIDE_SOURCE]->attrs;
  bool is_replaceable = (inst->call->attrs.flags | callee->attrs.flags) & FN_NOBUILTIN;
  return is_replaceable || caller->flags & FN_NO_BUILTINS || caller->not_builtin ? "" : callee->libcall;
}

uint64_t inst_alloca_size(const Inst *alloca) {
  uint64_t count = alloca->operands[0]->words[0], each = alloca->allocated->alloc_size;
  return alloca->operands[0]->type->bits <= 64 && count <= INT32_MAX && each <= INT32_MAX && count * each <= INT32_MAX
             ? count * each
             : 0;
}

uint32_t inst_call_flags(const Inst *call) {
  const Function *callee = call->call->function;
  return call->call->attrs.flags | (callee ? promises_usable_flags(call->call, callee) : 0);
}

/* LangRef, "Operand Bundles": a bundle may touch memory that the declaration rules out. */
uint32_t inst_call_excluded(const Inst *call) {
  const Function *callee = call->call->bundle_count ? NULL : call->call->function;
  return call->call->attrs.excluded | (callee ? callee->attrs.excluded : 0);
}

/* Where both have a range, or `initializes`, it gives the call site's. */
ValueAttrs inst_argument_attributes(const Inst *call, uint32_t index) {
  ValueAttrs attrs = call->call->arg_attrs[index];
  const Function *callee = call->call->function;
  if (!callee || index >= callee->param_count) return attrs;
  const ValueAttrs *declared = &callee->params[index].attrs;
  attrs.flags |= declared->flags;
  attrs.nofpclass |= declared->nofpclass;
  attrs.align = max_u64(attrs.align, declared->align);
  attrs.dereferenceable = max_u64(attrs.dereferenceable, declared->dereferenceable);
  attrs.dereferenceable_or_null = max_u64(attrs.dereferenceable_or_null, declared->dereferenceable_or_null);
  attrs.uncaptured |= declared->uncaptured;
  attrs.uncaptured_by_return |= declared->uncaptured_by_return;
  return attrs;
}

uint32_t inst_source_call_flags(const Graph *g, const Inst *call) {
  uint32_t inherited = call->opcode == INST_CALL ? g->pair->functions[SIDE_SOURCE]->attrs.flags & FN_NOUNWIND : 0;
  return inst_call_flags(call) | inherited;
}

static bool is_zero(const Operand *flag) {
  return flag->kind == OPERAND_ZERO || (flag->kind == OPERAND_BITS && !flag->words[0]);
}

BulkKind inst_bulk_kind(const Inst *inst, uint64_t *length) {
  const char *name = inst_intrinsic(inst);
  *length = 0;
  if (strncmp(name, "llvm.mem", strlen("llvm.mem")) != 0) return BULK_NONE;
  BulkKind kind = !strcmp(name, "llvm.memset")                                    ? BULK_FILL
                  : !strcmp(name, "llvm.memcpy") || !strcmp(name, "llvm.memmove") ? BULK_COPY
                                                                                  : BULK_NONE;
  if (!kind || !is_zero(inst->operands[3]) || inst->opcode != INST_CALL || inst->call->bundle_count ||
      inst->call->unmodelled)
    return BULK_NONE;
  const Operand *size = inst->operands[2];
  if (size->kind == OPERAND_BITS && size->type->bits <= 64) *length = size->words[0];
  return kind;
}

bool parameter_is_constant(const Pair *pair, uint32_t index) {
  uint32_t flags = pair->functions[SIDE_SOURCE]->params[index].attrs.flags, wanted = ATTR_NOALIAS | ATTR_NOWRITE;
  return (flags & (wanted | ATTR_BYVAL | ATTR_INALLOCA)) == wanted;
}

bool inst_returns_twice(const Inst *inst) { return inst->call && inst_call_flags(inst) & FN_RETURNS_TWICE; }

bool inst_is_empty_alloca(const Inst *alloca) { return !alloca->allocated->alloc_size; }

bool inst_asks_if_constant(const Inst *inst) {
  return !strcmp(inst_intrinsic(inst), "llvm.is.constant") && inst_class(inst) == CLASS_CHOICE;
}

bool inst_is_lifetime_marker(const Inst *inst) {
  return inst->opcode == INST_CALL && inst->operand_count == 1 &&
         !strncmp(inst_intrinsic(inst), "llvm.lifetime.", strlen("llvm.lifetime."));
}

/* Intrinsics that have one result for each input, and no UB. */
static bool is_function(const char *intrinsic) {
  static const char *const names[] = {"abs",
                                      "smin",
                                      "smax",
                                      "umin",
                                      "umax",
                                      "scmp",
                                      "ucmp",
                                      "ctpop",
                                      "ctlz",
                                      "cttz",
                                      "bswap",
                                      "bitreverse",
                                      "fshl",
                                      "fshr",
                                      "sadd.sat",
                                      "uadd.sat",
                                      "ssub.sat",
                                      "usub.sat",
                                      "expect",
                                      "expect.with.probability",
                                      "fabs",
                                      "copysign",
                                      "is.fpclass",
                                      "sadd.with.overflow",
                                      "uadd.with.overflow",
                                      "ssub.with.overflow",
                                      "usub.with.overflow",
                                      "smul.with.overflow",
                                      "umul.with.overflow",
                                      "vscale",
                                      "stepvector",
                                      "get.active.lane.mask",
                                      "vector.reverse",
                                      "vector.splice.right",
                                      "vector.interleave2",
                                      "vector.reduce.add",
                                      "vector.reduce.mul",
                                      "vector.reduce.and",
                                      "vector.reduce.or",
                                      "vector.reduce.xor",
                                      "vector.reduce.smin",
                                      "vector.reduce.smax",
                                      "vector.reduce.umin",
                                      "vector.reduce.umax"};
  for (size_t i = 0; *intrinsic && i < COUNT_OF(names); i++)
    if (!strcmp(intrinsic + strlen("llvm."), names[i])) return true;
  return false;
}

/* An instruction of NEON, SSE or AVX2 on vectors of integers. It has one result for given operands, and no UB. */
static bool is_integer_simd(const Inst *call) {
  static const char *const prefixes[] = {"llvm.aarch64.neon.", "llvm.x86.sse2.p", "llvm.x86.ssse3.p",
                                         "llvm.x86.sse41.p", "llvm.x86.avx2.p"};
  if (!call->operand_count || call->operands[0]->type->kind != TYPE_VECTOR ||
      type_scalar(call->type)->kind != TYPE_INT || (call->call->function->attrs.excluded & EFFECT_ALL) != EFFECT_ALL)
    return false;
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (type_scalar(call->operands[i]->type)->kind != TYPE_INT) return false;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (!strncmp(inst_intrinsic(call), prefixes[i], strlen(prefixes[i]))) return intrinsic_find(inst_intrinsic(call));
  return false;
}

static bool is_dereferenceable(const ValueAttrs *attrs) {
  return attrs->dereferenceable || attrs->dereferenceable_or_null;
}

bool inst_needs_live_object(const Inst *call) {
  const Function *callee = call->call->function;
  bool needs = is_dereferenceable(call->result) || (callee && is_dereferenceable(&callee->result_attrs));
  for (uint32_t i = 0; i < call->operand_count && !needs; i++) {
    ValueAttrs attrs = inst_argument_attributes(call, i);
    needs = is_dereferenceable(&attrs);
  }
  return needs;
}

/* Whether the call site promises anything that could be UB to break, beyond what the intrinsic's declaration does. */
static bool has_promises(const Inst *call, uint32_t ignored) {
  if (call->call->attrs.flags & ~call->call->function->attrs.flags) return true;
  uint32_t flags = call->result->flags;
  for (uint32_t i = 0; i < call->operand_count; i++)
    flags |= call->call->arg_attrs[i].flags;
  return flags & ~ignored || inst_needs_live_object(call);
}

static InstClass class_of_call(const Inst *inst) {
  const char *intrinsic = inst_intrinsic(inst);
  if (inst->call->bundle_count || inst->flags & FLAG_MUSTTAIL || !inst->call->function || inst->call->unmodelled)
    return CLASS_EFFECT;
  if (inst_returns_twice(inst)) return CLASS_EFFECT;
  if (is_function(intrinsic) || is_integer_simd(inst))
    return has_promises(inst, 0) || inst->flags & FLAG_CHOICES ? CLASS_CHOICE : CLASS_FUNCTION;
  if (!strcmp(intrinsic, "llvm.assume") && !has_promises(inst, 0)) return CLASS_ASSUME;
  uint32_t ends = FN_WILLRETURN | FN_NOUNWIND, excluded = inst_call_excluded(inst);
  bool is_pure = (excluded & EFFECT_WRITES) == EFFECT_WRITES && (inst_call_flags(inst) & (ends | FN_NORETURN)) == ends;
  return is_pure && inst->type->lane_count ? CLASS_CHOICE : CLASS_EFFECT;
}

bool inst_is_defined_function(const Inst *inst) {
  return is_function(inst_intrinsic(inst)) && inst_class(inst) == CLASS_CHOICE && !(inst->flags & FLAG_CHOICES) &&
         !has_promises(inst, ATTR_NOUNDEF);
}

const Inst *inst_without_noundef(Arena *arena, const Inst *call) {
  ValueAttrs *result = arena_copy(arena, call->result, sizeof *result);
  ValueAttrs *arguments = arena_copy(arena, call->call->arg_attrs, call->operand_count * sizeof *arguments);
  result->flags &= ~(uint32_t)ATTR_NOUNDEF;
  for (uint32_t i = 0; i < call->operand_count; i++)
    arguments[i].flags &= ~(uint32_t)ATTR_NOUNDEF;
  Call *site = arena_copy(arena, call->call, sizeof *site);
  site->arg_attrs = arguments;
  Inst *plain = arena_copy(arena, call, sizeof *plain);
  plain->result = result;
  plain->call = site;
  return plain;
}

static bool is_plain(const Inst *access) {
  return !access->order && !(access->flags & (FLAG_VOLATILE | FLAG_INVARIANT_GROUP));
}

InstClass inst_class(const Inst *inst) {
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM:
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_XOR:
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_ICMP:
  case INST_FPTOUI:
  case INST_FPTOSI:
  case INST_BITCAST:
  case INST_GETELEMENTPTR:
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_INTTOPTR:
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT:
  case INST_SHUFFLEVECTOR:
  case INST_EXTRACTVALUE:
  case INST_INSERTVALUE:
  case INST_ATTRIBUTES: return CLASS_FUNCTION;
  case INST_REQUIRE: return CLASS_ASSUME;
  case INST_FCMP:
  case INST_UITOFP:
  case INST_SITOFP:
  case INST_FNEG:
  case INST_SELECT: return inst->flags & FLAG_CHOICES ? CLASS_CHOICE : CLASS_FUNCTION;
  case INST_FREEZE:
  case INST_FADD:
  case INST_FSUB:
  case INST_FMUL:
  case INST_FDIV:
  case INST_FREM:
  case INST_FPTRUNC:
  case INST_FPEXT: return CLASS_CHOICE;
  case INST_CALL: return class_of_call(inst);
  case INST_ALLOCA:
    return inst->parent->index == 0 && inst->operands[0]->kind == OPERAND_BITS ? CLASS_ALLOCA : CLASS_EFFECT;
  case INST_LOAD: return is_plain(inst) ? CLASS_LOAD : CLASS_EFFECT;
  case INST_STORE: return is_plain(inst) ? CLASS_STORE : CLASS_EFFECT;
  case INST_BR: return inst->operand_count ? CLASS_BRANCH : CLASS_JUMP;
  case INST_SWITCH: return CLASS_BRANCH;
  case INST_RET:
  case INST_RESUME: return CLASS_EXIT;
  case INST_UNREACHABLE: return CLASS_UNREACHABLE;
  default: return CLASS_EFFECT;
  }
}

/* Like llvm.sqrt. Some of those in families, such as llvm.vp.add, are `speculatable` and yet may have UB. */
static bool is_general_intrinsic(const char *intrinsic) {
  return *intrinsic && !strchr(intrinsic + strlen("llvm."), '.');
}

bool operation_may_trap(const Graph *g, Node node) {
  if (graph_kind(g, node) != NODE_OPERATION) return false;
  const NodeInfo *info = graph_at(g, node);
  uint64_t divisor;
  switch (info->inst->opcode) {
  case INST_UDIV:
  case INST_UREM: return !graph_get_integer(g, info->args[1], &divisor) || !divisor;
  case INST_SDIV:
  case INST_SREM:
    return !graph_get_integer(g, info->args[1], &divisor) || !divisor || divisor == low_mask(info->type->bits);
  case INST_LOAD: return true;
  case INST_CALL:
    if (inst_class(info->inst) == CLASS_FUNCTION) return false;
    return !is_general_intrinsic(inst_intrinsic(info->inst)) ||
           !(info->inst->call->function->attrs.flags & FN_SPECULATABLE) || has_promises(info->inst, 0);
  default: return inst_class(info->inst) > CLASS_CHOICE;
  }
}
