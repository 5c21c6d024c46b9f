/* Gives units and their items to the workers. A worker stays with its unit while that has items left, then opens the
 * next, and at the end helps with the others'. One that dies or overruns costs the item that it had. */
#pragma once

#include "validator/work/record.h"

/* All but `record` may be NULL. They run in the parent. */
typedef struct {
  void *context;
  /* Each unit's records come in the order of its items, with "file" and "target_file" set. The record is lent. */
  void (*record)(void *context, json_t *record);
  void (*note)(void *context, const char *note); /* by default, to standard error */
  /* A few times a second while the work lasts, and once when it ends or is interrupted. False stops it. */
  bool (*tick)(void *context, uint32_t units_done, bool last);
  /* All symbols of the unit's two modules are compared, so those that get no record are in order. */
  void (*compared)(void *context, const Unit *unit);
  /* Failures may bring their IR in parts (evidence.h). Each has to be stored, as later ones rest on it. */
  bool shares_ir;

  const char *cache_salt; /* NULL for no cache; otherwise all but the functions that the findings depend on */
  json_t *(*recall)(void *context, const char *key); /* an item's records, or NULL */
  void (*remember)(void *context, const char *key, json_t *records);
} Observer;

/* With `open_here`, the parent opens the one unit and the workers inherit it. That suits a unit which may be read only
 * once, or needs no worker at all; guard.h says what happens if that crashes. False if the work was stopped. */
bool schedule(const Options *options, const Unit *units, uint32_t count, bool open_here, const Observer *observer);
