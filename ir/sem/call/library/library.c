/* Which model a library call gets, and what the models share. */
#include "ir/sem/call/library/library.h"

#include <ctype.h>
#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/float/float.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

#define INTEGER(width)                                                                                                 \
  const Type library_i##width = {.kind = TYPE_INT,                                                                     \
                                 .text = "i" #width,                                                                   \
                                 .bits = (width),                                                                      \
                                 .store_size = (width) / 8,                                                            \
                                 .lane_count = 1,                                                                      \
                                 .lanes = &(const LaneType){.type = &library_i##width, .span = (width) / 8}}
INTEGER(8);
INTEGER(16);
INTEGER(32);
INTEGER(64);

Value library_value(Exec *x, const Type *type, Term bits) {
  Value r = exec_new_value(x, type);
  r.lanes[0].bits = smt_resize(x->smt, bits, type->bits, false);
  return r;
}

Value library_unknown(LibraryCall *call, uint32_t touched) {
  Exec *x = call->x;
  Value *args = arena_copy(x->arena, call->args, call->inst->operand_count * sizeof *args);
  for (uint32_t i = 0; touched >> i; i++)
    if (touched >> i & 1)
      args[i] = attributes_apply(x, &(ValueAttrs){.flags = ATTR_NOUNDEF, .dereferenceable = 1}, args[i]);
  return call_unknown(x, call->inst, args, smt_bool(x->smt, true),
                      arena_printf(x->arena, "the library function %s", call->inst->call->function->name));
}

Span library_span(LibraryCall *call, uint32_t index) {
  return (Span){call->args[index].type, call->args[index].lanes[0], 1};
}

Term library_size(LibraryCall *call, uint32_t index) {
  Exec *x = call->x;
  Value size = undef_require_defined(x, call->args[index], smt_bool(x->smt, true), "a poison or undef length");
  return access_length(x, size.lanes[0].bits);
}

Lane library_character(LibraryCall *call, uint32_t index) {
  Lane lane = call->args[index].lanes[0];
  return (Lane){.bits = smt_resize(call->x->smt, lane.bits, 8, false), .poison = lane.poison};
}

Value library_integer(LibraryCall *call, Term bits) { return library_value(call->x, call->inst->type, bits); }

Value library_pointer(LibraryCall *call, Span span, Term found) {
  Value r = exec_new_value(call->x, call->inst->type);
  if (r.type->kind == TYPE_POINTER) r.lanes[0] = lane_select(call->x->smt, found, span.pointer, r.lanes[0]);
  return r;
}

void library_fortify(LibraryCall *call, uint32_t index, Term needed) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Term room = library_size(call, index), unlimited = access_bytes(x, low_mask(call->args[index].type->bits));
  Term fails = smt_and(s, smt_ne(s, room, unlimited), smt_ult(s, room, needed));
  exec_approximate_if(x, fails, "a fortified call that fails");
  if (call->promises.flags & FN_WILLRETURN) run_ub_if(x, fails, "a willreturn call never returns");
  run_halt_if(x, fails);
}

/* C11 7.24.2 forbids a copy onto itself too. LLVM takes it for a no-op, as with llvm.memcpy. */
void library_copy(Exec *x, Span to, Span from, Term length) {
  Smt *s = x->smt;
  Term same = smt_eq(s, provenance_block(s, to.pointer.provenance), provenance_block(s, from.pointer.provenance));
  if (to.type == from.type) {
    same = smt_and(s, same, smt_eq(s, to.pointer.bits, from.pointer.bits));
    run_disputed_ub_if(x, smt_and(s, same, smt_is_nonzero(s, length)), "a library function copies onto its own source");
  }
  bulk_copy(x, to, from, length, false);
}

Span span_after(Exec *x, Span span, Term bytes) {
  span.pointer = pointer_move(x, span.type, span.pointer, smt_resize(x->smt, bytes, span.type->index_bits, false));
  return span;
}

static const LibraryFunction *find(const char *name) {
  static const LibraryFunction *const tables[] = {memory_functions, string_functions, number_functions,
                                                  format_functions, stream_functions};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const LibraryFunction *f = tables[i]; f->name; f++)
      if (!strcmp(f->name, name)) return f;
  return NULL;
}

static char use_of(const LibraryFunction *f, uint32_t index) {
  return index < strlen(f->pointers) ? f->pointers[index] : 'r';
}

/* A model ignores attributes, so it serves only a call that promises no more than the function keeps. */
static bool keeps_promises(const LibraryFunction *f, const LibraryCall *call) {
  enum { UNMODELLED = ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND };
  const CallAttrs *p = &call->promises;
  /* Declarations often say that a pointer is not captured though it is returned. Only a new such claim matters. */
  CallAttrs old = call_attrs_in_force(call->x, call->inst, call_attrs_none(call->x, p->count));
  if (p->flags & FN_NORETURN || (p->result & ATTR_NOALIAS && !strchr(f->pointers, '+')) ||
      call->inst->flags & FLAG_MUSTTAIL)
    return false;
  for (uint32_t i = 0; i < p->count; i++) {
    const ValueAttrs *arg = &p->args[i];
    int use = call->args[i].type->kind == TYPE_POINTER ? use_of(f, i) : '-', access = tolower(use);
    if (arg->flags & UNMODELLED || arg->initializes_count) return false;
    if (use != access && call->x->side == SIDE_TARGET && arg->uncaptured_by_return & ~old.args[i].uncaptured_by_return)
      return false;
    if ((access == 'r' || access == 'u') && arg->flags & ATTR_NOREAD) return false;
    if ((access == 'w' || access == 'u') && arg->flags & ATTR_NOWRITE) return false;
  }
  return true;
}

static void check_returned(const LibraryCall *call, Value result) {
  Exec *x = call->x;
  Smt *s = x->smt;
  for (uint32_t i = 0; i < call->promises.count; i++) {
    Lane arg = call->args[i].lanes[0];
    if (!(call->promises.args[i].flags & ATTR_RETURNED) || result.type != call->args[i].type) continue;
    Term differs = smt_ne(s, arg.bits, result.lanes[0].bits);
    if (arg.provenance) differs = smt_or(s, differs, smt_ne(s, arg.provenance, result.lanes[0].provenance));
    run_ub_if(x, smt_and(s, differs, smt_not(s, arg.poison)), "a 'returned' argument is not returned");
  }
}

/* A module's own definition may do something else, and may have been inlined. */
static bool is_defined_here(const Inst *inst) {
  if (inst->call->callee->kind != OPERAND_GLOBAL) return true;
  const GlobalSide *sides = inst->call->callee->global->sides;
  return sides[SIDE_SOURCE].definition >= DEFINITION_EQUIVALENT ||
         sides[SIDE_TARGET].definition >= DEFINITION_EQUIVALENT;
}

/* The result is a function of the arguments. Setting errno is an event, which the call is only where it may. */
static Value call_maths(Exec *x, const Inst *inst, const Value *args, const Intrinsic *maths) {
  Value result = maths->run(x, inst, args, maths->variant);
  exec_approximate_if(x, smt_bool(x->smt, is_defined_here(inst)), "a maths function that the module defines");
  if (!(call_attrs_of(x, inst).excluded & EFFECT_WRITE_ERRNO)) sem_float_set_errno(x, inst, args, maths);
  return result;
}

bool call_library(Exec *x, const Inst *inst, const Value *args, Value *result) {
  const char *name = call_library_name(x, inst);
  if (!name) return false;
  const Intrinsic *maths = sem_float_libcall(name);
  if (maths) {
    *result = call_maths(x, inst, args, maths);
    return true;
  }
  const LibraryFunction *f = find(name);
  if (!f || is_defined_here(inst)) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (args[i].type->lane_count != 1) return false;
  LibraryCall call = {x, inst, args, call_attrs_of(x, inst), f->variant, 0};
  if (!keeps_promises(f, &call)) return false;
  *result = f->run(&call);
  check_returned(&call, *result);
  return true;
}
