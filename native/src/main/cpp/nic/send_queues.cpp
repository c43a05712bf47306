#include "nic/send_queues.h"

namespace twin {
namespace {

Place control(uint64_t offset) { return Place::of(0, kControl, offset); }

Post empty_write(size_t link) { return {Post::kWrite, link, control(kScratchSource), control(kScratchTarget)}; }

}  // namespace

Post post_of(const Instruction& wqe, uint64_t done, uint64_t most) {
  Post post = empty_write(wqe.link);
  if (wqe.bytes == 0) return post;
  const bool get = wqe.kind == Instruction::kGet;
  const uint64_t packed = wqe.value + done;
  post.verb = get ? Post::kRead : Post::kWrite;
  post.local = (get ? wqe.target : wqe.source).at(packed);
  post.remote = (get ? wqe.source : wqe.target).at(packed);
  post.bytes = wqe.source.run(packed, wqe.target.run(packed, most));
  return post;
}

SendQueues::SendQueues(const Program& program, Device& device, Flags& flags)
    : device_(device), traits_(device.traits()), flags_(flags) {
  for (const QueueSpec& spec : program.queues) {
    int64_t slots = 1;
    while (slots < std::min(spec.depth, spec.wqes)) slots *= 2;
    queues_.push_back({spec, std::vector<Slot>(slots)});
  }
  backlog_.reserve(queues_.size());
  retrying_.reserve(queues_.size());
}

bool SendQueues::post(const Instruction& wqe) {
  Queue& queue = queues_[wqe.index];
  if (queue.reserved - queue.completed >= static_cast<uint64_t>(queue.spec.depth)) return false;
  queue.slot(queue.reserved++).wqe = &wqe;
  int64_t staged = unrung(wqe.index);
  bool batch_full = queue.spec.shared && queue.spec.max_batch > 0 && staged >= queue.spec.max_batch;
  bool chain_cut = wqe.has(Instruction::kChained) && staged >= queue.spec.depth;
  if (!wqe.has(Instruction::kDefer) || batch_full || chain_cut) {
    ring(wqe.index);
  } else if (traits_.defers) {
    pump(wqe.index);
  }
  return true;
}

void SendQueues::ring(size_t queue) {
  if (unrung(queue) == 0) return;
  queues_[queue].rung = queues_[queue].reserved;
  queues_[queue].doorbells++;
  pump(queue);
}

bool SendQueues::drained(size_t index) const {
  const Queue& queue = queues_[index];
  // A device that defers may ring earlier than the model, and complete more than was rung.
  return queue.completed >= queue.rung;
}

bool SendQueues::all_drained() const {
  return std::all_of(queues_.begin(), queues_.end(),
                     [](const Queue& queue) { return queue.completed == queue.reserved && queue.in_flight == 0; });
}

int64_t SendQueues::awaited_link() {
  for (size_t index = 0; index < queues_.size(); index++) {
    if (!drained(index)) return queues_[index].slot(queues_[index].completed).wqe->link;
  }
  return kNone;
}

bool SendQueues::progress() {
  bool happened = device_.poll(*this);
  retrying_.swap(backlog_);
  for (size_t index : retrying_) {
    queues_[index].backlogged = false;
    pump(index);
  }
  retrying_.clear();
  return happened;
}

void SendQueues::completed(const Receipt& receipt) {
  Queue& queue = queues_[receipt.queue];
  queue.in_flight--;
  if (receipt.slot != kNone) queue.ring[receipt.slot].in_flight--;
  while (queue.completed < queue.issued && queue.slot(queue.completed).in_flight == 0) {
    int64_t counter = queue.slot(queue.completed++).wqe->counter;
    if (counter != kNone) flags_.count(counter);
  }
}

void SendQueues::pump(size_t index) {
  Queue& queue = queues_[index];
  if (queue.backlogged) return;
  bool accepted = true;
  while (accepted && queue.issued < (traits_.defers ? queue.reserved : queue.rung)) accepted = issue_next(index);
  if (accepted && queue.issued == queue.rung) accepted = release_doorbell(index);
  if (!accepted) {
    queue.backlogged = true;
    backlog_.push_back(index);
  }
}

// Whether a WQE's last post must wait until the queue's earlier posts have completed.
bool SendQueues::needs_fence(const Queue& queue, const Instruction& wqe) const {
  bool announces = !traits_.ordered && wqe.signal != kNone;
  bool wraps = queue.spec.sequenced && wqe.kind == Instruction::kPut && queue.sequence % (kSequences / 2) == 0;
  return wqe.has(Instruction::kAfterEarlier) || (announces && queue.issued_bytes > 0) || wraps;
}

bool SendQueues::issue_next(size_t index) {
  Queue& queue = queues_[index];
  const Instruction& wqe = *queue.slot(queue.issued).wqe;
  Post post = post_of(wqe, queue.issued_bytes, wqe.bytes - queue.issued_bytes);
  post.bytes = std::min({post.bytes, traits_.room(post.local), traits_.room(post.remote)});
  bool last = queue.issued_bytes + post.bytes == wqe.bytes;
  if (last && queue.in_flight > 0 && needs_fence(queue, wqe)) {
    release_doorbell(index);
    return false;
  }
  if (wqe.has(Instruction::kAtomic)) {
    post.verb = Post::kAddOne;
    post.remote = wqe.addend;
  } else if (last && wqe.signal != kNone) {
    post.immediate =
        queue.spec.sequenced ? kSequenced | wqe.signal << kSequenceBits | queue.sequence % kSequences : wqe.signal;
  }
  uint64_t next = queue.issued + 1;
  // A device that does not defer is promised more only when the next post is certain to follow at once.
  if (traits_.defers) {
    post.more = !last || next != queue.rung;
  } else {
    post.more = traits_.ordered && (!last || (next < queue.rung && queue.slot(next).wqe->link == wqe.link));
  }
  post.counted = last && wqe.counter != kNone;
  post.receipt = {static_cast<int32_t>(index), queue.place(queue.issued)};
  if (!device_.post(post)) return false;

  queue.in_flight++;
  queue.slot(queue.issued).in_flight++;
  queue.sequence += post.immediate.has_value();
  queue.withheld = traits_.defers && post.more ? wqe.link : kNone;
  queue.issued += last;
  queue.issued_bytes = last ? 0 : queue.issued_bytes + post.bytes;
  return true;
}

// libfabric has no call that only rings, so an empty write does it.
bool SendQueues::release_doorbell(size_t index) {
  Queue& queue = queues_[index];
  if (queue.withheld == kNone) return true;
  Post post = empty_write(queue.withheld);
  post.receipt = {static_cast<int32_t>(index), kNone};
  if (!device_.post(post)) return false;
  queue.in_flight++;
  queue.withheld = kNone;
  return true;
}

}  // namespace twin
