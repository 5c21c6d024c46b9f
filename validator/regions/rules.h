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

/* reassociation.c: the same operands of one associative and commutative operation, in another order. */
bool lemma_by_reassociation(Lemmas *l, const Fact *facts, Claim claim);
bool operation_is_associative(const Graph *g, Node node);

/* Records what follows for the arguments of a node that is known to be defined. */
void lemma_spread_definition(Lemmas *l, const Fact *facts, Node node);
