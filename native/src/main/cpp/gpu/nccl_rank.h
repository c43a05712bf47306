// One rank's calls of the real library, as io.fabrictwin.hardware.nccl.HostSteps lists them.
#pragma once

#include <sched.h>

#include "gpu/nccl_api.h"
#include "gpu/nccl_data.h"

namespace twin::gpu {

class NcclRank {
 public:
  // The calling thread has chosen its GPU.
  explicit NcclRank(const std::string& file) : api_(file) {
    // A kernel that is first loaded while a call waits for its peers would wait for that call.
    for (auto kernel : {fill_or_check<Bytes>, fill_or_check<Bf16>, fill_or_check<Fp16>, fill_or_check<Fp32>, fill_or_check<E4m3>}) {
      launch(kernel, 1, 1, stream(0), DataArguments{});
    }
    launch(occupy, 1, 1, stream(0), uint64_t{0});
    await_streams();
  }

  void make_id(Reply& reply) {
    NcclApi::UniqueId id;
    api_.check(api_.get_unique_id(&id), "make a communicator's id");
    reply.bytes(&id, sizeof id);
  }

  // Every rank joins its communicators in one order, so that none waits for a rank that is in another's.
  void join(Request& request) {
    NcclApi::UniqueId id{};
    const std::vector<uint8_t> bytes = request.bytes();
    std::memcpy(&id, bytes.data(), std::min(bytes.size(), sizeof id));
    const int members = request.word();
    api_.check(api_.comm_init_rank(&comms_.emplace_back(), members, id, request.word()), "make a communicator");
  }

  void load(Request& request) {
    memory_.reset();
    const size_t bytes = request.word();
    memory_ = allocate(kReserved + bytes);
    TWIN_CHECK(GPU(MemsetAsync)(memory_.get(), 0, kReserved + bytes, stream(0)));
    checked_ = request.records<HostStep>();
    timed_ = request.records<HostStep>();
    await_streams();
  }

  // Issues every call on known inputs. Writes each check's wrong bytes.
  void check(Reply& reply) {
    const size_t size = checked_.size() * sizeof(uint64_t);
    const DeviceMemory wrong = allocate(size);
    TWIN_CHECK(GPU(MemsetAsync)(wrong.get(), 0, size, stream(0)));
    await_streams();
    for (size_t i = 0; i < checked_.size(); i++) issue(checked_[i], static_cast<uint64_t*>(wrong.get()) + i);
    await_streams();
    std::vector<int64_t> counts(checked_.size());
    if (size > 0) TWIN_CHECK(GPU(Memcpy)(counts.data(), wrong.get(), size, GPU(MemcpyDefault)));
    reply.words(counts);
  }

  // As in nccl-tests: a barrier, then the calls back to back, timed on the host until the streams are idle.
  std::chrono::nanoseconds time(int iterations) {
    for (NcclApi::Comm comm : comms_) {
      api_.check(api_.all_reduce(memory_.get(), memory_.get(), 1, NcclApi::kFloat32, NcclApi::kSum, comm, stream(0)), "meet");
    }
    await_streams();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < iterations; i++) {
      for (const HostStep& step : timed_) issue(step, nullptr);
    }
    await_streams();
    return std::chrono::steady_clock::now() - start;
  }

  void unload() { memory_.reset(); }

 private:
  // For the barrier. It keeps the buffers' alignment.
  static constexpr size_t kReserved = 4096;
  static constexpr int kDataBlocks = kMaxThreads > 1 ? 512 : 1;

  using Event = Owned<GPU(Event_t), GPU(EventDestroy)>;

  GPU(Stream_t) stream(size_t index) {
    while (streams_.size() <= index) streams_.push_back(create_stream());
    return streams_[index].get();
  }

  GPU(Event_t) event(size_t index) {
    while (events_.size() <= index) {
      GPU(Event_t) created;
      TWIN_CHECK(GPU(EventCreateWithFlags)(&created, GPU(EventDisableTiming)));
      events_.emplace_back(created);
    }
    return events_[index].get();
  }

  void await_streams() {
    for (const Stream& each : streams_) {
      GPU(Error_t) state;
      while ((state = GPU(StreamQuery)(each.get())) == GPU(ErrorNotReady)) {
        for (NcclApi::Comm comm : comms_) {
          int result = 0;
          api_.check(api_.comm_get_async_error(comm, &result), "report on a communicator");
          api_.check(result, "finish a call");
        }
        sched_yield();
      }
      gpu::check(state, "a call of the library");
    }
  }

  void issue(const HostStep& step, uint64_t* wrong_bytes) {
    char* base = static_cast<char*>(memory_.get()) + kReserved;
    GPU(Stream_t) on = stream(step.stream);
    switch (step.kind) {
      case kStepCompute:
        return launch(occupy, 1, 1, on, static_cast<uint64_t>(step.bytes));
      case kStepRecord:
        return TWIN_CHECK(GPU(EventRecord)(event(step.peer), on));
      case kStepAwait:
        return TWIN_CHECK(GPU(StreamWaitEvent)(on, event(step.peer), 0));
      case kStepSpoil:
        return TWIN_CHECK(GPU(MemsetAsync)(base + step.output, 0xff, step.bytes, on));
      case kStepFill:
      case kStepCheck:
        return launch(data_kernel(step), kDataBlocks, kMaxThreads, on,
                      DataArguments{step, base + step.output, kDataBlocks * kMaxThreads, wrong_bytes});
      case kStepGroupStart:
        return api_.check(api_.group_start(), "start a group");
      case kStepGroupEnd:
        return api_.check(api_.group_end(), "launch a group");
      default:
        return api_.check(call(step, base + step.input, base + step.output, on), "launch a call");
    }
  }

  int call(const HostStep& step, const char* input, char* output, GPU(Stream_t) on) const {
    const auto dtype = static_cast<Dtype>(step.dtype);
    const int type = dtype == Dtype::kBf16   ? NcclApi::kBfloat16
                     : dtype == Dtype::kFp16 ? NcclApi::kFloat16
                     : dtype == Dtype::kFp32 ? NcclApi::kFloat32
                                             : NcclApi::kFloat8e4m3;
    const size_t count = step.bytes / bytes_of(dtype);
    NcclApi::Comm comm = comms_.at(step.comm);
    switch (step.kind) {
      case kStepAllReduce:
        return api_.all_reduce(input, output, count, type, NcclApi::kSum, comm, on);
      case kStepReduceScatter:
        return api_.reduce_scatter(input, output, count, type, NcclApi::kSum, comm, on);
      case kStepReduce:
        return api_.reduce(input, output, count, type, NcclApi::kSum, step.peer, comm, on);
      // The library moves these as bytes, whatever their type.
      case kStepAllGather:
        return api_.all_gather(input, output, step.bytes, NcclApi::kUint8, comm, on);
      case kStepBroadcast:
        return api_.broadcast(input, output, step.bytes, NcclApi::kUint8, step.peer, comm, on);
      case kStepSend:
        return api_.send(input, step.bytes, NcclApi::kUint8, step.peer, comm, on);
      default:
        return api_.recv(output, step.bytes, NcclApi::kUint8, step.peer, comm, on);
    }
  }

  static void (*data_kernel(const HostStep& step))(DataArguments) {
    const auto dtype = static_cast<Dtype>(step.dtype);
    return step.members == 0       ? fill_or_check<Bytes>
           : dtype == Dtype::kBf16 ? fill_or_check<Bf16>
           : dtype == Dtype::kFp16 ? fill_or_check<Fp16>
           : dtype == Dtype::kFp32 ? fill_or_check<Fp32>
                                   : fill_or_check<E4m3>;
  }

  const NcclApi api_;
  std::vector<NcclApi::Comm> comms_;
  std::vector<Stream> streams_;
  std::vector<Event> events_;
  DeviceMemory memory_;
  std::vector<HostStep> checked_, timed_;
};

}  // namespace twin::gpu
