/* Output to a stream. LLVM replaces one of these functions by another that prints the same text. In a pair where
 * that has happened, each is an event that is given the text; elsewhere each is an unknown call, which also matches
 * when a text is chosen at run time. Printing nothing is no event. */
#include <string.h>

#include "ir/sem/call/library/format.h"
#include "ir/sem/call/library/scan.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"

/* The variant is the number of the stream's argument, plus one; 0 for standard output. */
enum { STANDARD_OUTPUT, STREAM_FIRST, STREAM_SECOND, STREAM_FOURTH = 4 };

static int64_t calls_gained(const Exec *x, const char *name) {
  int64_t gained = 0;
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (site, &x->world->survey.calls[side]) {
      const Function *callee = (*site)->call->function;
      if (callee && callee->libcall && !strcmp(callee->libcall, name)) gained += side == SIDE_TARGET ? 1 : -1;
    }
  return gained;
}

static bool were_replaced(const Exec *x) {
  World *world = x->world;
  if (!world->caches->streams_compared) {
    bool more = false, fewer = false;
    for (const LibraryFunction *f = stream_functions; f->name; f++) {
      int64_t gained = calls_gained(x, f->name);
      more |= gained > 0;
      fewer |= gained < 0;
    }
    world->caches->streams_compared = true;
    world->caches->streams_replaced = more && fewer;
  }
  return world->caches->streams_replaced;
}

typedef struct {
  VEC(Value) values;
  VEC(ValueAttrs) attrs;
} Arguments;

static void pass(Exec *x, Arguments *args, const Type *type, Lane lane, uint32_t flags) {
  VEC_PUSH(x->arena, &args->values, (Value){type, arena_copy(x->arena, &lane, sizeof lane)});
  VEC_PUSH(x->arena, &args->attrs,
           (ValueAttrs){.flags = flags, .uncaptured = CAPTURE_ALL, .uncaptured_by_return = CAPTURE_ALL});
}

/* Each function reports the outcome in its own way, which may depend on `detail`. */
static Value output(LibraryCall *call, const Text *text, Term detail) {
  Exec *x = call->x;
  Arguments args = {0};
  if (call->variant) pass(x, &args, call->args[call->variant - 1].type, call->args[call->variant - 1].lanes[0], 0);
  VEC_EACH (piece, text) {
    if (piece->character.bits) {
      pass(x, &args, &library_i8, piece->character, 0);
    } else {
      pass(x, &args, piece->span.type, piece->span.pointer, ATTR_NOWRITE);
      pass(x, &args, &library_i64, library_value(x, &library_i64, piece->length).lanes[0], 0);
    }
  }
  const char *name = call->inst->call->function->name;
  Event event = {.kind = EVENT_CALL,
                 .name = arena_printf(x->arena, "@%s", name),
                 .label = call->variant ? "output to a stream" : "standard output",
                 .args = args.values.items,
                 .arg_count = args.values.count,
                 .type = &library_i64,
                 .enabled = smt_bool(x->smt, true),
                 .own = {call->promises.flags, call->promises.excluded, 0, args.attrs.items, args.attrs.count,
                         call->promises.hidden_excluded},
                 .approximate = arena_printf(x->arena, "the library function %s", name)};
  event.promises = event.own;
  permission_call(x, ~event.promises.excluded & EFFECT_ALL);
  call_touch_hidden_memory(x, ~event.promises.hidden_excluded);
  Lane outcome = event_run(x, event).lanes[0];
  Value r = exec_new_value(x, call->inst->type);
  if (r.type->kind == TYPE_INT)
    r.lanes[0].bits = exec_shared(x, name, r.type->bits, HINT_INT, outcome.bits, detail, NO_TERM);
  /* Two of the functions may well agree on a result. */
  if (r.type->kind == TYPE_INT) exec_approximate_if(x, smt_bool(x->smt, true), event.approximate);
  return r;
}

static Value print(LibraryCall *call) {
  uint32_t format = call->inst->call->fixed_count - 1;
  if (!format_is_plain(call, format)) return library_unknown(call, 1u << format);
  Text text = format_text(call, format);
  if (!text.count) return library_integer(call, access_bytes(call->x, 0));
  if (!were_replaced(call->x)) return library_unknown(call, 1u << format);
  VEC_EACH (piece, &text)
    if (piece->character.bits)
      piece->character = undef_require_defined_lane(call->x, piece->character, smt_bool(call->x->smt, true),
                                                    "poison or undef is printed");
  return output(call, &text, NO_TERM);
}

/* puts ends the line, and fputs does not. */
static Value put_string(LibraryCall *call) {
  Exec *x = call->x;
  const char *constant = scan_constant(x, library_span(call, 0));
  if (call->variant && constant && !*constant) {
    scan_length(call, library_span(call, 0));
    return library_success(call);
  }
  if (!were_replaced(x)) return library_unknown(call, 1);
  Text text = {0};
  text_add_string(call, &text, 0);
  if (!call->variant)
    text_add_character(x, &text, (Lane){.bits = smt_const(x->smt, 8, '\n'), .poison = smt_bool(x->smt, false)});
  return output(call, &text, NO_TERM);
}

static Value put_character(LibraryCall *call) {
  if (!were_replaced(call->x)) return library_unknown(call, 0);
  Text text = {0};
  text_add_character(call->x, &text, library_character(call, 0));
  return output(call, &text, NO_TERM);
}

static Value write_items(LibraryCall *call) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span span = library_span(call, 0);
  Term each = library_size(call, 1), count = library_size(call, 2), length = smt_mul(s, each, count);
  if (smt_is_true(s, smt_or(s, smt_is_zero(s, each), smt_is_zero(s, count))))
    return library_integer(call, access_bytes(x, 0));
  if (!were_replaced(x) || !smt_is_false(s, smt_mul_overflows(s, each, count, false))) return library_unknown(call, 0);
  bulk_check(x, span, length, ACCESS_BYTES);
  Text text = {0};
  text_add_range(x, &text, span, length, false);
  return output(call, &text, each);
}

const LibraryFunction stream_functions[] = {
    {"printf", print, "r", STANDARD_OUTPUT},
    {"iprintf", print, "r", STANDARD_OUTPUT},
    {"puts", put_string, "r", STANDARD_OUTPUT},
    {"putchar", put_character, "-", STANDARD_OUTPUT},
    {"fprintf", print, "ur", STREAM_FIRST},
    {"fiprintf", print, "ur", STREAM_FIRST},
    {"fputs", put_string, "ru", STREAM_SECOND},
    {"fputc", put_character, "-u", STREAM_SECOND},
    {"putc", put_character, "-u", STREAM_SECOND},
    {"fwrite", write_items, "r--u", STREAM_FOURTH},
    {0},
};
