/* Queries to solvers and their replies, in the part of SMT-LIB 2 that Boolector 1.5 knows. */
#pragma once

#include "smt/flat.h"

/* Whether all roots can be true. A variable is named by its node, so no text of the user's gets in.
 * With `ask_values`, the query ends by asking for the model. It lives in the flat's arena. */
const char *smtlib_query(const Flat *flat, bool ask_values);

/* Writes the query to NAME.NUMBER.smt2 in the options' folder, with the suffix after the name. It counts `number` up.
 */
void smtlib_dump(const Flat *flat, const DecideOptions *options, const char *suffix, uint32_t *number);

/* Reads any text. The verdict must be alone on the first line. A model is pairs of a name and a value, as `get-value`
 * or Boolector's -m prints them, and what it leaves out is 0. Whether it satisfies the query is not checked here. */
Solution smtlib_reply(const Flat *flat, const char *text);
