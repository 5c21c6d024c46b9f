/* Entering and leaving the checked function. */
#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/float/float.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

static Term input(Exec *x, const char *name, const char *suffix, VarInfo info) {
  info.name = arena_printf(x->arena, "%s%s", name, suffix);
  return world_input(x->world, info, NO_TERM, NO_TERM, NO_TERM);
}

/* With these attributes the source is undefined on poison and undef, so such inputs need no looking at. */
bool run_input_is_defined(const Function *source, uint32_t parameter) {
  const ValueAttrs *attrs = &source->params[parameter].attrs;
  return attrs->flags & (ATTR_NOUNDEF | ATTR_BYVAL) || attrs->dereferenceable || attrs->dereferenceable_or_null;
}

Term run_input_is_undef(World *world, uint32_t parameter, uint32_t lane) {
  VarInfo flag = {arena_printf(world->arena, "arg%u.%u.undef", parameter, lane), 1, .hint = HINT_RARE};
  return world_input(world, flag, NO_TERM, NO_TERM, NO_TERM);
}

static Lane input_lane(Exec *x, uint32_t parameter, uint32_t index, const Type *type) {
  Smt *s = x->smt;
  const char *name = arena_printf(x->arena, "arg%u.%u", parameter, index);
  Lane lane = {.poison = smt_bool(s, false)};
  if (type->kind == TYPE_POINTER) {
    Term tag = smt_const(s, TAG_BITS, parameter + 1 < 1 << TAG_BITS ? parameter + 1 : 0);
    VarInfo block = {.width = EXTERNAL_BITS, .hint = HINT_BLOCK, .typical = x->pair->global_count + parameter + 1};
    lane.provenance = provenance_of(s, smt_bool(s, false), tag, input(x, name, ".block", block));
  }
  Hint hint = type->kind == TYPE_POINTER ? HINT_OFFSET : type->kind == TYPE_FLOAT ? HINT_FLOAT : HINT_INT;
  lane.bits = input(x, name, "", (VarInfo){.width = type->bits, .hint = hint});
  if (run_input_is_defined(run_source(x), parameter)) return lane;

  VarInfo flag = {.width = 1, .hint = HINT_RARE};
  if (x->world->modes.undef_inputs && x->world->modes.undef_inputs[parameter]) {
    Lane undef = {
        undef_variable(x, (VarInfo){.name = name, .width = type->bits, .hint = hint, .origin = hash_text(name)}),
        lane.poison,
        lane.provenance
            ? provenance_of(s, smt_bool(s, false), provenance_tag(s, lane.provenance), smt_zero(s, BLOCK_BITS))
            : NO_TERM};
    if (x->world->modes.undef_by_bit) {
      Term mask = undef_mask(s, input(x, name, ".undef_bits", (VarInfo){.width = type->bits, .hint = HINT_INT}));
      undef.bits = undef_in_bits(x, lane.bits, undef.bits, mask);
      undef.provenance = lane.provenance;
    }
    lane = lane_select(s, run_input_is_undef(x->world, parameter, index), undef, lane);
  }
  if (!x->world->options.no_poison_inputs) lane.poison = input(x, name, ".poison", flag);
  return lane;
}

static Value input_value(Exec *x, uint32_t parameter) {
  if (x->run->options.arguments) return x->run->options.arguments[parameter];
  Value value = exec_new_value(x, x->function->params[parameter].type);
  for (uint32_t i = 0; i < value.type->lane_count; i++)
    value.lanes[i] = input_lane(x, parameter, i, value.type->lanes[i].type);
  return value;
}

/* What the target promises and nothing here can check. */
static void refuse_new_promises(Exec *x) {
  const Function *f = x->function;
  uint32_t added = f->attrs.flags & ~run_source(x)->attrs.flags;
  if (added & FN_SPECULATABLE) exec_unsupported(x, "an added speculatable attribute");
  if (added & FN_NO_UNDEF_RESULT) exec_unsupported(x, "an added nocreateundeforpoison attribute");
  if (promises_more_of_allocator(&f->attrs, &run_source(x)->attrs)) exec_unsupported(x, "an added allocator attribute");
  for (uint32_t i = (1 << TAG_BITS) - 1; i < f->param_count; i++)
    if (type_scalar(f->params[i].type)->kind == TYPE_POINTER)
      exec_unsupported(x, "a pointer after %u parameters", (1u << TAG_BITS) - 1);
}

void run_enter(Exec *x) {
  Run *run = x->run;
  const Function *f = x->function;
  run->arguments = ARENA_ARRAY(x->arena, Value, f->param_count);
  for (uint32_t i = 0; i < f->param_count; i++)
    run->arguments[i] = input_value(x, i);
  refuse_new_promises(x);
  sem_float_enter(x);
  permission_enter(x);
  for (uint32_t i = 0; i < f->param_count; i++) {
    Value value = attributes_apply(x, &f->params[i].attrs, run->arguments[i]);
    run->now.frame->values[i] =
        f->params[i].attrs.flags & ATTR_BYVAL ? call_copy_byval(x, &f->params[i].attrs, value) : value;
  }
}

/* The caller sees all memory that is not local, and the heap blocks that this or the result leads to. */
static Exit leave_by(Exec *x, EdgeVec *edges, bool returns) {
  Smt *s = x->smt;
  Run *run = x->run;
  if (!edges->count) return (Exit){.when = smt_bool(s, false)};
  Edge edge = edges_merge(x, edges);
  Exit exit = {.result = edge.value_count ? edge.values[0] : (Value){0}};
  state_resume(x, &edge.state);
  run->now.inst = NULL;
  if (!returns && x->function->attrs.flags & FN_NOUNWIND)
    run_ub_if(x, smt_bool(s, true), "a nounwind function unwinds");
  /* "Exception Handling in LLVM", "Restrictions": a pad has to resume the exceptions that it does not list. */
  if (returns && x->side == SIDE_SOURCE)
    run_ub_if(x, run->landings.uninvited, "a landing pad keeps an exception that it does not list");
  call_end_frame(x, 0);

  if (exit.result.type) reach_expose_integers(x, exit.result, smt_bool(s, true));
  EscapeSet known = escape_set_escaped(x);
  for (uint32_t i = 0; exit.result.type && i < exit.result.type->lane_count; i++)
    if (exit.result.lanes[i].provenance)
      escape_set_add(x, &known, exit.result.type->lanes[i].type, exit.result.lanes[i], smt_bool(s, true));
  if (!returns) escape_set_add(x, &known, exception_type(x), run->now.state.exception, smt_bool(s, true));
  /* The caller can catch a parameter that is thrown, just as it can load one that is stored. */
  Term stored = escape_set_close(x, &known, NULL);
  if (!returns) stored = smt_or(s, stored, permission_parameters(x, run->now.state.exception, smt_bool(s, true)));
  exit.result = permission_leave(x, exit.result, stored, returns);
  escape_set_capture(x, &known);
  exit.visible = footprint_of(x, &known);
  exit.visible.everything = true;
  exit.visible.parameters = NO_TERM;
  exit.when = run_reached(x);
  exit.state = state_snapshot(x);
  return exit;
}

/* The allocator and the stack pointer decide where a local lies. A source that could choose might pick an address that
 * makes it undefined, and any target would refine it. So a proof has to hold where validator/obligations/placement.c
 * gives the addresses, and a counterexample where the source chooses them. */
static void give_addresses(Exec *x) {
  const char *what = "where a block is placed";
  Run *run = x->run;
  bool chooses = false;
  VEC_EACH (local, &run->locals)
    chooses |= local->address_used && local->base_choice && local->base_variable == local->base_choice;
  if (!chooses) return;
  run->addresses_are_given = exec_shared(x, what, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  if (!smt_is_false(x->smt, run->addresses_are_given))
    VEC_PUSH(x->arena, &run->approximations, (Note){.when = run->addresses_are_given, .why = what});
}

void run_leave(Exec *x) {
  x->run->returned = leave_by(x, &x->now->frame->returns, true);
  x->run->unwound = leave_by(x, &x->now->frame->unwinds, false);
  if (x->side == SIDE_SOURCE) give_addresses(x);
}
