/* Compares two modules in all but the code of their functions: each symbol with its counterpart, then what only the
 * target has, the constructors and destructors, and the module's own properties. */
#include <string.h>

#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/native.h"

static bool is_same_kind(const Symbol *a, const Symbol *b) {
  return LLVMGetValueKind(a->value) == LLVMGetValueKind(b->value);
}

/* The arrays that have a comparison of their own. */
static bool is_special_list(const Symbol *symbol) {
  static const char *const names[] = {"llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp(symbol->name, names[i]) == 0) return true;
  return false;
}

/* LLVM's reader gives an intrinsic its attributes, whatever the file says. */
static bool is_known_intrinsic(const Symbol *symbol) {
  return LLVMIsAFunction(symbol->value) && LLVMGetIntrinsicID(symbol->value);
}

static Objection compare_names(const ModuleComparison *c) {
  Properties before = properties_of_name(c->arena, c->before), after = properties_of_name(c->arena, c->after);
  /* An internal name has no visibility and the like. linkage.c has judged the change. */
  if (symbol_is_internal(c->before) != symbol_is_internal(c->after)) {
    static const char *const implied[] = {"visibility", "DLL storage class", "dso_local"};
    for (size_t i = 0; i < sizeof implied / sizeof *implied; i++) {
      properties_remove(&before, PROPERTY_NAME, implied[i]);
      properties_remove(&after, PROPERTY_NAME, implied[i]);
    }
  }
  return properties_compare(c, before, after);
}

static Objection compare_objects(const ModuleComparison *c) {
  if (!is_same_kind(c->before, c->after)) return (Objection){.reason = "symbol is now of another kind"};
  Objection worst = {0};
  if (LLVMIsAGlobalVariable(c->before->value) && !LLVMIsDeclaration(c->before->value) &&
      !LLVMIsDeclaration(c->after->value))
    worst = initializers_compare(c);
  Properties before = properties_of_object(c->source, c->before);
  Properties after = properties_of_object(c->target, c->after);
  return objection_worst(worst, properties_compare(c, before, after));
}

static void add_pair(const ModuleComparison *c, const char *name, const Symbol *before, const Symbol *after) {
  VEC_PUSH(c->arena, c->violations,
           (SymbolViolation){name, "name now stands for another function", false, SETTLED_BY_PAIR, before->handle,
                             after->handle});
}

Objection symbols_compare_replacement(const ModuleComparison *c, Symbol *before, Symbol *after) {
  ModuleComparison functions = *c;
  functions.before = before;
  functions.after = after;
  Objection objection = compare_objects(&functions);
  if (objection.reason) {
    objection.reason =
        arena_printf(c->arena, "@%s was replaced by @%s: %s", before->name, after->name, objection.reason);
    return objection;
  }
  bool has_pair = false;
  VEC_EACH (violation, c->violations) {
    if (violation->settlement != SETTLED_BY_PAIR || violation->source.function != before->value) continue;
    if (violation->target.function != after->value) return (Objection){.reason = "a function was replaced by several"};
    has_pair = true;
  }
  if (!has_pair) add_pair(c, before->name, before, after);
  return objection;
}

static void add_violation(const ModuleComparison *c, const char *name, Objection objection) {
  if (objection.reason)
    VEC_PUSH(c->arena, c->violations,
             (SymbolViolation){.name = name, .reason = objection.reason, .certain = objection.certain});
}

static bool is_significant_export(const ModuleComparison *c, const Symbol *symbol) {
  return !symbol_is_internal(symbol) && symbol_address_is_significant(c->source, symbol);
}

/* The name now stands for an object that is not what its old one became. So it may have left one name's address, and
 * taken another's. LangRef, "Functions" and "Aliases": that is allowed if its address is not significant. */
static Objection compare_other_object(const ModuleComparison *name, const ModuleComparison *objects) {
  Symbol *joined = symbol_origin(name->source, name->target, objects->after);
  Symbol *left = symbol_counterpart(name->source, name->target, objects->before) ? objects->before : NULL;
  if (joined == name->before) joined = NULL;
  if (left == name->before) left = NULL;
  bool certain = comparison_is_published(name);
  if (!objects->before->handle.function || !objects->after->handle.function) {
    bool is_mutable = LLVMIsAGlobalVariable(objects->before->value) && !LLVMIsGlobalConstant(objects->before->value);
    return (Objection){"name now stands for another object", certain && is_mutable && (joined || left)};
  }
  Objection worst = compare_objects(objects);
  if ((!joined && !left) || !symbol_address_is_significant(name->source, name->before)) return worst;
  certain &= (joined && is_significant_export(name, joined)) || (left && is_significant_export(name, left));
  return objection_worst(worst, (Objection){"name now has the address of another function", certain});
}

static bool has_flags(LLVMValueRef address) {
  for (; LLVMIsAConstantExpr(address); address = LLVMGetOperand(address, 0)) {
    NativeFlags flags = native_flags(address);
    if (flags.all || flags.inrange) return true;
  }
  return false;
}

/* For two aliases of one position. A flag can make the address poison. */
static bool aliasee_may_gain_flags(const ModuleComparison *c) {
  LLVMValueRef before = LLVMAliasGetAliasee(c->before->value), after = LLVMAliasGetAliasee(c->after->value);
  return has_flags(after) &&
         !records_correspond(c->source, record_value(c->source, before), c->target, record_value(c->target, after));
}

/* One side or both have an alias. LangRef, "Aliases": it is a second name for a position in its object. */
static Objection compare_aliasees(const ModuleComparison *c) {
  if (LLVMIsDeclaration(c->before->value) || LLVMIsDeclaration(c->after->value)) return (Objection){0};
  ModuleComparison objects = *c;
  int64_t offset_before, offset_after;
  objects.before = symbol_object(c->source, c->before, &offset_before);
  objects.after = symbol_object(c->target, c->after, &offset_after);
  if (!objects.before || !objects.after) {
    bool same = records_correspond(c->source, record_interface(c->source, c->before), c->target,
                                   record_interface(c->target, c->after));
    return (Objection){.reason = same ? NULL : "aliasee changed"};
  }
  bool same_object = symbol_counterpart(c->source, c->target, objects.before) == objects.after;
  if (same_object && offset_before != offset_after) return (Objection){"aliasee changed", comparison_is_published(c)};
  if ((offset_before || offset_after) && (!same_object || aliasee_may_gain_flags(c)))
    return (Objection){.reason = "aliasee changed"};
  if (objects.before->handle.function && objects.after->handle.function &&
      strcmp(objects.before->name, objects.after->name) != 0)
    add_pair(c, c->before->name, objects.before, objects.after);
  return same_object ? (Objection){0} : compare_other_object(c, &objects);
}

/* A variable that nobody can reach in the target is as good as dropped. */
static bool is_gone(const ModuleComparison *c) {
  if (!c->after) return true;
  const char *section = LLVMGetSection(c->after->value);
  return symbol_is_internal(c->after) && !LLVMGetFirstUse(c->after->value) && !LLVMIsAFunction(c->after->value) &&
         !(section && *section);
}

static Objection compare_symbols(const ModuleComparison *c) {
  /* Where a symbol was renamed or merged, the name's first owner answers for the linkage. */
  bool keeps_name = !c->after || strcmp(c->before->name, c->after->name) == 0;
  Objection worst = linkage_compare_used_lists(c);
  if (keeps_name) worst = objection_worst(worst, linkage_compare(c));
  if (is_gone(c)) return worst;
  bool has_alias = LLVMIsAGlobalAlias(c->before->value) || LLVMIsAGlobalAlias(c->after->value);
  worst = objection_worst(worst, has_alias ? compare_aliasees(c) : compare_objects(c));
  return objection_worst(worst, compare_names(c));
}

/* A function means what its declarations say, so it is no better than they are. */
static void add_violations_of_users(const ModuleComparison *c, Objection objection) {
  Objection inherited = {.reason =
                             arena_printf(c->arena, "in the declaration of @%s, %s", c->after->name, objection.reason)};
  Map seen = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(c->after->value); use; use = LLVMGetNextUse(use)) {
    if (!LLVMIsAInstruction(LLVMGetUser(use))) continue;
    LLVMValueRef user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use)));
    if (map_get(&seen, (uintptr_t)user)) continue;
    map_put(c->arena, &seen, (uintptr_t)user, 1);
    add_violation(c, module_symbol(c->target, user)->name, inherited);
  }
}

static void add_violations_of_source_symbol(ModuleComparison c) {
  if (is_special_list(c.before) || is_known_intrinsic(c.before)) return;
  c.after = symbol_counterpart(c.source, c.target, c.before);
  /* No other module can refer to a symbol without a name, and globalopt makes it internal. */
  size_t length;
  LLVMGetValueName2(c.before->value, &length);
  c.internalizes |= !length;
  Objection objection = compare_symbols(&c);
  add_violation(&c, c.before->name, objection);
  if (objection.reason && c.after && LLVMIsDeclaration(c.before->value)) add_violations_of_users(&c, objection);
}

SymbolViolations ir_symbol_violations(Arena *arena, IrModule *source, IrModule *target, bool internalizes) {
  SymbolViolations violations = {0};
  const ModuleComparison modules = {.arena = arena,
                                    .source = source,
                                    .target = target,
                                    .violations = &violations,
                                    .internalizes = internalizes,
                                    .constructors_differ = structors_differ(source, target, STRUCTORS_CONSTRUCTORS)};
  for (Symbol *symbol = source->symbols; symbol < source->symbols + source->symbol_count; symbol++) {
    ModuleComparison c = modules;
    c.before = symbol;
    add_violations_of_source_symbol(c);
  }
  for (Symbol *symbol = target->symbols; symbol < target->symbols + target->symbol_count; symbol++) {
    if (is_special_list(symbol) || symbol_origin(source, target, symbol)) continue;
    ModuleComparison c = modules;
    c.after = symbol;
    Objection objection = linkage_compare(&c);
    add_violation(&c, symbol->name, objection);
    if (objection.reason && symbol->handle.function && symbol_is_internal(symbol))
      add_violations_of_users(&c, objection);
  }
  if (modules.constructors_differ)
    VEC_PUSH(arena, &violations,
             (SymbolViolation){"llvm.global_ctors", "the constructors changed", .settlement = SETTLED_BY_CONSTRUCTORS});
  if (structors_differ(source, target, STRUCTORS_DESTRUCTORS))
    VEC_PUSH(arena, &violations,
             (SymbolViolation){"llvm.global_dtors", "the destructors changed", .settlement = SETTLED_BY_DESTRUCTORS});
  add_violation(&modules, "llvm.module",
                properties_compare(&modules, properties_of_module(arena, source), properties_of_module(arena, target)));
  return violations;
}

const SymbolViolation *ir_violation_in_reach(IrHandle function, const SymbolViolations *violations) {
  IrModule *module = function.module;
  Arena arena = {0};
  VEC(Symbol *) symbols = {0};
  Map seen = {0};
  VEC_PUSH(&arena, &symbols, module_symbol(module, function.function));
  for (uint32_t i = 0; i < symbols.count; i++) {
    Symbol *symbol = symbols.items[i];
    if (i && symbol->handle.function) continue;
    const Record *record = (LLVMIsAGlobalAlias(symbol->value) ? record_interface : record_body)(module, symbol);
    for (uint32_t k = 0; k < record->reference_count; k++) {
      if (map_get(&seen, (uintptr_t)record->references[k])) continue;
      map_put(&arena, &seen, (uintptr_t)record->references[k], 1);
      VEC_PUSH(&arena, &symbols, record->references[k]);
    }
  }
  const SymbolViolation *found = NULL;
  VEC_EACH (violation, violations)
    if (!found && map_get(&seen, (uintptr_t)module_symbol_named(module, violation->name))) found = violation;
  arena_free(&arena);
  return found;
}

static ModuleComparison comparison_of(Arena *arena, IrHandle source, IrHandle target) {
  return (ModuleComparison){.arena = arena,
                            .source = source.module,
                            .target = target.module,
                            .before = module_symbol(source.module, source.function),
                            .after = module_symbol(target.module, target.function)};
}

SymbolViolation ir_pair_violation(Arena *arena, IrHandle source, IrHandle target) {
  ModuleComparison c = comparison_of(arena, source, target);
  Objection worst = objection_worst(linkage_compare(&c), objection_worst(compare_objects(&c), compare_names(&c)));
  return (SymbolViolation){.name = source.name, .reason = worst.reason, .certain = worst.certain};
}

bool symbols_let_code_move(IrHandle from, IrHandle to) {
  Arena arena = {0};
  ModuleComparison c = comparison_of(&arena, from, to);
  c.moves_code = true;
  bool allowed = !compare_objects(&c).reason;
  arena_free(&arena);
  return allowed;
}

bool ir_is_required(IrHandle function) {
  return !symbol_is_discardable(module_symbol(function.module, function.function));
}

bool ir_defines(IrModule *module, const char *name) {
  const Symbol *symbol = module_symbol_named(module, name);
  return symbol && !LLVMIsDeclaration(symbol->value);
}

bool ir_share_a_definition(IrModule *source, IrModule *target) {
  for (const Symbol *symbol = source->symbols; symbol < source->symbols + source->symbol_count; symbol++)
    if (!LLVMIsDeclaration(symbol->value) && !symbol_is_internal(symbol) && !symbol_is_reserved(symbol) &&
        module_symbol_named(target, symbol->name))
      return true;
  return false;
}
