/* The distances that a vectoriser's overlap checks rule out. It makes all lanes of one access before those of the next,
 * so a later access of the loop must be apart from an earlier one in the iterations that follow. */
#include <math.h>

#include "support/clock.h"
#include "support/util.h"
#include "validator/matcher/body.h"

/* An access in the first iteration, and how far it moves in each. */
typedef struct {
  const PlainAccess *made;
  Address address;
  int64_t stride;
} AccessStream;

typedef VEC(AccessStream) AccessStreamVec;

typedef struct {
  int64_t low, high;
} DistanceRange;

static AccessStreamVec streams_between(Matcher *m, const SourceAccess *before, const SourceAccess *after_one,
                                       const SourceAccess *after_two) {
  AccessStreamVec latest_first = {0};
  for (const SourceAccess *first = after_one, *second = after_two; first != before && second != after_one;
       first = first->earlier, second = second->earlier) {
    Address a = address_of(&m->proof->memory, first->made.location.pointer),
            b = address_of(&m->proof->memory, second->made.location.pointer);
    int64_t stride = (int64_t)((uint64_t)b.offset - (uint64_t)a.offset);
    if (a.base == b.base && a.terms == b.terms && stride > INT16_MIN && stride < INT16_MAX)
      VEC_PUSH(m->arena, &latest_first, (AccessStream){&first->made, a, stride});
  }
  return latest_first;
}

static bool needs_check(Matcher *m, const AccessStream *a, const AccessStream *b) {
  Memory *memory = &m->proof->memory;
  Location x = a->made->location, y = b->made->location;
  if ((!a->made->stores && !b->made->stores) ||
      (a->address.base == b->address.base && a->address.terms == b->address.terms))
    return false;
  return !memory_places_are_apart(memory, x, y);
}

/* The distances from `earlier` to `later` at which `later` overlaps `earlier` in an iteration that comes at least
 * `gap` after its own. */
static DistanceRange overlapping(const AccessStream *earlier, const AccessStream *later, int64_t factor, int64_t gap) {
  DistanceRange range = {INT64_MAX, INT64_MIN};
  for (int64_t own = 0; own < factor; own++)
    for (int64_t other = own + gap < 0 ? 0 : own + gap; other < factor; other++) {
      int64_t distance = other * earlier->stride - own * later->stride;
      if (distance < range.low) range.low = distance;
      if (distance > range.high) range.high = distance;
    }
  range.low -= (int64_t)later->made->location.type->store_size - 1;
  range.high += (int64_t)earlier->made->location.type->store_size - 1;
  return range;
}

static bool separate(Matcher *m, Goal *goal, const AccessStream *earlier, const AccessStream *later,
                     DistanceRange range) {
  return step_separate(m->proof, goal, later->made->location.pointer, earlier->made->location.pointer,
                       (int32_t)range.low, (int32_t)range.high);
}

/* ---- Checks of whole ranges, which come with alias scopes ---- */

/* The pointers that a check has compared: the loop accesses nothing through that base but from `start` up to `end`. */
typedef struct {
  Node start, end;
} CheckedRange;

typedef VEC(CheckedRange) CheckedRangeVec;

/* The scopes that have a range. */
struct RangedScope {
  uint32_t id;
  CheckedRange range;
  bool is_written;
};

static bool compares_pointers(const Graph *g, Node node) {
  return graph_opcode(g, node) == INST_ICMP && graph_at(g, node)->inst->predicate == ICMP_ULT &&
         graph_type(g, graph_arg(g, node, 0))->kind == TYPE_POINTER;
}

/* Two ranges conflict if each starts before the other ends. */
static CheckedRangeVec checked_ranges(Matcher *m, const Fact *fact) {
  enum { MOST_FACTS = 64, MOST_NODES = 400 };
  const Graph *g = m->graph;
  CheckedRangeVec ranges = {0};
  NodeVec work = {0};
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++)
    if (fact->claim.kind == CLAIM_TRUE) VEC_PUSH(m->arena, &work, fact->claim.a);
  for (uint32_t i = 0; i < work.count && i < MOST_NODES; i++) {
    Opcode opcode = graph_opcode(g, work.items[i]);
    if (opcode != INST_AND && opcode != INST_OR && opcode != INST_XOR) continue;
    const Node *parts = graph_at(g, work.items[i])->args;
    for (uint32_t k = 0; k < 2; k++)
      if (opcode == INST_AND && compares_pointers(g, parts[0]) && compares_pointers(g, parts[1]))
        VEC_PUSH(m->arena, &ranges, (CheckedRange){graph_arg(g, parts[k], 0), graph_arg(g, parts[!k], 1)});
      else
        VEC_PUSH(m->arena, &work, parts[k]);
  }
  return ranges;
}

/* What the pointer of the target's access is based on, from before the loop. */
static Node base_of(Matcher *m, const LoopBody *target, const Goal *goal, const Inst *access) {
  const Operand *pointer = access->operands[access->opcode == INST_STORE];
  while (body_defines(m, target, pointer) && m->definitions[SIDE_TARGET][pointer->reg]->opcode == INST_GETELEMENTPTR)
    pointer = m->definitions[SIDE_TARGET][pointer->reg]->operands[0];
  Node node = goal_operand(m->proof, goal, SIDE_TARGET, pointer);
  return node ? address_of(&m->proof->memory, node).base : NO_NODE;
}

static Node number_of(Graph *g, Node pointer) {
  return graph_cast(g, INST_PTRTOINT, graph_integer_type(g, graph_type(g, pointer)->bits), pointer);
}

static void give_range(Matcher *m, const CheckedRangeVec *ranges, Node base, const Inst *access) {
  Graph *g = m->graph;
  uint32_t id = access->scopes.items[0].id;
  VEC_EACH (scope, &m->ranged_scopes)
    if (scope->id == id) {
      scope->is_written |= access->opcode == INST_STORE;
      return;
    }
  VEC_EACH (range, ranges) {
    if (address_of(&m->proof->memory, range->start).base != base) continue;
    Node start = number_of(g, range->start), length = graph_binary(g, INST_SUB, number_of(g, range->end), start);
    if (scopes_set_range(m->proof, id, (ScopeRange){start, length}))
      VEC_PUSH(m->arena, &m->ranged_scopes, (RangedScope){id, *range, access->opcode == INST_STORE});
    return;
  }
}

/* Recursion is bounded by `depth`. */
static void reveal(Matcher *m, RegionQuery *query, Node node, uint32_t depth) {
  NodeInfo info = *graph_at(m->graph, node);
  if (!depth || info.kind != NODE_OPERATION || map_get(&query->revealed, node)) return;
  map_put(m->arena, &query->revealed, node, 1);
  for (uint32_t i = 0; i < info.count; i++)
    reveal(m, query, info.args[i], depth - 1);
}

/* Recursion is bounded by `depth`. */
static bool is_about_pointers(const Graph *g, Node condition, uint32_t depth) {
  const NodeInfo *info = graph_at(g, condition);
  for (uint32_t i = 0; depth && info->kind == NODE_OPERATION && info->type == g->boolean && i < info->count; i++)
    if (is_about_pointers(g, info->args[i], depth - 1)) return true;
  return info->type && info->type->kind == TYPE_POINTER;
}

/* The facts that a query is shown. */
typedef struct {
  bool integers, pointers; /* the conditions about those */
  Node base;               /* which pointers with this base are defined; or NO_NODE */
} FactChoice;

static bool is_chosen(Matcher *m, FactChoice choice, Claim fact) {
  enum { DEEPEST = 12 };
  if (fact.kind == CLAIM_TRUE || fact.kind == CLAIM_NOT_FALSE)
    return is_about_pointers(m->graph, fact.a, DEEPEST) ? choice.pointers : choice.integers;
  return fact.kind == CLAIM_DEFINED && graph_type(m->graph, fact.a)->kind == TYPE_POINTER &&
         address_of(&m->proof->memory, fact.a).base == choice.base;
}

/* These claims rest on facts that lie far apart, which a window would not all find. */
static bool prove_from(Matcher *m, const Goal *goal, Node condition, FactChoice choice, const NodeVec *lemmas) {
  enum { MOST_FACTS = 200, DEEPEST = 16 };
  static const double SECONDS = 0.5;
  RegionQuery query = {.deadline = fmin(m->deadline, clock_now() + SECONDS)};
  Claim claim = {CLAIM_TRUE, condition, NO_NODE};
  const Fact *fact = goal->facts;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++) {
    if (!is_chosen(m, choice, fact->claim)) continue;
    VEC_PUSH(m->arena, &query.assumed, fact);
    reveal(m, &query, fact->claim.a, DEEPEST);
  }
  VEC_EACH (lemma, lemmas) {
    VEC_PUSH(m->arena, &query.lemmas, *lemma);
    reveal(m, &query, *lemma, DEEPEST);
  }
  reveal(m, &query, condition, DEEPEST);
  return lemma_is_known(&m->proof->lemmas, goal->facts, claim) ||
         lemma_by_query(&m->proof->lemmas, goal->facts, claim, &query);
}

/* A check is sound only if its ranges do not wrap around. They do not, or the source is UB by its last iteration. */
Goal *overlap_find_ranges(Matcher *m, const LoopBody *source, const LoopBody *target, Goal *goal) {
  CheckedRangeVec ranges = checked_ranges(m, goal->facts);
  VEC_EACH (block, &target->blocks)
    for (const Inst *inst = (*block)->insts; inst < ir_terminator(*block); inst++)
      if (inst->scopes.count) give_range(m, &ranges, base_of(m, target, goal, inst), inst);
  const SourceAccess *before = goal->accesses;
  Foresight *foresight = foresight_begin(m->proof, goal);
  Goal *last = lone_loop_run(m, source, foresight_start(foresight));
  for (const SourceAccess *access = last ? last->accesses : before; access != before; access = access->earlier)
    step_assume_in_bounds(m->proof, last, access);
  goal = foresight_end(m->proof, foresight, last);
  VEC_EACH (scope, &m->ranged_scopes) {
    Node is_ordered = graph_compare(m->graph, ICMP_ULE, scope->range.start, scope->range.end);
    FactChoice choice = {.integers = true, .base = address_of(&m->proof->memory, scope->range.start).base};
    prove_from(m, goal, is_ordered, choice, &(NodeVec){0});
  }
  return goal;
}

/* The same address, of which a query need not ask whether it is in bounds. Recursion is bounded by `depth`. */
static Node without_flags(Matcher *m, Node pointer, uint32_t depth) {
  if (!depth || graph_opcode(m->graph, pointer) != INST_GETELEMENTPTR) return pointer;
  NodeInfo info = *graph_at(m->graph, pointer);
  Inst *plain = arena_copy(m->arena, info.inst, sizeof *plain);
  Node *args = arena_copy(m->arena, info.args, info.count * sizeof *args);
  plain->flags = 0;
  args[0] = without_flags(m, args[0], depth - 1);
  return graph_operation(m->graph, plain, args);
}

/* Inside the ranges of its own base first, which is what keeps it outside the others. */
static void place_stream(Matcher *m, Goal *goal, const AccessStream *stream, int64_t factor) {
  enum { DEEPEST = 8 };
  Graph *g = m->graph;
  int64_t span = (factor - 1) * stream->stride, size = (int64_t)stream->made->location.type->store_size;
  Placement placement = {without_flags(m, stream->made->location.pointer, DEEPEST), (int32_t)(span < 0 ? span : 0),
                         (int32_t)((span < 0 ? 0 : span) + size - 1), 0, true};
  NodeVec lemmas = {0};
  for (uint32_t round = 0; round < 2; round++, placement.is_inside = false)
    VEC_EACH (scope, &m->ranged_scopes) {
      if (!round) VEC_PUSH(m->arena, &lemmas, graph_compare(g, ICMP_ULE, scope->range.start, scope->range.end));
      bool is_own = address_of(&m->proof->memory, scope->range.start).base == stream->address.base;
      if (is_own != placement.is_inside || !(is_own || scope->is_written || stream->made->stores)) continue;
      placement.scope = scope->id;
      Node condition = separation_placement(m->proof, goal, placement);
      FactChoice choice = {.integers = is_own, .pointers = !is_own};
      if (!condition || !prove_from(m, goal, condition, choice, is_own ? &(NodeVec){0} : &lemmas)) continue;
      step_place(m->proof, goal, placement);
      if (is_own) VEC_PUSH(m->arena, &lemmas, condition);
    }
}

/* ---- One iteration of the target ---- */

Goal *overlap_separate(Matcher *m, const LoopBody *source, const LoopBody *target, Goal *goal, uint32_t factor) {
  enum { MOST_PAIRS = 32 };
  if (!source->stores || factor < 2 ||
      (!m->has_split_vectors && !target->has_scopes && body_keeps_order(source, target)))
    return goal;
  const SourceAccess *before = goal->accesses;
  Foresight *foresight = foresight_begin(m->proof, goal);
  Iterations run = {.matcher = m};
  Goal *ahead = iterations_run(&run, source, foresight_start(foresight), 1);
  const SourceAccess *after_one = ahead ? ahead->accesses : NULL;
  ahead = ahead && iterations_go_back(m->proof, source, ahead) ? iterations_run(&run, source, ahead, 1) : NULL;
  AccessStreamVec streams = ahead ? streams_between(m, before, after_one, ahead->accesses) : (AccessStreamVec){0};
  uint32_t pairs = 0;
  for (uint32_t i = 0; target->has_scopes && i < streams.count; i++)
    place_stream(m, ahead, &streams.items[i], factor);
  if (target->has_scopes) return foresight_end(m->proof, foresight, ahead);
  VEC_EACH (later, &streams)
    for (const AccessStream *earlier = later + 1; earlier < streams.items + streams.count; earlier++)
      if (needs_check(m, earlier, later) && pairs++ < MOST_PAIRS &&
          !separate(m, ahead, earlier, later, overlapping(earlier, later, factor, -(int64_t)factor)))
        separate(m, ahead, earlier, later, overlapping(earlier, later, factor, 1));
  return foresight_end(m->proof, foresight, pairs ? ahead : NULL);
}
