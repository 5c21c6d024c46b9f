/* Calls, and the other instructions that are events. */
#pragma once

#include "ir/sem/call/event.h"

Value sem_call(Exec *x, const Inst *inst, Value *args);
Value sem_va_arg(Exec *x, const Inst *inst, const Value *args); /* variadic.c */

/* The call as an unknown one, made only where `enabled` holds. `approximate` is as in Event. */
Value call_unknown(Exec *x, const Inst *inst, const Value *args, Term enabled, const char *approximate);

/* The event that call_unknown() runs. The UB of making it has been added. */
Event call_event(Exec *x, const Inst *inst, const Value *args, Term enabled, const char *approximate);

/* Adds the UB of having these HIDDEN_ effects, where only the target's memory(...) rules them out. */
void call_touch_hidden_memory(Exec *x, uint32_t effects);

/* site.c: adds the UB of a target's call whose ABI attributes are not its callee's. */
void call_require_callee_abi(Exec *x, const Inst *inst);
/* Whether two calls that are alike differ in a way that may matter, and that nothing here can judge. */
bool call_site_differs(const Event *before, const Event *after);
/* LangRef, 'nsz': a zero that the call is given may have either sign. */
bool call_may_flip_zeros(const Inst *call);

/* The attributes of an argument, by the call site and by the declaration. */
uint32_t call_argument_flags(const Call *call, uint32_t argument);

/* call_attrs.c */
CallAttrs call_attrs_none(Exec *x, uint32_t count);
CallAttrs call_attrs_of(Exec *x, const Inst *call);

/* `own`, and for the target what all of the source's calls of that callee promise. */
CallAttrs call_attrs_in_force(Exec *x, const Inst *call, CallAttrs own);

/* What all of the source's calls of that callee promise, or NULL if it makes none. */
const CallAttrs *call_attrs_in_source(Exec *x, const Inst *call);

/* Adds what the declaration promises, for an indirect call that turns out to reach it. */
CallAttrs call_attrs_with(Exec *x, CallAttrs promises, const Function *callee);

/* Whether `wide` allows all that `narrow` does. */
bool call_attrs_cover(const CallAttrs *wide, const CallAttrs *narrow);

bool promises_same_initializes(const ValueAttrs *claimed, const ValueAttrs *given);
bool promises_more_of_allocator(const FunctionAttrs *claimed, const FunctionAttrs *given);

/* Whether both sides define the function exactly and with one type, so that it is a pair of its own. */
bool promises_are_checked_apart(const Global *callee);

/* The flags of a declaration of the call's callee, without those that it gains and that a cycle could justify. */
uint32_t promises_usable_flags(const Call *call, const Function *callee);

/* The declarations whose attributes hold for the call: its own side's, and maybe the other's. Ends with NULL. */
void call_attrs_declarations(Side side, const Inst *call, const Function *declarations[3]);

/* The parameter attributes of those declarations that apply to the value of an argument. Gives how many there are. */
uint32_t call_attrs_of_parameter(Side side, const Inst *call, uint32_t index, bool inlined, ValueAttrs attrs[2]);

/* inline_body.c: whether the callee's body is to be run, and running it. */
bool call_is_inlined(Exec *x, const Inst *inst);
Value call_inline(Exec *x, const Inst *inst, const Value *args);
Value call_copy_byval(Exec *x, const ValueAttrs *attrs, Value pointer);

/* Ends the lives of the stack blocks from local `first` on. */
void call_end_frame(Exec *x, uint32_t first);

/* allocation.c: false if the call is not one that it models. */
bool call_allocator(Exec *x, const Inst *inst, const Value *args, Value *result);

/* What malloc gives, for a library function that returns a new block. */
Value call_malloc(Exec *x, const Inst *inst, Term size);

/* library/: false if the call is not one that it models. */
bool call_library(Exec *x, const Inst *inst, const Value *args, Value *result);

/* The library function that the call may be taken for, or NULL. */
const char *call_library_name(const Exec *x, const Inst *inst);

/* ordered.c: whether a load or store through that pointer is an event, and running such an access or a fence. */
bool sem_is_ordered(Exec *x, const Inst *inst, Value pointer);
Value sem_ordered_access(Exec *x, const Inst *inst, const Value *args);

/* For other volatile operations: the pointer as their event shows it, which is null for a private local, and running
 * an event that is no call. */
Value sem_volatile_pointer(Exec *x, Value pointer);
Value sem_access_event(Exec *x, Event event, bool may_stop);

/* Adds the UB of a volatile operation through that pointer against what the target newly promises. */
void sem_volatile_call_attrs(Exec *x, Value pointer);
