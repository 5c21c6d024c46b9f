#include "validator/report/trace.h"

static void add_skipped(json_t *trace, json_int_t *skipped) {
  if (*skipped) json_array_append_new(trace, json_pack("{sI}", "skipped", *skipped));
  *skipped = 0;
}

json_t *trace_abridged(const json_t *side) {
  json_t *trace = json_array(), *label = NULL; /* a label waits for a step of its block that is shown */
  json_int_t skipped = 0;
  JSON_EACH (entry, json_object_get(side, "trace")) {
    if (json_object_get(entry, "block")) {
      label = entry;
    } else if (json_object_get(entry, "skipped") || json_flag(entry, "aside")) {
      skipped += json_flag(entry, "aside") ? 1 : json_int(entry, "skipped");
    } else {
      if (label) {
        add_skipped(trace, &skipped);
        json_array_append(trace, label);
      }
      skipped = 0;
      label = NULL;
      json_array_append(trace, entry);
    }
  }
  add_skipped(trace, &skipped);
  return trace;
}
