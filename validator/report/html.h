#pragma once

#include <stdio.h>

#include "support/json.h"

/* The nightly page, from db_overview(). It has no script and refers to no other file. */
void html_report(FILE *out, const json_t *overview);
