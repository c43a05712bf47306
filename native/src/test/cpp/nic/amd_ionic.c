// Preloaded over rdma-core's libionic, it adds what AMD's build has for RCCL. Each queue pair for which
// ionic_dv_qp_set_gda is called adds a line to $SOFTNIC_DIR/options: its sq_sig_all, then the call's two flags.
#include <dlfcn.h>
#include <infiniband/verbs.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int last_options;

struct ibv_qp* ibv_create_qp(struct ibv_pd* domain, struct ibv_qp_init_attr* wanted) {
  struct ibv_qp* (*create)(struct ibv_pd*, struct ibv_qp_init_attr*) =
      dlsym(dlopen("libibverbs.so.1", RTLD_LAZY | RTLD_NOLOAD), "ibv_create_qp");
  last_options = wanted->sq_sig_all;
  wanted->sq_sig_all &= 1;
  return create(domain, wanted);
}

int ionic_dv_qp_set_gda(struct ibv_qp* queue_pair, bool send, bool receive) {
  (void)queue_pair;
  char name[4096];
  snprintf(name, sizeof name, "%s/options", getenv("SOFTNIC_DIR"));
  FILE* record = fopen(name, "a");
  fprintf(record, "%#x %d %d\n", last_options, send, receive);
  return fclose(record);
}
