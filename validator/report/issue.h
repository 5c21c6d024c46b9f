#pragma once

#include <jansson.h>
#include <stdio.h>

/* A failure (validator/work/record.h) as Markdown for LLVM's tracker. Its first line is the title. */
void issue_print(FILE *out, const json_t *failure);
