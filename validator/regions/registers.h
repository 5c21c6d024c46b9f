/* The node in each register: a radix tree whose copies share what they have not changed. A zeroed one is empty. */
#pragma once

#include "validator/regions/graph.h"

typedef struct RegisterPage RegisterPage;

typedef struct {
  RegisterPage *root;
  uint32_t levels;
  const void *owner; /* it may change the pages that it has made; a copy needs an owner of its own */
} Registers;

Registers registers_new(uint32_t count, const void *owner);
Node registers_get(const Registers *registers, uint32_t reg);
void registers_set(Arena *arena, Registers *registers, uint32_t reg, Node node);

typedef VEC(uint32_t) RegisterList;

/* Adds the registers in which `a` has a node and `b` has another or none. It passes over the pages that they share. */
void registers_changed(Arena *arena, const Registers *a, const Registers *b, RegisterList *list);
