// A Pollara: its driver's responses and choice of pipeline, its WQEs (firmware version 2) and its completions. The
// provider allocates the rings. The device's fields are big-endian, but for ring indices and the doorbell.
#include <endian.h>

#include <array>

#include "softnic.h"

namespace softnic {
namespace ionic {

constexpr int kPipelines = 2;
// Each kind of queue has one 64-bit doorbell for the whole context.
enum Doorbell : uint8_t { kSends, kReceives, kCompletions };
enum Opcode : uint8_t { kRead = 0x02, kFetchAdd = 0x05, kWrite = 0x21, kWriteWithImmediate = 0x61 };
enum CompletionType : uint32_t { kOfReceive = 1, kOfMessageCount = 2 };

uint32_t code_of(Status status) {
  switch (status) {
    case Status::kOk: return 0;
    case Status::kUnsupported: return 2;
    case Status::kLocalKey: return 3;
    case Status::kRemoteAccess: return 9;
    case Status::kUnknownPeer:
    case Status::kUnreachable: return 11;
  }
  abort();
}

// From the 16 bytes with which a command describes a ring.
struct Ring {
  Ring() = default;
  Ring(Fields in, size_t at)
      : first(reinterpret_cast<char*>(in.get<uint64_t>(at))),
        mask(in.get<uint16_t>(at + 12)),
        stride(size_t{1} << in.get<uint8_t>(at + 15)) {}

  Fields next() const { return {first + (used & mask) * stride, stride}; }
  bool has_next() const { return (used & mask) != rung; }

  // The last word hands a completion over. Its colour is 1 on the first lap.
  void publish(uint32_t queue_pair, CompletionType type, bool failed) {
    auto last = reinterpret_cast<uint32_t*>(next().first + 28);
    uint32_t colour = (used++ / (mask + 1) + 1) % 2;
    __atomic_store_n(last, htobe32(queue_pair << 8 | type << 5 | failed << 1 | colour), __ATOMIC_RELEASE);
  }

  char* first = nullptr;
  uint32_t mask = 0;
  size_t stride = 0;
  uint64_t used = 0;
  uint16_t rung = 0;
};

class RcQueuePair final : public QueuePair {
 public:
  RcQueuePair(Ring& sent, Ring& received, Fields in) : sent_(sent), received_(received), sends_(in, 0), receives_(in, 16) {}

  bool ordered() const override { return true; }

  void ring(Doorbell doorbell, uint16_t index) {
    (doorbell == kSends ? sends_ : receives_).rung = index;
    if (doorbell == kSends) rang();
  }

  std::optional<Wqe> fetch() override {
    if (failed_ || !sends_.has_next()) return std::nullopt;
    Fields slot = sends_.next();
    uint8_t opcode = slot.get<uint8_t>(8);
    uint16_t flags = be16toh(slot.get<uint16_t>(10));
    Wqe wqe;
    wqe.id = ++sends_.used;
    wqe.signalled = flags & 1 << 3;
    wqe.peer_nic = path.peer_nic;
    wqe.peer_number = path.peer_number;
    wqe.remote = be64toh(slot.get<uint64_t>(16));
    wqe.remote_key = be32toh(slot.get<uint32_t>(24));
    bool is_inline = flags & 1 << 2;
    if (opcode == kFetchAdd) {
      wqe.verb = Verb::kFetchAdd;
      wqe.bytes = sizeof(uint64_t);
      wqe.addend = be64toh(slot.get<uint64_t>(28));
      wqe.local_key = be32toh(slot.get<uint32_t>(44));
      wqe.local = be64toh(slot.get<uint64_t>(48));
    } else if ((opcode == kRead || opcode == kWrite || opcode == kWriteWithImmediate) && !is_inline &&
               slot.get<uint8_t>(9) <= 1) {
      wqe.verb = opcode == kRead ? Verb::kRead : Verb::kWrite;
      wqe.bytes = be32toh(slot.get<uint32_t>(28));
      wqe.local = be64toh(slot.get<uint64_t>(32));
      wqe.local_key = be32toh(slot.get<uint32_t>(44));
      if (opcode == kWriteWithImmediate) wqe.immediate = slot.get<uint32_t>(12);
    }
    return wqe;
  }

  // A completion acknowledges a running count of messages. After a failure the provider flushes the rest itself.
  void complete(const Wqe& wqe, Status status) override {
    if (failed_ || (status == Status::kOk && !wqe.signalled)) return;
    failed_ = status != Status::kOk;
    sent_.next().put(4, htobe32(wqe.id));
    sent_.next().put(24, htobe32(code_of(status)));
    sent_.publish(number, kOfMessageCount, failed_);
  }

  bool arrive(uint32_t immediate, uint32_t bytes, int, uint32_t from_number) override {
    constexpr uint32_t kWriteArrived = 3 << 24;
    if (!receives_.has_next()) return false;
    Fields entry = received_.next();
    entry.put(0, receives_.next().get<uint64_t>(0));
    entry.put(8, htobe32(kWriteArrived | from_number));
    entry.put(20, immediate);
    entry.put(24, htobe32(bytes));
    receives_.used++;
    received_.publish(number, kOfReceive, false);
    return true;
  }

 private:
  Ring &sent_, &received_;
  Ring sends_, receives_;
  bool failed_ = false;
};

class IonicDriver final : public Driver {
 public:
  explicit IonicDriver(int index) : Driver(index), doorbells_(kPage, [this](size_t offset) { ring(offset); }) {}

  bool is_efa() const override { return false; }

  void open(Fields out) override {
    out.put<uint32_t>(4, 12);  // The page's size, as a power of two.
    out.put<uint64_t>(8, doorbells_.key());
    out.put<uint16_t>(16, 2);  // The firmware's version.
    out.put(20, std::array<uint8_t, 3>{kSends, kReceives, kCompletions});
    out.put<uint8_t>(24, 9);  // The widest WQE, as a power of two.
    out.put<uint8_t>(26, kPipelines);
  }

  // A completion queue has a ring for each pipeline in its mask.
  void create_cq(uint32_t handle, uint32_t, Fields in, Fields out) override {
    queues_[handle] = {{Ring(in, 0), Ring(in, 16)}, in.get<uint8_t>(32)};
    out.put(0, std::array<uint32_t, kPipelines>{2 * handle, 2 * handle + 1});
    out.put(8, queues_[handle].mask);
  }

  void destroy_cq(uint32_t handle) override { queues_.erase(handle); }

  std::unique_ptr<QueuePair> create_qp(uint32_t number, uint32_t send_cq, uint32_t receive_cq, Fields in,
                                       Fields out) override {
    CompletionQueue &sent = queues_.at(send_cq), &received = queues_.at(receive_cq);
    uint8_t asked = in.get<uint8_t>(36), allowed = sent.mask & received.mask & (asked ? asked : 0xff);
    if (!allowed) return nullptr;
    // The cursor is the device's and moves at every creation, bound or not. Here each process has a device to itself.
    static std::map<int, int> cursors;
    int turn = cursors[nic]++ % kPipelines;
    int pipeline = allowed >> turn & 1 ? turn : 1 - turn;
    out.put(0, number);
    out.put<uint8_t>(6, pipeline);
    auto made = std::make_unique<RcQueuePair>(sent.rings[pipeline], received.rings[pipeline], in);
    made->pipeline = pipeline;
    return made;
  }

 private:
  struct CompletionQueue {
    std::array<Ring, kPipelines> rings;
    uint8_t mask;
  };

  // The queue's number is from bit 24, and its index in the low 16 bits.
  void ring(size_t offset) {
    auto doorbell = static_cast<Doorbell>(offset / sizeof(uint64_t));
    uint64_t value = doorbells_.fields().get<uint64_t>(offset);
    if (doorbell != kCompletions) static_cast<RcQueuePair*>(find_queue_pair(value >> 24))->ring(doorbell, value);
  }

  DeviceMemory doorbells_;
  std::map<uint32_t, CompletionQueue> queues_;
};

}  // namespace ionic

std::unique_ptr<Driver> open_ionic(int nic) { return std::make_unique<ionic::IonicDriver>(nic); }

}  // namespace softnic
