#pragma once

#include "nic/memory.h"
#include "verbs/ionic.h"

namespace twin {

struct Destroy {
  void operator()(ibv_context* context) const { ibv_close_device(context); }
  void operator()(ibv_pd* domain) const { ibv_dealloc_pd(domain); }
  void operator()(ibv_mr* region) const { ibv_dereg_mr(region); }
  void operator()(ibv_cq* queue) const { ibv_destroy_cq(queue); }
  void operator()(ibv_qp* queue_pair) const { ibv_destroy_qp(queue_pair); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Destroy>;

Owned<ibv_context> open_context(const std::string& name);
// The size of the pieces in which an arena is registered: a power of two.
size_t region_bytes_of(const ibv_device_attr& device);

// What the far end of a queue pair must know.
struct QueuePairAddress {
  void write(Reply& card) const;
  static QueuePairAddress read(Request& card);

  uint32_t key(Place place) const { return keys[place.arena()][place.offset() / region_bytes]; }

  ibv_gid gid;
  uint32_t number;
  uint16_t lid;
  ibv_mtu mtu;
  size_t region_bytes;
  std::array<uint64_t, kArenas> base;
  // One for each region of the arena.
  std::array<std::vector<int64_t>, kArenas> keys;
};

// One port of one NIC, with the rank's arenas registered and one completion queue for all its queue pairs.
class Port {
 public:
  // Reads one NIC of io.fabrictwin.hardware.rank.DeviceSettings.
  Port(Request& settings, const Memory& memory, const Ionic& ionic);

  // Call once, before any queue pair is made.
  void open_completions(size_t entries);
  // Makes the next queue pair of the modelled order, and gives its pipeline.
  Owned<ibv_qp> create(const LinkSpec& link, uint32_t sends, uint32_t receives, int64_t& pipeline);
  // A queue pair that is connected to itself.
  Owned<ibv_qp> create_loopback();
  // Leaves the driver's cursor where this port found it, for the next point.
  void finish_creating();
  QueuePairAddress address_of(const ibv_qp& queue_pair) const;
  void connect(ibv_qp* queue_pair, const QueuePairAddress& far) const;

  const std::string& name() const { return name_; }
  ibv_cq* completions() const { return completions_.get(); }
  uint32_t local_key(Place place) const { return regions_[place.arena()][place.offset() / region_bytes_]->lkey; }
  uint32_t control_key() const { return regions_[kControl][0]->lkey; }
  size_t completion_entries() const { return completions_->cqe; }
  size_t region_bytes() const { return region_bytes_; }
  uint32_t max_depth() const { return device_.max_qp_wr; }
  uint32_t max_completions() const { return device_.max_cqe; }
  size_t max_bytes() const { return port_.max_msg_sz; }
  bool has_atomics() const { return device_.atomic_cap != IBV_ATOMIC_NONE; }
  bool used_dmabuf() const { return used_dmabuf_; }
  bool can_bind() const { return can_bind_; }

 private:
  void register_region(Arena arena, size_t offset);
  Owned<ibv_qp> create_on(int64_t pipeline, uint32_t sends, uint32_t receives, int options = 0);
  void initialise(ibv_qp* queue_pair) const;
  int remote_access() const;
  [[noreturn]] void fail(const std::string& what, int error) const;

  const Memory& memory_;
  const Ionic& ionic_;
  std::string name_;
  uint8_t number_, gid_index_, traffic_class_, service_level_, ack_timeout_, retries_;
  // Among how many pipelines the driver's cursor takes turns.
  int turns_;
  Owned<ibv_context> context_;
  ibv_device_attr device_{};
  ibv_port_attr port_{};
  ibv_gid gid_{};
  bool can_bind_;
  size_t region_bytes_;
  int64_t created_ = 0;
  bool used_dmabuf_ = false;
  Owned<ibv_pd> domain_;
  std::array<std::vector<Owned<ibv_mr>>, kArenas> regions_;
  Owned<ibv_cq> completions_;
};

}  // namespace twin
