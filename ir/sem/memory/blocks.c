#include "ir/sem/memory/blocks.h"

#include "support/hash.h"
#include "support/util.h"

/* A base is two functions, so that a question of alignment involves no whole address and none of the axioms. */
enum { LOW_BITS = 7 };

static const GlobalSide *either_side(const Global *global, Side side) {
  return &global->sides[global->sides[side].present ? side : 1 - side];
}

const GlobalSide *block_global_side(const Exec *x, const Global *global) { return either_side(global, x->side); }

static bool is_read_only(const GlobalSide *side) { return side->constant || side->function; }

uint32_t block_of_global(const World *world, const Global *global) {
  const GlobalSide *source = either_side(global, SIDE_SOURCE);
  bool is_new = !global->sides[SIDE_SOURCE].present && source->internal;
  bool sealed = is_new || (is_read_only(source) && !world->survey.compares_addresses);
  return sealed ? FIRST_SEALED + global->index : 1 + global->index;
}

const Global *block_global(const World *world, Term block) {
  uint64_t id;
  if (!smt_get_u64(world->smt, block, &id)) return NULL;
  uint64_t index = id >= FIRST_SEALED ? id - FIRST_SEALED : id - 1;
  if (index >= world->pair->global_count) return NULL;
  const Global *global = world->pair->globals[index];
  return block_of_global(world, global) == id ? global : NULL;
}

static Term is_global(const World *world, Term block, const Global *global) {
  uint32_t id = block_of_global(world, global);
  if (id >= FIRST_SEALED && !smt_is_const(world->smt, block)) return smt_bool(world->smt, false);
  return smt_eq(world->smt, block, smt_const(world->smt, BLOCK_BITS, id));
}

/* The globals that a block may be: one for a constant, else all. */
typedef struct {
  const Global *const *items;
  uint32_t count;
} Globals;

static Globals candidates(const World *world, Term block) {
  if (!smt_is_const(world->smt, block)) return (Globals){world->pair->globals, world->pair->global_count};
  const Global *global = block_global(world, block);
  return global ? (Globals){&world->pair->globals[global->index], 1} : (Globals){0};
}

static Term property(World *world, const char *name, uint32_t width, Hint hint, uint64_t typical, Term block) {
  return world_input(world, (VarInfo){.name = name, .width = width, .hint = hint, .typical = typical}, block, NO_TERM,
                     NO_TERM);
}

static Term is_null(Smt *s, Term block) { return smt_is_zero(s, block); }

static Term is_any_global(const World *world, Term block) {
  Term any = smt_bool(world->smt, false);
  Globals globals = candidates(world, block);
  for (uint32_t i = 0; i < globals.count; i++)
    any = smt_or(world->smt, any, is_global(world, block, globals.items[i]));
  return any;
}

Term global_surplus(World *world, const Global *global) {
  VarInfo info = {.name = arena_printf(world->arena, "@%s is larger by", global->name),
                  .width = global->type->index_bits - 2,
                  .hint = HINT_RARE};
  return world_input(world, info, NO_TERM, NO_TERM, NO_TERM);
}

/* LangRef, "Allocated Objects": a size fits the signed index type. A global that is defined elsewhere, or can be
 * replaced, may be larger than its type. */
Term external_size(World *world, Term block, const Type *type) {
  Smt *s = world->smt;
  uint32_t width = world->offset_bits;
  Term open = smt_zext(
      s, property(world, "size", type->index_bits - 1, HINT_SIZE, type->index_bits < 24 ? 128 : 4096, block), width);
  Term size = open;
  Globals globals = candidates(world, block);
  for (uint32_t i = 0; i < globals.count; i++) {
    const GlobalSide *global = either_side(globals.items[i], SIDE_SOURCE);
    if (global->function || !global->sized) continue;
    Term declared = smt_const(s, width, global->size);
    if (global->definition < DEFINITION_EQUIVALENT)
      declared =
          global->size ? smt_add(s, declared, smt_zext(s, global_surplus(world, globals.items[i]), width)) : open;
    size = smt_ite(s, is_global(world, block, globals.items[i]), declared, size);
  }
  return smt_ite(s, is_null(s, block), smt_zero(s, width), size);
}

/* The target may raise the alignment of a global that it defines, and only of that. */
static uint64_t global_align(const Global *global) {
  const GlobalSide *source = either_side(global, SIDE_SOURCE), *target = either_side(global, SIDE_TARGET);
  return target->definition == DEFINITION_EXACT ? max_u64(source->align, target->align) : source->align;
}

/* `bits` are those of the base from `low` up. */
static Term keep_aligned(World *world, Term block, Term bits, uint32_t low) {
  Smt *s = world->smt;
  uint32_t width = smt_width(s, bits);
  Term r = bits;
  Globals globals = candidates(world, block);
  for (uint32_t i = 0; i < globals.count; i++) {
    uint64_t zeros = (global_align(globals.items[i]) - 1) >> low;
    if (zeros)
      r = smt_ite(s, is_global(world, block, globals.items[i]),
                  smt_and(s, bits, smt_not(s, smt_const(s, width, zeros))), r);
  }
  return smt_ite(s, is_null(s, block), smt_zero(s, width), r);
}

static Term base_low(World *world, Term block) {
  return keep_aligned(world, block, property(world, "base.low", LOW_BITS, HINT_OFFSET, 0, block), 0);
}

static Term typed(World *world, Map *types, Term application, const Type *type) {
  if (smt_op(world->smt, application) == OP_APPLY)
    map_put_pointer(world->arena, types, smt_aux(world->smt, application), type);
  return application;
}

Term external_base(World *world, Term block, const Type *type) {
  uint64_t spacing = type->index_bits < 24 ? 2 : 512;
  const char *name = type->address_space ? arena_printf(world->arena, "base.%u", type->address_space) : "base";
  Term high = typed(world, &world->inputs->base_types,
                    property(world, name, type->bits - LOW_BITS, HINT_BASE, spacing, block), type);
  return smt_concat(world->smt, keep_aligned(world, block, high, LOW_BITS), base_low(world, block));
}

Term external_base_low(World *world, Term block, const Type *type, uint32_t width) {
  return smt_trunc(world->smt, width <= LOW_BITS ? base_low(world, block) : external_base(world, block, type), width);
}

Term external_owner(World *world, Term address, const Type *type) {
  Term owner = property(world, "owner", EXTERNAL_BITS, HINT_BLOCK, 0, address);
  return smt_zext(world->smt, typed(world, &world->inputs->owner_types, owner, type), BLOCK_BITS);
}

static Term anonymous_and(World *world, Term block, Term condition) {
  Smt *s = world->smt;
  return smt_and(s, smt_not(s, smt_or(s, is_null(s, block), is_any_global(world, block))), condition);
}

Term external_is_anonymous(World *world, Term block) { return anonymous_and(world, block, smt_bool(world->smt, true)); }

Term external_is_heap(World *world, Term block) {
  return anonymous_and(world, block, smt_not(world->smt, property(world, "not.heap", 1, HINT_RARE, 0, block)));
}

Term external_starts_alive(World *world, Term block) {
  return smt_not(world->smt, anonymous_and(world, block, property(world, "dead", 1, HINT_RARE, 0, block)));
}

Term block_size(Exec *x, const Place *place, const Type *type) {
  if (place->local != NO_LOCAL) return x->run->locals.items[place->local].size;
  /* Where the sides disagree on a global's size, each has its own. */
  const Global *global = block_global(x->world, place->block);
  const GlobalSide *own = global ? block_global_side(x, global) : NULL;
  if (own && own->sized && own->definition == DEFINITION_EXACT)
    return smt_const(x->smt, x->world->offset_bits, own->size);
  return external_size(x->world, place->block, type);
}

/* LangRef, 'addrspacecast': where the locals appear in another address space is up to the target. */
static Term local_base(Exec *x, const Local *local, const Type *type) {
  if (type->address_space == local->type->address_space) return local->base;
  const char *name = arena_printf(x->arena, "base.%u.%u", local->type->address_space, type->address_space);
  Term window = exec_shared(x, name, type->bits, HINT_INT, NO_TERM, NO_TERM, NO_TERM);
  return smt_add(x->smt, window, smt_resize(x->smt, local->base, type->bits, false));
}

Term block_base(Exec *x, const Place *place, const Type *type) {
  Run *run = x->run;
  if (place->local != NO_LOCAL) {
    run->locals.items[place->local].address_used = true;
    return local_base(x, &run->locals.items[place->local], type);
  }
  bool known = smt_is_true(x->smt, is_null(x->smt, place->block));
  VEC_EACH (block, &run->addressed)
    known |= block->block == place->block;
  if (!known) VEC_PUSH(x->arena, &run->addressed, (Addressed){place->block, type});
  return external_base(x->world, place->block, type);
}

Term block_is_aligned(Exec *x, const Place *place, const Type *type, uint64_t align) {
  Smt *s = x->smt;
  if (align <= 1) return smt_bool(s, true);
  uint32_t width = min_u32((uint32_t)__builtin_ctzll(align), type->index_bits);
  Term base = place->local == NO_LOCAL ? external_base_low(x->world, place->block, type, width)
                                       : smt_resize(s, x->run->locals.items[place->local].base, width, false);
  return smt_is_zero(s, smt_add(s, base, smt_trunc(s, place->offset, width)));
}

Term block_nofree_is_bypassed(Exec *x) {
  return exec_shared(x, NOFREE_BYPASSED, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
}

/* Up to LLVM 22, what a parameter promises to be dereferenceable stays so during the call. See
 * validator/obligations/freeing.c. */
Term block_is_pinned(Exec *x, Term block) {
  Smt *s = x->smt;
  const Function *source = run_source(x);
  Term pinned = smt_bool(s, false);
  for (uint32_t i = 0; i < source->param_count; i++) {
    const ValueAttrs *attrs = &source->params[i].attrs;
    bool promises_bytes = attrs->dereferenceable || attrs->dereferenceable_or_null;
    bool stays = (promises_bytes && !x->pair->follows_llvm_23) || attrs->flags & (ATTR_SRET | ATTR_BYREF);
    if (source->params[i].type->kind != TYPE_POINTER || (!stays && !(attrs->flags & ATTR_NOFREE))) continue;
    Term here = smt_eq(s, block, provenance_block(s, x->run->arguments[i].lanes[0].provenance));
    if (!stays && !(attrs->flags & ATTR_NOALIAS)) here = smt_and(s, here, smt_not(s, block_nofree_is_bypassed(x)));
    pinned = smt_or(s, pinned, here);
  }
  return pinned;
}

/* One number says when a block dies: at the first call that may free it and whose number is above that one's
 * complement. So 0 means never. */
static Term freed_by_call(Exec *x, const State *state, Term block) {
  Smt *s = x->smt;
  if (smt_is_true(s, smt_is_zero(s, state->last_free))) return smt_bool(s, false);
  Term late = smt_ult(s, smt_not(s, property(x->world, "doom", EVENT_BITS, HINT_RARE, 0, block)), state->last_free);
  return smt_and(s, smt_and(s, late, external_is_heap(x->world, block)), smt_not(s, block_is_pinned(x, block)));
}

Term block_is_alive(Exec *x, const State *state, const Place *place) {
  Smt *s = x->smt;
  if (place->local != NO_LOCAL) return smt_not(s, state_slot(x, state, place->local).dead);
  Term freed = freed_by_call(x, state, place->block);
  for (const Free *f = x->run->frees.items; f && f < x->run->frees.items + state->free_count; f++)
    freed = smt_or(s, freed, smt_and(s, f->when, smt_eq(s, f->block, place->block)));
  return smt_and(s, external_starts_alive(x->world, place->block), smt_not(s, freed));
}

Term block_is_constant(Exec *x, const Place *place) {
  Term constant = smt_bool(x->smt, false);
  Globals globals = place->local == NO_LOCAL ? candidates(x->world, place->block) : (Globals){0};
  for (uint32_t i = 0; i < globals.count; i++)
    if (is_read_only(block_global_side(x, globals.items[i])))
      constant = smt_or(x->smt, constant, is_global(x->world, place->block, globals.items[i]));
  return constant;
}

/* errno is an int that the C library defines, and alias analysis takes no larger object for it. */
Term block_holds_errno(Exec *x, Term block) {
  Smt *s = x->smt;
  Term size = external_size(x->world, block, &(Type){.index_bits = x->world->offset_bits});
  Term holds = smt_and(s, property(x->world, "holds errno", 1, HINT_RARE, 0, block),
                       smt_ule(s, size, smt_const(s, x->world->offset_bits, 4)));
  Globals globals = candidates(x->world, block);
  for (uint32_t i = 0; i < globals.count; i++)
    if (either_side(globals.items[i], SIDE_SOURCE)->definition >= DEFINITION_EQUIVALENT)
      holds = smt_and(s, holds, smt_not(s, is_global(x->world, block, globals.items[i])));
  return holds;
}

Term block_is_writable(Exec *x, const Place *place) {
  Smt *s = x->smt;
  if (place->local != NO_LOCAL) return smt_bool(s, true);
  Term guarded = anonymous_and(x->world, place->block, property(x->world, "read.only", 1, HINT_RARE, 0, place->block));
  return smt_not(s, smt_or(s, guarded, block_is_constant(x, place)));
}

Place local_place(Exec *x, uint32_t local, Term offset) {
  Smt *s = x->smt;
  uint32_t block = local < x->run->locals.count ? x->run->locals.items[local].block : FIRST_LOCAL + local;
  return (Place){smt_bool(s, true), smt_const(s, BLOCK_BITS, block), local, offset, smt_zero(s, TAG_BITS), 1};
}

static bool has_counterparts(const Run *run) { return run->hints && run->hints->counterparts; }

static uint32_t number_of(const Run *run, uint32_t index) {
  if (!has_counterparts(run)) return index;
  uint32_t given = index < run->hints->counterpart_count ? run->hints->counterparts[index] : NO_LOCAL;
  return given == NO_LOCAL ? run->hints->locals->count + index : given;
}

static uint32_t free_block(const Run *run, uint32_t index) {
  uint32_t block = FIRST_LOCAL + number_of(run, index);
  return map_get(&run->locals_by_block, block) ? FIRST_LOCAL + run->hints->locals->count + index : block;
}

static void choose_identity(Exec *x, Local *local, uint32_t index) {
  Smt *s = x->smt;
  uint32_t bits = local->type->bits, zeros = min_u32((uint32_t)__builtin_ctzll(local->align), bits - 1);
  /* Plain addresses lie far from each other and from those of external blocks. */
  uint64_t plain = bits < 24 ? 0x8000 + ((uint64_t)index << 8) : 0x60000000 + ((uint64_t)index << 16);
  VarInfo base = {"address", bits - zeros, .hint = HINT_BASE, .typical = plain >> zeros,
                  .origin = hash_text("address")};
  local->base = local->base_variable = local->base_choice = run_choose(x, base);
  if (zeros) local->base = smt_concat(s, local->base, smt_zero(s, zeros));
  const LocalVec *others = has_counterparts(x->run) ? x->run->hints->locals : NULL;
  const Local *twin =
      others && number_of(x->run, index) < others->count ? &others->items[number_of(x->run, index)] : NULL;
  if (twin && twin->type == local->type && twin->align >= local->align && twin->size == local->size &&
      (twin->address_used || twin->may_be_captured)) {
    local->base = twin->base;
    local->base_variable = twin->base_variable;
  }
  VarInfo name = {"name", EXTERNAL_BITS, .hint = HINT_BLOCK, .typical = index + 1};
  bool chooses = x->side == SIDE_SOURCE && !has_counterparts(x->run);
  Term number = chooses ? run_choose(x, name) : smt_const(s, EXTERNAL_BITS, number_of(x->run, index) + 1);
  local->name = smt_concat(s, smt_const(s, BLOCK_BITS - EXTERNAL_BITS, 2), number);
}

Lane local_new(Exec *x, Local local, const Mem *contents) {
  Smt *s = x->smt;
  Run *run = x->run;
  uint32_t index = run->locals.count;
  if (index + 2 + (run->hints ? run->hints->locals->count : 0) >= 1 << EXTERNAL_BITS) {
    run_exhaust(x, "too many local blocks");
    return exec_new_value(x, local.type).lanes[0];
  }
  local.block = free_block(run, index);
  map_put(x->arena, &run->locals_by_block, local.block, index + 1);
  local.inst = run->now.inst;
  local.frame = run->now.frame;
  local.exists = smt_and(s, run_reached(x), local.exists ? local.exists : smt_bool(s, true));
  if (!local.name) choose_identity(x, &local, index);
  VEC_PUSH(x->arena, &run->locals, local);
  *state_edit_slot(x, index) = (Slot){contents, smt_bool(s, false), smt_bool(s, false)};
  return (Lane){smt_zero(s, local.type->bits), smt_bool(s, false), smt_const(s, PROVENANCE_BITS, local.block)};
}

bool local_can_die_early(const Local *local) {
  return local->kind == LOCAL_HEAP || (local->inst && local->inst->flags & FLAG_HAS_LIFETIME);
}

void local_begin_life(Exec *x, uint32_t local, Term when) {
  if (local >= x->run->locals.count) return;
  /* A snapshot costs a copy of the slots. Without one, the local is taken to live beside all others. */
  enum { MOST_BIRTHS = 256 };
  bool matters = x->world->survey.compares_addresses || local_can_die_early(&x->run->locals.items[local]);
  if (!matters && x->run->locals.count > MOST_BIRTHS) return;
  State birth = state_snapshot(x);
  birth.path = path_narrow(x, birth.path, when);
  VEC_PUSH(x->arena, &x->run->locals.items[local].births, birth);
}
