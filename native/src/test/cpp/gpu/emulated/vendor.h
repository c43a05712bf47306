// A stand-in vendor for tests without a GPU. The kernels' own source runs on host threads, a block being one thread.
// It has two devices, which hold 64 blocks each. It shows nothing about a GPU's memory order, warps or speed.
#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

#define GPU(name) twin::gpu::emulated::name
#define TWIN_KERNEL
#define TWIN_IN_PLACE
#define __device__
#define __shared__ static thread_local

namespace twin::gpu {

constexpr const char* kVendor = "emulated";
constexpr int kMaxThreads = 1;
constexpr int kWarp = 1;

struct Index {
  unsigned x;
};
constexpr Index threadIdx{0};
constexpr Index blockDim{1};
inline thread_local Index blockIdx, gridDim;

struct DeviceProperties {
  char name[16] = "Emulated GPU";
  size_t totalGlobalMem = 1 << 30;
  int multiProcessorCount = 16;
};

namespace emulated {

enum Error_t { Success, ErrorPeerAccessAlreadyEnabled, ErrorNotSupported };
enum Option { MemcpyDefault, StreamNonBlocking, StreamCaptureModeThreadLocal, IpcMemLazyEnablePeerAccess };
using Kernels = std::vector<std::function<void()>>;
using Stream_t = Kernels*;
using Graph_t = Kernels*;
using GraphExec_t = Kernels*;
struct IpcMemHandle_t {
  char bytes[64];
};

inline const char* GetErrorString(Error_t) { return "not emulated"; }
inline Error_t GetLastError() { return Success; }
inline Error_t GetDeviceCount(int* count) { return *count = 2, Success; }
inline Error_t GetDeviceProperties(DeviceProperties*, int) { return Success; }
inline Error_t DeviceGetPCIBusId(char* id, int size, int device) {
  return std::snprintf(id, size, "0000:%02X:00.0", device), Success;
}
inline Error_t SetDevice(int) { return Success; }
inline Error_t DeviceEnablePeerAccess(int, int) { return Success; }
inline Error_t DeviceSynchronize() { return Success; }
template <class Kernel>
Error_t OccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int, int) {
  return *blocks = 4, Success;
}

inline Error_t Malloc(void** memory, size_t bytes) { return *memory = std::malloc(bytes), Success; }
inline Error_t Free(void* memory) { return std::free(memory), Success; }
inline Error_t Memset(void* memory, int value, size_t bytes) { return std::memset(memory, value, bytes), Success; }
inline Error_t Memcpy(void* to, const void* from, size_t bytes, Option) {
  return std::memcpy(to, from, bytes), Success;
}
inline Error_t Memcpy2D(void*, size_t, const void*, size_t, size_t, size_t, Option) { return ErrorNotSupported; }
inline Error_t IpcGetMemHandle(IpcMemHandle_t*, void*) { return ErrorNotSupported; }
inline Error_t IpcOpenMemHandle(void**, IpcMemHandle_t, Option) { return ErrorNotSupported; }
inline Error_t IpcCloseMemHandle(void*) { return ErrorNotSupported; }

inline Error_t StreamCreateWithFlags(Stream_t* stream, Option) { return *stream = new Kernels, Success; }
inline Error_t StreamDestroy(Stream_t stream) { return delete stream, Success; }
inline Error_t StreamSynchronize(Stream_t) { return Success; }
inline Error_t StreamBeginCapture(Stream_t, Option) { return Success; }
inline Error_t StreamEndCapture(Stream_t stream, Graph_t* graph) { return *graph = new Kernels(*stream), Success; }
inline Error_t GraphInstantiateWithFlags(GraphExec_t* instance, Graph_t graph, int) {
  return *instance = new Kernels(*graph), Success;
}
inline Error_t GraphDestroy(Graph_t graph) { return delete graph, Success; }
inline Error_t GraphExecDestroy(GraphExec_t graph) { return delete graph, Success; }
inline Error_t GraphLaunch(GraphExec_t graph, Stream_t) {
  for (auto& kernel : *graph) kernel();
  return Success;
}

}  // namespace emulated

inline void prepare_runtime() {}
inline bool clock_is_known(int) { return true; }
inline emulated::Error_t allocate_flags(void** memory, size_t bytes) { return emulated::Malloc(memory, bytes); }
inline emulated::Error_t upload_graph(emulated::GraphExec_t, emulated::Stream_t) { return emulated::Success; }
inline int export_dmabuf(void*, size_t) { throw std::runtime_error("not emulated"); }

template <class Arguments>
void launch(void (*kernel)(Arguments), unsigned blocks, int, emulated::Stream_t stream, Arguments arguments) {
  auto run = [=] {
    std::vector<std::thread> threads;
    for (unsigned block = 0; block < blocks; block++) {
      threads.emplace_back([=] { blockIdx = {block}, gridDim = {blocks}, kernel(arguments); });
    }
    for (std::thread& thread : threads) thread.join();
  };
  stream ? stream->push_back(run) : run();
}

// There are more spinning blocks than cores.
inline uint64_t poll(uint64_t* flag) {
  std::this_thread::sleep_for(std::chrono::microseconds(20));
  return __atomic_load_n(flag, __ATOMIC_ACQUIRE);
}
inline void acquire_polled() {}
inline void store_relaxed(uint64_t* flag, uint64_t value) { __atomic_store_n(flag, value, __ATOMIC_RELAXED); }
inline void add_relaxed(uint64_t* flag, uint64_t value) { __atomic_fetch_add(flag, value, __ATOMIC_RELAXED); }
inline void release_fence() { std::atomic_thread_fence(std::memory_order_release); }
inline uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}
inline float shuffle_xor(float value, int) { return value; }
inline void __syncthreads() {}
inline bool __syncthreads_and(bool vote) { return vote; }

inline float __uint_as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
inline uint32_t __float_as_uint(float value) { return __builtin_bit_cast(uint32_t, value); }
inline float from_fp16(uint16_t bits) { return __builtin_bit_cast(_Float16, bits); }
inline uint16_t to_fp16(float value) { return __builtin_bit_cast(uint16_t, static_cast<_Float16>(value)); }

}  // namespace twin::gpu
