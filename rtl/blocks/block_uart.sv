// A UART for 8 data bits, no parity and one stop bit. A bit lasts divider_i + 1 clocks, at least 8. A byte received is
// on data_o for the one clock of valid_o; one without its stop bit is dropped.
module block_uart #(
    parameter int DIVIDER_BITS = 16
) (
    input logic                    clk_i,
    input logic                    rst_i,
    input logic [DIVIDER_BITS-1:0] divider_i,

    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,
    output logic       valid_o,
    output logic [7:0] data_o,

    output logic tx_o,
    input  logic rx_i
);
  logic [DIVIDER_BITS-1:0] tx_timer_q, rx_timer_q;
  logic [3:0] tx_left_q, rx_left_q;
  logic [7:0] tx_bits_q;
  (* async_reg = "true" *) logic [1:0] rx_q;

  assign ready_o = tx_left_q == 0;

  always_ff @(posedge clk_i) begin
    tx_timer_q <= ready_o || tx_timer_q == divider_i ? '0 : tx_timer_q + 1'b1;
    if (valid_i && ready_o) begin
      {tx_bits_q, tx_o} <= {data_i, 1'b0};
      tx_left_q <= 4'd10;
    end else if (!ready_o && tx_timer_q == divider_i) begin
      {tx_bits_q, tx_o} <= {1'b1, tx_bits_q};
      tx_left_q <= tx_left_q - 1'b1;
    end
    if (rst_i) {tx_left_q, tx_o} <= 5'b1;
  end

  always_ff @(posedge clk_i) begin
    rx_q <= {rx_q[0], rx_i};
    rx_timer_q <= rx_left_q == 0 || rx_timer_q == divider_i ? '0 : rx_timer_q + 1'b1;
    valid_o <= 1'b0;
    if (rx_left_q == 0) begin
      if (!rx_q[1]) rx_left_q <= 4'd10;
    end else if (rx_timer_q == divider_i >> 1) begin
      // A start bit that has gone by its middle was a glitch.
      rx_left_q <= rx_left_q == 10 && rx_q[1] ? '0 : rx_left_q - 1'b1;
      if (rx_left_q == 1) valid_o <= rx_q[1];
      else data_o <= {rx_q[1], data_o[7:1]};
    end
    if (rst_i) {rx_left_q, valid_o, rx_q} <= 7'b11;
  end
endmodule
