/* A claim and the facts that bear on it, as a circuit over 64-bit words, along one path through the merges. */
#pragma once

#include "support/hash.h"
#include "validator/matcher/matcher.h"

enum { MOST_GATES = 400, MOST_GATE_INPUTS = 4, MOST_CONSTRAINTS = 48 };

typedef enum {
  GATE_FREE,      /* any value: a variable, a load, or an operation that is not looked into */
  GATE_FIXED,     /* a constant, or the address of an object */
  GATE_COPY,      /* of its input: a phi, a freeze, or a second load of one place */
  GATE_OPERATION, /* that of its node */
} WordGateKind;

typedef struct {
  Node node;
  WordGateKind kind;
  uint32_t width;
  uint32_t inputs[MOST_GATE_INPUTS]; /* gates */
  uint64_t value;
  uint8_t sides; /* a bit for each part of the claim that reaches it */
  bool is_visited;
} WordGate;

struct Cone {
  Matcher *matcher;
  const Fact *facts;
  Random random;

  WordGate gates[MOST_GATES]; /* those of the claim come first */
  uint32_t count, claim_count;
  uint32_t roots[SIDE_COUNT];
  uint32_t constraints[MOST_CONSTRAINTS]; /* gates that have to be true */
  uint32_t constraint_count;

  Map gate_of;                  /* by node, plus one */
  Map loads;                    /* by pointer: the gate of the first load, plus one */
  Map arms;                     /* by merge: the arm that is taken, plus one */
  Map path;                     /* by fact: whether it lies on such an arm, and whether it has been used */
  VEC(const Fact *) conditions; /* those that led to the arms */
  bool prefers_hard_arms;
};

/* Takes arms at random. False if the claim rests on something that a circuit cannot hold, such as a float or undef. */
bool cone_build(Cone *c, const Fact *facts, Claim claim);
