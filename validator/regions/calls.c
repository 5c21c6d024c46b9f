/* Two calls of one callee that differ in the attributes of their call sites. */
#include <string.h>

#include "support/util.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

/* Those that are checked on the value, and those that only rule behaviour out, so that the target may drop them. */
enum {
  ABOUT_THE_VALUE = ATTR_NOUNDEF | ATTR_NONNULL,
  PROMISES = ATTR_NOALIAS | ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE | ATTR_RETURNED,
};

static bool same_ranges(RangeList a, RangeList b, const Type *type) {
  size_t size = (type_scalar(type)->bits + 63) / 64 * sizeof(uint64_t);
  for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
    if (memcmp(a.items[i].low, b.items[i].low, size) != 0 || memcmp(a.items[i].high, b.items[i].high, size) != 0)
      return false;
  return a.count == b.count;
}

/* All that is not about the value. `given` has what the callee's declaration adds. */
static bool promises_no_more(const ValueAttrs *site, const ValueAttrs *given, const ValueAttrs *asked) {
  if ((site->flags ^ asked->flags) & ~(uint32_t)(ABOUT_THE_VALUE | PROMISES) || asked->flags & PROMISES & ~given->flags)
    return false;
  if (site->pointee_size != asked->pointee_size || site->pointee_align != asked->pointee_align) return false;
  if (given->flags & (ATTR_BYVAL | ATTR_INALLOCA) && site->align != asked->align) return false;
  if (asked->uncaptured & ~given->uncaptured || asked->uncaptured_by_return & ~given->uncaptured_by_return)
    return false;
  if (asked->dereferenceable > given->dereferenceable) return false;
  if (asked->dereferenceable_or_null > max_u64(given->dereferenceable, given->dereferenceable_or_null)) return false;
  return !asked->initializes_count ||
         (asked->initializes_count == site->initializes_count &&
          !memcmp(asked->initializes, site->initializes, site->initializes_count * sizeof(ByteRange)));
}

static bool result_promises_no_more(const Inst *source, const Inst *target) {
  const ValueAttrs *given = source->result, *asked = target->result;
  return promises_no_more(given, given, asked) && !(asked->flags & ~given->flags) &&
         !(asked->nofpclass & ~given->nofpclass) && asked->align <= given->align &&
         (!asked->range.count || same_ranges(given->range, asked->range, source->type)) &&
         (!asked->range_metadata.count || same_ranges(given->range_metadata, asked->range_metadata, source->type));
}

static bool has_no_more_tags(const Inst *source, const Inst *target) {
  if (target->tbaa && target->tbaa != source->tbaa) return false;
  return !target->tbaa_field_count ||
         (target->tbaa_field_count == source->tbaa_field_count &&
          !memcmp(target->tbaa_fields, source->tbaa_fields, source->tbaa_field_count * sizeof(TbaaField)));
}

ValueAttrs call_argument_guarantees(const Graph *g, const Inst *call, uint32_t index) {
  ValueAttrs attrs = inst_argument_attributes(call, index);
  uint64_t length;
  BulkKind kind = inst_bulk_kind(call, &length);
  if (length && index <= (kind == BULK_COPY)) attrs.dereferenceable = max_u64(attrs.dereferenceable, length);
  if (attrs.dereferenceable && !graph_null_is_valid(g, call->operands[index]->type)) attrs.flags |= ATTR_NONNULL;
  return attrs;
}

static bool argument_refines(Lemmas *l, const Fact *facts, const NodeInfo *source, const NodeInfo *target,
                             uint32_t index) {
  Graph *g = l->graph;
  Node before = source->args[index], after = target->args[index];
  if (index >= source->inst->operand_count) return lemma_holds(l, facts, claim_refines(before, after));
  const ValueAttrs *site = &source->inst->call->arg_attrs[index], *asked = &target->inst->call->arg_attrs[index];
  ValueAttrs given = call_argument_guarantees(g, source->inst, index);
  if (!promises_no_more(site, &given, asked)) return false;
  /* The alignment of a byval argument is that of its copy. */
  if (given.flags & ATTR_BYVAL)
    return !(asked->flags & ~site->flags) && lemma_holds(l, facts, claim_refines(before, after));
  before = graph_with_attributes(g, before, site);
  after = graph_with_attributes(g, after, asked);
  if (attributes_require_definition(&given)) {
    facts = facts_add(l, facts, (Claim){CLAIM_DEFINED, before, NO_NODE});
    before = source->args[index];
  } else if (attributes_require_definition(asked) && !lemma_holds(l, facts, (Claim){CLAIM_DEFINED, after, NO_NODE})) {
    return false;
  }
  return lemma_holds(l, facts, claim_refines(before, after));
}

/* An indirect call whose pointer is a function's address is a call of that function, as the source declares it. */
static const Inst *as_direct_call(Graph *g, const NodeInfo *source, const NodeInfo *target) {
  const Inst *inst = source->inst;
  const Call *direct = target->inst->call;
  if (inst->call->function || !direct->function || direct->abi_mismatch || direct->function->intrinsic) return inst;
  Node callee = source->args[inst->operand_count];
  if (callee != target->args[inst->operand_count] || graph_kind(g, callee) != NODE_GLOBAL) return inst;
  const Function *declared = graph_at(g, callee)->operand->global->sides[SIDE_SOURCE].function;
  if (!declared || declared->param_count != direct->function->param_count) return inst;
  Call *call = arena_copy(g->arena, inst->call, sizeof *call);
  call->function = declared;
  Inst *copy = arena_copy(g->arena, inst, sizeof *copy);
  copy->call = call;
  return copy;
}

bool lemma_by_call_attributes(Lemmas *l, const Fact *facts, Claim claim) {
  Graph *g = l->graph;
  NodeInfo source = *graph_at(g, claim.a), target = *graph_at(g, claim.b);
  if (claim.kind != CLAIM_REPLACES || source.kind != NODE_OPERATION || target.kind != NODE_OPERATION) return false;
  if (!source.inst->call || !target.inst->call || source.count != target.count ||
      source.inst->operand_count != target.inst->operand_count)
    return false;
  source.inst = as_direct_call(g, &source, &target);
  if (source.type != target.type || shape_of_bare_call(g, source.inst) != shape_of_bare_call(g, target.inst))
    return false;
  const FunctionAttrs *given = &source.inst->call->attrs, *asked = &target.inst->call->attrs;
  if (asked->flags & ~inst_source_call_flags(g, source.inst) || asked->excluded & ~inst_call_excluded(source.inst) ||
      asked->hidden_excluded & ~given->hidden_excluded)
    return false;
  if (!result_promises_no_more(source.inst, target.inst) || !has_no_more_tags(source.inst, target.inst)) return false;
  for (uint32_t i = 0; i < source.count; i++)
    if (!argument_refines(l, facts, &source, &target, i)) return false;
  return lemma_record(l, facts, claim);
}
