// sources: rtl/common/skid_buffer.sv tests/formal/first_reset.sv tests/formal/queue_rules.sv
// depth: 8
// plant: s/in_valid_i || !in_ready_o;/in_valid_i;/
module skid_buffer_proof (
    input logic       clk_i,
    input logic       rst_i,
    input logic [1:0] in_data_i,
    input logic       in_valid_i,
    input logic       out_ready_i
);
  logic [1:0] out_data_o, count;
  logic in_ready_o, out_valid_o;

  first_reset u_reset (.*);
  skid_buffer #(.Width(2)) u_skid (.*);
  queue_rules u_rules (
      .push_i     (in_valid_i && in_ready_o),
      .out_data_i (out_data_o),
      .out_valid_i(out_valid_o),
      .count_o    (count),
      .*
  );

  always_comb if (!rst_i) ready_unless_full : assert (in_ready_o == (count != 2));
endmodule
