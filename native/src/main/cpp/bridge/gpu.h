// What a rank with a NIC needs of a GPU back end: device memory, and kernels that run its lanes.
// Failures are thrown as std::runtime_error.
#pragma once

#include <memory>
#include <string>

#include "program/report.h"

namespace twin {

// A flag to raise, which the host thread learnt of from a completion. Its words are written in order.
struct FlagEvent {
  uint64_t value;
  // The event's number from 1, then the flag, and in the lowest bit whether to store.
  uint64_t header;

  static constexpr int kNumberShift = 32;
  static constexpr uint32_t kLastFlag = (1U << 31) - 1;
};

// Pinned host memory through which a rank's host thread and its kernels talk.
struct Mailbox {
  static constexpr uint64_t kEvents = 4096;

  // The GPU writes these: all streams stand at the gate; a time that changes while lanes make progress; events applied.
  alignas(64) uint64_t ready;
  uint64_t beat;
  uint64_t applied;
  // The host writes these.
  alignas(64) uint64_t go;
  uint64_t abort;
  alignas(64) FlagEvent events[kEvents];
};

// A descriptor is a put's or get's instruction. Each word is shifted up by a bit that flips with every lap of the
// ring, so the host can tell a whole descriptor without any fence between its words.
constexpr int kDescriptorWords = sizeof(Instruction) / sizeof(uint64_t);

// A send queue as blocks see it. Pointers are the GPU's, and cursors count WQEs or descriptors over all runs.
struct KernelQueue {
  uint64_t* ring;
  // Null under a proxy, which takes each descriptor as it appears.
  uint32_t* doorbell;
  uint64_t* completed;
  // A power of two.
  uint32_t slots;
  uint32_t depth;
  uint32_t max_batch;
  // The size of an EFA WQE, or 0 for descriptors.
  uint32_t wqe_bytes;
  // Whether several lanes post or ring here.
  uint64_t shared;
  uint64_t reserved, turn, rung, completed_seen, doorbell_lock, doorbells;
};

// How a put or get in an EFA queue differs from the program's: the host has put the device's own addresses in `first`
// and its keys in `step`, and in `addend` the target's address handle, queue pair and queue key.
// `value` is the immediate data.
constexpr int kEfaQueuePairShift = 16;
constexpr int kEfaQueueKeyShift = 32;

// One rank's lanes, loaded on its GPU.
class RankKernels {
 public:
  // kAudit and kTimed clear the flags, and then stand at a gate until the mailbox says go.
  enum Pass { kPrepare, kAudit, kTimed, kVerifyAudit, kVerify, kRestore, kRelease, kPasses };

  virtual ~RankKernels() = default;

  virtual Mailbox& mailbox() = 0;
  // Returns at once. One pass runs at a time.
  virtual void launch(Pass pass) = 0;
  virtual bool running() = 0;
  // Starts the block that applies the mailbox's events to the flags, up to one for kLastFlag.
  virtual void start_relay() = 0;
  virtual void await_relay() = 0;
  // The GPU's clock as the last run passed its gate, and at each of its marks; 0 for a mark that no lane passed.
  virtual uint64_t started_at() = 0;
  virtual std::vector<uint64_t> marks() = 0;
  virtual std::vector<KernelQueue> queues() = 0;
  // Adds the checks so far, and the lanes that gave up.
  virtual void report(RankReport& report) = 0;
};

struct KernelSetup {
  // The GPU's address of each arena, from rank `first_rank` on.
  int first_rank;
  std::vector<char*> arenas;
  std::vector<KernelQueue> queues;
  // Of all ranks on this GPU in this process.
  int resident_blocks;
};

// The calling thread's GPU. Each function has finished its work when it returns.
class Gpu {
 public:
  // If no GPU has this PCI address, as in "0000:1b:00.0", `index` picks one. Returns the device's number.
  virtual int select(const std::string& pci_address, int index) = 0;
  // Writes what io.fabrictwin.hardware.gpu.GpuInfo reads.
  virtual void describe(int device, Reply& reply) = 0;
  // `coherent` memory may be written by a NIC or a peer while a kernel reads it.
  virtual std::shared_ptr<char> allocate(size_t bytes, bool coherent) = 0;
  // Pins host memory or maps a device's registers, and gives the address that kernels use.
  virtual std::shared_ptr<char> map_host(void* first, size_t bytes) = 0;
  // Either end may be in host memory.
  virtual void copy(void* target, size_t target_stride, const void* source, size_t source_stride, size_t row_bytes,
                    size_t rows) = 0;
  // A file descriptor, or -1 where the driver exports none.
  virtual int export_dmabuf(void* memory, size_t bytes) = 0;
  virtual std::vector<uint8_t> export_ipc(void* memory) = 0;
  virtual std::shared_ptr<char> open_ipc(const std::vector<uint8_t>& handle) = 0;
  virtual std::unique_ptr<RankKernels> load(const Program& program, const KernelSetup& setup) = 0;

 protected:
  ~Gpu() = default;
};

}  // namespace twin

extern "C" __attribute__((visibility("default"))) twin::Gpu* twin_gpu();
