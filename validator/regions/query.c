/* A claim about nodes, as a pair of small functions without branches, which is checked like any other pair.
 *
 * The source requires the facts, so that it is UB where they fail. Then either both functions return a value, or the
 * target requires the claim. A node that the query does not look into is a parameter.
 *
 * Such a node may hold any set of values, as `and undef, 1` does. A target that picks from the set k times sees at most
 * k of its elements, and a source that has only those k to pick from can do no more than with all of them. So the node
 * becomes k parameters, of which each use selects one by undef.
 *
 * A query may unfold its sets instead. Whatever is computed from one is then written again for each use, and each use
 * of the set takes a parameter. The target takes them one after the other, which covers all of its picks. The source
 * does the same, which is one way for it to pick. A fact holds for all picks, and is required of the first element of
 * each set, then of the second, and so on. */
#include <string.h>

#include "ir/invokes.h"
#include "ir/synthetic.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/regions/cache.h"
#include "validator/regions/memory.h"
#include "validator/regions/operations.h"
#include "validator/whole/whole.h"

enum { MOST_ELEMENTS = 4, MOST_USES_COUNTED = 1000, MOST_PARAMETERS = 100, DEEPEST = 400 };

/* The same node is written in three ways: in the source with and without the replacements, and in the target. */
typedef enum { ROLE_SOURCE, ROLE_EXACT, ROLE_TARGET, ROLE_COUNT } Role;

typedef struct {
  Lemmas *lemmas;
  Graph *graph;
  Arena *arena;
  const Fact *facts;
  const RegionQuery *query;
  Claim claim; /* CLAIM_REPLACES stands for its weaker forms too */
  ClaimKind asked;

  VEC(Param) params;
  Map first_param; /* by node, plus one */
  VEC(Inst) bodies[SIDE_COUNT];
  VEC(Operand *) results; /* their registers are counted from the first instruction until the parameters are known */
  Map written[ROLE_COUNT];
  uint32_t writes; /* so far, repeated ones too. The key names an earlier node by this count */
  Map uses;        /* by node: how often the target picks from it */
  uint32_t counted, depth;
  uint32_t most_uses;
  bool has_vector_set, is_unfolded;
  Map picks[SIDE_COUNT]; /* by node: how many of its elements the claim has taken */
  uint32_t fact_element; /* plus one: which element the fact in hand takes; 0 while the claim is written */

  WordVec key;
  bool uses_memory; /* it has a load or a call, so globals are themselves and the answer is this pair's alone */
  bool reads_undef; /* the target's call may find undef in memory, or be given it by its callee */
  bool too_large;
  bool rests_on_facts; /* other than those that it assumes */
  bool sees_addresses; /* it compares pointers, or casts one to an integer */
  Node sized_alloca;
} QueryOutline;

typedef enum { KEY_EARLIER, KEY_CONSTANT, KEY_OPERATION, KEY_PARAMETER, KEY_BYTE, KEY_REQUIREMENT } KeyPart;

static Side side_of(Role role) { return role == ROLE_TARGET ? SIDE_TARGET : SIDE_SOURCE; }

static void key_add(QueryOutline *o, uint64_t word) { VEC_PUSH(o->arena, &o->key, word); }

static void key_add_shape(QueryOutline *o, uint32_t shape) {
  key_add(o, o->graph->shapes.items[shape].count);
  VEC_EACH (word, &o->graph->shapes.items[shape])
    key_add(o, *word);
}

static bool is_function(const Inst *inst) { return inst->opcode == INST_LOAD || inst_class(inst) == CLASS_FUNCTION; }

static bool is_root(const QueryOutline *o, Node node, Role role) {
  if (o->claim.kind == CLAIM_SAFE) return role == ROLE_TARGET && node == o->claim.a;
  return o->claim.kind == CLAIM_REPLACES && node == (role == ROLE_TARGET ? o->claim.b : o->claim.a);
}

/* A load through a parameter finds no undef, so the query has to see which constant it is from. */
static bool sees_global(const QueryOutline *o, Node pointer) {
  for (;; pointer = graph_arg(o->graph, pointer, 0)) {
    pointer = facts_resolve(o->graph, o->facts, pointer);
    if (graph_opcode(o->graph, pointer) != INST_GETELEMENTPTR || !map_get(&o->query->revealed, pointer))
      return graph_kind(o->graph, pointer) == NODE_GLOBAL;
  }
}

/* The semantics take the result of an inttoptr to equal some pointers that reach fewer objects: one that it was cast
 * from, or an offset from null. A cover needs more than that. Two such results differ only in their addresses. */
static bool hides_integer_cast(const QueryOutline *o, Node node) {
  const Graph *g = o->graph;
  Claim claim = o->claim;
  uint64_t address;
  if (graph_opcode(g, node) != INST_INTTOPTR || !claim.b) return false;
  if (claim.kind == CLAIM_REFINES && !type_holds_pointer(graph_type(g, claim.a))) return false;
  if (graph_get_integer(g, graph_arg(g, node, 0), &address) && !address) return false;
  return graph_opcode(g, claim.a) != INST_INTTOPTR || graph_opcode(g, claim.b) != INST_INTTOPTR;
}

/* The UB of an operation in the source is an assumption, so it must be known to have none. */
static bool is_revealed(QueryOutline *o, Node node, Role role) {
  if (graph_kind(o->graph, node) != NODE_OPERATION || hides_integer_cast(o, node)) return false;
  if (!map_get(&o->query->revealed, node) || !is_function(graph_at(o->graph, node)->inst)) return false;
  if (graph_opcode(o->graph, node) == INST_LOAD && o->graph->constants_may_be_undef &&
      !sees_global(o, graph_arg(o->graph, node, 0)))
    return false;
  return role == ROLE_TARGET || lemma_is_known(o->lemmas, o->facts, (Claim){CLAIM_SAFE, node, NO_NODE});
}

/* ---- Sets ---- */

static void count_uses(QueryOutline *o, Node node, uint32_t times, bool is_top) {
  node = facts_resolve(o->graph, o->facts, node);
  NodeInfo info = *graph_at(o->graph, node);
  if (!info.may_be_undef || !info.type) return;
  if ((o->too_large |= ++o->counted > MOST_USES_COUNTED)) return;
  o->has_vector_set |= info.type->lane_count != 1;
  if (!is_top && !is_revealed(o, node, ROLE_TARGET)) {
    uint32_t uses = (uint32_t)map_get(&o->uses, node) + times;
    map_put(o->arena, &o->uses, node, uses);
    if (!lemma_is_known(o->lemmas, o->facts, (Claim){CLAIM_DEFINED, node, NO_NODE}))
      o->most_uses = max_u32(o->most_uses, uses);
    return;
  }
  /* Each copy that is made of a lane picks afresh. */
  uint32_t copies = min_u32(times * info.type->lane_count, MOST_ELEMENTS + 1);
  for (uint32_t i = 0; i < info.count; i++) {
    const Type *type = graph_type(o->graph, info.args[i]);
    bool is_spread = info.inst->opcode == INST_SHUFFLEVECTOR ||
                     (type && type->lane_count < info.type->lane_count && info.inst->opcode != INST_INSERTELEMENT &&
                      info.inst->opcode != INST_INSERTVALUE);
    count_uses(o, info.args[i], is_spread || (info.inst->call && info.type->lane_count > 1) ? copies : times, false);
  }
}

/* To see that a value varies takes two picks. */
static void count_target_uses(QueryOutline *o) {
  Claim claim = o->claim;
  if (claim.kind == CLAIM_SAFE || claim.kind == CLAIM_REPLACES) {
    Node root = claim.kind == CLAIM_SAFE ? claim.a : claim.b;
    const Inst *inst = graph_at(o->graph, root)->inst;
    count_uses(o, root, inst->opcode == INST_LOAD || inst->call ? 2 : 1, true);
  } else {
    count_uses(o, claim.kind == CLAIM_REFINES ? claim.b : claim.a, claim.kind == CLAIM_DEFINED ? 2 : 1, false);
  }
}

/* Each operand of a scalar instruction is one pick. The other claims are about two picks that nothing tells apart. */
static bool can_unfold(const QueryOutline *o) {
  ClaimKind kind = o->claim.kind;
  return o->most_uses > 1 && !o->has_vector_set &&
         (kind == CLAIM_REFINES || kind == CLAIM_TRUE || kind == CLAIM_NOT_FALSE);
}

/* Which of a set's `count` elements this use takes. */
static uint32_t next_pick(QueryOutline *o, Node node, Side side, uint32_t count) {
  if (o->fact_element) return (o->fact_element - 1) % count;
  uint32_t pick = (uint32_t)map_get(&o->picks[side], node);
  map_put(o->arena, &o->picks[side], node, pick + 1);
  o->too_large |= side == SIDE_TARGET && pick >= count;
  return pick % count;
}

/* ---- Writing the functions ---- */

static const Operand *new_operand(QueryOutline *o, Operand operand) {
  return arena_copy(o->arena, &operand, sizeof operand);
}

static const Operand *append(QueryOutline *o, Side side, Inst inst, const Operand **operands) {
  inst.reg = o->bodies[side].count;
  inst.operands = arena_copy(o->arena, operands, inst.operand_count * sizeof *operands);
  if (!inst.result) inst.result = synthetic_no_attributes();
  VEC_PUSH(o->arena, &o->bodies[side], inst);
  Operand *result = (Operand *)new_operand(o, (Operand){.kind = OPERAND_REGISTER, .type = inst.type, .reg = inst.reg});
  VEC_PUSH(o->arena, &o->results, result);
  return result;
}

/* What holds of any object of that kind. Only its size is said, and only where nothing depends on its being alive. */
static ValueAttrs attributes_of(QueryOutline *o, Node node) {
  const NodeInfo *info = graph_at(o->graph, node);
  bool is_defined = info->is_defined || lemma_is_known(o->lemmas, o->facts, (Claim){CLAIM_DEFINED, node, NO_NODE});
  const Function *source = o->graph->pair->functions[SIDE_SOURCE];
  ValueAttrs attrs = {.flags = is_defined ? ATTR_NOUNDEF : 0};
  if (info->kind == NODE_ALLOCA) {
    attrs.align = (uint64_t)1 << info->shape;
    /* A dead alloca may lie where another does. If both had a size, one could pass for the other. */
    if (!o->sized_alloca || !o->sees_addresses) o->sized_alloca = node;
    if (!o->uses_memory && o->sized_alloca == node) attrs.dereferenceable = inst_alloca_size(info->inst);
  } else if (info->kind == NODE_GLOBAL) {
    const GlobalSide *global = &info->operand->global->sides[SIDE_SOURCE];
    if (!global->present || global->may_be_null) return attrs;
    attrs.align = global->align;
    attrs.dereferenceable = global->size;
  } else if (node <= source->param_count && is_defined && !(source->params[node - 1].attrs.flags & ATTR_BYVAL)) {
    /* With a size, a pointer could pass for another at its address, which is based on something else. */
    attrs.dereferenceable = o->uses_memory || o->claim.kind != CLAIM_DEFINED || !o->lemmas->parameters_stay_alive
                                ? 0
                                : source->params[node - 1].attrs.dereferenceable;
    return attrs;
  } else {
    return attrs;
  }
  if (!graph_null_is_valid(o->graph, info->type)) attrs.flags |= ATTR_NONNULL;
  return attrs;
}

/* It is undef in all of its bits or in none: a byte that is loaded from a memory whose bytes all are. */
static bool is_whole_byte(QueryOutline *o, Node node) {
  const Graph *g = o->graph;
  const NodeInfo *info = graph_at(g, node);
  if (info->kind == NODE_LOAD) {
    if (info->type->kind != TYPE_INT || info->type->bits != 8 || g->constants_may_be_undef) return false;
    o->rests_on_facts |= graph_at(g, info->args[0])->may_be_undef;
    return memory_undef(o->lemmas, o->facts, info->args[0]) != HOLDS_ANY_UNDEF;
  }
  for (uint32_t i = 0; info->kind == NODE_PHI && i < info->count; i++) {
    const NodeInfo *arm = graph_at(g, info->args[i]);
    if (arm->may_be_undef && (arm->kind == NODE_PHI || !is_whole_byte(o, info->args[i]))) return false;
  }
  return info->kind == NODE_PHI;
}

/* Two parameters: the value, and whether it is undef instead. */
static const Operand *byte_or_undef(QueryOutline *o, Node node, Role role) {
  const Type *type = graph_type(o->graph, node), *boolean = o->graph->boolean;
  if (!map_get(&o->first_param, node)) {
    map_put(o->arena, &o->first_param, node, o->params.count + 1);
    VEC_PUSH(o->arena, &o->params, (Param){.type = type});
    VEC_PUSH(o->arena, &o->params, (Param){boolean, {.flags = ATTR_NOUNDEF}});
  }
  uint32_t first = (uint32_t)map_get(&o->first_param, node) - 1;
  key_add(o, (uint64_t)KEY_BYTE << 56 | first);
  const Operand *operands[] = {new_operand(o, (Operand){.kind = OPERAND_REGISTER, .type = boolean, .reg = first + 1}),
                               new_operand(o, (Operand){.kind = OPERAND_UNDEF, .type = type}),
                               new_operand(o, (Operand){.kind = OPERAND_REGISTER, .type = type, .reg = first})};
  return append(o, side_of(role), (Inst){.opcode = INST_SELECT, .type = type, .operand_count = 3}, operands);
}

/* The semantics take a parameter at address 0 for null, which a pointer that the source has moved there is not. */
static bool may_have_strayed(const QueryOutline *o, Node node) {
  const NodeInfo *info = graph_at(o->graph, node);
  bool is_argument = node <= o->graph->pair->functions[SIDE_SOURCE]->param_count;
  if (!type_holds_pointer(info->type) || is_argument || info->kind <= NODE_ALLOCA) return false;
  return o->lemmas->straying >= (info->kind == NODE_LOAD ? STRAYS_INTO_MEMORY : STRAYS_IN_REGISTERS);
}

static const Operand *parameter(QueryOutline *o, Node node, Role role) {
  const Type *type = graph_type(o->graph, node);
  ValueAttrs attrs = attributes_of(o, node);
  if (may_have_strayed(o, node)) attrs.flags |= ATTR_MAY_HAVE_STRAYED;
  if (!o->is_unfolded && !(attrs.flags & ATTR_NOUNDEF) && map_get(&o->uses, node) > 1 && is_whole_byte(o, node))
    return byte_or_undef(o, node, role);
  uint32_t count = attrs.flags & ATTR_NOUNDEF ? 1 : max_u32((uint32_t)map_get(&o->uses, node), 1);
  if (!map_get(&o->first_param, node)) {
    map_put(o->arena, &o->first_param, node, o->params.count + 1);
    for (uint32_t i = 0; i < min_u32(count, MOST_ELEMENTS); i++)
      VEC_PUSH(o->arena, &o->params, (Param){type, attrs});
    o->too_large |= count > MOST_ELEMENTS || o->params.count > MOST_PARAMETERS || !type->lane_count;
    key_add_shape(o, shape_of_type(o->graph, type));
    key_add(o, attrs.flags | (uint64_t)count << 32);
    key_add(o, attrs.align);
    key_add(o, attrs.dereferenceable);
  }
  Operand element = {.kind = OPERAND_REGISTER, .type = type, .reg = (uint32_t)map_get(&o->first_param, node) - 1};
  bool is_set = graph_at(o->graph, node)->may_be_undef && !(attrs.flags & ATTR_NOUNDEF);
  if (o->is_unfolded && is_set) element.reg += next_pick(o, node, side_of(role), count);
  key_add(o, element.reg);
  const Operand *set = new_operand(o, element);
  for (uint32_t i = 1; i < count && !o->is_unfolded && !o->too_large; i++) {
    element.reg++;
    const Operand *operands[] = {new_operand(o, (Operand){.kind = OPERAND_UNDEF, .type = o->graph->boolean}),
                                 new_operand(o, element), set};
    set = append(o, side_of(role), (Inst){.opcode = INST_SELECT, .type = type, .operand_count = 3}, operands);
  }
  return set;
}

static const Operand *write(QueryOutline *o, Node node, Role role);

/* A call of a function has its callee after its operands, and then memory, which is the same on both sides. */
static const Operand *write_operation(QueryOutline *o, Node node, Role role) {
  NodeInfo info = *graph_at(o->graph, node);
  Inst inst = *info.inst;
  const Operand **operands = ARENA_ARRAY(o->arena, const Operand *, inst.operand_count);
  key_add_shape(o, info.shape);
  key_add(o, info.flags);
  for (uint32_t i = 0; i < inst.operand_count; i++)
    operands[i] = write(o, info.args[i], role);
  if (info.count > inst.operand_count) {
    Call *call = arena_copy(o->arena, inst.call, sizeof *call);
    call->callee = write(o, info.args[inst.operand_count], role);
    inst.call = call;
  }
  /* An exception then leaves the query, which compares it and the memory as the landing pads would find them. */
  if (inst.opcode == INST_INVOKE) {
    inst.opcode = INST_CALL;
    inst.block_count = 0;
  }
  inst.flags &= ~(Flags)FLAG_TAIL;
  inst.scopes = inst.noalias = (ScopeList){0};
  return append(o, side_of(role), inst, operands);
}

typedef struct {
  const Operand *operand;
  uint32_t number;
} WrittenOperand;

static Node stand_in(QueryOutline *o, Node node, Role *role) {
  node = facts_resolve(o->graph, o->facts, node);
  Node other = *role == ROLE_SOURCE ? (Node)map_get(&o->query->replaced, node) : NO_NODE;
  if (!other || graph_type(o->graph, other) != graph_type(o->graph, node)) return node;
  if (!lemma_is_known(o->lemmas, o->facts, claim_refines(node, other))) return node;
  *role = ROLE_EXACT;
  return facts_resolve(o->graph, o->facts, other);
}

static const Operand *write(QueryOutline *o, Node node, Role role) {
  if (role == ROLE_EXACT && !o->query->replaced.count) role = ROLE_SOURCE;
  node = stand_in(o, node, &role);
  bool is_repeated = o->is_unfolded && graph_at(o->graph, node)->may_be_undef;
  o->too_large |= is_repeated && ++o->counted > MOST_USES_COUNTED;
  const WrittenOperand *earlier = is_repeated ? NULL : map_get_pointer(&o->written[role], node);
  if (earlier) {
    key_add(o, (uint64_t)KEY_EARLIER << 56 | (uint64_t)role << 48 | earlier->number);
    return earlier->operand;
  }
  NodeInfo info = *graph_at(o->graph, node);
  WrittenOperand written = {0};
  o->too_large |= ++o->depth > DEEPEST;
  if (info.kind == NODE_CONSTANT || (info.kind == NODE_GLOBAL && o->uses_memory)) {
    key_add(o, (uint64_t)KEY_CONSTANT << 56);
    key_add_shape(o, info.shape);
    written.operand = info.operand;
  } else if (!o->too_large && is_revealed(o, node, role)) {
    key_add(o, (uint64_t)KEY_OPERATION << 56);
    written.operand = write_operation(o, node, role);
  } else {
    key_add(o, (uint64_t)KEY_PARAMETER << 56);
    written.operand = parameter(o, node, role);
  }
  o->depth--;
  written.number = o->writes++;
  key_add(o, role);
  map_put_pointer(o->arena, &o->written[role], node, arena_copy(o->arena, &written, sizeof written));
  return written.operand;
}

static void require(QueryOutline *o, Claim claim, Role role) {
  key_add(o, (uint64_t)KEY_REQUIREMENT << 56 | (uint64_t)role << 48 | claim.kind);
  if (claim.kind == CLAIM_SAFE) {
    if (role == ROLE_TARGET)
      write_operation(o, claim.a, role);
    else
      write(o, claim.a, role);
    return;
  }
  /* A value that refines poison may well be false. */
  if (claim.kind == CLAIM_NOT_FALSE && role == ROLE_SOURCE) role = ROLE_EXACT;
  Requirement requirement = claim.kind == CLAIM_TRUE        ? REQUIRE_TRUE
                            : claim.kind == CLAIM_NOT_FALSE ? REQUIRE_NOT_FALSE
                                                            : REQUIRE_DEFINED;
  const Operand *operand = write(o, claim.a, role);
  append(o, side_of(role), synthetic_requirement(requirement), &operand);
}

static void assume(QueryOutline *o, Claim fact) {
  bool is_repeated = o->is_unfolded && graph_at(o->graph, fact.a)->may_be_undef;
  for (o->fact_element = 1; o->fact_element <= (is_repeated ? o->most_uses : 1); o->fact_element++)
    require(o, fact, ROLE_SOURCE);
  o->fact_element = 0;
}

static const Function *finish(QueryOutline *o, Side side, const Operand *result) {
  const FunctionAttrs *attrs = &o->graph->pair->functions[side]->attrs;
  append(o, side, (Inst){.opcode = INST_RET, .type = synthetic_void(), .operand_count = result != NULL}, &result);
  Block *block = ARENA_NEW(o->arena, Block);
  *block = (Block){.name = "query", .insts = o->bodies[side].items, .inst_count = o->bodies[side].count};
  VEC_EACH (inst, &o->bodies[side]) {
    inst->reg += o->params.count;
    inst->parent = block;
  }
  bool inherits = o->uses_memory && graph_opcode(o->graph, o->claim.a) != INST_INVOKE;
  uint32_t nounwind = inherits ? o->graph->pair->functions[SIDE_SOURCE]->attrs.flags & FN_NOUNWIND : 0;
  Function f = {.name = "",
                .result = result ? result->type : synthetic_void(),
                .params = o->params.items,
                .param_count = o->params.count,
                .attrs = {.flags = nounwind | (attrs->flags & (FN_NULL_IS_VALID | FN_NO_BUILTINS)),
                          .not_builtin = attrs->not_builtin},
                .blocks = block,
                .block_count = 1,
                .reg_count = o->params.count + block->inst_count};
  return arena_copy(o->arena, &f, sizeof f);
}

static const Operand *write_result(QueryOutline *o, Node node, Role role) {
  const Operand *result = is_root(o, node, role) ? write_operation(o, node, role) : write(o, node, role);
  bool is_compared =
      graph_type(o->graph, o->claim.a) == graph_type(o->graph, o->claim.b) && result->type->kind != TYPE_VOID;
  if (!is_compared || o->asked == CLAIM_REPLACES_BUT_RESULT) return NULL;
  if (o->asked != CLAIM_REPLACES_BUT_MAGNITUDE) return result;
  Inst is_zero = {.opcode = INST_ICMP, .type = o->graph->boolean, .operand_count = 2, .predicate = ICMP_EQ};
  const Operand *zero = graph_at(o->graph, graph_special(o->graph, result->type, OPERAND_ZERO))->operand;
  return append(o, side_of(role), is_zero, (const Operand *[]){result, zero});
}

static bool touches_memory(const QueryOutline *o, Node node) {
  if (graph_kind(o->graph, node) != NODE_OPERATION) return false;
  const Inst *inst = graph_at(o->graph, node)->inst;
  return inst->opcode == INST_LOAD || (inst->call && inst_class(inst) != CLASS_FUNCTION);
}

static bool sees_address(const Graph *g, Node node) {
  Opcode opcode = graph_opcode(g, node);
  return (opcode == INST_ICMP || opcode == INST_PTRTOINT || opcode == INST_PTRTOADDR) &&
         type_holds_pointer(graph_type(g, graph_arg(g, node, 0)));
}

/* A `dereferenceable` parameter may pass for any other at its address. An alloca or a global may not: it may be dead,
 * or another object. The cache's key tells whether this applies, since it has the operations and their types. */
static void forget_sizes(QueryOutline *o) {
  uint32_t pointers = 0;
  VEC_EACH (param, &o->params)
    pointers += type_holds_pointer(param->type);
  VEC_EACH (param, &o->params)
    if (pointers > 1) param->attrs.dereferenceable = 0;
}

static Pair outline(QueryOutline *o) {
  Claim claim = o->claim;
  const Map *revealed = &o->query->revealed;
  o->uses_memory = touches_memory(o, claim.a) || (claim.b && touches_memory(o, claim.b));
  for (uint32_t i = 0; i < revealed->capacity; i++)
    o->uses_memory |= revealed->entries[i].value && touches_memory(o, (Node)revealed->entries[i].key);
  o->reads_undef = claim.kind == CLAIM_REPLACES && o->uses_memory && o->graph->outside_gives_undef;
  for (uint32_t i = 0; i < revealed->capacity; i++)
    o->sees_addresses |= revealed->entries[i].value && sees_address(o->graph, (Node)revealed->entries[i].key);
  count_target_uses(o);
  o->is_unfolded = o->query->unfolds_sets && can_unfold(o);
  o->lemmas->queries_unfolded += o->is_unfolded;
  key_add(o, o->is_unfolded);
  VEC_EACH (fact, &o->query->assumed) {
    ClaimKind kind = (*fact)->claim.kind;
    if (kind >= CLAIM_TRUE && kind <= CLAIM_SAFE && facts_include(o->facts, *fact)) assume(o, (*fact)->claim);
  }
  VEC_EACH (condition, &o->query->lemmas) {
    Claim lemma = {CLAIM_NOT_FALSE, *condition, NO_NODE};
    if (lemma_is_known(o->lemmas, o->facts, (Claim){CLAIM_TRUE, *condition, NO_NODE})) lemma.kind = CLAIM_TRUE;
    if (lemma_is_known(o->lemmas, o->facts, lemma)) assume(o, lemma);
  }
  const Operand *results[SIDE_COUNT] = {0};
  key_add(o, o->asked);
  if (claim.b) {
    results[SIDE_SOURCE] = write_result(o, claim.a, ROLE_SOURCE);
    results[SIDE_TARGET] = write_result(o, claim.b, ROLE_TARGET);
  } else {
    require(o, claim, ROLE_TARGET);
  }
  if (o->sees_addresses && claim.b && type_holds_pointer(graph_type(o->graph, claim.a))) forget_sizes(o);
  Pair pair = *o->graph->pair;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    pair.functions[side] = finish(o, side, results[side]);
  VEC_EACH (result, &o->results)
    (*result)->reg += o->params.count;
  if (!o->uses_memory) pair.global_count = 0;
  key_add(o, (uint64_t)pair.pointer_bits << 32 | (uint64_t)pair.functions[SIDE_SOURCE]->attrs.flags << 2 |
                 (uint64_t)o->lemmas->keeps_provenance << 1 | (uint64_t)pair.big_endian);
  key_add(o, pair.vscale);
  key_add(o, hash_text(pair.triple ? pair.triple : "")); /* which NaNs arithmetic may give depends on it */
  return pair;
}

/* ---- Asking ---- */

/* Other intrinsics with effects, such as llvm.invariant.start or llvm.stackrestore, bear on the rest of the function.
 */
static bool ends_with_the_call(const Inst *call) {
  const char *name = inst_intrinsic(call);
  return !*name || inst_class(call) != CLASS_EFFECT || !strncmp(name, "llvm.mem", strlen("llvm.mem")) ||
         !strncmp(name, "llvm.masked.", strlen("llvm.masked."));
}

/* Metadata and inline assembly are operands of a call, but no values that a function could return. */
static bool is_value(const Graph *g, Node node) {
  return graph_type(g, node) && graph_type(g, node)->lane_count && !graph_is_special(g, node, OPERAND_ASM) &&
         !graph_is_special(g, node, OPERAND_METADATA);
}

static bool are_plain_invokes(const Graph *g, Node a, Node b) {
  return graph_opcode(g, a) == INST_INVOKE && graph_opcode(g, b) == INST_INVOKE &&
         !*inst_intrinsic(graph_at(g, a)->inst) && !ir_handles_traps(g->pair->functions[SIDE_SOURCE]->personality);
}

/* Of the instructions with side effects, only a call is outlined, and only where both sides have the same memory. */
static bool can_be_root(const Graph *g, Node node, Node other) {
  if (graph_kind(g, node) != NODE_OPERATION) return false;
  const NodeInfo *info = graph_at(g, node), *twin = graph_at(g, other);
  const Inst *inst = info->inst;
  if (is_function(inst) && !inst->parent) return true;
  if (!inst->call) return inst_class(inst) <= CLASS_CHOICE;
  if (inst->call->bundle_count || inst->flags & FLAG_MUSTTAIL) return false;
  if (inst->opcode != INST_CALL && !are_plain_invokes(g, node, other)) return false;
  if (!ends_with_the_call(inst)) return false;
  if (inst->tbaa || inst->tbaa_field_count) return false;
  Node memory = info->count > inst->operand_count ? info->args[info->count - 1] : NO_NODE;
  Node other_memory = twin->count > twin->inst->operand_count ? twin->args[twin->count - 1] : NO_NODE;
  bool both_read = memory && other_memory && !graph_type(g, memory) && !graph_type(g, other_memory);
  return !both_read || memory == other_memory;
}

static bool can_be_asked(Lemmas *l, Claim claim) {
  const Graph *g = l->graph;
  if (claim.kind == CLAIM_SAFE) return can_be_root(g, claim.a, claim.a) && is_function(graph_at(g, claim.a)->inst);
  /* Such a flag lets an operation be rewritten together with others, which a query does not see. */
  if (claim.kind == CLAIM_REPLACES &&
      graph_at(g, claim.b)->flags & ~graph_at(g, claim.a)->flags & FLAG_CHOICES & ~(Flags)FLAG_NSZ)
    return false;
  if (claim.kind == CLAIM_REPLACES)
    return graph_kind(g, claim.a) == graph_kind(g, claim.b) && can_be_root(g, claim.a, claim.b) &&
           can_be_root(g, claim.b, claim.a);
  if (claim.kind == CLAIM_REFINES)
    return is_value(g, claim.a) && is_value(g, claim.b) && graph_type(g, claim.a) == graph_type(g, claim.b);
  return claim.kind == CLAIM_DEFINED ? is_value(g, claim.a)
                                     : claim.kind < CLAIM_DEFINED && graph_type(g, claim.a) == g->boolean;
}

/* The parameters that a pointer, or the pointers given to a call, may be based on. */
typedef struct {
  Map seen[ROLE_COUNT];
  NodeVec parameters;
  bool has_poison; /* or undef, as a constant */
} Origins;

/* It follows what has been written, so its recursion is bounded like that of write(). */
static void find_origins(QueryOutline *o, Node node, Role role, Origins *origins) {
  bool is_top = is_root(o, node, role);
  if (!is_top) node = stand_in(o, node, &role);
  NodeInfo info = *graph_at(o->graph, node);
  if (!info.type || (!is_top && !type_holds_pointer(info.type)) || map_get(&origins->seen[role], node)) return;
  map_put(o->arena, &origins->seen[role], node, 1);
  if (is_top || is_revealed(o, node, role)) {
    for (uint32_t i = 0; i < info.count; i++)
      find_origins(o, info.args[i], role, origins);
  } else if (info.kind == NODE_CONSTANT) {
    origins->has_poison |= !info.is_defined;
  } else if (info.kind != NODE_GLOBAL) {
    VEC_PUSH(o->arena, &origins->parameters, node);
  }
}

/* Where the source is poison, a query cannot tell which pointer the target has. */
static bool may_change_provenance(QueryOutline *o) {
  if (!o->lemmas->keeps_provenance || !o->claim.b) return false;
  Origins source = {0}, target = {0};
  find_origins(o, o->claim.a, ROLE_SOURCE, &source);
  find_origins(o, o->claim.b, ROLE_TARGET, &target);
  if (source.has_poison && !target.has_poison && target.parameters.count) return true;
  VEC_EACH (node, &target.parameters)
    if (!map_get(&source.seen[ROLE_SOURCE], *node) && !map_get(&source.seen[ROLE_EXACT], *node)) return true;
  return false;
}

static Cached answer(QueryOutline *o, const Pair *pair) {
  const CheckOptions *given = o->lemmas->options;
  QueryCache *cache = o->uses_memory || given->log ? NULL : given->cache;
  Cached answer = cache ? cache_get(cache, o->key.items, o->key.count) : CACHED_NOTHING;
  if (answer) return answer;
  CheckOptions options = *given;
  o->lemmas->queries_solved++;
  options.no_undef_inputs = !o->reads_undef;
  options.no_outside_undef = options.uninit_poison = false;
  options.no_poison_inputs = options.exact_copies = false;
  Answer found = check_for_proof(o->arena, &options, pair, o->lemmas->stats, o->query->deadline);
  answer = found == ANSWER_UNSAT ? CACHED_PROVED : found == ANSWER_SAT ? CACHED_REFUTED : CACHED_NOTHING;
  if (cache && answer) cache_put(cache, o->key.items, o->key.count, answer);
  return answer;
}

static bool needs_no_facts(const QueryOutline *o) {
  bool free = !o->rests_on_facts && !o->query->assumed.count && !o->query->lemmas.count && !o->query->replaced.count &&
              (!o->facts || !o->facts->last_case);
  for (Role role = ROLE_SOURCE; role < ROLE_COUNT; role++)
    for (uint32_t i = 0; free && i < o->written[role].capacity; i++) {
      Node node = (Node)o->written[role].entries[i].key;
      if (!o->written[role].entries[i].value) continue;
      uint32_t param = (uint32_t)map_get(&o->first_param, node);
      bool assumed_defined =
          param && o->params.items[param - 1].attrs.flags & ATTR_NOUNDEF && !graph_at(o->graph, node)->is_defined;
      free = !assumed_defined && !operation_may_trap(o->graph, node);
    }
  return free;
}

bool lemma_by_query(Lemmas *l, const Fact *facts, Claim asked, const RegionQuery *query) {
  Claim claim = asked;
  if (claim.kind == CLAIM_REPLACES_BUT_RESULT || claim.kind == CLAIM_REPLACES_BUT_MAGNITUDE)
    claim.kind = CLAIM_REPLACES;
  if (!can_be_asked(l, claim)) return false;
  /* A solver that confirms the proof later needs the terms. */
  Arena scratch = {0};
  QueryOutline o = {.lemmas = l,
                    .graph = l->graph,
                    .arena = l->options->log ? l->arena : &scratch,
                    .facts = facts,
                    .query = query,
                    .claim = claim,
                    .asked = asked.kind};
  Pair pair = outline(&o);
  bool proved = !o.too_large && !may_change_provenance(&o) && answer(&o, &pair) == CACHED_PROVED;
  if (proved) lemma_record(l, needs_no_facts(&o) ? NULL : facts, asked);
  arena_free(&scratch);
  return proved;
}
