// One program on this host's GPUs: each rank's memory, and a graph of kernels for each of its streams.
#pragma once

#include <algorithm>
#include <future>
#include <set>
#include <vector>

#include "gpu/kernels.h"
#include "gpu/runtime.h"

namespace twin::gpu {

struct KernelCode {
  Kernel kernel;
  Straight straight;
  int blocks;
  int length;
  // The most threads that a block can keep busy.
  int useful_threads;
};

struct StreamCode {
  int rank;
  std::vector<KernelCode> kernels;
  // Of every kernel, in order.
  std::vector<int64_t> instructions;
};

class Session {
 public:
  Session(const std::vector<int>& device_of_rank, size_t data_bytes, size_t control_words,
          const std::vector<StreamCode>& code)
      : control_words_(control_words) {
    const std::set<int> devices(device_of_rank.begin(), device_of_rank.end());
    for (int device : devices) prepare(device, devices);
    Node node{};
    for (int device : device_of_rank) {
      TWIN_CHECK(GPU(SetDevice)(device));
      void* control = nullptr;
      TWIN_CHECK(allocate_flags(&control, control_words * sizeof(uint64_t)));
      Rank rank{device, DeviceMemory(control), allocate(data_bytes)};
      node.data[ranks_.size()] = static_cast<uint8_t*>(rank.data.get());
      node.control[ranks_.size()] = static_cast<uint64_t*>(control);
      ranks_.push_back(std::move(rank));
    }
    for (int device : devices) threads_ = std::min(threads_, resident_threads(device, code));
    for (const StreamCode& stream : code) queues_.push_back(load(stream, node));
  }

  // The largest block that is launched.
  int threads() const { return threads_; }

  // Runs the program once from the start, with every flag at 0.
  void replay() {
    for (const Rank& rank : ranks_) {
      TWIN_CHECK(GPU(SetDevice)(rank.device));
      TWIN_CHECK(GPU(Memset)(rank.control.get(), 0, control_words_ * sizeof(uint64_t)));
      TWIN_CHECK(GPU(DeviceSynchronize)());
    }
    // Launching a long graph may block until its first kernels end, and those wait for the other ranks.
    std::vector<std::future<void>> running;
    for (const Queue& queue : queues_) {
      running.push_back(std::async(std::launch::async, [&queue] {
        TWIN_CHECK(GPU(SetDevice)(queue.device));
        TWIN_CHECK(GPU(GraphLaunch)(queue.graph.get(), queue.stream.get()));
        TWIN_CHECK(GPU(StreamSynchronize)(queue.stream.get()));
      }));
    }
    for (auto& each : running) each.get();
  }

  std::vector<int64_t> control(int rank) const {
    return download<int64_t>(ranks_.at(rank).control, 0, control_words_);
  }

  std::vector<uint8_t> data(int rank, size_t offset, size_t bytes) const {
    return download<uint8_t>(ranks_.at(rank).data, offset, bytes);
  }

 private:
  struct Rank {
    int device;
    DeviceMemory control;
    DeviceMemory data;
  };

  struct Queue {
    int device;
    DeviceMemory instructions;
    Stream stream;
    Graph graph;
  };

  template <class T>
  static std::vector<T> download(const DeviceMemory& memory, size_t first, size_t count) {
    std::vector<T> values(count);
    const T* source = static_cast<T*>(memory.get()) + first;
    TWIN_CHECK(GPU(Memcpy)(values.data(), source, count * sizeof(T), GPU(MemcpyDefault)));
    return values;
  }

  static void prepare(int device, const std::set<int>& peers) {
    TWIN_CHECK(GPU(SetDevice)(device));
    if (!clock_is_known(device)) {
      throw std::runtime_error("GPU " + std::to_string(device) + " has an unknown clock rate");
    }
    for (int peer : peers) {
      if (peer == device) continue;
      GPU(Error_t) result = GPU(DeviceEnablePeerAccess)(peer, 0);
      static_cast<void>(GPU(GetLastError)());
      if (result != GPU(Success) && result != GPU(ErrorPeerAccessAlreadyEnabled)) {
        throw std::runtime_error("GPU " + std::to_string(device) + " cannot map GPU " + std::to_string(peer) + " (" +
                                 GPU(GetErrorString)(result) + "); make only GPUs with peer access visible");
      }
    }
  }

  // Blocks wait for each other, so all of a GPU's must be resident at once. Finds the largest size at which they are.
  int resident_threads(int device, const std::vector<StreamCode>& code) const {
    int blocks = 0;
    std::set<Kernel> kernels;
    for (const StreamCode& stream : code) {
      if (ranks_.at(stream.rank).device != device) continue;
      int widest = 0;
      for (const KernelCode& each : stream.kernels) {
        widest = std::max(widest, each.blocks);
        kernels.insert(each.kernel);
      }
      blocks += widest;
    }
    TWIN_CHECK(GPU(SetDevice)(device));
    DeviceProperties properties;
    TWIN_CHECK(GPU(GetDeviceProperties)(&properties, device));
    int room = 0;
    for (int threads = kMaxThreads; threads > 0; threads -= kWarp) {
      room = blocks;
      for (Kernel kernel : kernels) {
        int per_unit = 0;
        TWIN_CHECK(GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&per_unit, kernel, threads, 0));
        room = std::min(room, per_unit * properties.multiProcessorCount);
      }
      if (room == blocks) return threads;
    }
    throw std::runtime_error("GPU " + std::to_string(device) + " holds " + std::to_string(room) +
                             " blocks at once, and its ranks have " + std::to_string(blocks) +
                             " lanes; use more GPUs, or fewer lanes (workload.max_blocks)");
  }

  Queue load(const StreamCode& code, const Node& node) const {
    const int device = ranks_.at(code.rank).device;
    TWIN_CHECK(GPU(SetDevice)(device));
    Queue queue{device, upload(code.instructions.data(), code.instructions.size() * sizeof(int64_t)), create_stream(),
                nullptr};
    queue.graph = capture(queue.stream.get(), [&] {
      auto next = static_cast<const Instruction*>(queue.instructions.get());
      for (const KernelCode& each : code.kernels) {
        const int threads = std::min(threads_, (each.useful_threads + kWarp - 1) / kWarp * kWarp);
        launch(each.kernel, each.blocks, threads, queue.stream.get(),
               KernelArguments{node, each.straight, next, each.length});
        next += static_cast<size_t>(each.blocks) * each.length;
      }
    });
    return queue;
  }

  size_t control_words_;
  int threads_ = kMaxThreads;
  std::vector<Rank> ranks_;
  std::vector<Queue> queues_;
};

}  // namespace twin::gpu
