/* Reads that race with another thread's stores. threads.c has the target's own stores. */
#pragma once

#include "validator/obligations/obligations.h"

/* A write that is plain or `unordered`. Volatile and stronger atomic writes are events, which trace.c matches. */
bool racing_is_eventless_write(const Access *access);

/* A byval copy cannot stand for an atomic access of the source. */
void racing_check_byval_copies(Obligations *o);
