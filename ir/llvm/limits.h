/* The limits on input. docs/limits.md lists them for users. */
#pragma once

enum {
  LIMIT_FILE_BYTES = 1 << 30,
  LIMIT_NESTING = 256, /* of types and of constants */
  LIMIT_INTEGER_BITS = 1 << 14,
  LIMIT_LANES = 1 << 16,          /* scalars in one value */
  LIMIT_INSTRUCTIONS = 1 << 20,   /* in one function */
  LIMIT_CONSTANT_BYTES = 1 << 28, /* of one initialiser that is not all zeros */
  /* Callees' bodies that are imported for one pair, on each side. The others stay declarations. */
  LIMIT_CALLEES = 256,
  LIMIT_CALLEE_INSTRUCTIONS = 1 << 16,
};
