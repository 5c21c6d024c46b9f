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
#include "support/util.h"

/* With these attributes the source is undefined on poison and undef, so such inputs need no looking at. */
bool run_input_is_defined(const Function *source, uint32_t parameter) {
  const ValueAttrs *attrs = &source->params[parameter].attrs;
  return attrs->flags & (ATTR_NOUNDEF | ATTR_BYVAL) || attrs->dereferenceable || attrs->dereferenceable_or_null;
}

/* One lane of one parameter. */
typedef struct {
  World *world;
  uint32_t parameter;
  const char *name;
  const Type *type, *whole;
} InputLane;

static InputLane input_lane(World *world, uint32_t parameter, uint32_t lane) {
  const Type *whole = world->pair->functions[SIDE_SOURCE]->params[parameter].type;
  const char *name = arena_printf(world->arena, "arg%u.%u", parameter, lane);
  return (InputLane){world, parameter, name, whole->lanes[lane].type, whole};
}

static VarInfo part_of(InputLane in, const char *suffix, VarInfo info) {
  info.name = arena_printf(in.world->arena, "%s%s", in.name, suffix);
  return info;
}

static VarInfo bits_info(InputLane in) {
  Hint hint = in.type->kind == TYPE_POINTER ? HINT_OFFSET : in.type->kind == TYPE_FLOAT ? HINT_FLOAT : HINT_INT;
  return part_of(in, "", (VarInfo){.width = in.type->bits, .hint = hint});
}

static VarInfo block_info(InputLane in) {
  uint64_t typical = in.world->pair->global_count + in.parameter + 1;
  return part_of(in, ".block", (VarInfo){.width = EXTERNAL_BITS, .hint = HINT_BLOCK, .typical = typical});
}

static VarInfo flag_info(InputLane in, const char *suffix) {
  return part_of(in, suffix, (VarInfo){.width = 1, .hint = HINT_RARE});
}

/* Without a draw, the input's one value. With a draw, an element of a set whose element 0 is that value. */
static Term input(InputLane in, VarInfo info, Term draw) {
  Term first = world_input(in.world, info, NO_TERM, NO_TERM, NO_TERM);
  return draw ? undef_element(in.world, info, first, draw, NO_TERM) : first;
}

static Term provenance_in(InputLane in, Term block) {
  Smt *s = in.world->smt;
  Term tag = smt_const(s, TAG_BITS, in.parameter + 1 < 1 << TAG_BITS ? in.parameter + 1 : 0);
  return provenance_of(s, smt_bool(s, false), tag, block);
}

/* A set of scalars that holds poison is the same as poison. So only in a value of several lanes does the draw decide
 * what is poison. */
static Lane input_element(InputLane in, Term draw) {
  World *world = in.world;
  Lane lane = {.poison = smt_bool(world->smt, false)};
  if (in.type->kind == TYPE_POINTER) lane.provenance = provenance_in(in, input(in, block_info(in), draw));
  lane.bits = input(in, bits_info(in), draw);
  if (!world->options.no_poison_inputs && !run_input_is_defined(world->pair->functions[SIDE_SOURCE], in.parameter))
    lane.poison = input(in, flag_info(in, ".poison"), in.whole->lane_count > 1 ? draw : NO_TERM);
  return lane;
}

/* A single bit has only one set that is not a value. */
static UndefKind kind_for(InputLane in) {
  return in.whole->lane_count == 1 && in.type->bits == 1 ? UNDEF_WHOLE : in.world->modes.undef_kind;
}

/* An integer of n bits has no more than 2^n values to draw. */
static uint32_t draw_width(InputLane in) {
  return in.whole->kind == TYPE_INT ? min_u32(in.type->bits, DRAW_BITS) : DRAW_BITS;
}

Term run_input_is_undef(World *world, uint32_t parameter, uint32_t lane) {
  InputLane in = input_lane(world, parameter, lane);
  return input(in, flag_info(in, ".undef"), NO_TERM);
}

/* A set can be listed so that element i + 1 differs from element 0 in lane i, if any element does. */
static Term lane_varies(World *world, uint32_t parameter, uint32_t lane) {
  Smt *s = world->smt;
  InputLane in = input_lane(world, parameter, lane);
  if (kind_for(in) != UNDEF_SETS) return smt_bool(s, true);
  Lane first = input_element(in, NO_TERM), other = input_element(in, smt_const(s, draw_width(in), lane + 1));
  Term differ = smt_or(s, smt_ne(s, first.bits, other.bits), smt_ne(s, first.poison, other.poison));
  return first.provenance ? smt_or(s, differ, smt_ne(s, first.provenance, other.provenance)) : differ;
}

Term run_undef_inputs_vary(World *world, const bool *undef_inputs) {
  Smt *s = world->smt;
  const Function *source = world->pair->functions[SIDE_SOURCE];
  Term all = smt_bool(s, true);
  for (uint32_t i = 0; i < source->param_count; i++)
    for (uint32_t lane = 0; undef_inputs[i] && lane < source->params[i].type->lane_count; lane++)
      all = smt_and(s, all, smt_implies(s, run_input_is_undef(world, i, lane), lane_varies(world, i, lane)));
  return all;
}

/* LangRef, "Pointer Aliasing Rules": undef is associated with no address. */
static Lane wholly_undef(Exec *x, InputLane in, Term poison) {
  VarInfo info = bits_info(in);
  info.origin = hash_text(in.name);
  Lane lane = {.bits = undef_variable(x, info), .poison = poison};
  if (in.type->kind == TYPE_POINTER) lane.provenance = provenance_in(in, smt_zero(x->smt, EXTERNAL_BITS));
  return lane;
}

/* All lanes share the draw of a set. */
static Term draw_of_set(Exec *x, InputLane in) {
  VarInfo info = {.name = in.name, .width = draw_width(in), .hint = HINT_DRAW, .origin = hash_text(in.name)};
  return undef_variable(x, info);
}

/* A pointer from outside whose address is 0 is taken for null (ir/sem/memory/compare.c), so two such are one value. */
static Lane drawn_element(Exec *x, InputLane in, Lane first, Term draw) {
  Smt *s = x->smt;
  Lane element = input_element(in, draw);
  if (!first.provenance || run_source(x)->params[in.parameter].attrs.flags & ATTR_MAY_HAVE_STRAYED) return element;
  Term both_null = smt_and(s, pointer_is_null(x, in.type, first), pointer_is_null(x, in.type, element));
  first.poison = element.poison;
  return lane_select(s, both_null, first, element);
}

static Value input_value(Exec *x, uint32_t parameter) {
  if (x->run->options.arguments) return x->run->options.arguments[parameter];
  World *world = x->world;
  bool may_be_undef = world->modes.undef_inputs && world->modes.undef_inputs[parameter] &&
                      !run_input_is_defined(run_source(x), parameter);
  Value value = exec_new_value(x, x->function->params[parameter].type);
  Term draw = NO_TERM;
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    InputLane in = input_lane(world, parameter, i);
    value.lanes[i] = input_element(in, NO_TERM);
    if (!may_be_undef) continue;
    if (!draw && kind_for(in) == UNDEF_SETS) draw = draw_of_set(x, in);
    Lane undef = draw ? drawn_element(x, in, value.lanes[i], draw) : wholly_undef(x, in, value.lanes[i].poison);
    value.lanes[i] = lane_select(x->smt, run_input_is_undef(world, parameter, i), undef, value.lanes[i]);
  }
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
  Term found = escape_set_close(x, &known, NULL), stored = x->side == SIDE_SOURCE ? known.stored_intact : found;
  permission_note_stored_poison(x, smt_and(s, found, smt_not(s, known.stored_intact)));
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
