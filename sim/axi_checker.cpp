#include "sim/axi_checker.hpp"

#include <cstring>

namespace starling::sim {

const char* C2hChecker::check_beat(const CardPins& pins) {
  const auto& out = pins.out;
  if (waiting_) {
    if (!out.c2h_valid) return "C2H tvalid fell before tready";
    if (out.c2h_keep != keep_ || out.c2h_last != last_ || std::memcmp(out.c2h_data, data_.data(), stream_bytes_) != 0) {
      return "the C2H beat changed before tready";
    }
  }
  if (out.c2h_keep != keep_mask(stream_bytes_)) {
    if (!out.c2h_last) return "C2H tkeep is partial before the last beat";
    if (out.c2h_keep == 0) return "C2H tkeep is zero";
    if ((out.c2h_keep & (out.c2h_keep + 1)) != 0) return "C2H tkeep has a gap";
  }
  if (!waiting_ && !pins.in.c2h_ready) {
    keep_ = out.c2h_keep;
    last_ = out.c2h_last;
    std::memcpy(data_.data(), out.c2h_data, stream_bytes_);
  }
  waiting_ = !pins.in.c2h_ready;
  return nullptr;
}

const char* AxiLiteChecker::check(const CardPins& pins) {
  const auto& in = pins.in;
  const auto& out = pins.out;
  if (out.b_valid && !(address_written_ && data_written_)) return "AXI-Lite bvalid came before its address and data";
  if (out.r_valid && !address_read_) return "AXI-Lite rvalid came before its address";
  if (response_waits_ && !out.b_valid) return "AXI-Lite bvalid fell before bready";
  if (read_waits_ && !out.r_valid) return "AXI-Lite rvalid fell before rready";
  if (read_waits_ && out.read_data != read_data_) return "AXI-Lite rdata changed before rready";

  response_waits_ = out.b_valid && !in.b_ready;
  read_waits_ = out.r_valid && !in.r_ready;
  read_data_ = out.read_data;
  if (out.b_valid && in.b_ready) address_written_ = data_written_ = false;
  if (out.r_valid && in.r_ready) address_read_ = false;
  address_written_ |= in.aw_valid && out.aw_ready;
  data_written_ |= in.w_valid && out.w_ready;
  address_read_ |= in.ar_valid && out.ar_ready;
  return nullptr;
}

}  // namespace starling::sim
