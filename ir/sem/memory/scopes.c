#include "ir/sem/memory/scopes.h"

#include "ir/inlined_scopes.h"
#include "ir/sem/run.h"
#include "support/hash.h"

ScopeSite scopes_site(Exec *x) {
  const Run *run = x->run;
  return (ScopeSite){run->now.inst, run->now.frame, run->now.state.path, run->declarations.count};
}

static bool has_lists(const Inst *inst) { return inst && (inst->scopes.count || inst->noalias.count); }

bool scopes_apply(const ScopeSite *site) {
  bool any = has_lists(site->inst);
  for (const Frame *frame = site->frame; frame; frame = frame->caller)
    any |= has_lists(frame->call);
  return any;
}

bool scopes_cover_event(const Event *event) {
  uint32_t inaccessible = EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE;
  if (event->kind == EVENT_CALL) return (event->promises.excluded | inaccessible) != EFFECT_ALL;
  return event->inst->opcode == INST_FENCE;
}

/* ---- Declarations ---- */

uint32_t scopes_loop_of(const Frame *frame, const Inst *inst) {
  const CfgBlock *block = &frame->cfg->blocks[inst->parent->index];
  return block->loop_size ? inst->parent->index : block->loop;
}

bool scopes_is_renewed(const Frame *frame, uint32_t scope) {
  const Cfg *cfg = frame->cfg;
  for (uint32_t position = 0; position < cfg->count; position++) {
    const Block *block = &cfg->function->blocks[cfg->order[position]];
    if (scopes_loop_of(frame, block->insts) == NO_BLOCK) continue;
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (ir_lists_scope(inst->scopes, scope) && ir_declares_scope(inst)) return true;
  }
  return false;
}

static bool leads_to(const Path *earlier, const Path *later) {
  while (later->depth > earlier->depth)
    later = later->parent;
  return later == earlier;
}

bool scopes_precedes(const ScopeDeclaration *declaration, const ScopeSite *site) {
  return declaration->site.declarations < site->declarations && leads_to(declaration->site.path, site->path);
}

static uint64_t scope_key(const Frame *frame, uint32_t scope) { return hash_add((uintptr_t)frame, scope); }

static const ScopeDeclaration *declaration_at(const Run *run, uint32_t number) {
  return number ? &run->declarations.items[number - 1] : NULL;
}

static ScopeDeclaration declaration_here(Exec *x, const Inst *call, uint32_t scope) {
  Run *run = x->run;
  ScopeDeclaration declaration = {
      .site = scopes_site(x),
      .scope = scope,
      .iteration = run->now.frame->instance,
      .previous = (uint32_t)map_get(&run->caches.last_declarations, scope_key(run->now.frame, scope)),
      .renews = smt_bool(x->smt, false),
      .repeats = smt_bool(x->smt, false)};
  declaration.site.inst = call;
  return declaration;
}

static void add_declaration(Exec *x, ScopeDeclaration declaration) {
  Run *run = x->run;
  VEC_PUSH(x->arena, &run->declarations, declaration);
  map_put(x->arena, &run->caches.last_declarations, scope_key(run->now.frame, declaration.scope),
          run->declarations.count);
}

static void compare_with_earlier(Exec *x, ScopeDeclaration *now) {
  Smt *s = x->smt;
  const Run *run = x->run;
  uint32_t loop = scopes_loop_of(run->now.frame, now->site.inst);
  const ScopeDeclaration *earlier = declaration_at(run, now->previous);
  for (; earlier && !smt_is_true(s, now->renews); earlier = declaration_at(run, earlier->previous)) {
    Term executed = scopes_precedes(earlier, &now->site) ? smt_bool(s, true) : earlier->site.path->reached;
    bool same_loop = loop != NO_BLOCK && loop == scopes_loop_of(run->now.frame, earlier->site.inst);
    Term *effect = same_loop && earlier->iteration != now->iteration ? &now->renews : &now->repeats;
    *effect = smt_or(s, *effect, executed);
  }
}

void scopes_declare(Exec *x, const Inst *call) {
  for (uint32_t i = 0; i < call->scopes.count; i++) {
    ScopeDeclaration declaration = declaration_here(x, call, call->scopes.items[i].id);
    compare_with_earlier(x, &declaration);
    add_declaration(x, declaration);
  }
}

void scopes_renew_loop(Exec *x, uint32_t head) {
  const Cfg *cfg = x->now->frame->cfg;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t k = 0; k < inst->scopes.count && ir_declares_scope(inst); k++) {
        ScopeDeclaration declaration = declaration_here(x, inst, inst->scopes.items[k].id);
        declaration.renews = smt_bool(x->smt, true);
        add_declaration(x, declaration);
      }
  }
}

/* ---- Exclusion ---- */

static bool excludes(ScopeList scopes, ScopeList noalias) {
  for (uint32_t i = 0; i < scopes.count; i++)
    if (ir_scopes_exclude(scopes, noalias, scopes.items[i].domain)) return true;
  return false;
}

bool scopes_lists_exclude(const Inst *a, const Inst *b) {
  return excludes(a->scopes, b->noalias) || excludes(b->scopes, a->noalias);
}

/* What the declarations between two accesses do to their scopes. */
typedef struct {
  Term renewed;
  Term renewed_around; /* by a loop that holds both accesses */
  Term repeated;
} Between;

static bool loop_holds(const ScopeDeclaration *declaration, const ScopeSite *site) {
  uint32_t loop = scopes_loop_of(site->frame, declaration->site.inst);
  return loop != NO_BLOCK && cfg_in_loop(site->frame->cfg, site->inst->parent->index, loop);
}

static void add_between(Exec *x, Between *between, uint32_t scope, const ScopeSite *first, const ScopeSite *second) {
  Smt *s = x->smt;
  const Run *run = x->run;
  uint32_t number = (uint32_t)map_get(&run->caches.last_declarations, scope_key(first->frame, scope));
  for (; number > first->declarations; number = declaration_at(run, number)->previous) {
    const ScopeDeclaration *declaration = declaration_at(run, number);
    if (number > second->declarations) continue;
    Term executed = scopes_precedes(declaration, second) ? smt_bool(s, true) : declaration->site.path->reached;
    Term renews = smt_and(s, executed, declaration->renews);
    between->renewed = smt_or(s, between->renewed, renews);
    between->repeated = smt_or(s, between->repeated, smt_and(s, executed, declaration->repeats));
    if (loop_holds(declaration, first) && loop_holds(declaration, second))
      between->renewed_around = smt_or(s, between->renewed_around, renews);
    if (smt_is_true(s, between->renewed_around)) return;
  }
}

/* The LangRef says that a scope which is declared twice without a loop "spills" over both parts, and calls such a
 * function faulty. A proof has to hold whether or not it does. Alias analysis also keeps an access that was moved out
 * of a loop apart from every iteration, and not only from the nearest. */
static void add_domain(Exec *x, Exclusion *sum, ScopeList scopes, uint32_t domain, const ScopeSite *first,
                       const ScopeSite *second) {
  Smt *s = x->smt;
  Term no = smt_bool(s, false);
  Between between = {no, no, no};
  for (uint32_t i = 0; i < scopes.count; i++)
    if (scopes.items[i].domain == domain) add_between(x, &between, scopes.items[i].id, first, second);
  Term parted = between.renewed;
  if (!smt_is_false(s, between.repeated)) {
    Term spills = exec_shared(x, "a scope that is declared twice spills", 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
    parted = smt_or(s, parted, smt_and(s, between.repeated, smt_not(s, spills)));
  }
  Term unclear = smt_and(s, smt_or(s, between.renewed, between.repeated), smt_not(s, between.renewed_around));
  sum->holds = smt_or(s, sum->holds, smt_not(s, parted));
  sum->approximated = smt_or(s, sum->approximated, unclear);
}

static void add_domains(Exec *x, Exclusion *sum, ScopeList scopes, ScopeList noalias, const ScopeSite *first,
                        const ScopeSite *second) {
  for (uint32_t i = 0; i < scopes.count && !smt_is_true(x->smt, sum->holds); i++)
    if (ir_scopes_exclude(scopes, noalias, scopes.items[i].domain))
      add_domain(x, sum, scopes, scopes.items[i].domain, first, second);
}

static void move_to_caller(ScopeSite *site) {
  site->inst = site->frame->call;
  site->frame = site->frame->caller;
}

Exclusion scopes_exclusion(Exec *x, ScopeSite a, ScopeSite b) {
  Exclusion sum = {smt_bool(x->smt, false), smt_bool(x->smt, false)};
  while (a.frame != b.frame)
    move_to_caller(a.frame->depth >= b.frame->depth ? &a : &b);
  /* A call's lists say nothing of two accesses that it makes itself. */
  if (a.inst == b.inst && a.inst->call) return sum;
  const ScopeSite *first = a.declarations <= b.declarations ? &a : &b, *second = first == &a ? &b : &a;
  add_domains(x, &sum, a.inst->scopes, b.inst->noalias, first, second);
  add_domains(x, &sum, b.inst->scopes, a.inst->noalias, first, second);
  return sum;
}
