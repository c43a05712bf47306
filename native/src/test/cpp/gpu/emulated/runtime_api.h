// The runtime of the emulated GPU. Device memory is a memfd, so that other processes and software NICs can reach it.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <vector>

namespace twin::gpu::emulated {

enum Error_t { Success, ErrorPeerAccessAlreadyEnabled, ErrorNotReady, ErrorNotSupported };
enum Option {
  MemcpyDefault,
  StreamNonBlocking,
  StreamCaptureModeThreadLocal,
  IpcMemLazyEnablePeerAccess,
  HostRegisterMapped,
  HostRegisterIoMemory,
  EventDisableTiming
};

using Work = std::vector<std::function<void()>>;

struct Queue {
  // Ends when all that is queued has.
  std::shared_future<void> tail;
  Work* captured = nullptr;

  void push(std::function<void()> work) {
    if (captured) return captured->push_back(work);
    tail = std::async(std::launch::async, [before = tail, work]() mutable {
      if (before.valid()) before.wait();
      before = {};
      work();
    });
  }
};

using Stream_t = Queue*;
using Graph_t = Work*;
using GraphExec_t = Work*;
using Event_t = std::shared_future<void>*;

struct IpcMemHandle_t {
  int process, descriptor;
  size_t bytes;
};

struct Properties {
  char name[16] = "Emulated GPU";
  size_t totalGlobalMem = 1 << 30;
  int multiProcessorCount = 4;
};

inline thread_local int current_device;
inline std::map<void*, IpcMemHandle_t> mappings;

inline const char* GetErrorString(Error_t) { return "not emulated"; }
inline Error_t GetLastError() { return Success; }
inline Error_t GetDeviceCount(int* count) { return *count = 2, Success; }
inline Error_t GetDeviceProperties(Properties*, int) { return Success; }
inline Error_t DeviceGetPCIBusId(char* id, int size, int device) {
  return std::snprintf(id, size, "0000:%02X:00.0", device), Success;
}
inline Error_t SetDevice(int device) { return current_device = device, Success; }
inline Error_t GetDevice(int* device) { return *device = current_device, Success; }
inline Error_t DeviceEnablePeerAccess(int, int) { return Success; }
inline Error_t DeviceSynchronize() { return Success; }

template <class Kernel>
Error_t OccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int, int) {
  return *blocks = 32, Success;
}

inline Error_t map(void** memory, int descriptor, size_t bytes) {
  *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (*memory == MAP_FAILED) return ErrorNotSupported;
  mappings[*memory] = {getpid(), descriptor, bytes};
  return Success;
}

inline Error_t Malloc(void** memory, size_t bytes) {
  const int descriptor = memfd_create("emulated", MFD_CLOEXEC);
  return ftruncate(descriptor, bytes) == 0 ? map(memory, descriptor, bytes) : ErrorNotSupported;
}

inline Error_t Free(void* memory) {
  const IpcMemHandle_t mapping = mappings.extract(memory).mapped();
  munmap(memory, mapping.bytes);
  close(mapping.descriptor);
  return Success;
}

inline Error_t IpcGetMemHandle(IpcMemHandle_t* handle, void* memory) { return *handle = mappings.at(memory), Success; }
inline Error_t IpcOpenMemHandle(void** memory, IpcMemHandle_t handle, Option) {
  const std::string path = "/proc/" + std::to_string(handle.process) + "/fd/" + std::to_string(handle.descriptor);
  return map(memory, open(path.c_str(), O_RDWR | O_CLOEXEC), handle.bytes);
}
inline Error_t IpcCloseMemHandle(void* memory) { return Free(memory); }

inline Error_t HostRegister(void*, size_t, int) { return Success; }
inline Error_t HostUnregister(void*) { return Success; }
inline Error_t HostGetDevicePointer(void** device, void* host, int) { return *device = host, Success; }

inline Error_t Memcpy(void* to, const void* from, size_t bytes, Option) { return std::memmove(to, from, bytes), Success; }
inline Error_t Memcpy2D(void* to, size_t to_stride, const void* from, size_t from_stride, size_t bytes, size_t rows, Option) {
  for (size_t row = 0; row < rows; row++) {
    std::memmove(static_cast<char*>(to) + row * to_stride, static_cast<const char*>(from) + row * from_stride, bytes);
  }
  return Success;
}

inline Error_t StreamCreateWithFlags(Stream_t* stream, Option) { return *stream = new Queue, Success; }
inline Error_t StreamDestroy(Stream_t stream) { return delete stream, Success; }
inline Error_t StreamSynchronize(Stream_t stream) {
  if (stream->tail.valid()) stream->tail.wait();
  return Success;
}
inline Error_t StreamQuery(Stream_t stream) {
  const bool busy = stream->tail.valid() && stream->tail.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  return busy ? ErrorNotReady : Success;
}
inline Error_t MemsetAsync(void* memory, int value, size_t bytes, Stream_t stream) {
  return stream->push([=] { std::memset(memory, value, bytes); }), Success;
}
inline Error_t MemcpyAsync(void* to, const void* from, size_t bytes, Option, Stream_t stream) {
  return stream->push([=] { std::memmove(to, from, bytes); }), Success;
}

inline Error_t EventCreateWithFlags(Event_t* event, Option) { return *event = new std::shared_future<void>, Success; }
inline Error_t EventDestroy(Event_t event) { return delete event, Success; }
inline Error_t EventRecord(Event_t event, Stream_t stream) { return *event = stream->tail, Success; }
inline Error_t StreamWaitEvent(Stream_t stream, Event_t event, int) {
  if (event->valid()) stream->push([recorded = *event] { recorded.wait(); });
  return Success;
}

inline Error_t StreamBeginCapture(Stream_t stream, Option) { return stream->captured = new Work, Success; }
inline Error_t StreamEndCapture(Stream_t stream, Graph_t* graph) {
  *graph = stream->captured;
  stream->captured = nullptr;
  return Success;
}
inline Error_t GraphInstantiateWithFlags(GraphExec_t* instance, Graph_t graph, int) {
  return *instance = new Work(*graph), Success;
}
inline Error_t GraphDestroy(Graph_t graph) { return delete graph, Success; }
inline Error_t GraphExecDestroy(GraphExec_t graph) { return delete graph, Success; }
inline Error_t GraphLaunch(GraphExec_t graph, Stream_t stream) {
  stream->push([graph] {
    for (auto& kernel : *graph) kernel();
  });
  return Success;
}

}  // namespace twin::gpu::emulated
