/* Declarations and bodies. */
#include <string.h>

#include "ir/llvm/attribute_list.h"
#include "ir/llvm/import/asm_goto.h"
#include "ir/llvm/import/importer.h"

static bool has_prefix(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* LLVM knows the C++ allocation operators by name and infers no attributes for them. The families are LLVM's. */
static void describe_operator(Function *f, Param *params) {
  const char *name = f->libcall;
  bool is_new = has_prefix(name, "_Znw") || has_prefix(name, "_Zna");
  if (f->attrs.alloc_kind || (!is_new && !has_prefix(name, "_Zdl") && !has_prefix(name, "_Zda"))) return;
  bool aligned = strstr(name, "St11align_val_t");
  static const char *const families[2][2] = {{"_Znwm", "_ZnwmSt11align_val_t"}, {"_Znam", "_ZnamSt11align_val_t"}};
  f->attrs.alloc_family = families[name[3] == 'a'][aligned];
  f->attrs.alloc_kind = is_new ? ALLOC_NEW | ALLOC_UNINITIALIZED | (aligned ? ALLOC_ALIGNED : 0) : ALLOC_FREE;
  if (is_new) f->attrs.alloc_size[0] = 1;
  if (is_new && aligned) params[1].attrs.flags |= ATTR_ALLOCALIGN;
  if (!is_new) params[0].attrs.flags |= ATTR_ALLOCPTR;
}

/* A convention that both sides state alike is taken as it stands, as only one of them may show who calls it. */
unsigned import_convention(Importer *im, LLVMValueRef value) {
  const ImportSide *other = &im->sides[!im->side];
  LLVMValueRef function = LLVMIsAFunction(LLVMIsAFunction(value) ? value : LLVMGetCalledValue(value));
  const Symbol *namesake =
      function ? module_symbol_named(other->module, module_symbol(im->here->module, function)->name) : NULL;
  if (namesake && other->module != im->here->module && LLVMIsAFunction(namesake->value) &&
      LLVMGetFunctionCallConv(namesake->value) == LLVMGetFunctionCallConv(function))
    return function == value ? LLVMGetFunctionCallConv(value) : LLVMGetInstructionCallConv(value);
  return module_convention(im->here->module, value);
}

Function *import_declaration(Importer *im, LLVMValueRef llvm) {
  Function *f = map_get_pointer(&im->here->functions, (uintptr_t)llvm);
  if (f) return f;
  const Symbol *symbol = module_symbol(im->here->module, llvm);
  LLVMTypeRef type = LLVMGlobalGetValueType(llvm);
  f = ARENA_NEW(im->arena, Function);
  *f = (Function){.name = symbol->name,
                  .result = import_value_type(im, LLVMGetReturnType(type)),
                  .param_count = LLVMCountParamTypes(type),
                  .reg_count = LLVMCountParamTypes(type),
                  .variadic = LLVMIsFunctionVarArg(type),
                  .handle = &symbol->handle};
  Param *params = ARENA_ARRAY(im->arena, Param, f->param_count);
  LLVMTypeRef *types = ARENA_ARRAY(im->arena, LLVMTypeRef, f->param_count);
  LLVMGetParamTypes(type, types);
  for (uint32_t i = 0; i < f->param_count; i++)
    params[i].type = import_value_type(im, types[i]);
  f->params = params;

  if (LLVMIsAFunction(llvm)) { /* not an ifunc or an alias, which promise nothing */
    unsigned id = LLVMGetIntrinsicID(llvm);
    f->intrinsic = id ? native_intrinsic_base_name(id) : has_prefix(f->name, "llvm.") ? f->name : NULL;
    /* The library's names are slow to set up, and a function that nobody calls does not need them. */
    bool asks = !f->intrinsic && LLVMGetFirstUse(llvm);
    LLVMValueRef twin = asks ? native_library_twin(im->here->module->native, llvm) : NULL;
    f->familiar = asks && !twin && native_is_familiar(im->here->module->native, llvm);
    LLVMValueRef owner = twin ? twin : llvm;
    f->libcall = twin ? f->name : NULL;
    f->convention = import_convention(im, llvm);
    f->attrs = import_function_attrs(im, owner);
    f->result_attrs = import_value_attrs(im, owner, LLVMAttributeReturnIndex, f->result);
    for (uint32_t i = 0; i < f->param_count; i++)
      params[i].attrs = import_value_attrs(im, owner, i + 1, params[i].type);
    if (twin && LLVMIsDeclaration(llvm)) describe_operator(f, params);
  }
  map_put_pointer(im->arena, &im->here->functions, (uintptr_t)llvm, f);
  if (symbol->handle.function) VEC_PUSH(im->arena, &im->here->bodies, (PendingBody){f, llvm});
  return f;
}

static void refuse_attribute(Importer *im, LLVMValueRef llvm, const char *name) {
  if (LLVMGetEnumAttributeAtIndex(llvm, FUNCTION_INDEX, attribute_kind(name))) import_fail(im, "attribute %s", name);
}

static void define_register(Importer *im, LLVMValueRef value, const Type *type, uint32_t reg) {
  Operand *operand = ARENA_NEW(im->arena, Operand);
  *operand = (Operand){OPERAND_REGISTER, type, .reg = reg};
  map_put_pointer(im->arena, &im->here->operands, (uintptr_t)value, operand);
}

/* Gives each instruction its register and type, so that a use may come before its definition. */
static void number_block(Importer *im, LLVMBasicBlockRef llvm, Block *block, uint32_t *next_reg) {
  block->name = LLVMGetBasicBlockName(llvm);
  if (!block->name) block->name = "";
  for (LLVMValueRef value = LLVMGetFirstInstruction(llvm); value; value = LLVMGetNextInstruction(value))
    block->inst_count += import_inst_count(value);
  if (*next_reg + block->inst_count > LIMIT_INSTRUCTIONS)
    import_fail(im, "function past the limit of %d instructions", LIMIT_INSTRUCTIONS);
  Inst *inst = ARENA_ARRAY(im->arena, Inst, block->inst_count);
  block->insts = inst;
  for (LLVMValueRef value = LLVMGetFirstInstruction(llvm); value; value = LLVMGetNextInstruction(value), inst++) {
    for (uint32_t i = 0; i < import_inst_count(value); i++) {
      inst[i].parent = block;
      inst[i].reg = (*next_reg)++;
    }
    im->inst = inst;
    inst->type = import_value_type(im, LLVMTypeOf(value));
    define_register(im, value, inst->type, inst->reg + (LLVMIsACallBrInst(value) ? asm_goto_result_index(value) : 0));
  }
  im->inst = NULL;
  map_put_pointer(im->arena, &im->here->blocks, (uintptr_t)llvm, block);
}

void import_body(Importer *im, LLVMValueRef llvm, Function *f) {
  refuse_attribute(im, llvm, "naked");
  refuse_attribute(im, llvm, "presplitcoroutine");
  if (LLVMHasPrologueData(llvm) || LLVMHasPrefixData(llvm)) import_fail(im, "prologue or prefix data");
  if (LLVMHasPersonalityFn(llvm)) {
    const Operand *personality = import_operand(im, LLVMGetPersonalityFn(llvm));
    if (personality->kind == OPERAND_GLOBAL)
      f->personality = personality->global;
    else if (personality->kind == OPERAND_EXPR)
      import_fail(im, "personality that is no function");
  }
  uint32_t reg = 0, count = 0;
  for (; reg < f->param_count; reg++)
    define_register(im, LLVMGetParam(llvm, reg), f->params[reg].type, reg);
  Block *blocks = ARENA_ARRAY(im->arena, Block, LLVMCountBasicBlocks(llvm));
  for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(llvm); b; b = LLVMGetNextBasicBlock(b), count++) {
    blocks[count].index = count;
    number_block(im, b, &blocks[count], &reg);
  }
  const Block *block = blocks;
  for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(llvm); b; b = LLVMGetNextBasicBlock(b), block++) {
    Inst *inst = (Inst *)block->insts;
    for (LLVMValueRef value = LLVMGetFirstInstruction(b); value; value = LLVMGetNextInstruction(value), inst++) {
      im->inst = inst;
      import_inst(im, value, inst);
      if (LLVMIsACallBrInst(value)) asm_goto_lower(im, value, inst);
    }
  }
  im->inst = NULL;
  f->blocks = blocks;
  f->block_count = count;
  f->reg_count = reg;
}
