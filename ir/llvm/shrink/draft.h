/* What the files of this folder share. */
#pragma once

#include "ir/llvm/loaded.h"
#include "ir/llvm/shrink/shrink.h"

typedef VEC(LLVMValueRef) Values;

/* A module that is being edited. It may be invalid meanwhile. */
typedef struct {
  Arena *arena;
  LLVMModuleRef module;
  LLVMValueRef function;
  LLVMBuilderRef builder;
  Map unused; /* the instructions that had no use to begin with; they may matter for their UB */
} DraftModule;

/* draft.c */
bool draft_open(Arena *arena, IrText text, DraftModule *draft);
void draft_discard(DraftModule *draft);
/* Discards it, and gives its text without what the edits left unused or unreachable; NULL if it is invalid. */
const char *draft_close(Arena *arena, DraftModule *draft);
Values draft_instructions(Arena *arena, LLVMValueRef function);
void draft_replace(LLVMValueRef inst, LLVMValueRef value); /* and erases it; `value` is NULL if nothing uses it */
/* Gives the function another type. Parameters that are not in `values` must be unused; any instruction there becomes
 * a parameter. */
void draft_retype(DraftModule *draft, LLVMTypeRef result, Values values);

/* blocks.c: removes unreachable blocks and the phis' entries for lost edges, and merges straight runs of blocks. */
void draft_tidy_blocks(DraftModule *draft, LLVMValueRef function);

/* match.c. Instructions of the two sides that play the same part. */
typedef struct {
  LLVMValueRef values[SIDE_COUNT];
  bool alike;     /* the same operation, with the same constants */
  bool justifies; /* it may be what makes a change next to it right */
} MatchedInsts;
typedef VEC(MatchedInsts) Places;
/* In the source's order. */
Places match_instructions(Arena *arena, const DraftModule *drafts);

/* drop_flags.c and narrow.c edit the text, and leave it to the parser to refuse nonsense. They give the number of
 * places, and with a `cut.count` above 0 they replace the texts. */
uint32_t cut_words(Arena *arena, IrText *text, Reduction cut);
uint32_t cut_lanes(Arena *arena, IrText *texts, Reduction cut);
uint32_t cut_widths(Arena *arena, IrText *texts, Reduction cut);

static inline uint32_t cut_sides(Reduction cut) { return cut.mode == CUT_JOINTLY ? SIDE_COUNT : 1; }
static inline bool cut_covers(Reduction cut, uint32_t place) {
  return place >= cut.first && place - cut.first < cut.count;
}

/* tokens.c: the length of the name, number, string, comment or single character that `text` starts with. */
size_t token_length(const char *text);
bool token_is_among(const char *token, size_t length, const char *words); /* " each between blanks " */
size_t token_bracket_length(const char *text);                            /* of the "(...)" that it starts with, or 0 */
