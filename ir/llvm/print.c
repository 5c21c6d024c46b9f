/* Functions as text: listings, and extracts that parse alone. */
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/extract.h"
#include "ir/llvm/import.h"
#include "ir/llvm/import/asm_goto.h"
#include "ir/llvm/version.h"

typedef struct {
  Arena arena;
  VEC(Symbol *) symbols;
  Map depths;     /* how many references lead to each symbol, plus one */
  uint32_t depth; /* of the symbols that are being added */
} PrintedSymbols;

static void reach(PrintedSymbols *reached, Symbol *symbol) {
  if (map_get(&reached->depths, (uintptr_t)symbol)) return;
  map_put(&reached->arena, &reached->depths, (uintptr_t)symbol, reached->depth + 1);
  VEC_PUSH(&reached->arena, &reached->symbols, symbol);
}

static void reach_all(PrintedSymbols *reached, const Record *record) {
  for (uint32_t i = 0; i < record->reference_count; i++)
    reach(reached, record->references[i]);
}

/* An alias, an ifunc and a blockaddress are valid only if the function that they point to has its body. */
static bool needs_body(LLVMValueRef function) {
  if (function_has_block_address(function)) return true;
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
    if (LLVMIsAGlobalAlias(LLVMGetUser(use))) return true;
  return false;
}

int symbol_compare_positions(const void *a, const void *b) {
  const Symbol *x = *(Symbol *const *)a, *y = *(Symbol *const *)b;
  return (x->position > y->position) - (x->position < y->position);
}

static bool stays_defined(const PrintedSymbols *reached, const Symbol *symbol, uint32_t depth) {
  LLVMValueRef value = symbol->value;
  if (LLVMIsDeclaration(value) || LLVMIsAGlobalIFunc(value)) return false;
  return !LLVMIsAFunction(value) || map_get(&reached->depths, (uintptr_t)symbol) - 1 <= depth || needs_body(value);
}

static bool is_variable_in(IrModule *module, const char *name) {
  const Symbol *symbol = module ? module_symbol_named(module, name) : NULL;
  return symbol && LLVMIsAGlobalVariable(symbol->value) && !LLVMIsGlobalConstant(symbol->value);
}

static LLVMModuleRef extract(IrModule *module, Symbol *const *roots, uint32_t root_count, uint32_t depth,
                             bool debug_info, IrModule *other) {
  PrintedSymbols reached = {0};
  for (uint32_t i = 0; i < root_count; i++)
    reach(&reached, roots[i]);
  for (uint32_t i = 0; i < reached.symbols.count; i++) {
    Symbol *symbol = reached.symbols.items[i];
    if (!stays_defined(&reached, symbol, depth)) continue;
    reached.depth = (uint32_t)map_get(&reached.depths, (uintptr_t)symbol);
    reach_all(&reached, record_interface(module, symbol));
    /* Either has all references, and a trace has just made the first. */
    reach_all(&reached, symbol->code ? symbol->code : record_body(module, symbol));
  }
  if (reached.symbols.count)
    qsort(reached.symbols.items, reached.symbols.count, sizeof(Symbol *), symbol_compare_positions);
  NativeExport *items = ARENA_ARRAY(&reached.arena, NativeExport, reached.symbols.count);
  for (uint32_t i = 0; i < reached.symbols.count; i++) {
    Symbol *symbol = reached.symbols.items[i];
    /* The code that writes an internal variable, or lets its address out, may be left behind. So may the
     * other side's copy of it, which keeps it from counting as a constant. */
    bool varies =
        !symbol_is_fixed(symbol) || (is_variable_in(module, symbol->name) && is_variable_in(other, symbol->name));
    bool changes = LLVMIsAGlobalVariable(symbol->value) && symbol_is_internal(symbol) && varies;
    items[i] = (NativeExport){symbol->value, symbol->name, stays_defined(&reached, symbol, depth),
                              .exposed = changes && symbol_usage(symbol) == USAGE_ESCAPED, .written = changes};
  }
  bool has_other_rules = module_producer_version(module->llvm) > ir_llvm_major();
  LLVMModuleRef result = native_extract(module->llvm, items, reached.symbols.count, debug_info, has_other_rules);
  arena_free(&reached.arena);
  return result;
}

LLVMModuleRef module_extract(IrHandle function, uint32_t depth, bool debug_info) {
  Symbol *root = module_symbol(function.module, function.function);
  return extract(function.module, &root, 1, depth, debug_info, NULL);
}

LLVMModuleRef module_extract_several(IrModule *module, Symbol *const *roots, uint32_t count, uint32_t depth) {
  return extract(module, roots, count, depth, false, NULL);
}

char *ir_extract_symbol(Arena *arena, IrModule *module, const char *name, IrModule *other) {
  Symbol *root = module_symbol_named(module, name);
  if (!root) return arena_strdup(arena, "");
  return take_text(arena, native_print_extract(extract(module, &root, 1, UINT32_MAX, false, other)));
}

char *ir_extract_all(Arena *arena, IrModule *module, IrModule *other) {
  Symbol **roots = ARENA_ARRAY(arena, Symbol *, module->symbol_count);
  for (uint32_t i = 0; i < module->symbol_count; i++)
    roots[i] = &module->symbols[i];
  LLVMModuleRef all = extract(module, roots, module->symbol_count, UINT32_MAX, false, other);
  return take_text(arena, native_print_extract(all));
}

char *ir_function_text(Arena *arena, IrHandle function) {
  return take_text(arena, native_print(function.module->native, function.function));
}

const char *ir_demangle(Arena *arena, const char *name) {
  char *plain = native_demangle(name);
  return plain ? take_text(arena, plain) : NULL;
}

char *ir_extract(Arena *arena, IrHandle function, bool bodies) {
  return take_text(arena, native_print_extract(module_extract(function, bodies ? UINT32_MAX : 0, false)));
}

char *ir_module_text(Arena *arena, IrModule *module) { return take_text(arena, LLVMPrintModuleToString(module->llvm)); }

/* Each run of blanks that holds a line break becomes one space. LLVM escapes the breaks within strings. */
static char *on_one_line(char *text) {
  text += strspn(text, " ");
  char *out = text;
  for (const char *in = text; *in;) {
    size_t blanks = *in == '\n' ? strspn(in, "\n ") : 0;
    *out++ = (char)(blanks ? ' ' : *in);
    in += blanks ? blanks : 1;
  }
  *out = 0;
  return text;
}

static char *without_location(char *line) {
  char *mark = strstr(line, ", !dbg !");
  if (!mark) return line;
  const char *rest = mark + strlen(", !dbg !");
  rest += strspn(rest, "0123456789");
  memmove(mark, rest, strlen(rest) + 1);
  return line;
}

static const char *header_of(Arena *arena, const IrHandle *handle) {
  char *text = take_text(arena, native_print(handle->module->native, handle->function));
  char *header = strncmp(text, "define ", strlen("define ")) == 0 ? text : strstr(text, "\ndefine ") + 1;
  header[strcspn(header, "\n")] = 0;
  return header;
}

static const char *origin_of(Arena *arena, LLVMValueRef value) {
  unsigned length = 0, line = LLVMGetDebugLocLine(value);
  const char *file = line ? LLVMGetDebugLocFilename(value, &length) : NULL;
  return file ? arena_printf(arena, "%.*s:%u", (int)length, file, line) : NULL;
}

const char *ir_origin(Arena *arena, IrHandle function) { return origin_of(arena, function.function); }

Listing ir_listing(Arena *arena, const Function *function) {
  const IrHandle *handle = function->handle;
  NativeCache *native = handle->module->native;
  const char **labels = ARENA_ARRAY(arena, const char *, function->block_count);
  const char **names = ARENA_ARRAY(arena, const char *, function->reg_count);
  const char **lines = ARENA_ARRAY(arena, const char *, function->reg_count);
  const char **origins = ARENA_ARRAY(arena, const char *, function->reg_count);
  Listing listing = {header_of(arena, handle), labels, names, lines, origins};
  uint32_t reg = 0;
  for (; reg < function->param_count; reg++) {
    names[reg] = take_text(arena, native_print_name(native, LLVMGetParam(handle->function, reg)));
    lines[reg] = "";
  }
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(handle->function); block;
       block = LLVMGetNextBasicBlock(block)) {
    *labels++ = take_text(arena, native_print_name(native, LLVMBasicBlockAsValue(block))) + 1;
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst), reg++) {
      bool is_void = LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVoidTypeKind;
      lines[reg] = without_location(on_one_line(take_text(arena, native_print(native, inst))));
      names[reg] = is_void ? "" : take_text(arena, native_print_name(native, inst));
      origins[reg] = origin_of(arena, inst);
      for (uint32_t more = import_inst_count(inst) - 1; more; more--, reg++) {
        lines[reg + 1] = "";
        names[reg + 1] = names[reg];
        origins[reg + 1] = origins[reg];
      }
    }
  }
  return listing;
}
