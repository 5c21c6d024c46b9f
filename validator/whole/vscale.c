/* Scalable vectors get their size at import. A pair that has them is proved for every vscale by one or two chunks
 * where that is enough, and is otherwise checked once for each vscale. */
#include <string.h>

#include "support/util.h"
#include "validator/whole/lanewise.h"
#include "validator/whole/whole.h"

enum {
  SMALL_VSCALE = 4, /* where the list does not end, it is checked up to here */
  LARGEST_SVE = 16, /* 2,048 bits */
  LARGEST_LISTED = 32,
};

typedef struct {
  Arena *arena;
  const CheckOptions *options;
  IrHandle source, target;
  InlineMode inline_mode;
  Stats *stats;
  double deadline;
} VscaleJob;

typedef struct {
  uint32_t least, most; /* `most` is 0 if there is no end */
  bool powers;          /* of two only */
} Vscales;

static Vscales declared(const Function *f) {
  return (Vscales){max_u32(f->attrs.vscale_min, 1), f->attrs.vscale_max, f->attrs.vscale_min};
}

static bool is_for_sve(const Pair *pair) {
  return pair->calls_sve || !strncmp(pair->triple, "aarch64", strlen("aarch64")) ||
         !strncmp(pair->triple, "arm64", strlen("arm64"));
}

/* LangRef, 'vscale_range'. Without it, any positive number; but Arm's architecture has only five. */
static Vscales allowed(const Pair *pair, Side side) {
  Vscales v = declared(pair->functions[side]);
  if (!is_for_sve(pair) || v.least > LARGEST_SVE) return v;
  return (Vscales){v.least, v.most ? v.most : LARGEST_SVE, true};
}

static bool includes(Vscales wide, Vscales narrow) {
  return wide.least <= narrow.least && (!wide.most || (narrow.most && narrow.most <= wide.most)) &&
         (!wide.powers || narrow.powers);
}

/* The largest vscale at which the access is not plainly UB, or 0 if there is no such limit. */
static uint32_t limit_of_access(const Pair *pair, const Inst *inst) {
  const Type *type = inst->opcode == INST_STORE ? inst->operands[0]->type : inst->type;
  const Operand *pointer = inst->operands[inst->operand_count - 1];
  if (!type->scalable || !type->store_size || type->element->bits % 8) return 0;
  if (pointer->kind == OPERAND_UNDEF || pointer->kind == OPERAND_POISON) return 1;
  const Inst *object = ir_definition(pair->functions[SIDE_SOURCE], pointer);
  if (!object || object->opcode != INST_ALLOCA || type_is_scalable(object->allocated)) return 0;
  const Operand *count = object->operands[0];
  if (count->kind != OPERAND_BITS || count->type->bits > 64 || count->words[0] != 1) return 0;
  uint64_t chunks = object->allocated->alloc_size / (type->store_size / pair->vscale);
  return chunks > LARGEST_LISTED ? 0 : max_u32((uint32_t)chunks, 1);
}

/* Before anyone can observe anything, the source may make a scalable access to a local of a fixed size, as code for
 * one vector length does. At a vscale at which that does not fit, the source is UB and there is nothing to check. */
static Vscales without_undefined(const Pair *pair, Vscales v) {
  const Block *entry = pair->functions[SIDE_SOURCE]->blocks;
  for (const Inst *inst = entry->insts; inst < ir_terminator(entry); inst++) {
    if (inst->call || inst->order || inst->flags & FLAG_VOLATILE) break;
    uint32_t limit = inst->opcode == INST_LOAD || inst->opcode == INST_STORE ? limit_of_access(pair, inst) : 0;
    while (v.powers && limit & (limit - 1))
      limit &= limit - 1;
    if (limit && (!v.most || limit < v.most)) v.most = max_u32(limit, v.least);
  }
  return v;
}

static Outcome check_imported(const VscaleJob *job, const Pair *pair, bool open) {
  WorldOptions world = check_world_options(job->options, job->inline_mode);
  world.open_vscale = open;
  Check c = check_new(job->arena, job->options, pair, world, job->stats, job->deadline);
  return check_pair(&c);
}

static const Pair *import(const VscaleJob *job, uint32_t vscale, Outcome *failure) {
  Unsupported why;
  const Pair *pair =
      ir_import_pair(job->arena, job->source, job->target,
                     (ImportOptions){vscale, job->inline_mode != INLINE_NONE, job->options->langref}, &why);
  if (!pair) *failure = (Outcome){.result = result_unsupported(job->arena, why)};
  return pair;
}

static Outcome check_at(const VscaleJob *job, const Pair *first, uint32_t vscale, bool open) {
  Outcome outcome;
  const Pair *pair = vscale == first->vscale ? first : import(job, vscale, &outcome);
  return pair ? check_imported(job, pair, open) : outcome;
}

static bool stands(const Outcome *outcome) {
  return outcome->result.verdict == VERDICT_CORRECT || outcome->result.verdict == VERDICT_BOUNDED;
}

static void keep_bounds(Result *result, const Result *earlier) {
  if (earlier->verdict == VERDICT_BOUNDED) result_bound(result, earlier->bounds);
  if (!earlier->warning) result->warning = NULL;
}

/* What cannot be decided at a larger vscale leaves the smaller ones as the bound. */
static Outcome check_each(const VscaleJob *job, const Pair *first, Vscales v) {
  uint32_t last = max_u32(v.least, v.most ? min_u32(v.most, LARGEST_LISTED) : SMALL_VSCALE), done = 0;
  Outcome all = {0};
  for (uint64_t vscale = v.least; vscale <= last; vscale += v.powers ? vscale : 1) {
    Outcome outcome = check_at(job, first, (uint32_t)vscale, false);
    if (outcome.result.verdict == VERDICT_INCORRECT) {
      json_array_insert_new(json_object_get(outcome.result.counterexample, "environment"), 0,
                            json_sprintf("vscale is %u", (uint32_t)vscale));
      return outcome;
    }
    if (!stands(&outcome) && (!done || outcome.bodies_may_help)) return outcome;
    if (!stands(&outcome)) break;
    if (done) keep_bounds(&outcome.result, &all.result);
    all = outcome;
    done = (uint32_t)vscale;
  }
  if (done != v.most) result_bound(&all.result, (Bounds){.vscale = done});
  return all;
}

/* A first chunk that is singled out may also be the only one, and the source may have UB in any other. */
static bool check_lanewise(const VscaleJob *job, const Pair *first, Vscales v, Lanewise lanewise, Outcome *outcome) {
  *outcome = check_at(job, first, lanewise.first_chunk ? 2 : 1, lanewise.counts);
  if (!stands(outcome) || !lanewise.first_chunk || v.least > 1) return stands(outcome);
  Outcome alone = check_at(job, first, 1, false);
  if (stands(&alone)) keep_bounds(&outcome->result, &alone.result);
  return stands(&alone);
}

bool vscale_list(const Pair *pair, uint32_t *first, uint32_t *last) {
  Vscales v = pair->uses_vscale ? allowed(pair, SIDE_SOURCE) : (Vscales){1, 1, true};
  *first = v.least;
  *last = v.most;
  return !pair->uses_vscale ||
         (v.powers && v.least <= v.most && v.most <= LARGEST_LISTED && includes(allowed(pair, SIDE_TARGET), v));
}

Outcome check_import(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                     InlineMode inline_mode, Stats *stats, double deadline) {
  VscaleJob job = {arena, options, source, target, inline_mode, stats, deadline};
  Outcome outcome;
  const Pair *pair = import(&job, 1, &outcome);
  if (!pair) return outcome;
  if (!pair->uses_vscale) return check_imported(&job, pair, false);

  Vscales v = allowed(pair, SIDE_SOURCE);
  if (!includes(allowed(pair, SIDE_TARGET), v)) return outcome_unknown("the target's vscale_range is narrower");
  v = without_undefined(pair, v);
  if (inline_mode == INLINE_NONE && v.least != v.most && !options->decide.paranoid) {
    Smt *s = smt_new(arena, true);
    proof_log_attach(options->log, s);
    Lanewise lanewise = lanewise_survey(world_new(arena, s, pair, (WorldOptions){0}), !options->no_undef_inputs);
    if (lanewise.holds && check_lanewise(&job, pair, v, lanewise, &outcome)) return outcome;
  }
  return check_each(&job, pair, v);
}
