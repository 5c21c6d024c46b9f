/* Each byte has three values: what the outside put there, and what each side has written over that. */
#include "ir/sem/memory/blocks.h"
#include "support/util.h"
#include "validator/testgen/machine.h"

enum { CHUNK_BYTES = 16, LONGEST_RANGE = 1 << 14 };

typedef enum {
  BYTE_IS_SET = 1,
  BYTE_IS_POISON = 2,
  BYTE_OF_ADDRESS = 4,
  BYTE_OF_NUMBER = 8, /* the outside gave it as an integer or a float */
} TestByteFlag;

typedef struct {
  uint8_t value, flags;
  uint16_t origin;
} TestByte;

typedef struct {
  TestByte given, written[SIDE_COUNT];
} TestCell;

/* A range within one block. */
typedef struct {
  TestBlock *block;
  int64_t offset;
} TestPlace;

int64_t test_offset_of(const TestTrial *trial, uint64_t address) { return sign_extended(address, trial->offset_bits); }

static void describe_global(const TestTrial *trial, TestBlock *block) {
  const Pair *pair = trial->world->pair;
  uint32_t index = block->canonical >= FIRST_SEALED ? block->canonical - FIRST_SEALED : block->canonical - 1;
  if (block->canonical >= FIRST_LOCAL || index >= pair->global_count) return;
  block->global = pair->globals[index];
  const GlobalSide *side = &block->global->sides[block->global->sides[SIDE_SOURCE].present ? SIDE_SOURCE : SIDE_TARGET];
  if (side->definition != DEFINITION_NONE || side->size) block->size = (int64_t)side->size;
  block->is_visible = !side->constant;
}

TestBlock *test_block(TestTrial *trial, uint32_t number) {
  TestBlock *block = map_get_pointer(&trial->blocks, number);
  if (block) return block;
  block = ARENA_NEW(&trial->scratch, TestBlock);
  *block = (TestBlock){.canonical = number, .size = number && number < FIRST_SEALED ? -1 : 0, .is_visible = true};
  describe_global(trial, block);
  map_put_pointer(trial->arena, &trial->blocks, number, block);
  VEC_PUSH(trial->arena, &trial->block_list, block);
  return block;
}

Datum test_new_local(TestTrial *trial, int64_t size, bool is_private) {
  uint32_t number = FIRST_LOCAL + trial->next_local++ % FIRST_LOCAL;
  *test_block(trial, number) =
      (TestBlock){.canonical = number, .size = size, .is_visible = !is_private, .is_private = is_private};
  return (Datum){.bits = test_base(trial, number), .is_address = true};
}

void test_note_address(TestMachine *m, uint64_t address) {
  TestTrial *trial = m->trial;
  int64_t offset = test_offset_of(trial, address);
  TestBlock *block = test_block(trial, test_block_of(trial, address));
  if (offset < block->lowest) block->lowest = offset;
  if (offset > block->highest && m->side == SIDE_SOURCE) block->highest = offset;
}

static TestPlace place_of(TestTrial *trial, uint64_t address) {
  TestBlock *block = test_block(trial, test_block_of(trial, address));
  return (TestPlace){test_block(trial, block->canonical), test_offset_of(trial, address)};
}

static uint64_t key_at(TestPlace place, int64_t offset) {
  return (uint64_t)place.block->epoch << 48 ^ (uint64_t)place.block->canonical << 32 ^ (uint32_t)offset;
}

static TestCell *cell_at(TestTrial *trial, TestPlace place, uint64_t index) {
  int64_t offset = place.offset + (int64_t)index;
  uint64_t key = key_at(place, offset & -CHUNK_BYTES);
  TestCell *chunk = map_get_pointer(&trial->chunks, key);
  if (!chunk) {
    chunk = ARENA_ARRAY(&trial->scratch, TestCell, CHUNK_BYTES);
    map_put_pointer(trial->arena, &trial->chunks, key, chunk);
  }
  return &chunk[offset & (CHUNK_BYTES - 1)];
}

static TestCell *next_cell(TestTrial *trial, TestPlace place, uint64_t index, TestCell *previous) {
  return index && (place.offset + (int64_t)index) & (CHUNK_BYTES - 1) ? previous + 1 : cell_at(trial, place, index);
}

static TestByte byte_of(const TestCell *cell, Side side) {
  return cell->written[side].flags ? cell->written[side] : cell->given;
}

/* A block of the outside need not be much larger than the source has it be. That also ends a target that runs away. */
static int64_t limit_for(const TestMachine *m, const TestBlock *block) {
  enum { SLACK = 256 };
  return block->size < 0 && m->side == SIDE_TARGET ? block->highest + SLACK : block->size;
}

static bool check_access(TestMachine *m, Datum pointer, uint64_t size, uint64_t align, TestPlace *place) {
  TestTrial *trial = m->trial;
  *place = place_of(trial, pointer.bits);
  int64_t limit = limit_for(m, place->block);
  bool is_outside = (place->block->size >= 0 && place->offset < 0) ||
                    (limit >= 0 && (size > (uint64_t)limit || place->offset > limit - (int64_t)size));
  if (pointer.is_poison || is_outside || pointer.bits & (align - 1))
    test_stop(m, TEST_UNDEFINED);
  else if (size > LONGEST_RANGE)
    test_stop(m, TEST_GAVE_UP);
  if (m->status != TEST_RUNS) return false;
  trial->work += size / 4;
  test_note_address(m, pointer.bits);
  test_note_address(m, pointer.bits + size);
  return true;
}

static uint32_t byte_shift(const TestTrial *trial, uint32_t index, uint32_t size) {
  return 8 * (trial->world->pair->big_endian ? size - 1 - index : index);
}

static TestByte slice(const TestTrial *trial, Datum datum, uint32_t index, uint32_t size) {
  int flags = BYTE_IS_SET | (datum.is_poison ? BYTE_IS_POISON : 0) | (datum.is_address ? BYTE_OF_ADDRESS : 0);
  return (TestByte){(uint8_t)(datum.bits >> byte_shift(trial, index, size)), (uint8_t)flags, datum.origins[0]};
}

static TestByte byte_of_initializer(TestMachine *m, const Initializer *initializer, uint64_t offset) {
  for (const Patch *patch = initializer->patches; patch < initializer->patches + initializer->patch_count; patch++) {
    if (offset < patch->offset || offset >= patch->offset + patch->size) continue;
    if (!patch->value || patch->size > sizeof(uint64_t)) return (TestByte){.flags = BYTE_IS_SET | BYTE_IS_POISON};
    return slice(m->trial, *test_constant(m, patch->value), (uint32_t)(offset - patch->offset), (uint32_t)patch->size);
  }
  return (TestByte){.value = initializer->bytes ? initializer->bytes[offset] : 0, .flags = BYTE_IS_SET};
}

/* Up to eight bytes. Those that nobody has given yet are drawn, as one input. */
static void read_bytes(TestMachine *m, TestPlace place, uint32_t size, TestInputKind kind, TestByte *bytes) {
  TestTrial *trial = m->trial;
  const Initializer *initializer = place.block->global ? place.block->global->sides[m->side].initializer : NULL;
  TestCell *cell = NULL;
  Datum drawn;
  bool has_drawn = false;
  for (uint32_t i = 0; i < size; i++) {
    cell = next_cell(trial, place, i, cell);
    bytes[i] = initializer ? byte_of_initializer(m, initializer, (uint64_t)place.offset + i) : byte_of(cell, m->side);
    if (bytes[i].flags) continue;
    if (place.block->is_private) {
      bytes[i].flags = BYTE_IS_SET | BYTE_IS_POISON;
      continue;
    }
    if (!has_drawn) drawn = test_input(trial, key_at(place, place.offset), kind, 8 * size);
    has_drawn = true;
    cell->given = slice(trial, drawn, i, size);
    if (kind == TEST_INTEGER || kind == TEST_FLOAT) cell->given.flags |= BYTE_OF_NUMBER;
    if (kind == TEST_POINTER) cell->given.flags |= BYTE_OF_ADDRESS;
    bytes[i] = cell->given;
  }
}

static Datum join(const TestTrial *trial, const TestByte *bytes, uint32_t size, uint32_t *flags) {
  Datum datum = {.origins = {bytes[0].origin}};
  *flags = 0;
  for (uint32_t i = 0; i < size; i++) {
    datum.bits |= (uint64_t)bytes[i].value << byte_shift(trial, i, size);
    *flags |= bytes[i].flags;
    if (bytes[i].origin != bytes[0].origin) datum.origins[1] = bytes[i].origin;
  }
  datum.is_poison = *flags & BYTE_IS_POISON;
  datum.is_address = *flags & BYTE_OF_ADDRESS;
  return datum;
}

static bool lies_in_whole_bytes(TestMachine *m, const Type *type) {
  for (uint32_t i = 0; i < type->lane_count; i++)
    if (type->lanes[i].span > sizeof(uint64_t) || (type->kind == TYPE_VECTOR && type->lanes[i].type->bits % 8))
      test_stop(m, TEST_GAVE_UP);
  return m->status == TEST_RUNS;
}

void test_load(TestMachine *m, Datum pointer, const Type *type, uint64_t align, Datum *lanes) {
  TestPlace place;
  if (!lies_in_whole_bytes(m, type) || !check_access(m, pointer, type->store_size, align, &place)) return;
  for (uint32_t i = 0; i < type->lane_count; i++) {
    const LaneType *lane = &type->lanes[i];
    TypeKind kind = lane->type->kind;
    TestByte bytes[sizeof(uint64_t)];
    read_bytes(m, (TestPlace){place.block, place.offset + (int64_t)lane->offset}, lane->span,
               kind == TYPE_POINTER ? TEST_POINTER
               : kind == TYPE_FLOAT ? TEST_FLOAT
                                    : TEST_INTEGER,
               bytes);
    uint32_t flags;
    lanes[i] = join(m->trial, bytes, lane->span, &flags);
    lanes[i].bits &= low_mask(lane->type->bits);
    if (!lanes[i].origins[1]) lanes[i].origins[1] = pointer.origins[1];
    /* No counterexample may read the outside's bytes both as a pointer and as a number. */
    if (kind == TYPE_POINTER && flags & BYTE_OF_NUMBER) test_stop(m, TEST_GAVE_UP);
    lanes[i].is_address = kind == TYPE_POINTER ? lanes[i].bits != 0 : lanes[i].is_address;
  }
}

Datum test_load_byte(TestMachine *m, Datum pointer) {
  TestPlace place;
  TestByte byte = {0};
  if (check_access(m, pointer, 1, 1, &place)) read_bytes(m, place, 1, TEST_INTEGER, &byte);
  return join(m->trial, &byte, 1, &(uint32_t){0});
}

static bool check_write(TestMachine *m, Datum pointer, uint64_t size, uint64_t align, TestPlace *place) {
  if (!check_access(m, pointer, size, align, place)) return false;
  if (place->block->global && !place->block->is_visible) test_stop(m, TEST_UNDEFINED);
  if (!place->block->is_private) VEC_PUSH(m->trial->arena, &m->trial->writes, (TestWrite){pointer.bits, size});
  return m->status == TEST_RUNS;
}

void test_store(TestMachine *m, Datum pointer, const Type *type, uint64_t align, const Datum *lanes) {
  TestPlace place;
  if (!lies_in_whole_bytes(m, type) || !check_write(m, pointer, type->store_size, align, &place)) return;
  for (uint32_t i = 0; i < type->lane_count; i++) {
    TestPlace start = {place.block, place.offset + (int64_t)type->lanes[i].offset};
    TestCell *cell = NULL;
    for (uint32_t k = 0; k < type->lanes[i].span; k++) {
      cell = next_cell(m->trial, start, k, cell);
      cell->written[m->side] = slice(m->trial, lanes[i], k, type->lanes[i].span);
    }
  }
}

static void write_bytes(TestMachine *m, TestPlace place, const TestByte *bytes, uint64_t stride, uint64_t size) {
  TestCell *cell = NULL;
  for (uint64_t i = 0; i < size; i++) {
    cell = next_cell(m->trial, place, i, cell);
    cell->written[m->side] = bytes[i * stride];
  }
}

void test_copy(TestMachine *m, Datum to, Datum from, uint64_t size) {
  TestPlace source, destination;
  if (!size || !check_access(m, from, size, 1, &source) || !check_write(m, to, size, 1, &destination)) return;
  TestByte *bytes = ARENA_ARRAY(&m->trial->scratch, TestByte, size);
  uint32_t word = m->trial->offset_bits / 4;
  for (uint64_t done = 0; done < size; done += word)
    read_bytes(m, (TestPlace){source.block, source.offset + (int64_t)done}, (uint32_t)min_u64(word, size - done),
               TEST_BYTES, bytes + done);
  write_bytes(m, destination, bytes, 1, size);
}

void test_fill(TestMachine *m, Datum to, Datum byte, uint64_t size) {
  TestPlace place;
  TestByte value = slice(m->trial, byte, 0, 1);
  if (size && check_write(m, to, size, 1, &place)) write_bytes(m, place, &value, 0, size);
}

/* ---- Comparing the sides ---- */

/* From here on the target's local is the source's, and a callee may write it. */
static void pair_locals(TestTrial *trial, TestBlock *source, TestBlock *target) {
  uint64_t size = min_u64(min_u64((uint64_t)source->size, (uint64_t)target->size), LONGEST_RANGE);
  TestCell *from = NULL, *to = NULL;
  for (uint64_t i = 0; i < size; i++) {
    from = next_cell(trial, (TestPlace){target, 0}, i, from);
    to = next_cell(trial, (TestPlace){source, 0}, i, to);
    /* What the source has left undefined, a callee may fill in. */
    if (to->written[SIDE_SOURCE].flags)
      to->written[SIDE_TARGET] = from->written[SIDE_TARGET].flags ? from->written[SIDE_TARGET]
                                                                  : (TestByte){.flags = BYTE_IS_SET | BYTE_IS_POISON};
  }
  trial->work += size / 4;
  target->canonical = source->canonical;
  source->is_private = target->is_private = false;
  VEC_PUSH(trial->arena, &trial->writes, (TestWrite){test_base(trial, source->canonical), size});
}

bool test_data_agree(TestTrial *trial, Datum source, Datum target) {
  if (source.is_poison || target.is_poison) return source.is_poison;
  if (source.bits == target.bits || !source.is_address || !target.is_address) return source.bits == target.bits;
  TestPlace a = place_of(trial, source.bits), b = place_of(trial, target.bits);
  if (a.block->is_private && b.block->is_private) pair_locals(trial, a.block, b.block);
  return a.offset == b.offset && a.block->canonical == b.block->canonical;
}

void test_capture(TestTrial *trial, Datum pointer) {
  TestBlock *block = place_of(trial, pointer.bits).block;
  if (pointer.is_address && block->canonical >= FIRST_LOCAL && !block->is_private) block->is_visible = true;
}

static Datum peek(TestTrial *trial, TestPlace place, Side side, uint32_t size, uint32_t *flags) {
  TestByte bytes[sizeof(uint64_t)] = {0};
  for (uint32_t i = 0; i < size; i++)
    bytes[i] = byte_of(cell_at(trial, place, i), side);
  return join(trial, bytes, size, flags);
}

/* A byte that only one side has written, and nobody has read, may have held something else. */
static bool range_agrees(TestTrial *trial, TestWrite write) {
  TestPlace place = place_of(trial, write.address);
  uint32_t word = trial->offset_bits / 4;
  for (int64_t end = place.offset + (int64_t)write.size; place.offset < end; place.offset++) {
    const TestCell *cell = cell_at(trial, place, 0);
    TestByte source = byte_of(cell, SIDE_SOURCE), target = byte_of(cell, SIDE_TARGET);
    if (source.flags & BYTE_IS_POISON) continue;
    if (source.flags & target.flags & BYTE_OF_ADDRESS && place.offset % word == 0) {
      uint32_t flags;
      Datum before = peek(trial, place, SIDE_SOURCE, word, &flags),
            after = peek(trial, place, SIDE_TARGET, word, &flags);
      if (!test_data_agree(trial, before, after)) return false;
      test_capture(trial, before);
      place.offset += word - 1;
    } else if (source.value != target.value || (source.flags ^ target.flags) & (BYTE_IS_SET | BYTE_IS_POISON)) {
      return false;
    }
  }
  return true;
}

bool test_memories_agree(TestTrial *trial) {
  while (trial->writes.count) {
    TestWrite write = VEC_POP(&trial->writes);
    trial->work += write.size;
    if (!range_agrees(trial, write)) return false;
  }
  return true;
}
