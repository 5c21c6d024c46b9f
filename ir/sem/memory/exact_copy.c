/* With World.exact_copies, a store of what a load in the same block found is a copy of those bytes: poison stays in its
 * own byte, and a pointer stays a pointer. LLVM relies on that where it turns a short memcpy into such a pair. */
#include "ir/sem/memory/access.h"
#include "ir/sem/run.h"

typedef struct {
  const Inst *load;
  const Frame *frame;
  PlaceVec places;
  State state;
} Loaded;

static bool is_plain(const Inst *load) {
  const ValueAttrs *promises = load->result;
  bool whole_bytes = load->type->kind <= TYPE_VECTOR && type_scalar(load->type)->bits % 8 == 0;
  return whole_bytes && !promises->flags && !promises->align && !promises->nofpclass && !promises->range_metadata.count;
}

void exact_copy_note_load(Exec *x, const PlaceVec *places) {
  const Inst *load = x->run->inst;
  if (!x->world->exact_copies || load->opcode != INST_LOAD || !is_plain(load)) return;
  Loaded loaded = {load, x->run->frame, *places, state_snapshot(x)};
  map_put_pointer(x->arena, &x->run->loaded, load->reg, arena_copy(x->arena, &loaded, sizeof loaded));
}

bool exact_copy_store(Exec *x, const PlaceVec *places) {
  const Inst *store = x->run->inst;
  if (store->opcode != INST_STORE || store->operands[0]->kind != OPERAND_REGISTER) return false;
  const Loaded *loaded = map_get_pointer(&x->run->loaded, store->operands[0]->reg);
  if (!loaded || loaded->frame != x->run->frame || loaded->load->parent != store->parent) return false;
  bulk_copy_from(x, places, &loaded->places, &loaded->state, access_bytes(x, loaded->load->type->store_size));
  return true;
}
