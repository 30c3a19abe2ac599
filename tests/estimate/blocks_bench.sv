// Drives each known block against a model of its other side. Prints "NAME ok" for each, and stops at a wrong value.
module blocks_bench (
    input logic clk
);
  int cycle = 0;
  logic [31:0] noise = 1;
  wire rst = cycle < 4;

  function automatic logic [7:0] word(int index);
    return 8'(index * 73 + 5);
  endfunction

  logic fifo_ready, fifo_valid, fifo_filled = 0;
  logic [7:0] fifo_data;
  int fifo_in = 0, fifo_out = 0;
  wire fifo_take = cycle[7] && noise[5];
  block_fifo #(.WIDTH(8), .DEPTH(8)) u_fifo (
      .clk_i(clk), .rst_i(rst), .valid_i(noise[0] && !rst), .ready_o(fifo_ready), .data_i(word(fifo_in)),
      .valid_o(fifo_valid), .ready_i(fifo_take), .data_o(fifo_data));

  // The SPI peripheral answers each bit with its inverse.
  logic spi_ready, spi_done, sck, sck_q, cs_n, mosi;
  logic [7:0] spi_data, spi_seen;
  int spi_words = 0;
  block_spi u_spi (
      .clk_i(clk), .rst_i(rst), .divider_i(8'd2), .valid_i(spi_ready && !spi_done), .ready_o(spi_ready),
      .data_i(word(spi_words)), .done_o(spi_done), .data_o(spi_data), .sck_o(sck), .cs_no(cs_n), .mosi_o(mosi),
      .miso_i(!mosi));

  logic uart_ready, uart_valid, line;
  logic [7:0] uart_data;
  int uart_in = 0, uart_out = 0, uart_time = 1000;
  wire [9:0] uart_frame = {1'b1, word(uart_in - 1), 1'b0};
  block_uart u_uart (
      .clk_i(clk), .rst_i(rst), .divider_i(16'd9), .valid_i(!rst), .ready_o(uart_ready), .data_i(word(uart_in)),
      .valid_o(uart_valid), .data_o(uart_data), .tx_o(line), .rx_i(line));

  // A start, a byte and a stop, again and again. The target acknowledges, and stretches the clock now and then.
  logic i2c_ready, nack, scl_out, sda_out, scl_q = 1, sda_q = 1, acknowledges = 0, stretches = 0;
  logic [7:0] i2c_data, i2c_seen;
  int commands = 0, clocks = 0, stops = 0;
  wire scl = scl_out && !stretches, sda = sda_out && !acknowledges;
  block_i2c u_i2c (
      .clk_i(clk), .rst_i(rst), .divider_i(16'd3), .valid_i(!rst), .ready_o(i2c_ready), .start_i(commands % 3 == 0),
      .stop_i(commands % 3 == 2), .data_i(word(commands / 3)), .nack_i(1'b1), .data_o(i2c_data), .nack_o(nack),
      .scl_o(scl_out), .scl_i(scl), .sda_o(sda_out), .sda_i(sda));

  always_ff @(posedge clk) begin
    cycle <= cycle + 1;
    noise <= noise * 32'd69069 + (noise >> 13) + 1;
    {sck_q, scl_q, sda_q} <= {sck, scl, sda};
    if (!rst) begin
      if (noise[0] && fifo_ready) fifo_in <= fifo_in + 1;
      if (!fifo_ready && fifo_in - fifo_out == 9) fifo_filled <= 1;
      if (fifo_valid && fifo_take) begin
        if (fifo_data != word(fifo_out)) $fatal(1, "fifo");
        fifo_out <= fifo_out + 1;
      end

      if (sck && !sck_q && !cs_n) spi_seen <= {spi_seen[6:0], mosi};
      if (spi_done) begin
        if (spi_seen != word(spi_words) || spi_data != ~spi_seen) $fatal(1, "spi");
        spi_words <= spi_words + 1;
      end

      uart_time <= uart_ready ? 0 : uart_time + 1;
      if (uart_ready) uart_in <= uart_in + 1;
      if (uart_time < 100 && line != uart_frame[uart_time/10]) $fatal(1, "uart line");
      if (uart_valid) begin
        if (uart_data != word(uart_out)) $fatal(1, "uart");
        uart_out <= uart_out + 1;
      end

      stretches <= !scl && cycle % 64 < 20;
      if (i2c_ready) commands <= commands + 1;
      if (i2c_ready && commands % 3 == 2 && (nack || i2c_data != word(stops))) $fatal(1, "i2c reply");
      if (scl && scl_q && sda_q && !sda) clocks <= 0;
      if (scl && !scl_q) clocks <= clocks + 1;
      if (scl && !scl_q && clocks < 8) i2c_seen <= {i2c_seen[6:0], sda};
      if (!scl) acknowledges <= clocks == 8;
      if (scl && scl_q && !sda_q && sda) begin
        if (clocks != 10 || i2c_seen != word(stops)) $fatal(1, "i2c");
        stops <= stops + 1;
      end
    end
    if (cycle == 4000) begin
      if (fifo_out > 100 && fifo_filled) $display("fifo ok");
      if (spi_words > 10) $display("spi ok");
      if (uart_out > 10) $display("uart ok");
      if (stops > 10) $display("i2c ok");
    end
  end
endmodule
