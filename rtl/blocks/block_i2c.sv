// An I2C controller, alone on its bus, that follows a stretched clock. Each command taken is a start, a stop, or a byte
// with its acknowledge bit: send 0xff to read, and nack_i = 1 to write. When ready_o returns, data_o and nack_o hold
// what was on the bus. A quarter of a period lasts divider_i + 1 clocks. A low scl_o or sda_o pulls its line down.
module block_i2c #(
    parameter int DIVIDER_BITS = 16
) (
    input logic                    clk_i,
    input logic                    rst_i,
    input logic [DIVIDER_BITS-1:0] divider_i,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic       start_i,
    input  logic       stop_i,
    input  logic [7:0] data_i,
    input  logic       nack_i,
    output logic [7:0] data_o,
    output logic       nack_o,

    output logic scl_o,
    input  logic scl_i,
    output logic sda_o,
    input  logic sda_i
);
  logic [DIVIDER_BITS-1:0] timer_q;
  logic [3:0] left_q;
  logic [1:0] quarter_q;
  logic start_q, stop_q, tick;
  (* async_reg = "true" *) logic [1:0] scl_q, sda_q;

  assign ready_o = left_q == 0;
  assign tick = !ready_o && timer_q == divider_i;

  always_ff @(posedge clk_i) begin
    scl_q   <= {scl_q[0], scl_i};
    sda_q   <= {sda_q[0], sda_i};
    timer_q <= ready_o || tick || (scl_o && !scl_q[1]) ? '0 : timer_q + 1'b1;
    if (valid_i && ready_o) begin
      {start_q, stop_q, data_o, nack_o} <= {start_i, stop_i, data_i, nack_i};
      left_q <= start_i || stop_i ? 4'd1 : 4'd9;
    end else if (tick) begin
      quarter_q <= quarter_q + 1'b1;
      unique case (quarter_q)
        2'd0: sda_o <= start_q || (!stop_q && data_o[7]);
        2'd1: scl_o <= 1'b1;
        2'd2: begin
          if (start_q || stop_q) sda_o <= stop_q;
          {data_o, nack_o} <= {data_o[6:0], nack_o, sda_q[1]};
        end
        2'd3: begin
          scl_o  <= stop_q;
          left_q <= left_q - 1'b1;
        end
      endcase
    end
    if (rst_i) {left_q, quarter_q, scl_o, sda_o} <= 8'b11;
  end
endmodule
