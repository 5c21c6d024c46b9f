/* Formats, and the functions that print to a buffer. */
#include "ir/sem/call/library/format.h"

#include <string.h>

#include "ir/sem/call/library/scan.h"
#include "ir/sem/undef.h"
#include "support/util.h"

void text_add_character(Exec *x, Text *text, Lane character) {
  VEC_PUSH(x->arena, text, (FormatPiece){.character = character, .length = access_bytes(x, 1)});
}

void text_add_range(Exec *x, Text *text, Span span, Term length, bool terminated) {
  const Lane *bytes = scan_bytes(x, span, length);
  if (!bytes) VEC_PUSH(x->arena, text, (FormatPiece){.span = span, .length = length, .terminated = terminated});
  for (; bytes && bytes->bits; bytes++)
    text_add_character(x, text, *bytes);
}

void text_add_string(LibraryCall *call, Text *text, uint32_t index) {
  Span span = library_span(call, index);
  text_add_range(call->x, text, span, scan_length(call, span), true);
}

bool format_is_plain(LibraryCall *call, uint32_t index) {
  const char *at = scan_constant(call->x, library_span(call, index));
  if (!at) return false;
  for (; (at = strchr(at, '%')); at += 2) {
    if (at[1] == '%') continue;
    if ((at[1] != 'c' && at[1] != 's') || ++index == call->inst->operand_count) return false;
    if (call->args[index].type->kind != (at[1] == 'c' ? TYPE_INT : TYPE_POINTER)) return false;
  }
  return true;
}

Text format_text(LibraryCall *call, uint32_t index) {
  Exec *x = call->x;
  Text text = {0};
  scan_length(call, library_span(call, index));
  for (const char *at = scan_constant(x, library_span(call, index)); at && *at; at++) {
    if (*at != '%' || *++at == '%')
      text_add_character(x, &text,
                         (Lane){.bits = smt_const(x->smt, 8, (uint8_t)*at), .poison = smt_bool(x->smt, false)});
    else if (*at == 'c')
      text_add_character(x, &text, library_character(call, ++index));
    else
      text_add_string(call, &text, ++index);
  }
  return text;
}

static Term text_length(Exec *x, const Text *text) {
  Term length = access_bytes(x, 0);
  VEC_EACH (piece, text)
    length = smt_add(x->smt, length, piece->length);
  return length;
}

/* Where the next piece goes. Characters wait to be stored as one integer, as LLVM's rewrites store them. */
typedef struct {
  PlaceVec places;
  Term at;
  Lane waiting;
} Cursor;

static void flush(Exec *x, Cursor *cursor) {
  if (!cursor->waiting.bits) return;
  Term length = access_bytes(x, smt_width(x->smt, cursor->waiting.bits) / 8);
  VEC_EACH (place, &cursor->places) {
    Mem store = {.kind = MEM_STORE, .at = *place, .length = length, .value = cursor->waiting};
    store.at.offset = smt_add(x->smt, place->offset, cursor->at);
    contents_write(x, store);
  }
  cursor->at = smt_add(x->smt, cursor->at, length);
  cursor->waiting = (Lane){0};
}

static void put(Exec *x, Cursor *cursor, Lane character) {
  Smt *s = x->smt;
  if (cursor->waiting.poison != character.poison) flush(x, cursor);
  Term earlier = cursor->waiting.bits;
  cursor->waiting = character;
  if (earlier)
    cursor->waiting.bits =
        x->pair->big_endian ? smt_concat(s, earlier, character.bits) : smt_concat(s, character.bits, earlier);
}

/* Writes the text and a terminator. A string that comes last brings its own, as in strcpy. */
static void write_text(Exec *x, Span to, const Text *text) {
  Smt *s = x->smt;
  Cursor cursor = {.places = bulk_check(x, to, size_next(s, text_length(x, text)), ACCESS_WRITE),
                   .at = access_bytes(x, 0)};
  VEC_EACH (piece, text) {
    if (piece->character.bits) {
      put(x, &cursor, piece->character);
      continue;
    }
    flush(x, &cursor);
    bool ends = piece->terminated && piece == &VEC_LAST(text);
    library_copy(x, span_after(x, to, cursor.at), piece->span, ends ? size_next(s, piece->length) : piece->length);
    if (ends) return;
    cursor.at = smt_add(s, cursor.at, piece->length);
  }
  put(x, &cursor, library_zero(x, 8));
  flush(x, &cursor);
}

/* A fortified function has a flag, which asks for further checks unless it is 0, and a size before the format. */
static bool is_plain(LibraryCall *call, uint32_t format) {
  Smt *s = call->x->smt;
  return (!call->variant || smt_is_true(s, smt_is_zero(s, call->args[format - 2].lanes[0].bits))) &&
         format_is_plain(call, format);
}

static Value print(LibraryCall *call) {
  Exec *x = call->x;
  uint32_t format = call->inst->call->fixed_count - 1;
  if (!is_plain(call, format)) return library_unknown(call, 1 | 1u << format);
  Text text = format_text(call, format);
  Term length = text_length(x, &text);
  if (call->variant) library_fortify(call, format - 1, size_next(x->smt, length));
  write_text(x, library_span(call, 0), &text);
  return library_integer(call, length);
}

/* POSIX lets a size beyond INT_MAX fail. */
static Value print_bounded(LibraryCall *call) {
  Exec *x = call->x;
  uint32_t format = call->inst->call->fixed_count - 1;
  uint64_t low, high;
  undef_require_defined(x, call->args[0], smt_bool(x->smt, true), "a poison or undef buffer");
  Term room = library_size(call, 1);
  smt_bounds(x->smt, room, &low, &high);
  uint32_t touched = (low > 0) | 1u << format;
  if (low != high || high > low_mask(call->inst->type->bits - 1) || !is_plain(call, format))
    return library_unknown(call, touched);
  Text text = format_text(call, format);
  Term length = text_length(x, &text);
  if (length != access_bytes(x, text.count)) return library_unknown(call, touched);
  if (call->variant) library_fortify(call, format - 1, room);
  text.count = (uint32_t)min_u64(text.count, low - 1);
  if (low) write_text(x, library_span(call, 0), &text);
  return library_integer(call, length);
}

enum { FORTIFIED = 1 };

const LibraryFunction format_functions[] = {
    {"sprintf", print, "wr", 0},
    {"siprintf", print, "wr", 0},
    {"snprintf", print_bounded, "w-r", 0},
    {"__sprintf_chk", print, "w--r", FORTIFIED},
    {"__snprintf_chk", print_bounded, "w---r", FORTIFIED},
    {0},
};
