/* The rows of properties_test.c: each change that may be `correct`, and why. They are written from the LangRef, and not
 * from ir/llvm/properties.def. */
#pragma once

static const Freedom attribute_freedoms[] = {
    {"alwaysinline, inlinehint, noinline, cold, hot, minsize, optsize, optnone, optdebug, optforfuzzing, \"tune-cpu\", "
     "nonlazybind",
     ANY_CHANGE, ANYWHERE, "it chooses among right translations"},
    {"nomerge, noprofile, skipprofile", ANY_CHANGE, ANYWHERE, "it serves debuggers and profilers"},
    {"noext", ANY_CHANGE, ANYWHERE, "it is the same as no extension attribute"},

    {"align, captures, dead_on_return, dead_on_unwind, dereferenceable, dereferenceable_or_null, initializes, noalias, "
     "nofpclass, nonnull, noundef, range, readnone, readonly, returned, writable, writeonly, allocalign, allocptr",
     DROP, ANYWHERE, "Parameter Attributes: optimisation attributes can be freely dropped"},
    {"memory, mustprogress, nocallback, nocreateundeforpoison, nofree, norecurse, noreturn, nosync, nounwind, "
     "willreturn, "
     "speculatable, nodivergencesource, vscale_range, allockind, allocsize, \"alloc-family\", builtin",
     DROP, ANYWHERE, "it is a promise, and the target makes fewer"},
    {"\"min-legal-vector-width\"", DROP, FUNCTIONS | INLINED, "without it, every width is legal"},

    {"convergent, noduplicate, nobuiltin, strictfp, \"no-builtin-memset\", returns_twice", ADD, ANYWHERE,
     "it only keeps passes from some changes"},
    {"noimplicitfloat, noredzone, uwtable", ADD, FUNCTIONS, "it only keeps the code generator from some choices"},
    {"speculative_load_hardening, ssp, sspstrong, sspreq", ADD, FUNCTIONS, "hardening changes no defined execution"},

    {"convergent", DROP, DEFINITION | PAIR | INLINED, "the body makes no convergent call"},
    {"convergent", DROP, CALL | INTRINSIC, "the callee is known, and is not convergent"},
    {"mustprogress", ADD, DEFINITION | PAIR, "the body has no loop, and a callee that lacks it need not make progress"},
    {"nobuiltin", DROP, CALL | INTRINSIC | INLINED, "LLVM knows no library function of that name"},
    {"writable", ADD, DEFINITION | PAIR | INTRINSIC, "it means nothing without dereferenceable"},
    {"null_pointer_is_valid, \"no-builtin-memset\"", ANY_CHANGE, CALLS,
     "it speaks of a body, and LLVM does not look for it on a call"},
    {"null_pointer_is_valid", DROP, DECLARATIONS, "it speaks of a body, and there is none"},
    {"\"alloc-family\"", ANY_CHANGE, CALLS, "it means nothing without allockind"},

    {"alignstack, fn_ret_thunk_extern, hybrid_patchable, nocf_check, noredzone, shadowcallstack, ssp, sspstrong, "
     "sspreq, "
     "uwtable, \"probe-stack\", noduplicate",
     DROP, INLINED, "it speaks of the callee's entry, frame or call, which are gone"},

    {"captures, dead_on_unwind, mustprogress, noalias, nocallback, nocreateundeforpoison, nofree, norecurse, nosync, "
     "nounwind, willreturn, writeonly",
     ADD | ALTER, INTRINSIC, "it is true of memset"},
    {"memory", ALTER, INTRINSIC, "memset breaks the first form too, unless it does nothing"},
    {"alignstack, inreg, nest, swiftasync, swiftself", ANY_CHANGE, INTRINSIC,
     "an intrinsic is not passed its arguments by an ABI"},
    {"allocptr, builtin, noduplicate, returns_twice, strictfp", ANY_CHANGE, INTRINSIC,
     "memset does what it does regardless"},
};

static const Freedom metadata_freedoms[] = {
    {"dbg, DIAssignID", ANY_CHANGE, ANYWHERE, "it is debug information"},
    {"prof, memprof, callsite, unpredictable, section_prefix", ANY_CHANGE, ANYWHERE,
     "it is an estimate of frequencies"},
    {"annotation", ANY_CHANGE, ANYWHERE, "it does not affect the semantics of the program"},
    {"nontemporal, make.implicit", ANY_CHANGE, INSTRUCTIONS, "it chooses among right translations"},
    {"nosanitize, alloc_token, callee_type, pcsections", ANY_CHANGE, INSTRUCTIONS,
     "it is for instrumentation and tools"},

    {"range, nonnull, noundef, align, dereferenceable, dereferenceable_or_null, invariant.load, invariant.group, tbaa, "
     "tbaa.struct, alias.scope, noalias, noalias.addrspace, callees, captures, llvm.loop, "
     "llvm.mem.parallel_loop_access, "
     "irr_loop, coro.outside.frame",
     DROP, INSTRUCTIONS, "it is a promise, and the target makes fewer"},
    {"fpmath, mmra", DROP, INSTRUCTIONS, "it is a licence, and the target takes fewer"},
    {"callback", DROP, FUNCTIONS | VARIABLE | EXTERN, "it is a promise, and the target makes fewer"},

    {"invariant.load, invariant.group, noundef", ALTER, INSTRUCTIONS, "the node's contents are not read"},
    {"alias.scope, noalias", ALTER, INSTRUCTIONS, "the first form already keeps the two accesses apart"},
    {"llvm.access.group", ANY_CHANGE, INSTRUCTIONS, "it means nothing without llvm.loop.parallel_accesses"},
    {"alias.scope, noalias, tbaa.struct", ANY_CHANGE, BRANCH | ARITHMETIC | ALLOCA,
     "the instruction accesses no memory"},
    {"invariant.load, noundef", ADD, STORE | BRANCH | ARITHMETIC | ALLOCA | INDIRECT, "it is defined for loads alone"},
    {"callees", ANY_CHANGE, INSTRUCTIONS & ~CALLS, "it is defined for calls alone"},
    {"llvm.loop", ADD, INSTRUCTIONS & ~BRANCH, "it is defined for a loop's latch alone"},
    {"fpmath", ANY_CHANGE, LOAD | INDIRECT, "the instruction computes nothing that could be less exact"},
};

static const Freedom field_freedoms[] = {
    {"unnamed_addr", DROP, ANYWHERE, "it is a promise, and the target makes fewer"},
    {"unnamed_addr", ADD | ALTER, VARIABLE, "only constants and functions are merged"},
    {"unnamed_addr", ADD, PAIR, "nothing in the module takes the address"},
    {"dso_local", DROP, DECLARATION | EXTERN, "on a declaration it is a promise"},
    {"align", ADD, DEFINITION | PAIR | VARIABLE | CONSTANT,
     "the only definition may be aligned better, outside a section"},
    {"align", DROP | ALTER, DECLARATION | EXTERN, "on a declaration it is a promise, and the target's is weaker"},
    {"personality", ADD | DROP, DEFINITION | PAIR, "the function has no landing pad"},
    {"tail", ADD | DROP, CALL, "the caller has no alloca"},
    {"musttail", ADD, CALL, "the caller has no alloca, and the verifier has checked the rest"},
    {"triple, layout", ADD, MODULE, "the source leaves it open, and nothing here depends on it"},
    {"source_filename, ident", ANY_CHANGE, MODULE, "it only describes the object file"},
    {"used", ADD, MODULE, "it only keeps a symbol that could be dropped"},
};

static const Freedom linkage_freedoms[] = {
    {"private internal, internal private", ALTER, ANYWHERE, "they differ only in the object file's local symbols"},
    {"linkonce weak, linkonce_odr weak_odr", ALTER, ANYWHERE, "a definition that could be discarded is kept"},
    {"available_externally declared", ALTER, ANYWHERE, "to the linker it is a declaration already"},
};
