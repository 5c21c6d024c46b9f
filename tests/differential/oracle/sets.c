/* A set holds all that a use of a value may see: one element, unless undef went into it. */
#include "support/util.h"
#include "tests/differential/oracle/inputs.h"

Set set_of(Inputs *in, Datum datum) { return (Set){arena_copy(in->scratch, &datum, sizeof datum), 1}; }

Set set_with_any_lane(Inputs *in, Set set, uint32_t lane, uint32_t width) {
  if (width > 8 || set.count << width > MAX_SET) {
    in->gave_up = true;
    return set;
  }
  uint32_t count = set.count << width;
  Datum *items = ARENA_ARRAY(in->scratch, Datum, count);
  for (uint32_t i = 0; i < count; i++) {
    items[i] = set.items[i >> width];
    items[i].bits[lane] = i & low_mask(width);
  }
  in->work += count / 8;
  return (Set){items, count};
}

SetBuilder set_begin(Inputs *in, uint32_t most) {
  return (SetBuilder){ARENA_ARRAY(in->scratch, Datum, min_u32(most, MAX_SET)), 0};
}

void set_include(Inputs *in, SetBuilder *builder, const Datum *datum) {
  in->work += builder->count / 16;
  for (const Datum *item = builder->items; item < builder->items + builder->count; item++)
    if (item->bits[0] == datum->bits[0] && memcmp(item, datum, sizeof *datum) == 0) return;
  in->gave_up |= builder->count == MAX_SET;
  if (builder->count < MAX_SET) builder->items[builder->count++] = *datum;
}

/* The source may put a local wherever its alignment allows, apart from other objects. */
static bool local_allows(const Datum *source, const Datum *target) {
  if (target->poison) return false;
  if (!is_local(target->origin.block)) return !source->origin.is_distinct || !target->origin.is_distinct;
  uint64_t alignment = min_u64(source->bits[1], target->bits[1]);
  return (source->bits[0] - target->bits[0]) % alignment == 0;
}

static bool datum_allows(const Datum *source, const Datum *target) {
  if (is_local(source->origin.block)) return local_allows(source, target);
  if (is_local(target->origin.block)) return source->poison;
  for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
    if (source->poison >> lane & 1) continue;
    if (target->poison >> lane & 1 || source->bits[lane] != target->bits[lane]) return false;
  }
  return true;
}

bool set_allows(Inputs *in, Set source, Set target) {
  if (source.items == target.items) return true;
  for (uint32_t t = 0; t < target.count; t++) {
    if (t < source.count && datum_allows(&source.items[t], &target.items[t])) continue;
    uint32_t s = 0;
    while (s < source.count && !datum_allows(&source.items[s], &target.items[t]))
      s++;
    in->work += s / 8;
    if (s < source.count) continue;
    in->gave_up |= source.count > 1 && is_local(target.items[t].origin.block); /* undef may be any address */
    return false;
  }
  return true;
}

uint64_t set_hash(uint64_t hash, Set set) {
  for (uint32_t i = 0; i < set.count; i++) {
    const Datum *datum = &set.items[i];
    uint64_t origin;
    memcpy(&origin, &datum->origin, sizeof origin);
    hash = hash_add(hash, datum->poison ^ origin << 4);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
      hash = hash_add(hash, datum->bits[lane]);
  }
  return hash_add(hash, set.count);
}
