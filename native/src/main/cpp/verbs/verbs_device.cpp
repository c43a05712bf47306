// The Device behind the verbs transport: an RC queue pair for each link.
#include <arpa/inet.h>

#include <deque>

#include "nic/device.h"
#include "verbs/gpu_flush.h"
#include "verbs/port.h"

namespace twin {
namespace {

// NCCL's depth. Deeper queues of the model wait in SendQueues.
constexpr int64_t kMostDepth = 512;
constexpr int kCompletionsAtOnce = 64;
constexpr uint64_t kReceive = 1ULL << 63;
constexpr char kNoPath[] =
    ". The peer's NIC did not answer. If it is on another rail, the fabric may have no path there: `twin doctor` "
    "under the launcher tells, and the plan must then keep to its rails";

struct Link {
  Port* port;
  int peer;
  Owned<ibv_qp> queue_pair;
  QueuePairAddress far{};
  // A ring of what is posted and not yet retired. The last `chained` have yet to reach the device.
  std::vector<Receipt> receipts;
  uint32_t oldest = 0, outstanding = 0, chained = 0;
  std::vector<ibv_send_wr> chain;
  std::vector<ibv_sge> segments;
};

class VerbsDevice final : public Device {
 public:
  VerbsDevice(Request& settings, const Program& program, const Memory& memory)
      : program_(program), memory_(memory), links_(program.links.size()), pipelines_(links_.size()) {
    for (int64_t nic = 0, nics = settings.word(); nic < nics; nic++) {
      Port& port = ports_.emplace_back(settings, memory, ionic_);
      size_t entries = 1;  // The flush's.
      for (const LinkSpec& link : program.links) entries += link.nic == nic ? depth(link) : 0;
      port.open_completions(entries);
    }
    for (size_t i = 0; i < links_.size(); i++) create(i);
    for (Port& port : ports_) {
      flushes_.push_back(memory.own(kGpu) ? std::make_unique<GpuFlush>(port, memory) : nullptr);
      port.finish_creating();
      region_bytes_ = std::min(region_bytes_, port.region_bytes());
    }
  }

  Traits traits() const override { return {false, true, ports_[0].max_bytes(), region_bytes_}; }

  std::string summary() const override {
    std::string text = "verbs RC";
    if (memory_.own(kGpu)) text += ports_[0].used_dmabuf() ? " with dma-buf" : " with peer memory";
    if (ports_[0].can_bind() &&
        std::any_of(program_.links.begin(), program_.links.end(), [](const LinkSpec& link) { return link.ib_cast; })) {
      text += ionic_.has_rccl_options() ? " and RCCL's queue-pair options"
                                        : " (without RCCL's queue-pair options, which only AMD's libionic has)";
    }
    return text;
  }

  std::vector<int64_t> pipelines() const override { return pipelines_; }

  void describe(size_t link, Reply& card) const override {
    links_[link].port->address_of(*links_[link].queue_pair).write(card);
  }

  void meet(size_t index, Request& card) override {
    Link& link = links_[index];
    link.far = QueuePairAddress::read(card);
    region_bytes_ = std::min(region_bytes_, link.far.region_bytes);
    link.port->connect(link.queue_pair.get(), link.far);
  }

  bool post(const Post& post) override {
    Link& link = links_[post.link];
    uint32_t depth = link.receipts.size();
    if (link.outstanding == depth) return false;
    uint32_t slot = (link.oldest + link.outstanding++) % depth;
    link.receipts[slot] = post.receipt;
    bool ends_chain = !post.more || link.outstanding == depth;

    ibv_send_wr& request = link.chain[link.chained];
    ibv_sge& segment = link.segments[link.chained++];
    fill(request, segment, link, post);
    request.wr_id = post.link << 32 | slot;
    request.next = ends_chain ? nullptr : &request + 1;
    // A completion retires every earlier request too. Some libionic releases ignore sq_sig_all.
    request.send_flags = ends_chain || post.counted ? IBV_SEND_SIGNALED : 0;
    if (ends_chain) {
      link.chained = 0;
      ibv_send_wr* refused = nullptr;
      if (int error = ibv_post_send(link.queue_pair.get(), link.chain.data(), &refused))
        throw failure(link, strerror(error));
    }
    return true;
  }

  bool poll(Listener& listener) override {
    bool happened = false;
    for (size_t nic = 0; nic < ports_.size(); nic++) {
      const Port& port = ports_[nic];
      GpuFlush* flush = flushes_[nic].get();
      ibv_wc completions[kCompletionsAtOnce];
      int count = ibv_poll_cq(port.completions(), kCompletionsAtOnce, completions);
      if (count < 0) throw std::runtime_error(port.name() + " cannot poll its completion queue");
      for (int i = 0; i < count; i++) handle(completions[i], flush, listener);
      if (flush) flush->start();
      happened |= count > 0;
    }
    return happened;
  }

 private:
  // All that the queue pairs can have outstanding must fit their one completion queue.
  uint32_t depth(const LinkSpec& link) const {
    const Port& port = ports_[link.nic];
    int64_t share = std::max<int64_t>((port.max_completions() - 1) / links_.size(), 1);
    return std::min<int64_t>({link.depth, kMostDepth, port.max_depth(), share});
  }

  void create(size_t index) {
    const LinkSpec& spec = program_.links[index];
    Link& link = links_[index];
    link.port = &ports_.at(spec.nic);
    link.peer = spec.peer;
    uint32_t sends = spec.sends ? depth(spec) : 1, receives = spec.sends ? 1 : depth(spec);
    link.queue_pair = link.port->create(spec, sends, receives, pipelines_[index]);
    link.receipts.resize(sends);
    link.chain.resize(sends);
    link.segments.resize(sends);
    for (uint32_t i = 0; !spec.sends && i < receives; i++) receive(index);
  }

  void fill(ibv_send_wr& request, ibv_sge& segment, const Link& link, const Post& post) const {
    uint64_t remote = link.far.base[post.remote.arena()] + post.remote.offset();
    uint32_t bytes = post.verb == Post::kAddOne ? sizeof(uint64_t) : post.bytes;
    segment = {reinterpret_cast<uint64_t>(memory_.own(post.local.arena()) + post.local.offset()), bytes,
               link.port->local_key(post.local)};
    request.sg_list = &segment;
    request.num_sge = bytes > 0;
    if (post.verb == Post::kAddOne) {
      if (!link.port->has_atomics()) throw failure(link, "the NIC has no atomics, which these signals need");
      request.opcode = IBV_WR_ATOMIC_FETCH_AND_ADD;
      request.wr.atomic = {remote, 1, 0, link.far.key(post.remote)};
      return;
    }
    request.opcode = post.verb == Post::kRead ? IBV_WR_RDMA_READ
                     : post.immediate         ? IBV_WR_RDMA_WRITE_WITH_IMM
                                              : IBV_WR_RDMA_WRITE;
    request.imm_data = htonl(post.immediate.value_or(0));
    request.wr.rdma = {remote, link.far.key(post.remote)};
  }

  // Each write with immediate data uses one up.
  void receive(size_t index) {
    ibv_recv_wr request{kReceive | index << 32, nullptr, nullptr, 0};
    ibv_recv_wr* refused = nullptr;
    if (int error = ibv_post_recv(links_[index].queue_pair.get(), &request, &refused))
      throw failure(links_[index], strerror(error));
  }

  void handle(const ibv_wc& completion, GpuFlush* flush, Listener& listener) {
    if (completion.wr_id == GpuFlush::kRequestId) return flush->finish(completion, listener);
    size_t index = (completion.wr_id & ~kReceive) >> 32;
    Link& link = links_[index];
    if (completion.status != IBV_WC_SUCCESS) {
      throw failure(link, ibv_wc_status_str(completion.status) +
                              (" (vendor error " + std::to_string(completion.vendor_err) + ")") +
                              (completion.status == IBV_WC_RETRY_EXC_ERR ? kNoPath : ""));
    }
    if (completion.wr_id & kReceive) {
      uint32_t immediate = ntohl(completion.imm_data);
      flush ? flush->hold(immediate) : listener.arrived(immediate);
      return receive(index);
    }
    for (bool reached = false; !reached; link.outstanding--) {
      reached = link.oldest == static_cast<uint32_t>(completion.wr_id);
      listener.completed(link.receipts[link.oldest]);
      link.oldest = (link.oldest + 1) % link.receipts.size();
    }
  }

  static std::runtime_error failure(const Link& link, const std::string& cause) {
    return std::runtime_error("a transfer with rank " + std::to_string(link.peer) + " failed on " + link.port->name() +
                              ": " + cause);
  }

  const Program& program_;
  const Memory& memory_;
  const Ionic ionic_;
  std::deque<Port> ports_;
  // By port; null without GPU memory.
  std::vector<std::unique_ptr<GpuFlush>> flushes_;
  std::vector<Link> links_;
  std::vector<int64_t> pipelines_;
  // The least of any port here or at a far end.
  size_t region_bytes_ = SIZE_MAX;
};

}  // namespace

std::unique_ptr<Device> open_device(Request& settings, const Program& program, const Memory& memory) {
  return std::make_unique<VerbsDevice>(settings, program, memory);
}

}  // namespace twin
