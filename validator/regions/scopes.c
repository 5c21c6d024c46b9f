/* Alias scopes that only the target has, as after a vectoriser's overlap checks.
 *
 * LangRef, "'noalias' and 'alias.scope' Metadata": an access in a scope may not overlap one that is `!noalias` with it,
 * in whichever iterations they are made. So each scope gets one range of addresses for the whole run. An access in the
 * scope has to lie within that range, and one that is `!noalias` with it outside. */
#include "validator/regions/exclusions.h"
#include "validator/regions/separation.h"

/* Whether the node has one value throughout a run. Only the variables of a loop change, and those are made with the
 * first cut or after it. Recursion is bounded by `*budget`. */
static bool is_fixed(const Proof *p, Node node, uint32_t *budget) {
  const NodeInfo *info = graph_at(p->graph, node);
  if (!p->first_cut || node < p->first_cut || info->kind == NODE_CONSTANT || info->kind == NODE_GLOBAL) return true;
  if (info->kind != NODE_OPERATION || !*budget) return false;
  --*budget;
  for (uint32_t i = 0; i < info->count; i++)
    if (!is_fixed(p, info->args[i], budget)) return false;
  return true;
}

bool scopes_set_range(Proof *p, uint32_t scope, ScopeRange range) {
  uint32_t budget = 200;
  const Type *type = graph_type(p->graph, range.start);
  if (map_get(&p->scope_ranges, scope) || !type || type != graph_type(p->graph, range.length)) return false;
  if (!is_fixed(p, range.start, &budget) || !is_fixed(p, range.length, &budget)) return false;
  map_put_pointer(p->arena, &p->scope_ranges, scope, arena_copy(p->arena, &range, sizeof range));
  return true;
}

static bool lies(Proof *p, const Goal *goal, Location location, SeparationKind kind, ScopeList scopes) {
  for (const Scope *scope = scopes.items; scope < scopes.items + scopes.count; scope++)
    if (!goal->facts || !separations_place(&p->memory, goal->facts->separations, location, kind, scope->id))
      return false;
  return true;
}

/* exclusions.c sees to it that whatever this access excludes has been placed too. */
bool step_scoped_access(Proof *p, Goal *goal, const SourceAccess *cover) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  if (goal->is_reduced || !cover || (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) || inst->order ||
      inst->flags)
    return false;
  if (!lies(p, goal, cover->made.location, SEPARATION_INSIDE, inst->scopes) ||
      !lies(p, goal, cover->made.location, SEPARATION_OUTSIDE, inst->noalias))
    return false;
  exclusions_note(p, goal, (ScopeWitness){.kind = WITNESS_PLACED, .writes = inst->opcode == INST_STORE});
  p->is_placing = true;
  bool is_made = step_target_access(p, goal, cover);
  p->is_placing = false;
  return is_made;
}
