#include "ir/llvm/compare/counterpart.h"

#include "ir/llvm/native_symbols.h"

/* The constants of the two modules that hold the same. */
typedef struct {
  VEC(Symbol *) orphans; /* of the source: they are private, in use, and have no namesake */
  VEC(Symbol *) targets;
} ContentClass;

typedef struct {
  Arena arena;
  IrModule *source, *target;
  VEC(ContentClass *) classes;
  Map by_content;
} Matching;

/* Nothing but its content and its users tell such a constant from another. */
static bool is_anonymous_constant(IrModule *module, const Symbol *symbol) {
  if (!symbol_is_private_constant(symbol)) return false;
  NativeFields fields = native_symbol_fields(symbol->value);
  return !fields.section_length && !fields.comdat_selection && !symbol_is_listed_as_used(module, symbol);
}

/* Its content is written differently as soon as any block of the function comes or goes. */
static bool is_table_of_labels(const Symbol *symbol) {
  LLVMValueRef table = LLVMGetInitializer(symbol->value);
  return table && LLVMIsAConstantArray(table) && LLVMIsABlockAddress(LLVMGetOperand(table, 0));
}

/* A constant that only one side uses may have been merged into another, and be left over. */
static Symbol *namesake(IrModule *module, Symbol *symbol, IrModule *other_module) {
  Symbol *other = module_symbol_named(other_module, symbol->name);
  if (!other || other == symbol || !symbol_is_private_constant(symbol) || !symbol_is_private_constant(other))
    return other;
  if (is_table_of_labels(symbol) && is_table_of_labels(other)) return other;
  if (!LLVMGetFirstUse(symbol->value) == !LLVMGetFirstUse(other->value) &&
      record_equal(record_content(module, symbol), record_content(other_module, other)))
    return other;
  return is_anonymous_constant(module, symbol) && is_anonymous_constant(other_module, other) ? NULL : other;
}

static Symbol *known_origin(const Matching *m, Symbol *symbol) {
  Symbol *origin = map_get_pointer(&m->source->origins, (uintptr_t)symbol);
  return origin ? origin : namesake(m->target, symbol, m->source);
}

static void match(Matching *m, Symbol *before, Symbol *after) {
  map_put_pointer(&m->source->arena, &m->source->counterparts, (uintptr_t)before, after);
  if (!known_origin(m, after)) map_put_pointer(&m->source->arena, &m->source->origins, (uintptr_t)after, before);
}

/* globalopt replaces an alias of an internal object by the object. */
static void match_aliasee(Matching *m, Symbol *alias) {
  int64_t offset;
  Symbol *object = symbol_object(m->source, alias, &offset);
  Symbol *heir = module_symbol_named(m->target, alias->name);
  if (!heir || offset || !symbol_is_internal(object) ||
      LLVMGetValueKind(heir->value) != LLVMGetValueKind(object->value))
    return;
  if (module_symbol_named(m->target, object->name) || map_get(&m->source->counterparts, (uintptr_t)object)) return;
  map_put_pointer(&m->source->arena, &m->source->counterparts, (uintptr_t)object, heir);
  map_put_pointer(&m->source->arena, &m->source->origins, (uintptr_t)heir, object);
}

static ContentClass *class_of(Matching *m, IrModule *module, Symbol *symbol) {
  uint64_t key = record_content(module, symbol)->hash.words[0];
  ContentClass *found = map_get_pointer(&m->by_content, key);
  if (found) return found;
  found = ARENA_NEW(&m->arena, ContentClass);
  map_put_pointer(&m->arena, &m->by_content, key, found);
  VEC_PUSH(&m->arena, &m->classes, found);
  return found;
}

static uint32_t use_count(const Symbol *symbol) {
  uint32_t count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(symbol->value); use; use = LLVMGetNextUse(use))
    count++;
  return count;
}

/* The constant that the others were most likely merged into: one that has gained uses, and then an exported one. */
static Symbol *merged_into(const Matching *m, const ContentClass *class) {
  Symbol *best = NULL;
  int best_score = -1;
  VEC_EACH (candidate, &class->targets) {
    const Symbol *origin = known_origin(m, *candidate);
    if (!origin) continue;
    int score = 2 * (use_count(*candidate) > use_count(origin)) + !symbol_is_internal(*candidate);
    if (score <= best_score) continue;
    best = *candidate;
    best_score = score;
  }
  return best;
}

/* Otherwise the orphan was dropped, and the other only happens to hold the same. */
static bool is_aligned_enough(const Symbol *orphan, const Symbol *candidate) {
  return native_global_alignment(candidate->value) >= native_global_alignment(orphan->value);
}

/* Orphans take the new names in order, and the rest were merged. LangRef, "Global Variables": of the constants that are
 * merged into one, at most one has a significant address. */
static void match_class(Matching *m, const ContentClass *class) {
  uint32_t next = 0;
  VEC_EACH (candidate, &class->targets)
    if (next < class->orphans.count && symbol_is_internal(*candidate) && !known_origin(m, *candidate) &&
        is_aligned_enough(class->orphans.items[next], *candidate))
      match(m, class->orphans.items[next++], *candidate);
  Symbol *merged = next < class->orphans.count ? merged_into(m, class) : NULL;
  if (!merged) return;
  bool taken = symbol_address_is_significant(m->source, known_origin(m, merged));
  for (; next < class->orphans.count; next++) {
    Symbol *orphan = class->orphans.items[next];
    if (!is_aligned_enough(orphan, merged)) continue;
    bool significant = symbol_address_is_significant(m->source, orphan);
    if (!significant || !taken) match(m, orphan, merged);
    taken |= significant;
  }
}

static void match_constants(Matching *m) {
  for (Symbol *symbol = m->source->symbols; symbol < m->source->symbols + m->source->symbol_count; symbol++) {
    if (!symbol_is_private_constant(symbol) || !LLVMGetFirstUse(symbol->value) ||
        namesake(m->source, symbol, m->target) || map_get(&m->source->counterparts, (uintptr_t)symbol) ||
        !is_anonymous_constant(m->source, symbol))
      continue;
    ContentClass *class = class_of(m, m->source, symbol);
    VEC_PUSH(&m->arena, &class->orphans, symbol);
  }
  if (!m->classes.count) return;
  for (Symbol *symbol = m->target->symbols; symbol < m->target->symbols + m->target->symbol_count; symbol++) {
    if (!LLVMGetFirstUse(symbol->value) || !symbol_has_initializer(symbol) || !LLVMIsGlobalConstant(symbol->value) ||
        symbol_definition(symbol) != DEFINITION_EXACT || native_symbol_fields(symbol->value).section_length)
      continue;
    ContentClass *class = class_of(m, m->target, symbol);
    VEC_PUSH(&m->arena, &class->targets, symbol);
  }
  VEC_EACH (class, &m->classes)
    match_class(m, *class);
}

static void match_modules(IrModule *source, IrModule *target) {
  if (source->matched_with == target->serial) return;
  source->matched_with = target->serial;
  source->counterparts = source->origins = (Map){0};
  Matching m = {.source = source, .target = target};
  for (Symbol *symbol = source->symbols; symbol < source->symbols + source->symbol_count; symbol++)
    if (alias_is_transparent(source, symbol->value)) match_aliasee(&m, symbol);
  match_constants(&m);
  arena_free(&m.arena);
}

Symbol *symbol_counterpart(IrModule *source, IrModule *target, Symbol *symbol) {
  Symbol *other = namesake(source, symbol, target);
  if (other || !symbol_is_internal(symbol)) return other;
  match_modules(source, target);
  return map_get_pointer(&source->counterparts, (uintptr_t)symbol);
}

Symbol *symbol_origin(IrModule *source, IrModule *target, Symbol *symbol) {
  Symbol *other = namesake(target, symbol, source);
  if (other ? !LLVMIsAGlobalAlias(other->value) : !symbol_is_internal(symbol)) return other;
  match_modules(source, target);
  Symbol *origin = map_get_pointer(&source->origins, (uintptr_t)symbol);
  return origin ? origin : other;
}

static bool is_only_used_by(const Symbol *symbol, LLVMValueRef function) {
  for (LLVMUseRef use = LLVMGetFirstUse(symbol->value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
    if (!user || LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != function) return false;
  }
  return true;
}

Symbol *symbol_merged_within(IrModule *module, LLVMValueRef source, LLVMValueRef target, Symbol *symbol) {
  if (LLVMGetUnnamedAddress(symbol->value) != LLVMGlobalUnnamedAddr || !is_anonymous_constant(module, symbol) ||
      !is_only_used_by(symbol, source))
    return NULL;
  const Record *body = record_body(module, module_symbol(module, target));
  for (uint32_t i = 0; i < body->reference_count; i++) {
    Symbol *other = body->references[i];
    if (symbol_definition(other) == DEFINITION_EXACT && symbol_has_initializer(other) &&
        LLVMIsGlobalConstant(other->value) && LLVMGetInitializer(other->value) == LLVMGetInitializer(symbol->value) &&
        is_aligned_enough(symbol, other) && record_equal(record_content(module, other), record_content(module, symbol)))
      return other;
  }
  return NULL;
}

bool records_correspond(IrModule *source, const Record *before, IrModule *target, const Record *after) {
  if (!record_equal(before, after)) return false;
  for (uint32_t i = 0; i < before->reference_count; i++)
    if (symbol_counterpart(source, target, before->references[i]) != after->references[i]) return false;
  return true;
}
