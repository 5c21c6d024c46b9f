/* What the parts of a loop's relation stand for in a goal. */
#include "validator/matcher/relation.h"
#include "validator/regions/operations.h"

Node varying_value(Matcher *m, const Goal *goal, const Varying *v) {
  if (!v->store) return registers_get(&goal->sides[v->side].registers, v->reg);
  return v->location.pointer ? memory_load(&m->proof->memory, goal->sides[SIDE_SOURCE].memory, v->location) : NO_NODE;
}

Node varying_extend(Graph *g, Opcode extension, const Type *type, Node value) {
  return graph_type(g, value) == type ? value : graph_cast(g, extension, type, value);
}

bool varying_fits(Matcher *m, const Goal *goal, Side side, Node own, Node general) {
  return side == SIDE_SOURCE ? goal_refines(m->proof, goal, own, general) : goal_refines(m->proof, goal, general, own);
}

/* The samples know nothing of the facts, which may rule out the arms in which two phis differ, or make a value a
 * constant. */
static bool may_fit(Matcher *m, Side side, Node own, Node general) {
  bool are_phis = graph_kind(m->graph, own) == NODE_PHI && graph_kind(m->graph, general) == NODE_PHI;
  if (are_phis && graph_type(m->graph, own)->kind != TYPE_FLOAT) return true;
  Node source = side == SIDE_SOURCE ? own : general, target = side == SIDE_SOURCE ? general : own;
  if (graph_kind(m->graph, target) == NODE_CONSTANT && graph_kind(m->graph, source) != NODE_CONSTANT &&
      map_get(&m->index.conditions, source))
    return true;
  return samples_suggest_refines(m, source, target);
}

bool varying_is_member(Matcher *m, const Goal *goal, Varying *v, Node value) {
  Graph *g = m->graph;
  Node own = varying_value(m, goal, v);
  if (own == value) return true;
  mentions_add(&m->index, goal->facts);
  if (!own || !value) return false;
  const Type *type = graph_type(g, own), *narrow = graph_type(g, value);
  if (type == narrow) return may_fit(m, v->side, own, value) && varying_fits(m, goal, v->side, own, value);
  if (type->kind != TYPE_INT || narrow->kind != TYPE_INT || type->bits < narrow->bits ||
      !samples_suggest_equal(m, own, value))
    return false;
  for (Opcode extension = v->extension == INST_ZEXT ? INST_ZEXT : INST_SEXT;; extension = INST_ZEXT) {
    if (varying_fits(m, goal, v->side, own, varying_extend(g, extension, type, value))) {
      v->extension = extension;
      return true;
    }
    if (extension == INST_ZEXT) return false;
  }
}

Varying *class_first(const LoopCut *cut, const EqualityClass *class) {
  return &cut->shape->varying.items[class->first];
}

/* The source's value is the weakest that can lie between the two sides. Where it has several, only the target's can. */
Node class_value(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class) {
  const Type *type = graph_type(m->graph, cut->classes.items[class].on_entry);
  Node values[SIDE_COUNT] = {0};
  bool differ = false;
  VEC_EACH (v, &cut->shape->varying) {
    Node own = v->class == class + 1 ? varying_value(m, goal, v) : NO_NODE;
    if (!own || graph_type(m->graph, own) != type) continue;
    differ |= v->side == SIDE_SOURCE && values[SIDE_SOURCE] && values[SIDE_SOURCE] != own;
    if (!values[v->side]) values[v->side] = own;
  }
  bool is_undef = values[SIDE_SOURCE] && graph_at(m->graph, values[SIDE_SOURCE])->may_be_undef;
  return values[SIDE_TARGET] && (differ || is_undef || !values[SIDE_SOURCE]) ? values[SIDE_TARGET]
                                                                             : values[SIDE_SOURCE];
}

Node *relation_values(Matcher *m, const LoopCut *cut, const Goal *goal) {
  Node *values = ARENA_ARRAY(m->arena, Node, cut->classes.count);
  for (uint32_t i = 0, next = 0; i < cut->classes.count; i++)
    if (cut->classes.items[i].variable) values[next++] = class_value(m, cut, goal, i);
  return values;
}

Node relation_content(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values, Location location) {
  location.pointer = relation_instance(m->proof, &cut->relation, values, location.pointer);
  return location.pointer ? memory_load(&m->proof->memory, goal->sides[SIDE_TARGET].memory, location) : NO_NODE;
}
