#include "validator/sweep/identity.h"

#include <string.h>

#include "ir/llvm/digests.h"
#include "support/hash.h"
#include "support/text.h"
#include "validator/work/record.h"

/* A record's names are valid UTF-8, and the IR's need not be. */
static const IrHandle *find_function(Arena *arena, IrModule *module, const char *name) {
  uint32_t count;
  const IrHandle *functions = ir_module_functions(module, &count);
  for (uint32_t i = 0; i < count; i++)
    if (strcmp(text_utf8(arena, functions[i].name), name) == 0) return &functions[i];
  return NULL;
}

/* IR that this LLVM cannot read is known by its text. */
static IrFingerprint outline_of(Arena *arena, IrText ir) {
  const char *error = NULL;
  IrInput input = ir_input_text("", ir.text);
  IrModule *module = ir_input_parse(arena, &input, &error);
  const IrHandle *function = module ? find_function(arena, module, ir.name) : NULL;
  IrFingerprint outline = function ? ir_outline(*function) : (IrFingerprint){{hash_text(ir.text), hash_text(ir.name)}};
  ir_module_free(module);
  return outline;
}

void failure_identify(json_t *failure) {
  Arena arena = {0};
  const char *text = "";
  if (*json_text(failure, "source_ir")) {
    for (Side side = 0; side < SIDE_COUNT; side++)
      text = record_digest(&arena, text, outline_of(&arena, record_ir(failure, side)));
  } else {
    /* A symbol's failure has no IR. The store keeps the printable form of these. */
    text = arena_printf(&arena, "%s: %s", json_text(failure, "function"), json_text(failure, "reason"));
    text = record_digest(&arena, text_printable(&arena, text), (IrFingerprint){0});
  }
  json_set_text(failure, "identity", text);
  arena_free(&arena);
}
