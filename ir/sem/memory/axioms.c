/* Where external blocks can lie. Only the blocks whose addresses a formula uses are constrained. */
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/merging.h"

typedef struct {
  Term block, base, size, alive;
  const Type *type;
} BlockExtent;

/* LangRef, "Allocated Objects": not even the address past the end wraps. */
Term block_is_placed(Smt *s, Term base, Term size, bool may_be_null) {
  Term fits = smt_not(s, smt_add_overflows(s, base, size, false));
  return may_be_null ? fits : smt_and(s, fits, smt_is_nonzero(s, base));
}

Term blocks_are_apart(Smt *s, Term base, Term size, Term other_base, Term other_size) {
  Term empty = smt_or(s, smt_is_zero(s, size), smt_is_zero(s, other_size));
  Term below = smt_ule(s, smt_add(s, base, size), other_base),
       above = smt_ule(s, smt_add(s, other_base, other_size), base);
  return smt_or(s, empty, smt_or(s, below, above));
}

Term block_reuse_allowed(World *world) {
  if (!world->survey.has_calls) return smt_bool(world->smt, false);
  return world_input(world, (VarInfo){.name = "address reuse", .width = 1, .hint = HINT_RARE}, NO_TERM, NO_TERM,
                     NO_TERM);
}

/* A function has no bytes to read, but an address of its own. */
Term external_extent(World *world, Term block, const Type *type) {
  Smt *s = world->smt;
  Term size = external_size(world, block, type);
  const Global *global = block_global(world, block);
  if (!global || !global->sides[SIDE_SOURCE].function) return size;
  return smt_ite(s, smt_is_zero(s, size), smt_const(s, world->offset_bits, 1), size);
}

static BlockExtent extent_of(World *world, Term block, const Type *type) {
  Smt *s = world->smt;
  Term size = smt_trunc(s, external_extent(world, block, type), type->index_bits);
  return (BlockExtent){block, smt_trunc(s, external_base(world, block, type), type->index_bits), size,
                       external_starts_alive(world, block), type};
}

/* LangRef, 'null_pointer_is_valid': a global's address may still be taken to differ from null. */
static Term is_placed(World *world, const BlockExtent *extent) {
  bool null_is_valid = world->pair->functions[SIDE_SOURCE]->attrs.flags & FN_NULL_IS_VALID;
  bool may_be_null = extent->type->address_space || (null_is_valid && !block_global(world, extent->block));
  return block_is_placed(world->smt, extent->base, extent->size, may_be_null);
}

static Term is_merged_with(World *world, const Mergeable *mergeable, const BlockExtent *extent, Term block) {
  Smt *s = world->smt;
  Term may_join = merging_may_join(world, mergeable, extent->block, block);
  if (smt_is_false(s, may_join)) return may_join;
  return smt_and(s, may_join, smt_eq(s, extent->base, extent_of(world, block, extent->type).base));
}

static Term apart(World *world, const Mergeable *mergeable, const BlockExtent *a, const BlockExtent *b) {
  Smt *s = world->smt;
  Term both = smt_and(s, smt_ne(s, a->block, b->block), smt_and(s, a->alive, b->alive));
  Term reused = smt_and(s, block_reuse_allowed(world),
                        smt_and(s, external_is_heap(world, a->block), external_is_heap(world, b->block)));
  Term shared = smt_or(s, reused, is_merged_with(world, mergeable, a, b->block));
  return smt_implies(s, smt_and(s, both, smt_not(s, shared)), blocks_are_apart(s, a->base, a->size, b->base, b->size));
}

static Term owns(World *world, const Mergeable *mergeable, const BlockExtent *extent, Term owner) {
  Smt *s = world->smt;
  Term inside = smt_ult(s, smt_sub(s, smt_arg(s, owner, 0), extent->base), extent->size);
  Term block = smt_zext(s, owner, BLOCK_BITS);
  Term is_owner = smt_or(s, smt_eq(s, block, extent->block), is_merged_with(world, mergeable, extent, block));
  return smt_implies(s, smt_and(s, extent->alive, inside), is_owner);
}

Term block_axioms(void *context, Term formula) {
  World *world = context;
  Smt *s = world->smt;
  Term axioms = smt_bool(s, true);
  if (!world->inputs->base_types.count || !(smt_kinds(s, formula) & VAR_FUNCTION)) return axioms;

  Arena scratch = {0};
  VEC(BlockExtent) extents = {0};
  TermVec owners = {0}, terms = smt_subterms(s, &scratch, &formula, 1, VAR_FUNCTION);
  VEC_EACH (t, &terms) {
    if (smt_op(s, *t) != OP_APPLY) continue;
    const Type *type = map_get_pointer(&world->inputs->base_types, smt_aux(s, *t));
    if (type) VEC_PUSH(&scratch, &extents, extent_of(world, smt_arg(s, *t, 0), type));
    if (map_get(&world->inputs->owner_types, smt_aux(s, *t))) VEC_PUSH(&scratch, &owners, *t);
  }
  Mergeable mergeable = extents.count > 1 ? merging_candidates(world->pair, &scratch) : (Mergeable){0};
  VEC_EACH (a, &extents) {
    axioms = smt_and(s, axioms, smt_or(s, smt_is_zero(s, a->block), is_placed(world, a)));
    for (const BlockExtent *b = extents.items; b < a; b++)
      if (a->type == b->type) axioms = smt_and(s, axioms, apart(world, &mergeable, a, b));
    VEC_EACH (owner, &owners)
      if (map_get_pointer(&world->inputs->owner_types, smt_aux(s, *owner)) == a->type)
        axioms = smt_and(s, axioms, owns(world, &mergeable, a, *owner));
  }
  arena_free(&scratch);
  return axioms;
}
