// A pass-through engine that misbehaves on request, to test the shell and the host. Argument 0 picks the fault.
// Its register 1 holds what was written, and every byte that passes is XORed with that register's low byte.
module unruly #(
    parameter int Bytes = 4
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [shell_map_pkg::ArgWords*32-1:0] args_i,
    output logic                                  error_o,

    input  logic [Bytes*8-1:0] in_tdata_i,
    input  logic [  Bytes-1:0] in_tkeep_i,
    input  logic               in_tlast_i,
    input  logic               in_tvalid_i,
    output logic               in_tready_o,

    output logic [Bytes*8-1:0] out_tdata_o,
    output logic [  Bytes-1:0] out_tkeep_o,
    output logic               out_tlast_o,
    output logic               out_tvalid_o,
    input  logic               out_tready_i,

    input  logic [ 9:0] reg_index_i,
    input  logic        reg_write_i,
    input  logic [31:0] reg_wdata_i,
    output logic [31:0] reg_rdata_o
);
  typedef enum logic [2:0] {
    None,
    Stall,
    RaiseError,
    FailAssertion,
    LeaveGap,
    WobbleData,
    Dawdle
  } fault_e;

  logic [ 2:0] fault;
  logic [31:0] key_q;
  logic [15:0] clock_q;
  logic unused, open;

  assign fault = args_i[2:0];
  assign unused = ^args_i;
  assign open = fault != Stall && (fault != Dawdle || &clock_q);
  assign error_o = fault == RaiseError && in_tvalid_i && in_tlast_i;

  assign out_tdata_o = in_tdata_i ^ {Bytes{fault == WobbleData ? clock_q[7:0] : key_q[7:0]}};
  assign out_tkeep_o = fault == LeaveGap ? in_tkeep_i & ~Bytes'(2) : in_tkeep_i;
  assign out_tlast_o = in_tlast_i;
  assign out_tvalid_o = in_tvalid_i && open;
  assign in_tready_o = out_tready_i && open;
  assign reg_rdata_o = reg_index_i == 1 ? key_q : '0;

  always_ff @(posedge clk_i) begin
    clock_q <= clock_q + 1'b1;
    if (reg_write_i && reg_index_i == 1) key_q <= reg_wdata_i;
    if (rst_i) begin
      clock_q <= '0;
      key_q   <= '0;
    end
    if (!rst_i && in_tvalid_i) asked_to_fail : assert (fault != FailAssertion);
  end
endmodule
