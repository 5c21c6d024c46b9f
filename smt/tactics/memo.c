#include "smt/tactics/memo.h"

#include <string.h>

/* What tells a node from others of its operation, width and arguments. A variable is known by its place. */
static uint32_t detail(Arena *arena, Map *functions, const FlatNode *node) {
  if (node->op == OP_CONST) return node->term;
  if (node->op != OP_APPLY) return node->op == OP_VAR ? 0 : node->aux;
  if (!map_get(functions, node->aux)) map_put(arena, functions, node->aux, functions->count + 1);
  return (uint32_t)map_get(functions, node->aux);
}

const CanonicalForm *shape_of(Problem *p, const Term *facts, uint32_t count) {
  Arena scratch = {0};
  Flat flat = {.smt = p->smt, .arena = &scratch};
  flat_add_roots(&flat, facts, count);
  CanonicalForm *shape = ARENA_NEW(p->arena, CanonicalForm);
  uint32_t *code = ARENA_ARRAY(p->arena, uint32_t, 1 + count + 6 * (size_t)flat.nodes.count), *next = code;
  *next++ = count;
  VEC_EACH (root, &flat.roots)
    *next++ = *root;
  Map functions = {0};
  VEC_EACH (node, &flat.nodes) {
    *next++ = node->op | node->arity << 8;
    *next++ = node->width;
    *next++ = detail(&scratch, &functions, node);
    for (uint32_t k = 0; k < node->arity; k++)
      *next++ = node->args[k];
  }
  shape->code = (IndexVec){code, (uint32_t)(next - code), (uint32_t)(next - code)};
  VEC_EACH (word, &shape->code)
    shape->hash = (shape->hash + *word) * 0x9e3779b97f4a7c15 ^ shape->hash >> 32;
  arena_free(&scratch);
  return shape;
}

bool shape_equal(const CanonicalForm *a, const CanonicalForm *b) {
  return a->code.count == b->code.count && memcmp(a->code.items, b->code.items, a->code.count * sizeof(uint32_t)) == 0;
}

void memo_add(Decider *d, const CanonicalForm *shape) {
  if (map_get(&d->refuted, shape->hash)) return;
  Arena *arena = smt_arena(d->smt);
  CanonicalForm *copy = arena_copy(arena, shape, sizeof *shape);
  copy->code.items = arena_copy(arena, shape->code.items, shape->code.count * sizeof(uint32_t));
  map_put_pointer(arena, &d->refuted, shape->hash, copy);
}

bool memo_has(const Decider *d, const CanonicalForm *shape) {
  const CanonicalForm *known = map_get_pointer(&d->refuted, shape->hash);
  return known && shape_equal(known, shape);
}
