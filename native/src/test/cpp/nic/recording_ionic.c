// Stands in for libionic.so.1. A device named ionic_* has two pipelines, and each mask is appended to $MASKS.PID.
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

uint8_t ionic_dv_ctx_get_udma_count(struct ibv_context* context) {
  return strncmp(context->device->name, "ionic", 5) == 0 ? 2 : 0;
}

int ionic_dv_pd_set_udma_mask(struct ibv_pd* domain, uint8_t mask) {
  if (ionic_dv_ctx_get_udma_count(domain->context) == 0) return EPERM;
  if (mask > 3) return EINVAL;
  char name[4096];
  snprintf(name, sizeof name, "%s.%d", getenv("MASKS"), getpid());
  FILE* record = fopen(name, "a");
  fprintf(record, "%d", mask);
  return fclose(record);
}
