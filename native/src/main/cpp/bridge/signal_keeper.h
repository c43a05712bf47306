#pragma once

#include <signal.h>

#include <array>

namespace twin {

// Puts the JVM's signal handlers back at the end of a scope. Some libfabric providers install their own, and the JVM
// takes SIGSEGV in normal operation.
class SignalKeeper {
 public:
  SignalKeeper() {
    for (size_t i = 0; i < kSignals.size(); i++) sigaction(kSignals[i], nullptr, &kept_[i]);
  }

  ~SignalKeeper() {
    for (size_t i = 0; i < kSignals.size(); i++) sigaction(kSignals[i], &kept_[i], nullptr);
  }

 private:
  static constexpr std::array<int, 7> kSignals{SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE, SIGINT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> kept_;
};

}  // namespace twin
