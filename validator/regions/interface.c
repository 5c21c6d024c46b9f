/* What the steps take for granted: that the functions run in the same modes, that globals are the same to both, and
 * that neither has an instruction whose meaning depends on more than its operands and memory. */
#include <string.h>

#include "ir/address_leak.h"
#include "ir/deallocation.h"
#include "ir/draft.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/races.h"
#include "validator/regions/attributes.h"
#include "validator/regions/exposure.h"
#include "validator/regions/operations.h"

static bool is_ieee(DenormalMode mode) { return mode.input == DENORMAL_IEEE && mode.output == DENORMAL_IEEE; }

static bool same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

static bool same_modes(const FunctionAttrs *a, const FunctionAttrs *b) {
  uint32_t promises =
      FN_NOUNWIND | FN_WILLRETURN | FN_NORETURN | FN_MUSTPROGRESS | FN_NOFREE | FN_NOSYNC | FN_NORECURSE;
  bool plain_floats = is_ieee(a->denormal) && is_ieee(a->denormal_f32) && is_ieee(b->denormal) &&
                      is_ieee(b->denormal_f32) && !a->fast_math && !b->fast_math && !(a->flags & FN_STRICTFP);
  bool allocates = a->alloc_kind || b->alloc_kind || a->alloc_size[0] || b->alloc_size[0];
  return plain_floats && !allocates && !((a->flags ^ b->flags) & ~promises) &&
         !(b->flags & (FN_SPECULATABLE | FN_NO_UNDEF_RESULT)) && same_text(a->not_builtin, b->not_builtin) &&
         a->vscale_min == b->vscale_min && a->vscale_max == b->vscale_max;
}

/* The attributes about the value itself are checked by the steps. */
static bool same_passing(const ValueAttrs *a, const ValueAttrs *b) {
  return !((a->flags ^ b->flags) & ATTR_ABI) && a->pointee_size == b->pointee_size &&
         a->pointee_align == b->pointee_align && (!(a->flags & ATTR_BYVAL) || a->align == b->align) &&
         b->dereferenceable <= a->dereferenceable && b->dereferenceable_or_null <= a->dereferenceable_or_null;
}

static bool same_headers(const Function *source, const Function *target) {
  /* Without a personality there is no invoke, and so none in the other function that a step could take. */
  if (source->personality && target->personality && source->personality != target->personality) return false;
  if (source->convention != target->convention || source->libcall) return false;
  for (uint32_t i = 0; i < source->param_count; i++)
    if (!same_passing(&source->params[i].attrs, &target->params[i].attrs)) return false;
  return same_modes(&source->attrs, &target->attrs) && same_passing(&source->result_attrs, &target->result_attrs) &&
         !(target->result_attrs.flags & ~source->result_attrs.flags & ~(uint32_t)(ATTR_NOUNDEF | ATTR_NONNULL));
}

static bool same_bytes(const uint8_t *a, const uint8_t *b, uint64_t size) {
  return a && b ? !memcmp(a, b, size) : a == b;
}

/* A table of labels pairs the blocks, one to one. */
static bool pair_labels(Proof *p, const Block *source, const Block *target) {
  const Block *known = map_get_pointer(&p->labels[SIDE_SOURCE], source->index);
  if (known) return known == target;
  if (map_get(&p->labels[SIDE_TARGET], target->index)) return false;
  map_put_pointer(p->arena, &p->labels[SIDE_SOURCE], source->index, target);
  map_put_pointer(p->arena, &p->labels[SIDE_TARGET], target->index, source);
  return true;
}

static bool same_values(Proof *p, const Operand *a, const Operand *b) {
  if (a->kind != OPERAND_LABEL || b->kind != OPERAND_LABEL)
    return graph_constant(p->graph, a) && graph_constant(p->graph, a) == graph_constant(p->graph, b);
  const Block *source = ir_block_of_label(p->pair->functions[SIDE_SOURCE], a->label);
  return source && ir_block_of_label(p->pair->functions[SIDE_TARGET], b->label) && pair_labels(p, source, b->label);
}

static bool same_initializers(Proof *p, const Initializer *a, const Initializer *b, uint64_t size) {
  if (!a || !b) return a == b;
  if (a->patch_count != b->patch_count || !same_bytes(a->bytes, b->bytes, size)) return false;
  for (uint32_t i = 0; i < a->patch_count; i++) {
    const Patch *x = &a->patches[i], *y = &b->patches[i];
    if (x->offset != y->offset || x->size != y->size || !x->value != !y->value) return false;
    if (x->value && !same_values(p, x->value, y->value)) return false;
  }
  return true;
}

static bool same_global(Proof *p, const GlobalSide *a, const GlobalSide *b) {
  if (!a->present || !b->present) return true;
  return a->constant == b->constant && a->per_thread == b->per_thread && a->may_be_null == b->may_be_null &&
         a->size == b->size && a->align == b->align && same_initializers(p, a->initializer, b->initializer, a->size);
}

/* A racing load is undef only where there are unordered loads, and control flow matters to convergent calls.
 * A cover of a load or a store compares one tag, and no !tbaa.struct. */
static bool needs_whole_function(const Inst *inst) {
  for (uint32_t i = 0; i <= inst->operand_count; i++) {
    const Type *type = i < inst->operand_count ? inst->operands[i]->type : inst->type;
    for (uint32_t lane = 0; lane < (type->kind == TYPE_VECTOR ? 1 : type->lane_count); lane++)
      if (type->lanes[lane].type->unstable ||
          (type->lanes[lane].type->kind == TYPE_FLOAT && type->lanes[lane].type->real == REAL_PPC_FP128))
        return true;
  }
  if (inst_asks_if_constant(inst)) return false;
  if (inst->call && inst_call_flags(inst) & (FN_CONVERGENT | FN_STRICTFP | FN_NODUPLICATE)) return true;
  if (!inst->call && inst->tbaa_field_count) return true;
  return access_is_atomic(inst) && inst->order <= ORDER_UNORDERED;
}

static bool has_plain_instructions(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (needs_whole_function(inst)) return false;
  return true;
}

static bool has_invariant_loads(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (aliasing_is_invariant(inst)) return true;
  return false;
}

/* A load that the source does not make could break these. */
static bool restricts_loads(const Function *f) {
  bool restricts = f->attrs.excluded & (EFFECT_READ_ARG | EFFECT_READ_ERRNO);
  for (uint32_t i = 0; i < f->param_count; i++)
    restricts |= f->params[i].attrs.flags & ATTR_NOREAD || f->params[i].attrs.initializes_count;
  return restricts || (f->attrs.excluded & EFFECT_READ_OTHER);
}

/* LangRef, 'llvm.stackrestore': it frees what was allocated since the llvm.stacksave, in the entry block too. */
static bool may_pop_static_alloca(const Function *f) {
  bool has_saved = false;
  for (const Inst *inst = f->blocks->insts; inst < f->blocks->insts + f->blocks->inst_count; inst++) {
    if (has_saved && inst->opcode == INST_ALLOCA && inst_class(inst) == CLASS_ALLOCA) return true;
    has_saved |= !strcmp(inst_intrinsic(inst), "llvm.stacksave");
  }
  return false;
}

/* These are broken by where a pointer comes from, even if it only stands in for poison. */
static bool restricts_provenance(Proof *p) {
  return p->pair->functions[SIDE_TARGET]->result_attrs.flags & ATTR_NOALIAS || !attributes_of_captures_hold(p);
}

static bool result_may_cease_to_be_poison(const Function *source, const Function *target) {
  const ValueAttrs *given = &source->result_attrs, *attrs = &target->result_attrs;
  return given->align > attrs->align || given->flags & ~attrs->flags & ATTR_NONNULL;
}

const char *interface_check(Proof *p) {
  const Pair *pair = p->pair;
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  if (pair->calls_sve || !has_plain_instructions(source) || !has_plain_instructions(target))
    return "an instruction needs the whole function";
  if (exposure_of_parameter_may_move(p, SIDE_SOURCE) || exposure_of_parameter_may_move(p, SIDE_TARGET))
    return "a noalias parameter is exposed";
  if (!setjmp_can_be_checked(p)) return "a call returns twice, and there are alias scopes or new allocas";
  if (exposure_may_be_lost(p)) return "an integer may lead to a local object";
  if (ir_leaks_new_address(p->arena, pair)) return "only the target hands on the address of a parameter";
  if (may_pop_static_alloca(target)) return "an alloca of the entry block follows llvm.stacksave";
  if (!same_headers(source, target)) return "the headers differ";
  for (uint32_t i = 0; i < pair->global_count; i++)
    if (!same_global(p, &pair->globals[i]->sides[SIDE_SOURCE], &pair->globals[i]->sides[SIDE_TARGET]))
      return "a global differs";
  if (!attributes_of_function_hold(p) || !attributes_of_parameters_hold(p)) return "the target adds an attribute";
  p->has_invariant_loads = has_invariant_loads(target);
  p->may_be_tail = attributes_allow_tail(p);
  p->may_add_loads = !restricts_loads(target) || attributes_of_loads_hold(p);
  p->may_move_loads = attributes_initializes_all_hold(p);
  p->memory.keeps_stores = !p->may_move_loads;
  p->lemmas.parameters_stay_alive = !ir_may_deallocate(pair, source);
  p->lemmas.straying = straying_of(p->arena, p->pair->functions[SIDE_SOURCE]);
  p->lemmas.keeps_provenance = restricts_provenance(p);
  if (p->lemmas.keeps_provenance && result_may_cease_to_be_poison(source, target))
    return "the result may give away a pointer where the source has poison";
  return NULL;
}
