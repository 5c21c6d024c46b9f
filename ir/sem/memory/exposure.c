#include "ir/sem/memory/exposure.h"

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"

static bool is_plain_call(const Inst *inst) {
  return inst->call && (!inst->call->function || !inst->call->function->intrinsic || !inst->type->lane_count);
}

/* The flows that an instruction gives to its operands, if `own` are those of its result. A pointer passes on the
 * integers that went into its address. */
static uint32_t flows_of_operands(const Inst *inst, uint32_t own) {
  if (is_plain_call(inst)) return FLOW_TO_CALLEE;
  switch (inst->opcode) {
  case INST_STORE:
  case INST_ATOMICRMW:
  case INST_CMPXCHG: return FLOW_TO_CALLEE;
  case INST_RET:
  case INST_RESUME: return FLOW_TO_CALLER;
  case INST_INTTOPTR: return own | FLOW_TO_POINTER;
  case INST_ICMP:
  case INST_LOAD: return 0;
  default: return own;
  }
}

static bool add_flows(uint8_t *flows, const Operand *const *operands, uint32_t count, uint32_t more) {
  bool grew = false;
  for (uint32_t i = 0; i < count; i++) {
    if (operands[i]->kind != OPERAND_REGISTER) continue;
    uint8_t *known = &flows[operands[i]->reg];
    grew |= (more & ~(uint32_t)*known) != 0;
    *known |= (uint8_t)more;
  }
  return grew;
}

static bool propagate(const Function *function, uint8_t *flows) {
  bool grew = false;
  for (uint32_t b = function->block_count; b--;)
    for (uint32_t i = function->blocks[b].inst_count; i--;) {
      const Inst *inst = &function->blocks[b].insts[i];
      uint32_t count = inst->opcode == INST_STORE ? 1 : inst->operand_count; /* a store does not show its address */
      grew |= add_flows(flows, inst->operands, count, flows_of_operands(inst, flows[inst->reg]));
      for (uint32_t k = 0; inst->call && k < inst->call->bundle_count; k++)
        grew |= add_flows(flows, inst->call->bundles[k].operands, inst->call->bundles[k].count, FLOW_TO_CALLEE);
    }
  return grew;
}

uint32_t exposure_flows(Exec *x, const Function *function, const Inst *inst) {
  if (!inst->parent) return FLOW_TO_CALLEE | FLOW_TO_CALLER | FLOW_TO_POINTER; /* a constant expression */
  uint8_t *flows = map_get_pointer(&x->run->caches.flows, (uintptr_t)function);
  if (!flows) {
    flows = ARENA_ARRAY(x->arena, uint8_t, function->reg_count);
    while (propagate(function, flows)) {
    }
    map_put_pointer(x->arena, &x->run->caches.flows, (uintptr_t)function, flows);
  }
  return flows[inst->reg];
}

static bool shows_address_to_callees(Exec *x, const Function *function) {
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst->opcode == INST_PTRTOINT && exposure_flows(x, function, inst) & FLOW_TO_CALLEE) return true;
  return false;
}

/* LangRef, "Pointer Aliasing Rules": a pointer is based on this one only if it is computed from the integer. The two
 * sides give callees the same integers, so if one of them makes none from an address, no callee gets the address. */
static bool can_be_cast_back(Exec *x, const Inst *inst) {
  if (x->world->survey.has_inttoptr || x->world->options.inline_mode != INLINE_NONE) return true;
  return exposure_flows(x, x->function, inst) & FLOW_TO_CALLEE &&
         shows_address_to_callees(x, x->pair->functions[1 - x->side]);
}

void exposure_note_cast(Exec *x, const Inst *inst, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  Run *run = x->run;
  Term parameters = permission_parameters(x, pointer, smt_bool(s, true));
  bool tracked = !smt_is_true(s, smt_is_zero(s, parameters));
  if (inst->opcode == INST_PTRTOINT && tracked && can_be_cast_back(x, inst)) {
    run->now.state.captured = smt_or(s, run->now.state.captured, parameters);
    run->casts_capture = true;
  }
  /* Where null can be accessed, a parameter may be a bare address. */
  PlaceVec places = (pointer_null_is_valid(x, type) ? pointer_resolve : pointer_places)(x, type, pointer);
  VEC_EACH (place, &places) {
    AddressCast cast = {*place, inst, run->now.frame, provenance_wild(s, pointer.provenance), run->trace.count};
    cast.at.when = smt_and(s, run_reached(x), place->when);
    VEC_PUSH(x->arena, &run->casts, cast);
  }
}

/* Where the bits of an integer come from. */
enum { FROM_ADDRESS = 1, FROM_OUTSIDE = 2, FROM_SEVERAL = 4 /* by arithmetic on two values that are not constants */ };

static bool combines_values(const Inst *inst) {
  if (inst->operand_count != 2 || inst->opcode == INST_PHI || inst->opcode == INST_EXTRACTELEMENT) return false;
  for (uint32_t i = 0; i < 2; i++)
    if (inst->operands[i]->kind != OPERAND_REGISTER && inst->operands[i]->kind != OPERAND_EXPR) return false;
  return inst->opcode != INST_INSERTVALUE && inst->opcode != INST_SHUFFLEVECTOR;
}

static uint32_t sources_of(Exec *x, const Operand *integer) {
  uint32_t sources = 0;
  Map seen = {0};
  VEC(const Operand *) work = {0};
  VEC_PUSH(x->arena, &work, integer);
  while (work.count) {
    const Operand *operand = VEC_POP(&work);
    const Inst *inst = ir_definition(x->function, operand);
    if (!inst && operand->kind != OPERAND_BITS && operand->kind != OPERAND_ZERO) sources |= FROM_OUTSIDE;
    if (!inst || map_get(&seen, (uintptr_t)inst)) continue;
    map_put(x->arena, &seen, (uintptr_t)inst, 1);
    if (inst->opcode == INST_PTRTOINT || inst->opcode == INST_PTRTOADDR) {
      sources |= FROM_ADDRESS;
    } else if (inst->call || inst->order || inst->opcode == INST_LOAD || inst->opcode == INST_VA_ARG) {
      sources |= FROM_OUTSIDE;
    } else {
      if (combines_values(inst)) sources |= FROM_SEVERAL;
      for (uint32_t i = inst->opcode == INST_SELECT; i < inst->operand_count; i++)
        VEC_PUSH(x->arena, &work, inst->operands[i]);
    }
  }
  return sources;
}

bool exposure_mixes_values(Exec *x, const Inst *inst) { return sources_of(x, inst->operands[0]) & FROM_SEVERAL; }

static Term is_global(Exec *x, Term block) {
  Term any = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < x->pair->global_count; i++)
    any = smt_or(x->smt, any,
                 smt_eq(x->smt, block, smt_const(x->smt, BLOCK_BITS, block_of_global(x->world, x->pair->globals[i]))));
  return any;
}

/* LangRef, "Pointer Aliasing Rules": the result is based on the pointers that went into the integer. A constant has
 * none, and reaches only memory that LLVM has not allocated. */
void exposure_flag_spurious_integer(Exec *x, const Inst *inst, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  Term bare = pointer_is_bare_address(x, type, pointer);
  if (x->side != SIDE_SOURCE || smt_is_false(s, bare)) return;
  uint32_t sources = sources_of(x, inst->operands[0]);
  if (sources & FROM_OUTSIDE) return;
  Term address = smt_trunc(s, pointer.bits, type->index_bits);
  Place owner = {.block = external_owner(x->world, address, type), .local = NO_LOCAL};
  Term base = smt_trunc(s, external_base(x->world, owner.block, type), type->index_bits);
  Term size = smt_trunc(s, external_size(x->world, owner.block, type), type->index_bits);
  Term foreign = sources & FROM_ADDRESS ? smt_not(s, exposure_of_block(x->run, &owner)) : is_global(x, owner.block);
  exec_approximate_if(x, smt_and(s, smt_and(s, bare, foreign), smt_ult(s, smt_sub(s, address, base), size)),
                      "which objects an integer can point to");
}

Term exposure_of_block(const Run *run, const Place *place) {
  Smt *s = run->exec.smt;
  Term exposed = smt_bool(s, false);
  VEC_EACH (cast, &run->casts)
    if (cast->inst->opcode == INST_PTRTOINT && cast->at.local == NO_LOCAL)
      exposed = smt_or(s, exposed, smt_and(s, cast->at.when, smt_eq(s, cast->at.block, place->block)));
  return exposed;
}
