#include "validator/guess/parts.h"

#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/pointer.h"
#include "validator/guess/counterparts.h"

/* The source passes a pointer into its local where the target passes this place. */
typedef struct {
  const Event *call; /* the target's */
  uint32_t argument, local;
  uint64_t offset;
  Place place;
  bool is_fresh; /* nothing has been written to the local */
} Passing;

typedef struct {
  Run *source, *target;
  VEC(Passing) passings;
  uint32_t *parts; /* by local of the source, plus one */
  PartPlan *plan;
} Planner;

static void add_passing(Planner *p, const Event *before, const Event *after, uint32_t i) {
  Smt *s = p->source->exec.smt;
  const Type *type = before->args[i].type;
  if (type->kind != TYPE_POINTER || before->promises.args[i].flags & ATTR_BYVAL) return;
  PlaceVec from = pointer_places(&p->source->exec, type, before->args[i].lanes[0]);
  PlaceVec to = pointer_places(&p->target->exec, type, after->args[i].lanes[0]);
  uint64_t offset;
  if (from.count != 1 || to.count != 1 || from.items->local == NO_LOCAL) return;
  const Local *local = &p->source->locals.items[from.items->local];
  bool is_fresh = contents_of(&p->source->exec, &before->state, from.items)->kind == MEM_FRESH;
  if (local->kind == LOCAL_STACK && smt_is_const(s, local->size) && smt_get_u64(s, from.items->offset, &offset))
    VEC_PUSH(p->source->exec.arena, &p->passings,
             (Passing){after, i, from.items->local, offset, to.items[0], is_fresh});
}

static void add_passings(Planner *p, const EventVec *before, const EventVec *after, const uint32_t *partners) {
  for (uint32_t k = 0; k < before->count; k++)
    for (uint32_t i = 0; partners[k] != NO_PARTNER && i < before->items[k].arg_count; i++)
      if (before->items[k].kind == EVENT_CALL) add_passing(p, &before->items[k], &after->items[partners[k]], i);
}

static bool is_copied(const Run *source, uint32_t local) {
  VEC_EACH (read, &source->accesses) {
    if (read->at.local != local || read->writes || read->length != source->locals.items[local].size) continue;
    VEC_EACH (write, &source->accesses) {
      const Operand *stored = write->inst->operands[0];
      bool stores_it =
          write->inst->opcode == INST_STORE && stored->kind == OPERAND_REGISTER && stored->reg == read->inst->reg;
      if (write->writes && (stores_it || write->inst == read->inst)) return true;
    }
  }
  return false;
}

/* Of several locals that are one in the target, those that are copied are the parts. Failing that, all of them are. */
static bool is_part(const Planner *p, const Passing *passing) {
  uint64_t offset;
  if (passing->place.local == NO_LOCAL) return true;
  if (!smt_get_u64(p->source->exec.smt, passing->place.offset, &offset) || offset != passing->offset) return true;
  bool is_shared = false, other_is_copied = false;
  VEC_EACH (other, &p->passings) {
    if (other->local == passing->local || other->place.local != passing->place.local) continue;
    is_shared = true;
    other_is_copied |= is_copied(p->source, other->local);
  }
  return is_shared && (!other_is_copied || is_copied(p->source, passing->local));
}

static void add_part(Planner *p, uint32_t index) {
  const Local *local = &p->source->locals.items[index];
  Part part = {.align = local->align, .type = local->type, .local = index, .is_copied = is_copied(p->source, index)};
  smt_get_u64(p->source->exec.smt, local->size, &part.size);
  VEC_PUSH(p->source->exec.arena, &p->plan->parts, part);
  p->parts[index] = p->plan->parts.count;
}

static void add_use(Planner *p, PartUse use) {
  VEC_EACH (known, &p->plan->uses) {
    bool same_argument = use.argument != NO_ARGUMENT && known->argument == use.argument;
    if (known->call == use.call && (same_argument || (use.argument == NO_ARGUMENT && known->part == use.part))) return;
  }
  VEC_PUSH(p->source->exec.arena, &p->plan->uses, use);
}

static void add_kept_uses(Planner *p, const EventVec *before, const EventVec *after, const uint32_t *partners) {
  for (uint32_t k = 0; k < before->count; k++) {
    const Footprint *sees = &before->items[k].sees;
    for (uint32_t local = 0; partners[k] != NO_PARTNER && local < sees->local_count; local++)
      if (p->parts[local] && !smt_is_false(p->source->exec.smt, sees->locals[local]))
        add_use(p, (PartUse){after->items[partners[k]].inst, p->parts[local] - 1, NO_ARGUMENT, 0, false});
  }
}

const PartPlan *guess_parts(Run *source, Run *target, bool exact_copies) {
  Arena *arena = source->exec.arena;
  Planner p = {source, target, {0}, ARENA_ARRAY(arena, uint32_t, source->locals.count), ARENA_NEW(arena, PartPlan)};
  const uint32_t *calls = guess_paired_calls(arena, &source->events, &target->events);
  const uint32_t *pure_calls = guess_paired_calls(arena, &source->pure_calls, &target->pure_calls);
  add_passings(&p, &source->events, &target->events, calls);
  add_passings(&p, &source->pure_calls, &target->pure_calls, pure_calls);
  VEC_EACH (passing, &p.passings)
    if (!p.parts[passing->local] && is_part(&p, passing)) add_part(&p, passing->local);
  VEC_EACH (passing, &p.passings)
    if (p.parts[passing->local])
      add_use(&p, (PartUse){passing->call->inst, p.parts[passing->local] - 1, passing->argument, passing->offset,
                            passing->is_fresh && passing->place.local == NO_LOCAL && exact_copies});
  add_kept_uses(&p, &source->events, &target->events, calls);
  add_kept_uses(&p, &source->pure_calls, &target->pure_calls, pure_calls);
  return p.plan->parts.count ? p.plan : NULL;
}
