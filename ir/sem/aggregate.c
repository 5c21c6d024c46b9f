/* Moving lanes in and out of vectors, arrays and structs. */
#include <string.h>

#include "ir/sem/instruction.h"
#include "ir/sem/undef.h"
#include "ir/sem/world.h"
#include "support/util.h"

/* An index is unsigned, and may be too narrow to name every lane. */
static Term index_is(Smt *s, Term index, uint32_t lane) {
  uint32_t width = smt_width(s, index);
  return lane > low_mask(width) ? smt_bool(s, false) : smt_eq(s, index, smt_const(s, width, lane));
}

static Term bad_index(Smt *s, Lane index, uint32_t count) {
  uint32_t width = smt_width(s, index.bits);
  if (count > low_mask(width)) return index.poison;
  return smt_or(s, index.poison, smt_ule(s, smt_const(s, width, count), index.bits));
}

/* LangRef, 'extractelement'. Poison: an index past the end. */
Value sem_extractelement(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  uint32_t count = args[0].type->lane_count;
  Lane index = args[1].lanes[0];
  Value r = exec_new_value(x, inst->type);
  uint64_t known;
  if (smt_get_u64(s, index.bits, &known)) {
    r.lanes[0] = args[0].lanes[known < count ? known : 0];
  } else {
    r.lanes[0] = args[0].lanes[count - 1];
    for (uint32_t i = count - 1; i--;)
      r.lanes[0] = lane_select(s, index_is(s, index.bits, i), args[0].lanes[i], r.lanes[0]);
  }
  lane_poison_if(s, &r.lanes[0], bad_index(s, index, count));
  return r;
}

/* LangRef, 'insertelement'. An index past the end makes every lane poison. */
Value sem_insertelement(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  Lane index = args[2].lanes[0];
  Value r = exec_new_value(x, inst->type);
  Term bad = bad_index(s, index, r.type->lane_count);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    r.lanes[i] = lane_select(s, index_is(s, index.bits, i), args[1].lanes[0], args[0].lanes[i]);
    lane_poison_if(s, &r.lanes[i], bad);
  }
  return r;
}

static bool shares_undef(Exec *x, Value vector, uint32_t lane) {
  Smt *s = x->smt;
  Map own = {0};
  TermVec variables =
      smt_variables(s, x->arena, (Term[]){vector.lanes[lane].bits, vector.lanes[lane].poison}, 2, VAR_ANY_UNDEF);
  VEC_EACH (variable, &variables)
    map_put(x->arena, &own, *variable, 1);
  for (uint32_t i = 0; own.count && i < vector.type->lane_count; i++) {
    variables = smt_variables(s, x->arena, (Term[]){vector.lanes[i].bits, vector.lanes[i].poison}, 2, VAR_ANY_UNDEF);
    VEC_EACH (variable, &variables)
      if (i != lane && map_get(&own, *variable)) return true;
  }
  return false;
}

/* LangRef, 'shufflevector'. A poison element of the mask gives a poison lane. Each copy of a lane is a use of it. */
Value sem_shufflevector(Exec *x, const Inst *inst, const Value *args) {
  uint32_t count = args[0].type->lane_count;
  Value r = exec_new_value(x, inst->type);
  bool *taken = ARENA_ARRAY(x->arena, bool, 2 * (size_t)count);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    int32_t from = inst->indices[i % inst->index_count];
    if (from < 0) {
      r.lanes[i].poison = smt_bool(x->smt, true);
      continue;
    }
    r.lanes[i] = args[(uint32_t)from / count].lanes[(uint32_t)from % count];
    if (taken[from]) r.lanes[i] = undef_use_lane(x, r.lanes[i]);
    /* The first copy stays tied to the other lanes, and nothing says that it is not another one that does. */
    if (taken[from] && x->world->modes.replay && shares_undef(x, args[(uint32_t)from / count], (uint32_t)from % count))
      exec_approximate_if(x, smt_bool(x->smt, true), "which copy of a lane shares its undef with other lanes");
    taken[from] = true;
  }
  return r;
}

static uint32_t first_lane(const Inst *inst, const Type *type) {
  uint32_t lane = 0;
  for (uint32_t i = 0; i < inst->index_count; i++) {
    uint32_t index = (uint32_t)inst->indices[i];
    if (type->kind == TYPE_STRUCT) {
      for (uint32_t field = 0; field < index; field++)
        lane += type->fields[field]->lane_count;
      type = type->fields[index];
    } else {
      type = type->element;
      lane += index * type->lane_count;
    }
  }
  return lane;
}

Value sem_extractvalue(const Inst *inst, const Value *args) {
  return (Value){inst->type, args[0].lanes + first_lane(inst, args[0].type)};
}

Value sem_insertvalue(Exec *x, const Inst *inst, const Value *args) {
  Value r = {inst->type, arena_copy(x->arena, args[0].lanes, inst->type->lane_count * sizeof(Lane))};
  memcpy(r.lanes + first_lane(inst, inst->type), args[1].lanes, args[1].type->lane_count * sizeof(Lane));
  return r;
}
