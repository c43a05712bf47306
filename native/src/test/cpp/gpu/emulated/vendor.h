// A stand-in vendor for tests without a GPU. The kernels' own source runs on host threads, a block being one thread.
// It has two devices, which hold 128 blocks each. It shows nothing about a GPU's memory order, warps or speed.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "runtime_api.h"

#define GPU(name) twin::gpu::emulated::name
#define TWIN_KERNEL
#define TWIN_IN_PLACE
#define TWIN_OUT_OF_LINE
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
inline thread_local Index blockIdx;

using DeviceProperties = emulated::Properties;

inline void prepare_runtime(bool) {}
inline bool clock_is_known(int) { return true; }
inline emulated::Error_t allocate_coherent(void** memory, size_t bytes) { return emulated::Malloc(memory, bytes); }
inline emulated::Error_t allocate_pinned(void** memory, size_t bytes) { return emulated::Malloc(memory, bytes); }
inline emulated::Error_t free_pinned(void* memory) { return emulated::Free(memory); }
inline emulated::Error_t upload_graph(emulated::GraphExec_t, emulated::Stream_t) { return emulated::Success; }
inline int export_dmabuf(void*, size_t) { return -1; }

template <class Arguments>
void launch(void (*kernel)(Arguments), unsigned blocks, int, emulated::Stream_t stream, Arguments arguments) {
  stream->push([=] {
    std::vector<std::thread> threads;
    for (unsigned block = 0; block < blocks; block++) threads.emplace_back([=] { blockIdx = {block}, kernel(arguments); });
    for (std::thread& thread : threads) thread.join();
  });
}

template <class Pack>
void assign(Pack& to, const Pack& from) {
  to = from;
}

// There are more spinning blocks than cores.
inline void relax() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

inline uint64_t poll(uint64_t* flag) { return __atomic_load_n(flag, __ATOMIC_ACQUIRE); }
inline void acquire_polled() {}
inline uint64_t load_relaxed(uint64_t* flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED); }
inline void store_relaxed(uint64_t* flag, uint64_t value) { __atomic_store_n(flag, value, __ATOMIC_RELAXED); }
inline uint64_t add_relaxed(uint64_t* flag, uint64_t value) { return __atomic_fetch_add(flag, value, __ATOMIC_RELAXED); }
inline bool exchange_if(uint64_t* word, uint64_t expected, uint64_t value) {
  return __sync_bool_compare_and_swap(word, expected, value);
}
inline void raise_to(uint64_t* word, uint64_t value) {
  for (uint64_t seen; (seen = load_relaxed(word)) < value && !exchange_if(word, seen, value);) continue;
}
inline void store_pair(uint64_t* pair, uint64_t first, uint64_t second) {
  store_relaxed(pair, first);
  store_relaxed(pair + 1, second);
}
inline void store_doorbell(uint32_t* doorbell, uint32_t count) { __atomic_store_n(doorbell, count, __ATOMIC_RELAXED); }
inline void release_fence() { std::atomic_thread_fence(std::memory_order_release); }
inline void full_fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }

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
