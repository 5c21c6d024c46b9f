/* The rules of properties.def: which changes of a property are accepted, and which are wrong by the LangRef. */
#include <assert.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/native_symbols.h"

typedef enum { ALLOWED, UNSURE, WRONG } Judgement;

/* One property that differs. */
typedef struct {
  const ModuleComparison *comparison;
  const Property *before, *after; /* NULL for the side that lacks it */
  Properties lists[SIDE_COUNT];
  /* The attributes that follow from the source's, once `inferred`. */
  Properties implied;
  bool inferred, is_library;
} Change;

static bool is(const Property *property, const char *name) { return strcmp(property->name, name) == 0; }

static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool same_value(const ModuleComparison *c, const Property *before, const Property *after) {
  if (before->number != after->number || !same_text(before->text, after->text)) return false;
  if (!before->record || !after->record) return before->record == after->record;
  return records_correspond(c->source, before->record, c->target, after->record);
}

static Judgement allowed_if(bool condition) { return condition ? ALLOWED : UNSURE; }
static Judgement wrong_if(bool condition) { return condition ? WRONG : UNSURE; }

static bool both_define(const ModuleComparison *c) {
  return !LLVMIsDeclaration(c->before->value) && !LLVMIsDeclaration(c->after->value);
}

bool comparison_is_published(const ModuleComparison *c) {
  return c->before && c->after && both_define(c) && !c->moves_code && symbol_is_published(c->source, c->before) &&
         symbol_is_published(c->target, c->after);
}

/* The inliner withdraws a permission by setting it to "false". */
static bool is_set(const Property *property) { return property && !same_text(property->text, "false"); }

/* ---- Promises ---- */

/* The least is in the upper half, and the greatest, or 0 for no bound, in the lower. */
static bool vscale_range_within(uint64_t narrow, uint64_t wide) {
  uint32_t narrow_most = (uint32_t)narrow, wide_most = (uint32_t)wide;
  return wide >> 32 <= narrow >> 32 && (!wide_most || (narrow_most && narrow_most <= wide_most));
}

static bool is_as_strong(const Property *given, const Property *wanted) {
  if (!given || given->record || wanted->record) return false;
  if (is(wanted, "memory") || is(wanted, "captures")) return !(given->number & ~wanted->number);
  if (is(wanted, "nofpclass")) return !(wanted->number & ~given->number);
  if (is(wanted, "align") || is(wanted, "dereferenceable") || is(wanted, "dereferenceable_or_null"))
    return given->number >= wanted->number;
  if (is(wanted, "vscale_range")) return vscale_range_within(given->number, wanted->number);
  return given->number == wanted->number && same_text(given->text, wanted->text);
}

static bool follows_from(const Properties *given, const Property *wanted) {
  const char *stronger = wanted->name;
  if (is(wanted, "readonly") || is(wanted, "writeonly")) stronger = "readnone";
  if (is(wanted, "dereferenceable_or_null")) stronger = "dereferenceable";
  if (is(wanted, "dead_on_unwind")) stronger = "dead_on_return";
  return is_as_strong(properties_find(given, wanted->kind, wanted->name, wanted->index), wanted) ||
         is_as_strong(properties_find(given, wanted->kind, stronger, wanted->index), wanted);
}

/* A function that the source lacks has only what LLVM knows of the library. */
static void infer(Change *change) {
  const ModuleComparison *c = change->comparison;
  const Symbol *function = c->before ? c->before : c->after;
  if (change->inferred || !function || !LLVMIsAFunction(function->value)) return;
  change->inferred = true;
  LLVMModuleRef scratch = native_infer_attributes(function->value, !c->before, &change->is_library);
  change->implied = properties_of_attributes(c->arena, scratch, LLVMGetFirstFunction(scratch));
  LLVMDisposeModule(scratch);
}

static Judgement promise(Change *change) {
  if (!is_set(change->after) || follows_from(&change->lists[SIDE_SOURCE], change->after)) return ALLOWED;
  infer(change);
  return allowed_if(follows_from(&change->implied, change->after));
}

/* LangRef, 'align': with byval or byref it is part of the ABI. */
static bool aligns_copy(const Change *change) {
  const Property *property = change->before ? change->before : change->after;
  const Properties *list = &change->lists[SIDE_SOURCE];
  return is(property, "align") && (properties_find(list, property->kind, "byval", property->index) ||
                                   properties_find(list, property->kind, "byref", property->index));
}

/* The attributes of a definition that may be replaced speak of the replacement too, which no check sees. */
static Judgement modelled(Change *change) {
  const ModuleComparison *c = change->comparison;
  if (c->moves_code) return allowed_if(!change->before);
  if (aligns_copy(change) && !both_define(c)) return UNSURE;
  bool only_body = symbol_definition(c->after) == DEFINITION_EXACT && c->before && both_define(c);
  return only_body ? ALLOWED : promise(change);
}

/* When a pass calls a library function, LLVM adds what the target's ABI needs for it. */
static Judgement modelled_abi(Change *change) {
  const ModuleComparison *c = change->comparison;
  if (c->before && both_define(c)) return ALLOWED;
  const Property *added = change->before ? NULL : change->after;
  if (!added || !(is(added, "signext") || is(added, "zeroext") || is(added, "inreg"))) return UNSURE;
  infer(change);
  return allowed_if(change->is_library);
}

/* ---- What the inliner merges ---- */

static Judgement inherited(const Change *change) {
  const ModuleComparison *c = change->comparison;
  const Property *before = change->before, *after = change->after;
  if (!after) return UNSURE;
  if (before && !(is(after, "stack-probe-size") && strtoull(after->text, NULL, 0) < strtoull(before->text, NULL, 0)))
    return UNSURE;
  if (c->moves_code) return ALLOWED;
  VEC_EACH (function, &c->source->functions) {
    Symbol *other = module_symbol(c->source, function->function);
    if (other == c->after) continue;
    Properties list = properties_of_object(c->source, other);
    const Property *given = properties_find(&list, after->kind, after->name, 0);
    if (given && same_value(c, given, after)) return ALLOWED;
  }
  return UNSURE;
}

static int stack_protector_level(const Properties *list) {
  if (properties_find(list, PROPERTY_ATTRIBUTE, "sspreq", 0)) return 3;
  if (properties_find(list, PROPERTY_ATTRIBUTE, "sspstrong", 0)) return 2;
  return properties_find(list, PROPERTY_ATTRIBUTE, "ssp", 0) != NULL;
}

static Judgement stack_protector(const Change *change) {
  return allowed_if(!change->before || stack_protector_level(&change->lists[SIDE_TARGET]) >=
                                           stack_protector_level(&change->lists[SIDE_SOURCE]));
}

/* Without the attribute, every width is legal. */
static Judgement vector_width(const Change *change) {
  if (!change->after) return ALLOWED;
  return allowed_if(change->before && strtoull(change->after->text, NULL, 0) > strtoull(change->before->text, NULL, 0));
}

static bool has_feature(Arena *arena, const Property *features, const char *feature) {
  return features && strstr(arena_printf(arena, ",%s,", features->text), arena_printf(arena, ",%s,", feature));
}

/* Code may go to a function that has all of its features. */
static Judgement target_machine(const Change *change) {
  const ModuleComparison *c = change->comparison;
  if (!c->moves_code) return UNSURE;
  if (!change->before) return ALLOWED;
  if (is(change->before, "target-cpu")) return UNSURE;
  for (char *rest = arena_strdup(c->arena, change->before->text); rest;) {
    const char *feature = strsep(&rest, ",");
    if (*feature == '+' && !has_feature(c->arena, change->after, feature)) return UNSURE;
  }
  return ALLOWED;
}

static bool is_convergent_call(LLVMValueRef call) {
  unsigned kind = attribute_kind("convergent");
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (callee && LLVMGetEnumAttributeAtIndex(callee, FUNCTION_INDEX, kind)) return true;
  return (!callee || LLVMIsDeclaration(callee)) && LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, kind);
}

/* "Convergent Operations": a function needs it only for the sake of the convergent calls in its body. A defined callee
 * that is not convergent has been held to the same rule. */
static Judgement convergent(const Change *change) {
  const Symbol *function = change->comparison->after;
  if (change->after) return ALLOWED;
  if (symbol_definition(function) < DEFINITION_EQUIVALENT) return UNSURE;
  EACH_INSTRUCTION (inst, function->value)
    if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst) || LLVMIsACallBrInst(inst)) && is_convergent_call(inst))
      return UNSURE;
  return ALLOWED;
}

/* ---- Names ---- */

/* LangRef, "Visibility Styles": no other shared object can refer to a hidden symbol. */
static Judgement visibility(const Change *change) {
  const ModuleComparison *c = change->comparison;
  bool hides = change->after && change->after->number == LLVMHiddenVisibility;
  return wrong_if(hides && both_define(c) && !symbol_is_discardable(c->before));
}

/* On a declaration it is a promise. A definition without it may be preempted. */
static Judgement dso_local(const Change *change) {
  return allowed_if(!change->after && LLVMIsDeclaration(change->comparison->after->value));
}

/* LangRef, "Global Variables": it lets constants and functions be merged, and no other variable. If the source compares
 * the address, and the target, which refines it, does not, then no result depends on those comparisons. */
static Judgement unnamed_addr(const Change *change) {
  const ModuleComparison *c = change->comparison;
  uint64_t before = change->before ? change->before->number : LLVMNoUnnamedAddr;
  uint64_t after = change->after ? change->after->number : LLVMNoUnnamedAddr;
  if (after < before) return ALLOWED;
  if (LLVMIsAGlobalVariable(c->after->value) && !LLVMIsGlobalConstant(c->after->value) &&
      !LLVMIsDeclaration(c->after->value))
    return ALLOWED;
  if (after == LLVMGlobalUnnamedAddr && !symbol_is_internal(c->after)) return UNSURE;
  return allowed_if(!(symbol_address_uses(c->source, c->before) & ADDRESS_COMPARED) ||
                    !(symbol_address_uses(c->target, c->after) & ADDRESS_COMPARED));
}

/* ---- Objects ---- */

static bool is_variable(const ModuleComparison *c) { return LLVMIsAGlobalVariable(c->after->value); }

/* LangRef, "Global Variables": a definition is emitted to its section, and a declaration of it that infers another
 * section is UB. */
static Judgement section(const Change *change) {
  const ModuleComparison *c = change->comparison;
  return wrong_if(change->before ? both_define(c) : is_variable(c) && comparison_is_published(c));
}

static bool has_own_comdat(const Property *comdat, const Symbol *symbol) {
  return comdat && same_text(comdat->text, symbol->name);
}

/* A symbol that is not emitted, or has become internal, leaves its comdat. @src and @tgt may each have their own.
 * LangRef, "Comdats": the linker keeps one comdat of a name, and discards the members of the others. */
static Judgement comdat(const Change *change) {
  const ModuleComparison *c = change->comparison;
  bool emitted =
      !LLVMIsDeclaration(c->after->value) && LLVMGetLinkage(c->after->value) != LLVMAvailableExternallyLinkage;
  if (!change->after && (!emitted || (symbol_is_internal(c->after) && !symbol_is_internal(c->before)))) return ALLOWED;
  if (c->internalizes && symbol_is_internal(c->after)) return ALLOWED;
  if (strcmp(c->before->name, c->after->name) != 0) {
    bool is_dropped = !symbol_counterpart(c->source, c->target, c->before);
    bool both_own = has_own_comdat(change->before, c->before) && has_own_comdat(change->after, c->after) &&
                    change->before->number == change->after->number;
    return allowed_if(both_own && (c->source == c->target || is_dropped));
  }
  bool clashes = !change->after && LLVMGetLinkage(c->after->value) == LLVMExternalLinkage;
  bool may_be_discarded = change->after && !has_own_comdat(change->after, c->after) &&
                          !(change->before && same_text(change->before->text, change->after->text));
  bool deduplicates =
      (change->after ? change->after : change->before)->number != 1 + LLVMNoDeduplicateComdatSelectionKind;
  return wrong_if((clashes || may_be_discarded) && deduplicates && !symbol_is_internal(c->after));
}

static bool exceeds_tls_limit(const ModuleComparison *c, uint64_t alignment) {
  LLVMMetadataRef flag = LLVMGetModuleFlag(c->target->llvm, "MaxTLSAlign", strlen("MaxTLSAlign"));
  if (!LLVMIsThreadLocal(c->after->value) || !flag || LLVMGetMetadataKind(flag) != LLVMConstantAsMetadataMetadataKind)
    return false;
  LLVMValueRef bits = LLVMIsAConstantInt(LLVMGetOperand(LLVMMetadataAsValue(c->target->context, flag), 0));
  return bits && LLVMGetIntTypeWidth(LLVMTypeOf(bits)) <= 64 && alignment > LLVMConstIntGetZExtValue(bits) / 8;
}

/* LangRef, "Global Variables": it is UB for a declaration, or a definition that may be replaced, to claim more than the
 * final definition has. A variable in a section, in XCOFF's TOC or past MaxTLSAlign must not be over-aligned. */
static Judgement alignment(const Change *change) {
  const ModuleComparison *c = change->comparison;
  uint64_t before = change->before ? change->before->number : 0, after = change->after ? change->after->number : 0;
  if (after < before && LLVMIsDeclaration(c->after->value)) return ALLOWED;
  /* One that is not written follows from the data layout. */
  if (strcmp(LLVMGetDataLayoutStr(c->source->llvm), LLVMGetDataLayoutStr(c->target->llvm)) != 0 &&
      native_symbol_fields(c->before->value).alignment == native_symbol_fields(c->after->value).alignment)
    return allowed_if(after > before && symbol_definition(c->after) == DEFINITION_EXACT);
  if (after < before) return wrong_if(comparison_is_published(c));
  if (!is_variable(c)) return allowed_if(symbol_definition(c->after) == DEFINITION_EXACT);
  if (symbol_definition(c->after) != DEFINITION_EXACT) return wrong_if(symbol_is_referenced(c->target, c->after));
  NativeFields fields = native_symbol_fields(c->before->value);
  if ((fields.section_length && fields.alignment) || exceeds_tls_limit(c, after)) return WRONG;
  return allowed_if(!properties_find(&change->lists[SIDE_TARGET], PROPERTY_ATTRIBUTE, "toc-data", 0));
}

static bool is_never_written(IrModule *module, const Symbol *symbol) {
  return symbol_is_internal(symbol) && !(symbol_address_uses(module, symbol) & ADDRESS_WRITTEN);
}

/* LangRef, "Global Variables": a constant is never modified, by any module. A constructor that was evaluated may have
 * promised that with llvm.invariant.start. */
static Judgement constant(const Change *change) {
  const ModuleComparison *c = change->comparison;
  if (!change->after) return allowed_if(LLVMIsDeclaration(c->after->value));
  if (is_never_written(c->source, c->before) || is_never_written(c->target, c->after)) return ALLOWED;
  return wrong_if(comparison_is_published(c) && !c->constructors_differ);
}

/* Two definitions have their initialisers compared, whatever their sizes. */
static Judgement size(const Change *change) {
  const ModuleComparison *c = change->comparison;
  bool shrinks = !change->after || (change->before && change->after->number < change->before->number);
  return allowed_if(both_define(c) || (shrinks && LLVMIsDeclaration(c->after->value)));
}

/* ---- The comparison ---- */

static Judgement judge(Change *change, ChangeRule rule) {
  const ModuleComparison *c = change->comparison;
  switch (rule) {
  case CHANGE_SAME: return UNSURE;
  case CHANGE_MEANINGLESS: return ALLOWED;
  case CHANGE_MODELLED: return modelled(change);
  case CHANGE_MODELLED_ABI: return modelled_abi(change);
  case CHANGE_PROMISE: return promise(change);
  case CHANGE_RESTRICTION: return allowed_if(!is_set(change->before));
  case CHANGE_ABI: return wrong_if(comparison_is_published(c));
  case CHANGE_RELIED_ON:
    return wrong_if(change->before && both_define(c) &&
                    (comparison_is_published(c) || symbol_address_uses(c->target, c->after) == ADDRESS_ESCAPES));
  case CHANGE_INHERITED: return inherited(change);
  case CHANGE_UNREPLACED: return allowed_if(!change->before || !change->after);
  case CHANGE_LEFT_OPEN: return allowed_if(!change->before);
  case CHANGE_VISIBILITY: return visibility(change);
  case CHANGE_DSO_LOCAL: return dso_local(change);
  case CHANGE_UNNAMED_ADDR: return unnamed_addr(change);
  case CHANGE_SECTION: return section(change);
  case CHANGE_COMDAT: return comdat(change);
  case CHANGE_ALIGNMENT: return alignment(change);
  case CHANGE_CONSTANT: return constant(change);
  case CHANGE_SIZE: return size(change);
  case CHANGE_CONVERGENT: return convergent(change);
  case CHANGE_STACK_PROTECTOR: return stack_protector(change);
  case CHANGE_TARGET: return target_machine(change);
  case CHANGE_VECTOR_WIDTH: return vector_width(change);
  }
  return UNSURE;
}

static const char *label_of(Arena *arena, const Property *property) {
  switch (property->kind) {
  case PROPERTY_MODULE_FLAG: return arena_printf(arena, "module flag \"%s\"", property->name);
  case PROPERTY_NAMED_METADATA:
  case PROPERTY_SYMBOL_METADATA: return arena_printf(arena, "metadata !%s", property->name);
  case PROPERTY_ATTRIBUTE: return arena_printf(arena, "attribute %s", property->name);
  case PROPERTY_VALUE_ATTRIBUTE:
    return property->index ? arena_printf(arena, "attribute %s of parameter %u", property->name, property->index)
                           : arena_printf(arena, "attribute %s of the result", property->name);
  default: return property->name;
  }
}

static Objection object_to(Change *change) {
  const ModuleComparison *c = change->comparison;
  const Property *property = change->before ? change->before : change->after;
  assert(property);
  PropertyRow row = property_row(property->kind, property->name);
  if (c->moves_code && row.scope != SCOPE_OF_BODY) return (Objection){0};
  Judgement judgement = judge(change, row.rule);
  if (judgement == ALLOWED) return (Objection){0};
  const char *how = !change->before ? "was added" : !change->after ? "was dropped" : "changed";
  return (Objection){arena_printf(c->arena, "%s %s", label_of(c->arena, property), how), judgement == WRONG};
}

Objection properties_compare(const ModuleComparison *c, Properties before, Properties after) {
  Change change = {.comparison = c, .lists = {before, after}};
  Objection worst = {0};
  for (uint32_t i = 0, k = 0; i < before.count || k < after.count;) {
    int order = i == before.count ? 1 : k == after.count ? -1 : property_order(&before.items[i], &after.items[k]);
    change.before = order <= 0 ? &before.items[i++] : NULL;
    change.after = order >= 0 ? &after.items[k++] : NULL;
    if (order != 0 || !same_value(c, change.before, change.after)) worst = objection_worst(worst, object_to(&change));
  }
  return worst;
}

/* Passes call library functions that the source does not declare. Nothing says that any other symbol exists. */
Objection properties_of_new_declaration(const ModuleComparison *c) {
  Change change = {.comparison = c};
  infer(&change);
  if (!change.is_library) return (Objection){.reason = "only the target refers to this symbol"};
  Properties list = properties_of_attributes(c->arena, c->target->llvm, c->after->value);
  Objection worst = {0};
  VEC_EACH (attribute, &list) {
    ChangeRule rule = property_row(attribute->kind, attribute->name).rule;
    change.after = attribute;
    if (rule == CHANGE_MODELLED || rule == CHANGE_MODELLED_ABI || rule == CHANGE_PROMISE)
      worst = objection_worst(worst, object_to(&change));
  }
  return worst;
}

/* A call of an allocator, or of a function that is speculatable, is taken at its word, and its body is not run. */
Objection properties_of_new_function(const ModuleComparison *c) {
  Properties list = properties_of_attributes(c->arena, c->target->llvm, c->after->value);
  VEC_EACH (attribute, &list) {
    PropertyRow row = property_row(attribute->kind, attribute->name);
    if ((row.rule == CHANGE_PROMISE && row.scope == SCOPE_OF_ENTRY) || is(attribute, "speculatable"))
      return (Objection){.reason =
                             arena_printf(c->arena, "only the target has this function, and nothing checks its %s",
                                          label_of(c->arena, attribute))};
  }
  return (Objection){0};
}
