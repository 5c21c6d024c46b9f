/* The code outside the function: each callee, and the caller afterwards. It is a small program, which is part of the
 * input. Its accesses meet the same rules as the function's own, so an attribute that it breaks is UB on that side.
 *
 * A callee with state writes all that it sees to inaccessible memory, and its nth call may do anything. Any other
 * callee does the same each time, and its result is a function of what it sees. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { INACCESSIBLE = EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE, OUR_MEMORY = EFFECT_ALL & ~INACCESSIBLE };

typedef enum { STATE_NONE, STATE_READ, STATE_WRITTEN } State;

typedef struct {
  Machine *m;
  const Inst *inst; /* NULL for the caller */
  const Set *arguments;
  uint32_t argument_count;
  State state;
  uint64_t key;
  Event event;
} Outsider;

static bool is_pointer(const Outsider *o, uint32_t index) {
  const Type *type = o->inst ? o->inst->operands[index]->type : o->m->code->function->result;
  return type->kind == TYPE_POINTER;
}

/* A pointer, or an integer that can be cast to one. */
static bool gives_access(const Outsider *o, uint32_t index) {
  return index < o->argument_count && (is_pointer(o, index) || o->arguments[index].items[0].origin.block);
}

static Datum argument_pointer(const Outsider *o, uint32_t index) {
  give_up_if(o->m, index >= o->argument_count || o->arguments[index].count > 1);
  if (stopped(o->m)) return POISON;
  Datum argument = o->arguments[index].items[0];
  return is_pointer(o, index) ? argument : oracle_pointer_from_integer(o->m, argument);
}

/* What the call's captures(...) leave of an argument once the call is over. */
static Datum captured_copy(const Outsider *o, uint32_t index, bool is_returned) {
  Datum pointer = argument_pointer(o, index);
  for (uint32_t frame = 1; frame < o->m->frame_count && !pointer.poison; frame++) {
    const ValueAttrs *attrs = o->m->frames[frame].parameters[index];
    pointer.origin.lost |= is_returned ? attrs->uncaptured_by_return : attrs->uncaptured;
  }
  return pointer;
}

/* The same for the function's own parameters, once it has returned. */
static Datum outliving_copy(const Outsider *o, Datum pointer, bool is_returned) {
  if (o->inst || !pointer.origin.parameter) return pointer;
  const ValueAttrs *attrs = &o->m->code->function->params[pointer.origin.parameter - 1].attrs;
  pointer.origin.lost |= is_returned ? attrs->uncaptured_by_return : attrs->uncaptured;
  return pointer;
}

static Access access_through(const Outsider *o, Datum pointer, uint32_t size, bool writes) {
  return (Access){
      .pointer = pointer, .size = size, .writes = writes, .by = o->inst ? BY_CALLEE : BY_CALLER, .inst = o->inst};
}

static Access link_access(const Outsider *o, bool writes) {
  return access_through(o, oracle_pointer_to(o->m, (Place){o->m->code->survey->link, 0}), POINTER_BYTES, writes);
}

static Datum own_pointer(Machine *m, uint32_t block) {
  return block < FIRST_VARIABLE ? oracle_pointer_input(m, block - FIRST_PARAMETER_BLOCK)
                                : oracle_pointer_to(m, (Place){block, 0});
}

/* With `is_guess` it only looks, and makes no access. */
static Datum follow_route(const Outsider *o, const Action *action, bool is_guess) {
  Machine *m = o->m;
  Access link = link_access(o, false);
  switch (action->route) {
  case ROUTE_ARGUMENT: return outliving_copy(o, argument_pointer(o, action->which), true);
  case ROUTE_OWN: return own_pointer(m, action->which);
  case ROUTE_KEPT: return outliving_copy(o, m->kept, false);
  default:
    if (is_guess) return outliving_copy(o, oracle_memory_get_pointer(m, oracle_pointer_place(m, link.pointer)), false);
    return oracle_memory_access(m, &link) ? outliving_copy(o, oracle_memory_read_pointer(m, &link), false) : POISON;
  }
}

static Access access_for(const Outsider *o, const Action *action, bool is_guess) {
  Datum pointer = oracle_pointer_plus(follow_route(o, action, is_guess), action->offset);
  Access access = access_through(o, pointer, action->size, action->writes);
  if (action->route == ROUTE_ARGUMENT && !stopped(o->m) && is_pointer(o, action->which))
    access.argument = action->which + 1;
  access.is_indirect = !access.argument;
  return access;
}

/* ---- Making a plan. The side that gets there first avoids what would plainly be UB for it. ---- */

static bool chance(const Outsider *o, uint32_t one_in) { return random_below(o->m->in->random, one_in) == 0; }

static bool is_own_block(const Outsider *o, uint32_t block) {
  const Function *f = o->m->code->function;
  const Survey *survey = o->m->code->survey;
  if (block >= FIRST_VARIABLE) return block - FIRST_VARIABLE < survey->variable_count && block != survey->link;
  uint32_t index = block - FIRST_PARAMETER_BLOCK;
  return index < f->param_count && f->params[index].type->kind == TYPE_POINTER &&
         !(f->params[index].attrs.flags & ATTR_NOALIAS);
}

/* False if the route that it drew leads nowhere. */
static bool draw_route(const Outsider *o, Action *action) {
  Machine *m = o->m;
  Access link = link_access(o, false);
  action->route = (Route)random_below(m->in->random, ROUTE_COUNT);
  switch (action->route) {
  case ROUTE_ARGUMENT:
    action->which = random_below(m->in->random, max_u32(o->argument_count, 1));
    return gives_access(o, action->which) && o->arguments[action->which].count == 1;
  case ROUTE_OWN:
    for (uint32_t tries = 0; tries < 8; tries++) {
      action->which = FIRST_PARAMETER_BLOCK + random_below(m->in->random, FIRST_LOCAL - FIRST_PARAMETER_BLOCK);
      if (is_own_block(o, action->which)) return o->inst;
    }
    return false;
  case ROUTE_LINK: return m->code->survey->link && oracle_memory_permits(m, &link);
  default: return o->state != STATE_NONE && m->kept.origin.block;
  }
}

static bool draw_action(const Outsider *o, Action *action) {
  static const int32_t starts[] = {0, 0, 0, 0, 1, 1, 2, -1};
  Random *random = o->m->in->random;
  uint32_t unit = o->m->code->survey->unit;
  if (!draw_route(o, action)) return false;
  action->offset = starts[random_below(random, COUNT_OF(starts))] * (int32_t)unit;
  action->size = chance(o, 6) ? 1 : unit * (chance(o, 2) ? 1 : 1 + random_below(random, 3));
  action->writes = chance(o, 2);
  Access access = access_for(o, action, true);
  return !stopped(o->m) && access.pointer.origin.block != o->m->code->survey->link &&
         oracle_memory_permits(o->m, &access);
}

static bool call_has(const Outsider *o, uint32_t index, uint32_t flags, uint32_t uncaptured) {
  for (uint32_t frame = 1; frame < o->m->frame_count && index < o->argument_count; frame++) {
    const ValueAttrs *attrs = o->m->frames[frame].parameters[index];
    if (attrs->flags & flags || attrs->uncaptured & uncaptured) return true;
  }
  return false;
}

static bool may_see_addresses(const Outsider *o) {
  for (uint32_t i = 0; i < o->argument_count; i++) {
    Origin origin = o->arguments[i].items[0].origin;
    bool is_hidden = origin.parameter && o->m->frames[0].parameters[origin.parameter - 1]->uncaptured;
    if (is_hidden || origin.lost || call_has(o, i, 0, CAPTURE_ADDRESS)) return false;
  }
  return o->state == STATE_WRITTEN;
}

/* It is open whether `dereferenceable` lasts for the whole call, and whether a free is an access for `noalias`. */
static bool may_free(const Machine *m) {
  for (const Frame *f = m->frames; f < m->frames + m->frame_count; f++)
    for (uint32_t i = 0; i < f->count; i++) {
      const ValueAttrs *a = f->parameters[i];
      if (a->dereferenceable || a->dereferenceable_or_null || a->flags & ATTR_NOALIAS || a->initializes_count)
        return false;
    }
  return m->in->thread.kind == THREAD_NONE && !m->code->survey->has_invariant_load;
}

static Access freeing_access(const Outsider *o) {
  return access_for(o, &(Action){ROUTE_ARGUMENT, .size = 1, .writes = true}, false);
}

static bool forbids_free(const Outsider *o, const Access *access) {
  uint32_t parameter = access->pointer.origin.parameter;
  return oracle_frames_have(o->m, FN_NOFREE) || call_has(o, 0, ATTR_NOFREE, 0) ||
         (parameter && o->m->frames[0].parameters[parameter - 1]->flags & ATTR_NOFREE);
}

static bool draw_free(const Outsider *o) {
  if (o->state != STATE_WRITTEN || !may_free(o->m) || !chance(o, 12)) return false;
  Access access = freeing_access(o);
  return access.pointer.origin.block < FIRST_VARIABLE && !forbids_free(o, &access) &&
         oracle_memory_permits(o->m, &access);
}

static void draw_captures(const Outsider *o, Plan *plan) {
  Machine *m = o->m;
  Access link = link_access(o, true);
  bool has_pointer = gives_access(o, 0) && o->arguments[0].count == 1;
  bool returns_same_type = o->argument_count && o->inst->type == o->inst->operands[0]->type;
  plan->sees_addresses = may_see_addresses(o) && chance(o, 2);
  plan->keeps = has_pointer && o->state == STATE_WRITTEN && chance(o, 2);
  plan->links = has_pointer && m->code->survey->link && !call_has(o, 0, 0, CAPTURE_ALL) && chance(o, 6) &&
                oracle_memory_permits(m, &link);
  plan->frees = has_pointer && draw_free(o);
  plan->returns_argument = returns_same_type && (call_has(o, 0, ATTR_RETURNED, 0) || chance(o, has_pointer ? 2 : 8));
  if (o->inst->type->kind == TYPE_POINTER && (!draw_route(o, &plan->result) || plan->result.route == ROUTE_ARGUMENT))
    plan->result = (Action){.route = ROUTE_COUNT};
}

/* Its result and its ending are all that this callee can vary, and counting tries each of them. */
static bool is_fully_counted(const Outsider *o) {
  const Function *callee = o->inst->call->function;
  for (uint32_t i = 0; i < o->argument_count; i++)
    if (gives_access(o, i)) return false;
  return o->state == STATE_WRITTEN && (callee->attrs.excluded & OUR_MEMORY) == OUR_MEMORY &&
         o->inst->type->kind != TYPE_POINTER && !o->m->code->survey->has_returned &&
         !oracle_frames_have(o->m, FN_NOFREE | FN_NORECURSE | FN_NOCALLBACK);
}

/* Whether the function has left the caller any pointer. */
static bool finds_pointers(const Outsider *o) {
  return gives_access(o, 0) || o->m->code->survey->link || o->m->kept.origin.block;
}

static const Plan *plan_of(const Outsider *o) {
  static const Plan idle = {.result.route = ROUTE_COUNT};
  Inputs *in = o->m->in;
  if (!in->random || (o->inst && is_fully_counted(o))) return &idle;
  VEC_EACH (plan, &in->plans)
    if ((*plan)->key == o->key) return *plan;
  Plan *plan = ARENA_NEW(in->scratch, Plan);
  plan->key = o->key;
  uint32_t attempts = o->inst || finds_pointers(o) ? random_below(in->random, 3) * 4 : 0;
  for (uint32_t i = 0; i < attempts && plan->action_count < MAX_ACTIONS; i++)
    plan->action_count += draw_action(o, &plan->actions[plan->action_count]);
  if (o->inst) draw_captures(o, plan);
  VEC_PUSH(in->scratch, &in->plans, plan);
  return plan;
}

/* ---- Carrying it out ---- */

static void see_address(Outsider *o, Datum pointer) {
  oracle_attributes_capture_address(o->m, pointer, o->state == STATE_WRITTEN);
  oracle_event_see(o->m, &o->event, set_of(o->m->in, pointer));
}

static void see_arguments(Outsider *o, const Plan *plan) {
  for (uint32_t i = 0; i < o->argument_count && !stopped(o->m); i++) {
    Set argument = o->arguments[i];
    for (uint32_t k = 0; k < argument.count; k++)
      oracle_pointer_escape(o->m, argument.items[k]);
    if (!gives_access(o, i)) {
      oracle_event_see(o->m, &o->event, argument);
    } else if (!is_pointer(o, i)) {
      give_up_if(o->m, argument.count > 1);
      see_address(o, outliving_copy(o, argument.items[0], false));
    } else if (!o->inst) {
      see_address(o, outliving_copy(o, argument_pointer(o, i), true));
    } else if (plan->sees_addresses) {
      see_address(o, captured_copy(o, i, false));
    }
  }
}

static void perform(Outsider *o, const Action *action, uint64_t key) {
  Machine *m = o->m;
  Access access = access_for(o, action, false);
  if (is_local(access.pointer.origin.block)) access.callee_tag = oracle_aliasing_outside_tag(m, key);
  if (!oracle_memory_access(m, &access)) return;
  for (uint32_t i = 0; i < access.size && !stopped(m); i++) {
    if (access.writes) {
      oracle_memory_set(m, place_plus(access.place, i), input_byte(m->in, INPUT_WRITTEN_BYTE, key + i));
      continue;
    }
    Set byte = oracle_memory_read_byte(m, &access, i);
    give_up_if(m, byte.items[0].origin.fragment);
    oracle_event_see(m, &o->event, byte);
  }
}

/* The caller's block that the first argument points into. To free it is to write it. */
static void free_argument(const Outsider *o) {
  Machine *m = o->m;
  Access access = freeing_access(o);
  give_up_if(m, !may_free(m) || access.pointer.origin.block >= FIRST_VARIABLE);
  if (!oracle_memory_access(m, &access)) return;
  undefined_if(m, forbids_free(o, &access), "nofree");
  m->out->freed |= (uint64_t)1 << access.place.block;
}

static void perform_all(Outsider *o, const Plan *plan) {
  see_arguments(o, plan);
  for (uint32_t i = 0; i < plan->action_count && !stopped(o->m); i++)
    perform(o, &plan->actions[i], hash_add(o->key, i));
  Access link = link_access(o, true);
  if (plan->frees) free_argument(o);
  if (plan->keeps) o->m->kept = captured_copy(o, 0, false);
  if (plan->links && oracle_memory_access(o->m, &link))
    oracle_memory_write_pointer(o->m, &link, captured_copy(o, 0, false));
}

/* One choice holds for all calls of a name. If no attribute speaks of memory, a callee with state is the worst. */
static State state_of(Machine *m, const Function *callee) {
  uint32_t excluded = callee->attrs.excluded;
  State most = excluded & EFFECT_READ_INACCESSIBLE    ? STATE_NONE
               : excluded & EFFECT_WRITE_INACCESSIBLE ? STATE_READ
                                                      : STATE_WRITTEN;
  if (!m->code->survey->restricts_effects) return most;
  bool is_restricted = oracle_frames_exclude(m, INACCESSIBLE & ~excluded);
  if (!input_chance(m->in, INPUT_STATE, hash_text(callee->name), is_restricted ? 1 : 8)) return most;
  return STATE_NONE;
}

/* The key of a stateless callee's result and ending. A poison input makes its result poison. */
static uint64_t key_of_inputs(Outsider *o, bool *sees_poison) {
  uint64_t key = o->key;
  VEC_EACH (seen, &o->event.seen) {
    give_up_if(o->m, seen->count > 1 || is_local(seen->items[0].origin.block));
    *sees_poison |= seen->items[0].poison != 0;
    key = hash_add(key, seen->items[0].bits[0]);
  }
  return key;
}

/* A stateless callee may be UB on some of its inputs, and is then UB on poison too. */
static bool is_undefined(const Outsider *o, uint64_t key, bool sees_poison) {
  Inputs *in = o->m->in;
  if (!input_chance(in, INPUT_IS_UNDEFINED, hash_text(o->event.name), in->calm ? 0 : 3)) return false;
  return sees_poison || input_chance(in, INPUT_IS_UNDEFINED, key, 3);
}

static End ending_of(const Outsider *o, uint64_t key) {
  Machine *m = o->m;
  uint32_t declared = o->inst->call->function->attrs.flags, at_site = o->inst->call->attrs.flags;
  if (!(declared & FN_WILLRETURN) &&
      input_chance(m->in, INPUT_HANGS, key, oracle_frames_have(m, FN_WILLRETURN) ? 0 : 16))
    return END_NEVER;
  uint32_t one_in = at_site & FN_NOUNWIND ? 0 : o->inst->opcode == INST_INVOKE ? 2 : 8;
  return !(declared & FN_NOUNWIND) && input_chance(m->in, INPUT_THROWS, key, one_in) ? END_UNWIND : END_RETURN;
}

static Set result_of(const Outsider *o, const Plan *plan, uint64_t key) {
  Machine *m = o->m;
  const Type *type = o->inst->type;
  bool is_defined = o->inst->call->function->result_attrs.flags & ATTR_NOUNDEF;
  if (!type->lane_count) return (Set){0};
  if (type->kind != TYPE_POINTER && plan->returns_argument) {
    /* Where callees are taken to give no undef, that includes the undef which they were given. */
    give_up_if(m, o->arguments[0].count > 1 && !m->in->options.outside_undef && !call_has(o, 0, ATTR_RETURNED, 0));
    return o->arguments[0];
  }
  if (type->kind != TYPE_POINTER)
    return input_value(m->in, is_defined ? INPUT_DEFINED_RESULT : INPUT_RESULT, key, type);
  if (plan->returns_argument) return set_of(m->in, captured_copy(o, 0, true));
  if (plan->result.route != ROUTE_COUNT) return set_of(m->in, follow_route(o, &plan->result, false));
  return set_of(m->in, input_chance(m->in, INPUT_IS_ODD, key, m->in->calm ? 0 : 2) ? POISON : (Datum){0});
}

static void check_state(const Outsider *o) {
  Machine *m = o->m;
  undefined_if(m, o->state == STATE_WRITTEN && oracle_frames_exclude(m, EFFECT_WRITE_INACCESSIBLE),
               "a callee writes inaccessible memory");
  give_up_if(m, o->state != STATE_NONE && oracle_frames_exclude(m, EFFECT_READ_INACCESSIBLE));
  if (o->state != STATE_WRITTEN || !m->code->survey->has_nosync) return;
  bool is_nosync = oracle_frames_have(m, FN_NOSYNC);
  undefined_if(m, input_chance(m->in, INPUT_SYNCHRONISES, o->key, is_nosync ? 0 : 4) && is_nosync, "nosync");
}

/* An exception is its identity, and a bit for each of the types that it matches. */
static Set exception_of(Machine *m, uint64_t key) {
  uint32_t types = m->code->survey->exception_types[0] ? input_number(m->in, INPUT_EXCEPTION_TYPE, key, 3) : 0;
  return set_of(m->in, (Datum){.bits = {key << 2 | types}});
}

Set oracle_callee_run(Machine *m, const Inst *call, const Set *arguments) {
  const Function *callee = call->call->function;
  Outsider o = {m, call, arguments, call->operand_count, .event.name = callee->name};
  m->calls++;
  m->frames[m->frame_count++] = oracle_frame_of_function(callee, arguments);
  m->frames[m->frame_count++] = oracle_frame_of_call(call, arguments);
  o.state = state_of(m, callee);
  o.key = hash_add(hash_text(callee->name), o.state == STATE_NONE ? 0 : m->out->events.count + 1);
  o.event.may_hang = !oracle_frames_have(m, FN_WILLRETURN);
  m->in->partial |= !is_fully_counted(&o);
  check_state(&o);

  bool is_step = o.state == STATE_WRITTEN && !callee->attrs.excluded;
  if (is_step) oracle_thread_before_call(m);
  const Plan *plan = plan_of(&o);
  perform_all(&o, plan);
  if (is_step) oracle_thread_after_call(m);

  bool sees_poison = false;
  uint64_t key = o.state == STATE_WRITTEN ? o.key : key_of_inputs(&o, &sees_poison);
  undefined_if(m, o.state != STATE_WRITTEN && is_undefined(&o, key, sees_poison), "a callee is UB");
  End end = ending_of(&o, key);
  uint32_t certain = FN_WILLRETURN | FN_NOUNWIND;
  give_up_if(m, sees_poison && ((callee->attrs.flags & certain) != certain || call->type->kind == TYPE_POINTER));
  if (o.state == STATE_WRITTEN) oracle_event_record(m, o.event);
  undefined_if(m, end == END_NEVER && oracle_frames_have(m, FN_WILLRETURN), "willreturn");
  if (end == END_NEVER) end_run(m, END_NEVER);
  if (end == END_UNWIND) m->exception = exception_of(m, key);
  Set result = end == END_RETURN && !stopped(m) ? result_of(&o, plan, key) : (Set){0};
  if (sees_poison && result.count) result = set_of(m->in, (Datum){.poison = low_mask(call->type->lane_count)});
  oracle_attributes_leave(m, 1, end, result);
  m->lendings += (callee->attrs.excluded & OUR_MEMORY & EFFECT_WRITES) != (OUR_MEMORY & EFFECT_WRITES);
  return result;
}

/* The caller looks at the result, and uses the pointers that the function has left. */
void oracle_caller_run(Machine *m, Set result) {
  Outsider o = {m, NULL, &result, result.count > 0, STATE_WRITTEN, .event = m->out->exit};
  m->in->partial |= finds_pointers(&o);
  perform_all(&o, plan_of(&o));
  m->out->exit = o.event;
}
