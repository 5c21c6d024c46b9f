/* The order in which a function's blocks are run, its loops, and its live values. Any control flow is allowed.
 *
 * A loop is the blocks below a head in the depth-first tree that lead back to it, so loops nest even where they
 * have several entries. In `order` each loop is contiguous with its head first, and every edge goes forward unless
 * it returns to the head of a loop that holds its start. */
#pragma once

#include "ir/ir.h"
#include "support/vec.h"

enum { NO_BLOCK = UINT32_MAX };

typedef struct {
  uint32_t position;  /* in `order`; NO_BLOCK if the entry does not lead here */
  uint32_t loop;      /* the head of the innermost loop that holds the block, not counting its own; or NO_BLOCK */
  uint32_t loop_size; /* of a head: the blocks of its loop, with itself and inner loops. Otherwise 0 */
  uint32_t phi_count;
  IndexVec predecessors; /* the reachable ones, once for each edge */
  IndexVec carried;      /* the registers live on entry that some loop defines, and so may define again */
} CfgBlock;

typedef struct {
  const Function *function;
  CfgBlock *blocks; /* by index */
  uint32_t *order;
  uint32_t count; /* of reachable blocks */
  bool has_loops;
} Cfg;

Cfg *cfg_build(Arena *arena, const Function *function);
Cfg *cfg_build_loops(Arena *arena, const Function *function); /* without `carried` */

bool cfg_in_loop(const Cfg *cfg, uint32_t block, uint32_t head);
uint32_t cfg_loop_depth(const Cfg *cfg, uint32_t block); /* how many loops hold it, its own included */

/* Whether an edge leads out of the loop, from this block of it or from any. */
bool cfg_leaves(const Cfg *cfg, uint32_t block, uint32_t head);
bool cfg_has_exit(const Cfg *cfg, uint32_t head);

/* By block, the instructions' registers that are live on entry, without the block's own phis. */
IndexVec *cfg_live_in(Arena *arena, const Cfg *cfg, bool loop_values_only);
