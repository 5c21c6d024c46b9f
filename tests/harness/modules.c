#include "tests/harness/modules.h"

#include <string.h>

IrModule *parse_module(Sandbox *box, const char *text) {
  const char *error = NULL;
  IrModule *module = ir_module_parse(&box->arena, "test.ll", text, strlen(text), &error);
  if (!module) fail_msg("%s\n%.2000s", error, text);
  return module;
}

const char *repeat_text(Sandbox *box, const char *text, size_t count) {
  char *result = arena_alloc(&box->arena, strlen(text) * count + 1), *end = result;
  while (count--)
    end = stpcpy(end, text);
  return result;
}
