#include "support/json.h"

#include "support/text.h"
#include "support/vec.h"

json_t *json_from_bytes(const char *text) {
  Arena arena = {0};
  json_t *string = json_string_nocheck(text_utf8(&arena, text));
  arena_free(&arena);
  return string;
}

void json_set_text(json_t *object, const char *key, const char *text) {
  if (text && *text) json_object_set_new(object, key, json_from_bytes(text));
}

void json_make_valid(json_t *value) {
  Arena arena = {0};
  VEC(json_t *) pending = {0};
  VEC_PUSH(&arena, &pending, value);
  while (pending.count) {
    json_t *next = VEC_POP(&pending);
    if (json_is_string(next)) json_string_set_nocheck(next, text_utf8(&arena, json_string_value(next)));
    JSON_EACH (item, next)
      VEC_PUSH(&arena, &pending, item);
    for (void *field = json_object_iter(next); field; field = json_object_iter_next(next, field))
      VEC_PUSH(&arena, &pending, json_object_iter_value(field));
  }
  arena_free(&arena);
}
