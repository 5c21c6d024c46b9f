/* LangRef, "Variable Argument Handling". What a va_list holds is the target's business. llvm.va_start fills it with
 * bytes that are an input; va_arg takes its first word for a position, and the arguments are unknown functions of that.
 */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/outside.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"

static uint64_t list_size(const Exec *x, const Type *pointer) {
  static const struct {
    const char *architecture;
    uint64_t size;
  } structs[] = {{"x86_64", 24}, {"aarch64", 32}, {"s390x", 32}, {"powerpc-", 12}};
  const char *triple = x->pair->triple;
  bool apple_arm = strstr(triple, "apple") && !strstr(triple, "x86_64");
  for (size_t i = 0; !strstr(triple, "windows") && !apple_arm && i < sizeof structs / sizeof *structs; i++)
    if (!strncmp(triple, structs[i].architecture, strlen(structs[i].architecture))) return structs[i].size;
  return pointer->store_size;
}

/* The size is our guess, so only the first byte is sure to be needed. */
static PlaceVec list_at(Exec *x, Value pointer, uint32_t kind) {
  Smt *s = x->smt;
  PlaceVec places =
      access_check(x, (AccessRequest){pointer.type, pointer.lanes[0], access_bytes(x, 1), 1, smt_bool(s, true), kind});
  VEC_EACH (place, &places) {
    Term fits = access_in_bounds(x, pointer.type, place, access_bytes(x, list_size(x, pointer.type)));
    run_disputed_ub_if(x, smt_and(s, place->when, smt_not(s, fits)), "a va_list that is smaller than the target's");
  }
  return places;
}

static Value start(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Place fresh = {smt_bool(s, true), smt_zero(s, BLOCK_BITS), NO_LOCAL, access_bytes(x, 0), smt_zero(s, TAG_BITS), 1};
  PlaceVec places = list_at(x, args[0], ACCESS_WRITE);
  VEC_EACH (place, &places)
    contents_write(x, (Mem){.kind = MEM_COPY,
                            .at = *place,
                            .length = access_bytes(x, list_size(x, args[0].type)),
                            .from = fresh,
                            .other = contents_initial(x, smt_ones(s, EVENT_BITS), NULL)});
  return exec_new_value(x, call->type);
}

static Value copy(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  PlaceVec from = list_at(x, args[1], ACCESS_BYTES), to = list_at(x, args[0], ACCESS_WRITE);
  bulk_copy_places(x, &to, &from, access_bytes(x, list_size(x, args[0].type)));
  return exec_new_value(x, call->type);
}

static Value end(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Lane poison = {.bits = smt_zero(x->smt, 8), .poison = smt_bool(x->smt, true)};
  PlaceVec places = list_at(x, args[0], ACCESS_WRITE);
  VEC_EACH (place, &places)
    contents_write(
        x, (Mem){.kind = MEM_FILL, .at = *place, .length = access_bytes(x, args[0].type->store_size), .value = poison});
  return exec_new_value(x, call->type);
}

static Lane argument_lane(Exec *x, const char *name, const Type *type, Term position) {
  Term key[3] = {position, NO_TERM, NO_TERM};
  Lane lane = {0};
  if (type->kind == TYPE_POINTER) {
    lane = outside_pointer_or_undef(x, name, key, type, NULL);
  } else {
    lane.bits =
        exec_shared(x, name, type->bits, type->kind == TYPE_FLOAT ? HINT_FLOAT : HINT_INT, position, NO_TERM, NO_TERM);
    lane = outside_lane_or_undef(x, name, key, lane);
  }
  bool has_lanes = x->now->inst->type->lane_count > 1;
  lane.poison = has_lanes ? outside_poison_by_draw(x, name, key) : outside_poison(x, name, 1, key);
  return lane;
}

/* UB: the list was not started, or has no argument of this type left. */
Value sem_va_arg(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  PlaceVec places = list_at(x, args[0], ACCESS_WRITE);
  uint32_t bits = args[0].type->bits;
  Type *word = ARENA_NEW(x->arena, Type);
  *word = (Type){.kind = TYPE_INT, .bits = bits, .store_size = bits / 8, .lane_count = 1};
  word->lanes = arena_copy(x->arena, &(LaneType){.type = word, .span = bits / 8}, sizeof(LaneType));
  Value cursor = undef_require_defined(x, access_read(x, &places, word), smt_bool(s, true),
                                       "va_arg on a list that is not started");
  Term position = cursor.lanes[0].bits;
  const char *name = arena_printf(x->arena, "va_arg %s", inst->type->text);
  run_ub_if(x, exec_shared(x, arena_printf(x->arena, "%s.missing", name), 1, HINT_RARE, position, NO_TERM, NO_TERM),
            "va_arg finds no such argument");
  Term step = exec_shared(x, arena_printf(x->arena, "%s.step", name), bits, HINT_RARE, position, NO_TERM, NO_TERM);
  cursor.lanes[0].bits = smt_add(s, position, smt_add(s, step, smt_const(s, bits, 8)));
  access_write(x, &places, cursor);
  Value r = exec_new_value(x, inst->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    r.lanes[i] = argument_lane(x, arena_printf(x->arena, "%s.%u", name, i), r.type->lanes[i].type, position);
  return r;
}

const Intrinsic variadic_intrinsics[] = {
    {"llvm.va_start", start, 0, false},
    {"llvm.va_copy", copy, 0, false},
    {"llvm.va_end", end, 0, false},
    {0},
};
