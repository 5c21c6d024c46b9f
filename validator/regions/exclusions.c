#include "validator/regions/exclusions.h"

#include "ir/inlined_scopes.h"
#include "validator/regions/operations.h"

typedef VEC(const Inst *) DeclarationVec;

typedef struct {
  DeclarationVec declarations;
  bool has_member, has_stranger; /* some instruction has it in `!alias.scope`, or in `!noalias` */
} ScopeUse;

typedef struct {
  const Inst *target;
  ScopeWitness witness;
} WitnessedInst;

struct Exclusions {
  Map scopes[SIDE_COUNT];    /* by number: a ScopeUse */
  bool excludes[SIDE_COUNT]; /* some scope is in both kinds of list */
  bool renews[SIDE_COUNT];   /* a loop declares such a scope */
  DeclarationVec declarations[SIDE_COUNT];
  Map places[SIDE_COUNT]; /* by a declaration's register: its index among those, plus one */
  VEC(WitnessedInst) noted;
  Map noted_for; /* by the target's register: an IndexVec into `noted` */
  Map partners;  /* by the register of a source's declaration: the target's that comes with it each time */
};

static ScopeUse *use_of(const Exclusions *e, Side side, uint32_t id) { return map_get_pointer(&e->scopes[side], id); }

static ScopeUse *add_use(Proof *p, Exclusions *e, Side side, uint32_t id) {
  if (!use_of(e, side, id)) map_put_pointer(p->arena, &e->scopes[side], id, ARENA_NEW(p->arena, ScopeUse));
  return use_of(e, side, id);
}

/* The head of the outermost loop that holds the instruction, or NO_BLOCK. */
static uint32_t outermost_loop(const Cfg *cfg, const Inst *inst) {
  uint32_t block = inst->parent->index;
  while (cfg->blocks[block].loop != NO_BLOCK)
    block = cfg->blocks[block].loop;
  return cfg->blocks[block].loop_size ? block : NO_BLOCK;
}

static bool renews(const Proof *p, const Exclusions *e, Side side, const Inst *declaration) {
  const ScopeUse *use = declaration->scopes.count == 1 ? use_of(e, side, declaration->scopes.items[0].id) : NULL;
  return use && use->has_member && use->has_stranger && outermost_loop(p->cfgs[side], declaration) != NO_BLOCK;
}

static void survey(Proof *p, Exclusions *e, Side side) {
  const Cfg *cfg = p->cfgs[side];
  DeclarationVec declarations = {0};
  for (uint32_t b = 0; b < cfg->count; b++) {
    const Block *block = &cfg->function->blocks[cfg->order[b]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      bool declares = inst->scopes.count && ir_declares_scope(inst);
      if (declares) VEC_PUSH(p->arena, &declarations, inst);
      for (uint32_t i = 0; i < inst->scopes.count; i++) {
        ScopeUse *use = add_use(p, e, side, inst->scopes.items[i].id);
        use->has_member |= !declares;
        if (declares) VEC_PUSH(p->arena, &use->declarations, inst);
      }
      for (uint32_t i = 0; i < inst->noalias.count; i++)
        add_use(p, e, side, inst->noalias.items[i].id)->has_stranger |= !declares;
    }
  }
  for (uint32_t i = 0; i < e->scopes[side].capacity; i++) {
    const MapEntry *entry = &e->scopes[side].entries[i];
    const ScopeUse *use = entry->value ? use_of(e, side, (uint32_t)entry->key) : NULL;
    e->excludes[side] |= use && use->has_member && use->has_stranger;
  }
  VEC_EACH (declaration, &declarations) {
    e->renews[side] |= renews(p, e, side, *declaration);
    map_put(p->arena, &e->places[side], (*declaration)->reg, (uint64_t)(declaration - declarations.items) + 1);
  }
  e->declarations[side] = declarations;
}

Exclusions *exclusions_new(Proof *p) {
  Exclusions *e = ARENA_NEW(p->arena, Exclusions);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    survey(p, e, side);
  return e;
}

/* Any answer would be sound: a declaration that has no partner only makes exclusions_hold() fail more often. */
bool exclusions_is_lone_declaration(const Proof *p, Side side, const Inst *inst) {
  const Exclusions *e = p->exclusions;
  if (!ir_declares_scope(inst)) return false;
  if (!e->renews[!side] || !renews(p, e, side, inst)) return true;
  const DeclarationVec *others = &e->declarations[!side];
  return others->count == e->declarations[side].count &&
         !renews(p, e, !side, others->items[map_get(&e->places[side], inst->reg) - 1]);
}

/* ---- Witnesses ---- */

static bool are_same(ScopeWitness a, ScopeWitness b) {
  return a.kind == b.kind && a.writes == b.writes && a.source == b.source && a.alloca == b.alloca &&
         a.begin == b.begin && a.end == b.end;
}

bool exclusions_note(Proof *p, const Goal *goal, ScopeWitness witness) {
  Exclusions *e = p->exclusions;
  const Inst *target = goal->sides[SIDE_TARGET].at;
  if (!target->scopes.count && !target->noalias.count) return true;
  if (!e->excludes[SIDE_SOURCE] && e->excludes[SIDE_TARGET] && witness.kind != WITNESS_PLACED) return false;
  if (!map_get(&e->noted_for, target->reg))
    map_put_pointer(p->arena, &e->noted_for, target->reg, ARENA_NEW(p->arena, IndexVec));
  IndexVec *known = map_get_pointer(&e->noted_for, target->reg);
  VEC_EACH (index, known)
    if (are_same(e->noted.items[*index].witness, witness)) return true;
  VEC_PUSH(p->arena, known, e->noted.count);
  VEC_PUSH(p->arena, &e->noted, (WitnessedInst){target, witness});
  return true;
}

bool exclusions_note_covered(Proof *p, const Goal *goal, const PlainAccess *access, const PlainAccess *cover) {
  ScopeWitness witness = {.writes = access->stores};
  if (cover && cover->inst && cover->stores >= access->stores) {
    witness.kind = WITNESS_SOURCE;
    witness.source = cover->inst;
  }
  return exclusions_note(p, goal, witness);
}

static bool pair_declarations(Proof *p, const Inst *source, const Inst *target) {
  Map *partners = &p->exclusions->partners;
  if (!map_get(partners, source->reg)) map_put_pointer(p->arena, partners, source->reg, target);
  return ir_declares_scope(source) && ir_declares_scope(target) && map_get_pointer(partners, source->reg) == target;
}

/* Another function may reach the same result by other accesses. An indirect call is the target's if they match. */
static bool make_same_accesses(const Inst *source, const Inst *target) {
  if (!source->call || !target->call) return source->opcode == target->opcode;
  if (!source->call->function) return true;
  uint64_t length;
  if (inst_bulk_kind(source, &length)) return inst_bulk_kind(source, &length) == inst_bulk_kind(target, &length);
  return target->call->function && source->call->callee->global == target->call->callee->global;
}

bool exclusions_note_together(Proof *p, const Goal *goal) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (ir_declares_scope(source) || ir_declares_scope(target)) return pair_declarations(p, source, target);
  bool writes = inst_class(target) == CLASS_EFFECT;
  if (!make_same_accesses(source, target)) return exclusions_note(p, goal, (ScopeWitness){.writes = writes});
  return exclusions_note(p, goal, (ScopeWitness){.kind = WITNESS_SOURCE, .writes = writes, .source = source});
}

/* ---- The check ---- */

/* Only a loop's back edge leads against the order of the blocks. */
static bool may_precede(const Cfg *cfg, const Inst *a, const Inst *b) {
  uint32_t loop = outermost_loop(cfg, a);
  if (loop != NO_BLOCK && loop == outermost_loop(cfg, b)) return true;
  return a->parent == b->parent ? a < b
                                : cfg->blocks[a->parent->index].position < cfg->blocks[b->parent->index].position;
}

static bool may_come_between(const Cfg *cfg, const Inst *inst, const Inst *a, const Inst *b) {
  return (may_precede(cfg, a, inst) && may_precede(cfg, inst, b)) ||
         (may_precede(cfg, b, inst) && may_precede(cfg, inst, a));
}

/* The target's exclusion that is to be matched: `scopes` in one domain. */
typedef struct {
  ScopeList scopes;
  uint32_t domain;
} TargetExclusion;

/* Each time that the source makes this declaration, the target's exclusion ends too. The LangRef leaves that open for
 * a scope that is declared in two places. */
static bool ends_with(const Proof *p, const Inst *declaration, TargetExclusion wanted) {
  const Inst *partner = map_get_pointer(&p->exclusions->partners, declaration->reg);
  if (!partner || partner->scopes.count != 1 || exclusions_is_lone_declaration(p, SIDE_SOURCE, declaration))
    return false;
  Scope scope = partner->scopes.items[0];
  return scope.domain == wanted.domain && ir_lists_scope(wanted.scopes, scope.id) &&
         use_of(p->exclusions, SIDE_TARGET, scope.id)->declarations.count == 1;
}

/* LangRef, 'llvm.experimental.noalias.scope.decl': a declaration between two accesses gives them different scopes. */
static bool lasts(const Proof *p, const Inst *a, const Inst *b, uint32_t domain, TargetExclusion wanted) {
  for (const Scope *scope = a->scopes.items; scope < a->scopes.items + a->scopes.count; scope++)
    VEC_EACH (declaration, &use_of(p->exclusions, SIDE_SOURCE, scope->id)->declarations)
      if (scope->domain == domain && may_come_between(p->cfgs[SIDE_SOURCE], *declaration, a, b) &&
          !ends_with(p, *declaration, wanted))
        return false;
  return true;
}

static bool source_excludes(const Proof *p, const Inst *a, const Inst *b, TargetExclusion wanted) {
  for (const Scope *scope = a->scopes.items; scope < a->scopes.items + a->scopes.count; scope++)
    if (ir_scopes_exclude(a->scopes, b->noalias, scope->domain) && lasts(p, a, b, scope->domain, wanted)) return true;
  return false;
}

static bool is_borne_out(const Proof *p, const ScopeWitness *a, const ScopeWitness *b, TargetExclusion wanted) {
  if (a->kind == WITNESS_PRIVATE || b->kind == WITNESS_PRIVATE)
    return a->kind != b->kind || a->alloca != b->alloca || a->end <= b->begin || b->end <= a->begin;
  if (a->kind != WITNESS_SOURCE || b->kind != WITNESS_SOURCE)
    return a->kind == WITNESS_PLACED && b->kind == WITNESS_PLACED;
  /* One execution of the source's instruction may be the witness of both, and it does not conflict with itself. */
  if (a->source == b->source) return false;
  return source_excludes(p, a->source, b->source, wanted) || source_excludes(p, b->source, a->source, wanted);
}

bool exclusions_hold(const Proof *p) {
  VEC_EACH (a, &p->exclusions->noted) {
    ScopeList scopes = a->target->scopes;
    for (const Scope *scope = scopes.items; scope < scopes.items + scopes.count; scope++)
      VEC_EACH (b, &p->exclusions->noted) {
        bool may_conflict = (a->witness.writes || b->witness.writes) && ir_lists_scope(b->target->noalias, scope->id) &&
                            ir_scopes_exclude(scopes, b->target->noalias, scope->domain);
        if (may_conflict && !is_borne_out(p, &a->witness, &b->witness, (TargetExclusion){scopes, scope->domain}))
          return false;
      }
  }
  return true;
}
