/* The value graph that both functions share. Nodes are hash-consed, so the same computation on either side is one node,
 * and comparing it costs nothing. The graph gives instructions no meaning: only query.c does, by handing them to
 * ir/sem/.
 *
 * A node stands for an LLVM value, poison and undef included, or for the contents of all memory. Variables are
 * mathematical ones: they are never assigned, and a proof holds for all their values. */
#pragma once

#include "ir/ir.h"
#include "support/map.h"
#include "support/vec.h"

typedef uint32_t Node;
typedef VEC(Node) NodeVec;
enum { NO_NODE = 0 };

typedef struct Fact Fact;

typedef enum {
  NODE_CONSTANT,
  NODE_GLOBAL,    /* its address */
  NODE_ALLOCA,    /* the address of an alloca, and of its partner on the other side */
  NODE_VARIABLE,  /* a value or a memory of which only the facts say anything */
  NODE_OPERATION, /* an instruction without side effects, on its arguments */
  NODE_PHI,       /* the argument for the path by which its merge was reached */
  NODE_LOAD,      /* memory, pointer: the value that lies there */

  /* Memories. The first argument is the memory before. */
  NODE_STORE,   /* pointer, value */
  NODE_KILL,    /* pointer: its alloca is dead. Without a pointer, all allocas are */
  NODE_CLOBBER, /* the pointers that a call may write through. For a fill or a copy: its first two arguments */
  NODE_HOLDS,   /* pointer, value: the memory before, in which a load with this tag is UB or finds that value */
} NodeKind;

/* Where paths have joined. `fact` says so, and the facts of the arm that was taken hold too. */
typedef struct {
  uint32_t id, count;
  const Fact **arms;
  const Fact *fact;
} Merge;

typedef struct {
  NodeKind kind;
  const Type *type; /* NULL for a memory */
  uint32_t count;
  const Node *args;
  uint32_t shape; /* of an operation: all that its instruction says, but for operands and `flags`. Of an alloca: the
                     logarithm of its alignment. Of a store: whether it is aligned to its size. Of a clobber: whether it
                     may write undef. Of the memory of a cut: its MemoryUndef */
  Flags flags;    /* those that an instruction may lose */
  union {
    const Operand *operand; /* constant, global */
    const Inst *inst;       /* operation, alloca, clobber; the instruction that gave a variable, or NULL */
    const Merge *merge;
    const TbaaTag *tag; /* store, holds */
  };
  bool may_be_undef;  /* of a memory: in other bytes than those that were never written */
  bool is_defined;    /* neither poison nor undef */
  bool is_private;    /* it may be computed from the address of an alloca that only one side has */
  bool may_be_hidden; /* it may be based on an alloca that does not escape */
  bool has_phi;       /* among the operations that it is computed by */
  /* A bit for each tracked alloca (captures.h) that it is not based on; of a memory, that has not been captured. */
  uint32_t uncaptured;
  Node newest; /* the latest variable that it depends on */
} NodeInfo;

typedef VEC(uint64_t) WordVec;

enum { WIDEST_MADE_INTEGER = 512 };

typedef struct {
  Arena *arena;
  const Pair *pair;
  VEC(NodeInfo) nodes;
  Map interned;
  VEC(WordVec) shapes; /* those of constants and of CLASS_FUNCTION mean the same in the graph of another pair */
  Map shapes_by_hash, shapes_by_inst, constants, made_insts, attribute_insts;
  Map restricted;   /* by address and range: the variable for an `inrange` constant */
  Map unrestricted; /* by that variable: the same address without `inrange` */
  const Type *boolean, *integers[WIDEST_MADE_INTEGER + 1];
  bool constants_may_be_undef, outside_gives_undef;
  bool joins_steps; /* (x + 1) + 1 becomes x + 2, so that the counter of a later iteration is one node */
} Graph;

Graph *graph_new(Arena *arena, const Pair *pair);

/* The pair's own, if it has one. */
const Type *graph_integer_type(Graph *g, uint32_t bits);

/* The pointer is good until the next node is made. */
static inline const NodeInfo *graph_at(const Graph *g, Node node) { return &g->nodes.items[node]; }
static inline Node graph_arg(const Graph *g, Node node, uint32_t i) { return graph_at(g, node)->args[i]; }
static inline NodeKind graph_kind(const Graph *g, Node node) { return graph_at(g, node)->kind; }
static inline const Type *graph_type(const Graph *g, Node node) { return graph_at(g, node)->type; }

static inline bool graph_null_is_valid(const Graph *g, const Type *pointer) {
  return pointer->address_space || g->pair->functions[SIDE_SOURCE]->attrs.flags & FN_NULL_IS_VALID;
}

/* INST_COUNT for a node that is no operation. */
static inline Opcode graph_opcode(const Graph *g, Node node) {
  return graph_kind(g, node) == NODE_OPERATION ? graph_at(g, node)->inst->opcode : INST_COUNT;
}

/* The node with those fields. Variables, clobbers and allocas are new each time. */
Node graph_make(Graph *g, NodeInfo info);
Node graph_variable(Graph *g, const Type *type, bool may_be_undef);

/* NO_NODE for a constant that the graph does not hold, such as a vector of addresses. */
Node graph_constant(Graph *g, const Operand *operand);
Node graph_integer(Graph *g, const Type *type, uint64_t value);
Node graph_special(Graph *g, const Type *type, OperandKind kind); /* zero, undef or poison */
bool graph_is_special(const Graph *g, Node node, OperandKind kind);
bool graph_get_integer(const Graph *g, Node node, uint64_t *value); /* a constant of at most 64 bits */

Node graph_operation(Graph *g, const Inst *inst, const Node *args);

/* For a call that is not of CLASS_FUNCTION, the operands are followed by the callee, the operands of the bundles, and
 * memory. */
Node graph_operation_of(Graph *g, const Inst *inst, const NodeVec *args);
Node graph_phi(Graph *g, const Merge *merge, const Node *args);

/* Operations that no instruction of the pair need have. */
Node graph_binary(Graph *g, Opcode opcode, Node a, Node b);
Node graph_not(Graph *g, Node condition);
Node graph_compare(Graph *g, IntPredicate predicate, Node a, Node b);
Node graph_select(Graph *g, Node condition, Node if_true, Node if_false);
Node graph_cast(Graph *g, Opcode opcode, const Type *type, Node a);
Node graph_extract_element(Graph *g, Node vector, uint64_t index);
Node graph_insert_element(Graph *g, Node vector, Node element, uint64_t index);
Node graph_extract_field(Graph *g, Node aggregate, uint32_t index); /* of a struct */
Node graph_insert_field(Graph *g, Node aggregate, Node field, uint32_t index);
Node graph_step(Graph *g, Node pointer, Node bytes);                /* `getelementptr inbounds nuw i8` */
Node graph_wrapping_step(Graph *g, Node pointer, Node bytes);       /* the same without flags */
Node graph_offset(Graph *g, Node pointer, uint64_t bytes);          /* within its object */
Node graph_constant_load(Graph *g, const Type *type, Node pointer); /* from a constant with a known initialiser */

/* The value, or poison where it breaks `nonnull`, `align`, `range` or `nofpclass`. The other attributes play no part.
 */
Node graph_with_attributes(Graph *g, Node value, const ValueAttrs *attrs);
Node graph_nonnull(Graph *g, Node pointer);
static inline bool graph_is_attributes(const Graph *g, Node node) { return graph_opcode(g, node) == INST_ATTRIBUTES; }

/* The node with other arguments. */
Node graph_rebuild(Graph *g, Node node, const Node *args);

/* fold.c: the simpler node that the operation equals, or NO_NODE. */
Node graph_fold(Graph *g, const NodeInfo *operation);

/* shape.c */
uint32_t shape_of_inst(Graph *g, const Inst *inst);
uint32_t shape_of_bare_call(Graph *g, const Inst *inst); /* without the attributes of the call site */
uint32_t shape_of_type(Graph *g, const Type *type);
uint32_t shape_intern(Graph *g, const WordVec *words);
void shape_add_type(Graph *g, WordVec *words, const Type *type);
void shape_add_constant(Graph *g, WordVec *words, const Operand *operand);
Flags shape_droppable_flags(const Inst *inst);
