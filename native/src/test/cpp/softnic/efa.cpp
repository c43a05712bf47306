// An EFA: its driver's responses, its 64-byte send WQEs and its completions. All fields are little-endian.
#include <set>

#include "softnic.h"

namespace softnic {
namespace efa {

// These limits are plausible, not measured.
constexpr uint32_t kDepth = 4096;
constexpr uint16_t kMaxBatch = 16;

constexpr size_t kWqeBytes = 64;
constexpr size_t kReceiveBytes = 16;

enum Opcode : uint8_t { kRead = 1, kWrite = 2 };
// A completion's flags, besides its phase in bit 0 and its opcode from bit 4.
enum Flag : uint8_t { kOfSend = 1 << 1, kOfReceive = 2 << 1, kHasImmediate = 1 << 3, kUnsolicited = 1 << 7 };

uint8_t code_of(Status status) {
  switch (status) {
    case Status::kOk: return 0;
    case Status::kUnsupported: return 3;
    case Status::kLocalKey: return 5;
    case Status::kRemoteAccess: return 7;
    case Status::kUnknownPeer: return 14;
    case Status::kUnreachable: return 15;
  }
  abort();
}

class CompletionRing {
 public:
  CompletionRing(uint32_t entries, uint32_t entry_bytes)
      : entries_(entries), entry_bytes_(entry_bytes), memory_(size_t{entries} * entry_bytes) {}

  const DeviceMemory& memory() const { return memory_; }

  Fields next() const { return {memory_.fields().first + produced_ % entries_ * entry_bytes_, entry_bytes_}; }

  // The flags go last, as their phase hands the entry over. It is 1 on the first lap.
  void publish(uint16_t request, uint8_t status, uint16_t queue_pair, uint8_t flags) {
    Fields entry = next();
    entry.put(0, request);
    entry.put(2, status);
    entry.put(4, queue_pair);
    __atomic_store_n(entry.first + 3, flags | (produced_++ / entries_ + 1) % 2, __ATOMIC_RELEASE);
  }

 private:
  uint32_t entries_, entry_bytes_;
  DeviceMemory memory_;
  uint64_t produced_ = 0;
};

class SrdQueuePair final : public QueuePair {
 public:
  SrdQueuePair(CompletionRing& sent, CompletionRing& received, Fields in, Fields out)
      : sent_(sent),
        received_(received),
        receive_slots_(in.get<uint32_t>(4) / kReceiveBytes),
        send_slots_(in.get<uint32_t>(8) / kWqeBytes),
        unsolicited_(in.get<uint16_t>(16) & 1),
        receives_(receive_slots_ * kReceiveBytes + 1),
        sends_(send_slots_ * kWqeBytes + 1),
        receive_doorbell_(kPage),
        send_doorbell_(kPage, settings.poll ? DeviceMemory::OnStore() : [this](size_t) { rang(); }),
        polled_(settings.poll) {
    out.put<uint64_t>(16, receives_.key());
    out.put<uint64_t>(24, receives_.fields().size);
    out.put<uint64_t>(32, receive_doorbell_.key());
    out.put<uint64_t>(40, send_doorbell_.key());
    out.put<uint64_t>(48, sends_.key());
  }

  bool ordered() const override { return false; }

  std::optional<Wqe> fetch() override {
    uint16_t rung = count_in(send_doorbell_);
    doorbells += polled_ && rung != last_rung_;
    last_rung_ = rung;
    if (rung == static_cast<uint16_t>(fetched_)) return std::nullopt;
    Fields slot{sends_.fields().first + fetched_ % send_slots_ * kWqeBytes, kWqeBytes};
    uint8_t control = slot.get<uint8_t>(2), opcode = control & 0xf;
    // A stale phase means that the doorbell has overtaken its WQE. Bit 5 is inline data, and bit 7 marks a descriptor.
    bool valid = (slot.get<uint8_t>(3) & 1) == fetched_++ / send_slots_ % 2 && (control & 0xa0) == 0x80;
    Wqe wqe;
    if (valid && (opcode == kRead || opcode == kWrite)) wqe.verb = opcode == kRead ? Verb::kRead : Verb::kWrite;
    if (control & 0x10) wqe.immediate = slot.get<uint32_t>(8);
    wqe.id = slot.get<uint16_t>(0);
    wqe.peer_number = slot.get<uint16_t>(4);
    wqe.peer_nic = slot.get<uint16_t>(12) - 1;
    wqe.qkey = slot.get<uint32_t>(16);
    wqe.bytes = slot.get<uint32_t>(32);
    wqe.remote_key = slot.get<uint32_t>(36);
    wqe.remote = slot.get<uint64_t>(40);
    wqe.local_key = slot.get<uint32_t>(52) & 0xffffff;
    wqe.local = slot.get<uint64_t>(56);
    return wqe;
  }

  void complete(const Wqe& wqe, Status status) override {
    sent_.publish(wqe.id, code_of(status), number, kOfSend | (wqe.verb == Verb::kRead ? kRead : kWrite) << 4);
  }

  bool arrive(uint32_t immediate, uint32_t bytes, int from_nic, uint32_t from_number) override {
    uint16_t request = 0;
    if (!unsolicited_) {
      if (count_in(receive_doorbell_) == static_cast<uint16_t>(consumed_)) return false;
      request = receives_.fields().get<uint16_t>(consumed_++ % receive_slots_ * kReceiveBytes + 8);
    }
    Fields entry = received_.next();
    entry.put<uint16_t>(6, bytes);
    entry.put<uint16_t>(8, from_nic + 1);
    entry.put<uint16_t>(10, from_number);
    entry.put<uint32_t>(12, immediate);
    entry.put<uint16_t>(16, bytes >> 16);
    received_.publish(request, 0, number, kOfReceive | kHasImmediate | kWrite << 4 | (unsolicited_ ? kUnsolicited : 0));
    return true;
  }

 private:
  // A doorbell holds a running count, of which libefa keeps 16 bits.
  static uint16_t count_in(const DeviceMemory& doorbell) {
    return __atomic_load_n(reinterpret_cast<uint32_t*>(doorbell.fields().first), __ATOMIC_ACQUIRE);
  }

  CompletionRing &sent_, &received_;
  uint32_t receive_slots_, send_slots_;
  bool unsolicited_;
  DeviceMemory receives_, sends_, receive_doorbell_, send_doorbell_;
  bool polled_;
  uint16_t last_rung_ = 0;
  uint64_t fetched_ = 0, consumed_ = 0;
};

class EfaDriver final : public Driver {
 public:
  using Driver::Driver;

  bool is_efa() const override { return true; }

  void open(Fields out) override {
    out.put<uint32_t>(4, 3);   // Querying the device and creating an address both have provider's fields.
    out.put<uint16_t>(8, 1);   // Rings in a completion queue.
    out.put<uint16_t>(10, 32);  // Inline bytes.
    out.put<uint32_t>(12, kDepth * kWqeBytes);
    out.put<uint16_t>(16, kMaxBatch);
    out.put<uint16_t>(18, 2 * kMaxBatch);  // The least depth.
  }

  void describe(Fields out) override {
    // Without the third, libfabric quietly leaves its direct data path. Every driver with RDMA write has it.
    constexpr uint32_t kReads = 1, kRetries = 1 << 1, kNamesSource = 1 << 3, kWrites = 1 << 5, kUnsolicitedToo = 1 << 6;
    out.put<uint32_t>(4, kDepth);
    out.put<uint32_t>(8, kDepth);
    out.put<uint16_t>(12, 2);  // Segments of a send, and of a receive.
    out.put<uint16_t>(14, 1);
    out.put<uint32_t>(16, 1 << 30);  // The longest read or write.
    out.put<uint32_t>(20, kReads | kRetries | kNamesSource | kWrites | (settings.unsolicited ? kUnsolicitedToo : 0));
  }

  void create_address(int peer_nic, Fields out) override {
    known_.insert(peer_nic);
    out.put<uint16_t>(4, peer_nic + 1);
  }

  void create_cq(uint32_t handle, uint32_t entries, Fields in, Fields out) override {
    const DeviceMemory& memory = rings_.try_emplace(handle, entries, in.get<uint32_t>(4)).first->second.memory();
    out.put<uint64_t>(8, memory.key());
    out.put<uint64_t>(16, memory.fields().size);
  }

  void destroy_cq(uint32_t handle) override { rings_.erase(handle); }

  std::unique_ptr<QueuePair> create_qp(uint32_t, uint32_t send_cq, uint32_t receive_cq, Fields in, Fields out) override {
    return std::make_unique<SrdQueuePair>(rings_.at(send_cq), rings_.at(receive_cq), in, out);
  }

  // An EFA refuses reads and writes from a NIC for which it has no address handle.
  bool knows(int peer_nic) const override { return known_.count(peer_nic); }

 private:
  std::map<uint32_t, CompletionRing> rings_;
  std::set<int> known_;
};

}  // namespace efa

std::unique_ptr<Driver> open_efa(int nic) { return std::make_unique<efa::EfaDriver>(nic); }

}  // namespace softnic
