/* The rules that relate two accesses: noalias, !tbaa, scopes and !invariant.load. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

/* ---- LangRef, 'noalias' ---- */

static bool is_noalias(const Machine *m, uint32_t frame, const Access *access) {
  uint32_t parameter = oracle_frame_parameter(frame, access);
  return parameter && m->frames[frame].parameters[parameter - 1]->flags & ATTR_NOALIAS;
}

static bool is_plain_read(const Access *a) { return !a->writes && a->by == BY_FUNCTION && !a->is_volatile; }

bool oracle_aliasing_makes_poison(const Machine *m, const Access *read, Place byte) {
  VEC_EACH (poisoned, m->poisoned)
    if (same_place(poisoned->place, byte) && poisoned->parameter == read->pointer.origin.parameter)
      return is_plain_read(read);
  return false;
}

/* LLVM speculates a load without regard to noalias. So a read that breaks the rule gives the target poison, in place
 * of UB. If that read is over, the run starts again. */
static void poison_read(Machine *m, const Access *read, const Access *write, bool is_over) {
  m->in->partial = true;
  for (uint32_t i = 0; i < read->size; i++) {
    Place byte = place_plus(read->place, i);
    if (!access_overlaps(write, byte, 1) || oracle_aliasing_makes_poison(m, read, byte)) continue;
    VEC_PUSH(m->in->scratch, m->poisoned, (PoisonedByte){byte, read->pointer.origin.parameter});
    give_up_if(m, is_over && m->choices->next > 0);
    m->restart |= is_over;
  }
}

/* A byte that is modified may not be accessed both through the parameter and otherwise. */
static void check_noalias(Machine *m, uint32_t frame, const Access *earlier, const Access *later) {
  if (frame > 0 && earlier->call != later->call) return;
  if (!earlier->writes && !later->writes) return;
  if (oracle_frame_parameter(frame, earlier) == oracle_frame_parameter(frame, later)) return;
  if (!is_noalias(m, frame, earlier) && !is_noalias(m, frame, later)) return;
  give_up_if(m, earlier->is_implicit || later->is_implicit);
  /* memcpy's own declaration has noalias, and yet its ranges may be equal. */
  give_up_if(m, frame > 0 && later->by == BY_FUNCTION && same_place(earlier->place, later->place));
  bool is_lenient = frame == 0 && !is_source(m) && !stopped(m);
  if (is_lenient && is_plain_read(later))
    poison_read(m, later, earlier, false);
  else if (is_lenient && is_plain_read(earlier))
    poison_read(m, earlier, later, true);
  else
    undefined_if(m, true, "noalias");
}

/* ---- LangRef, 'tbaa' Metadata ---- */

/* ImmediateParent. The root has none. */
TbaaPlace oracle_tbaa_parent(TbaaPlace place) {
  TbaaPlace parent = {0};
  for (uint32_t i = 0; i < place.type->count; i++)
    if (place.type->offsets[i] <= place.offset)
      parent = (TbaaPlace){place.type->fields[i], place.offset - place.type->offsets[i]};
  return parent;
}

static bool is_reachable(TbaaPlace goal, TbaaPlace from) {
  while (from.type && (from.type != goal.type || from.offset != goal.offset))
    from = oracle_tbaa_parent(from);
  return from.type;
}

static const TbaaType *root_of(TbaaPlace place) {
  while (oracle_tbaa_parent(place).type)
    place = oracle_tbaa_parent(place);
  return place.type;
}

static TbaaPlace tag_of(const Access *access) {
  const TbaaTag *tag = access->inst && access->by == BY_FUNCTION ? access->inst->tbaa : NULL;
  return tag ? (TbaaPlace){tag->base, tag->offset} : (TbaaPlace){0};
}

static bool tags_differ(TbaaPlace a, TbaaPlace b) {
  return a.type && b.type && root_of(a) == root_of(b) && !is_reachable(a, b) && !is_reachable(b, a);
}

/* The outside's tag is a new type just below `parent`. No tag of the function's lies below it. */
static bool differs_from_outside(TbaaPlace tag, TbaaPlace parent) {
  return tag.type && parent.type && root_of(tag) == root_of(parent) && !is_reachable(tag, parent);
}

TbaaPlace oracle_aliasing_outside_tag(Machine *m, uint64_t key) {
  const Survey *survey = m->code->survey;
  if (!survey->tag_count) return (TbaaPlace){0};
  /* A sample leaves half of the places without a tag, or the source would seldom be defined. */
  uint32_t last = m->in->random ? (m->in->calm ? 6 : 2) * survey->tag_count : survey->tag_count;
  uint32_t choice = input_number(m->in, INPUT_TAG, key, last);
  return choice < survey->tag_count ? survey->tags[choice] : (TbaaPlace){0};
}

static bool types_conflict(const Access *a, const Access *b) {
  return tags_differ(tag_of(a), tag_of(b)) || differs_from_outside(tag_of(a), b->callee_tag) ||
         differs_from_outside(tag_of(b), a->callee_tag);
}

/* The caller has written each cell under some tag. */
static void check_callers_tags(Machine *m, const Access *access) {
  if (!tag_of(access).type || is_local(access->place.block)) return;
  /* A real caller may give the rest of the cell another tag. */
  m->in->partial |= access->size % m->code->survey->unit || access->place.offset % m->code->survey->unit;
  for (uint32_t i = 0; i < access->size && !stopped(m); i++) {
    Place cell = {access->place.block, (access->place.offset + i) / m->code->survey->unit};
    undefined_if(m, differs_from_outside(tag_of(access), oracle_aliasing_outside_tag(m, place_key(cell))),
                 "the caller uses another !tbaa tag");
  }
}

/* ---- LangRef, 'noalias' and 'alias.scope' Metadata, and 'llvm.experimental.noalias.scope.decl' ---- */

typedef enum { CONFLICT_NONE, CONFLICT_OPEN, CONFLICT_CERTAIN } Conflict;

static bool lists_scope(ScopeList list, Scope scope) {
  for (uint32_t i = 0; i < list.count; i++)
    if (list.items[i].id == scope.id) return true;
  return false;
}

/* A declaration in a loop confines its scope to one iteration. What it does between two accesses of the same iteration
 * is open, and so is what it does to an access that comes before its first execution. */
static Conflict domain_conflict(const Machine *m, const Access *a, const Access *b, uint32_t domain) {
  bool is_redeclared = false, is_undeclared = false;
  ScopeList scopes = a->inst->scopes;
  for (const Scope *scope = scopes.items; scope < scopes.items + scopes.count; scope++) {
    if (scope->domain != domain) continue;
    if (!lists_scope(b->inst->noalias, *scope)) return CONFLICT_NONE;
    uint32_t index = code_scope_index(m->code, *scope);
    is_redeclared |= a->scope_instances[index] != b->scope_instances[index];
    is_undeclared |= !a->scope_instances[index] != !b->scope_instances[index];
  }
  if (!is_redeclared) return CONFLICT_CERTAIN;
  return is_undeclared || a->iteration == b->iteration ? CONFLICT_OPEN : CONFLICT_NONE;
}

/* In some domain, all of a's scopes are in b's !noalias list. */
static Conflict scope_conflict(const Machine *m, const Access *a, const Access *b) {
  Conflict worst = CONFLICT_NONE;
  if (!a->inst || !b->inst) return worst;
  for (uint32_t i = 0; i < a->inst->scopes.count; i++)
    worst = max_u32(worst, domain_conflict(m, a, b, a->inst->scopes.items[i].domain));
  return a->inst == b->inst ? min_u32(worst, CONFLICT_OPEN) : worst;
}

/* ---- LangRef, 'load': !invariant.load. The location holds one value wherever it is dereferenceable. ---- */

static bool is_invariant(const Access *access) { return access->inst && access->inst->flags & FLAG_INVARIANT_LOAD; }

static void check_unchanged(Machine *m, const Byte *byte) {
  undefined_if(m, byte && byte->changed, "a change to invariant memory");
  give_up_if(m, byte);
}

void oracle_aliasing_note_write(Machine *m, Byte *byte, Set old) {
  if (set_is_defined(old) && set_is_defined(byte->content) && !is_local(byte->content.items[0].origin.block))
    byte->changed |= old.items[0].bits[0] != byte->content.items[0].bits[0];
  VEC_EACH (access, &m->out->accesses)
    if (is_invariant(access) && access_overlaps(access, byte->place, 1)) check_unchanged(m, byte);
}

static void check_invariant(Machine *m, const Access *load) {
  give_up_if(m, is_local(load->place.block));
  for (uint32_t i = 0; i < load->size && !stopped(m); i++) {
    Place place = place_plus(load->place, i), cell = {place.block, place.offset / m->code->survey->unit};
    bool changes =
        !oracle_block_is_read_only(m, place.block) && input_chance(m->in, INPUT_CHANGES_LATER, place_key(cell), 3);
    undefined_if(m, changes, "the caller changes invariant memory");
    check_unchanged(m, oracle_memory_find(&m->out->memory, place));
  }
}

/* ---- All of them ---- */

/* The metadata's rules are worded for any two accesses, but are made for a pair in which one writes. */
static void check_pair(Machine *m, const Access *earlier, const Access *later) {
  for (uint32_t frame = 0; frame < m->frame_count; frame++)
    check_noalias(m, frame, earlier, later);
  Conflict conflict = max_u32(scope_conflict(m, earlier, later), scope_conflict(m, later, earlier));
  if (types_conflict(earlier, later)) conflict = CONFLICT_CERTAIN;
  undefined_if(m, conflict == CONFLICT_CERTAIN && (earlier->writes || later->writes), "alias metadata");
  doubt_if(m, conflict != CONFLICT_NONE && !stopped(m));
}

void oracle_aliasing_check(Machine *m, const Access *access) {
  VEC_EACH (earlier, &m->out->accesses)
    if (access_overlaps(earlier, access->place, access->size)) check_pair(m, earlier, access);
  check_callers_tags(m, access);
  if (is_invariant(access)) check_invariant(m, access);
}
