/* Constructors and destructors. Where llvm.global_ctors has changed, each module gets a function that gives the
 * variables their initial values and then calls the constructors, and those two are checked as any pair is. That proves
 * a constructor that globalopt evaluated, and shows the effect of one that was lost. Destructors start from any state.
 *
 * LangRef, "Global Variables": passes may assume that no other module modifies a variable before the constructors run.
 * LangRef, 'llvm.global_ctors': the order within one priority is not defined, so each function chooses one. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/compare/comparison.h"
#include "ir/llvm/native_symbols.h"

enum { MOST_ORDERS = 6, MOST_KEYS = 16 };

typedef struct {
  int64_t rank; /* the priority, negated for a destructor, so that the least runs first */
  uint32_t position;
  Symbol *function;
  Symbol *key;   /* the entry runs only if the linker keeps this symbol; or NULL */
  bool retained; /* the other side has the same entry */
} Structor;

typedef struct {
  VEC(Structor) entries; /* by rank */
  bool malformed;
} StructorList;

typedef struct {
  Arena *arena;
  StructorKind kind;
  IrModule *modules[SIDE_COUNT];
  StructorList lists[SIDE_COUNT];
  bool changed[SIDE_COUNT]; /* an entry was dropped; one was added */

  bool in_listed_order;    /* only the dropped entries are run, and in one order */
  VEC(const char *) keys;  /* each is a parameter, which says whether the linker kept it */
  VEC(Symbol *) variables; /* of the source: those that the run can reach, or that start differently */
  bool exact;
} Plan;

static const char *list_name(StructorKind kind) {
  return kind == STRUCTORS_CONSTRUCTORS ? "llvm.global_ctors" : "llvm.global_dtors";
}

/* ---- The lists ---- */

static Symbol *symbol_at(IrModule *module, LLVMValueRef pointer) {
  int64_t offset = 0;
  LLVMValueRef base = native_pointer_base(module->llvm, pointer, &offset);
  return base && !offset ? module_symbol(module, base) : NULL;
}

static int by_rank(const void *first, const void *second) {
  const Structor *a = first, *b = second;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

/* Code generators stop at an entry without a function, and passes skip it. */
static StructorList read_list(Arena *arena, IrModule *module, StructorKind kind) {
  StructorList list = {0};
  const Symbol *array = module_symbol_named(module, list_name(kind));
  if (!array || LLVMIsDeclaration(array->value)) return list;
  LLVMValueRef entries = LLVMIsAGlobalVariable(array->value) ? LLVMGetInitializer(array->value) : NULL;
  list.malformed = !entries || LLVMGetTypeKind(LLVMTypeOf(entries)) != LLVMArrayTypeKind;
  if (list.malformed || LLVMIsNull(entries)) return list;
  for (uint32_t i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(entries)) && !list.malformed; i++) {
    LLVMValueRef entry = LLVMGetAggregateElement(entries, i);
    LLVMValueRef priority = LLVMGetAggregateElement(entry, 0), function = LLVMGetAggregateElement(entry, 1);
    LLVMValueRef key = LLVMGetAggregateElement(entry, 2);
    if (LLVMIsNull(function)) continue;
    Structor structor = {.position = i, .function = symbol_at(module, function), .key = symbol_at(module, key)};
    list.malformed = i != list.entries.count || !LLVMIsAConstantInt(priority) || !structor.function ||
                     (!structor.key && !LLVMIsNull(key));
    if (list.malformed) break;
    structor.rank = (int64_t)LLVMConstIntGetZExtValue(priority) * (kind == STRUCTORS_CONSTRUCTORS ? 1 : -1);
    VEC_PUSH(arena, &list.entries, structor);
  }
  if (list.entries.count) qsort(list.entries.items, list.entries.count, sizeof(Structor), by_rank);
  return list;
}

static Symbol *counterpart(const Plan *plan, Symbol *symbol) {
  return symbol_counterpart(plan->modules[SIDE_SOURCE], plan->modules[SIDE_TARGET], symbol);
}

static bool is_same_entry(const Plan *plan, const Structor *before, const Structor *after) {
  if (before->rank != after->rank || counterpart(plan, before->function) != after->function) return false;
  return before->key && after->key ? counterpart(plan, before->key) == after->key : before->key == after->key;
}

static Plan read_lists(Arena *arena, IrModule *source, IrModule *target, StructorKind kind) {
  Plan plan = {.arena = arena, .kind = kind, .modules = {source, target}, .exact = true};
  for (Side side = 0; side < SIDE_COUNT; side++)
    plan.lists[side] = read_list(arena, plan.modules[side], kind);
  VEC_EACH (before, &plan.lists[SIDE_SOURCE].entries)
    VEC_EACH (after, &plan.lists[SIDE_TARGET].entries) {
      if (after->retained || !is_same_entry(&plan, before, after)) continue;
      before->retained = after->retained = true;
      break;
    }
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (entry, &plan.lists[side].entries)
      plan.changed[side] |= !entry->retained;
  return plan;
}

static bool is_malformed(const Plan *plan) {
  return plan->lists[SIDE_SOURCE].malformed || plan->lists[SIDE_TARGET].malformed;
}

bool structors_differ(IrModule *source, IrModule *target, StructorKind kind) {
  Symbol *before = module_symbol_named(source, list_name(kind)), *after = module_symbol_named(target, list_name(kind));
  if (!before && !after) return false;
  if (before && after && records_correspond(source, record_body(source, before), target, record_body(target, after)))
    return false;
  Arena arena = {0};
  Plan plan = read_lists(&arena, source, target, kind);
  arena_free(&arena);
  return is_malformed(&plan) || plan.changed[SIDE_SOURCE] || plan.changed[SIDE_TARGET];
}

/* ---- What to run ---- */

/* One more than MOST_ORDERS if there are more. */
static uint32_t order_count(const StructorList *list) {
  uint32_t count = 1, tied = 1;
  for (uint32_t i = 1; i < list->entries.count && count <= MOST_ORDERS; i++) {
    tied = list->entries.items[i].rank == list->entries.items[i - 1].rank ? tied + 1 : 1;
    count *= tied;
  }
  return count <= MOST_ORDERS ? count : MOST_ORDERS + 1;
}

/* Order 0 is the listed one. Each entry in turn moves ahead of some of the earlier ones of its rank. */
static Structor *in_order(Arena *arena, const StructorList *list, uint32_t order) {
  Structor *entries = ARENA_ARRAY(arena, Structor, list->entries.count);
  for (uint32_t i = 0, tied = 0; i < list->entries.count; i++) {
    tied = i && list->entries.items[i].rank == entries[i - 1].rank ? tied + 1 : 1;
    uint32_t ahead = order % tied;
    order /= tied;
    memmove(&entries[i - ahead + 1], &entries[i - ahead], ahead * sizeof *entries);
    entries[i - ahead] = list->entries.items[i];
  }
  return entries;
}

/* If the source may run the dropped entries first, and is then where the target starts, the rest is the same. */
static bool keep_only_dropped(Plan *plan) {
  StructorList *source = &plan->lists[SIDE_SOURCE], *target = &plan->lists[SIDE_TARGET];
  if (plan->changed[SIDE_TARGET]) return false;
  uint32_t count = 0;
  VEC_EACH (entry, &source->entries) {
    if (entry->retained) continue;
    if (target->entries.count && entry->rank > target->entries.items[0].rank) return false;
    source->entries.items[count++] = *entry;
  }
  plan->exact = source->entries.count == 1;
  source->entries.count = count;
  target->entries.count = 0;
  plan->in_listed_order = true;
  return true;
}

static uint32_t key_number(Plan *plan, const Symbol *key) {
  uint32_t number = 0;
  while (number < plan->keys.count && strcmp(plan->keys.items[number], key->name) != 0)
    number++;
  if (number == plan->keys.count) VEC_PUSH(plan->arena, &plan->keys, key->name);
  return number;
}

static uint64_t size_of(IrModule *module, const Symbol *variable) {
  return native_type_size(module->llvm, LLVMGlobalGetValueType(variable->value));
}

/* A constructor's store to a thread_local variable is for its own thread alone. */
static bool starts_as_written(const Symbol *symbol) {
  return symbol_has_initializer(symbol) && !LLVMIsThreadLocal(symbol->value);
}

/* The linker may choose another module's copy of an odr variable, so its initialiser has to stay. */
bool structors_initialize(IrModule *source, Symbol *before, IrModule *target, Symbol *after) {
  if (!starts_as_written(before) || LLVMIsGlobalConstant(before->value)) return false;
  if (!after) return symbol_is_discardable(before);
  if (!starts_as_written(after) || size_of(source, before) != size_of(target, after)) return false;
  return symbol_definition(before) == DEFINITION_EXACT || initializers_correspond(source, before, target, after);
}

/* The source's readers of such a variable are checked for any contents of it. */
static bool is_unread(const Plan *plan, Symbol *before) {
  const Symbol *after = counterpart(plan, before);
  if (!symbol_is_internal(before)) return false;
  return !after ||
         (symbol_is_internal(after) && !(symbol_address_uses(plan->modules[SIDE_TARGET], after) & ADDRESS_READ));
}

typedef struct {
  VEC(Symbol *) symbols;
  Map seen;
} ReachableSymbols;

static void reach(Arena *arena, ReachableSymbols *reached, Symbol *symbol) {
  if (map_get(&reached->seen, (uintptr_t)symbol)) return;
  map_put(arena, &reached->seen, (uintptr_t)symbol, 1);
  VEC_PUSH(arena, &reached->symbols, symbol);
}

static ReachableSymbols reached_from_list(const Plan *plan, Side side) {
  ReachableSymbols reached = {0};
  VEC_EACH (entry, &plan->lists[side].entries)
    reach(plan->arena, &reached, entry->function);
  for (uint32_t i = 0; i < reached.symbols.count; i++) {
    Symbol *symbol = reached.symbols.items[i];
    const Record *record =
        (LLVMIsAGlobalAlias(symbol->value) ? record_interface : record_body)(plan->modules[side], symbol);
    for (uint32_t k = 0; k < record->reference_count; k++)
      reach(plan->arena, &reached, record->references[k]);
  }
  return reached;
}

bool structors_changed_around(IrModule *source, IrModule *target, const Symbol *symbol) {
  Arena arena = {0};
  bool found = false;
  for (StructorKind kind = STRUCTORS_CONSTRUCTORS; kind <= STRUCTORS_DESTRUCTORS && !found; kind++) {
    if (!structors_differ(source, target, kind)) continue;
    Plan plan = read_lists(&arena, source, target, kind);
    ReachableSymbols reached = reached_from_list(&plan, SIDE_SOURCE);
    found = map_get(&reached.seen, (uintptr_t)symbol);
  }
  arena_free(&arena);
  return found;
}

/* These do nothing, and only keep a loop or a block alive. globalopt evaluates a constructor across them. */
static bool reaches_marker(const ReachableSymbols *reached) {
  VEC_EACH (symbol, &reached->symbols)
    if (strcmp((*symbol)->name, "llvm.sideeffect") == 0 || strcmp((*symbol)->name, "llvm.pseudoprobe") == 0)
      return true;
  return false;
}

/* Any other variable starts with the same unknown contents on both sides. If those are known after all, a
 * counterexample may rest on others. */
static void choose_variables(Plan *plan) {
  IrModule *source = plan->modules[SIDE_SOURCE], *target = plan->modules[SIDE_TARGET];
  ReachableSymbols by_source = reached_from_list(plan, SIDE_SOURCE), by_target = reached_from_list(plan, SIDE_TARGET);
  plan->exact &= !reaches_marker(&by_source);
  for (Symbol *before = source->symbols; before < source->symbols + source->symbol_count; before++) {
    if (!symbol_has_initializer(before) || LLVMIsGlobalConstant(before->value)) continue;
    Symbol *after = counterpart(plan, before);
    bool reached = map_get(&by_source.seen, (uintptr_t)before) || map_get(&by_target.seen, (uintptr_t)after);
    if (!structors_initialize(source, before, target, after))
      plan->exact &= !reached;
    else if (reached || (after && !initializers_correspond(source, before, target, after)))
      VEC_PUSH(plan->arena, &plan->variables, before);
  }
  /* The target's entries would seem to see a difference in those. */
  VEC_EACH (variable, &plan->variables)
    if (plan->lists[SIDE_TARGET].entries.count && is_unread(plan, *variable)) plan->exact = false;
  /* A new variable may be a part of an old one. */
  for (Symbol *after = target->symbols; after < target->symbols + target->symbol_count; after++)
    if (symbol_has_initializer(after) && !LLVMIsGlobalConstant(after->value) && !symbol_origin(source, target, after))
      plan->exact = false;
}

/* ---- The function that runs them ---- */

typedef struct {
  Plan *plan;
  Side side;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMValueRef *symbols; /* the copies, by Symbol.position */
  LLVMValueRef function;
  LLVMBuilderRef builder;
} Runner;

static LLVMTypeRef structor_type(const Runner *r) {
  return LLVMFunctionType(LLVMVoidTypeInContext(r->context), NULL, 0, false);
}

static LLVMBasicBlockRef new_block(const Runner *r) {
  return LLVMAppendBasicBlockInContext(r->context, r->function, "");
}

static void fill(const Runner *r, LLVMValueRef variable, LLVMValueRef contents) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  LLVMValueRef model = LLVMAddGlobal(r->module, type, "contents");
  LLVMSetInitializer(model, contents);
  LLVMSetGlobalConstant(model, true);
  LLVMSetLinkage(model, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(model, LLVMGlobalUnnamedAddr);
  LLVMValueRef size = LLVMConstInt(LLVMInt64TypeInContext(r->context), native_type_size(r->module, type), false);
  LLVMBuildMemCpy(r->builder, variable, 1, model, 1, size);
}

/* The target may have made a variable constant once no constructor wrote it. */
static void initialize_variables(const Runner *r) {
  VEC_EACH (before, &r->plan->variables) {
    const Symbol *symbol = r->side == SIDE_SOURCE ? *before : counterpart(r->plan, *before);
    if (!symbol) continue;
    LLVMValueRef variable = r->symbols[symbol->position];
    LLVMSetGlobalConstant(variable, false);
    if (r->plan->kind == STRUCTORS_CONSTRUCTORS) fill(r, variable, LLVMGetInitializer(variable));
  }
}

/* What the source leaves in a variable that the target never reads does not matter. */
static void forget_unread_variables(const Runner *r) {
  VEC_EACH (before, &r->plan->variables) {
    if (!is_unread(r->plan, *before)) continue;
    LLVMValueRef variable = r->symbols[(*before)->position];
    fill(r, variable, LLVMGetPoison(LLVMGlobalGetValueType(variable)));
  }
}

static void call_entry(const Runner *r, const Structor *entry) {
  LLVMBasicBlockRef next = NULL;
  if (entry->key) {
    LLVMBasicBlockRef kept = new_block(r);
    next = new_block(r);
    LLVMBuildCondBr(r->builder, LLVMGetParam(r->function, key_number(r->plan, entry->key)), kept, next);
    LLVMPositionBuilderAtEnd(r->builder, kept);
  }
  LLVMValueRef callee = r->symbols[entry->function->position];
  LLVMValueRef call = LLVMBuildCall2(r->builder, structor_type(r), callee, NULL, 0, "");
  if (LLVMIsAFunction(callee)) LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
  if (!next) return;
  LLVMBuildBr(r->builder, next);
  LLVMPositionBuilderAtEnd(r->builder, next);
}

/* The least rank above `rank` in either list; INT64_MAX if there is none. */
static int64_t next_rank(const Plan *plan, int64_t rank) {
  int64_t next = INT64_MAX;
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (entry, &plan->lists[side].entries)
      if (entry->rank > rank && entry->rank < next) next = entry->rank;
  return next;
}

/* The entries of other modules run between the ranks, and are a call of an unknown function. Where the target has a
 * new entry, which may be an old one with another priority, that goes for every rank. Otherwise it begins after the
 * target's first rank, since globalopt evaluates the entries up to there as if nothing else ran. */
static bool follows_other_modules(const Plan *plan, int64_t rank) {
  const StructorList *target = &plan->lists[SIDE_TARGET];
  return plan->changed[SIDE_TARGET] || (target->entries.count && target->entries.items[0].rank < rank);
}

static void call_entries(const Runner *r, const Structor *entries, LLVMValueRef other_modules) {
  const Structor *end = entries + r->plan->lists[r->side].entries.count;
  for (int64_t rank = next_rank(r->plan, INT64_MIN); rank != INT64_MAX; rank = next_rank(r->plan, rank)) {
    if (follows_other_modules(r->plan, rank)) LLVMBuildCall2(r->builder, structor_type(r), other_modules, NULL, 0, "");
    for (; entries < end && entries->rank == rank; entries++)
      call_entry(r, entries);
  }
}

static void call_in_any_order(const Runner *r) {
  const StructorList *list = &r->plan->lists[r->side];
  LLVMValueRef other_modules = LLVMAddFunction(r->module, "other.modules", structor_type(r));
  uint32_t orders = r->plan->in_listed_order ? 1 : order_count(list);
  if (orders == 1) {
    call_entries(r, list->entries.items, other_modules);
    return;
  }
  LLVMTypeRef type = LLVMInt8TypeInContext(r->context);
  LLVMValueRef choice = LLVMBuildFreeze(r->builder, LLVMGetPoison(type), "order");
  LLVMBasicBlockRef first = new_block(r), done = new_block(r);
  LLVMValueRef choose = LLVMBuildSwitch(r->builder, choice, first, orders - 1);
  for (uint32_t order = 0; order < orders; order++) {
    LLVMBasicBlockRef block = order ? new_block(r) : first;
    if (order) LLVMAddCase(choose, LLVMConstInt(type, order, false), block);
    LLVMPositionBuilderAtEnd(r->builder, block);
    call_entries(r, in_order(r->plan->arena, list, order), other_modules);
    LLVMBuildBr(r->builder, done);
  }
  LLVMPositionBuilderAtEnd(r->builder, done);
}

static void declare_runner(Runner *r) {
  const Plan *plan = r->plan;
  LLVMTypeRef *params = ARENA_ARRAY(plan->arena, LLVMTypeRef, plan->keys.count);
  for (uint32_t i = 0; i < plan->keys.count; i++)
    params[i] = LLVMInt1TypeInContext(r->context);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(r->context), params, plan->keys.count, false);
  r->function = LLVMAddFunction(r->module, plan->kind == STRUCTORS_CONSTRUCTORS ? "run.ctors" : "run.dtors", type);
  unsigned noundef = attribute_kind("noundef");
  for (uint32_t i = 0; i < plan->keys.count; i++) {
    const char *name = arena_printf(plan->arena, "keeps.%s", plan->keys.items[i]);
    LLVMSetValueName2(LLVMGetParam(r->function, i), name, strlen(name));
    LLVMAddAttributeAtIndex(r->function, i + 1, LLVMCreateEnumAttribute(r->context, noundef, 0));
  }
}

/* In a copy of the side's module. The handle is zero if the copy could not be read. */
static IrHandle build_runner(Plan *plan, Side side) {
  const char *error;
  IrInput input = ir_input_text("", ir_module_text(plan->arena, plan->modules[side]));
  IrModule *copy = ir_input_parse(plan->arena, &input, &error);
  if (!copy) return (IrHandle){0};
  Runner r = {.plan = plan, .side = side, .module = copy->llvm, .context = copy->context};
  assert(copy->symbol_count == plan->modules[side]->symbol_count);
  r.symbols = ARENA_ARRAY(plan->arena, LLVMValueRef, copy->symbol_count);
  for (uint32_t i = 0; i < copy->symbol_count; i++)
    r.symbols[i] = copy->symbols[i].value;
  module_close_view(copy);

  declare_runner(&r);
  r.builder = LLVMCreateBuilderInContext(r.context);
  LLVMPositionBuilderAtEnd(r.builder, new_block(&r));
  initialize_variables(&r);
  call_in_any_order(&r);
  if (side == SIDE_SOURCE) forget_unread_variables(&r);
  LLVMBuildRetVoid(r.builder);
  LLVMDisposeBuilder(r.builder);

  IrModule *module = module_adopt(r.module);
  module->runs_structors = true;
  return module_symbol(module, r.function)->handle;
}

static bool has_few_orders(const Plan *plan) {
  return order_count(&plan->lists[SIDE_SOURCE]) <= MOST_ORDERS && order_count(&plan->lists[SIDE_TARGET]) <= MOST_ORDERS;
}

bool ir_structor_pair(Arena *arena, IrModule *source, IrModule *target, StructorKind kind, StructorRun run,
                      StructorPair *pair) {
  Plan plan = read_lists(arena, source, target, kind);
  if (is_malformed(&plan) || !(run == RUN_DROPPED_ENTRIES ? keep_only_dropped(&plan) : has_few_orders(&plan)))
    return false;
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (entry, &plan.lists[side].entries)
      if (entry->key && key_number(&plan, entry->key) >= MOST_KEYS) return false;
  choose_variables(&plan);
  *pair = (StructorPair){build_runner(&plan, SIDE_SOURCE), build_runner(&plan, SIDE_TARGET), plan.exact};
  if (pair->source.module && pair->target.module) return true;
  ir_module_free(pair->source.module);
  ir_module_free(pair->target.module);
  return false;
}
