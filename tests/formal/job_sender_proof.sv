// sources: rtl/shell/shell_map_pkg.sv rtl/shell/job_sender.sv tests/formal/first_reset.sv
// depth: 11
// plant: s/accepted_i && advance;/accepted_i;/
//
// Any run of replies of up to 128 bytes, on a stream of 32.
module job_sender_proof (
    input logic         clk_i,
    input logic         rst_i,
    input logic [255:0] in_data_i,
    input logic [  5:0] in_bytes_i,
    input logic         in_last_i,
    input logic         in_valid_i,
    input logic         out_tready_i,
    input logic         accept_i,
    input logic         receive_i
);
  /* verilator lint_off UNDRIVEN */  // the solver picks them
  (* anyconst *)logic [                          31:0] tag_i;
  (* anyconst *)logic [ shell_map_pkg::StatusBits-1:0] status_i;
  (* anyconst *)logic [shell_map_pkg::Counters*64-1:0] counters_i;
  /* verilator lint_on UNDRIVEN */
  logic [255:0] out_tdata_o, kept;
  logic [31:0] in_keep_i;
  logic in_ready_o, out_tlast_o, out_tvalid_o, accepted_i, received_i, closing_o, finished_o;

  first_reset u_reset (.*);
  job_sender #(.Bytes(32)) u_sender (.*);

  for (genvar i = 0; i < 32; i++) begin : g_byte
    assign in_keep_i[i] = in_bytes_i > i;
    assign kept[i*8+:8] = in_keep_i[i] ? in_data_i[i*8+:8] : '0;
  end

  logic [511:0] trailer;
  logic [255:0] held_q;
  logic [7:0] length_q;
  logic [2:0] wait_q;
  logic holds_q, ended_q, in_trailer_q, stalled_q, taken, given, over;

  assign trailer = 512'({counters_i, 32'(status_i), 32'(length_q), tag_i, 32'(shell_map_pkg::TrailerMagic)});
  assign taken = in_valid_i && in_ready_o;
  assign given = out_tvalid_o && out_tready_i;
  assign over = received_i && (ended_q || !accepted_i);

  always_ff @(posedge clk_i) begin
    // As job_receiver drives them.
    if (accept_i && !received_i) accepted_i <= 1'b1;
    if (receive_i) received_i <= 1'b1;

    if (given) holds_q <= 1'b0;
    if (given && !holds_q) in_trailer_q <= !in_trailer_q;
    if (taken) {holds_q, held_q, ended_q, length_q} <= {in_bytes_i != '0, kept, in_last_i, length_q + 8'(in_bytes_i)};
    stalled_q <= out_tvalid_o && !out_tready_i;
    wait_q <= out_tready_i && (over || (in_valid_i && accepted_i && !ended_q)) && !taken ? wait_q + 1'b1 : '0;
    if (rst_i || finished_o) {accepted_i, received_i, ended_q, length_q, wait_q} <= '0;
    if (rst_i) {holds_q, in_trailer_q, stalled_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      assume (in_bytes_i == 32 || (in_last_i && in_bytes_i < 32));
      assume (length_q < 96 || in_last_i);

      takes_one_reply : assert (!taken || (accepted_i && !ended_q));
      nothing_overwritten : assert (!taken || !out_tvalid_o || given);
      reply_leaves_padded : assert (!holds_q || (out_tvalid_o && out_tdata_o == held_q && !out_tlast_o));
      if (out_tvalid_o && !holds_q) begin
        trailer_follows_reply : assert (in_trailer_q || (over && closing_o));
        trailer_is_right : assert (out_tdata_o == (in_trailer_q ? trailer[511:256] : trailer[255:0]));
        trailer_ends_packet : assert (out_tlast_o == in_trailer_q);
      end
      finishes_with_trailer : assert (!finished_o || (out_tvalid_o && out_tlast_o));
      beat_waits : assert (!stalled_q || out_tvalid_o);
      never_starves : assert (wait_q <= 5);
      reply_and_trailer : cover (given && out_tlast_o && length_q == 40);
    end
  end
endmodule
