// The kernel's side of libibverbs: the commands that every NIC shares. Layouts are those of rdma/ib_user_verbs.h.
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/ib_user_verbs.h>
#include <rdma/rdma_user_ioctl_cmds.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "softnic.h"

namespace softnic {

std::mutex lock;
Settings settings;

namespace {

struct Region {
  uint32_t domain, access;
  uint64_t address, bytes;
  std::shared_ptr<char> first;
};

// Never destroyed, as the wire's thread outlives exit().
auto& regions = *new std::map<uint32_t, Region>;
auto& queue_pairs = *new std::map<uint32_t, std::unique_ptr<QueuePair>>;
uint32_t handles = 0;

void read_settings() {
  settings = {};
  const std::map<std::string, uint64_t*> by_name = {{"rails", &settings.rails},
                                                    {"delay_us", &settings.delay_us},
                                                    {"jitter_us", &settings.jitter_us},
                                                    {"fail", &settings.fail},
                                                    {"stall", &settings.stall},
                                                    {"max_region", &settings.max_region},
                                                    {"reported_region", &settings.reported_region},
                                                    {"unsolicited", &settings.unsolicited},
                                                    {"poll", &settings.poll}};
  std::ifstream file(folder() + "/settings");
  for (std::string name; std::getline(file >> std::ws, name, '=');) file >> *by_name.at(name);
}

// A command in either of its two forms. An extended one has the plain one's fields without the leading `response`.
struct Command {
  explicit Command(Fields bytes) : header(bytes.get<ib_uverbs_cmd_hdr>(0)) {
    in = {bytes.first + sizeof header, bytes.size - sizeof header};
    if (extended()) {
      auto more = in.get<ib_uverbs_ex_cmd_hdr>(0);
      out = {reinterpret_cast<char*>(more.response), (header.out_words + more.provider_out_words) * size_t{8}};
      in = from(in, sizeof more - sizeof more.response);
    } else if (header.out_words > 0) {
      out = {reinterpret_cast<char*>(in.get<uint64_t>(0)), header.out_words * size_t{4}};
    }
    if (out.first) std::memset(out.first, 0, out.size);
  }

  bool extended() const { return header.command & IB_USER_VERBS_CMD_FLAG_EXTENDED; }

  template <typename Core>
  const Core& request() const {
    return *reinterpret_cast<const Core*>(in.first);
  }
  template <typename Core>
  Core& response() const {
    return *reinterpret_cast<Core*>(out.first);
  }
  // The provider's own fields follow the core's.
  template <typename Core>
  Fields provider_in() const {
    return from(in, extended() ? (header.in_words + 1) * 8 : sizeof(Core));
  }
  template <typename Core>
  Fields provider_out() const {
    return from(out, extended() ? header.out_words * 8 : sizeof(Core));
  }

  static Fields from(Fields all, size_t offset) { return {all.first + offset, all.size - offset}; }

  ib_uverbs_cmd_hdr header;
  Fields in, out;
};

// setup.sh ends each NIC's GID with its index plus one.
int nic_with(const uint8_t gid[16]) { return gid[15] - 1; }

void query_device(Driver& driver, const Command& command) {
  auto& device = command.response<ib_uverbs_query_device_resp>();
  device.vendor_id = driver.is_efa() ? 0x1d0f : 0x1dd8;
  device.vendor_part_id = driver.is_efa() ? 0xefa2 : 0x1002;
  device.atomic_cap = driver.is_efa() ? IBV_ATOMIC_NONE : IBV_ATOMIC_GLOB;
  device.max_mr_size = settings.reported_region;
  device.page_size_cap = kPage;
  device.max_qp = device.max_cq = device.max_mr = device.max_pd = device.max_ah = kMaxQueuePairs;
  device.max_qp_wr = driver.is_efa() ? 4096 : 65535;
  device.max_cqe = driver.is_efa() ? 1 << 20 : 65435;
  device.max_sge = 2;
  device.max_sge_rd = 1;
  device.max_qp_rd_atom = device.max_qp_init_rd_atom = 16;
  device.max_pkeys = device.phys_port_cnt = 1;
  if (command.extended()) {
    command.response<ib_uverbs_ex_query_device_resp>().response_length = command.header.out_words * 8;
    driver.describe(command.provider_out<ib_uverbs_ex_query_device_resp>());
  }
}

void query_port(const Driver& driver, ib_uverbs_query_port_resp& port) {
  port.state = IBV_PORT_ACTIVE;
  port.max_mtu = port.active_mtu = IBV_MTU_4096;
  port.max_msg_sz = driver.is_efa() ? 8928 : 1U << 31;
  port.gid_tbl_len = port.pkey_tbl_len = 1;
  port.active_width = 2;
  port.active_speed = 64;
  port.link_layer = driver.is_efa() ? IBV_LINK_LAYER_UNSPECIFIED : IBV_LINK_LAYER_ETHERNET;
}

// Gives the key, or 0 for a region that is too large. Keys differ between processes, so a peer's is never valid here.
uint32_t add_region(Region region) {
  if (region.bytes > settings.max_region) return 0;
  uint32_t key = (getpid() % 255 + 1) << 16 | ++handles % (1 << 16);
  regions[key] = std::move(region);
  return key;
}

int register_region(const ib_uverbs_reg_mr& wanted, ib_uverbs_reg_mr_resp& made) {
  std::shared_ptr<char> first(reinterpret_cast<char*>(wanted.start), [](char*) {});
  made.mr_handle = made.lkey = made.rkey =
      add_region({wanted.pd_handle, wanted.access_flags, wanted.hca_va, wanted.length, first});
  return made.lkey ? 0 : ENOMEM;
}

int create_queue_pair(Driver& driver, const Command& command) {
  auto& wanted = command.request<ib_uverbs_create_qp>();
  uint32_t number = claim_number();
  std::unique_ptr<QueuePair> made =
      driver.create_qp(number, wanted.send_cq_handle, wanted.recv_cq_handle, command.provider_in<ib_uverbs_create_qp>(),
                       command.provider_out<ib_uverbs_create_qp_resp>());
  if (!made) return release_number(number), EINVAL;
  made->driver = &driver;
  made->number = number;
  made->serial = ++handles;
  made->domain = wanted.pd_handle;
  queue_pairs[number] = std::move(made);
  auto& response = command.response<ib_uverbs_create_qp_resp>();
  response.qp_handle = response.qpn = number;
  response.max_send_wr = wanted.max_send_wr;
  response.max_recv_wr = wanted.max_recv_wr;
  response.max_send_sge = wanted.max_send_sge;
  response.max_recv_sge = wanted.max_recv_sge;
  response.max_inline_data = wanted.max_inline_data;
  return 0;
}

void modify_queue_pair(const ib_uverbs_modify_qp& change) {
  Path& path = queue_pairs.at(change.qp_handle)->path;
  if (change.attr_mask & IBV_QP_QKEY) path.qkey = change.qkey;
  if (change.attr_mask & IBV_QP_DEST_QPN) path.peer_number = change.dest_qp_num;
  if (change.attr_mask & IBV_QP_TIMEOUT) path.timeout = change.timeout;
  if (change.attr_mask & IBV_QP_RETRY_CNT) path.retries = change.retry_cnt;
  if (change.attr_mask & IBV_QP_AV) {
    path.peer_nic = nic_with(change.dest.dgid);
    path.traffic_class = change.dest.traffic_class;
    path.service_level = change.dest.sl;
  }
}

// Adds the queue pair's line to FOLDER/log.
void destroy_queue_pair(uint32_t number) {
  const QueuePair& ended = *queue_pairs.at(number);
  const Path& path = ended.path;
  std::ofstream(folder() + "/log", std::ios::app)
      << getpid() << ' ' << ended.serial << ' ' << ended.driver->nic << ' ' << path.peer_nic << ' ' << ended.pipeline
      << ' ' << ended.doorbells << ' ' << ended.wqes << ' ' << ended.reads << ' ' << path.traffic_class << ' '
      << path.service_level << ' ' << path.timeout << ' ' << path.retries << '\n';
  release_number(number);
  queue_pairs.erase(number);
}

}  // namespace

std::string folder() { return getenv("SOFTNIC_DIR"); }

std::unique_ptr<Driver> open_driver(int nic) {
  std::string name;
  std::ifstream(folder() + "/sys/class/infiniband_verbs/uverbs" + std::to_string(nic) + "/ibdev") >> name;
  return name.rfind("ionic", 0) == 0 ? open_ionic(nic) : open_efa(nic);
}

int write_command(Driver& driver, Fields bytes) {
  read_settings();
  Command command(bytes);
  switch (command.header.command & IB_USER_VERBS_CMD_COMMAND_MASK) {
    case IB_USER_VERBS_CMD_GET_CONTEXT:
      command.response<ib_uverbs_get_context_resp>().async_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
      command.response<ib_uverbs_get_context_resp>().num_comp_vectors = 1;
      return driver.open(command.provider_out<ib_uverbs_get_context_resp>()), 0;
    case IB_USER_VERBS_CMD_QUERY_DEVICE: return query_device(driver, command), 0;
    case IB_USER_VERBS_CMD_QUERY_PORT: return query_port(driver, command.response<ib_uverbs_query_port_resp>()), 0;
    case IB_USER_VERBS_CMD_ALLOC_PD: return command.response<ib_uverbs_alloc_pd_resp>().pd_handle = ++handles, 0;
    case IB_USER_VERBS_CMD_CREATE_AH:
      return driver.create_address(nic_with(command.request<ib_uverbs_create_ah>().attr.grh.dgid),
                                   command.provider_out<ib_uverbs_create_ah_resp>()),
             0;
    case IB_USER_VERBS_CMD_DEALLOC_PD:
    case IB_USER_VERBS_CMD_DESTROY_AH: return 0;
    case IB_USER_VERBS_CMD_REG_MR:
      return register_region(command.request<ib_uverbs_reg_mr>(), command.response<ib_uverbs_reg_mr_resp>());
    case IB_USER_VERBS_CMD_DEREG_MR: return regions.erase(command.request<ib_uverbs_dereg_mr>().mr_handle) ? 0 : EINVAL;
    case IB_USER_VERBS_CMD_CREATE_CQ: {
      auto& made = command.response<ib_uverbs_create_cq_resp>();
      made.cq_handle = ++handles;
      made.cqe = command.request<ib_uverbs_create_cq>().cqe;
      driver.create_cq(made.cq_handle, made.cqe, command.provider_in<ib_uverbs_create_cq>(),
                       command.provider_out<ib_uverbs_create_cq_resp>());
      return 0;
    }
    case IB_USER_VERBS_CMD_DESTROY_CQ: return driver.destroy_cq(command.request<ib_uverbs_destroy_cq>().cq_handle), 0;
    case IB_USER_VERBS_CMD_CREATE_QP: return create_queue_pair(driver, command);
    case IB_USER_VERBS_CMD_MODIFY_QP:
      return command.extended() ? EOPNOTSUPP : (modify_queue_pair(command.request<ib_uverbs_modify_qp>()), 0);
    case IB_USER_VERBS_CMD_DESTROY_QP: return destroy_queue_pair(command.request<ib_uverbs_destroy_qp>().qp_handle), 0;
    default: return EOPNOTSUPP;
  }
}

// Refusing an ioctl makes libibverbs write the command instead. Only a dma-buf has no such form: any file that can be
// mapped passes for one.
int ioctl_command(void* argument) {
  auto& header = *static_cast<ib_uverbs_ioctl_hdr*>(argument);
  if (header.object_id != UVERBS_OBJECT_MR || header.method_id != UVERBS_METHOD_REG_DMABUF_MR) return ENOTTY;
  std::map<int, __u64*> values;
  for (int i = 0; i < header.num_attrs; i++) values[header.attrs[i].attr_id] = &header.attrs[i].data;
  size_t bytes = *values.at(UVERBS_ATTR_REG_DMABUF_MR_LENGTH);
  void* first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, *values.at(UVERBS_ATTR_REG_DMABUF_MR_FD),
                     *values.at(UVERBS_ATTR_REG_DMABUF_MR_OFFSET));
  if (first == MAP_FAILED) return errno;
  uint32_t key = add_region({static_cast<uint32_t>(*values.at(UVERBS_ATTR_REG_DMABUF_MR_PD_HANDLE)),
                             static_cast<uint32_t>(*values.at(UVERBS_ATTR_REG_DMABUF_MR_ACCESS_FLAGS)),
                             *values.at(UVERBS_ATTR_REG_DMABUF_MR_IOVA),
                             bytes,
                             {static_cast<char*>(first), [bytes](char* mapped) { munmap(mapped, bytes); }}});
  *values.at(UVERBS_ATTR_REG_DMABUF_MR_HANDLE) = key;
  for (int answer : {UVERBS_ATTR_REG_DMABUF_MR_RESP_LKEY, UVERBS_ATTR_REG_DMABUF_MR_RESP_RKEY}) {
    *reinterpret_cast<uint32_t*>(*values.at(answer)) = key;
  }
  return key ? 0 : ENOMEM;
}

QueuePair* find_queue_pair(uint32_t number) {
  auto found = queue_pairs.find(number);
  return found == queue_pairs.end() ? nullptr : found->second.get();
}

void for_each_queue_pair(const std::function<void(QueuePair&)>& visit) {
  for (auto& entry : queue_pairs) visit(*entry.second);
}

char* translate(const QueuePair& by, uint32_t key, uint64_t address, size_t bytes, uint32_t access) {
  auto found = regions.find(key);
  if (found == regions.end()) return nullptr;
  const Region& region = found->second;
  bool inside = address >= region.address && address + bytes <= region.address + region.bytes;
  bool allowed = region.domain == by.domain && (region.access & access) == access;
  return inside && allowed ? region.first.get() + (address - region.address) : nullptr;
}

void QueuePair::rang() {
  wake_wire();
  if (++doorbells != settings.stall) return;
  lock.unlock();
  std::this_thread::sleep_for(std::chrono::hours(1));
  abort();
}

}  // namespace softnic
