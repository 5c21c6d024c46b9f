/* The test's module, with its mutants as further functions. */
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "ir/llvm/mutate/mutation.h"
#include "support/util.h"

enum { MOST_GROWTH = 12 }; /* instructions, over those of the seed */

struct IrMutator {
  Arena *arena;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  IrMutants seeds;
  VEC(const char *) seed_names;
  uint32_t too_large, made;
  Map hashes; /* of all that were made */
};

static const struct {
  bool (*apply)(Mutation *m);
  uint32_t weight;
} mutations[] = {
    {mutate_constant, 22},  {mutate_all_constants, 2},  {mutate_shuffle_mask, 6},
    {mutate_flag, 18},      {mutate_access, 5},         {mutate_attribute, 4},
    {mutate_opcode, 9},     {mutate_predicate, 9},      {mutate_operand_order, 6},
    {mutate_operand, 6},    {mutate_position, 2},       {mutate_with_extra_use, 4},
    {mutate_with_piece, 5}, {mutate_with_condition, 1}, {mutate_with_new_operation, 5},
    {mutate_width, 10},     {mutate_lanes, 4},          {mutate_float_type, 3},
};

uint32_t ir_mutant_size(IrMutant mutant) {
  uint32_t size = 0;
  EACH_INSTRUCTION (inst, mutant.function)
    size++;
  return size;
}

void ir_mutant_discard(IrMutant mutant) { LLVMDeleteFunction(mutant.function); }

static const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }

static const char *next_name(IrMutator *mutator) { return arena_printf(mutator->arena, "mutant.%u", mutator->made++); }

static IrMutant as_mutant(IrMutator *mutator, LLVMValueRef function, uint32_t seed) {
  return (IrMutant){function, arena_strdup(mutator->arena, name_of(function)), seed};
}

static bool is_new(IrMutator *mutator, LLVMValueRef function) {
  uint64_t hash = native_function_hash(function);
  if (map_get(&mutator->hashes, hash)) return false;
  map_put(mutator->arena, &mutator->hashes, hash, 1);
  return true;
}

static void add_seed(IrMutator *mutator, IrHandle function) {
  if (ir_instruction_count(function) > IR_LARGEST_SEED || function_has_block_address(function.function)) {
    mutator->too_large++;
    return;
  }
  LLVMValueRef copy = native_clone_function(function.function, next_name(mutator));
  is_new(mutator, copy);
  VEC_PUSH(mutator->arena, &mutator->seeds, as_mutant(mutator, copy, mutator->seeds.count));
  VEC_PUSH(mutator->arena, &mutator->seed_names, arena_strdup(mutator->arena, function.name));
}

IrMutator *ir_mutator_new(Arena *arena, const IrInput *test, const char **error) {
  IrModule *module = ir_input_parse(arena, test, error);
  if (!module) return NULL;
  IrMutator *mutator = ARENA_NEW(arena, IrMutator);
  *mutator =
      (IrMutator){.arena = arena, .module = module->llvm, .builder = LLVMCreateBuilderInContext(module->context)};
  LLVMStripModuleDebugInfo(module->llvm);
  for (Symbol *symbol = module->symbols; symbol < module->symbols + module->symbol_count; symbol++)
    if (!*name_of(symbol->value)) LLVMSetValueName2(symbol->value, "unnamed", strlen("unnamed"));
  VEC_EACH (function, &module->functions)
    add_seed(mutator, *function);
  module_close_view(module);
  return mutator;
}

void ir_mutator_free(IrMutator *mutator) {
  LLVMDisposeBuilder(mutator->builder);
  LLVMContextDispose(LLVMGetModuleContext(mutator->module));
}

IrMutants ir_mutator_seeds(const IrMutator *mutator) { return mutator->seeds; }

const char *ir_mutator_seed_name(const IrMutator *mutator, uint32_t seed) { return mutator->seed_names.items[seed]; }

uint32_t ir_mutator_too_large(const IrMutator *mutator) { return mutator->too_large; }

/* ---- Mutating ---- */

static bool apply_one(Mutation *m) {
  uint32_t total = 0;
  for (size_t i = 0; i < COUNT_OF(mutations); i++)
    total += mutations[i].weight;
  size_t chosen = 0;
  for (uint32_t rest = pick(m, total); rest >= mutations[chosen].weight; chosen++)
    rest -= mutations[chosen].weight;
  return mutations[chosen].apply(m);
}

/* What a mutation left without a use would be dropped by most passes, and so pass for a change. */
static void remove_dead_operations(Mutation *m) {
  for (Values all = draft_instructions(m->draft.arena, m->draft.function); all.count;) {
    LLVMValueRef inst = VEC_POP(&all);
    bool is_pure = LLVMIsABinaryOperator(inst) || LLVMIsACmpInst(inst) || LLVMIsACastInst(inst) ||
                   LLVMIsASelectInst(inst) || LLVMIsAUnaryOperator(inst);
    if (is_pure && !LLVMGetFirstUse(inst) && !map_get(&m->draft.unused, (uintptr_t)inst)) draft_replace(inst, NULL);
  }
}

static bool apply_some(Mutation *m) {
  enum { MOST_ATTEMPTS = 16 };
  static const uint32_t counts[] = {1, 1, 1, 1, 2, 2, 2, 3};
  EACH_INSTRUCTION (inst, m->draft.function)
    if (!LLVMGetFirstUse(inst)) map_put(m->draft.arena, &m->draft.unused, (uintptr_t)inst, 1);
  uint32_t wanted = PICK(m, counts);
  for (uint32_t attempt = 0; wanted && attempt < MOST_ATTEMPTS; attempt++) {
    uint64_t before = native_function_hash(m->draft.function);
    if (!apply_one(m)) {
      if (native_function_hash(m->draft.function) != before) return false; /* it was left half done */
      continue;
    }
    if (!native_function_is_valid(m->draft.function)) return false;
    wanted--;
  }
  remove_dead_operations(m);
  return true;
}

bool ir_mutate(IrMutator *mutator, IrMutant parent, Random *random, IrMutant *child) {
  Arena scratch = {0};
  LLVMValueRef copy = native_clone_function(parent.function, next_name(mutator));
  Mutation m = {.draft = {.arena = &scratch, .module = mutator->module, .function = copy, .builder = mutator->builder},
                .context = LLVMGetModuleContext(mutator->module),
                .random = random,
                .donors = mutator->seeds};
  bool is_valid = apply_some(&m);
  arena_free(&scratch);
  *child = as_mutant(mutator, m.draft.function, parent.seed);
  bool is_small = ir_mutant_size(*child) <= ir_mutant_size(mutator->seeds.items[parent.seed]) + MOST_GROWTH;
  if (is_valid && is_small && is_new(mutator, child->function)) return true;
  ir_mutant_discard(*child);
  return false;
}

/* ---- To text and back ---- */

char *ir_mutants_text(Arena *arena, IrMutator *mutator, const IrMutant *mutants, uint32_t count) {
  IrModule *view = module_view(mutator->module);
  Symbol **roots = ARENA_ARRAY(arena, Symbol *, count);
  for (uint32_t i = 0; i < count; i++)
    roots[i] = module_symbol(view, mutants[i].function);
  char *text = take_text(arena, native_print_extract(module_extract_several(view, roots, count, UINT32_MAX)));
  module_close_view(view);
  return text;
}

IrText ir_mutant_extract(Arena *arena, IrMutator *mutator, IrMutant mutant) {
  const char *text = ir_mutants_text(arena, mutator, &mutant, 1);
  DraftModule draft;
  if (!draft_open(arena, (IrText){text, mutant.name}, &draft)) return (IrText){text, mutant.name};
  const char *name = mutator->seed_names.items[mutant.seed];
  LLVMSetValueName2(draft.function, name, strlen(name));
  name = arena_strdup(arena, name_of(draft.function));
  native_shorten_type_names(draft.module);
  const char *renamed = draft_close(arena, &draft);
  return renamed ? (IrText){renamed, name} : (IrText){text, mutant.name};
}

/* An intrinsic may have another overload by now, and a function that only takes a value another type. */
static LLVMValueRef counterpart_in_test(IrMutator *mutator, LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  if (!LLVMIsAFunction(global)) return LLVMGetNamedGlobal(mutator->module, name_of(global));
  if (LLVMGetIntrinsicID(global)) return native_intrinsic_with_type(mutator->module, LLVMGetIntrinsicID(global), type);
  LLVMValueRef function = LLVMGetNamedFunction(mutator->module, name_of(global));
  if (function && LLVMGlobalGetValueType(function) == type) return function;
  LLVMTypeRef parameter;
  if (LLVMCountParamTypes(type) != 1 || LLVMGetTypeKind(LLVMGetReturnType(type)) != LLVMVoidTypeKind) return NULL;
  LLVMGetParamTypes(type, &parameter);
  return use_function(mutator->module, parameter);
}

static bool link_to_test(IrMutator *mutator, IrModule *module, LLVMValueRef function) {
  for (Symbol *symbol = module->symbols; symbol < module->symbols + module->symbol_count; symbol++) {
    if (symbol->value == function) continue;
    LLVMValueRef counterpart = counterpart_in_test(mutator, symbol->value);
    if (!counterpart || LLVMTypeOf(counterpart) != LLVMTypeOf(symbol->value)) return false;
    LLVMReplaceAllUsesWith(symbol->value, counterpart);
  }
  return true;
}

bool ir_mutant_import(IrMutator *mutator, IrText text, IrMutant parent, IrMutant *mutant) {
  IrInput input = ir_input_text("", text.text);
  NativeError error = {0};
  LLVMModuleRef parsed = native_parse(LLVMGetModuleContext(mutator->module), &input, &error);
  free(error.message);
  if (!parsed) return false;
  IrModule *module = module_adopt(parsed);
  module->owns = OWNS_MODULE;
  const IrHandle *function = ir_module_find(module, text.name);
  bool fits = function && link_to_test(mutator, module, function->function);
  /* A cut of the module's target lines or of a callee's attributes is lost here. */
  fits = fits && native_function_hash(function->function) != native_function_hash(parent.function);
  if (fits) {
    const char *name = next_name(mutator);
    LLVMSetValueName2(function->function, name, strlen(name));
    native_move_function(function->function, mutator->module);
    *mutant = as_mutant(mutator, function->function, parent.seed);
  }
  ir_module_free(module);
  return fits;
}
