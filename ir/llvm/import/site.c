/* What a call site says that the semantics do not model, and where it disagrees with its callee. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/native_symbols.h"
#include "ir/llvm/properties.h"
#include "support/util.h"

/* No body is held to these, but calls are run and matched by them. */
static bool is_modelled_on_calls(const char *name) {
  static const char *const names[] = {
      "allocalign", "allocptr",  "allockind",  "allocsize",   "alloc-family",  "alloc-variant-zeroed",
      "builtin",    "nobuiltin", "convergent", "noduplicate", "returns_twice", "strictfp",
  };
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(name, names[i]) == 0) return true;
  return false;
}

/* Clang puts these on every call. LLVM looks for the first kind on the caller, and for the second on llvm.trap and its
 * like. */
static bool is_ignored_here(const Call *call, const char *name) {
  if (strncmp(name, "no-builtin", strlen("no-builtin")) == 0) return true;
  return strcmp(name, "trap-func-name") == 0 && !(call->function && call->function->intrinsic);
}

static ChangeRule rule_of(unsigned index, const char *name) {
  return property_row(index == FUNCTION_INDEX ? PROPERTY_ATTRIBUTE : PROPERTY_VALUE_ATTRIBUTE, name).rule;
}

/* Types are written out, since a struct's name does not last. */
static const char *attribute_text(Importer *im, LLVMAttributeRef attribute) {
  if (!LLVMIsTypeAttribute(attribute)) return take_text(im->arena, native_attribute_text(attribute));
  LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute);
  const char *text =
      LLVMGetTypeKind(type) == LLVMFunctionTypeKind ? import_signature(im, type) : import_type(im, type)->text;
  return arena_printf(im->arena, "%s(%s)", native_attribute_name(attribute), text);
}

static const char *with_item(Importer *im, const char *list, const char *item, unsigned index) {
  if (index == LLVMAttributeReturnIndex)
    item = arena_printf(im->arena, "%s of the result", item);
  else if (index != FUNCTION_INDEX)
    item = arena_printf(im->arena, "%s of argument %u", item, index);
  return list ? arena_printf(im->arena, "%s, %s", list, item) : item;
}

/* LLVM looks for a function attribute on the call and then on the callee. MergeFunctions repeats them in a thunk. */
static bool repeats_callee(Importer *im, LLVMValueRef callee, LLVMAttributeRef attribute) {
  unsigned count;
  const LLVMAttributeRef *declared = attribute_list(im->arena, callee, FUNCTION_INDEX, &count);
  for (unsigned i = 0; i < count; i++)
    if (declared[i] == attribute) return true;
  return false;
}

static void read_unmodelled(Importer *im, LLVMValueRef value, LLVMValueRef callee, Call *call) {
  for (unsigned index = FUNCTION_INDEX; index != LLVMGetNumArgOperands(value) + 1; index++) {
    unsigned count;
    const LLVMAttributeRef *attributes = attribute_list(im->arena, value, index, &count);
    for (unsigned i = 0; i < count; i++) {
      const char *name = attribute_name(im->arena, attributes[i]);
      ChangeRule rule = rule_of(index, name);
      /* The model of an intrinsic takes no copy of an argument. */
      if (call->function && call->function->intrinsic && LLVMIsTypeAttribute(attributes[i])) rule = CHANGE_SAME;
      if (rule == CHANGE_MODELLED || rule == CHANGE_MODELLED_ABI || rule == CHANGE_MEANINGLESS ||
          is_modelled_on_calls(name) || is_ignored_here(call, name))
        continue;
      bool is_defined = call->function && !LLVMIsDeclaration(callee);
      if (index == FUNCTION_INDEX && is_defined && repeats_callee(im, callee, attributes[i])) continue;
      const char **list = rule == CHANGE_ABI ? &call->stack_alignments : &call->unmodelled;
      *list = with_item(im, *list, attribute_text(im, attributes[i]), index);
    }
  }
  /* Clang marks llvm.fake.use so. An intrinsic has no frame to keep. */
  if (LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value) && LLVMGetTailCallKind(value) == LLVMTailCallKindNoTail)
    call->unmodelled = with_item(im, call->unmodelled, "notail", FUNCTION_INDEX);
}

/* The type in byval and its like counts by its size. */
static const char *abi_text(Importer *im, LLVMValueRef owner, unsigned index) {
  const char *text = "";
  unsigned count;
  const LLVMAttributeRef *attributes = attribute_list(im->arena, owner, index, &count);
  for (unsigned i = 0; i < count; i++) {
    if (!LLVMIsEnumAttribute(attributes[i]) && !LLVMIsTypeAttribute(attributes[i])) continue;
    const char *name = native_attribute_name(attributes[i]);
    ChangeRule rule = rule_of(index, name);
    if (rule != CHANGE_MODELLED_ABI && rule != CHANGE_ABI) continue;
    uint64_t value = LLVMIsTypeAttribute(attributes[i])
                         ? native_type_size(im->here->module->llvm, LLVMGetTypeAttributeValue(attributes[i]))
                         : LLVMGetEnumAttributeValue(attributes[i]);
    text = arena_printf(im->arena, "%s %s %llu", text, name, (unsigned long long)value);
  }
  return text;
}

static void compare_abi(Importer *im, LLVMValueRef value, LLVMValueRef callee, Call *call) {
  bool only_extensions = true;
  for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(callee); index++) {
    const char *passed = abi_text(im, value, index), *expected = abi_text(im, callee, index);
    if (strcmp(passed, expected) == 0) continue;
    call->abi_mismatch =
        with_item(im, call->abi_mismatch, arena_printf(im->arena, "%s for%s", passed, expected), index);
    const ValueAttrs *attrs = index ? &call->function->params[index - 1].attrs : &call->function->result_attrs;
    uint32_t flags = attrs->flags & ATTR_ABI;
    only_extensions &= !*passed && flags && !(flags & ~(uint32_t)(ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_INREG));
  }
  call->leaves_out_extensions = call->abi_mismatch && only_extensions;
}

void import_site(Importer *im, LLVMValueRef value, LLVMValueRef callee, Call *call) {
  read_unmodelled(im, value, callee, call);
  if (call->function && !call->function->intrinsic) compare_abi(im, value, callee, call);
}
