// Plain hand-written bf16 collectives, against which the plan's executor is timed. They share only vendor.h with it.
// Each line of standard input is a case:
//   all-gather|reduce-scatter|one-stage|two-stage RANKS BYTES none|end-sync BLOCKS.
// For each it prints the median call in microseconds: on the fastest of several grids; on the plan's BLOCKS;
// and on those with a time stamp from every block, as the plan has.
#include <algorithm>
#include <cstdio>
#include <future>
#include <vector>

#include "gpu/runtime.h"

using namespace twin::gpu;

namespace {

constexpr int kRanks = 8;
constexpr int kBlocks = 80;
constexpr int kCalls = 200;
constexpr int kReplays = 5;
constexpr unsigned kMostPolls = 1 << 22;

enum Op { kAllGather, kReduceScatter, kOneStage, kTwoStage };

struct Signals {
  uint64_t flags[2][kBlocks][kRanks];
  uint64_t stamps[kBlocks][kCalls];
  uint64_t timed_out;
};

struct Call {
  uint4* input[kRanks];
  uint4* temp[kRanks];
  Signals* signals[kRanks];
  uint4* output;
  int rank;
  int packs;
  unsigned number;
  bool end_sync;
};

template <int N>
__device__ void barrier(const Call& call, int which, bool release) {
  if (threadIdx.x < N) {
    if (release) release_fence();
    store_relaxed(&call.signals[threadIdx.x]->flags[which][blockIdx.x][call.rank], call.number);
    Signals* own = call.signals[call.rank];
    for (unsigned polls = 1; poll(&own->flags[which][blockIdx.x][threadIdx.x]) < call.number; polls++) {
      if (polls == kMostPolls) store_relaxed(&own->timed_out, 1);
      if (polls % 1024 == 0 && poll(&own->timed_out)) break;
    }
    acquire_polled();
  }
  __syncthreads();
}

__device__ uint32_t round_to_bf16(float value) {
  uint32_t bits = __float_as_uint(value);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

template <int N>
__device__ uint4 sum(const Call& call, int index) {
  float totals[8] = {};
#pragma unroll
  for (int peer = 0; peer < N; peer++) {
    const uint4 pack = call.input[peer][index];
    const uint32_t words[] = {pack.x, pack.y, pack.z, pack.w};
    for (int i = 0; i < 4; i++) {
      totals[2 * i] += __uint_as_float(words[i] << 16);
      totals[2 * i + 1] += __uint_as_float(words[i] & 0xffff0000);
    }
  }
  uint32_t words[4];
  for (int i = 0; i < 4; i++) words[i] = round_to_bf16(totals[2 * i]) | round_to_bf16(totals[2 * i + 1]) << 16;
  return make_uint4(words[0], words[1], words[2], words[3]);
}

template <int N>
__device__ void gather(uint4* const (&sources)[kRanks], uint4* output, int slice, int index) {
  uint4 packs[N];
#pragma unroll
  for (int peer = 0; peer < N; peer++) packs[peer] = sources[peer][index];
#pragma unroll
  for (int peer = 0; peer < N; peer++) output[peer * slice + index] = packs[peer];
}

template <int N, Op op, bool kAllStamp>
TWIN_KERNEL void collective(TWIN_IN_PLACE const Call call) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int step = gridDim.x * blockDim.x;
  const int slice = call.packs / N;
  barrier<N>(call, 0, false);
  for (int i = first; i < (op == kOneStage ? call.packs : slice); i += step) {
    if (op == kAllGather) gather<N>(call.input, call.output, slice, i);
    if (op == kReduceScatter) call.output[i] = sum<N>(call, call.rank * slice + i);
    if (op == kOneStage) call.output[i] = sum<N>(call, i);
    if (op == kTwoStage) call.temp[call.rank][i] = sum<N>(call, call.rank * slice + i);
  }
  if (op == kTwoStage || call.end_sync) {
    __syncthreads();
    barrier<N>(call, 1, op == kTwoStage);
  }
  if (op == kTwoStage) {
    for (int i = first; i < slice; i += step) gather<N>(call.temp, call.output, slice, i);
  }
  if (kAllStamp ? threadIdx.x == 0 : first == 0) {
    call.signals[call.rank]->stamps[blockIdx.x][call.number - 1] = now_ns();
  }
}

using Kernel = void (*)(Call);

template <int N, bool kAllStamp>
Kernel kernel_for(const std::string& op) {
  if (op == "all-gather") return collective<N, kAllGather, kAllStamp>;
  if (op == "reduce-scatter") return collective<N, kReduceScatter, kAllStamp>;
  return op == "one-stage" ? collective<N, kOneStage, kAllStamp> : collective<N, kTwoStage, kAllStamp>;
}

template <bool kAllStamp>
Kernel kernel_for(const std::string& op, int ranks) {
  if (ranks == 2) return kernel_for<2, kAllStamp>(op);
  return ranks == 4 ? kernel_for<4, kAllStamp>(op) : kernel_for<8, kAllStamp>(op);
}

class Bench {
 public:
  Bench(int ranks, int packs, bool end_sync) : ranks_(ranks), devices_(std::min(ranks, count_devices())) {
    call_.packs = packs;
    call_.end_sync = end_sync;
    std::vector<uint32_t> values(packs * 4);
    for (int rank = 0; rank < ranks; rank++) {
      select(rank);
      for (int peer = 0; rank < devices_ && peer < devices_; peer++) {
        if (peer != rank) static_cast<void>(GPU(DeviceEnablePeerAccess)(peer, 0));
      }
      // An earlier case has enabled it already.
      static_cast<void>(GPU(GetLastError)());
      for (uint32_t& value : values) value = (std::rand() & 0x83ff83ff) | 0x3c003c00;
      for (uint4** buffer : {&call_.input[rank], &call_.temp[rank], &outputs_[rank]}) {
        memory_.push_back(upload(values.data(), packs * sizeof(uint4)));
        *buffer = static_cast<uint4*>(memory_.back().get());
      }
      TWIN_CHECK(allocate_coherent(reinterpret_cast<void**>(&call_.signals[rank]), sizeof(Signals)));
      memory_.emplace_back(call_.signals[rank]);
      streams_.push_back(create_stream());
    }
  }

  int resident_blocks(Kernel kernel, int threads) const {
    DeviceProperties properties;
    TWIN_CHECK(GPU(GetDeviceProperties)(&properties, 0));
    int per_unit = 0;
    TWIN_CHECK(GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&per_unit, kernel, threads, 0));
    return per_unit * properties.multiProcessorCount / ((ranks_ + devices_ - 1) / devices_);
  }

  double median_us(Kernel kernel, int blocks, int threads) {
    std::vector<Graph> graphs;
    for (int rank = 0; rank < ranks_; rank++) {
      select(rank);
      Call call = call_;
      call.rank = rank;
      call.output = outputs_[rank];
      graphs.push_back(capture(streams_[rank].get(), [&] {
        for (call.number = 1; call.number <= kCalls; call.number++) {
          launch(kernel, blocks, threads, streams_[rank].get(), call);
        }
      }));
    }
    replay(graphs);
    std::vector<uint64_t> calls;
    for (int i = 0; i < kReplays; i++) {
      const Signals signals = replay(graphs);
      for (int call = 1; call < kCalls; call++) calls.push_back(signals.stamps[0][call] - signals.stamps[0][call - 1]);
    }
    std::sort(calls.begin(), calls.end());
    return calls[calls.size() / 2] / 1e3;
  }

 private:
  void select(int rank) const { TWIN_CHECK(GPU(SetDevice)(rank % devices_)); }

  Signals replay(const std::vector<Graph>& graphs) {
    for (int rank = 0; rank < ranks_; rank++) {
      select(rank);
      TWIN_CHECK(GPU(Memset)(call_.signals[rank], 0, sizeof(Signals)));
      TWIN_CHECK(GPU(DeviceSynchronize)());
    }
    std::vector<std::future<void>> running;
    for (int rank = 0; rank < ranks_; rank++) {
      running.push_back(std::async(std::launch::async, [&, rank] {
        select(rank);
        TWIN_CHECK(GPU(GraphLaunch)(graphs[rank].get(), streams_[rank].get()));
        TWIN_CHECK(GPU(StreamSynchronize)(streams_[rank].get()));
      }));
    }
    for (auto& each : running) each.get();
    Signals signals;
    TWIN_CHECK(GPU(Memcpy)(&signals, call_.signals[0], sizeof signals, GPU(MemcpyDefault)));
    if (signals.timed_out) throw std::runtime_error("a barrier timed out");
    return signals;
  }

  int ranks_;
  int devices_;
  Call call_{};
  uint4* outputs_[kRanks];
  std::vector<DeviceMemory> memory_;
  std::vector<Stream> streams_;
};

}  // namespace

int main() try {
  prepare_runtime(true);
  char op[32], guard[32];
  int ranks, bytes, plan_blocks;
  while (std::scanf("%31s %d %d %31s %d", op, &ranks, &bytes, guard, &plan_blocks) == 5) {
    const int packs = bytes / sizeof(uint4);
    const int work = std::string(op) == "one-stage" ? packs : packs / ranks;
    const Kernel kernel = kernel_for<false>(op, ranks);
    Bench bench(ranks, packs, std::string(guard) == "end-sync");
    double best = 1e9;
    for (int threads : {128, 256, 512}) {
      const int blocks = std::min({(work + threads - 1) / threads, kBlocks, bench.resident_blocks(kernel, threads)});
      best = std::min(best, bench.median_us(kernel, blocks, threads));
    }
    const Kernel all_stamp = kernel_for<true>(op, ranks);
    int threads = std::min(kMaxThreads, ((work + plan_blocks - 1) / plan_blocks + kWarp - 1) / kWarp * kWarp);
    while (threads > kWarp &&
           std::min(bench.resident_blocks(kernel, threads), bench.resident_blocks(all_stamp, threads)) < plan_blocks) {
      threads -= kWarp;
    }
    const double on_plan_grid = bench.median_us(kernel, plan_blocks, threads);
    std::printf("%.3f %.3f %.3f\n", std::min(best, on_plan_grid), on_plan_grid,
                bench.median_us(all_stamp, plan_blocks, threads));
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 3;
}
