/* The work. A unit is what is read at once, such as a pair of files. Opening it gives a batch of items, each of which
 * is checked on its own, in whichever worker is free, and yields any number of findings.
 * Several workers may open one unit, so opening must give the same items each time. */
#pragma once

#include "support/map.h"
#include "validator/options/options.h"

typedef struct Outlet Outlet;
typedef struct Unit Unit;
typedef struct Batch Batch;
typedef struct Item Item;

struct Unit {
  const char *file;
  const char *target_file; /* or NULL */
  /* Fills `batch`, or gives the error, such as "file:line:column: message". NULL if all went well. */
  const char *(*open)(Batch *batch, Outlet *outlet);
  void *data;
  uint32_t run_line; /* the number of the RUN line that it stands for, or 0 */
};
typedef VEC(Unit) Units;

struct Item {
  const char *name; /* a crash or an overrun is reported under it */
  IrHandle source, target;
  /* NULL stands for item_check_pair(). `arena` is released afterwards. It starts with --timeout and some grace. */
  void (*check)(Arena *arena, Batch *batch, const Item *item, Outlet *outlet);
  void *data;
  /* With the options and the surroundings of the two functions, it says when a sweep may reuse the findings. An item
   * with a `check` of its own and no salt is always checked again. */
  const char *salt;
  const char *steps_salt; /* the same for findings that have `read_steps`; NULL if those are never reused */
  /* A change outside the function's code that could not be confirmed, or NULL. It turns `correct` and `bounded` into
   * `unknown`, and the findings are never reused. */
  const char *unconfirmed_change;
};

struct Batch {
  const Options *options;
  const Unit *unit;
  Arena arena; /* released with the batch, like `modules` */
  VEC(IrModule *) modules;
  IrModule *ends[SIDE_COUNT]; /* the two whose symbols are compared, or NULL */
  VEC(Item) items;
  Map relations; /* between its modules; see related.c */
  Texts notes;   /* for standard error: "@f is only in a.ll" */
  /* A pass of the pipeline that changes behaviour on purpose, or NULL. A failure that may be its work is `unknown`. */
  const char *lowering_pass;
  const char *command; /* of opt or clang, that makes the targets; or NULL */
};

typedef struct {
  const char *function;    /* NULL for the item's name */
  Result result;           /* texts may be NULL here; outlet_send() releases the counterexample */
  IrHandle source, target; /* what a failure is stored with; they are zero for one that is not a function's */
  const char *pass;        /* the guilty pass, between `source` and `target`, or the one that blocked the proof */
  const char *origin;      /* "file.c:12", or NULL */
  bool crashed;            /* a worker, a pass or opt did */
  bool departure;          /* for `bounded`: a step fails by one of LLVM's known departures from the LangRef */
  bool read_steps;         /* it depends on the IR between the passes, and not just on the two ends */
} Finding;

void outlet_send(Outlet *outlet, Finding finding);
/* Gives the worker `seconds` and some grace from now. Should it die or overrun, `pass` is named; it may be NULL. */
void outlet_step(Outlet *outlet, const char *pass, double seconds);

/* Reads a file into one of the batch's modules. */
IrModule *batch_read(Batch *batch, const char *path, const char **error);
IrModule *batch_parse(Batch *batch, const IrInput *input, const char **error);
bool func_names(const char *option, const char *function);  /* with or without '@', or demangled */
bool batch_wants(const Batch *batch, const char *function); /* by --func */
void batch_match_by_name(Batch *batch, IrModule *source, IrModule *target);
void batch_match_by_suffix(Batch *batch, IrModule *module); /* @src with @tgt, @src_X with @tgt_X */
void batch_free(Batch *batch);

/* Opens two files, or one that has @src and @tgt. */
const char *unit_open_pair(Batch *batch, Outlet *outlet);
void item_check_pair(Arena *arena, Batch *batch, const Item *item, Outlet *outlet);
