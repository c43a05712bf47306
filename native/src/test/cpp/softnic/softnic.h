// A software NIC under the real rdma-core and libfabric providers, for tests. setup.sh says how to use it.
//
// It is preloaded into each rank, where it stands in for the kernel driver (uverbs.cpp), for the device's queues
// (efa.cpp, ionic.cpp) and for the network (wire.cpp). It proves calls and layouts, and nothing about time.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace softnic {

constexpr size_t kPage = 4096;
constexpr uint32_t kMaxQueuePairs = 1 << 14;

// Guards everything here. Commands, doorbells and the wire's thread each hold it while they work.
extern std::mutex lock;

// What FOLDER/settings asks for. It is read again at each command, so a test can change it between plans.
struct Settings {
  // NIC i is on rail i % rails, and reaches no other. 0 joins them all.
  uint64_t rails = 0;
  // A WQE leaves after delay_us, plus up to jitter_us. EFA's then overtake each other.
  uint64_t delay_us = 0, jitter_us = 0;
  // Each queue pair's WQE of this number, counted from 1, completes with an error.
  uint64_t fail = 0;
  // A doorbell of this number never returns, as if the provider had deadlocked.
  uint64_t stall = 0;
  // The largest region that registers, and the limit that the device reports.
  uint64_t max_region = 1ULL << 40, reported_region = 1ULL << 40;
  // Whether an EFA takes writes with immediate data without a posted receive.
  uint64_t unsolicited = 1;
  // Whether EFA doorbells are plain memory that is polled, so that a GPU can ring them. Rings may then merge.
  uint64_t poll = 0;
};
extern Settings settings;
std::string folder();

// A field of a structure that the kernel's or the device's layout defines. Fields past the end read as 0 and are not
// written, as the kernel treats a shorter structure of an older library.
struct Fields {
  char* first = nullptr;
  size_t size = 0;

  template <typename T>
  T get(size_t offset) const {
    T value{};
    if (offset + sizeof value <= size) std::memcpy(&value, first + offset, sizeof value);
    return value;
  }

  template <typename T>
  void put(size_t offset, T value) const {
    if (offset + sizeof value <= size) std::memcpy(first + offset, &value, sizeof value);
  }
};

// Pages that the provider maps by their key, as it would the device's memory.
class DeviceMemory {
 public:
  // Given the offset of each store, before the storing thread goes on.
  using OnStore = std::function<void(size_t)>;

  explicit DeviceMemory(size_t bytes, OnStore on_store = nullptr);
  DeviceMemory(const DeviceMemory&) = delete;
  ~DeviceMemory();

  uint64_t key() const { return key_; }
  Fields fields() const { return {own_, bytes_}; }
  static void* map(uint64_t key, size_t bytes);
  // Turns stores to watched pages into calls. It must come before the JVM starts, which then passes such faults on.
  static void catch_stores();

 private:
  friend struct StoreTrap;

  size_t bytes_;
  OnStore on_store_;
  uint64_t key_;
  int file_;
  char* own_;
  char* mapped_ = nullptr;
};

enum class Verb : uint8_t { kWrite, kRead, kFetchAdd, kUnsupported };
enum class Status : uint8_t { kOk, kUnsupported, kLocalKey, kRemoteAccess, kUnknownPeer, kUnreachable };

// A WQE, out of its device's layout.
struct Wqe {
  Verb verb = Verb::kUnsupported;
  bool signalled = true;
  std::optional<uint32_t> immediate;
  // What its completion must carry.
  uint32_t id = 0;
  int peer_nic = 0;
  uint32_t peer_number = 0, qkey = 0;
  uint32_t bytes = 0, local_key = 0, remote_key = 0;
  uint64_t local = 0, remote = 0, addend = 0;
};

// What ibv_modify_qp has set.
struct Path {
  int peer_nic = -1;
  uint32_t peer_number = 0, qkey = 0;
  int traffic_class = 0, service_level = 0, timeout = 0, retries = 0;
};

class Driver;

class QueuePair {
 public:
  virtual ~QueuePair() = default;

  // Whether WQEs land and complete in order.
  virtual bool ordered() const = 0;
  // The next WQE that a doorbell has announced.
  virtual std::optional<Wqe> fetch() = 0;
  virtual void complete(const Wqe& wqe, Status status) = 0;
  // Reports a write's immediate data. False if that needs a receive, and none is posted.
  virtual bool arrive(uint32_t immediate, uint32_t bytes, int from_nic, uint32_t from_number) = 0;

  // Counts a store to the send doorbell.
  void rang();

  Driver* driver = nullptr;
  uint32_t number = 0, serial = 0, domain = 0;
  int pipeline = 0;
  Path path;
  uint64_t doorbells = 0, wqes = 0, reads = 0, last_departure = 0;
};

// One open device: the part of the kernel driver that differs between NICs.
class Driver {
 public:
  explicit Driver(int index) : nic(index) {}
  virtual ~Driver() = default;

  virtual bool is_efa() const = 0;
  // Each takes the provider's own part of a command and of its response. Those that can fail give an errno.
  virtual void open(Fields out) = 0;
  virtual void describe(Fields) {}
  virtual void create_address(int, Fields) {}
  virtual void create_cq(uint32_t handle, uint32_t entries, Fields in, Fields out) = 0;
  virtual void destroy_cq(uint32_t handle) = 0;
  // Null if the request is invalid.
  virtual std::unique_ptr<QueuePair> create_qp(uint32_t number, uint32_t send_cq, uint32_t receive_cq, Fields in,
                                               Fields out) = 0;
  // Whether it takes packets from that NIC.
  virtual bool knows(int) const { return true; }

  const int nic;
};

std::unique_ptr<Driver> open_efa(int nic);
std::unique_ptr<Driver> open_ionic(int nic);

// uverbs.cpp. The commands give an errno, or 0.
std::unique_ptr<Driver> open_driver(int nic);
int write_command(Driver& driver, Fields command);
int ioctl_command(void* header);
QueuePair* find_queue_pair(uint32_t number);
void for_each_queue_pair(const std::function<void(QueuePair&)>& visit);
// The bytes that a key names, or null if the region does not hold them or does not allow `access`.
char* translate(const QueuePair& by, uint32_t key, uint64_t address, size_t bytes, uint32_t access);

// wire.cpp. A number is unique among all processes that share the folder, and is the address of its queue pair.
uint32_t claim_number();
void release_number(uint32_t number);
void wake_wire();

}  // namespace softnic
