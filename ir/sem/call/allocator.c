#include "ir/sem/call/allocator.h"

#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/run.h"
#include "support/util.h"

static bool has_prefix(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }
static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool is_new(const char *name) { return has_prefix(name, "_Znw") || has_prefix(name, "_Zna"); }
static bool is_delete(const char *name) { return has_prefix(name, "_Zdl") || has_prefix(name, "_Zda"); }

bool allocator_family_is_standard(const char *family) { return !strcmp(family, "malloc") || is_new(family); }

static const FunctionAttrs *description(const Call *call) {
  return call->attrs.alloc_kind || !call->function ? &call->attrs : &call->function->attrs;
}

static uint32_t argument_flags(const Call *call, uint32_t index) {
  return call->arg_attrs[index].flags |
         (index < call->function->param_count ? call->function->params[index].attrs.flags : 0);
}

static bool describe_alike(const Inst *a, const Inst *b, uint32_t ignored_kinds) {
  const FunctionAttrs *p = description(a->call), *q = description(b->call);
  if ((p->alloc_kind ^ q->alloc_kind) & ~ignored_kinds || !same_text(p->alloc_family, q->alloc_family) ||
      p->alloc_size[0] != q->alloc_size[0] || p->alloc_size[1] != q->alloc_size[1] ||
      a->operand_count != b->operand_count)
    return false;
  for (uint32_t i = 0; i < a->operand_count; i++)
    if ((argument_flags(a->call, i) ^ argument_flags(b->call, i)) & (ATTR_ALLOCPTR | ATTR_ALLOCALIGN)) return false;
  return true;
}

static bool have_same_callee(const Inst *a, const Inst *b) {
  return a->call->function && a->call->callee->kind == OPERAND_GLOBAL &&
         a->call->callee->global == b->call->callee->global;
}

/* A call of the source's that describes the callee as `inst` does, or NULL. LangRef, "alloc-variant-zeroed": that of
 * the allocator which the callee is the variant of comes first, so that both have one name. */
static const Inst *precedent(const Exec *x, const Inst *inst) {
  const Inst *found = NULL;
  VEC_EACH (site, &x->world->survey.calls[SIDE_SOURCE]) {
    const Function *callee = (*site)->call->function;
    if (!callee || (*site)->call->callee->kind != OPERAND_GLOBAL) continue;
    if (same_text(callee->attrs.alloc_zeroed, inst->call->function->name) &&
        describe_alike(*site, inst, ALLOC_ZEROED | ALLOC_UNINITIALIZED))
      return *site;
    if (have_same_callee(*site, inst) && describe_alike(*site, inst, 0)) found = *site;
  }
  return found;
}

static uint64_t promised_align(const Exec *x, const Inst *precedent) {
  uint64_t least = UINT64_MAX;
  VEC_EACH (site, &x->world->survey.calls[SIDE_SOURCE])
    if (have_same_callee(*site, precedent))
      least = min_u64(least, max_u64((*site)->result->align, (*site)->call->function->result_attrs.align));
  return least;
}

/* The model has a use for the sizes, the alignment and the pointer. */
static bool has_other_arguments(const Allocator *a) {
  for (uint32_t i = 0; i < a->inst->operand_count; i++) {
    bool is_size = i + 1 == a->attrs->alloc_size[0] || i + 1 == a->attrs->alloc_size[1];
    if (!is_size && &a->args[i] != a->pointer && &a->args[i] != a->alignment) return true;
  }
  return false;
}

/* The source's word decides, so that both sides agree. C++ lets a program replace new and delete. */
static bool is_silent(Exec *x, const Allocator *a, const Inst *precedent) {
  enum {
    RETURNS = FN_NOUNWIND | FN_WILLRETURN,
    VISIBLE = EFFECT_READ_OTHER | EFFECT_WRITE_OTHER | EFFECT_WRITE_ERRNO,
  };
  if (has_other_arguments(a) || !*a->family || is_new(a->name) || is_delete(a->name)) return false;
  if (a->is_library) return true;
  const CallAttrs *p = precedent ? call_attrs_in_source(x, precedent) : NULL;
  if (p) return (p->flags & RETURNS) == RETURNS && (p->excluded & VISIBLE) == VISIBLE;
  const FunctionAttrs *declared = &a->inst->call->callee->global->sides[SIDE_SOURCE].function->attrs;
  return (declared->flags & RETURNS) == RETURNS && (declared->excluded & VISIBLE) == VISIBLE;
}

/* Attributes that leave the allocator no way to do its job describe some other function. */
static bool is_consistent(Exec *x, const Allocator *a) {
  const Call *call = a->inst->call;
  CallAttrs p = call_attrs_of(x, a->inst);
  if (p.excluded & EFFECT_WRITE_INACCESSIBLE && p.excluded & EFFECT_WRITE_OTHER) return false;
  if (!(a->attrs->alloc_kind & (ALLOC_FREE | ALLOC_RESIZE))) return true;
  if (!a->pointer || a->pointer->type->kind != TYPE_POINTER) return false;
  uint32_t flags = argument_flags(call, (uint32_t)(a->pointer - a->args));
  bool may_read = !(flags & ATTR_NOREAD) && !(p.excluded & EFFECT_READ_ARG);
  if (a->attrs->alloc_kind & ALLOC_RESIZE && !may_read) return false;
  return !((call->attrs.flags | call->function->attrs.flags) & FN_NOFREE) && !(flags & ATTR_NOFREE);
}

static bool site_adds_to_description(const Inst *inst) {
  const Call *call = inst->call;
  bool adds = call->attrs.alloc_kind;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    uint32_t declared = i < call->function->param_count ? call->function->params[i].attrs.flags : 0;
    adds |= call->arg_attrs[i].flags & ~declared & (ATTR_ALLOCPTR | ATTR_ALLOCALIGN);
  }
  return adds;
}

bool allocator_describe(Exec *x, const Inst *inst, const Value *args, Allocator *a) {
  const Call *call = inst->call;
  const FunctionAttrs *attrs = description(call);
  bool is_library = call->function->libcall;
  if (!attrs->alloc_kind || call->callee->kind != OPERAND_GLOBAL || (is_library && !call_library_name(x, inst)))
    return false;
  /* What only the target says of a callee is no fact, unless the callee is the library's. Declarations are
   * compared where the modules are. */
  const Inst *known = precedent(x, inst);
  bool is_declared = is_library || call->callee->global->sides[SIDE_SOURCE].function;
  if (!known && (!is_declared || site_adds_to_description(inst))) return false;

  *a = (Allocator){.inst = inst,
                   .args = args,
                   .attrs = attrs,
                   .family = attrs->alloc_family ? attrs->alloc_family : "",
                   .name = (known ? known : inst)->call->function->name,
                   .promised_align = known ? promised_align(x, known) : 0,
                   .is_library = is_library};
  a->never_null = is_library && is_new(a->name) && !strstr(a->name, "nothrow");
  for (uint32_t i = inst->operand_count; i--;) {
    if (argument_flags(call, i) & ATTR_ALLOCPTR) a->pointer = &args[i];
    if (argument_flags(call, i) & ATTR_ALLOCALIGN) a->alignment = &args[i];
  }
  a->is_silent = is_silent(x, a, known);
  bool sized = attrs->alloc_size[0] && attrs->alloc_kind & (ALLOC_UNINITIALIZED | ALLOC_ZEROED | ALLOC_RESIZE);
  return is_consistent(x, a) && (attrs->alloc_kind & ALLOC_FREE || (sized && inst->type->kind == TYPE_POINTER));
}

static bool keeps_operand_private(const Inst *inst, uint32_t index) {
  switch (inst->opcode) {
  case INST_LOAD:
  case INST_ICMP:
  case INST_GETELEMENTPTR: return true;
  case INST_STORE: return index == 1;
  case INST_CALL:
  case INST_INVOKE:
    return inst->call->function &&
           (inst->call->function->intrinsic || argument_flags(inst->call, index) & ATTR_ALLOCPTR);
  default: return false;
  }
}

bool allocator_block_stays_private(Arena *arena, const Function *f, const Inst *call) {
  bool *points_there = ARENA_ARRAY(arena, bool, f->reg_count);
  points_there[call->reg] = true;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (inst->operands[i]->kind != OPERAND_REGISTER || !points_there[inst->operands[i]->reg]) continue;
        if (!keeps_operand_private(inst, i)) return false;
        points_there[inst->reg] = inst->opcode == INST_GETELEMENTPTR;
      }
  return true;
}
