#pragma once

#include "validator/report/reporter.h"

/* Checks the units, prints the records and stores them as a plain check does. A unit that cannot be opened gives its
 * message and STATUS_ERROR. `style` may be NULL; schedule() explains `open_here`. The options have been prepared. */
Status check_units(const Options *options, const Unit *units, uint32_t count, bool open_here, const Style *style);
/* The unit of a plain check: two files, one that holds pairs, or one and a pipeline. It prepares the options. False if
 * the call is wrong; it has said so. */
bool check_prepare_files(Options *options, Unit *unit);
/* Why a unit could not be opened, on standard error. */
void check_print_error(const char *error);
