/* What the commands that work on the store share. Those that fail have said why. */
#pragma once

#include <stdio.h>

#include "db/failures.h"
#include "support/replace.h"
#include "validator/cli/options.h"

/* The failure whose id is `operand`, as db_failure() gives it, or NULL. */
json_t *stored_failure(const Options *options, const char *operand);

/* The file of -o, or standard output; NULL on failure, which output_close() takes too. */
FILE *output_open(const Options *options, FileReplacement *file);
Status output_close(const Options *options, FileReplacement *file);
