// All that differs on AMD GPUs. cuda/vendor.h has the same names.
#pragma once

#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

// Names a runtime function, type or constant that both vendors spell alike.
#define GPU(name) hip##name
#define TWIN_KERNEL __global__ __launch_bounds__(twin::gpu::kMaxThreads)
#define TWIN_IN_PLACE
// A real call would make every thread copy the kernel's arguments to scratch memory.
#define TWIN_OUT_OF_LINE

namespace twin::gpu {

constexpr const char* kVendor = "AMD";
constexpr int kMaxThreads = 512;
// Of every CDNA GPU.
constexpr int kWarp = 64;
// The constant clock runs at 25 MHz on gfx90a, and at 100 MHz from gfx940 on.
constexpr int kGfx90aTickNs = 40;
constexpr int kTickNs = 10;
using DeviceProperties = hipDeviceProp_t;

// Our kernels wait for each other, so each stream needs its own hardware queue.
inline void prepare_runtime(bool many_ranks) { setenv("GPU_MAX_HW_QUEUES", many_ranks ? "16" : "8", many_ranks); }

// Whether now_ns is right for this GPU.
inline bool clock_is_known([[maybe_unused]] int device) {
#if HIP_VERSION_MAJOR >= 6
  DeviceProperties properties;
  int kilohertz = 0;
  return hipGetDeviceProperties(&properties, device) == hipSuccess &&
         hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeWallClockRate, device) == hipSuccess &&
         kilohertz ==
             1'000'000 / (std::string(properties.gcnArchName).rfind("gfx90a", 0) == 0 ? kGfx90aTickNs : kTickNs);
#else
  return true;
#endif
}

// Ordinary device memory is coherent with peers and NICs only at a kernel's boundaries.
inline hipError_t allocate_coherent(void** memory, size_t bytes) {
#ifdef hipDeviceMallocUncached
  return hipExtMallocWithFlags(memory, bytes, hipDeviceMallocUncached);
#else
  return hipExtMallocWithFlags(memory, bytes, hipDeviceMallocFinegrained);
#endif
}

inline hipError_t allocate_pinned(void** memory, size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocMapped | hipHostMallocPortable | hipHostMallocCoherent);
}

inline hipError_t free_pinned(void* memory) { return hipHostFree(memory); }

// HIP prepares a graph when it instantiates it.
inline hipError_t upload_graph(hipGraphExec_t, hipStream_t) { return hipSuccess; }

inline int export_dmabuf([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#if HIP_VERSION_MAJOR >= 7
  int descriptor = -1;
  hipError_t result = hipMemGetHandleForAddressRange(&descriptor, memory, bytes, hipMemRangeHandleTypeDmaBufFd, 0);
  return result == hipSuccess ? descriptor : -1;
#else
  return -1;
#endif
}

template <class Arguments>
void launch(void (*kernel)(Arguments), int blocks, int threads, hipStream_t stream, Arguments arguments) {
  kernel<<<blocks, threads, 0, stream>>>(arguments);
}

// A poll and the `acquire_polled` after it are one acquire. Here each acquire invalidates caches, so polls are relaxed.
__device__ inline uint64_t poll(uint64_t* flag) {
  return __hip_atomic_load(flag, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

// The empty scope is the whole system.
__device__ inline void acquire_polled() { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, ""); }

__device__ inline void store_relaxed(uint64_t* flag, uint64_t value) {
  __hip_atomic_store(flag, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

__device__ inline uint64_t load_relaxed(uint64_t* flag) { return poll(flag); }

// Gives the value before.
__device__ inline uint64_t add_relaxed(uint64_t* flag, uint64_t value) {
  return __hip_atomic_fetch_add(flag, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

// These two are for the GPU's own memory.
__device__ inline void raise_to(uint64_t* word, uint64_t value) {
  __hip_atomic_fetch_max(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

__device__ inline bool exchange_if(uint64_t* word, uint64_t expected, uint64_t value) {
  return __hip_atomic_compare_exchange_strong(word, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                              __HIP_MEMORY_SCOPE_AGENT);
}

// Sixteen bytes across PCIe.
__device__ inline void store_pair(uint64_t* pair, uint64_t first, uint64_t second) {
  store_relaxed(pair, first);
  store_relaxed(pair + 1, second);
}

__device__ inline void store_doorbell(uint32_t* doorbell, uint32_t count) {
  __hip_atomic_store(doorbell, count, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

// Word by word, or clang keeps an array of packs in scratch memory. It is still one 16-byte access.
template <class Pack>
__device__ void assign(Pack& to, const Pack& from) {
  for (size_t i = 0; i < sizeof to.words / sizeof *to.words; i++) to.words[i] = from.words[i];
}

// Between two polls.
__device__ inline void relax() {}

__device__ inline void full_fence() { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, ""); }

__device__ inline void release_fence() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, ""); }

__device__ inline uint64_t now_ns() {
#ifdef __gfx90a__
  return __builtin_amdgcn_s_memrealtime() * kGfx90aTickNs;
#else
  return __builtin_amdgcn_s_memrealtime() * kTickNs;
#endif
}

__device__ inline float shuffle_xor(float value, int mask) { return __shfl_xor(value, mask); }

__device__ inline float from_fp16(uint16_t bits) { return __half2float(__ushort_as_half(bits)); }

__device__ inline uint16_t to_fp16(float value) { return __half_as_ushort(__float2half_rn(value)); }

}  // namespace twin::gpu
