// The narrow interface between the executor and a NIC library. libfabric/ and verbs/ each implement it.
#pragma once

#include <optional>

#include "nic/memory.h"

namespace twin {

// Comes back with a post's completion.
struct Receipt {
  int32_t queue;
  // The WQE's place in its queue's ring, or kNone for a write that only rings.
  int32_t slot;
};

// One contiguous transfer.
struct Post {
  enum Verb { kWrite, kRead, kAddOne };

  Verb verb;
  size_t link;
  Place local;
  Place remote;
  size_t bytes = 0;
  std::optional<uint32_t> immediate = {};
  // Another post follows, so this one needs no doorbell.
  bool more = false;
  // A counter waits for it, so its completion must not be left to a later post's.
  bool counted = false;
  Receipt receipt = {};
};

class Listener {
 public:
  // The peer has acknowledged the post.
  virtual void completed(const Receipt& receipt) = 0;
  // A peer's write has landed, with this immediate data.
  virtual void arrived(uint32_t immediate) = 0;

 protected:
  ~Listener() = default;
};

// A send queue of the device itself, in which GPU blocks write WQEs. The host only reads its completions.
class GpuQueue {
 public:
  struct Layout {
    void* wqes;
    uint32_t slots;
    uint32_t wqe_bytes;
    uint32_t* doorbell;
    // The most WQEs between doorbells; 0 means no limit.
    uint32_t max_batch;
  };

  // A post in the device's own terms.
  struct Target {
    uint64_t local_address, remote_address, bytes;
    uint32_t local_key, remote_key, queue_key;
    uint16_t address_handle, queue_pair;
  };

  virtual ~GpuQueue() = default;

  virtual Layout layout() const = 0;
  virtual Target resolve(const Post& post) const = 0;
  // What a WQE must hold for the peer to receive this immediate data.
  virtual uint32_t on_wire(uint32_t immediate) const = 0;
  // The slot of a WQE that has completed. They complete in any order.
  virtual std::optional<uint32_t> next_completion() = 0;
};

// All of a rank's NICs. Failures, completion errors among them, are thrown. One thread uses it.
class Device {
 public:
  struct Traits {
    // Whether a post with `more` stays unseen until a later one rings, however late that is.
    bool defers;
    // Whether a link's posts land in order.
    bool ordered;
    size_t max_bytes;
    // A power of two. A post must not cross a multiple of it in either arena, since each such piece has its own key.
    size_t region_bytes = size_t{1} << 62;

    // How many bytes one post may move from this place on.
    size_t room(Place place) const { return std::min(max_bytes, region_bytes - (place.offset() & (region_bytes - 1))); }
  };

  virtual ~Device() = default;

  // Final once every link has met its far end.
  virtual Traits traits() const = 0;
  // For the user: which provider or driver this is, and how memory was registered.
  virtual std::string summary() const = 0;
  // Each link's pipeline, or kNone where it has none or the driver does not tell.
  virtual std::vector<int64_t> pipelines() const = 0;

  // What the far end of a link must know.
  virtual void describe(size_t link, Reply& card) const = 0;
  // Connects a link, given what describe() wrote at its far end.
  virtual void meet(size_t link, Request& card) = 0;

  // False if the device is full: poll, then offer the same post again.
  virtual bool post(const Post& post) = 0;
  // Whether anything happened.
  virtual bool poll(Listener& listener) = 0;
  // The queue of a link whose LinkSpec says that the GPU posts.
  virtual GpuQueue& gpu_queue(size_t) { throw std::runtime_error("a GPU cannot post to this device; use --lanes host"); }
};

std::unique_ptr<Device> open_device(Request& settings, const Program& program, const Memory& memory);

}  // namespace twin
