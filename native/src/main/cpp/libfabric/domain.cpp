#include "libfabric/domain.h"

#include <rdma/fi_cm.h>
#include <rdma/fi_endpoint.h>
#include <strings.h>
#include <unistd.h>

#include "bridge/signal_keeper.h"

namespace twin {
namespace {

// The provider's other fabric, `efa`, is a software protocol: its doorbells are not ours, and it uses shm within a host.
constexpr char kEfaDirect[] = "efa-direct";

char* copy_or_null(const std::string& text) { return text.empty() ? nullptr : strdup(text.c_str()); }

// With the mend for a libfabric that cannot use it.
std::string gpu_memory(const ProviderChoice& choice) {
  return "GPU memory (use a libfabric built with FI_HMEM for " + choice.gpu + ", or --set workload.memory=host)";
}

Owned<fi_info> hints_for(const ProviderChoice& choice, const std::string& nic) {
  Owned<fi_info> hints(fi_allocinfo());
  hints->caps = FI_MSG | FI_RMA | (choice.gpu.empty() ? 0 : FI_HMEM);
  hints->mode = FI_CONTEXT | FI_CONTEXT2 | FI_RX_CQ_DATA;
  hints->ep_attr->type = FI_EP_RDM;
  hints->fabric_attr->prov_name = copy_or_null(choice.provider);
  if (choice.provider == "efa") hints->fabric_attr->name = strdup(kEfaDirect);
  hints->domain_attr->name = copy_or_null(nic);
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->cq_data_size = sizeof(uint32_t);
  hints->domain_attr->mr_mode =
      FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | (choice.gpu.empty() ? 0 : FI_MR_HMEM);
  // In the model a completion follows the peer's acknowledgement. By default the TCP providers' comes sooner.
  hints->tx_attr->op_flags = FI_DELIVERY_COMPLETE;
  if (choice.ordered) hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_RMA_WAW | FI_ORDER_RMA_RAW;
  return hints;
}

}  // namespace

void fabric_call(ssize_t result, const std::string& what) {
  if (result < 0) throw std::runtime_error("libfabric cannot " + what + ": " + fi_strerror(-result));
}

ProviderChoice::ProviderChoice(Request& settings)
    : provider(settings.text()),
      wanted(settings.text()),
      source(settings.text()),
      defers(settings.word()),
      ordered(settings.word()),
      gpu(settings.text()) {}

std::string fabric_version() {
  return std::to_string(FI_MAJOR(fi_version())) + "." + std::to_string(FI_MINOR(fi_version()));
}

Owned<fi_info> find_provider(const ProviderChoice& choice, const std::string& nic) {
  // The first call starts the providers. Naming ours keeps the others from probing their devices.
  SignalKeeper keeper;
  setenv("FI_PROVIDER", choice.wanted.c_str(), 1);
  // These size buffers for sends, which we never post; the defaults cost each rank 70 MB and a slow start.
  setenv("FI_OFI_RXM_BUFFER_SIZE", "512", 0);
  setenv("FI_OFI_RXM_MSG_RX_SIZE", "128", 0);
  uint32_t version = std::min<uint32_t>(fi_version(), FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION));
  const char* source = choice.source.empty() ? nullptr : choice.source.c_str();
  fi_info* found = nullptr;
  int result = fi_getinfo(version, source, nullptr, source ? FI_SOURCE : 0, hints_for(choice, nic).get(), &found);
  Owned<fi_info> info(result == 0 ? found : nullptr);
  // A release that has only one fabric ignores the name.
  if (info && choice.provider == "efa" && strcmp(info->fabric_attr->name, kEfaDirect) != 0) info.reset();
  return info;
}

std::string missing_provider(const ProviderChoice& choice, const std::string& nic) {
  bool efa = choice.provider == "efa";
  std::string lack = "libfabric " + fabric_version() + " has no " +
                     (efa ? "efa-direct fabric" : choice.provider + " provider") + " for one-sided writes" +
                     (nic.empty() ? "" : " on " + nic);
  ProviderChoice on_host = choice;
  on_host.gpu.clear();
  if (find_provider(on_host, nic)) return lack + " from " + gpu_memory(choice);
  if (!efa) return lack + ". Install one that has (sudo apt install libfabric-dev), then run `twin build-native`";
  if (fi_version() >= FI_VERSION(2, 4)) {
    return lack + ". It must be built with efa, as AWS's is, and the instance's EFA must have RDMA write, as p5's has";
  }
  return lack + ". Install libfabric 2.4 or later (AWS's efa_installer.sh), then run " +
         "`LIBFABRIC_HOME=/opt/amazon/efa twin build-native`";
}

Domain::Domain(const ProviderChoice& choice, const std::string& nic, const Memory& memory, size_t endpoints)
    : memory_(memory), info_(find_provider(choice, nic)) {
  if (!info_) throw std::runtime_error(missing_provider(choice, nic));
  SignalKeeper keeper;
  fid_fabric* fabric = nullptr;
  fabric_call(fi_fabric(info_->fabric_attr, &fabric, nullptr), "open the fabric");
  fabric_.reset(fabric);
  fid_domain* domain = nullptr;
  fabric_call(fi_domain(fabric, info_.get(), &domain, nullptr), "open the domain");
  domain_.reset(domain);

  completions_ = open_completions(endpoints);

  for (Arena arena : {kHost, kGpu, kControl}) {
    if (memory.own(arena)) register_arena(arena, choice);
  }
}

Owned<fid_cq> Domain::open_completions(size_t endpoints) const {
  // efa does not guard against overrun, so there is an entry for all that each endpoint can have outstanding.
  fi_cq_attr queue{};
  queue.format = FI_CQ_FORMAT_DATA;
  queue.size = endpoints * (std::min<size_t>(info_->tx_attr->size, kMostInFlight) +
                            std::min<size_t>(info_->rx_attr->size, kMostInFlight));
  fid_cq* completions = nullptr;
  fabric_call(fi_cq_open(domain_.get(), &queue, &completions, nullptr), "open a completion queue");
  return Owned<fid_cq>(completions);
}

void Domain::register_arena(Arena arena, const ProviderChoice& choice) {
  iovec whole{memory_.own(arena), memory_.bytes(arena)};
  fi_mr_attr region{};
  region.mr_iov = &whole;
  region.iov_count = 1;
  region.access = FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE | FI_SEND | FI_RECV;
  region.requested_key = arena + 1;
  fid_mr* registered = nullptr;
  if (arena == kGpu) {
    region.iface = choice.gpu == "cuda" ? FI_HMEM_CUDA : FI_HMEM_ROCR;
    region.device.cuda = memory_.gpu_device();
#ifdef FI_MR_DMABUF
    fi_mr_dmabuf dmabuf{memory_.dmabuf(arena), 0, whole.iov_len, whole.iov_base};
    fi_mr_attr exported = region;
    exported.dmabuf = &dmabuf;
    used_dmabuf_ = dmabuf.fd >= 0 && fi_mr_regattr(domain_.get(), &exported, FI_MR_DMABUF, &registered) == 0;
#endif
  }
  if (arena != kGpu || !used_dmabuf_) {
    fabric_call(fi_mr_regattr(domain_.get(), &region, 0, &registered),
                "register " + std::to_string(whole.iov_len) + " bytes of " +
                    (arena == kGpu ? gpu_memory(choice) : "host memory (see `ulimit -l`)"));
  }
  regions_[arena].reset(registered);
  descriptors_[arena] = fi_mr_desc(registered);
}

bool Domain::has_direct_data_path() const {
  const char* wanted = getenv("FI_EFA_USE_DATA_PATH_DIRECT");
  for (const char* off : {"0", "false", "no", "off"}) {
    if (wanted && strcasecmp(wanted, off) == 0) return false;
  }
  // The first EFA splits a completion queue into several rings, which that path cannot read.
  const fi_device_attr* device = info_->nic ? info_->nic->device_attr : nullptr;
  if (!device || !device->device_id || strcmp(device->device_id, "0xefa0") == 0) return false;
  // It is built only against an rdma-core that can show its queues.
  EfaCompletionQueue queue{};
  return gda() && gda()->query_cq(completions_.get(), &queue) == 0;
}

FabricEndpoint::FabricEndpoint(fid_domain* domain, fi_info* info, fid_cq* completions) {
  SignalKeeper keeper;
  fi_av_attr table{};
  table.type = FI_AV_TABLE;
  fid_av* addresses = nullptr;
  fabric_call(fi_av_open(domain, &table, &addresses, nullptr), "open an address vector");
  addresses_.reset(addresses);
  fid_ep* opened = nullptr;
  fabric_call(fi_endpoint(domain, info, &opened, nullptr), "open an endpoint");
  endpoint_.reset(opened);
  if (std::string(info->fabric_attr->prov_name) == "shm") {
    // The name is a file in /dev/shm, which can then be found and removed if this rank is killed.
    static int opened_so_far = 0;
    std::string name = "fabric-twin-" + std::to_string(getpid()) + "-" + std::to_string(opened_so_far++);
    fabric_call(fi_setname(&opened->fid, name.data(), name.size() + 1), "name an endpoint");
  }
  fabric_call(fi_ep_bind(opened, &addresses_->fid, 0), "bind an address vector");
  fabric_call(fi_ep_bind(opened, &completions->fid, FI_TRANSMIT | FI_RECV), "bind a completion queue");
  fabric_call(fi_enable(opened), "enable an endpoint");
}

fi_addr_t FabricEndpoint::address_of(const std::vector<uint8_t>& name) {
  auto [entry, fresh] = known_.try_emplace(name, FI_ADDR_NOTAVAIL);
  if (fresh) {
    int inserted = fi_av_insert(addresses_.get(), name.data(), 1, &entry->second, 0, nullptr);
    fabric_call(inserted == 0 ? -FI_EADDRNOTAVAIL : inserted, "add a peer's address");
  }
  return entry->second;
}

uint64_t Domain::base(Arena arena) const {
  return info_->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? reinterpret_cast<uint64_t>(memory_.own(arena)) : 0;
}

}  // namespace twin
