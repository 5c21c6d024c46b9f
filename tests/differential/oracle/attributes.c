/* LangRef, 'Parameter Attributes' and 'Function Attributes'. The same rules hold for the function and for each call,
 * whose declaration and call site are a frame each. noalias is in aliasing.c. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

/* ---- Values ---- */

static bool in_ranges(RangeList list, uint64_t bits, uint32_t width) {
  for (const Range *r = list.items; r < list.items + list.count; r++)
    if (((bits - r->low[0]) & low_mask(width)) < ((r->high[0] - r->low[0]) & low_mask(width))) return true;
  return !list.count;
}

static Datum restrict_integer(Machine *m, Datum datum, const Type *type, const ValueAttrs *attrs) {
  uint32_t width = type_scalar(type)->bits;
  give_up_if(m, is_local(datum.origin.block));
  for (uint32_t lane = 0; lane < type->lane_count; lane++) {
    uint64_t bits = datum.bits[lane];
    if (in_ranges(attrs->range, bits, width) && in_ranges(attrs->range_metadata, bits, width)) continue;
    datum.bits[lane] = 0;
    datum.poison |= 1u << lane;
    datum.origin = (Origin){0};
  }
  return datum;
}

static void require_dereferenceable(Machine *m, Datum pointer, uint64_t size) {
  if (!size) return;
  bool holds =
      !pointer.poison && oracle_pointer_is_inside(m, pointer, size) && !oracle_block_is_dead(m, pointer.origin.block);
  give_up_if(m, pointer.origin.lost || (pointer.origin.from_integer && (!holds || pointer.origin.address_only)));
  undefined_if(m, !holds, "not dereferenceable");
}

static Datum restrict_pointer(Machine *m, Datum pointer, const ValueAttrs *attrs) {
  if (!pointer.poison && attrs->flags & ATTR_NONNULL && oracle_pointer_is_null(m, pointer)) pointer = POISON;
  if (!pointer.poison && !oracle_pointer_is_aligned(m, pointer, attrs->align)) pointer = POISON;
  require_dereferenceable(m, pointer, attrs->dereferenceable);
  if (!attrs->dereferenceable_or_null) return pointer;
  doubt_if(m, pointer.poison);
  if (!pointer.poison && !oracle_pointer_is_null(m, pointer))
    require_dereferenceable(m, pointer, attrs->dereferenceable_or_null);
  return pointer;
}

Set oracle_attributes_apply(Machine *m, Set set, const Type *type, const ValueAttrs *attrs) {
  bool is_pointer = type->kind == TYPE_POINTER;
  if (stopped(m)) return set;
  if (is_pointer || attrs->range.count || attrs->range_metadata.count) {
    SetBuilder restricted = set_begin(m->in, set.count);
    for (const Datum *item = set.items; item < set.items + set.count; item++) {
      Datum datum = is_pointer ? restrict_pointer(m, *item, attrs) : restrict_integer(m, *item, type, attrs);
      set_include(m->in, &restricted, &datum);
    }
    set = set_end(restricted);
  }
  bool needs_one_value = attrs->flags & ATTR_NOUNDEF || attrs->dereferenceable;
  undefined_if(m, needs_one_value && !set_is_defined(set), "noundef");
  give_up_if(m, attrs->dereferenceable_or_null && set.count > 1);
  return set;
}

/* The call site's and the declaration's hold together: one's `noundef` makes UB of the other's poison. */
Set oracle_attributes_apply_both(Machine *m, Set set, const Type *type, const ValueAttrs *site,
                                 const ValueAttrs *declared) {
  set = oracle_attributes_apply(m, oracle_attributes_apply(m, set, type, site), type, declared);
  undefined_if(m, (site->flags & ATTR_NOUNDEF || site->dereferenceable) && !set_is_defined(set), "noundef");
  return set;
}

/* ---- Frames ---- */

Frame oracle_frame_of_function(const Function *function, const Set *arguments) {
  Frame frame = {.attrs = &function->attrs, .arguments = arguments, .count = function->param_count};
  for (uint32_t i = 0; i < frame.count; i++)
    frame.parameters[i] = &function->params[i].attrs;
  return frame;
}

Frame oracle_frame_of_call(const Inst *call, const Set *arguments) {
  Frame frame = {.attrs = &call->call->attrs, .arguments = arguments, .count = call->operand_count};
  for (uint32_t i = 0; i < frame.count; i++)
    frame.parameters[i] = &call->call->arg_attrs[i];
  return frame;
}

bool oracle_frames_have(const Machine *m, uint32_t flags) {
  for (uint32_t i = 0; i < m->frame_count; i++)
    if (m->frames[i].attrs->flags & flags) return true;
  return false;
}

bool oracle_frames_exclude(const Machine *m, uint32_t effects) {
  for (uint32_t i = 0; i < m->frame_count; i++)
    if (m->frames[i].attrs->excluded & effects) return true;
  return false;
}

uint32_t oracle_frame_parameter(uint32_t frame, const Access *access) {
  return frame == 0 ? access->pointer.origin.parameter : access->argument;
}

static const ValueAttrs *parameter_attrs(const Machine *m, uint32_t frame, const Access *access) {
  static const ValueAttrs none = {0};
  uint32_t parameter = oracle_frame_parameter(frame, access);
  return parameter ? m->frames[frame].parameters[parameter - 1] : &none;
}

/* ---- Accesses ---- */

enum { MAY_READ = 1, MAY_WRITE = 2, MAY_DO_BOTH = 3 };

static uint32_t rights_in(uint32_t excluded, Effect read, Effect write) {
  return (excluded & read ? 0u : MAY_READ) | (excluded & write ? 0u : MAY_WRITE);
}

static uint32_t argument_rights(const Frame *frame) {
  return rights_in(frame->attrs->excluded, EFFECT_READ_ARG, EFFECT_WRITE_ARG);
}

static uint32_t other_rights(const Frame *frame) {
  return rights_in(frame->attrs->excluded, EFFECT_READ_OTHER, EFFECT_WRITE_OTHER);
}

static bool is_own_alloca(const Machine *m, uint32_t frame, const Access *access) {
  const Local *local = oracle_block_local(m, access->pointer.origin.block);
  return frame == 0 && local && !local->on_heap;
}

/* memory(...), readonly, writeonly and readnone. */
static uint32_t rights_of(const Machine *m, uint32_t frame, const Access *access) {
  if (is_own_alloca(m, frame, access)) return MAY_DO_BOTH;
  const Frame *f = &m->frames[frame];
  uint32_t rights = oracle_frame_parameter(frame, access) ? argument_rights(f) : other_rights(f);
  uint32_t flags = parameter_attrs(m, frame, access)->flags;
  return rights & ((flags & ATTR_NOREAD ? 0u : MAY_READ) | (flags & ATTR_NOWRITE ? 0u : MAY_WRITE));
}

/* It is open whether memory(...) covers the function's own heap blocks, and whether a captured parameter is argmem. */
static bool location_is_open(const Machine *m, uint32_t frame, const Access *access) {
  const Frame *f = &m->frames[frame];
  Origin origin = access->pointer.origin;
  if (frame > 0 || is_own_alloca(m, frame, access)) return false;
  if (is_local(origin.block)) return other_rights(f) != MAY_DO_BOTH;
  return origin.parameter && (access->is_indirect || origin.from_integer) && argument_rights(f) != other_rights(f);
}

/* LangRef, 'call': with `tail`, the callee does not access the caller's allocas. */
static bool breaks_tail(const Machine *m, const Access *access) {
  return m->frame_count > 1 && access->inst && access->inst->flags & FLAG_TAIL && is_own_alloca(m, 0, access);
}

bool oracle_attributes_permit(const Machine *m, const Access *access) {
  for (uint32_t frame = 0; frame < m->frame_count; frame++)
    if (!(rights_of(m, frame, access) & (access->writes ? MAY_WRITE : MAY_READ)) || location_is_open(m, frame, access))
      return false;
  return !breaks_tail(m, access);
}

typedef enum { WRITTEN_NOT, WRITTEN_OTHERWISE, WRITTEN_THROUGH } Written;

/* Whether the byte has been written since the frame began, and through that parameter. */
static Written how_written(const Machine *m, uint32_t frame, uint32_t parameter, Place byte) {
  Written written = WRITTEN_NOT;
  VEC_EACH (a, &m->out->accesses) {
    bool is_own_attribute = a->is_implicit && (frame > 0 || a->by == BY_FUNCTION);
    if (!a->writes || is_own_attribute || (frame > 0 && a->call != m->calls) || !access_overlaps(a, byte, 1)) continue;
    if (oracle_frame_parameter(frame, a) == parameter) return WRITTEN_THROUGH;
    written = WRITTEN_OTHERWISE;
  }
  return written;
}

/* In the range of `initializes`, and not yet written through the parameter. */
static bool awaits_initialisation(const Machine *m, uint32_t frame, const Access *access, Place byte) {
  const ValueAttrs *attrs = parameter_attrs(m, frame, access);
  uint32_t parameter = oracle_frame_parameter(frame, access);
  for (uint32_t i = 0; i < attrs->initializes_count; i++) {
    int64_t offset = byte.offset - oracle_pointer_place(m, m->frames[frame].arguments[parameter - 1].items[0]).offset;
    if (offset >= attrs->initializes[i].begin && offset < attrs->initializes[i].end)
      return how_written(m, frame, parameter, byte) != WRITTEN_THROUGH;
  }
  return false;
}

/* A read that is ruled out altogether is UB, or else unobserved: LLVM speculates such loads. */
void oracle_attributes_check(Machine *m, const Access *access) {
  bool is_special = access->is_volatile || access->order != ORDER_NONE;
  undefined_if(m, breaks_tail(m, access), "a tail call accesses an alloca");
  for (uint32_t frame = 0; frame < m->frame_count; frame++) {
    uint32_t rights = rights_of(m, frame, access);
    give_up_if(m, location_is_open(m, frame, access));
    undefined_if(m, access->writes && !(rights & MAY_WRITE), "a write that an attribute rules out");
    doubt_if(m, !rights);
    give_up_if(m, !access->writes && is_special && !(rights & MAY_READ));
    doubt_if(m, (access->is_volatile || access->order > ORDER_UNORDERED) && rights != MAY_DO_BOTH);
    for (uint32_t i = 0; access->writes && is_special && i < access->size; i++)
      undefined_if(m, awaits_initialisation(m, frame, access, place_plus(access->place, i)),
                   "a volatile or atomic write initialises a byte");
  }
}

/* memory(write) and `initializes`: a byte that is read before it is written is poison. */
bool oracle_attributes_make_poison(Machine *m, const Access *read, Place byte) {
  for (uint32_t frame = 0; frame < m->frame_count; frame++) {
    if (awaits_initialisation(m, frame, read, byte)) return true;
    if (rights_of(m, frame, read) & MAY_READ) continue;
    Written written = how_written(m, frame, oracle_frame_parameter(frame, read), byte);
    give_up_if(m, written == WRITTEN_OTHERWISE);
    if (written == WRITTEN_NOT) return true;
  }
  return false;
}

/* A look at the address is a capture only if something depends on it. `is_certain` says that the outside sees it. */
void oracle_attributes_capture_address(Machine *m, Datum pointer, bool is_certain) {
  uint32_t lost = pointer.origin.lost, parameter = pointer.origin.parameter;
  if (parameter && m->frame_count) lost |= m->frames[0].parameters[parameter - 1]->uncaptured;
  if (!(lost & CAPTURE_ADDRESS)) return;
  doubt_if(m, true);
  undefined_if(m, is_certain && pointer.origin.block, "an address is captured against captures(...)");
}

/* ---- Entry and exit ---- */

static Access implicit_write(const Machine *m, uint32_t frame, uint32_t index, int64_t offset, uint64_t size) {
  return (Access){.pointer = oracle_pointer_plus(m->frames[frame].arguments[index].items[0], offset),
                  .size = (uint32_t)size,
                  .writes = true,
                  .is_implicit = true,
                  .by = frame ? BY_CALLEE : BY_FUNCTION,
                  .argument = frame ? index + 1 : 0};
}

/* `writable`: the dereferenceable bytes are loaded and stored back. */
void oracle_attributes_enter(Machine *m) {
  const Frame *frame = &m->frames[0];
  for (uint32_t i = 0; i < frame->count && !stopped(m); i++) {
    const ValueAttrs *attrs = frame->parameters[i];
    if (!(attrs->flags & ATTR_WRITABLE)) continue;
    uint64_t size = max_u64(attrs->dereferenceable, attrs->dereferenceable_or_null);
    if (!size || !frame->arguments[i].items[0].origin.block) continue;
    Access access = implicit_write(m, 0, i, 0, size);
    oracle_memory_access(m, &access);
  }
}

/* `initializes`: on return, undef is written to the bytes that were left out. */
static void finish_initialisation(Machine *m, uint32_t frame, uint32_t index) {
  const ValueAttrs *attrs = m->frames[frame].parameters[index];
  for (const ByteRange *r = attrs->initializes; r && r < attrs->initializes + attrs->initializes_count; r++)
    for (int64_t offset = r->begin; offset < r->end && !stopped(m); offset++) {
      Access access = implicit_write(m, frame, index, offset, 1);
      give_up_if(m, m->frames[frame].arguments[index].count > 1);
      if (how_written(m, frame, index + 1, oracle_pointer_place(m, access.pointer)) == WRITTEN_THROUGH) continue;
      give_up_if(m, !oracle_attributes_permit(m, &access));
      if (!oracle_memory_access(m, &access)) return;
      /* Undef is better than poison, and yet the attribute may be dropped. */
      give_up_if(m, is_source(m) && oracle_memory_get(m, access.place).items[0].poison);
      oracle_memory_set(m, access.place, m->in->undef_byte);
    }
}

/* dead_on_unwind and dead_on_return: what was written through the parameter becomes poison. */
static void kill_writes(Machine *m, uint32_t index) {
  bool is_writable = m->frames[0].parameters[index]->flags & ATTR_WRITABLE;
  VEC_EACH (access, &m->out->accesses) {
    if (!access->writes || oracle_frame_parameter(0, access) != index + 1) continue;
    give_up_if(m, access->is_implicit && !is_writable); /* it is open whether the undef of `initializes` counts */
    for (uint32_t i = 0; i < access->size; i++)
      oracle_memory_set(m, place_plus(access->place, i), set_of(m->in, POISON));
  }
}

/* The LangRef does not say what a false `returned` does, but a caller that relies on it gets another value. */
static void check_returned(Machine *m, Set argument, Set result) {
  give_up_if(m, !set_is_defined(argument) || !set_is_defined(result));
  if (stopped(m) || memcmp(argument.items, result.items, sizeof(Datum)) == 0) return;
  give_up_if(m, is_source(m) || argument.items[0].bits[0] == result.items[0].bits[0]);
  undefined_if(m, true, "another value than the `returned` parameter");
}

void oracle_attributes_leave(Machine *m, uint32_t first, End end, Set result) {
  uint32_t dead = end == END_UNWIND ? ATTR_DEAD_ON_UNWIND | ATTR_DEAD_ON_RETURN : ATTR_DEAD_ON_RETURN;
  for (uint32_t frame = first; frame < m->frame_count; frame++) {
    const Frame *f = &m->frames[frame];
    undefined_if(m, end == END_UNWIND && f->attrs->flags & FN_NOUNWIND, "nounwind");
    undefined_if(m, end == END_RETURN && f->attrs->flags & FN_NORETURN, "noreturn");
    for (uint32_t i = 0; i < f->count && !stopped(m); i++) {
      if (end == END_RETURN && f->parameters[i]->flags & ATTR_RETURNED) check_returned(m, f->arguments[i], result);
      if (end == END_RETURN) finish_initialisation(m, frame, i);
      if (f->parameters[i]->flags & dead) kill_writes(m, i);
    }
  }
  m->frame_count = first;
}
