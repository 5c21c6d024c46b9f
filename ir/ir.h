/* The compact IR: a pair of functions and all that they refer to, free of LLVM's types.
 * It lives in one arena and does not change after import. What the importer cannot express makes the import fail,
 * by name; nothing that has a meaning is dropped. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ir/attrs.h"
#include "ir/type.h"

typedef enum { SIDE_SOURCE, SIDE_TARGET, SIDE_COUNT } Side;

typedef struct Inst Inst;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Global Global;
typedef struct Operand Operand;

typedef enum {
  OPERAND_REGISTER,  /* a parameter or an instruction's result */
  OPERAND_BITS,      /* an integer or a float */
  OPERAND_ZERO,      /* null, zeroinitializer, token none */
  OPERAND_UNDEF,     /* of any type */
  OPERAND_POISON,    /* of any type */
  OPERAND_AGGREGATE, /* a vector, array or struct; a splat is written out */
  OPERAND_GLOBAL,    /* its address; an alias that cannot be replaced is its aliasee */
  OPERAND_EXPR,      /* a constant expression */
  OPERAND_LABEL,     /* the blockaddress of a block of this function */
  OPERAND_ASM,       /* inline assembly, as a callee */
  OPERAND_METADATA,  /* an intrinsic's argument */
} OperandKind;

struct Operand {
  OperandKind kind;
  const Type *type;
  union {
    uint32_t reg;
    const uint64_t *words;          /* least significant first */
    const Operand *const *elements; /* type->count of them */
    const Global *global;
    const Inst *expr; /* it has no register and no block */
    const Block *label;
    const char *text; /* assembly: equal only if text, constraints and flags are. Metadata: the string, or "" */
  };
};

typedef enum {
#define OPCODE(id, name) INST_##id,
#include "ir/opcodes.def"
#undef OPCODE
  INST_COUNT
} Opcode;

typedef enum {
  FLAG_NSW = 1 << 0,
  FLAG_NUW = 1 << 1, /* on getelementptr too */
  FLAG_EXACT = 1 << 2,
  FLAG_DISJOINT = 1 << 3,
  FLAG_NNEG = 1 << 4,
  FLAG_SAMESIGN = 1 << 5,
  FLAG_INBOUNDS = 1 << 6, /* comes with FLAG_NUSW */
  FLAG_NUSW = 1 << 7,
  FLAG_NNAN = 1 << 8,
  FLAG_NINF = 1 << 9,
  FLAG_NSZ = 1 << 10,
  FLAG_ARCP = 1 << 11,
  FLAG_CONTRACT = 1 << 12,
  FLAG_AFN = 1 << 13,
  FLAG_REASSOC = 1 << 14,
  FLAG_VOLATILE = 1 << 15,
  FLAG_WEAK = 1 << 16, /* cmpxchg */
  FLAG_TAIL = 1 << 17, /* musttail has it too */
  FLAG_MUSTTAIL = 1 << 18,
  FLAG_INVARIANT_LOAD = 1 << 19,  /* !invariant.load */
  FLAG_INVARIANT_GROUP = 1 << 20, /* !invariant.group */
  FLAG_LOOP_PROGRESS = 1 << 21,   /* a terminator whose !llvm.loop holds llvm.loop.mustprogress */
  FLAG_HAS_LIFETIME = 1 << 22,    /* an alloca that is given to llvm.lifetime.start */
  FLAG_FPMATH = 1 << 23,          /* !fpmath allows an inexact result */
  FLAG_CLEANUP = 1 << 24,         /* landingpad */
  FLAG_INRANGE = 1 << 25,         /* a constant getelementptr with inrange */
} Flag;
typedef uint32_t Flags;

typedef enum {
  ICMP_EQ,
  ICMP_NE,
  ICMP_UGT,
  ICMP_UGE,
  ICMP_ULT,
  ICMP_ULE,
  ICMP_SGT,
  ICMP_SGE,
  ICMP_SLT,
  ICMP_SLE
} IntPredicate;

/* An fcmp's predicate is the set of outcomes for which it is true. */
enum { FCMP_EQUAL = 1, FCMP_GREATER = 2, FCMP_LESS = 4, FCMP_UNORDERED = 8 };

/* What an INST_REQUIRE asks of its operand, in `predicate`. */
typedef enum { REQUIRE_TRUE, REQUIRE_NOT_FALSE /* true or poison */, REQUIRE_DEFINED } Requirement;

typedef enum {
  ORDER_NONE,
  ORDER_UNORDERED,
  ORDER_MONOTONIC,
  ORDER_ACQUIRE,
  ORDER_RELEASE,
  ORDER_ACQ_REL,
  ORDER_SEQ_CST
} Ordering;

/* One index of a getelementptr. */
typedef struct {
  bool is_field, scalable; /* scalable: `bytes` is a multiple of vscale */
  uint64_t bytes;          /* a field's offset, or the size by which the index is multiplied */
} GepStep;

typedef struct {
  const char *tag;
  const Operand *const *operands;
  uint32_t count;
} Bundle;

/* The attributes here are the call site's own; the callee's stand in its Function. */
typedef struct {
  const Operand *callee;
  const Function *function; /* the callee as this side declares it, if the call is direct and the types agree */
  const char *signature;    /* the function type as text, with structs written out */
  uint32_t fixed_count;     /* the arguments after these are variadic */
  uint32_t convention;      /* LLVM's number; 0 is C */
  FunctionAttrs attrs;
  const ValueAttrs *arg_attrs; /* one for each operand */
  const Bundle *bundles;
  uint32_t bundle_count;
  const Global *const *callees; /* !callees */
  uint32_t callee_count;
  /* These are texts, or NULL for none. Calls match only if the first two are equal. */
  const char *unmodelled;       /* attributes and markers that the semantics do not know; the callee gets no model */
  const char *stack_alignments; /* alignstack on the arguments and the result */
  const char *abi_mismatch;     /* how the ABI attributes differ from those of `function` */
  bool leaves_out_extensions; /* only in that the call has no ABI attribute where `function` has signext or the like */
} Call;

/* A node of the !tbaa type graph. Nodes of equal content are one node, across both sides. */
typedef struct TbaaType TbaaType;
struct TbaaType {
  const char *name;
  uint32_t count; /* a root has no field, and a scalar has its parent at offset 0 */
  const TbaaType *const *fields;
  const uint64_t *offsets;
};

/* Equal tags are one tag too. */
typedef struct {
  const TbaaType *base, *access;
  uint64_t offset;
  bool constant;
} TbaaTag;

/* One field of a copy's !tbaa.struct. */
typedef struct {
  uint64_t offset, size;
  const TbaaTag *tag; /* or NULL */
} TbaaField;

/* A scope of !alias.scope or !noalias. The numbers hold within one side. */
typedef struct {
  uint32_t id, domain;
} Scope;

typedef struct {
  const Scope *items;
  uint32_t count;
} ScopeList;

/* Operands come in LLVM's order, without blocks and callee. Otherwise:
 *   br          [condition]; blocks: then, else
 *   switch      the value, then the cases; blocks: the default, then one for each case
 *   phi         a block for each operand
 *   invoke      the arguments; blocks: normal, unwind
 *   landingpad  the clauses: a pointer is caught, an array is a filter */
struct Inst {
  Opcode opcode;
  Flags flags;
  const Type *type;
  uint32_t reg; /* every instruction has one, even a void one */
  uint32_t operand_count, block_count, index_count;
  const Operand *const *operands;
  const Block *const *blocks;
  const Block *parent;

  uint32_t predicate;     /* an IntPredicate or a set of FCMP_ outcomes */
  uint32_t ulps;          /* the bits of !fpmath's float, which are in the order of the numbers; or 0 */
  const int32_t *indices; /* shufflevector's mask, with -1 for poison; extractvalue's and insertvalue's path */
  const GepStep *steps;   /* one for each operand after the base */
  const int64_t *inrange; /* with FLAG_INRANGE: its two ends */
  const Type *allocated;  /* alloca */
  uint64_t align;         /* alloca and accesses */
  Ordering order, failure_order;
  const char *sync_scope;   /* "" is the whole system */
  const char *rmw;          /* atomicrmw's operation, as it is written */
  const ValueAttrs *result; /* never NULL: the call site's return attributes, !range, !nonnull, !noundef and so on */
  const Call *call;         /* call and invoke */
  const TbaaTag *tbaa;      /* or NULL */
  const TbaaField *tbaa_fields;
  uint32_t tbaa_field_count;
  ScopeList scopes, noalias; /* for llvm.experimental.noalias.scope.decl, `scopes` is what it declares */
};

struct Block {
  const char *name; /* without the '%'; "" if it has none */
  uint32_t index;
  const Block *original; /* after splicing: the imported block whose label now leads here; or NULL */
  const Inst *insts;     /* phis first, the terminator last */
  uint32_t inst_count;
};

typedef struct {
  const Type *type;
  ValueAttrs attrs;
} Param;

struct Function {
  const char *name;      /* without the '@' */
  const char *intrinsic; /* "llvm.ctpop" for llvm.ctpop.i8, the whole name if LLVM does not know it, or NULL */
  const char *libcall;   /* the name, if LLVM takes the declaration for that library function, or NULL */
  bool familiar;         /* it is no libcall, yet some pass may know it by its name */
  const Type *result;
  ValueAttrs result_attrs;
  const Param *params; /* parameter i is register i */
  uint32_t param_count;
  bool variadic;
  uint32_t convention;
  FunctionAttrs attrs;
  const Global *personality; /* or NULL */

  const Block *blocks; /* the entry first; NULL where the body was not imported */
  bool is_spliced;     /* ir/splice.h has made it */
  uint32_t block_count;
  uint32_t reg_count; /* instructions are numbered on from the parameters, in the order of the text */
  const void *handle; /* ir/llvm's own, for listings */
};

/* Part of an initialiser that is not plain bytes. */
typedef struct {
  uint64_t offset, size;
  const Operand *value; /* a pointer, an expression, undef, poison or an odd-sized scalar; NULL for padding */
} Patch;

typedef struct {
  const uint8_t *bytes; /* as they lie in memory; NULL if all are zero */
  const Patch *patches; /* by offset, without overlap */
  uint32_t patch_count;
} Initializer;

typedef enum {
  DEFINITION_NONE,        /* a declaration */
  DEFINITION_REPLACEABLE, /* the linker or loader may put anything in its place */
  DEFINITION_EQUIVALENT,  /* *_odr, available_externally: it may be replaced by a less optimised twin */
  DEFINITION_EXACT,
} Definition;

/* A global as one side has it. */
typedef struct {
  bool present;
  Definition definition;
  bool constant, internal, unnamed_addr, per_thread;
  bool may_be_null; /* extern_weak */
  bool sized;       /* its type has a size; a declaration's real size may be larger */
  uint64_t size;
  uint64_t align;                 /* what LLVM may assume; at least 1 */
  const Initializer *initializer; /* only of a constant whose initialiser is definitive */
  const Function *function;       /* NULL for a variable */
} GlobalSide;

/* Globals are matched by name, and private constants by content first. */
struct Global {
  const char *name;
  uint32_t index;
  const Type *type; /* of its address */
  GlobalSide sides[SIDE_COUNT];
};

typedef struct {
  const Function *functions[SIDE_COUNT];
  const Global *const *globals; /* those that either function reaches, through initialisers and imported bodies */
  uint32_t global_count;
  bool big_endian;
  uint32_t pointer_bits; /* the widest pointer that either function uses; that of address space 0 if none */
  const char *triple;
  uint32_t wchar_bytes;           /* 0 if the modules do not say */
  bool uses_vscale;               /* scalable types were given their size for `vscale` */
  bool scales_offsets, calls_sve; /* a getelementptr steps over a scalable type; an intrinsic is one of SVE's */
  uint32_t vscale;
  bool follows_llvm_23; /* nsz and `dereferenceable` have the meaning that LLVM 23 gave them */
  /* A promise that the source makes and the import left out, or NULL. Proofs stand, but the target may rely on it, so
   * a counterexample may be false. */
  const char *forgotten;
} Pair;

const char *ir_opcode_name(Opcode opcode);

/* The instruction or constant expression that gives the operand, or NULL. It takes a search through the blocks. */
const Inst *ir_definition(const Function *function, const Operand *operand);

static inline const Inst *ir_terminator(const Block *block) { return &block->insts[block->inst_count - 1]; }
