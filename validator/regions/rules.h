/* Rules like those of facts.h, which know something of LLVM's instructions. */
#pragma once

#include "validator/regions/facts.h"

/* calls.c: the same call, where the target's attributes follow from the source's or from the facts. */
bool lemma_by_call_attributes(Lemmas *l, const Fact *facts, Claim claim);

/* What an argument has to be for the source's call to be defined. */
ValueAttrs call_argument_guarantees(const Graph *g, const Inst *call, uint32_t index);

/* poison.c: an operation that makes no poison of its own, on arguments that are known to be defined. */
bool lemma_by_operands(Lemmas *l, const Fact *facts, Claim claim);
bool operation_keeps_defined(const Graph *g, Node node);

/* The target's node is defined, since it is known to refine one that is. */
bool lemma_by_refinement(Lemmas *l, const Fact *facts, Node source, Node target);

/* The claim is that a condition is true, and it is known to refine `known`, which is. */
bool lemma_by_true_condition(Lemmas *l, const Fact *facts, Claim claim, Node known);

/* The pointer, if the node is the `inttoptr` of all of its `ptrtoint`; otherwise NO_NODE. */
Node operation_round_trip(const Graph *g, const Fact *facts, Node node);

/* The target's pointer is such a round trip of one that is known to refine the source's. */
bool lemma_by_round_trip(Lemmas *l, const Fact *facts, Claim claim);

/* reassociation.c: the same operands of one associative and commutative operation, in another order. */
bool lemma_by_reassociation(Lemmas *l, const Fact *facts, Claim claim);
bool operation_is_associative(const Graph *g, Node node);

/* Records what follows for the arguments of a node that is known to be defined. */
void lemma_spread_definition(Lemmas *l, const Fact *facts, Node node);
