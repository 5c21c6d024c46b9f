#pragma once

#include <stdio.h>

#include "validator/cli/options.h"

/* Writes a failure to -o in the --format that was asked for. What "text" means is the command's own. */
Status show_failure(const Options *options, const json_t *failure,
                    void (*print_text)(FILE *out, const Options *options, const json_t *failure));
