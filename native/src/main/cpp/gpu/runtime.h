// The vendor's runtime, with exceptions for errors and owners for handles.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <type_traits>

#include "vendor.h"

#define TWIN_CHECK(call) twin::gpu::check(call, #call)

namespace twin::gpu {

inline void check(GPU(Error_t) result, const char* call) {
  if (result == GPU(Success)) return;
  // The runtime would report it again after the next launch.
  static_cast<void>(GPU(GetLastError)());
  std::string name = call;
  if (name.rfind("GPU(", 0) == 0) name = name.substr(4);
  throw std::runtime_error("the GPU failed in " + name.substr(0, name.find_first_of("()")) + ": " +
                           GPU(GetErrorString)(result));
}

// There is at least one.
inline int count_devices() {
  int count = 0;
  GPU(Error_t) result = GPU(GetDeviceCount)(&count);
  if (result != GPU(Success) || count == 0) {
    throw std::runtime_error(std::string("no ") + kVendor + " GPU with a working driver was found (" +
                             GPU(GetErrorString)(result) + "); run this on a host that has one");
  }
  return count;
}

template <auto destroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    static_cast<void>(destroy(handle));
  }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

using DeviceMemory = Owned<void*, GPU(Free)>;
using Stream = Owned<GPU(Stream_t), GPU(StreamDestroy)>;
using Graph = Owned<GPU(GraphExec_t), GPU(GraphExecDestroy)>;

// `coherent` memory may be written by a NIC or a peer while a kernel reads it.
inline DeviceMemory allocate(size_t bytes, bool coherent = false) {
  void* memory = nullptr;
  bytes = std::max<size_t>(bytes, 1);
  GPU(Error_t) result = coherent ? allocate_coherent(&memory, bytes) : GPU(Malloc)(&memory, bytes);
  if (result != GPU(Success)) {
    static_cast<void>(GPU(GetLastError)());
    throw std::runtime_error("the GPU cannot allocate " + std::to_string(bytes) + " bytes (" +
                             GPU(GetErrorString)(result) + "); make the workload smaller");
  }
  return DeviceMemory(memory);
}

inline DeviceMemory upload(const void* first, size_t bytes) {
  DeviceMemory memory = allocate(bytes);
  if (bytes > 0) TWIN_CHECK(GPU(Memcpy)(memory.get(), first, bytes, GPU(MemcpyDefault)));
  return memory;
}

// Host memory that kernels reach at the same address.
template <class T>
using Pinned = Owned<T*, free_pinned>;

template <class T>
Pinned<T> allocate_pinned() {
  void* memory = nullptr;
  TWIN_CHECK(allocate_pinned(&memory, sizeof(T)));
  return Pinned<T>(new (memory) T{});
}

constexpr std::chrono::microseconds kIdlePoll(100);

// The runtime's own wait would spin, on a core that the proxy needs.
inline void await_idle(GPU(Stream_t) stream) {
  GPU(Error_t) state;
  while ((state = GPU(StreamQuery)(stream)) == GPU(ErrorNotReady)) std::this_thread::sleep_for(kIdlePoll);
  check(state, "a kernel");
}

inline Stream create_stream() {
  GPU(Stream_t) stream;
  TWIN_CHECK(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));
  return Stream(stream);
}

// Records what `launches` puts on the stream, ready to replay.
template <class Launches>
Graph capture(GPU(Stream_t) stream, Launches launches) {
  TWIN_CHECK(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeThreadLocal)));
  launches();
  GPU(Graph_t) recorded;
  TWIN_CHECK(GPU(StreamEndCapture)(stream, &recorded));
  Owned<GPU(Graph_t), GPU(GraphDestroy)> owner(recorded);
  TWIN_CHECK(GPU(GetLastError)());
  GPU(GraphExec_t) instance;
  TWIN_CHECK(GPU(GraphInstantiateWithFlags)(&instance, recorded, 0));
  Graph graph(instance);
  TWIN_CHECK(upload_graph(instance, stream));
  return graph;
}

}  // namespace twin::gpu
