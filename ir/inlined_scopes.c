#include "ir/inlined_scopes.h"

#include <string.h>

#include "support/map.h"
#include "support/util.h"
#include "support/vec.h"

typedef VEC(Scope) ScopeVec;

bool ir_declares_scope(const Inst *inst) {
  const Function *callee = inst->opcode == INST_CALL ? inst->call->function : NULL;
  return callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.experimental.noalias.scope.decl");
}

bool ir_lists_scope(ScopeList list, uint32_t id) {
  for (uint32_t i = 0; i < list.count; i++)
    if (list.items[i].id == id) return true;
  return false;
}

bool ir_scopes_exclude(ScopeList scopes, ScopeList noalias, uint32_t domain) {
  bool any = false;
  for (const Scope *scope = scopes.items; scope < scopes.items + scopes.count; scope++) {
    if (scope->domain != domain) continue;
    if (!ir_lists_scope(noalias, scope->id)) return false;
    any = true;
  }
  return any;
}

static uint32_t last_in(ScopeList list, uint32_t last) {
  for (uint32_t i = 0; i < list.count; i++)
    last = max_u32(last, max_u32(list.items[i].id, list.items[i].domain));
  return last;
}

uint32_t inlined_scopes_last_number(const Function *f) {
  uint32_t last = 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      last = last_in(inst->scopes, last_in(inst->noalias, last));
  return last;
}

/* ---- Which `noalias` parameters a pointer may be based on ---- */

/* A bit for each of the first `noalias` parameters, and one for everything else. */
typedef uint32_t Bases;
enum { MOST_PARAMETERS = 30, OTHER_BASE = 1 << MOST_PARAMETERS };

typedef struct {
  const Function *callee;
  Bases *bases;    /* by register */
  Bases *captured; /* by register: those that may have been captured before the instruction */
} Provenance;

static Bases bases_of(const Provenance *p, const Operand *operand) {
  if (operand->kind == OPERAND_REGISTER) return p->bases[operand->reg];
  bool is_null =
      operand->kind == OPERAND_ZERO && !operand->type->address_space && !(p->callee->attrs.flags & FN_NULL_IS_VALID);
  bool leads_nowhere = is_null || operand->kind == OPERAND_UNDEF || operand->kind == OPERAND_POISON;
  return leads_nowhere && operand->type->kind == TYPE_POINTER ? 0 : OTHER_BASE;
}

static Bases bases_of_operands(const Provenance *p, const Inst *inst) {
  Bases bases = 0;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (type_holds_pointer(inst->operands[i]->type)) bases |= bases_of(p, inst->operands[i]);
  return bases;
}

static bool passes_pointers_on(const Inst *inst) {
  return inst->opcode == INST_GETELEMENTPTR || inst->opcode == INST_PHI || inst->opcode == INST_SELECT;
}

static uint32_t excluded_effects(const Call *call) {
  if (call->bundle_count) return 0;
  return call->attrs.excluded | (call->function ? call->function->attrs.excluded : 0);
}

/* A callee that writes nothing, returns nothing and cannot unwind has nowhere to keep a pointer. */
static bool call_may_capture(const Inst *inst, uint32_t index) {
  const Call *call = inst->call;
  uint32_t flags = call->attrs.flags | (call->function ? call->function->attrs.flags : 0);
  if ((excluded_effects(call) & EFFECT_WRITES) == EFFECT_WRITES && flags & FN_NOUNWIND && inst->type->kind == TYPE_VOID)
    return false;
  ValueAttrs attrs = call->arg_attrs[index];
  if (call->function && index < call->function->param_count) {
    const ValueAttrs *declared = &call->function->params[index].attrs;
    attrs.flags |= declared->flags;
    attrs.uncaptured |= declared->uncaptured;
    attrs.uncaptured_by_return |= declared->uncaptured_by_return;
  }
  return attrs.flags & ATTR_RETURNED || CAPTURE_PROVENANCE & ~(attrs.uncaptured & attrs.uncaptured_by_return);
}

/* LangRef, "Pointer Capture". Only provenance counts. */
static bool may_capture(const Inst *inst, uint32_t index) {
  if (inst->call) return call_may_capture(inst, index);
  if (passes_pointers_on(inst) || inst->opcode == INST_ICMP) return false;
  bool is_address =
      inst->opcode == INST_STORE
          ? index == 1
          : index == 0 && (inst->opcode == INST_LOAD || inst->opcode == INST_ATOMICRMW || inst->opcode == INST_CMPXCHG);
  return !is_address;
}

static Bases captured_by(const Provenance *p, const Inst *inst) {
  Bases captured = 0;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (type_holds_pointer(inst->operands[i]->type) && may_capture(inst, i)) captured |= bases_of(p, inst->operands[i]);
  if (!inst->call) return captured;
  captured |= bases_of(p, inst->call->callee);
  for (const Bundle *bundle = inst->call->bundles; bundle < inst->call->bundles + inst->call->bundle_count; bundle++)
    for (uint32_t i = 0; i < bundle->count; i++)
      captured |= bases_of(p, bundle->operands[i]);
  return captured;
}

static bool add_bases(Bases *set, Bases more) {
  bool grows = more & ~*set;
  *set |= more;
  return grows;
}

/* A pointer that comes out of memory, a call or an integer may be based on whatever has been captured. */
static bool propagate(Provenance *p, const Inst *inst) {
  Bases captured = p->captured[inst->reg] | captured_by(p, inst);
  Bases bases = inst->opcode == INST_ALLOCA ? OTHER_BASE
                : passes_pointers_on(inst)  ? bases_of_operands(p, inst)
                                            : OTHER_BASE | captured;
  bool grows = type_holds_pointer(inst->type) && add_bases(&p->bases[inst->reg], bases);
  if (inst != ir_terminator(inst->parent)) return add_bases(&p->captured[inst[1].reg], captured) || grows;
  for (uint32_t i = 0; i < inst->block_count; i++)
    grows |= add_bases(&p->captured[inst->blocks[i]->insts->reg], captured);
  return grows;
}

/* Gives each `noalias` parameter a bit, and the scope at that index of `scopes`. */
static Provenance find_provenance(Arena *arena, const Inst *call, uint32_t *last, ScopeVec *scopes) {
  const Function *f = call->call->function;
  Provenance p = {f, ARENA_ARRAY(arena, Bases, f->reg_count), ARENA_ARRAY(arena, Bases, f->reg_count)};
  uint32_t domain = ++*last;
  for (uint32_t i = 0; i < f->param_count; i++) {
    bool is_noalias = (f->params[i].attrs.flags | call->call->arg_attrs[i].flags) & ATTR_NOALIAS;
    p.bases[i] = is_noalias && scopes->count < MOST_PARAMETERS ? 1u << scopes->count : OTHER_BASE;
    if (p.bases[i] != OTHER_BASE) VEC_PUSH(arena, scopes, (Scope){++*last, domain});
  }
  for (bool grows = scopes->count; grows;) {
    grows = false;
    for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        grows |= propagate(&p, inst);
  }
  return p;
}

static bool accesses_memory(const Inst *inst) {
  return (inst->call && !ir_declares_scope(inst)) || inst->opcode == INST_LOAD || inst->opcode == INST_STORE ||
         inst->opcode == INST_ATOMICRMW || inst->opcode == INST_CMPXCHG;
}

/* What the pointers may be based on through which the instruction accesses memory. */
static Bases bases_accessed(const Provenance *p, const Inst *inst) {
  if (!inst->call) return bases_of(p, inst->operands[inst->opcode == INST_STORE]);
  uint32_t beyond_arguments =
      ~excluded_effects(inst->call) & EFFECT_ALL & ~(uint32_t)(EFFECT_READ_ARG | EFFECT_WRITE_ARG);
  Bases bases = bases_of_operands(p, inst);
  return beyond_arguments ? bases | OTHER_BASE | p->captured[inst->reg] | captured_by(p, inst) : bases;
}

/* ---- The callee's own scopes ---- */

/* Otherwise an access that comes before the declaration would share its scope with the call before. */
static bool is_declared_before_use(Arena *arena, const Function *f, uint32_t id) {
  bool *seen = ARENA_ARRAY(arena, bool, f->block_count);
  IndexVec work = {0};
  VEC_PUSH(arena, &work, 0);
  while (work.count) {
    const Block *block = &f->blocks[VEC_POP(&work)];
    const Inst *inst = block->insts, *last = ir_terminator(block);
    while (inst <= last && !ir_lists_scope(inst->scopes, id) && !ir_lists_scope(inst->noalias, id))
      inst++;
    if (inst <= last && !(ir_declares_scope(inst) && ir_lists_scope(inst->scopes, id))) return false;
    for (uint32_t i = 0; inst > last && i < last->block_count; i++) {
      if (!seen[last->blocks[i]->index]) VEC_PUSH(arena, &work, last->blocks[i]->index);
      seen[last->blocks[i]->index] = true;
    }
  }
  return true;
}

typedef struct {
  Arena *arena;
  const Function *callee;
  uint32_t *last;
  Map ids, domains; /* the new numbers, by the callee's */
  ScopeVec declared;
} Renumbering;

static ScopeVec renumber(Renumbering *r, ScopeList list) {
  ScopeVec result = {0};
  for (const Scope *old = list.items; old < list.items + list.count; old++) {
    if (!map_get(&r->domains, old->domain)) map_put(r->arena, &r->domains, old->domain, ++*r->last);
    Scope scope = {(uint32_t)map_get(&r->ids, old->id), (uint32_t)map_get(&r->domains, old->domain)};
    if (!scope.id) {
      scope.id = ++*r->last;
      map_put(r->arena, &r->ids, old->id, scope.id);
      if (!is_declared_before_use(r->arena, r->callee, old->id)) VEC_PUSH(r->arena, &r->declared, scope);
    }
    VEC_PUSH(r->arena, &result, scope);
  }
  return result;
}

/* ---- The lists ---- */

static void append(Arena *arena, ScopeVec *to, ScopeList list) {
  for (uint32_t i = 0; i < list.count; i++)
    VEC_PUSH(arena, to, list.items[i]);
}

/* A call's lists say nothing of two accesses that it makes itself. */
static bool would_exclude_itself(const Inst *call) {
  for (uint32_t i = 0; i < call->scopes.count; i++)
    if (ir_scopes_exclude(call->scopes, call->noalias, call->scopes.items[i].domain)) return true;
  return false;
}

/* LangRef, 'noalias': during the call, a byte that is modified is not accessed both through a pointer that is based on
 * the parameter and through one that is not. So an access whose pointers are all based on such parameters is in their
 * scopes, and one that cannot be based on a parameter is `!noalias` with its scope. */
InlinedScopes inlined_scopes(Arena *arena, const Inst *call, uint32_t *last) {
  const Function *f = call->call->function;
  ScopeVec of_parameters = {0};
  Provenance provenance = find_provenance(arena, call, last, &of_parameters);
  Renumbering own = {.arena = arena, .callee = f, .last = last};
  append(arena, &own.declared, (ScopeList){of_parameters.items, of_parameters.count});
  bool inherits = !would_exclude_itself(call);
  ScopeLists *lists = ARENA_ARRAY(arena, ScopeLists, f->reg_count);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      ScopeVec scopes = renumber(&own, inst->scopes), noalias = renumber(&own, inst->noalias);
      for (uint32_t i = 0; accesses_memory(inst) && i < of_parameters.count; i++) {
        Bases bases = bases_accessed(&provenance, inst);
        if (!(bases >> i & 1))
          VEC_PUSH(arena, &noalias, of_parameters.items[i]);
        else if (!(bases & OTHER_BASE))
          VEC_PUSH(arena, &scopes, of_parameters.items[i]);
      }
      if (accesses_memory(inst) && inherits) {
        append(arena, &scopes, call->scopes);
        append(arena, &noalias, call->noalias);
      }
      lists[inst->reg] = (ScopeLists){{scopes.items, scopes.count}, {noalias.items, noalias.count}};
    }
  return (InlinedScopes){lists, {own.declared.items, own.declared.count}};
}
