/* Smaller versions of a function, or of a pair. Whether one still fails is for the caller to find out. */
#pragma once

#include "ir/llvm/module.h"

/* A module as ir_extract() prints it, and the function that it is about. */
typedef struct {
  const char *text, *name;
} IrText;

typedef enum {
  CUT_FREELY = 1 << 0,  /* in one text */
  CUT_JOINTLY = 1 << 1, /* in two, at places that correspond */
  CUT_WITHIN = 1 << 2,  /* in one text, whose function keeps its type */
} CutMode;

typedef enum {
#define CUT(id, variants, modes, bold) CUT_##id,
#include "ir/llvm/shrink/cuts.def"
#undef CUT
  CUT_COUNT
} CutKind;

/* The places where a kind of cut applies are numbered from 0. This one is made at `count` of them. */
typedef struct {
  CutMode mode;
  CutKind kind;
  uint32_t variant, first, count;
} Reduction;

/* How many places there are. */
uint32_t ir_cut_places(const IrText *texts, Reduction cut);
/* Replaces the texts. False, and they stay, if the result would be invalid or the same. */
bool ir_cut(Arena *arena, IrText *texts, Reduction cut);

uint32_t ir_text_instructions(IrText text);

/* One module with the two functions as @src and @tgt; NULL if what they refer to cannot be shared. */
const char *ir_join(Arena *arena, IrText source, IrText target);
