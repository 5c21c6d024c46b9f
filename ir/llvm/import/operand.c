/* Constants and the other operands that are not registers. */
#include <string.h>

#include "ir/llvm/import/importer.h"
#include "ir/llvm/metadata.h"

const uint64_t *import_bits(Importer *im, LLVMValueRef constant, uint32_t bits) {
  uint64_t *words = ARENA_ARRAY(im->arena, uint64_t, (bits + 63) / 64);
  native_constant_bits(constant, words);
  return words;
}

static void aggregate(Importer *im, LLVMValueRef value, Operand *operand) {
  LLVMValueRef splat = operand->type->kind == TYPE_VECTOR ? native_splat_value(value) : NULL;
  const Operand **elements = ARENA_ARRAY(im->arena, const Operand *, operand->type->count);
  for (unsigned i = 0; i < operand->type->count; i++)
    elements[i] = import_operand(im, splat ? splat : LLVMGetAggregateElement(value, i));
  operand->kind = OPERAND_AGGREGATE;
  operand->elements = elements;
}

static const char *printed(Importer *im, LLVMValueRef value) {
  return take_text(im->arena, native_print_name(im->here->module->native, value));
}

/* A string, or a node that holds just one. A list of scopes is read with its call. */
static const char *metadata_text(Importer *im, LLVMValueRef value) {
  uint32_t count;
  LLVMValueRef *items = metadata_operands(im->arena, value, &count);
  const char *text = metadata_string(im->arena, count == 1 ? items[0] : value);
  if (!text) import_fail(im, "metadata as an argument");
  return text;
}

static const Block *label(Importer *im, LLVMValueRef value) {
  const Block *block = map_get_pointer(&im->here->blocks, (uintptr_t)LLVMGetBlockAddressBasicBlock(value));
  if (!block || LLVMGetBlockAddressFunction(value) != im->here->root || (im->inst && !im->in_root))
    import_fail(im, "blockaddress of another function");
  return block;
}

/* LangRef, "IFuncs": one makes no new function, so its address may be that of any other. */
static bool is_only_called(LLVMValueRef ifunc) {
  for (LLVMUseRef use = LLVMGetFirstUse(ifunc); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsACallInst(user) && !LLVMIsAInvokeInst(user)) return false;
    if (LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1) != use) return false;
  }
  return true;
}

static void constant(Importer *im, LLVMValueRef value, Operand *operand) {
  const Type *type = operand->type;
  switch (LLVMGetValueKind(value)) {
  case LLVMConstantIntValueKind:
  case LLVMConstantFPValueKind:
    if (type->kind == TYPE_VECTOR)
      aggregate(im, value, operand);
    else
      *operand = (Operand){OPERAND_BITS, type, .words = import_bits(im, value, type->bits)};
    break;
  case LLVMConstantPointerNullValueKind:
  case LLVMConstantAggregateZeroValueKind:
  case LLVMConstantTargetNoneValueKind:
  case LLVMConstantTokenNoneValueKind: operand->kind = OPERAND_ZERO; break;
  case LLVMUndefValueValueKind: operand->kind = OPERAND_UNDEF; break;
  case LLVMPoisonValueValueKind: operand->kind = OPERAND_POISON; break;
  case LLVMConstantArrayValueKind:
  case LLVMConstantStructValueKind:
  case LLVMConstantVectorValueKind:
  case LLVMConstantDataArrayValueKind:
  case LLVMConstantDataVectorValueKind: aggregate(im, value, operand); break;
  case LLVMGlobalAliasValueKind:
  case LLVMFunctionValueKind:
  case LLVMGlobalIFuncValueKind:
  case LLVMGlobalVariableValueKind:
    if (LLVMIsAGlobalIFunc(value) && !is_only_called(value)) import_fail(im, "the address of an ifunc");
    if (alias_is_transparent(im->here->module, value))
      *operand = *import_operand(im, LLVMAliasGetAliasee(value));
    else
      *operand = (Operand){OPERAND_GLOBAL, type, .global = import_global(im, value)};
    break;
  case LLVMConstantExprValueKind:
    if (type->kind == TYPE_VECTOR && native_splat_value(value)) {
      aggregate(im, value, operand);
    } else {
      Inst *expr = ARENA_NEW(im->arena, Inst);
      expr->type = type;
      import_inst(im, value, expr);
      *operand = (Operand){OPERAND_EXPR, type, .expr = expr};
    }
    break;
  case LLVMBlockAddressValueKind: *operand = (Operand){OPERAND_LABEL, type, .label = label(im, value)}; break;
  case LLVMInlineAsmValueKind: *operand = (Operand){OPERAND_ASM, type, .text = printed(im, value)}; break;
  case LLVMMetadataAsValueValueKind:
    *operand = (Operand){OPERAND_METADATA, type, .text = metadata_text(im, value)};
    break;
  default: {
    const char *text = printed(im, value);
    import_fail(im, "constant %.*s", (int)strcspn(text, " ("), text);
  }
  }
}

const Operand *import_operand(Importer *im, LLVMValueRef value) {
  const Operand *known = map_get_pointer(&im->here->operands, (uintptr_t)value);
  if (known) return known;
  Operand *operand = ARENA_NEW(im->arena, Operand);
  operand->type = import_value_type(im, LLVMTypeOf(value));
  import_descend(im);
  constant(im, value, operand);
  im->depth--;
  if (operand->kind != OPERAND_LABEL) map_put_pointer(im->arena, &im->here->operands, (uintptr_t)value, operand);
  return operand;
}
