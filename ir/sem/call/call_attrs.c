/* What the attributes of a call site, its callee and its caller together promise. */
#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/run.h"
#include "support/util.h"

enum {
  BEHAVIOUR = FN_NOUNWIND | FN_WILLRETURN | FN_NORETURN | FN_NOFREE | FN_NOSYNC | FN_NORECURSE | FN_NOCALLBACK |
              FN_SPECULATABLE | FN_NO_UNDEF_RESULT,
  /* Two functions could each be shown to have these by assuming it of the other. */
  CIRCULAR = FN_WILLRETURN | FN_MUSTPROGRESS | FN_NORECURSE | FN_SPECULATABLE,
  BINDS_CALLEE = ATTR_RETURNED | ATTR_NOALIAS | ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE | ATTR_DEAD_ON_UNWIND |
                 ATTR_DEAD_ON_RETURN,
};

bool promises_are_checked_apart(const Global *callee) {
  const GlobalSide *sides = callee->sides;
  const Function *a = sides[SIDE_SOURCE].function, *b = sides[SIDE_TARGET].function;
  if (!a || !b || sides[SIDE_SOURCE].definition != DEFINITION_EXACT ||
      sides[SIDE_TARGET].definition != DEFINITION_EXACT)
    return false;
  if (a->param_count != b->param_count || a->result != b->result) return false;
  for (uint32_t i = 0; i < a->param_count; i++)
    if (a->params[i].type != b->params[i].type) return false;
  return true;
}

uint32_t promises_usable_flags(const Call *call, const Function *callee) {
  const GlobalSide *source = call->callee->kind == OPERAND_GLOBAL ? &call->callee->global->sides[SIDE_SOURCE] : NULL;
  if (!source || source->definition != DEFINITION_EXACT || !source->function) return callee->attrs.flags;
  return callee->attrs.flags & ~(CIRCULAR & ~source->function->attrs.flags);
}

/* What the target's attributes add to a callee that is a pair of its own is proved there, so here it holds of both. */
void call_attrs_declarations(Side side, const Inst *call, const Function *declarations[3]) {
  const Function *own = call->call->function;
  declarations[0] = own;
  declarations[1] = declarations[2] = NULL;
  if (!own || call->call->callee->kind != OPERAND_GLOBAL || side != SIDE_SOURCE) return;
  const Global *callee = call->call->callee->global;
  const Function *other = callee->sides[SIDE_TARGET].function;
  if (other != own && promises_are_checked_apart(callee)) declarations[1] = other;
}

/* What the target adds to an internal function's parameters may have been inferred from the calls, so it must not help
 * to justify them. Both sides' calls are held to the source's attributes, and the callee's own check answers for the
 * rest. A speculatable callee may have calls that the source lacks. */
static bool is_fitted_to_callers(const Call *call) {
  if (!call->function || call->callee->kind != OPERAND_GLOBAL || call->function->attrs.flags & FN_SPECULATABLE)
    return false;
  return call->callee->global->sides[SIDE_SOURCE].internal && promises_are_checked_apart(call->callee->global);
}

uint32_t call_attrs_of_parameter(Side side, const Inst *call, uint32_t index, bool inlined, ValueAttrs attrs[2]) {
  const Function *declarations[3];
  call_attrs_declarations(side, call, declarations);
  if (!declarations[0] || index >= declarations[0]->param_count) return 0;
  attrs[0] = declarations[0]->params[index].attrs;
  if (!is_fitted_to_callers(call->call)) {
    if (declarations[1]) attrs[1] = declarations[1]->params[index].attrs;
    return declarations[1] ? 2 : 1;
  }
  if (side == SIDE_SOURCE || inlined) return 1;

  ValueAttrs own = attrs[0];
  attrs[0] = call->call->callee->global->sides[SIDE_SOURCE].function->params[index].attrs;
  if (!(own.flags & ATTR_NOUNDEF)) attrs[0].flags &= ~(uint32_t)ATTR_NOUNDEF;
  if (!own.dereferenceable) attrs[0].dereferenceable = 0;
  if (!own.dereferenceable && !own.dereferenceable_or_null) attrs[0].dereferenceable_or_null = 0;
  return 1;
}

bool promises_more_of_allocator(const FunctionAttrs *claimed, const FunctionAttrs *given) {
  bool other_size = claimed->alloc_size[0] != given->alloc_size[0] || claimed->alloc_size[1] != given->alloc_size[1];
  bool other_family =
      claimed->alloc_family && (!given->alloc_family || strcmp(claimed->alloc_family, given->alloc_family) != 0);
  return claimed->alloc_kind & ~given->alloc_kind || (claimed->alloc_size[0] && other_size) || other_family;
}

static void add_argument(ValueAttrs *sum, const ValueAttrs *attrs) {
  sum->flags |= attrs->flags & (BINDS_CALLEE | ATTR_ABI | ATTR_ALLOCALIGN | ATTR_ALLOCPTR);
  sum->uncaptured |= attrs->uncaptured;
  sum->uncaptured_by_return |= attrs->uncaptured_by_return;
  sum->pointee_size = max_u64(sum->pointee_size, attrs->pointee_size);
  sum->align = max_u64(sum->align, attributes_slot_alignment(attrs));
  if (attrs->initializes_count > sum->initializes_count) {
    sum->initializes = attrs->initializes;
    sum->initializes_count = attrs->initializes_count;
  }
}

CallAttrs call_attrs_none(Exec *x, uint32_t count) {
  return (CallAttrs){.args = ARENA_ARRAY(x->arena, ValueAttrs, count), .count = count};
}

/* Fills in what follows from the rest, so that promises which mean the same compare equal. */
static void complete(CallAttrs *p) {
  bool reads_only = (p->excluded & EFFECT_WRITES) == EFFECT_WRITES;
  if (reads_only) p->flags |= FN_NOFREE | (p->flags & FN_MUSTPROGRESS ? FN_WILLRETURN : 0u);
  if (reads_only && !(p->flags & FN_CONVERGENT)) p->flags |= FN_NOSYNC;
  for (ValueAttrs *arg = p->args; arg < p->args + p->count; arg++) {
    if (p->excluded & EFFECT_READ_ARG) arg->flags |= ATTR_NOREAD;
    if (p->excluded & EFFECT_WRITE_ARG) arg->flags |= ATTR_NOWRITE;
    if (arg->flags & ATTR_NOWRITE || p->flags & FN_NOFREE) arg->flags |= ATTR_NOFREE;
    if (arg->flags & ATTR_DEAD_ON_RETURN) arg->flags |= ATTR_DEAD_ON_UNWIND;
  }
}

/* LangRef, "Pointer Capture": a callee that writes nothing, returns nothing and does not unwind has nowhere to leave a
 * pointer. The promises of a defined callee are checked against its body, and are left as they are written. */
static void rule_out_kept_provenance(CallAttrs *p, const Inst *inst) {
  const Operand *callee = inst->call->callee;
  if (callee->kind == OPERAND_GLOBAL && callee->global->sides[SIDE_SOURCE].definition != DEFINITION_NONE) return;
  bool reads_only = (p->excluded & EFFECT_WRITES) == EFFECT_WRITES;
  if (!reads_only || !(p->flags & FN_NOUNWIND) || inst->type->kind != TYPE_VOID) return;
  for (uint32_t i = 0; i < p->count; i++) {
    if (type_scalar(inst->operands[i]->type)->kind != TYPE_POINTER) continue;
    p->args[i].uncaptured |= CAPTURE_PROVENANCE;
    p->args[i].uncaptured_by_return |= CAPTURE_PROVENANCE;
  }
}

/* LangRef, 'memory': a bundle may have any effect that the call site does not rule out. A token has none. */
static bool has_bundle_effects(const Call *call) {
  for (uint32_t i = 0; i < call->bundle_count; i++)
    if (strcmp(call->bundles[i].tag, "convergencectrl") != 0) return true;
  return false;
}

/* `parent` is the function that makes the call. */
static CallAttrs declared(Exec *x, Side side, const Function *parent, const Inst *inst) {
  const Call *call = inst->call;
  CallAttrs p = call_attrs_none(x, inst->operand_count);
  p.flags = call->attrs.flags;
  p.excluded = call->attrs.excluded;
  p.hidden_excluded = call->attrs.hidden_excluded;
  p.result = inst->result->flags & (ATTR_NOALIAS | ATTR_ABI);
  for (uint32_t i = 0; i < p.count; i++)
    add_argument(&p.args[i], &call->arg_attrs[i]);

  const Function *declarations[3];
  call_attrs_declarations(side, inst, declarations);
  for (const Function **f = declarations; *f; f++) {
    p.flags |= promises_usable_flags(call, *f);
    if (!has_bundle_effects(call)) p.excluded |= (*f)->attrs.excluded;
    if (!has_bundle_effects(call)) p.hidden_excluded |= (*f)->attrs.hidden_excluded;
    p.result |= (*f)->result_attrs.flags & (ATTR_NOALIAS | ATTR_ABI);
    for (uint32_t i = 0; i < (*f)->param_count && i < p.count; i++)
      add_argument(&p.args[i], &(*f)->params[i].attrs);
  }
  /* "Convergent Operation Semantics": a call that is known to reach a function without the attribute has no use for it.
   */
  for (const Function **f = declarations; *f; f++)
    if (!((*f)->attrs.flags & FN_CONVERGENT)) p.flags &= ~(uint32_t)FN_CONVERGENT;
  /* A call inherits what the whole function may not do. */
  uint32_t caller = x->pair->functions[side]->attrs.flags;
  /* A target that keeps to its memory(...) can free and synchronise through nothing but its own locals. */
  if (side == SIDE_TARGET && (x->pair->functions[side]->attrs.excluded & EFFECT_WRITES) == EFFECT_WRITES)
    caller &= ~(uint32_t)(FN_NOFREE | FN_NOSYNC);
  p.flags |= caller & (FN_WILLRETURN | FN_NOFREE | FN_NOSYNC);
  /* An exception leaves the function that makes the call, which may be a callee that is being inlined. */
  if (inst->opcode == INST_CALL && parent->attrs.flags & FN_NOUNWIND) p.flags |= FN_NOUNWIND;
  rule_out_kept_provenance(&p, inst);
  complete(&p);
  return p;
}

CallAttrs call_attrs_with(Exec *x, CallAttrs promises, const Function *callee) {
  promises.args = arena_copy(x->arena, promises.args, promises.count * sizeof *promises.args);
  promises.flags |= callee->attrs.flags;
  promises.excluded |= callee->attrs.excluded;
  promises.hidden_excluded |= callee->attrs.hidden_excluded;
  promises.result |= callee->result_attrs.flags & ATTR_NOALIAS;
  for (uint32_t i = 0; i < callee->param_count && i < promises.count; i++)
    add_argument(&promises.args[i], &callee->params[i].attrs);
  complete(&promises);
  return promises;
}

CallAttrs call_attrs_of(Exec *x, const Inst *call) { return declared(x, x->side, x->function, call); }

bool promises_same_initializes(const ValueAttrs *a, const ValueAttrs *b) {
  for (uint32_t i = 0; i < a->initializes_count; i++)
    if (i >= b->initializes_count || a->initializes[i].begin != b->initializes[i].begin ||
        a->initializes[i].end != b->initializes[i].end)
      return false;
  return true;
}

static void intersect(CallAttrs *common, const CallAttrs *p) {
  common->flags &= p->flags;
  common->excluded &= p->excluded;
  common->hidden_excluded &= p->hidden_excluded;
  common->result &= p->result;
  common->count = min_u32(common->count, p->count);
  for (uint32_t i = 0; i < common->count; i++) {
    ValueAttrs *arg = &common->args[i];
    arg->flags &= p->args[i].flags;
    arg->uncaptured &= p->args[i].uncaptured;
    arg->uncaptured_by_return &= p->args[i].uncaptured_by_return;
    if (!promises_same_initializes(arg, &p->args[i])) arg->initializes_count = 0;
  }
}

static uint64_t callee_key(const Inst *call) {
  return call->call->callee->kind == OPERAND_GLOBAL ? 1 + (uint64_t)call->call->callee->global->index : 0;
}

static bool holds_block(const Function *f, const Block *block) {
  return f && f->blocks && block->index < f->block_count && &f->blocks[block->index] == block;
}

static const Function *source_function_of(const Pair *pair, const Inst *inst) {
  for (uint32_t i = 0; i < pair->global_count; i++) {
    const Function *f = pair->globals[i]->sides[SIDE_SOURCE].function;
    if (holds_block(f, inst->parent)) return f;
  }
  return pair->functions[SIDE_SOURCE];
}

/* Indirect calls count as one callee. */
const CallAttrs *call_attrs_in_source(Exec *x, const Inst *call) {
  World *world = x->world;
  if (!world->caches->source_promises.count)
    VEC_EACH (site, &world->survey.calls[SIDE_SOURCE]) {
      CallAttrs p = declared(x, SIDE_SOURCE, source_function_of(x->pair, *site), *site),
                *common = map_get_pointer(&world->caches->source_promises, callee_key(*site));
      if (common)
        intersect(common, &p);
      else
        map_put_pointer(x->arena, &world->caches->source_promises, callee_key(*site),
                        arena_copy(x->arena, &p, sizeof p));
    }
  return map_get_pointer(&world->caches->source_promises, callee_key(call));
}

CallAttrs call_attrs_in_force(Exec *x, const Inst *call, CallAttrs own) {
  const CallAttrs *common = x->side == SIDE_TARGET ? call_attrs_in_source(x, call) : NULL;
  if (!common) return own;
  CallAttrs p = own;
  p.args = arena_copy(x->arena, own.args, own.count * sizeof *own.args);
  p.flags |= common->flags & BEHAVIOUR & ~(uint32_t)FN_SPECULATABLE;
  p.excluded |= common->excluded;
  p.hidden_excluded |= common->hidden_excluded;
  p.result |= common->result & ATTR_NOALIAS;
  for (uint32_t i = 0; i < min_u32(p.count, common->count); i++) {
    ValueAttrs inherited = common->args[i];
    inherited.flags &= BINDS_CALLEE;
    add_argument(&p.args[i], &inherited);
  }
  return p;
}

bool call_attrs_cover(const CallAttrs *wide, const CallAttrs *narrow) {
  if (wide->flags & ~narrow->flags & BEHAVIOUR || wide->excluded & ~narrow->excluded ||
      wide->hidden_excluded & ~narrow->hidden_excluded || wide->result & ~narrow->result & ATTR_NOALIAS)
    return false;
  for (uint32_t i = 0; i < min_u32(wide->count, narrow->count); i++) {
    const ValueAttrs *a = &wide->args[i], *b = &narrow->args[i];
    if (a->flags & b->flags & ATTR_BYVAL && !(a->flags & ATTR_RETURNED)) continue; /* the callee gets only a copy */
    if (a->flags & ~b->flags & (BINDS_CALLEE | ATTR_ALLOCALIGN | ATTR_ALLOCPTR) || a->uncaptured & ~b->uncaptured ||
        a->uncaptured_by_return & ~b->uncaptured_by_return || !promises_same_initializes(a, b))
      return false;
  }
  return true;
}
