#include "nic/proxy.h"

#include <unistd.h>

namespace twin {
namespace {

// One run never fills more than its own WQEs.
uint32_t slots_of(const QueueSpec& spec) {
  uint32_t slots = 1;
  while (spec.ring != kEfaRing && slots < std::min(spec.ring_depth, spec.wqes)) slots *= 2;
  return slots;
}

// 0 means no limit.
uint32_t least_limit(uint32_t one, uint32_t other) { return one == 0 || (other != 0 && other < one) ? other : one; }

}  // namespace

Proxy::Proxy(Program& program, Gpu& gpu, Device& device, SendQueues& queues, Flags& flags)
    : queues_(queues), flags_(flags), block_(nullptr, std::free), kernel_queues_(program.queues.size()) {
  const auto size_of = [](const QueueSpec& spec) { return sizeof(Cursors) + slots_of(spec) * sizeof(Instruction); };
  const size_t page = sysconf(_SC_PAGESIZE);
  size_t bytes = page;
  for (const QueueSpec& spec : program.queues) bytes += size_of(spec);
  bytes -= bytes % page;
  block_.reset(static_cast<char*>(std::aligned_alloc(page, bytes)));
  if (!block_) throw std::runtime_error("cannot allocate " + std::to_string(bytes) + " bytes of descriptor rings");
  std::memset(block_.get(), 0, bytes);
  const auto map = [&](void* first, size_t size) { return mapped_.emplace_back(gpu.map_host(first, size)).get(); };
  char *here = block_.get(), *there = map(here, bytes);

  for (size_t index = 0; index < program.queues.size(); index++) {
    const QueueSpec& spec = program.queues[index];
    if (spec.ring == kNoRing) continue;
    Ring ring{index, spec, reinterpret_cast<Cursors*>(here), reinterpret_cast<uint64_t*>(here + sizeof(Cursors)), nullptr, {}};
    auto cursors = reinterpret_cast<Cursors*>(there);
    KernelQueue& queue = kernel_queues_[index];
    queue.ring = reinterpret_cast<uint64_t*>(cursors + 1);
    queue.completed = &cursors->completed;
    queue.slots = slots_of(spec);
    queue.shared = spec.shared;
    if (spec.ring != kProxyRing) {
      queue.doorbell = &cursors->doorbell;
      queue.max_batch = spec.max_batch;
    }
    if (spec.ring == kEfaRing) {
      ring.direct = &device.gpu_queue(spec.link);
      const GpuQueue::Layout layout = ring.direct->layout();
      queue.ring = reinterpret_cast<uint64_t*>(map(layout.wqes, layout.slots * layout.wqe_bytes));
      queue.doorbell = reinterpret_cast<uint32_t*>(map(layout.doorbell, sizeof(uint32_t)));
      queue.slots = layout.slots;
      queue.wqe_bytes = layout.wqe_bytes;
      queue.max_batch = least_limit(queue.max_batch, layout.max_batch);
      address(program, ring);
    }
    queue.depth = std::min<int64_t>(spec.ring_depth, queue.slots);
    ring.slots.resize(queue.slots);
    rings_.push_back(std::move(ring));
    here += size_of(spec);
    there += size_of(spec);
  }
}

void Proxy::address(Program& program, const Ring& ring) {
  for (Code& lane : program.lanes) {
    for (Instruction& op : lane) {
      if ((op.kind != Instruction::kPut && op.kind != Instruction::kGet) || op.index != static_cast<int64_t>(ring.queue)) continue;
      const Post post = post_of(op, 0, op.bytes);
      if (post.bytes < op.bytes) {
        throw std::runtime_error("a block cannot post rows with gaps to EFA as one WQE; use --lanes host");
      }
      const GpuQueue::Target target = ring.direct->resolve(post);
      const bool get = op.kind == Instruction::kGet;
      (get ? op.target : op.source) = {{target.local_address}, target.local_key, 0, 0};
      (get ? op.source : op.target) = {{target.remote_address}, target.remote_key, 0, 0};
      op.addend = {target.address_handle | uint64_t{target.queue_pair} << kEfaQueuePairShift |
                   uint64_t{target.queue_key} << kEfaQueueKeyShift};
      op.bytes = target.bytes;
      op.value = op.signal == kNone ? 0 : ring.direct->on_wire(op.signal);
    }
  }
}

bool Proxy::progress() {
  bool happened = false;
  for (Ring& ring : rings_) {
    if (!ring.direct) happened |= take(ring);
    happened |= free_slots(ring);
  }
  return happened;
}

bool Proxy::read_descriptor(Ring& ring, Slot& slot) {
  const uint64_t* descriptor = ring.descriptors + (ring.taken & (ring.slots.size() - 1)) * kDescriptorWords;
  const uint64_t valid = (ring.taken & ring.slots.size()) == 0;
  int64_t words[kDescriptorWords];
  for (int i = 0; i < kDescriptorWords; i++) {
    const uint64_t word = __atomic_load_n(descriptor + i, __ATOMIC_ACQUIRE);
    if ((word & 1) != valid) return false;
    words[i] = static_cast<int64_t>(word) >> 1;
  }
  Instruction &payload = slot.wqes[0], &signal = slot.wqes[1];
  std::memcpy(&payload, words, sizeof payload);
  payload.options &= ~(Instruction::kDefer | Instruction::kChained);
  slot.count = 1;
  if (payload.has(Instruction::kSignalApart)) {
    signal = payload;
    signal.bytes = 0;
    payload.options = Instruction::kDefer | Instruction::kChained;
    payload.signal = payload.counter = kNone;
    slot.count = 2;
  }
  return true;
}

bool Proxy::take(Ring& ring) {
  const bool has_doorbell = ring.spec.ring == kDoorbellRing;
  const uint32_t rung = __atomic_load_n(&ring.cursors->doorbell, __ATOMIC_ACQUIRE);
  bool took = false;
  while (has_doorbell ? rung != static_cast<uint32_t>(ring.taken) : !took) {
    Slot& slot = ring.slot(ring.taken);
    if (ring.taken - ring.freed == ring.slots.size() || (slot.count == 0 && !read_descriptor(ring, slot))) break;
    // All that one doorbell covered reaches the device under one.
    if (has_doorbell && rung != static_cast<uint32_t>(ring.taken + 1)) {
      slot.wqes[0].options |= Instruction::kDefer | Instruction::kChained;
    }
    while (slot.posted < slot.count && queues_.post(slot.wqes[slot.posted])) slot.posted++;
    if (slot.posted < slot.count) break;
    slot.end = queues_.posted(ring.queue);
    ring.taken++;
    took = true;
  }
  return took;
}

bool Proxy::free_slots(Ring& ring) {
  const uint64_t before = ring.freed;
  if (ring.direct) {
    while (std::optional<uint32_t> index = ring.direct->next_completion()) ring.slot(*index).completed = true;
    for (; ring.slot(ring.freed).completed; ring.freed++) {
      ring.slot(ring.freed).completed = false;
      if (ring.spec.counter != kNone) flags_.count(ring.spec.counter);
    }
  }
  for (; ring.freed < ring.taken && ring.slot(ring.freed).end <= queues_.completed(ring.queue); ring.freed++) {
    ring.slot(ring.freed).count = ring.slot(ring.freed).posted = 0;
  }
  if (ring.freed == before) return false;
  __atomic_store_n(&ring.cursors->completed, ring.freed, __ATOMIC_RELEASE);
  return true;
}

}  // namespace twin
