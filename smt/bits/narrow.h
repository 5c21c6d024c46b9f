/* A run of bits that is only moved, selected and compared needs no more values than there are variables to put in
 * order. A double that is compared and classified keeps about ten bits. */
#pragma once

#include "smt/flat.h"

/* By node: NULL, or for each bit of a variable whether it may repeat the bit below. If the roots can be true at all,
 * they can with those bits repeated. */
bool **narrow_variables(const Flat *flat);
