/* Two reduced failures have one cause if the same pass turned the same operations into the same others. Within the
 * mutants of one function, flags and predicates do not count, since one fold usually serves several. Within
 * one test, a failure that stays large is known by the operations that the pass brought in, as a vectoriser's is. */
#include "validator/fuzz/causes.h"

#include <string.h>

#include "support/hash.h"
#include "validator/work/record.h"
#include "validator/work/signature.h"

/* An operation is its opcode, and then the words up to the next comma or arrow. */
static uint64_t hash_of_opcodes(const char *signature) {
  uint64_t hash = 0;
  for (const char *rest = strrchr(signature, ':'); rest && *rest; rest += strcspn(rest, ",>")) {
    rest += 1 + strspn(rest + 1, " ");
    hash = hash_bytes(hash, rest, strcspn(rest, " ,"));
  }
  return hash;
}

static bool add_key(FailureCauses *causes, uint64_t key) {
  bool is_new = !map_get(&causes->seen, key);
  map_put(causes->arena, &causes->seen, key, 1);
  return is_new;
}

/* 0 for a small failure, or if the pass brought in nothing. */
static uint64_t hash_of_large_change(Arena *arena, const json_t *failure) {
  enum { SMALLEST_LARGE_FAILURE = 5 }; /* instructions */
  IrText source = record_ir(failure, SIDE_SOURCE), target = record_ir(failure, SIDE_TARGET);
  const char *added = strstr(failure_signature(arena, "", "", source.text, target.text), "-> ");
  bool counts = added && strchr(added, ',') && ir_text_instructions(source) >= SMALLEST_LARGE_FAILURE;
  return counts ? hash_text(added) : 0;
}

bool causes_add(FailureCauses *causes, const json_t *failure) {
  Arena arena = {0};
  const char *pass = json_text(failure, "pass"), *reason = json_text(failure, "reason");
  uint64_t operations = hash_text(pass);
  uint64_t opcodes = hash_add(hash_text(json_text(failure, "file")), hash_text(json_text(failure, "function")));
  opcodes = hash_add(opcodes, hash_text(pass));
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const char *signature = failure_signature(&arena, "", "", record_ir(failure, side).text, "");
    operations = hash_add(operations, hash_text(signature));
    opcodes = hash_add(opcodes, hash_of_opcodes(signature));
  }
  uint64_t large_change = hash_of_large_change(&arena, failure);
  arena_free(&arena);
  uint64_t test = hash_add(hash_text(json_text(failure, "file")), hash_text(pass));
  /* An assertion names its cause. A miscompilation's reason does not: a fold may give a wrong value, or poison. */
  if (json_flag(failure, "crashed"))
    return add_key(causes, hash_add(hash_text(reason), strchr(reason, ':') ? 0 : test));
  bool is_new = add_key(causes, operations);
  is_new &= add_key(causes, opcodes);
  return (!large_change || add_key(causes, hash_add(test, large_change))) && is_new;
}
