/* The memory that a counterexample starts with. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ir/sem/memory/blocks.h"
#include "support/hash.h"
#include "support/json.h"
#include "validator/witness/printer.h"

enum { MOST_BLOCKS = 64, MOST_ENTRIES = 64, MOST_ZEROS_LISTED = 4 };

typedef struct {
  int64_t offset;
  uint32_t size;
  const char *text;
  bool is_zero;
} MemoryEntry;

typedef VEC(MemoryEntry) MemoryEntries;

static const Type *pointer_type_for(WitnessPrinter *n, Term block, bool *addressed) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (external, &n->runs[side]->addressed)
      if ((*addressed = model_eval(n->choices, external->block) == block)) return external->type;
  return NULL;
}

static const char *about_block(WitnessPrinter *n, Term block) {
  Exec *x = &n->runs[SIDE_SOURCE]->exec;
  bool addressed = false;
  const Type *type = pointer_type_for(n, block, &addressed);
  uint32_t bits = x->world->offset_bits;
  const Type widest = {.kind = TYPE_POINTER, .bits = bits, .index_bits = bits};
  if (!type) type = &widest;
  Place place = {.block = block, .local = NO_LOCAL};
  const char *text = arena_printf(n->arena, "%" PRIu64 " bytes", words_number(n, block_size(x, &place, type)));
  uint64_t address = words_number(n, external_base(x->world, block, type)), misalignment = address % 64;
  if (addressed)
    text = arena_printf(n->arena, "%s at address 0x%" PRIx64, text, address);
  else if (misalignment)
    text = arena_printf(n->arena, "%s, aligned to %" PRIu64, text, misalignment & -misalignment);
  if (!model_holds(n->choices, external_starts_alive(x->world, block)))
    return arena_printf(n->arena, "%s, freed", text);
  return model_holds(n->choices, block_is_writable(x, &place)) ? text : arena_printf(n->arena, "%s, read-only", text);
}

static int by_offset(const void *a, const void *b) {
  const MemoryEntry *x = a, *y = b;
  if (x->offset != y->offset) return x->offset < y->offset ? -1 : 1;
  return x->size != y->size ? (x->size > y->size ? -1 : 1) : strcmp(x->text, y->text);
}

static void sort_entries(MemoryEntries *entries) {
  if (entries->count) qsort(entries->items, entries->count, sizeof *entries->items, by_offset);
}

/* The bytes of the block for which the replay's inputs have that flag set. It has its name from ir/sem/outside.c. */
static MemoryEntries flagged_bytes(WitnessPrinter *n, Term block, const char *flag, const char *text) {
  Smt *s = n->smt;
  uint32_t count;
  const ModelEntry *inputs = model_entries(n->runs[SIDE_SOURCE]->exec.world->modes.replay->inputs, &count);
  MemoryEntries bytes = {0};
  for (const ModelEntry *input = inputs; input < inputs + count; input++) {
    if (smt_op(s, input->key) != OP_APPLY || strcmp(smt_var_info(s, input->key)->name, flag) != 0) continue;
    bool is_initial = !words_number(n, smt_arg(s, input->key, 0));
    if (is_initial && smt_arg(s, input->key, 1) == block && words_number(n, input->value))
      VEC_PUSH(n->arena, &bytes, (MemoryEntry){words_signed_number(n, smt_arg(s, input->key, 2)), 1, text, false});
  }
  sort_entries(&bytes);
  return bytes;
}

static void add_runs_of_bytes(WitnessPrinter *n, MemoryEntries *entries, const MemoryEntries *bytes) {
  for (uint32_t i = 0, size = 0; i < bytes->count; i += size) {
    const MemoryEntry *first = &bytes->items[i];
    for (size = 1; i + size < bytes->count; size++)
      if (first[size].offset != first->offset + size) break;
    const char *text = arena_printf(n->arena, "%u byte%s of %s", size, size == 1 ? "" : "s", first->text);
    VEC_PUSH(n->arena, entries, (MemoryEntry){first->offset, size, text, false});
  }
}

/* One poison byte makes a whole load poison. The other bytes have values, which a copy would keep. */
static void add_sound_bytes(WitnessPrinter *n, MemoryEntries *entries, const OutsideRead *read, const Map *is_poison) {
  int64_t start = words_signed_number(n, read->offset);
  bool big_endian = n->runs[SIDE_SOURCE]->exec.pair->big_endian;
  for (uint32_t first = 0, size = 0; first < read->size; first += size + 1) {
    for (size = 0; first + size < read->size && !map_get(is_poison, (uint64_t)start + first + size);)
      size++;
    if (!size) continue;
    uint32_t low_byte = big_endian ? read->size - first - size : first;
    Term bits = smt_extract(n->smt, read->value.bits, 8 * low_byte, 8 * size);
    const char *text = arena_printf(n->arena, "i%u %s", 8 * size, words_for_integer(n, bits));
    VEC_PUSH(n->arena, entries, (MemoryEntry){start + first, size, text, !words_number(n, bits)});
  }
}

static bool has_poison_byte(const Map *is_poison, int64_t offset, uint32_t size) {
  for (uint32_t i = 0; i < size; i++)
    if (map_get(is_poison, (uint64_t)offset + i)) return true;
  return false;
}

static void add_read(WitnessPrinter *n, Side side, MemoryEntries *entries, const OutsideRead *read,
                     const Map *is_poison) {
  int64_t offset = words_signed_number(n, read->offset);
  if (has_poison_byte(is_poison, offset, read->size)) {
    if (!read->pointer) add_sound_bytes(n, entries, read, is_poison);
    return;
  }
  bool is_plain =
      !read->pointer && smt_is_const(n->smt, read->value.bits) && !model_holds(n->choices, read->value.poison);
  bool is_zero = is_plain && !words_number(n, read->value.bits);
  VEC_PUSH(n->arena, entries, (MemoryEntry){offset, read->size, words_for_read(n, side, read), is_zero});
}

/* A copy moves poison and undef bytes without any load that would show them. */
static MemoryEntries entries_of_block(WitnessPrinter *n, Term block) {
  MemoryEntries entries = {0}, poison = flagged_bytes(n, block, "memory.poison", "poison");
  Map is_poison = {0}, is_loaded = {0}, seen = {0};
  VEC_EACH (byte, &poison)
    map_put(n->arena, &is_poison, (uint64_t)byte->offset, 1);
  add_runs_of_bytes(n, &entries, &poison);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (read, &n->runs[side]->outside_reads) {
      if (words_number(n, read->event) || model_eval(n->choices, read->block) != block) continue;
      uint64_t offset = (uint64_t)words_signed_number(n, read->offset), key = hash_add(offset, read->size);
      if (!model_holds(n->choices, read->when) || map_get(&seen, key)) continue;
      map_put(n->arena, &seen, key, 1);
      for (uint32_t i = 0; i < read->size; i++)
        map_put(n->arena, &is_loaded, offset + i, 1);
      add_read(n, side, &entries, read, &is_poison);
    }
  MemoryEntries undef = flagged_bytes(n, block, "memory.undef", "undef"), only_copied = {0};
  VEC_EACH (byte, &undef)
    if (!map_get(&is_loaded, (uint64_t)byte->offset)) VEC_PUSH(n->arena, &only_copied, *byte);
  add_runs_of_bytes(n, &entries, &only_copied);
  sort_entries(&entries);
  return entries;
}

/* Where there are many zeros, one remark stands for them all. */
static json_t *describe_block(WitnessPrinter *n, Term block) {
  const char *name = words_for_block(n, SIDE_SOURCE, block), *about = about_block(n, block);
  MemoryEntries entries = entries_of_block(n, block);
  uint32_t zeros = 0, left_out = 0;
  VEC_EACH (entry, &entries)
    zeros += entry->is_zero;
  json_t *contents = json_array();
  VEC_EACH (entry, &entries) {
    bool is_repeated = entry > entries.items && by_offset(entry - 1, entry) == 0;
    if (is_repeated || (entry->is_zero && zeros > MOST_ZEROS_LISTED)) continue;
    if (json_array_size(contents) == MOST_ENTRIES)
      left_out++;
    else
      json_array_append_new(
          contents, json_pack("{sI so}", "offset", (json_int_t)entry->offset, "value", json_from_bytes(entry->text)));
  }
  if (left_out)
    about = arena_printf(n->arena, "%s; %u more values that are not zero follow these", about, left_out);
  else if (zeros > MOST_ZEROS_LISTED)
    about = arena_printf(n->arena, "%s; zeros%s", about, json_array_size(contents) ? " but for these" : "");
  return json_pack("{so so so}", "block", json_from_bytes(name), "about", json_from_bytes(about), "contents", contents);
}

json_t *witness_of_memory(WitnessPrinter *n) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (read, &n->runs[side]->outside_reads)
      if (n->blocks.count < MOST_BLOCKS && model_holds(n->choices, read->when)) words_for_block(n, side, read->block);
  json_t *memory = json_array();
  /* A block's contents can name further blocks. */
  for (uint32_t i = 0; i < n->blocks.count && i < MOST_BLOCKS; i++) {
    Term block = smt_const(n->smt, BLOCK_BITS, n->blocks.items[i]);
    const Global *global = block_global(n->runs[SIDE_SOURCE]->exec.world, block);
    if (global && block_global_side(&n->runs[SIDE_SOURCE]->exec, global)->function) continue;
    json_array_append_new(memory, describe_block(n, block));
  }
  return memory;
}
