#pragma once

#include "nic/send_queues.h"
#include "nic/watch.h"

namespace twin {

// Where a rank's lanes run: on its host thread, or as blocks on its GPU. That thread calls step() and polls the device
// in turn until a pass has finished.
class Lanes {
 public:
  using Pass = RankKernels::Pass;

  virtual ~Lanes() = default;

  // A run then waits for go(); any other pass starts at once.
  virtual void begin(Pass pass) = 0;
  virtual bool ready() = 0;
  virtual void go() = 0;
  // Sets `moved` if it did anything, and returns whether the pass has finished.
  virtual bool step(bool& moved) = 0;
  // After a run, once no signal of it is awaited on any rank. Returns whether the next pass may begin.
  virtual bool settle() = 0;
  // Over all runs so far.
  virtual uint64_t doorbells() = 0;
  // Adds the last run's marks.
  virtual void add_marks(RankReport& report) = 0;
  // Ends whatever is running, and adds the checks, the stuck lanes and the unrung WQEs.
  virtual void finish(RankReport& report) = 0;
};

}  // namespace twin
