// Usage: plain_puts tcp|shm BYTES ROUNDS
// The least that a program can do to write through libfabric: one process posts 64 writes and waits for them, and
// another only polls. It prints the median round's microseconds per write.
#define _GNU_SOURCE
#include <rdma/fabric.h>
#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_rma.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kWindow = 64 };

// In memory that both processes share.
struct Card {
  char name[256];
  uint64_t base, key;
  _Atomic int ready, finished;
};

static long must(long result) {
  if (result < 0) {
    fprintf(stderr, "plain_puts: %s\n", fi_strerror(-result));
    exit(1);
  }
  return result;
}

static long poll_once(struct fid_cq* queue) {
  struct fi_cq_entry entries[kWindow];
  ssize_t count = fi_cq_read(queue, entries, kWindow);
  return count == -FI_EAGAIN ? 0 : must(count);
}

static double micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static int ascending(const void* a, const void* b) { return (*(double*)a > *(double*)b) - (*(double*)a < *(double*)b); }

// Every other allowed core, as the executor takes.
static void pin(int side) {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  for (int cpu = 0, seen = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, &cpus) && seen++ % 2 != side) CPU_CLR(cpu, &cpus);
  }
  sched_setaffinity(0, sizeof cpus, &cpus);
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  size_t bytes = atol(argv[2]);
  int rounds = atoi(argv[3]);
  struct Card* cards = mmap(NULL, 2 * sizeof *cards, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int side = fork() == 0;
  if (side) prctl(PR_SET_PDEATHSIG, SIGTERM);
  pin(side);
  struct Card *own = &cards[side], *peer = &cards[!side];

  // The executor's semantics: writes land in order, and complete once they have.
  setenv("FI_PROVIDER", argv[1], 1);
  struct fi_info *hints = fi_allocinfo(), *info;
  hints->caps = FI_MSG | FI_RMA;
  hints->ep_attr->type = FI_EP_RDM;
  hints->fabric_attr->prov_name = argv[1];
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY;
  hints->tx_attr->op_flags = FI_DELIVERY_COMPLETE;
  hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_RMA_WAW | FI_ORDER_RMA_RAW;
  const char* source = strcmp(argv[1], "tcp") == 0 ? "127.0.0.1" : NULL;
  must(fi_getinfo(FI_VERSION(FI_MAJOR_VERSION, FI_MINOR_VERSION), source, NULL, source ? FI_SOURCE : 0, hints, &info));

  struct fid_fabric* fabric;
  struct fid_domain* domain;
  struct fid_cq* queue;
  struct fid_av* addresses;
  struct fid_ep* endpoint;
  struct fid_mr* region;
  char* buffer = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(buffer, bytes, MADV_HUGEPAGE);
  memset(buffer, side + 1, bytes);
  must(fi_fabric(info->fabric_attr, &fabric, NULL));
  must(fi_domain(fabric, info, &domain, NULL));
  must(fi_cq_open(domain, &(struct fi_cq_attr){.format = FI_CQ_FORMAT_CONTEXT}, &queue, NULL));
  must(fi_av_open(domain, &(struct fi_av_attr){.type = FI_AV_TABLE}, &addresses, NULL));
  must(fi_endpoint(domain, info, &endpoint, NULL));
  must(fi_ep_bind(endpoint, &addresses->fid, 0));
  must(fi_ep_bind(endpoint, &queue->fid, FI_TRANSMIT | FI_RECV));
  must(fi_enable(endpoint));
  must(fi_mr_reg(domain, buffer, bytes, FI_WRITE | FI_REMOTE_WRITE, 0, 1, 0, &region, NULL));
  must(fi_getname(&endpoint->fid, own->name, &(size_t){sizeof own->name}));
  own->base = info->domain_attr->mr_mode & FI_MR_VIRT_ADDR ? (uint64_t)buffer : 0;
  own->key = fi_mr_key(region);
  own->ready = 1;
  while (!peer->ready) sched_yield();
  fi_addr_t address;
  must(fi_av_insert(addresses, peer->name, 1, &address, 0, NULL));

  if (side) {
    while (!peer->finished) poll_once(queue);
    return fi_close(&endpoint->fid) != 0 || buffer[bytes - 1] != 1;
  }
  // The first half warms up.
  double* times = calloc(2 * rounds, sizeof *times);
  for (int round = 0; round < 2 * rounds; round++) {
    double start = micros();
    for (int posted = 0, completed = 0; completed < kWindow;) {
      ssize_t result = posted < kWindow
                           ? fi_write(endpoint, buffer, bytes, NULL, address, peer->base, peer->key, buffer)
                           : -FI_EAGAIN;
      if (result == -FI_EAGAIN) {
        completed += poll_once(queue);
      } else {
        posted += must(result) == 0;
      }
    }
    times[round] = micros() - start;
  }
  own->finished = 1;
  qsort(times + rounds, rounds, sizeof *times, ascending);
  printf("%f\n", times[rounds + rounds / 2] / kWindow);
  int status;
  wait(&status);
  return fi_close(&endpoint->fid) != 0 || status != 0;
}
