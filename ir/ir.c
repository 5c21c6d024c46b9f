#include "ir/ir.h"

const char *ir_opcode_name(Opcode opcode) {
  static const char *const names[] = {
#define OPCODE(id, name) name,
#include "ir/opcodes.def"
#undef OPCODE
  };
  return names[opcode];
}
