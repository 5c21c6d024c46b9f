#pragma once

#include "validator/check/check.h"
#include "validator/testgen/machine.h"

/* Looks for a counterexample on the path of a trial that has recorded its values. `incorrect`, or `unknown`. */
Outcome path_refute(Check *c, TestTrial *trial, double deadline);
