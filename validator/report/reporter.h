/* Where a run's records go: standard output, the JUnit file and the counts. */
#pragma once

#include "validator/report/junit.h"
#include "validator/report/tally.h"
#include "validator/report/terminal.h"

/* Another program's manner of printing, in place of ours. */
typedef struct {
  void *context;
  void (*record)(void *context, Terminal terminal, const Options *options, const json_t *record);
  Status (*summary)(void *context, Terminal terminal, const Options *options, const Tally *tally);
} Style;

typedef struct {
  const Options *options;
  const Style *style; /* or NULL */
  bool many_files;    /* name each record's file, and print only what needs a look */
  Terminal terminal;
  Tally tally;
  json_t *disagreements; /* the first few records, or NULL */
  Stats stats;
  JUnit junit;
  double started;
} Reporter;

/* False if the JUnit file cannot be written; it has said so. */
bool reporter_open(Reporter *reporter, const Options *options, const Style *style, bool many_files);
bool reporter_prints(const Reporter *reporter, const json_t *record);
void reporter_add(Reporter *reporter, const json_t *record);
/* Prints the disagreements and the summary, and gives the status that the verdicts call for. */
Status reporter_close(Reporter *reporter);

/* The record's public fields, on one line. */
void record_print_json(FILE *out, const json_t *record);
