/* The part of the graph, and the facts, that a query is shown. */
#pragma once

#include "validator/matcher/mentions.h"

typedef enum {
  WINDOW_DIFFERENCE, /* the operations that only one side has; no facts */
  WINDOW_NEAR,       /* a little of what they share, and the facts about that */
  WINDOW_FAR,        /* more, and the facts about those facts */
} WindowSize;

typedef struct {
  Arena *arena;
  Graph *graph;
  Lemmas *lemmas;
  const Fact *facts;
  Claim claim;
  Map sides;               /* by node: a bit for each side whose part of the claim reaches it */
  NodeVec own[SIDE_COUNT]; /* the nodes that one side alone reaches, from the top down */
  Map seen;
  NodeVec nodes;  /* those that the query mentions */
  NodeVec leaves; /* those of them that it does not look into */
  Map assumed;
} QueryWindow;

QueryWindow window_new(Arena *arena, Lemmas *lemmas, const Fact *facts, Claim claim);
bool window_has(const QueryWindow *window, Node node, Side side);

/* Adds to the query. The sizes have to come in order. */
void window_extend(QueryWindow *window, FactIndex *index, WindowSize size, RegionQuery *query);

/* The merge whose cases are likeliest to tell more about the window's nodes, or NULL. */
const Merge *window_best_merge(QueryWindow *window, FactIndex *index);
