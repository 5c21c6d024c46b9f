#include "validator/work/identity.h"

#include "ir/llvm/digests.h"
#include "ir/llvm/extract.h"
#include "support/hash.h"
#include "support/text.h"
#include "validator/work/record.h"

IrModule *failure_parse_ir(const char *text) {
  Arena arena = {0};
  const char *error = NULL;
  IrInput input = ir_input_text("", text);
  IrModule *module = *text ? ir_input_parse(&arena, &input, &error) : NULL;
  arena_free(&arena);
  return module;
}

void failure_identify_in(json_t *failure, IrModule *const extracts[SIDE_COUNT]) {
  Arena arena = {0};
  const char *function = json_text(failure, "function"), *digest = "";
  /* A function's failure is in its code, but a symbol's may be in what an extract leaves out. The store keeps the
   * printable form of these texts. */
  if (!*json_text(failure, "source_function"))
    digest = text_printable(&arena, arena_printf(&arena, "%s: %s", function, json_text(failure, "reason")));
  for (Side side = 0; side < SIDE_COUNT; side++) {
    IrText ir = record_ir(failure, side);
    IrFingerprint outline = {0};
    if (extracts[side])
      ir_outline(extracts[side], *ir.name ? ir.name : function, &outline);
    else if (*ir.text) /* IR that this LLVM cannot read is known by its text */
      outline = (IrFingerprint){{hash_text(ir.text), hash_text(ir.name)}};
    digest = record_digest(&arena, digest, outline);
  }
  json_set_text(failure, "identity", digest);
  IrModule *source = extracts[SIDE_SOURCE];
  const IrHandle *code = source ? ir_module_find_shown(source, json_text(failure, "source_function")) : NULL;
  json_object_set_new(failure, "size", json_integer(code ? ir_instruction_count(*code) : 0));
  arena_free(&arena);
}

void failure_identify(json_t *failure) {
  IrModule *extracts[SIDE_COUNT];
  for (Side side = 0; side < SIDE_COUNT; side++)
    extracts[side] = failure_parse_ir(record_ir(failure, side).text);
  failure_identify_in(failure, extracts);
  for (Side side = 0; side < SIDE_COUNT; side++)
    ir_module_free(extracts[side]);
}
