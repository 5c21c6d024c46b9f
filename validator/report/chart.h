#pragma once

#include <stdio.h>

#include "support/json.h"

/* Rows of the view `runs`, oldest first, as two bar charts in SVG. The functions that are not correct get a chart of
 * their own, since beside the correct ones they would be too few to see. */
void chart_print(FILE *out, json_t *runs);
