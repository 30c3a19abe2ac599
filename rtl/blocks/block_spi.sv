// An SPI controller in mode 0, most significant bit first. Each word taken is one transfer, at whose end done_o is high
// for a clock with the word received. Half a period of sck_o lasts divider_i + 1 clocks.
module block_spi #(
    parameter int WIDTH = 8,
    parameter int DIVIDER_BITS = 8
) (
    input logic                    clk_i,
    input logic                    rst_i,
    input logic [DIVIDER_BITS-1:0] divider_i,

    input  logic             valid_i,
    output logic             ready_o,
    input  logic [WIDTH-1:0] data_i,
    output logic             done_o,
    output logic [WIDTH-1:0] data_o,

    output logic sck_o,
    output logic cs_no,
    output logic mosi_o,
    input  logic miso_i
);
  localparam int CountBits = $clog2(WIDTH);

  logic [DIVIDER_BITS-1:0] timer_q;
  logic [CountBits-1:0] sent_q;
  logic sample_q, tick;

  assign ready_o = cs_no;
  assign mosi_o = data_o[WIDTH-1];
  assign tick = !cs_no && timer_q == divider_i;

  always_ff @(posedge clk_i) begin
    timer_q <= cs_no || tick ? '0 : timer_q + 1'b1;
    done_o  <= 1'b0;
    if (valid_i && ready_o) begin
      data_o <= data_i;
      sent_q <= '0;
      cs_no  <= 1'b0;
    end else if (tick) begin
      sck_o <= !sck_o;
      sample_q <= miso_i;
      if (sck_o) begin
        data_o <= {data_o[WIDTH-2:0], sample_q};
        sent_q <= sent_q + 1'b1;
        if (sent_q == CountBits'(WIDTH - 1)) {cs_no, done_o} <= '1;
      end
    end
    if (rst_i) {cs_no, sck_o, done_o} <= 3'b100;
  end
endmodule
