#include "ir/sem/world.h"

#include <string.h>

#include "support/hash.h"

typedef struct WorldSymbol WorldSymbol;
struct WorldSymbol {
  const char *name;
  uint32_t widths[4];
  Term variable;
  SmtFunction function;
  WorldSymbol *next; /* with the same hash */
};

World *world_new(Arena *arena, Smt *s, const Pair *pair, WorldOptions options) {
  World world = {.smt = s,
                 .arena = arena,
                 .pair = pair,
                 .survey = survey_pair(arena, pair),
                 .offset_bits = pair->pointer_bits,
                 .options = options,
                 .inputs = ARENA_NEW(arena, WorldInputs),
                 .caches = ARENA_NEW(arena, WorldCaches)};
  return arena_copy(arena, &world, sizeof world);
}

World *world_with_modes(const World *world, Modes modes) {
  World other = {.smt = world->smt,
                 .arena = world->arena,
                 .pair = world->pair,
                 .survey = world->survey,
                 .offset_bits = world->offset_bits,
                 .options = world->options,
                 .modes = modes,
                 .inputs = world->inputs,
                 .caches = world->caches};
  return arena_copy(world->arena, &other, sizeof other);
}

static const WorldSymbol *symbol(World *world, VarInfo info, const uint32_t widths[4]) {
  uint64_t hash = hash_bytes(hash_text(info.name), widths, 4 * sizeof *widths);
  WorldSymbol *first = map_get_pointer(&world->inputs->symbols, hash);
  for (WorldSymbol *known = first; known; known = known->next)
    if (!strcmp(known->name, info.name) && !memcmp(known->widths, widths, sizeof known->widths)) return known;

  WorldSymbol *fresh = ARENA_NEW(world->arena, WorldSymbol);
  fresh->name = info.name = arena_strdup(world->arena, info.name);
  memcpy(fresh->widths, widths, sizeof fresh->widths);
  fresh->next = first;
  info.kind = widths[1] ? VAR_FUNCTION : VAR_INPUT;
  if (widths[1])
    fresh->function = smt_function(world->smt, info);
  else
    fresh->variable = smt_var(world->smt, info);
  map_put_pointer(world->arena, &world->inputs->symbols, hash, fresh);
  return fresh;
}

Term world_input(World *world, VarInfo info, Term a, Term b, Term c) {
  Smt *s = world->smt;
  uint32_t widths[4] = {info.width, a ? smt_width(s, a) : 0, b ? smt_width(s, b) : 0, c ? smt_width(s, c) : 0};
  const WorldSymbol *input = symbol(world, info, widths);
  Term t = a ? smt_apply(s, input->function, a, b, c) : input->variable;
  if (!world->modes.replay) return t;
  Model *inputs = world->modes.replay->inputs;
  bool settled = !(smt_kinds(s, t) & ~(uint32_t)(VAR_INPUT | VAR_FUNCTION));
  return settled ? model_eval(inputs, t) : model_restrict(inputs, t, VAR_INPUT | VAR_FUNCTION);
}

Term exec_shared(Exec *x, const char *name, uint32_t width, Hint hint, Term a, Term b, Term c) {
  return world_input(x->world, (VarInfo){.name = name, .width = width, .hint = hint}, a, b, c);
}

/* LangRef, 'vscale_range': a power of two within it. */
Term world_vscale(World *world) {
  Smt *s = world->smt;
  if (!world->options.open_vscale) return smt_const(s, 32, world->pair->vscale);
  const FunctionAttrs *attrs = &world->pair->functions[SIDE_SOURCE]->attrs;
  Term open =
      world_input(world, (VarInfo){.name = "vscale", .width = attrs->vscale_min ? 5 : 32}, NO_TERM, NO_TERM, NO_TERM);
  Term one = smt_const(s, 32, 1), least = attrs->vscale_min ? smt_const(s, 32, attrs->vscale_min) : one;
  Term value = attrs->vscale_min ? smt_shl(s, one, smt_zext(s, open, 32)) : open;
  Term most = attrs->vscale_max ? smt_const(s, 32, attrs->vscale_max) : smt_ones(s, 32);
  return smt_ite(s, smt_and(s, smt_ule(s, least, value), smt_ule(s, value, most)), value, least);
}

const Cfg *world_cfg(World *world, const Function *function) {
  const Cfg *cfg = map_get_pointer(&world->caches->cfgs, (uintptr_t)function);
  if (!cfg)
    map_put_pointer(world->arena, &world->caches->cfgs, (uintptr_t)function, cfg = cfg_build(world->arena, function));
  return cfg;
}

static void mark_used(bool *used, const Operand *const *operands, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (operands[i]->kind == OPERAND_REGISTER) used[operands[i]->reg] = true;
}

bool world_is_used(World *world, const Function *function, uint32_t reg) {
  bool *used = map_get_pointer(&world->caches->uses, (uintptr_t)function);
  if (used) return used[reg];
  map_put_pointer(world->arena, &world->caches->uses, (uintptr_t)function,
                  used = ARENA_ARRAY(world->arena, bool, function->reg_count));
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      mark_used(used, inst->operands, inst->operand_count);
      if (inst->call) mark_used(used, &inst->call->callee, 1);
      for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
        mark_used(used, inst->call->bundles[i].operands, inst->call->bundles[i].count);
    }
  return used[reg];
}

const char *world_unread_body(World *world, const char *callee) {
  const char *reason = arena_printf(world->arena, "the body of @%s", callee);
  map_put(world->arena, &world->caches->unread_bodies, (uintptr_t)reason, 1);
  return reason;
}

bool world_is_unread_body(const World *world, const char *reason) {
  return map_get(&world->caches->unread_bodies, (uintptr_t)reason);
}
