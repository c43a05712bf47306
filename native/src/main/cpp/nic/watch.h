#pragma once

#include <atomic>
#include <cstdint>

namespace twin {

// All that the executor shares with the watchdog's thread.
class Watch {
 public:
  // Only the executor ticks, so no locked instruction is needed.
  void tick() { ticks_.store(ticks() + 1, std::memory_order_relaxed); }
  uint64_t ticks() const { return ticks_.load(std::memory_order_relaxed); }

  void set_stopped(bool stopped) { stopped_.store(stopped, std::memory_order_relaxed); }
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> ticks_{0};
  std::atomic<bool> stopped_{false};
};

}  // namespace twin
