/* What a module does with a symbol's address, and who else can get it. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/loaded.h"
#include "ir/llvm/native_symbols.h"

/* A worklist of the values that are derived from one address. */
typedef struct {
  Arena arena;
  IrModule *module;
  VEC(LLVMValueRef) pending;
  Map seen;
} AddressWalk;

static void follow(AddressWalk *walk, LLVMValueRef value) {
  if (map_get(&walk->seen, (uintptr_t)value)) return;
  map_put(&walk->arena, &walk->seen, (uintptr_t)value, 1);
  VEC_PUSH(&walk->arena, &walk->pending, value);
}

static bool is_intrinsic_call(LLVMValueRef user, const char *prefix) {
  if (!LLVMIsAIntrinsicInst(user)) return false;
  unsigned id = LLVMGetIntrinsicID(LLVMGetCalledValue(user));
  return id && strncmp(native_intrinsic_base_name(id), prefix, strlen(prefix)) == 0;
}

static bool derives_pointer(LLVMValueRef user) {
  if (!LLVMIsAInstruction(user) && !LLVMIsAConstantExpr(user)) return false;
  switch (LLVMIsAInstruction(user) ? LLVMGetInstructionOpcode(user) : LLVMGetConstOpcode(user)) {
  case LLVMGetElementPtr:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze: return true;
  default: return is_intrinsic_call(user, "llvm.threadlocal.address");
  }
}

/* Unoptimised code keeps a pointer in an alloca that is only loaded from and stored to. Follows the loads. */
static bool follow_through_slot(AddressWalk *walk, LLVMValueRef slot) {
  if (!LLVMIsAAllocaInst(slot)) return false;
  for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool stores = LLVMIsAStoreInst(user) && use == LLVMGetOperandUse(user, 1);
    if (LLVMIsALoadInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind)
      follow(walk, user);
    else if (!stores && !is_intrinsic_call(user, "llvm.lifetime."))
      return false;
  }
  return true;
}

static bool is_captures_none(LLVMAttributeRef captures) { return captures && !LLVMGetEnumAttributeValue(captures); }

static AddressUses argument_uses(AddressWalk *walk, LLVMValueRef call, LLVMUseRef use) {
  if (use == LLVMGetOperandUse(call, (unsigned)LLVMGetNumOperands(call) - 1)) return ADDRESS_READ;
  unsigned index = 0;
  while (index < LLVMGetNumArgOperands(call) && use != LLVMGetOperandUse(call, index))
    index++;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee || LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call) || index >= LLVMCountParams(callee))
    return ADDRESS_ESCAPES;
  if (LLVMIsAMemIntrinsic(call)) return index == 0 ? ADDRESS_WRITTEN : ADDRESS_READ;
  /* The assembly of a naked function takes its arguments without naming them. */
  unsigned naked = attribute_kind("naked");
  if (LLVMGetEnumAttributeAtIndex(callee, (unsigned)LLVMAttributeFunctionIndex, naked)) return ADDRESS_ESCAPES;
  if (symbol_definition(module_symbol(walk->module, callee)) == DEFINITION_EXACT) {
    follow(walk, LLVMGetParam(callee, index));
    return 0;
  }
  unsigned captures = attribute_kind("captures");
  bool lent = is_captures_none(LLVMGetCallSiteEnumAttribute(call, index + 1, captures)) ||
              is_captures_none(LLVMGetEnumAttributeAtIndex(callee, index + 1, captures));
  return lent ? ADDRESS_READ | ADDRESS_WRITTEN : ADDRESS_ESCAPES;
}

static AddressUses uses_by(AddressWalk *walk, LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  /* Passes leave constants behind that nothing uses. */
  if (derives_pointer(user) || (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user) && !LLVMGetFirstUse(user))) {
    follow(walk, user);
    return 0;
  }
  if (LLVMIsALoadInst(user)) return ADDRESS_READ;
  if (LLVMIsAStoreInst(user) && use == LLVMGetOperandUse(user, 1)) return ADDRESS_WRITTEN;
  if (LLVMIsAStoreInst(user)) return follow_through_slot(walk, LLVMGetOperand(user, 1)) ? 0 : ADDRESS_ESCAPES;
  if ((LLVMIsAAtomicRMWInst(user) || LLVMIsAAtomicCmpXchgInst(user)) && use == LLVMGetOperandUse(user, 0))
    return ADDRESS_READ | ADDRESS_WRITTEN;
  if (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) return argument_uses(walk, user, use);
  if (LLVMIsAICmpInst(user)) {
    bool with_null = LLVMIsNull(LLVMGetOperand(user, 0)) || LLVMIsNull(LLVMGetOperand(user, 1));
    return with_null ? 0 : ADDRESS_COMPARED;
  }
  return ADDRESS_ESCAPES;
}

AddressUses symbol_address_uses(IrModule *module, const Symbol *symbol) {
  AddressWalk walk = {.module = module};
  follow(&walk, symbol->value);
  AddressUses uses = 0;
  while (uses != ADDRESS_ESCAPES && walk.pending.count) {
    LLVMValueRef pointer = VEC_POP(&walk.pending);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use && uses != ADDRESS_ESCAPES; use = LLVMGetNextUse(use))
      uses |= uses_by(&walk, use);
  }
  arena_free(&walk.arena);
  return uses;
}

bool symbol_address_is_significant(IrModule *module, const Symbol *symbol) {
  if (LLVMGetUnnamedAddress(symbol->value) == LLVMGlobalUnnamedAddr) return false;
  return !symbol_is_internal(symbol) || symbol_address_uses(module, symbol) & ADDRESS_COMPARED;
}

static bool is_used_list(const Symbol *symbol) {
  return strcmp(symbol->name, "llvm.used") == 0 || strcmp(symbol->name, "llvm.compiler.used") == 0;
}

typedef enum { HOLDER_NONE = 0, HOLDER_USED_LIST = 1, HOLDER_EXPORT = 2, HOLDER_OTHER = 4 } Holder;

/* The kinds of Holder that refer to the symbol, through constants, and with `deep` through internal symbols. */
static unsigned holders_of(IrModule *module, const Symbol *symbol, bool deep) {
  AddressWalk walk = {.module = module};
  follow(&walk, symbol->value);
  unsigned holders = HOLDER_NONE;
  while (walk.pending.count) {
    LLVMValueRef value = VEC_POP(&walk.pending);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      const Symbol *holder =
          LLVMIsAGlobalVariable(user) || LLVMIsAGlobalAlias(user) ? module_symbol(module, user) : NULL;
      if (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user))
        follow(&walk, user);
      else if (holder && is_used_list(holder))
        holders |= HOLDER_USED_LIST;
      else if (holder && !symbol_is_internal(holder) && !symbol_is_reserved(holder))
        holders |= HOLDER_EXPORT;
      else
        holders |= HOLDER_OTHER;
      if (holder && deep && symbol_is_internal(holder)) follow(&walk, user);
    }
  }
  arena_free(&walk.arena);
  return holders;
}

bool symbol_is_referenced(IrModule *module, const Symbol *symbol) {
  return holders_of(module, symbol, false) & (HOLDER_EXPORT | HOLDER_OTHER);
}

bool symbol_is_listed_as_used(IrModule *module, const Symbol *symbol) {
  return holders_of(module, symbol, false) & HOLDER_USED_LIST;
}

bool symbol_is_published(IrModule *module, const Symbol *symbol) {
  return !symbol_is_internal(symbol) || holders_of(module, symbol, true) & (HOLDER_USED_LIST | HOLDER_EXPORT);
}

Symbol *symbol_object(IrModule *module, Symbol *symbol, int64_t *offset) {
  *offset = 0;
  if (!LLVMIsAGlobalAlias(symbol->value)) return symbol;
  LLVMValueRef base = native_pointer_base(module->llvm, LLVMAliasGetAliasee(symbol->value), offset);
  return base && !LLVMIsAGlobalAlias(base) ? module_symbol(module, base) : NULL;
}
