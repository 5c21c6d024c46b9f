/* The options as text, for the store. Only those that differ from their defaults appear. */
#pragma once

#include "validator/options/options.h"

typedef enum {
  SETTINGS_QUESTION, /* those that decide what the right verdict is */
  SETTINGS_METHOD,   /* and those that decide what we answer, given the time */
  SETTINGS_ALL,      /* and the time, and which functions are checked */
} Settings;

const char *settings_text(const Options *options, Settings which);
const char *settings_store_path(const Options *options);
/* It differs between any two builds of the program. */
const char *settings_build_id(Arena *arena);
/* It differs once a solver's program has been replaced, even by one of the same version. */
const char *settings_solver_stamp(const Options *options);
