/* Memory as bytes, each with the set of what a load may see. Every access, whoever makes it, passes
 * oracle_memory_access(). */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_ACCESSES = 300, MAX_ACCESS_SIZE = 256 };

/* ---- Contents ---- */

const Byte *oracle_memory_find(const Memory *memory, Place place) {
  VEC_EACH (byte, memory)
    if (same_place(byte->place, place)) return byte;
  return NULL;
}

static uint32_t shift_of(const Machine *m, uint32_t byte, uint32_t lane_size) {
  return 8 * (m->code->survey->big_endian ? lane_size - 1 - byte % lane_size : byte % lane_size);
}

/* It has one byte of the address, and all of it in the next lane but one. */
static Set fragment_of(Machine *m, Datum pointer, uint32_t index) {
  if (pointer.poison) return set_of(m->in, POISON);
  pointer.bits[2] = pointer.bits[0];
  pointer.bits[0] = pointer.bits[0] >> shift_of(m, index, POINTER_BYTES) & UINT8_MAX;
  pointer.origin.fragment = (uint8_t)(index + 1);
  return set_of(m->in, pointer);
}

static Datum pointer_in(Datum fragment) {
  fragment.origin.fragment = 0;
  return (Datum){.bits = {fragment.bits[2]}, .origin = fragment.origin};
}

static Set initial_byte(Machine *m, Place place) {
  if (is_local(place.block)) return m->in->undef_byte;
  if (place.block != m->code->survey->link) return input_byte(m->in, INPUT_BYTE, place_key(place));
  return fragment_of(m, oracle_pointer_input(m, MAX_PARAMETERS), (uint32_t)place.offset);
}

/* Where the outside is taken to give no undef, that includes undef which it could have overwritten. */
Set oracle_memory_get(Machine *m, Place place) {
  const Byte *byte = oracle_memory_find(&m->out->memory, place);
  Set content = byte ? byte->content : initial_byte(m, place);
  bool is_shared = !is_local(place.block) || m->escaped >> place.block & 1;
  bool was_lent = is_shared && (byte ? byte->lendings : 0) < m->lendings;
  give_up_if(m, content.count > 1 && was_lent && !m->in->options.outside_undef);
  return content;
}

void oracle_memory_set(Machine *m, Place place, Set content) {
  Memory *memory = &m->out->memory;
  Set old = m->code->survey->has_invariant_load ? oracle_memory_get(m, place) : (Set){0};
  Byte *byte = (Byte *)oracle_memory_find(memory, place);
  if (!byte) {
    VEC_PUSH(m->in->scratch, memory, (Byte){.place = place});
    byte = &VEC_LAST(memory);
  }
  byte->content = content;
  byte->lendings = m->lendings;
  if (old.count) oracle_aliasing_note_write(m, byte, old);
  m->in->work++;
}

/* ---- Accesses ---- */

/* LangRef, 'captures(...)': the provenance may not outlive the call, or only for reading. */
static bool lacks_provenance(const Access *a) {
  return a->pointer.origin.lost & (a->writes ? CAPTURE_PROVENANCE : CAPTURE_READ_PROVENANCE);
}

/* Why the pointer gives no such access, or NULL. */
static const char *fault_of(Machine *m, const Access *a) {
  uint32_t block = a->pointer.origin.block;
  if (a->pointer.poison) return "access through poison";
  if (oracle_block_is_dead(m, block)) return "access to a dead object";
  if (!oracle_pointer_is_inside(m, a->pointer, a->size)) return "access out of bounds";
  if (a->writes && oracle_block_is_read_only(m, block)) return "write to read-only memory";
  if (lacks_provenance(a)) return "access through a pointer that was not captured";
  return a->pointer.origin.address_only ? "access through an address from ptrtoaddr" : NULL;
}

/* An integer may stand for any object whose provenance is out, and a volatile access may go anywhere. */
static bool fault_is_certain(Machine *m, const Access *a) {
  Origin origin = a->pointer.origin;
  if (a->pointer.poison) return true;
  if (a->is_volatile) return false;
  if (is_local(origin.block) && !a->writes && oracle_block_local(m, origin.block)->freed) return a->by == BY_FUNCTION;
  if (!origin.from_integer) return true;
  bool has_name = origin.block >= FIRST_VARIABLE && !is_local(origin.block);
  bool may_be_exposed = has_name || m->escaped >> origin.block & 1 || m->code->has_ptrtoint; /* even by a later one */
  return origin.address_only && !is_source(m) && !may_be_exposed && oracle_pointer_is_inside(m, a->pointer, a->size);
}

bool oracle_memory_permits(Machine *m, const Access *a) { return !fault_of(m, a) && oracle_attributes_permit(m, a); }

static bool is_repetition(const Access *a, const Access *b) {
  return a->inst == b->inst && a->call == b->call && same_place(a->place, b->place) && a->size == b->size &&
         a->writes == b->writes && a->by == BY_FUNCTION && b->by == BY_FUNCTION &&
         a->pointer.origin.parameter == b->pointer.origin.parameter && a->argument == b->argument &&
         memcmp(a->scope_instances, b->scope_instances, sizeof a->scope_instances) == 0;
}

static void log_access(Machine *m, const Access *access) {
  Accesses *log = &m->out->accesses;
  m->in->work += 1 + log->count / 16;
  VEC_EACH (earlier, log)
    if (is_repetition(earlier, access)) {
      *earlier = *access;
      return;
    }
  give_up_if(m, log->count == MAX_ACCESSES);
  VEC_PUSH(m->in->scratch, log, *access);
}

bool oracle_memory_access(Machine *m, Access *a) {
  if (stopped(m)) return false;
  const char *fault = fault_of(m, a);
  give_up_if(m, fault && !fault_is_certain(m, a));
  undefined_if(m, fault, fault);
  if (stopped(m)) return false;
  undefined_if(m, !oracle_pointer_is_aligned(m, a->pointer, a->align), "misaligned access");

  give_up_if(m, a->size > MAX_ACCESS_SIZE);

  a->place = oracle_pointer_place(m, a->pointer);
  give_up_if(m, m->devices >> a->place.block & 1 && !a->is_volatile);
  a->time = ++m->time;
  a->call = m->frame_count > 1 ? m->calls : 0;
  a->iteration = m->iteration;
  memcpy(a->scope_instances, m->scope_instances, sizeof a->scope_instances);
  if (a->by == BY_CALLER) return !stopped(m);
  oracle_attributes_check(m, a);
  oracle_aliasing_check(m, a);
  oracle_thread_before_access(m, a);
  log_access(m, a);
  return !stopped(m);
}

Set oracle_memory_read_byte(Machine *m, const Access *access, uint32_t index) {
  Place place = place_plus(access->place, index);
  if (oracle_attributes_make_poison(m, access, place) || oracle_aliasing_makes_poison(m, access, place))
    return set_of(m->in, POISON);
  return oracle_thread_read(m, access, place, oracle_memory_get(m, place));
}

/* A pointer is read back only from the bytes of one pointer. */
static Datum join_pointer(Machine *m, const Set bytes[POINTER_BYTES]) {
  Datum pointer = pointer_in(bytes[0].items[0]);
  for (uint32_t i = 0; i < POINTER_BYTES; i++)
    if (bytes[i].count == 1 && bytes[i].items[0].poison) return POISON;
  for (uint32_t i = 0; i < POINTER_BYTES; i++) {
    Datum part = pointer_in(bytes[i].items[0]);
    give_up_if(m, bytes[i].count > 1 || bytes[i].items[0].origin.fragment != i + 1);
    give_up_if(m, memcmp(&part, &pointer, sizeof part) != 0);
  }
  return stopped(m) ? POISON : pointer;
}

Datum oracle_memory_read_pointer(Machine *m, const Access *access) {
  Set bytes[POINTER_BYTES];
  for (uint32_t i = 0; i < POINTER_BYTES; i++)
    bytes[i] = oracle_memory_read_byte(m, access, i);
  return join_pointer(m, bytes);
}

Datum oracle_memory_get_pointer(Machine *m, Place place) {
  Set bytes[POINTER_BYTES];
  for (uint32_t i = 0; i < POINTER_BYTES; i++)
    bytes[i] = oracle_memory_get(m, place_plus(place, i));
  return join_pointer(m, bytes);
}

static void add_byte(const Machine *m, Datum *value, const Datum *byte, uint32_t index, uint32_t lane_size) {
  value->bits[index / lane_size] |= byte->bits[0] << shift_of(m, index, lane_size);
  value->poison |= byte->poison << index / lane_size;
}

/* Only one of the bytes may be a set: with more, it would matter which of them vary together. */
Set oracle_memory_read(Machine *m, const Access *access, const Type *type) {
  if (type->kind == TYPE_POINTER) return set_of(m->in, oracle_memory_read_pointer(m, access));
  uint32_t lane_size = access->size / type->lane_count, varying_index = 0;
  Set varying = {m->in->undef_byte.items, 1};
  Datum fixed = {0};
  for (uint32_t i = 0; i < access->size; i++) {
    Set byte = oracle_memory_read_byte(m, access, i);
    give_up_if(m, byte.items[0].origin.fragment || (byte.count > 1 && varying.count > 1));
    if (access->size == 1) return byte;
    if (byte.count == 1) {
      add_byte(m, &fixed, byte.items, i, lane_size);
      continue;
    }
    varying = byte;
    varying_index = i;
  }
  SetBuilder values = set_begin(m->in, varying.count);
  m->in->work += varying.count / 16;
  for (uint32_t i = 0; i < varying.count && !stopped(m); i++) {
    Datum value = fixed;
    add_byte(m, &value, &varying.items[i], varying_index, lane_size);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
      if (value.poison >> lane & 1) value.bits[lane] = 0;
    if (value.poison)
      set_include(m->in, &values, &value);
    else
      values.items[values.count++] = value; /* it is as distinct as its byte */
  }
  return set_end(values);
}

void oracle_memory_write_pointer(Machine *m, const Access *access, Datum pointer) {
  oracle_pointer_escape(m, pointer);
  for (uint32_t i = 0; i < POINTER_BYTES; i++)
    oracle_memory_set(m, place_plus(access->place, i), fragment_of(m, pointer, i));
}

void oracle_memory_write(Machine *m, const Access *access, const Type *type, Set value) {
  if (type->kind == TYPE_POINTER) {
    give_up_if(m, value.count > 1);
    oracle_memory_write_pointer(m, access, value.items[0]);
    return;
  }
  if (access->size == 1) {
    oracle_memory_set(m, access->place, value);
    return;
  }
  uint32_t lane_size = access->size / type->lane_count, varying = 0;
  for (uint32_t i = 0; i < access->size && !stopped(m); i++) {
    SetBuilder byte = set_begin(m->in, value.count);
    for (const Datum *v = value.items; v < value.items + value.count; v++) {
      give_up_if(m, is_local(v->origin.block));
      set_include(m->in, &byte,
                  &(Datum){.bits = {v->bits[i / lane_size] >> shift_of(m, i, lane_size) & UINT8_MAX},
                           .poison = v->poison >> i / lane_size & 1});
    }
    varying += byte.count > 1;
    give_up_if(m, varying > 1);
    oracle_memory_set(m, place_plus(access->place, i), set_end(byte));
  }
}

/* ---- What the caller finds ---- */

static Set observe_fragment(Machine *m, Datum fragment) {
  Datum pointer = pointer_in(fragment);
  oracle_attributes_capture_address(m, pointer, true);
  Datum observed = oracle_pointer_observe(m, pointer);
  if (!is_local(observed.origin.block)) observed.bits[0] = fragment.bits[0];
  return set_of(m->in, observed);
}

void oracle_memory_observe(Machine *m) {
  Memory *memory = &m->out->memory;
  uint32_t link = m->code->survey->link;
  for (Place place = {link, 0}; link && place.offset < POINTER_BYTES; place.offset++)
    if (!oracle_memory_find(memory, place))
      VEC_PUSH(m->in->scratch, memory, (Byte){.place = place, .content = initial_byte(m, place)});
  VEC_EACH (byte, memory)
    if (!is_local(byte->place.block) && byte->content.items[0].origin.fragment)
      byte->content = observe_fragment(m, byte->content.items[0]);
}

static Set final_byte(Inputs *in, const Memory *memory, Place place) {
  const Byte *byte = oracle_memory_find(memory, place);
  return byte ? byte->content : input_byte(in, INPUT_BYTE, place_key(place));
}

bool oracle_memory_allows(Inputs *in, const Outcome *source, const Outcome *target) {
  if (target->freed & ~source->freed) return false;
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (byte, side == SIDE_SOURCE ? &source->memory : &target->memory) {
      if (is_local(byte->place.block) || source->freed >> byte->place.block & 1) continue;
      Set wanted = final_byte(in, &source->memory, byte->place);
      if (!set_allows(in, wanted, final_byte(in, &target->memory, byte->place))) return false;
    }
  return true;
}
