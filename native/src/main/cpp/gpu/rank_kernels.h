// One rank's program on its GPU: for each pass, a graph of kernels on each of the rank's streams.
#pragma once

#include <atomic>
#include <future>
#include <utility>

#include "gpu/interpreter.h"
#include "gpu/kernel_code.h"
#include "gpu/runtime.h"

namespace twin::gpu {

class Graphs final : public RankKernels {
 public:
  Graphs(const Program& program, const KernelSetup& setup)
      : program_(program), setup_(setup), mailbox_(allocate_pinned<Mailbox>()) {
    TWIN_CHECK(GPU(GetDevice)(&device_));
    if (!clock_is_known(device_)) throw std::runtime_error("GPU " + std::to_string(device_) + " has an unknown clock rate");
    if (setup.arenas.size() > kMaxDomain * kArenas) {
      throw std::runtime_error("kernels reach at most " + std::to_string(kMaxDomain) + " ranks by loads and stores");
    }
    DeviceProperties properties;
    TWIN_CHECK(GPU(GetDeviceProperties)(&properties, device_));
    units_ = properties.multiProcessorCount;
    std::array<std::vector<StreamCode>, kPasses> code;
    code[kPrepare] = {spread(program.prepare, units_, true)};
    code[kAudit] = streams_of(program, true);
    code[kTimed] = streams_of(program, false);
    code[kVerifyAudit] = {spread(program.verify, units_, true)};
    code[kVerify] = {spread(program.verify, units_, false)};
    code[kRestore] = {spread(program.restore, units_, true)};
    code[kRelease] = {program.release.empty() ? StreamCode{} : StreamCode{{{kNone}, {program.release}}}};
    number_marks(code[kAudit]);
    mark_slots_ = number_marks(code[kTimed]);
    state_bytes_ = sizeof(PassState) + mark_slots_.size() * sizeof(uint64_t) + program.lanes.size() * sizeof(StuckLane);

    context_.arenas = keep(setup.arenas);
    context_.first_region = setup.first_rank * kArenas;
    context_.regions = setup.arenas.size();
    context_.patterns = keep(program.patterns);
    context_.state = reinterpret_cast<PassState*>(keep(std::vector<char>(state_bytes_)));
    context_.marks = reinterpret_cast<uint64_t*>(context_.state + 1);
    context_.stuck = reinterpret_cast<StuckLane*>(context_.marks + mark_slots_.size());
    context_.checks = keep(std::vector<CheckTotals>(1));
    context_.queues = keep(setup.queues);
    context_.mailbox = mailbox_.get();

    for (Pass pass : {kAudit, kTimed}) {
      for (const StreamCode& stream : code[pass]) {
        for (const KernelCode& kernel : stream) fit(kernel, pass);
      }
    }
    while (streams_.size() < code[kAudit].size()) streams_.push_back(create_stream());
    if (!program.links.empty()) relay_stream_ = create_stream();
    for (int pass = 0; pass < kPasses; pass++) {
      for (size_t stream = 0; stream < code[pass].size(); stream++) load(static_cast<Pass>(pass), code[pass], stream);
    }
    TWIN_CHECK(GPU(DeviceSynchronize)());
  }

  ~Graphs() override {
    __atomic_store_n(&mailbox_->abort, 1, __ATOMIC_RELEASE);
    launched_.clear();
    if (relay_stream_) static_cast<void>(GPU(StreamSynchronize)(relay_stream_.get()));
  }

  Mailbox& mailbox() override { return *mailbox_; }

  void launch(Pass pass) override {
    if (is_run(pass)) {
      TWIN_CHECK(GPU(SetDevice)(device_));
      mailbox_->ready = mailbox_->go = 0;
      GPU(Stream_t) stream = streams_[0].get();
      TWIN_CHECK(GPU(MemsetAsync)(context_.state, 0, state_bytes_, stream));
      TWIN_CHECK(GPU(MemsetAsync)(own_flags(), 0, program_.arena_bytes[kSignals] - kFlagsStart, stream));
      TWIN_CHECK(GPU(StreamSynchronize)(stream));
    }
    // Launching a long graph may block until its first kernels end, and those wait for this thread.
    for (size_t index = 0; index < graphs_[pass].size(); index++) {
      busy_++;
      launched_.push_back(std::async(std::launch::async, [this, pass, index] {
        const std::shared_ptr<void> done(nullptr, [this](void*) { busy_--; });
        TWIN_CHECK(GPU(SetDevice)(device_));
        TWIN_CHECK(GPU(GraphLaunch)(graphs_[pass][index].get(), streams_[index].get()));
        await_idle(streams_[index].get());
      }));
    }
  }

  bool running() override {
    if (busy_ > 0) return true;
    for (auto& each : std::exchange(launched_, {})) each.get();
    return false;
  }

  void start_relay() override {
    if (!relay_stream_) return;
    std::fill_n(mailbox_->events, Mailbox::kEvents, FlagEvent{});
    mailbox_->applied = 0;
    gpu::launch(relay, 1, 1, relay_stream_.get(), RelayArguments{mailbox_.get(), own_flags()});
    TWIN_CHECK(GPU(GetLastError)());
  }

  void await_relay() override {
    if (relay_stream_) await_idle(relay_stream_.get());
  }

  uint64_t started_at() override { return download(context_.state, 1)[0].started_at; }

  std::vector<uint64_t> marks() override {
    const std::vector<uint64_t> words = download(context_.marks, mark_slots_.size());
    std::vector<uint64_t> latest(program_.head.marks);
    for (size_t i = 0; i < words.size(); i++) latest[mark_slots_[i]] = std::max(latest[mark_slots_[i]], words[i]);
    return latest;
  }

  std::vector<KernelQueue> queues() override { return download(context_.queues, setup_.queues.size()); }

  void report(RankReport& report) override {
    report.threads = threads_;
    report.checks = download(context_.checks, 1)[0];
    for (const StuckLane& lane : download(context_.stuck, program_.lanes.size())) {
      if (lane.kind != Instruction::kEnd) report.stuck.push_back(lane);
    }
  }

 private:
  static bool is_run(Pass pass) { return pass == kAudit || pass == kTimed; }

  uint64_t* own_flags() const { return reinterpret_cast<uint64_t*>(arena(program_.rank, kSignals) + kFlagsStart); }
  char* arena(int rank, Arena which) const { return setup_.arenas.at((rank - setup_.first_rank) * kArenas + which); }

  template <class T>
  T* keep(const std::vector<T>& values) {
    kept_.push_back(upload(values.data(), values.size() * sizeof(T)));
    return static_cast<T*>(kept_.back().get());
  }

  // On a stream of ours, since the default one would wait for the relay.
  template <class T>
  std::vector<T> download(const T* first, size_t count) {
    std::vector<T> values(count);
    if (count == 0) return values;
    TWIN_CHECK(GPU(SetDevice)(device_));
    TWIN_CHECK(GPU(MemcpyAsync)(values.data(), first, count * sizeof(T), GPU(MemcpyDefault), streams_[0].get()));
    TWIN_CHECK(GPU(StreamSynchronize)(streams_[0].get()));
    return values;
  }

  std::optional<BarrierMatch> specialised(const KernelCode& kernel, Pass pass) const {
    if (pass != kTimed || !program_.head.specialised) return std::nullopt;
    BarrierMatch match(kernel, program_.rank);
    return match.kernel() ? std::optional(match) : std::nullopt;
  }

  static Interpreter interpreter_of(const KernelCode& kernel) {
    return interpreter_for(kernel.dtype(), kernel.find([](auto& op) { return op.epilogue != Epilogue::kNone; }));
  }

  void fit(const KernelCode& kernel, Pass pass) {
    const auto match = specialised(kernel, pass);
    match ? fit(match->kernel()) : fit(interpreter_of(kernel));
  }

  // Blocks wait for each other, so all of a GPU's must be resident at once. Finds the largest size at which they are.
  template <class Kernel>
  void fit(Kernel kernel) {
    int per_unit = 0;
    for (; threads_ > 0; threads_ -= kWarp) {
      TWIN_CHECK(GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&per_unit, kernel, threads_, 0));
      if (per_unit * units_ >= setup_.resident_blocks) return;
    }
    throw std::runtime_error("GPU " + std::to_string(device_) + " holds " + std::to_string(per_unit * units_) +
                             " blocks at once, and its ranks have " + std::to_string(setup_.resident_blocks) +
                             " lanes; use more GPUs, or fewer lanes (workload.max_blocks, env.NCCL_MAX_NCHANNELS)");
  }

  void load(Pass pass, const std::vector<StreamCode>& streams, size_t index) {
    const StreamCode& kernels = streams[index];
    if (kernels.empty() && !is_run(pass)) return;
    Code instructions;
    std::vector<int64_t> lanes;
    for (const KernelCode& kernel : kernels) {
      const size_t length = kernel.length();
      lanes.insert(lanes.end(), kernel.lanes.begin(), kernel.lanes.end());
      for (const Code& block : kernel.blocks) {
        instructions.insert(instructions.end(), block.begin(), block.end());
        instructions.resize(instructions.size() + length - block.size());
      }
    }
    std::vector<LaneArguments> arguments;
    LaneArguments next{context_, keep(instructions), keep(lanes), 0};
    for (const KernelCode& kernel : kernels) {
      next.length = kernel.length();
      arguments.push_back(next);
      next.instructions += kernel.blocks.size() * next.length;
      next.lanes += kernel.blocks.size();
    }
    const LaneArguments* on_gpu = keep(arguments);
    GPU(Stream_t) stream = streams_[index].get();
    graphs_[pass].push_back(capture(stream, [&] {
      if (is_run(pass)) gpu::launch(gate, 1, 1, stream, GateArguments{context_, streams.size()});
      for (size_t i = 0; i < kernels.size(); i++) enqueue(kernels[i], pass, arguments[i], on_gpu + i, stream);
    }));
  }

  void enqueue(const KernelCode& kernel, Pass pass, const LaneArguments& lane, const LaneArguments* on_gpu,
               GPU(Stream_t) stream) const {
    const auto match = specialised(kernel, pass);
    const int threads = std::min<uint64_t>(is_run(pass) ? threads_ : kMaxThreads,
                                           (kernel.useful_threads(!match) + kWarp - 1) / kWarp * kWarp);
    if (!match) return gpu::launch(interpreter_of(kernel), kernel.blocks.size(), threads, stream, lane);
    BarrierArguments code = match->code();
    code.lane = on_gpu;
    code.mark = match->mark() == kNone ? nullptr : context_.marks + match->mark();
    for (int rank = 0; rank < match->ranks(); rank++) {
      code.data[rank] = arena(rank, kGpu);
      code.flags[rank] = reinterpret_cast<uint64_t*>(arena(rank, kSignals));
    }
    gpu::launch(match->kernel(), kernel.blocks.size(), threads, stream, code);
  }

  const Program& program_;
  const KernelSetup setup_;
  const Pinned<Mailbox> mailbox_;
  size_t state_bytes_ = 0;
  std::vector<int32_t> mark_slots_;
  int device_ = 0;
  int units_ = 0;
  int threads_ = kMaxThreads;
  RankContext context_{};
  std::vector<DeviceMemory> kept_;
  std::vector<Stream> streams_;
  Stream relay_stream_;
  std::array<std::vector<Graph>, kPasses> graphs_;
  std::atomic<int> busy_{0};
  std::vector<std::future<void>> launched_;
};

}  // namespace twin::gpu
