/* Short ways to read and write Jansson's values. An absent field reads as "" or 0. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline const char *json_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}
static inline int64_t json_int(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}
static inline double json_double(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}
static inline bool json_flag(const json_t *object, const char *key) {
  return json_is_true(json_object_get(object, key));
}

/* Declares `item`, each element of the array in turn. NULL counts as an empty array. */
#define JSON_EACH(item, array)                                                                                         \
  for (json_t *item##_all = (array), *item = item##_all; item##_all; item##_all = NULL)                                \
    for (size_t item##_index = 0; (item = json_array_get(item##_all, item##_index)); item##_index++)

/* A string from any bytes, made valid by text_utf8(). */
json_t *json_from_bytes(const char *text);
/* Sets the field to json_from_bytes(text), unless the text is NULL or empty. */
void json_set_text(json_t *object, const char *key, const char *text);
/* Makes every string under `value` valid, in place. */
void json_make_valid(json_t *value);
