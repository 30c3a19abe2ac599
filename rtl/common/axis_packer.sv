// Repacks beats of any byte count, zero included, into full ones; only a packet's last beat is short. That beat is
// empty only if the input's was. `out_bytes_o` counts `out_keep_o`; other bytes are undefined.
// One beat a clock, and one more clock after a packet's last. Latency 3.
// `tkeep` must be contiguous from byte 0: a beat with a gap raises `gap_o` for a clock and counts as empty.
module axis_packer #(
    parameter int InBytes  = 16,  // a power of two
    parameter int OutBytes = 16   // a power of two, at least InBytes
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [InBytes*8-1:0] in_tdata_i,
    input  logic [  InBytes-1:0] in_tkeep_i,
    input  logic                 in_tlast_i,
    input  logic                 in_tvalid_i,
    output logic                 in_tready_o,
    output logic                 gap_o,

    output logic [    OutBytes*8-1:0] out_data_o,
    output logic [      OutBytes-1:0] out_keep_o,
    output logic [$clog2(OutBytes):0] out_bytes_o,
    output logic                      out_last_o,
    output logic                      out_valid_o,
    input  logic                      out_ready_i
);
  localparam int OffsetBits = $clog2(OutBytes);
  localparam int InBits = InBytes * 8;

  // The byte counts, 0 to InBytes, that have the given bit set.
  function automatic logic [InBytes:0] counts_with_bit(input int position);
    for (int count = 0; count <= InBytes; count++) counts_with_bit[count] = ((count >> position) & 1) != 0;
  endfunction

  logic advance;
  assign advance = !out_valid_o || out_ready_i;

  // Stage 1: count the bytes. The top of a contiguous mask is one-hot, so each bit of the count is a wide OR.
  logic [InBytes:0] keep_top;
  logic [OffsetBits:0] in_bytes;
  logic in_gap;

  assign keep_top = {in_tkeep_i, 1'b1} & ~{1'b0, in_tkeep_i};
  assign in_gap   = |({1'b0, in_tkeep_i} & ~{in_tkeep_i, 1'b1});
  for (genvar position = 0; position <= OffsetBits; position++) begin : g_count
    localparam logic [InBytes:0] Counts = counts_with_bit(position);
    assign in_bytes[position] = |(keep_top & Counts);
  end

  logic [InBits-1:0] data_q;
  logic [OffsetBits:0] bytes_q, total;
  logic [OffsetBits-1:0] offset_q;
  logic last_q, valid_q, closing_q, spills;

  // A last beat stays for a second clock. If it overfilled the output, it is then an empty one that flushes the rest.
  assign total = {1'b0, offset_q} + bytes_q;
  assign spills = last_q && total[OffsetBits] && total[OffsetBits-1:0] != '0;
  assign in_tready_o = advance && !closing_q;

  always_ff @(posedge clk_i) begin
    gap_o <= in_tvalid_i && in_gap;
    if (in_tready_o) begin
      data_q    <= in_tdata_i;
      bytes_q   <= in_gap ? '0 : in_bytes;
      last_q    <= in_tlast_i;
      valid_q   <= in_tvalid_i;
      closing_q <= in_tvalid_i && in_tlast_i;
    end else if (advance) begin
      bytes_q   <= '0;
      valid_q   <= spills;
      closing_q <= 1'b0;
    end
    if (advance && valid_q) offset_q <= last_q && !spills ? '0 : total[OffsetBits-1:0];
    if (rst_i) begin
      gap_o     <= 1'b0;
      valid_q   <= 1'b0;
      closing_q <= 1'b0;
      offset_q  <= '0;
    end
  end

  // Stage 2: rotate the bytes to where they will stand.
  function automatic logic [InBits-1:0] rotate(input logic [InBits-1:0] data, input logic [OffsetBits-1:0] bytes);
    rotate = data;
    for (int step = 0; step < $clog2(InBytes); step++) begin
      if (bytes[step]) rotate = rotate << (8 << step) | rotate >> (InBits - (8 << step));
    end
  endfunction

  logic [InBits-1:0] rotated_q2;
  logic [OutBytes-1:0] held_q2;  // the output's bytes that earlier beats filled
  logic fills_q2, last_q2, valid_q2;
  logic [OffsetBits-1:0] rest_q2;

  always_ff @(posedge clk_i) begin
    if (advance) valid_q2 <= valid_q;
    if (advance && valid_q) begin
      rotated_q2 <= rotate(data_q, offset_q);
      held_q2    <= ~({OutBytes{1'b1}} << offset_q);
      fills_q2   <= total[OffsetBits];
      rest_q2    <= total[OffsetBits-1:0];
      last_q2    <= last_q && !spills;
    end
    if (rst_i) valid_q2 <= 1'b0;
  end

  // Stage 3: merge with the bytes that wait, and keep what does not fit.
  logic [OutBytes*8-1:0] waiting_q;

  always_ff @(posedge clk_i) begin
    if (advance) out_valid_o <= valid_q2 && (fills_q2 || last_q2);
    if (advance && valid_q2) begin
      out_data_o  <= {(OutBytes / InBytes) {rotated_q2}};
      out_keep_o  <= fills_q2 ? '1 : ~({OutBytes{1'b1}} << rest_q2);
      out_bytes_o <= {fills_q2, fills_q2 ? OffsetBits'(0) : rest_q2};
      out_last_o  <= last_q2;
      // A full, aligned beat needs no merge, and skipping it spares the simulator a loop over the bytes.
      if (held_q2[0] || !fills_q2) begin
        for (int i = 0; i < OutBytes; i++) begin
          if (held_q2[i]) out_data_o[i*8+:8] <= waiting_q[i*8+:8];
          if (fills_q2 || !held_q2[i]) waiting_q[i*8+:8] <= rotated_q2[i%InBytes*8+:8];
        end
      end
    end
    if (rst_i) out_valid_o <= 1'b0;
  end
endmodule
