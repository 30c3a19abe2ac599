// sources: rtl/shell/shell_map_pkg.sv rtl/shell/job_receiver.sv tests/formal/first_reset.sv
// depth: 10
// plant: s/state_q == Payload && out_tready_i/state_q == Payload/
//
// Any run of packets of up to 6 beats of 32 bytes, packed as axis_packer leaves them.
module job_receiver_proof (
    input logic         clk_i,
    input logic         rst_i,
    input logic [  5:0] in_bytes_i,
    input logic [255:0] in_data_i,
    input logic [ 31:0] in_keep_i,
    input logic         in_last_i,
    input logic         in_valid_i,
    input logic         out_tready_i,
    input logic         finished_i
);
  logic [shell_map_pkg::ArgWords*32-1:0] args_o;
  logic [31:0] out_tkeep_o, tag_o;
  logic in_ready_o, out_tlast_o, out_tvalid_o, started_o, accepted_o, feeding_o, received_o, bad_header_o, bad_length_o;

  first_reset u_reset (.*);
  job_receiver #(.Bytes(32)) u_receiver (.*);

  logic [511:0] header_q;
  logic [7:0] length_q;
  logic [2:0] beats_q, wait_q;
  logic whole_q, ended_q, delivered_q, good, taken, given, empty;

  assign good  = whole_q && header_q[shell_map_pkg::HeaderWordMagic*32+:32] == shell_map_pkg::HeaderMagic;
  assign taken = in_valid_i && in_ready_o;
  assign given = out_tvalid_o && out_tready_i;
  assign empty = ended_q && beats_q == 2;

  always_ff @(posedge clk_i) begin
    if (taken) begin
      beats_q <= beats_q + 1'b1;
      ended_q <= in_last_i;
      if (beats_q == 0) header_q[255:0] <= in_data_i;
      if (beats_q == 1) {whole_q, header_q[511:256]} <= {in_bytes_i == 32, in_data_i};
      if (beats_q >= 2) length_q <= length_q + 8'(in_bytes_i);
    end
    if (given && out_tlast_o) delivered_q <= 1'b1;
    wait_q <= (in_valid_i || ended_q) && out_tready_i && !taken && !received_o ? wait_q + 1'b1 : '0;
    if (rst_i || finished_i) {beats_q, length_q, whole_q, ended_q, delivered_q, wait_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      assume (in_bytes_i == 32 || (in_last_i && in_bytes_i < 32));
      assume (beats_q != 5 || in_last_i);
      assume (!finished_i || received_o);

      payload_neither_lost_nor_doubled : assert (empty || given == (taken && good));
      payload_unchanged : assert (empty || !out_tvalid_o || (out_tkeep_o == in_keep_i && out_tlast_o == in_last_i));
      empty_payload_is_a_null_beat : assert (!(empty && out_tvalid_o) || (out_tkeep_o == '0 && out_tlast_o));
      one_packet_after_a_good_header : assert (!out_tvalid_o || (good && accepted_o && !delivered_q));
      header_is_handed_on : assert (!accepted_o || (tag_o == header_q[shell_map_pkg::HeaderWordTag*32+:32] &&
                                                    args_o == header_q[511:shell_map_pkg::HeaderWordArgs*32]));
      next_job_waits : assert (!(ended_q && in_ready_o));
      starts_once : assert (started_o == (taken && beats_q == 0));
      feeds_until_the_end : assert (!feeding_o || (good && !ended_q));
      never_starves : assert (wait_q <= 3);
      if (received_o) begin
        received_means_over : assert (ended_q && delivered_q == good && accepted_o == good && bad_header_o == !good);
        length_is_judged :
        assert (bad_length_o == (good && 32'(length_q) != header_q[shell_map_pkg::HeaderWordLength*32+:32]));
      end
      good_job : cover (received_o && good && !bad_length_o && beats_q == 4);
      dropped_job : cover (received_o && bad_header_o && beats_q == 3);
    end
  end
endmodule
