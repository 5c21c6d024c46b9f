#include "validator/fuzz/board.h"

#include <sys/mman.h>

#include "support/hash.h"

enum { SLOTS = 1 << 18, LONGEST_PROBE = 64 };

typedef struct {
  _Atomic uint64_t key; /* 0 while it is free */
  _Atomic uint32_t marks;
} BoardSlot;

struct Board {
  FuzzCounts counts;
  BoardSlot slots[SLOTS];
};

Board *board_new(void) {
  Board *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return board == MAP_FAILED ? NULL : board;
}

FuzzCounts *board_counts(Board *board) { return &board->counts; }

uint64_t board_changed(Board *board) {
  uint64_t sum = 0;
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    sum += board->counts.verdicts[verdict];
  return sum;
}

static BoardSlot *find_slot(Board *board, uint64_t key, bool claims) {
  key = hash_mix(key) | 1;
  for (uint64_t probe = 0; probe < LONGEST_PROBE; probe++) {
    BoardSlot *slot = &board->slots[((key >> 1) + probe) % SLOTS];
    uint64_t found = slot->key;
    if (!found && !claims) return NULL;
    if (!found && atomic_compare_exchange_strong(&slot->key, &found, key)) return slot;
    if (found == key) return slot;
  }
  return NULL;
}

uint32_t board_marks(Board *board, uint64_t key) {
  BoardSlot *slot = find_slot(board, key, false);
  return slot ? slot->marks : 0;
}

uint32_t board_mark(Board *board, uint64_t key) {
  BoardSlot *slot = find_slot(board, key, true);
  return slot ? slot->marks++ : 0;
}
