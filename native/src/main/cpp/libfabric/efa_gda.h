// The start of the efa provider's GDA operations, as libfabric 2.3 and later lay them out. They are declared here
// because few packages install fi_ext_efa.h.
#pragma once

#include <rdma/fi_domain.h>

namespace twin {

struct EfaWorkQueue {
  uint8_t* buffer;
  uint32_t entry_size, entries;
  uint32_t* doorbell;
  uint32_t max_batch;
  // Later releases write more fields.
  uint8_t room[64];
};

struct EfaCompletionQueue {
  uint8_t* buffer;
  uint32_t entry_size, entries;
  uint8_t room[64];
};

struct EfaGdaOps {
  int (*query_addr)(fid_ep*, fi_addr_t, uint16_t* address_handle, uint16_t* queue_pair, uint32_t* qkey);
  int (*query_qp_wqs)(fid_ep*, EfaWorkQueue* sends, EfaWorkQueue* receives);
  int (*query_cq)(fid_cq*, EfaCompletionQueue*);
  void* cq_open_ext;
  uint64_t (*get_mr_lkey)(fid_mr*);

  // Null where the library or the fabric has none.
  static const EfaGdaOps* of(fid_domain* domain) {
    void* ops = nullptr;
    bool opened = fi_version() >= FI_VERSION(2, 3) && fi_open_ops(&domain->fid, "efa gda ops", 0, &ops, nullptr) == 0;
    return opened ? static_cast<const EfaGdaOps*>(ops) : nullptr;
  }
};

}  // namespace twin
