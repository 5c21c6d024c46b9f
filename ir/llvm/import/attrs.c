/* The attributes that the semantics read. properties.def says what may become of the others, and compare/ and site.c
 * hold the target to that. One of LLVM's own that is in neither table is unsupported, since it may change what the body
 * means. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/downgrade.h"
#include "ir/llvm/import/importer.h"
#include "ir/llvm/properties.h"
#include "support/util.h"

typedef struct {
  const char *name;
  uint32_t flags;
} Named;

static const Named value_flags[] = {
    {"noundef", ATTR_NOUNDEF},
    {"nonnull", ATTR_NONNULL},
    {"returned", ATTR_RETURNED},
    {"noalias", ATTR_NOALIAS},
    {"writeonly", ATTR_NOREAD},
    {"readonly", ATTR_NOWRITE},
    {"readnone", ATTR_NOREAD | ATTR_NOWRITE},
    {"writable", ATTR_WRITABLE},
    {"nofree", ATTR_NOFREE},
    {"dead_on_unwind", ATTR_DEAD_ON_UNWIND},
    {"dead_on_return", ATTR_DEAD_ON_RETURN},
    {"allocalign", ATTR_ALLOCALIGN},
    {"allocptr", ATTR_ALLOCPTR},
    {"byval", ATTR_BYVAL},
    {"sret", ATTR_SRET},
    {"byref", ATTR_BYREF},
    {"inalloca", ATTR_INALLOCA | ATTR_DEAD_ON_RETURN}, /* LangRef: the call may deallocate it */
    {"signext", ATTR_SIGNEXT},
    {"zeroext", ATTR_ZEROEXT},
    {"inreg", ATTR_INREG},
    {"nest", ATTR_NEST},
    {"swiftself", ATTR_SWIFTSELF},
    {"swiftasync", ATTR_SWIFTASYNC},
    {"swifterror", ATTR_SWIFTERROR},
};

static const Named function_flags[] = {
    {"nounwind", FN_NOUNWIND},
    {"willreturn", FN_WILLRETURN},
    {"noreturn", FN_NORETURN},
    {"mustprogress", FN_MUSTPROGRESS},
    {"nofree", FN_NOFREE},
    {"nosync", FN_NOSYNC},
    {"norecurse", FN_NORECURSE},
    {"nocallback", FN_NOCALLBACK},
    {"speculatable", FN_SPECULATABLE},
    {"null_pointer_is_valid", FN_NULL_IS_VALID},
    {"convergent", FN_CONVERGENT},
    {"noduplicate", FN_NODUPLICATE},
    {"returns_twice", FN_RETURNS_TWICE},
    {"strictfp", FN_STRICTFP},
    {"nobuiltin", FN_NOBUILTIN},
    {"builtin", FN_BUILTIN},
    {"nocreateundeforpoison", FN_NO_UNDEF_RESULT},
};

static const Named fast_math_strings[] = {
    {"no-nans-fp-math", FLAG_NNAN},
    {"no-infs-fp-math", FLAG_NINF},
    {"no-signed-zeros-fp-math", FLAG_NSZ},
    {"approx-func-fp-math", FLAG_AFN},
    {"unsafe-fp-math", FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_NSZ},
};

static bool is(const char *name, const char *other) { return strcmp(name, other) == 0; }

static bool add_flags(const Named *table, size_t count, const char *name, uint32_t *flags) {
  for (size_t i = 0; i < count; i++) {
    if (!is(name, table[i].name)) continue;
    *flags |= table[i].flags;
    return true;
  }
  return false;
}

static void require_other_rule(Importer *im, PropertyKind kind, const char *name) {
  PropertyRow row = property_row(kind, name);
  if (!row.listed || row.rule == CHANGE_MODELLED || row.rule == CHANGE_MODELLED_ABI)
    import_fail(im, "attribute %s", name);
}

static RangeList range(Importer *im, LLVMAttributeRef attribute, const Type *type) {
  size_t words = (type_scalar(type)->bits + 63) / 64;
  uint64_t *low = ARENA_ARRAY(im->arena, uint64_t, 2 * words);
  native_attribute_range(attribute, 0, low, low + words);
  return (RangeList){arena_copy(im->arena, &(Range){low, low + words}, sizeof(Range)), 1};
}

static void initializes(Importer *im, LLVMAttributeRef attribute, ValueAttrs *attrs) {
  attrs->initializes_count = native_attribute_range(attribute, 0, NULL, NULL);
  ByteRange *ranges = ARENA_ARRAY(im->arena, ByteRange, attrs->initializes_count);
  for (unsigned i = 0; i < attrs->initializes_count; i++)
    native_attribute_range(attribute, i, (uint64_t *)&ranges[i].begin, (uint64_t *)&ranges[i].end);
  attrs->initializes = ranges;
}

static void value_attr(Importer *im, LLVMAttributeRef attribute, const Type *type, ValueAttrs *attrs) {
  const char *name = native_attribute_name(attribute);
  uint64_t value = LLVMIsEnumAttribute(attribute) ? LLVMGetEnumAttributeValue(attribute) : 0;
  if (is(name, "dead_on_return") && !is(take_text(im->arena, native_attribute_text(attribute)), name)) {
    import_fail(im, "attribute dead_on_return with a size");
  } else if (add_flags(value_flags, COUNT_OF(value_flags), name, &attrs->flags)) {
    if (!LLVMIsTypeAttribute(attribute)) return;
    const Type *pointee = import_memory_type(im, LLVMGetTypeAttributeValue(attribute));
    attrs->pointee_size = pointee->alloc_size;
    attrs->pointee_align = pointee->abi_align;
  } else if (is(name, "align")) {
    attrs->align = value;
  } else if (is(name, "dereferenceable")) {
    attrs->dereferenceable = value;
  } else if (is(name, "dereferenceable_or_null")) {
    attrs->dereferenceable_or_null = value;
  } else if (is(name, "nofpclass")) {
    attrs->nofpclass = (uint32_t)value;
  } else if (is(name, "captures")) {
    attrs->uncaptured = (uint8_t)(~value >> 4 & CAPTURE_ALL);
    attrs->uncaptured_by_return = (uint8_t)(~value & CAPTURE_ALL);
  } else if (is(name, "range")) {
    attrs->range = range(im, attribute, type);
  } else if (is(name, "initializes")) {
    initializes(im, attribute, attrs);
  } else {
    require_other_rule(im, PROPERTY_VALUE_ATTRIBUTE, name);
  }
}

ValueAttrs import_value_attrs(Importer *im, LLVMValueRef owner, unsigned index, const Type *type) {
  ValueAttrs attrs = {0};
  unsigned count;
  const LLVMAttributeRef *list = attribute_list(im->arena, owner, index, &count);
  for (unsigned i = 0; i < count; i++) {
    if (!LLVMIsStringAttribute(list[i]))
      value_attr(im, list[i], type, &attrs);
    else if (is(LLVMGetStringAttributeKind(list[i], &(unsigned){0}), PARTLY_DEAD_ON_RETURN))
      im->pair->forgotten = "attribute dead_on_return with a size"; /* both sides must have it alike */
  }
  return attrs;
}

static Denormal denormal(Importer *im, const char *text) {
  static const char *const names[] = {"ieee", "preserve-sign", "positive-zero", "dynamic"};
  size_t length = strcspn(text, ",");
  for (Denormal i = 0; i < COUNT_OF(names); i++)
    if (!length || (strlen(names[i]) == length && strncmp(text, names[i], length) == 0)) return i;
  import_fail(im, "denormal mode %.20s", text);
}

static DenormalMode denormal_mode(Importer *im, const char *text) {
  const char *comma = strchr(text, ',');
  return (DenormalMode){denormal(im, text), denormal(im, comma && comma[1] ? comma + 1 : text)};
}

/* LLVM keeps strings sorted, so the mode for float comes after the general one. */
static void string_attr(Importer *im, LLVMAttributeRef attribute, FunctionAttrs *attrs) {
  unsigned length;
  const char *name = LLVMGetStringAttributeKind(attribute, &length);
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  if (!length) value = "";
  if (is(name, "denormal-fp-math"))
    attrs->denormal = attrs->denormal_f32 = denormal_mode(im, value);
  else if (is(name, "denormal-fp-math-f32"))
    attrs->denormal_f32 = denormal_mode(im, value);
  else if (is(name, "alloc-family"))
    attrs->alloc_family = value;
  else if (is(name, "alloc-variant-zeroed"))
    attrs->alloc_zeroed = value;
  else if (is(name, "no-builtins"))
    attrs->flags |= FN_NO_BUILTINS;
  else if (strncmp(name, "no-builtin-", strlen("no-builtin-")) == 0)
    attrs->not_builtin =
        arena_printf(im->arena, "%s%s ", attrs->not_builtin ? attrs->not_builtin : " ", name + strlen("no-builtin-"));
  else if (is(value, "true"))
    add_flags(fast_math_strings, COUNT_OF(fast_math_strings), name, &attrs->fast_math);
}

static void function_attr(Importer *im, LLVMAttributeRef attribute, FunctionAttrs *attrs) {
  const char *name = native_attribute_name(attribute);
  uint64_t value = LLVMIsEnumAttribute(attribute) ? LLVMGetEnumAttributeValue(attribute) : 0;
  if (is(name, "memory")) {
    attrs->excluded = EFFECT_ALL & ~native_attribute_effects(attribute);
    attrs->hidden_excluded = HIDDEN_ALL & ~native_attribute_hidden_effects(attribute);
  } else if (is(name, "allockind")) {
    attrs->alloc_kind = (uint32_t)value;
  } else if (is(name, "allocsize")) { /* an absent second parameter is all ones */
    attrs->alloc_size[0] = (uint32_t)(value >> 32) + 1;
    attrs->alloc_size[1] = (uint32_t)value + 1;
  } else if (is(name, "vscale_range")) {
    attrs->vscale_min = (uint32_t)(value >> 32);
    attrs->vscale_max = (uint32_t)value;
  } else if (!add_flags(function_flags, COUNT_OF(function_flags), name, &attrs->flags)) {
    require_other_rule(im, PROPERTY_ATTRIBUTE, name);
  }
}

FunctionAttrs import_function_attrs(Importer *im, LLVMValueRef owner) {
  FunctionAttrs attrs = {0};
  unsigned count;
  const LLVMAttributeRef *list = attribute_list(im->arena, owner, FUNCTION_INDEX, &count);
  for (unsigned i = 0; i < count; i++)
    (LLVMIsStringAttribute(list[i]) ? string_attr : function_attr)(im, list[i], &attrs);
  return attrs;
}
