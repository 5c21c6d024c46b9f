#include "validator/obligations/implied_writes.h"

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "support/util.h"

uint64_t param_writable_bytes(const Param *param) {
  const ValueAttrs *attrs = &param->attrs;
  if (!(attrs->flags & ATTR_WRITABLE) || param->type->kind != TYPE_POINTER) return 0;
  return max_u64(max_u64(attrs->dereferenceable, attrs->dereferenceable_or_null), attrs->pointee_size);
}

Access write_on_entry(Exec *x, uint32_t index) {
  static const Inst plain_store = {.opcode = INST_STORE};
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  const Param *param = &f->params[index];
  Lane pointer = x->run->arguments[index].lanes[0];
  Term offset = smt_trunc(s, pointer.bits, param->type->index_bits);
  Access entry = {.length = access_bytes(x, param_writable_bytes(param)), .writes = true, .inst = &plain_store};
  entry.at = (Place){.when = smt_not(s, pointer_is_null(x, param->type, pointer)),
                     .block = provenance_block(s, pointer.provenance),
                     .local = NO_LOCAL,
                     .offset = smt_resize(s, offset, x->world->offset_bits, false),
                     .tag = provenance_tag(s, pointer.provenance)};
  entry.events = smt_zero(s, EVENT_BITS);
  entry.sharing = (ThreadSharing){
      .last_sync = smt_zero(s, EVENT_BITS), .halted = smt_bool(s, false), .captured = smt_zero(s, f->param_count + 1)};
  return entry;
}

/* LangRef, 'writable': the bytes are "loaded and stored back on entry", which is a write through the parameter. */
static void check_dead_writable(Obligations *o) {
  const Function *f = run_checked(&o->target->exec), *source = run_source(&o->target->exec);
  const char *what = "a writable parameter whose memory only the target calls dead";
  for (uint32_t i = 0; i < f->param_count; i++) {
    uint32_t dead = ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND;
    if (!(f->params[i].attrs.flags & dead)) continue;
    bool was_dead = !(permission_added(&o->target->exec, i) & dead);
    if (param_writable_bytes(&f->params[i]) <= (was_dead ? param_writable_bytes(&source->params[i]) : 0)) continue;
    obligations_add_unsure(o, smt_bool(o->smt, true), what);
  }
}

/* LangRef, 'initializes': what is still unwritten is written on return, which is UB through a poison pointer. */
static void check_initialized_poison(Obligations *o) {
  Smt *s = o->smt;
  Exec *x = &o->source->exec;
  const Function *f = run_checked(&o->target->exec);
  for (uint32_t i = 0; i < f->param_count; i++) {
    const ValueAttrs *attrs = &f->params[i].attrs, *given = &run_source(x)->params[i].attrs;
    if (!attrs->initializes_count) continue;
    Lane pointer = o->source->arguments[i].lanes[0];
    Term poison = smt_bool(s, false);
    if (attrs->align > given->align)
      poison = smt_not(s, pointer_is_aligned(x, f->params[i].type, pointer, attrs->align));
    if (attrs->flags & ~given->flags & ATTR_NONNULL)
      poison = smt_or(s, poison, pointer_is_null(x, f->params[i].type, pointer));
    obligations_add_unsure(o, smt_and(s, o->target->returned.when, poison),
                           "the bytes that a parameter which may now be poison leaves unwritten");
  }
}

/* Undef is written on return to a byte that the source has initialised. */
static void check_left_unwritten(Obligations *o) {
  Smt *s = o->smt;
  for (uint32_t i = 0; i < run_source(&o->source->exec)->param_count; i++) {
    Term before = o->source->left_unwritten[i], after = o->target->left_unwritten[i];
    if (!before) continue;
    const ValueAttrs *given = &run_source(&o->source->exec)->params[i].attrs;
    if (!attrs_initialize_all_of(&run_checked(&o->target->exec)->params[i].attrs, given))
      obligations_add_unsure(o, smt_and(s, o->source->returned.when, before),
                             "a byte that only the source makes undef on return");
    if (!after) continue;
    Term is_new = smt_and(s, o->target->returned.when, smt_and(s, after, smt_not(s, before)));
    obligations_add_unsure(o, is_new, "a byte that only the target leaves uninitialised");
  }
}

/* The run makes it UB to leave a new range unwritten. In truth it becomes undef, which refines poison and undef. */
static void flag_spurious_new_ranges(Obligations *o) {
  Smt *s = o->smt;
  const Function *source = run_source(&o->source->exec), *f = run_checked(&o->target->exec);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (attrs_initialize_all_of(&source->params[i].attrs, &f->params[i].attrs)) continue;
    Term harmless = smt_bool(s, source->params[i].attrs.flags & ATTR_DEAD_ON_RETURN);
    VEC_EACH (write, &o->source->writes) {
      if (!write->contents || write->at.local != NO_LOCAL) continue;
      Lane value = write->contents->value;
      bool is_plain = value.bits && value.poison && !(smt_kinds(s, value.bits) & VAR_ANY_SOURCE);
      harmless = smt_or(s, harmless, is_plain ? smt_and(s, write->at.when, value.poison) : write->at.when);
    }
    obligations_approximate_if(o, harmless, "whether the source leaves a value in what only the target initialises");
  }
}

/* The target may leave a store of undef to the write on return, which the comparison of memories does not see. */
static void flag_spurious_stores_of_undef(Obligations *o) {
  const Function *f = run_checked(&o->target->exec);
  bool has_ranges = false;
  for (uint32_t i = 0; i < f->param_count; i++)
    has_ranges |= f->params[i].attrs.initializes_count != 0;
  VEC_EACH (write, &o->source->writes) {
    if (!has_ranges || !write->contents || write->at.local != NO_LOCAL) continue;
    Term bits = write->contents->value.bits;
    if (!bits || smt_kinds(o->smt, bits) & VAR_ANY_SOURCE)
      obligations_approximate_if(o, write->at.when, "a store of undef to memory that is initialised on return");
  }
}

static Term is_based_on_noalias(const Exec *x, Term tag) {
  const Function *f = run_checked(x);
  Term any = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOALIAS) any = smt_or(x->smt, any, tag_is(x->smt, tag, i));
  return any;
}

static Term break_noalias(const Exec *x, const Access *a, const Access *b) {
  Smt *s = x->smt;
  Term promised = smt_or(s, is_based_on_noalias(x, a->at.tag), is_based_on_noalias(x, b->at.tag));
  promised = smt_and(s, promised, smt_ne(s, a->at.tag, b->at.tag));
  if (smt_is_false(s, promised)) return promised;
  return smt_and(s, smt_and(s, promised, smt_and(s, a->at.when, b->at.when)), accesses_overlap(s, a, b));
}

/* A load that gives poison for its conflict with a real write is not counted again. */
static Term entry_breaks_noalias(Run *run) {
  Exec *x = &run->exec;
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  Term any = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!param_writable_bytes(&f->params[i])) continue;
    Access entry = write_on_entry(x, i);
    VEC_EACH (access, &run->accesses) {
      if ((access->possible && x->side == SIDE_SOURCE) || access->at.local != NO_LOCAL) continue;
      Term breaks = break_noalias(x, &entry, access);
      any = smt_or(s, any, access->spoilt ? smt_and(s, breaks, smt_not(s, access->spoilt)) : breaks);
    }
    for (uint32_t k = 0; k < i; k++) {
      if (!param_writable_bytes(&f->params[k])) continue;
      Access other = write_on_entry(x, k);
      any = smt_or(s, any, break_noalias(x, &entry, &other));
    }
  }
  return any;
}

static void check_noalias(Obligations *o) {
  Smt *s = o->smt;
  const char *what = "whether the store that writable implies breaks noalias";
  Term in_source = entry_breaks_noalias(o->source);
  obligations_approximate_if(o, in_source, what);
  obligations_add_unsure(o, smt_and(s, entry_breaks_noalias(o->target), smt_not(s, in_source)), what);
}

void implied_writes_check(Obligations *o) {
  check_dead_writable(o);
  check_initialized_poison(o);
  check_left_unwritten(o);
  flag_spurious_new_ranges(o);
  flag_spurious_stores_of_undef(o);
  check_noalias(o);
}
