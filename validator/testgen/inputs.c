/* Inputs are drawn when they are first read. */
#include <string.h>

#include "support/util.h"
#include "validator/testgen/machine.h"

uint64_t test_fresh_pointer(const TestTrial *trial, uint64_t key) {
  uint32_t first = trial->world->pair->global_count + 1;
  return test_base(trial, first + (uint32_t)(hash_mix(key) % (FIRST_SEALED - first)));
}

/* Small numbers keep loops short, and the code's own constants open its branches. */
static uint64_t draw_integer(const TestTrial *trial, Random *random) {
  uint32_t kind = random_below(random, 16);
  if (kind < 3) return 0;
  if (kind < 10 || (kind < 14 && !trial->constants.count)) return random_below(random, kind < 7 ? 4 : 16);
  if (kind < 14) return trial->constants.items[random_below(random, trial->constants.count)] + (kind == 13);
  if (kind == 14) return random_below(random, 2) ? random_below(random, 256) : 1U << random_below(random, 8);
  return random_next(random) >> random_below(random, 64);
}

static uint64_t draw_float(uint32_t width, Random *random) {
  static const double numbers[] = {0, 1, -1, 2, 0.5, 3.25, 1e10, -1e10, 1e30};
  double wide = numbers[random_below(random, COUNT_OF(numbers))];
  float narrow = (float)wide;
  uint64_t bits = 0;
  if (width == 64) memcpy(&bits, &wide, sizeof wide);
  if (width == 32) memcpy(&bits, &narrow, sizeof narrow);
  return width >= 32 ? bits : random_next(random);
}

uint64_t test_draw(const TestTrial *trial, const TestInput *input, Random *random) {
  bool may_be_pointer = input->width == 2 * trial->offset_bits;
  switch (input->kind) {
  case TEST_FLOAT: return draw_float(input->width, random);
  case TEST_POINTER: return random_below(random, 8) ? test_fresh_pointer(trial, input->key) : 0;
  case TEST_LENGTH: return random_below(random, 4);
  case TEST_CHOICE: return !random_below(random, 8);
  case TEST_BYTES:
    if (may_be_pointer && random_below(random, 2)) return test_fresh_pointer(trial, input->key);
    break;
  case TEST_INTEGER: break;
  }
  return draw_integer(trial, random);
}

Datum test_input(TestTrial *trial, uint64_t key, TestInputKind kind, uint32_t width) {
  key = hash_add(key, (uint64_t)kind << 8 | width);
  uint64_t number = map_get(&trial->used_by_key, key);
  if (!number) {
    TestInput input = {.key = key, .kind = kind, .width = width};
    uint64_t given = map_get(&trial->given_by_key, key);
    input.value = given ? trial->given->items[given - 1].value : test_draw(trial, &input, &(Random){key ^ trial->seed});
    input.value &= low_mask(width);
    VEC_PUSH(trial->arena, &trial->used, input);
    number = trial->used.count;
    map_put(trial->arena, &trial->used_by_key, key, number);
  }
  uint64_t value = trial->used.items[number - 1].value;
  uint16_t origin = number > UINT16_MAX ? 0 : (uint16_t)number;
  return (Datum){.bits = value, .is_address = kind == TEST_POINTER && value, .origins = {origin}};
}

Datum test_input_of_type(TestTrial *trial, uint64_t key, const Type *type) {
  TestInputKind kind = type->kind == TYPE_POINTER ? TEST_POINTER : type->kind == TYPE_FLOAT ? TEST_FLOAT : TEST_INTEGER;
  return test_input(trial, key, kind, type->bits);
}
