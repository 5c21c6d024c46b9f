/* When a loop is cut, and when the search goes back to one. */
#include "validator/matcher/loops.h"

#include "support/hash.h"
#include "support/util.h"
#include "validator/matcher/recurrences.h"
#include "validator/regions/operations.h"

enum { MOST_CUTS_OF_A_HEAD = 6 };

typedef VEC(LoopShape *) ShapeVec;

static const Inst *at(const Task *task, Side side) { return task->goal->sides[side].at; }

/* The innermost one that may repeat. */
static uint32_t loop_around(const Cfg *cfg, uint32_t block) {
  uint32_t loop = cfg->blocks[block].loop_size ? block : cfg->blocks[block].loop;
  while (loop != NO_BLOCK && lone_loop_never_repeats(cfg, loop))
    loop = cfg->blocks[loop].loop;
  return loop;
}

static ShapeVec *shapes_at(Matcher *m, uint32_t target_head) {
  ShapeVec *shapes = map_get_pointer(&m->loop_shapes, target_head);
  if (!shapes) map_put_pointer(m->arena, &m->loop_shapes, target_head, shapes = ARENA_NEW(m->arena, ShapeVec));
  return shapes;
}

static bool is_active(const Matcher *m, const LoopShape *shape) {
  return shape->cut && shape->cut->index < m->cuts.count && m->cuts.items[shape->cut->index] == shape->cut;
}

static LoopShape *find_shape(Matcher *m, const Task *task) {
  VEC_EACH (shape, shapes_at(m, at(task, SIDE_TARGET)->parent->index))
    if ((*shape)->at[SIDE_SOURCE] == at(task, SIDE_SOURCE)) return *shape;
  return NULL;
}

static const LoopShape *active_shape(Matcher *m, uint32_t target_head) {
  const LoopShape *latest = NULL;
  VEC_EACH (shape, shapes_at(m, target_head))
    if (is_active(m, *shape) && (!latest || (*shape)->cut->index > latest->cut->index)) latest = *shape;
  return latest;
}

static bool leaves_loop(const Cfg *cfg, uint32_t block, uint32_t head) {
  const Inst *last = ir_terminator(&cfg->function->blocks[block]);
  for (uint32_t i = 0; i < last->block_count; i++)
    if (!cfg_in_loop(cfg, last->blocks[i]->index, head)) return true;
  return false;
}

static bool only_computes(const Block *block) {
  for (const Inst *inst = block->insts; inst < ir_terminator(block); inst++)
    if (inst->opcode != INST_PHI && inst_class(inst) != CLASS_FUNCTION) return false;
  return true;
}

bool loops_is_rotated(const Cfg *cfg, uint32_t head, bool but_for_latch) {
  VEC_EACH (latch, &cfg->blocks[head].predecessors) {
    uint32_t block = *latch;
    if (!cfg_in_loop(cfg, block, head)) continue;
    while (but_for_latch && block != head && !leaves_loop(cfg, block, head) &&
           cfg->blocks[block].predecessors.count == 1 && only_computes(&cfg->function->blocks[block]))
      block = cfg->blocks[block].predecessors.items[0];
    if (leaves_loop(cfg, block, head) && (block != head || block == *latch)) return true;
  }
  return false;
}

/* Rotation may only have moved the latch's instructions up into the head. */
static bool begin_alike(const Matcher *m, uint32_t source_head, uint32_t target_head) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE], *target = m->proof->cfgs[SIDE_TARGET];
  const Inst *a = &source->function->blocks[source_head].insts[source->blocks[source_head].phi_count];
  const Inst *b = &target->function->blocks[target_head].insts[target->blocks[target_head].phi_count];
  for (; a < ir_terminator(a->parent); a++, b++)
    if (a->opcode != b->opcode || a->type != b->type) return false;
  return leaves_loop(target, target_head, target_head);
}

/* A loop that was rotated begins where the source has passed the test in its head. */
static bool begins_after_test(const Matcher *m, uint32_t source_head, uint32_t target_head) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  if (!leaves_loop(source, source_head, source_head)) return false;
  if (ir_terminator(&source->function->blocks[source_head])->opcode == INST_INDIRECTBR) return false;
  if (m->has_same_branches) return map_get(m->other_cuts, target_head);
  bool seems_so = !loops_is_rotated(source, source_head, true) &&
                  loops_is_rotated(m->proof->cfgs[SIDE_TARGET], target_head, false) &&
                  !begin_alike(m, source_head, target_head);
  return seems_so != (map_get(m->other_cuts, target_head) != 0);
}

bool loops_target_is_heading_for_one(Matcher *m, const Task *task) {
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  const Inst *last = ir_terminator(at(task, SIDE_TARGET)->parent);
  for (uint32_t i = 0; i < last->block_count; i++)
    if (cfg->blocks[last->blocks[i]->index].loop_size) return true;
  return false;
}

/* The source is sure to leave its loop at the next branch, as at the end of one that the target has fully unrolled. */
static bool is_in_last_iteration(Matcher *m, const Task *task, uint32_t head) {
  enum { MOST_STEPS = 100 };
  Goal *ahead = goal_copy(m->proof, task->goal);
  for (uint32_t i = 0; i < MOST_STEPS && step_source(m->proof, ahead, NULL);)
    i++;
  const Inst *last = ahead->sides[SIDE_SOURCE].at;
  for (uint32_t i = 0; inst_class(last) == CLASS_BRANCH && i < last->block_count; i++)
    if (!cfg_in_loop(m->proof->cfgs[SIDE_SOURCE], last->blocks[i]->index, head) &&
        step_edge(m->proof, ahead, SIDE_SOURCE, last->blocks[i]))
      return true;
  return false;
}

void loops_blame(Matcher *m, const Task *task) {
  m->stuck_loop = loop_around(m->proof->cfgs[SIDE_TARGET], at(task, SIDE_TARGET)->parent->index);
  if (m->stuck_loop == NO_BLOCK && m->cuts.count)
    m->stuck_loop = VEC_LAST(&m->cuts)->shape->at[SIDE_TARGET]->parent->index;
}

static bool has_been_cut(const Matcher *m, uint32_t source_loop) {
  VEC_EACH (cut, &m->cuts)
    if ((*cut)->shape->source_loop == source_loop) return true;
  return false;
}

bool loops_source_is_leaving(Matcher *m, const Task *task) {
  uint32_t loop = loop_around(m->proof->cfgs[SIDE_SOURCE], at(task, SIDE_SOURCE)->parent->index);
  return !m->has_same_branches && task->source_has_lapped && loop != NO_BLOCK && !has_been_cut(m, loop) &&
         is_in_last_iteration(m, task, loop);
}

bool loops_source_has_left(Matcher *m, const Task *task) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  const LoopShape *shape = task->comes_back ? active_shape(m, at(task, SIDE_TARGET)->parent->index) : NULL;
  if (!shape) return false;
  uint32_t loop = shape->source_loop;
  while (source->blocks[loop].loop != NO_BLOCK && !has_been_cut(m, source->blocks[loop].loop))
    loop = source->blocks[loop].loop;
  return !cfg_in_loop(source, at(task, SIDE_SOURCE)->parent->index, loop);
}

bool loops_source_is_back_at_cut(Matcher *m, const Task *task) {
  const Cfg *target = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = loop_around(target, at(task, SIDE_TARGET)->parent->index);
  const LoopShape *shape = task->source_laps && head != NO_BLOCK ? active_shape(m, head) : NULL;
  return shape && shape->at[SIDE_SOURCE] == at(task, SIDE_SOURCE);
}

/* The source's loop begins with an inner one, and the target has made one loop of the two. */
static bool is_joined_with_inner(const Matcher *m, uint32_t source_head, uint32_t target_head) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE], *target = m->proof->cfgs[SIDE_TARGET];
  const Inst *first = &source->function->blocks[source_head].insts[source->blocks[source_head].phi_count];
  if (!m->has_fewer_loops || inst_class(first) != CLASS_JUMP) return false;
  uint32_t inner = first->blocks[0]->index, latches = 0;
  VEC_EACH (block, &target->blocks[target_head].predecessors)
    latches += cfg_in_loop(target, *block, target_head);
  bool target_jumps =
      inst_class(&target->function->blocks[target_head].insts[target->blocks[target_head].phi_count]) == CLASS_JUMP;
  return inner != source_head && source->blocks[inner].loop_size && latches > 1 && !target_jumps;
}

/* The target's loop is a copy of one inside the source's, as when an outer loop has been unrolled. */
static bool has_likelier_inner_loop(Matcher *m, uint32_t source_head, uint32_t target_head) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  for (uint32_t i = 1; i < source->blocks[source_head].loop_size; i++) {
    uint32_t inner = source->order[source->blocks[source_head].position + i];
    if (source->blocks[inner].loop_size && loops_are_alike(m, inner, target_head))
      return !loops_are_alike(m, source_head, target_head);
  }
  return false;
}

/* How many loops are entered one after the other from this head on, with nothing but computations between them. */
static uint32_t count_adjacent_heads(const Cfg *cfg, uint32_t head) {
  uint32_t count = 0;
  for (uint32_t block = head;;) {
    const Inst *last = ir_terminator(&cfg->function->blocks[block]);
    count += cfg->blocks[block].loop_size != 0;
    if (inst_class(last) != CLASS_JUMP || !only_computes(last->parent)) return count;
    if (cfg->blocks[last->blocks[0]->index].position <= cfg->blocks[block].position) return count;
    block = last->blocks[0]->index;
  }
}

/* A loop with several latches may have been split into a nest, whose heads follow each other. The source is still at
 * its one head, and the target has come to the next of its own. */
static bool is_at_split_head(Matcher *m, const Task *task) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE], *target = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = at(task, SIDE_TARGET)->parent->index, outer = target->blocks[head].loop;
  const LoopShape *around = outer == NO_BLOCK || task->comes_back ? NULL : active_shape(m, outer);
  if (!around || around->source_loop != at(task, SIDE_SOURCE)->parent->index || task->source_branches) return false;
  /* With one latch, it is more likely the loop inside it that has been split. */
  bool has_one_latch = source->blocks[around->source_loop].predecessors.count == 2;
  if (m->has_same_blocks || (has_one_latch && count_adjacent_heads(source, around->source_loop) > 1)) return false;
  uint32_t heads = count_adjacent_heads(target, head);
  return count_adjacent_heads(target, outer) > heads && heads >= count_adjacent_heads(source, around->source_loop);
}

bool loops_source_is_in_place(Matcher *m, const Task *task) {
  if (is_at_split_head(m, task)) return true;
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  uint32_t head = at(task, SIDE_TARGET)->parent->index, block = at(task, SIDE_SOURCE)->parent->index;
  const LoopShape *known = find_shape(m, task);
  if (task->comes_back && active_shape(m, head)) return (known && is_active(m, known)) || task->source_laps > 1;
  /* The target may have run ahead, past a branch that the facts decide. */
  if (m->has_same_blocks && !cfg_in_loop(source, block, head)) return false;
  uint32_t outer = m->proof->cfgs[SIDE_TARGET]->blocks[head].loop, loop = loop_around(source, block);
  const LoopShape *around = outer == NO_BLOCK ? NULL : active_shape(m, outer);
  bool is_at_head = loop == block && (task->at_join[SIDE_SOURCE] || m->has_same_branches);
  if (is_at_head && is_joined_with_inner(m, block, head)) return false;
  if (!is_at_head && loop == (around ? around->source_loop : NO_BLOCK)) return false;
  bool is_gone = m->has_fewer_loops && loop != NO_BLOCK && loop_has_changed(m, SIDE_SOURCE, loop) &&
                 !loop_has_changed(m, SIDE_TARGET, head) && !loops_are_alike(m, loop, head);
  if (is_gone || (is_at_head && !m->has_same_branches && has_likelier_inner_loop(m, loop, head))) return false;
  bool may_be_over = loop != NO_BLOCK && (task->source_has_lapped || (!is_at_head && has_been_cut(m, loop)));
  if (may_be_over && !task->comes_back && !m->has_same_branches && is_in_last_iteration(m, task, loop)) return false;
  return loop == NO_BLOCK || task->source_branches || task->source_laps > 1 || !begins_after_test(m, loop, head);
}

bool loops_cuts_before_jump(Matcher *m, const Task *task) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  const Inst *jump = at(task, SIDE_SOURCE);
  if (task->at_join[SIDE_SOURCE] || inst_class(jump) != CLASS_JUMP) return false;
  const LoopShape *known = find_shape(m, task);
  if (task->comes_back) return known && is_active(m, known);
  if (is_at_split_head(m, task)) return true;
  uint32_t head = at(task, SIDE_TARGET)->parent->index, loop = loop_around(source, jump->parent->index);
  return loop != NO_BLOCK && source->blocks[jump->blocks[0]->index].loop_size && task->source_branches == 1 &&
         begins_after_test(m, loop, head) && loops_source_is_in_place(m, task);
}

bool loops_may_cut_before_locals(const Matcher *m, const Task *task) {
  const Cfg *source = m->proof->cfgs[SIDE_SOURCE];
  const Inst *next = at(task, SIDE_SOURCE);
  const CfgBlock *block = &source->blocks[next->parent->index];
  return m->proof->given.slices[SIDE_SOURCE].count && !m->has_same_branches && task->source_branches &&
         block->loop != NO_BLOCK && !block->loop_size && next == next->parent->insts + block->phi_count;
}

bool loops_may_be_hoisted(const Matcher *m, const Task *task) {
  const Inst *last = ir_terminator(at(task, SIDE_TARGET)->parent);
  const Cfg *target = m->proof->cfgs[SIDE_TARGET];
  uint32_t loop = loop_around(m->proof->cfgs[SIDE_SOURCE], at(task, SIDE_SOURCE)->parent->index);
  if (m->has_same_branches || inst_class(last) != CLASS_JUMP || loop == NO_BLOCK) return false;
  uint32_t head = last->blocks[0]->index;
  return target->blocks[head].loop_size && !cfg_in_loop(target, last->parent->index, head) &&
         task->source_branches == 1 && !has_been_cut(m, loop);
}

/* ---- What changes in a loop ---- */

static bool is_idle_phi(const Inst *phi, const Cfg *cfg) {
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    bool is_itself = phi->operands[i]->kind == OPERAND_REGISTER && phi->operands[i]->reg == phi->reg;
    if (!is_itself && cfg_in_loop(cfg, phi->blocks[i]->index, phi->parent->index)) return false;
  }
  return true;
}

static void add_varying(Matcher *m, LoopShape *shape, Side side, uint32_t reg, const Inst *computation) {
  VEC_PUSH(m->arena, &shape->varying, (Varying){side, reg, computation, .extension = INST_COUNT});
}

/* The slices that the instruction may change. */
static void add_slices(Matcher *m, LoopShape *shape, Side side, const Inst *inst, Map *seen) {
  const Proof *p = m->proof;
  const SliceVec *slices = &p->given.slices[side];
  bool is_bulk = slices->count && inst_bulk_kind(inst, &(uint64_t){0});
  if (!slices->count || (!is_bulk && inst->opcode != INST_STORE && !inst_is_lifetime_marker(inst))) return;
  const Inst *alloca = allocas_base_of(m, side, inst->operands[is_bulk ? 0 : inst->operand_count - 1]);
  uint32_t first = alloca && !map_get(seen, alloca->reg) ? (uint32_t)map_get(&p->first_slices[side], alloca->reg) : 0;
  if (first) map_put(m->arena, seen, alloca->reg, 1);
  for (uint32_t i = first - 1; first && i < slices->count && slices->items[i].alloca == alloca->reg; i++)
    add_varying(m, shape, side, slice_register(p, side, &slices->items[i]), NULL);
}

static void survey_source(Matcher *m, LoopShape *shape, const Goal *entry) {
  const Cfg *cfg = m->proof->cfgs[SIDE_SOURCE];
  const CfgBlock *head = &cfg->blocks[shape->source_loop];
  Map seen = {0};
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      add_slices(m, shape, SIDE_SOURCE, inst, &seen);
      if (!registers_get(&entry->sides[SIDE_SOURCE].registers, inst->reg) ||
          (!i && inst->opcode == INST_PHI && is_idle_phi(inst, cfg)))
        continue;
      add_varying(m, shape, SIDE_SOURCE, inst->reg, inst_class(inst) == CLASS_FUNCTION ? inst : NULL);
    }
  }
}

/* The tracked allocas that the target's instruction plainly captures. */
static uint32_t captured_by(const Matcher *m, const Inst *inst) {
  uint32_t bits = 0;
  for (uint32_t i = 0; (inst->call || inst->opcode == INST_STORE) && i < inst->operand_count; i++) {
    const Inst *alloca = allocas_base_of(m, SIDE_TARGET, inst->operands[i]);
    Node node = alloca ? m->proof->allocas[SIDE_TARGET][alloca->reg] : NO_NODE;
    if (node && use_escapes(use_at((Use){inst, i}))) bits |= ~graph_at(m->graph, node)->uncaptured;
  }
  return bits;
}

static void survey_target(Matcher *m, LoopShape *shape) {
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  const CfgBlock *head = &cfg->blocks[shape->at[SIDE_TARGET]->parent->index];
  Map seen = {0};
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      InstClass class = inst_class(inst);
      add_slices(m, shape, SIDE_TARGET, inst, &seen);
      shape->captured |= captured_by(m, inst);
      if (!i && inst < shape->at[SIDE_TARGET] && inst->type->lane_count &&
          !(inst->opcode == INST_PHI && is_idle_phi(inst, cfg)))
        add_varying(m, shape, SIDE_TARGET, inst->reg, class == CLASS_FUNCTION ? inst : NULL);
      shape->forgets_accesses |= class == CLASS_EFFECT && inst->opcode != INST_PHI;
      shape->forgets_memory |= class == CLASS_STORE || shape->forgets_accesses;
    }
  }
}

/* By the same kind of instruction, in the same block. */
static bool are_made_alike(const Matcher *m, const Operand *source, const Operand *target) {
  const Inst *a = m->definitions[SIDE_SOURCE][source->reg], *b = m->definitions[SIDE_TARGET][target->reg];
  return a && b ? a->parent->index == b->parent->index && (a->opcode == INST_PHI) == (b->opcode == INST_PHI) : a == b;
}

static bool may_have_become(const Matcher *m, const Operand *source, const Operand *target) {
  if (source->kind != OPERAND_REGISTER) return source->kind == target->kind;
  return target->kind != OPERAND_REGISTER || are_made_alike(m, source, target);
}

static bool start_differently(const Matcher *m, const Goal *entry, const Inst *source, const Inst *target) {
  Node a = registers_get(&entry->sides[SIDE_SOURCE].registers, source->reg);
  Node b = registers_get(&entry->sides[SIDE_TARGET].registers, target->reg);
  return a && b && a != b && source->type == target->type && graph_at(m->graph, a)->is_defined &&
         graph_kind(m->graph, a) == NODE_CONSTANT && graph_kind(m->graph, b) == NODE_CONSTANT;
}

/* An operation has been moved through such a phi, which then equals no other, whatever its first value. */
static void set_changed_phis_apart(Matcher *m, LoopShape *shape, const Goal *entry) {
  const Block *source = shape->at[SIDE_SOURCE]->parent, *target = shape->at[SIDE_TARGET]->parent;
  uint32_t count = m->proof->cfgs[SIDE_SOURCE]->blocks[source->index].phi_count;
  if (!m->has_same_blocks || count != m->proof->cfgs[SIDE_TARGET]->blocks[target->index].phi_count) return;
  for (uint32_t i = 0; i < count; i++)
    if (source->insts[i].type != target->insts[i].type) return;
  uint32_t changed = 0, last = 0;
  for (uint32_t i = 0; i < count; i++)
    if (start_differently(m, entry, &source->insts[i], &target->insts[i])) changed++, last = i;
  VEC_EACH (v, &shape->varying)
    if (changed == 1 && v->reg == shape->at[v->side]->parent->insts[last].reg) v->partition = ++shape->partitions;
}

static Recurrence recurrence_in(Matcher *m, const Varying *v, const Block *head) {
  const Inst *phi = v->reg - head->insts->reg < head->inst_count ? &head->insts[v->reg - head->insts->reg] : NULL;
  return phi && phi->opcode == INST_PHI ? recurrence_of(m, v->side, phi) : (Recurrence){0};
}

/* The same for two phis that are stepped or shifted alike; 0 for any other. */
static uint64_t kind_of(Recurrence recurrence) {
  if (recurrence.shift) return hash_add(recurrence.shift->opcode, recurrence.shift->operands[1]->words[0]);
  return recurrence.step ? hash_add(INST_COUNT, (uint64_t)recurrence.step) : 0;
}

/* Phis that change in different ways are not equal, even if they start so. That tells something only if each side has
 * the same ways. The first pass through the loop would find it out too, but may go astray on the way. */
static void set_recurrences_apart(Matcher *m, LoopShape *shape) {
  const Block *heads[] = {shape->at[SIDE_SOURCE]->parent, shape->at[SIDE_TARGET]->parent};
  if (heads[SIDE_SOURCE]->index != shape->source_loop || shape->partitions) return;
  uint64_t sums[SIDE_COUNT] = {0};
  VEC_EACH (v, &shape->varying)
    sums[v->side] += kind_of(recurrence_in(m, v, heads[v->side]));
  Map partitions = {0};
  VEC_EACH (v, &shape->varying) {
    Recurrence recurrence = recurrence_in(m, v, heads[v->side]);
    uint64_t kind = kind_of(recurrence);
    /* Unrolling changes the steps, but a counter stays a counter. */
    if (sums[SIDE_SOURCE] != sums[SIDE_TARGET]) kind = recurrence.direction && m->has_unrolled_loops;
    if (kind && !map_get(&partitions, kind)) map_put(m->arena, &partitions, kind, ++shape->partitions);
    if (kind) v->partition = (uint32_t)map_get(&partitions, kind);
  }
}

/* A pass that leaves the blocks alone seldom reorders the phis. */
static void pair_phis(Matcher *m, LoopShape *shape) {
  const Block *source = shape->at[SIDE_SOURCE]->parent, *target = shape->at[SIDE_TARGET]->parent;
  uint32_t count = m->proof->cfgs[SIDE_SOURCE]->blocks[source->index].phi_count;
  if (!m->has_same_blocks || source->index != target->index || shape->at[SIDE_TARGET] != target->insts + count ||
      count != m->proof->cfgs[SIDE_TARGET]->blocks[target->index].phi_count)
    return;
  for (uint32_t i = 0; i < count; i++) {
    const Inst *a = &source->insts[i], *b = &target->insts[i];
    if (a->type != b->type || a->operand_count != b->operand_count) return;
    for (uint32_t k = 0; k < a->operand_count; k++)
      if (!may_have_become(m, a->operands[k], b->operands[k])) return;
  }
  VEC_EACH (v, &shape->varying) {
    uint32_t index = v->reg - shape->at[v->side]->parent->insts->reg;
    if (index < count) v->partition = index + 1;
  }
  shape->partitions = count;
  shape->pairs_phis = true;
}

static uint32_t count_in_loop(const Cfg *cfg, uint32_t head, Opcode opcode) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      count += inst->opcode == opcode;
  }
  return count;
}

static bool has_lost(const Matcher *m, const LoopShape *shape, Opcode opcode) {
  return count_in_loop(m->proof->cfgs[SIDE_SOURCE], shape->source_loop, opcode) >
         count_in_loop(m->proof->cfgs[SIDE_TARGET], shape->at[SIDE_TARGET]->parent->index, opcode);
}

/* It may hold what the last iteration has stored, while the load that it replaces is still there. */
static bool has_gained_phi(const Matcher *m, const LoopShape *shape) {
  return m->has_same_branches && m->proof->cfgs[SIDE_TARGET]->blocks[shape->at[SIDE_TARGET]->parent->index].phi_count >
                                     m->proof->cfgs[SIDE_SOURCE]->blocks[shape->source_loop].phi_count;
}

/* The target stores there just after it leaves the loop. */
static bool is_stored_on_exit(Matcher *m, const LoopShape *shape, const Goal *entry, Node pointer) {
  const Cfg *cfg = m->proof->cfgs[SIDE_TARGET];
  uint32_t head = shape->at[SIDE_TARGET]->parent->index;
  for (uint32_t i = 0; i < cfg->blocks[head].loop_size; i++) {
    const Inst *last = ir_terminator(&cfg->function->blocks[cfg->order[cfg->blocks[head].position + i]]);
    for (uint32_t k = 0; k < last->block_count; k++) {
      const Block *exit = last->blocks[k];
      for (const Inst *inst = exit->insts;
           !cfg_in_loop(cfg, exit->index, head) && inst < exit->insts + exit->inst_count; inst++)
        if (inst->opcode == INST_STORE &&
            accesses_may_share_pointer(m, goal_operand(m->proof, entry, SIDE_TARGET, inst->operands[1]), pointer, true))
          return true;
    }
  }
  return false;
}

/* A relation says that the source has stored what a register holds. Where it has not yet stored anything, that would
 * spread the poison of one byte to the others. */
static bool may_store_back(Matcher *m, const Goal *entry, Location location) {
  Memory *memory = &m->proof->memory;
  Node own = entry->sides[SIDE_SOURCE].memory;
  Content held = {location, memory_load(memory, own, location)};
  return goal_refines(m->proof, entry, own, memory_with(memory, own, &(ContentVec){&held, 1, 1}));
}

static void add_sunk_stores(Matcher *m, LoopShape *shape, Goal *entry) {
  const Cfg *cfg = m->proof->cfgs[SIDE_SOURCE];
  const CfgBlock *head = &cfg->blocks[shape->source_loop];
  LoopCut unopened = {.shape = shape, .entry.goal = entry};
  Map seen = {0};
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      Node pointer =
          inst->opcode == INST_STORE ? relation_evaluate(m, &unopened, SIDE_SOURCE, inst->operands[1]) : NO_NODE;
      if (!pointer || map_get(&seen, pointer) || !is_stored_on_exit(m, shape, entry, pointer)) continue;
      map_put(m->arena, &seen, pointer, 1);
      VEC_PUSH(m->arena, &shape->varying, (Varying){SIDE_SOURCE, inst->reg, .extension = INST_COUNT, .store = inst});
      shape->forgets_memory = true;
      Location location = access_location(inst, pointer);
      shape->needs_first_iteration |= inst->tbaa && !address_is_hidden(&m->proof->memory, pointer) &&
                                      !access_was_made(m->proof, entry->accesses, location);
      shape->needs_first_iteration |= !may_store_back(m, entry, location);
    }
  }
}

static void want_loads_of_loop(Matcher *m, LoopCut *cut);

static uint32_t count_lagging_phis(const Matcher *m, Side side, const Block *head) {
  uint32_t count = 0;
  for (const Inst *phi = head->insts; phi->opcode == INST_PHI; phi++)
    for (uint32_t i = 0; i < phi->operand_count; i++) {
      const Inst *input =
          phi->operands[i]->kind == OPERAND_REGISTER ? m->definitions[side][phi->operands[i]->reg] : NULL;
      count += input && input != phi && input->opcode == INST_PHI && input->parent == head;
    }
  return count;
}

/* A phi of the source takes another's last value, as in `for (i = 0; i + 4 <= n; i += 4)`, and the target's is stepped
 * by itself. */
static bool has_lagging_phi(const Matcher *m, const LoopShape *shape) {
  return count_lagging_phis(m, SIDE_SOURCE, &m->proof->pair->functions[SIDE_SOURCE]->blocks[shape->source_loop]) >
         count_lagging_phis(m, SIDE_TARGET, shape->at[SIDE_TARGET]->parent);
}

static LoopShape *new_shape(Matcher *m, const Task *task) {
  ShapeVec *shapes = shapes_at(m, at(task, SIDE_TARGET)->parent->index);
  if (shapes->count == MOST_CUTS_OF_A_HEAD ||
      loop_around(m->proof->cfgs[SIDE_SOURCE], at(task, SIDE_SOURCE)->parent->index) == NO_BLOCK)
    return NULL;
  LoopShape *shape = ARENA_NEW(m->arena, LoopShape);
  *shape = (LoopShape){.at = {at(task, SIDE_SOURCE), at(task, SIDE_TARGET)},
                       .source_loop = loop_around(m->proof->cfgs[SIDE_SOURCE], at(task, SIDE_SOURCE)->parent->index)};
  uint32_t outer = m->proof->cfgs[SIDE_TARGET]->blocks[shape->at[SIDE_TARGET]->parent->index].loop;
  const LoopShape *around = outer == NO_BLOCK ? NULL : active_shape(m, outer);
  shape->is_split_off = around && around->source_loop == shape->source_loop;
  uint32_t head = shape->at[SIDE_TARGET]->parent->index;
  if (m->needs_signs && loop_has_changed(m, SIDE_TARGET, head)) shape->invariants = INVARIANTS_SIGNS;
  if (loop_counts_differently(m, shape->source_loop, head)) shape->invariants = INVARIANTS_COUNTERS;
  shape->has_spread_calls = m->has_spread_calls && shape->invariants == INVARIANTS_COUNTERS;
  if (has_lagging_phi(m, shape)) shape->invariants = INVARIANTS_ALL;
  survey_target(m, shape);
  if (shape->source_loop != NO_BLOCK) survey_source(m, shape, task->goal);
  pair_phis(m, shape);
  if (!shape->pairs_phis) set_changed_phis_apart(m, shape, task->goal);
  if (!has_lagging_phi(m, shape) && !shape->is_split_off) set_recurrences_apart(m, shape);
  shape->has_hoisted_loads = shape->forgets_memory && m->proof->memory.longest_walk &&
                             !m->proof->given.slices[SIDE_SOURCE].count &&
                             (has_lost(m, shape, INST_LOAD) || has_gained_phi(m, shape));
  /* Where jumps were threaded, a store may have left the loop with its whole block. */
  if (m->has_same_branches && m->proof->memory.longest_walk && !m->proof->given.slices[SIDE_SOURCE].count &&
      has_lost(m, shape, INST_STORE))
    add_sunk_stores(m, shape, task->goal);
  dead_slices_drop(m, shape);
  large_loop_guess(m, shape, task->goal);
  VEC_PUSH(m->arena, shapes, shape);
  return shape;
}

/* ---- Cutting ---- */

static TaskVec copy_of(Matcher *m, const TaskVec *tasks) {
  return (TaskVec){tasks->count ? arena_copy(m->arena, tasks->items, tasks->count * sizeof(Task)) : NULL, tasks->count,
                   tasks->count};
}

static bool arrive(Matcher *m, const LoopCut *cut, Goal *goal) {
  const Node *values = relation_values(m, cut, goal);
  invariants_prove_likely(m, cut, goal, values);
  return !relation_gains_undef(m, cut, goal, values) && cut_arrive(m->proof, goal, cut->cut, values);
}

/* A counter whose first value may be undef has few invariants. But the first iteration is often UB in that case. */
static Goal *with_defined_counters(Matcher *m, const LoopShape *shape, Goal *entry) {
  Goal *goal = goal_retry(m->proof, entry);
  Effort effort = m->effort;
  m->effort = EFFORT_NO_QUERIES;
  VEC_EACH (v, &shape->varying) {
    const Inst *phi = v->side == SIDE_SOURCE && v->reg < m->proof->pair->functions[SIDE_SOURCE]->reg_count
                          ? m->definitions[SIDE_SOURCE][v->reg]
                          : NULL;
    Node first = phi && phi->opcode == INST_PHI ? registers_get(&goal->sides[SIDE_SOURCE].registers, v->reg) : NO_NODE;
    if (first && graph_at(m->graph, first)->may_be_undef && recurrence_of(m, SIDE_SOURCE, phi).direction)
      lookahead_shows(m->proof, goal, (Claim){CLAIM_DEFINED, first, NO_NODE});
  }
  m->effort = effort;
  return goal;
}

static bool open_cut(Matcher *m, LoopShape *shape, Task entry) {
  enum { MOST_TRIES = 6 };
  if (shape->invariants >= INVARIANTS_COUNTERS) entry.goal = with_defined_counters(m, shape, entry.goal);
  for (uint32_t tries = 0; tries < MOST_TRIES; tries++) {
    LoopCut *cut = ARENA_NEW(m->arena, LoopCut);
    *cut = (LoopCut){.shape = shape, .index = m->cuts.count, .entry = entry, .queue = copy_of(m, &m->queue)};
    Goal *arrival = goal_retry(m->proof, entry.goal);
    if (shape->has_hoisted_loads && !shape->loads.count) want_loads_of_loop(m, cut);
    relation_guess(m, cut, entry.goal);
    cut->cut = cut_new(m->proof, &cut->relation);
    if (!arrive(m, cut, arrival)) {
      if (relation_weaken(m, cut, arrival)) continue;
      return false;
    }
    Goal *first = cut_goal(cut->cut);
    for (Node node = cut->relation.first_variable; node < m->graph->nodes.count; node++)
      if (graph_kind(m->graph, node) == NODE_VARIABLE) map_put_pointer(m->arena, &m->loop_variables, node, shape);
    VEC_EACH (v, &shape->varying)
      if (v->store && v->location.pointer) accesses_note_lone_store(m, (LoneStore){v->store, v->location});
    shape->cut = cut;
    shape->wants_more_loads = false;
    VEC_PUSH(m->arena, &m->cuts, cut);
    queue_add(m, (Task){.goal = first});
    return true;
  }
  return false;
}

static bool reopen(Matcher *m, const LoopCut *cut) {
  m->cuts.count = cut->index;
  m->queue = copy_of(m, &cut->queue);
  return open_cut(m, cut->shape, cut->entry);
}

bool loops_need_first_iteration(Matcher *m, const Task *task) {
  const LoopShape *shape = find_shape(m, task);
  if (!shape) shape = new_shape(m, task);
  return shape && shape->needs_first_iteration;
}

static bool arrive_at_head(Matcher *m, Task task) {
  LoopShape *shape = find_shape(m, &task);
  if (!shape && !(shape = new_shape(m, &task))) return false;
  if (!task.comes_back || !is_active(m, shape)) return open_cut(m, shape, task);
  LoopCut *cut = shape->cut;
  /* A pointer may have been stepped to the end of what it has accessed. */
  for (const SourceAccess *access = task.goal->accesses;
       shape->has_spread_calls && access && access != cut->relation.accesses; access = access->earlier)
    step_assume_in_bounds(m->proof, task.goal, access);
  if (arrive(m, cut, task.goal)) return true;
  /* What fails now may hold once an inner loop keeps more of memory. */
  for (uint32_t i = cut->index + 1; i < m->cuts.count && !shape->wants_more_loads; i++)
    if (m->cuts.items[i]->shape->wants_more_loads) return false;
  return relation_weaken(m, cut, task.goal) && reopen(m, cut);
}

bool loops_arrive(Matcher *m, Task task) {
  m->effort = EFFORT_AT_CUT;
  bool has_arrived = arrive_at_head(m, task);
  m->effort = EFFORT_FULL;
  return has_arrived;
}

/* ---- Going back ---- */

typedef enum {
  SUSPECT_INNERMOST, /* the latest loop that the task in hand has cast suspicion on */
  SUSPECT_NOW,       /* all that it has */
  SUSPECT_EVER,
} Suspicion;

/* Gives the first loop whose level has changed. */
static const LoopCut *raise_invariants(Matcher *m, InvariantLevel level, Suspicion which) {
  uint64_t since = which == SUSPECT_EVER ? 0 : m->work_at_start;
  const LoopCut *first = NULL;
  for (uint32_t i = m->cuts.count; i--;) {
    LoopShape *shape = m->cuts.items[i]->shape;
    if (shape->suspect_at <= since) continue;
    if (shape->invariants < level) {
      shape->invariants = level;
      first = m->cuts.items[i];
    }
    if (which == SUSPECT_INNERMOST) break;
  }
  return first;
}

bool loops_want_more_loads(const Matcher *m) {
  if (!m->has_wanted_loads) return false;
  VEC_EACH (cut, &m->cuts)
    if ((*cut)->shape->wants_more_loads) return true;
  return false;
}

static const LoopCut *strengthen_one(Matcher *m) {
  VEC_EACH (cut, &m->cuts)
    if ((*cut)->shape->wants_more_loads) return *cut;
  /* Going back to an outer loop means going through those in it again, so the cheap ways come first. */
  static const struct {
    InvariantLevel level;
    Suspicion which;
  } ORDER[] = {{INVARIANTS_COUNTERS, SUSPECT_INNERMOST}, {INVARIANTS_COUNTERS, SUSPECT_NOW},
               {INVARIANTS_ALL, SUSPECT_INNERMOST},      {INVARIANTS_ALL, SUSPECT_NOW},
               {INVARIANTS_COUNTERS, SUSPECT_EVER},      {INVARIANTS_ALL, SUSPECT_EVER}};
  const LoopCut *first = m->has_unrolled_loops ? NULL : raise_invariants(m, INVARIANTS_SIGNS, SUSPECT_NOW);
  m->needs_signs |= first != NULL;
  /* A walk in which loads look past no store is followed by one in which they do, and that is the likelier remedy. */
  size_t tried = m->proof->memory.longest_walk || m->has_same_blocks ? COUNT_OF(ORDER) : 1;
  for (size_t i = 0; !first && i < tried; i++)
    first = raise_invariants(m, ORDER[i].level, ORDER[i].which);
  return first;
}

bool loops_strengthen(Matcher *m) {
  const LoopCut *cut = strengthen_one(m);
  for (uint32_t i = cut ? cut->index + 1 : m->cuts.count; i < m->cuts.count; i++)
    m->cuts.items[i]->shape->refuted_on_entry = (Map){0};
  m->effort = EFFORT_AT_CUT;
  bool is_open = cut && reopen(m, cut);
  m->effort = EFFORT_FULL;
  return is_open;
}

void loops_suspect(Matcher *m, Node variable) {
  LoopShape *shape = map_get_pointer(&m->loop_variables, variable);
  if (shape) shape->suspect_at = m->work + 1;
}

static bool want_load(Matcher *m, LoopShape *shape, const Inst *load) {
  VEC_EACH (wanted, &shape->loads)
    if (wanted->load == load) return false;
  VEC_PUSH(m->arena, &shape->loads, (WantedLoad){.load = load});
  shape->wants_more_loads = m->has_wanted_loads = true;
  return true;
}

/* Where one load has been hoisted, others are likely to have been. */
static void want_loads_of_loop(Matcher *m, LoopCut *cut) {
  enum { MOST_LOADS = 160 };
  LoopShape *shape = cut->shape;
  const Cfg *cfg = m->proof->cfgs[SIDE_SOURCE];
  const CfgBlock *head = &cfg->blocks[shape->source_loop];
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count && shape->loads.count < MOST_LOADS;
         inst++)
      if (inst_class(inst) == CLASS_LOAD) want_load(m, shape, inst);
  }
}

/* Recursion is bounded by `*budget`. */
static bool want_where_it_ends(Matcher *m, const Inst *load, Node value, uint32_t *budget) {
  NodeInfo info = *graph_at(m->graph, value);
  if (!*budget) return false;
  --*budget;
  bool is_new = false;
  for (uint32_t i = 0; info.kind == NODE_PHI && i < info.count; i++)
    is_new |= want_where_it_ends(m, load, info.args[i], budget);
  LoopShape *shape = info.kind == NODE_LOAD ? map_get_pointer(&m->loop_variables, info.args[0]) : NULL;
  if (!shape || !is_active(m, shape)) return is_new;
  Location location = access_location(load, info.args[1]);
  if (graph_at(m->graph, location.pointer)->newest < shape->cut->relation.first_variable) {
    Node on_entry = memory_load(&m->proof->memory, shape->cut->entry.goal->sides[SIDE_TARGET].memory, location);
    is_new |= want_where_it_ends(m, load, on_entry, budget);
  }
  bool is_first = !shape->loads.count && shape->source_loop != NO_BLOCK;
  if (is_first) want_loads_of_loop(m, shape->cut);
  return want_load(m, shape, load) || is_first || is_new;
}

/* A loop that writes nothing may keep what its pointer leads to in a phi, as when it scans a string. Only a relation
 * that forgets memory can say so. */
static bool want_at_loop_variable(Matcher *m, const Inst *load, Node value) {
  if (graph_kind(m->graph, value) != NODE_LOAD || !m->proof->memory.longest_walk) return false;
  LoopShape *shape = map_get_pointer(&m->loop_variables, graph_arg(m->graph, value, 1));
  if (!shape || shape->source_loop == NO_BLOCK || shape->forgets_memory || !is_active(m, shape) ||
      m->proof->given.slices[SIDE_SOURCE].count)
    return false;
  bool has_loaded_phi = false;
  for (const Inst *phi = shape->at[SIDE_TARGET]->parent->insts; phi->opcode == INST_PHI; phi++)
    for (uint32_t i = 0; phi->type == load->type && i < phi->operand_count; i++) {
      const Inst *incoming =
          phi->operands[i]->kind == OPERAND_REGISTER ? m->definitions[SIDE_TARGET][phi->operands[i]->reg] : NULL;
      has_loaded_phi |= incoming && incoming->opcode == INST_LOAD;
    }
  if (!has_loaded_phi || cfg_in_loop(m->proof->cfgs[SIDE_SOURCE], load->parent->index, shape->source_loop))
    return false;
  shape->forgets_memory = true;
  return want_load(m, shape, load);
}

bool loops_note_lone_load(Matcher *m, const Inst *load, Node value) {
  uint32_t budget = 64;
  if (want_at_loop_variable(m, load, value)) return true;
  return want_where_it_ends(m, load, value, &budget);
}
