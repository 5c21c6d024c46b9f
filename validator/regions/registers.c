#include "validator/regions/registers.h"

enum { PAGE_BITS = 4, PAGE_SIZE = 1 << PAGE_BITS };

struct RegisterPage {
  const void *owner;
  union {
    RegisterPage *pages[PAGE_SIZE];
    Node nodes[PAGE_SIZE];
  };
};

Registers registers_new(uint32_t count, const void *owner) {
  Registers registers = {.levels = 1, .owner = owner};
  while ((uint64_t)count >> PAGE_BITS * registers.levels)
    registers.levels++;
  return registers;
}

static uint32_t slot(uint32_t reg, uint32_t level) { return reg >> PAGE_BITS * level & (PAGE_SIZE - 1); }

Node registers_get(const Registers *registers, uint32_t reg) {
  const RegisterPage *page = registers->root;
  for (uint32_t level = registers->levels - 1; page && level; level--)
    page = page->pages[slot(reg, level)];
  return page ? page->nodes[slot(reg, 0)] : NO_NODE;
}

void registers_set(Arena *arena, Registers *registers, uint32_t reg, Node node) {
  RegisterPage **place = &registers->root;
  for (uint32_t level = registers->levels - 1;; level--) {
    if (!*place || (*place)->owner != registers->owner) {
      *place = *place ? arena_copy(arena, *place, sizeof **place) : ARENA_NEW(arena, RegisterPage);
      (*place)->owner = registers->owner;
    }
    if (!level) break;
    place = &(*place)->pages[slot(reg, level)];
  }
  (*place)->nodes[slot(reg, 0)] = node;
}

static void compare(Arena *arena, const RegisterPage *a, const RegisterPage *b, uint32_t level, uint32_t first,
                    RegisterList *list) {
  for (uint32_t i = 0; a && a != b && i < PAGE_SIZE; i++)
    if (level)
      compare(arena, a->pages[i], b ? b->pages[i] : NULL, level - 1, (first + i) << PAGE_BITS, list);
    else if (a->nodes[i] && (!b || a->nodes[i] != b->nodes[i]))
      VEC_PUSH(arena, list, first + i);
}

void registers_changed(Arena *arena, const Registers *a, const Registers *b, RegisterList *list) {
  compare(arena, a->root, b->root, a->levels - 1, 0, list);
}
