/* The goals that are still open, in the order of the target's blocks. A goal waits wherever an earlier one may still
 * come to the same place, so that paths are merged as soon as they meet. */
#include "support/util.h"
#include "validator/matcher/matcher.h"

/* A back edge comes after all of its loop, and those of inner loops first. */
static void set_order(const Matcher *m, Task *task) {
  const Inst *source = task->goal->sides[SIDE_SOURCE].at, *target = task->goal->sides[SIDE_TARGET].at;
  const CfgBlock *block = &m->proof->cfgs[SIDE_TARGET]->blocks[target->parent->index];
  task->order[0] = task->comes_back ? (uint64_t)(2 * (block->position + block->loop_size) - 1) << 32 | ~block->position
                                    : (uint64_t)(2 * block->position) << 32 | target->reg;
  uint64_t source_position = m->proof->cfgs[SIDE_SOURCE]->blocks[source->parent->index].position;
  task->order[1] = (uint64_t)task->source_laps << 52 | source_position << 26 | source->reg;
  task->order[2] = target->reg;
}

static bool precedes(const Task *a, const Task *b) {
  for (size_t i = 0; i < COUNT_OF(a->order); i++)
    if (a->order[i] != b->order[i]) return a->order[i] < b->order[i];
  return false;
}

void queue_add(Matcher *m, Task task) {
  set_order(m, &task);
  VEC_PUSH(m->arena, &m->queue, task);
  uint32_t i = m->queue.count - 1;
  for (; i && precedes(&task, &m->queue.items[(i - 1) / 2]); i = (i - 1) / 2)
    m->queue.items[i] = m->queue.items[(i - 1) / 2];
  m->queue.items[i] = task;
}

static Task dequeue(Matcher *m) {
  Task *heap = m->queue.items, first = heap[0], last = VEC_POP(&m->queue);
  uint32_t i = 0;
  for (uint32_t child; (child = 2 * i + 1) < m->queue.count; i = child) {
    child += child + 1 < m->queue.count && precedes(&heap[child + 1], &heap[child]);
    if (!precedes(&heap[child], &last)) break;
    heap[i] = heap[child];
  }
  heap[i] = last;
  return first;
}

/* The goals in the queue stay as they are, since the search may come back to this point. */
Task queue_take(Matcher *m) {
  Task task = dequeue(m);
  GoalVec goals = {0};
  task.goal = goal_retry(m->proof, task.goal);
  VEC_PUSH(m->arena, &goals, task.goal);
  while (m->queue.count && !precedes(&task, &m->queue.items[0])) {
    Task other = dequeue(m);
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      task.at_join[side] |= other.at_join[side];
    VEC_PUSH(m->arena, &goals, goal_retry(m->proof, other.goal));
  }
  if (goals.count == 1) return task;
  task.goal = goals_merge(m->proof, &goals);
  if (!m->has_same_branches) phis_unify(m, task.goal);
  return task;
}

bool queue_must_wait(Matcher *m, Task *task) {
  if (!m->queue.count) return false;
  set_order(m, task);
  return !precedes(task, &m->queue.items[0]);
}
