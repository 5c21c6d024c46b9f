/* Which compiler a run tests. */
#pragma once

#include "support/json.h"
#include "validator/options/options.h"

/* Sets the run's "opt", "opt_version", "opt_hash" and "plugins", as far as the options name any. */
void compiler_describe(const Options *options, json_t *run);
