// All that JavaCPP sees. It links no device library, so it loads on any host and opens a back end only on request.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "bridge/entry.h"
#include "bridge/signal_keeper.h"

namespace twin {

inline thread_local std::vector<int64_t> last_reply;

inline Entry find_entry(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
  if (!handle) {
    SignalKeeper keeper;
    // Debian's libfabric loads libinfinipath, which would take over SIGSEGV.
    setenv("IPATH_NO_BACKTRACE", "1", 0);
    handle = dlopen(library, RTLD_NOW);
  }
  return handle ? reinterpret_cast<Entry>(dlsym(handle, name)) : nullptr;
}

// Returns the reply's length in words, negated if the reply is the text of a failure.
inline long long call(const char* library, const char* name, const long long* words, long long count) {
  Entry entry = find_entry(library, name);
  if (!entry) {
    Reply failure;
    failure.text(std::string(dlerror()) + "; run `twin build-native` to build against this host's libraries");
    last_reply = failure.all();
    return -static_cast<long long>(last_reply.size());
  }
  Deliver keep = [](void*, const int64_t* reply, size_t length) { last_reply.assign(reply, reply + length); };
  bool served = entry(reinterpret_cast<const int64_t*>(words), count, keep, nullptr);
  auto length = static_cast<long long>(last_reply.size());
  return served ? length : -length;
}

inline void takeReply(long long* into) {
  std::copy(last_reply.begin(), last_reply.end(), into);
  last_reply = std::vector<int64_t>();
}

}  // namespace twin
