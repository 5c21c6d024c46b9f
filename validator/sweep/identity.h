/* What makes two failures the same. It is computed from what the store keeps, so any build can do so again. */
#pragma once

#include "support/json.h"

/* Sets the "identity" of a failure's record, or of a stored failure. */
void failure_identify(json_t *failure);
