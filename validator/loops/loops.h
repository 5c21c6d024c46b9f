/* Pairs that may loop. */
#pragma once

#include "validator/check/check.h"

/* The verdict without undef inputs. */
Outcome loops_check(Check *c);
