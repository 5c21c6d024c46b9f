#include "ir/cfg.h"

/* The depth-first tree: a block's descendants have the numbers from its `first` to its `last`. */
typedef struct {
  uint32_t *first, *last; /* `first` is 0 for an unreachable block */
  IndexVec preorder, postorder;
} Tree;

static Tree search(Arena *arena, Cfg *cfg) {
  const Function *f = cfg->function;
  Tree tree = {.first = ARENA_ARRAY(arena, uint32_t, f->block_count),
               .last = ARENA_ARRAY(arena, uint32_t, f->block_count)};
  uint32_t *followed = ARENA_ARRAY(arena, uint32_t, f->block_count);
  IndexVec stack = {0};
  VEC_PUSH(arena, &stack, 0);
  while (stack.count) {
    uint32_t b = VEC_LAST(&stack);
    if (!tree.first[b]) {
      VEC_PUSH(arena, &tree.preorder, b);
      tree.first[b] = tree.preorder.count;
    }
    const Inst *end = ir_terminator(&f->blocks[b]);
    if (followed[b] == end->block_count) {
      tree.last[b] = tree.preorder.count;
      VEC_PUSH(arena, &tree.postorder, VEC_POP(&stack));
      continue;
    }
    /* The last successor first, so that the reversed postorder follows the text. */
    uint32_t next = end->blocks[end->block_count - ++followed[b]]->index;
    VEC_PUSH(arena, &cfg->blocks[next].predecessors, b);
    if (!tree.first[next]) VEC_PUSH(arena, &stack, next);
  }
  return tree;
}

static bool is_below(const Tree *tree, uint32_t block, uint32_t head) {
  return tree->first[head] <= tree->first[block] && tree->first[block] <= tree->last[head];
}

static uint32_t outermost(const Cfg *cfg, uint32_t block) {
  while (cfg->blocks[block].loop != NO_BLOCK)
    block = cfg->blocks[block].loop;
  return block;
}

static uint32_t extent(const CfgBlock *block) { return block->loop_size ? block->loop_size : 1; }

/* Walks back from the head's back edges. Inner loops are already known, and join as a whole. */
static void find_loop(Arena *arena, Cfg *cfg, const Tree *tree, uint32_t head, uint32_t *seen) {
  IndexVec work = {0};
  CfgBlock *loop = &cfg->blocks[head];
  VEC_EACH (from, &loop->predecessors)
    if (is_below(tree, *from, head)) VEC_PUSH(arena, &work, *from);
  if (!work.count) return;
  cfg->has_loops = true;
  loop->loop_size = 1;
  while (work.count) {
    uint32_t b = VEC_POP(&work);
    if (b == head || seen[b] == head + 1 || !is_below(tree, b, head)) continue;
    seen[b] = head + 1;
    uint32_t member = outermost(cfg, b);
    if (member != head) {
      cfg->blocks[member].loop = head;
      loop->loop_size += extent(&cfg->blocks[member]);
    }
    VEC_EACH (from, &cfg->blocks[b].predecessors)
      VEC_PUSH(arena, &work, *from);
  }
}

static void lay_out(Arena *arena, Cfg *cfg, const Tree *tree) {
  uint32_t *next_in = ARENA_ARRAY(arena, uint32_t, cfg->function->block_count), next_outside = 0;
  cfg->count = tree->postorder.count;
  cfg->order = ARENA_ARRAY(arena, uint32_t, cfg->count);
  for (uint32_t i = cfg->count; i--;) {
    uint32_t b = tree->postorder.items[i];
    CfgBlock *block = &cfg->blocks[b];
    uint32_t *next = block->loop == NO_BLOCK ? &next_outside : &next_in[block->loop];
    block->position = *next;
    cfg->order[*next] = b;
    next_in[b] = *next + 1;
    *next += extent(block);
  }
}

bool cfg_in_loop(const Cfg *cfg, uint32_t block, uint32_t head) {
  return cfg->blocks[block].position - cfg->blocks[head].position < cfg->blocks[head].loop_size;
}

uint32_t cfg_loop_depth(const Cfg *cfg, uint32_t block) {
  uint32_t depth = cfg->blocks[block].loop_size ? 1 : 0;
  for (uint32_t head = cfg->blocks[block].loop; head != NO_BLOCK; head = cfg->blocks[head].loop)
    depth++;
  return depth;
}

bool cfg_leaves(const Cfg *cfg, uint32_t block, uint32_t head) {
  const Inst *end = ir_terminator(&cfg->function->blocks[block]);
  for (uint32_t i = 0; i < end->block_count; i++)
    if (!cfg_in_loop(cfg, end->blocks[i]->index, head)) return true;
  return false;
}

bool cfg_has_exit(const Cfg *cfg, uint32_t head) {
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++)
    if (cfg_leaves(cfg, cfg->order[cfg->blocks[head].position + i], head)) return true;
  return false;
}

/* By register, the blocks that use it. A phi's operand is used at the end of the block that it comes from. */
static IndexVec *users(Arena *arena, const Cfg *cfg) {
  IndexVec *blocks = ARENA_ARRAY(arena, IndexVec, cfg->function->reg_count);
  for (uint32_t i = 0; i < cfg->count; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      for (uint32_t k = 0; k < inst->operand_count; k++)
        if (inst->operands[k]->kind == OPERAND_REGISTER)
          VEC_PUSH(arena, &blocks[inst->operands[k]->reg],
                   inst->opcode == INST_PHI ? inst->blocks[k]->index : block->index);
      if (!inst->call) continue;
      if (inst->call->callee->kind == OPERAND_REGISTER) VEC_PUSH(arena, &blocks[inst->call->callee->reg], block->index);
      for (const Bundle *bundle = inst->call->bundles; bundle < inst->call->bundles + inst->call->bundle_count;
           bundle++)
        for (uint32_t k = 0; k < bundle->count; k++)
          if (bundle->operands[k]->kind == OPERAND_REGISTER)
            VEC_PUSH(arena, &blocks[bundle->operands[k]->reg], block->index);
    }
  }
  return blocks;
}

IndexVec *cfg_live_in(Arena *arena, const Cfg *cfg, bool loop_values_only) {
  IndexVec *live = ARENA_ARRAY(arena, IndexVec, cfg->function->block_count), *used_in = users(arena, cfg);
  for (uint32_t i = 0; i < cfg->count; i++) {
    const Block *home = &cfg->function->blocks[cfg->order[i]];
    const CfgBlock *place = &cfg->blocks[home->index];
    if (loop_values_only && !place->loop_size && place->loop == NO_BLOCK) continue;
    for (const Inst *inst = home->insts; inst < home->insts + home->inst_count; inst++)
      for (IndexVec *work = &used_in[inst->reg]; work->count;) {
        uint32_t b = VEC_POP(work);
        if (b == home->index || (live[b].count && VEC_LAST(&live[b]) == inst->reg)) continue;
        VEC_PUSH(arena, &live[b], inst->reg);
        VEC_EACH (from, &cfg->blocks[b].predecessors)
          VEC_PUSH(arena, work, *from);
      }
  }
  return live;
}

Cfg *cfg_build_loops(Arena *arena, const Function *function) {
  Cfg *cfg = ARENA_NEW(arena, Cfg);
  cfg->function = function;
  cfg->blocks = ARENA_ARRAY(arena, CfgBlock, function->block_count);
  for (uint32_t b = 0; b < function->block_count; b++) {
    CfgBlock *block = &cfg->blocks[b];
    block->position = block->loop = NO_BLOCK;
    while (function->blocks[b].insts[block->phi_count].opcode == INST_PHI)
      block->phi_count++;
  }
  Tree tree = search(arena, cfg);
  uint32_t *seen = ARENA_ARRAY(arena, uint32_t, function->block_count);
  for (uint32_t i = tree.preorder.count; i--;)
    find_loop(arena, cfg, &tree, tree.preorder.items[i], seen);
  lay_out(arena, cfg, &tree);
  return cfg;
}

Cfg *cfg_build(Arena *arena, const Function *function) {
  Cfg *cfg = cfg_build_loops(arena, function);
  if (cfg->has_loops) {
    IndexVec *carried = cfg_live_in(arena, cfg, true);
    for (uint32_t b = 0; b < function->block_count; b++)
      cfg->blocks[b].carried = carried[b];
  }
  return cfg;
}
