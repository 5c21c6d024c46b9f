/* One walk after another: with more calls inlined into the source, or with loads that look further back. */
#include "validator/matcher/search.h"

#include <string.h>

#include "ir/inlined_scopes.h"
#include "ir/invokes.h"
#include "ir/splice.h"
#include "support/clock.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum {
  LONGEST_WALK = 600,
  MOST_SPLICES = 40,
  MOST_OTHER_CUTS = 4,
  MOST_DELETED_LOOPS = 4,
  LARGEST_SOURCE = 200000,
  WORK_FOR_AN_INSTRUCTION = 150,
  WORK_FOR_ANY_PAIR = 60000
};

#define EACH_INST(inst, f)                                                                                             \
  for (const Block *block = (f)->blocks; block < (f)->blocks + (f)->block_count; block++)                              \
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)

typedef struct {
  Arena *arena;
  const CheckOptions *options;
  Pair pair; /* with the source as it has been spliced */
  const Function *unspliced;
  Stats *stats;
  double deadline;
  bool has_bodies, has_spread_calls, has_split_vectors, has_reordered_choices;
  bool may_retry;        /* the last walk got stuck, and did not run out of work */
  Map calls[SIDE_COUNT]; /* by the callee's Global */
  bool is_thorough, has_large_loops;
  uint32_t stuck_loop;
  Map other_cuts;
  Map kept_callees;
  uint32_t deletable_loop;
  Map deleted_loops;
  AllocaHints alloca_hints;
  bool has_new_hint;
  const Inst *stuck_call;   /* of the source, if the target is not at a call of the same function */
  const Inst *stuck_invoke; /* of the source, if the target is not at an invoke of the same function */
  RegionProof result;
} RegionSearch;

static const Global *callee_of(const Inst *inst) {
  return inst->call && inst->call->function ? inst->call->callee->global : NULL;
}

static void count_calls(RegionSearch *s, Side side) {
  s->calls[side] = (Map){0};
  EACH_INST (inst, s->pair.functions[side])
    if (callee_of(inst))
      map_put(s->arena, &s->calls[side], (uintptr_t)callee_of(inst),
              map_get(&s->calls[side], (uintptr_t)callee_of(inst)) + 1);
}

static bool may_be_inlined(const RegionSearch *s, const Inst *inst) {
  const Global *callee = callee_of(inst);
  if (!callee || callee->sides[SIDE_SOURCE].definition < DEFINITION_EQUIVALENT) return false;
  if (map_get(&s->calls[SIDE_SOURCE], (uintptr_t)callee) <= map_get(&s->calls[SIDE_TARGET], (uintptr_t)callee))
    return false;
  return !s->has_bodies || inst->call->function->blocks;
}

static bool has_body(const Inst *inst) {
  const Global *callee = callee_of(inst);
  return callee && callee->sides[SIDE_SOURCE].definition >= DEFINITION_EQUIVALENT && inst->call->function->blocks;
}

/* Splices the call, and every call of a function that the target does not call at all. */
static bool splice(RegionSearch *s, const Inst *stuck) {
  const Function *source = s->pair.functions[SIDE_SOURCE];
  bool *chosen = ARENA_ARRAY(s->arena, bool, source->reg_count), any = false;
  uint32_t size = source->reg_count;
  Map verdicts = {0};
  SpliceModels models = {.pair = &s->pair, .kept_callees = &s->kept_callees};
  EACH_INST (inst, s->pair.functions[SIDE_TARGET])
    if (inst_is_lifetime_marker(inst))
      *(strcmp(inst_intrinsic(inst), "llvm.lifetime.start") ? &models.end : &models.start) = inst;
    else if (ir_declares_scope(inst))
      models.declaration = inst;
    else if (!strcmp(inst_intrinsic(inst), "llvm.memcpy"))
      models.copy = inst;
  EACH_INST (inst, source) {
    bool is_gone = may_be_inlined(s, inst) && !map_get(&s->calls[SIDE_TARGET], (uintptr_t)callee_of(inst));
    if ((inst != stuck && !is_gone) || (stuck && callee_of(inst) != callee_of(stuck)) ||
        !ir_can_splice(source, inst, &models))
      continue;
    if ((size += inst->call->function->reg_count) > LARGEST_SOURCE) break;
    any = chosen[inst->reg] = true;
    if (!map_get(&verdicts, (uintptr_t)callee_of(inst))) VEC_PUSH(s->arena, &s->result.inlined, inst->call->function);
    map_put(s->arena, &verdicts, (uintptr_t)callee_of(inst), 1);
  }
  const Function *spliced = any ? ir_splice(s->arena, source, chosen, &models) : NULL;
  if (!spliced) return false;
  s->pair.functions[SIDE_SOURCE] = spliced;
  count_calls(s, SIDE_SOURCE);
  s->alloca_hints = (AllocaHints){0};
  return true;
}

/* Turns the invoke into a call, and every other whose callee the target does not invoke. */
static bool lower_invokes(RegionSearch *s, const Inst *stuck) {
  const Function *source = s->pair.functions[SIDE_SOURCE];
  if (ir_invoke_kind(stuck) == INVOKE_MATTERS) return false;
  Map invoked = {0};
  EACH_INST (inst, s->pair.functions[SIDE_TARGET])
    if (inst->opcode == INST_INVOKE) map_put(s->arena, &invoked, (uintptr_t)callee_of(inst), 1);
  bool *chosen = ARENA_ARRAY(s->arena, bool, source->reg_count);
  EACH_INST (inst, source)
    chosen[inst->reg] = inst == stuck || (!map_get(&invoked, (uintptr_t)callee_of(inst)) && !may_be_inlined(s, inst));
  const Function *lowered = ir_lower_invokes(s->arena, source, chosen);
  if (!lowered) return false;
  if (s->unspliced == source) s->unspliced = lowered;
  s->pair.functions[SIDE_SOURCE] = lowered;
  s->alloca_hints = (AllocaHints){0};
  return true;
}

static uint32_t count_accesses(const Function *f) {
  uint32_t count = 0;
  EACH_INST (inst, f)
    count += inst->opcode == INST_LOAD ? 1 : inst->opcode == INST_STORE ? 1 << 16 : 0;
  return count;
}

static uint32_t count_merged_loads(Arena *arena, const Function *f) {
  bool *is_load = ARENA_ARRAY(arena, bool, f->reg_count);
  uint32_t count = 0;
  EACH_INST (inst, f)
    is_load[inst->reg] = inst->opcode == INST_LOAD;
  EACH_INST (inst, f)
    for (uint32_t i = 0; inst->opcode == INST_PHI && inst->operand_count > 1 && i < inst->operand_count; i++)
      count += inst->operands[i]->kind == OPERAND_REGISTER && is_load[inst->operands[i]->reg];
  return count;
}

/* Loads have gone to earlier blocks, as when they are hoisted out of a loop. */
static bool hoists_loads(const Pair *pair) {
  uint64_t sums[SIDE_COUNT] = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    EACH_INST (inst, pair->functions[side])
      sums[side] += inst->opcode == INST_LOAD ? block->index : 0;
  return pair->functions[SIDE_SOURCE]->block_count == pair->functions[SIDE_TARGET]->block_count &&
         sums[SIDE_TARGET] < sums[SIDE_SOURCE];
}

static const Inst **definitions_in(Arena *arena, const Function *f) {
  const Inst **definitions = ARENA_ARRAY(arena, const Inst *, f->reg_count);
  EACH_INST (inst, f)
    definitions[inst->reg] = inst;
  return definitions;
}

static const char *place_of(Arena *arena, const Inst *inst) {
  const Block *block = inst->parent;
  const char *name =
      *block->name ? arena_printf(arena, "%%%s", block->name) : arena_printf(arena, "number %u", block->index + 1);
  const Function *callee = inst->call ? inst->call->function : NULL;
  return arena_printf(arena, "%s%s%s in block %s, instruction %td", ir_opcode_name(inst->opcode), callee ? " @" : "",
                      callee ? callee->name : "", name, inst - block->insts + 1);
}

/* Gives the source's call that may have been inlined, if that is what stopped it. */
static const Inst *walk(RegionSearch *s, uint32_t longest_walk) {
  /* A solver that confirms the proof later needs the terms of its queries. */
  Arena scratch = {0}, *arena = s->options->log ? s->arena : &scratch;
  const Function *source = s->pair.functions[SIDE_SOURCE], *target = s->pair.functions[SIDE_TARGET];
  Matcher m = {.arena = arena,
               .graph = graph_new(arena, &s->pair),
               .deadline = s->deadline,
               .is_thorough = s->is_thorough,
               .other_cuts = &s->other_cuts,
               .deleted_loops = &s->deleted_loops,
               .has_reordered_choices = s->has_reordered_choices,
               .has_spread_calls = s->has_spread_calls,
               .has_split_vectors = s->has_split_vectors,
               .deletable_loop = NO_BLOCK,
               .stuck_loop = NO_BLOCK};
  m.graph->joins_steps = s->has_split_vectors;
  m.proof = proof_new(m.graph, s->options, s->stats, allocas_guess(m.graph, s->unspliced, &s->alloca_hints), &m.why);
  const Inst *call = s->stuck_call = s->stuck_invoke = NULL;
  s->has_new_hint = false;
  if (m.proof) {
    bool *inlined = ARENA_ARRAY(arena, bool, source->reg_count);
    EACH_INST (inst, source)
      inlined[inst->reg] = may_be_inlined(s, inst);
    m.may_be_inlined = inlined;
    m.most_work = WORK_FOR_ANY_PAIR + (uint64_t)WORK_FOR_AN_INSTRUCTION * (source->reg_count + target->reg_count);
    m.proof->memory.longest_walk = longest_walk;
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      m.definitions[side] = definitions_in(arena, s->pair.functions[side]);
    m.index = (FactIndex){.arena = arena, .graph = m.graph};
    tactic_attach(&m);
    s->result.is_proved = walk_run(&m);
    if (!s->result.is_proved) s->result.suspect = suspect_find(&m);
    s->result.is_vacuous = !m.has_behaviour && !m.cuts.count;
    if (m.stuck[SIDE_SOURCE] && m.stuck[SIDE_SOURCE]->opcode == INST_INVOKE &&
        (m.stuck[SIDE_TARGET]->opcode != INST_INVOKE ||
         callee_of(m.stuck[SIDE_SOURCE]) != callee_of(m.stuck[SIDE_TARGET])))
      s->stuck_invoke = m.stuck[SIDE_SOURCE];
    if (m.stuck[SIDE_SOURCE] && inlined[m.stuck[SIDE_SOURCE]->reg]) call = m.stuck[SIDE_SOURCE];
    if (m.stuck[SIDE_SOURCE] && callee_of(m.stuck[SIDE_SOURCE]) != callee_of(m.stuck[SIDE_TARGET]))
      s->stuck_call = m.stuck[SIDE_SOURCE];
    else if (m.stuck[SIDE_SOURCE])
      s->has_new_hint = allocas_find_hint(&m, m.stuck_goal, s->arena, &s->alloca_hints.partners);
  }
  s->may_retry = m.stuck[SIDE_SOURCE] && m.work <= m.most_work;
  s->stuck_loop = m.stuck_loop;
  s->has_large_loops = m.has_large_loops;
  s->deletable_loop = m.deletable_loop;
  /* The walk that follows such an attempt is seldom the one to blame. */
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && m.stuck[side] && m.stuck_in_body[side]; side++)
    m.stuck[side] = m.stuck_in_body[side];
  s->result.why = !m.stuck[SIDE_SOURCE] ? m.why
                                        : arena_printf(s->arena, "%s at the source's %s, and the target's %s", m.why,
                                                       place_of(s->arena, m.stuck[SIDE_SOURCE]),
                                                       place_of(s->arena, m.stuck[SIDE_TARGET]));
  arena_free(&scratch);
  return call;
}

static bool lacks_a_callee(const RegionSearch *s) {
  EACH_INST (inst, s->pair.functions[SIDE_SOURCE])
    if (may_be_inlined(s, inst) && !map_get(&s->calls[SIDE_TARGET], (uintptr_t)callee_of(inst))) return true;
  return false;
}

static bool may_have_rotated(const RegionSearch *s) {
  const Function *source = s->pair.functions[SIDE_SOURCE], *target = s->pair.functions[SIDE_TARGET];
  for (uint32_t i = 0; source->block_count == target->block_count && i < source->block_count; i++)
    if (ir_terminator(&source->blocks[i])->block_count != ir_terminator(&target->blocks[i])->block_count) return true;
  return source->block_count != target->block_count;
}

RegionProof regions_search(Arena *arena, const CheckOptions *options, const Pair *pair, bool has_bodies, Stats *stats,
                           double deadline) {
  RegionSearch s = {.arena = arena,
                    .options = options,
                    .pair = *pair,
                    .unspliced = pair->functions[SIDE_SOURCE],
                    .stats = stats,
                    .deadline = deadline,
                    .has_bodies = has_bodies};
  const Function *split = vectors_split_loops(arena, pair);
  s.has_reordered_choices = split && pair->functions[SIDE_TARGET]->block_count == s.unspliced->block_count;
  if (!split && (split = vectors_split_choices(arena, pair))) s.has_reordered_choices = true;
  if ((s.has_split_vectors = split)) s.pair.functions[SIDE_TARGET] = split;
  const Function *spread = split ? NULL : idioms_spread(arena, pair);
  if ((s.has_spread_calls = spread)) s.pair.functions[SIDE_TARGET] = spread;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    count_calls(&s, side);
  if (has_bodies) splice(&s, NULL);
  /* Where no access is gone, none is likely to have been forwarded. */
  bool forwards = count_accesses(s.pair.functions[SIDE_SOURCE]) != count_accesses(s.pair.functions[SIDE_TARGET]);
  forwards |= hoists_loads(&s.pair);
  /* Load PRE may leave as many loads as there were. */
  forwards = forwards || count_merged_loads(arena, s.pair.functions[SIDE_TARGET]) >
                             count_merged_loads(arena, s.pair.functions[SIDE_SOURCE]);
  for (uint32_t splices = 0; splices < MOST_SPLICES && clock_now() < deadline;) {
    const Inst *call = walk(&s, forwards ? LONGEST_WALK : 0);
    if (s.result.is_proved) break;
    s.result.needs_callees = !has_bodies && (call || lacks_a_callee(&s));
    if (s.result.needs_callees) break;
    if (!call && s.stuck_invoke && lower_invokes(&s, s.stuck_invoke)) continue;
    /* The counts of calls say little once other bodies have come in. */
    if (!call && has_bodies && s.stuck_call && has_body(s.stuck_call)) call = s.stuck_call;
    if (s.has_new_hint || (call && splice(&s, call))) {
      splices++;
    } else if (s.deletable_loop != NO_BLOCK && s.deleted_loops.count < MOST_DELETED_LOOPS) {
      map_put(arena, &s.deleted_loops, s.deletable_loop, 1);
    } else if (!forwards && s.may_retry) {
      forwards = true;
    } else if (s.may_retry && s.alloca_hints.has_paired_sliced && !s.alloca_hints.slices_all) {
      s.alloca_hints.slices_all = true;
    } else if (s.stuck_loop != NO_BLOCK && !map_get(&s.other_cuts, s.stuck_loop) &&
               s.other_cuts.count < MOST_OTHER_CUTS && may_have_rotated(&s)) {
      map_put(arena, &s.other_cuts, s.stuck_loop, 1);
    } else if (s.has_large_loops && s.may_retry) {
      s.is_thorough = true;
      s.other_cuts = s.deleted_loops = (Map){0};
    } else {
      break;
    }
  }
  /* Only the functions as they were imported can be printed. */
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    if (s.result.suspect.functions[side] != pair->functions[side]) s.result.suspect = (Suspect){0};
  return s.result;
}
