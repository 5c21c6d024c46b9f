/* Fewer lanes and narrower integers. A pair is narrowed only in ways that are likely to keep what was right about it:
 * all its widths in proportion, and lanes only if they do not mix. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/shrink/draft.h"

enum { NARROWEST = 8 };

typedef struct {
  Arena *arena;
  VEC(char) bytes;
} Output;

typedef VEC(uint32_t) Sizes;

static void put(Output *out, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++)
    VEC_PUSH(out->arena, &out->bytes, text[i]);
}

static void put_text(Output *out, const char *text) { put(out, text, strlen(text)); }

static const char *finish(Output *out) {
  put(out, "", 1);
  return out->bytes.items;
}

static uint32_t number_at(const char *text, size_t length) {
  return length && length < 8 && strspn(text, "0123456789") == length ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

/* N for "iN", and otherwise 0. */
static uint32_t width_at(const char *text) { return *text == 'i' ? number_at(text + 1, token_length(text) - 1) : 0; }

/* N for "<N x ", and otherwise 0. */
static uint32_t lanes_at(const char *text) {
  size_t length = *text == '<' ? token_length(text + 1) : 0;
  return length && strncmp(text + 1 + length, " x ", 3) == 0 ? number_at(text + 1, length) : 0;
}

static Sizes sizes_in(Arena *arena, const IrText *texts, Reduction cut, uint32_t (*size_at)(const char *)) {
  Sizes sizes = {0};
  Map seen = {0};
  for (uint32_t side = 0; side < cut_sides(cut); side++) {
    for (const char *p = texts[side].text; *p; p += token_length(p)) {
      uint32_t size = size_at(p);
      if (size > 1 && !map_get(&seen, size)) VEC_PUSH(arena, &sizes, size);
      map_put(arena, &seen, size, 1);
    }
  }
  return sizes;
}

static bool mentions(const IrText *texts, const char *words) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    for (const char *p = texts[side].text; *p; p += token_length(p))
      if (token_is_among(p, token_length(p), words) || strncmp(p, "@llvm.vector.", strlen("@llvm.vector.")) == 0)
        return true;
  return false;
}

/* Copies some lanes of "<i8 1, i8 2>", and gives its end. One lane is written as a bare scalar. */
static const char *put_lanes(Output *out, const char *p, uint32_t first, uint32_t count) {
  if (count > 1) put_text(out, "<");
  for (uint32_t lane = 0; *p && *p != '>'; lane++) {
    p += 1 + (p[1] == ' ');
    size_t length = strcspn(p, ",>"), type = count == 1 ? strcspn(p, " ,>") : 0;
    if (lane > first && lane < first + count) put_text(out, ", ");
    if (lane >= first && lane < first + count) put(out, p + type, length - type);
    p += length;
  }
  if (count > 1) put_text(out, ">");
  return p + (*p == '>');
}

static const char *with_half_the_lanes(Arena *arena, const char *p, uint32_t lanes, bool high) {
  Output out = {.arena = arena};
  uint32_t count = (lanes + 1) / 2;
  for (bool in_vector = false; *p;) { /* whether the last vector type was one that shrinks */
    if (lanes_at(p)) in_vector = lanes_at(p) == lanes;
    if (in_vector && lanes_at(p)) {
      const char *element = strchr(p, 'x') + 2;
      int length = (int)strcspn(element, ">");
      put_text(&out, count > 1 ? arena_printf(arena, "<%u x %.*s>", count, length, element)
                               : arena_strndup(arena, element, (size_t)length));
      p = element + length + 1;
    } else if (in_vector && *p == '<' && isalpha((unsigned char)p[1])) {
      p = put_lanes(&out, p, high ? lanes - count : 0, count);
    } else if (in_vector && count == 1 && strncmp(p, "splat (", strlen("splat (")) == 0) {
      p += strlen("splat (");
      p += token_length(p);
      put(&out, p, strcspn(p, ")"));
      p += strcspn(p, ")") + 1;
    } else {
      put(&out, p, token_length(p));
      p += token_length(p);
    }
  }
  return finish(&out);
}

uint32_t cut_lanes(Arena *arena, IrText *texts, Reduction cut) {
  Sizes sizes = sizes_in(arena, texts, cut, lanes_at);
  if (cut.mode == CUT_JOINTLY &&
      (sizes.count > 1 || mentions(texts, " shufflevector extractelement insertelement ptr ")))
    return 0;
  for (uint32_t place = 0; place < sizes.count; place++)
    for (uint32_t side = 0; side < cut_sides(cut) && cut_covers(cut, place); side++)
      texts[side].text = with_half_the_lanes(arena, texts[side].text, sizes.items[place], cut.variant);
  return sizes.count;
}

/* The constant that plays the same part at the new width: the extremes, and the width itself and its neighbour, move.
 * False if there is none. */
static bool narrow_constant(int64_t *value, uint32_t from, uint32_t to, bool is_shift) {
  if (from > 64) return *value >= -1 && *value < NARROWEST;
  int64_t old_max = INT64_MAX >> (64 - from), new_max = INT64_MAX >> (64 - to);
  if (*value == from || *value == from - 1)
    *value -= from - to;
  else if (*value >= old_max - 1)
    *value -= old_max - new_max;
  else if (*value <= -old_max)
    *value += old_max - new_max;
  else
    return *value >= -new_max - 1 && *value <= (is_shift ? to - 1 : new_max);
  return true;
}

/* Divides the width `only`, or with 0 every width. A number belongs to the last integer type on its line. If a constant
 * does not fit, it is cut short, or where every width is divided, the result is NULL. */
static const char *with_narrower_integers(Arena *arena, const char *p, uint32_t only, uint32_t divisor) {
  Output out = {.arena = arena};
  uint32_t width = 0;
  for (bool is_shift = false; *p; p += token_length(p)) {
    size_t length = token_length(p);
    if (width_at(p)) width = width_at(p) > 1 && (!only || width_at(p) == only) ? width_at(p) : 0;
    if (*p == '\n' || token_is_among(p, length, " align ")) width = 0;
    is_shift = *p != '\n' && (is_shift || token_is_among(p, length, " shl lshr ashr "));
    char *end = NULL;
    errno = 0;
    int64_t value = width && (*p == '-' || isdigit((unsigned char)*p)) ? strtoll(p, &end, 10) : 0;
    if (width && width_at(p)) {
      put_text(&out, arena_printf(arena, "i%u", width / divisor));
    } else if (end == p + length && *end != ':' && strncmp(end, " x ", 3) != 0) {
      if ((errno || !narrow_constant(&value, width, width / divisor, is_shift)) && !only) return NULL;
      if (width / divisor < 64) value %= (int64_t)1 << (width / divisor - 1) << (width / divisor < 63);
      put_text(&out, arena_printf(arena, "%lld", (long long)value));
    } else {
      put(&out, p, length);
    }
  }
  return finish(&out);
}

/* Place 0 is all widths at once, and the others are one each. */
uint32_t cut_widths(Arena *arena, IrText *texts, Reduction cut) {
  Sizes sizes = sizes_in(arena, texts, cut, width_at);
  uint32_t divisor = 8U >> cut.variant, places = cut.mode == CUT_JOINTLY ? 1 : 1 + sizes.count;
  if (!sizes.count || (cut.mode == CUT_JOINTLY && mentions(texts, " ptr "))) return 0;
  if (cut.count != 1 || cut.first >= places) return places;
  uint32_t only = cut.first ? sizes.items[cut.first - 1] : 0;
  VEC_EACH (size, &sizes)
    if ((!only || *size == only) && (*size % divisor || *size / divisor < NARROWEST)) return places;
  for (uint32_t side = 0; side < cut_sides(cut); side++)
    texts[side].text = with_narrower_integers(arena, texts[side].text, only, divisor);
  return places;
}
