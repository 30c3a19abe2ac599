#include "host/engines/gemm/card_product.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "host/engines/gemm/blocking.hpp"
#include "host/engines/gemm/pipeline.hpp"
#include "starling/map/gemm.hpp"

namespace starling::gemm {
namespace {

/// So many products of -128 and -128 still fit in 32 bits.
constexpr std::size_t kMostDepth = (std::size_t{1} << 17) - 1;

Machine read_machine(Device& device) {
  device.require_engine(map::gemm::kIdentity, "gemm");
  // An abandoned product may have left its last block behind.
  if (device.read_engine(map::gemm::kRegHolding) != 0) device.reset();
  Machine machine{.rows = device.read_engine_constant(map::gemm::kRegRows),
                  .columns = device.read_engine_constant(map::gemm::kRegColumns),
                  .panel_rows = device.read_engine_constant(map::gemm::kRegPanelRows),
                  .panel_depth = device.read_engine_constant(map::gemm::kRegPanelDepth),
                  .bank_depth = device.read_engine_constant(map::gemm::kRegBankDepth),
                  .result_depth = device.read_engine_constant(map::gemm::kRegResultDepth)};
  if (machine.columns < 4 || machine.columns > 64 || machine.rows < machine.columns || machine.panel_rows == 0 ||
      machine.bank_depth < machine.panel_rows) {
    throw DeviceError(DeviceError::Kind::protocol, "the gemm engine's registers describe no possible array");
  }
  const Board& board = device.board();
  const double stream = board.stream_bits / 8.0;
  const double ns = 1000 / board.clock_mhz;
  machine.bytes_in = std::min({sim::peak_h2c_gbps(board.link) * ns, stream, static_cast<double>(machine.columns)});
  machine.bytes_out = std::min(sim::peak_c2h_gbps(board.link) * ns, stream);
  // The write-back and the doorbell cross the link; then come a read of descriptors and one of data.
  machine.job_gap = 4.5 * board.link.round_trip_ns / ns;
  return machine;
}

/// Every pass over every block of every batch, in order.
class Schedule {
 public:
  struct Item {
    std::size_t batch;
    const Block& block;
    std::size_t pass;
  };

  Schedule(const Machine& machine, const Shape& shape, std::span<const Diagonal> diagonals, const Finish& finish,
           std::size_t most_groups)
      : work{.m = shape.m,
             .n = shape.n,
             .batches = shape.batches,
             .result_bytes = finish.result_bytes(),
             .biased = !finish.bias.empty()} {
    for (const Diagonal& diagonal : diagonals) {
      const std::size_t groups = diagonal.terms.size() * groups_in_term(machine, shape.k);
      const std::size_t parts = parts_of(groups, most_groups);
      for (std::size_t part = 0; part < parts; ++part) {
        passes.push_back({diagonal.terms, groups * part / parts, groups * (part + 1) / parts - groups * part / parts});
        places.push_back(diagonal.place);
      }
      work.groups += groups;
    }
    work.groups = parts_of(work.groups, passes.size());
    work.passes = passes.size();
    blocking = choose_blocking(machine, work);
  }

  [[nodiscard]] std::size_t size() const { return work.batches * blocking.blocks.size() * passes.size(); }
  Item operator[](std::size_t index) const {
    const std::size_t block = index / passes.size();
    return {block / blocking.blocks.size(), blocking.blocks[block % blocking.blocks.size()], index % passes.size()};
  }

  Work work;
  std::vector<Pass> passes;
  std::vector<std::size_t> places;
  Blocking blocking;
};

/// Cuts a schedule into jobs. A job's reply ends only when the blocks before its last have drained, so after a block
/// ends, the job either ends too or goes on for long enough to cover that.
class JobCutter {
 public:
  JobCutter(const Machine& machine, const Schedule& schedule, const Packer& packer, std::size_t job_bytes)
      : schedule_(schedule),
        packer_(packer),
        job_bytes_(std::min<std::size_t>(job_bytes, kMaxPayloadBytes / (2 * kMostStretch))),
        job_gap_(machine.job_gap),
        pipeline_(machine, schedule.work) {}

  [[nodiscard]] bool done() const { return item_ == schedule_.size(); }
  /// The items that will have come back with the last job that was packed.
  [[nodiscard]] std::size_t answered() const { return done() || step_ != 0 ? item_ : item_ - 1; }

  void pack_next(std::vector<std::int8_t>& payload) {
    payload.clear();
    payload.reserve(3 * job_bytes_);
    const bool resumes = step_ != 0;
    std::size_t reply_bytes = 0;
    do {
      const Schedule::Item item = schedule_[item_];
      const Pass& pass = schedule_.passes[item.pass];
      const std::size_t full = payload.size() + job_bytes_ + std::exchange(draining_bytes_, 0);
      do {
        packer_.pack(item.batch, item.block, pass, step_, payload);
      } while (++step_ < packer_.steps_in(pass) && payload.size() < full);
      if (step_ < packer_.steps_in(pass)) return;
      step_ = 0;
      ++item_;
      draining_bytes_ = packer_.reply_bytes(item.block);
      reply_bytes += draining_bytes_;
      pipeline_.add(item.block);
    } while (!done() && !should_end(payload.size() + reply_bytes + (resumes ? job_bytes_ : 0)));
    pipeline_.end_job();
  }

 private:
  static constexpr std::size_t kMostStretch = 8;
  static constexpr std::size_t kLookAhead = 32;

  /// While results queue for the link, the end of a job would idle the array, so the job stretches until they have
  /// gone. Otherwise it does not: the host's work overlaps short jobs better.
  [[nodiscard]] bool should_end(std::size_t bytes) const {
    if (bytes < job_bytes_) return false;
    if (bytes >= kMostStretch * job_bytes_) return true;
    const double now = clocks_with_end_after(0);
    return now <= clocks_with_end_after(kLookAhead) + 1.25 * job_gap_ &&
           (item_ + 1 == schedule_.size() || now <= clocks_with_end_after(1) + job_gap_ / 2);
  }

  /// Until the next few items are through, if the job ends after `items` of them.
  [[nodiscard]] double clocks_with_end_after(std::size_t items) const {
    Pipeline pipeline = pipeline_;
    for (std::size_t i = 0; i < std::min(kLookAhead, schedule_.size() - item_); ++i) {
      if (i == items) pipeline.end_job();
      pipeline.add(schedule_[item_ + i].block);
    }
    return pipeline.clocks();
  }

  const Schedule& schedule_;
  const Packer& packer_;
  std::size_t job_bytes_;
  double job_gap_;
  Pipeline pipeline_;
  std::size_t item_ = 0;
  std::size_t step_ = 0;
  std::size_t draining_bytes_ = 0;
};

/// Where an item lies in C. Its sums are still to come.
Patch locate(const Schedule& schedule, const Schedule::Item& item, const Machine& machine, const Shape& shape) {
  std::pair corner(item.block.row, item.block.tile * machine.columns);
  std::pair padded(item.block.rows, item.block.tiles * machine.columns);
  if (schedule.blocking.transposed) {
    std::swap(corner.first, corner.second);
    std::swap(padded.first, padded.second);
  }
  return {.batch = item.batch,
          .row = corner.first,
          .column = corner.second,
          .rows = std::min(padded.first, shape.m - corner.first),
          .columns = std::min(padded.second, shape.n - corner.second),
          .place = schedule.places[item.pass],
          .first = item.pass == 0,
          .last = item.pass + 1 == schedule.passes.size(),
          .sums = nullptr,
          .stride = padded.second};
}

}  // namespace

std::vector<Diagonal> diagonals_of(std::span<const MatrixView* const> a, std::span<const MatrixView* const> b,
                                   std::size_t limit) {
  std::vector<Diagonal> diagonals;
  for (std::size_t place = 0; place < std::min(limit, a.size() + b.size()); ++place) {
    Diagonal diagonal{place, {}};
    for (std::size_t i = 0; i <= place && i < a.size(); ++i) {
      const std::size_t j = place - i;
      if (j < b.size() && a[i] != nullptr && b[j] != nullptr) diagonal.terms.push_back({*a[i], *b[j]});
    }
    if (!diagonal.terms.empty()) diagonals.push_back(std::move(diagonal));
  }
  return diagonals;
}

CardProduct::CardProduct(Device& device, const Shape& shape, const GemmOptions& options)
    : device_(device), shape_(shape), options_(options), machine_(read_machine(device)), timeline_(device.board()) {}

std::size_t CardProduct::most_groups() const { return kMostDepth / machine_.columns; }

void CardProduct::run(std::span<const Diagonal> diagonals, const Finish& finish, const Sink& sink,
                      bool shows_progress) {
  if (diagonals.empty() || shape_.batches * shape_.m * shape_.n == 0) return;
  count(diagonals, finish);
  std::optional<Schedule> planned;
  host("plan", [&] { planned.emplace(machine_, shape_, diagonals, finish, most_groups()); });
  const Schedule& schedule = planned.value();
  const Patch corner = locate(schedule, schedule[0], machine_, shape_);
  block_rows_ = corner.rows;
  block_columns_ = corner.columns;

  const Packer packer(machine_, schedule.blocking.transposed, finish);
  std::vector<std::int32_t> sums;
  std::size_t answered = 0;
  const auto deliver = [&](std::span<const std::byte> reply, std::size_t end) {
    for (; answered < end && packer.reply_bytes(schedule[answered].block) <= reply.size(); ++answered) {
      const Schedule::Item item = schedule[answered];
      Patch patch = locate(schedule, item, machine_, shape_);
      sums.resize(item.block.rows * item.block.tiles * machine_.columns);
      packer.unpack(item.block, reply.data(), sums.data(), patch.stride);
      patch.sums = sums.data();
      sink(patch);
      array_clocks_ += array_clocks(machine_, item.block, schedule.passes[item.pass].groups);
      reply = reply.subspan(packer.reply_bytes(item.block));
    }
    if (answered < end || !reply.empty()) {
      throw DeviceError(DeviceError::Kind::protocol, "the gemm engine's reply does not hold the blocks that were due");
    }
  };

  JobCutter cutter(machine_, schedule, packer, options_.job_bytes);
  std::array<std::vector<std::int8_t>, JobRing::kSlots> payloads;
  JobRing ring(device_, timeline_);
  while (!cutter.done()) {
    std::vector<std::int8_t>& payload = payloads.at(ring.free_slot());
    host("pack", [&] { cutter.pack_next(payload); });
    Request request{.payload = std::as_bytes(std::span(payload))};
    request.args[map::gemm::kArgHold] = cutter.done() ? 0 : 1;
    ring.submit("multiply", request, [&, end = cutter.answered()](const Reply& reply) {
      host("unpack", [&] { deliver(reply.payload, end); });
      if (shows_progress && options_.progress) options_.progress(static_cast<double>(end) / schedule.size());
    });
  }
  ring.drain();
}

void CardProduct::count(std::span<const Diagonal> diagonals, const Finish& finish) {
  std::set<std::pair<bool, const void*>> slices;
  for (const Diagonal& diagonal : diagonals) {
    terms_ += diagonal.terms.size();
    least_bytes_out_ += shape_.batches * shape_.m * shape_.n * finish.result_bytes();
    for (const Term& term : diagonal.terms) {
      for (const MatrixView* slice : {&term.a, &term.b}) {
        if (slices.emplace(slice == &term.a, slice->data).second)
          least_bytes_in_ += slice->batches * slice->rows * shape_.k;
      }
    }
  }
}

void CardProduct::report(GemmResult& result) && {
  const Board& board = device_.board();
  const double clocks_in_ms = board.clock_mhz * 1000;
  const double macs = static_cast<double>(shape_.batches * shape_.m * shape_.n) * shape_.k;
  const double full_array_ms = macs * terms_ / (machine_.rows * machine_.columns) / clocks_in_ms;

  const Timing& timing = result.timing = std::move(timeline_).finish(array_clocks_ / clocks_in_ms);
  result.array_rows = machine_.rows;
  result.array_columns = machine_.columns;
  result.block_rows = block_rows_;
  result.block_columns = block_columns_;
  result.passes = terms_;
  result.ideal_ms = std::max({full_array_ms, least_bytes_in_ / sim::peak_h2c_gbps(board.link) / 1e6,
                              least_bytes_out_ / sim::peak_c2h_gbps(board.link) / 1e6});
  if (timing.cycles == 0) return;
  result.gops = 2 * macs / timing.modelled_ms / 1e6;
  result.utilisation = full_array_ms / timing.modelled_ms;
}

}  // namespace starling::gemm
