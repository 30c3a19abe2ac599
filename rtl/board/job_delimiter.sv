// Gives XDMA's H2C stream a `tlast` at the end of each job, from the length in its header. XDMA's own is of no use:
// the stock driver ends a packet wherever it cuts a transfer, as when its ring of descriptors wraps.
// Every beat but a job's last must be full, which holds for transfers from whole pages.
module job_delimiter #(
    parameter int Bytes = 16
) (
    input logic clk_i,
    input logic rst_i,

    // The shell's register writes, for its soft reset.
    input logic [12:0] address_i,
    input logic [31:0] wdata_i,
    input logic        written_i,

    input  logic [Bytes*8-1:0] tdata_i,
    input  logic               taken_i,
    output logic               tlast_o
);
  localparam int ByteBits = $clog2(Bytes);
  localparam int HeaderBeats = shell_map_pkg::FrameBytes / Bytes;
  localparam int LengthBeat = shell_map_pkg::HeaderWordLength * 4 / Bytes;

  if (HeaderBeats < 2) begin : g_too_wide
    $error("job_delimiter: XDMA's stream on the 7 series has at most 256 bits");
  end

  logic [LengthBeat:0] awaited_q;  // one-hot, until the length has come
  logic [31-ByteBits:0] left_q;  // beats after this one
  logic [31:0] length;
  logic unused, soft_reset_q;

  assign unused = ^{tdata_i, wdata_i};
  assign length = tdata_i[shell_map_pkg::HeaderWordLength*32%(Bytes*8)+:32];
  assign tlast_o = awaited_q == '0 && left_q == '0;

  always_ff @(posedge clk_i) begin
    soft_reset_q <= written_i && 32'(address_i) == shell_map_pkg::RegReset && wdata_i[0];
    if (taken_i) begin
      awaited_q <= tlast_o ? (LengthBeat + 1)'(1) : awaited_q << 1;
      left_q <= left_q - 1'b1;
      if (awaited_q[LengthBeat]) begin
        left_q <= (32 - ByteBits)'((length + (HeaderBeats - LengthBeat - 1) * Bytes - 1) >> ByteBits);
      end
    end
    if (rst_i || soft_reset_q) awaited_q <= (LengthBeat + 1)'(1);
  end
endmodule
