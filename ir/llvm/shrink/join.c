#include <string.h>

#include "ir/llvm/compare/record.h"
#include "ir/llvm/extract.h"
#include "ir/llvm/shrink/draft.h"

/* Whether each global of that name in both means the same in both. The functions themselves get new names. */
static bool can_share(IrHandle source, IrHandle target) {
  IrModule *a = source.module, *b = target.module;
  for (Symbol *x = a->symbols; x < a->symbols + a->symbol_count; x++) {
    Symbol *y = module_symbol_named(b, x->name);
    if (!y || x->value == source.function || y->value == target.function) continue;
    if (!record_equal(record_interface(a, x), record_interface(b, y)) ||
        !record_equal(record_body(a, x), record_body(b, y)))
      return false;
  }
  return true;
}

const char *ir_join(Arena *arena, IrText source, IrText target) {
  const char *error, *text = NULL;
  IrInput inputs[] = {ir_input_text("", source.text), ir_input_text("", target.text)};
  IrModule *a = ir_input_parse(arena, &inputs[0], &error), *b = ir_input_parse(arena, &inputs[1], &error);
  const IrHandle *f = a ? ir_module_find_shown(a, source.name) : NULL,
                 *g = b ? ir_module_find_shown(b, target.name) : NULL;
  if (f && g && can_share(*f, *g)) {
    NativeError problem;
    LLVMModuleRef second = native_parse(a->context, &inputs[1], &problem); /* it has parsed before */
    text = take_text(arena, native_join(f->function, LLVMGetNamedFunction(second, g->name)));
  }
  ir_module_free(a);
  ir_module_free(b);
  return text;
}
