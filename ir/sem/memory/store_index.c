#include "ir/sem/memory/store_index.h"

#include "ir/sem/run.h"
#include "support/hash.h"
#include "support/util.h"

enum { GRANULE = 16, LONGEST = 64, WORTH_INDEXING = 8 };

typedef VEC(const Mem *) MemVec;

struct StoreIndex {
  const Mem *last;
  const Mem *unindexed; /* the newest of the first few, which a read walks through */
  Term block;           /* NO_TERM where the writes go to various constant blocks */
  Term rest;
  Map granules; /* the writes that may touch each, oldest first */
};

static Term block_class(Smt *s, Term block) { return smt_is_const(s, block) ? NO_TERM : block; }

/* Keys may collide, which only adds candidates. */
static uint64_t granule_key(const Exec *x, Term block, uint64_t granule) {
  return hash_add(block, granule & low_mask(x->world->offset_bits) / GRANULE);
}

static uint64_t granule_count(uint64_t shift, uint64_t length) {
  return (shift % GRANULE + length + GRANULE - 1) / GRANULE;
}

void store_index_add(Exec *x, Mem *write) {
  uint64_t length;
  if (!smt_get_u64(x->smt, write->length, &length) || length > LONGEST) return;
  StoreIndex *store_index = write->previous->store_index;
  Term block = block_class(x->smt, write->at.block);
  if (store_index && store_index->last == write->previous && store_index->block == block &&
      store_index->rest == write->rest) {
    write->position = write->previous->position + 1;
  } else {
    store_index = ARENA_NEW(x->arena, StoreIndex);
    *store_index = (StoreIndex){.block = block, .rest = write->rest};
  }
  write->store_index = store_index;
  store_index->last = write;
  if (write->position < WORTH_INDEXING) {
    store_index->unindexed = write;
    return;
  }
  for (uint64_t i = 0; i < granule_count(write->shift, length); i++) {
    uint64_t key = granule_key(x, write->at.block, write->shift / GRANULE + i);
    MemVec *writes = map_get_pointer(&store_index->granules, key);
    if (!writes) map_put_pointer(x->arena, &store_index->granules, key, writes = ARENA_NEW(x->arena, MemVec));
    VEC_PUSH(x->arena, writes, write);
  }
}

static const Mem *newest_up_to(const MemVec *writes, uint32_t position) {
  uint32_t low = 0, high = writes ? writes->count : 0;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (writes->items[middle]->position <= position)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? writes->items[low - 1] : NULL;
}

const Mem *store_index_skip(Exec *x, const Mem *mem, const Query *query, Term rest, uint64_t shift) {
  const StoreIndex *store_index = mem->store_index;
  if (!store_index || mem->position < WORTH_INDEXING || store_index->rest != rest ||
      store_index->block != block_class(x->smt, query->at.block))
    return mem;
  const Mem *found = store_index->unindexed;
  for (uint64_t i = 0; i < granule_count(shift, query->size); i++) {
    const Mem *write = newest_up_to(
        map_get_pointer(&store_index->granules, granule_key(x, query->at.block, shift / GRANULE + i)), mem->position);
    if (write && write->position > found->position) found = write;
  }
  return found;
}
