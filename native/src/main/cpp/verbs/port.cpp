#include "verbs/port.h"

#include <cerrno>

namespace twin {
namespace {

// NCCL's settings.
constexpr uint8_t kRnrRetries = 7;
constexpr uint8_t kRnrTimer = 12;
constexpr uint8_t kHopLimit = 255;
// NCCL allows one read at a time, but it never reads payload.
constexpr int kMostReads = 16;
// ionic refuses a region from about 2 GiB, whatever limit it reports.
constexpr size_t kMostRegionBytes = 1 << 30;

}  // namespace

Owned<ibv_context> open_context(const std::string& name) {
  std::unique_ptr<ibv_device*, void (*)(ibv_device**)> devices(ibv_get_device_list(nullptr), ibv_free_device_list);
  for (ibv_device** device = devices.get(); device && *device; device++) {
    if (name != ibv_get_device_name(*device)) continue;
    Owned<ibv_context> context(ibv_open_device(*device));
    if (!context) throw std::runtime_error("cannot open " + name + ": " + strerror(errno));
    return context;
  }
  throw std::runtime_error(
      "libibverbs has no driver for " + name +
      ". A Pollara needs AMD's libionic of the same release as its kernel driver, or rdma-core 61 or later. "
      "Most other NICs need only the distribution's: sudo apt install ibverbs-providers");
}

size_t region_bytes_of(const ibv_device_attr& device) {
  size_t bytes = kMostRegionBytes;
  while (device.max_mr_size > 0 && bytes > device.max_mr_size) bytes /= 2;
  return bytes;
}

void QueuePairAddress::write(Reply& card) const {
  card.bytes(gid.raw, sizeof gid.raw);
  for (uint64_t field : {uint64_t{number}, uint64_t{lid}, uint64_t{mtu}, region_bytes}) card.word(field);
  for (size_t arena = 0; arena < kArenas; arena++) {
    card.word(base[arena]);
    card.words(keys[arena]);
  }
}

QueuePairAddress QueuePairAddress::read(Request& card) {
  QueuePairAddress address;
  std::copy_n(card.bytes().data(), sizeof address.gid.raw, address.gid.raw);
  address.number = card.word();
  address.lid = card.word();
  address.mtu = static_cast<ibv_mtu>(card.word());
  address.region_bytes = card.word();
  for (size_t arena = 0; arena < kArenas; arena++) {
    address.base[arena] = card.word();
    address.keys[arena] = card.words();
  }
  return address;
}

Port::Port(Request& settings, const Memory& memory, const Ionic& ionic)
    : memory_(memory),
      ionic_(ionic),
      name_(settings.text()),
      number_(settings.word()),
      gid_index_(settings.word()),
      traffic_class_(settings.word()),
      service_level_(settings.word()),
      ack_timeout_(settings.word()),
      retries_(settings.word()),
      turns_(settings.word()),
      context_(open_context(name_)),
      can_bind_(ionic.pipelines(context_.get()) > 0) {
  if (int error = ibv_query_device(context_.get(), &device_)) fail("query the device", error);
  if (int error = ibv_query_port(context_.get(), number_, &port_)) fail("query the port", error);
  if (ibv_query_gid(context_.get(), number_, gid_index_, &gid_)) fail("read GID " + std::to_string(gid_index_), errno);
  domain_.reset(ibv_alloc_pd(context_.get()));
  if (!domain_) fail("allocate a protection domain", errno);
  region_bytes_ = region_bytes_of(device_);
  for (int index = 0; index < kArenas; index++) {
    auto arena = static_cast<Arena>(index);
    for (size_t offset = 0; memory.own(arena) && offset < memory.bytes(arena); offset += region_bytes_) {
      register_region(arena, offset);
    }
  }
}

void Port::fail(const std::string& what, int error) const {
  throw std::runtime_error(name_ + " cannot " + what + ": " + strerror(error));
}

int Port::remote_access() const {
  return IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | (has_atomics() ? IBV_ACCESS_REMOTE_ATOMIC : 0);
}

void Port::register_region(Arena arena, size_t offset) {
  char* first = memory_.own(arena) + offset;
  size_t bytes = std::min(region_bytes_, memory_.bytes(arena) - offset);
  // As in NCCL, payload may use relaxed ordering and signals may not. A signal then follows its payload over PCIe.
  bool holds_signals = arena == kControl || arena == kSignals;
  int access = IBV_ACCESS_LOCAL_WRITE | remote_access() | (holds_signals ? 0 : IBV_ACCESS_RELAXED_ORDERING);
  Owned<ibv_mr>& region = regions_[arena].emplace_back();
  if (Memory::on_gpu(arena) && memory_.dmabuf(arena) >= 0) {
    region.reset(
        ibv_reg_dmabuf_mr(domain_.get(), offset, bytes, reinterpret_cast<uint64_t>(first), memory_.dmabuf(arena), access));
    used_dmabuf_ = region != nullptr;
  }
  // For GPU memory this needs a peer-memory module.
  if (!region) region.reset(ibv_reg_mr(domain_.get(), first, bytes, access));
  if (!region) {
    fail("register " + std::to_string(bytes) + " bytes of " +
             (Memory::on_gpu(arena) ? "GPU memory through dma-buf or peer memory (try --set workload.memory=host)"
                                    : "host memory (see `ulimit -l`)"),
         errno);
  }
}

void Port::open_completions(size_t entries) {
  completions_.reset(ibv_create_cq(context_.get(), std::max<size_t>(entries, 1), nullptr, nullptr, 0));
  if (!completions_) fail("create a completion queue of " + std::to_string(entries) + " entries", errno);
}

Owned<ibv_qp> Port::create_on(int64_t pipeline, uint32_t sends, uint32_t receives, int options) {
  if (can_bind_) ionic_.allow(domain_.get(), pipeline);
  ibv_qp_init_attr wanted{};
  wanted.send_cq = wanted.recv_cq = completions_.get();
  wanted.cap = {sends, receives, 1, 1, 0};
  wanted.qp_type = IBV_QPT_RC;
  wanted.sq_sig_all = options;
  Owned<ibv_qp> queue_pair(ibv_create_qp(domain_.get(), &wanted));
  if (!queue_pair) fail("create a queue pair", errno);
  created_++;
  return queue_pair;
}

Owned<ibv_qp> Port::create(const LinkSpec& link, uint32_t sends, uint32_t receives, int64_t& pipeline) {
  // The driver's cursor moves at every creation. Spares move it as the library's unused queue pairs would have.
  while (link.creation_order != kNone && (link.creation_order - created_) % turns_ != 0) {
    create_on(kNone, 1, 1);
  }
  bool as_rccl = link.ib_cast && can_bind_ && ionic_.has_rccl_options();
  Owned<ibv_qp> queue_pair = create_on(link.pipeline, sends, receives, as_rccl ? Ionic::rccl_options(link.sends) : 0);
  if (as_rccl) ionic_.enable_gda_receive(queue_pair.get());
  pipeline = can_bind_ ? ionic_.pipeline_of(queue_pair.get(), link.pipeline) : kNone;
  initialise(queue_pair.get());
  return queue_pair;
}

Owned<ibv_qp> Port::create_loopback() {
  Owned<ibv_qp> queue_pair = create_on(kNone, 1, 1);
  initialise(queue_pair.get());
  connect(queue_pair.get(), address_of(*queue_pair));
  return queue_pair;
}

void Port::initialise(ibv_qp* queue_pair) const {
  ibv_qp_attr state{};
  state.qp_state = IBV_QPS_INIT;
  state.port_num = number_;
  state.qp_access_flags = remote_access();
  if (int error =
          ibv_modify_qp(queue_pair, &state, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS)) {
    fail("initialise a queue pair", error);
  }
}

void Port::finish_creating() {
  while (created_ % turns_ != 0) create_on(kNone, 1, 1);
}

QueuePairAddress Port::address_of(const ibv_qp& queue_pair) const {
  QueuePairAddress address{gid_, queue_pair.qp_num, port_.lid, port_.active_mtu, region_bytes_, {}, {}};
  for (int arena = 0; arena < kArenas; arena++) {
    address.base[arena] = reinterpret_cast<uint64_t>(memory_.own(static_cast<Arena>(arena)));
    for (const Owned<ibv_mr>& region : regions_[arena]) address.keys[arena].push_back(region->rkey);
  }
  return address;
}

void Port::connect(ibv_qp* queue_pair, const QueuePairAddress& far) const {
  uint8_t reads = std::min({kMostReads, device_.max_qp_rd_atom, device_.max_qp_init_rd_atom});
  ibv_qp_attr state{};
  state.qp_state = IBV_QPS_RTR;
  state.path_mtu = std::min(port_.active_mtu, far.mtu);
  state.dest_qp_num = far.number;
  state.max_dest_rd_atomic = reads;
  state.min_rnr_timer = kRnrTimer;
  state.ah_attr.port_num = number_;
  state.ah_attr.dlid = far.lid;
  state.ah_attr.sl = service_level_;
  if (port_.link_layer == IBV_LINK_LAYER_ETHERNET) {
    state.ah_attr.is_global = 1;
    state.ah_attr.grh = {far.gid, 0, gid_index_, kHopLimit, traffic_class_};
  }
  int path =
      IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER;
  if (int error = ibv_modify_qp(queue_pair, &state, IBV_QP_STATE | path)) {
    fail("reach its peer from GID " + std::to_string(gid_index_) +
             " (see NCCL_IB_GID_INDEX; a rail-only fabric has no route to another rail)",
         error);
  }
  state.qp_state = IBV_QPS_RTS;
  state.timeout = ack_timeout_;
  state.retry_cnt = retries_;
  state.rnr_retry = kRnrRetries;
  state.max_rd_atomic = reads;
  int sending = IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC;
  if (int error = ibv_modify_qp(queue_pair, &state, IBV_QP_STATE | sending)) fail("start a queue pair", error);
}

}  // namespace twin
